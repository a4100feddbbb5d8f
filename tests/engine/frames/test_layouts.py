"""Columns to studies: who plays which part, and the layouts."""

import numpy as np
import pandas
import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from rocktui import InputError
from rocktui.engine.frames import study_from_frame

NAN = np.nan
LONG = """reader treatment case truth rating
r10 B c10 1 8 | r10 B c2 0 7 | r10 A c10 1 6 | r10 A c2 0 5
r2 B c10 1 4 | r2 B c2 0 NA | r2 A c10 1 2 | r2 A c2 0 1"""


def frame(text):
    """Cells between spaces and rows between bars or lines; _ is a blank and ~ a space."""
    names, *rows = (row.split() for row in text.replace("|", "\n").splitlines())
    cells = [["" if cell == "_" else cell.replace("~", " ") for cell in row] for row in rows]
    return {name.replace("~", " "): [row[j] for row in cells] for j, name in enumerate(names)}


def read(text, **options):
    return study_from_frame(frame(text), **options)


def refused(text, *words, **options):
    with pytest.raises(InputError) as caught:
        read(text, **options)
    assert [word for word in words if word not in str(caught.value)] == [], str(caught.value)
    return caught.value.option


def by_class(study, treatment=0):
    ratings = study.ratings[treatment, 0]
    return [sorted(ratings[(study.truth == k) & ~np.isnan(ratings)]) for k in (0, 1)]


@pytest.mark.parametrize("kind", [dict, pandas.DataFrame, polars.DataFrame, "nullable"])
def test_frames(kind):
    columns = {"sick": [False, True, None, True], "A": [1, 2, 3, None], "B": [0.5, NAN, 1, 2]}
    table = pandas.DataFrame(columns).convert_dtypes() if kind == "nullable" else kind(columns)
    study = study_from_frame(table, smaller="B")
    assert study.smaller == {"B"}
    assert_array_equal(study.truth, [0, 1, NAN, 1])
    assert_array_equal(study.ratings[:, 0], [[1, 2, 3, NAN], [0.5, NAN, 1, 2]])


@pytest.mark.parametrize("table", [3, {}, {"a": [1], "b": [1, 2]}, {"a": 1}, {"a": [[1], [2]]}])
def test_what_is_no_frame_is_refused(table):
    with pytest.raises(InputError, match="not a table"):
        study_from_frame(table)


def test_the_truth_is_never_a_guess():
    two = "sex ill x | 0 a 1 | 1 a 2 | 0 b 3 | 1 b 4"
    assert refused(two, "'sex'", "'ill'") == "truth"
    assert refused(two, "'a'", "'b'", truth="ill") == "positive"
    assert refused(two, "'c'", truth="ill", positive="c") == "positive"
    study = read(two, positive=" A")
    assert study.labels == ("b", "a") and study.truth.tolist() == [1, 1, 0, 0]
    assert refused("ill x | 1 1 | 2 2 | 2 3", "--positive") == "positive"
    refused("truth x | 0 1 | 0 2 | 0 3", "positive")


def test_a_mistyped_label_does_not_hand_the_truth_to_another_column():
    rows = [f"{i % 2} {'no' if i < 6 else 'yes'} {i}.5" for i in range(12)]
    text = "|".join(["sex ill x", *rows, "1 yse 3"])
    assert refused(text, "'sex'", "'ill'") == "truth"
    refused(text, "row 13", "'yse'", truth="ill")


@pytest.mark.parametrize("one", ["1", "1.0", "1,00", "1.000000e+00"])
def test_spellings_of_one(one):
    assert read(f"truth x | 0 1 | {one} 2 | 1 3").truth.tolist() == [0, 1, 1]


def test_default_scores_leave_out_identifiers_and_text():
    study = read(
        "No. Case~ID scan_id truth patient~age lipid count note\n"
        "1 7 3 0 50 1 4 ok | 2 8 4 0 60 2 5 ok | 3 9 5 1 70 3 6 _"
    )
    assert study.treatments == ("patient age", "lipid", "count")
    assert "'note'" in dict(study.source.notes)["unused-columns"]


def test_a_column_of_numbers_with_units_is_not_passed_over():
    rows = "|".join(f"{i % 2} {i} {i}.5~mg" for i in range(8))
    refused("truth A B |" + rows, "'B'", "0.5 mg")


def test_other_spellings_of_missing():
    study = read("truth x | 0 1 | 0 -99.0 | 1 ? | 1 3 | ? 4", missing_values=["-99", "?"])
    assert_array_equal(study.truth, [0, 1, NAN])
    assert_array_equal(study.ratings, [[[1, 3, 4]]])


