"""The indices of an ROC curve. Each is a function from its arguments to an `Index`."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rocktui.engine import views
from rocktui.engine.arrays import Floats
from rocktui.engine.catalog import INDICES
from rocktui.engine.curves.model import Curves
from rocktui.engine.errors import InputError, listing
from rocktui.engine.study import Study

Measure = Callable[[Curves, Floats], Floats]
"""From B curves, and (B, 1) what an FPF of 1 stands for on each, to (B,) values."""


def whole_area(curves: Curves, width: Floats) -> Floats:
    return curves.auc()


@dataclass(frozen=True)
class Index:
    """A number read off one view of the study."""

    view: views.View
    measure: Measure = whole_area
    text: str = ""
    """As the option spells it."""
    low: float = 0
    high: float = 1
    """The range of possible values."""
    chance: float = math.nan
    """The value on the chance line, where a test against it means something."""
    rests_on: tuple[int, ...] = (0, 1)
    """The classes (0 negative, 1 positive) whose sizes limit how well it can be known."""
    tails: tuple[float, float] = (1, 1)
    """The shares of the negatives and positives that lie in the part of the curve that it reads."""
    maximum: bool = False
    smooth: bool = True
    """Whether its empirical value moves evenly with each case, as the jackknife requires."""
    partial: bool = False
    higher_is_better: bool = True

    @property
    def is_area(self) -> bool:
        """Whether it is the whole area of its view, which empirically is a mean of ψ."""
        return self.measure is whole_area

    @property
    def is_point(self) -> bool:
        """Whether it is the height or width of the curve at one given place."""
        return not (self.smooth or self.maximum)


def parse(text: str, study: Study) -> Index:
    """The index that `text` spells, such as `pauc-fpf:0:0.15`."""
    name, *words = (word.strip() for word in text.lower().split(":"))
    if name not in INDICES:
        raise InputError(
            f"--index {text!r} is unknown.",
            f"Choose from {listing(INDICES, 30)}.",
            option="indices",
        )
    entry = INDICES[name]
    example = f"{name}:{entry.example}".rstrip(":")
    try:
        if "…" in entry.arguments:
            words = words or entry.example.split(":")
        elif len(words) != example.count(":"):
            raise ValueError(f"It takes {entry.arguments or 'no arguments'}.")
        if not all(_is_number(word) for word in words):
            raise ValueError("Its arguments must be numbers, with a decimal point.")
        index: Index = entry.load()(study, *map(float, words))
    except ValueError as error:
        raise InputError(
            f"--index {text!r} cannot be used. {error}",
            f"For example: {example}.",
            option="indices",
        ) from None
    return replace(index, text=text.strip().lower())


def _is_number(word: str) -> bool:
    try:
        return math.isfinite(float(word))
    except ValueError:
        return False


def fractions(*values: float) -> Floats:
    """Ascending fractions as the (1, M) argument of a curve."""
    if not all(0 <= value <= 1 for value in values) or (np.diff(values) <= 0).any():
        raise ValueError("Give fractions from 0 to 1, the smaller first.")
    return np.array([values])


def tail(low: float, high: float) -> float:
    """The share of a class from the nearer end of its axis through this range."""
    return min(high, 1 - low)


def auc(study: Study) -> Index:
    """Against an ordinal or continuous truth, the agreement that generalises the area."""
    from rocktui.engine.truths import classes, concordance

    scales = {"ordinal": classes.Ordinal(), "continuous": concordance.Continuous()}
    return Index(scales.get(study.truth_scale, views.ROC), chance=0.5)


def pauc_fpf(study: Study, low: float, high: float) -> Index:
    """∫ TPF d(FPF)"""
    ends = fractions(low, high)
    return Index(
        views.ROC,
        lambda curves, _: np.diff(curves.area(ends))[:, 0],
        high=high - low,
        chance=(high**2 - low**2) / 2,
        rests_on=(1,),
        tails=(tail(low, high), 1),
        partial=True,
    )


def pauc_tpf(study: Study, low: float, high: float) -> Index:
    """∫ (1 − FPF) d(TPF), which up to TPF t at FPF f is t·(1 − f) plus the area left of f."""
    ends = fractions(low, high)

    def measure(curves: Curves, _: Floats) -> Floats:
        fpf = curves.fpf(ends)
        return np.diff(ends * (1 - fpf) + curves.area(fpf))[:, 0]

    chance = high - low - (high**2 - low**2) / 2
    return Index(
        views.ROC,
        measure,
        high=high - low,
        chance=chance,
        rests_on=(0,),
        tails=(1, tail(low, high)),
        partial=True,
    )


def tpf_at_fpf(study: Study, fpf: float) -> Index:
    at = fractions(fpf)
    return Index(
        views.ROC,
        lambda curves, _: curves.tpf(at)[:, 0],
        chance=fpf,
        rests_on=(1,),
        tails=(tail(fpf, fpf), 1),
        smooth=False,
    )


def fpf_at_tpf(study: Study, tpf: float) -> Index:
    at = fractions(tpf)
    return Index(
        views.ROC,
        lambda curves, _: curves.fpf(at)[:, 0],
        chance=tpf,
        rests_on=(0,),
        tails=(1, tail(tpf, tpf)),
        smooth=False,
        higher_is_better=False,
    )


def utility(study: Study, slope: float) -> Index:
    """A maximum never falls below chance, so it has no test against chance."""
    if slope <= 0:
        raise ValueError("The slope must be above 0.")
    return Index(
        views.ROC,
        lambda curves, _: curves.utility(slope),
        low=max(0, 1 - slope),
        tails=(0.4, 0.4),
        maximum=True,
        smooth=False,
    )


def sensitivity(study: Study, cutoff: float) -> Index:
    return Index(views.AtCutoff(cutoff, 1), rests_on=(1,), tails=(math.inf, 1))


def specificity(study: Study, cutoff: float) -> Index:
    return Index(views.AtCutoff(cutoff, 0), rests_on=(0,), tails=(1, math.inf))
