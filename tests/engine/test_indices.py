import numpy as np
import pytest
from definitions import arrays, operating_points, partial_area, study
from hypothesis import given
from hypothesis import strategies as st

from rocktui import InputError, Study, analyze

SEEDS, STEPS = st.integers(0, 10**6), st.sampled_from([None, 0.5, 2])


def estimates(subject, *indices, **settings):
    result = analyze(subject, indices=indices, uncertainty="none", **settings)
    return result.tables["estimates"]["estimate"]


@given(SEEDS, STEPS, st.sampled_from([(0, 0.15), (0.1, 0.33), (0.85, 1), (0, 1)]))
def test_partial_areas_and_utility_follow_the_polyline(seed, step, ends):
    truth, ratings = arrays(seed, step=step)
    points, (low, high) = operating_points(truth, ratings), ends
    mirrored = np.column_stack([points[:, 1], 1 - points[:, 0]])
    got = estimates(
        Study.from_arrays(truth, ratings),
        *[f"pauc-fpf:{low}:{high}", f"pauc-tpf:{low}:{high}", "utility:2"],
    )
    utility = (points[:, 1] - 2 * points[:, 0]).max()
    assert got == pytest.approx(
        [partial_area(points, low, high), partial_area(mirrored, low, high), utility]
    )


def test_a_run_counts_at_its_better_end():
    # Points: (0, ¼), (¼, ¼), (¼, ¾), (¾, ¾), then a tie from there to (1, 1).
    steps = Study.from_arrays([1, 0, 1, 1, 0, 0, 0, 1], [9, 8, 7, 6, 5, 4, 1, 1])
    indices = ["tpf-at-fpf:0", "tpf-at-fpf:0.25", "tpf-at-fpf:0.875", "fpf-at-tpf:0.75"]
    assert estimates(steps, *indices, "fpf-at-tpf:0.25", "fpf-at-tpf:1") == pytest.approx(
        [0.25, 0.75, 0.875, 0.25, 0, 1]
    )


def test_a_point_is_met_despite_rounding():
    truth, ratings = [0] * 20 + [1] * 2, [*range(20), 16.5, 16.5]
    assert estimates(Study.from_arrays(truth, ratings), "tpf-at-fpf:0.15") == 1


@pytest.mark.parametrize("smaller", [(), ("1",)])
def test_sensitivity_and_specificity_are_binomial_shares(smaller):
    truth, ratings = arrays(3, 60, step=1)
    called = ratings <= 1 if smaller else ratings >= 1
    subject = Study.from_arrays(truth, ratings, smaller=smaller)
    table = analyze(subject, indices=["sensitivity:1", "specificity:1"]).tables["estimates"]
    shares = np.array([called[truth == 1].mean(), 1 - called[truth == 0].mean()])
    assert table["estimate"] == pytest.approx(shares)
    assert table["se"] == pytest.approx(np.sqrt(shares * (1 - shares) / 29))


@given(SEEDS, STEPS)
def test_swapping_classes_and_direction_mirrors_the_curve(seed, step):
    truth, ratings = arrays(seed, step=step)
    one = estimates(Study.from_arrays(truth, ratings), "auc", "pauc-fpf:0:0.2", "tpf-at-fpf:0.3")
    mirror = Study.from_arrays(1 - truth, ratings, smaller="1")
    other = estimates(mirror, "auc", "pauc-tpf:0.8:1", "fpf-at-tpf:0.7")
    assert one == pytest.approx([other[0], other[1], 1 - other[2]])


def test_partial_areas_are_also_given_standardized():
    row = analyze(study(1), indices=["pauc-fpf:0.1:0.3"]).tables["estimates"]
    assert row["normalized"] == pytest.approx(row["estimate"] / 0.2)
    assert row["mcclish"] == pytest.approx((1 + (row["estimate"] - 0.04) / 0.16) / 2)


@pytest.mark.parametrize(
    "text",
    [
        "area",
        "auc:1",
        "pauc-fpf:0.2",
        "pauc-fpf:0.3:0.1",
        "tpf-at-fpf:15",
        "tpf-at-fpf:0,1",
        "utility:0",
        "sensitivity:nan",
        "wafroc",
    ],
)
def test_a_bad_index_is_named(text):
    with pytest.raises(InputError, match=text):
        analyze(study(1), indices=[text])
