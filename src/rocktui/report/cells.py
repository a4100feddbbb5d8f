"""A grid of terminal cells, each a character with a style, and that grid as Rich text."""

from typing import Any, NamedTuple

import numpy as np
from rich.text import Text

from rocktui.engine.arrays import Array, Floats
from rocktui.report import text
from rocktui.report.chart import COLOURS, Series

_STYLES = ["", "dim", "bold"] + [
    dim + colour for pair in COLOURS.values() for colour in pair for dim in ("", "dim ")
]
DIM, BOLD = 1, 2


def _letter(dots: int) -> str:
    """The ASCII character that looks most like a braille pattern."""
    places = [(0, 3), (0, 2), (0, 1), (1, 3), (1, 2), (1, 1), (0, 0), (1, 0)]
    xs, ys = zip(*(place for bit, place in enumerate(places) if dots >> bit & 1), strict=True)
    if max(ys) - min(ys) < 2:
        return ("_--'" if len(xs) > 1 else "...'")[min(ys)]
    slope = len(xs) * sum(x * y for x, y in zip(xs, ys, strict=True)) - sum(xs) * sum(ys)
    return "|" if slope == 0 else "/" if slope > 0 else "\\"


_ASCII = {0x2800 + dots: _letter(dots) for dots in range(1, 256)} | str.maketrans(
    "│─┤┬└┼┃━╋┄┊·", "|-++++|=X-:."
)


class Canvas(NamedTuple):
    """A character and an index into `_STYLES` for each cell."""

    cells: Array
    styles: Array

    def place(self, path: Floats) -> tuple[Array, Array]:
        """The rows and columns of points given as fractions."""
        height, width = self.cells.shape
        column, row = (in_dots(path, width, height) // (2, 4)).astype(int).T
        return height - 1 - row, column

    def put(self, where: Any, cell: str, style: int) -> None:
        self.cells[where], self.styles[where] = cell, style

    def write(self, row: int, column: int, words: str, style: int = 0) -> None:
        """Words take one cell whole and leave the rest of their width empty, wide or not."""
        if size := text.width(words):
            self.put(np.s_[row, column : column + size], "", style)
            self.cells[row, column] = words


def blank(width: int, height: int) -> Canvas:
    return Canvas(np.full((height, width), " ", object), np.zeros((height, width), int))


def in_dots(path: Floats, width: int, height: int) -> Floats:
    """Fractions of the axes as braille dots, of which a cell has 2 by 4."""
    size = np.array([2 * width, 4 * height])
    return np.minimum(np.floor(path * size + 1e-6), size - 1)


def style_of(series: Series, dark: bool) -> int:
    return _STYLES.index(COLOURS[series.colour][dark])


def as_rich(page: Canvas, ascii: bool) -> Text:
    """Rows of equal width, cut to the part of the page that is used."""
    rows, columns = np.nonzero(page.cells != " ")
    used = np.s_[: rows.max() + 1, : columns.max() + 1]
    result = Text(no_wrap=True, overflow="crop", end="")
    for row, (cells, styles) in enumerate(zip(page.cells[used], page.styles[used], strict=True)):
        result.append("\n" if row else "")
        starts = [0, *(np.flatnonzero(np.diff(styles)) + 1).tolist()]
        for start, stop in zip(starts, [*starts[1:], None], strict=True):
            run = "".join(cells[start:stop])
            result.append(run.translate(_ASCII) if ascii else run, _STYLES[styles[start]] or None)
    return result
