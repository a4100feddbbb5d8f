"""The estimator of curves whose cases carry estimated weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.design import Design
from rocktui.engine.estimator import CurveEstimator, Replicator
from rocktui.engine.indices import Index
from rocktui.engine.sample import Sample
from rocktui.engine.settings import Settings
from rocktui.engine.truths.weighting import weighting
from rocktui.engine.views import CurveView


class WeightedEstimator(CurveEstimator):
    def __init__(self, view: CurveView, design: Design, settings: Settings) -> None:
        self.weightings = [
            weighting(design.study, *place, design.layout.name(curve))
            for curve, place in enumerate(design.curves())
        ]
        super().__init__(view, design, settings)
        self.sentences += [each.sentence for each in self.weightings]

    def _sample(self, curve: int) -> Sample:
        sample, own = super()._sample(curve), self.weightings[curve]
        weights = own.weighted(np.ones((1, len(own.cases))))[0]
        return replace(sample, weight=weights[np.searchsorted(own.cases, sample.case)])

    def columns(self, index: Index) -> dict[str, np.ndarray]:
        """With the estimate from the known cases alone, unweighted."""
        naive = CurveEstimator(self.view, self.design, self.settings).estimates(index)
        unknown = [np.count_nonzero(~each.known) for each in self.weightings]
        name = "unverified" if self.design.study.time is None else "censored"
        return super().columns(index) | {name: np.array(unknown), "naive": naive}

    def fingerprints(self) -> list[tuple[Ints, Ints]]:
        """Levels stand for the weights, whose last bits would make the draws differ by machine."""
        cells = [(sample.case, sample.cell) for sample in self.samples]
        return cells + [(each.cases, each.level) for each in self.weightings]

    def replicator(self, indices: Sequence[Index], column: Ints) -> Replicator:
        stages = []
        for sample, own in zip(self.samples, self.weightings, strict=True):
            among = np.flatnonzero(column[own.cases] >= 0)
            place = np.full(len(column), -1)
            place[own.cases[among]] = np.arange(len(among))
            stages.append((own, among, replace(sample, weight=None).tabulator(place)))

        def replicate(counts: Floats) -> Floats:
            # Weights that cannot be estimated leave an empty table, which counts as a failure.
            tables = [
                np.nan_to_num(tabulate(own.weighted(counts[:, column[own.cases[among]]], among)))
                for own, among, tabulate in stages
            ]
            return np.stack(self.refit(tables, indices), axis=2)

        return replicate
