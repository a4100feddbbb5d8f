"""The commands, run in this process."""

import hashlib
import json
import shlex

import numpy as np
import pytest

import rocktui
from rocktui import examples
from rocktui.cli import execute
from rocktui.cli.app import COMMANDS
from rocktui.engine.reading import Reading
from rocktui.engine.settings import Settings

MARKERS, READERS = (str(examples.paths()[name]) for name in ("markers.csv", "readers.lrc"))


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert execute(words) == status
        return capsys.readouterr()

    return run


def test_json_holds_the_numbers_of_the_definition(run, tmp_path):
    data = b"truth,x\n0,1\n0,2\n0,3\n1,3\n1,4\n"
    (tmp_path / "a.csv").write_bytes(data)
    out, err = run("analyze", "a.csv", "--json", "--level=0.9")
    found = json.loads(out)
    assert (found["rocktui"], found["format"], err) == (rocktui.__version__, 1, "")
    assert found["input"]["sha256"] == hashlib.sha256(data).hexdigest()
    assert found["settings"]["level"] == 0.9
    assert found["tables"]["estimates"][0]["estimate"] == pytest.approx(5.5 / 6, rel=1e-15)


def test_the_command_in_a_result_gives_that_result_again(run):
    words = ["--score", "CK-MB", "--score", "Troponin", "--index", "pauc-fpf:0:0.2", "--seed", "7"]
    first = run(
        "analyze", MARKERS, *words, "--contrast", "-1,1", "--replicates", "50", "--json"
    ).out
    assert run(*shlex.split(json.loads(first)["command"])[1:], "--json").out == first


@pytest.mark.parametrize("command", ["analyze", "open"])
def test_every_declared_option_is_offered(run, command):
    words = run(command, "--help").out.split()
    assert all(option.flag in words for option in Reading.declared() + Settings.declared())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_that_fits(run, command):
    assert command in run("--help").out.split()
    assert 40 < max(map(len, run(command, "-h").out.splitlines())) <= 80


def test_printed_results_are_rounded_and_piped_ones_have_no_chart(run):
    out = run("analyze", READERS).out
    mean = rocktui.analyze(rocktui.read(READERS)).tables["means"]
    assert f"{mean['lower'][0]:.3f} to {mean['upper'][0]:.3f}" in out
    assert "┤" not in out and "\x1b" not in out and max(map(len, out.splitlines())) <= 80
    assert run("analyze", READERS, "--chart", "forest", "--ascii").out.isascii()
    assert "Each reader" in run("analyze", READERS, "--chart", "readers").out


def test_inspect_prints_counts_and_box_plots(run):
    out = run("inspect", MARKERS).out
    assert "150 cases (90 negative, 60 positive)" in out and out.count("┤") == 6


def test_one_table_alone(run):
    words = ["--model", "binormal", "--table", "fitted", "--points", "3", "--spacing", "tpf"]
    tables = json.loads(run("analyze", MARKERS, *words, "--json").out)["tables"]
    assert {name: [row["tpf"] for row in rows] for name, rows in tables.items()} == {
        "fitted": [0, 0.5, 1] * 3
    }


def test_models_side_by_side(run):
    out = run("analyze", str(examples.paths()["ratings.labroc"]), "--compare-models", "--json").out
    assert {"binormal", "proper"} <= {row["model"] for row in json.loads(out)["tables"]["models"]}


