"""Box plots of the ratings: whiskers at the range, a box at the quartiles, width by class size."""

import numpy as np

from rocktui.engine.arrays import Array, Floats
from rocktui.engine.result import Table
from rocktui.report.chart import Axis, Chart, Series, points, rectangles, segments

_FIGURES = ("minimum", "lower_quartile", "median", "upper_quartile", "maximum")


def _range(figures: Floats) -> tuple[float, float]:
    finite = figures[np.isfinite(figures)]
    return (finite.min(), finite.max()) if finite.size else (0, 1)


def _on_one_axis(figures: Floats, treatments: Array) -> tuple[Floats, Axis]:
    """If one treatment's scale would flatten another's boxes, each is scaled to its own range."""
    figures = np.where(np.isinf(figures), figures, np.clip(figures, -1e300, 1e300))
    low, high = _range(figures)
    names, which = np.unique(treatments, return_inverse=True)
    lows, highs = np.array([_range(figures[:, which == k]) for k in range(len(names))]).T
    spans = highs - lows
    if (spans[spans > 0] < (high - low) / 4).any():
        figures = (figures - lows[which]) / np.where(spans > 0, spans, 1)[which]
        ticks = ((0, "least"), (1, "greatest"))
        return figures, Axis("Rating, on each treatment's own scale", (-0.04, 1.04), ticks=ticks)
    margin = (high - low) / 25 or max(0.5, abs(low) / 25)
    return figures, Axis("Rating", (low - margin, high + margin))


def box_chart(boxes: Table) -> Chart:
    """From rows of the `boxes` table, the first on top. An infinite rating lies on the edge."""
    if not boxes.size:
        return Chart((), title="No ratings")
    figures, axis = _on_one_axis(np.array([boxes[n] for n in _FIGURES], float), boxes["treatment"])
    assert axis.limits
    figures = np.clip(figures, *axis.limits)
    halves = 0.36 * boxes["cases"] / max(boxes["cases"].max(), 1)
    reader = "reader {reader}" if np.char.isdigit(boxes["reader"].astype(str)).all() else "{reader}"
    title, form = "Range, quartiles and median", "{treatment}, " + reader
    if (boxes["reader"] == "1").all():
        form = "{treatment}"
    elif len(set(boxes["treatment"].tolist())) == 1:
        title, form = f"{boxes['treatment'][0]}: {title.lower()}", reader
    ticks, last = [], ""
    for place, row in enumerate(boxes.rows()):
        name = form.format(**row)
        ticks.append((place, row["truth"] if name == last else f"{name}: {row['truth']}"))
        last = name
    series = []
    for truth in dict.fromkeys(boxes["truth"].tolist()):
        rows = np.flatnonzero(boxes["truth"] == truth)
        (least, lower, median, upper, most), half = figures[:, rows], halves[rows]
        shapes = (
            segments([least, upper], rows, [lower, most], rows),
            segments([least, most], rows - half / 2, [least, most], rows + half / 2),
            rectangles(lower, rows - half, upper, rows + half),
            points(median, rows),
        )
        series.append(Series(str(truth), shapes))
    up = Axis("", (boxes.size - 0.5, -0.5), ticks=tuple(ticks))
    return Chart(tuple(series), axis, up, title, legend=False)
