import numpy as np
import pytest
from scipy.special import ndtr

from rocktui.engine.curves.model import Counts
from rocktui.engine.curves.normal import Normal
from rocktui.engine.settings import Settings


def counts_of(negatives, positives):
    values = (
        np.concatenate([negatives, positives], axis=-1)
        .astype(float)
        .reshape(-1, np.shape(negatives)[-1] + np.shape(positives)[-1])
    )
    truth = np.arange(values.shape[1]) >= np.shape(negatives)[-1]
    return Counts(np.tile(np.array([~truth, truth], float), (len(values), 1, 1)), values)


def fit(counts):
    return Normal(Settings()).fit(counts)


def test_parameters_come_from_the_moments_however_large_the_offset():
    x, y = np.array([1.0, 2, 4, 7]), np.array([3.0, 8, 9])
    fitted = fit(counts_of(x + 1e9, y + 1e9))
    expected = (y.mean() - x.mean()) / y.std(), x.std() / y.std()
    assert fitted.parameters[0] == pytest.approx(expected, rel=1e-6)


def test_errors_match_the_spread_of_simulated_fits():
    rng = np.random.default_rng(1)
    fitted = fit(counts_of(rng.normal(size=(3000, 150)), rng.normal(2, 1.6, (3000, 100))))
    columns, areas = fitted.columns(), fitted.curves.auc()
    assert fitted.errors(lambda curves: curves.auc()).mean() == pytest.approx(areas.std(), rel=0.05)
    for name in "ab":
        assert columns[f"se_{name}"].mean() == pytest.approx(columns[name].std(), rel=0.05)


def test_deletions_are_exact():
    counts = counts_of([1, 2, 4, 7], [3, 8, 9])
    filled = np.flatnonzero(counts.cells)
    less = (counts.cells.ravel() - np.eye(14)[filled]).reshape(-1, 2, 7)
    refits = fit(Counts(less, counts.values.repeat(7, axis=0)))
    assert fit(counts).without_one(0).auc()[filled] == pytest.approx(refits.curves.auc())


@pytest.mark.parametrize(
    ("negatives", "positives", "status", "auc"),
    [
        ([0.1, 0.1, 0.1], [0.1, 2.1], "degenerate", ndtr(1)),
        ([0, 2], [3, 3], "degenerate", ndtr(2)),
        ([1, 1], [2, 2], "degenerate", 1),
        ([1, 1], [1, 1], "undetermined", np.nan),
        ([1, 2], [3, np.inf], "undetermined", np.nan),
    ],
)
def test_classes_without_spread_or_finite_ratings(negatives, positives, status, auc):
    fitted = fit(counts_of(negatives, positives))
    assert fitted.status[0] == status
    assert fitted.curves.auc()[0] == pytest.approx(auc, nan_ok=True)
    assert fitted.remarks(0)[0].code == "degenerate-fit"
