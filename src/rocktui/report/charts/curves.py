"""ROC curves and their kin: empirical points, fitted lines, bands, and the normal-deviate plot."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from rocktui.engine.curve import Curve
from rocktui.engine.result import Result
from rocktui.report.chart import Axis, Chart, Series, Shape, band, line, points, segments
from rocktui.report.geometry import scales, thinned

_FPF, _TPF = "False positive fraction", "True positive fraction"
_AXES = {
    "AFROC": (_FPF, "Lesion localization fraction"),
    "wAFROC": (_FPF, "Weighted lesion fraction"),
    "LROC": (_FPF, "Correct localization fraction"),
    "FROC": ("False marks per image", "Lesion localization fraction"),
}
_FEW = 20
"""An empirical line with more points than this gets no markers."""

# Tracing a curve is the costly part of a chart, and the screens rebuild charts at every key.
_shapes: WeakKeyDictionary[Curve, dict[str, tuple[Shape, ...]]] = WeakKeyDictionary()


def _line(curve: Curve) -> tuple[Shape, ...]:
    seen = curve.points()
    fpf, tpf = seen["fpf"], seen["tpf"]
    inner = slice(1, -1 if seen.size and min(fpf[-1], tpf[-1]) >= 1 - 1e-12 else None)
    marks = (points(fpf[inner], tpf[inner]),) if seen.size else ()
    if curve.fitted or not seen.size:
        traced = curve.trace(201)
        return line(traced["fpf"], traced["tpf"]), *marks
    # Unmarked lesions and cases leave an AFROC curve short of the corner that its area counts to.
    rest = (segments(fpf[-1], tpf[-1], 1, 1, faint=True),) if "AFROC" in curve.kind else ()
    return line(fpf, tpf), *rest, *(marks if seen.size <= _FEW else ())


def _band(curve: Curve, bands: str) -> tuple[Shape, ...]:
    # Denser at both ends, where curves bend and normal-deviate axes stretch.
    shares = np.sin(np.linspace(0, np.pi / 2, 101)) ** 2
    if bands == "vertical":
        at = curve.at_fpf(shares * curve.width)
        return (band(at["fpf"], at["lower"], at["fpf"], at["upper"]),)
    at = curve.at_tpf(shares)
    return (band(at["lower"], at["tpf"], at["upper"], at["tpf"]),)


def _remembered(curve: Curve, what: str) -> tuple[Shape, ...]:
    known = _shapes.setdefault(curve, {"none": ()})
    if what not in known:
        known[what] = _line(curve) if what == "line" else _band(curve, what)
    return known[what]


def curve_series(curve: Curve, look: int | None = None) -> Series:
    area = "" if np.isnan(curve.area) else f"{curve.area:.3f}"
    return Series(curve.name, _remembered(curve, "line"), area, look, curve=curve)


def curve_chart(curves: Sequence[Curve], bands: str = "none") -> Chart:
    """Curves of one kind, a series each."""
    kind = curves[0].kind if curves else "ROC"
    across, up = _AXES.get(kind, (_FPF, _TPF))
    averaged = bool(curves) and not any(curve.reader for curve in curves)
    chart = Chart(
        tuple(map(curve_series, curves)),
        Axis(across, (0, max((curve.width for curve in curves), default=1))),
        Axis(up, (0, 1)),
        f"{kind}, mean of readers" if averaged else kind,
        square=True,
        diagonal=kind not in _AXES,
        notes="AUC" if kind == "ROC" else "Area",
    )
    return with_bands(chart, bands)


def with_bands(chart: Chart, bands: str) -> Chart:
    """The chart with `vertical` or `horizontal` pointwise bands about its curves, or `none`."""

    def banded(series: Series) -> Series:
        if series.curve is None:
            return series
        kept = tuple(shape for shape in series.shapes if shape.kind != "band")
        added = () if series.hidden else _remembered(series.curve, bands)
        return replace(series, shapes=added + kept)

    return replace(chart, series=tuple(map(banded, chart.series)))


def deviate_chart(curves: Sequence[Curve], bands: str = "none") -> Chart:
    """On these axes a binormal curve is a straight line, with intercept a and slope b."""
    chart = curve_chart(curves, bands)
    axes = [Axis(axis.label, (0.001, 0.999), "probit") for axis in (chart.x, chart.y)]
    return replace(chart, x=axes[0], y=axes[1], title=f"{chart.title}, on normal-deviate axes")


def panel_chart(curves: Sequence[Curve], averages: Sequence[Curve]) -> Chart:
    """Every reader's curve: faint about each treatment's mean, or named if there is one mean."""
    chart = curve_chart(curves if len(averages) == 1 else averages)
    title = f"{curves[0].kind}, each reader"
    if len(averages) == 1:
        bare = tuple(replace(series, shapes=series.shapes[:1]) for series in chart.series)
        return replace(chart, series=bare, title=title)

    x, y = scales(chart)

    def with_readers(series: Series, mean: Curve) -> Series:
        own = [c for c in curves if (c.treatment, c.part) == (mean.treatment, mean.part)]
        # One shape for all, thinned once, is much quicker to draw than fifty.
        paths = [thinned(_remembered(curve, "line")[0], x, y, 600, 600) for curve in own]
        across, up = np.concatenate([np.r_[path, [[np.nan] * 2]] for path in paths]).T
        faint = line(x.value(across), y.value(up), faint=True)
        return replace(series, shapes=(faint, *series.shapes))

    series = tuple(map(with_readers, chart.series, averages))
    return replace(chart, series=series, title=f"{title} and their mean")


def curve_charts(result: Result, bands: str) -> dict[str, Callable[[], Chart]]:
    """For each kind of curve: `roc`, and in a reader study `roc-readers` and `roc:READER`."""
    charts: dict[str, Callable[[], Chart]] = {}
    for kind in dict.fromkeys(curve.kind for curve in result.curves):
        name = kind.lower().replace(" ", "-")
        curves = [curve for curve in result.curves if curve.kind == kind]
        means = [curve for curve in result.averages if curve.kind == kind]
        # A treatment with one reader has no mean, and stands for itself.
        pooled = {mean.treatment for mean in means}
        main = means + [curve for curve in curves if curve.treatment not in pooled]
        charts[name] = partial(curve_chart, main, bands)
        if means:
            charts[f"{name}-readers"] = partial(panel_chart, curves, main)
        if kind == "ROC":
            charts["deviates"] = partial(deviate_chart, main, bands)
        for reader in dict.fromkeys(curve.reader for curve in curves if means):
            own = [curve for curve in curves if curve.reader == reader]
            charts[f"{name}:{reader}"] = partial(curve_chart, own, bands)
            if kind == "ROC":
                charts[f"deviates:{reader}"] = partial(deviate_chart, own, bands)
    return charts
