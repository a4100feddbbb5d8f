"""One curve's observations, sorted once and merged into truth-state runs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocktui.engine.arrays import Array, Bools, Floats, Ints
from rocktui.engine.curves.model import Counts

_HUGE = np.finfo(float).max


def sort(ratings: Floats) -> tuple[Ints, Floats]:
    """The order of NaN-free ratings, and the ratings in that order.

    Sorting values is about three times faster than `argsort`, so each position rides in its value's
    lowest bits. That can misplace near ties, which a stable sort then mends in about linear time.
    """
    if len(ratings) < 2000:
        order = ratings.argsort()
        return order, ratings[order]
    mask = (1 << len(ratings).bit_length()) - 1
    keys = np.clip(ratings, -_HUGE, _HUGE)
    order = keys.view(np.int64)
    order &= ~mask
    order |= np.arange(len(ratings))
    keys.sort()
    order &= mask
    values = ratings.take(order)
    if (values[1:] < values[:-1]).any():
        mend = values.argsort(kind="stable")
        moved = np.flatnonzero(mend != np.arange(len(mend)))
        order[moved], values[moved] = order[mend[moved]], values[mend[moved]]
    return order, values


def _number(starts: Bools) -> Ints:
    """Group numbers from 0, given whether each element after the first starts a new group."""
    numbers = np.zeros(len(starts) + 1, np.intp)
    numbers[1:] = starts
    return np.cumsum(numbers, out=numbers)


def categorize(ratings: Floats) -> tuple[Ints, Floats]:
    """Each rating's category, and the distinct values in ascending order."""
    if not len(ratings):
        return np.zeros(0, np.intp), ratings
    order, values = sort(np.asarray(ratings, float))
    new = values[1:] != values[:-1]
    category = np.empty(len(order), np.intp)
    category[order] = _number(new)
    return category, values[np.append(True, new)]


def _runs(new: Bools, row: Array) -> Ints:
    """A value held by both classes stands alone; neighbours held by the same one class merge."""
    switch = row[1:] != row[:-1]
    if (shared := switch & ~new).any():
        value = _number(new)
        mixed = np.zeros(value[-1] + 1, bool)
        mixed[value[np.flatnonzero(shared)]] = True
        mixed = mixed[value]
        switch |= mixed[1:] | mixed[:-1]
    return _number(new & switch)


@dataclass(frozen=True, eq=False)
class Sample:
    """Observations from least to most suspicious. A case may own several, as it does lesions."""

    ratings: Floats
    """Larger is more suspicious. NaN marks a positive that ranks beneath every negative."""
    case: Ints
    row: Array
    """0 for a negative and 1 for a positive; 2 for an unlocated positive in a located table."""
    category: Ints
    weight: Floats | None = None
    """None only if each case is one observation, of weight 1."""
    rows: int = 2
    width: float = 1
    """What an FPF of 1 stands for on the chart's axis."""

    @classmethod
    def of(
        cls,
        ratings: Floats,
        row: Array,
        case: Ints | None = None,
        weight: Floats | None = None,
        *,
        beneath: Bools | None = None,
    ) -> "Sample":
        """From NaN-free ratings in any order. Without `case`, each is the case at its position."""
        order, values = sort(ratings)
        if beneath is not None:
            first = np.argsort(~beneath[order], kind="stable")
            order = order[first]
            values = np.where(beneath[order], np.nan, values[first])
        rows = row.astype(np.int8, copy=False).take(order)
        return cls(
            values,
            order if case is None else case.take(order),
            rows,
            _runs(values[1:] != values[:-1], rows),
            None if weight is None else weight.take(order),
        )

    def by_value(self) -> "Sample":
        """With a category for each distinct rating."""
        return replace(self, category=_number(self.ratings[1:] != self.ratings[:-1]))

    @property
    def size(self) -> int:
        """The number of categories."""
        return int(self.category[-1]) + 1

    @cached_property
    def cell(self) -> Ints:
        """Each observation's place in the flattened table."""
        cell = self.row.astype(np.intp)
        cell *= self.size
        cell += self.category
        return cell

    @cached_property
    def table(self) -> Floats:
        """(rows, categories) the summed weights."""
        counts = np.bincount(self.cell, self.weight, self.rows * self.size)
        return counts.astype(float, copy=False).reshape(self.rows, -1)

    @cached_property
    def totals(self) -> Floats:
        return self.table.sum(axis=1)

    @cached_property
    def values(self) -> Floats:
        """Each category's least rating."""
        return self.ratings[np.searchsorted(self.category, np.arange(self.size))]

    def counts(self, cells: Floats, with_values: bool) -> Counts:
        """Tables on this sample's categories, as a model takes them."""
        cells = cells.reshape(-1, self.rows, self.size)
        values = np.broadcast_to(self.values, (len(cells), self.size)) if with_values else None
        return Counts(cells, values)

    def tabulator(self, column: Ints) -> Callable[[Floats], Floats]:
        """From (B, columns) counts to B flattened tables. `column` is each case's, or −1."""
        kept = np.flatnonzero(column[self.case] >= 0)
        kept = kept[np.argsort(self.cell[kept], kind="stable")]
        cell, source = self.cell[kept], column[self.case[kept]]
        weight = None if self.weight is None else self.weight[kept]
        starts = np.flatnonzero(np.diff(cell, prepend=-1))
        # An empty cell borrows the first sum and is then zeroed: gathering beats scattering.
        slot, filled = np.zeros(self.table.size, np.intp), np.zeros(self.table.size)
        slot[cell[starts]], filled[cell] = np.arange(len(starts)), 1
        if weight is None and len(starts) == len(cell):
            slot = source[slot]
            return lambda counts: counts.take(slot, axis=1) * filled

        def tabulate(counts: Floats) -> Floats:
            taken = counts.take(source, axis=1)
            sums = np.add.reduceat(taken if weight is None else taken * weight, starts, axis=1)
            return sums.take(slot, axis=1) * filled

        return tabulate

    @cached_property
    def placements(self) -> Floats:
        """(2, categories) the mean ψ of a negative, and of a positive, against the other class."""
        below = np.cumsum(self.table[::-1], axis=1)
        below -= 0.5 * self.table[::-1]
        below /= self.totals[::-1, None]
        np.subtract(1, below[0], out=below[0])
        return below

    @cached_property
    def auc(self) -> float:
        return float(np.einsum("k,k", self.table[1], self.placements[1]) / self.totals[1])

    def by_unit(self, per_cell: Floats, units: Ints | None, count: int) -> Floats:
        """(2, units) weighted sums of a value per cell, over each unit's negatives and positives.

        `units` is the cluster of each case, or None where the case is the unit.
        """
        values = per_cell.ravel().take(self.cell)
        if self.weight is not None:
            values *= self.weight
        slot = (self.row > 0).astype(np.intp)
        slot *= count
        slot += self.case if units is None else units.take(self.case)
        return np.bincount(slot, values, 2 * count).reshape(2, count)

    def fractions(self, units: Ints | None, count: int) -> Floats:
        """(2, units) the fraction of each class that each unit holds."""
        return self.by_unit(np.ones_like(self.table) / self.totals[:, None], units, count)

    def shares(self, units: Ints | None, count: int) -> Floats:
        """(2, units) each unit's sum of placement − AUC in each class, over that class's size."""
        return self.by_unit((self.placements - self.auc) / self.totals[:, None], units, count)
