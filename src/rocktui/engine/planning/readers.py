"""Readers and cases for a comparison of two treatments (Hillis, Obuchowski and Berbaum 2011)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine.arrays import Floats
from rocktui.engine.errors import InputError
from rocktui.engine.planning.components import Components
from rocktui.engine.planning.plans import FEWEST_CASES, MAX_CASES, MAX_READERS, ReaderPlan
from rocktui.engine.planning.sizing import (
    Hypothesis,
    assumptions,
    few_cases,
    smallest,
    whole_numbers,
)
from rocktui.engine.result import Note, Result, Table
from rocktui.engine.study import Study

_READER_COUNTS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30)


@dataclass(frozen=True)
class _Sizing:
    plan: ReaderPlan
    parts: Components
    hypothesis: Hypothesis

    @property
    def distance(self) -> float:
        """From the null hypothesis to the truth."""
        effect, margin = self.plan.effect, self.plan.margin
        if margin is None:
            return abs(effect)
        return margin + (effect if self.parts.higher_is_better else -effect)

    def power(self, readers: ArrayLike, cases: ArrayLike) -> Floats:
        """λ = r·d²/2N with N = σ + (c*/c)·(error − cov1 + (r − 1)·h), h = max(cov2 − cov3, 0).

        df = (r − 1)·N²/M², where M = σ + (c*/c)·(error − cov1 − h) is the expected MS(TR).
        Fixed readers drop σ and give a χ² test; fixed cases have N = M.
        """
        parts, fixed, r = self.parts, self.plan.fixed, np.asarray(readers)
        h, shrink = max(parts.cov2 - parts.cov3, 0), parts.cases / np.asarray(cases)
        sigma = 0 if fixed == "readers" else parts.interaction
        square = np.maximum(sigma + shrink * (parts.error - parts.cov1 - h), 1e-100)
        total = square + (0 if fixed == "cases" else shrink * r * h)
        df = np.inf if fixed == "readers" else (r - 1) * (total / square) ** 2
        return self.hypothesis.power(self.distance * np.sqrt(r / (2 * total)), df)

    def cases_for(self, readers: int) -> int | None:
        return smallest(
            lambda c: self.power(readers, c) >= self.plan.power, FEWEST_CASES, MAX_CASES
        )

    def readers_for(self, cases: int) -> int | None:
        return smallest(lambda r: self.power(r, cases) >= self.plan.power, 2, MAX_READERS)

    def row(self, readers: int | None, cases: int | None) -> Table:
        """What is None is out of reach. The cases keep the pilot's mix."""
        share = self.parts.prevalence
        known = cases and np.isfinite(share)
        positives = min(max(round(cases * share), 1), cases - 1) if cases and known else np.nan
        return Table.of(
            readers=readers or np.nan,
            cases=cases or np.nan,
            positives=positives,
            negatives=(cases or np.nan) - positives,
            power=self.power(readers, cases) if readers and cases else np.nan,
            remark="" if readers and cases else "out of reach",
        )

    def advice(self) -> Note:
        """What would reach the power that the readers or cases given do not."""
        plan, readers, cases = self.plan, self.plan.reader_count, self.plan.cases
        goal = f"a power of {plan.power:g}"
        fewest = self.readers_for(MAX_CASES)
        if not fewest:
            larger = "--effect" if plan.margin is None else "--margin or --effect"
            return Note(
                "unreachable",
                f"No study of up to {MAX_READERS:,} readers reaches {goal}. "
                f"It takes a larger {larger}, or less variance.",
            )
        ways, code, problem = [], "short", f"This study falls short of {goal}."
        if readers and (enough := self.cases_for(readers)):
            ways.append((readers, enough))
        elif readers:
            grid = whole_numbers(FEWEST_CASES, MAX_CASES, 200, geometric=True)
            code, problem = (
                "unreachable",
                (
                    f"With {readers} readers no number of cases reaches {goal}: the readers' own "
                    f"variation caps it at {self.power(readers, grid).max():.3f}."
                ),
            )
            ways += [(r, c) for r in (fewest, fewest + 2) if (c := self.cases_for(r))]
        if cases and (enough := self.readers_for(cases)):
            ways.append((enough, cases))
        elif cases and not readers:
            code, problem = (
                "unreachable",
                (
                    f"With {cases:,} cases not even {MAX_READERS:,} readers reach {goal}: "
                    f"the cases' own variation caps it at {self.power(MAX_READERS, cases):.3f}."
                ),
            )
            ways += [(r, c) for r in (max(fewest, 10), MAX_READERS) if (c := self.cases_for(r))]
        options = ", or ".join(f"{r:,} readers and {c:,} cases" for r, c in dict.fromkeys(ways))
        return Note(code, f"{problem} It takes {options}.")


