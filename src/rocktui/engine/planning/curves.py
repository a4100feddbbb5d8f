"""Sample size, power and interval width for one reader's curves."""

import numpy as np

from rocktui.engine.arrays import Bools, Ints
from rocktui.engine.errors import InputError
from rocktui.engine.indices import tail
from rocktui.engine.planning.curve_power import Formula, formulas
from rocktui.engine.planning.plans import MAX_CASES, CurvePlan
from rocktui.engine.planning.sizing import (
    assumptions,
    few_cases,
    negatives_for,
    smallest,
    whole_numbers,
)
from rocktui.engine.result import Note, Result, Table


def _enough(formula: Formula, positives: Ints) -> Bools:
    plan = formula.plan
    if plan.width:
        return formula.width(positives) <= plan.width
    return formula.assured(positives) >= plan.power


def _needed(formula: Formula) -> int | None:
    """Every larger size must do too, as the formulas can flatter a handful of cases."""

    def from_here_on(positives: Ints) -> Bools:
        return np.logical_and.accumulate(_enough(formula, positives)[::-1])[::-1]

    return smallest(from_here_on, 2, MAX_CASES)


def _rows(formula: Formula, positives: Ints) -> Table:
    plan = formula.plan
    negatives = negatives_for(positives, plan.ratio)
    cases = positives + negatives
    table = Table.of(positives=positives, negatives=negatives, cases=cases, readers=1)
    if not plan.width:
        table["power"] = formula.power(positives)
    table["width"] = formula.width(positives)
    if plan.unpaired:
        table["total_cases"] = 2 * cases
    if plan.cluster_size > 1:
        patients = cases * (1 + plan.unpaired) / plan.cluster_size
        table["patients"] = np.ceil(patients.round(6)).astype(int)
    return table


def plan_curves(plan: CurvePlan) -> Result:
    chosen, every = plan.variance, formulas(plan)
    if chosen == "auto":
        # Protocols quote this one plan from Obuchowski's formula.
        one_area = plan.kind == "auc" and plan.versus is None and not plan.width
        chosen = "obuchowski" if one_area else "empirical"
    plan.require("variance", chosen in every, "It fails at this correlation; use empirical.")
    formula, needed = every[chosen], _needed(every[chosen])
    positives = plan.positives or needed
    if positives is None:
        raise InputError(*_unreachable(formula))

    notes, size = [], np.array([positives])
    if not (_enough(formula, size) if plan.width else formula.power(size) >= plan.power)[0]:
        goal = f"a width of {plan.width:g}" if plan.width else f"a power of {plan.power:g}"
        short = f"{positives:,} positive cases fall short of {goal}, which takes {needed or 0:,}."
        notes.append(
            Note("short", short) if needed else Note("unreachable", " ".join(_unreachable(formula)))
        )
    # Two negatives in a tail of the curve are as few as twenty in a class. So are ten pairs out of
    # order, below which many samples are perfectly separated.
    fewest = size * min(plan.ratio * min(10 * tail(*plan.span), 1), 1) / plan.cluster_size
    misordered = plan.ratio * size.astype(float) ** 2 * (1 - max(plan.values) / plan.ceiling)
    notes += few_cases(np.minimum(fewest, 2 * misordered))
    sizes = whole_numbers(2, max(2 * positives, min(needed or 0, 8 * positives) * 1.25, 12), 60)
    counts = {name: plan.positives or _needed(every[name]) for name in every if name != chosen}
    rows = {chosen: _rows(formula, size)}
    rows |= {name: _rows(every[name], np.array([n])) for name, n in counts.items() if n}
    tables = {
        "size": rows[chosen],
        "formulas": Table.join(
            Table.of(variance=name, **rows[name]) for name in every if name in rows
        ),
        "assumptions": assumptions(_stated(formula, chosen)),
        "power_curve": Table.join(
            Table.of(variance=name, **_rows(every[name], sizes)) for name in [chosen, *counts]
        ),
    }
    return Result(tables, notes, plan, f"size {plan.kind}", methods=[formula.variance.sentence])


def _unreachable(formula: Formula) -> tuple[str, str]:
    """Why no number of cases will do, and what would."""
    plan, gap = formula.plan, formula.plan.value - formula.plan.bound
    if plan.width:
        narrowest = formula.width(np.array([MAX_CASES]))[0]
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


def _stated(formula: Formula, name: str) -> dict[str, str]:
    plan, (low, high) = formula.plan, formula.plan.span
    index = {
        "auc": "area under the curve",
        "pauc": f"raw area over FPF {low:g} to {high:g}",
        "sensitivity": f"sensitivity at FPF {low:g}",
    }[plan.kind]
    intercepts = " and ".join(f"{formula.variance.intercept(value):.3f}" for value in plan.values)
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
        "expected": " against ".join(f"{value:g}" for value in plan.values),
        "null value": f"{plan.bound:g}" if plan.versus is None and not plan.width else "",
        "design": f"one reader, {design}",
        "curve": "" if name == "hanley-mcneil" else f"binormal, a {intercepts}, b {plan.slope:g}",
        "variance": f"{name}: {formula.variance.suits}",
        "test": "" if plan.width else str(formula.hypothesis),
        "interval": f"{sides}-sided {100 * (1 - plan.alpha):g}%, of the "
        + ("estimate" if plan.versus is None else "difference"),
        "goal": f"width {plan.width:g}" if plan.width else f"power {plan.power:g}",
        "negatives": f"{plan.ratio:g} per positive",
        "cases": "independent"
        if plan.cluster_size == 1
        else f"{plan.cluster_size:g} per patient, correlated {plan.cluster_correlation:g}: "
        f"design effect {formula.variance.design_effect:.3g}",
    }
