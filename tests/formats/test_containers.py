"""Workbooks, Parquet, iMRMC, standard input, and what is not a study at all."""

import gzip
import hashlib
import io
import sys
import zipfile
from pathlib import Path

import numpy as np
import polars
import pytest
from numpy.testing import assert_array_equal

import rocktui
from rocktui import formats
from rocktui.engine.reading import Reading
from rocktui.formats import source

TEXT = "truth,A\n0,1.5\n0,2\n1,3\n"
BOOKS = Path(__file__).parent / "workbooks"
"""Simulated, and written by xlwt, pyxlsbwriter and odfpy."""
ROWS = [["truth", "A"], [0, 1.5], [0, 2], [1, 3]]
IMRMC = (
    "A title\nN0:2\nN1:1\nNR:2\nNM:1\nBEGIN DATA:\n-1,a,truth,0\n-1,b,0,0\ntruth,c,truth,1\n"
    "r2,c,CT,6\nr1,a,CT,1\nr1,b,CT,2\nr1,c,CT,3\nr2,a,CT,4\n"
)


def test_the_source_is_recorded(saved):
    path = saved("My panel\n" + TEXT, "it's [a] *.csv")
    origin = rocktui.read(path, scores="A").source
    assert origin[:4] == (
        str(path),
        hashlib.sha256(path.read_bytes()).hexdigest(),
        "csv",
        "My panel",
    )
    assert origin.reading == Reading(scores=("A",))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TEXT.encode()))))
    assert_array_equal(rocktui.read("-").ratings, [[[1.5, 2, 3]]])


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (bytes(range(256)) * 4, "binary"),
        (b"\x7fELF" + bytes(500), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "binary"),
        (gzip.compress(TEXT.encode())[:-6], "cut off"),
        (b"PK\x03\x04 and no more", "workbook"),
        (b"PAR1\0\0\0", "Parquet"),
        (b"<html><table><tr><td>truth</td><td>A</td></tr>", "HTML"),
        (b'[{"truth": 0, "A": 1},\n{"truth": 1, "A": 2}]', "JSON"),
        (b"x" * 2**21, "limit"),
        (b"a," * 6000 + b"\n" + b"1," * 6000, "5,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_study_gets_one_line(refused, content, word):
    assert "\n" not in str(refused(content, word))


def test_a_directory_or_a_wrong_path(tmp_path):
    for path, word in [(tmp_path, "directory"), (tmp_path / "x", "no such file"), ("a\0", "null")]:
        with pytest.raises(rocktui.InputError, match=word):
            rocktui.read(path)


def test_size_limits(refused, workbook, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 9000)
    refused(TEXT * 1000, "limit")
    refused(gzip.compress(TEXT.encode() * 1000), "unpacks to")
    refused(workbook(Data=ROWS), "unpacks to")


def test_a_gzip_that_states_too_large_a_size_is_not_unpacked(refused, monkeypatch):
    monkeypatch.setattr("rocktui.formats.source.MAX_BYTES", 1000)
    monkeypatch.delattr(gzip, "open")
    refused(gzip.compress(TEXT.encode() * 100), "unpacks to")


def test_a_far_off_cell_is_refused_before_the_sheet_is_built(refused, workbook):
    refused(workbook(lambda sheet: sheet.write("XFD1048576", 1), Data=ROWS), "limits")


def test_a_zip_archive_is_not_a_workbook(refused):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("study.csv", TEXT)
    refused(data.getvalue(), "unpack")


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen(read, refused, workbook):
    other = [[], ["", "Panel"], *(["", *row] for row in ROWS[:3]), ["", True, "9"]]
    other[3][1] = other[4][1] = False
    book = workbook(Notes=[["Made in", 2026], ["by us"]], Data=ROWS, Other=other)
    assert "'Data'" in dict(read(book).source.notes)["sheet"]
    assert_array_equal(read(book, sheet="other").ratings, [[[1.5, 2, 9]]])
    assert refused(book, "'Data'", sheet="Date").option == "sheet"
    assert refused(TEXT, "--sheet", sheet="Data").option == "sheet"


def test_a_spreadsheet_error_is_not_a_blank(refused, workbook):
    book = workbook(lambda sheet: sheet.write_formula("B3", "=1/0", None, "#DIV/0!"), Data=ROWS)
    refused(book, "sheet 'Data', row 3", "#DIV/0!")


@pytest.mark.parametrize("kind", ["xls", "xlsb", "ods"])
def test_the_other_kinds_of_workbook(read, refused, kind):
    data = (BOOKS / f"panel.{kind}").read_bytes()
    study = read(data)
    assert (study.treatments, study.source.title) == (("T4", "Ferritin µg/l"), "Thyroid panel")
    assert_array_equal(study.truth, [0, 0, 0, 1, 1])
    expected = [[4.88, 5.95, 5.41, 8.14, 7], [5.1, np.nan, 6.5, 12, 6.22]]
    assert_array_equal(study.ratings[:, 0], expected)
    refused(data[:1000], "damaged")


def test_an_error_is_text_in_xls_but_stored_as_a_blank_in_ods(read, refused):
    refused((BOOKS / "panel.xls").read_bytes(), "row 3", "#DIV/0!", sheet="Errors")
    assert "missing-ratings" in dict(
        read((BOOKS / "panel.ods").read_bytes(), sheet="Errors").source.notes
    )


def test_options_stated_in_a_workbook_are_not_passed_over(refused, workbook):
    refused(workbook(Data=[["# rocktui: --smaller A"], *ROWS]), "row 1", "--smaller A")


def test_a_stored_number_has_no_decimal_mark_to_mistake(read, workbook):
    book = workbook(Data=[["truth", "A"], [0, 1.234], [0, "2,5"], [1, 987]])
    assert_array_equal(read(book).ratings, [[[1.234, 2.5, 987]]])


def test_a_merged_cell_stands_on_each_of_its_rows(read, refused, workbook):
    rows = [[name, *row] for name, row in zip(["patient", "", "", "Q"], ROWS, strict=True)]
    book = workbook(lambda sheet: sheet.merge_range("A2:A3", "P"), Data=rows)
    refused(book, "--cluster")
    assert_array_equal(read(book, cluster="patient").clusters, [0, 0, 1])


def test_parquet_under_any_name(saved):
    data = io.BytesIO()
    polars.DataFrame(
        {
            "id": [2**60, 2**60 + 1, 2**60 + 2],
            "sick": [False, None, True],
            'A "x"': [1, None, 3],
            "B": [0.5, float("inf"), None],
        }
    ).vstack(
        polars.DataFrame({"id": [1], "sick": [False], 'A "x"': [4], "B": [1.0]})
    ).write_parquet(data)
    saved("another file", "a1.parquet")
    study = rocktui.read(saved(data.getvalue(), "a[1]*.parquet"))
    assert study.treatments == ('A "x"', "B") and len(set(study.cases)) == 4
    assert_array_equal(study.truth, [0, np.nan, 1, 0])
    assert_array_equal(study.ratings[:, 0], [[1, np.nan, 3, 4], [0.5, np.inf, np.nan, 1]])


@pytest.mark.parametrize(
    "text",
    [IMRMC, IMRMC.replace(",", "\t"), "readerID,caseID,modalityID,score" + IMRMC.split(":")[-1]],
)
def test_imrmc(read, text):
    study = read(text)
    assert (study.readers, study.treatments) == (("r1", "r2"), ("CT",))
    assert_array_equal(study.truth, [0, 0, 1])
    assert_array_equal(study.ratings, [[[1, 2, 3], [4, np.nan, 6]]])


def test_damaged_imrmc(refused):
    refused(IMRMC.replace("NR:2", "NR:3"), "line 4", "2 readers")
    refused(IMRMC.replace("r2,a", "r2,d"), "line 14", "'d'", "no truth")
    refused(IMRMC.replace("r2,a", "r1,a"), "line 14", "twice")
    refused(IMRMC + "-1,a,truth,1\n", "line 15", "'a'", "truth")
    refused(IMRMC.replace("b,0,0", "b,0,2"), "line 8", "'2'")


def test_a_preview_shows_what_a_study_still_needs(saved):
    text = "id,sex,ill,size,grade\n1,f,a,3,low\n2,m,a,NA,high\n3,m,b,5,mid\n4,f,b,6,mid\n"
    loaded = formats.load(saved(text))
    assert (loaded.format, loaded.sheets) == ("csv", ())
    first = loaded.preview()
    assert [column.role for column in first.columns] == ["identifier", "", "", "score", ""]
    assert (first.rows[1], first.lines[1], first.size) == (("2", "m", "a", "NA", "high"), 3, 4)
    assert first.columns[3].missing == 1 and first.columns[1].labels == ("f", "m")
    reading = Reading()
    for option, value in [("truth", "ill"), ("positive", "b")]:
        with pytest.raises(rocktui.InputError) as caught:
            loaded.study(reading)
        assert caught.value.option == option
        reading = Reading.of(reading, **{option: value})
    assert loaded.study(reading).treatments == ("size",)
    later = loaded.preview(Reading.of(reading, scores="grade", ignore="sex"))
    assert (later.classes, later.words) == (("a", "b"), ("high", "low", "mid"))
    assert [c.role for c in later.columns] == ["identifier", "ignore", "truth", "", "score"]
    assert formats.load(saved(IMRMC)).preview() is None


def test_a_plain_table(saved):
    table = formats.load(saved("reader;note;estimate\n01;A;0,5\n2;a;\n")).columns()
    assert table["reader"].tolist() == ["01", "2"] and table["note"].tolist() == ["A", "A"]
    assert_array_equal(table["estimate"], [0.5, np.nan])
