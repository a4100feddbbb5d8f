"""Exact first and second derivatives in two parameters.

A jet is an array whose first axis holds a value and its derivatives: f, f₁, f₂, f₁₁, f₁₂, f₂₂.
Jets add and scale as arrays do; the functions here supply the product and chain rules.
"""

import numpy as np

from rocktui.engine.arrays import Floats


def variables(theta: Floats) -> Floats:
    """The two rows of `theta` (2, B) as jets (6, 1, B); the middle axis is for the classes."""
    jets = np.zeros((2, 6, 1, theta.shape[1]))
    jets[:, 0, 0] = theta
    jets[0, 1] = jets[1, 2] = 1
    return jets


def plus(jet: Floats, constant: float) -> Floats:
    out = jet.copy()
    out[0] += constant
    return out


def times(a: Floats, b: Floats) -> Floats:
    out = a[0] * b
    out[1:] += b[0] * a[1:]
    out[3:5] += a[1] * b[1:3]
    out[4:6] += a[2] * b[1:3]
    out[3] += a[1] * b[1]
    out[5] += a[2] * b[2]
    return out


def chain(jet: Floats, value: Floats, slope: Floats, bend: Floats) -> Floats:
    """g(jet), given g, g′ and g″ at the jet's value."""
    out = slope * jet
    out[0] = value
    out[3:5] += bend * jet[1] * jet[1:3]
    out[5] += bend * jet[2] * jet[2]
    return out


def power(jet: Floats, exponent: float) -> Floats:
    value = jet[0] ** exponent
    slope = exponent * value / jet[0]
    return chain(jet, value, slope, (exponent - 1) * slope / jet[0])
