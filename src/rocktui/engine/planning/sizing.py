"""What the formula plans share: the power of a test, and the search for a size that reaches it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import nctdtr, ndtr

from rocktui.engine.arrays import Bools, Floats, Ints
from rocktui.engine.inference.distributions import quantile
from rocktui.engine.result import Note, Table

_FEW = 20


def beyond(critical: Floats, shift: Floats, df: ArrayLike) -> Floats:
    """The chance that a t of this noncentrality passes the critical value."""
    # Far out only the ratio of the two matters, so SciPy is spared huge arguments.
    scale = np.maximum(abs(shift) / 1e3, 1)
    critical, shift = critical / scale, shift / scale
    # SciPy gives NaN where the tail underflows, and then the normal one is as good.
    t = nctdtr(np.minimum(df, 1e7), -shift, -critical)
    return np.where(np.isinf(df) | np.isnan(t), ndtr(shift - critical), t)


class Hypothesis(NamedTuple):
    alpha: float
    one_sided: bool
    margin: float | None

    @property
    def level(self) -> float:
        """Of the two-sided interval that decides the test."""
        return 1 - self.alpha * (1 + self.one_sided)

    def critical(self, df: ArrayLike) -> Floats:
        return quantile(self.level, df)

    def power(self, shift: Floats, df: ArrayLike) -> Floats:
        """With both tails, it is that of the noncentral F with 1 and `df` degrees of freedom."""
        critical, directed = self.critical(df), self.one_sided or self.margin is not None
        return beyond(critical, shift, df) + (0 if directed else beyond(critical, -shift, df))

    def __str__(self) -> str:
        if self.margin is not None:
            tail = self.alpha / (2 - self.one_sided)
            return f"non-inferiority by {self.margin:g}, one-sided at {tail:g}"
        return f"{'one' if self.one_sided else 'two'}-sided at {self.alpha:g}"


def whole_numbers(low: float, high: float, count: int, *, geometric: bool = False) -> Ints:
    spaced = np.geomspace if geometric else np.linspace
    return np.unique(spaced(low, high, count).round().astype(int))


def smallest(enough: Callable[[Ints], Bools], low: int, high: int) -> int | None:
    """The first whole number that is enough, if any.

    It scans ever finer grids, since power can peak and fall again as cases displace readers in
    the degrees of freedom.
    """
    while True:
        grid = whole_numbers(low, high, 100, geometric=True)
        reached = enough(grid)
        if not reached.any():
            return None
        first = int(reached.argmax())
        if not first or grid[first] - grid[first - 1] == 1:
            return int(grid[first])
        low, high = grid[first - 1], grid[first]


def negatives_for(positives: ArrayLike, ratio: float) -> Ints:
    # Rounding first keeps 1.1 × 10 from becoming 12.
    return np.ceil(np.round(np.multiply(positives, ratio), 6)).astype(int)


def few_cases(smaller_class: Floats) -> list[Note]:
    warning = (
        "The formula is for large samples, and this estimate would rest on few cases. "
        "Check the plan with `rocktui size simulated`."
    )
    return [Note("few-cases", warning)] if (smaller_class < _FEW).any() else []


def assumptions(stated: dict[str, str]) -> Table:
    """The table of those that are not empty."""
    return Table.from_rows({"item": item, "assumed": text} for item, text in stated.items() if text)
