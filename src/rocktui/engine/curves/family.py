"""What the likelihood solver needs to know of a two-parameter family of latent distributions.

`theta` is always (2, B), in whatever coordinates make the likelihood most nearly quadratic.
Each category has one cutoff, at its lower end; a table's first is the stand-in `-FAR`.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.special import ndtr

from rocktui.engine.arrays import Floats
from rocktui.engine.curves.categories import Tables
from rocktui.engine.curves.gaussian import density

SIGNS = np.array([[-1.0], [1.0]])
"""Negatives and positives, for formulas that differ between them by a sign."""


class Tails(NamedTuple):
    """S, the chance that a case of each row rates above each cutoff z, and its derivatives.

    S is `whole + part`, so that a value near 1 keeps the precision of its complement.
    """

    whole: Floats
    part: Floats
    first: Floats
    """(3, rows, N) in z, θ₁ and θ₂."""
    second: Floats
    """(6, rows, N) in zz, zθ₁, zθ₂, θ₁θ₁, θ₁θ₂ and θ₂θ₂."""


class Family(ABC):
    """A family defines `survival`, or for speed and precision `tails`."""

    bounds: ClassVar[Floats]
    """(2, 2): the least values of the parameters, then the greatest."""
    profile: ClassVar[Floats] = np.zeros(0)
    """If there can be several maxima: values of θ₂ to try, ascending from bound to bound."""
    chance: ClassVar[tuple[float, float] | None] = None
    """θ of the chance line, if that lies on a bound of the family."""

    @abstractmethod
    def starts(self, area: Floats) -> Floats:
        """(2, B, S) from empirical areas (B, 1): a start for each point of `profile`, or one."""

    def grid(self, theta: Floats, usual: Floats) -> Floats:
        """(B, G) ascending cutoffs that span the distributions; the `usual` ones reach ±45."""
        return np.broadcast_to(usual, (theta.shape[1], len(usual)))

    def placing(self, theta: Floats) -> Floats:
        """The parameters whose mixture of the classes places the starting cutoffs for θ."""
        return theta

    def carry(self, theta: Floats, step: Floats, z: Floats, tables: Tables) -> Floats | float:
        """What the cutoffs must move, beyond the first order, when θ takes this step."""
        return 0.0

    def survival(self, theta: Floats, z: Floats) -> Floats:
        """(rows, N) S at each cutoff, for parameters that broadcast with the cutoffs."""
        raise NotImplementedError

    def tails(self, theta: Floats, z: Floats, tables: Tables) -> Tails:
        """By central differences of `survival`."""
        theta, size = tables.spread(theta), 1e-4
        steps = np.eye(3) * size

        def both(step: Floats) -> tuple[Floats, Floats]:
            up, down = (self.survival(theta + s[1:, None], z + s[0]) for s in (step, -step))
            return (up - down) / (2 * size), (up + down - 2 * value) / size**2

        value = self.survival(theta, z)
        first, bends = zip(*map(both, steps), strict=True)
        second = [
            bends[i] if i == j else (both(steps[i] + steps[j])[1] - bends[i] - bends[j]) / 2
            for i in range(3)
            for j in range(i, 3)
        ]
        return Tails(np.zeros_like(value), value, np.array(first), np.array(second))


def normal_tails(slope: Floats, offset: Floats, z: Floats) -> Tails:
    """S = Φ(−u) with u = slope·z + offset, from the jets of slope and offset."""
    jet = slope * z
    jet += offset
    u = jet[0].copy()
    fall = -density(u)
    # From here the jet's first three rows are the derivatives of u in z, θ₁ and θ₂.
    jet[0] = slope[0]
    first = fall * jet[:3]
    bent = first * -u
    jet[3:] *= fall
    jet[3:5] += bent[1] * jet[1:3]
    jet[5] += bent[2] * jet[2]
    jet[:3] *= bent[0]
    jet[1:3] += fall * slope[1:3]
    return Tails(np.signbit(u).astype(float), np.copysign(ndtr(-np.abs(u)), u), first, jet)
