"""Reader studies against the textbook formulas, written out for each design."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from definitions import arrays, codes, in_design, jackknife_covariance, psi_of, study
from scipy import stats

from rocktui import InputError, Study, analyze, analyze_estimates
from rocktui.engine.design import Design

T, R = 3, 4
CROSSED = study(1, 30, (T, R), step=0.5)
THETA = analyze(CROSSED).tables["estimates"]["estimate"].reshape(T, R)
SIGMA = jackknife_covariance(CROSSED)
DESIGNS = {
    "fully crossed": lambda t, r, c: c >= 0,
    "cases nested in readers": lambda t, r, c: c % 4 == r,
    "cases nested in treatments": lambda t, r, c: c % 2 == t,
    "readers nested in treatments": lambda t, r, c: r % 2 == t,
    "split-plot": lambda t, r, c: c % 2 == r // 2,
    "missing readings": lambda t, r, c: ((c + 3 * t + r) % 7 > 0) & (t + r > 0),
}


def mean_covariances(sigma, treatment, reader):
    one_t, one_r = np.equal.outer(treatment, treatment), np.equal.outer(reader, reader)
    masks = [one_t & one_r, ~one_t & one_r, one_t & ~one_r, ~one_t & ~one_r]
    return [sigma[mask].mean() if mask.any() else np.nan for mask in masks]


def mean_squares(theta):
    t, r = theta.shape
    left = theta - theta.mean(axis=0) - theta.mean(axis=1)[:, None] + theta.mean()
    interaction = (left**2).sum() / ((t - 1) * (r - 1))
    return r * theta.mean(axis=1).var(ddof=1), t * theta.mean(axis=0).var(ddof=1), interaction


def summary(result):
    test = result.tables["tests"]
    return test["statistic"][0], test["df2"][0], result.tables["differences"]["se"][0]


ERROR, COV1, COV2, COV3 = mean_covariances(SIGMA, *np.divmod(np.arange(T * R), R))
MS_T, MS_R, MS_TR = mean_squares(THETA)
H = max(COV2 - COV3, 0)


@pytest.mark.parametrize("mrmc", ["or", "dbm"])
def test_both_random(mrmc):
    result = analyze(CROSSED, mrmc=mrmc, interval="wald")
    d = MS_TR + R * H
    df = d**2 * (T - 1) * (R - 1) / MS_TR**2
    assert summary(result) == pytest.approx((MS_T / d, df, np.sqrt(2 * d / R)))
    assert result.tables["tests"]["p"] == pytest.approx(stats.f.sf(MS_T / d, T - 1, df))
    assert result.tables["components"]["value"] == pytest.approx(
        [
            (MS_R - MS_TR) / T - COV1 + COV3,
            MS_TR - ERROR + COV1 + COV2 - COV3,
            ERROR,
            COV1,
            COV2,
            COV3,
        ]
    )
    assert ("truncated" in codes(result)) == (COV2 < COV3)


def test_fixed_readers_and_fixed_cases():
    e = ERROR - COV1 + (R - 1) * H
    readers = analyze(CROSSED, fixed="readers", interval="wald")
    expected = (T - 1) * MS_T / e, np.nan, np.sqrt(2 * e / R)
    assert summary(readers) == pytest.approx(expected, nan_ok=True)
    shared = readers.tables["reader_differences"].where(reader="2")
    error, cov1, _, _ = mean_covariances(SIGMA[1::R, 1::R], range(T), [0] * T)
    assert shared["se"] ** 2 == pytest.approx([2 * (error - cov1)] * 3)
    assert shared["positives"].tolist() == [15] * 3
    own = analyze(CROSSED, fixed="readers").tables["reader_differences"]
    own = own.where(reader="2", first="1", second="2")
    assert own["se"] ** 2 == pytest.approx(SIGMA[1, 1] + SIGMA[5, 5] - 2 * SIGMA[1, 5])
    expected = MS_T / MS_TR, (T - 1) * (R - 1), np.sqrt(2 * MS_TR / R)
    assert summary(analyze(CROSSED, fixed="cases")) == pytest.approx(expected)


def one_mean(theta, sigma):
    spread, r = theta.var(ddof=1), len(theta)
    g = spread + r * max(sigma[~np.eye(r, dtype=bool)].mean(), 0)
    return theta.mean(), np.sqrt(g / r), g**2 * (r - 1) / spread**2


def test_one_treatment_and_its_readers():
    tables = analyze(CROSSED.select(["1"]), contrasts=["1,1,-1,-1"], interval="wald").tables
    means, weights = tables["means"], np.array([1, 1, -1, -1])
    got = [means[name][0] for name in ["estimate", "se", "df"]]
    assert got == pytest.approx(one_mean(THETA[0], SIGMA[:R, :R]))
    assert tables["contrasts"]["se"] ** 2 == pytest.approx(weights @ SIGMA[:R, :R] @ weights)
    basis = np.eye(R)[0] - np.eye(R)[1:]
    chi2 = basis @ THETA[0] @ np.linalg.solve(basis @ SIGMA[:R, :R] @ basis.T, basis @ THETA[0])
    assert tables["reader_tests"]["statistic"] == pytest.approx(chi2)


def test_standalone_reader():
    tables = analyze(CROSSED, standalone="1", interval="wald").tables
    row = tables["differences"].where(treatment="1", first="1", second="readers")
    basis = np.eye(R)[0] - np.eye(R)[1:]
    expected = one_mean(basis @ THETA[0], basis @ SIGMA[:R, :R] @ basis.T)
    assert [row[name][0] for name in ["estimate", "se", "df"]] == pytest.approx(expected)
    assert tables["means"]["estimate"] == pytest.approx(THETA[:, 1:].mean(axis=1))
    areas = [curve.area for curve in analyze(CROSSED, standalone=" 1").averages]
    assert areas == pytest.approx(tables["means"]["estimate"])


def test_a_treatment_with_few_cases_does_not_share_the_others_error():
    uneven = in_design(study(7, 300, (3, 4)), lambda t, r, case: (t < 2) | (case < 40))
    whole, pair = (analyze(s).tables["differences"]["se"] for s in [uneven, uneven.select("12")])
    assert whole[0] == pytest.approx(pair[0])


def test_pairwise_deletion_is_within_each_reader():
    subject = study(8, 100, (2, 6), unread=0.1)
    both = in_design(subject, lambda t, r, c: subject.read.all(axis=0)[r, c])
    deleted = analyze(subject, missing="pairwise").tables["differences"]
    assert deleted["se"] == analyze(both).tables["differences"]["se"]


@pytest.mark.parametrize("options", [{"margin": 0.1}, {"contrasts": "1,-1,0,0", "fixed": "cases"}])
def test_an_option_that_would_do_nothing_is_refused(options):
    with pytest.raises(InputError, match="does not apply"):
        analyze(CROSSED.select(["1"]), **options)


def test_dbm_table_and_pseudovalues():
    tables = analyze(CROSSED, mrmc="dbm").tables
    ms = dict(zip(tables["anova"]["source"], tables["anova"]["ms"], strict=True))
    assert ms["treatment-reader"] == pytest.approx(30 * MS_TR)
    assert ms["treatment-case"] - ms["treatment-reader-case"] == pytest.approx(
        30 * R * (COV2 - COV3)
    )
    without = analyze(CROSSED.select(cases=np.arange(1, 30))).tables["estimates"]["estimate"]
    first = tables["pseudovalues"].where(case=1)["pseudovalue"]
    assert first == pytest.approx(30 * THETA.ravel() - 29 * without)


def test_one_shot_is_the_moment_estimate_with_three_indices_apart():
    truth, ratings = arrays(2, 16, (2, 3), step=1)
    psis = np.array(
        [psi_of(truth, ratings[:, 0, r]) - psi_of(truth, ratings[:, 1, r]) for r in range(3)]
    )
    apart = ~np.eye(8, dtype=bool)[:, None, :, None] & ~np.eye(8, dtype=bool)[None, :, None, :]
    moment = np.mean([np.multiply.outer(a, b)[apart].mean() for a, b in permutations(psis, 2)])
    variance = psis.mean() ** 2 - moment
    marginals = [psis.mean(axis=axes) for axes in [(1, 2), (0, 2), (0, 1)]]
    df = variance**2 / sum(m.var() ** 2 / (len(m) - 1) ** 3 for m in marginals)
    row = analyze(Study.from_arrays(truth, ratings), mrmc="gallas").tables["differences"]
    assert (row["se"][0], row["df"][0]) == pytest.approx((np.sqrt(variance), max(df, 2)))


def test_readers_nested_in_treatments():
    nested = in_design(CROSSED.select(["1", "2"]), DESIGNS["readers nested in treatments"])
    theta = analyze(nested).tables["estimates"]["estimate"].reshape(2, 2)
    _, _, cov2, cov3 = mean_covariances(jackknife_covariance(nested), [0, 0, 1, 1], range(4))
    within = theta.var(axis=1, ddof=1).mean()
    d = within + 2 * max(cov2 - cov3, 0)
    expected = 2 * theta.mean(axis=1).var(ddof=1) / d, 2 * d**2 / within**2, np.sqrt(d)
    assert summary(analyze(nested, interval="wald")) == pytest.approx(expected)


def test_split_plot_pools_its_blocks():
    whole = study(3, 60, (2, 4))
    split = in_design(whole, DESIGNS["split-plot"])
    theta, sigma = analyze(split).tables["estimates"]["estimate"], jackknife_covariance(split)
    blocks = [[0, 1, 4, 5], [2, 3, 6, 7]]
    thetas = [theta[block].reshape(2, 2) for block in blocks]
    within = np.mean([mean_squares(each)[2] for each in thetas])
    _, _, cov2, cov3 = np.mean(
        [mean_covariances(sigma[np.ix_(b, b)], [0, 0, 1, 1], [0, 1, 0, 1]) for b in blocks], 0
    )
    d = within + 2 * max(cov2 - cov3, 0)
    expected = mean_squares(np.hstack(thetas))[0] / d, 2 * d**2 / within**2, np.sqrt(d / 2)
    result = analyze(split, interval="wald")
    assert summary(result) == pytest.approx(expected)
    assert result.tables["anova"].where(source="treatment-reader")["ms"] == pytest.approx(within)


def roe_metz(rng):
    truth = np.arange(48) // 24
    terms = [rng.normal(size=(48, *shape)) for shape in [(1, 1), (2, 1), (1, 4), (2, 4)]]
    skill = 1.5 + 0.2 * rng.normal(size=4) + 0.2 * rng.normal(size=(2, 4))
    return Study.from_arrays(truth, sum(terms) / 2 + truth[:, None, None] * skill)


@pytest.mark.parametrize("name", DESIGNS)
def test_each_design_is_named_and_its_one_shot_variance_is_unbiased(name):
    rng = np.random.default_rng(4)
    studies = [in_design(roe_metz(rng), DESIGNS[name]) for _ in range(300)]
    assert Design(studies[0]).name == name
    rows = [analyze(each, mrmc="gallas").tables["differences"] for each in studies]
    estimates, errors = (np.ravel([row[key] for row in rows]) for key in ["estimate", "se"])
    assert np.mean(np.nan_to_num(errors) ** 2) == pytest.approx(np.mean(estimates**2), rel=0.2)


@pytest.mark.parametrize(("name", "method"), list(product(DESIGNS, ["jackknife", "bootstrap"])))
def test_the_order_of_cases_and_readers_changes_no_number(name, method):
    subject = in_design(roe_metz(np.random.default_rng(5)), DESIGNS[name])
    shuffled = subject.select(readers="3142", cases=np.random.default_rng(0).permutation(48))
    one, other = (
        summary(analyze(s, uncertainty=method, replicates=200)) for s in [subject, shuffled]
    )
    assert one == pytest.approx(other, rel=1e-9)


def test_clusters_of_copies_count_as_single_cases():
    copies = replace(CROSSED.select(cases=np.arange(90) // 3), clusters=np.arange(90) // 3)
    assert summary(analyze(copies)) == pytest.approx(summary(analyze(CROSSED)))


def test_a_reader_with_one_class_is_named():
    lacking = in_design(CROSSED, lambda t, r, c: (r != 2) | (CROSSED.truth[c] == 0))
    with pytest.raises(InputError, match=r"No positive case.*reader 3.*--only-reader"):
        analyze(lacking)


def test_an_undefined_curve_spoils_only_its_own_treatment():
    ratings = study(6, 80, (3, 3), step=1).ratings.copy()
    ratings[2, 0] = ratings[2, 0] > 0
    result = analyze(replace(study(6, 80, (3, 3)), ratings=ratings), model="binormal")
    assert np.isnan(result.tables["means"]["se"]).tolist() == [False, False, True]
    assert np.isnan(result.tables["differences"]["p"]).tolist() == [False, True, True]


def estimates_table(sigma):
    treatment, reader = np.divmod(np.arange(T * R), R)
    keys = {"Reader": reader, "Treatment": treatment, "Estimate": THETA.ravel()}
    return keys | {f"cov{k}": column for k, column in enumerate(sigma.T)}


def test_a_table_of_estimates_gives_what_the_cases_give():
    lower = np.where(np.tri(T * R), SIGMA, np.nan)
    assert summary(analyze_estimates(estimates_table(lower))) == pytest.approx(
        summary(analyze(CROSSED, interval="wald"))
    )
    with pytest.raises(InputError, match="rows 1 and 2 differs"):
        analyze_estimates(estimates_table(np.tril(SIGMA)))


def test_readers_of_an_estimates_table_are_matched_in_any_letter_case():
    clean = estimates_table(SIGMA)
    names = np.array([f"Reader {name}" for name in clean["Reader"]])
    typed = np.where(np.arange(len(names)) % 2, names, np.char.upper(names))
    assert summary(analyze_estimates(clean | {"Reader": typed})) == pytest.approx(
        summary(analyze_estimates(clean))
    )
    typed[0] = "Raeder"
    assert "'Raeder'" in dict(analyze_estimates(clean | {"Reader": typed}).notes)["no-readings"]
