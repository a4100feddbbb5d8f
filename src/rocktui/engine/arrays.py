"""Names for the engine's array types, and the callback that long work reports to."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

Progress: TypeAlias = Callable[[str, float], None]
"""Takes the name of a stage and the fraction of it that is done. Raising from it cancels."""


def silent(stage: str, done: float) -> None:
    """The progress callback of a caller that does not watch."""
