"""A chart as a figure for print, by matplotlib."""

import io
import threading
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from rocktui import __version__
from rocktui.engine.arrays import Floats
from rocktui.engine.errors import InputError
from rocktui.report.chart import COLOURS, Chart, Series
from rocktui.report.geometry import Scale, scales, thinned, within
from rocktui.report.text import safe, shorten

_DPI = 600
_GRID = 2400
_MARKED = 60
"""More points than this beside a line are drawn as small dots."""
_LISTED = 24
_FONTS = ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"]
_FONTS += ["Noto Sans CJK JP", "Microsoft YaHei", "Hiragino Sans", "Arial Unicode MS"]
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.linewidth": 0.7,
    "legend.fontsize": 8,
    # Names are text, not formulas, and stay text that a journal's artist can edit.
    "text.parse_math": False,
    "text.usetex": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "rocktui",
}
_settings = threading.Lock()


def render(chart: Chart, format: str) -> bytes:
    """The bytes of a PNG, JPG, SVG or PDF file. The same chart gives the same bytes."""
    installed = set(font_manager.get_font_names())
    fonts = [font for font in _FONTS if font in installed] + ["sans-serif"]
    creator = f"rocktui {__version__}"
    extras: dict[str, dict[str, Any]] = {
        "png": {"metadata": {"Software": creator}},
        "svg": {"metadata": {"Creator": creator, "Date": None}},
        "pdf": {"metadata": {"Creator": creator, "CreationDate": None}},
    }
    extra = extras.get(format, {"pil_kwargs": {"quality": 95, "subsampling": 0}})
    file = io.BytesIO()
    with _settings, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"font.family": fonts})
        # In SVG the viewer's fonts draw the text. Elsewhere a missing letter would be a box.
        warnings.filterwarnings("ignore" if format == "svg" else "error", "Glyph .* missing")
        try:
            _figure(chart).savefig(file, format=format, dpi=_DPI, bbox_inches="tight", **extra)
        except UserWarning as warning:
            raise InputError(
                f"The figure's text cannot be set: {warning}",
                "Save it as .svg, or install a font that has the character, such as Noto Sans CJK.",
            ) from None
    return file.getvalue()


def _figure(chart: Chart) -> Figure:
    """Everything is drawn in fractions of the axes, so every scale is drawn as in a terminal."""
    x, y = scales(chart)
    spots = max(
        (s.x.size for each in chart.series for s in each.shapes if s.kind == "points"), default=0
    )
    rows = len(chart.y.ticks)
    tall = min((0.28 if spots <= rows else 1.1) * rows + 0.4, 30) if rows else 2.9
    wide = min(max(4.2, 0.5 * len(chart.x.ticks)), 20)
    figure = Figure(figsize=(3.3, 3.3) if chart.square else (wide, tall))
    axes = figure.add_axes((0, 0, 1, 1))
    for axis, scale in [(axes.xaxis, x), (axes.yaxis, y)]:
        ticks = scale.ticks(6 if scale.axis.scale == "linear" else 8)
        names = [
            shorten(safe(label), 48).replace("-", "-" if scale.axis.ticks else "−")
            for _, label in ticks
        ]
        axis.set_ticks([at for at, _ in ticks], names)
        axis.set_label_text(safe(scale.axis.label))
    if chart.x.ticks and max(len(name) for _, name in chart.x.ticks) * len(chart.x.ticks) > 50:
        for label in axes.get_xticklabels():
            label.set(rotation=35, horizontalalignment="right", rotation_mode="anchor")
    if chart.y.ticks:
        axes.tick_params("y", length=0)
    # A curve that runs along an axis must not hide under the frame.
    axes.set(xlim=(-0.015, 1.015), ylim=(-0.015, 1.015), axisbelow=True)
    axes.set_title(shorten(safe(chart.title), 120))
    if chart.grid:
        axes.grid(color="0.9", linewidth=0.5)
    guide: dict[str, Any] = {"color": "0.6", "linewidth": 0.7, "linestyle": (0, (4, 3))}
    if chart.diagonal:
        ends = np.sort(np.r_[x.limits, y.limits])[1:3]
        axes.plot(x.fraction(ends), y.fraction(ends), **guide)
    for at in x.fraction(chart.x_guides):
        axes.axvline(at, **guide)
    for at in y.fraction(chart.y_guides):
        axes.axhline(at, **guide)
    visible, inked, entries = list(chart.visible()), [np.empty((0, 2))], []
    size = 4 if spots <= max(30, rows) else 3 if spots <= 150 else 1.8
    for place, (series, marker) in enumerate(visible):
        marked = chart.points and len(visible) > 1 and series.name
        share = (place + 1) / (len(visible) + 1) if marked else None
        handle = _draw(axes, series, marker[2], (x, y), share, size, inked)
        if series.name and chart.legend:
            note = f" ({chart.notes} {series.note})".replace("( ", "(") if series.note else ""
            entries.append((handle, shorten(safe(series.name), 48) + safe(note)))
    if cursor := chart.cursor:
        ends = np.array([cursor.lower, cursor.upper])
        across, up = ([cursor.x] * 2, ends) if cursor.vertical else (ends, [cursor.y] * 2)
        cap = "_" if cursor.vertical else "|"
        axes.plot(x.fraction(across), y.fraction(up), color="black", linewidth=0.9, marker=cap)
        axes.plot(x.fraction(cursor.x), y.fraction(cursor.y), "o", color="black", markersize=3)
    if entries:
        _legend(axes, entries, np.concatenate(inked))
    return figure


