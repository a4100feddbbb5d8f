"""The normal density and the bivariate normal distribution."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, owens_t

from rocktui.engine.arrays import Floats

FAR = 40.0
"""A normal deviate whose tail is zero in floating point."""


def density(x: Floats) -> Floats:
    return np.exp(-0.5 * x * x) * (2 * np.pi) ** -0.5


def ndtr2(x: ArrayLike, y: ArrayLike, rho: Floats | float) -> Floats:
    """Φ₂(x, y; ρ) by Owen's T function (Owen 1956). The limits may be infinite."""
    # The formula divides by each limit, and is continuous at zero.
    h, k = (np.where(np.abs(v) < 1e-100, 1e-100, np.clip(v, -FAR, FAR)) for v in (x, y))
    root = np.sqrt(np.maximum((1 - rho) * (1 + rho), 1e-100))
    wedges = owens_t(h, (k / h - rho) / root) + owens_t(k, (h / k - rho) / root)
    return np.clip((ndtr(h) + ndtr(k) - ((h < 0) != (k < 0))) / 2 - wedges, 0, 1)


def binormal_area(deviate: Floats, a: Floats, b: Floats) -> Floats:
    """The area under TPF = Φ(a + b·Φ⁻¹(FPF)) from 0 to FPF = Φ(deviate)."""
    scale = np.hypot(1, b)
    return ndtr2(deviate, a / scale, -b / scale)
