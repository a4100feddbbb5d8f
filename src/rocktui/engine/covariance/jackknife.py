"""The covariance of any smooth estimates, from leaving out each unit in turn."""

from collections.abc import Sequence

import numpy as np

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.covariance.method import Method, Situation, Spread, failures
from rocktui.engine.estimator import Estimator
from rocktui.engine.indices import Index


class Jackknife(Method):
    def obstacle(self, situation: Situation) -> str:
        if situation.empirical and not situation.index.smooth:
            return "It is inconsistent for an index read off one point of an empirical curve."
        return situation.not_refitted()

    def describe(self, estimator: Estimator) -> str:
        unit = "case" if estimator.design.units is None else "cluster"
        return f"Errors come from the jackknife, leaving out one {unit} at a time (Efron 1993)."

    def spreads(
        self, estimator: Estimator, indices: Sequence[Index], progress: Progress
    ) -> list[Spread]:
        changes = estimator.deletions(indices, progress)
        return [_spread(estimator, *pair) for pair in zip(indices, changes, strict=True)]


def _spread(estimator: Estimator, index: Index, changes: Floats) -> Spread:
    """(n − 1)/n · Σ of centred products, over each curve's own n units."""
    design = estimator.design
    own = design.of_units(design.read)
    counts = design.shared[2].diagonal()
    usable = own & ~np.isnan(changes)
    kept = np.count_nonzero(usable, axis=1)
    centred = np.where(usable, changes, 0)
    centred -= usable * (centred.sum(axis=1) / np.maximum(kept, 1))[:, None]
    scale = np.sqrt((counts - 1) / np.where(kept >= counts / 2, kept, np.nan))
    estimates = estimator.estimates(index)
    failed = np.where(np.isnan(estimates) | (estimator.sizes.min(axis=0) < 2), 0, counts - kept)
    return Spread(
        estimates,
        centred @ centred.T * np.outer(scale, scale),
        deletions=centred,
        notes=failures(estimator, index, failed, counts, "jackknife"),
    )
