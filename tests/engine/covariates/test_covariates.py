import numpy as np
import pytest
from definitions import arrays, codes
from scipy import special

from rocktui import InputError, Study, analyze, auc


def confounded(seed, cases, effect=0.0):
    """Site and age shift all ratings; `effect` is how much better the test does at site b."""
    rng = np.random.default_rng(seed)
    truth = np.arange(cases) % 2
    second = rng.random(cases) < 0.3 + 0.4 * truth
    age = rng.normal(50 + 5 * truth, 10)
    ratings = rng.normal(truth * (1 + effect * second)) + 2 * second + 0.1 * age
    return truth, ratings, np.where(second, "b", "a"), age


def test_subgroups_are_the_analyses_of_their_cases():
    truth, ratings, site, _ = confounded(1, 120)
    tables = analyze(Study.from_arrays(truth, ratings, subgroups=site), interval="wald").tables
    a, b = (
        analyze(Study.from_arrays(truth[site == name], ratings[site == name])).tables["estimates"]
        for name in "ab"
    )
    assert tables["subgroups"]["estimate"] == pytest.approx([*a["estimate"], *b["estimate"]])
    z = (a["estimate"] - b["estimate"]) / np.hypot(a["se"], b["se"])
    assert tables["subgroup_tests"]["p"] == pytest.approx(2 * special.ndtr(-abs(z)))


def test_a_subgroup_of_one_class_is_reported():
    truth, ratings = arrays(2, 40)
    result = analyze(
        Study.from_arrays(truth, ratings, subgroups=np.where(truth * (np.arange(40) < 9), "x", "y"))
    )
    assert result.tables["subgroups"]["subgroup"].tolist() == ["y"]
    assert "subgroup-left-out" in codes(result)


def test_the_adjusted_area_is_the_mean_of_the_strata_over_positives():
    truth, ratings, site, _ = confounded(3, 120)
    ratings = ratings.round()
    subject = Study.from_arrays(truth, ratings, covariates={"site": site})
    table = analyze(subject, replicates=50).tables["estimates"]
    areas = [auc(truth[site == name], ratings[site == name]) for name in "ab"]
    expected = np.average(areas, weights=[truth[site == name].sum() for name in "ab"])
    assert table["index"].tolist() == ["auc", "adjusted-auc"]
    assert table["estimate"] == pytest.approx([auc(truth, ratings), expected])


def test_one_stratum_gives_the_plain_curve():
    subject = Study.from_arrays(*arrays(4, 60, step=0.5), covariates={"site": ["a"] * 60})
    indices = ["pauc-tpf:0.6:0.9", "fpf-at-tpf:0.8", "utility:1", "pauc-fpf:0:0.2"]
    values = analyze(subject, indices=indices, uncertainty="none").tables["estimates"]["estimate"]
    assert values[4:] == pytest.approx(values[:4], abs=1e-8)


def test_adjustment_and_regression_recover_the_truth_with_honest_errors():
    def tables(seed, **settings):
        truth, ratings, site, age = confounded(seed, 600, effect=0.5)
        subject = Study.from_arrays(truth, ratings, covariates={"site": site, "age": age - 50})
        found = analyze(subject, **settings).tables
        return [
            np.append(found["estimates"][k][1], found["regression"][k]) for k in ["estimate", "se"]
        ]

    values = np.array([tables(seed, uncertainty="none")[0] for seed in range(150)])
    area = special.ndtr(np.array([1, 1.5]) / 2**0.5) @ [0.3, 0.7]
    assert values.mean(axis=0) == pytest.approx([area, 1, 1, 0.5, 0], abs=0.04)
    errors = np.mean([tables(seed, replicates=100)[1] for seed in range(6)], axis=0)
    assert errors == pytest.approx(values.std(axis=0), rel=0.2)


def test_a_stratum_without_negatives_is_refused():
    truth, ratings = arrays(5, 40)
    with pytest.raises(InputError, match="site = x"):
        analyze(Study.from_arrays(truth, ratings, covariates={"site": np.where(truth, "x", "y")}))


@pytest.mark.parametrize("seed", range(4))
def test_a_covariate_of_the_positives_alone_adjusts_nothing(seed):
    truth, ratings = arrays(seed, 100, step=1)
    size = truth * np.random.default_rng(seed).gamma(2, size=100)
    result = analyze(Study.from_arrays(truth, ratings, covariates={"size": size}), replicates=50)
    assert result.tables["estimates"]["estimate"] == pytest.approx([auc(truth, ratings)] * 2)
    assert "not-adjusted" in codes(result)
    assert np.isfinite(result.tables["regression"]["se"]).all()


def test_ties_that_a_whole_shift_makes_stay_ties():
    dose = np.tile([0.0, 1, 3], 6)
    truth, rest = np.repeat([0, 1], 9), np.repeat([1, 2, 4, 2, 4, 5], 3)
    subject = Study.from_arrays(truth, (rest + dose) / 10, covariates={"dose": dose})
    [_, adjusted] = analyze(subject, uncertainty="none").tables["estimates"]["estimate"]
    assert adjusted == pytest.approx(auc(truth, rest))


def test_a_covariate_far_from_zero_moves_only_the_intercept():
    truth, ratings, _, age = confounded(7, 200)
    near, far = (
        analyze(Study.from_arrays(truth, ratings, covariates={"x": x}), replicates=50).tables[
            "regression"
        ]
        for x in (age, age + 2e7)
    )
    b, a, slope = near["estimate"]
    assert far["estimate"] == pytest.approx([b, a - 2e7 * slope, slope], rel=1e-5)
    assert far["se"][::2] == pytest.approx(near["se"][::2], rel=1e-5)


def test_how_far_a_positive_lies_beyond_the_negatives_does_not_matter():
    truth, ratings, _, age = confounded(7, 200)
    top = np.arange(200) == truth.argmax()
    near, far = (
        analyze(
            Study.from_arrays(truth, np.where(top, value, ratings), covariates={"age": age}),
            uncertainty="none",
        ).tables["estimates"]["estimate"]
        for value in (1e3, 1e12)
    )
    assert far == pytest.approx(near, abs=1e-12)


def test_tied_cases_are_resampled_alike_in_any_order_and_each_in_full():
    rng = np.random.default_rng(5)
    truth, site = np.arange(300) % 2, rng.choice(["x", "y"], 300)
    ratings = rng.normal(truth[:, None], size=(300, 2)).round()
    first, second = (
        analyze(Study.from_arrays(truth[at], ratings[at], covariates={"site": site[at]})).tables[
            "estimates"
        ]
        for at in (np.arange(300), rng.permutation(300))
    )
    assert second["se"] == pytest.approx(first["se"], abs=1e-12)
    # The site is irrelevant, so DeLong's error of the plain area is nearly the adjusted area's.
    adjusted, plain = (first.where(index=index)["se"] for index in ("adjusted-auc", "auc"))
    assert adjusted == pytest.approx(plain, rel=0.06)
