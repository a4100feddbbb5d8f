import numpy as np
import pytest
from scipy import stats

from rocktui import Study
from rocktui.engine.cutoffs import cutoffs
from rocktui.engine.cutoffs.paired import compare

PATTERNS = [[1, 1], [1, 0], [0, 1], [0, 0]]
POSITIVES, NEGATIVES = [1, 1, 7, 12], [4, 9, 2, 30]


def two_tests(**keywords):
    truth = np.repeat([1, 0], [sum(POSITIVES), sum(NEGATIVES)])
    return Study.from_arrays(truth, np.repeat(PATTERNS * 2, POSITIVES + NEGATIVES, 0), **keywords)


def test_sensitivities_get_mcnemar_and_bonett_price():
    row = next(cutoffs(two_tests()).tables["paired"].where(measure="sensitivity").rows())
    assert (row["only_first"], row["only_second"]) == (1, 7)
    assert row["estimate"] == pytest.approx(-6 / 21)
    assert row["p"] == pytest.approx(stats.binomtest(1, 8).pvalue)
    error = stats.norm.ppf(0.975) * np.sqrt((10 / 23 - (6 / 23) ** 2) / 23)
    assert (row["lower"], row["upper"]) == pytest.approx((-6 / 23 - error, -6 / 23 + error))


def test_predictive_values_get_the_generalized_score_test():
    study = two_tests()
    row = next(cutoffs(study).tables["paired"].where(measure="ppv").rows())
    second, calls = study.ratings[1, 0], study.ratings[:, 0].sum(axis=0)
    mean_second, mean_truth = second.sum() / calls.sum(), calls @ study.truth / calls.sum()
    terms = (study.truth - mean_truth) * (second - calls * mean_second)
    assert row["estimate"] == pytest.approx(2 / 15 - 8 / 14)
    assert row["p"] == pytest.approx(stats.chi2.sf(terms.sum() ** 2 / (terms**2).sum(), 1))
    assert set(cutoffs(study, pretest=0.1).tables["paired"]["measure"]) == {
        "sensitivity",
        "specificity",
    }


def test_only_cutoffs_set_beforehand_on_shared_cases_are_compared():
    truth, nan = [0, 0, 1, 1], np.nan
    study = Study.from_arrays(truth, {"a": [1, 2, 3, 4], "b": [4, nan, 3, 1]}, smaller="b")
    assert "paired" not in cutoffs(study).tables
    row = next(cutoffs(study, cutoffs=["a=3", "b=2"]).tables["paired"].rows())
    assert (row["first_value"], row["second_value"], row["negatives"]) == (1, 0.5, 1)
    one_class = Study.from_arrays(truth, {"a": [0, 1, 1, nan], "b": [0, 0, nan, 1]})
    row = next(cutoffs(one_class).tables["paired"].where(measure="sensitivity").rows())
    assert np.isnan([row["estimate"], row["lower"], row["p"]]).all()
    apart = cutoffs(Study.from_arrays(truth, {"a": [0, nan, 1, nan], "b": [nan, 0, nan, 1]}))
    assert "not-compared" in {note.code for note in apart.notes}


@pytest.mark.parametrize(("count", "size"), [(80, 1), (40, 4)])
def test_equal_tests_are_seldom_told_apart(count, size):
    random, outcomes = np.random.default_rng(1), []
    names = ["sensitivity", "specificity", "ppv", "npv"]
    for _ in range(1500):
        clusters = np.arange(count).repeat(random.integers(1, 2 * size, count))
        truth = random.random(clusters.size) < 0.4
        ratings = random.normal(1.5 * truth) + random.normal(size=(2, count))[:, clusters]
        rows = compare(truth, ratings > 0.75, clusters, names, 0.95)
        outcomes.append([[row["p"] < 0.05, not row["lower"] <= 0 <= row["upper"]] for row in rows])
    rates = np.mean(outcomes, axis=0)
    assert rates.min() > 0.01
    assert rates.max() < 0.07
