"""How much a cutoff picked from the data flatters them."""

from collections.abc import Iterator

import numpy as np

from rocktui.engine.arrays import Array, Floats, Progress
from rocktui.engine.cutoffs.criteria import Criterion
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.cutoffs.sweep import Sweep, from_top, halfway

# Replicates come in batches of about this many numbers, so memory does not grow with them.
_BATCH = 200_000


def replicates_for(sweep: Sweep, settings: CutoffSettings) -> int:
    """2,000 unless told, but fewer past 50,000 clustered cases, where each replicate costs O(n)."""
    if settings.replicates is not None:
        return settings.replicates
    return min(2000, max(200, 10**8 // sweep.category.size)) if sweep.cluster_sums else 2000


def optimism(
    sweep: Sweep, criterion: Criterion, settings: CutoffSettings, progress: Progress
) -> Floats:
    """Of sensitivity and specificity: the mean of what a replicate's pick achieves in the replicate
    less what it achieves in the sample (Efron and Tibshirani 1993, chapter 17).
    """
    random = np.random.default_rng(settings.seed)
    resample = _within_classes if sweep.cluster_sums is None else _whole_clusters
    replicates = replicates_for(sweep, settings)
    values = np.r_[-np.inf, sweep.values, np.inf]
    total, done = np.zeros(2), 0
    for winners in resample(sweep, criterion, replicates, random):
        first, last, tpf, fpf = _one_each(winners, random)
        low, high = values[first], values[last + 1]
        picked = halfway(low, high) if settings.midpoints else high
        rows = np.where(last < sweep.size, np.searchsorted(sweep.values, picked), last)
        total[0] += (tpf - sweep.tp[rows] / sweep.positives).sum()
        total[1] += (sweep.fp[rows] / sweep.negatives - fpf).sum()
        done += picked.size
        progress("Bootstrap", done / replicates)
    return total / done


def _one_each(winners: Floats, random: np.random.Generator) -> tuple[Array, Array, Array, Array]:
    """From the columns (replicate, row, TPF, FPF) of all tied winners, one point per replicate.

    Rows whose cases were not drawn share a point, so it comes with its first and its last row.
    Between different points the choice is random, which favours neither end.
    """
    replicate, row, tpf, fpf = winners[:, np.lexsort(winners[1::-1])]
    starts = np.flatnonzero(np.diff([replicate, tpf, fpf], prepend=-1).any(axis=0))
    ends = np.r_[starts[1:], row.size] - 1
    _, offset, count = np.unique(replicate[starts], return_index=True, return_counts=True)
    point = offset + random.integers(count)
    first, last = starts[point], ends[point]
    return row[first].astype(int), row[last].astype(int), tpf[first], fpf[first]


def _within_classes(
    sweep: Sweep, criterion: Criterion, replicates: int, random: np.random.Generator
) -> Iterator[Floats]:
    """Resample each class, drawing only as much of a replicate as decides its winner.

    Given a replicate's counts at two rows, its counts at a row between them are binomial. No row
    between scores more than the higher tp with the lower fp would, so a span that cannot reach the
    best score so far is never split. About √n rows are drawn, and the result is exact.
    """
    sample = np.array([sweep.tp, sweep.fp])
    sizes = sweep.positives, sweep.negatives

    def score(tp: Array, fp: Array) -> Floats:
        return criterion.score(tp.astype(float), fp.astype(float), *sizes)

    batch = max(1, _BATCH // (4 * int(np.sqrt(sweep.size))))
    for start in range(0, replicates, batch):
        count = min(batch, replicates - start)
        # A point is a column: replicate, row, tp, fp. A span runs from `left` to `right`.
        left, right = np.zeros((2, 4, count), np.int64)
        left[0] = right[0] = np.arange(count)
        left[2:], right[1] = sample[:, :1], sweep.size
        points = [left, right]
        best = np.maximum(score(*left[2:]), score(*right[2:]))
        while True:
            live = (right[1] - left[1] > 1) & (score(left[2], right[3]) >= best[left[0]])
            if not live.any():
                break
            left, right = left[:, live], right[:, live]
            row = (left[1] + right[1]) // 2
            base = sample[:, right[1]]
            share = (sample[:, row] - base) / np.maximum(sample[:, left[1]] - base, 1)
            drawn = right[2:] + random.binomial(left[2:] - right[2:], share)
            middle = np.vstack([left[0], row, drawn])
            scores = score(*drawn)
            np.maximum.at(best, left[0], scores)
            points.append(middle[:, scores == best[left[0]]])
            left, right = np.hstack([left, middle]), np.hstack([middle, right])
        seen = np.hstack(points)
        yield seen[:, score(*seen[2:]) == best[seen[0]]] / np.array([1, 1, *sizes])[:, None]


def _whole_clusters(
    sweep: Sweep, criterion: Criterion, replicates: int, random: np.random.Generator
) -> Iterator[Floats]:
    """Resample clusters, and draw again when a replicate lacks a class."""
    assert sweep.clusters is not None
    order = np.argsort(sweep.category, kind="stable")
    cluster = np.unique(sweep.clusters, return_inverse=True)[1][order]
    clusters = int(cluster.max()) + 1
    positive = sweep.positive[order]
    classes = [
        (cluster[positive], sweep.positives - sweep.tp),
        (cluster[~positive], sweep.negatives - sweep.fp),
    ]
    while replicates:
        count = min(replicates, max(1, _BATCH // cluster.size))
        draws = random.integers(clusters, size=(count, clusters))
        draws += clusters * np.arange(count)[:, None]
        weights = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
        tp, fp = (
            from_top(weights.take(members, axis=1)).astype(float).take(passed, axis=1)
            for members, passed in classes
        )
        if not (whole := (tp[:, 0] > 0) & (fp[:, 0] > 0)).all():
            tp, fp = tp[whole], fp[whole]
        if len(tp):
            scores = criterion.score(tp, fp, tp[:, :1], fp[:, :1])
            at = np.nonzero(scores == scores.max(axis=1, keepdims=True))
            yield np.array([*at, tp[at] / tp[at[0], 0], fp[at] / fp[at[0], 0]])
            replicates -= len(tp)
