import numpy as np
import pytest
from definitions import arrays, codes, in_design, jackknife_covariance, study
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from rocktui import InputError, Study, analyze
from rocktui.engine.inference.contrasts import adjusted


def test_wald_tests_and_intervals_are_the_published_ones():
    subject = study(1, 40, (3,))
    tables = analyze(
        subject, uncertainty="jackknife", interval="wald", contrasts=["1/2,1/2,-1"], margin=0.1
    ).tables
    theta, sigma = tables["estimates"]["estimate"], jackknife_covariance(subject)
    se = np.sqrt(sigma.diagonal())
    assert tables["estimates"]["lower"] == pytest.approx(theta - stats.norm.ppf(0.975) * se)
    assert tables["estimates"]["p"] == pytest.approx(2 * stats.norm.sf((theta - 0.5) / se))
    basis = np.array([[1, -1, 0], [1, 0, -1]])
    chi2 = basis @ theta @ np.linalg.solve(basis @ sigma @ basis.T, basis @ theta)
    assert tables["tests"]["statistic"] == pytest.approx(chi2)
    assert tables["tests"]["p"] == pytest.approx(stats.chi2.sf(chi2, 2))
    weights = np.array([0.5, 0.5, -1])
    assert tables["contrasts"]["se"] == pytest.approx(np.sqrt(weights @ sigma @ weights))
    pairs = tables["differences"]
    assert pairs["p_noninferior"] == pytest.approx(
        stats.norm.sf((pairs["estimate"] + 0.1) / pairs["se"])
    )


def test_for_an_fpf_worse_is_higher():
    result = analyze(study(2, 80, (2,)), indices=["fpf-at-tpf:0.8"], margin=0.1, interval="wald")
    row = result.tables["differences"]
    assert row["p_noninferior"] == pytest.approx(
        stats.norm.cdf((row["estimate"] - 0.1) / row["se"])
    )


def test_logit_interval():
    row = analyze(study(3), interval="logit", level=0.9).tables["estimates"]
    area = row["estimate"]
    half = stats.norm.ppf(0.95) * row["se"] / (area * (1 - area))
    assert row["upper"] == pytest.approx(special.expit(special.logit(area) + half))


def test_adjustments():
    p = np.array([0.03, np.nan, 0.01, 0.02])
    first, second = 1 - 0.99**3, 1 - 0.98**2
    assert adjusted(p, "holm-sidak") == pytest.approx([second, np.nan, first, second], nan_ok=True)
    assert adjusted(p, "bonferroni") == pytest.approx(3 * p, nan_ok=True)


@pytest.mark.parametrize("interval", ["auto", "wald", "logit"])
def test_perfect_separation_gets_newcombes_score_interval(interval):
    result = analyze(Study.from_arrays([0] * 6 + [1] * 10, range(16)), interval=interval)
    [row] = result.tables["estimates"].rows()
    low = row["lower"]
    variance = low * (1 - low) * (1 + 7 * ((1 - low) / (2 - low) + low / (1 + low))) / 60
    assert (row["estimate"], row["se"], row["upper"]) == (1, 0, 1)
    assert (1 - low) / np.sqrt(variance) == pytest.approx(stats.norm.ppf(0.975))
    assert "no-variance" in codes(result)


@pytest.mark.parametrize("method", ["delong", "gallas", "hanley-mcneil", "jackknife", "bootstrap"])
def test_a_class_of_one_has_no_variance(method):
    result = analyze(Study.from_arrays([0, 0, 0, 1], [1, 2, 4, 3]), uncertainty=method)
    [row] = result.tables["estimates"].rows()
    assert row["estimate"] == pytest.approx(2 / 3)
    assert np.isnan([row["se"], row["lower"], row["p"]]).all()
    assert codes(result) == {"no-variance"}


def test_an_area_below_chance_is_not_flipped():
    result = analyze(Study.from_arrays([1, 1, 0, 0], [1, 3, 2, 4]))
    assert result.tables["estimates"]["estimate"] == 0.25
    assert "below-chance" in codes(result)


def test_identical_columns_have_no_test_and_do_not_spoil_the_others():
    truth, ratings = arrays(4, 40, (2,))
    result = analyze(Study.from_arrays(truth, ratings[:, [0, 0, 1]]))
    p = result.tables["differences"]["p"]
    assert np.isnan(p[0])
    assert result.tables["tests"]["p"] == pytest.approx(p[1])
    assert "no-variance" in codes(result)


def test_deletion_of_missing_readings():
    truth, ratings = arrays(5, 80, (3,), unread=0.15)
    subject, read = Study.from_arrays(truth, ratings), ~np.isnan(ratings)

    def difference(rows, missing="keep"):
        table = analyze(Study.from_arrays(truth[rows], ratings[rows]), missing=missing).tables
        return [table["differences"][name][0] for name in ["estimate", "se", "positives"]]

    everyone = slice(None)
    assert difference(everyone, "casewise") == difference(read.all(axis=1))
    assert difference(everyone, "pairwise") == pytest.approx(difference(read[:, :2].all(axis=1)))
    assert difference(everyone)[2] == truth[read[:, :2].any(axis=1)].sum()
    kept = analyze(subject, missing="pairwise").tables["estimates"]["positives"]
    assert kept.tolist() == (truth @ read).tolist()


