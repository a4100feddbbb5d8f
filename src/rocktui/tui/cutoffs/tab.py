"""The explorer's panels and keys."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from rocktui.engine.arrays import Progress
from rocktui.engine.cutoffs.report import CutoffReport, cutoffs, overview
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.errors import InputError
from rocktui.engine.result import Result
from rocktui.engine.study import Study
from rocktui.report import labels
from rocktui.report.chart import Chart
from rocktui.report.command import command_for
from rocktui.report.tables import cell
from rocktui.tui import keys
from rocktui.tui.cutoffs.explorer import Explorer
from rocktui.tui.cutoffs.readouts import Readout, caveats, count_rows, measure_rows, standing
from rocktui.tui.cutoffs.table import PAUSE, CutoffTable
from rocktui.tui.widgets.chart import ChartView
from rocktui.tui.widgets.dialogs import Adjuster, Picker, Prompt, Reader
from rocktui.tui.widgets.exports import Export, result_exports
from rocktui.tui.widgets.form import Form
from rocktui.tui.widgets.job import Job
from rocktui.tui.widgets.lines import Hinted
from rocktui.tui.widgets.menu import Item

_CHARTS = {
    "dots": "Dot histogram",
    "rates": "Sensitivity and specificity",
    "ratios": "Likelihood ratios",
    "costs": "Cutoff against cost ratio",
    "post-test": "Post-test probability",
    "precision-recall": "Precision and recall",
}
_UNLISTED = ("rows", "unverified")
_HELP = (
    "Move the cutoff, and the charts, the 2×2 table and the measures follow. Predictive values "
    "hold at the pre-test probability, which is the sample's prevalence until you give one."
)


class SmallChart(ChartView, inherit_bindings=False):
    """In a low panel the axes' labels give their rows to the drawing. A saved figure has them."""

    BINDINGS = keys.unlisted(keys.CHART)  # The footer's room goes to the cutoff's keys.

    def _on_screen(self) -> Chart:
        chart = super()._on_screen()
        if self.size.height >= 14:
            return chart
        x = chart.x if chart.x.scale == "log" else replace(chart.x, label="")
        return replace(chart, x=x, y=replace(chart.y, label=""))


