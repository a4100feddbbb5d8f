"""The charts of a cutoff report. Each takes any number of curves with their marked cutoffs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.cutoffs.choices import foremost
from rocktui.engine.cutoffs.criteria import cost_ranges
from rocktui.engine.cutoffs.measures import average_precision, post_test, precision
from rocktui.engine.cutoffs.notes import curve_name
from rocktui.engine.cutoffs.report import CutoffReport
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.cutoffs.sweep import Sweep
from rocktui.report.chart import (
    Axis,
    Chart,
    Series,
    Shape,
    line,
    points,
    segments,
    steps,
)
from rocktui.report.geometry import scales
from rocktui.report.tables import cell

_POINTS = 2000
_DOTS = 600
_BINS = 50
_MOST_MARKS = 20
_MOST_SIDE_BY_SIDE = 4
_FAR = 1e150


class Marked(NamedTuple):
    sweep: Sweep
    name: str
    cutoffs: Floats = np.empty(0)
    why: str = ""
    """The criterion that singled the cutoffs out."""
    classes: tuple[str, ...] = ("negative", "positive")

    @property
    def rows(self) -> Ints:
        return np.searchsorted(self.sweep.values, self.sweep.sign * self.cutoffs)

    @property
    def rule(self) -> str:
        """The first cutoff as it is applied."""
        return f"{self.sweep.rule} {cell('cutoff', self.cutoffs[0])}" if self.cutoffs.size else ""


Curves = Sequence[Marked]


def _rates(sweep: Sweep, rows: Ints | slice) -> tuple[Floats, Floats]:
    return sweep.fp[rows] / sweep.negatives, sweep.tp[rows] / sweep.positives


def _named(curves: Curves, curve: Marked, what: str) -> str:
    return f"{curve.name}: {what}" if len(curves) > 1 else what


def _titled(curves: Curves, title: str) -> str:
    return f"{title}: {curves[0].name}" if len(curves) == 1 else title


def _shares(label: str, settings: CutoffSettings) -> Axis:
    if not settings.percent:
        return Axis(label, (0, 1))
    return Axis(f"{label}, %", (0, 1), ticks=tuple((n / 100, str(n)) for n in range(0, 101, 20)))


def _finite_ratings(sweep: Sweep) -> Floats:
    """A sorted selection that holds the least and the greatest finite rating."""
    first, stop = np.searchsorted(sweep.values, [-_FAR, _FAR])
    at = np.linspace(first, stop - 1, min(stop - first, 101)).round().astype(int)
    return np.sort(sweep.cutoffs(at))


def rating_axis(curves: Curves, label: str) -> Axis:
    """It holds the finite ratings, on a log scale if they are positive with a long upper tail."""
    ratings = np.sort(np.concatenate([_finite_ratings(curve.sweep) for curve in curves]))
    low, middle, high = ratings[[0, ratings.size // 2, -1]] if ratings.size else (0, 0, 1)
    if low > 0 and ratings.size > 10 and high - middle > 5 * (middle - low) > middle:
        margin = (high / low) ** 0.04
        return Axis(f"{label} (log scale)", (low / margin, high * margin), "log")
    margin = 0.04 * (high - low) or max(0.5, 0.04 * abs(low))
    return Axis(label, (low - margin, high + margin))


def onto(axis: Axis, values: ArrayLike) -> Floats:
    """What lies beyond an axis, as an infinite rating does, is drawn on its end."""
    return np.clip(values, *(axis.limits or (-np.inf, np.inf)))


def _swarm(sweep: Sweep, counts: Ints, axis: Axis, position: float) -> Shape:
    """A dot at each case's rating, beside those of the same bin. `counts` is `tp` or `fp`.

    Of many cases, the dots are evenly spaced order statistics, the extremes among them.
    """
    ranks = np.linspace(counts[0], 1, min(counts[0], _DOTS)).round()
    ratings = onto(axis, sweep.cutoffs(sweep.size - np.searchsorted(counts[::-1], ranks)))
    bins = np.floor(scales(Chart((), axis))[0].fraction(ratings) * _BINS)
    _, first, bin, size = np.unique(bins, True, True, True)
    place = np.arange(ratings.size) - first[bin]
    outward = (place + 1) // 2 * (-1) ** place
    return points(position + 0.85 * outward / max(size.max(), 10), ratings)


def dots(curves: Curves, settings: CutoffSettings) -> Chart:
    axis = rating_axis(curves, "Rating")
    clouds: tuple[list[Shape], list[Shape]] = [], []
    rules, ticks = [], []
    for place, curve in enumerate(curves):
        sweep, base = curve.sweep, 2.5 * place
        for truth, counts in enumerate([sweep.fp, sweep.tp]):
            clouds[truth].append(_swarm(sweep, counts, axis, base + truth))
            ticks.append((base + truth, _named(curves, curve, curve.classes[truth])))
        if curve.cutoffs.size:
            at, (fpf, tpf) = onto(axis, curve.cutoffs), _rates(sweep, curve.rows)
            form = ".0%" if settings.percent else ".2f"
            rules.append(
                Series(
                    _named(curves, curve, f"{curve.rule}, {curve.why}"),
                    (segments(base - 0.5, at, base + 1.5, at),),
                    f"Se {tpf[0]:{form}}, Sp {1 - fpf[0]:{form}}",
                    look=2 + place,
                )
            )
    return Chart(
        (*(Series("", tuple(cloud)) for cloud in clouds), *rules),
        Axis("", (-0.5, 2.5 * len(curves) - 1), ticks=tuple(ticks)),
        axis,
        _titled(curves, "Dot histogram"),
    )


def roc(curves: Curves, settings: CutoffSettings) -> Chart:
    series = tuple(
        Series(
            f"{curve.name} {curve.rule}".strip(),
            (line(*_rates(curve.sweep, slice(None))), points(*_rates(curve.sweep, curve.rows))),
            f"{curve.sweep.auc:.3f}",
        )
        for curve in curves
    )
    x, y = _shares("1 − specificity", settings), _shares("Sensitivity", settings)
    return Chart(series, x, y, "ROC", square=True, diagonal=True, notes="AUC")


def _against_cutoff(
    curves: Curves, measures: dict[str, Callable[[Floats, Floats], Floats]], y: Axis, title: str
) -> Chart:
    """Each measure of FPF and TPF holds from just past one rating up to the next."""
    x, series = rating_axis(curves, "Cutoff"), []
    for curve in curves:
        sweep = curve.sweep
        rows = sweep.spread(_POINTS)
        for name, measure in measures.items():
            with np.errstate(divide="ignore", invalid="ignore"):
                every, marks = (measure(*_rates(sweep, at)) for at in (rows, curve.rows))
            shapes = (
                steps(onto(x, sweep.cutoffs(rows)), every, after=False),
                points(onto(x, curve.cutoffs), marks),
            )
            series.append(Series(_named(curves, curve, name), shapes))
    guides = (1.0,) if y.scale == "log" else ()
    return Chart(tuple(series), x, y, _titled(curves, title), y_guides=guides)


def rates(curves: Curves, settings: CutoffSettings) -> Chart:
    return _against_cutoff(
        curves,
        {"Sensitivity": lambda fpf, tpf: tpf, "Specificity": lambda fpf, tpf: 1 - fpf},
        _shares("Share of cases", settings),
        "Sensitivity and specificity",
    )


def ratios(curves: Curves, settings: CutoffSettings) -> Chart:
    return _against_cutoff(
        curves,
        {"LR+": lambda fpf, tpf: tpf / fpf, "LR-": lambda fpf, tpf: (1 - tpf) / (1 - fpf)},
        Axis("Likelihood ratio", scale="log"),
        "Likelihood ratios",
    )


def costs(curves: Curves, settings: CutoffSettings) -> Chart:
    """Where calling no case positive is best, the line runs along the end of the axis."""
    given = (settings.cost_ratio,) if settings.cost_ratio else ()
    span = min([0.01, *(each / 2 for each in given)]), max([100, *(each * 2 for each in given)])
    x = Axis("Cost ratio, false positive to false negative", span, "log")
    y, series = rating_axis(curves, "Best cutoff"), []
    for curve in curves:
        sweep = curve.sweep
        rows, bounds = cost_ranges(sweep, settings.pretest)
        nobody = rows == sweep.size
        best = np.where(
            nobody, sweep.sign * np.inf, sweep.cutoffs(rows - nobody, settings.midpoints)
        )
        stairs = steps(onto(x, bounds), onto(y, np.r_[best, best[-1]]))
        series.append(Series(curve.name if len(curves) > 1 else "", (stairs,)))
    return Chart(tuple(series), x, y, _titled(curves, "Best cutoff by cost ratio"), x_guides=given)


def after_test(curves: Curves, settings: CutoffSettings) -> Chart:
    """At each curve's first marked cutoff."""
    before, series = (1 - np.cos(np.linspace(0, np.pi, 101))) / 2, []
    for curve in (curve for curve in curves if curve.cutoffs.size):
        fpf, tpf = _rates(curve.sweep, curve.rows[:1])
        with np.errstate(divide="ignore", invalid="ignore"):
            results = {"test +": tpf / fpf, "test -": (1 - tpf) / (1 - fpf)}
        for name, ratio in results.items():
            after = line(before, post_test(before, ratio))
            series.append(Series(_named(curves, curve, name), (after,), curve.rule))
    return Chart(
        tuple(series),
        _shares("Pre-test probability", settings),
        _shares("Post-test probability", settings),
        _titled(curves, "Probability of the condition"),
        square=True,
        diagonal=True,
        x_guides=(settings.pretest,) if settings.pretest else (),
    )


