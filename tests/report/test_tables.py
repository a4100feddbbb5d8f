import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocktui.engine.curve import SPACINGS
from rocktui.engine.result import Table
from rocktui.report import tables, text
from rocktui.report.command import shell_line
from rocktui.report.options import Drawing
from rocktui.report.prose import as_text


@pytest.mark.parametrize(
    ("column", "value", "shown"),
    [
        ("estimate", 0.89704, "0.897"),
        ("estimate", -1e-9, "0.000"),
        ("estimate", np.nan, "n/a"),
        ("lr_positive", np.inf, "inf"),
        ("p", 0.04996, "0.04996"),
        ("p", 0.0517, "0.0517"),
        ("p_adjusted", 3e-7, "<0.0001"),
        ("cutoff", 0.1234567, "0.1234567"),
        ("negatives", 12000.0, "12,000"),
        ("df", 15.2597, "15.3"),
        ("treatment", "a\x1b[2J\n", "a\\x1b[2J\\n"),
    ],
)
def test_cells(column, value, shown):
    assert tables.cell(column, value) == shown


def test_a_view_merges_intervals_and_says_once_what_rows_share():
    table = Table.of(
        reader="1", treatment=["A", "B"], index="auc", estimate=[0.8, np.nan], se=[0.0004, np.nan],
        lower=[0.79921, np.nan], upper=[0.80078, np.nan], mcclish=np.nan, negatives=5, positives=1,
    )  # fmt: skip
    shown = tables.view("estimates", table, 0.9)
    assert shown.caption == "Area under the curve, 5 negatives, 1 positive"
    assert [column.heading for column in shown.columns] == ["Treatment", "Estimate", "SE", "90% CI"]
    assert shown.rows() == [("A", "0.80000", "0.000400", "0.79921 to 0.80078"), ("B", *["n/a"] * 3)]


def test_a_wide_table_continues_below_with_its_keys_and_loses_no_cell():
    table = Table.of(
        treatment=["自旋", "B"], **{f"column_{k}": [k + 0.5, -k - 1.25] for k in range(20)}
    )
    shown = tables.view("wide", table)
    lines = list(tables.lines(shown, 60))
    assert max(map(text.width, lines)) <= 60
    words = [word for line in lines if line.startswith("自旋") for word in line.split()[1:]]
    assert words == list(shown.rows()[0][1:])


def test_printed_reports_fit_80_columns(paired, panel, awkward):
    for result in (paired, panel, awkward):
        lines = list(as_text(result))
        assert max(map(text.width, lines)) <= 80
        assert not any("\x1b" in line for line in lines)


def test_long_names_still_fit_80_columns():
    names = [f"Digital breast tomosynthesis with synthetic mammography, {k}" for k in "AB"]
    table = Table.of(first=names[0], second=names[1], estimate=0.1, lower=0.0, upper=0.2)
    lines = list(tables.lines(tables.view("differences", table)))
    assert max(map(text.width, lines)) <= 80
    assert " ".join(line[: lines[1].index(" ")].strip() for line in lines[2:]) == " − ".join(names)


@given(st.text(), st.integers(0, 20))
def test_shortened_text_fits(words, most):
    assert text.width(text.shorten(text.safe(words), most)) <= most


def test_a_printed_command_gives_the_shell_its_words_back():
    words = ["plain", "two words", "it's $HOME `id`", "é\x1b[2J\n'x", "*"]
    line = shell_line(["printf", "%s\\0", *words])
    assert line.isprintable()
    done = subprocess.run(["bash", "-c", line], capture_output=True, check=True)
    assert done.stdout.decode().split("\0")[:-1] == words


def test_the_spacings_offered_are_the_engines():
    assert next(o.choices for o in Drawing.declared() if o.name == "spacing") == SPACINGS
