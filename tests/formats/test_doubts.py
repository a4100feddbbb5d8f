"""Tables that resemble another kind are read as what they are, or refused with the reason."""

import pytest

import rocktui

NEGATIVES, POSITIVES = [1.2, 2.5, 3.1, 0.7], [3.5, 5.1, 2.4, 6.3]
RATINGS = NEGATIVES + POSITIVES
TRUTH = [0] * 4 + [1] * 4


def table(head, form):
    """`form` takes the row's number i, truth t, worded truth w, rating x and a second one y."""
    cells = [
        {"i": i, "t": t, "w": ["no", "yes"][t], "x": x, "y": 10 - x}
        for i, (t, x) in enumerate(zip(TRUTH, RATINGS, strict=True), 1)
    ]
    return "".join(f"{line}\n" for line in [head, *(form.format(**row) for row in cells)])


NAMED = table("id,state,A", "P{i},{w},{x}")


@pytest.mark.parametrize(
    ("text", "options", "treatments"),
    [
        (table("label,prob_yes,prob_no", "{w},{x},{y}"), {}, ("prob_yes", "prob_no")),
        (table("state,yes,no", "{w},{x},{y}"), {}, ("yes", "no")),
        (table("state,yes,B", "{w},{x},{y}"), {"positive": "yes"}, ("yes", "B")),
        (table("id,modality,truth,A,B", "{i},CT,{t},{x},{y}"), {}, ("A", "B")),
        (table("id,reader,truth,A", "{i},{t},{t},{x}"), {}, ("A",)),
        (table("Visit date,truth,A", "4400{i},{t},{x}"), {}, ("A",)),
        (
            table(",CT,,MR,\nstate,a,b,a,b", "{w},{x},{y},{y},{x}"),
            {},
            ("CT - a", "CT - b", "MR - a", "MR - b"),
        ),
        (NAMED + "Min,,0.7\nMax,,6.3\n", {}, ("A",)),
        ("Panel, second site, by Ann, in May\n" + NAMED, {}, ("A",)),
        (table("truth,A,__index_level_0__", "{t},{x},{i}0"), {}, ("A",)),
        (NAMED + "Confidential\n", {}, ("A",)),
    ],
)
def test_a_wide_table_keeps_every_case(read, text, options, treatments):
    study = read(text, **options)
    assert (study.treatments, study.readers) == (treatments, ("1",))
    assert (study.truth.tolist(), study.ratings[0, 0].tolist()) == (TRUTH, RATINGS)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (NAMED.replace("P8", "SD"), ["line 9", "'SD'", "summary"]),
        (NAMED.replace("P7", "Min").replace("P8", "Max"), ["line 8", "'Min'"]),
        (NAMED + "P9", ["line 10", "ends before"]),
        (table("state,A", "{w},{x}") + "ye", ["line 10"]),
        (table("no,6.o4", "{w},{x}"), ["line 1", "6.o4"]),
        (table("normal,abnormal\nND,ND", "{x},{y}"), ["line 2", "'ND'"]),
        (table("truth,A,,truth,B", "{w},{x},,{i},{y}"), ["'truth'", "side by side"]),
        (table("sick,A - normal,A - abnormal", "{w},{x},{y}"), ["'sick'", "--layout"]),
        ("truth,score,n\n0,1,30\n0,2,9\n0,3,2\n1,1,4\n1,2,8\n1,3,25\n", ["'n'", "--count"]),
        (table("modality,case,truth,rating", "CT,1,{t},{x}"), ["--reader"]),
        ("Title\nLow\n1\n2\n*\n3\n*\n", ["line 2", "'Low'"]),
        ("Title\nL\n1 50\n2 20\n3 35\n*\n4 80\n5 60\n6 95\n*\n", ["line 3", "case's number"]),
    ],
)
def test_what_could_be_read_two_ways_is_refused(refused, text, words):
    refused(text, *words, truth="state" if text.startswith("state") else None)


def test_the_name_of_a_truth_column_is_no_class(refused):
    refused(table("cancer,psa", "{t},{x}"), "'cancer'", "'0', '1'", positive="cancer")


def test_rows_of_words_do_not_displace_the_header(read):
    text = "normal,abnormal\nlow,high\nlow,mid\nmid,high\nhigh,high\nlow,low\n"
    study = read(text, order="low,mid,high")
    assert study.ratings.ravel().tolist() == [1, 1, 2, 3, 1, 3, 2, 3, 3, 1]


def test_a_grouped_sheet_may_number_its_rows(read):
    study = read(table("No.,normal,abnormal", "{i},{x},{y}"))
    assert study.ratings[0, 0, :8].tolist() == RATINGS


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (table("normal,abnormal", "{x},{y}") + "\n3.9,6.1\n", "last-row"),
        (table("no,pending", "{w},{x}"), "header"),
        ("Title\nL\n1 50\n4 20\n*\n2 80\n5 60\n*\n", "case-numbers"),
    ],
)
def test_an_assumption_has_its_note(read, text, code):
    assert code in dict(read(text).source.notes)


def test_a_reader_may_have_the_initials_of_a_summary(read):
    text = table("reader,case,truth,rating", "AB,{i},{t},{x}") + "SD,1,0,2\n"
    assert read(text).readers == ("AB", "SD")


def test_a_jafroc_workbook_that_lacks_a_sheet_says_so(refused, workbook):
    refused(workbook(Truth=[["CaseID", "LesionID"], [1, 0]], TP=[["CaseID"]]), "FP", "--sheet")


def test_a_key_to_codes_is_not_the_sheet_of_data(read, refused, workbook):
    rows = [["truth", "A"], *zip(TRUTH, RATINGS, strict=True)]
    key = [["code", "meaning"], [0, "well"], [1, "ill"]]
    assert read(workbook(Key=key, Data=rows)).ratings.ravel().tolist() == RATINGS
    refused(workbook(Key=key, Notes=[["by us"]]), "The sheet 'Key' is read", "--sheet")


def test_a_large_file_keeps_its_text_identifiers(read, monkeypatch):
    monkeypatch.setattr("rocktui.formats.delimited.BLOCK", 10)
    assert read(NAMED).cases.tolist() == [f"P{i}" for i in range(1, 9)]


def test_the_first_heading_says_which_way_a_two_by_two_table_lies(tmp_path):
    def sizes(corner, **options):
        path = tmp_path / "table.csv"
        path.write_text(f"{corner},positive,negative\npositive,31,17\nnegative,5,353\n")
        truth = rocktui.read(path, **options).truth
        return (truth == 0).sum(), (truth == 1).sum()

    assert (sizes("truth"), sizes("rating")) == ((358, 48), (370, 36))
    with pytest.raises(rocktui.InputError, match="either the rows or the columns"):
        sizes("", layout="counts")
