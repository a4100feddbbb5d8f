"""The rules that pick a cutoff. They compare whole counts, so that ties are exact."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rocktui.engine.arrays import Array, Floats, Ints
from rocktui.engine.cutoffs.limits import Evidence, Test
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.cutoffs.sweep import Sweep, corners


class Criterion(NamedTuple):
    name: str
    score: Callable[[Array, Array, Any, Any], Array]
    """Of tp, fp, positives and negatives: what to maximise, or −∞ where a requirement fails.

    It never falls as tp rises or as fp falls. It takes floats for speed, or Python's integers.
    """
    test: Test
    """Whether the data rule out a row as the population's best."""

    def best(self, sweep: Sweep) -> Ints:
        """Every row with the highest score; none if no observed cutoff meets the requirement."""
        sizes = sweep.positives, sweep.negatives
        rough = self.score(sweep.tp[:-1].astype(float), sweep.fp[:-1].astype(float), *sizes)
        top = rough.max()
        if top == -np.inf:
            return np.arange(0)
        # Floats make a short list, and unbounded integers settle it.
        rows = np.flatnonzero(rough >= top - 1e-13 * (abs(top) + sizes[0] * sizes[1]))
        scores = self._exactly(sweep, rows)
        return rows[scores == scores.max()]

    def prefers_none(self, sweep: Sweep, row: int) -> bool:
        """Whether calling no case positive beats this row."""
        scores = self._exactly(sweep, np.array([row, sweep.size]))
        return bool(scores[1] > scores[0])

    def _exactly(self, sweep: Sweep, rows: Ints) -> Array:
        tp, fp = sweep.tp[rows].astype(object), sweep.fp[rows].astype(object)
        return self.score(tp, fp, sweep.positives, sweep.negatives)


def as_typed(number: float) -> Fraction:
    """The fraction that a float stands for: 3/10 for 0.3, and 1/3 for 1/3."""
    simple = Fraction(number).limit_denominator(10**6)
    return simple if float(simple) == number else Fraction(repr(number))


def odds_against(sweep: Sweep, pretest: float | None) -> Fraction:
    """(1 − P)/P, which times the cost ratio is the slope m of Zweig and Campbell (1993)."""
    if pretest is None:
        return Fraction(sweep.negatives, sweep.positives)
    return 1 / as_typed(pretest) - 1


def _tangent(name: str, slope: Fraction) -> Criterion:
    """TPF − slope·FPF."""
    # Neither weight exceeds 1, which bounds the rounding error that `best` allows for.
    gain, loss = min(float(1 / slope), 1), min(float(slope), 1)

    def score(tp: Array, fp: Array, positives: Any, negatives: Any) -> Array:
        if tp.dtype == object:
            return slope.denominator * negatives * tp - slope.numerator * positives * fp
        return gain * (negatives * tp) - loss * (positives * fp)

    return Criterion(name, score, partial(Evidence.against_tangent, slope=float(slope)))


def _closest(tp: Array, fp: Array, positives: Any, negatives: Any) -> Array:
    return -(((positives - tp) * negatives) ** 2 + (fp * positives) ** 2)


def _required(name: str, least: float) -> Criterion:
    """The best of the other measure among the cutoffs that reach `least`, then the best of this."""

    def score(tp: Array, fp: Array, positives: Any, negatives: Any) -> Array:
        own, other, size = tp, negatives - fp, positives
        if name == "specificity":
            own, other, size = other, own, negatives
        # Division rounds as the parsing of a decimal does, so 27/30 reaches 0.9 exactly.
        return np.where(own / size >= least, other * (size + 1) + own, -np.inf)

    return Criterion(name, score, partial(Evidence.against_required, name=name, least=least))


def criteria(sweep: Sweep, settings: CutoffSettings, usual: bool = True) -> list[Criterion]:
    """Those that the settings ask for and then, if `usual`, Youden's and the closest corner."""
    found = []
    if settings.cost_ratio is not None:
        slope = as_typed(settings.cost_ratio) * odds_against(sweep, settings.pretest)
        found.append(_tangent("cost", slope))
    for name in ["sensitivity", "specificity"]:
        if (least := getattr(settings, name)) is not None:
            found.append(_required(name, least))
    if usual:
        found += [
            _tangent("youden", Fraction(1)),
            Criterion("closest", _closest, Evidence.against_closest),
        ]
    return found


def cost_ranges(sweep: Sweep, pretest: float | None) -> tuple[Ints, Floats]:
    """The rows that are best at some cost ratio, and the ratios that bound their reigns.

    Row i is best from ratio i to ratio i + 1. The rows are corners of the curve's convex hull.
    The last is `sweep.size`.
    """
    tp, fp = sweep.tp, sweep.fp
    rows = corners(tp, fp, 0, sweep.size)
    with np.errstate(divide="ignore"):
        slopes = (-np.diff(tp[rows]) * sweep.negatives) / (-np.diff(fp[rows]) * sweep.positives)
    against = 1 / (sweep.prevalence if pretest is None else pretest) - 1
    ratios = np.r_[0, slopes / against, np.inf]
    reigns = ratios[:-1] < ratios[1:]
    return rows[reigns], np.r_[ratios[:-1][reigns], np.inf]
