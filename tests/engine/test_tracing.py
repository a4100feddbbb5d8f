import numpy as np
import pytest
from definitions import arrays, operating_points, study
from scipy import special

from rocktui import InputError, Study, analyze


def test_points_carry_their_cutoffs_on_the_ratings_own_scale():
    truth, ratings = arrays(1, step=0.5)
    curve = analyze(Study.from_arrays(truth, -ratings, smaller="1")).curves[0]
    points = curve.points()
    assert np.column_stack([points["fpf"], points["tpf"]]) == pytest.approx(
        operating_points(truth, ratings)
    )
    assert points["cutoff"][1:].tolist() == np.unique(-ratings).tolist()
    assert curve.at_fpf(1)["cutoff"] == -ratings.min()


def test_three_spacings_lie_on_the_fitted_curve():
    result = analyze(study(2, 100), model="binormal")
    a, b = (result.tables["fits"][name][0] for name in "ab")
    traces = {spacing: result.curves[0].trace(21, spacing) for spacing in ["curve", "fpf", "tpf"]}
    for trace in traces.values():
        assert trace["tpf"] == pytest.approx(
            special.ndtr(a + b * special.ndtri(trace["fpf"])), abs=1e-6
        )
    even = np.linspace(0, 1, 21)
    assert traces["fpf"]["fpf"] == pytest.approx(even)
    assert traces["tpf"]["tpf"] == pytest.approx(even)
    angles = np.arctan2(traces["curve"]["tpf"], 1 - traces["curve"]["fpf"])
    assert angles == pytest.approx(even * np.pi / 2)
    with pytest.raises(InputError):
        result.curves[0].trace(1)


@pytest.mark.parametrize("model", ["empirical", "binormal"])
def test_error_bars_cover_the_true_curve_in_both_directions(model):
    tpf, covered = special.ndtr(1.4 / 2**0.5 + special.ndtri(0.2)), []
    for seed in range(300):
        curve = analyze(study(seed, 120), model=model, uncertainty="none").curves[0]
        bars = [(curve.at_fpf(0.2), tpf), (curve.at_tpf(tpf), 0.2)]
        covered.append([bar["lower"][0] <= true <= bar["upper"][0] for bar, true in bars])
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.035)


def test_the_average_curve_has_the_mean_area():
    result = analyze(study(3, 60, (2, 3), step=1))
    trace = result.averages[0].trace(2001, "fpf")
    mean = result.tables["means"]["estimate"][0]
    assert np.trapezoid(trace["tpf"], trace["fpf"]) == pytest.approx(mean, abs=1e-4)
    assert result.averages[0].area == pytest.approx(mean)
    assert result.averages[0].at_tpf(trace["tpf"][500])["fpf"] == pytest.approx(0.25)
