"""Brute-force definitions and small seeded studies, against which the engine is held."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from rocktui import Study, analyze


def psi(negatives, positives):
    """(negatives, positives) 1, ½ or 0 as the positive rates above, level or below."""
    low, high = np.asarray(negatives)[:, None], np.asarray(positives)
    return (high > low) + 0.5 * (high == low)


def psi_of(truth, ratings):
    """ψ with NaN wherever a case is unread."""
    low, high = ratings[truth == 0], ratings[truth == 1]
    return np.where(np.isnan(low)[:, None] | np.isnan(high), np.nan, psi(low, high))


def operating_points(truth, ratings):
    cutoffs = np.unique(ratings)[::-1]
    called = [[np.mean(ratings[truth == k] >= c) for k in (0, 1)] for c in cutoffs]
    return np.array([[0, 0], *called])


def partial_area(points, low, high):
    """Under the polyline from x = low to high, segment by segment."""
    total = 0
    for (x0, y0), (x1, y1) in pairwise(points):
        a, b = max(x0, low), min(x1, high)
        if b > a:
            total += (b - a) * (y0 + (y1 - y0) * ((a + b) / 2 - x0) / (x1 - x0))
    return total


def arrays(seed, cases=40, shape=(), step=None, unread=0.0, shift=1.0):
    """A truth and correlated ratings, rounded to `step` so that they tie."""
    rng = np.random.default_rng(seed)
    truth = rng.permutation(cases) % 2
    column = (cases, *[1] * len(shape))
    ratings = rng.normal(size=column) + shift * 1.4 * truth.reshape(column)
    ratings = ratings + rng.normal(size=(cases, *shape))
    if step:
        ratings = np.round(ratings / step)
    return truth, np.where(rng.random(ratings.shape) < unread, np.nan, ratings)


def study(seed, *args, **keywords):
    return Study.from_arrays(*arrays(seed, *args, **keywords))


def jackknife_covariance(whole, **settings):
    """By analysing the study again without each case, or each cluster."""
    units = np.arange(len(whole.truth)) if whole.clusters is None else whole.clusters
    values = np.array(
        [
            analyze(
                whole.select(cases=np.flatnonzero(units != unit)), uncertainty="none", **settings
            ).tables["estimates"]["estimate"]
            for unit in np.unique(units)
        ]
    )
    return np.atleast_2d(np.cov(values.T, bias=True)) * (len(values) - 1)


def errors_of(result):
    """The standard errors of the estimates, then of the pairwise differences."""
    differences = result.tables.get("differences", {"se": []})
    return np.append(result.tables["estimates"]["se"], differences["se"])


def errors_from(covariance):
    first, second = np.triu_indices(len(covariance), 1)
    variances = covariance.diagonal()
    between = variances[first] + variances[second] - 2 * covariance[first, second]
    both = np.append(variances, between)
    return np.sqrt(np.where(both >= 0, both, np.nan))


def in_design(whole, keep):
    """The study with only the readings for which keep(treatment, reader, case) holds."""
    mask = keep(*np.ogrid[tuple(map(slice, whole.ratings.shape))])
    return replace(whole, ratings=np.where(mask, whole.ratings, np.nan))


def codes(result):
    return {note.code for note in result.notes}
