from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.color import Color, ColorSystem

from rocktui.report import chart as c
from rocktui.report.geometry import clipped, scales, thinned
from rocktui.report.terminal import draw, locate

X = np.linspace(0, 1, 200)
UNIT = c.Axis("", (0, 1))
ROC = c.Chart(
    (c.Series("CT", (c.line(X, X**0.5),), "0.667"), c.Series("MRI", (c.line(X, X**0.2),), "0.833")),
    replace(UNIT, label="FPF"),
    replace(UNIT, label="TPF"),
    square=True,
    diagonal=True,
)


def restyled(chart, index, **changes):
    series = list(chart.series)
    series[index] = replace(series[index], **changes)
    return replace(chart, series=tuple(series))


def rows(chart, width=80, height=24, **keywords):
    return draw(chart, width, height, **keywords).plain.split("\n")


def cells(lines, wanted):
    return [(x, y) for y, line in enumerate(lines) for x, cell in enumerate(line) if wanted(cell)]


def braille(cell):
    return "⠀" < cell <= "⣿"


def test_the_roc_is_square_with_round_ticks_and_a_legend_of_areas():
    lines = rows(ROC)
    high = sum("│" in line or "┤" in line for line in lines)
    assert abs(len(lines[-3].strip()) - 2 * high) <= 2
    assert lines[-2].split() == ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]
    assert "● CT   0.667" in lines[-5] and "▲ MRI  0.833" in lines[-4]


def test_names_are_cut_before_areas_and_classes_are():
    for name in ("0", "a very long name indeed " * 3):
        assert "  0.667" in draw(restyled(restyled(ROC, 0, name=name), 1, name="1"), 36, 20).plain
    up = c.Axis("", (0.5, -0.5), ticks=((0, "Digital mammography, reader 1: negative"),))
    assert ": negative┤" in draw(c.Chart((), y=up), 44, 10).plain


def test_a_curve_is_drawn_where_it_lies():
    chart = c.Chart((c.Series("", (c.line(X, X**0.5),)),), UNIT, UNIT)
    found = np.array([locate(chart, 80, 30, *cell) for cell in cells(rows(chart, 80, 30), braille)])
    distances = np.hypot(found[:, :1] - X**2, found[:, 1:] - X).min(1)
    assert len(found) > 70 and distances.max() < 0.04


def test_the_legend_moves_out_of_the_way_of_curves():
    everywhere = c.Series("long name", (c.segments(0, X[::10], 1, X[::10]),), "0.5")
    for square in (True, False):
        chart = replace(ROC, series=(everywhere,), square=square, diagonal=False)
        lines = rows(chart)
        (spot,) = cells(lines, "●".__eq__)
        assert locate(chart, 80, 24, *spot) is None
        assert "long name  0.5" in lines[spot[1]]


def test_lines_differ_by_marker_and_by_colour_even_among_sixteen():
    picture = draw(replace(ROC, legend=False), 80, 24).plain
    assert picture.count("●") == picture.count("▲") == 3
    for dark in (0, 1):
        colours = [Color.parse(pair[dark]) for pair in list(c.COLOURS.values())[:4]]
        assert len({colour.downgrade(ColorSystem.STANDARD).number for colour in colours}) == 4


def test_the_cursor_and_its_bar_stand_at_their_values():
    chart = replace(ROC, cursor=c.Cursor(0.25, 0.5, 0.3, 0.7))
    lines = rows(chart)
    (spot,) = cells(lines, "╋".__eq__)
    assert locate(chart, 80, 24, *spot) == pytest.approx((0.25, 0.5), abs=0.04)
    bar = [locate(chart, 80, 24, *cell)[1] for cell in cells(lines, "┃".__eq__)]
    assert (min(bar), max(bar)) == pytest.approx((0.3, 0.7), abs=0.05)
    assert "━╋━" in draw(replace(ROC, cursor=c.Cursor(0.3, 0.5, 0.1, 0.5, False)), 80, 24).plain


