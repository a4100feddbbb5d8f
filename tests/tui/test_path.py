"""From a file to its results, and what may happen on the way."""

import json
import shlex
import subprocess
import sys
import threading

import numpy as np
import pytest
from tui.driving import using

from rocktui import examples, formats
from rocktui.cli import execute
from rocktui.engine.analysis import analyze
from rocktui.tui import session as sessions

pytestmark = pytest.mark.usefixtures("files")
THRICE = ["enter"] * 3
ASKED = {"unverified.csv": "correct", "follow-up.csv": "3"}


def braille(text):
    return sum("\u2801" <= character <= "\u28ff" for character in text)


@pytest.mark.parametrize("name", examples.paths())
async def test_enter_three_times_typed_ahead_shows_each_example(name):
    async with using(examples.paths()[name], *THRICE) as user:
        if name in ASKED:  # These have no safe default, so the screens ask.
            assert user.session.run is None
            await user.answer(ASKED[name])
            await user.press("enter")
        result = user.session.run.result
        table = result.tables.get("means", result.tables["estimates"])
        for figure in ("estimate", "lower", "upper"):
            assert f"{table[figure][0]:.3f}" in user.text
        assert (braille(user.text) > 30) == bool(result.curves)
        assert not any("…" in line[37:] for line in user.text.splitlines())


async def test_the_area_on_screen_is_the_share_of_pairs_in_order():
    study = formats.read("one.labroc")
    negatives, positives = (study.ratings[0, 0][study.truth == k] for k in (0, 1))
    area = np.mean((np.sign(positives[:, None] - negatives) + 1) / 2)
    async with using("one.labroc", *THRICE) as user:
        assert user.text.count(f"{area:.3f}") == 2  # In the legend and in the summary.


