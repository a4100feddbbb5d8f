"""The one shape of every result: named tables, curves and notes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocktui.engine.arrays import Array
from rocktui.engine.options import Options

if TYPE_CHECKING:
    from rocktui.engine.curve import Curve
    from rocktui.engine.study import Source, Study


class Note(NamedTuple):
    """Something that a reader of the numbers must know. `code` is stable; `message` is prose."""

    code: str
    message: str


class Table(dict[str, Array]):
    """Columns of equal length. An undefined number is NaN, and absent text is empty."""

    @classmethod
    def of(cls, **columns: Any) -> "Table":
        """From columns and scalars; a scalar fills its column."""
        arrays = {name: np.asarray(column) for name, column in columns.items()}
        size = next((len(array) for array in arrays.values() if array.ndim), 1)
        return cls(
            (name, array if array.ndim else np.full(size, array)) for name, array in arrays.items()
        )

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, Any]]) -> "Table":
        return cls.join(cls.of(**row) for row in rows)

    @classmethod
    def join(cls, tables: Iterable["Table"]) -> "Table":
        """One table below another; a column that some lack is undefined there."""
        parts = list(tables)
        if len(parts) == 1:
            return parts[0]
        blanks = {
            name: "" if column.dtype.kind in "OUT" else np.nan
            for part in parts
            for name, column in part.items()
        }
        return cls(
            (name, np.concatenate([part.get(name, np.full(part.size, blank)) for part in parts]))
            for name, blank in blanks.items()
        )

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(next(iter(self.values()), ()))

    def take(self, rows: Array | slice) -> "Table":
        return Table((name, column[rows]) for name, column in self.items())

    def where(self, **values: Any) -> "Table":
        """The rows in which each named column has the given value."""
        keep = np.ones(self.size, bool)
        for name, value in values.items():
            keep &= self[name] == value
        return self.take(keep)

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each row as plain Python values."""
        for values in zip(*(column.tolist() for column in self.values()), strict=True):
            yield dict(zip(self, values, strict=True))


@dataclass(frozen=True)
class Result:
    """What an analysis, a cutoff report or a plan gives."""

    tables: Mapping[str, Table]
    """By name, as in the JSON output."""
    notes: Sequence[Note]
    """What was assumed, and which numbers to doubt."""
    settings: Options
    """The options that give this result again."""
    command: str = "analyze"
    """The command that makes this kind of result, such as `cutoffs` or `size auc`."""
    study: "Study | None" = field(default=None, repr=False)
    curves: "Sequence[Curve]" = field(default=(), repr=False)
    """One per kind, treatment and reader."""
    averages: "Sequence[Curve]" = field(default=(), repr=False)
    """In a reader study, one per kind and treatment: the mean of its readers' curves."""
    methods: Sequence[str] = ()
    """What was done, a sentence each, citing sources by the labels of `citations.CITATIONS`."""
    source: "Source | None" = None
    """The input of a result that has no study."""
