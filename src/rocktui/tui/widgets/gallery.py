"""One of several charts. Where a chart shows curves, a cursor moves along them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from rich.text import Text

from rocktui.engine.arrays import Floats
from rocktui.engine.curve import Curve
from rocktui.engine.errors import InputError
from rocktui.engine.result import Table
from rocktui.report.chart import Chart, Cursor
from rocktui.report.charts.curves import with_bands
from rocktui.report.tables import cell
from rocktui.report.text import safe, shorten
from rocktui.tui import keys
from rocktui.tui.widgets.chart import AXIS_ROWS, ChartView
from rocktui.tui.widgets.dialogs import Picker, Prompt
from rocktui.tui.widgets.lines import Hinted
from rocktui.tui.widgets.menu import Item

Charts = Mapping[str, Callable[[], Chart]]
"""Each chart by its title, built when it is first shown."""

_BANDS = ("none", "vertical", "horizontal")
_STOPS = 100
_MOST_SHOWN = 12
"""Curves. More are a tangle and slow to draw, so the rest start hidden."""
_CURSOR_ACTIONS = ("along", "curve", "place", "bar", "bands")


class Gallery(ChartView, inherit_bindings=False):
    BINDINGS = keys.GALLERY + keys.ROWS + keys.CHART

    def __init__(
        self, charts: Charts | None = None, *, help: str = "", id: str | None = None
    ) -> None:
        super().__init__(help=help, picked=self._clicked, id=id)
        self.charts: Charts = {}
        self._subtitle = ""
        self.bands, self.vertical = "none", True
        self.series = self.top = 0
        """The cursor's curve, and in a chart of many rows the first in view."""
        self.at: float | None = None
        """The cursor's FPF, or with a horizontal bar its TPF; None while there is no cursor."""
        self._tracks: dict[tuple[Curve, bool, float], Table] = {}
        self.offer(charts or {})

    def offer(self, charts: Charts) -> None:
        """Replace the charts. The one on show stays so if it is still there."""
        self.charts, self._tracks, self.at = charts, {}, None
        if charts:
            self.open(self.heading if self.heading in charts else next(iter(charts)))

    def open(self, title: str) -> None:
        if title != self.heading:
            self.at, self.series, self.top = None, 0, 0
            self.action_whole()
        chart = self.charts[title]()
        series = (
            replace(each, hidden=True) if each.curve and place >= _MOST_SHOWN else each
            for place, each in enumerate(chart.series)
        )
        self.show(replace(chart, series=tuple(series)), title)
        self._moved()

    def action_choose(self) -> None:
        items = [Item(title, act=partial(self.open, title)) for title in self.charts]
        self.app.push_screen(Picker("Charts", items, list(self.charts).index(self.heading)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "choose":
            return len(self.charts) > 1
        if action == "scroll":
            return self._rows > self._room
        return action not in _CURSOR_ACTIONS or len(self._curves()) > (action == "curve")

    @property
    def _rows(self) -> int:
        """The named rows of a forest plot; none in other charts."""
        return len(self.chart.y.ticks) if self.chart else 0

    @property
    def _room(self) -> int:
        return max(self.size.height - AXIS_ROWS, 1)

    def _on_screen(self) -> Chart:
        chart = super()._on_screen()
        if self._rows <= self._room or self.span < 1:
            return chart
        ticks = chart.y.ticks[self.top : self.top + self._room]
        limits = (ticks[-1][0] + 0.5, ticks[0][0] - 0.5)
        return replace(chart, y=replace(chart.y, ticks=ticks, limits=limits))

    def action_scroll(self, by: int) -> None:
        self.top = max(min(self.top + by, self._rows - self._room), 0)
        self._moved()

    def on_resize(self) -> None:
        self.action_scroll(0)
        self.refresh_bindings()

    def restyle(self, series: str | None, **changes: Any) -> None:
        super().restyle(series, **changes)
        self._remark()

    def _curves(self) -> list[tuple[str, Curve]]:
        return [
            (each.name, each.curve)
            for each in (self.chart.series if self.chart else ())
            if each.curve and not self.looks.get(each.name, {}).get("hidden", each.hidden)
        ]

    def _stops(self, curve: Curve) -> Floats:
        """Where the cursor rests: on an empirical curve's points if they are few, else evenly."""
        seen = curve.points()
        if not curve.fitted and 0 < seen.size <= 3 * _STOPS:
            return np.unique(seen["fpf" if self.vertical else "tpf"])
        count = _STOPS * round(1 / max(self.span, 1 / 16))
        return np.arange(count + 1) / count * (curve.width if self.vertical else 1)

    def _point(self) -> tuple[str, dict[str, Any]] | None:
        """The cursor's curve, and its place with interval and cutoff."""
        if self.at is None or not (curves := self._curves()):
            return None
        name, curve = curves[self.series % len(curves)]
        # All the stops at once cost little more than one, and the next key then costs nothing.
        stops = self._stops(curve)
        key = (curve, self.vertical, float(len(stops)))
        if self.at not in stops:
            stops, key = np.array([self.at]), (curve, self.vertical, -self.at)
        if key not in self._tracks:
            self._tracks[key] = (curve.at_fpf if self.vertical else curve.at_tpf)(stops)
        return name, next(self._tracks[key].take(stops == self.at).rows())

    def styled(self) -> Chart:
        chart = super().styled()
        if self.bands != "none" and any(curve.reader for _, curve in self._curves()):
            chart = with_bands(chart, self.bands)
        if found := self._point():
            place = (found[1][name] for name in ("fpf", "tpf", "lower", "upper"))
            chart = replace(chart, cursor=Cursor(*place)._replace(vertical=self.vertical))
        return chart

    def hint(self) -> str | Text:
        if not (found := self._point()):
            return "← or → puts a cursor on a curve. f fills the window." * bool(self._curves())
        name, point = found
        given, read = ("fpf", "tpf") if self.vertical else ("tpf", "fpf")
        words = {key: cell(key, value) for key, value in point.items()}
        text = f"{self._axis(given)} {words[given]}  {self._axis(read)} {words[read]}"
        if not np.isnan(point["lower"]):
            text += f" ({words['lower']} to {words['upper']})"
        if not np.isnan(point["cutoff"]):
            curve = dict(self._curves())[name]
            exact = not curve.fitted and curve.points().size <= 3 * _STOPS
            text += f"  {'cutoff' if exact else 'nearest cutoff'} {words['cutoff']}"
        return Text(f"{shorten(safe(name), 24)}:  {text}", "bold")

    def _axis(self, name: str) -> str:
        kind = self._curves()[0][1].kind
        if name == "fpf":
            return "false marks" if kind == "FROC" else "FPF"
        return {"ROC": "TPF", "LROC": "PCL"}.get(kind, "LLF" if "FROC" in kind else "TPF")

    def _moved(self) -> None:
        if found := self._point():
            spot = self.fractions(found[1]["fpf"], found[1]["tpf"])
            if np.isfinite(spot).all():
                self.look_at(np.clip(self.corner, spot - self.span, spot), self.span)
        self._remark()
        self.refresh()
        self.post_message(Hinted())

    def _remark(self) -> None:
        shown, curves = (
            len(self._curves()),
            sum(bool(each.curve) for each in (self.chart.series if self.chart else ())),
        )
        last = self.top + self._room
        remarks = {
            f"s: {shown} of {curves} curves": shown < curves,
            f"rows {self.top + 1:,} to {last:,} of {self._rows:,}": self._rows > self._room,
            f"{self.bands} bands": self.bands != "none",
            f"c: {len(self.charts)} charts": len(self.charts) > 1,
        }
        if (subtitle := " · ".join(filter(remarks.get, remarks))) != self._subtitle:
            self._subtitle, self.border_subtitle = subtitle, Text(subtitle)

    def _on_curve(self) -> Curve:
        curves = self._curves()
        return curves[self.series % len(curves)][1]

    def _rest_near(self, value: float) -> None:
        stops = self._stops(self._on_curve())
        self.at = float(stops[np.abs(stops - np.nan_to_num(value)).argmin()])
        self._moved()

    def action_along(self, by: int) -> None:
        if self.at is None:
            self._rest_near(0.15 if self.vertical else 0.85)
            return
        stops = self._stops(self._on_curve())
        place = np.searchsorted(stops, self.at, "right" if by > 0 else "left") + by - (by > 0)
        self._rest_near(stops[np.clip(place, 0, len(stops) - 1)])

    def action_curve(self, by: int) -> None:
        if self.at is None:
            self.action_along(0)
        else:
            self.series += by
            self._rest_near(self.at)

    def action_bar(self) -> None:
        found, self.vertical = self._point(), not self.vertical
        if found:
            self._rest_near(found[1]["fpf" if self.vertical else "tpf"])
        else:
            self.action_along(0)

    def action_place(self) -> None:
        most = self._on_curve().width if self.vertical else 1

        def accept(text: str) -> None:
            try:
                value = float(text)
            except ValueError:
                value = np.nan
            if not 0 <= value <= most:
                raise InputError(f"Give a number from 0 to {cell('', most)}.")
            self.at = value
            self._moved()

        axis = self._axis("fpf" if self.vertical else "tpf")
        self.app.push_screen(Prompt(f"Put the cursor at {axis}", "", accept))

    def action_bands(self) -> None:
        self.set_bands(_BANDS[(_BANDS.index(self.bands) + 1) % len(_BANDS)])
        if not any(curve.reader for _, curve in self._curves()) and self.bands == "vertical":
            self.notify("A mean of readers has no band. c shows each reader's curves.")

    def set_bands(self, bands: str) -> None:
        self.bands = bands
        self._moved()

    def point_at(self, curve: Curve, fpf: float) -> None:
        """Put the cursor on a curve, if that is on show."""
        shown = [each for _, each in self._curves()]
        if curve in shown:
            self.series, self.vertical, self.at = shown.index(curve), True, fpf
            self._moved()

    def _clicked(self, x: float, y: float) -> None:
        if curves := self._curves():
            heights = [curve.at_fpf(x)["tpf"][0] for _, curve in curves]
            self.series = int(np.nan_to_num(np.abs(np.array(heights) - y), nan=2).argmin())
            self._rest_near(x if self.vertical else y)

    def escape(self) -> bool:
        """Esc takes the cursor off the chart first."""
        had, self.at = self.at is not None, None
        self._moved()
        return had
