"""Intervals for proportions, and for their differences and ratios, that hold at zero cells.

Differences and ratios use the method of variance estimates recovery (MOVER; Donner and Zou 2012):
each side of the interval takes a proportion's variance from the distance to its own limit.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, expit, ndtri

from rocktui.engine.arrays import Array, Floats

# From here on the series agrees with the exact quantile to nine digits, at a fiftieth of the time.
_LARGE = 1000
EXACT, LEAN = 0.0, 1 / 6
"""Leanings of `beta_interval`. At 95% the second never covers under 93%, as mid-p and Wilson do."""


class Estimate(NamedTuple):
    value: Floats
    lower: Floats
    upper: Floats

    def complement(self) -> "Estimate":
        return Estimate(1 - self.value, 1 - self.upper, 1 - self.lower)

    def odds(self) -> "Estimate":
        return Estimate(*(share / (1 - share) for share in self))


def beta_interval(share: Floats, cases: Array, tail: float, leaning: float) -> Estimate:
    """For x of n cases, which need not be whole, the lower limit is a quantile of the beta with
    x + c and n − x + 1 − c. A leaning c of 0 gives Clopper and Pearson's, and ½ gives Jeffreys's.
    """
    hits, misses = share * cases, (1 - share) * cases
    lower = np.where(hits == 0, 0, _beta_quantile(hits + leaning, misses + 1 - leaning, tail))
    upper = np.where(misses == 0, 1, _beta_quantile(hits + 1 - leaning, misses + leaning, 1 - tail))
    return Estimate(share, lower, upper)


def _beta_quantile(a: Floats, b: Floats, probability: float) -> Floats:
    """For large a and b, the Cornish-Fisher series of the logit, whose cumulants are polygammas."""
    z, u, v = ndtri(probability), 1 / (a - 0.5), 1 / (b - 0.5)
    u2, v2 = u * u, v * v
    variance = u + v - (u2 * u + v2 * v) / 12
    deviation = np.sqrt(variance)
    third = (v2 - u2) / (variance * deviation)
    fourth = 2 * (u2 * u + v2 * v) / variance**2
    fifth = 6 * (v2 * v2 - u2 * u2) / (variance**2 * deviation)
    standard = (
        z
        + third * ((z**2 - 1) / 6)
        + fourth * ((z**3 - 3 * z) / 24)
        - third**2 * ((2 * z**3 - 5 * z) / 36)
        + fifth * ((z**4 - 6 * z**2 + 3) / 120)
        - third * fourth * ((z**4 - 5 * z**2 + 2) / 24)
        + third**2 * third * ((12 * z**4 - 53 * z**2 + 17) / 324)
    )
    quantile = expit(np.log(v / u) + (u2 - v2) / 24 + deviation * standard)
    small = np.minimum(a, b) < _LARGE
    # A rare class keeps one count over long runs of cutoffs, so each pair is solved once.
    pairs, which = np.unique(a[small] + 1j * b[small], return_inverse=True)
    quantile[small] = betaincinv(pairs.real, pairs.imag, probability)[which]
    return quantile


def difference(a: Estimate, b: Estimate, correlation: Floats | float) -> Estimate:
    """a − b, less √(d² + e² − 2rde) with d = a − a.lower and e = b.upper − b; and so upward."""

    def reach(d: Floats, e: Floats) -> Floats:
        return np.sqrt(np.maximum(d * d + e * e - 2 * correlation * d * e, 0))

    value = a.value - b.value
    return Estimate(
        value,
        np.maximum(value - reach(a.value - a.lower, b.upper - b.value), -1),
        np.minimum(value + reach(a.upper - a.value, b.value - b.lower), 1),
    )


def ratio(a: Estimate, b: Estimate, correlation: Floats | float) -> Estimate:
    """a/b, between the values of R at which the interval of a − R·b touches 0.

    x/0 is infinite with a finite lower limit, and 0/0 has neither value nor limits.
    """

    def lowest(a: Estimate, b: Estimate) -> Floats:
        constant = a.lower * (2 * a.value - a.lower)
        linear = a.value * b.value - correlation * (a.value - a.lower) * (b.upper - b.value)
        square = b.upper * (2 * b.value - b.upper)
        root = constant / (linear + np.sqrt(np.maximum(linear**2 - constant * square, 0)))
        # Infinite odds have no variance to recover: take limit over limit.
        return np.where(np.isfinite(root) & np.isfinite(a.value), root, a.lower / b.upper)

    value = a.value / b.value
    undefined = np.where(np.isnan(value), np.nan, 1)
    return Estimate(value, undefined * lowest(a, b), undefined / lowest(b, a))
