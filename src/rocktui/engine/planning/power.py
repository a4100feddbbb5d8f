"""Power by simulation: the share of simulated studies in which each test rejects."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.errors import InputError
from rocktui.engine.inference.distributions import quantile, ratio
from rocktui.engine.inference.intervals import wilson
from rocktui.engine.planning.plans import SimulatedPlan
from rocktui.engine.planning.scenario import Scenario
from rocktui.engine.planning.sizing import Hypothesis, assumptions
from rocktui.engine.planning.trials import Outcome, Trial, run_trials, stream
from rocktui.engine.planning.workers import Workers, cores
from rocktui.engine.result import Note, Result, Table
from rocktui.engine.study import Study

Maker = Callable[[np.random.Generator], Study]

_TRIES = 10
"""Options are refused if this many trials, the first ones, all fail."""
_TASK_SECONDS = 0.2
_POOL_SECONDS = 1.5
"""Shorter work is done before worker processes would have started."""


def plan_by_simulation(
    plan: SimulatedPlan, progress: Progress, executor: Executor | None, generator: Maker | None
) -> Result:
    plan.require("scales", not generator or plan.scales == (1,), "A generator sets its own size.")
    scenarios = list(dict.fromkeys(map(plan.scenario, sorted(plan.scales))))
    trials = (
        Trial(number, generator(stream(plan.seed, number)) if generator else scenario)
        for scenario in scenarios
        for number in range(plan.trials)
    )
    errors: Counter[str] = Counter()
    tables = []
    with closing(_outcomes(trials, len(scenarios), plan, progress, executor)) as outcomes:
        for scenario in scenarios:
            # Per test, the sum and then the count of each field of the verdicts that are defined.
            sums: dict[tuple[str, str], Floats] = defaultdict(lambda: np.zeros((2, 3)))
            for outcome in islice(outcomes, plan.trials):
                if isinstance(outcome, InputError):
                    errors[outcome.problem] += 1
                    continue
                for key, verdict in outcome.items():
                    defined = np.isfinite(verdict)
                    sums[key] += np.where(defined, verdict, 0), defined
            tables += [_rows(sums, plan, None if generator else scenario)] if sums else []
    table = Table.join(tables)
    if not table.size or (table["failed"] == plan.trials).all():
        raise InputError(
            "The analysis gave no test in any trial.",
            "Give --null, a second --auc, more cases, or another --uncertainty.",
        )
    notes = []
    if worst := table["failed"].max():
        causes = "".join(f" {count:,} times: {why}" for why, count in errors.most_common(2))
        notes.append(
            Note(
                "failed-trials",
                f"A test was undefined in up to {worst:,} of {plan.trials:,} trials, which count "
                f"as not rejecting.{causes}",
            )
        )
    method = (
        f"Power is the share of {plan.trials:,} simulated studies in which the test rejects, with "
        "a score interval for the error of simulation."
    )
    return Result(
        {"size": table, "assumptions": assumptions(_stated(plan, bool(generator)))},
        notes,
        plan,
        "size simulated",
        methods=[method]
        + ["Ratings follow the model of Roe and Metz (Roe 1997)."] * (not generator),
    )


def _rows(sums: dict[tuple[str, str], Floats], plan: SimulatedPlan, of: Scenario | None) -> Table:
    tests, indices = zip(*sums, strict=True)
    totals, counts = np.array(list(sums.values())).transpose(1, 2, 0)
    power = np.where(counts[0] > 0, totals[0] / plan.trials, np.nan)
    lower, upper = wilson(power, np.asarray(plan.trials), quantile(plan.level))
    estimate, width = ratio(totals[1:], counts[1:])
    cases = {"cases": of.positives + of.negatives} if of else {}
    mix = of and {"positives": of.positives, "negatives": of.negatives, "readers": of.reader_count}
    return Table.of(
        test=tests,
        index=indices,
        **cases,
        power=power,
        lower=lower,
        upper=upper,
        failed=plan.trials - counts[0].astype(int),
        **mix or {},
        mean_estimate=estimate,
        mean_width=width,
    )


def _outcomes(
    trials: Iterator[Trial],
    sizes: int,
    plan: SimulatedPlan,
    progress: Progress,
    executor: Executor | None,
) -> Generator[Outcome, None, None]:
    """In the order of the trials. The first few run here, to check the options and time a trial."""
    settings, total, done = plan.analysis, sizes * plan.trials, 0
    workers = plan.workers or (256 if executor else cores())

    def report(stage: str = "", fraction: float = 0) -> None:
        progress(f"Simulated {done:,} of {total:,}", done / total)

    works, seconds = False, 0.0
    for trial in trials:
        report()
        start = time.perf_counter()
        (outcome,) = run_trials([trial], settings, plan.null, report)
        seconds, done = max(time.perf_counter() - start, 1e-4), done + 1
        works |= not isinstance(outcome, InputError)
        if not works and done == _TRIES and isinstance(outcome, InputError):
            raise outcome
        yield outcome
        worthwhile = plan.workers or seconds * (total - done) > _POOL_SECONDS
        if works and done > 1 and (executor or (workers > 1 and worthwhile)):
            break

    chunk = max(min(int(_TASK_SECONDS / seconds), total // (4 * min(workers, 16))), 1)
    pool = executor or Workers(workers)
    pending: deque[Future[list[Outcome]]] = deque()
    try:
        while done < total:
            while len(pending) < 4 * workers and (batch := list(islice(trials, chunk))):
                pending.append(pool.submit(run_trials, batch, settings, plan.null))
            report()
            if wait([pending[0]], 0.1).done:
                outcomes = pending.popleft().result()
                done += len(outcomes)
                yield from outcomes
    except BrokenExecutor as error:
        raise InputError(
            f"The simulation stopped. {error}", "Memory may be short: try fewer --workers."
        ) from None
    finally:
        for future in pending:
            future.cancel()
        if not executor:
            pool.shutdown(cancel_futures=True)


def _stated(plan: SimulatedPlan, generated: bool) -> dict[str, str]:
    analysis = " ".join(replace(plan.analysis, seed=1).arguments())
    test = Hypothesis(plan.significance, False, plan.margin)
    return ({"studies": "from the caller's generator"} if generated else plan.stated()) | {
        "analysis": analysis or "the defaults of rocktui analyze",
        "test": str(test),
        "trials": f"{plan.trials:,} at each size, seed {plan.seed}",
    }
