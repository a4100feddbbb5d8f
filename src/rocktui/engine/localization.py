"""The views and indices of studies in which the reader must also say where the lesion is.

Each is an ordinary sample in which a case may own several weighted observations, so fits,
covariances and reader studies apply as they stand, with the case as the unit.
"""

from dataclasses import dataclass, replace

import numpy as np

from rocktui.engine.arrays import Floats
from rocktui.engine.catalog import MODELS
from rocktui.engine.curves.model import Curves
from rocktui.engine.indices import Index, fractions, tail
from rocktui.engine.sample import Sample
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study
from rocktui.engine.views import CurveView

# Lesions that were never found rise only at the very end of the axis; a curve stops just short.
BEFORE_END = 1 - 1e-9


@dataclass(frozen=True)
class _FreeResponse(CurveView):
    def obstacle(self, study: Study) -> str:
        return "" if study.marks else "It needs free-response marks."

    def plain(self, study: Study) -> bool:
        return False


def _lesions(study: Study, treatment: int, reader: int) -> tuple[Floats, np.ndarray, Floats]:
    """The rating, case and weight of each lesion in the cases that were read."""
    assert study.marks
    marks = study.marks
    read = study.read[treatment, reader, marks.lesion_case]
    ratings = marks.lesion_ratings[treatment, reader]
    return ratings[read], marks.lesion_case[read], marks.lesion_weight[read]


def _joined(
    negatives: tuple[Floats, np.ndarray, Floats],
    positives: tuple[Floats, np.ndarray, Floats],
    unmarked_beneath: bool = False,
) -> Sample:
    ratings, case, weight = map(np.concatenate, zip(negatives, positives, strict=True))
    row = np.arange(len(case)) >= len(negatives[0])
    beneath = row & np.isneginf(ratings) if unmarked_beneath else None
    return Sample.of(ratings, row, case, weight, beneath=beneath)


@dataclass(frozen=True)
class Afroc(_FreeResponse):
    """Each negative case's highest false mark against each lesion; unmarked is −∞."""

    kind = "AFROC"
    fits = True

    def weights(self, stated: Floats) -> Floats:
        return np.ones_like(stated)

    def sample(self, study: Study, treatment: int, reader: int, settings: Settings) -> Sample:
        cases = np.flatnonzero(study.read[treatment, reader] & (study.truth == 0))
        ratings, case, weight = _lesions(study, treatment, reader)
        return _joined(
            (study.ratings[treatment, reader, cases], cases, np.ones(len(cases))),
            (ratings, case, self.weights(weight)),
        )


@dataclass(frozen=True)
class WeightedAfroc(Afroc):
    kind = "wAFROC"

    def weights(self, stated: Floats) -> Floats:
        return stated


@dataclass(frozen=True)
class Froc(_FreeResponse):
    """Every false mark, on any case, against each lesion.

    Each case is padded with unmarked sites up to the same `width`, so that false marks per image
    are width × FPF in the study and in every replicate of it.
    """

    kind = "FROC"

    def sample(self, study: Study, treatment: int, reader: int, settings: Settings) -> Sample:
        assert study.marks
        marks = study.marks
        read = study.read[treatment, reader]
        own = (marks.false_curve == treatment * len(study.readers) + reader) & read[
            marks.false_case
        ]
        cases = np.flatnonzero(read)
        marked = np.bincount(marks.false_case[own], minlength=len(read))[cases]
        width = marked.max() + 1.0
        ratings, case, _ = _lesions(study, treatment, reader)
        false = (
            np.append(marks.false_rating[own], np.full(len(cases), -np.inf)),
            np.append(marks.false_case[own], cases),
            np.append(np.ones(own.sum()), width - marked),
        )
        sample = _joined(false, (ratings, case, np.ones(len(case))), unmarked_beneath=True)
        return replace(sample, width=width)

    def drawn(self, sample: Sample) -> Sample:
        """Without the padding, so that the axis ends at the last mark."""
        real = ~np.isneginf(sample.ratings)
        marks = np.count_nonzero(real & (sample.row == 0))
        if not marks:
            return sample
        ratings = sample.ratings[real]
        kept = Sample.of(np.nan_to_num(ratings), sample.row[real], beneath=np.isnan(ratings))
        return replace(kept, width=sample.width * marks / sample.totals[0])


@dataclass(frozen=True)
class Lroc(CurveView):
    """A positive case that was not located ranks beneath every negative."""

    kind = "LROC"
    located = True

    def obstacle(self, study: Study) -> str:
        return "It needs a --located column." if study.located is None else ""

    def sample(self, study: Study, treatment: int, reader: int, settings: Settings) -> Sample:
        assert study.located is not None
        cases = np.flatnonzero(study.read[treatment, reader])
        ratings, positive = study.suspicion(treatment, reader)[cases], study.truth[cases] == 1
        missed = positive & ~study.located[treatment, reader, cases]
        if MODELS[settings.model].load().located:
            return replace(Sample.of(ratings, positive.astype(int) + missed, cases), rows=3)
        return Sample.of(ratings, positive, cases, beneath=missed)


def afroc(study: Study) -> Index:
    return Index(Afroc())


def wafroc(study: Study) -> Index:
    return Index(WeightedAfroc())


def froc_mean(study: Study, *rates: float) -> Index:
    """Past a reader's last mark the curve stays level, as detection challenges take it."""
    if min(rates) < 0:
        raise ValueError("A number of false marks cannot be negative.")

    def measure(curves: Curves, width: Floats) -> Floats:
        return curves.tpf(np.minimum(np.array([rates]) / width, BEFORE_END)).mean(axis=1)

    return Index(
        Froc(), measure, rests_on=(1,), tails=(min(2 * float(np.mean(rates)), 1), 1), smooth=False
    )


def froc_at(study: Study, rate: float) -> Index:
    return froc_mean(study, rate)


def lroc_area(study: Study) -> Index:
    return Index(Lroc(), rests_on=(1,))


def pcl_at_fpf(study: Study, fpf: float) -> Index:
    at = np.minimum(fractions(fpf), BEFORE_END)
    return Index(
        Lroc(),
        lambda curves, _: curves.tpf(at)[:, 0],
        rests_on=(1,),
        tails=(tail(fpf, fpf), 1),
        smooth=False,
    )
