import numpy as np
import pytest

from rocktui import Study, cutoffs
from rocktui.report.charts import charts_of
from rocktui.report.terminal import draw

TRUTH = [0, 0, 0, 0, 1, 1, 1, 1]
RATINGS = [1, 2, 2, 5, 3, 4, 6, 7]


def chart(name, ratings=RATINGS, smaller=(), **keywords):
    study = Study.from_arrays(TRUTH, ratings, smaller=smaller)
    return charts_of(cutoffs(study, replicates=0, **keywords))[name]()


def height_at(shape, x):
    """Of the staircase's tread over x."""
    treads = (np.fmin(shape.x[1:], shape.x[:-1]) < x) & (x < np.fmax(shape.x[1:], shape.x[:-1]))
    return shape.y[1:][treads].item()


def test_each_dot_is_a_case_and_the_line_is_the_foremost_cutoff():
    negatives, positives, rule = chart("dots", cost_ratio=3).series
    assert sorted(negatives.shapes[0].y) == RATINGS[:4]
    assert sorted(positives.shapes[0].y) == RATINGS[4:]
    assert len({*zip(negatives.shapes[0].x, negatives.shapes[0].y, strict=True)}) == 4
    assert (rule.name, rule.note, rule.shapes[0].y[0]) == (">= 6, cost", "Se 0.50, Sp 1.00", 6)


@pytest.mark.parametrize("smaller", [(), "1"])
def test_steps_give_the_measures_between_the_ratings(smaller):
    sensitivity, specificity = chart("rates", smaller=smaller).series
    positive, _ = chart("ratios", smaller=smaller).series
    tpf, fpf = (0.25, 0.75) if smaller else (0.75, 0.25)
    assert height_at(sensitivity.shapes[0], 3.5) == tpf
    assert height_at(specificity.shapes[0], 3.5) == 1 - fpf
    assert height_at(positive.shapes[0], 3.5) == tpf / fpf


def test_the_best_cutoff_rises_with_the_cost_of_a_false_positive():
    stairs = chart("costs").series[0].shapes[0]
    assert [height_at(stairs, ratio) for ratio in (0.1, 1.9, 2.1, 90)] == [3, 3, 6, 6]


def test_post_test_lines_follow_bayes():
    positive, negative = (each.shapes[0] for each in chart("post-test", cutoffs=4).series)
    assert np.interp(0.5, positive.x, positive.y) == pytest.approx(0.75)
    assert np.interp(0.5, negative.x, negative.y) == pytest.approx(0.25)


def test_the_precision_recall_steps_enclose_the_stated_area():
    [series] = chart("precision-recall", pretest=0.1).series
    stairs = series.shapes[0]
    assert f"{-np.trapezoid(stairs.y, stairs.x):.3f}" == series.note == "0.639"


def test_unlike_scales_do_not_share_an_axis():
    ratings = {"a": RATINGS, "b": np.multiply(RATINGS, 1000)}
    assert chart("dots", ratings).title == "Dot histogram: a"
    assert chart("dots:b", ratings).y.limits[1] > 7000
    assert len(chart("roc", ratings).series) == 2


@pytest.mark.parametrize(
    "ratings",
    [[3] * 8, [-np.inf] * 4 + [np.inf] * 4, [-1e308, 0, 0, 1, 1, 2, 1e308, np.inf], RATINGS[::-1]],
)
@pytest.mark.parametrize("keywords", [{"percent": True, "cost_ratio": 1e6}, {"cutoffs": 1e9}])
def test_odd_ratings_can_be_drawn(ratings, keywords):
    for make in charts_of(cutoffs(Study.from_arrays(TRUTH, ratings), **keywords)).values():
        made = make()
        assert made.title in draw(made, 70, 20).plain
