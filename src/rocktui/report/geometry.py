"""What both renderers need: scales, round ticks, and shapes cut down to what can be seen."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine.arrays import Floats
from rocktui.report.chart import Axis, Chart, Shape

_FAR = 1e300
_PROBIT_TICKS = [0.5, 0.1, 0.9, 0.01, 0.99, 0.001, 0.999, 0.3, 0.7, 1e-4, 0.9999]


def _warp(scale: str, values: ArrayLike, back: bool = False) -> Floats:
    values = np.asarray(values, float)
    if scale == "probit":
        from scipy.special import ndtr, ndtri

        return (ndtr if back else ndtri)(values)
    if scale == "log":
        with np.errstate(all="ignore"):
            return 10**values if back else np.log10(values)
    return values


class Scale(NamedTuple):
    """An axis with its ends settled; `low` and `high` are after the log or probit."""

    axis: Axis
    low: float
    high: float

    @property
    def limits(self) -> tuple[float, float]:
        low, high = self.value([0, 1]).tolist()
        return low, high

    def fraction(self, values: ArrayLike) -> Floats:
        """How far along the axis the values lie, from 0 to 1."""
        with np.errstate(all="ignore"):
            return (_warp(self.axis.scale, values) - self.low) / (self.high - self.low)

    def value(self, fractions: ArrayLike) -> Floats:
        warped = self.low + np.asarray(fractions, float) * (self.high - self.low)
        return _warp(self.axis.scale, warped, back=True)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Fractions with labels: the axis's own, or up to about `most` round numbers."""
        most = max(most, 2)
        low, high = sorted((self.low, self.high))
        if self.axis.ticks:
            return self._inside(list(self.axis.ticks))
        if self.axis.scale == "probit":
            if len(found := self._inside([(p, f"{p:g}") for p in _PROBIT_TICKS])) > 2:
                return sorted(found[: (most - 1) | 1])
        elif self.axis.scale == "log" and high - low >= 1:
            stride = math.ceil((high - low + 0.01) / most)
            leads = (1, 2, 5) if 3 * (high - low) < most else (1,)
            powers = range(math.floor(low / stride) * stride, min(int(high) + 1, 308), stride)
            values = [lead * 10.0**power for power in powers for lead in leads]
            return self._inside([(value, f"{value:g}") for value in values])
        return self._inside(_round_numbers(min(self.limits), max(self.limits), most))

    def _inside(self, ticks: list[tuple[float, str]]) -> list[tuple[float, str]]:
        fractions = self.fraction([value for value, _ in ticks]).tolist()
        return [
            (min(max(fraction, 0), 1), label)
            for fraction, (_, label) in zip(fractions, ticks, strict=True)
            if -1e-6 <= fraction <= 1 + 1e-6
        ]


def _round_numbers(low: float, high: float, most: int) -> list[tuple[float, str]]:
    if not 1e-300 < high - low < math.inf:
        return []
    rough = (high - low) / (most - 1) * (1 - 1e-9)
    power = math.floor(math.log10(rough))
    lead = next(lead for lead in (1, 2, 5, 10) if lead * 10.0**power >= rough)
    step, power = lead * 10.0**power, power + (lead == 10)
    counts = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    size = max(abs(low), abs(high))
    digits = max(math.floor(math.log10(size)) - power, 0)
    form = f".{max(-power, 0)}f" if 1e-4 < size < 1e7 else f".{digits}e"
    return [(count * step, format(count * step, form)) for count in counts]


def scales(chart: Chart) -> tuple[Scale, Scale]:
    """Both axes' ends. Hidden series count, so that hiding one moves nothing."""
    shapes = [shape for series in chart.series for shape in series.shapes]
    return (
        _scale(chart.x, [shape.x for shape in shapes] + [np.array(chart.x_guides)]),
        _scale(chart.y, [shape.y for shape in shapes] + [np.array(chart.y_guides)]),
    )


def _scale(axis: Axis, data: list[Floats]) -> Scale:
    ends = _warp(axis.scale, axis.limits or [np.nan])
    margin = 0.0
    if not np.isfinite(ends).all():
        warped = _warp(axis.scale, np.concatenate([*data, [at for at, _ in axis.ticks]]))
        warped = warped[np.isfinite(warped)]
        ends, margin = np.array([warped.min(), warped.max()] if warped.size else [0, 1]), 0.04
    low, high = np.clip(ends, -_FAR, _FAR).tolist()
    pad = margin * (high - low)
    if abs(high - low) <= max(1e-13 * abs(low), 1 / _FAR):
        pad = max(0.5, 0.05 * abs(low))
    return Scale(axis, low - pad, high + pad)


def thinned(shape: Shape, x: Scale, y: Scale, columns: int, rows: int) -> Floats:
    """The shape as (n, 2) fractions of the axes, less the points that a grid cannot tell apart.

    A long monotone shape, as every ROC curve is, is searched for where it crosses the grid's
    lines, in time that hardly depends on its length.
    """
    across, up = shape.x, shape.y
    crowded = across.size > (columns + rows) / 2
    if crowded and shape.monotone:
        found = [np.array([0, across.size])]
        for values, scale, count in [(across, x, columns), (up, y, rows)]:
            edges = scale.value(np.linspace(0, 1, count + 1))
            rising = values[0] <= values[-1]
            ordered = values if rising else values[::-1]
            for side in ("left", "right"):
                at = np.searchsorted(ordered, edges, side)
                found.append(at if rising else values.size - at)
        crossings = np.concatenate(found)
        keep = np.unique(np.clip(np.r_[crossings - 1, crossings], 0, across.size - 1))
        across, up = across[keep], up[keep]
    path = np.column_stack([x.fraction(across), y.fraction(up)])
    if shape.kind == "band":  # An edge at 0 or 1 on a probit axis still bounds a region.
        path = np.where(np.isinf(path), 10 * np.sign(path), path)
    path[~(np.abs(path) < 1e12).all(1)] = np.nan
    if crowded and shape.kind != "rule":
        cell = np.floor(path * (columns, rows))
        moved = np.r_[True, (cell[1:] != cell[:-1]).any(1)]
        # The last point before a long stride or a break is a corner, and must stay.
        corner = np.r_[~(np.abs(np.diff(cell, axis=0)) <= 1).all(1), True]
        path = path[moved | corner]
    return path


def clipped(path: Floats) -> Floats:
    """The parts of a path's segments inside the unit square, as (n, 2, 2), by Liang and Barsky."""
    path = np.where(np.abs(path) < 1e12, path, np.nan)
    start, move = path[:-1], np.diff(path, axis=0)
    slack = 1e-9
    with np.errstate(all="ignore"):
        first, second = (-slack - start) / move, (1 + slack - start) / move
        enter = np.maximum(np.minimum(first, second).max(1), 0)
        leave = np.minimum(np.maximum(first, second).min(1), 1)
    seen = enter <= leave
    times = np.column_stack([enter, leave])[seen]
    return np.clip(start[seen, None] + times[:, :, None] * move[seen, None], 0, 1)


def within(path: Floats) -> Floats:
    """The points that lie inside the unit square."""
    return np.clip(path[(np.abs(path - 0.5) <= 0.5 + 1e-9).all(1)], 0, 1)
