import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocktui import InputError, Study
from rocktui.engine.citations import CITATIONS
from rocktui.engine.cutoffs import cutoffs

VALUES = [-np.inf, -2.5, 0.0, 0.3, 0.1 + 0.2, 1.0, 2.0, 3.0, 1e308, 1.5e308, np.inf]
RATINGS = st.lists(st.sampled_from(VALUES), min_size=1, max_size=10)
seeded = settings(derandomize=True, deadline=None, max_examples=150)


def study_of(negatives, positives, **keywords):
    truth = [0] * len(negatives) + [1] * len(positives)
    return Study.from_arrays(truth, [*negatives, *positives], **keywords)


def called(ratings, rule, cutoff):
    compare = {">=": np.greater_equal, "<=": np.less_equal, ">": np.greater, "<": np.less}[rule]
    return Fraction(int(compare(ratings, cutoff).sum()), len(ratings))


def codes(result):
    return {note.code for note in result.notes}


@seeded
@given(RATINGS, RATINGS, st.booleans(), st.booleans())
def test_every_row_is_what_its_rule_gives(negatives, positives, smaller, midpoints):
    study = study_of(negatives, positives, smaller=["1"] * smaller)
    result = cutoffs(study, midpoints=midpoints, replicates=20)
    table = result.tables["cutoffs"]
    assert table.size == len({*negatives, *positives})
    assert set(table["rule"]) == {"<=" if smaller else ">="}
    for row in [*table.rows(), *result.tables["best"].rows()]:
        assert row["tp"] == len(positives) * called(positives, row["rule"], row["cutoff"])
        assert row["fp"] == len(negatives) * called(negatives, row["rule"], row["cutoff"])
        for name in [name for name in table if f"{name}_lower" in table]:
            if not np.isnan(row[name]):
                assert row[f"{name}_lower"] <= row[name] <= row[f"{name}_upper"], name


@seeded
@given(
    RATINGS, RATINGS, st.sampled_from(["0.1", "0.5", "0.6"]), st.sampled_from(["1/3", "1.5", "9"])
)
def test_the_best_are_those_of_a_search_in_fractions(negatives, positives, pretest, cost):
    slope = Fraction(cost) * (1 / Fraction(pretest) - 1)
    points = {
        c: (called(positives, ">=", c), called(negatives, ">=", c)) for c in negatives + positives
    }
    scores = {
        "youden": lambda tpf, fpf: (tpf - fpf,),
        "closest": lambda tpf, fpf: (-((1 - tpf) ** 2) - fpf**2,),
        "cost": lambda tpf, fpf: (tpf - slope * fpf,),
        "sensitivity": lambda tpf, fpf: (-fpf, tpf) if tpf >= Fraction("0.7") else (),
        "specificity": lambda tpf, fpf: (tpf, -fpf) if 1 - fpf >= Fraction("0.8") else (),
    }
    result = cutoffs(
        study_of(negatives, positives),
        pretest=pretest,
        cost_ratio=Fraction(cost),
        sensitivity=0.7,
        specificity=0.8,
        replicates=0,
    )
    for name, score in scores.items():
        top = max(score(*point) for point in points.values())
        expected = sorted(c for c, point in points.items() if top and score(*point) == top)
        assert result.tables["best"].where(criterion=name)["cutoff"].tolist() == expected
        assert top or "unattainable" in codes(result)
    if max(tpf - slope * fpf for tpf, fpf in points.values()) < 0:
        assert "test-not-worth-it" in codes(result)


@seeded
@given(RATINGS, RATINGS, st.booleans())
def test_each_range_of_costs_has_its_best_cutoff(negatives, positives, smaller):
    study = study_of(negatives, positives, smaller=["1"] * smaller)
    tables = cutoffs(study, pretest=0.2, replicates=0).tables
    costs, every = tables["costs"], tables["cutoffs"]
    assert [0, *costs["cost_ratio_to"]] == [*costs["cost_ratio_from"], np.inf]
    for row in costs.rows():
        tpf, fpf = (called(each, row["rule"], row["cutoff"]) for each in (positives, negatives))
        for ratio in [row["cost_ratio_from"], min(row["cost_ratio_to"], 100)]:
            top = (every["sensitivity"] - 4 * ratio * (1 - every["specificity"])).max(initial=0)
            assert tpf - 4 * ratio * fpf == pytest.approx(top, abs=1e-9)


def test_a_lead_too_small_for_floats_is_no_tie():
    study = study_of([1, 3], [2, 4])
    for cost, expected in [(1, [2, 4]), (1 + 2**-52, [4]), (1 - 2**-53, [2]), (1e6, [4])]:
        best = cutoffs(study, cost_ratio=cost, replicates=20).tables["best"]
        assert best.where(criterion="cost")["cutoff"].tolist() == expected


def test_midpoints_are_round_numbers():
    table = cutoffs(study_of([1.1, 1.2], [1.4, np.inf]), midpoints=True).tables["cutoffs"]
    assert table["cutoff"].tolist() == [1.1, 1.15, 1.3, np.inf]


