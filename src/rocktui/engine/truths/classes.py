"""Several classes, ordered or not: a weighted mean of the areas between pairs of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.covariance.deletion import area_deletions
from rocktui.engine.curve import Curve
from rocktui.engine.design import Design
from rocktui.engine.errors import InputError
from rocktui.engine.estimator import Estimator
from rocktui.engine.indices import Index
from rocktui.engine.inference.distributions import ratio
from rocktui.engine.result import Note, Table
from rocktui.engine.sample import Sample
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study
from rocktui.engine.tracing import empirical_curve
from rocktui.engine.views import OtherScale

MAX_CLASSES = 50


class Pair(NamedTuple):
    """One area, and how much its shortfall from 1 counts against a curve's index."""

    curve: int
    negative: str
    positive: str
    sample: Sample
    weight: float
    share: float = 0
    """Its share of all pairs of cases, if its weight follows that; otherwise 0."""


class PairsEstimator(Estimator):
    """1 − Σ weight·(1 − area)."""

    def __init__(self, design: Design, settings: Settings, pairs: Iterator[Pair]) -> None:
        super().__init__(design, settings)
        self.pairs = list(pairs)

    def estimates(self, index: Index) -> Floats:
        losses = [pair.weight * (1 - pair.sample.auc) for pair in self.pairs]
        curves = [pair.curve for pair in self.pairs]
        return 1 - np.bincount(curves, losses, len(self.design))

    @property
    def sizes(self) -> Floats:
        """Where pairs weigh alike, the smallest class limits what can be known."""
        sizes = self.design.unit_sizes / 2
        for pair in self.pairs:
            if not pair.share:
                held = pair.sample.fractions(self.design.units, self.design.unit_count)
                sizes[:, pair.curve] = sizes[:, pair.curve].clip(max=np.count_nonzero(held[1]))
        return sizes

    def deletions(self, indices: Sequence[Index], progress: Progress) -> Floats:
        units, count = self.design.units, self.design.unit_count
        shortfall, total = np.zeros((2, len(self.design), count))
        for done, pair in enumerate(self.pairs):
            progress("Jackknife", done / len(self.pairs))
            missed = 1 - pair.sample.auc - area_deletions(pair.sample, units, count)
            left = (1 - pair.sample.fractions(units, count)).prod(axis=0) if pair.share else 1
            shortfall[pair.curve] += pair.weight * left * np.where(left > 1e-12, missed, 0)
            total[pair.curve] += (pair.share or pair.weight) * left
        return (1 - ratio(shortfall, total.round(12)) - self.estimates(indices[0])[:, None])[None]

    def tables(self, progress: Progress) -> dict[str, Table]:
        curves, negatives, positives, samples, weights, _ = zip(*self.pairs, strict=True)
        return {
            "pairs": Table.of(
                **Table(self.design.layout.keys()).take(np.array(curves)),
                negative=negatives,
                positive=positives,
                auc=[sample.auc for sample in samples],
                weight=weights,
                negatives=[int(sample.totals[0]) for sample in samples],
                positives=[int(sample.totals[1]) for sample in samples],
            )
        }

    def curves(self) -> list[Curve]:
        return [
            empirical_curve(self, pair.curve, pair.sample, f"{pair.positive} vs {pair.negative}")
            for pair in self.pairs
        ]


def _members(design: Design, curve: int) -> dict[float, np.ndarray]:
    """The cases of each class that a curve has read, in the order of the truth."""
    truth, read = design.study.truth, design.read[curve]
    values = np.unique(truth[read])
    if not 2 <= len(values) <= MAX_CLASSES:
        raise InputError(
            f"The truth takes {len(values):,} values for {design.layout.name(curve)!r}, "
            f"and this scale needs 2 to {MAX_CLASSES}.",
            "For a measured truth, use --truth-scale continuous.",
            option="truth_scale",
        )
    return {value: np.flatnonzero(read & (truth == value)) for value in values.tolist()}


def _between(ratings: Floats, negatives: np.ndarray, positives: np.ndarray) -> Sample:
    cases = np.append(negatives, positives)
    return Sample.of(ratings[cases], np.arange(len(cases)) >= len(negatives), cases)


def _penalties(text: str | None, steps: int) -> list[float]:
    try:
        losses = [1.0] * steps if text is None else [float(word) for word in text.split(",")]
    except ValueError:
        losses = []
    if len(losses) != steps or not all(0 <= loss <= 1 for loss in losses) or not any(losses):
        raise InputError(
            f"--penalties {text!r} does not fit {steps + 1} classes.",
            f"Give {steps} losses from 0 to 1, for classes 1 to {steps} steps apart.",
            option="penalties",
        )
    return losses


@dataclass(frozen=True)
class Ordinal(OtherScale):
    """Each pair weighs as the product of its classes' sizes, times its penalty."""

    scale = "ordinal"

    def estimator(self, design: Design, settings: Settings) -> Estimator:
        estimator = PairsEstimator(design, settings, self._pairs(design, settings))
        estimator.sentences.append(
            "Accuracy against the ordinal truth is the mean area over all pairs of classes, "
            "weighted by the product of their sizes (Obuchowski 2005)."
        )
        return estimator

    def _pairs(self, design: Design, settings: Settings) -> Iterator[Pair]:
        study = design.study
        step = {value: i for i, value in enumerate(np.unique(study.truth).tolist())}
        losses = _penalties(settings.penalties, len(step) - 1)
        for curve, place in enumerate(design.curves()):
            members, ratings = _members(design, curve), study.suspicion(*place)
            pairs = list(combinations(members, 2))
            sizes = np.array([len(members[low]) * len(members[high]) for low, high in pairs])
            for (low, high), share in zip(pairs, sizes / sizes.sum(), strict=True):
                below, above = [
                    study.labels[int(v)] if study.labels else f"{v:g}" for v in (low, high)
                ]
                sample = _between(ratings, members[low], members[high])
                yield Pair(
                    curve, below, above, sample, share * losses[step[high] - step[low] - 1], share
                )


@dataclass(frozen=True)
class Nominal(OtherScale):
    """Each class against each other one, on the first one's score; all pairs weigh alike."""

    scale = "nominal"

    def estimator(self, design: Design, settings: Settings) -> Estimator:
        study = design.study
        scored = study.read.all(axis=0)
        ratings = np.where(scored, 0.0, np.nan)[None]
        whole = Design(replace(study, ratings=ratings, treatments=("all classes",)))
        estimator = PairsEstimator(whole, settings, self._pairs(study, whole))
        estimator.sentences.append(
            "Accuracy over several classes is the mean area over their ordered pairs (Hand 2001)."
        )
        if partial := np.count_nonzero(study.read.any(axis=0) & ~scored):
            message = f"{partial:,} cases lack the score of some class and are left out."
            estimator.notes.append(Note("casewise", message))
        return estimator

    def _pairs(self, study: Study, whole: Design) -> Iterator[Pair]:
        for curve, (_, reader) in enumerate(whole.curves()):
            members = {int(code): cases for code, cases in _members(whole, curve).items()}
            weight = 1 / (len(members) * (len(members) - 1))
            for own in members:
                ratings = study.suspicion(own, reader)
                for other in sorted(members.keys() - {own}):
                    sample = _between(ratings, members[other], members[own])
                    yield Pair(curve, study.labels[other], study.labels[own], sample, weight)


def hand_till(study: Study) -> Index:
    return Index(Nominal(), chance=0.5)
