"""Charts of estimates: forest plots, and each reader's values joined across treatments."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rocktui.engine.result import Result, Table
from rocktui.report.chart import Axis, Chart, Series, line, points, segments
from rocktui.report.labels import index_title

_NAMED_READERS = 8


def _labels(table: Table) -> list[str]:
    """What tells each row from the others."""
    keys = [
        key
        for key in ("run", "treatment", "reader", "subgroup", "horizon", "model")
        if key in table and len(set(table[key].tolist())) > 1
    ]
    if not keys and "first" not in table and "treatment" in table:
        keys = ["treatment"]

    def label(row: dict[str, object]) -> str:
        pair = [f"{row['first']} − {row['second']}"] if "first" in row else []
        named = [
            f"{key} {row[key]}" if key in ("reader", "horizon") else str(row[key])
            for key in keys
            if row[key] == row[key] != ""  # Neither NaN nor empty.
        ]
        return ", ".join(pair + named)

    return list(map(label, table.rows()))


def forest_chart(table: Table, label: str, title: str, guides: tuple[float, ...] = ()) -> Chart:
    """A row for each `estimate`, with a line from `lower` to `upper`."""
    rows = np.arange(table.size)
    shapes = (
        segments(table["lower"], rows, table["upper"], rows),
        points(table["estimate"], rows),
    )
    return Chart(
        (Series("", shapes),),
        Axis(label),
        Axis("", (table.size - 0.5, -0.5), ticks=tuple(enumerate(_labels(table)))),
        title,
        x_guides=guides,
    )


def reader_chart(estimates: Table, means: Table, label: str) -> Chart:
    """A line for each reader across the treatments, and the treatments' means with intervals."""
    labels = _labels(Table((k, v) for k, v in estimates.items() if k != "reader"))
    places = {name: place for place, name in enumerate(dict.fromkeys(labels))}
    across = np.array([places[name] for name in labels])
    readers = list(dict.fromkeys(estimates["reader"].tolist()))
    named = len(readers) < _NAMED_READERS
    series = []
    for place, reader in enumerate(readers):
        own = estimates["reader"] == reader
        x, y = across[own], estimates["estimate"][own]
        shapes = (line(x, y, faint=not named), points(x, y))
        name = f"reader {reader}" if named else "" if place else "readers"
        series.append(Series(name, shapes, look=place if named else 0))
    if means.size:
        # Beside the readers' markers rather than on top of them.
        x = np.array([places.get(name, np.nan) for name in _labels(means)], float)
        x += np.where(x == 0, -0.12, 0.12)
        shapes = (segments(x, means["lower"], x, means["upper"]), points(x, means["estimate"]))
        series.append(Series("mean", shapes, look=len(readers) if named else 2, colour="grey"))
    ticks = tuple((place, name) for name, place in places.items())
    return Chart(
        tuple(series), Axis("", (-0.4, len(places) - 0.6), ticks=ticks), Axis(label), "Each reader"
    )


def estimate_charts(result: Result) -> dict[str, Callable[[], Chart]]:
    """`forest`, `readers` and `estimates`; for each index after the first, `forest:INDEX` etc."""
    charts: dict[str, Callable[[], Chart]] = {}
    level = f"{100 * getattr(result.settings, 'level', 0.95):g}% confidence intervals"
    margin = getattr(result.settings, "margin", None)

    def rows(name: str, index: str) -> Table:
        table = result.tables.get(name, Table())
        return table.where(index=index) if "index" in table else Table()

    indices = result.tables.get("estimates", Table()).get("index", np.empty(0))
    for place, index in enumerate(dict.fromkeys(indices.tolist())):
        end, label = f":{index}" if place else "", index_title(index)
        estimates, means = rows("estimates", index), rows("means", index)
        if (differences := rows("differences", index)).size:
            worse = 1 if index.startswith("fpf-at-tpf") else -1
            guides = (0.0, worse * margin) if margin else (0.0,)
            title = f"Differences, with {level}"
            charts[f"forest{end}"] = partial(forest_chart, differences, label, title, guides)
        if len(set(estimates["reader"].tolist())) > 1:
            charts[f"readers{end}"] = partial(reader_chart, estimates, means, label)
        charts[f"estimates{end}"] = partial(
            forest_chart, estimates, label, f"Estimates, with {level}"
        )
    return charts
