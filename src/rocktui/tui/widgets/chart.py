"""Any chart of the report layer, with zoom, pan, styling, copy and export."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from rocktui.report.chart import Chart
from rocktui.report.geometry import Scale, scales
from rocktui.report.terminal import draw, locate
from rocktui.tui import keys
from rocktui.tui.widgets.exports import Export, in_formats
from rocktui.tui.widgets.prose import prose
from rocktui.tui.widgets.styler import Styler

_FIGURES = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF", ".jpg": "JPG"}
_SMALLEST_SPAN = 2**-14
AXIS_ROWS = 3
"""The rows of a panel that the horizontal axis takes."""


class ChartView(Widget, can_focus=True):
    """`show` replaces the chart and keeps the user's zoom and styles. `picked` hears of clicks."""

    BINDINGS = keys.CHART
    ALLOW_SELECT = False
    _strips: list[Strip] | None = None
    _drawn_at = Size()

    def __init__(
        self,
        title: str = "",
        chart: Chart | None = None,
        *,
        help: str = "",
        picked: Callable[[float, float], object] | None = None,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id, classes="panel")
        self.heading, self.chart, self.help, self.picked = title, chart, help, picked
        self.border_title, self.message = prose(title), ""
        self.changes: dict[str, Any] = {}
        self.looks: dict[str, dict[str, Any]] = {}
        """The user's changes to the chart, and to each series by its name."""
        self.corner, self.span = np.zeros(2), 1.0
        """The part in view, in fractions of the whole axes."""
        self._whole: tuple[Scale, Scale] | None = None

    def show(self, chart: Chart | None, title: str | None = None) -> None:
        self.chart, self._whole = chart, None
        if title is not None:
            self.heading, self.border_title = title, prose(title)
        self.refresh()

    def say(self, message: str) -> None:
        """Show words in place of a chart."""
        self.message = message
        self.show(None)

    @property
    def whole(self) -> tuple[Scale, Scale]:
        self._whole = self._whole or scales(self.chart or Chart(()))
        return self._whole

    def styled(self) -> Chart:
        """The chart as the user has set it up."""
        chart = self.chart or Chart(())
        series = (replace(each, **self.looks.get(each.name, {})) for each in chart.series)
        chart = replace(chart, series=tuple(series), **self.changes)
        if self.span == 1:
            return chart
        x, y = (
            tuple(scale.value([low, low + self.span]).tolist())
            for scale, low in zip(self.whole, self.corner, strict=True)
        )
        return chart.zoomed(x, y)

    def _on_screen(self) -> Chart:
        """The panel's border carries the title that a saved figure has above it."""
        return replace(self.styled(), title=self.changes.get("title", ""))

    def render(self) -> Text:
        if self.chart is None:
            return Text("\n").join(prose(self.message).wrap(self.app.console, self.size.width or 1))
        dark, ascii = self.app.current_theme.dark, getattr(self.app, "ascii", False)
        return draw(self._on_screen(), *self.size, dark=dark, ascii=ascii)

    def refresh(self, *regions: Region, **keywords: Any) -> Self:
        self._strips = None
        return super().refresh(*regions, **keywords)

    def render_line(self, y: int) -> Strip:
        """Textual's own way from text to lines wraps it, which costs more than the drawing."""
        if self._strips is None or self._drawn_at != self.size:
            base, (width, height) = self.rich_style, self.size
            lines = Segment.split_lines(
                Segment.apply_style(self.render().render(self.app.console), base)
            )
            self._strips = [Strip(line).adjust_cell_length(width, base) for line in lines]
            self._strips += [Strip.blank(width, base)] * (height + 1)
            self._drawn_at = self.size
        return self._strips[y]

    def copied(self) -> str:
        return "".join(line.rstrip() + "\n" for line in self.render().plain.splitlines())

    def exports(self) -> list[Export]:
        chart = self.styled()

        def save(path: Any, force: bool) -> None:
            from rocktui.report.export import save_chart

            save_chart(chart, path, force=force)

        return in_formats("Chart", self.heading or "chart", _FIGURES, save) if self.chart else []

    def look_at(self, corner: Any, span: float) -> None:
        self.span = min(max(span, _SMALLEST_SPAN), 1)
        self.corner = np.clip(corner, 0, 1 - self.span)
        self.refresh()

    def fractions(self, x: float, y: float) -> Any:
        return np.array([self.whole[0].fraction(x), self.whole[1].fraction(y)])

    def _zoom(self, factor: float, about: Any) -> None:
        span = min(max(self.span * factor, _SMALLEST_SPAN), 1)
        self.look_at(about - (about - self.corner) * span / self.span, span)

    def action_zoom(self, factor: float) -> None:
        chart = self.styled()
        middle = self.corner + self.span / 2
        if chart.cursor and np.isfinite(spot := self.fractions(*chart.cursor[:2])).all():
            middle = spot
        elif chart.square and self.span == 1:
            middle = np.array([0, 1])  # What matters on an ROC chart is at the top left.
        span = min(max(self.span * factor, _SMALLEST_SPAN), 1)
        self.look_at(middle - span / 2, span)

    def action_pan(self, right: int, up: int) -> None:
        self.look_at(self.corner + np.array([right, up]) * self.span / 5, self.span)

    def action_whole(self) -> None:
        self.look_at(self.corner, 1)

    def action_style(self) -> None:
        if self.chart:
            self.app.push_screen(Styler(self))

    def restyle(self, series: str | None, **changes: Any) -> None:
        (self.changes if series is None else self.looks.setdefault(series, {})).update(changes)
        self.refresh()

    def _under(self, event: events.MouseEvent) -> tuple[float, float] | None:
        at = event.get_content_offset(self)
        return locate(self._on_screen(), *self.size, *at) if self.chart and at else None

    def on_click(self, event: events.Click) -> None:
        if self.picked and (point := self._under(event)):
            self.picked(*point)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        if point := self._under(event):
            self._zoom(0.8, self.fractions(*point))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        if point := self._under(event):
            self._zoom(1.25, self.fractions(*point))
