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
    """(n − 1)/n · Σ of centred products, over the n units that any curve has read."""
    design = estimator.design
    used = np.asarray(design.of_units(design.read).any(axis=0))
    changes = changes if used.all() else changes.compress(used, axis=1)
    count, usable = changes.shape[1], ~np.isnan(changes)
    kept, own = np.count_nonzero(usable, axis=1), design.shared[2].diagonal()
    centred = np.where(usable, changes, 0)
    centred -= usable * (centred.sum(axis=1) / np.maximum(kept, 1))[:, None]
    failed = count - kept
    scale = np.sqrt((count - 1) / count * own / np.where(failed <= own / 2, own - failed, np.nan))
    estimates = estimator.estimates(index)
    failed = np.where(np.isnan(estimates) | (estimator.sizes.min(axis=0) < 2), 0, failed)
    return Spread(
        estimates,
        centred @ centred.T * np.outer(scale, scale),
        deletions=centred,
        notes=failures(estimator, index, failed, own, "jackknife"),
    )