async def test_the_command_on_screen_gives_the_numbers_on_screen(capsys):
    async with using("readers.csv", size=(140, 45)) as user:
        await user.press("G", "space", "enter", "down", "down", "enter")
        await user.press("tab", "down", "space")
        await user.answer("0:0.3")
        await user.press("tab")
        await user.edit("level", "0.9")
        await user.edit("fixed", "readers")
        await user.press("y")
        command = user.app.clipboard
        assert all(word in user.text for word in command.split())
        await user.press("enter")
        shown, result = user.text, user.session.run.result
    words = shlex.split(command)
    assert {"proper", "pauc-fpf:0:0.3", "0.9", "readers", "Ann", "Bo"} <= set(words)
    assert execute([*words[1:], "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)["tables"]
    for name in ("means", "differences"):
        for key in ("estimate", "lower", "upper"):
            assert [row[key] for row in printed[name]] == result.tables[name][key].tolist()
            assert all(f"{row[key]:.3f}" in shown for row in printed[name])


async def test_a_changed_choice_never_shows_the_old_results():
    async with using("one.labroc", *THRICE) as user:
        first = user.session.run
        await user.press("2", "down")
        assert user.session.run is None
        await user.press("4")
        fitted = analyze(first.opened.study, model="binormal").tables["estimates"]["estimate"][0]
        assert f"{fitted:.3f}" in user.text
        assert f"{first.result.tables['estimates']['estimate'][0]:.3f}" not in user.text
        await user.tab("Runs")
        assert "#1 empirical" in user.text and "#2 binormal" in user.text
        await user.press("tab", "up", "space")
        assert user.session.run is first
        assert user.session.settings.model == "empirical"


async def test_reloading_keeps_the_choices_and_takes_the_new_content(files):
    async with using("one.labroc", "enter", "down", "enter", "enter") as user:
        path = files / "one.labroc"
        path.write_text(path.read_text().replace("*\n", "*\n5\n", 1))
        await user.press("R")
        assert user.session.run.settings.model == "binormal"
        assert user.session.run.result.tables["estimates"]["positives"][0] == 51
        path.write_text("Broken\nLarge\n1\n*\n2\n")
        await user.press("R")
        assert user.app.bench.step == 0 and user.session.run is None
        assert "line" in user.text


async def test_escape_cancels_a_computation_and_keys_are_answered_meanwhile(monkeypatch):
    started, stopped = threading.Event(), threading.Event()

    def endless(study, settings, progress):
        try:
            while not stopped.wait(0.02):
                progress("Resampling", 0.25)
                started.set()
        finally:
            stopped.set()

    monkeypatch.setattr(sessions, "analyze", endless)
    async with using("one.labroc", "enter", "enter") as user:
        user.send("enter")
        await user.until(lambda: "25%" in user.text)
        user.send("]", "y", "down", "e", "?")
        await user.until(lambda: "Help" in user.text)
        await user.press("escape", "escape")
        await user.until(stopped.is_set)
        assert user.app.bench.step == 2 and not user.session.runs


async def test_a_fault_in_the_engine_is_a_message(monkeypatch):
    monkeypatch.setattr(sessions, "analyze", lambda *_, **__: 1 / 0)
    async with using("one.labroc", *THRICE) as user:
        assert "ZeroDivisionError" in user.text
        await user.press("escape")
        assert user.app.bench.step == 2


async def test_keys_typed_ahead_of_a_missing_file_open_nothing_else():
    async with using("absent.csv", *THRICE) as user:
        assert "no such file" in user.text
        assert user.app.screen is user.app.bench


async def test_what_does_not_apply_says_why_and_cannot_be_chosen():
    async with using("one.labroc", "enter", "enter") as user:
        await user.press(*["down"] * 5, "space")
        assert user.session.reasons["uncertainty"]["rockit"][:30] in user.text
        assert user.session.settings.uncertainty == "auto"
        await user.press("g", "down", "2", "down", "3")
        assert "Set aside" in user.text and "delong" not in user.session.command()
        await user.press("2", "up", "3")
        assert user.session.settings.uncertainty == "delong"


async def test_options_appear_only_where_the_data_call_for_them():
    async with using("one.labroc", "enter", "enter", size=(140, 45)) as user:
        assert user.step.form.names == ["level", "interval", "replicates", "seed"]
        assert "AFROC" not in user.text
    async with using(examples.paths()["marks.csv"], "enter", "enter", size=(140, 45)) as user:
        assert {"mrmc", "fixed", "standalone"} <= set(user.step.form.names)
        assert "[x] Weighted AFROC" in user.text


async def test_every_setting_is_on_some_screen():
    found = {"model", "indices", "uncertainty"}
    for name in [
        "partly-paired.rockit",
        "readers.lrc",
        "unverified.csv",
        "follow-up.csv",
        "ordinal.csv",
    ]:
        async with using(examples.paths()[name], "enter") as user:
            found |= set(user.step.form.names)
            await user.press("enter")
            found |= set(user.step.form.names)
    assert found == {each.name for each in user.session.settings.declared()}


async def test_a_refused_value_stays_in_its_prompt():
    async with using("one.labroc", "enter", "enter", "tab", "tab") as user:
        await user.edit("level", "95")
        assert "such as 0.95" in user.text and user.session.settings.level == 0.95
        await user.press("escape", "shift+tab", "down", "space")
        await user.answer("0.4:0.2")
        assert "smaller first" in user.text and not user.session.settings.indices


async def test_a_table_of_estimates_and_covariances(files, capsys):
    rows = ["reader,treatment,estimate,c1,c2,c3,c4,c5,c6"]
    covariance = 1e-4 * (np.eye(6) * 5 + 3)
    for i, estimate in enumerate([0.8, 0.84, 0.79, 0.86, 0.93, 0.85]):
        rows.append(",".join(map(str, ["abc"[i % 3], "XY"[i // 3], estimate, *covariance[i]])))
    (files / "b.csv").write_text("\n".join(rows) + "\n")
    async with using("b.csv", "enter", "y", "enter") as user:
        assert user.app.clipboard == "rocktui analyze-estimates b.csv"
        assert "-0.070" in user.text
        await user.press("escape", "escape")
        assert user.app.bench.step == 0


async def test_with_no_file_an_example_opens_and_a_study_can_be_planned():
    async with using() as user:
        await user.press("P")
        assert type(user.app.screen).__name__ == "PlanScreen"
        await user.press("escape", "down", "down", "enter", *THRICE)
        assert user.session.run.opened.path == str(next(iter(examples.paths().values())))


def test_the_first_frame_needs_no_numerics():
    code = "import sys, rocktui.tui.app; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
