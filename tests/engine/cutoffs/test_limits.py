import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import xlogy

from rocktui import Study
from rocktui.engine.cutoffs import CutoffSettings, cutoffs
from rocktui.engine.cutoffs.criteria import criteria
from rocktui.engine.cutoffs.limits import limits
from rocktui.engine.cutoffs.sweep import Sweep


def interval(truth, ratings, criterion, clusters=None, **keywords):
    report = cutoffs(Study.from_arrays(truth, ratings, clusters=clusters), replicates=0, **keywords)
    row = next(report.tables["best"].where(criterion=criterion).rows())
    return row["cutoff_lower"], row["cutoff_upper"]


@pytest.mark.parametrize(("seed", "slope"), [(1, 1), (2, 0.4), (3, 2.5)])
def test_a_tangents_limits_are_those_of_constrained_isotonic_fits(seed, slope):
    truth = np.repeat([0, 1], [90, 60])
    ratings = np.random.default_rng(seed).normal(1.5 * truth)
    hits = truth[ratings.argsort()].astype(float)
    cases, even = np.ones(150), slope * 60 / (slope * 60 + 90)
    hits[0] += 1
    cases[[0, -1]] += 1

    def fitted(part):
        return optimize.isotonic_regression((hits / cases)[part], weights=cases[part]).x

    def likelihood(shares):
        return (xlogy(hits, shares) + xlogy(cases - hits, 1 - shares)).sum()

    def statistic(row):
        held = np.r_[fitted(slice(row)).clip(max=even), fitted(slice(row, None)).clip(min=even)]
        return 2 * (likelihood(fitted(slice(None))) - likelihood(held))

    kept = [row for row in range(1, 150) if statistic(row) <= 0.6 * stats.chi2.ppf(0.95, 1)]
    found = interval(truth, ratings, "cost", cost_ratio=slope, pretest=0.5)
    assert found == tuple(np.sort(ratings)[[kept[0] - 1, kept[-1]]])


def test_a_required_proportion_has_order_statistics_for_limits():
    truth, ratings = np.repeat([0, 1], 100), np.r_[1:101, 0.5:100]
    above = np.arange(1, 100)
    lower = stats.beta.ppf(0.025, above + 1 / 6, 101 - above - 1 / 6)
    upper = stats.beta.ppf(0.975, above + 5 / 6, 100 - above + 1 / 6)
    fewest, most = above[(lower <= 0.3) & (upper >= 0.3)][[0, -1]]
    found = interval(truth, ratings, "sensitivity", sensitivity=0.3)
    assert found == (99 - most, 100.5 - fewest)
    assert interval(truth, ratings, "specificity", specificity=0.3) == (fewest, most + 1.5)


def test_too_few_cases_set_no_limit():
    truth = np.repeat([0, 1], 20)
    study = Study.from_arrays(truth, np.random.default_rng(1).normal(truth))
    report = cutoffs(study, sensitivity=0.95, cost_ratio=20, replicates=0)
    assert report.tables["best"].where(criterion="sensitivity")["cutoff_lower"] == -np.inf
    assert report.tables["best"].where(criterion="cost")["cutoff_upper"] == np.inf
    assert "no-limit" in {note.code for note in report.notes}


def test_a_certain_step_of_a_rating_scale_names_no_other():
    counts = [600, 300, 100, 100, 200, 700]
    truth, ratings = np.repeat([[0, 0, 0, 1, 1, 1], [1, 2, 3] * 2], counts, axis=1)
    assert interval(truth, ratings, "youden") == (2.5, 3)


def test_copies_within_a_cluster_do_not_narrow_it():
    truth = np.arange(80) % 2
    ratings = np.random.default_rng(4).normal(1.5 * truth)
    copies = truth.repeat(5), ratings.repeat(5), "youden"
    upper = interval(truth, ratings, "youden")[1]
    assert interval(*copies)[1] < interval(*copies, np.arange(80).repeat(5))[1] == upper


def test_a_lopsided_cost_is_covered_in_small_samples():
    random, truth, covered = np.random.default_rng(5), np.repeat([0, 1], 20), []
    for _ in range(200):
        sweep = Sweep.of(Study.from_arrays(truth, random.normal(1.5 * truth)), 0, 0)
        cost, _, closest = criteria(sweep, CutoffSettings(cost_ratio=5))
        for rule, true in [(cost, 0.75 + np.log(5) / 1.5), (closest, 0.75)]:
            lower, upper = limits(sweep, rule.best(sweep), rule.test, 0.95)
            covered.append(lower <= true <= upper)
    assert np.reshape(covered, (-1, 2)).mean(axis=0).min() >= 0.93
