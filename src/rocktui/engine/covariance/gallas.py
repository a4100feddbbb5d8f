"""The unbiased covariance of empirical areas (Gallas 2006)."""

from itertools import combinations

import numpy as np

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.covariance.dominance import dominance
from rocktui.engine.covariance.method import Method, Situation
from rocktui.engine.design import Design
from rocktui.engine.estimator import CurveEstimator, Estimator

# Up to this many pairs of cases for each case, comparing them all beats a count per pair of curves.
_DIRECT_PAIRS_PER_CASE_AND_CURVE = 50
_BLOCK = 2**19


class Gallas(Method):
    sentence = "Errors are the unbiased moment estimates (Gallas 2006)."

    def obstacle(self, situation: Situation) -> str:
        return situation.not_an_empirical_area() or situation.not_independent_cases()

    def covariance(self, estimator: Estimator, progress: Progress) -> Floats:
        """A·A′ less the mean of ψ(i, j)·ψ′(i′, j′) over i ≠ i′, j ≠ j′, by inclusion-exclusion."""
        assert isinstance(estimator, CurveEstimator)
        design, samples = estimator.design, estimator.samples
        sums = np.zeros((len(design), design.unit_count))
        for row, sample in zip(sums, samples, strict=True):
            row[sample.case] = (sample.placements * sample.totals[::-1, None]).ravel()[sample.cell]
        areas = np.array([sample.auc for sample in samples])
        wins = areas * design.sizes.prod(axis=0)
        apart = np.outer(wins, wins) - sums @ sums.T + _products(estimator, progress)
        count = pairs_apart(design)
        covariance = np.outer(areas, areas) - apart / np.where(count > 0, count, np.nan)
        # What is left of an exact zero after the subtraction must not pass for a variance.
        return np.where(abs(covariance) < 1e-15, 0, covariance)


def pairs_apart(design: Design) -> Floats:
    """(curves, curves) the ways to take a pair of cases from each curve with no case in both."""
    sizes = design.unit_sizes
    return (sizes[:, :, None] * sizes[:, None] - design.shared[:2]).prod(axis=0)


def _products(estimator: CurveEstimator, progress: Progress) -> Floats:
    """(curves, curves) Σ ψ·ψ′ over the pairs of cases that both curves have read."""
    design, samples = estimator.design, estimator.samples
    category: np.ndarray = np.full(design.read.shape, -1)
    for row, sample in zip(category, samples, strict=True):
        row[sample.case] = sample.category
    negatives, positives = (category.compress(mask, axis=1) for mask in design.classes)
    pairs = negatives.shape[1] * positives.shape[1]
    if pairs < _DIRECT_PAIRS_PER_CASE_AND_CURVE * category.shape[1] * min(len(design), 100):
        return _compared(negatives, positives, progress)
    # ψ² is ψ, less a quarter for each tie.
    products = np.diag([s.auc * s.totals.prod() - s.table[0] @ s.table[1] / 4 for s in samples])
    linked = [pair for pair in combinations(range(len(design)), 2) if design.linked[pair]]
    for done, (a, b) in enumerate(linked):
        progress("Covariance", done / len(linked))
        sources, targets = (
            both.compress((both >= 0).all(axis=0), axis=1)
            for both in (negatives[[a, b]], positives[[a, b]])
        )
        total = dominance((sources[0], sources[1]), (targets[0], targets[1])).sum()
        products[a, b] = products[b, a] = total
    return products


def _compared(negatives: np.ndarray, positives: np.ndarray, progress: Progress) -> Floats:
    """The same by comparing cases directly, a block at a time; an unread case gives ψ = 0."""
    low = np.where(negatives < 0, np.inf, negatives).astype(np.float32)[:, None]
    high = positives.astype(np.float32)[..., None] + np.float32(0.5)
    products = np.zeros((len(low),) * 2)
    step = max(1, _BLOCK // low.size)
    for start in range(0, high.shape[1], step):
        progress("Covariance", start / high.shape[1])
        psi = np.clip(high[:, start : start + step] - low, 0, 1).reshape(len(low), -1)
        products += psi @ psi.T
    return products