def test_a_table_of_estimates_and_covariances(run, tmp_path):
    estimates = np.array([[0.80, 0.84, 0.78], [0.85, 0.86, 0.84]])
    rows = [
        f"r{k % 3},{'AB'[k // 3]},{value}," + ",".join(map(str, 0.001 * np.eye(6)[k]))
        for k, value in enumerate(estimates.flat)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["reader,treatment,estimate,a,b,c,d,e,f", *rows]))
    found = json.loads(run("analyze-estimates", "t.csv", "--json").out)
    # With no covariance between readers, this is the paired t test.
    differences, (row,) = estimates[0] - estimates[1], found["tables"]["differences"]
    expected = [differences.mean(), differences.std(ddof=1) / np.sqrt(3), 2]
    assert [row["estimate"], row["se"], row["df"]] == pytest.approx(expected)
    assert found["command"] == "rocktui analyze-estimates t.csv" and found["input"]["sha256"]
    assert "--model" not in run("analyze-estimates", "--help").out
    text = (tmp_path / "t.csv").read_text()
    (tmp_path / "u.csv").write_text(text.replace(",", ";").replace(".", ","))
    again = json.loads(run("analyze-estimates", "u.csv", "--decimal", "comma", "--json").out)
    assert again["tables"] == found["tables"] and again["command"].endswith("--decimal comma")


def test_help_breaks_no_name_at_its_hyphen(run):
    page = run("analyze", "--help").out
    assert "-\n" not in page and page.count("holm-sidak") == 2


def test_several_outputs_and_a_chart_for_each_plot(run, tmp_path):
    plots = ["--plot", "a.svg", "--chart", "forest", "--plot", "b.svg", "--chart", "boxes"]
    err = run("analyze", MARKERS, "--output", "r.md", "--output", "r.csv", *plots).err
    assert err.count("Saved") == len(list(tmp_path.iterdir())) == 4
    assert "Differences" in (tmp_path / "a.svg").read_text()
    assert "quartiles" in (tmp_path / "b.svg").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--output", "old.csv"], "--force"),
        (["--output", "bad.csv", "--force"], "input file"),
        (["--output", "no/r.csv"], "folder does not exist"),
        (["--output", "r.png"], ".xlsx"),
        (["--plot", "r.svg", "--plot", "./r.svg"], "twice"),
        (["--plot", "r.svg", "--chart", "a", "--chart", "b"], "one for each"),
        (["--level", "ninety"], "--level is 'ninety'. Give a number."),
        (["--model", "probit"], "'binormal'"),
    ],
)
def test_bad_options_are_refused_before_the_file_is_read(run, tmp_path, words, message):
    (tmp_path / "bad.csv").touch()
    (tmp_path / "old.csv").write_text("old")
    out, err = run("analyze", "bad.csv", *words, status=2)
    assert (out, err.count("\n")) == ("", 1) and message in err
    assert (tmp_path / "old.csv").read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("words", [["--chart", "pie", "--plot", "a.svg"], ["--chart", "pie"]])
def test_an_unknown_chart_loses_neither_the_printout_nor_other_files(run, tmp_path, words):
    out, err = run("analyze", MARKERS, *words, "--output", "r.csv", status=2)
    assert "Estimates" in out and "'forest'" in err
    assert [path.name for path in tmp_path.iterdir()] == ["r.csv"]


def test_an_error_is_one_line_without_escapes(run):
    err = run("analyze", "no\x1b[2J.csv", status=2).err
    assert err.startswith("rocktui: no\\x1b[2J.csv: ") and err.count("\n") == 1
    assert "FILE" in run("analyze", status=2).err
    assert "Did you mean analyze?" in run("analyse", MARKERS, status=2).err


def test_without_a_terminal_the_screens_name_the_command_to_use(run):
    err = run("my study.csv", "--model", "proper", status=2).err
    assert "rocktui analyze 'my study.csv' --model proper" in err
    assert "rocktui analyze FILE" in run(status=2).err
    assert READERS in run("--example", "readers", status=2).err
    assert "'markers.csv'" in run("--example", "nope", status=2).err


def test_the_screens_get_the_options_as_starting_choices(run, monkeypatch):
    calls = []
    monkeypatch.setattr("rocktui.cli.screens._has_terminal", lambda file: True)
    monkeypatch.setattr("rocktui.tui.run", lambda *a, **k: calls.append((*a, k)))
    run("--model", "proper", "-", "--smaller", "T4", "--ascii")
    assert calls == [("-", Reading(smaller=("T4",)), Settings(model="proper"), {"ascii": True})]
