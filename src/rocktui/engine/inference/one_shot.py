"""Gallas's one-shot variance of reader-averaged empirical areas, in any design."""

from dataclasses import replace

import numpy as np

from rocktui.engine.covariance.gallas import pairs_apart
from rocktui.engine.covariance.method import Spread
from rocktui.engine.estimator import CurveEstimator
from rocktui.engine.inference.distributions import ratio
from rocktui.engine.inference.pool import Part, Pool
from rocktui.engine.inference.readers import averaging, reader_pool


def one_shot(estimator: CurveEstimator, spread: Spread) -> Pool:
    """Ā·Ā′ less the mean of ψ·ψ′ over readings whose negatives, positives and readers all differ.

    Its df is V²/Σ s²/(n − 1)³ over those three factors, with s the variance of a factor's marginal
    means, and at least the smallest n − 1. `spread` holds Gallas's covariance of the curves.
    """
    design, areas = estimator.design, spread.estimates
    layout = replace(design.layout, group=np.zeros(len(design), np.intp))
    pool = reader_pool(layout, areas, spread.covariance, "cases")
    mean = averaging(layout)
    member = (mean > 0).astype(float)
    # Readers weigh alike, so a pair of cases weighs less for a reader who has more of them.
    pairs = design.unit_sizes.prod(axis=0)
    counts = (
        pairs_apart(design) / np.outer(pairs, pairs) * (layout.reader[:, None] != layout.reader)
    )
    # Where treatments have different readers, the level of the areas would swamp the difference.
    level = np.nan_to_num(pool.estimates) * (not layout.complete)
    own, means = areas - level[layout.treatment], pool.estimates - level
    moments = np.nan_to_num(np.outer(own, own) - spread.covariance)
    variance = np.outer(means, means) - ratio(
        member @ (counts * moments) @ member.T, member @ counts @ member.T
    )
    lacking = np.where(mean @ np.isnan(spread.covariance.diagonal()) > 0, np.nan, 0)
    variance = np.where(abs(variance) < 1e-15, 0, variance) + lacking + lacking[:, None]
    factors = [pool.parts[0]]
    shares = np.stack([each.shares(None, design.unit_count) for each in estimator.samples], axis=1)
    for share, of_class in zip(shares, design.classes, strict=True):
        n = np.maximum(np.count_nonzero(mean @ (design.read & of_class), axis=1), 2)
        marginal = (mean @ share) * np.sqrt(n / (n - 1))[:, None]
        factors.append(Part(marginal @ marginal.T, n - 1.0))
    return replace(
        pool,
        parts=(factors[0]._replace(matrix=variance),),
        df_parts=tuple(factors),
        least_df=min(part.df.min() for part in factors),
    )
