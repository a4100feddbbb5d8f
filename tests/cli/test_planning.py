import json
import shlex
import subprocess
import sys

import numpy as np
import pytest

from rocktui import formats
from rocktui.cli import execute
from rocktui.engine.analysis import analyze
from rocktui.engine.planning.scenario import DESIGNS, Scenario
from rocktui.engine.planning.simulate import simulate
from rocktui.engine.planning.size import size
from rocktui.report.charts import charts_of

PLANS = [
    "auc --auc 0.8 --null 0.5 --ratio 2 --power 0.9",
    "auc --auc 0.8 --versus 0.8 --width 0.1 --unpaired",
    "pauc --pauc 0.1 --versus 0.12 --to-fpf 0.25",
    "sensitivity --sensitivity 0.8 --null 0.7 --fpf 0.05 --one-sided",
    "readers --pilot pilot.csv --effect 0.1 --reader-count 6 --index pauc-fpf:0:0.5",
    "readers --effect 0.05 --auc 0.8 --interaction 0.002 --r1 0.4 --reader-count 2",
    "readers --effect 0.05 --error 0.001 --pilot-cases 100 --interaction 0 --r1 0.4",
    "simulated --auc 0.9 --auc 0.7 --trials 10 --scale 1 --scale 0.5 --workers 1 --seed 3",
]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    formats.write(simulate(aucs=[0.8, 0.7], reader_count=3), "pilot.csv")


def printed(capsys, words):
    assert execute(shlex.split(words)) == 0
    return capsys.readouterr().out


def test_the_size_is_in_the_json(capsys):
    (row,) = json.loads(printed(capsys, f"size {PLANS[0]} --json"))["tables"]["size"]
    assert [row[key] for key in ("positives", "negatives", "cases", "readers")] == [13, 26, 39, 1]


@pytest.mark.parametrize("plan", PLANS)
def test_a_plan_prints_its_assumptions_draws_and_can_be_repeated(capsys, plan):
    text = printed(capsys, f"size {plan} --chart {'width' if 'width' in plan else 'power'}")
    assert "Assumptions" in text
    assert "against cases" in text.partition("Methods")[2]
    assert "Power curve" not in text
    first = printed(capsys, f"size {plan} --json")
    assert (
        printed(capsys, json.loads(first)["command"].removeprefix("rocktui") + " --json") == first
    )


def test_the_chart_marks_the_plan_on_its_curve():
    result = size("readers", effect=0.05, auc=0.8, interaction=0, r1=0.4, reader_count=5)
    chart = charts_of(result)["power"]()
    (curve,) = chart.series[0].shapes
    assert chart.series[0].name == "5 readers"
    assert chart.y_guides == (0.8,)
    assert np.interp(chart.cursor.x, curve.x, curve.y) == pytest.approx(chart.cursor.y, abs=1e-3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("size auc", "needs --auc"),
        ("size readers --effect 0.05 --smaller A", "Give --pilot"),
        ("size readers --effect 0.05 --pilot absent.lrc", "absent.lrc"),
        ("size readers --effect 0.05 --pilot pilot.csv --output pilot.csv --force", "pilot.csv"),
        ("simulate --output pilot.csv", "--force"),
        ("simulate --auc 1.2", "--auc"),
    ],
)
def test_bad_input_is_refused(capsys, words, message):
    assert execute(words.split()) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "name"),
    [({"design": design}, "study.csv") for design in DESIGNS]
    + [
        ({"rating_scale": 5}, "study.lrc"),
        ({"unread": 0.1}, "study.imrmc"),
        ({"reader_count": 1, "design": "partly-paired"}, "study.rockit"),
        ({"cluster_size": 2}, "study.csv"),
        ({"localization": "lroc"}, "study.csv"),
        ({"localization": "froc", "rating_scale": 5}, "study.csv"),
    ],
)
def test_a_simulated_study_reads_back_as_it_was_drawn(options, name):
    scenario = Scenario(**{"aucs": (0.8, 0.7), "reader_count": 4, "negatives": 20} | options)
    assert execute(["simulate", *scenario.arguments(), "--output", name]) == 0
    study = formats.read(name, cluster="cluster" if "cluster_size" in options else None)
    assert all("simulated" in treatment for treatment in study.treatments)
    read, drawn = (analyze(each).tables["differences"] for each in (study, simulate(scenario)))
    for column in ("estimate", "se"):
        assert read[column] == pytest.approx(drawn[column])


def test_a_simulated_study_goes_to_standard_output(capsys):
    assert printed(capsys, "simulate --seed 5") == formats.encode(simulate(seed=5), "csv").decode()


def test_help_loads_no_numpy():
    code = (
        "import sys; from rocktui.cli import execute\n"
        "for words in (['size', 'readers'], ['simulate']): assert not execute([*words, '--help'])\n"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
