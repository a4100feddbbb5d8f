"""The ROCKIT method: one bivariate binormal fit of two treatments that share cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.covariance.information import Information
from rocktui.engine.covariance.method import Situation, Spread
from rocktui.engine.curves.binormal import Binormal, BinormalCurves
from rocktui.engine.curves.bivariate import PairFit, fit_pair
from rocktui.engine.curves.likelihood import delta_errors
from rocktui.engine.curves.model import Curves, Fit, Statistic
from rocktui.engine.curves.parametric import Tangent
from rocktui.engine.estimator import CurveEstimator, Estimator
from rocktui.engine.indices import Index
from rocktui.engine.inference.distributions import joint_test
from rocktui.engine.result import Note, Table


@dataclass(frozen=True)
class _JointFit(Fit):
    """The two curves of a bivariate fit, in the place of their separate fits."""

    pair: PairFit

    def errors(self, statistic: Statistic) -> Floats:
        tangent = Tangent(lambda theta: BinormalCurves(theta.T), self.parameters.T)
        blocks = self.pair.covariance.reshape(2, 2, 2, 2)[[0, 1], :, [0, 1]]
        return delta_errors(tangent.of(statistic), blocks)

    def columns(self) -> dict[str, np.ndarray]:
        errors = np.sqrt(self.pair.covariance.diagonal()).reshape(2, 2)
        columns = np.array(self.pair.categories), *self.parameters.T, *errors.T
        return dict(zip(["categories", "a", "b", "se_a", "se_b"], columns, strict=True))


class Rockit(Information):
    two_at_a_time = True

    def obstacle(self, situation: Situation) -> str:
        if type(situation.model) is not Binormal:
            return "It needs the conventional binormal model."
        if len(situation.design.layout.readers) > 1:
            return "It compares the treatments of one reader."
        return situation.not_independent_cases()

    def describe(self, estimator: Estimator) -> str:
        own = super().describe(estimator)
        return f"{PairFit.sentence} {own}" if len(estimator.design) > 1 else own

    def spreads(
        self, estimator: Estimator, indices: Sequence[Index], progress: Progress
    ) -> list[Spread]:
        assert isinstance(estimator, CurveEstimator)
        pair = _fitted_jointly(estimator) if len(estimator.design) == 2 else None
        if pair is None or np.isnan(pair.parameters).any():
            return super().spreads(estimator, indices, progress)
        status, value = np.full(2, pair.status), np.full(2, pair.log_likelihood)
        counts = estimator.fit.counts
        estimator.fit = _JointFit(counts, pair.curves, pair.parameters, status, value, pair)
        spreads = [_spread(pair, index) for index in indices]
        first, second = estimator.design.layout.treatments
        r_negatives, r_positives = pair.correlations
        spreads[0].tables = {
            "correlations": Table.of(
                first=first, second=second, r_negatives=r_negatives, r_positives=r_positives
            ),
            "tests": Table.of(name="bivariate", index=indices[0].text, **_both_parameters(pair)),
        }
        return spreads


def _fitted_jointly(estimator: CurveEstimator) -> PairFit:
    design = estimator.design
    categories, positive = np.full(design.read.shape, -1), design.classes[1]
    for row, sample in zip(categories, estimator.samples, strict=True):
        # Runs are no loss to a curve alone, but merging them hides how two ratings go together.
        merged = estimator.settings.categories is not None
        row[sample.case] = (sample if merged else sample.by_value()).category
    if design.unpaired:
        categories, positive = np.tile(categories, 2), np.tile(positive, 2)
        categories[0, design.unit_count :] = categories[1, : design.unit_count] = -1
    pair = fit_pair(categories[0], categories[1], positive)
    names = " and ".join(design.layout.treatments)
    estimator.notes += [Note(code, f"{names}: {message}") for code, message in pair.remarks]
    return pair


def _spread(pair: PairFit, index: Index) -> Spread:
    """A point of the curve is tested on the probit scale, where it is linear in a and b."""

    def on_scale(scale: Callable[[Floats], Floats]) -> Spread:
        def statistic(curves: Curves) -> Floats:
            return scale(index.measure(curves, np.ones((1, 1))))

        return Spread(statistic(pair.curves), pair.covariance_of(statistic))

    spread = on_scale(np.asarray)
    if index.is_point and ((spread.estimates > 0) & (spread.estimates < 1)).all():
        spread.tested = on_scale(special.ndtri)
    return spread


def _both_parameters(pair: PairFit) -> dict[str, float]:
    """The Wald test that the two curves have the same a and the same b."""
    contrast = np.hstack([np.eye(2), -np.eye(2)])
    difference = contrast @ pair.parameters.ravel()
    chi2 = difference @ np.linalg.pinv(contrast @ pair.covariance @ contrast.T) @ difference
    return joint_test(float(chi2) / 2, 2, np.inf)
