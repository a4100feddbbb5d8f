"""From a variance formula to the power of a test of one or two curves, and its interval's width."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import exprel, ndtr, ndtri

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.curves.gaussian import density
from rocktui.engine.indices import parse
from rocktui.engine.inference.intervals import bounded, limit_df
from rocktui.engine.planning.plans import CurvePlan
from rocktui.engine.planning.published import HanleyMcNeil, Obuchowski
from rocktui.engine.planning.sizing import Hypothesis, beyond, negatives_for
from rocktui.engine.planning.variances import Empirical, Variance
from rocktui.engine.roots import crossing
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study


class Formula(ABC):
    """A plan under one variance, at any numbers of positive cases."""

    defined = True

    def __init__(self, variance: Variance) -> None:
        plan = variance.plan
        self.variance, self.plan = variance, plan
        self.hypothesis = Hypothesis(plan.alpha, plan.one_sided, plan.margin)
        self.side = 1 if plan.margin or plan.value >= plan.bound else -1

    @abstractmethod
    def power(self, positives: Ints) -> Floats: ...

    def assured(self, positives: Ints) -> Floats:
        """The least power of this size and those just above it."""
        return self.power(positives)

    @abstractmethod
    def width(self, positives: Ints) -> Floats: ...


class Published(Formula):
    """The z test of the textbooks, which knows the variance under the null hypothesis."""

    def __init__(self, variance: Variance) -> None:
        super().__init__(variance)
        self.effect, self.null, self.alternative = variance.test()
        self.total, self.z = variance.total(self.plan.value), self.hypothesis.critical(np.inf)
        # An approximate covariance can outgrow the variances at a correlation near 1.
        self.defined = min(self.total, self.null, self.alternative) > 0

    def power(self, positives: Ints) -> Floats:
        """Φ((δ·√n − z·√V₀)/√V₁), with n the positives over the design effect."""
        shift = self.side * self.effect * np.sqrt(positives / self.variance.design_effect)
        return ndtr((shift - self.z * np.sqrt(self.null)) / np.sqrt(self.alternative))

    def width(self, positives: Ints) -> Floats:
        return 2 * self.z * np.sqrt(self.total * self.variance.design_effect / positives)


class AsAnalyzed(Formula):
    """The default test of `analyze`, whose error comes from the same data as its estimate.

    A sample with a higher area also shows a smaller error, so the test does not reject at a fixed
    number of true errors from the null value. Instead each possible estimate is given the error of
    the population that it suggests. The power is the chance of passing the first whose interval
    then leaves out the null value.
    """

    variance: Empirical

    def __init__(self, variance: Empirical) -> None:
        super().__init__(variance)
        plan, self.drift = self.plan, variance.drift()
        self.index = parse(plan.index, Study.from_arrays([0, 1], [0, 1]))
        self.settings = Settings(level=self.hypothesis.level)
        self.expected, self.null = (x - (plan.versus or 0) for x in (plan.value, plan.bound))

    def _growth(self, estimate: Floats) -> Floats:
        """The variance at this estimate, over that at the expected one."""
        if self.plan.versus is not None:
            # The line stops where it would make a smaller difference the more significant.
            least = np.clip(self.drift * (self.expected - self.null) - 1, 0.1, 1)
            return np.maximum(1 + self.drift * (estimate - self.expected), least)
        # One curve's variance falls to 0 at either end, but is near log-linear in probits.
        top = self.plan.ceiling
        z, true = ndtri(np.clip(estimate / top, 1e-12, 1 - 1e-12)), ndtri(self.expected / top)
        rate = self.drift * top * density(true) + 2 * true
        return np.exp(rate * (z - true) + true**2 - z**2)

    def _interval(self, estimate: Floats, positives: Ints) -> tuple[Floats, Floats, Floats]:
        """The limits that `analyze` would give, and their degrees of freedom."""
        plan, index = self.plan, self.index
        se = np.sqrt(self.variance.as_estimated(positives) * self._growth(estimate))
        sizes = np.array([positives * plan.ratio, positives]) / plan.cluster_size
        if plan.versus is None:
            df, bias = limit_df(index, estimate, se, sizes, True), self.variance.bias(positives)
            interval = bounded(index, estimate, se, df, sizes, self.settings, bias, empirical=True)
            return interval["lower"], interval["upper"], df[int(self.side < 0)]
        each = self.variance.each[:, None]
        dfs = np.array(
            [
                limit_df(index, np.array(value), np.sqrt(own / positives), sizes, True).min(axis=0)
                for value, own in zip(plan.values, each, strict=True)
            ]
        )
        df = each.sum() ** 2 / (each**2 / dfs).sum(axis=0) if plan.unpaired else dfs.min(axis=0)
        half = self.hypothesis.critical(df) * se
        return estimate - half, estimate + half, df

    def power(self, positives: Ints) -> Floats:
        """A fixed FPF allows a whole number of false positives, so its power is a sawtooth."""
        allowed = negatives_for(positives, self.plan.ratio) * self.plan.span[0]
        return self._power(positives, self.variance.step(positives) * (0.5 - allowed.round(6) % 1))

    def assured(self, positives: Ints) -> Floats:
        return self._power(positives, -self.side * abs(self.variance.step(positives)) / 2)

    def _power(self, positives: Ints, tooth: Floats) -> Floats:
        """A noncentral t, as the error also has noise of its own. `tooth` adds to the bias."""
        top = self.plan.ceiling
        room = (top if self.side > 0 else 0 if self.plan.versus is None else -top) - self.null

        def cleared(share: Floats) -> Floats:
            limit = self._interval(self.null + share * room, positives)[self.side < 0]
            return self.side * (limit - self.null)

        share = crossing(cleared, positives.shape, 24)
        critical, sd = self.null + share * room, np.sqrt(self.variance.in_sample(positives))
        mean = self.expected + self.variance.bias(positives) + tooth
        # An estimate whose variance drifts has the skewness drift·sd. This is Cornish and Fisher's
        # z − skew·(z² − 1)/6 to that order, but it never turns back.
        z, skew = (critical - mean) / sd, np.clip(self.drift * sd, -2, 2)
        bend = np.minimum(-skew * z / 3, 10)
        normal = z * exprel(bend) + skew / 6
        # The error's noise stretches the gap from the null value, here on the scale of `normal`.
        gap = abs(critical - self.null) / sd * np.exp(bend)
        df = self._interval(critical, positives)[2]
        return np.where(share < 1, beyond(gap, gap - self.side * normal, df), 0)

    def width(self, positives: Ints) -> Floats:
        lower, upper, _ = self._interval(np.full(positives.shape, self.expected), positives)
        return upper - lower


def formulas(plan: CurvePlan) -> dict[str, Formula]:
    """Those that apply to the plan, by the names of `--variance`."""
    found = {"empirical": AsAnalyzed(Empirical(plan)), "obuchowski": Published(Obuchowski(plan))}
    if plan.span == (0, 1):
        found["hanley-mcneil"] = Published(HanleyMcNeil(plan))
    return {name: formula for name, formula in found.items() if formula.defined}
