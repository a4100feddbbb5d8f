"""Two yes/no tests on the same cases."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import bdtr, ndtr, ndtri, stdtrit

from rocktui.engine.arrays import Array, Bools, Floats, Ints, Progress
from rocktui.engine.cutoffs.choices import Chosen
from rocktui.engine.cutoffs.measures import PROPORTIONS
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.study import Study


def comparisons(
    study: Study, chosen: Chosen, settings: CutoffSettings, progress: Progress
) -> Iterator[dict[str, Any]]:
    """Each reader's pairs of treatments that have one cutoff, which the data did not pick."""
    tests = [
        (sweep, found[0].cutoffs[0])
        for sweep, found in chosen
        if found[0].criterion is None and found[0].rows.size == 1
    ]
    pairs = [pair for pair in combinations(tests, 2) if pair[0][0].reader == pair[1][0].reader]
    # The sample's predictive values say nothing of those at another prevalence.
    names = ["sensitivity", "specificity"] + ([] if settings.pretest else ["ppv", "npv"])
    for place, pair in enumerate(pairs):
        progress("Comparing", place / len(pairs))
        ratings: Floats = np.array([study.suspicion(*sweep.place) for sweep, _ in pair])
        both = ~np.isnan(ratings).any(axis=0) & ~np.isnan(study.truth)
        if not both.any():
            continue
        calls = ratings[:, both] >= [[sweep.sign * cutoff] for sweep, cutoff in pair]
        positive = study.truth[both] == 1
        clusters = None if study.clusters is None else study.clusters[both]
        (first, _), (second, _) = pair
        keys = {"reader": first.reader, "first": first.treatment, "second": second.treatment}
        sizes = {"negatives": (~positive).sum(), "positives": positive.sum()}
        for row in compare(positive, calls, clusters, names, settings.level):
            yield keys | row | sizes


def compare(
    positive: Bools, calls: Bools, clusters: Ints | None, names: list[str], level: float
) -> Iterator[dict[str, Any]]:
    """First less second, for each named proportion. `calls` is (2, cases): who tested positive.

    The interval is Wald's after adding, to each class, one case that only the first test calls
    positive and one that only the second does. For sensitivity and specificity that is Bonett and
    Price's (2012). Their p is McNemar's exact one. Predictive values, and all measures in clusters,
    get the generalized score test (Leisenring, Alonzo and Pepe 2000).
    """
    if clusters is not None and np.bincount(clusters).max() < 2:
        clusters = None
    cases = positive.size
    unit = np.arange(cases) if clusters is None else clusters
    positive = np.r_[positive, True, True, False, False]
    calls = np.hstack([calls, np.tile(np.eye(2, dtype=bool), 2)])
    unit = np.r_[unit + 4, 0:4]
    cell = 2 * ~calls + ~positive
    for name in names:
        hits, among = (np.array(weights)[cell] for weights in PROPORTIONS[name])
        with np.errstate(divide="ignore", invalid="ignore"):
            row = _compare(hits, among, unit, clusters is not None, level)
        if name in ("sensitivity", "specificity"):
            gap = (hits[0] - hits[1])[:cases]
            first, second = int((gap > 0).sum()), int((gap < 0).sum())
            row |= {"only_first": first, "only_second": second}
            if clusters is None and among[0, :cases].any():
                row["p"] = min(1.0, 2 * bdtr(min(first, second), first + second, 0.5))
        yield {"measure": name} | row


def _compare(
    hits: Array, among: Array, unit: Ints, clustered: bool, level: float
) -> dict[str, Any]:
    """The last four cases are the added ones."""

    def variance(hits: Array, among: Array, shares: Floats, unit: Ints) -> float:
        residuals = (hits - shares * among) / among.sum(axis=1, keepdims=True)
        return float((np.bincount(unit, residuals[0] - residuals[1]) ** 2).sum())

    adjusted = hits.sum(axis=1, keepdims=True) / among.sum(axis=1, keepdims=True)
    error = np.sqrt(variance(hits, among, adjusted, unit))
    hits, among, unit = hits[:, :-4], among[:, :-4], unit[:-4]
    shares = hits.sum(axis=1) / among.sum(axis=1)
    estimate = shares[0] - shares[1]
    if clustered:
        sizes = np.bincount(unit, among.any(axis=0))
        equal = sizes.sum() ** 2 / (sizes**2).sum()
        error *= np.sqrt(equal / (equal - 1)) * stdtrit(equal - 1, (1 + level) / 2)
    else:
        error *= ndtri((1 + level) / 2)
    centre = adjusted[0, 0] - adjusted[1, 0] if np.isfinite(estimate) else np.nan
    z = abs(estimate) / np.sqrt(variance(hits, among, hits.sum() / among.sum(), unit))
    return {
        "first_value": shares[0],
        "second_value": shares[1],
        "estimate": estimate,
        # The added cases pull the centre inward, which must not leave the estimate outside.
        "lower": np.clip(np.minimum(centre - error, estimate), -1, 1),
        "upper": np.clip(np.maximum(centre + error, estimate), -1, 1),
        "p": 1.0 if estimate == 0 else 2 * ndtr(-z),
    }
