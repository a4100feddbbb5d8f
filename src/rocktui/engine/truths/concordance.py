"""A continuous truth: how often the test orders two cases as the truth does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocktui.engine.arrays import Floats, Ints, Progress
from rocktui.engine.covariance.dominance import dominance
from rocktui.engine.design import Design
from rocktui.engine.estimator import Estimator
from rocktui.engine.indices import Index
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
        """−2·(score − mean)/(n − 2) for a case, and the sum of its cases' for a cluster."""
        design = self.design
        units = np.arange(design.unit_count) if design.units is None else design.units
        changes = [
            np.bincount(units[read], scores.mean() - scores, design.unit_count)
            * (2 / max(len(scores) - 2, 1))
            for scores, read in zip(self.scores, design.read, strict=True)
        ]
        return np.array([changes])


@dataclass(frozen=True)
class Continuous(OtherScale):
    scale = "continuous"

    def estimator(self, design: Design, settings: Settings) -> Estimator:
        return ConcordanceEstimator(design, settings)
