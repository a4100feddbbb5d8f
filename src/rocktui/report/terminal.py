"""A chart as terminal text.

plotext draws the strokes. Labels never reach it, and neither does any point outside its canvas,
which would abort the process. The strokes are cached, so that moving a cursor redraws none.
"""

import re
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import plotext
from rich.text import Text

from rocktui.engine.arrays import Array, Floats
from rocktui.report import text
from rocktui.report.cells import BOLD, DIM, Canvas, as_rich, blank, in_dots, style_of
from rocktui.report.chart import Chart, Cursor, Series
from rocktui.report.geometry import Scale, clipped, scales, thinned, within

_DASHES = {"dashed": (4, 8), "dotted": (0, 4), "faint": (0, 3)}  # Dots inked, of every so many.
_RUN = re.compile(r"(?:\x1b\[38;5;(\d+)m)?([^\x1b]+)")


def _along(pieces: Floats, distances: Floats) -> Floats:
    """The points at these distances along the segments, laid end to end."""
    lengths = np.hypot(*(pieces[:, 1] - pieces[:, 0]).T)
    ends = lengths.cumsum()
    at = np.minimum(np.searchsorted(ends, distances), len(pieces) - 1)
    rest = np.clip((ends[at] - distances) / np.maximum(lengths[at], 1e-9), 0, 1)
    return pieces[at, 1] + rest[:, None] * (pieces[at, 0] - pieces[at, 1])


def _length(pieces: Floats) -> float:
    return float(np.hypot(*(pieces[:, 1] - pieces[:, 0]).T).sum())


def _dashed(pieces: Floats, pattern: str) -> Floats:
    if pattern not in _DASHES or not len(pieces):
        return pieces
    ink, period = _DASHES[pattern]
    starts = np.arange(0, _length(pieces) + 1, period)
    dashes = np.stack([_along(pieces, starts), _along(pieces, starts + ink)], 1)
    # A dash that straddles a break in the line would bridge it.
    astray = np.hypot(*(dashes[:, 1] - dashes[:, 0]).T) > ink + 1e-6
    dashes[astray, 1] = dashes[astray, 0]
    return dashes.round()


