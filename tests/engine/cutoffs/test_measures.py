from itertools import product

import numpy as np
import pytest
from scipy import optimize, stats

from rocktui import Study
from rocktui.engine.cutoffs import CutoffSettings, cutoffs
from rocktui.engine.cutoffs.intervals import EXACT, LEAN, Estimate, beta_interval, ratio
from rocktui.engine.cutoffs.measures import measures
from rocktui.engine.cutoffs.sweep import Sweep


def yes_no(tp, fp, fn, tn, **keywords):
    counts = [tp, fp, fn, tn]
    study = Study.from_arrays(np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts))
    return next(cutoffs(study, **keywords).tables["best"].rows())


def true_values(tpf, fpf, prevalence):
    tp, fp = prevalence * tpf, (1 - prevalence) * fpf
    fn, tn = prevalence - tp, 1 - prevalence - fp
    return {
        "sensitivity": tpf,
        "specificity": 1 - fpf,
        "ppv": tp / (tp + fp),
        "npv": tn / (tn + fn),
        "lr_positive": tpf / fpf,
        "lr_negative": (1 - tpf) / (1 - fpf),
        "youden": tpf - fpf,
        "odds_ratio": tp * tn / (fp * fn),
    }


def test_a_published_table():
    row = yes_no(31, 5, 17, 353)
    expected = true_values(31 / 48, 5 / 358, 48 / 406) | {
        "sensitivity_lower": 0.4945682554366304,
        "specificity_upper": 0.9954499820894251,
        "fpf": 5 / 358,
        "fnf": 17 / 48,
        "accuracy": 384 / 406,
        "detection_rate": 31 / 406,
        "false_recall_rate": 5 / 406,
        "true_negative_share": 353 / 406,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-10)
    assert (row["ppv_lower"], row["ppv_upper"]) == pytest.approx(
        stats.beta.ppf([0.025, 0.975], [31 + 1 / 6, 32 - 1 / 6], [6 - 1 / 6, 5 + 1 / 6])
    )


def test_predictive_values_at_a_pretest_probability():
    row = yes_no(31, 5, 17, 353, pretest=0.02)
    assert (row["ppv"], row["npv"]) == pytest.approx((0.4855192930265113, 0.9927230726186177))
    assert row["ppv_lower"] / (1 - row["ppv_lower"]) == pytest.approx(row["lr_positive_lower"] / 49)
    assert 1 / row["npv_lower"] - 1 == pytest.approx(row["lr_negative_upper"] / 49)


@pytest.mark.parametrize("level", [0.5, 0.9, 0.95, 0.99])
def test_exact_limits_at_every_size(level):
    cases = np.array([1, 1, 10, 10, 2000, 2001, 10**6, 10**6, 10**6])
    hits = np.array([0, 1, 3, 10, 999, 1000, 1000, 500_000, 10**6 - 2])
    with np.errstate(all="ignore"):
        found = beta_interval(hits / cases, cases, (1 - level) / 2, EXACT)
    exact = [stats.binomtest(x, n).proportion_ci(level) for x, n in zip(hits, cases, strict=True)]
    assert np.transpose(found[1:]) == pytest.approx(np.array(exact), rel=1e-8)


@pytest.mark.parametrize("cases", [10, 11, 26, 50, 200])
def test_the_leaner_interval_covers_93_percent_at_its_worst(cases):
    hits = np.arange(cases + 1)
    with np.errstate(all="ignore"):
        _, lower, upper = beta_interval(hits / cases, cases, 0.025, LEAN)
    worst = np.r_[lower[1:] - 1e-9, upper[:-1] + 1e-9][:, None]
    chance = stats.binom.pmf(hits, cases, worst) * ((lower <= worst) & (worst <= upper))
    assert 0.93 < chance.sum(axis=1).min() < 0.95


@pytest.mark.parametrize("r", [-0.5, 0, 0.6])
def test_a_ratios_limits_are_where_the_difference_touches_zero(r):
    a, b = Estimate(*np.array([0.6, 0.45, 0.72])), Estimate(*np.array([0.1, 0.04, 0.22]))

    def touch(d, e, bracket):
        return optimize.brentq(
            lambda x: (0.6 - 0.1 * x) ** 2 - (d * d + (x * e) ** 2 - 2 * r * d * x * e), *bracket
        )

    assert ratio(a, b, r) == pytest.approx(
        (6, touch(0.15, 0.12, (0, 6)), touch(0.12, 0.06, (6, 99)))
    )