def test_worded_ratings():
    text = "truth rating | 0 Low | 0 mid | 1 high,~sure | 1 NA | 1 mid"
    assert refused(text, "'Low'") == "order"
    assert refused(text, "row 3", order="low,mid") == "order"
    assert by_class(read(text, order='low, mid, "high, sure"')) == [[1, 2], [2, 3]]
    birads = "truth CT | 0 1 | 0 3 | 1 4a | 1 5"
    refused(birads, "4a", "--order")
    assert by_class(read(birads, order="1,2,3,4a,4b,5")) == [[1, 3], [4, 6]]
    assert by_class(read("truth CT | 0 no | 0 Yes | 1 yes")) == [[0, 1], [1]]
    assert refused("truth CT | 0 1 | 1 2", order="a,b") == "order"


def test_a_long_table_sorts_its_names_naturally():
    study = read(LONG)
    assert (study.readers, study.treatments) == (("r2", "r10"), ("A", "B"))
    assert study.cases.tolist() == ["c2", "c10"]
    assert_array_equal(study.ratings, [[[1, 2], [5, 6]], [[NAN, 4], [7, 8]]])
    assert dict(study.source.account)["missing ratings, negative cases"] == 1
    typed = read(LONG.replace("r2 B c2", "R2~ b C2"))
    assert typed.readers == study.readers and typed.ratings.shape == (2, 2, 2)


@given(st.permutations(range(8)), st.sampled_from([(), ("case",)]))
def test_the_order_of_rows_changes_nothing(order, ignored):
    shuffled = {name: [cells[i] for i in order] for name, cells in frame(LONG).items()}
    one, other = read(LONG, ignore=ignored), study_from_frame(shuffled, ignore=ignored)
    assert_array_equal(one.ratings, other.ratings)
    assert_array_equal(one.truth, other.truth)
    assert ("unpaired" in dict(other.source.notes)) == bool(ignored)


@pytest.mark.parametrize("name", ["patient", "image", "Subject~No"])
def test_any_identifier_is_the_case(name):
    assert read(LONG.replace("case", name)).ratings.shape == (2, 2, 2)


def test_a_row_number_does_not_unpair_a_long_table():
    assert study_from_frame({"id": range(8)} | frame(LONG)).ratings.shape == (2, 2, 2)


def test_readers_down_and_treatments_across():
    study = read("reader case truth MR CT | a 1 0 1 2 | a 2 1 3 4 | b 2 1 7 8 | b 1 0 5 6")
    assert study.treatments == ("MR", "CT")
    assert_array_equal(study.ratings, [[[1, 3], [5, 7]], [[2, 4], [6, 8]]])


def test_names_that_look_like_numbers_or_missing_stay_names():
    text = "reader treatment truth rating | 01 Na 0 1 | 1 K 1 2 | 1 1.10 1 2 | NA 1.1 0 2"
    assert read(text).readers == ("01", "1", "NA")
    assert read(text).treatments == ("1.1", "1.10", "K", "Na")


def test_errors_of_a_long_table_name_the_case():
    refused(LONG + "| r2 A c2 0 3", "row 9", "'c2'", "twice", "'r2'", "'A'", "row 8")
    refused(LONG.replace("A c2 0 1", "A c2 1 1"), "row 8", "'c2'", "truth", "row 2")
    refused(LONG.replace("r2 A c2", "_ A c2"), "row 8", "reader")
    refused(LONG.replace("r2 A c2", "r2 A _"), "row 8", "case")
    assert refused(LONG, "--paired", ignore="case", paired=True) == "case"


def test_repeated_identifiers_wait_for_the_cluster_option():
    text = "patient lesion_id truth x | q 1 0 1 | q 2 1 2 | p 3 1 3"
    assert refused(text, "row 2", "'q'", "--cluster") == "cluster"
    assert refused(text, "'q'", case="lesion_id") == "cluster"
    assert read(text, cluster="patient").clusters.tolist() == [1, 1, 0]
    refused(text.replace("p 3", "_ 3"), "row 3", "cluster", cluster="patient")


def test_cases_numbered_within_clusters_are_paired():
    rows = [f"{t} {p} {k} {k - 1} {i}" for i, (t, p, k) in enumerate(np.ndindex(2, 2, 3)) if k]
    study = read("|".join(["treatment patient case truth rating", *rows]), cluster="patient")
    assert_array_equal(study.ratings[:, 0], [[1, 2, 4, 5], [7, 8, 10, 11]])
    assert_array_equal(study.clusters, [0, 0, 1, 1])


