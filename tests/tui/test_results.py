"""The Results step: the chart, the tabs, and getting results out."""

import csv
import errno
import io
import json
import os

import numpy as np
import pytest
from scipy.special import ndtr, ndtri
from tui.driving import using

from rocktui import examples
from rocktui.tui.widgets import frames as steady
from rocktui.tui.widgets.gallery import Gallery

pytestmark = pytest.mark.usefixtures("files")


async def test_the_cursor_steps_through_the_operating_points():
    async with using("one.labroc", "4") as user:
        await user.press("right")
        assert "FPF 0.183  TPF 0.780" in user.text and "cutoff 3" in user.text  # 11/60, 39/50
        await user.press("left")
        assert "FPF 0.050  TPF 0.680" in user.text and "cutoff 4" in user.text
        assert user.step.chart.styled().cursor.vertical
        await user.press("v")
        assert "TPF 0.680  FPF 0.050" in user.text
        assert not user.step.chart.styled().cursor.vertical
        await user.press("escape")
        assert user.step.chart.styled().cursor is None and user.app.bench.step == 3


async def test_the_cursor_reads_a_fitted_curve_anywhere():
    async with using("one.labroc", "4", model="binormal") as user:
        fit = next(user.session.run.result.tables["fits"].rows())
        await user.press("=")
        await user.answer("2")
        assert "from 0 to 1" in user.text
        await user.press("backspace")
        await user.answer("0.123")
        assert f"FPF 0.123  TPF {ndtr(fit['a'] + fit['b'] * ndtri(0.123)):.3f} (" in user.text
        await user.press("right")
        assert "FPF 0.130" in user.text


async def test_zoom_pan_bands_and_full_screen():
    async with using("one.labroc", "4", model="binormal") as user:
        chart = user.step.chart
        await user.press("z")
        assert (chart.styled().x.limits, chart.styled().y.limits) == ((0, 0.5), (0.5, 1))
        await user.press("L", "J")
        assert chart.styled().x.limits + chart.styled().y.limits == pytest.approx(
            (0.1, 0.6, 0.4, 0.9)
        )
        await user.press("0", "b")
        assert chart.styled().x.limits == (0, 1)
        assert "band" in [shape.kind for shape in chart.styled().series[0].shapes]
        await user.press("f")
        assert chart.region.width == 80 and "Methods" not in user.text and "q quit" in user.text
        await user.press("escape")
        assert "Methods" in user.text
        await user.press("f", "]")
        assert "p vs chance" in user.text


async def test_styles_reach_the_screen_and_the_saved_figure(files):
    async with using("readers.csv", "4") as user:
        await user.press("s", "space")
        await user.answer("Our $ study")
        await user.press("down", "space", "G", "space", "up", "right", "d", "escape")
        chart = user.step.chart.styled()
        assert chart.grid and [each.hidden for each in chart.series] == [False, True]
        assert (chart.series[0].colour, chart.series[0].line) == ("orange", "dashed")
        assert "Our $ study" in user.text
        await user.press("e", *"svg", "enter")
        await user.answer("figure")
    assert "Our $ study" in (files / "figure.svg").read_text(encoding="utf-8")


async def test_the_mouse():
    async with using("one.labroc") as user:

        async def click(words):
            lines = user.text.splitlines()
            y = next(y for y, line in enumerate(lines) if words in line)
            await user.pilot.click(offset=(lines[y].index(words) + 1, y))
            await user.settle()

        await click("2 Fitting")
        await click("Proper")
        await click("4 Results")
        assert user.session.run.settings.model == "proper"
        await user.pilot.click(user.step.chart, offset=(20, 4))
        assert user.step.chart.at == pytest.approx(0.5, abs=0.1)
        await click("Diagnostics")
        assert user.step.tabs.current == "Diagnostics"


async def test_a_reader_study_has_its_tables_and_charts():
    async with using("readers.csv", "4") as user:
        await user.press("c", *"Bo", "enter")
        assert {each.curve.reader for each in user.step.chart.styled().series} == {"Bo"}
        await user.tab("Comparisons")
        assert "digital − film┤" in user.text
        await user.tab("Readers")
        seen = user.text
        for _ in range(4):
            await user.press("tab")
            seen += user.text
        assert all(words in seen for words in ["reader Cy", "treatment-reader", "cov3"])
        await user.tab("Cutoffs")
        assert "Sensitivity" in user.text


async def test_fitted_points_in_each_spacing_and_count():
    async with using("one.labroc", "4", model="binormal") as user:
        await user.tab("Fitted")
        await user.press("right", "down", "space")
        await user.answer("5")
        await user.press("tab", "y")
        rows = list(csv.DictReader(io.StringIO(user.app.clipboard), delimiter="\t"))
        assert [float(row["fpf"]) for row in rows] == [0, 0.25, 0.5, 0.75, 1]
        assert user.step.chart.bands == "vertical"
        await user.press("down")
        assert user.step.chart.at == 0.25
        await user.press("shift+tab", "up", "right")
        await user.press("tab", "y")
        rows = list(csv.DictReader(io.StringIO(user.app.clipboard), delimiter="\t"))
        assert [float(row["tpf"]) for row in rows] == [0, 0.25, 0.5, 0.75, 1]


async def test_diagnostics_and_the_models_side_by_side():
    async with using("one.labroc", "4", model="binormal") as user:
        fit = next(user.session.run.result.tables["fits"].rows())
        await user.tab("Diagnostics")
        assert f"{fit['a']:.3f}" in user.text and f"{fit['se_b']:.3f}" in user.text
        assert user.step.tabs.front.query_one(Gallery).chart.x.scale == "probit"
        await user.tab("Models")
        assert all(model in user.text for model in ["binormal", "proper", "bigamma"])