def plan_readers(plan: ReaderPlan, parts: Components, pilot: Study | None = None) -> Result:
    notes = []
    if plan.interaction is not None:
        parts = replace(parts, interaction=plan.interaction)
    elif parts.interaction <= 0:
        parts = replace(parts, interaction=0.0)
        notes.append(
            Note(
                "no-interaction",
                "The pilot's treatment-reader variance is not positive and counts as zero, which "
                "can overstate the power. Try a value such as --interaction 0.0001.",
            )
        )
    if parts.interaction + parts.error - parts.cov1 <= 1e-12 * parts.error:
        raise InputError(
            "The pilot's treatments differ on no case, so it shows no variance to plan for.",
            "Choose other treatments, or conjecture the components.",
        )
    sizing = _Sizing(plan, parts, Hypothesis(plan.significance, plan.one_sided, plan.margin))
    readers, cases = plan.reader_count, plan.cases
    if cases and not readers:
        readers = sizing.readers_for(cases)
    elif readers and not cases:
        cases = sizing.cases_for(readers)

    fewest = sizing.readers_for(MAX_CASES) or 2
    counts = {
        *_READER_COUNTS,
        *(r for r in (fewest, 2 * fewest, readers) if r and r <= MAX_READERS),
    }
    tradeoff = Table.join(sizing.row(r, sizing.cases_for(r)) for r in sorted(counts))
    tables = {"size": tradeoff}
    if readers or cases:
        tables = {"size": sizing.row(readers, cases), "tradeoff": tradeoff}
    if not (tables["size"]["power"] >= plan.power).any():
        notes.insert(0, sizing.advice())
    notes += few_cases(
        tables["size"]["cases"] * np.fmin(0.5, min(parts.prevalence, 1 - parts.prevalence))
    )
    tables["components"] = Table.of(
        name=["treatment-reader", "error", "cov1", "cov2", "cov3"],
        value=[parts.interaction, parts.error, parts.cov1, parts.cov2, parts.cov3],
    )
    tables["assumptions"] = assumptions(_stated(sizing))

    middle = readers or max(fewest + 2, 6)
    reach = cases or sizing.cases_for(middle) or 2 * parts.cases
    sizes = whole_numbers(min(10, reach), 2.5 * reach, 60)
    tables["power_curve"] = Table.join(
        Table.of(readers=r, cases=sizes, power=sizing.power(r, sizes))
        for r in dict.fromkeys([middle, max(round(middle * 0.6), 2), round(middle * 1.6)])
    )
    method = "Power is that of the Obuchowski-Rockette test, by the noncentral F (Hillis 2011)."
    notes += parts.notes
    return Result(tables, notes, plan, "size readers", pilot, methods=[method, *parts.methods])


def _stated(sizing: _Sizing) -> dict[str, str]:
    plan, parts = sizing.plan, sizing.parts
    random = {"neither": "readers and cases", "readers": "cases", "cases": "readers"}[plan.fixed]
    mix = (
        f"{parts.prevalence:.1%} positive" if np.isfinite(parts.prevalence) else "as for the error"
    )
    return {
        "index": parts.index and f"{parts.index}, {plan.model} model",
        "effect": f"{plan.effect:g}, first minus second treatment",
        "design": f"two treatments, {parts.design}; cases are per curve",
        "random": random,
        "test": str(sizing.hypothesis),
        "goal": f"power {plan.power:g}",
        "components": parts.origin,
        "interaction": "as given" if plan.interaction is not None and parts.methods else "",
        "error": f"holds at {parts.cases:g} cases and shrinks as 1/cases",
        "case mix": mix,
    }
