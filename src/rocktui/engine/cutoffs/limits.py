"""The confidence interval of a best cutoff: all the cutoffs that a test does not rule out.

Bootstrap percentiles will not do. No replicate can look beyond the sample's extreme cases, which is
where a lopsided cost or a high required sensitivity puts the population's best cutoff.
`benchmarks/cutoff_calibration.py` measures the coverage.
"""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.special import ndtri, rel_entr

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.cutoffs.measures import Cells
from rocktui.engine.cutoffs.sweep import Sweep, corners, halfway

_OF_CHI_SQUARE = 0.6
"""The quantiles of Banerjee and Wellner's limiting distribution are about this share of χ²₁'s."""
_SLOPE_DOUBT = 2 / 3
"""The share of its own interval by which an estimated slope is moved; chosen by simulation."""


class Evidence:
    """The tests of whether a row, above or else below the sample's best, is the population's."""

    def __init__(self, sweep: Sweep, best: int, level: float) -> None:
        self.sweep, self.level, self.z = sweep, level, float(ndtri((1 + level) / 2))
        cells = Cells.of(sweep, best, level)
        # How many independent cases each class is worth.
        self.positives = float(cells.share("sensitivity")[1][0])
        self.negatives = float(cells.share("specificity")[1][0])

    @cached_property
    def _curve(self) -> tuple[Floats, Floats, Ints]:
        """tp and fp in independent cases, and their hull.

        A hull is too steep at one end and too flat at the other, where chance alone makes runs of
        one class. One case of the other class at each end stops that.
        """
        sweep = self.sweep
        tp = sweep.tp * (self.positives / sweep.positives)
        fp = sweep.fp * (self.negatives / sweep.negatives)
        tp[0] += 1
        fp[:-1] += 1
        return tp, fp, corners(tp, fp, 0, sweep.size)

    def against_tangent(self, row: int, above: bool, slope: float) -> bool:
        """The likelihood ratio test that the curve's slope passes `slope` at this row, given only
        that the curve is concave (Banerjee and Wellner 2001).

        The likeliest such curve is the hull. For the row to be best, the edges between it and the
        sample's best must lie at `slope`, and lose their deviance from it. What is left of the edge
        that the row cuts gets a hull of its own.
        """
        tp, fp, hull = self._curve
        odds = slope * self.positives / self.negatives

        def deviance(rows: Ints) -> float:
            """Of the edges on the row's side of `slope`."""
            hits, false = tp[rows[:-1]] - tp[rows[1:]], fp[rows[:-1]] - fp[rows[1:]]
            expected = (hits + false) / (1 + odds)
            terms = rel_entr(hits, odds * expected) + rel_entr(false, expected)
            return 2 * float(terms @ ((hits > odds * false) == above))

        if above:
            free = hull[: hull.searchsorted(row) + 1]
            rest = corners(tp, fp, row, free[-1])
        else:
            free = hull[hull.searchsorted(row, "right") - 1 :]
            rest = corners(tp, fp, free[0], row)
        return deviance(free) - deviance(rest) > _OF_CHI_SQUARE * self.z**2

    def against_closest(self, row: int, above: bool) -> bool:
        """Nearest the corner the slope is FPF/FNF, whose error counts in the row's favour.

        Taken halfway along the step to the row, that ratio is exact for a rating scale too.
        """
        sweep, step = self.sweep, [row, row + (-1 if above else 1)]
        fp = self.negatives * sweep.fp[step].sum() / (2 * sweep.negatives) + 0.5
        fn = self.positives * (1 - sweep.tp[step].sum() / (2 * sweep.positives)) + 0.5
        doubt = _SLOPE_DOUBT * self.z * np.sqrt(1 / fp + 1 / fn)
        slope = fp / self.negatives / (fn / self.positives) * np.exp(doubt if above else -doubt)
        return self.against_tangent(row, above, slope)

    def against_required(self, row: int, above: bool, name: str, least: float) -> bool:
        """The row surely falls short, or the next towards the sample's best surely does not."""
        short = above == (name == "sensitivity")
        at = row if short else row + (-1 if above else 1)
        share = Cells.of(self.sweep, at, self.level).proportion(name)
        return bool(share.upper[0] < least if short else share.lower[0] > least)


Test = Callable[[Evidence, int, bool], bool]


def limits(sweep: Sweep, best: Ints, test: Test, level: float) -> Floats:
    """The lower and the upper limit around these tied rows; infinite where the data set none."""

    def farthest(rows: range, above: bool) -> int:
        return rows[bisect_left(rows, True, 1, key=lambda row: test(evidence, row, above)) - 1]

    with np.errstate(all="ignore"):
        evidence = Evidence(sweep, best[0], level)
        first = farthest(range(best[0], -1, -1), False)
        last = farthest(range(best[-1], sweep.size + 1), True)
    low: Floats | float = -np.inf
    if first:
        # Any cutoff in the gap below a value splits the cases as it does. But a value that cases
        # share is a step of a rating scale, and to name it would read as allowing it.
        below = first - 1
        tied = sweep.tp[below] - sweep.tp[first] + sweep.fp[below] - sweep.fp[first] > 1
        low = halfway(sweep.values[below], sweep.values[first]) if tied else sweep.values[below]
    high = sweep.values[last] if last < sweep.size else np.inf
    return np.sort(sweep.rating(np.array([low, high])))
