"""The empirical curve: the operating points, joined by straight lines."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.curves.model import Counts, Curves, Fit, Model

# An FPF of 0.15 must meet the point 3/20, whatever the rounding.
_SLACK = 1e-10
_X, _Y = 0, 1
# For up to this many values, scanning all curves at once beats a search in each.
_FEW = 8


class _Polylines(Curves):
    """Curves through vertices 0 to `last`, which run from (0, 0) to (1, 1)."""

    last: int

    @abstractmethod
    def _vertex(self, axis: int, k: Ints) -> Floats: ...

    @abstractmethod
    def _area_to(self, k: Ints) -> Floats: ...

    @abstractmethod
    def _search(self, axis: int, value: Floats) -> Ints:
        """The last vertex whose coordinate is at most `value`, or −1."""

    def _across(self, axis: int, k: Ints, value: Floats) -> Floats:
        """The other coordinate where the segment from vertex k reaches `value`."""
        start, end = np.clip(k, 0, self.last), np.clip(k + 1, 0, self.last)
        low, other = self._vertex(axis, start), self._vertex(1 - axis, start)
        run = self._vertex(axis, end) - low
        part = np.clip((value - low) / np.where(run > 0, run, np.inf), 0, 1)
        return other + part * (self._vertex(1 - axis, end) - other)

    def tpf(self, fpf: Floats) -> Floats:
        return self._across(_X, self._search(_X, fpf + _SLACK), fpf)

    def fpf(self, tpf: Floats) -> Floats:
        return self._across(_Y, self._search(_Y, tpf - _SLACK), tpf)

    def area(self, fpf: Floats) -> Floats:
        k = np.maximum(self._search(_X, fpf), 0)
        height = (self._vertex(_Y, k) + self._across(_X, k, fpf)) / 2
        return self._area_to(k) + (fpf - self._vertex(_X, k)) * height


class EmpiricalCurves(_Polylines):
    def __init__(self, cells: Floats) -> None:
        self.cells = cells
        self.last = cells.shape[-1]

    def take(self, rows: Ints) -> Curves:
        return EmpiricalCurves(self.cells[rows])

    @cached_property
    def vertices(self) -> Floats:
        """(2, B, K + 1) FPF and TPF; NaN for a table that lacks a class."""
        sums = np.zeros((2, len(self.cells), self.last + 1))
        np.cumsum(self.cells[:, :2, ::-1].swapaxes(0, 1), axis=2, out=sums[..., 1:])
        totals = sums[..., -1:]
        sums /= np.where((totals > 0).all(axis=0), totals, np.nan)
        return sums

    @cached_property
    def areas(self) -> Floats:
        x, y = self.vertices
        areas = np.zeros_like(x)
        np.cumsum(np.diff(x) * (y[:, 1:] + y[:, :-1]) / 2, axis=1, out=areas[:, 1:])
        return areas

    def _vertex(self, axis: int, k: Ints) -> Floats:
        return np.take_along_axis(self.vertices[axis], k, 1)

    def _area_to(self, k: Ints) -> Floats:
        return np.take_along_axis(self.areas, k, 1)

    def _search(self, axis: int, value: Floats) -> Ints:
        vertices = self.vertices[axis]
        if value.shape[1] < len(vertices) and value.shape[1] <= _FEW:
            found = [np.count_nonzero(vertices <= each[:, None], axis=1) for each in value.T]
            return np.transpose(found) - 1
        values = np.broadcast_to(value, (len(vertices), value.shape[1]))
        found = [np.searchsorted(*pair, "right") for pair in zip(vertices, values, strict=True)]
        return np.array(found) - 1

    def auc(self) -> Floats:
        negatives, positives = self.cells[:, 0], self.cells[:, 1]
        below = np.cumsum(negatives, axis=1)
        wins = np.einsum("bk,bk->b", positives, below)
        wins -= np.einsum("bk,bk->b", positives, negatives) / 2
        pairs = below[:, -1] * positives.sum(axis=1)
        return np.minimum(wins / np.where(pairs > 0, pairs, np.nan), 1)

    def utility(self, slope: float) -> Floats:
        x, y = self.vertices
        return (y - slope * x).max(axis=1)


class _WithoutOne(_Polylines):
    """The 2K curves of one table less one case, each read off the whole curve in O(log K).

    Leaving out a case of one class moves every later vertex back by one count on that class's axis.
    """

    def __init__(self, table: Floats) -> None:
        self.whole = EmpiricalCurves(table[None])
        self.last = table.shape[1]
        self.points = self.whole.vertices[:, 0]
        self.segment = np.tile(np.arange(self.last)[::-1], 2)[:, None]
        lost = np.repeat(np.eye(2) / table.sum(axis=1), self.last, axis=1)[..., None]
        self.step = np.where(lost < 1, lost, np.nan)

    def _vertex(self, axis: int, k: Ints) -> Floats:
        step = self.step[axis]
        return (self.points[axis][k] - step * (k > self.segment)) / (1 - step)

    def _area_to(self, k: Ints) -> Floats:
        x, y = (self.points[:, self.segment] + self.points[:, self.segment + 1]) / 2
        lost = self.step[_X] * y + self.step[_Y] * (self.points[_X][k] - x)
        return (self.whole.areas[0][k] - lost * (k > self.segment)) / (1 - self.step).prod(axis=0)

    def _search(self, axis: int, value: Floats) -> Ints:
        step = self.step[axis]
        scaled = value * (1 - step)
        before = np.searchsorted(self.points[axis], scaled, "right") - 1
        after = np.searchsorted(self.points[axis], scaled + step, "right") - 1
        return np.where(after > self.segment, after, np.minimum(before, self.segment))

    def auc(self) -> Floats:
        return self._area_to(np.array([[self.last]]))[:, 0]

    def utility(self, slope: float) -> Floats:
        raise NotImplementedError("the jackknife does not apply to an empirical maximum")


class _EmpiricalFit(Fit):
    def without_one(self, row: int) -> Curves:
        return _WithoutOne(self.counts.cells[row])


class Empirical(Model):
    sentence = "Curves are empirical: the operating points joined by straight lines."

    def fit(self, counts: Counts, near: tuple[Fit, Ints] | None = None) -> Fit:
        size = len(counts.cells)
        curves = EmpiricalCurves(counts.cells)
        return _EmpiricalFit(
            counts, curves, np.empty((size, 0)), np.full(size, "ok"), np.full(size, np.nan)
        )
