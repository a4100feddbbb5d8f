import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate
from scipy.stats import beta, norm, rankdata, t

from rocktui.engine.errors import InputError
from rocktui.engine.planning.curve_power import Published, formulas
from rocktui.engine.planning.plans import PLANS, AucPlan, PartialAreaPlan, SensitivityPlan
from rocktui.engine.planning.published import HanleyMcNeil, Obuchowski
from rocktui.engine.planning.size import size
from rocktui.engine.planning.variances import Empirical


def row(kind="auc", **options):
    (only,) = size(kind, **options).tables["size"].rows()
    return only


def partial_area(a, b=1, low=0, high=0.2):
    return integrate.quad(lambda fpf: norm.cdf(a + b * norm.ppf(fpf)), low, high, epsabs=1e-12)[0]


@pytest.mark.parametrize(("auc", "ratio", "positives"), [(0.8, 2, 13), (0.65, 1, 73)])
def test_one_curve_agrees_with_proc(auc, ratio, positives):
    found = row(auc=auc, null=0.5, ratio=ratio, power=0.9)
    assert (found["positives"], found["negatives"]) == (positives, positives * ratio)


def test_the_power_of_a_given_size_agrees_with_proc():
    assert row(auc=0.73, positives=41, ratio=72 / 41)["power"] == pytest.approx(0.9897453, abs=1e-7)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.floats(0.55, 0.97), st.floats(0.02, 0.3), st.floats(0.2, 9), st.floats(0.5, 0.99))
def test_one_curve_is_obuchowskis_closed_form(auc, gap, ratio, power):
    def sd(theta):
        a = 1.414 * norm.ppf(theta)
        return np.sqrt(0.0099 * np.exp(-(a**2) / 2) * (5 * a**2 + 8 + (a**2 + 8) / ratio))

    exact = ((norm.ppf(0.975) * sd(auc - gap) + norm.ppf(power) * sd(auc)) / gap) ** 2
    formula = Published(Obuchowski(AucPlan(auc=auc, null=auc - gap, ratio=ratio)))
    short, enough = formula.power(np.ceil(exact) + np.array([-1, 0]))
    assert short < power <= enough


def test_paired_partial_areas_give_example_2_of_obuchowski_and_mcclish():
    plan = PartialAreaPlan(pauc=partial_area(1.9), versus=partial_area(2.6), correlation=0.6)
    _, null, alternative = Obuchowski(plan).test()
    # The paper rounds the difference to 0.037 and asks for 120; pROC gives the decimals.
    needed = (norm.ppf(0.975) * null**0.5 + norm.ppf(0.8) * alternative**0.5) ** 2 / 0.037**2
    assert needed == pytest.approx(119.7869, abs=1e-3)


def test_a_fitted_sensitivity_is_planned_on_the_probit_scale():
    z = norm.ppf(0.1)
    sd = [np.sqrt(1 + 1 / 2 + (norm.ppf(x) - z) ** 2 / 2 + z**2 * 3 / 4) for x in (0.6, 0.8)]
    exact = (norm.ppf([0.975, 0.8]) @ sd / (norm.ppf(0.8) - norm.ppf(0.6))) ** 2
    found = row("sensitivity", sensitivity=0.8, null=0.6, ratio=2, variance="obuchowski")
    assert found["positives"] == np.ceil(exact)


def test_variances_at_chance_are_those_of_the_rank_sum():
    plan = AucPlan(auc=0.5, ratio=3)
    assert Empirical(plan).of(0.5) == pytest.approx((1 + 1 / 3) / 12, rel=1e-5)
    assert HanleyMcNeil(plan).of(0.5) == pytest.approx((1 + 1 / 3) / 12)
    spearman = 6 / np.pi * np.arcsin(0.5 / 2)
    assert Empirical(plan).paired(0.5, 0.5) == pytest.approx(spearman * (1 + 1 / 3) / 12)


def test_hanley_and_mcneil_is_the_variance_of_exponential_placements():
    random = np.random.default_rng(1)
    negatives, positives = random.exponential([[1], [4]], (2, 10**6))
    variance = np.var(1 - np.exp(-positives)) + np.var(np.exp(-negatives / 4)) / 3
    assert HanleyMcNeil(AucPlan(auc=0.8, ratio=3)).of(0.8) == pytest.approx(variance, rel=0.01)


