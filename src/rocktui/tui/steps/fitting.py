"""Step 2: the approach and the model, with the curves that they give."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical

from rocktui.engine.analysis import analyze
from rocktui.engine.catalog import MODELS
from rocktui.engine.errors import InputError
from rocktui.engine.result import Result
from rocktui.engine.settings import Settings
from rocktui.tui.results.curves import roc_charts
from rocktui.tui.steps.step import Step
from rocktui.tui.widgets.chart import ChartView
from rocktui.tui.widgets.form import Form
from rocktui.tui.widgets.job import Job
from rocktui.tui.widgets.menu import RADIO, Item, Menu

_FORM = ("categories", "fill_empty")
MAX_PREVIEWED = 50_000
"""Ratings. Beyond that, a fit for every press of an arrow key would keep the machine busy."""


class FittingStep(Step):
    OPTIONS = ("model", *_FORM)
    help = (
        "A non-parametric curve joins the observed points. A semi-parametric one is fitted to the "
        "order of the ratings, and a parametric one to their values. Choose the model for what you "
        "know of the data, not for the area that it gives."
    )

    def compose(self) -> ComposeResult:
        session = self.bench.session
        self.models = Menu("Model", radio=True, id="models")
        self.form = Form("Options", session.settings, self.bench.edit, _FORM)
        self.chart, self.job = ChartView("Preview"), Job()
        self._previewed: object = None
        yield Vertical(self.models, self.form)
        yield self.chart
        yield self.job

    def _items(self) -> Iterator[Item]:
        session = self.bench.session
        reasons = session.reasons["model"]
        for approach in dict.fromkeys(entry.approach for entry in MODELS.values()):
            yield Item(approach.capitalize(), heading=True)
            for name, entry in MODELS.items():
                if entry.approach == approach and not (reasons[name] and entry.load().located):
                    yield Item(
                        entry.title,
                        help=entry.help,
                        reason=reasons[name],
                        mark=RADIO[name == session.settings.model],
                        act=partial(self.bench.choose, model=name),
                    )

    async def sync(self) -> None:
        session = self.bench.session
        self.models.show(self._items())
        self.form.reasons = session.reasons
        self.form.update(session.settings)
        study = session.opened.study
        settings = replace(
            Settings(uncertainty="none"),
            **{
                name: getattr(session.settings, name)
                for name in (*self.OPTIONS, "unverified", "horizons", "missing")
            },
        )
        if study is None or self._previewed == (study, settings):
            return
        self._previewed = (study, settings)
        if study.ratings.size > MAX_PREVIEWED:
            self.chart.say("A study this large has no preview. Enter goes on.")
            return
        self.chart.border_subtitle = "fitting…"
        self.job.start(
            "Fitting",
            lambda progress: analyze(study, settings, progress=progress),
            self._show,
            self._failed,
            cancelled=self._cancelled,
        )

    def _show(self, result: Result) -> None:
        self.chart.border_subtitle = ""
        if charts := roc_charts(result):
            title = f"Preview: {MODELS[self.bench.session.settings.model].title}"
            self.chart.show(next(iter(charts.values()))(), title)
        else:
            self.chart.say("This kind of truth has indices but no curve.")

    def _failed(self, error: InputError) -> None:
        self.chart.border_subtitle = ""
        self.chart.say(f"No preview yet. {error.problem}")

    def _cancelled(self) -> None:
        self._previewed, self.chart.border_subtitle = None, ""
        self.chart.say("")

    def leave(self) -> None:
        self.job.cancel()

    def settle(self, error: InputError) -> bool:
        if error.option in _FORM:
            self.form.edit(error.option, str(error))
        return error.option in _FORM
