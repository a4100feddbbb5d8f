"""Unlabelled summaries below the ratings are refused, and real ratings are not."""

import numpy as np
import pytest

import rocktui

RNG = np.random.default_rng(1)
COLUMNS = {"normal": RNG.normal(6, 1, 30).round(2), "abnormal": RNG.normal(7, 1, 24).round(2)}


def sheet(columns, summary=lambda x: [], aligned=True):
    """The summary stands on common rows, or right under each column."""
    size = max(map(len, columns.values()))
    parts = {name: ([np.nan] * (size - len(x)), summary(x)) for name, x in columns.items()}
    return {
        name: np.r_[columns[name], *((blanks, foot) if aligned else (foot, blanks))]
        for name, (blanks, foot) in parts.items()
    }


@pytest.mark.parametrize("aligned", [True, False])
@pytest.mark.parametrize(
    ("word", "summary"),
    [
        ("mean", lambda x: [x.mean()]),
        ("mean", lambda x: [x.mean().round(2)]),
        ("mean", lambda x: [x.mean().round(2), x.std(ddof=1).round(2), 99.5]),
        ("sum", lambda x: [x.sum()]),
        ("count", lambda x: [len(x)]),
        ("standard deviation", lambda x: [x.std(ddof=1).round(3)]),
        ("standard error", lambda x: [x.std(ddof=1) / len(x) ** 0.5]),
        ("median", lambda x: [np.median(x)]),
        ("minimum", lambda x: [x.min(), x.max(), x.mean()]),
    ],
)
def test_a_summary_is_named_with_its_first_row(word, summary, aligned):
    with pytest.raises(rocktui.InputError, match=f"row 31, column 'normal'.* is the {word} of"):
        rocktui.read(sheet(COLUMNS, summary, aligned))


def test_one_column_is_enough():
    with pytest.raises(rocktui.InputError, match=r"row 25, column 'abnormal'.* mean"):
        rocktui.read(sheet(COLUMNS | {"abnormal": np.r_[(x := COLUMNS["abnormal"]), x.mean()]}))


def test_a_match_that_may_be_luck_is_kept_with_a_note():
    columns = {"normal": np.arange(1.0, 31) % 19, "abnormal": np.arange(1.0, 31) % 23 + 4}
    tenths = {name: column / 10 for name, column in columns.items()}
    study = rocktui.read(sheet(tenths, lambda x: [x.mean().round(1)]))
    assert len(study.truth) == 62 and "mean" in dict(study.source.notes)["last-row"]


@pytest.mark.parametrize(("truth", "scale"), [(np.nan, "binary"), (0.5, "continuous")])
def test_a_summary_below_a_wide_table(truth, scale):
    x = COLUMNS["normal"]
    table = {"truth": np.r_[np.arange(30) % 2, truth], "A": np.r_[x, x.mean()]}
    with pytest.raises(rocktui.InputError, match=r"row 31, column 'A'.* mean"):
        rocktui.read(table, truth_scale=scale)


def test_a_rating_with_no_truth_is_placed():
    study = rocktui.read({"truth": [0, None, 0, None, 1], "A": [1, None, 3, 2, 5]})
    assert "row 4" in dict(study.source.notes)["no-truth"]


@pytest.mark.parametrize("order", [lambda x: x, np.sort, lambda x: np.sort(x)[::-1]])
def test_ratings_on_five_points_are_no_summary(order):
    rng = np.random.default_rng(2)
    for _ in range(20):
        draws = {"normal": rng.normal(2, 1, 25), "abnormal": rng.normal(3.5, 1, 25)}
        study = rocktui.read({name: order(x.round().clip(1, 5)) for name, x in draws.items()})
        assert len(study.truth) == 50 and not study.source.notes


@pytest.mark.parametrize("last", range(1, 6))
def test_readers_who_agree_on_the_last_case_make_no_summary(last):
    grades = np.r_[np.tile(np.arange(1, 6), 4), last]
    study = rocktui.read(dict.fromkeys(["truth", *"ABCDEF"], grades), truth_scale="ordinal")
    assert len(study.truth) == 21 and "last-row" not in dict(study.source.notes)
