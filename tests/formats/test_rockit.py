import numpy as np
import pytest
from numpy.testing import assert_array_equal

LABROC = "A title\nLarge\n1\n2.5\n*\n3\n4\n*\n"
ROCKIT = 'A title\n"CT" "MRI scan"\nL s\n1 2.5\n# 3\n*\n4 #\n5 6\n*\n'
LABMRMC = 'A title\nDr Smith\n"CT" "MRI"\nL S\n1 2\n3 4\n*\n5 6\n*\nLee\n2 3\n4 5\n*\n6 7\n*\n#\n'


def described(text, tails):
    tails = iter(tails)
    lines = text.splitlines()
    return "\n".join(f"{line} {next(tails)}" if line[-1].isdigit() else line for line in lines)


@pytest.mark.parametrize(
    "text",
    [
        LABROC,
        LABROC.replace("A title", ""),
        LABROC.replace("A title", '"Lung study, small lesions"'),
        LABROC.replace("A title", "Small lesions"),
        LABROC.replace("Large", "lrage").replace("*", "* end of class", 1),
        LABROC.replace("\n", "\n\n"),
        "\n" + LABROC + "\x1a",
        described(LABROC, ["first", "seen 2 times", "", "x"]),
    ],
)
def test_labroc(read, text):
    study = read(text)
    assert study.source.format == "labroc" and not study.smaller
    assert_array_equal(study.truth, [0, 0, 1, 1])
    assert_array_equal(study.ratings, [[[1, 2.5, 3, 4]]])


@pytest.mark.parametrize(
    "text",
    [
        ROCKIT,
        ROCKIT.replace('"CT" "MRI scan"', "“CT”\t“MRI scan”").replace(".", ",").encode("cp1252"),
        ROCKIT.replace('"CT" "MRI scan"', '"""CT"""\t"""MRI scan"""'),
        ROCKIT.replace('"CT" "MRI scan"', "CT\tMRI scan"),
        ROCKIT.replace("#", "NA").replace("\n", "\t\r\n"),
        ROCKIT.replace("2.5", "2.5E+000 case #1"),
        'A title\n"CT", "MRI scan"\nL, s\n1, 2.5\n#, 3\n*\n4, #\n5, 6, seen twice\n*\n',
        'A title\n"CT" "MRI scan"\nL s\n1,2.5\n#,3\n*\n4,#\n5,6\n*\n',
        'A title,\nCT,MRI scan\nL,s\n1,"2,5"\n,3\n,\n*,\n4,\n5,6\n*,\n,\n',
        "A title;;\nCT;MRI scan;\nL;s;\n1;2,5;\n#;3;\n*;;\n4;;\n5;6;\n*;;\n",
    ],
)
def test_rockit(read, text):
    study = read(text)
    assert (study.source.format, study.source.title) == ("rockit", "A title")
    assert study.treatments == ("CT", "MRI scan") and study.smaller == {"MRI scan"}
    assert_array_equal(study.ratings[:, 0], [[1, np.nan, 4, 5], [2.5, 3, np.nan, 6]])
    assert dict(study.source.account)["missing ratings, positive cases"] == 1


@pytest.mark.parametrize(
    "text",
    [
        LABMRMC,
        LABMRMC.replace("A title", ""),
        LABMRMC.replace("Lee\n", 'Lee\n"CT" "MRI"\nL S\n'),
        "".join(f"{line},\n" for line in LABMRMC.splitlines())
        .replace(" ", ",")
        .replace("r,S", "r S"),
        described(LABMRMC, [0, 1, 2] * 2),
        described(LABMRMC, ["case 1", "case 2", "case 3"] * 2),
    ],
)
def test_labmrmc(read, text):
    study = read(text)
    assert study.source.format == "labmrmc" and study.readers == ("Dr Smith", "Lee")
    assert_array_equal(study.truth, [0, 0, 1])
    assert_array_equal(study.ratings, [[[1, 3, 5], [2, 4, 6]], [[2, 4, 6], [3, 5, 7]]])


@pytest.mark.parametrize("name", ["Smith", "L", "1"])
def test_a_reader_may_look_like_a_direction_or_a_rating(read, name):
    assert read(LABMRMC.replace("Dr Smith", name)).readers == (name, "Lee")