def _spread(path: Floats, shares: Floats) -> Floats:
    """The points at these shares of the way along a path."""
    path = path[np.isfinite(path).all(1)]
    if not len(path):
        return path
    walked = np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()]
    return np.column_stack([np.interp(shares * walked[-1], walked, each) for each in path.T])


def _draw(
    axes: Axes,
    series: Series,
    marker: str,
    both: tuple[Scale, Scale],
    share: float | None,
    size: float,
    inked: list[Floats],
) -> Line2D:
    """Draw a series, add to `inked` where it runs, and give its sample for the legend.

    Without points of its own, a line takes open markers `share` of the way through each third of
    it, to tell it from the others in black and white. Points without a line take `size`.
    """
    colour = COLOURS[series.colour][0]
    stroke: dict[str, Any] = {"color": colour, "linewidth": 1.3, "linestyle": series.line}
    mark: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 4}
    sample: dict[str, Any] = {"color": colour, "linestyle": "none"}
    lines = []
    for shape in series.shapes:
        path = thinned(shape, *both, _GRID, _GRID)
        if shape.kind == "points":
            path = within(path)
            alone = all(each.kind != "line" for each in series.shapes)
            few = alone or len(path) <= _MARKED
            mark["markersize"] = size if alone and len(path) > 1 else 4
            dot = {"color": colour, "marker": ".", "markersize": 3.5, "markeredgewidth": 0}
            axes.plot(*path.T, linestyle="none", zorder=3, **(mark if few else dot))
            sample |= mark if few else {}
        elif shape.kind == "band":
            edge = path[np.isfinite(path).all(1)]
            axes.fill(*edge.T, color=colour, alpha=0.15, linewidth=0)
        elif shape.kind == "faint":
            axes.plot(*path.T, color=colour, linewidth=0.6, alpha=0.5)
        else:
            axes.plot(*path.T, zorder=2.5, **stroke)
            sample |= stroke
            lines += [path] * (shape.kind == "line")
        inked += [path, _spread(path, np.linspace(0, 1, 200))] if shape.kind != "points" else [path]
    if share is not None and lines and "marker" not in sample:
        mark["markerfacecolor"] = "white"
        spots = _spread(lines[0], (np.arange(3) + share) / 3)
        axes.plot(*spots.T, linestyle="none", zorder=3, markeredgewidth=0.8, **mark)
        sample |= mark
    return Line2D([], [], **(mark | sample if len(sample) == 2 else sample))


def _legend(axes: Axes, entries: list[tuple[Line2D, str]], inked: Floats) -> None:
    """In a corner that no curve crosses, or else beside the axes."""
    if len(entries) > _LISTED:
        more = f"and {len(entries) - _LISTED + 1} more"
        entries = [*entries[: _LISTED - 1], (Line2D([], [], linestyle="none"), more)]
    corners = ["lower right", "upper right", "upper left", "lower left", "center right"]
    places: list[dict[str, Any]] = [{"loc": corner} for corner in corners]
    for place in [*places, {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}]:
        handles = [handle for handle, _ in entries]
        legend = axes.legend(handles, ["-"] * len(entries), edgecolor="none", **place)
        # Given directly, a name that starts with an underscore would be left out.
        for label, (_, name) in zip(legend.get_texts(), entries, strict=True):
            label.set_text(name)
        low, high = axes.transData.inverted().transform(legend.get_window_extent().get_points())
        crossed = ((inked > low - 0.01) & (inked < high + 0.01)).all(1).any()
        if not crossed and low.min() > -0.01 and high.max() < 1.01:
            return