def precision_recall(curves: Curves, settings: CutoffSettings) -> Chart:
    """The steps whose area is the average precision. The guides are what guessing achieves."""
    series = []
    for curve in curves:
        sweep, pretest = curve.sweep, settings.pretest
        rows, marks = sweep.spread(_POINTS), curve.rows[curve.rows < sweep.size]
        precisions = precision(sweep, rows, pretest)
        shapes = (
            steps(np.r_[_rates(sweep, rows)[1], 0], np.r_[precisions, precisions[-1]]),
            points(_rates(sweep, marks)[1], precision(sweep, marks, pretest)),
        )
        series.append(Series(curve.name, shapes, f"{average_precision(sweep, pretest):.3f}"))
    return Chart(
        tuple(series),
        _shares("Recall (sensitivity)", settings),
        _shares("Precision (PPV)", settings),
        "Precision and recall",
        square=True,
        y_guides=tuple({settings.pretest or curve.sweep.prevalence for curve in curves}),
        notes="Area",
    )


CHARTS: dict[str, Callable[[Curves, CutoffSettings], Chart]] = {
    "dots": dots,
    "roc": roc,
    "rates": rates,
    "ratios": ratios,
    "costs": costs,
    "post-test": after_test,
    "precision-recall": precision_recall,
}


