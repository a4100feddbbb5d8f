"""Sample size, power and interval width for one reader's curves."""

import numpy as np
from scipy.special import ndtr

from rocktui.engine.arrays import Bools, Floats, Ints
from rocktui.engine.errors import InputError
from rocktui.engine.planning.plans import MAX_CASES, CurvePlan
from rocktui.engine.planning.sizing import (
    Hypothesis,
    assumptions,
    few_cases,
    negatives_for,
    smallest,
    whole_numbers,
)
from rocktui.engine.planning.variances import FORMULAS
from rocktui.engine.result import Note, Result, Table


class _Sizing:
    """A plan under one variance formula."""

    def __init__(self, plan: CurvePlan, formula: str) -> None:
        self.plan, self.formula = plan, FORMULAS[formula](plan)
        self.hypothesis = Hypothesis(plan.alpha, plan.one_sided, plan.margin)
        self.effect, self.null, self.alternative = self.formula.test()
        self.variance = self.formula.total(plan.value)

    @property
    def defined(self) -> bool:
        """An approximate covariance can outgrow the variances at a correlation near 1."""
        return min(self.null, self.alternative, self.variance) > 0

    def critical(self, positives: Ints) -> Floats:
        return self.hypothesis.critical(self.formula.df(positives / self.plan.cluster_size))

    def power(self, positives: Ints) -> Floats:
        """Φ((δ·√n − z·√V₀)/√V₁), with n the positives over the design effect."""
        n = positives / self.plan.design_effect
        effect = self.effect if self.plan.margin else abs(self.effect)
        null = self.null + self.formula.excess(n)
        beyond = effect * np.sqrt(n) - self.critical(positives) * np.sqrt(null)
        return ndtr(beyond / np.sqrt(self.alternative))

    def width(self, positives: Ints) -> Floats:
        n = positives / self.plan.design_effect
        error = np.sqrt((self.variance + self.formula.excess(n)) / n)
        return 2 * self.critical(positives) * error

    def enough(self, positives: Ints) -> Bools:
        if self.plan.width:
            return self.width(positives) <= self.plan.width
        return self.power(positives) >= self.plan.power

    def needed(self) -> int | None:
        return smallest(self.enough, 2, MAX_CASES)

    def rows(self, positives: Ints) -> Table:
        plan = self.plan
        negatives = negatives_for(positives, plan.ratio)
        cases = positives + negatives
        table = Table.of(positives=positives, negatives=negatives, cases=cases, readers=1)
        if not plan.width:
            table["power"] = self.power(positives)
        table["width"] = self.width(positives)
        if plan.unpaired:
            table["total_cases"] = 2 * cases
        if plan.cluster_size > 1:
            patients = cases * (1 + plan.unpaired) / plan.cluster_size
            table["patients"] = np.ceil(patients.round(6)).astype(int)
        return table


def plan_curves(plan: CurvePlan) -> Result:
    chosen = plan.variance
    if chosen == "auto":
        one_area = plan.kind == "auc" and plan.versus is None and not plan.width
        chosen = "obuchowski" if one_area else "empirical"
    names = [name for name in FORMULAS if name != "hanley-mcneil" or plan.span == (0, 1)]
    sizings = {name: each for name in names if (each := _Sizing(plan, name)).defined}
    plan.require("variance", chosen in sizings, "It fails at this correlation; use empirical.")
    sizing = sizings[chosen]
    needed = sizing.needed()
    positives = plan.positives or needed
    if positives is None:
        raise InputError(*_unreachable(sizing))

    notes, size = [], np.array([positives])
    if not sizing.enough(size)[0]:
        goal = f"a width of {plan.width:g}" if plan.width else f"a power of {plan.power:g}"
        short = f"{positives:,} positive cases fall short of {goal}, which takes {needed or 0:,}."
        notes.append(
            Note("short", short) if needed else Note("unreachable", " ".join(_unreachable(sizing)))
        )
    notes += few_cases(size * min(plan.ratio, 1) / plan.cluster_size)
    sizes = whole_numbers(2, max(2 * positives, min(needed or 0, 8 * positives) * 1.25, 12), 60)
    tables = {
        "size": sizing.rows(size),
        "formulas": Table.join(
            Table.of(variance=name, **each.rows(np.array([count])))
            for name, each in sizings.items()
            if (count := plan.positives or each.needed())
        ),
        "assumptions": assumptions(_stated(sizing, chosen)),
        "power_curve": Table.join(
            Table.of(variance=name, **sizings[name].rows(sizes))
            for name in dict.fromkeys([chosen, *sizings])
        ),
    }
    return Result(tables, notes, plan, f"size {plan.kind}", methods=[sizing.formula.sentence])


def _unreachable(sizing: _Sizing) -> tuple[str, str]:
    """Why no number of cases will do, and what would."""
    plan, gap = sizing.plan, sizing.plan.value - sizing.plan.bound
    if plan.width:
        narrowest = sizing.width(np.array([MAX_CASES]))[0]
        return (
            f"A width of {plan.width:g} takes over {MAX_CASES:,} positive cases.",
            f"Ask for more than {narrowest:.2g}.",
        )
    problem = f"A power of {plan.power:g} is out of reach"
    if plan.margin and gap < 1e-12:
        return (
            f"{problem}: the first curve is expected to be worse by the margin or more.",
            f"It takes a --margin above {plan.margin - gap:.4g}, or --{plan.kind} above "
            f"{plan.bound:.4g}.",
        )
    reason = "there is no difference to detect" if not gap else f"a gap of {gap:.2g} is too small"
    alike = "" if plan.versus is None else ", or show non-inferiority with a wider --margin"
    return (
        f"{problem} with up to {MAX_CASES:,} positive cases: {reason}.",
        f"Expect a value further from {plan.bound:.4g}{alike}.",
    )


def _stated(sizing: _Sizing, formula: str) -> dict[str, str]:
    plan, (low, high) = sizing.plan, sizing.plan.span
    index = {
        "auc": "area under the curve",
        "pauc": f"raw area over FPF {low:g} to {high:g}",
        "sensitivity": f"sensitivity at FPF {low:g}",
    }[plan.kind]
    values = [plan.value] if plan.versus is None else [plan.value, plan.versus]
    intercepts = " and ".join(f"{sizing.formula.intercept(value):.3f}" for value in values)
    if plan.versus is None:
        design = "one curve"
    elif plan.unpaired:
        design = "two curves, each with this many cases of its own"
    else:
        design = "paired; ratings correlate {:g} in negatives, {:g} in positives".format(
            *plan.correlations
        )
    sides = "one" if plan.one_sided else "two"
    return {
        "index": index,
        "expected": " against ".join(f"{value:g}" for value in values),
        "null value": f"{plan.bound:g}" if plan.versus is None and not plan.width else "",
        "design": f"one reader, {design}",
        "curve": ""
        if formula == "hanley-mcneil"
        else f"binormal, a {intercepts}, b {plan.slope:g}",
        "variance": f"{formula}: {sizing.formula.suits}",
        "test": "" if plan.width else str(sizing.hypothesis),
        "interval": f"{sides}-sided {100 * (1 - plan.alpha):g}%, of the "
        + ("estimate" if plan.versus is None else "difference"),
        "goal": f"width {plan.width:g}" if plan.width else f"power {plan.power:g}",
        "negatives": f"{plan.ratio:g} per positive",
        "cases": "independent"
        if plan.cluster_size == 1
        else f"{plan.cluster_size:g} per patient, correlated {plan.cluster_correlation:g}: "
        f"design effect {plan.design_effect:.3g}",
    }
