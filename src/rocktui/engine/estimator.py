"""Estimators: from a view of a study to each curve's value of an index, whole or resampled."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from rocktui.engine.arrays import Floats, Ints, Progress
from rocktui.engine.catalog import MODELS
from rocktui.engine.curve import Curve
from rocktui.engine.curves.empirical import Empirical
from rocktui.engine.curves.model import Counts, Fit, Model
from rocktui.engine.design import Design
from rocktui.engine.fit_report import fit_notes, fits_table
from rocktui.engine.indices import Index
from rocktui.engine.result import Note, Table
from rocktui.engine.sample import Sample
from rocktui.engine.settings import Settings
from rocktui.engine.views import CurveView, View

Replicator = Callable[[Floats], Floats]
"""From (B, columns) counts to (indices, B, curves) values, NaN where a replicate fails."""


class Estimator(ABC):
    """What the covariance methods and the result ask of any view."""

    empirical = True
    concave = False
    """Whether its curves can never fall below the chance line."""

    def __init__(self, design: Design, settings: Settings) -> None:
        self.design, self.settings = design, settings
        self.notes: list[Note] = []
        self.sentences: list[str] = []

    @abstractmethod
    def estimates(self, index: Index) -> Floats:
        """(curves,)"""

    def columns(self, index: Index) -> dict[str, np.ndarray]:
        """Its own columns of the `estimates` table, after the usual ones."""
        return self.design.counted(self.design.sizes)

    @property
    def sizes(self) -> Floats:
        """(2, curves) how many independent negatives and positives each estimate rests on."""
        return self.design.unit_sizes

    def tables(self, progress: Progress) -> dict[str, Table]:
        return {}

    def curves(self) -> list[Curve]:
        return []

    def deletions(self, indices: Sequence[Index], progress: Progress) -> Floats:
        """For the jackknife: (indices, curves, units), each estimate's change without each unit."""
        raise NotImplementedError

    def fingerprints(self) -> list[tuple[Ints, Ints]]:
        """For the bootstrap: cases and their codes, per curve. Cases with the same codes
        throughout must be interchangeable."""
        raise NotImplementedError

    def replicator(self, indices: Sequence[Index], column: Ints) -> Replicator:
        """For the bootstrap. `column` says which count is each case's, or is −1 for a case that
        an interchangeable one stands in for."""
        raise NotImplementedError


def model_for(view: View, settings: Settings) -> Model:
    """The chosen model where the view can take it, and otherwise the empirical one."""
    model: Model = MODELS[settings.model].load()(settings)
    takes = isinstance(view, CurveView) and view.located if model.located else view.fits
    return model if takes else Empirical(settings)


class CurveEstimator(Estimator):
    """One sample per curve, fitted in one batch."""

    def __init__(self, view: CurveView, design: Design, settings: Settings) -> None:
        super().__init__(design, settings)
        self.view = view
        self.model = model_for(view, settings)
        self.empirical, self.concave = isinstance(self.model, Empirical), self.model.concave
        self.samples = [self._categorized(self._sample(curve)) for curve in range(len(design))]
        self.widths = np.array([[sample.width] for sample in self.samples])
        self.sentences.append(self.model.sentence)
        if not self.empirical:
            self.notes += fit_notes(self)

    def _sample(self, curve: int) -> Sample:
        design = self.design
        return self.view.sample(
            design.study, design.treatment[curve], design.reader[curve], self.settings
        )

    @property
    def independent(self) -> bool:
        """Whether the tables hold plain counts of independent cases, as a likelihood assumes."""
        return self.design.units is None and self.view.plain(self.design.study)

    def _categorized(self, sample: Sample) -> Sample:
        if self.model.uses_values:
            return sample.by_value()
        if self.empirical or self.settings.categories is None:
            return sample
        from rocktui.engine.curves.categories import labroc5

        merged = labroc5(sample.table[0], sample.table[1:].sum(axis=0), self.settings.categories)
        return replace(sample, category=merged[sample.category])

    def _counts(self, tables: Sequence[Floats]) -> Counts:
        pairs = zip(self.samples, tables, strict=True)
        return Counts.stack([s.counts(cells, self.model.uses_values) for s, cells in pairs])

    @cached_property
    def fit(self) -> Fit:
        return self.model.fit(self._counts([sample.table for sample in self.samples]))

    def estimates(self, index: Index) -> Floats:
        if self.empirical and index.is_area:
            return np.minimum([sample.auc for sample in self.samples], 1)
        return index.measure(self.fit.curves, self.widths)

    def refit(self, tables: Sequence[Floats], indices: Sequence[Index]) -> list[Floats]:
        """From any number of flattened tables for each curve, its (indices, tables) values."""
        lengths = [len(cells) for cells in tables]
        rows = np.repeat(np.arange(len(tables)), lengths)
        near = None if self.empirical else (self.fit, rows)
        fit = self.model.fit(self._counts(tables), near)
        values = np.array([index.measure(fit.curves, self.widths[rows]) for index in indices])
        values[:, fit.status == "failed"] = np.nan
        return np.split(values, np.cumsum(lengths)[:-1], axis=1)

    def deletions(self, indices: Sequence[Index], progress: Progress) -> Floats:
        from rocktui.engine.covariance.deletion import deletions

        return deletions(self, indices, progress)

    def fingerprints(self) -> list[tuple[Ints, Ints]]:
        return [
            (s.case, s.cell if s.weight is None else s.cell * 1_000_003 ^ s.weight.view(np.int64))
            for s in self.samples
        ]

    def replicator(self, indices: Sequence[Index], column: Ints) -> Replicator:
        tabulators = [sample.tabulator(column) for sample in self.samples]

        def replicate(counts: Floats) -> Floats:
            return np.stack(self.refit([each(counts) for each in tabulators], indices), axis=2)

        return replicate

    def tables(self, progress: Progress) -> dict[str, Table]:
        return {} if self.empirical else {"fits": fits_table(self)}

    def curves(self) -> list[Curve]:
        from rocktui.engine.tracing import curves_of

        return curves_of(self) if self.view.kind else []
