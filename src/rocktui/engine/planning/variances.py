"""Large-sample variances of an index of a binormal curve, times the number of positive cases.

Each index is a weighted sum of TPFs, Σ w·Φ(a + b·z) at z = Φ⁻¹(FPF): one term for a sensitivity,
and a Gauss-Legendre rule for an area. So one formula serves them all.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import ClassVar

import numpy as np
from scipy.special import ndtr, ndtri

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.curves.gaussian import density, ndtr2
from rocktui.engine.indices import tail
from rocktui.engine.planning.plans import CurvePlan
from rocktui.engine.roots import crossing


@cache
def _nodes(low: float, high: float) -> tuple[Floats, Floats]:
    if low == high:
        return ndtri(np.array([low])), np.ones(1)
    start, end = np.clip(ndtri([low, high]), -6.5, 6.5)
    x, weights = np.polynomial.legendre.leggauss(160)
    z = start + (x + 1) * (end - start) / 2
    return z, weights * (end - start) / 2 * density(z)


@lru_cache(maxsize=16)
def _intercept(span: tuple[float, float], b: float, value: float) -> float:
    z, w = _nodes(*span)
    share = crossing(lambda x: w @ ndtr(128 * x - 64 + b * z) - value, (), 53)
    return float(128 * share - 64)


@lru_cache(maxsize=16)
def _indicators(span: tuple[float, float], a: tuple[float, float], b: float, r: float) -> Floats:
    """The covariances of two normal deviates, correlated r, lying below a + b·z at each node."""
    x, y = np.add.outer(a, b * _nodes(*span)[0])
    if r < 1:
        return ndtr2(x[:, None], y, r) - np.outer(ndtr(x), ndtr(y))
    # Euler and Maclaurin's term for the kink that the rule meets along the diagonal.
    kink = np.diag(density(x) * np.gradient(x) / 12) if len(x) > 1 else 0
    return ndtr(np.minimum(x[:, None], y)) - kink - np.outer(ndtr(x), ndtr(y))


class Variance(ABC):
    """One formula, set up for a plan. A curve is given by its value of the index."""

    suits: ClassVar[str]
    """What it describes, for the table of assumptions."""
    sentence: ClassVar[str]

    def __init__(self, plan: CurvePlan) -> None:
        self.plan, self.b, self.ratio = plan, plan.slope, plan.ratio
        self.z, self.w = _nodes(*plan.span)
        self.r_negatives, self.r_positives = plan.correlations
        self.at_a_point = len(self.z) == 1
        self.signs = np.array([1, -1])[: len(plan.values)]

    def intercept(self, value: float) -> float:
        """The binormal a that gives the index this value."""
        return _intercept(self.plan.span, self.b, value)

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

    @cached_property
    def design_effect(self) -> float:
        return 1 + (self.plan.cluster_size - 1) * self.plan.cluster_correlation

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
        "The plan is for the empirical estimate from continuous binormal ratings, and for "
        "rocktui's default interval and test."
    )

    def of(self, value: float) -> float:
        return self._covariance(value, value, 1, 1)[0]

    def paired(self, first: float, second: float) -> float:
        return self._covariance(first, second, self.r_negatives, self.r_positives)[0]

    def _covariance(self, first: float, second: float, r_neg: float, r_pos: float) -> Floats:
        """The terms in 1/n₁ and in 1/n₀n₁. The second comes from what a pair of cases adds to an
        area beyond their two influences (Hoeffding's decomposition), and is exact for a whole one.
        """
        z, w, b, span = self.z, self.w, self.b, self.plan.span
        a = self.intercept(first), self.intercept(second)
        slopes = w * b * density(np.add.outer(a, b * z)) / density(z)
        negatives = slopes[0] @ _indicators(span, (0, 0), 1, r_neg) @ slopes[1]
        positives = _indicators(span, a, b, r_pos)
        own = w @ positives @ w
        if r_neg == 1:
            pairs = w @ (ndtr(a[0] + b * z) * ndtr(-a[0] - b * z))
        else:
            # The chance that a negative case lies at one node of each curve.
            sd = np.sqrt(1 - r_neg**2)
            both = np.outer(w, w / density(z)) * density((z - r_neg * z[:, None]) / sd) / sd
            pairs = (both * positives).sum()
        return np.array([own + negatives / self.ratio, pairs - own])

    def _matrix(self, values: Sequence[float], within: float = 1) -> Floats:
        """(2, curves, curves) those terms, within a case or between two that correlate so."""
        across = within * np.array(self.plan.correlations) * (not self.plan.unpaired)
        terms = [
            [
                self._covariance(x, y, within, within)
                if i == j
                else self._covariance(*values, *across)
                for j, y in enumerate(values)
            ]
            for i, x in enumerate(values)
        ]
        return np.transpose(terms, (2, 0, 1))

    @cached_property
    def _expected(self) -> Floats:
        return self._matrix(self.plan.values)

    def _contrast(self, matrix: Floats) -> float:
        return float(self.signs @ matrix @ self.signs)

    @cached_property
    def design_effect(self) -> float:
        """1 + (M − 1)·ρ for the ρ of the cases' influences, which is below that of the ratings."""
        plan = self.plan
        if plan.cluster_size == 1:
            return 1.0
        between = self._contrast(self._matrix(plan.values, plan.cluster_correlation)[0])
        return 1 + (plan.cluster_size - 1) * between / self._contrast(self._expected[0])

    @property
    def each(self) -> Floats:
        """The variance of each curve's index, with the design effect."""
        return self._expected[0].diagonal() * self.design_effect

    def drift(self) -> float:
        """d ln V/dθ, as each curve's index follows the plan's estimate θ by its regression on θ."""
        plan, matrix = self.plan, self._expected[0]
        values, total = np.array(plan.values), self._contrast(matrix)
        follow = matrix @ self.signs / total
        step = 1e-3 * (np.minimum(values, plan.ceiling - values) / (abs(follow) + 1e-9)).min()
        return (
            float(self._contrast(self._matrix(list(values + step * follow))[0]) / total - 1) / step
        )

    @cached_property
    def _slopes(self) -> tuple[Floats, Floats]:
        """(curves, nodes) each curve's slope s, and the derivative of ln s in FPF."""
        b, z = self.b, self.z
        u = np.add.outer([self.intercept(value) for value in self.plan.values], b * z)
        return b * density(u) / density(z), (z - b * u) / density(z)

    def _negatives(self, positives: Ints) -> Floats:
        """A series in 1/n₀ runs wild once less than one negative lies where the index looks."""
        return np.maximum(positives * self.ratio, 1 / tail(*self.plan.span))

    def bias(self, positives: Ints) -> Floats:
        """Of the plan's estimate. The negatives' quantiles err, which on average adds to the TPF
        at F the derivative of s·F(1 − F)/2n₀. Over a whole area that sums to 0.
        """
        (slopes, bend), fpf = self._slopes, ndtr(self.z)
        derivative = slopes * (1 - 2 * fpf + fpf * (1 - fpf) * bend)
        return self.signs @ derivative @ self.w / (2 * self._negatives(positives))

    def step(self, positives: Ints) -> Floats:
        """What one more false positive adds to an estimate at a fixed FPF; nothing for an area."""
        return self.signs @ self._slopes[0][:, 0] * self.at_a_point / self._negatives(positives)

    def in_sample(self, positives: Ints) -> Floats:
        """The variance of the plan's estimate from so many positive cases."""
        first, second = map(self._contrast, self._expected)
        pairs = 0 if self.at_a_point else second / (positives * self.ratio)
        return (first * self.design_effect + pairs) / positives

    def as_estimated(self, positives: Ints) -> Floats:
        """What the analysis takes that variance to be, on average.

        For an area, each class's placements hold the term in 1/n₀n₁, which so counts twice. For a
        sensitivity, the bootstrap also measures the empirical curve's steps. Those wander with a
        variance of s + s²/κ per unit of FPF, and half the mean distance between two replicates'
        FPFs is √(F(1 − F)/π·n₀).
        """
        negatives, fpf = positives * self.ratio, self.plan.span[0]
        if self.at_a_point:
            rate = (self._slopes[0] + self._slopes[0] ** 2 / self.ratio).sum()
            excess = rate * np.sqrt(fpf * (1 - fpf) / (np.pi * negatives))
        else:
            excess = self._contrast(self._expected[1]) / negatives
        return self.in_sample(positives) + excess / positives
