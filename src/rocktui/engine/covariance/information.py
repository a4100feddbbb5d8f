"""Errors from each fit's own likelihood, or posterior."""

from collections.abc import Sequence

import numpy as np

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.covariance.method import Method, Situation, Spread
from rocktui.engine.curves.model import Curves
from rocktui.engine.estimator import CurveEstimator, Estimator
from rocktui.engine.indices import Index
from rocktui.engine.inference.intervals import case_df


class Information(Method):
    def obstacle(self, situation: Situation) -> str:
        if situation.empirical:
            return "It needs a fitted model."
        return situation.not_independent_cases()

    def describe(self, estimator: Estimator) -> str:
        assert isinstance(estimator, CurveEstimator)
        if estimator.model.posterior:
            return "Estimates are posterior medians, with equal-tailed credible intervals."
        return "Errors come from the expected information matrix, by the delta method."

    def spreads(
        self, estimator: Estimator, indices: Sequence[Index], progress: Progress
    ) -> list[Spread]:
        assert isinstance(estimator, CurveEstimator)
        return [self._spread(estimator, index) for index in indices]

    def _spread(self, estimator: CurveEstimator, index: Index) -> Spread:
        def statistic(curves: Curves) -> Floats:
            return index.measure(curves, np.ones((1, 1)))

        errors = estimator.fit.errors(statistic)
        spread = Spread(
            estimator.estimates(index), np.diag(errors**2), estimator.design.independent
        )
        # A likelihood's curvature understates the error in small samples, and more so near the
        # bounds that keep a curve concave, from which fits draw away only as 1/√n.
        spread.doubt = 1 / case_df(estimator.sizes, index.rests_on)
        if estimator.model.concave:
            spread.doubt += 0.5 / np.sqrt(estimator.sizes.min(axis=0))
        if estimator.model.posterior:
            tail = (1 - estimator.settings.level) / 2
            quantiles = estimator.fit.quantiles(statistic, [0.5, tail, 1 - tail])
            spread.estimates, spread.limits = quantiles[0], quantiles[1:]
        return spread
