"""What clustering does to the proportions of the 2×2 table, at every cutoff at once."""

import numpy as np
from scipy.special import stdtrit

from rocktui.engine.arrays import Array, Bools, Floats, Ints


class ClusterSums:
    """Sums over clusters of the products of their counts, in O(n log n) for all cutoffs.

    When the cutoff passes a positive case, its cluster's tp rises by 1, so Σtp² rises by 2·tp + 1
    and Σtp·fp by fp. Every sum is thus a running total of one step per case.
    """

    def __init__(self, category: Ints, positive: Bools, clusters: Ints, size: int) -> None:
        order = np.argsort(clusters.astype(np.int64) * size - category)
        category, clusters = category[order], clusters[order]
        first = np.flatnonzero(np.r_[True, clusters[1:] != clusters[:-1]])
        members = np.diff(np.r_[first, clusters.size])
        step = np.array([positive[order], ~positive[order]], np.int64)
        before = step.cumsum(axis=1) - step
        before -= before[:, first].repeat(members, axis=1)
        totals = np.add.reduceat(step, first, axis=1)
        own = totals.repeat(members, axis=1)

        def running(steps: Array) -> Floats:
            return np.bincount(category, steps, size + 1)[::-1].cumsum()[::-1]

        # Indexed by pairs out of (tp, fp, positives, negatives).
        self._sums: dict[tuple[int, int], Array] = {}
        for i, j in [(0, 0), (0, 1), (1, 1)]:
            self._sums[i, j] = running(step[i] * (before[j] + step[j]) + step[j] * before[i])
            self._sums[i + 2, j + 2] = np.broadcast_to(totals[i] @ totals[j], size + 1)
        for i, j in np.ndindex(2, 2):
            self._sums[i, j + 2] = running(step[i] * own[j])

    def products(self, rows: Ints) -> Floats:
        """(4, 4, rows): Σ over clusters of the products of the cells (tp, fp, fn, tn)."""
        sums = np.empty((4, 4, rows.size))
        for (i, j), column in self._sums.items():
            sums[i, j] = sums[j, i] = column[rows]
        sums[2:] -= sums[:2]
        sums[:, 2:] -= sums[:, :2]
        return sums


def covariance(products: Floats, first: Floats, second: Floats) -> Floats:
    """Σ over clusters of the product of two weighted sums of cells; weights are (4, rows)."""
    return np.einsum("ir,ijr,jr->r", first, products, second)


def effective_size(
    share: Floats, cases: Array, spread: Floats, squares: Floats, tail: float
) -> Floats:
    """How many independent cases a clustered proportion is worth (Korn and Graubard 1998).

    With x of m cases per cluster, `spread` is Σ(x − share·m)² and `squares` is Σm². The clusters
    count as c = (Σm)²/Σm² equal ones, which is also what the cases are worth if those of a cluster
    always agree. That is the floor, and the answer at a share of 0 or 1, where the data cannot show
    how far they agree. The ceiling is the number of cases.
    """
    equal = cases**2 / squares
    variance = equal / (equal - 1) * spread / cases**2
    size = share * (1 - share) / variance * (_t(cases - 1, tail) / _t(equal - 1, tail)) ** 2
    return np.fmin(np.fmax(np.where(share * (1 - share) > 0, size, 0), equal), cases)


def _t(df: Array, tail: float) -> Floats:
    distinct, which = np.unique(np.minimum(df, 10_000), return_inverse=True)
    return stdtrit(distinct, tail)[which]