def test_each_switch_changes_the_picture():
    variants = [
        ROC,
        replace(ROC, grid=True),
        replace(ROC, diagonal=False),
        replace(ROC, points=False),
        restyled(ROC, 0, hidden=True),
        restyled(ROC, 0, line="dashed"),
        restyled(ROC, 0, line="dotted"),
        ROC.zoomed((0, 0.2), (0.4, 0.6)),
    ]
    assert len({draw(chart, 80, 24).plain for chart in variants}) == len(variants)
    assert "CT" not in draw(variants[4], 80, 24).plain


def test_ascii_mode_is_ascii():
    chart = replace(ROC, grid=True, title="A − B" * 40, cursor=c.Cursor(0.3, 0.5, 0.1, 0.9))
    assert draw(
        replace(chart, x_guides=(0.9,), y_guides=(0.1,)), 80, 24, ascii=True
    ).plain.isascii()


numbers = st.lists(st.floats() | st.floats(0, 1), min_size=3, max_size=3)
axes = st.builds(
    c.Axis,
    st.text(max_size=30),
    st.none() | st.tuples(st.floats(), st.floats()),
    st.sampled_from(["linear", "log", "probit"]),
)


@given(
    numbers, numbers, axes, axes, st.text(), st.integers(0, 60), st.integers(0, 20), st.booleans()
)
def test_anything_fits_any_size(x, y, across, up, name, width, height, square):
    shapes = (c.line(x, y), c.points(x, y), c.band(x, y, y, x), c.rectangles(x, y, y, x))
    series = (c.Series(name + "自旋\x1b[2J", shapes, name), c.Series("b", (c.steps(x, y),)))
    chart = c.Chart(series, across, up, name, square, True, True, cursor=c.Cursor(*x, y[0]))
    lines = draw(chart, width, height).split()
    assert len(lines) <= max(height, 1)
    assert all(line.cell_len <= width and "\x1b" not in line.plain for line in lines)


def test_tiny_sizes_with_categories():
    names = tuple(enumerate(["自旋回波自旋回波", "b", "c"]))
    chart = replace(
        ROC, square=False, x=c.Axis(ticks=names), y=c.Axis("", (2.5, -0.5), ticks=names)
    )
    for width in range(1, 22, 2):
        for height in range(1, 10):
            assert all(line.cell_len <= width for line in draw(chart, width, height).split())


@pytest.mark.parametrize("limits", [(0, 1), (0.3, 0.3001)])
def test_thinning_keeps_a_long_curve_to_within_a_cell_at_any_zoom(limits):
    x = np.linspace(0, 1, 10**6)
    chart = c.Chart((), c.Axis("", limits), c.Axis("", tuple(np.sqrt(limits))))
    across, up = scales(chart)
    path = thinned(c.line(x, np.sqrt(x)), across, up, 100, 100)
    shares = np.linspace(0, 1, 1000)
    exact = up.fraction(np.sqrt(across.value(shares)))
    assert len(path) < 300 and np.abs(np.interp(shares, *path.T) - exact).max() < 0.02


def test_clipping_keeps_what_crosses_the_square():
    path = np.array([[-1, 0.5], [2, 0.5], [2, 3], [np.nan, 0], [0, 0], [0, 2]])
    np.testing.assert_allclose(clipped(path), [[[0, 0.5], [1, 0.5]], [[0, 0], [0, 1]]], atol=1e-8)


def test_ticks_are_round_on_every_scale():
    def labels(limits, scale):
        return [label for _, label in scales(c.Chart((), c.Axis("", limits, scale)))[0].ticks(6)]

    assert labels((-0.013, 0.047), "linear") == ["0.00", "0.02", "0.04"]
    assert labels((0.05, 2000), "log") == ["0.1", "1", "10", "100", "1000"]
    assert labels((0.001, 0.999), "probit") == ["0.01", "0.1", "0.5", "0.9", "0.99"]