@pytest.mark.parametrize("missing", ["pairwise", "casewise"])
def test_deletion_that_leaves_nothing_is_refused(missing):
    with pytest.raises(InputError, match="--missing keep"):
        analyze(in_design(study(1, 40, (2,)), lambda t, r, case: case // 20 == t), missing=missing)


@pytest.mark.parametrize("text", ["1,-1", "1,1,1", "0,0,0", "a,b,c", "1/0,1,1", "1e999,0,0"])
def test_a_bad_contrast_is_refused(text):
    with pytest.raises(InputError, match="3 weights"):
        analyze(study(1, 40, (3,)), contrasts=[text])


@given(st.integers(0, 10**6), st.sampled_from([None, 2]), st.sampled_from([0, 1, 3]))
def test_intervals_hold_the_estimate_stay_in_range_and_widen_with_the_level(seed, step, shift):
    subject = study(seed, 20, (2,), step, shift=shift)
    indices = ["auc", "tpf-at-fpf:0.2", "pauc-tpf:0.5:1", "sensitivity:1"]
    narrow, wide = (
        analyze(subject, indices=indices, level=level, replicates=100).tables["estimates"]
        for level in (0.8, 0.99)
    )
    chain = [
        wide["lower"] * 0,
        wide["lower"],
        narrow["lower"],
        narrow["estimate"],
        narrow["upper"],
        wide["upper"],
        wide["upper"] * 0 + 1,
    ]
    assert (np.diff(chain, axis=0) >= -1e-12).all()
    assert (narrow["upper"] > narrow["lower"]).all()


@given(st.integers(0, 10**6), st.sampled_from(["empirical", "binormal"]), st.sampled_from([-1, 1]))
def test_an_interval_reaches_chance_at_the_level_of_its_p(seed, model, shift):
    subject = study(seed, 40, (1,), shift=shift)
    for text, chance in {"auc": 0.5, "pauc-fpf:0:0.4": 0.08, "fpf-at-tpf:0.7": 0.7}.items():
        settings = {"model": model, "indices": [text], "replicates": 50}
        [row] = analyze(subject, **settings).tables["estimates"].rows()
        if 1e-6 < row["p"] < 0.5 and row["se"] > 0 and 0 < row["estimate"] < 1:
            [row] = analyze(subject, level=1 - row["p"], **settings).tables["estimates"].rows()
            assert row["lower" if row["estimate"] > chance else "upper"] == pytest.approx(chance)


def test_a_concave_fit_on_the_chance_line_reaches_as_high_as_the_empirical_interval():
    ratings = np.repeat(np.tile(np.arange(5), 2), [5, 5, 5, 5, 5, 6, 6, 5, 3, 5])
    subject = Study.from_arrays(np.repeat([0, 1], 25), ratings)
    [fitted] = analyze(subject, model="proper", uncertainty="jackknife").tables["estimates"].rows()
    [empirical] = analyze(subject).tables["estimates"].rows()
    assert fitted["se"] < 0.01
    assert fitted["upper"] == pytest.approx(empirical["upper"], abs=0.02)


@pytest.mark.parametrize("text", ["tpf-at-fpf:0", "fpf-at-tpf:0.999", "pauc-fpf:0:0.005"])
def test_noise_does_not_beat_chance_past_the_last_case(text):
    noise = study(5, 60, (60,), shift=0)
    result = analyze(noise, indices=[text], replicates=100, unpaired=True)
    table = result.tables["estimates"]
    assert np.mean(table["p"] < 0.05) <= 0.05 and "few-cases" in codes(result)
    worse = 1 - table["upper"] if text.startswith("fpf") else table["lower"]
    assert np.mean(worse > 0.001) <= 0.05


def test_separating_a_few_cases_is_no_more_significant_than_the_exact_test():
    ratings = np.arange(6.0)
    [row] = analyze(Study.from_arrays(ratings > 2, ratings)).tables["estimates"].rows()
    assert row["p"] == pytest.approx(stats.mannwhitneyu(ratings[3:], ratings[:3]).pvalue)
    assert row["lower"] <= 0.5


def test_the_methods_say_which_index_had_which_errors():
    subject = Study.from_arrays(*arrays(1, 40))
    said = " ".join(analyze(subject, indices=["auc", "tpf-at-fpf:0.1"], replicates=20).methods)
    assert "For auc, errors come from placements" in said
    assert "For tpf-at-fpf:0.1, errors come from 20 bootstrap replicates" in said
    assert "Errors come from placements" in " ".join(analyze(subject).methods)


def test_a_difference_of_rare_false_positives_is_covered():
    """Summed over the likely tables of 50 paired negatives; on 49 df it would cover 87%."""
    cases, only_first, only_second = 50, 0.07, 0.003
    truth, covered = np.arange(cases + 2) >= cases, 0
    for b, c in np.ndindex(15, 3):
        calls = np.zeros((cases + 2, 2))
        calls[:b, 0] = calls[b : b + c, 1] = 1
        result = analyze(Study.from_arrays(truth, calls), indices="specificity:1")
        [row] = result.tables["differences"].rows()
        chance = stats.multinomial.pmf(
            [b, c, cases - b - c], cases, [only_first, only_second, 1 - only_first - only_second]
        )
        covered += chance * (row["lower"] <= only_second - only_first <= row["upper"])
    assert 0.95 < covered < 0.99
