import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import ndtri
from scipy.stats import norm

from rocktui.engine.curves.binormal import Binormal
from rocktui.engine.curves.bivariate import fit_pair
from rocktui.engine.curves.gaussian import ndtr2
from rocktui.engine.curves.model import Counts
from rocktui.engine.settings import Settings

CUTS = [-0.3, 0.4, 1.0, 1.7]
CORRELATIONS = (0.4, 0.7)


def simulate(rng, cases, parameters, cuts=None, unread=0.2):
    """Two treatments' categories, each unread in a share of the cases, and the truth."""
    positive = np.arange(cases) % 2 == 1
    rho = np.array(CORRELATIONS)[positive.astype(int)]
    x, noise = rng.normal(size=(2, cases))
    lot, columns = rng.random(cases), []
    for (a, b), z, lost in zip(
        parameters, (x, rho * x + np.sqrt(1 - rho**2) * noise), (lot, 1 - lot), strict=True
    ):
        ratings = np.where(positive, (a + z) / b, z)
        category = np.searchsorted(np.sort(ratings) if cuts is None else cuts, ratings)
        columns.append(np.where(lost < unread, -1, category))
    return *columns, positive


@pytest.mark.parametrize(
    ("x", "y", "rho"), [(0, 0, 0.3), (0, -1, -0.8), (1.2, 0, 0.99), (-2, 1, 0.5), (np.inf, 1, 0.2)]
)
def test_the_bivariate_normal_distribution_is_its_integral(x, y, rho):
    def given_first(u):
        return norm.pdf(u) * norm.cdf(y, rho * u, np.sqrt(1 - rho**2))

    assert ndtr2(x, y, rho) == pytest.approx(quad(given_first, -9, min(x, 9))[0], abs=1e-9)


def test_recovers_parameters_from_100_000_partly_paired_continuous_cases():
    true = [(1.5, 0.8), (1.0, 0.6)]
    fitted = fit_pair(*simulate(np.random.default_rng(1), 100_000, true))
    errors = np.sqrt(fitted.covariance.diagonal())
    assert (fitted.status, fitted.categories) == ("ok", (20, 20))
    assert (np.abs(fitted.parameters - true).ravel() < 3 * errors).all()
    assert errors.max() < 0.015
    assert fitted.correlations == pytest.approx(CORRELATIONS, abs=0.015)


def test_partly_paired_tests_hold_their_size():
    rng, statistics = np.random.default_rng(2), []
    one, both = np.array([1, -1]), np.hstack([np.eye(2), -np.eye(2)])
    for _ in range(400):
        fitted = fit_pair(*simulate(rng, 300, [(1.3, 0.7)] * 2, CUTS))
        gap = both @ fitted.parameters.ravel()
        row = [gap @ np.linalg.solve(both @ fitted.covariance @ both.T, gap)]
        for index in (lambda c: c.auc(), lambda c: ndtri(c.tpf(np.array([[0.15]]))[:, 0])):
            row.append(
                (one @ index(fitted.curves)) ** 2 / (one @ fitted.covariance_of(index) @ one)
            )
        statistics.append(row)
    assert np.mean(statistics, axis=0) == pytest.approx([2, 1, 1], rel=0.18)
    assert np.mean(np.array(statistics) > [5.991, 3.841, 3.841], axis=0) == pytest.approx(
        [0.05] * 3, abs=0.028
    )


def test_without_paired_cases_it_is_two_separate_fits():
    first, second, positive = simulate(np.random.default_rng(3), 400, [(1.3, 0.7)] * 2, CUTS, 0.5)
    fitted = fit_pair(first, second, positive)
    cells = [[np.bincount(x[(x >= 0) & (positive == k)]) for k in (0, 1)] for x in (first, second)]
    alone = Binormal(Settings()).fit(Counts(np.array(cells, float)))
    assert np.isnan(fitted.correlations).all()
    assert fitted.parameters == pytest.approx(alone.parameters, abs=1e-4)
    assert fitted.log_likelihood == pytest.approx(alone.log_likelihood.sum())
    variances = np.diag(alone.errors(lambda curves: curves.auc()) ** 2)
    assert fitted.covariance_of(lambda curves: curves.auc()) == pytest.approx(variances, abs=1e-7)


def test_identical_treatments_end_on_the_boundary():
    first, _, positive = simulate(np.random.default_rng(4), 200, [(1.3, 0.7)] * 2, CUTS, 0)
    fitted = fit_pair(first, first, positive)
    assert fitted.status == "boundary"
    assert fitted.parameters[0] == pytest.approx(fitted.parameters[1], abs=1e-4)
    assert [note.code for note in fitted.remarks] == ["boundary-fit"] * 2


@given(st.integers(0, 10**6), st.integers(0, 40), st.sampled_from([None, CUTS]))
def test_small_samples_end_with_a_fit_or_a_reason(seed, cases, cuts):
    fitted = fit_pair(*simulate(np.random.default_rng(seed), cases, [(1, 1)] * 2, cuts))
    if fitted.status in ("ok", "boundary"):
        assert (np.linalg.eigvalsh(fitted.covariance) > 0).all()
    else:
        assert fitted.status in ("degenerate", "undetermined")
        assert fitted.remarks[0].code == "degenerate-fit"
