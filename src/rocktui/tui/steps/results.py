"""Step 4: the curves, and a tab for each kind of table that the result holds."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Static

from rocktui.engine.errors import InputError
from rocktui.engine.result import Result
from rocktui.report import contents, labels
from rocktui.report.options import Drawing
from rocktui.tui.results.curves import charts_named, roc_charts
from rocktui.tui.results.overview import Overview
from rocktui.tui.results.runs import Runs
from rocktui.tui.results.sheets import Later, Points, Sheet
from rocktui.tui.session import Run
from rocktui.tui.steps.step import Step
from rocktui.tui.widgets.exports import Export, result_exports
from rocktui.tui.widgets.gallery import Gallery
from rocktui.tui.widgets.prose import Prose
from rocktui.tui.widgets.tabs import Tabs, focus_within

_SHEETS = {
    "Estimates": (("estimates",), "estimates"),
    "Comparisons": (
        ("differences", "tests", "contrasts", "correlations", "reader_differences"),
        "forest",
    ),
    "Readers": (("means", "anova", "components", "reader_tests", "pseudovalues"), "readers"),
    "Subgroups": (("subgroups", "subgroup_differences", "subgroup_tests"), ""),
    "Diagnostics": (("fits",), "deviates"),
}
"""Each tab's tables and family of charts. Any other table gets a tab of its own."""
_POINTS = {"Empirical": "empirical", "Fitted": "fitted", "Averaged": "averaged"}


class ResultsStep(Step):
    def compose(self) -> ComposeResult:
        self.shown: Run | None = None
        self.drawing = Drawing()
        self.chart = Gallery(
            help="The arrow keys put a cursor on a curve and read out its place, interval and "
            "cutoff. Bands are pointwise. The legend gives each curve's area. With marks "
            "or locations, each index that you tick on the Analysis step brings its kind of curve.",
            id="roc",
        )
        self.tabs = Tabs(self._turned, self.chart)
        self.waiting = Prose("Results")
        self.tabs.display = False
        self.alert = Static(id="alert")
        yield self.alert
        yield self.waiting
        yield self.tabs

    async def sync(self) -> None:
        run = self.bench.session.run
        if run is None:
            self.waiting.show("Computing…")
        elif run is not self.shown:
            self.shown = run
            self.chart.offer(roc_charts(run.result))
            await self.tabs.fill(self._tabs(run))
        self.waiting.display, self.tabs.display = run is None, run is not None
        if (offer := self.offer_to_reverse("1 goes back; or go on.")) != self.alert.content:
            self.alert.update(offer)
        self.alert.display = bool(offer)

    def outdate(self) -> None:
        self.waiting.show("Reading…")
        self.waiting.display, self.tabs.display, self.alert.display = True, False, False
        focus_within(self)

    def on_resize(self) -> None:
        """The chart is as wide as its height makes square, and the tables get the rest."""
        width, height = self.size
        self.chart.styles.width = max(min(2 * height - 3, width // 2), 1)
        # In a narrow window the two take turns, by Tab.
        self.set_class(width < 56, "single")

    def _turned(self, name: str) -> None:
        self.chart.display = bool(self.chart.charts) and name in ("Summary", *_POINTS)

    def _tabs(self, run: Run) -> dict[str, Callable[[], Widget]]:
        session, result = self.bench.session, run.result
        tabs: dict[str, Callable[[], Widget]] = {
            "Summary": partial(Overview, result, session.set_aside)
        }
        left = [name for name, table in result.tables.items() if table.size]
        for title, (names, family) in _SHEETS.items():
            if held := [name for name in names if name in left]:
                tabs[title] = partial(Sheet, result, held, charts_named(result, family))
                left = [name for name in left if name not in held]
        tabs |= {labels.title(name): partial(Sheet, result, [name]) for name in left}
        points = contents.point_tables(result, self.drawing)
        tabs |= {
            title: partial(self._points, result, name)
            for title, name in _POINTS.items()
            if name in points
        }
        study = result.study
        if study and study.truth_scale == "binary" and study.time is None:
            tabs["Cutoffs"] = self._cutoffs
        if "fits" in result.tables:
            tabs["Models"] = self._models
        if len(session.runs) > 1:
            tabs["Runs"] = partial(Runs, session.runs, run, self.bench.restore)
        return tabs

    def _points(self, result: Result, name: str) -> Widget:
        return Points(result, name, self.chart, self.drawing, partial(setattr, self, "drawing"))

    def _cutoffs(self) -> Widget:
        from rocktui.tui.cutoffs import CutoffsTab

        session = self.bench.session
        assert session.opened.study
        settings = session.settings
        try:
            return CutoffsTab(session.opened.study, settings.level, settings.unverified)
        except InputError as error:
            where = "\n\nUnverified is an option of step 3." * (error.option == "unverified")
            return Prose("Cutoffs", f"{error}{where}")

    def _models(self) -> Widget:
        from rocktui.engine.model_comparison import compare_models

        study, settings = self.bench.session.opened.study, self.bench.session.settings
        assert study

        def sheet(result: Result) -> Iterable[Widget]:
            yield Sheet(result, ["models"])
            if result.notes:
                notes = "\n".join(f"! {note.message}" for note in result.notes)
                yield Prose("Notes", notes).add_class("notes")

        return Later(
            "Fitting every model",
            lambda progress: compare_models(study, settings, progress=progress),
            sheet,
        )

    def exports(self) -> list[Export]:
        if (run := self.bench.session.run) is None:
            return []
        drawing: dict[str, Any] = asdict(replace(self.drawing, bands=self.chart.bands))
        return result_exports("Results", run.result, **drawing)

    @property
    def methods(self) -> Iterable[str]:
        run = self.bench.session.run
        return run.result.methods if run else ()
