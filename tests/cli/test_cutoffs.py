import json
import shlex

import numpy as np
import pytest

from rocktui import examples
from rocktui.cli import execute
from rocktui.report.charts.cutoffs import CHARTS

MARKERS = examples.paths()["markers.csv"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert execute(["cutoffs", *map(str, words)]) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


def write(path, truth, ratings):
    np.savetxt(path, np.c_[truth, ratings], "%g", ",", header="truth,rating", comments="")
    return path


def test_a_yes_no_test_prints_one_table_of_measures(run, tmp_path):
    (tmp_path / "a.csv").write_text("truth,rating,count\n0,0,353\n0,1,5\n1,0,17\n1,1,31\n")
    words = " ".join(run("a.csv", "--percent").split())
    assert "Sensitivity 64.6 49.5 to 77.8" in words
    assert "Youden 0.632" in words
    assert "from the data" not in words
    rows = json.loads(run("a.csv", "--json"))["tables"]["cutoffs"]
    assert (rows[0]["npv"], rows[1]["ppv"]) == (None, pytest.approx(31 / 36))


def test_printing_thins_a_long_list_and_saving_does_not(run, tmp_path):
    path = write(tmp_path / "a.csv", np.arange(3000) % 2, np.arange(3000))
    out = run(path, "--replicates", 20, "--output", "all.json")
    words = " ".join(out.split())
    assert "40 of 3,000 cutoffs are listed" in words
    assert "1,480 more ties" in words
    assert len(out.splitlines()) < 300
    tables = json.loads((tmp_path / "all.json").read_text())["tables"]
    assert len(tables["cutoffs"]) == 3000
    assert sum(row["criterion"] == "youden" for row in tables["best"]) == 1500
    assert "are listed, spread" not in " ".join(run(path, "--rows", 0, "--replicates", 0).split())


def test_the_printed_command_gives_the_same_report(run):
    words = ["--cutoff", "Troponin=-1.5", "--pretest", 0.1, "--specificity", 0.9, "--midpoints"]
    first = run(MARKERS, *words, "--json")
    assert run(*shlex.split(json.loads(first)["command"])[2:], "--json") == first


def test_every_chart_is_saved(run, tmp_path):
    run(MARKERS, *(w for name in CHARTS for w in ["--plot", f"{name}.svg", "--chart", name]))
    assert "Precision and recall" in (tmp_path / "precision-recall.svg").read_text()
    assert {path.stem for path in tmp_path.glob("*.svg")} == set(CHARTS)


def test_unverified_cases_stop_the_command(run):
    path = examples.paths()["unverified.csv"]
    assert "--unverified drop" in run(path, status=2)
    assert "without a truth were left out" in " ".join(run(path, "--unverified", "drop").split())
