"""The proper binormal model (Metz 1999), whose decision variable is the likelihood ratio.

That ratio rises with the distance of a binormal latent value from a vertex, so each class is a
folded normal distribution and each tail is a sum of two normal ones.
"""

from functools import cached_property

import numpy as np
from scipy.special import expit, ndtr, ndtri

from rocktui.engine.arrays import Floats
from rocktui.engine.curves.categories import Tables
from rocktui.engine.curves.family import SIGNS, Tails, normal_tails
from rocktui.engine.curves.gaussian import FAR, binormal_area, density, ndtr2
from rocktui.engine.curves.jets import chain, plus, power, times, variables
from rocktui.engine.curves.likelihood import LikelihoodModel
from rocktui.engine.curves.parametric import ParametricCurves
from rocktui.engine.result import Note

_EDGE = 1 - 1e-6
"""Stands for |ψ| = 1, where derivatives are 0·∞; the likelihood differs by its square."""
_LEAST = 1e-5
"""Stands for r = 0, the chance line, where ψ has no effect."""


def _off_zero(x: Floats) -> Floats:
    """The vertex is at infinity when the variances are equal; this near, the curve is the same."""
    return np.where(np.abs(x) < 1e-10, 1e-10, x)


def _vertex(theta: Floats) -> Floats:
    """The cutoff at which the likelihood ratio is least if ψ > 0, or else greatest."""
    r, skew = np.sinh(theta[0]), _off_zero(theta[1])
    return -np.sign(skew) * np.sqrt(1 + (skew**-2 - 1) / (2 + 2 * (r * skew) ** 2))


def _folded(u: Floats, gap: Floats, side: Floats) -> Floats:
    """Φ(−u) + Φ(−u − gap) − H, where `side` is 1 if c < 0, else −1."""
    return np.clip(ndtr(-u) + side * ndtr(-side * (u + gap)), 0, 1)


@np.errstate(all="ignore")
def _unfolded(share: Floats, gap: Floats, side: Floats) -> Floats:
    """The inverse of `_folded`, by Newton's method on the probit scale from a lower bound."""
    goal, gap = -side * ndtri(share), np.abs(gap)
    u = np.maximum(goal, -ndtri(ndtr(-goal) / 2) - gap / 2)
    for _ in range(40):
        inner = ndtr(u) - ndtr(-u - gap)
        deviate = np.where(inner < 0.5, ndtri(inner), -ndtri(ndtr(-u) + ndtr(-u - gap)))
        step = (goal - deviate) * density(deviate) / (density(u) + density(u + gap))
        step = np.where(np.isfinite(step), step, 0)
        u = u + step
        if np.abs(step).max(initial=0) < 1e-8:
            break
    return side * u


