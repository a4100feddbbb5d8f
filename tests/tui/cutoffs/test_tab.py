import asyncio
import json
from contextlib import asynccontextmanager

import numpy as np
import pytest
from tui.driving import using

from rocktui import Study, cutoffs
from rocktui.report.charts.cutoffs import CHARTS
from rocktui.tui.cutoffs import CutoffsTab
from rocktui.tui.widgets.page import Page
from rocktui.tui.widgets.shell import Shell

STUDY = Study.from_arrays(
    [0, 0, 0, 0, 1, 1, 1, 1],
    {"[b]PSA": [1, 2, 2, 5, 3, 4, 6, 7], "T4": [9, 8, 7, 3, 6, 5, 2, 1]},
    smaller="T4",
)


@asynccontextmanager
async def exploring(study, size=(80, 24)):
    class Host(Page):
        def body(self):
            yield CutoffsTab(study)

    app = Shell(Host())
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        yield app.query_one(CutoffsTab), pilot


async def until(pilot, holds):
    async with asyncio.timeout(60):
        while not holds():
            await pilot.pause(0.02)


def counts(tab):
    return [row[1:] for row in tab.counts.rows[1:3]]


async def test_arrows_move_the_line_the_point_and_the_figures():
    async with exploring(STUDY) as (tab, pilot):
        assert (tab.counts.heading, counts(tab)) == ("Positive if >= 3", [("4", "0"), ("1", "3")])
        await pilot.press("right")
        assert counts(tab) == [("3", "1"), ("1", "3")]
        assert (tab.chart.chart.cursor.x, tab.roc.chart.cursor[:2]) == (4, (0.25, 0.75))
        assert [row[1] for row in tab.counts.rows[4:6]] == ["0.750", "0.250"]
        await pilot.press("G", "right")
        assert tab.counts.heading == "Positive if >= 7"
        await pilot.press("down", "right")
        assert (tab.counts.heading, counts(tab)) == ("Positive if <= 7", [("4", "0"), ("2", "2")])


async def test_pretest_and_cost_are_editable_and_checked():
    async with exploring(STUDY) as (tab, pilot):
        await pilot.press("p", *"20", "enter")
        assert "fraction" in str(pilot.app.screen.note.content)
        await pilot.press("escape", "p", *"0.2", "enter")
        assert tab.counts.rows[4][1] == "0.500"
        await pilot.press("c", "1", "enter")
        assert tab.explorer.cutoff == 6
        await until(pilot, lambda: tab.report)
        best = cutoffs(STUDY, pretest=0.2, cost_ratio=1).tables["best"]
        assert "Picked from the data: best by cost" in tab.hint()
        assert f"corrected sensitivity {best['sensitivity_corrected'][0]:.3f}" in tab.hint()


async def test_the_table_and_the_cutoff_follow_each_other():
    async with exploring(STUDY, (140, 45)) as (tab, pilot):
        await pilot.press("right")
        await until(pilot, lambda: tab.table.cursor == 3)
        await pilot.press("v", *"cutoffs", "enter", "down")
        assert tab.explorer.cutoff == 5
        await pilot.press("b")
        assert (tab.explorer.cutoff, tab.table.cursor) == (3, 2)


async def test_a_move_computes_only_the_rows_in_view():
    random = np.random.default_rng(1)
    truth = np.arange(50_000) % 2
    async with exploring(Study.from_arrays(truth, random.normal(truth)), (140, 45)) as (tab, pilot):
        asked, start = [], tab.explorer.row
        cells = tab.table.cells
        tab.table.cells = lambda which: asked.append(which.stop - which.start) or cells(which)
        await pilot.press("right", "comma", "pageup")
        await until(pilot, lambda: asked and tab.table.cursor == start + 100 - 1 + 2500)
        assert max(asked) < 100
        assert tab.explorer.cutoff == np.sort(tab.study.ratings[0, 0])[tab.table.cursor]


@pytest.mark.parametrize("size", [(80, 24), (40, 12)])
async def test_every_view_survives_the_ends(size):
    study = Study.from_arrays([0, 0, 1, 1], [-np.inf, 1, 1, np.inf])
    async with exploring(study, size) as (tab, pilot):
        await pilot.press("equals_sign", *"1e999", "enter")
        await until(pilot, lambda: tab.report)
        for name in CHARTS.keys() - {"roc"}:
            tab.show_chart(name)
            await pilot.press("g", "G")
            assert counts(tab) == [("1", "1"), ("0", "2")]
        for name in tab.report.tables:
            tab.show_table(name)
            await pilot.pause()
            assert tab.table.count == tab.report.tables[name].size


async def test_unverified_cases_wait_for_a_decision(files):
    (files / "some.csv").write_text("truth,x\n0,1\n1,2\n1,3\n,3\n")
    async with using("some.csv", "4", unverified="correct", uncertainty="none") as user:
        await user.tab("Cutoffs")
        assert "have no truth" in user.text and "step 3" in user.text
        await user.press("3", "tab", "tab")
        await user.edit("unverified", "drop")
        await user.press("4")
        assert "Positive if >= 2" in user.text and "1 without rating or truth" in user.text


async def test_the_export_is_the_whole_report(tmp_path):
    async with exploring(STUDY) as (tab, pilot):
        await pilot.press("p", *"0.2", "enter")
        export = next(each for each in tab.exports() if each.name.endswith(".json"))
        export.save(tmp_path / "a.json", force=False)
    rows = json.loads((tmp_path / "a.json").read_text())["tables"]["cutoffs"]
    assert [row["ppv"] for row in rows] == cutoffs(STUDY, pretest=0.2).tables["cutoffs"][
        "ppv"
    ].tolist()
