"""The variance of an empirical area from the area alone."""

import numpy as np

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.covariance.method import Method, Situation
from rocktui.engine.estimator import CurveEstimator, Estimator


def placement_variances(area: Floats | float) -> Floats:
    """Q₁ − A² of the negatives and Q₂ − A² of the positives, if ratings are exponential."""
    return np.array([area / (2 - area), 2 * area**2 / (1 + area)]) - area**2


class HanleyMcNeil(Method):
    sentence = "Errors follow from each area and its class sizes (Hanley 1982)."

    def obstacle(self, situation: Situation) -> str:
        if len(situation.index.rests_on) < 2:
            return "It applies only to the area under an ROC curve."
        paired = "It has no covariance for curves that share cases; --unpaired ignores that."
        return (
            situation.not_an_empirical_area()
            or situation.not_independent_cases()
            or ("" if situation.design.independent else paired)
        )

    def covariance(self, estimator: Estimator, progress: Progress) -> Floats:
        """(A(1 − A) + (n₁ − 1)(Q₁ − A²) + (n₀ − 1)(Q₂ − A²))/(n₀·n₁)"""
        assert isinstance(estimator, CurveEstimator)
        area = np.array([sample.auc for sample in estimator.samples])
        negatives, positives = estimator.sizes
        of_negatives, of_positives = placement_variances(area)
        spread = (positives - 1) * of_negatives + (negatives - 1) * of_positives
        return np.diag((area * (1 - area) + spread) / (negatives * positives))