@pytest.mark.parametrize("kind", [AucPlan, PartialAreaPlan, SensitivityPlan])
def test_the_empirical_covariance_is_that_of_simulated_estimates(kind):
    random, a, b, count = np.random.default_rng(2), np.array([1.5, 1.0]), 0.7, 200

    def ratings(r, n):
        return random.multivariate_normal([0, 0], [[1, r], [r, 1]], (4000, n))

    high = 1 if kind is AucPlan else 0.2
    cutoffs = -np.sort(-ratings(0.3, 2 * count), axis=1)[:, : round(2 * count * high)]
    positives = np.sort((a + ratings(0.7, count)) / b, axis=1)
    tpf = np.array(
        [
            [1 - np.searchsorted(y[:, i], x[:, i]) / count for i in range(2)]
            for x, y in zip(cutoffs, positives, strict=True)
        ]
    )
    options = {"slope": b, "ratio": 2, "correlation": 0.3, "positive_correlation": 0.7}
    if kind is SensitivityPlan:
        estimates, values = tpf[..., -1], norm.cdf(a + b * norm.ppf(high))
        options["fpf"] = high
    else:
        estimates, values = tpf.mean(axis=2) * high, [partial_area(x, b, 0, high) for x in a]
    formula = Empirical(kind(**{kind.kind: values[0]}, **options))
    observed = np.cov(estimates.T) * count
    assert formula.intercept(values[0]) == pytest.approx(a[0], abs=1e-6)
    assert formula.of(values[0]) == pytest.approx(observed[0, 0], rel=0.06)
    assert formula.paired(*values) == pytest.approx(observed[0, 1], rel=0.1)


@pytest.mark.parametrize(
    "options",
    [{}, {"unpaired": True}, {"margin": 0.05, "one_sided": True}, {"variance": "hanley-mcneil"}],
)
def test_the_size_is_the_smallest_that_reaches_the_power(options):
    options = {"auc": 0.85, "versus": 0.78, **options}
    positives = row(**options)["positives"]
    short = size("auc", positives=positives - 1, **options)
    assert short.tables["size"]["power"][0] < 0.8 <= row(positives=positives, **options)["power"]
    assert f"takes {positives}" in short.notes[0].message


def test_uncorrelated_curves_need_what_unpaired_ones_do():
    unpaired = row(auc=0.85, versus=0.78, unpaired=True)
    assert unpaired["positives"] == row(auc=0.85, versus=0.78, correlation=0)["positives"]
    assert unpaired["total_cases"] == 2 * unpaired["cases"]


def test_a_margin_counts_as_a_difference_in_one_direction_only():
    better, worse = (row(auc=a, versus=b, margin=0.05) for a, b in [(0.82, 0.8), (0.8, 0.82)])
    assert worse["positives"] / better["positives"] == pytest.approx((7 / 3) ** 2, rel=0.02)


def test_a_width_is_reached_by_the_usual_formula():
    variance = 0.8 / 1.2 + 2 * 0.64 / 1.8 - 2 * 0.64
    found = row(auc=0.8, width=0.1, variance="hanley-mcneil")
    assert found["positives"] == np.ceil(variance * (2 * norm.ppf(0.975) / 0.1) ** 2)
    assert found["width"] <= 0.1
    assert "power" not in found


def test_clusters_multiply_the_size_by_the_design_effect():
    plain, clustered = (row(auc=0.55, cluster_size=m, cluster_correlation=0.25) for m in (1, 5))
    assert clustered["positives"] == pytest.approx(2 * plain["positives"], abs=2)
    assert clustered["patients"] == np.ceil(clustered["cases"] / 5)


def test_a_clusters_empirical_areas_correlate_as_ranks_do():
    plan = AucPlan(auc=0.5, cluster_size=5, cluster_correlation=0.25)
    assert Empirical(plan).design_effect == pytest.approx(1 + 4 * 6 / np.pi * np.arcsin(0.25 / 2))


def test_a_small_sample_at_chance_has_the_variance_of_the_rank_sum():
    found = Empirical(AucPlan(auc=0.5, ratio=2)).in_sample(np.array([5]))
    assert found == pytest.approx((5 + 10 + 1) / (12 * 5 * 10), rel=1e-4)


def test_only_the_test_of_one_area_is_obuchowskis_by_default():
    for options, name in [({"null": 0.9}, "obuchowski"), ({"versus": 0.9}, "empirical")]:
        assert row(auc=0.95, **options) == row(auc=0.95, variance=name, **options)


def test_power_does_not_leap_when_two_curves_are_nearly_one():
    plan = AucPlan(auc=0.95, versus=0.9, correlation=0.99, slope=0.2)
    power = formulas(plan)["empirical"].power(np.arange(30, 70))
    assert np.diff(power).min() > 0
    assert np.diff(power).max() < 0.05


