"""Count tables as truth-state runs, laid end to end, and ways to merge them further."""

from functools import cached_property

import numpy as np
from scipy.special import logit, ndtr

from rocktui.engine.arrays import Array, Bools, Floats, Ints


class Tables:
    """Tables of any sizes in one array. No category is empty, and each table has both classes."""

    def __init__(self, cells: Floats, sizes: Ints) -> None:
        self.cells = cells
        """(rows, N): the categories of the first table, then those of the second, and so on."""
        self.sizes = sizes
        self.last = sizes.cumsum() - 1
        self.first = self.last - sizes + 1

    @staticmethod
    def of_runs(cells: Floats) -> "Tables":
        """From (B, rows, K). Empty categories go, and neighbours held by one row alone merge."""
        count, rows, width = cells.shape
        flat = cells.transpose(1, 0, 2).reshape(rows, -1)
        holders = sum((flat[row] > 0).view(np.uint8) << row for row in range(rows))
        kept = np.flatnonzero(holders)
        holders, owner = np.asarray(holders)[kept], kept // width
        opens = (holders & (holders - 1)) > 0
        opens[1:] |= holders[1:] != holders[:-1]
        sizes = np.bincount(owner, minlength=count)
        return Tables(flat.take(kept, axis=1).astype(float, copy=False), sizes).merged(opens)

    def __len__(self) -> int:
        return len(self.sizes)

    def merged(self, opens: Bools) -> "Tables":
        """With each category joined to the one before it, unless it `opens` a new one."""
        opens[self.first] = True
        if opens.all():
            return self
        cells = np.add.reduceat(self.cells, np.flatnonzero(opens), axis=1)
        return Tables(cells, self.total(opens.astype(np.intp)))

    def entries(self, rows: Ints) -> Ints:
        """Where the categories of these tables are."""
        sizes = self.sizes[rows]
        ends = sizes.cumsum()
        return np.arange(sizes.sum()) + (self.first[rows] - ends + sizes).repeat(sizes)

    def take(self, rows: Ints) -> "Tables":
        if len(rows) == len(self) and (rows[1:] > rows[:-1]).all():
            return self
        return Tables(self.cells.take(self.entries(rows), axis=1), self.sizes[rows])

    def total(self, values: Array) -> Array:
        """From a value per category to their sum per table, on the last axis."""
        return np.add.reduceat(values, self.first, axis=-1)

    def spread(self, values: Array) -> Array:
        """From a value per table to one per category, or to what broadcasts as that."""
        return values if len(self.sizes) == 1 else values.repeat(self.sizes, axis=-1)

    def below(self, values: Array) -> Array:
        """The sum over the earlier categories of the same table."""
        running = values.cumsum(axis=-1) - values
        return running - self.spread(running[..., self.first])

    def less_next(self, values: Floats) -> Floats:
        """Each value less that of the next category in its table, if there is one."""
        out = np.empty_like(values)
        np.subtract(values[..., :-1], values[..., 1:], out=out[..., :-1])
        out[..., self.last] = values[..., self.last]
        return out

    def less_previous(self, values: Floats) -> Floats:
        out = np.empty_like(values)
        np.subtract(values[..., 1:], values[..., :-1], out=out[..., 1:])
        out[..., self.first] = values[..., self.first]
        return out

    @cached_property
    def classes(self) -> Floats:
        """(2, N) negatives and positives, located or not."""
        return np.stack([self.cells[0], self.cells[1:].sum(axis=0)])

    @cached_property
    def class_sizes(self) -> Floats:
        return self.total(self.classes)

    @cached_property
    def ranks(self) -> Floats:
        """The share of all of a table's cases that lie below each category."""
        return self.below(self.cells.sum(axis=0)) / self.spread(self.class_sizes.sum(axis=0))

    def empirical_area(self) -> Floats:
        negatives, positives = self.classes
        wins = self.total(positives * (self.below(negatives) + negatives / 2))
        return wins / self.class_sizes.prod(axis=0)

    def coarsened(self, count: int) -> "Tables":
        """At most `count` categories, even in the logits of FPF and TPF to keep the tails."""
        sizes = self.spread(self.class_sizes)
        places = logit((self.below(self.classes) + 0.5) / (sizes + 1)).sum(axis=0)
        bins = np.floor(places / np.log(2 * sizes + 2).sum(axis=0) * count / 2)
        return self.merged(np.append(True, bins[1:] != bins[:-1]))


def runs_of(cells: Floats) -> Ints:
    """The truth-state run of each category of one table; an empty one gets a neighbour's."""
    pooled = cells.sum(axis=0)
    ends = Tables.of_runs(cells[None]).cells.sum(axis=0).cumsum()
    return np.searchsorted(ends[:-1], pooled.cumsum() - pooled / 2)


def distinct(rows: Array) -> tuple[Ints, Ints]:
    """One index for each distinct row, and each row's place among those."""
    if len(rows) < 2:
        return np.arange(len(rows)), np.arange(len(rows))
    flat = np.ascontiguousarray(rows).reshape(len(rows), -1)
    keys = flat.view(np.dtype((np.void, flat.shape[1] * flat.itemsize))).ravel()
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def labroc5(negatives: Array, positives: Array, count: int) -> Ints:
    """The merged category of each run of one table, leaving `count` if there are more.

    The boundaries kept are those most evenly spread in Φ(1.96·(FPF + TPF − 1)) (Metz 1998a).
    """
    runs = len(negatives)
    if runs <= count:
        return np.arange(runs)
    below = sum(np.cumsum(row)[:-1] / (np.sum(row) or 1) for row in (negatives, positives))
    places = ndtr(1.96 * (below - 1))
    targets = np.linspace(ndtr(-1.96), ndtr(1.96), count + 1)[1:-1]
    nearest = np.searchsorted((places[:-1] + places[1:]) / 2, targets)
    # Targets that share a nearest boundary move on to the next ones, leaving room for the rest.
    order = np.arange(count - 1)
    kept = np.minimum(np.maximum.accumulate(np.maximum(nearest - order, 0)), runs - count) + order
    return np.searchsorted(kept, np.arange(runs))
