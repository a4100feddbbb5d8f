"""Notes on the estimates of one index: what is undefined, untested or unexpected, and why."""

from collections.abc import Mapping

import numpy as np

from rocktui.engine.arrays import Floats
from rocktui.engine.design import Layout
from rocktui.engine.errors import listing
from rocktui.engine.indices import Index
from rocktui.engine.inference.intervals import NEGLIGIBLE, in_tail
from rocktui.engine.result import Note, Table

NO_COMPARISONS = Note(
    "no-comparisons",
    "The information matrix describes each curve alone, and these curves share cases, so they are "
    "not compared. The jackknife and the bootstrap compare them.",
)


def _names(layout: Layout, chosen: np.ndarray) -> str:
    return listing(map(layout.name, np.flatnonzero(chosen).tolist()))


def below_chance(layout: Layout, index: Index, estimates: Floats) -> list[Note]:
    below = estimates < index.chance - 1e-9
    if not (index.is_area and below.any()):
        return []
    message = (
        f"The area is below 0.5 for {_names(layout, below)}: positive cases tend to be rated as "
        "less suspicious. Nothing was reversed. Check the positive label and the direction "
        "(--positive, --smaller)."
    )
    return [Note("below-chance", message)]


def past_the_cases(layout: Layout, index: Index, sizes: Floats) -> list[Note]:
    if not (past := in_tail(index, sizes) < 1 - 1e-9).any():
        return []
    message = (
        f"For {_names(layout, past)}, less than one case is expected in the part of the curve that "
        f"{index.text} reads. The estimate rests on the most extreme case, and the true value may "
        "be far worse."
    )
    return [Note("few-cases", message)]


def untested(index: Index, several_readers: bool) -> list[Note]:
    """For a concave model, of which only each curve's whole area is tested against chance."""
    if np.isnan(index.chance) or (index.is_area and not several_readers):
        return []
    subject = f"the means of {index.text} have" if index.is_area else f"{index.text} has"
    message = f"A concave curve cannot fall below chance, so {subject} no test against it."
    return [Note("no-test", message)]


def variance_notes(layout: Layout, index: Index, tables: Mapping[str, Table]) -> list[Note]:
    """Why an error, interval or test is undefined, or is not of the usual kind."""
    estimate, se = tables["estimates"]["estimate"], tables["estimates"]["se"]
    messages = []
    if (lacking := np.isnan(se) & ~np.isnan(estimate)).any():
        messages.append(
            f"{index.text} has no standard error for {_names(layout, lacking)}: that takes two "
            "independent cases of each class, a regular fit, and a variance that is not negative. "
            "Any interval is from the numbers of cases alone."
        )
    if (flat := se < NEGLIGIBLE * (index.high - index.low)).any():
        messages.append(
            f"{index.text} does not vary over cases for {_names(layout, flat)}, so its interval is "
            "a score interval from the numbers of cases alone."
        )
    for name in ["means", "differences", "contrasts", "reader_differences"]:
        if name in tables and (count := np.count_nonzero(~(tables[name]["se"] > 0))):
            messages.append(
                f"For {count} of the {tables[name].size} {name.replace('_', ' ')} of {index.text}, "
                "the variance is zero, negative or undefined, so there is no usual test."
            )
    for name, of in [("tests", "treatments"), ("reader_tests", "readers")]:
        if name in tables and np.isnan(tables[name]["p"]).any() and not messages:
            messages.append(
                f"The joint test of the {of} on {index.text} is undefined: they are too many for "
                "the data, or their covariance is not positive."
            )
    return [Note("no-variance", message) for message in messages]
