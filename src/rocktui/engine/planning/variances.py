"""Large-sample variances of an index of a binormal curve, times the number of positive cases.

Each index is a weighted sum of TPFs, Σ w·Φ(a + b·z) at z = Φ⁻¹(FPF): one term for a sensitivity,
and a Gauss-Legendre rule for an area. So one formula serves them all.
"""

from abc import ABC, abstractmethod
from functools import cache, cached_property
from typing import ClassVar

import numpy as np
from scipy.special import ndtr, ndtri

from rocktui.engine.arrays import Floats
from rocktui.engine.curves.gaussian import density, ndtr2
from rocktui.engine.indices import Index, parse
from rocktui.engine.inference.intervals import default_df
from rocktui.engine.planning.plans import CurvePlan
from rocktui.engine.study import Study


@cache
def _nodes(low: float, high: float) -> tuple[Floats, Floats]:
    if low == high:
        return ndtri(np.array([low])), np.ones(1)
    start, end = np.clip(ndtri([low, high]), -6.5, 6.5)
    x, weights = np.polynomial.legendre.leggauss(160)
    z = start + (x + 1) * (end - start) / 2
    return z, weights * (end - start) / 2 * density(z)


class Variance(ABC):
    """One formula, set up for a plan. A curve is given by its value of the index."""

    suits: ClassVar[str]
    sentence: ClassVar[str]

    def __init__(self, plan: CurvePlan) -> None:
        self.plan, self.b, self.ratio = plan, plan.slope, plan.ratio
        self.z, self.w = _nodes(*plan.span)
        self.r_negatives, self.r_positives = plan.correlations

    def intercept(self, value: float) -> float:
        """The binormal a that gives the index this value, by bisection."""
        a, step = 0.0, 32.0
        for _ in range(55):
            a += step if self.w @ ndtr(a + self.b * self.z) < value else -step
            step /= 2
        return a

    @abstractmethod
    def of(self, value: float) -> float:
        """The variance of one curve's index."""

    @abstractmethod
    def paired(self, first: float, second: float) -> float:
        """The covariance of two curves' indices on the same cases."""

    def total(self, value: float) -> float:
        """The variance of what the plan estimates, if the first curve has this value."""
        second = self.plan.versus
        if second is None:
            return self.of(value)
        shared = 0 if self.plan.unpaired else self.paired(value, second)
        return self.of(value) + self.of(second) - 2 * shared

    def df(self, positives: Floats) -> Floats | float:
        """Of the test, for this many independent positive cases."""
        return np.inf

    def excess(self, positives: Floats) -> Floats | float:
        """By how much the analysis overestimates the total variance."""
        return 0.0

    def test(self) -> tuple[float, float, float]:
        """The effect, and its variance under the null hypothesis and under the alternative."""
        value, bound = self.plan.value, self.plan.bound
        return value - bound, self.total(bound), self.total(value)


class Empirical(Variance):
    """From the influence of one case on the empirical curve (Hsieh and Turnbull 1996).

    At each node a positive case adds 1(its placement ≤ FPF), and a negative case takes away the
    curve's slope times the same. Two such indicators have covariance Φ₂(x, y; ρ) − Φ(x)·Φ(y).
    """

    suits = "the empirical estimate, continuous ratings"
    sentence = (
        "The variance is that of the empirical estimate from continuous binormal ratings, "
        "in large samples."
    )

    def of(self, value: float) -> float:
        return self._covariance(value, value, 1, 1)

    def paired(self, first: float, second: float) -> float:
        return self._covariance(first, second, self.r_negatives, self.r_positives)

    def _covariance(self, first: float, second: float, r_neg: float, r_pos: float) -> float:
        def indicators(x: Floats, y: Floats, r: float) -> Floats:
            if r < 1:
                return ndtr2(x[:, None], y, r) - np.outer(ndtr(x), ndtr(y))
            # Euler and Maclaurin's term for the kink that the rule meets along the diagonal.
            kink = np.diag(density(x) * np.gradient(x) / 12) if len(x) > 1 else 0
            return ndtr(np.minimum(x[:, None], y)) - kink - np.outer(ndtr(x), ndtr(y))

        u, v = (self.intercept(value) + self.b * self.z for value in (first, second))
        slope_u, slope_v = (self.w * self.b * density(x) / density(self.z) for x in (u, v))
        negatives = slope_u @ indicators(self.z, self.z, r_neg) @ slope_v
        return float(self.w @ indicators(u, v, r_pos) @ self.w + negatives / self.ratio)

    def test(self) -> tuple[float, float, float]:
        """As `analyze` tests: with the variance of its own data, so that of the alternative, and
        for one curve on the probit scale.
        """
        plan, variance = self.plan, self.total(self.plan.value)
        if plan.versus is not None:
            return plan.value - plan.bound, variance, variance
        true, null = ndtri(np.array([plan.value, plan.bound]) / plan.ceiling)
        return float((true - null) * density(true) * plan.ceiling), variance, variance

    @cached_property
    def _index(self) -> Index:
        return parse(self.plan.index, Study.from_arrays([0, 1], [0, 1]))

    @cached_property
    def _own(self) -> float:
        return self.of(self.plan.value)

    def df(self, positives: Floats) -> Floats | float:
        sizes = np.array([positives * self.ratio, positives])
        value = np.full_like(positives, self.plan.value)
        return default_df(self._index, value, np.sqrt(self._own / positives), sizes)

    def excess(self, positives: Floats) -> Floats | float:
        """The bootstrap of a sensitivity also measures the steps of the empirical curve.

        A replicate's FPF strays by e = √(2F(1 − F)/π·n₀) on average, and over that stretch a curve
        of slope s is rough by (s + s²/κ)·e. It shrinks only as 1/√n, so it matters at any size.
        """
        plan = self.plan
        if len(self.z) > 1:
            return 0.0
        values = np.array([plan.value] if plan.versus is None else [plan.value, plan.versus])
        slopes, fpf = self.b * density(ndtri(values)) / density(self.z), plan.span[0]
        stray = np.sqrt(2 * fpf * (1 - fpf) / (np.pi * positives * self.ratio))
        return (slopes + slopes**2 / self.ratio).sum() * stray


class Obuchowski(Variance):
    """Obuchowski and McClish (1997), with f and g the index's derivatives in a and b:

    V = f²·(1 + b²/κ + a²/2) + g²·b²·(1 + κ)/2κ. It leaves out the covariance of a and b, which
    makes room for what a rating scale loses. A sensitivity is tested on the probit scale.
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
        return super().test() if len(self.z) > 1 else _OnProbits(self.plan).test()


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
        q1, q2 = value / (2 - value), 2 * value**2 / (1 + value)
        return q2 - value**2 + (q1 - value**2) / self.ratio

    def paired(self, first: float, second: float) -> float:
        binormal = Empirical(self.plan)
        scale = self.of(first) * self.of(second) / (binormal.of(first) * binormal.of(second))
        return float(binormal.paired(first, second) * np.sqrt(scale))


FORMULAS: dict[str, type[Variance]] = {
    "empirical": Empirical,
    "obuchowski": Obuchowski,
    "hanley-mcneil": HanleyMcNeil,
}
