"""The variance formulas of the literature, for plans that must match other programs'."""

import numpy as np
from scipy.special import ndtri

from rocktui.engine.covariance.hanley import placement_variances
from rocktui.engine.curves.gaussian import density
from rocktui.engine.planning.variances import Empirical, Variance


class Obuchowski(Variance):
    """Obuchowski and McClish (1997), with f and g the index's derivatives in a and b:

    V = f²·(1 + b²/κ + a²/2) + g²·b²·(1 + κ)/2κ. It leaves out the covariance of a and b, which
    overstates the variance of a high area. A sensitivity is tested on the probit scale.
    """

    suits = "a binormal fit to rating data"
    sentence = (
        "The variance is the approximation for a binormal fit to rating data "
        "(Obuchowski 1994; Obuchowski 1997b)."
    )

    def _terms(self, value: float) -> tuple[float, float, float]:
        """a, f and g."""
        a = self.intercept(value)
        heights = self.w * density(a + self.b * self.z)
        return a, heights.sum(), float(heights @ self.z)

    def of(self, value: float) -> float:
        b, k = self.b, self.ratio
        if self.plan.span == (0, 1) and b == 1:
            # The same formula with its constants rounded as published, and as protocols quote it.
            a = 1.414 * ndtri(value)
            return float(0.0099 * np.exp(-(a**2) / 2) * (5 * a**2 + 8 + (a**2 + 8) / k))
        a, f, g = self._terms(value)
        return float(f**2 * (1 + b**2 / k + a**2 / 2) + g**2 * b**2 * (1 + k) / (2 * k))

    def paired(self, first: float, second: float) -> float:
        b, k, rn, rp = self.b, self.ratio, self.r_negatives, self.r_positives
        (a1, f1, g1), (a2, f2, g2) = self._terms(first), self._terms(second)
        return float(
            f1 * f2 * (rp + rn * b**2 / k + rp**2 * a1 * a2 / 2)
            + g1 * g2 * b**2 * (rn**2 + k * rp**2) / (2 * k)
            + (f1 * g2 * a1 + f2 * g1 * a2) * rp**2 * b / 2
        )

    def test(self) -> tuple[float, float, float]:
        return _OnProbits(self.plan).test() if self.at_a_point else super().test()


class _OnProbits(Obuchowski):
    """For Φ⁻¹(sensitivity) = a + b·z."""

    def _terms(self, value: float) -> tuple[float, float, float]:
        return self.intercept(value), 1.0, float(self.z[0])

    def test(self) -> tuple[float, float, float]:
        value, bound = self.plan.value, self.plan.bound
        return float(ndtri(value) - ndtri(bound)), self.total(bound), self.total(value)


class HanleyMcNeil(Variance):
    """V = Q₂ − A² + (Q₁ − A²)/κ. Paired areas correlate as they would on binormal ratings."""

    suits = "the empirical AUC, exponential ratings"
    sentence = "The variance is that of the empirical AUC of exponential ratings (Hanley 1982)."

    def of(self, value: float) -> float:
        negatives, positives = placement_variances(value)
        return float(positives + negatives / self.ratio)

    def paired(self, first: float, second: float) -> float:
        binormal = Empirical(self.plan)
        scale = self.of(first) * self.of(second) / (binormal.of(first) * binormal.of(second))
        return float(binormal.paired(first, second) * np.sqrt(scale))