async def test_a_table_is_filtered_copied_and_saved(files):
    async with using("readers.csv", "4") as user:
        expected = user.session.run.result.tables["estimates"].where(reader="Bo")
        await user.press("]", "/", *"bo", "enter", "y")
        assert "Ann" not in user.step.tabs.front.panels[0].copied()
        rows = list(csv.DictReader(io.StringIO(user.app.clipboard), delimiter="\t"))
        assert [float(row["se"]) for row in rows] == expected["se"].tolist()
        await user.press("e", "enter", "enter")
        rows = list(csv.DictReader((files / "estimates.csv").open(encoding="utf-8-sig")))
        assert [float(row["se"]) for row in rows] == expected["se"].tolist()
        await user.press("escape")
        assert user.step.tabs.front.panels[0].count == 6


async def test_no_file_is_replaced_unasked_and_a_failed_save_loses_nothing(files):
    kept = files / "kept.json"
    kept.write_text("mine")
    async with using("readers.csv", "4") as user:

        async def save_as(name):
            await user.press("e", *"results as json", "enter")
            await user.answer(name)

        await save_as("kept.json")
        await user.press("enter", "escape")
        assert kept.read_text() == "mine"
        for name, complaint in [("readers.csv", "input file"), ("no/where.json", "folder")]:
            await save_as(name)
            assert complaint in user.text
            await user.press("escape")
        await save_as("kept.json")
        await user.press("down", "enter")
        assert len(json.loads(kept.read_text())["tables"]["estimates"]) == 6
        await user.press("e", *"results html", "enter", "enter")
        assert "rocktui analyze readers.csv" in (files / "readers-results.html").read_text("utf-8")


async def test_a_full_disk_is_said_until_it_is_answered_and_leaves_no_file(files, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = set(files.iterdir())
    async with using("one.labroc", "4") as user:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            await user.press("e", *"results as json", "enter", "enter")
        await user.press("right")
        assert "no space left" in user.text and set(files.iterdir()) == before
        await user.press("enter")
        assert "estimates" in json.loads((files / "one-results.json").read_text())["tables"]


async def test_a_key_is_answered_by_one_frame(monkeypatch):
    """This also shows whether a new Textual still calls the methods that `Steady` overrides."""
    frames = []
    monkeypatch.setattr(steady, "_MOST_SECONDS", 60)
    async with using("one.labroc", "4") as user:
        await user.press("]", "[", "3", "4")
        monkeypatch.setattr(user.app, "_display", lambda _, frame: frame and frames.append(frame))
        for key in "][34?":
            await user.press(key)
    assert len(frames) == 5


async def test_frames_painted_in_a_hurry_lose_no_layout(monkeypatch):
    async with using("one.labroc", "4") as user:
        calm = user.text
    monkeypatch.setattr(steady, "_MOST_SECONDS", 0)
    async with using("one.labroc", "enter", "enter", "enter") as user:
        await user.until(lambda: user.text == calm)


async def test_the_summary_has_the_subgroups():
    path = examples.paths()["covariates.csv"]
    async with using(path, "4", reading={"subgroup": "site"}, size=(140, 45)) as user:
        tables = user.session.run.result.tables
        for name in ("subgroups", "subgroup_differences"):
            assert all(f"{each:.3f}" in user.text for each in tables[name]["lower"])


async def test_help_glossary_about_and_palette():
    async with using("one.labroc", "4") as user:
        await user.press("?")
        assert "cursor on a curve" in user.text and "Move the cursor up" in user.text
        await user.press("escape", "ctrl+g", *"hook", "enter")
        assert "dips under the diagonal" in user.text
        await user.press("escape", "ctrl+p", *"about", "enter")
        assert "NumPy " + np.__version__ in user.text and "DeLong ER" in user.text
        assert "Swensson" not in user.text
        await user.press("escape", "ctrl+t", *"textual-light", "enter")
        assert not user.app.current_theme.dark


async def test_ascii_mode_holds_on_every_screen():
    async with using("readers.csv", ascii=True) as user:
        for key in ["]", "enter", "enter", "enter", "right", "]", "]", "]", "?"]:
            assert user.text.isascii()
            assert "??" not in user.text
            await user.press(key)
        await user.press("escape", "ctrl+y")
        assert "╭" in user.text


async def test_series_differ_without_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with using("readers.csv", "4") as user:
        assert "● digital" in user.text and "▲ film" in user.text
        strips = user.app.screen._compositor.render_strips()
        colours = {each.style.color for strip in strips for each in strip if each.style}
        assert not {colour for colour in colours if colour and not colour.is_default}


async def test_many_treatments_show_a_few_curves_and_a_forest_that_scrolls(files):
    ratings = np.random.RandomState(0).randint(0, 6, (20, 15)) + np.arange(20)[:, None] % 2 * 3
    rows = [["truth", *(f"m{i}" for i in range(15))], *([i % 2, *r] for i, r in enumerate(ratings))]
    (files / "wide.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    async with using("wide.csv", "4") as user:
        assert "12 of 15 curves" in user.text
        await user.press("s", "a", "escape")
        assert not any(each.hidden for each in user.step.chart.styled().series)
        await user.tab("Comparisons")
        assert "m0 − m1┤" in user.text
        await user.press("tab", *["down"] * 105)
        assert "m13 − m14┤" in user.text and "m0 − m1┤" not in user.text
