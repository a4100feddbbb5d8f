"""A continuous truth: how often the test orders two cases as the truth does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocktui.engine.arrays import Floats, Ints, Progress
from rocktui.engine.covariance.dominance import dominance
from rocktui.engine.design import Design
from rocktui.engine.estimator import Estimator
from rocktui.engine.indices import Index
from rocktui.engine.inference.distributions import ratio
from rocktui.engine.sample import categorize
from rocktui.engine.settings import Settings
from rocktui.engine.views import OtherScale


def _mid_rank(category: Ints) -> Floats:
    counts = np.bincount(category)
    return (np.cumsum(counts) - counts / 2)[category]


def _agreement(truth: Floats, ratings: Floats) -> Floats:
    """Each case's mean score against the others: 1 if both order the pair alike, ½ if either ties.

    With ψ and ψ′ the two comparisons, that score is 1 − ψ − ψ′ + 2·ψ·ψ′.
    """
    x, y = categorize(truth)[0], categorize(ratings)[0]
    total = len(x) - _mid_rank(x) - _mid_rank(y) + 2 * dominance((x, y), (x, y))
    return (total - 0.5) / (len(x) - 1) if len(x) > 1 else np.full(len(x), np.nan)


class ConcordanceEstimator(Estimator):
    def __init__(self, design: Design, settings: Settings) -> None:
        super().__init__(design, settings)
        study = design.study
        self.scores = [
            _agreement(study.truth[read], study.suspicion(*place)[read])
            for place, read in zip(design.curves(), design.read, strict=True)
        ]
        self.sentences.append(
            "Accuracy against the continuous truth is the share of pairs of cases that the ratings "
            "order as the truth does, ties counting a half (Obuchowski 2006)."
        )

    def estimates(self, index: Index) -> Floats:
        return np.array([scores.mean() for scores in self.scores])

    @property
    def sizes(self) -> Floats:
        return self.design.unit_sizes / 2

    def deletions(self, indices: Sequence[Index], progress: Progress) -> Floats:
        """Exactly: a unit of m cases takes their pairs with all others, and with each other."""
        design, study = self.design, self.design.study
        changes = np.zeros((1, len(design), design.unit_count))
        for curve, (place, read) in enumerate(zip(design.curves(), design.read, strict=True)):
            scores, count = self.scores[curve], design.unit_count
            unit = np.flatnonzero(read) if design.units is None else design.units[read]
            n, m, mean = len(scores), np.bincount(unit, minlength=count), scores.mean()
            change = 2 * (n - 1) * np.bincount(unit, mean - scores, count)
            if design.units is not None:
                # With units rising on one axis and falling on the other, none dominates another.
                x, y = (
                    categorize(categorize(values[read])[0] + sign * n * unit)[0]
                    for values, sign in [(study.truth, 1.0), (study.suspicion(*place), -1.0)]
                )
                within = 2 * np.bincount(unit, dominance((x, y), (x, y)) - 0.25, count)
                change += within - mean * m * (m - 1)
            changes[0, curve] = ratio(change, (n - m) * (n - m - 1))
        return changes


@dataclass(frozen=True)
class Continuous(OtherScale):
    scale = "continuous"

    def estimator(self, design: Design, settings: Settings) -> Estimator:
        return ConcordanceEstimator(design, settings)