def _share_an_axis(curves: Curves) -> bool:
    ends = [ratings[[0, -1]] for curve in curves if (ratings := _finite_ratings(curve.sweep)).size]
    return not ends or bool(np.ptp(ends) / 3 <= min(map(np.ptp, ends)))


def charts_of(result: CutoffReport) -> dict[str, Callable[[], Chart]]:
    """Each chart of `CHARTS`, and with several curves `dots:NAME` and so on for each.

    Curves too many or too unlike to share an axis of ratings leave the main chart to the first.
    """
    study, curves = result.study, []
    assert study is not None
    for sweep, found in result.chosen:
        curve = Marked(sweep, curve_name(study, sweep.place), classes=study.labels)
        if choice := foremost(found):
            curve = curve._replace(cutoffs=choice.cutoffs[:_MOST_MARKS], why=choice.name)
        curves.append(curve)
    few = curves if len(curves) <= _MOST_SIDE_BY_SIDE else curves[:1]
    alike = few if _share_an_axis(few) else few[:1]
    shown = {"roc": curves, "precision-recall": curves, "post-test": few}
    charts: dict[str, Callable[[], Chart]] = {
        name: partial(draw, shown.get(name, alike), result.settings)
        for name, draw in CHARTS.items()
    }
    for name, draw in CHARTS.items():
        for curve in curves if len(curves) > 1 else ():
            charts[f"{name}:{curve.name}"] = partial(draw, [curve], result.settings)
    return charts
