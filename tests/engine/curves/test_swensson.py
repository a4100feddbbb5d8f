import numpy as np
import pytest

from rocktui.engine.curves.model import Counts
from rocktui.engine.curves.swensson import Swensson
from rocktui.engine.settings import Settings

A, B = 1.0, 0.7


def simulate(cases, rng):
    """The ratings of negatives, of located positives and of the other positives."""
    negatives, noise, lesions = rng.normal(size=(3, cases))
    lesions = (A + lesions) / B
    return negatives, lesions[lesions > noise], noise[noise >= lesions]


def table(rows, cuts):
    return [np.bincount(np.searchsorted(cuts, row), minlength=len(cuts) + 1) for row in rows]


def fit(*tables):
    return Swensson(Settings()).fit(Counts(np.array(tables, float)))


def test_recovers_parameters_and_both_curves_from_100_000_cases():
    rows = negatives, located, _ = simulate(50_000, np.random.default_rng(1))
    fitted = fit(table(rows, np.sort(np.concatenate(rows))))
    columns = fitted.columns()
    assert abs(columns["a"][0] - A) < 3 * columns["se_a"][0] < 0.03
    assert abs(columns["b"][0] - B) < 3 * columns["se_b"][0] < 0.03
    wins = [np.searchsorted(np.sort(negatives), row).sum() / 50_000**2 for row in rows[1:]]
    assert fitted.curves.auc()[0] == pytest.approx(wins[0], abs=0.004)
    assert columns["roc_area"][0] == pytest.approx(sum(wins), abs=0.004)
    found = [np.sum(located > cut) / 50_000 for cut in (0, -np.inf)]
    assert fitted.curves.tpf(np.array([[0.5, 1]]))[0] == pytest.approx(found, abs=0.005)
    assert fitted.curves.area(np.ones((1, 1)))[0] == pytest.approx(fitted.curves.auc())


def test_errors_and_goodness_of_fit_are_calibrated():
    rng = np.random.default_rng(2)
    fitted = fit(*(table(simulate(1000, rng), [-0.3, 0.4, 1.1]) for _ in range(400)))
    errors = fitted.errors(lambda curves: curves.auc())
    assert errors.mean() == pytest.approx(fitted.curves.auc().std(), rel=0.1)
    columns = fitted.columns()
    assert columns["chi2"].mean() == pytest.approx(columns["chi2_df"].mean(), rel=0.1)


def test_one_step_deletions_match_refits():
    cells = np.array(table(simulate(500, np.random.default_rng(3)), [-0.3, 0.4, 1.1]))
    fitted, refits = fit(cells), fit(*(cells.ravel() - np.eye(12)).reshape(-1, 3, 4))
    assert fitted.without_one(0).auc() == pytest.approx(refits.curves.auc(), abs=2e-5)


def test_extreme_tables_end_with_a_named_status():
    fitted = fit(
        [[5, 3, 0], [0, 2, 6], [0, 0, 0]],
        [[5, 3, 2], [0, 0, 0], [4, 4, 2]],
        [[5, 3, 2], [1, 3, 6], [0, 0, 0]],
    )
    assert fitted.status.tolist() == ["degenerate", "boundary", "ok"]
    assert fitted.curves.auc()[:2] == pytest.approx([1, 0], abs=1e-5)
