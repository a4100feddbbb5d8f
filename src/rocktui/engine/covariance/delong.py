"""The covariance of empirical areas from placements."""

import numpy as np

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.covariance.method import Method, Situation
from rocktui.engine.estimator import CurveEstimator, Estimator


class DeLong(Method):
    def obstacle(self, situation: Situation) -> str:
        return situation.not_an_empirical_area()

    def describe(self, estimator: Estimator) -> str:
        design = estimator.design
        if design.units is not None:
            return "Errors come from placements summed within clusters (Obuchowski 1997)."
        if design.name in ("partly paired", "missing readings"):
            return "Errors come from placements (DeLong 1988), over shared cases (Zhou 1996)."
        return "Errors come from placements (DeLong 1988)."

    def covariance(self, estimator: Estimator, progress: Progress) -> Floats:
        """I₀/(I₀ − 1)·Σ q·q′ + I₁/(I₁ − 1)·Σ p·p′ + I/(I − 1)·Σ (p·q′ + q·p′).

        q and p are a unit's shares among negatives and positives, and each I counts the units that
        two curves have in common. This is Obuchowski (1997). With one case per unit it is Zhou and
        Gatsonis (1996), and with every case read throughout, DeLong and others (1988).
        """
        assert isinstance(estimator, CurveEstimator)
        design = estimator.design
        shares = np.empty((len(design), 2, design.unit_count))
        for curve, sample in enumerate(estimator.samples):
            progress("Placements", curve / len(design))
            shares[curve] = sample.shares(design.units, design.unit_count)
        q, p = shares[:, 0], shares[:, 1]
        factors = np.where(design.shared > 1, design.shared / np.maximum(design.shared - 1, 1), 0)
        covariance = factors[0] * (q @ q.T) + factors[1] * (p @ p.T)
        if design.units is not None:
            mixed = p @ q.T
            covariance += factors[2] * (mixed + mixed.T)
        return covariance
