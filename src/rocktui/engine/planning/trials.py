"""One simulated study, its analysis, and the verdict of each of its tests."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isnan, nan
from typing import Any, NamedTuple

import numpy as np

from rocktui.engine.analysis import analyze
from rocktui.engine.arrays import Progress, silent
from rocktui.engine.errors import InputError
from rocktui.engine.planning.scenario import Scenario
from rocktui.engine.planning.simulate import draw
from rocktui.engine.result import Result
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study


class Trial(NamedTuple):
    number: int
    source: Scenario | Study
    """What to draw the study from, or the study itself."""


class Verdict(NamedTuple):
    rejected: float
    """1 or 0, or NaN if the test is undefined."""
    estimate: float
    width: float


Outcome = dict[tuple[str, str], Verdict] | InputError
"""By test and index; or why the study could not be analysed."""


def stream(seed: int, trial: int) -> np.random.Generator:
    """Each trial has its own, so that no result depends on which worker runs it."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(trial,)))


def run_trials(
    trials: Sequence[Trial], settings: Settings, null: float | None, progress: Progress = silent
) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for number, source in trials:
        random = stream(settings.seed, number)
        study = source if isinstance(source, Study) else draw(source, random)
        own = replace(settings, seed=int(random.spawn(1)[0].integers(2**32)))
        try:
            outcomes.append(dict(_verdicts(analyze(study, own, progress=progress), own, null)))
        except InputError as error:
            outcomes.append(error)
    return outcomes


def _verdicts(
    result: Result, settings: Settings, null: float | None
) -> Iterator[tuple[tuple[str, str], Verdict]]:
    alpha, tables = 1 - settings.level, result.tables

    def rows(name: str) -> Iterator[dict[str, Any]]:
        return tables[name].rows() if name in tables else iter(())

    def verdict(row: dict[str, Any], test: str, slack: float) -> tuple[tuple[str, str], Verdict]:
        """The test rejects where `slack` is positive."""
        within = "".join(f", {key} {row[key]}" for key in ("subgroup", "horizon") if row.get(key))
        rejected = nan if isnan(slack) else float(slack > 0)
        width = row.get("upper", nan) - row.get("lower", nan)
        label = (test + within).replace("simulated-", "")
        return (label, row["index"]), Verdict(rejected, row.get("estimate", nan), width)

    for name in ("differences", "reader_differences", "contrasts"):
        for row in rows(name):
            form = "contrast {contrast}" if name == "contrasts" else "{first} − {second}"
            test = form.format(**row)
            test += "".join(f", {key} {row[key]}" for key in ("treatment", "reader") if key in row)
            if settings.margin is not None:
                yield verdict(row, f"{test} non-inferior", alpha / 2 - row["p_noninferior"])
            yield verdict(row, f"{test} differs", alpha - row["p_adjusted"])
    for row in rows("tests"):
        if row["name"] != "equal" or row["df1"] > 1:
            yield verdict(row, f"test: {row['name']}", alpha - row["p"])
    for row in rows("means" if "means" in tables else "estimates"):
        if null is not None:
            beyond = max(row["lower"] - null, null - row["upper"])
            yield verdict(row, f"{row['treatment']} against {null:g}", beyond)
        elif not isnan(row["p"]) or isnan(row["lower"]):  # Some indices have no chance value.
            yield verdict(row, f"{row['treatment']} against chance", alpha - row["p"])