def test_selection_and_direction(read):
    study = read(LABMRMC, only_readers="lee", only_treatments=["MRI", "CT"], larger="MRI")
    assert_array_equal(study.ratings[:, 0], [[3, 5, 7], [2, 4, 6]])
    assert not study.smaller
    assert read(LABMRMC, smaller="CT").smaller == {"CT", "MRI"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LABROC.replace("2.5", "2.x"), ["line 4", "2.x"]),
        (LABROC.replace("2.5", "2.5 7"), ["line 4", "too many"]),
        (LABROC.replace("2.5", "1,234"), ["line 4", "--decimal"]),
        (LABROC.replace("Large", "Big"), ["line 2", "Big"]),
        (LABROC[:-2], ["line 7", "*", "positive"]),
        (LABROC[:16], ["*", "negative"]),
        (LABROC + "5\n", ["line 9", "'5'"]),
        (LABROC.replace("3\n4\n", ""), ["no positive"]),
        (ROCKIT.replace("5 6", "5"), ["line 8", "1 of the 2"]),
        (ROCKIT.replace("5 6", "5 6 7"), ["line 8", "too many"]),
        ('T\n"CT" "MR"\nL L\n1,5,2,5\n*\n3,5,4,5\n*\n', ["line 4", "too many"]),
        (ROCKIT.replace("L s", "L"), ["line 3", "MRI scan"]),
        (ROCKIT.replace("title\n", "title\nKIT\n"), ["line 2", "KIT"]),
        (described(LABROC, [0.5, 1.5, 2.5, 3.5]), ["line 3", "too many"]),
        (LABMRMC[:-2], ["'Lee'", "#"]),
        (LABMRMC.split("Lee")[0], ["'Dr Smith'", "#"]),
        (LABMRMC.replace("2 3\n", ""), ["'Lee'", "1 negative", "2"]),
        (LABMRMC.replace("Lee", "Dr Smith"), ["line 10", "twice"]),
        (described(LABMRMC, "abcbac"), ["line 11", "'Lee'", "same order"]),
        (described(LABMRMC, [1, 2, 3] * 2).replace("3 4 2", "3 2"), ["line 6", "fewer"]),
    ],
)
def test_damage_is_refused_with_its_place(refused, text, words):
    refused(text, *words)


def test_a_comma_before_what_may_be_a_case_number_waits_for_an_option(read, refused):
    text = "A title\nL\n1,1\n3,2\n2,3\n*\n5,4\n4,5\n*\n"
    refused(text, "line 3", "'1,1'", "--decimal comma", "--separator comma")
    assert_array_equal(read(text, separator="comma").ratings, [[[1, 3, 2, 5, 4]]])
    assert_array_equal(read(text, decimal="comma").ratings, [[[1.1, 3.2, 2.3, 5.4, 4.5]]])


def test_names_on_the_first_line_need_no_title(read):
    assert read(ROCKIT.removeprefix("A title\n")).treatments == ("CT", "MRI scan")


def test_an_option_for_tables_is_refused_rather_than_ignored(refused):
    assert refused(ROCKIT, "--cluster", cluster="patient").option == "cluster"


def test_the_format_can_be_overridden(read, refused):
    text = ROCKIT.replace("A title", "A title\nin two lines")
    refused(text, "#")
    assert read(text, format="rockit").source.title == "A title in two lines"


def test_a_table_with_words_like_directions_is_a_table(read):
    study = read("Sample list\nstatus\tscore\n0\t1\n0\t2\n1\t3\n")
    assert (study.source.format, study.treatments) == ("csv", ("score",))
    assert read("small,large\n1.5,2\n2,4\n3,5\n", positive="large").source.format == "csv"


def test_spaces_within_a_cell_group_thousands_or_are_refused(read, refused):
    text = "t;;\nA;B;\nL;L;\n1 200;2;a\n900;4;b\n*;;\n1 500;4;d\n950;1 000;f\n*;;\n"
    assert_array_equal(read(text).ratings[:, 0], [[1200, 900, 1500, 950], [2, 4, 4, 1000]])
    refused(text.replace("1 200", "1 2"), "line 4", "not a number")


def test_empty_rows_that_would_pair_other_cases_are_refused(read, refused):
    first, second = "Smith,\nA,B\nL,L\n1,2\n,\n2,1\n*,\n3,4\n*,\n", "Lee,\n{}*,\n4,5\n*,\n#,\n"
    refused("t,\n" + first + second.format("1,1\n2,3\n,\n"), "line 6", "empty row")
    for rows in ["1,1\n,\n2,3\n", "1,1\n2,3\n"]:
        assert_array_equal(read("t,\n" + first + second.format(rows)).ratings[1, 1], [1, 3, 5])


def test_ratings_may_run_in_order_beside_numbered_cases(read):
    study = read("A title\nL\n1 1\n2 2\n3 3\n*\n3 4\n4 5\n5 6\n*\n")
    assert_array_equal(study.ratings, [[[1, 2, 3, 3, 4, 5]]])