def test_the_power_near_the_top_is_that_of_simulated_tests():
    """An error that falls as the area rises adds 5 points of power here."""
    ratings = np.random.default_rng(3).normal(size=(6000, 160))
    ratings[:, 80:] += 2**0.5 * norm.ppf(0.98)
    classes = np.split(ratings, 2, axis=1)
    ranks = np.split(rankdata(ratings, axis=1), 2, axis=1)
    placements = (
        np.array([r - rankdata(x, axis=1) for r, x in zip(ranks, classes, strict=True)]) / 80
    )
    deviate = norm.ppf(placements[1].mean(axis=1).clip(max=1 - 1e-9))
    error = np.sqrt(placements.var(axis=2, ddof=1).sum(axis=0) / 80) / norm.pdf(deviate)
    simulated = np.mean(deviate - t.ppf(0.975, 158) * error > norm.ppf(0.94))
    assert row(auc=0.98, null=0.94, positives=80, variance="empirical")["power"] == pytest.approx(
        simulated, abs=0.015
    )


@pytest.mark.parametrize("negatives", [60, 69])
def test_a_sensitivitys_bias_is_that_of_an_order_statistic(negatives):
    plan = SensitivityPlan(sensitivity=0.6, null=0.35, ratio=negatives / 60)
    variance, sixty = Empirical(plan), np.array([60])
    fpf = beta(7, negatives - 6)
    mean = fpf.expect(lambda f: norm.cdf(norm.ppf(0.6) - norm.ppf(0.1) + norm.ppf(f)))
    tooth = variance.step(sixty) * (0.5 - negatives % 10 / 10)
    assert 0.6 + variance.bias(sixty) + tooth == pytest.approx(mean, abs=0.002)


def test_no_larger_study_falls_short_of_a_sensitivitys_plan():
    options = {"sensitivity": 0.6, "null": 0.35}
    power = formulas(SensitivityPlan(**options))["empirical"].power(
        row("sensitivity", **options)["positives"] + np.arange(30)
    )
    assert (np.diff(power) < 0).any()
    assert 0.8 <= power.min() < 0.85


def test_every_plan_states_its_assumptions_and_the_other_formulas():
    result = size("pauc", pauc=0.1, to_fpf=0.25, versus=0.12)
    stated = dict(zip(*result.tables["assumptions"].values(), strict=True))
    assert stated["index"] == "raw area over FPF 0 to 0.25"
    assert stated["test"] == "two-sided at 0.05"
    assert list(result.tables["formulas"]["variance"]) == ["empirical", "obuchowski"]
    assert [note.code for note in size("auc", auc=0.9).notes] == ["few-cases"]


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("auc", {}, "needs --auc"),
        ("auc", {"auc": 0.5}, "out of reach.*no difference"),
        ("auc", {"auc": 0.7, "versus": 0.8, "margin": 0.05}, "--margin above 0.1,"),
        ("auc", {"auc": 0.7, "width": 1e-5}, "Ask for more than"),
        ("auc", {"auc": 0.7, "margin": 0.05}, "give --versus"),
        ("auc", {"auc": 0.7, "versus": 0.8, "null": 0.6}, "against each other"),
        ("auc", {"auc": float("nan")}, "--auc cannot"),
        ("auc", {"auc": 0.7, "power": 80}, "--power cannot"),
        ("pauc", {"pauc": 0.8}, "--pauc cannot"),
        ("pauc", {"pauc": 0.1, "from_fpf": 0.3}, "--to-fpf cannot"),
        ("sensitivity", {"sensitivity": 0.8, "variance": "hanley-mcneil"}, "whole area"),
        ("area", {}, "no plan 'area'"),
    ],
)
def test_what_cannot_be_planned_is_refused_with_a_remedy(kind, options, words):
    with pytest.raises(InputError, match=words):
        size(kind, **options)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.sampled_from([("auc", 1), ("pauc", 0.2), ("sensitivity", 1)]),
    st.lists(st.floats(1e-4, 1 - 1e-4), min_size=2, max_size=2),
    st.sampled_from(["null", "versus"]),
    st.floats(0.2, 5),
    st.floats(0, 0.99),
)
def test_power_is_a_probability_that_grows_with_the_cases(index, values, other, slope, r):
    kind, top = index
    options = {kind: values[0] * top, other: values[1] * top, "slope": slope, "correlation": r}
    for formula in formulas(PLANS[kind].of(**options)).values():
        assured, power = (
            formula.assured(2 ** np.arange(1, 20)),
            formula.power(2 ** np.arange(1, 20)),
        )
        assert ((assured >= 0) & (assured <= power + 1e-9) & (power <= 1)).all()
        # Where a test has next to no power, its size may well fall as cases are added.
        assert (np.diff(np.maximum(assured, 0.5)) >= -1e-9).all()
