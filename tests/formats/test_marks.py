"""Free-response marks, from JAFROC workbooks and from CSV."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

NONE = -np.inf
TRUTH = [
    ["CaseID", "LesionID", "Weight"],
    [1, 0, 0],
    [2, 0, 0],
    [7, 1, 0.3],
    [7, 2, 0.7],
    [8, 1, 0],
]
HITS = [
    ["ReaderID", "ModalityID", "CaseID", "LesionID", "TP_Rating"],
    ["a", 1, 7, 2, 5],
    ["b", "1", "8", 1, 2],
]
FALSE = [["ReaderID", "ModalityID", "CaseID", "FP_Rating"], ["a", 1, 1, 3], ["a", 1, 1, 1]]
FALSE += [["b", 1, 8, 4]]
CSV = (
    "kind,reader,case,lesion,weight,rating\n"
    "truth,,1,0,,\ntruth,,2,0,,\ntruth,,7,1,0.3,\ntruth,,7,2,0.7,\ntruth,,8,1,,\n"
    "mark,a,7,2,,5\nmark,b,8,1,,2\nmark,a,1,0,,3\nmark,a,1,,,1\nmark,b,8,0,,4\n"
)


def with_design(rows, readers, paradigm):
    more = [["ReaderID", "ModalityID", "Paradigm"], *([names, "1", paradigm] for names in readers)]
    return [row + extra for row, extra in zip(rows, more, strict=True)]


def test_every_source_gives_the_same_marks(read, workbook):
    for content in [
        CSV,
        workbook(TP=HITS, FP=FALSE, Truth=TRUTH),
        workbook(TRUTH=with_design(TRUTH, ["a, b"] * 5, "FROC"), NL=FALSE, LL=HITS),
    ]:
        study = read(content)
        assert study.readers == ("a", "b") and study.cases.tolist() == [1, 2, 7, 8]
        assert_array_equal(study.truth, [0, 0, 1, 1])
        assert_array_equal(study.ratings, [[[3, NONE, 5, NONE], [NONE, NONE, NONE, 4]]])
        marks = study.marks
        assert_array_equal(marks.lesion_case, [2, 2, 3])
        assert_allclose(marks.lesion_weight, [0.3, 0.7, 1])
        assert_array_equal(marks.lesion_ratings, [[[NONE, 5, NONE], [NONE, NONE, 2]]])
        assert_array_equal(marks[3:], [[0, 0, 1], [0, 0, 3], [1, 3, 4]])


def test_an_unread_case_is_not_an_unmarked_one(read, workbook):
    truth = with_design(TRUTH, ["a,b", "a", "a", "a", "a,b"], "FROC")
    for content in [
        CSV + "unread,b,2,,,\nunread,b,7,,,\n",
        workbook(Truth=truth, TP=HITS, FP=FALSE),
    ]:
        study = read(content)
        assert_array_equal(study.ratings[0, 1], [NONE, np.nan, np.nan, 4])
        assert_array_equal(study.marks.lesion_ratings[0, 1], [np.nan, np.nan, 2])


@pytest.mark.parametrize(
    ("truth", "hits", "false", "words"),
    [
        ([], [["a", 1, 7, 3, 1]], [], ["sheet 'TP', row 4", "no lesion '3'"]),
        ([], [["a", 1, 1, 1, 1]], [], ["sheet 'TP', row 4", "no lesion '1'"]),
        ([], [["a", 1, 7, 0, 1]], [], ["sheet 'TP', row 4", "no lesion"]),
        ([], [["a", 1, 7, 2, 1]], [], ["sheet 'TP', row 4", "twice", "row 2"]),
        ([], [["a", 1, 7, 1, "NA"]], [], ["sheet 'TP', row 4", "no rating"]),
        ([], [], [["a", 1, 9, 1]], ["sheet 'FP', row 5", "'9'"]),
        ([[7, 2, 0]], [], [], ["sheet 'Truth', row 7", "twice"]),
        ([[1, 1, 1]], [], [], ["sheet 'Truth', row 2", "negative"]),
        ([[7, 3, 0.5]], [], [], ["sheet 'Truth', row 4", "1.5"]),
        ([[9, 1, -1]], [], [], ["sheet 'Truth', row 7", "-1"]),
    ],
)
def test_errors_name_sheet_and_row(refused, workbook, truth, hits, false, words):
    refused(workbook(Truth=TRUTH + truth, TP=HITS + hits, FP=FALSE + false), *words)


def test_errors_in_a_table_of_marks(refused):
    refused(CSV + "makr,a,1,0,,1\n", "line 12", "makr")
    refused(CSV + "unread,a,1,,,\n", "line 9", "not listed as reading")
    refused(CSV, "--smaller", smaller="1")
    two = "kind,reader,treatment,case,lesion,rating\ntruth,,,1,0,\ntruth,,,2,1,\n"
    refused(two + "mark,a,CT,1,0,1\nmark,a,MR,1,0,1\nmark,q,MR,2,1,1\n", "'q'", "'CT'")


@pytest.mark.parametrize("paradigm", ["ROC", None])
def test_an_roc_workbook_is_a_plain_study(read, refused, workbook, paradigm):
    truth = [*TRUTH[:3], TRUTH[5]]
    truth = with_design(truth, "aaa", paradigm) if paradigm else truth
    hits, false = [HITS[0], ["a", 1, 8, 1, 5]], [FALSE[0], ["a", 1, 1, 3], ["a", 1, 2, 1]]
    study = read(workbook(Truth=truth, TP=hits, FP=false))
    assert study.marks is None and study.located is None
    assert_array_equal(study.ratings, [[[3, 1, 5]]])
    if paradigm:
        refused(workbook(Truth=truth, TP=hits, FP=[*false, false[1]]), "'1'", "twice")


def test_an_lroc_workbook_has_located_flags(read, workbook):
    truth = with_design([*TRUTH[:2], [7, 1, 1], TRUTH[5]], "aaa", "LROC")
    hits, false = [HITS[0], ["a", 1, 8, 1, 5]], [FALSE[0], ["a", 1, 1, 3], ["a", 1, 7, 4]]
    study = read(workbook(Truth=truth, TP=hits, FP=false))
    assert_array_equal(study.ratings, [[[3, 4, 5]]])
    assert_array_equal(study.located, [[[False, False, True]]])