def test_counts_stand_for_cases():
    text = "truth rating count | 0 1 2 | 0 2 1 | 1 1 0 | 1 2 2"
    assert by_class(read(text)) == [[1, 1, 2], [2, 2]]
    for count, word in [("1.5", "1.5"), ("-1", "-1"), ("_", "count"), ("1e12", "limit")]:
        assert refused(text[:-1] + count, "row 4", word) == "count"
    assert refused("id truth rating count | 1 0 1 2 | 2 1 2 3 | 3 1 2 1", "'id'") == "count"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("rating positives negatives | 1 _ 2 | 2 1 1 | 3 2 0", {}),
        ("score well ill total | 1 2 0 2 | 2 1 1 2 | 3 0 2 2", {"positive": "ill"}),
        ("class 1 2 3 | Actually-negative 2 1 0 | Actually-positive 0 1 2", {}),
        ("truth I II III | 1 0 1 2 | 0 2 1 0", {"order": "I,II,III"}),
        ("sure no yes | low 2 0 | mid 1 1 | high 0 2", {"order": "low,mid,high"}),
        ("BI-RADS no yes | 1 2 0 | 2 1 1 | 3 0 2", {"layout": "counts"}),
    ],
)
def test_tables_of_counts(text, options):
    assert by_class(read(text, **options)) == [[1, 1, 2], [2, 3, 3]]


def test_counts_beside_worded_categories_are_not_taken_for_ratings():
    assert refused("sure no yes | low 2 0 | mid 1 1 | high 0 2") == "layout"


@pytest.mark.parametrize("form", ["{}~-~{}", "{}-{}", "{}_{}", "{}~({})"])
def test_grouped_sheets(form):
    names = [form.format(test, state) for test in ["CK-MB", "B"] for state in ["ill", "well"]]
    text = " ".join(names) + "| 5 1 7 2 | 6 2 NA 3 | 7 3 9 4 | _ 4 _ _ | _ 5 _ _ | 8 _ 8 _"
    assert refused(text, "'ill'") == "positive"
    study = read(text, positive="ill")
    assert study.treatments == ("CK-MB", "B") and study.read.sum(axis=0).max() == 1
    assert by_class(study, 1) == [[2, 3, 4], [7, 8, 9]]
    paired = read(text, positive="ill", paired=True)
    assert_array_equal(paired.ratings[:, 0, :5], [[1, 2, 3, 4, 5], [2, 3, 4, NAN, NAN]])


def test_two_columns_are_grouped_only_if_they_name_the_classes():
    rows = "| 0 1 | 0 2 | 1 3"
    assert by_class(read("normal abnormal" + rows)) == [[0, 0, 1], [1, 2, 3]]
    assert by_class(read("y_true y_score" + rows)) == [[1, 2], [3]]


def test_located_flags():
    text = "truth rating found | 0 1 _ | 1 2 1 | 1 3 0 | 1 4 yes"
    assert read(text, located="found").located.ravel().tolist() == [False, True, False, True]
    assert refused(text + "| 1 5 _", "row 5", located="found") == "located"


def test_truth_scales():
    graded = "truth x | none 1 | severe 2 | mild 3 | _ 4"
    assert refused(graded, "--truth-scale") == "truth_scale"
    study = read(graded, truth_scale="ordinal", order="none,mild,severe")
    assert_array_equal(study.truth, [1, 3, 2, NAN])
    assert read("truth x | 0.5 1 | 2 2", truth_scale="continuous").truth.tolist() == [0.5, 2]
    classes = read("truth age c A b | a 1 1 2 3 | b 2 1 2 3 | C 3 1 2 3", truth_scale="nominal")
    assert classes.labels == classes.treatments == ("c", "A", "b")
    assert classes.truth.tolist() == [1, 2, 0]


def test_facts_about_cases_are_kept_and_gaps_accounted_for():
    text = "dead years x site age | 0 2 1 N 50 | 1 1 2 S 60 | 1 3 3 S _ | 0 4 4 N 70"
    study = read(text, truth="dead", time="years", subgroup="site", covariates=["age", "site"])
    assert study.treatments == ("x",) and study.time.tolist() == [2, 1, 4]
    assert study.subgroups.tolist() == study.covariates["site"].tolist() == ["N", "S", "N"]
    assert study.covariates["age"].tolist() == [50, 60, 70]
    assert dict(study.source.account)["cases excluded: no value of 'age'"] == 1
    refused(text.replace("0 4 4", "0 -4 4"), "row 4", "-4", truth="dead", time="years")


def test_a_sparse_design_past_the_limit_is_refused_before_it_is_built():
    rows = np.arange(20_000)
    with pytest.raises(InputError, match="100,000,000 cells"):
        study_from_frame({"treatment": rows // 2, "truth": rows % 2, "rating": rows})