def _plot(strokes: list[tuple[Floats, int]], width: int, height: int) -> Canvas:
    """Draw segments, given in dots, with their styles; later ones lie on top."""
    figure = type(plotext.figure)(parent=type(plotext.terminal)().limit(False, False))
    figure.plot_size(width, height).theme("colorless").axes(False)
    for name, dots in [("x", 2 * width), ("y", 4 * height)]:
        figure.ruler(name).ticks([]).lim(-0.5, dots - 0.5).alignment("edge")
    for pieces, style in strokes:
        if not len(pieces):
            continue
        # plotext takes 40 µs a point, so of a dense cloud of dots one a cell must do.
        cloud = len(pieces) > 600 and (pieces[:, 0] == pieces[:, 1]).all()
        places = (pieces // (2, 4) if cloud else pieces).reshape(-1, 4) @ 4096.0 ** np.arange(4)
        pieces = pieces[np.sort(np.unique(places, return_index=True)[1])]
        starts = np.r_[True, (pieces[1:, 0] != pieces[:-1, 1]).any(1)]
        used = np.column_stack([starts, (pieces[:, 0] != pieces[:, 1]).any(1)])
        marker = plotext.marker("braille", plotext.pixel(foreground=style + 16))
        signal = figure.signal(*pieces[used].T.tolist(), marker=marker).density("full")
        for index in np.flatnonzero(np.nonzero(used)[1]).tolist():
            signal.line(index)
        figure.draw(signal)
    canvas = blank(width, height)
    for row, line in enumerate(figure.build().string().replace("\x1b[0m", "\x1b").splitlines()):
        column = 0
        for code, run in _RUN.findall(line):
            canvas.cells[row, column : column + len(run)] = list(run)
            canvas.styles[row, column : column + len(run)] = int(code or 16) - 16
            column += len(run)
    return canvas


@lru_cache(maxsize=4)
def _strokes(chart: Chart, width: int, height: int, dark: bool, ascii: bool) -> Canvas:
    x, y = _scales(chart)
    visible = list(chart.visible())
    under, over, marks = [], [], []
    if chart.diagonal:
        ends = np.sort(np.r_[x.limits, y.limits])[1:3]
        path = np.column_stack([x.fraction(ends), y.fraction(ends)])
        under.append((_dashed(in_dots(clipped(path), width, height), "dotted"), DIM))
    for place, (series, marker) in enumerate(visible):
        style, marked, longest = style_of(series, dark), False, np.empty((0, 2, 2))
        for shape in series.shapes:
            if shape.kind == "points":
                spots = within(thinned(shape, x, y, 2 * width, 4 * height))
                if len(spots) <= max((width + height) / 3, 12, len(chart.y.ticks)):
                    marks.append((spots, marker[ascii], style))
                    marked = True
                else:
                    over.append((in_dots(spots, width, height)[:, None].repeat(2, 1), style))
                continue
            pieces = in_dots(clipped(thinned(shape, x, y, width, 2 * height)), width, height)
            if shape.kind in ("band", "faint"):
                under.append((_dashed(pieces, "faint"), style + 1))
            else:
                over.append((_dashed(pieces, series.line), style))
            if shape.kind == "line":
                longest = max(longest, pieces, key=len)
        if chart.points and len(visible) > 1 and series.name and len(longest) and not marked:
            # Without colour, these alone tell the lines apart. Each series has its own places.
            shares = (np.arange(3) + (place + 1) / (len(visible) + 1)) / 3
            spots = (_along(longest, shares * _length(longest)) + 0.5) / (2 * width, 4 * height)
            marks.append((spots, marker[ascii], style))
    canvas = _plot(under + over, width, height)
    for spots, cell, style in marks:
        canvas.put(canvas.place(spots), cell, style)
    return canvas


_scales = lru_cache(maxsize=4)(scales)


class _Layout(NamedTuple):
    """The canvas and where it stands, and the top left corner and room of the legend."""

    left: int
    top: int
    canvas: Canvas
    y_ticks: list[tuple[float, str]]
    legend: tuple[int, int, int, int] = (0, 0, 0, 0)


def _legend(chart: Chart) -> list[tuple[Series, str]]:
    return [entry for entry in chart.visible() if entry[0].name and chart.legend]


def _categories(chart: Chart) -> int:
    """How many the y axis spans, if it is one of categories. Each gets a whole number of rows."""
    if chart.y.ticks and chart.y.limits:
        return round(abs(chart.y.limits[1] - chart.y.limits[0]))
    return 0


def _layout(chart: Chart, width: int, height: int, dark: bool, ascii: bool) -> _Layout | None:
    bare = replace(chart, title="", cursor=None, grid=False)

    def fit(spare: int) -> _Layout | None:
        top = bool(chart.title) + bool(chart.y.label)
        rows = height - top - 2 - bool(chart.x.label) - spare
        if chart.square:
            rows = min(rows, (width - 4) * 4 // 7)
        elif 0 < (categories := _categories(chart)) <= rows:
            rows -= rows % categories
        ticks = _scales(bare)[1].ticks(min(rows // 2 + 1, 6 if rows < 40 else 11))
        left = min(max((text.width(text.safe(t)) for _, t in ticks), default=0), width * 2 // 5) + 1
        columns = min(width - left - 1, 2 * rows + 1) if chart.square else width - left - 1
        if rows < 2 or columns < 4:
            return None
        return _Layout(left, top, _strokes(bare, columns, rows, dark, ascii), ticks)

    layout, entries = fit(0), _legend(chart)
    if layout is None or not entries:
        return layout
    rows, columns = layout.canvas.cells.shape
    notes = max(text.width(text.safe(series.note)) for series, _ in entries)
    names = max(text.width(text.safe(series.name)) for series, _ in entries)
    wanted, count = min(names, 40) + 2 + notes + 2 * bool(notes), len(entries)
    inked = layout.canvas.styles > DIM
    if count < rows and wanted < columns:
        for row in (rows - count, 0):
            for column in (columns - wanted, 1):
                if not inked[row : row + count, column - 1 : column + wanted + 1].any():
                    corner = (layout.top + row, layout.left + column, count, wanted)
                    return layout._replace(legend=corner)
    beside = layout.left + columns + 3
    if width - beside >= min(wanted, 24):
        count = min(count, rows)
        corner = (layout.top + rows - count, beside, count, min(wanted, width - beside))
        return layout._replace(legend=corner)
    across = max((width - layout.left + 2) // (wanted + 2), 1)
    lines = min(-(-count // across), height // 4)
    if (shorter := fit(lines)) is None:
        return layout
    below = shorter.top + len(shorter.canvas.cells) + 2 + bool(chart.x.label)
    return shorter._replace(legend=(below, shorter.left, lines, width - shorter.left))


def _fitted(ascii: bool, words: str, most: int) -> str:
    words = text.safe(words)
    return text.shorten(text.plain(words), most, "~") if ascii else text.shorten(words, most)


def draw(chart: Chart, width: int, height: int, *, dark: bool = True, ascii: bool = False) -> Text:
    """The chart in at most `width` by `height` cells; a square one may use fewer.

    `dark` says what the background is. `ascii` is for terminals whose font lacks braille.
    """
    fitted = partial(_fitted, ascii)
    layout = _layout(chart, width, height, dark, ascii)
    if layout is None:
        return Text(fitted("No room for the chart", width if height > 0 else 0), "dim", end="")
    x, y = _scales(replace(chart, title="", cursor=None, grid=False))
    left, top, canvas, y_ticks, legend = layout
    rows, columns = canvas.cells.shape
    page = blank(width, height)
    inner = Canvas(*(part[top : top + rows, left : left + columns] for part in page))
    x_ticks = x.ticks(min(columns // 5 + 1, 6 if columns < 80 else 11))
    if not x.axis.ticks and x_ticks:
        room = max(len(label) for _, label in x_ticks) + 2
        x_ticks = x.ticks(columns // room + 1) if room * len(x_ticks) > columns + room else x_ticks

    def column_of(fractions: Any) -> Array:
        return inner.place(within(np.column_stack([fractions, np.zeros(len(fractions))])))[1]

    def row_of(fractions: Any) -> Array:
        return inner.place(within(np.column_stack([np.zeros(len(fractions)), fractions])))[0]

    tick_columns, tick_rows = column_of([t for t, _ in x_ticks]), row_of([t for t, _ in y_ticks])
    if chart.grid:
        inner.put(np.s_[tick_rows, ::2], "·", DIM)
        inner.put(np.s_[:, tick_columns], "·", DIM)
    inner.put(np.s_[row_of(y.fraction(chart.y_guides)), :], "┄", DIM)
    inner.put(np.s_[:, column_of(x.fraction(chart.x_guides))], "┊", DIM)
    inked = canvas.cells != " "
    inner.cells[inked], inner.styles[inked] = canvas.cells[inked], canvas.styles[inked]
    if chart.cursor:
        _draw_cursor(inner, chart.cursor, x, y)

    base = top + rows
    page.put(np.s_[top:base, left - 1], "│", DIM)
    page.put(np.s_[base, left : left + columns], "─", DIM)
    page.put(np.s_[base, left - 1], "└", DIM)
    for row, (_, label) in dict(zip(tick_rows.tolist(), y_ticks, strict=True)).items():
        # Of "name: class", it is the name that is cut.
        name, colon, tail = label.rpartition(": ")
        tail = fitted(colon + tail, left - 1)
        label = fitted(name, left - 1 - text.width(tail)) + tail
        page.write(top + row, 0, text.pad(label, left - 1, right=True))
        page.put((top + row, left - 1), "┤", DIM)
    free, room = 0, max(columns // max(len(x_ticks), 1) - 1, 3) if x.axis.ticks else width
    for column, (_, label) in sorted(zip((tick_columns + left).tolist(), x_ticks, strict=True)):
        size = text.width(label := fitted(label, room))
        if (start := min(max(column - size // 2, 0), width - size)) >= free:
            page.put((base, column), "┬", DIM)
            page.write(base + 1, start, label)
            free = start + size + 1
    for row, words, style in [(0, chart.title, BOLD), (base + 2, chart.x.label, 0)]:
        if size := text.width(words := fitted(words, width)):
            page.write(row, min(max(left + (columns - size) // 2, 0), width - size), words, style)
    page.write(top - 1, 0, fitted(chart.y.label, width))

    _draw_legend(page, _legend(chart), legend, dark, ascii)
    return as_rich(page, ascii)


def _draw_legend(
    page: Canvas,
    entries: list[tuple[Series, str]],
    place: tuple[int, int, int, int],
    dark: bool,
    ascii: bool,
) -> None:
    row, column, lines, room = place
    if not lines:
        return
    fitted = partial(_fitted, ascii)
    names = max(text.width(fitted(series.name, 8)) for series, _ in entries)
    most = room - 4 - max(min(names, room - 10), 1)  # Names give way before notes do.
    notes = max(text.width(fitted(series.note, most)) for series, _ in entries)
    notes += 2 * bool(notes)
    names = max(text.width(fitted(s.name, min(room - notes - 2, 40))) for s, _ in entries)
    size = names + notes + 2
    slots = lines * max((room + 2) // (size + 2), 1)
    for slot, (series, marker) in enumerate(entries[:slots]):
        down, along = row + slot % lines, column + slot // lines * (size + 2)
        if slot == slots - 1 and len(entries) > slots:
            page.write(down, along, fitted(f"and {len(entries) - slot} more", size), DIM)
            continue
        note = text.pad(fitted(series.note, most), notes, right=True)
        page.write(down, along, marker[ascii] + " ", style_of(series, dark))
        page.write(down, along + 2, text.pad(fitted(series.name, names), names) + note)


def _draw_cursor(canvas: Canvas, cursor: Cursor, x: Scale, y: Scale) -> None:
    ends = [cursor.lower, cursor.upper]
    across, up = ([cursor.x] * 2, ends) if cursor.vertical else (ends, [cursor.y] * 2)
    for piece in clipped(np.column_stack([x.fraction(across), y.fraction(up)]).clip(-1, 2)):
        rows, columns = canvas.place(piece)
        bar = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        canvas.put(bar, "┃" if cursor.vertical else "━", BOLD)
    spot = np.column_stack([x.fraction([cursor.x]), y.fraction([cursor.y])])
    canvas.put(canvas.place(within(spot)), "╋", BOLD)


def locate(
    chart: Chart, width: int, height: int, column: int, row: int
) -> tuple[float, float] | None:
    """The x and y under a cell of what `draw` gave, or None outside the axes."""
    if (layout := _layout(chart, width, height, True, False)) is None:
        return None
    rows, columns = layout.canvas.cells.shape
    across, up = (column - layout.left) / (columns - 1), 1 - (row - layout.top) / (rows - 1)
    if not (0 <= across <= 1 and 0 <= up <= 1):
        return None
    x, y = scales(chart)
    return float(x.value(across)), float(y.value(up))


def rows_wanted(chart: Chart) -> int | None:
    """The height that gives each category on the y axis its own rows, if it has categories."""
    if not (count := _categories(chart)):
        return None
    frame = 2 + bool(chart.title) + bool(chart.x.label) + bool(chart.y.label)
    return count * (3 if count <= 8 else 2 if count <= 24 else 1) + frame
