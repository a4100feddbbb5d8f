"""Power, or the width of an interval, against the number of cases."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rocktui.engine.result import Result, Table
from rocktui.report.chart import Axis, Chart, Cursor, Series, line, points, segments

_MOST_TESTS = 8


def charts_of(result: Result) -> dict[str, Callable[[], Chart]]:
    if "power_curve" not in result.tables:
        return {"power": partial(_simulated, result.tables["size"])}
    columns = [name for name in ("power", "width") if name in result.tables["power_curve"]]
    return {name: partial(_by_formula, result, name) for name in columns}


def _by_formula(result: Result, column: str) -> Chart:
    """A line for each variance formula or number of readers. The plan itself is marked."""
    table, size = result.tables["power_curve"], result.tables["size"]
    key = "variance" if "variance" in table else "readers"
    series = []
    for value in dict.fromkeys(table[key].tolist()):
        own = table.where(**{key: value})
        name = value if key == "variance" else f"{value} readers"
        series.append(Series(name, (line(own["cases"], own[column]),)))
    goal = getattr(result.settings, column)
    x, y = size["cases"][0], size[column][0]
    top = 1 if column == "power" else 2.5 * max(y, goal or 0)
    title = "Power" if column == "power" else "Interval width"
    return Chart(
        tuple(series),
        Axis("Cases", (0, table["cases"].max())),
        Axis(title, (0, top)),
        f"{title} against cases",
        y_guides=(goal,) if goal else (),
        cursor=Cursor(x, y) if size.size == 1 and np.isfinite(y) else None,
    )


def _simulated(table: Table) -> Chart:
    """The first few tests with their intervals; those against chance only if there is no other."""
    every = dict.fromkeys(zip(table["test"].tolist(), table["index"].tolist(), strict=True))
    tests = [each for each in every if not each[0].endswith("against chance")] or list(every)
    several = len({index for _, index in tests}) > 1
    series = []
    for test, index in tests[:_MOST_TESTS]:
        own = table.where(test=test, index=index)
        x, y = own.get("cases", np.ones(own.size)), own["power"]
        shapes = line(x, y), segments(x, own["lower"], x, own["upper"]), points(x, y)
        series.append(Series(f"{test}, {index}" if several else test, shapes))
    across = Axis("Cases", (0, 1.1 * table["cases"].max())) if "cases" in table else Axis()
    return Chart(tuple(series), across, Axis("Power", (0, 1)), "Simulated power against cases")
