"""The session's runs side by side."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from rocktui.engine.result import Table
from rocktui.report.chart import Chart
from rocktui.tui.results.curves import roc_charts
from rocktui.tui.results.overview import main_table
from rocktui.tui.results.sheets import table_view
from rocktui.tui.session import Run
from rocktui.tui.widgets.gallery import Gallery
from rocktui.tui.widgets.menu import RADIO, Item, Menu

_COLUMNS = ("treatment", "subgroup", "horizon", "index", "estimate", "se", "lower", "upper")


def side_by_side(runs: Sequence[Run]) -> Table:
    """Every run's main estimates, with those of one treatment and index together."""
    parts = []
    for run in runs:
        main = main_table(run.result)[1]
        parts.append(Table.of(run=run.name, **{key: main[key] for key in _COLUMNS if key in main}))
    table = Table.join(parts)
    pairs = list(zip(table["index"].tolist(), table["treatment"].tolist(), strict=True))
    place = {pair: i for i, pair in enumerate(dict.fromkeys(pairs))}
    return table.take(np.argsort([place[pair] for pair in pairs], kind="stable"))


def _choices(run: Run, runs: Sequence[Run]) -> str:
    """What sets a run apart, beside its model."""
    words = run.opened.reading.arguments() + replace(run.settings, model="empirical").arguments()
    if any(other.opened.path != run.opened.path for other in runs):
        words.insert(0, Path(run.opened.path or "").name)
    return " ".join(words)


def _overlay(charts: dict[str, Callable[[], Chart]]) -> Chart:
    drawn = {name: make() for name, make in charts.items()}
    series = (
        replace(each, name=f"{name}: {each.name}" if len(chart.series) > 1 else name)
        for name, chart in drawn.items()
        for each in chart.series
    )
    return replace(next(iter(drawn.values())), series=tuple(series), points=False)


class Runs(Vertical):
    help = (
        "The runs of this sitting, with their estimates and curves together. Space on a run "
        "brings back its data and choices."
    )

    def __init__(self, runs: Sequence[Run], current: Run, restore: Callable[[Run], object]) -> None:
        super().__init__()
        self.runs, self.current, self.restore = runs, current, restore

    def compose(self) -> ComposeResult:
        menu = Menu("Runs")
        menu.show(
            Item(
                run.name,
                _choices(run, self.runs),
                run.command,
                assumed=True,
                mark=RADIO[run is self.current],
                act=partial(self.restore, run),
            )
            for run in self.runs
        )
        menu.cursor = list(self.runs).index(self.current)
        charts: dict[str, dict[str, Callable[[], Chart]]] = {}
        for run in self.runs:
            for title, make in roc_charts(run.result).items():
                charts.setdefault(title, {})[run.name] = make
        shared = sorted(charts, key=lambda title: -len(charts[title]))
        with Horizontal():
            if shared:
                yield Gallery({title: partial(_overlay, charts[title]) for title in shared})
            with Vertical():
                menu.styles.height = len(self.runs) + 2
                yield menu
                yield table_view(self.current.result, "side_by_side", side_by_side(self.runs))
