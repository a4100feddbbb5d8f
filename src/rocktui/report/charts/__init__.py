"""The charts of each kind of result, by name. Each is built only when it is called for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import cycle

from rocktui.engine.errors import InputError, listing
from rocktui.engine.result import Result
from rocktui.report.chart import LINES, Chart
from rocktui.report.charts.boxes import box_chart
from rocktui.report.charts.curves import curve_charts
from rocktui.report.charts.estimates import estimate_charts
from rocktui.report.options import Drawing

_MODULES = {"cutoffs": "cutoffs", "size": "planning"}


def charts_of(result: Result, drawing: Drawing | None = None) -> dict[str, Callable[[], Chart]]:
    """The first is the result's main chart. A name with a colon is a detail of the one without."""
    if module := _MODULES.get(result.command.split()[0]):
        return import_module(f"rocktui.report.charts.{module}").charts_of(result)
    charts = curve_charts(result, (drawing or Drawing()).bands) | estimate_charts(result)
    if result.study is not None:
        charts["boxes"] = partial(_boxes, result)
        for name in result.study.treatments if len(result.study.treatments) > 1 else ():
            charts[f"boxes:{name}"] = partial(_boxes, result, treatment=name)
    return charts


def _boxes(result: Result, **only: str) -> Chart:
    from rocktui.engine.summary import inspect

    if "boxes" not in result.tables and result.study is not None:
        result = inspect(result.study)
    return box_chart(result.tables["boxes"].where(**only))


def chart_named(
    result: Result,
    name: str | None,
    drawing: Drawing | None = None,
    title: str | None = None,
    markers: bool = True,
) -> Chart:
    """The chart of that name, or the main one. Without markers, lines differ by their dashes."""
    if not (charts := charts_of(result, drawing)):
        raise InputError("This result has no chart.", "Save its tables instead.", option="charts")
    if name is not None and name not in charts:
        raise InputError(
            f"This result has no chart {name!r}.",
            f"Choose from {listing(sorted(charts, key=lambda each: ':' in each), 20)}.",
            option="charts",
        )
    chart = charts[name or next(iter(charts))]()
    if not markers:
        series = (replace(s, line=line) for s, line in zip(chart.series, cycle(LINES)))
        chart = replace(chart, series=tuple(series), points=False)
    return chart if title is None else replace(chart, title=title)
