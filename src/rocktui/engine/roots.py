"""Where rising functions on [0, 1] cross zero."""

from collections.abc import Callable

import numpy as np

from rocktui.engine.arrays import Floats


def crossing(rising: Callable[[Floats], Floats], shape: tuple[int, ...], steps: int = 36) -> Floats:
    """The least x at which each element of `rising` reaches 0, by bisection; NaN if it is NaN."""
    x = np.ones(shape)
    for step in range(1, steps + 1):
        trial = x - 0.5**step
        value = rising(trial)
        x = np.where(value >= 0, trial, x)
    return np.where(np.isnan(value), np.nan, np.where(x > 0.5**steps, x, 0))