def test_empty_cells():
    row = yes_no(10, 0, 0, 10)
    assert row["lr_positive"] == row["lr_positive_upper"] == row["odds_ratio"] == np.inf
    assert 1 < row["lr_positive_lower"] < row["odds_ratio_lower"] < 100
    assert row["lr_negative"] == row["lr_negative_lower"] == 0 < row["lr_negative_upper"] < 1
    assert row["youden_lower"] < row["youden_upper"] == 1
    everyone = yes_no(10, 0, 0, 10, cutoffs=0)
    for name, end in product(["npv", "lr_negative", "odds_ratio"], ["", "_lower", "_upper"]):
        assert np.isnan(everyone[name + end])


@pytest.mark.parametrize(("positives", "negatives"), [(10, 10), (20, 50), (20, 300), (100, 100)])
def test_coverage_by_enumeration(positives, negatives):
    tp, fp = (each.ravel() for each in np.mgrid[positives:-1:-1, negatives:-1:-1])
    every_table = Sweep((0, 0), "", "", 1, None, tp, fp, None, None, None)
    table = measures(every_table, np.arange(tp.size), CutoffSettings(pretest=0.1))
    for tpf, fpf in product([0.5, 0.7, 0.9, 0.99], [0.002, 0.02, 0.1, 0.3]):
        chance = stats.binom.pmf(tp, positives, tpf) * stats.binom.pmf(fp, negatives, fpf)
        for name, value in true_values(tpf, fpf, 0.1).items():
            missed = (table[f"{name}_lower"] > value) | (table[f"{name}_upper"] < value)
            assert chance[missed].sum() < 0.07, (name, tpf, fpf)


def test_cluster_sums_match_a_count_per_cluster():
    random = np.random.default_rng(1)
    truth, ratings, clusters = (random.integers(k, size=80) for k in (2, 9, 12))
    sweep = Sweep.of(Study.from_arrays(truth, ratings, clusters=clusters), 0, 0)
    products = sweep.cluster_sums.products(np.arange(10))
    for cutoff in range(10):
        cells = np.zeros((12, 4))
        np.add.at(cells, (clusters, 2 * (ratings < cutoff) + 1 - truth), 1)
        assert (products[..., cutoff] == cells.T @ cells).all()


def test_copies_within_a_cluster_add_nothing():
    random = np.random.default_rng(2)
    truth, ratings = random.integers(2, size=60), random.integers(5, size=60)
    plain, alone, copied = (
        cutoffs(study, replicates=0).tables["cutoffs"]
        for study in [
            Study.from_arrays(truth, ratings),
            Study.from_arrays(truth, ratings, clusters=np.arange(60)),
            Study.from_arrays(truth.repeat(5), ratings.repeat(5), clusters=np.arange(60).repeat(5)),
        ]
    )
    for name in plain:
        if name.endswith(("_lower", "_upper")):
            np.testing.assert_allclose(alone[name], plain[name])
            np.testing.assert_allclose(copied[name], plain[name])


@pytest.mark.parametrize(
    ("count", "size", "rho", "mixed"), [(25, 6, 0.6, True), (50, 4, 0.8, False)]
)
def test_coverage_in_clusters(count, size, rho, mixed):
    random = np.random.default_rng(3)
    at = np.array([0, 0.75, 1.5])
    true = true_values(stats.norm.sf(at, 1.5), stats.norm.sf(at), 0.4)
    missed = {name: [] for name in true}
    for _ in range(500):
        clusters = np.arange(count).repeat(random.integers(1, 2 * size, count))
        truth = (random.random(clusters.size) if mixed else random.random(count)[clusters]) < 0.4
        ratings = random.normal(0, rho**0.5, count)[clusters]
        ratings += random.normal(1.5 * truth, (1 - rho) ** 0.5)
        sweep = Sweep.of(Study.from_arrays(truth, ratings, clusters=clusters), 0, 0)
        table = measures(sweep, [sweep.row(cutoff) for cutoff in at], CutoffSettings())
        for name, value in true.items():
            missed[name].append((table[f"{name}_lower"] > value) | (table[f"{name}_upper"] < value))
    for name, misses in missed.items():
        assert 0.005 < np.mean(misses) < 0.07, name
