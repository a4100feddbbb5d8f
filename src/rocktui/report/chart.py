"""A chart as frozen data. `terminal` and `figure` draw it; `dataclasses.replace` changes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine.arrays import Floats
from rocktui.engine.curve import Curve

# After Okabe and Ito's colour-blind-safe hues, for a light and for a dark background. The shades
# stay apart when a terminal rounds them to its 16 colours.
COLOURS = {
    "blue": ("#0050B8", "#4A9EFF"),
    "orange": ("#D55E00", "#E8A000"),
    "green": ("#008A48", "#10B050"),
    "purple": ("#A8449A", "#E070D0"),
    "gold": ("#A87800", "#E8DC40"),
    "sky": ("#2A9BC9", "#50E0E8"),
    "red": ("#A01818", "#F05040"),
    "grey": ("#404040", "#B0B0B0"),
}
# For a terminal, for an ASCII terminal and for matplotlib.
MARKERS = ("●oo", "▲^^", "■#s", "◆*D", "▼vv", "×xX", "○@P", "□%*", "◇&<")
LINES = ("solid", "dashed", "dotted")


@dataclass(frozen=True, eq=False)
class Shape:
    """Made by the functions below. A point that is not finite breaks a line."""

    kind: str
    """`line`; `points`; `rule`, a line without markers; `faint`, a thin dim line; or `band`."""
    x: Floats
    y: Floats

    @cached_property
    def monotone(self) -> bool:
        """Whether x and y each run one way, so that a search can thin the shape."""
        return all((v[1:] >= v[:-1]).all() or (v[1:] <= v[:-1]).all() for v in (self.x, self.y))


def _shape(kind: str, x: ArrayLike, y: ArrayLike) -> Shape:
    across, up = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
    return Shape(kind, across.ravel(), up.ravel())


def _pieces(kind: str, xs: Sequence[ArrayLike], ys: Sequence[ArrayLike]) -> Shape:
    """Many short polylines: `xs[k]` and `ys[k]` hold the k-th vertex of each."""
    vertices = np.broadcast_arrays(*xs, np.nan, *ys, np.nan)
    return _shape(
        kind, np.stack(vertices[: len(xs) + 1], -1), np.stack(vertices[len(xs) + 1 :], -1)
    )


def line(x: ArrayLike, y: ArrayLike, *, faint: bool = False) -> Shape:
    return _shape("faint" if faint else "line", x, y)


def steps(x: ArrayLike, y: ArrayLike, *, after: bool = True) -> Shape:
    """A staircase on which each y holds until the next x, or without `after`, since the last."""
    x, y = np.repeat(x, 2), np.repeat(y, 2)
    return line(x[1:], y[:-1]) if after else line(x[:-1], y[1:])


def points(x: ArrayLike, y: ArrayLike) -> Shape:
    """Drawn as the series' marker, or as small dots where markers would crowd."""
    return _shape("points", x, y)


def segments(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, *, faint: bool = False
) -> Shape:
    return _pieces("faint" if faint else "rule", [x0, x1], [y0, y1])


def rectangles(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Shape:
    return _pieces("rule", [x0, x1, x1, x0, x0], [y0, y0, y1, y1, y0])


def band(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Shape:
    """The region between two lines of equally many points."""
    edges = np.array(np.broadcast_arrays(x0, y0, x1, y1), float)
    a, b, c, d = edges[:, np.isfinite(edges).all(0)]
    return _shape("band", np.r_[a, np.nan, c[::-1]], np.r_[b, np.nan, d[::-1]])


@dataclass(frozen=True)
class Series:
    """Shapes that share a look and a line of the legend. Without a name there is no such line."""

    name: str
    shapes: tuple[Shape, ...]
    note: str = ""
    """Follows the name in the legend, as an area does."""
    look: int | None = None
    """Which colour and marker it takes; by default, by its place in the chart."""
    colour: str = ""
    """One of `COLOURS`, in place of that of `look`."""
    line: str = "solid"
    hidden: bool = False
    curve: Curve | None = None
    """The curve that it shows, for a cursor to move along."""


@dataclass(frozen=True)
class Axis:
    label: str = ""
    limits: tuple[float, float] | None = None
    """In the data's units; by default, those that hold the data. Descending ones flip the axis."""
    scale: str = "linear"
    """`linear`, `log` or `probit`. Data stay in their own units on every scale."""
    ticks: tuple[tuple[float, str], ...] = ()
    """Positions with their labels, as for categories; by default, round numbers."""


class Cursor(NamedTuple):
    """A marked point, with an error bar from `lower` to `upper` where those are defined."""

    x: float
    y: float
    lower: float = np.nan
    upper: float = np.nan
    vertical: bool = True


@dataclass(frozen=True)
class Chart:
    series: tuple[Series, ...]
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    square: bool = False
    grid: bool = False
    diagonal: bool = False
    points: bool = True
    """Whether lines carry markers: their series' points, or else a few that tell them apart."""
    legend: bool = True
    x_guides: tuple[float, ...] = ()
    y_guides: tuple[float, ...] = ()
    """Where dim lines cross the whole chart, as at a difference of zero."""
    cursor: Cursor | None = None
    notes: str = ""
    """What the series' notes are, such as AUC, for a legend that has room to say so."""

    def zoomed(self, x: tuple[float, float] | None, y: tuple[float, float] | None) -> "Chart":
        """The chart within these limits; an axis given None stays as it is."""
        return replace(
            self,
            x=replace(self.x, limits=x or self.x.limits),
            y=replace(self.y, limits=y or self.y.limits),
        )

    def visible(self) -> Iterator[tuple[Series, str]]:
        """Each series to draw, with its colour and shapes settled, and its entry of `MARKERS`."""
        for place, series in enumerate(self.series):
            if series.hidden:
                continue
            look = place if series.look is None else series.look
            shapes = series.shapes
            if not self.points and any(shape.kind == "line" for shape in shapes):
                shapes = tuple(shape for shape in shapes if shape.kind != "points")
            colour = series.colour or list(COLOURS)[look % len(COLOURS)]
            yield replace(series, shapes=shapes, colour=colour), MARKERS[look % len(MARKERS)]
