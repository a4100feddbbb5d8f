import numpy as np
import pytest

import rocktui
from rocktui.engine.summary import inspect
from rocktui.report.charts import chart_named, charts_of
from rocktui.report.geometry import scales
from rocktui.report.options import Drawing
from rocktui.report.terminal import draw


def shapes(series, kind):
    return [shape for shape in series.shapes if shape.kind == kind]


def test_the_lines_enclose_the_areas_of_the_tables(paired, panel):
    for result, table in [(paired, "estimates"), (panel, "means")]:
        areas = result.tables[table].where(index="auc")["estimate"]
        for series, area in zip(chart_named(result, None).series, areas, strict=True):
            (line,) = shapes(series, "line")
            assert np.trapezoid(line.y, line.x) == pytest.approx(area, abs=2e-3)
            assert series.note == f"{area:.3f}"


def test_a_fitted_curve_stands_beside_the_observed_points(paired):
    (marks,) = shapes(chart_named(paired, "roc").series[0], "points")
    ratings, positive = paired.study.ratings[0, 0], paired.study.truth == 1
    cutoffs = np.unique(ratings)[:0:-1]
    assert marks.x == pytest.approx([(ratings[~positive] >= c).mean() for c in cutoffs])
    assert marks.y == pytest.approx([(ratings[positive] >= c).mean() for c in cutoffs])


@pytest.mark.parametrize("bands", ["vertical", "horizontal"])
def test_bands_lie_either_side_of_the_curve(paired, bands):
    series = chart_named(paired, "roc", Drawing(bands=bands)).series[0]
    (band,) = shapes(series, "band")
    fixed, free = (band.x, band.y) if bands == "vertical" else (band.y, band.x)
    half = len(fixed) // 2
    curve = series.curve
    middle = (
        curve.at_fpf(fixed[:half])["tpf"]
        if bands == "vertical"
        else curve.at_tpf(fixed[:half])["fpf"]
    )
    assert (fixed[:half] == fixed[:half:-1]).all()
    assert (free[:half] < middle)[5:-5].all() and (middle < free[:half:-1])[5:-5].all()


def test_a_binormal_curve_is_straight_on_normal_deviate_axes(paired):
    chart = chart_named(paired, "deviates")
    (line,), (x, y) = shapes(chart.series[0], "line"), scales(chart)
    slope, _ = np.polyfit(x.fraction(line.x[20:-20]), y.fraction(line.y[20:-20]), 1)
    assert slope == pytest.approx(paired.tables["fits"]["b"][0], rel=1e-4)


def test_the_forest_shows_each_index_with_zero_and_the_margin(paired):
    for name, index in [("forest", "auc"), ("forest:pauc-fpf:0:0.2", "pauc-fpf:0:0.2")]:
        chart, (row,) = (
            chart_named(paired, name),
            paired.tables["differences"].where(index=index).rows(),
        )
        bar, mark = chart.series[0].shapes
        assert [*bar.x[:2], *mark.x] == [row["lower"], row["upper"], row["estimate"]]
        assert (chart.y.ticks, chart.x_guides) == (((0, "CT − MRI"),), (0, -0.1))


def test_each_reader_is_joined_across_treatments(panel):
    *readers, mean = chart_named(panel, "readers").series
    for name, series in zip(panel.study.readers, readers, strict=True):
        own = panel.tables["estimates"].where(reader=name)["estimate"]
        assert series.shapes[0].y.tolist() == own.tolist()
    assert mean.shapes[1].y.tolist() == panel.tables["means"]["estimate"].tolist()
    for series in chart_named(panel, "roc-readers").series:
        (faint,) = shapes(series, "faint")
        assert np.isnan(faint.x).sum() == len(panel.study.readers)


def test_boxes_span_the_quartiles_and_are_as_wide_as_their_class():
    negatives, positives = np.arange(9.0), np.array([5, 7, 30.0])
    study = rocktui.Study.from_arrays([0] * 9 + [1] * 3, np.r_[negatives, positives])
    widths = []
    for series, values in zip(
        chart_named(inspect(study), None).series, [negatives, positives], strict=True
    ):
        whiskers, _, box, median = series.shapes
        found = [np.nanmin(whiskers.x), box.x[0], median.x[0], box.x[1], np.nanmax(whiskers.x)]
        assert found == np.percentile(values, [0, 25, 50, 75, 100]).tolist()
        widths.append(np.nanmax(box.y) - np.nanmin(box.y))
    assert widths[0] / widths[1] == pytest.approx(3)


def test_markers_on_unlike_scales_are_each_scaled_to_their_own():
    ratings = {"small": [0.1, 0.2, 0.3, 0.4], "large": [100, 200, 300, np.inf]}
    result = inspect(rocktui.Study.from_arrays([0, 0, 1, 1], ratings))
    assert "own scale" in chart_named(result, "boxes").x.label
    assert chart_named(result, "boxes:small").x.limits == pytest.approx((0.088, 0.412))


def test_each_kind_of_curve_has_its_chart():
    rng = np.random.default_rng(2)
    truth = np.arange(40) % 2
    study = rocktui.Study.from_arrays(
        truth, rng.normal(truth), located=truth * (rng.random(40) < 0.7)
    )
    chart = chart_named(rocktui.analyze(study, indices=["auc", "lroc-area"]), "lroc")
    assert (chart.y.label, chart.diagonal) == ("Correct localization fraction", False)
    assert chart.series[0].shapes[0].y[-1] == pytest.approx(study.located.sum() / 20)


def test_every_chart_draws_with_its_title(paired, panel, awkward):
    for result in (paired, panel, awkward):
        for build in charts_of(result, Drawing(bands="vertical")).values():
            chart = build()
            picture = draw(chart, 80, 24).plain
            assert chart.title in picture and "\x1b" not in picture


def test_an_unknown_chart_lists_the_known(paired):
    with pytest.raises(rocktui.InputError, match="'roc', 'deviates', 'forest'"):
        chart_named(paired, "pie")
