import numpy as np
import pytest
from scipy.special import ndtr

from rocktui.engine.curves.bayesian import Bayesian
from rocktui.engine.curves.model import Counts
from rocktui.engine.curves.sampling import diagnostics
from rocktui.engine.settings import Settings

DEGENERATE = [[5, 3, 2], [1, 0, 9]]


def fit(cells, seed=1):
    return Bayesian(Settings(seed=seed)).fit(Counts(np.array([cells], float)))


def test_posterior_of_a_degenerate_table_matches_importance_sampling_from_the_prior():
    rng, count = np.random.default_rng(0), 1_000_000
    half, b = rng.normal(size=count), np.exp(rng.normal(0, 0.7, count))
    z = np.sort(rng.normal(0, 3, (2, count)), axis=0)
    below = ndtr([2 * z / (1 + b) + half, 2 * b * z / (1 + b) - half])
    cells = np.diff(below, axis=1, prepend=0, append=1)
    weights = (cells ** np.array(DEGENERATE)[..., None]).prod(axis=(0, 1))
    areas = ndtr(half * (1 + b) / np.hypot(1, b))
    levels = np.array([0.025, 0.5, 0.975])
    expected = np.quantile(areas, levels, weights=weights, method="inverted_cdf")

    fitted = fit(DEGENERATE)
    shares = (fitted.draws(0).auc()[:, None] < expected).mean(axis=0)
    # Three Monte Carlo errors, at the effective sample size required below.
    assert (np.abs(shares - levels) < 3 * np.sqrt(levels * (1 - levels) / 1000)).all()
    spread = np.sqrt(np.cov(areas, aweights=weights))
    assert fitted.errors(lambda curves: curves.auc())[0] == pytest.approx(spread, rel=0.07)
    columns = fitted.columns()
    assert columns["r_hat"][0] < 1.02
    assert columns["ess"][0] > 1000
    assert "prior-driven" in [note.code for note in fitted.remarks(0)]


def test_recovers_parameters_from_100_000_continuous_cases():
    x, y = np.random.default_rng(1).normal(size=(2, 50_000))
    truth = np.argsort(np.concatenate([x, (1.5 + y) / 0.8])) >= 50_000
    fitted = fit([~truth, truth])
    columns = fitted.columns()
    assert abs(columns["a"][0] - 1.5) < 3 * columns["se_a"][0] < 0.04
    assert abs(columns["b"][0] - 0.8) < 3 * columns["se_b"][0] < 0.04
    assert [note.code for note in fitted.remarks(0)] == ["merged-categories"]


def test_a_seed_repeats_and_a_missing_class_is_undetermined():
    assert (fit(DEGENERATE).parameters == fit(DEGENERATE).parameters).all()
    assert (fit(DEGENERATE).parameters != fit(DEGENERATE, seed=2).parameters).all()
    empty = fit([[5, 3, 2], [0, 0, 0]])
    assert empty.status[0] == "undetermined"
    assert np.isnan(empty.errors(lambda curves: curves.auc())[0])


def test_diagnostics_see_correlated_and_separated_chains():
    draws = np.random.default_rng(2).normal(size=(400, 16, 1))
    assert diagnostics(draws + np.arange(16)[:, None] % 2)[0] > 1.1
    for turn in range(1, 400):
        draws[turn] += 0.6 * draws[turn - 1]
    assert diagnostics(draws)[1] == pytest.approx(6400 * 0.4 / 1.6, rel=0.2)
