import tracemalloc
from itertools import product

import numpy as np
import pytest
from scipy import stats

from rocktui import Study
from rocktui.engine.cutoffs import cutoffs


def binormal(random, count):
    truth = np.arange(2 * count) % 2
    return Study.from_arrays(truth, random.normal(1.5 * truth))


def youden(study, **keywords):
    return next(cutoffs(study, **keywords).tables["best"].where(criterion="youden").rows())


def optimism_by_definition(truth, ratings, resamples, midpoints):
    """The mean over every possible resample, and over the tied winners of each."""

    def point(cases, cutoff):
        calls, positive = ratings[cases] >= cutoff, truth[cases] == 1
        return np.array([calls[positive].mean(), 1 - calls[~positive].mean()])

    gaps = []
    for cases in map(np.concatenate, resamples):
        if len(set(truth[cases])) == 2:
            values = np.unique(ratings[cases])
            if midpoints:
                values = np.r_[values[0], (values[1:] + values[:-1]) / 2]
            values = np.r_[values, np.inf]
            scores = np.array([point(cases, value).sum() for value in values])
            best = values[scores > scores.max() - 1e-9]
            gaps.append(np.mean([point(cases, c) - point(slice(None), c) for c in best], axis=0))
    return np.mean(gaps, axis=0)


@pytest.mark.parametrize(("clustered", "midpoints"), list(product([False, True], repeat=2)))
def test_optimism_matches_every_possible_resample(clustered, midpoints):
    truth, ratings = np.array([0, 0, 0, 1, 1, 1]), np.array([1, 2.5, 5, 2, 4, 7])
    clusters = np.array([0, 1, 2, 1, 3, 3]) if clustered else None
    if clustered:
        resamples = product([np.flatnonzero(clusters == c) for c in range(4)], repeat=4)
    else:
        resamples = product(*[[[0], [1], [2]]] * 3, *[[[3], [4], [5]]] * 3)
    study = Study.from_arrays(truth, ratings, clusters=clusters)
    row = youden(study, replicates=100_000, midpoints=midpoints)
    found = [row[name] - row[f"{name}_corrected"] for name in ["sensitivity", "specificity"]]
    expected = optimism_by_definition(truth, ratings, resamples, midpoints)
    assert found == pytest.approx(expected, abs=0.004)


def test_the_correction_helps():
    random, outcomes = np.random.default_rng(1), []
    for _ in range(200):
        row = youden(binormal(random, 50), replicates=200)
        true = stats.norm.sf(row["cutoff"], 1.5) + stats.norm.cdf(row["cutoff"])
        outcomes.append(
            [
                row["sensitivity"] + row["specificity"] - true,
                row["sensitivity_corrected"] + row["specificity_corrected"] - true,
            ]
        )
    apparent, corrected = np.mean(outcomes, axis=0)
    assert abs(corrected) < apparent / 2


def test_the_seed_repeats_and_a_reversed_scale_mirrors():
    study = binormal(np.random.default_rng(2), 100)
    row = youden(study)
    assert row == youden(study) != youden(study, seed=2)
    mirror = youden(Study.from_arrays(study.truth, -study.ratings[0, 0], smaller="1"))
    assert (mirror["cutoff_lower"], mirror["cutoff_upper"]) == (
        -row["cutoff_upper"],
        -row["cutoff_lower"],
    )


def test_progress_can_cancel():
    def cancel(stage, done):
        if stage == "Bootstrap":
            raise KeyboardInterrupt(done)

    with pytest.raises(KeyboardInterrupt) as stopped:
        cutoffs(binormal(np.random.default_rng(3), 500), replicates=10**6, progress=cancel)
    assert stopped.value.args[0] < 0.01


def test_memory_does_not_grow_as_cases_times_replicates():
    study = binormal(np.random.default_rng(4), 20_000)
    tracemalloc.start()
    cutoffs(study, rows=10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40_000 * 2000 / 2
