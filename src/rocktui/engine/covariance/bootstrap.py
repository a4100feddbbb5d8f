"""The covariance of any estimates, from resampling units."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from rocktui.engine.arrays import Floats, Ints, Progress
from rocktui.engine.covariance.method import Method, Situation, Spread, failures
from rocktui.engine.covariance.resampler import Resampler
from rocktui.engine.estimator import Estimator, Replicator
from rocktui.engine.indices import Index

# Numbers per chunk of replicates: enough to hide Python's overhead, few enough to stay in cache.
_CHUNK = 2**18
_MOST_THREADS = 8


class Bootstrap(Method):
    def obstacle(self, situation: Situation) -> str:
        return situation.not_refitted()

    def describe(self, estimator: Estimator) -> str:
        settings = estimator.settings
        units = "cases" if estimator.design.units is None else "whole clusters"
        return (
            f"Errors come from {settings.replicates:,} bootstrap replicates of {units}, "
            f"with seed {settings.seed} (Efron 1993)."
        )

    def spreads(
        self, estimator: Estimator, indices: Sequence[Index], progress: Progress
    ) -> list[Spread]:
        values = resample(estimator, partial(estimator.replicator, indices), progress)
        return [_spread(estimator, *pair) for pair in zip(indices, values, strict=True)]


def resample(
    estimator: Estimator, replicator: Callable[[Ints], Replicator], progress: Progress
) -> Floats:
    """(indices, replicates, curves). Each chunk has its own seed, so threads change nothing."""
    settings = estimator.settings
    resampler = Resampler(estimator.design, estimator.fingerprints())
    replicate = replicator(resampler.column)
    size = max(1, _CHUNK // max(resampler.cost, resampler.columns * len(estimator.design) // 4))

    def chunk(start: int) -> Floats:
        generator = np.random.Generator(np.random.SFC64([settings.seed, start]))
        return replicate(resampler.draw(generator, min(size, settings.replicates - start)))

    starts, parts = range(0, settings.replicates, size), []
    progress("Bootstrap", 0)
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        for part in pool.map(chunk, starts) if len(starts) > 1 else [chunk(0)]:
            parts.append(part)
            progress("Bootstrap", len(parts) / len(starts))
    finally:
        pool.shutdown(cancel_futures=True)
    return np.concatenate(parts, axis=1)


def _spread(estimator: Estimator, index: Index, values: Floats) -> Spread:
    estimates = estimator.estimates(index)
    usable = ~np.isnan(values)
    kept = usable.sum(axis=0)
    changes = np.where(usable, values - estimates, 0)
    bias = changes.sum(axis=0) / np.maximum(kept, 1)
    centred = changes - usable * bias
    scale = np.where(kept >= len(values) / 2, kept - 1, np.nan) ** -0.5
    failed = np.where(np.isnan(estimates), 0, len(values) - kept)
    return Spread(
        estimates,
        centred.T @ centred * np.outer(scale, scale),
        bias=bias,
        notes=failures(estimator, index, failed, np.full(len(kept), len(values)), "bootstrap"),
    )