class CutoffsTab(Vertical):
    """The charts and a table share the top of a short screen; a tall one shows both.

    Raises InputError for a study that has no cutoffs.
    """

    BINDINGS = keys.CUTOFFS

    def __init__(self, study: Study, level: float = 0.95, unverified: str | None = None) -> None:
        super().__init__()
        self.study, self.help = study, _HELP
        self.settings = CutoffSettings(
            level=level, unverified="drop" if unverified == "drop" else None
        )
        self.explorer = Explorer(study, self.settings)
        self.report: CutoffReport | None = None
        self._moved_at = 0.0
        self.chart_name = "dots"
        self.chart = SmallChart(picked=self._clicked, id="cutoff-chart")
        self.roc = SmallChart(id="cutoff-roc")
        self.table = CutoffTable(self.explorer, self._row_picked)
        self.counts = Readout(
            help="After + and After - are the probabilities of the condition after each result.",
            id="cutoff-counts",
        )
        self.measures = Readout(
            help="Accuracy and the last three rates are shares of all the sample's cases.",
            id="cutoff-measures",
        )
        self.counts.border_subtitle = "b best · v view · m more"
        self.job = Job()

    def compose(self) -> ComposeResult:
        yield Horizontal(self.chart, self.roc, id="cutoff-charts")
        yield self.table
        yield Horizontal(self.counts, self.measures, id="cutoff-readouts")
        yield self.job

    def on_mount(self) -> None:
        self._curve_changed()
        self._start_report()

    def _apply(self, settings: CutoffSettings) -> None:
        self.explorer.change(settings)
        self.settings, self.report = settings, None
        self.job.cancel()
        self._curve_changed()
        self._start_report()

    def _start_report(self) -> None:
        def done(report: CutoffReport) -> None:
            self.report = report
            if not self.table.of_cutoffs:
                self.table.fill(report)
            self.post_message(Hinted())

        def work(settings: CutoffSettings, progress: Progress) -> CutoffReport:
            def politely(stage: str, fraction: float) -> None:
                # Threads share one interpreter, so this one rests while the cutoff is moving.
                while time.monotonic() < self._moved_at + 2 * PAUSE:
                    time.sleep(PAUSE)
                progress(stage, fraction)

            return overview(self.study, settings, politely)

        if self.report is None and not self.job.running:
            self.job.start("Checking the best cutoffs", partial(work, self.settings), done)

    def _curve_changed(self) -> None:
        self.measures.border_subtitle = caveats(self.explorer)
        self.table.fill(self.report)
        self._follow()

    def _follow(self) -> None:
        explorer = self.explorer
        count = len(explorer.places)
        which = f" ({explorer.curve + 1} of {count})" if count > 1 else ""
        title = f"{_CHARTS[self.chart_name]}: {explorer.name}{which}"
        self.chart.show(explorer.chart(self.chart_name), title)
        self.roc.show(
            replace(explorer.chart("roc"), legend=False), f"ROC, AUC {explorer.sweep.auc:.3f}"
        )
        rule = f"{explorer.sweep.rule} {cell('cutoff', explorer.cutoff)}"
        self.counts.show(f"Positive if {rule}", count_rows(explorer))
        self.measures.show(
            f"Measures, with {100 * self.settings.level:g}% CI", measure_rows(explorer)
        )
        self.post_message(Hinted())
        self._moved_at = time.monotonic()
        self.table.follow()

    def hint(self) -> str:
        return standing(self.explorer, self.report)

    @property
    def methods(self) -> list[str]:
        return list(self.report.methods) if self.report else []

    def exports(self) -> list[Export]:
        """The whole report is made only when it is saved."""
        study, settings = self.study, self.settings

        def save(place: int, path: Path, force: bool) -> None:
            result_exports("Cutoffs", cutoffs(study, settings))[place].save(path, force=force)

        offered = result_exports("Cutoffs", Result({}, (), settings, "cutoffs", study))
        return [each._replace(save=partial(save, place)) for place, each in enumerate(offered)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "curve" or len(self.explorer.places) > 1

    def _moved(self, move: Callable[[Explorer], object]) -> None:
        move(self.explorer)
        self._follow()

    def _clicked(self, x: float, y: float) -> None:
        if self.chart_name in ("dots", "rates", "ratios"):
            self._moved(lambda explorer: explorer.go(explorer.sweep.row(x)))

    def _row_picked(self, row: int) -> None:
        if self.table.of_cutoffs:
            self._moved(lambda explorer: explorer.go(row))

    def action_shift(self, by: int, parts: int) -> None:
        self._moved(lambda explorer: explorer.move(by, parts))

    def action_best(self) -> None:
        self._moved(Explorer.next_best)

    def action_curve(self, by: int) -> None:
        self.explorer.open(self.explorer.curve + by)
        self._curve_changed()

    def action_place(self) -> None:
        def accept(text: str) -> None:
            [(_, cutoff)] = CutoffSettings(cutoffs=(text,)).fixed()
            self._moved(lambda explorer: explorer.place(cutoff))

        self.app.push_screen(Prompt("Cutoff", "", accept, "Any value on the ratings' scale."))

    def _change(self, name: str, value: object) -> None:
        self._apply(CutoffSettings.of(self.settings, **{name: value}))

    def action_edit(self, name: str, title: str) -> None:
        now = getattr(self.settings, name)
        help = next(each.help for each in self.settings.declared() if each.name == name)
        text = "" if now is None else f"{now:.12g}"
        self.app.push_screen(Prompt(title, text, lambda new: self._change(name, new or None), help))

    def action_options(self) -> None:
        def changed(settings: CutoffSettings) -> None:
            try:
                self._apply(settings)
            except InputError:
                form.update(self.settings)
                raise

        names = [each.name for each in self.settings.declared() if each.name not in _UNLISTED]
        form = Form("", self.settings, changed, names)
        form.labels = {"sensitivity": "Required sensitivity", "specificity": "Required specificity"}
        form.labels |= {"pretest": "Pre-test probability", "cutoffs": "Fixed cutoffs"}
        self.app.push_screen(Adjuster("Cutoff options", form))

    def action_view(self) -> None:
        self._start_report()
        tables = ["cutoffs", *(self.report.tables if self.report else ["summary", "best", "costs"])]
        items = [Item(t, "chart", act=partial(self.show_chart, n)) for n, t in _CHARTS.items()]
        items += [Item(labels.title(n), "table", act=partial(self.show_table, n)) for n in tables]
        items.append(Item("Notes, methods and command", "text", act=self._show_notes))
        self.app.push_screen(Picker("View", items))

    def show_chart(self, name: str) -> None:
        self.chart_name = name
        self.chart.action_whole()
        self.remove_class("-table")
        self._follow()
        self.screen.set_focus(self.chart)

    def show_table(self, name: str) -> None:
        self.table.table_name = name
        self.add_class("-table")
        self.table.fill(self.report)
        self._follow()
        self.screen.set_focus(self.table)

    def _show_notes(self) -> None:
        notes = [note.message for note in self.report.notes] if self.report else ["Not ready yet."]
        command = command_for("cutoffs", self.study.source, self.settings)
        self.app.push_screen(
            Reader("Notes", "\n\n".join([*notes, " ".join(self.methods), command]))
        )
