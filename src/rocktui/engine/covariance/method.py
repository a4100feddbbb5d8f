"""What every uncertainty method takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.curves.empirical import Empirical
from rocktui.engine.curves.model import Model
from rocktui.engine.design import Design
from rocktui.engine.estimator import Estimator
from rocktui.engine.indices import Index
from rocktui.engine.result import Note, Table


@dataclass(frozen=True)
class Situation:
    """All that decides whether a method is valid."""

    design: Design
    model: Model
    index: Index

    @property
    def empirical(self) -> bool:
        return isinstance(self.model, Empirical)

    def not_an_empirical_area(self) -> str:
        if self.empirical and self.index.is_area:
            return ""
        return "It applies only to the whole area of an empirical curve."

    def not_independent_cases(self) -> str:
        if self.design.units is not None:
            return "It takes cases to be independent, and these are clustered."
        if not self.index.view.plain(self.design.study):
            return "It needs one rating per case."
        return ""

    def not_refitted(self) -> str:
        return "This model's errors come from its posterior." if self.model.posterior else ""


@dataclass
class Spread:
    """The estimates of one index on all curves, and how they vary over cases."""

    estimates: Floats
    covariance: Floats
    """(curves, curves), NaN where undefined."""
    joint: bool = True
    """False if only the variances are known, so that nothing can be compared."""
    bias: Floats | float = 0.0
    doubt: Floats | float = 0.0
    """What the method adds to the 1/df of comparisons, if its errors are less sure than usual."""
    deletions: Floats | None = None
    """The jackknife's (curves, units) changes, from which pseudovalues follow."""
    limits: Floats | None = None
    """(2, curves) intervals that the method gives itself."""
    tested: "Spread | None" = None
    """The same on another scale, on which differences are tested."""
    notes: list[Note] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)


class Method:
    """The base of all methods is the one that gives no errors."""

    sentence: ClassVar[str] = ""
    two_at_a_time: ClassVar[bool] = False
    """Whether more than two treatments must be compared pair by pair."""

    def obstacle(self, situation: Situation) -> str:
        """Why the method is not valid here, or nothing."""
        return ""

    def describe(self, estimator: Estimator) -> str:
        return self.sentence

    def spreads(
        self, estimator: Estimator, indices: Sequence[Index], progress: Progress
    ) -> list[Spread]:
        return [
            Spread(estimator.estimates(index), self.covariance(estimator, progress))
            for index in indices
        ]

    def covariance(self, estimator: Estimator, progress: Progress) -> Floats:
        """For a method whose answer is the same for every index it applies to."""
        return np.full((len(estimator.design),) * 2, np.nan)


def failures(
    estimator: Estimator, index: Index, failed: Floats, of: Floats, kind: str
) -> list[Note]:
    """A note for each curve with replicates that gave no value. Over half leave it undefined."""
    return [
        Note(
            "failed-replicates",
            f"{estimator.design.layout.name(curve)}: {failed[curve]:,.0f} of {of[curve]:,.0f} "
            f"{kind} replicates gave no {index.text}, for want of a class or of a fit. "
            + (
                "Its error is undefined."
                if failed[curve] > of[curve] / 2
                else "Its error rests on the others."
            ),
        )
        for curve in np.flatnonzero(failed).tolist()
    ]
