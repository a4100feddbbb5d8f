import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import numpy as np
import pytest
from tui.driving import using

from rocktui import formats
from rocktui.engine.planning import power
from rocktui.engine.planning.simulate import simulate
from rocktui.engine.planning.size import size
from rocktui.engine.planning.workers import Workers
from rocktui.engine.settings import Settings
from rocktui.engine.study import Source
from rocktui.tui.plan import Plans, PlanScreen
from rocktui.tui.widgets.shell import Shell

PILOT = simulate(aucs=[0.8, 0.7], reader_count=4, interaction_variance=0, reader_variance=0)


class User:
    def __init__(self, screen, pilot):
        self.screen, self.pilot = screen, pilot

    async def until(self, holds):
        async with asyncio.timeout(120):
            while not holds():
                await self.pilot.pause(0.02)
        await self.pilot.pause()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.until(lambda: not self.screen.job.running)

    async def answer(self, text):
        """Replace what the open dialog's field holds."""
        await self.pilot.pause()
        self.pilot.app.focused.value = text
        await self.pilot.pause()
        await self.press("enter")

    async def set(self, label, text):
        form = self.screen.form
        form.go([item.label for item in form.items].index(label))
        await self.pilot.press("space")
        await self.answer(text)

    @property
    def said(self):
        return self.screen.outcome.answer.text.plain

    def sees(self, expected):
        shown = self.screen.outcome.result.tables["size"]
        return list(shown.rows()) == list(expected.tables["size"].rows())


@asynccontextmanager
async def planning(study=None, settings=None, size=(80, 24)):
    plans = Plans()
    plans.take(study, settings or Settings())
    screen = PlanScreen(plans)
    async with Shell(screen).run_test(size=size) as pilot:
        user = User(screen, pilot)
        await user.press()
        yield user


async def test_a_formula_plan_follows_the_form():
    async with planning() as user:
        assert "31 positive, 31 negative" in user.said
        await user.set("Null", "0.6")
        await user.set("Versus", "0.65")
        await user.set("Margin", "0.02")
        assert user.sees(size("auc", auc=0.7, versus=0.65, margin=0.02))
        await user.set("Versus", "")
        assert user.sees(size("auc", auc=0.7))
        await user.set("AUC", "0.5")
        assert "out of reach" in user.said
        assert user.screen.outcome.result is None


@pytest.mark.parametrize("window", [(50, 16), (140, 45)])
async def test_every_kind_shows_every_tab(window):
    async with planning(size=window) as user:
        for key in "1234":
            await user.press(key)
            tabs = user.screen.outcome.tabs
            await user.press(*"]" * len(tabs.makers))
            assert {"Chart", "Size", "Assumptions", "Command"} <= set(tabs.made)
            assert tabs.made["Command"].text.plain.startswith("rocktui size ")


async def test_the_open_study_is_the_pilot_with_its_settings():
    pilot = replace(PILOT, source=Source("[bold]pilot.lrc"))
    settings = Settings(indices=("pauc-fpf:0:0.5", "auc"), fixed="readers")
    async with planning(pilot, settings) as user:
        options = {"effect": 0.05, "reader_count": 8, "fixed": "readers"}
        assert user.sees(size("readers", pilot=PILOT, indices="pauc-fpf:0:0.5", **options))
        await user.set("From", "Conjectures")
        assert user.sees(size("readers", auc=0.85, interaction=0.0002, r1=0.4, **options))
        await user.set("Reader count", "")
        assert "each number of readers" in user.said


async def test_a_pilot_file_can_be_opened_and_a_bad_one_loses_nothing(tmp_path):
    formats.write(PILOT, tmp_path / "pilot.lrc")
    (tmp_path / "empty.csv").touch()
    async with planning() as user:
        await user.press("4", "o")
        await user.answer(str(tmp_path / "pilot.lrc"))
        expected = size("readers", pilot=PILOT, effect=0.05, reader_count=8)
        assert f"{expected.tables['size']['cases'][0]:,} cases" in user.said
        await user.press("o")
        await user.answer(str(tmp_path / "empty.csv"))
        assert "empty.csv" in user.said
        await user.press("enter")
        assert f"{expected.tables['size']['cases'][0]:,} cases" in user.said


async def test_a_simulation_runs_in_processes_and_can_be_cancelled(monkeypatch):
    pools = []
    monkeypatch.setattr(power, "Workers", lambda count: pools.append(Workers(count)) or pools[-1])
    async with planning() as user:
        await user.press("5")
        await user.set("Workers", "2")
        await user.set("Trials", "10")
        assert user.screen.outcome.result is None
        await user.press("enter")
        assert pools[0].processes
        assert user.sees(size(user.screen.plan, workers=1))
        await user.set("Trials", "100000")
        await user.pilot.press("enter")
        await user.until(lambda: len(pools) == 2 and pools[1].processes)
        await user.press("escape")
        assert "Cancelled" in user.said
        await user.until(lambda: all(each.returncode is not None for each in pools[1].processes))


async def test_a_simulated_study_can_be_written(tmp_path):
    async with planning() as user:
        await user.press("5", "w", "enter")
        await user.answer(str(tmp_path / "drawn.csv"))
        await user.until((tmp_path / "drawn.csv").exists)
    expected = simulate(aucs=[0.85, 0.75]).ratings
    assert np.array_equal(formats.read(tmp_path / "drawn.csv").ratings, expected)


@pytest.mark.usefixtures("files")
async def test_plans_and_answers_are_kept_and_the_pilot_follows_the_open_study():
    async with using("readers.csv", "P") as user:
        await user.edit("effect", "0.08")
        await user.press("5")
        await user.edit("trials", "10")
        await user.edit("workers", "1")
        await user.press("enter")
        simulated = user.app.screen.outcome.result
        await user.press("escape", "P")
        assert simulated and user.app.screen.outcome.result is simulated
        await user.press("escape", "G", "space")
        await user.press("P")
        pilot = formats.read("readers.csv", only_readers=["Ann", "Bo"])
        expected = size("readers", pilot=pilot, effect=0.08, reader_count=8)
        assert f"{expected.tables['size']['cases'][0]:,} cases" in user.text
        await user.press("y")
        assert "--effect 0.08" in user.app.clipboard
