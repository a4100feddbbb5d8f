"""Where the cutoff stands, and what is seen there. A move costs the same at any number of cases."""

from dataclasses import replace
from typing import Any

import numpy as np

from rocktui.engine.cutoffs.choices import check, choices, curves, foremost
from rocktui.engine.cutoffs.measures import measures, post_test
from rocktui.engine.cutoffs.notes import curve_name
from rocktui.engine.cutoffs.report import at_rows, in_units
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.cutoffs.sweep import Sweep
from rocktui.engine.result import Table
from rocktui.engine.study import Study
from rocktui.report.chart import Chart, Cursor
from rocktui.report.charts.cutoffs import CHARTS, Marked, onto


def _sideways(chart: Chart) -> Chart:
    """Ratings run along the screen, as the arrow keys do."""
    series = tuple(
        replace(each, shapes=tuple(replace(shape, x=shape.y, y=shape.x) for shape in each.shapes))
        for each in chart.series
    )
    return replace(chart, series=series, x=chart.y, y=chart.x)


class Explorer:
    """Raises InputError for a study that has no cutoffs, or settings that do not fit it."""

    def __init__(self, study: Study, settings: CutoffSettings) -> None:
        check(study, settings)
        self.study, self.settings, self.places = study, settings, curves(study)
        self.open(0)

    def open(self, curve: int) -> None:
        self.curve = curve % len(self.places)
        self.sweep = Sweep.of(self.study, *self.places[self.curve])
        self.name = curve_name(self.study, self.sweep.place)
        self._choose()
        self._go_to_foremost()

    def _choose(self) -> None:
        self.choices = choices(self.study, self.sweep, self.settings)
        self._charts: dict[str, Chart] = {}

    def _go_to_foremost(self) -> None:
        choice = foremost(self.choices)
        self.place(choice.cutoffs[0] if choice else self.sweep.cutoffs(0).item())

    def change(self, settings: CutoffSettings) -> None:
        """The cutoff goes to what a new criterion picks, and otherwise keeps its split."""
        check(self.study, settings)
        old, self.settings, following = self.settings, settings, "cost" in self.criteria()
        self._choose()
        asked = {"cost_ratio": "cost", "cutoffs": "fixed"}
        asked |= {name: name for name in ("sensitivity", "specificity")}
        new = [name for key, name in asked.items() if getattr(old, key) != getattr(settings, key)]
        new += ["cost"] * (following and old.pretest != settings.pretest)
        if choice := foremost([choice for choice in self.choices if choice.name in new]):
            self.place(choice.cutoffs[0])
        elif old.midpoints != settings.midpoints:
            self.go(self.row)
        else:
            self.place(self.cutoff)

    def place(self, cutoff: float) -> None:
        self.cutoff, self.row = float(cutoff), self.sweep.row(cutoff)
        self._measured = measures(self.sweep, [self.row], self.settings, full=True)

    def go(self, row: int) -> None:
        row = min(max(row, 0), self.sweep.size - 1)
        self.place(self.sweep.cutoffs(row, self.settings.midpoints).item())

    def move(self, by: int, parts: int = 0) -> None:
        """Up the rating scale by single values, or by so many `parts` of them all."""
        stride = max(self.sweep.size // parts, 1) if parts else 1
        self.go(self.row + self.sweep.sign * by * stride)

    def next_best(self) -> None:
        """To the next cutoff that some criterion singles out, round and round."""
        marks = np.concatenate([choice.cutoffs for choice in self.choices])
        if marks.size:
            higher = marks[marks > self.cutoff]
            self.place((higher if higher.size else marks).min())

    def criteria(self) -> list[str]:
        """Those that single out the present split of the cases."""
        return [choice.name for choice in self.choices if self.row in choice.rows]

    def measured(self) -> dict[str, Any]:
        return next(in_units(Table(self._measured), self.settings).rows())

    def window(self, start: int, stop: int) -> Table:
        return in_units(at_rows(self.sweep, np.arange(start, stop), self.settings), self.settings)

    def chart(self, name: str) -> Chart:
        """Only the cursor differs from one cutoff to the next, so the drawing is reused."""
        curve = Marked(self.sweep, self.name, classes=self.study.labels)
        if name == "post-test":
            chart = CHARTS[name]([curve._replace(cutoffs=np.array([self.cutoff]))], self.settings)
        elif name in self._charts:
            chart = self._charts[name]
        else:
            chart = CHARTS[name]([curve], self.settings)
            chart = self._charts[name] = _sideways(chart) if name == "dots" else chart
        return replace(chart, cursor=self._cursor(name, chart))

    def _cursor(self, name: str, chart: Chart) -> Cursor:
        now, across = next(self._measured.rows()), float(onto(chart.x, self.cutoff))
        pretest = self.settings.pretest or self.sweep.prevalence
        low, high = (float(post_test(pretest, now[k])) for k in ("lr_negative", "lr_positive"))
        return {
            "dots": Cursor(across, 0.5, -0.5, 1.5),
            "roc": Cursor(now["fpf"], now["sensitivity"]),
            "rates": Cursor(across, now["sensitivity"], 0, 1),
            "ratios": Cursor(across, 1, 1e-12, 1e12),
            "costs": Cursor(self.settings.cost_ratio or 1, float(onto(chart.y, self.cutoff))),
            "post-test": Cursor(pretest, high, low, high),
            "precision-recall": Cursor(now["sensitivity"], now["ppv"]),
        }[name]
