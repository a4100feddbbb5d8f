"""Tabs of tables and charts. Whatever takes time is made off the UI thread, when first shown."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from rocktui.engine.arrays import Progress
from rocktui.engine.errors import InputError
from rocktui.engine.result import Result, Table
from rocktui.report import contents, labels
from rocktui.report.options import Drawing
from rocktui.report.tables import View, view_of
from rocktui.tui.widgets.form import Form
from rocktui.tui.widgets.gallery import Charts, Gallery
from rocktui.tui.widgets.job import Job
from rocktui.tui.widgets.prose import Prose, prose
from rocktui.tui.widgets.table import TableView
from rocktui.tui.widgets.tabs import focus_within

T = TypeVar("T")

_LISTS = ("estimates", "fits")
"""Tables that matter more than their charts where there is room for only one."""
HELP = {
    "estimates": "Each curve's index with its standard error and interval. p tests it against the "
    "chance line.",
    "means": "Each treatment's mean over readers. Its interval allows for whichever of readers and "
    "cases are random.",
    "differences": "The first treatment minus the second. An interval that holds 0 does not show "
    "that they are alike; a margin on the Analysis step tests that one is no worse.",
    "tests": "A small p speaks against the hypothesis. That of equal is that all treatments are "
    "alike, and that of bivariate that two binormal curves are.",
    "components": "Where the variance comes from. Planning a larger study starts from these.",
    "pairs": "The area between each two classes of the truth, and its weight in the overall area.",
    "subgroups": "Each index within each subgroup of the cases.",
    "regression": "How the curve changes with the covariates. a and b are the binormal parameters "
    "where every covariate is 0, and each other term adds to a.",
    "fits": "How each fit ended, its parameters with their errors, and a test of its fit where "
    "the counts allow. A small p there says that the model does not suit the data.",
    "models": "Every model's fit of the same data. A lower AIC is better, but models that are "
    "close should give much the same area.",
    "empirical": "The observed operating points: each calls positive the cases at or beyond its "
    "cutoff.",
    "fitted": "Points on the fitted curves. Spaced in FPF they come with intervals for TPF, and "
    "spaced in TPF with intervals for FPF.",
}


def table_view(result: Result, name: str, table: Table | None = None) -> TableView:
    view = TableView(labels.title(name), help=HELP.get(name, ""))
    return view.show(name, result.tables[name] if table is None else table, result)


class Sheet(Vertical):
    """A result's first table, a chart, and the rest of its tables.

    A panel with no room folds to its title, and unfolds when it gets the focus.
    """

    def __init__(self, result: Result, names: Sequence[str], charts: Charts | None = None) -> None:
        super().__init__()
        self.panels: list[TableView | Gallery] = [table_view(result, name) for name in names]
        if charts:
            self.panels.insert(1, Gallery(charts))

    def compose(self) -> ComposeResult:
        yield from self.panels

    def _needs(self, panel: TableView | Gallery) -> tuple[int, int]:
        """The least height worth having, and the most that is of use."""
        if isinstance(panel, TableView):
            yields = panel is self.panels[0] and panel.table_name not in _LISTS
            return min(panel.count, 3 if yields else 10) + 3, panel.count + 3
        rows = len(panel.chart.y.ticks) if panel.chart else 0
        return (min(rows, 6) + 5, 3 * rows + 8) if rows else (11, 1000)

    def share_out(self) -> None:
        heights = dict.fromkeys(self.panels, 1)
        left = self.size.height - len(heights)
        order = sorted(self.panels, key=lambda panel: not panel.has_focus)
        for panel in order:
            least = self._needs(panel)[0]
            if least - 1 <= left or panel is order[0]:
                heights[panel] += (taken := max(min(least - 1, left), 0))
                left -= taken
        for panel in sorted(
            order, key=lambda each: isinstance(each, Gallery) and not each.has_focus
        ):
            if heights[panel] > 1:
                heights[panel] += (
                    taken := max(min(self._needs(panel)[1] - heights[panel], left), 0)
                )
                left -= taken
        heights[order[0]] += max(left, 0) * (1 in heights.values() or len(heights) == 1)
        for panel, height in heights.items():
            panel.set_class(height == 1, "folded").styles.height = height
            panel.border_title = prose(f" ▸ {panel.heading} " if height == 1 else panel.heading)

    def on_resize(self) -> None:
        self.share_out()

    def on_descendant_focus(self) -> None:
        self.share_out()


class Later(Vertical, Generic[T], can_focus=True):
    """Holds the keys and shows progress until `work` is done, and then what `build` makes of it."""

    def __init__(
        self, title: str, work: Callable[[Progress], T], build: Callable[[T], Iterable[Widget]]
    ) -> None:
        super().__init__()
        self.job = Job()
        self._start = partial(self.job.start, title, work)
        self.build = build

    def compose(self) -> ComposeResult:
        yield self.job

    def on_mount(self) -> None:
        self.start()

    def start(self) -> None:
        self._start(lambda made: self._fill(self.build(made)), self._failed)

    def on_show(self) -> None:
        """Work that Esc cancelled starts again when its tab comes back."""
        if self.can_focus and not self.job.running:
            self.start()

    async def _fill(self, widgets: Iterable[Widget]) -> None:
        self.can_focus = False
        await self.mount_all(widgets)
        if self.has_focus:
            focus_within(self)

    async def _failed(self, error: InputError) -> None:
        await self._fill([Prose("Not available", str(error))])


class Points(Vertical):
    """The points of the curves. The chart's cursor follows the row."""

    def __init__(
        self,
        result: Result,
        name: str,
        chart: Gallery,
        drawing: Drawing,
        changed: Callable[[Drawing], object],
    ) -> None:
        super().__init__()
        self.result, self.table_name, self.chart = result, name, chart
        self.drawing, self.changed = drawing, changed
        self.view = TableView(help=HELP.get(name, HELP["fitted"]), picked=self._point)
        self.job = Job()

    def compose(self) -> ComposeResult:
        if self.table_name != "empirical":
            yield Form("", self.drawing, self._redraw, ("spacing", "points"))
        yield self.view
        yield self.job

    def on_mount(self) -> None:
        self._compute()

    def _redraw(self, drawing: Drawing) -> None:
        if drawing.spacing != self.drawing.spacing:
            bands = {"fpf": "vertical", "tpf": "horizontal"}.get(drawing.spacing, "none")
            self.chart.set_bands(bands)
        self.drawing = drawing
        self.changed(drawing)
        self._compute()

    def _compute(self) -> None:
        make = contents.point_tables(self.result, self.drawing)[self.table_name]
        # Points of another spacing must not stand under the new choice while it is computed.
        self._show((Table(), None))

        def work(progress: Progress) -> tuple[Table, View]:
            return (table := make()), view_of(self.result, self.table_name, table)

        self.job.start("Listing the points", work, self._show)

    def on_show(self) -> None:
        """Work that Esc cancelled starts again when its tab comes back."""
        if not self.view.headings and not self.job.running:
            self._compute()

    def _show(self, made: tuple[Table, View | None]) -> None:
        self.view.show(self.table_name, made[0], self.result, made[1])

    def _point(self, row: int) -> None:
        point: dict[str, Any] = next(self.view.window(row, row + 1).rows(), {})
        for curve in [*self.result.curves, *self.result.averages] if point else ():
            keys = ("kind", "reader", "treatment", "name")
            if all(point[key] == getattr(curve, key) for key in keys if key in point):
                self.chart.point_at(curve, point["fpf"])
