"""Names for the engine's array types, and the callback that long work reports to."""

from collections.abc import Callable
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# The names tell a reader the kind. To the type checker they are alike, since NumPy's own
# annotations often get it wrong: a weighted `bincount` is typed as integers.
Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]

Progress: TypeAlias = Callable[[str, float], None]
"""Takes the name of a stage and the fraction of it that is done. Raising from it cancels."""


def silent(stage: str, done: float) -> None:
    """The progress callback of a caller that does not watch."""
