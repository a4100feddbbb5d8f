"""What every model takes and gives. All of it is batched: B tables in, B curves out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rocktui.engine.arrays import Array, Floats, Ints
from rocktui.engine.result import Note
from rocktui.engine.settings import Settings


class Counts(NamedTuple):
    """B tables of K categories, least suspicious first.

    A count may be fractional, a category may be empty, and a replicate may lack a whole class.
    """

    cells: Floats
    """(B, rows, K): negatives, then positives. A located table has a third row: its second holds
    the located positives, and its third those that were not located."""
    values: Floats | None = None
    """(B, K) each category's rating, for a model that `uses_values`."""

    @property
    def negatives(self) -> Floats:
        return self.cells[:, 0]

    @property
    def positives(self) -> Floats:
        return self.cells[:, 1]

    def take(self, rows: Ints | slice) -> "Counts":
        return Counts(self.cells[rows], None if self.values is None else self.values[rows])

    @staticmethod
    def stack(parts: Sequence["Counts"]) -> "Counts":
        """One batch, in which narrower tables end in empty categories."""
        if len(parts) == 1:
            return parts[0]
        width = max(part.cells.shape[-1] for part in parts)

        def padded(arrays: list[Floats]) -> Floats:
            whole = np.zeros((sum(map(len, arrays)), *arrays[0].shape[1:-1], width))
            start = 0
            for array in arrays:
                whole[start : start + len(array), ..., : array.shape[-1]] = array
                start += len(array)
            return whole

        values = [part.values for part in parts if part.values is not None]
        return Counts(padded([part.cells for part in parts]), padded(values) if values else None)


class Curves(ABC):
    """B curves. An argument is shaped (1, M) or (B, M), in [0, 1], and the answer (B, M).

    An undefined curve gives NaN. On a vertical or horizontal run the better end counts.
    """

    @abstractmethod
    def tpf(self, fpf: Floats) -> Floats: ...

    @abstractmethod
    def fpf(self, tpf: Floats) -> Floats: ...

    @abstractmethod
    def area(self, fpf: Floats) -> Floats:
        """The area under each curve from 0 to `fpf`."""

    @abstractmethod
    def auc(self) -> Floats:
        """(B,) the whole area."""

    @abstractmethod
    def utility(self, slope: float) -> Floats:
        """(B,) the maximum of TPF − slope·FPF."""

    def take(self, rows: Ints) -> "Curves":
        """These curves alone."""
        raise NotImplementedError


Statistic = Callable[[Curves], Floats]
"""From B curves to (B,) or (B, M) numbers."""


@dataclass(frozen=True)
class Fit:
    """A model's fits of B tables."""

    counts: Counts
    curves: Curves
    parameters: Floats
    """(B, P) in the order of the model's `parameters`; NaN where undefined."""
    status: Array
    """(B,) `ok`, `boundary`, `degenerate`, `undetermined` or `failed`."""
    log_likelihood: Floats

    def errors(self, statistic: Statistic) -> Floats:
        """Standard errors of a statistic of the curves from the information matrix, or NaN."""
        return np.full_like(statistic(self.curves), np.nan)

    def quantiles(self, statistic: Statistic, shares: Sequence[float]) -> Floats:
        """(shares, B) of a statistic of the curves, for a model with a `posterior`."""
        raise NotImplementedError

    def without_one(self, row: int) -> Curves:
        """The curves of table `row` less one case of each cell in turn, in O(K) for them all.

        They come in the order of `cells[row].ravel()`; those of empty cells may hold anything.
        """
        raise NotImplementedError

    def columns(self) -> dict[str, Array]:
        """The model's part of the `fits` table: parameters, their `se_`, and diagnostics."""
        return {}

    def remarks(self, row: int) -> list[Note]:
        """What a user must know about one fit, in words that follow the curve's name."""
        return []


class Model(ABC):
    """A family of curves, set up for one analysis."""

    parameters: ClassVar[tuple[str, ...]] = ()
    sentence: ClassVar[str]
    """For the methods paragraph."""
    uses_values: ClassVar[bool] = False
    """Whether it fits the ratings themselves, so that truth-state runs must not be merged."""
    located: ClassVar[bool] = False
    """Whether it fits located tables, and so gives LROC curves."""
    concave: ClassVar[bool] = False
    """Whether its curves can never fall below the chance line."""
    posterior: ClassVar[bool] = False
    """Whether its errors come from random draws of a posterior, and never from refitting it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def fit(self, counts: Counts, near: tuple[Fit, Ints] | None = None) -> Fit:
        """Fit every table; never raises, warns or hangs on any counts.

        For replicates, `near` is the fit of the full data and each table's row in it.
        """
