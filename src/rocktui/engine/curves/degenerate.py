"""Tables that have no finite maximum of the likelihood, and what to say about them."""

import numpy as np

from rocktui.engine.arrays import Floats
from rocktui.engine.curves.categories import Tables
from rocktui.engine.result import Note


def _spans(tables: Tables) -> tuple[Floats, Floats]:
    """(2, B) twice: the lowest and the highest category that holds each class."""
    places = np.where(tables.classes > 0, np.arange(tables.cells.shape[1]), np.nan)
    return (
        np.fmin.reduceat(places, tables.first, axis=1),
        np.fmax.reduceat(places, tables.first, axis=1),
    )


def perfect_limits(tables: Tables) -> Floats:
    """(B, 2) the corner (0, 1) where no negative rates above a positive, else NaN."""
    lowest, highest = _spans(tables)
    return np.where((highest[0] <= lowest[1])[:, None], [0.0, 1.0], np.nan)


def step_limits(tables: Tables) -> Floats:
    """(B, 2) the corner of a step through all operating points, or NaN if there is none.

    The step is horizontal if no positive lies strictly within the span of the negatives, and
    vertical if the reverse. Where a range of steps would do, this is the middle one.
    """
    lowest, highest = _spans(tables)
    places = np.arange(tables.cells.shape[1])
    others = tables.classes[::-1]
    above, reached = places > tables.spread(lowest), places >= tables.spread(highest)
    within = tables.total(others * (above & ~reached)) > 0
    share = tables.total(others * above + others * reached) / (2 * tables.class_sizes[::-1])
    corners = np.full((len(tables), 2), np.nan)
    corners[~within[1]] = np.column_stack([share[1], np.ones(len(tables))])[~within[1]]
    corners[~within[0]] = np.column_stack([np.zeros(len(tables)), share[0]])[~within[0]]
    return corners


def limit_note(corner: Floats) -> Note:
    """For a fit that is the step with this corner."""
    fpf, tpf = corner
    if fpf == 0 and tpf == 1:
        cause, shape = "no negative case is rated above a positive one", "the perfect curve"
    elif fpf == 1 or tpf == 0:
        cause, shape = "no positive case is rated above a negative one", "a curve of area 0"
    elif fpf == 0:
        cause = "no positive case is rated strictly within the range of the negative ones"
        shape = f"a horizontal line at TPF {tpf:.3g}"
    else:
        cause = "no negative case is rated strictly within the range of the positive ones"
        shape = f"a vertical line at FPF {fpf:.3g}"
    return Note(
        "degenerate-fit",
        f"the data are degenerate: {cause}, so the likelihood has no maximum. The curve shown is "
        f"its limit, {shape}, which has no standard error.",
    )


def undetermined_note(cells: Floats) -> Note:
    """For a table (rows, K) with too few operating points."""
    if not (cells[0].any() and cells[1:].any()):
        return Note("degenerate-fit", "a curve needs both negative and positive cases.")
    return Note(
        "degenerate-fit",
        "the data give at most one operating point, which many curves of this model fit equally "
        "well, so the fit is undetermined.",
    )


def filled_note(count: float) -> Note:
    return Note(
        "filled-cells",
        f"the data are degenerate, so {count:g} was added to each empty cell before fitting. "
        "The estimates depend on that count.",
    )


FAILED = Note("degenerate-fit", "the search for the maximum likelihood failed, so there is no fit.")
CHANCE = Note(
    "boundary-fit",
    "the best fit is the chance line, since no curve of this model falls below it. "
    "Check the direction of the ratings.",
)
