import csv
import json
import re
import zipfile
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from python_calamine import CalamineWorkbook

import rocktui
from rocktui.engine.result import Table
from rocktui.report import html, workbook
from rocktui.report.contents import tables_of
from rocktui.report.export import plot, save, save_table
from rocktui.report.labels import title
from rocktui.report.options import Drawing
from rocktui.report.tables import tsv

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")


def from_csv(path):
    frame = pd.read_csv(path, sep="," if path.suffix == ".csv" else "\t", dtype=str)
    return dict(list(frame.groupby("table", sort=False)))


def from_json(path):
    found = json.loads(path.read_text(), parse_constant=pytest.fail)
    return {name: pd.DataFrame(rows) for name, rows in found["tables"].items()}


def from_xlsx(path):
    sheets = pd.read_excel(path, sheet_name=None, engine="calamine")
    return {name: sheet for name, sheet in sheets.items() if name != "about"}


@pytest.mark.parametrize(
    ("format", "load"),
    [("csv", from_csv), ("tsv", from_csv), ("json", from_json), ("xlsx", from_xlsx)],
)
def test_every_table_reads_back_at_full_precision(panel, tmp_path, format, load):
    save(panel, path := tmp_path / f"r.{format}")
    found = load(path)
    assert list(found) == [*panel.tables, "empirical", "averaged"] and "pseudovalues" in found
    for name, table in tables_of(panel, Drawing()).items():
        for key, column in table.items():
            if column.dtype.kind in "fi":
                np.testing.assert_allclose(found[name][key].astype(float), column, rtol=1e-15)
        if "treatment" in table:
            assert found[name]["treatment"].tolist() == table["treatment"].tolist()


@pytest.mark.parametrize("format", ["md", "txt", "html"])
def test_documents_hold_every_table_and_what_reproduces_them(paired, tmp_path, format):
    save(paired, path := tmp_path / f"r.{format}")
    page = path.read_text()
    assert all(title(name) in page for name in [*paired.tables, "empirical", "fitted"])
    assert "--model binormal --index auc --index pauc-fpf:0:0.2 --margin 0.1" in page
    assert f"rocktui {rocktui.__version__}" in page and "Stat Med 1998;17:1033" in page
    assert f"{paired.tables['estimates']['estimate'][0]:.3f}" in page


def test_fitted_points_come_in_the_count_and_spacing_asked(paired, tmp_path):
    save(paired, path := tmp_path / "r.csv", tables="fitted", points=5, spacing="fpf")
    found = pd.read_csv(path)
    assert found["fpf"].tolist() == [0, 0.25, 0.5, 0.75, 1] * 2
    assert "table" not in found and (found["lower"] <= found["tpf"]).all()


def test_what_is_not_finite_is_null_with_a_note(paired, tmp_path):
    table = Table.of(x=[np.nan, np.inf, -np.inf, 0.1], ok=True, **{"100%": "é"})
    save_table(paired, "t", table, path := tmp_path / "r.json")
    found = json.loads(path.read_text())
    assert found["tables"]["t"] == [{"x": x, "ok": True, "100%": "é"} for x in [None] * 3 + [0.1]]
    assert "infinite in t (x)" in found["notes"][-1]["message"]
    assert tsv(Table.of(n=1, x=table["x"])) == "n\tx\n1\t\n1\tinf\n1\t-inf\n1\t0.1\n"


def test_long_tables_lose_no_row(paired, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 15_000)
    table = Table.of(n=np.arange(20_001))
    for format in ("json", "csv", "xlsx", "html"):
        save_table(paired, "t", table, tmp_path / f"r.{format}")
    embedded = re.search(r"text/csv;base64,([^\"]+)", (tmp_path / "r.html").read_text())[1]
    assert b64decode(embedded) == (tmp_path / "r.csv").read_bytes()
    for found in [
        from_json(tmp_path / "r.json")["t"],
        pd.read_csv(tmp_path / "r.csv"),
        pd.concat(from_xlsx(tmp_path / "r.xlsx").values()),
    ]:
        assert found["n"].tolist() == list(range(20_001))


def test_names_stay_text_in_spreadsheets(awkward, tmp_path):
    save(awkward, tmp_path / "r.csv", tables=["estimates"])
    with (tmp_path / "r.csv").open() as file:
        names = [row["treatment"] for row in csv.DictReader(file)]
    assert (names[0], names[3]) == ("'=1+1", 'a,"b"\\t\\x1b[2J')
    save(awkward, path := tmp_path / "r.xlsx")
    assert "=1+1" in CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()[1]
    with zipfile.ZipFile(path) as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())


def test_markdown_rows_keep_their_cells(awkward, tmp_path):
    save(awkward, path := tmp_path / "r.md", tables=["estimates"])
    rows = [line for line in path.read_text().splitlines() if line.startswith("|")]
    assert len(rows) == 6 and len({len(re.findall(r"(?<!\\)\|", row)) for row in rows}) == 1
    assert "<script>" not in path.read_text()


def test_the_html_report_is_self_contained_and_names_stay_text(awkward):
    result = replace(awkward, notes=[rocktui.engine.result.Note("x", "Mind <b>this</b>.")])
    page = html.as_html(result, result.tables, Drawing())
    assert "<script" not in page and "&lt;script&gt;" in page and "Mind &lt;b&gt;this" in page
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:"}
    assert "what was left out" in page
    figure = ElementTree.fromstring(b64decode(re.search(r'svg\+xml;base64,([^"]+)', page)[1]))
    labels = [text.partition(" (AUC")[0] for text in figure.itertext()]
    assert set(awkward.study.treatments[:3]) <= set(labels)


@pytest.mark.parametrize("format", ["png", "JPG"])
def test_pictures_have_the_resolution_of_print(paired, tmp_path, format):
    plot(paired, path := tmp_path / f"r.{format}", bands="vertical")
    with Image.open(path) as image:
        assert image.format == {"png": "PNG", "JPG": "JPEG"}[format]
        assert round(image.info["dpi"][0]) == 600 and min(image.size) > 2000


@pytest.mark.parametrize(("format", "inside"), [("pdf", b"/FontFile2"), ("svg", b">Figure 2<")])
def test_drawings_keep_their_text_and_repeat_exactly(panel, tmp_path, format, inside):
    paths = [tmp_path / f"{name}.{format}" for name in "ab"]
    for path in paths:
        plot(panel, path, "readers", title="Figure 2", markers=False)
    assert inside in paths[0].read_bytes() == paths[1].read_bytes()


def test_a_character_that_no_font_has_is_refused_rather_than_drawn_as_a_box(paired, tmp_path):
    with pytest.raises(rocktui.InputError, match=r"as \.svg"):
        plot(paired, tmp_path / "r.pdf", title="\U000f1234")
    plot(paired, tmp_path / "r.svg", title="\U000f1234")
    assert "\U000f1234" in (tmp_path / "r.svg").read_text()


def test_refusals_write_nothing(paired, tmp_path):
    for act, words in [
        (lambda: save(paired, tmp_path / "r.docx"), r"\.csv, \.tsv"),
        (lambda: plot(paired, tmp_path / "r.csv"), r"\.png"),
        (lambda: save(paired, tmp_path / "r.csv", tables="nope"), "'estimates'"),
        (lambda: save(paired, tmp_path / "r.csv", points=1), "--points"),
    ]:
        with pytest.raises(rocktui.InputError, match=words):
            act()
    assert not list(tmp_path.iterdir())
