"""The covariate-adjusted ROC curve (Janes and Pepe 2009)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocktui.engine.arrays import Floats, Ints, Progress
from rocktui.engine.covariates.reference import Reference
from rocktui.engine.covariates.regression import regression_table
from rocktui.engine.curve import Curve
from rocktui.engine.curves.empirical import EmpiricalCurves
from rocktui.engine.curves.model import Curves
from rocktui.engine.design import Design
from rocktui.engine.estimator import Estimator, Replicator
from rocktui.engine.indices import Index
from rocktui.engine.result import Note, Table
from rocktui.engine.roots import crossing
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study
from rocktui.engine.tracing import Line, along
from rocktui.engine.views import ROC, View

_ONE = np.ones((1, 1))


class AdjustedCurves(Curves):
    """The mean of the strata's curves at each FPF, each weighing as its share of the positives."""

    def __init__(self, reference: Reference, counts: Floats) -> None:
        self.strata = [EmpiricalCurves(cells) for _, _, cells in reference.tables(counts)]
        positives = np.array([curves.cells[:, 1].sum(axis=1) for curves in self.strata])
        self.shares = (positives / np.where(positives.any(axis=0), positives.sum(axis=0), np.nan))[
            ..., None
        ]

    def _mean(self, values: list[Floats]) -> Floats:
        return (self.shares * np.where(self.shares == 0, 0, values)).sum(axis=0)

    def tpf(self, fpf: Floats) -> Floats:
        return self._mean([curves.tpf(fpf) for curves in self.strata])

    def fpf(self, tpf: Floats) -> Floats:
        shape = self.shares.shape[1], tpf.shape[1]
        return crossing(lambda fpf: self.tpf(fpf) - tpf + 1e-12, shape)

    def area(self, fpf: Floats) -> Floats:
        return self._mean([curves.area(fpf) for curves in self.strata])

    def auc(self) -> Floats:
        return self._mean([curves.auc()[:, None] for curves in self.strata])[:, 0]

    def utility(self, slope: float) -> Floats:
        corners = np.nan_to_num(np.hstack([curves.vertices[0] for curves in self.strata]))
        return (self.tpf(corners) - slope * corners).max(axis=1)


class AdjustedEstimator(Estimator):
    def __init__(self, design: Design, settings: Settings) -> None:
        super().__init__(design, settings)
        self.references = [Reference(design, curve) for curve in range(len(design))]
        self.whole = [
            AdjustedCurves(each, np.ones((1, len(each.cases)))) for each in self.references
        ]
        self.notes += [
            Note(
                "not-adjusted",
                f"{design.layout.name(curve)}: {name!r} does not vary among the negative cases, so "
                "it enters the regression but cannot adjust the curve.",
            )
            for curve, each in enumerate(self.references)
            for name in each.unadjusted()
        ]
        self.sentences += [
            "The adjusted curve is empirical, and places each positive case among the negatives "
            "with the same covariates: text ones as strata, numeric ones as a linear shift "
            "(Janes 2009).",
            "The regression is a binormal ROC-GLM on those placements (Alonzo 2002), with "
            "bootstrap errors.",
        ]

    def estimates(self, index: Index) -> Floats:
        return np.concatenate([index.measure(curves, _ONE) for curves in self.whole])

    def fingerprints(self) -> list[tuple[Ints, Ints]]:
        return [each.fingerprint() for each in self.references]

    def replicator(self, indices: Sequence[Index], column: Ints) -> Replicator:
        def replicate(counts: Floats) -> Floats:
            curves = [AdjustedCurves(each, each.counts(counts, column)) for each in self.references]
            values = [[index.measure(each, _ONE) for index in indices] for each in curves]
            return np.stack(values, axis=2)

        return replicate

    def tables(self, progress: Progress) -> dict[str, Table]:
        return {"regression": regression_table(self, self.references, progress)}

    def curves(self) -> list[Curve]:
        layout = self.design.layout
        return [
            Line("Adjusted ROC", *layout.names(curve), float(each.auc()[0]), False, 1, along(each))
            for curve, each in enumerate(self.whole)
        ]


@dataclass(frozen=True)
class Adjusted(View):
    def obstacle(self, study: Study) -> str:
        if np.isnan(study.truth).any() or study.time is not None:
            return "Covariates cannot be combined with unverified or censored cases."
        return super().obstacle(study)

    def methods(self, study: Study) -> tuple[str, ...]:
        return ("bootstrap",)

    def estimator(self, design: Design, settings: Settings) -> Estimator:
        return AdjustedEstimator(design, settings)


def twins(indices: Sequence[Index]) -> list[Index]:
    """The adjusted form of each index of the ROC curve, or else of the area."""
    plain = [index for index in indices if index.view == ROC] or [
        Index(ROC, text="auc", chance=0.5)
    ]
    return [replace(index, view=Adjusted(), text=f"adjusted-{index.text}") for index in plain]