class ProperCurves(ParametricCurves):
    @cached_property
    def _shape(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The binormal a and b, twice the negatives' signed distance from the vertex, its sign."""
        d_a, c = self.pair[0], _off_zero(self.pair[1])
        q = d_a * np.hypot(1, c)
        return q / (1 - c), (1 + c) / (1 - c), -q * (1 + c) / (2 * c), -np.sign(c)

    def tpf(self, fpf: Floats) -> Floats:
        a, b, gap, side = self._shape
        tpf = _folded(b * _unfolded(fpf, gap, side) - a, gap / b, side)
        return np.where(fpf * (1 - fpf) == 0, fpf + 0 * a, tpf)

    def fpf(self, tpf: Floats) -> Floats:
        a, b, gap, side = self._shape
        fpf = _folded((_unfolded(tpf, gap / b, side) + a) / b, gap, side)
        return np.where(tpf * (1 - tpf) == 0, tpf + 0 * a, fpf)

    def area(self, fpf: Floats) -> Floats:
        """Each of the two terms of TPF against each of FPF's is a binormal partial area."""
        a, b, gap, side = self._shape

        def beyond(u: Floats) -> Floats:
            return sum(
                binormal_area(-u - shift, a + b * shift, b)
                + binormal_area(-u - shift, a + b * shift - gap / b, b)
                - (side < 0) * ndtr(-u - shift)
                for shift in (np.zeros_like(gap), gap)
            )  # type: ignore[return-value]

        top = np.where(side > 0, np.inf, -gap / 2)
        return np.clip(beyond(_unfolded(fpf, gap, side)) - beyond(top), 0, fpf)

    def auc(self) -> Floats:
        d_a, c = self.parameters.T
        deviate = d_a / np.sqrt(2)
        return ndtr(deviate) + 2 * ndtr2(-deviate, 0.0, -(1 - c * c) / (1 + c * c))


class Proper(LikelihoodModel):
    """Fitted in polar coordinates about the chance line: r = sinh θ₁ and ψ = θ₂ in [−1, 1].

    With b = e^(−2β), sinh 2β = r·ψ and d_a = r·√(2(1 − ψ²))/cosh 2β. So r sets the area and ψ
    the skew: c = 0 at ψ = 0, and d_a = 0 at ψ = ±1. In (d_a, c) the likelihood meets that boundary
    along a bent ridge that is flat to the fourth order; here the ridge is straight and quadratic.
    """

    parameters = ("d_a", "c")
    sentence = (
        "Proper binormal curves were fitted by maximum likelihood to the truth-state runs of the "
        "ratings (Metz 1999; Pesce 2007)."
    )
    concave = True
    curve_type = ProperCurves
    bounds = np.array([[_LEAST, -_EDGE], [30.0, _EDGE]])
    profile = np.array([-_EDGE, -0.88, -0.65, -0.4, -0.2, 0, 0.2, 0.4, 0.65, 0.88, _EDGE])
    chance = (_LEAST, 0.0)

    def starts(self, area: Floats) -> Floats:
        area = np.clip(area, 0.55, 0.999)
        # Between the r that gives this area at ψ = 0 and the one that does at ψ = ±1.
        middle, edge = ndtri(area), np.tan(np.pi * (area - 0.5))
        r = middle * (edge / middle) ** np.abs(self.profile)
        return np.array(np.broadcast_arrays(np.arcsinh(r), self.profile))

    def grid(self, theta: Floats, usual: Floats) -> Floats:
        """Crowded towards the vertex, which no cutoff may pass."""
        vertex = _vertex(theta)[:, None]
        side, reach = -np.sign(vertex), np.minimum(np.abs(vertex), FAR)
        return side * (np.logaddexp(0, 3 * (side * usual + reach)) / 3 - reach)

    def carry(self, theta: Floats, step: Floats, z: Floats, tables: Tables) -> Floats | float:
        """Many cases crowd cutoffs against the vertex, and those must follow its bent path."""
        if not step[1].any():
            return 0.0
        shares = np.array([[0], [1], [1e-4], [-1e-4]])
        here, there, ahead, behind = _vertex(theta[:, None] + shares * step[:, None])
        bend = np.clip(there - here - (ahead - behind) / 2e-4, -0.5, 0.5)
        return tables.spread(bend) * np.exp(-0.5 * (z - tables.spread(here)) ** 2)

    def tails(self, theta: Floats, z: Floats, tables: Tables) -> Tails:
        """Each class has the deviates α·(z + √(1 + m²)) ∓ m/α, with α² = 1 ± tanh 2β.

        m = √((1 − ψ²)/2)/(ψ·cosh 2β) is the distance from the vertex to the classes' overlap,
        and z is measured from that overlap, so that cutoffs stay put as the parameters move.
        """
        strength, skew = variables(np.array([theta[0], _off_zero(theta[1])]))
        r = chain(strength, np.sinh(strength[0]), np.cosh(strength[0]), np.sinh(strength[0]))
        sinh, square = times(r, skew), times(skew, skew)
        sech = power(plus(times(sinh, sinh), 1), -0.5)
        beta = chain(sinh, np.arcsinh(sinh[0]), sech[0], -sinh[0] * sech[0] ** 3) / 2
        logit = -4 * SIGNS * beta
        half = expit(logit[0])
        root = np.sqrt(2 * half)
        alpha = chain(logit, root, root * (1 - half) / 2, root * (1 - half) * (1 - 3 * half) / 4)
        m_skew = times(power(plus(-square, 1) / 2, 0.5), sech)
        scaled = times(m_skew, power(alpha, -1))
        # √(1 + m²) − m, and the rest of the nearer deviate, in forms that are finite at ψ = 0.
        shift = times(skew, power(power(square + times(m_skew, m_skew), 0.5) + m_skew, -1))
        nearer = times(alpha, shift) - SIGNS * times(scaled, times(r, sech))
        farther = nearer + 2 * times(scaled, power(skew, -1))

        slope = tables.spread(alpha)
        tails = normal_tails(slope, tables.spread(nearer), z)
        for total, term in zip(tails, normal_tails(slope, tables.spread(farther), z), strict=True):
            total += term
        tails.whole[:] -= tables.spread(skew[0] < 0)
        return tails

    def reported(self, theta: Floats) -> Floats:
        r = np.where(theta[0] <= _LEAST, 0, np.sinh(theta[0]))
        skew = np.where(np.abs(theta[1]) >= _EDGE, np.sign(theta[1]), theta[1])
        cosh = np.hypot(1, r * skew)
        return np.array([r * np.sqrt(2 * (1 - skew**2)) / cosh, 0 - r * skew / (1 + cosh)]).T

    def regular(self, theta: Floats) -> Floats:
        """At d_a = 0 the information and the gradient of any index vanish at the same rate.

        The delta method therefore has a finite limit there, which counts the uncertainty of d_a.
        """
        return np.array([np.maximum(theta[0], 1e-2), np.clip(theta[1], -0.99, 0.99)])

    def remarks(self, parameters: Floats, boundary: bool) -> list[Note]:
        if not boundary:
            return []
        return [
            Note(
                "boundary-fit",
                "the best fit has d_a = 0, the most skewed curve that the proper model allows. "
                "It is a true maximum, but d_a and c have no standard errors there.",
            )
        ]
