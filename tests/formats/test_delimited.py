"""Text tables as people save and type them give the clean table's study, or a plain refusal."""

import gzip

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from rocktui.formats import delimited

HEAD = "state,T4,Ferritin µg/l\n"
BODY = (
    "normal,4.88,-5.1\nnormal,5.95,6\nnormal,5.125,\nnormal,5.41,1234.5\n"
    "abnormal,8.14,5.33\nabnormal,8.44,0.69\nabnormal,7,6.22\n"
)
CLEAN = HEAD + BODY
TRUTH = [0, 0, 0, 0, 1, 1, 1]
RATINGS = [[4.88, 5.95, 5.125, 5.41, 8.14, 8.44, 7], [-5.1, 6, np.nan, 1234.5, 5.33, 0.69, 6.22]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(form, text=CLEAN):
    return "".join(form.format(line, i=i) + "\n" for i, line in enumerate(text.splitlines()))


def with_column(name, cell):
    return HEAD.replace("\n", f",{name}\n") + each_line("{}," + cell, BODY)


SAME = {
    "clean": CLEAN,
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed ends": CLEAN.replace("\n", "\r\n", 3).rstrip(),
    "Windows": CLEAN.encode("cp1252"),
    "UTF-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u00a0234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "quoted decimal commas": each_line('"{}"', GERMAN).replace(";", '","'),
    "bars": CLEAN.replace(",", "|"),
    "Markdown": each_line("| {} |", HEAD + "---,---,---\n" + BODY).replace(",", " | "),
    "spaces": 'state T4 "Ferritin µg/l"\n' + BODY.replace(",\n", ",NA\n").replace(",", "  "),
    "spaces after": CLEAN.replace(",", ", "),
    "sep line": "sep=;\n" + GERMAN,
    "title": "Thyroid panel, second site\n\n" + CLEAN,
    "padded title": "Thyroid panel;;\n;;\n" + GERMAN,
    "export details": "Exported by,Ann\nCases,7\nDate,2026-01-02\n\n" + CLEAN,
    "group names": ",Blood,Blood\n" + CLEAN,
    "units": HEAD + ",nmol/l,(µg/l)\n" + BODY,
    "comments": "# made by a script\n# twice\n" + CLEAN + "# the end\n",
    "empty rows": CLEAN.replace("abnormal,8.14", ",,\n\n  \nabnormal,8.14") + ",,\n,,\n",
    "empty columns": each_line(",{},"),
    "trailing separators": HEAD + each_line("{},", BODY),
    "totals": CLEAN + "Total,44.9,1247.6\nMean,6.4,208\n\nSource: the second site\n",
    "more totals": CLEAN + "Avg,6.4,208\nStd. dev.,1.4,503\nSEM,0.5,205\n",
    "remark with a comma": CLEAN + "Two were repeated, see the log\n",
    "typed": CLEAN.replace("\nnormal,4", "\n Normal ,4").replace("abnormal,7", "ABNORMAL,7"),
    "minus sign": CLEAN.replace("-", "−"),
    "exponent": CLEAN.replace("4.88", "4.88E+000"),
    "identifier": with_column("PatientID", "10{i}"),
    "distinct text": with_column("tube", "{i}L{i}"),
    "dates": with_column("drawn", "0{i}.02.2024"),
    "scanner": with_column("field", "1.5T"),
    "remarks": with_column("remark", '"seen; twice,\nby ""Al"""'),
    "remarks left off": HEAD.replace("\n", ",remark\n") + BODY.replace(",6\n", ",6,late\n"),
    "pandas index": "," + HEAD + each_line("{i},{}", BODY),
    "R row names": HEAD + each_line('"{i}",{}', BODY),
} | {
    f"missing as {word}": CLEAN.replace(",\n", f",{word}\n")
    for word in ["NA", "n/a", "NaN", "#", ".", "--", "#N/A", "NULL", " na "]
}


@pytest.mark.parametrize("block", [delimited.BLOCK, 30])
@pytest.mark.parametrize("name", SAME)
def test_a_messy_table_reads_as_the_clean_one(read, monkeypatch, name, block):
    monkeypatch.setattr(delimited, "BLOCK", block)  # A small block makes any file a large one.
    study = read(SAME[name])
    assert study.treatments == ("T4", "Ferritin µg/l")
    assert_array_equal(study.truth, TRUTH)
    assert_array_equal(study.ratings[:, 0], RATINGS)


@pytest.mark.parametrize("text", [BODY, "A title\n" + BODY, GERMAN.split("\n", 1)[1]])
def test_with_no_header_the_first_row_is_data(read, text):
    study = read(text)
    assert study.treatments == ("Column 2", "Column 3")
    assert_array_equal(study.ratings[:, 0], RATINGS)
    assert "no-header" in dict(study.source.notes)


@pytest.mark.parametrize("head", ["truth,0,1", "state,1,2", "state,1.5T,3T"])
def test_names_may_be_numbers(read, head):
    assert read(f"{head}\n{BODY}").treatments == tuple(head.split(",")[1:])


def test_the_header_row_can_be_given(read, refused):
    assert read("state,1.5,3.0\n" + BODY, header_row=1).treatments == ("1.5", "3.0")
    assert refused(CLEAN, "line 40", header_row=40).option == "header_row"


def test_duplicate_names_are_numbered(read):
    assert read("state,T4,T4\n" + BODY).treatments == ("T4", "T4 (2)")


def test_valid_utf8_is_never_taken_for_windows_text(read):
    assert read(CLEAN.replace("µg/l", "Μg/L")).treatments[1] == "Ferritin Μg/L"


@pytest.mark.parametrize("block", [delimited.BLOCK, 30])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("8.44", "8.o4"), ["line 7", "'T4'", "8.o4"]),
        (CLEAN.replace("8.44", "8_44"), ["line 7", "8_44"]),
        (CLEAN.replace("8.44", "<0.1"), ["line 7", "<0.1"]),
        (CLEAN.replace("4.88,-5.1", "none,few"), ["line 2", "none"]),
        (BODY.replace("4.88", "about 5"), ["line 1", "about 5"]),
        ("Title\n\n" + CLEAN.replace("8.44", "8,44"), ["line 9", "4 cells"]),
        (CLEAN.replace("8.44,", ""), ["line 7", "ends before"]),
        (CLEAN[:-6], ["line 8", "ends before"]),
        (CLEAN + CLEAN, ["line 9", "state"]),
        (CLEAN.replace("abnormal,7", "abnromal,7"), ["line 8", "abnromal"]),
        (with_column("remark", '"'), ["line 2", "quotation mark"]),
        (GERMAN.replace("8,44", "8.44"), ["line 7", "8.44"]),
        (GERMAN.replace("8,44", "8.440"), ["line 7", "8.440", "--decimal"]),
        (CLEAN.replace("1234.5", '"1,234"'), ["line 5", "1,234", "--decimal"]),
        (HEAD, ["no rows"]),
        ("A,state\n1,5,0\n2,5,0\n3,5,1\n4,5,1\n", ["line 2", "3 cells"]),
        (each_line('"{}"'), ["do not split"]),
    ],
)
def test_damage_is_refused_with_its_place(refused, monkeypatch, text, words, block):
    monkeypatch.setattr(delimited, "BLOCK", block)
    refused(text, *words, truth="state" if "state" in text else None)