def test_average_precision_is_the_mean_precision_at_the_positives():
    study = study_of([1, 2, 4], [3, 4, 5])
    assert cutoffs(study).tables["summary"]["average_precision"] == pytest.approx(
        (1 + 2 / 3 + 3 / 4) / 3
    )
    assert cutoffs(study, pretest=0.2).tables["summary"]["average_precision"] == pytest.approx(
        (1 + 2 / 6 + 3 / 7) / 3
    )


def test_fixed_cutoffs_replace_the_picking():
    ratings = {"a=b": [1, 2, 3, 4], "T4": [9, 7, 8, 5]}
    study = Study.from_arrays([0, 0, 1, 1], ratings, smaller="T4")
    result = cutoffs(study, cutoffs={"a=b": 99, "t4": 7.5})
    best = result.tables["best"]
    assert best["cutoff"].tolist() == [99, 7.5]
    assert (best["tp"].tolist(), best["fp"].tolist()) == ([0, 1], [0, 1])
    assert set(best["chosen"]) == {"beforehand"}
    assert np.isnan(best["cutoff_lower"]).all()
    assert "picked-from-data" not in codes(result)
    assert cutoffs(study, cutoffs=[3, "T4=8"]).tables["best"]["cutoff"].tolist() == [3, 8]


def test_readers_keep_their_own_cases():
    ratings = np.arange(16.0).reshape(4, 2, 2)
    ratings[0, 0, 1] = ratings[:2, 1, 0] = ratings[:, 1, 1] = np.nan
    result = cutoffs(Study.from_arrays([0, 0, 1, 1], ratings))
    summary = result.tables["summary"]
    assert (summary["reader"].tolist(), summary["unread"].tolist()) == (["1", "2"], [0, 1])
    assert {"one-class", "missing-ratings"} <= codes(result)


def test_subgroups_are_measured_at_the_common_cutoff():
    study = study_of([1, 2, 5], [3, 4, 6], subgroups=list("aabbbc"))
    table = cutoffs(study, cutoffs=3.5).tables["subgroups"]
    np.testing.assert_equal(table["sensitivity"], [np.nan, 0.5, 1])
    np.testing.assert_equal(table["specificity"], [1, 0, np.nan])


def test_percents_and_fewer_rows():
    random = np.random.default_rng(1)
    study = study_of(random.normal(0, 1, 200), random.normal(1, 1, 200))
    whole, short = cutoffs(study), cutoffs(study, percent=True, rows=10)
    table = short.tables["cutoffs"]
    same = whole.tables["cutoffs"].take(np.isin(whole.tables["cutoffs"]["cutoff"], table["cutoff"]))
    assert table.size == 10
    assert table["npv_upper"] == pytest.approx(100 * same["npv_upper"], nan_ok=True)
    assert table["youden"] == pytest.approx(same["youden"])
    assert (short.tables["best"]["cutoff"] == whole.tables["best"]["cutoff"]).all()
    assert {"percent", "some-cutoffs"} <= codes(short) - codes(whole)


def test_direction_is_never_flipped():
    result = cutoffs(study_of([3, 4], [1, 2]))
    assert "below-chance" in codes(result)
    assert result.tables["best"].where(criterion="youden")["youden"].tolist() == [0]


def test_unverified_cases_go_only_when_asked():
    study = Study.from_arrays([0, 0, 1, np.nan], [1, 2, 3, 4])
    with pytest.raises(InputError, match="1 of 4 cases have no truth"):
        cutoffs(study)
    result = cutoffs(study, unverified="drop")
    assert result.tables["cutoffs"]["cutoff"].tolist() == [1, 2, 3]
    assert "unverified-dropped" in codes(result)


@pytest.mark.parametrize(
    ("design", "options", "words"),
    [
        ({"truth_scale": "ordinal"}, {}, "ordinal"),
        ({"time": [1, 2]}, {}, "censored"),
        ({}, {"pretest": 20}, "fraction"),
        ({}, {"pretest": np.nan}, "--pretest"),
        ({}, {"cost_ratio": 0}, "--cost-ratio"),
        ({}, {"specificity": 95}, "fraction"),
        ({}, {"cutoffs": "high"}, "no number"),
        ({}, {"cutoffs": "CT=1"}, "no treatment 'CT'"),
        ({}, {"rows": -1}, "--rows"),
        ({}, {"replicates": 3}, "--replicates"),
    ],
)
def test_refusals(design, options, words):
    with pytest.raises(InputError, match=words):
        cutoffs(study_of([1], [2], **design), **options)


def test_methods_cite_known_sources():
    study = Study.from_arrays([0, 0, 1, 1], [[1, 2], [2, 1], [3, 4], [4, 3]], clusters=[1, 2, 1, 2])
    said = " ".join(cutoffs(study, cutoffs=3, cost_ratio=2, pretest=0.1).methods)
    labels = ["Korn 1998", "Donner 2012", "Zweig 1993", "Bonett 2012", "Leisenring 2000"]
    for label in [*labels, "Banerjee 2001"]:
        assert label in said
        assert label in CITATIONS


def test_the_settings_load_without_numpy():
    code = "import sys, rocktui.engine.cutoffs; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
