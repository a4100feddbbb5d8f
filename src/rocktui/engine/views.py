"""Views: the ways in which a reader's readings become negatives and positives to be ranked."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from rocktui.engine.design import Design
from rocktui.engine.sample import Sample
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study

if TYPE_CHECKING:
    from rocktui.engine.estimator import Estimator


@dataclass(frozen=True)
class View(ABC):
    """Indices with equal views share one estimator, and so one sort, fit and resampling."""

    kind: ClassVar[str] = ""
    """The name of its chart, if it has one."""
    fits: ClassVar[bool] = False
    """Whether a curve model applies. If not, its indices are empirical under any model."""

    def obstacle(self, study: Study) -> str:
        """Why the study has no such view, or nothing."""
        return "" if study.truth_scale == "binary" else "It needs a truth with two classes."

    def plain(self, study: Study) -> bool:
        """Whether each case is one unweighted observation."""
        return not study.reweighted

    def methods(self, study: Study) -> tuple[str, ...]:
        """The uncertainty methods to which it is confined, best first; none if it is not."""
        return ("bootstrap",) if study.reweighted else ()

    @abstractmethod
    def estimator(self, design: Design, settings: Settings) -> "Estimator": ...


@dataclass(frozen=True)
class CurveView(View):
    """A view with one sample, and so one curve, per treatment and reader."""

    located: ClassVar[bool] = False
    """Whether it can give the three-row tables of a located model."""

    @abstractmethod
    def sample(self, study: Study, treatment: int, reader: int, settings: Settings) -> Sample: ...

    def drawn(self, sample: Sample) -> Sample:
        """The part of a sample that its chart shows."""
        return sample

    def estimator(self, design: Design, settings: Settings) -> "Estimator":
        from rocktui.engine.estimator import CurveEstimator
        from rocktui.engine.truths.weighted import WeightedEstimator

        kind = WeightedEstimator if design.study.reweighted else CurveEstimator
        return kind(self, design, settings)


@dataclass(frozen=True)
class OtherScale(View):
    """The one summary of agreement with a truth that is not binary."""

    scale: ClassVar[str]

    def obstacle(self, study: Study) -> str:
        return "" if study.truth_scale == self.scale else f"It needs --truth-scale {self.scale}."

    def methods(self, study: Study) -> tuple[str, ...]:
        return ("jackknife",)


def ranked(study: Study, treatment: int, reader: int, ratings: np.ndarray) -> Sample:
    """The sample of one value per case, over the verified cases that this curve has read."""
    read = study.read[treatment, reader] & study.verified
    if read.all():
        return Sample.of(ratings, study.truth)
    cases = np.flatnonzero(read)
    return Sample.of(ratings[cases], study.truth[cases], cases)


@dataclass(frozen=True)
class Roc(CurveView):
    kind = "ROC"
    fits = True

    def sample(self, study: Study, treatment: int, reader: int, settings: Settings) -> Sample:
        return ranked(study, treatment, reader, study.suspicion(treatment, reader))


@dataclass(frozen=True)
class AtCutoff(CurveView):
    """Sensitivity (`of` = 1) or specificity (`of` = 0) as an area.

    With the other class placed midway between called and not called, the mean of ψ is the share
    of this class that is called correctly, and every method for an area applies.
    """

    cutoff: float
    of: int

    def sample(self, study: Study, treatment: int, reader: int, settings: Settings) -> Sample:
        ratings = study.ratings[treatment, reader]
        smaller = study.treatments[treatment] in study.smaller
        called = ratings <= self.cutoff if smaller else ratings >= self.cutoff
        return ranked(study, treatment, reader, np.where(study.truth == self.of, called, 0.5))


ROC = Roc()