@pytest.mark.parametrize("word", ["1,234", "1.234"])
def test_an_ambiguous_number_waits_for_the_decimal_mark(read, refused, word):
    text = f"truth;A\n0;987\n0;{word}\n1;5\n1;2\n"
    assert refused(text, "line 3", word).option == "decimal"
    for name, mark in [("point", "."), ("comma", ",")]:
        assert read(text, decimal=name).ratings[0, 0, 1] == (1.234 if mark in word else 1234)


def test_another_column_can_settle_the_decimal_mark(read):
    study = read("truth;A;B\n0;987;0,5\n0;1,234;1\n1;5;2\n")
    assert study.ratings[0, 0, 1] == 1.234
    assert "decimal-comma" in dict(study.source.notes)


def test_percentages_read_as_written_but_not_among_plain_numbers(read, refused):
    assert read("truth,A\n0,5%\n0,NA\n1,7.5%\n1,9%\n").ratings.ravel().tolist() == [5, 7.5, 9]
    refused("truth,A\n0,5%\n0,0.3\n1,0.7\n", "5%")


def test_long_identifiers_stay_distinct(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 30)
    ids = [str(2**60 + i) for i in range(6)]
    text = "id,truth,A\n" + "".join(f"{name},{i % 2},{i}.5\n" for i, name in enumerate(ids))
    assert read(text).cases.tolist() == ids


def test_the_account_covers_every_row(read):
    text = SAME["totals"].replace("normal,5.95,6\n", "normal,,\n,,\n")
    assert dict(read(text).source.account) == {
        "rows read": 12,
        "rows skipped: empty": 2,
        "rows skipped: summary or remark": 3,
        "missing ratings, negative cases": 3,
        "missing ratings, positive cases": 0,
        "cases excluded: no rating": 1,
        "cases analysed": 6,
    }


def test_a_first_line_states_options_that_the_user_overrides(read, refused):
    text = "# rocktui: --smaller T4 --covariate 'Ferritin µg/l'\n" + CLEAN
    assert read(text).smaller == {"T4"} and list(read(text).covariates) == ["Ferritin µg/l"]
    study = read(text, larger="T4", ignore="Ferritin µg/l")
    assert not study.smaller and not study.covariates
    refused("# rocktui: --colour red\n" + CLEAN, "line 1", "--colour")


@pytest.mark.parametrize(
    "top",
    [
        "A title\r# rocktui: --smaller T4\n",
        "sep=,\n# rocktui: --smaller T4,,\n",
        '"# rocktui: --smaller ""T4""",,\n',
    ],
)
def test_stated_options_outlast_a_title_and_a_spreadsheet(read, top):
    study = read(top + CLEAN)
    assert study.smaller == {"T4"}
    assert_array_equal(study.ratings[:, 0], RATINGS)


def test_a_result_beyond_a_limit_is_not_to_be_called_missing(refused):
    error = refused(CLEAN.replace("0.69", "<0.7"), "line 7", "'<0.7'", "beyond")
    assert "missing" not in error.remedy and not error.option


@pytest.mark.parametrize("form", ["'{}", '="{}"'])
def test_numbers_guarded_as_text_do_not_lose_their_column(refused, form):
    refused(with_column("CRP", form.format("{i}.5")), "line 2", "'CRP'")


@pytest.mark.parametrize("separator", ",;")
def test_decimals_and_gaps_that_start_far_down_a_large_file_are_read(read, monkeypatch, separator):
    monkeypatch.setattr(delimited, "BLOCK", 300)
    rng = np.random.default_rng(2)
    ratings = rng.normal(50, 9, size=(2, 3000)).round(4)
    ratings[0, :1500], ratings[1, :1200] = ratings[0, :1500].round(), np.nan
    ratings[1, 2000::97] = np.nan
    rows = [f"{i % 2},{a:g},{b:g}\n".replace("nan", "") for i, (a, b) in enumerate(ratings.T)]
    study = read("".join(["truth,A,B\n", *rows]).replace(",", separator))
    assert_array_equal(study.ratings[:, 0], ratings)
