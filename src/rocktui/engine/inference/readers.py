"""Reader studies: the variance of treatment means over readers and cases, in any design.

With θ the curves' estimates and Σ their covariance over cases, let A be the covariance of the
treatment means as the readers' spread about them shows it. A already holds all that varies from
reader to reader, case noise included, but not the case noise that readers have in common:

    Var(means) = A + (M·Σ·Mᵀ − E[A | Σ]),     M the averaging matrix.

In a crossed design the two terms are Obuchowski and Rockette's MS(TR) and r·(cov2 − cov3), and in
nested and split-plot designs they are Hillis's (2014). The second is truncated at zero.
"""

import numpy as np

from rocktui.engine.arrays import Floats
from rocktui.engine.design import Layout
from rocktui.engine.inference.pool import Part, Pool


def averaging(layout: Layout) -> Floats:
    """(treatments, curves) the weights of each treatment's mean over its readers."""
    member = layout.treatment == np.arange(len(layout.treatments))[:, None]
    return member / member.sum(axis=1, keepdims=True)


def reader_pool(layout: Layout, estimates: Floats, covariance: Floats, fixed: str) -> Pool:
    mean = averaging(layout)
    count = len(mean)
    theta, sigma = np.nan_to_num(estimates), np.nan_to_num(covariance)

    def undefined(curves: np.ndarray) -> Floats:
        """Added to a vector, NaN for each treatment that has one of these curves."""
        return np.where(mean @ curves > 0, np.nan, 0)

    def of_means(matrix: Floats, lacking: Floats) -> Floats:
        return mean @ matrix @ mean.T + lacking + lacking[:, None]

    no_estimate = undefined(np.isnan(estimates))
    no_variance = no_estimate + undefined(np.isnan(covariance.diagonal()))
    one_reader = layout.reader[:, None] == layout.reader
    block = layout.treatment * len(layout) + layout.group
    together = block[:, None] == block
    size = together.sum(axis=1)
    residual = (np.eye(len(layout)) - together / size) * np.sqrt(size / np.maximum(size - 1, 1))
    reader_df = np.bincount(layout.treatment, (size - 1) / size).round()
    alone = undefined(size < 2)
    endless = np.full(count, np.inf)
    if fixed == "readers":
        parts = [
            Part(of_means(sigma * one_reader, no_variance), endless),
            Part(of_means(sigma * ~one_reader, no_variance), endless, truncated=True),
        ]
    else:
        deviations = residual @ theta
        between = of_means(np.outer(deviations, deviations) * one_reader, no_estimate + alone)
        parts = [Part(between, np.maximum(reader_df, 1), separate=layout.nested)]
    if fixed == "neither":
        common = sigma - (residual @ sigma @ residual.T) * one_reader
        common = of_means(common, no_variance)
        # Readers with no cases in common leave an exact zero, but for rounding.
        common *= abs(common) > 1e-12 * sigma.diagonal().max()
        parts.append(Part(common, endless, truncated=True))
    return Pool(layout.treatments, mean @ theta + no_estimate, tuple(parts))


def balanced(layout: Layout) -> bool:
    """Whether one error term serves every contrast, as in an analysis of variance."""
    return layout.complete or (layout.nested and np.ptp(np.bincount(layout.treatment)) == 0)


def against_standalone(layout: Layout, reader: int) -> tuple[Layout, Floats]:
    """The other readers' curves, and the matrix that takes each from the standalone reader's.

    A standalone reader with a single curve is set against every treatment.
    """
    own = np.flatnonzero(layout.reader == reader)
    match = np.full(len(layout.treatments), own[0] if len(own) == 1 else -1)
    match[layout.treatment[own]] = own
    panel = np.flatnonzero((layout.reader != reader) & (match[layout.treatment] >= 0))
    identity = np.eye(len(layout))
    return layout.take(panel), identity[match[layout.treatment[panel]]] - identity[panel]
