"""The curves of a study, and the cutoffs that are singled out on each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rocktui.engine.arrays import Floats, Ints, Progress, silent
from rocktui.engine.cutoffs.criteria import Criterion, criteria
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.cutoffs.sweep import Sweep
from rocktui.engine.errors import InputError
from rocktui.engine.study import Study, positions


class Choice(NamedTuple):
    """The cutoffs that one criterion singles out: several if tied, none if it cannot be met."""

    name: str
    rows: Ints
    cutoffs: Floats
    criterion: Criterion | None = None
    """None for a fixed cutoff, and for that of a yes/no test."""
    picked: bool = False
    """Whether they were picked from the data, and not there before it."""


Chosen = Sequence[tuple[Sweep, list[Choice]]]
"""Each curve with its choices."""


def foremost(found: list[Choice]) -> Choice | None:
    """The choice to show where there is room for one."""
    return next((choice for choice in found if choice.rows.size), None)


def check(study: Study, settings: CutoffSettings) -> None:
    """Refuse a study in which some case is not plainly negative or positive."""
    if study.truth_scale != "binary":
        raise InputError(
            f"Cutoffs need negative and positive cases, but the truth is {study.truth_scale}.",
            "Recode the truth as two classes, or use rocktui analyze.",
            option="truth_scale",
        )
    if study.time is not None:
        raise InputError(
            "With follow-up times a censored case is neither negative nor positive, "
            "so there is no 2×2 table.",
            "Use rocktui analyze with --horizon.",
            option="time",
        )
    if (unverified := np.isnan(study.truth).sum()) and settings.unverified is None:
        raise InputError(
            f"{unverified:,} of {study.truth.size:,} cases have no truth.",
            "Leave them out with --unverified drop; if the test decided who was verified, "
            "that overstates sensitivity and understates specificity.",
            option="unverified",
        )
    positions([n for n, _ in settings.fixed() if n], study.treatments, "treatment", "cutoffs")
    if not curves(study):
        raise InputError(
            "No reader and treatment has ratings of both negative and positive cases.",
            "Check the truth and the missing ratings.",
        )


def curves(study: Study) -> list[tuple[int, int]]:
    """Each treatment and reader with ratings of both classes."""
    negative, positive = ((study.read & (study.truth == value)).any(axis=2) for value in (0, 1))
    return [(treatment, reader) for treatment, reader in np.argwhere(negative & positive).tolist()]


def sweeps(study: Study, progress: Progress = silent) -> list[Sweep]:
    found, wanted = [], curves(study)
    for done, place in enumerate(wanted):
        progress("Sorting", done / len(wanted))
        found.append(Sweep.of(study, *place))
    return found


def fixed(study: Study, sweep: Sweep, settings: CutoffSettings) -> list[float]:
    """The cutoffs given for this curve's treatment by name, or else those given for all."""
    given = settings.fixed()
    named = [
        value
        for name, value in given
        if name and positions([name], study.treatments, "treatment", "cutoffs")[0] == sweep.place[0]
    ]
    return list(dict.fromkeys(named or [value for name, value in given if not name]))


def choices(study: Study, sweep: Sweep, settings: CutoffSettings) -> list[Choice]:
    """Foremost first: what was fixed beforehand, what was asked for, Youden's, the closest corner.

    A fixed cutoff takes the place of the last two.
    """
    found: list[Choice] = []
    if given := fixed(study, sweep, settings):
        found.append(Choice("fixed", np.array([sweep.row(c) for c in given]), np.array(given)))
    elif sweep.size == 2:
        found.append(Choice("yes/no", np.array([1]), sweep.cutoffs([1], settings.midpoints)))
    for criterion in criteria(sweep, settings, usual=not given):
        rows = criterion.best(sweep)
        # A yes/no test has one cutoff, so arriving at it is no choice.
        picked = sweep.size != 2 or rows.tolist() != [1]
        cutoffs = sweep.cutoffs(rows, settings.midpoints)
        found.append(Choice(criterion.name, rows, cutoffs, criterion, picked))
    return found
