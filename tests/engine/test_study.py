import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from definitions import arrays, in_design, study

import rocktui
from rocktui import InputError, Study


def test_shapes_and_mappings():
    truth, ratings = arrays(1, 10, (2, 3))
    assert Study.from_arrays(truth, ratings).ratings[1, 2].tolist() == ratings[:, 1, 2].tolist()
    named = {"CT": ratings[:, 0, 0], "MR": ratings[:, 1, 0]}
    for given in [named, pd.DataFrame(named), pl.DataFrame(named)]:
        subject = Study.from_arrays(pd.Series(truth), given)
        assert subject.treatments == ("CT", "MR")
        assert subject.ratings[:, 0].tolist() == ratings[:, :, 0].T.tolist()


def test_a_study_does_not_change_with_the_callers_array():
    truth, ratings = np.array([0.0, 1]), np.array([1.0, 2])
    subject = Study.from_arrays(truth, ratings)
    truth[:], ratings[:] = 0, 0
    assert (subject.truth.tolist(), subject.ratings.ravel().tolist()) == ([0, 1], [1, 2])


@pytest.mark.parametrize(
    ("truth", "positive"),
    [
        ([False, True, True], None),
        (["No", " yes", "YES"], None),
        (["a", "B", "b"], "b"),
        ([2, 1, 1], 1),
    ],
)
def test_labels(truth, positive):
    assert rocktui.auc(truth, [1, 2, 3], positive=positive) == 1


@pytest.mark.parametrize(
    ("truth", "ratings", "message"),
    [
        ([1, 2], [1, 2], "--positive"),
        ([0, 1, 2], [1, 2, 3], "3 values"),
        ([1, 1], [1, 2], "no negative"),
        ([0, 1], [1, 2, 3], "3 cases"),
        ([0, 1], ["a", "b"], "numbers"),
        ([0, 1], [1, np.nan], "class"),
        ([0, 1, np.nan], [1, 2, 3], "no truth"),
    ],
)
def test_bad_arrays(truth, ratings, message):
    with pytest.raises(InputError, match=message):
        rocktui.auc(truth, ratings)


def test_tables_become_frames():
    frame = pd.DataFrame(rocktui.analyze(study(1, 20, (2,))).tables["estimates"])
    assert frame["treatment"].tolist() == ["1", "2"]


def test_inspect():
    truth, ratings = arrays(2, 41, (2,), unread=0.2)
    tables = rocktui.inspect(Study.from_arrays(truth, ratings, smaller="2")).tables
    assert tables["design"]["design"] == "partly paired"
    [box] = tables["boxes"].where(treatment="2", truth="positive").rows()
    values = ratings[truth == 1, 1]
    assert list(box.values())[-5:] == pytest.approx(np.nanquantile(values, np.linspace(0, 1, 5)))
    assert box["missing"] == np.isnan(values).sum()
    both = np.isfinite(ratings).all(axis=1)
    assert tables["pairing"].where(first="1", second="2")["positives"] == truth[both].sum()
    assert tables["directions"]["auc"][1] == pytest.approx(rocktui.auc(truth, -ratings[:, 1]))


def test_a_treatment_without_ratings_is_named():
    result = rocktui.analyze(in_design(study(1, 20, (3,)), lambda t, r, c: t != 1))
    assert result.tables["differences"]["second"].tolist() == ["3"]
    assert "'2'" in result.notes[0].message


def test_the_engine_loads_only_numpy_and_scipy():
    script = (
        "import sys, numpy, scipy.special, scipy.linalg; before = set(sys.modules);"
        "import rocktui; rocktui.analyze(rocktui.Study.from_arrays([0, 0, 1, 1], [1, 3, 2, 4]));"
        "print(*{m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["rocktui"]


def test_an_ordinal_truth_has_a_box_for_each_grade():
    graded = Study.from_arrays(
        [2, 0.5, 2, np.nan, 0.5, 7], [4, 1, 6, 9, 2, 8], truth_scale="ordinal"
    )
    boxes = rocktui.inspect(graded).tables["boxes"]
    assert boxes["truth"].tolist() == ["0.5", "2", "7"]
    assert boxes["median"].tolist() == [1.5, 5, 8]
