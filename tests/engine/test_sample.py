import numpy as np
import pytest
from definitions import psi
from hypothesis import given
from hypothesis import strategies as st

import rocktui
from rocktui.engine.covariance.dominance import dominance
from rocktui.engine.sample import Sample, categorize, sort

RATINGS = st.lists(st.floats(allow_nan=False) | st.integers(-2, 2).map(float), min_size=1)


@given(RATINGS, RATINGS)
def test_area_is_the_mean_of_psi(negatives, positives):
    truth = [0] * len(negatives) + [1] * len(positives)
    assert rocktui.auc(truth, negatives + positives) == pytest.approx(
        psi(negatives, positives).mean()
    )


def test_large_sort_is_exact_for_near_ties_zeros_and_infinities():
    rng = np.random.default_rng(1)
    near = 1 + rng.integers(0, 500, 3000) * np.finfo(float).eps
    special = [np.inf, -np.inf, 0.0, -0.0, 5e-324, -5e-324, np.finfo(float).max] * 9
    ratings = rng.permutation([*near, *-near, *special, *rng.normal(size=3000)])
    order, values = sort(ratings)
    assert np.array_equal(values, np.sort(ratings))
    assert np.array_equal(ratings[order], values)
    assert np.array_equal(np.sort(order), np.arange(len(ratings)))
    assert np.array_equal(categorize(ratings)[0], np.unique(ratings, return_inverse=True)[1])


def test_runs_keep_tied_values_together():
    ratings = np.array([5.0, 7, 3, 1, 1, 3, 6, 7, 8, 10, 1, 7])
    table = Sample.of(ratings, np.repeat([0, 1], 6)).table
    assert table.tolist() == [[2, 3, 0, 1, 0], [1, 0, 1, 2, 2]]


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(1, 300))
def test_dominance_counts_match_the_definition(seed, size, levels):
    (sx, sy), (x, y) = np.random.default_rng(seed).integers(0, levels, (2, 2, size))
    assert dominance((sx, sy), (x, y)) == pytest.approx((psi(sx, x) * psi(sy, y)).sum(axis=0))
