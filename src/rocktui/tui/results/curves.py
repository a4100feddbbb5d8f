"""The report layer's charts of a result, under titles for the screen."""

from rocktui.engine.result import Result
from rocktui.report.charts import charts_of
from rocktui.report.labels import index_title
from rocktui.tui.widgets.gallery import Charts

_TITLES = {
    "forest": "Plot of differences",
    "readers": "Each reader",
    "estimates": "Plot of estimates",
    "deviates": "Normal-deviate plot",
}


def charts_named(result: Result, family: str) -> Charts:
    """The charts `family` and `family:DETAIL`, where the detail is a reader or an index."""
    charts = {}
    for name, make in charts_of(result).items():
        base, _, detail = name.partition(":")
        if base == family:
            detail = detail and (f"reader {detail}" if base == "deviates" else index_title(detail))
            charts[", ".join(filter(None, [_TITLES[base], detail]))] = make
    return charts


def roc_charts(result: Result) -> Charts:
    """The curves of every kind: the main chart of each first, then those of its readers."""
    kinds = {curve.kind.lower().replace(" ", "-"): curve.kind for curve in result.curves}
    means = {curve.kind for curve in result.averages}
    charts = {}
    for name, make in sorted(charts_of(result).items(), key=lambda item: item[0] not in kinds):
        base, _, reader = name.partition(":")
        if kind := kinds.get(base.removesuffix("-readers")):
            which = "each reader" if base not in kinds else "mean of readers" * (kind in means)
            charts[", ".join(filter(None, [kind, f"reader {reader}" if reader else which]))] = make
    return charts
