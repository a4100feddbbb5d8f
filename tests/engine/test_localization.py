from dataclasses import replace

import numpy as np
import pytest
from definitions import arrays, errors_from, errors_of, jackknife_covariance, psi
from scipy import special

from rocktui import Study, analyze
from rocktui.engine.study import Marks


def free_response(seed, cases=30, readers=1, step=0.5):
    rng = np.random.default_rng(seed)
    truth = np.arange(cases) % 2
    lesion_case = np.repeat(np.arange(cases), truth * rng.integers(1, 4, cases))
    weight = rng.random(len(lesion_case))
    weight /= np.bincount(lesion_case, weight)[lesion_case]
    lesions = np.round(rng.normal(1.5, 1, (2, readers, len(weight))) / step)
    lesions[rng.random(lesions.shape) < 0.2] = -np.inf
    count = 2 * readers * cases
    curve, case = rng.integers(0, 2 * readers, count), rng.integers(0, cases, count)
    marks = Marks(
        lesion_case, weight, lesions, curve, case, np.round(rng.normal(size=count) / step)
    )
    highest = np.full((2 * readers, cases), -np.inf)
    np.maximum.at(highest, (curve, case), marks.false_rating)
    np.maximum.at(highest.T, lesion_case, lesions.reshape(2 * readers, -1).T)
    names = tuple(map(str, range(readers)))
    return Study(truth * 1.0, highest.reshape(2, readers, -1), ("A", "B"), names, marks=marks)


def first(subject, index, **settings):
    return analyze(subject, indices=[index], **settings).tables["estimates"]["estimate"][0]


def test_afroc_areas_match_their_definitions():
    subject = free_response(1)
    marks = subject.marks
    scores = psi(subject.ratings[0, 0, subject.truth == 0], marks.lesion_ratings[0, 0]).mean(axis=0)
    assert first(subject, "afroc") == pytest.approx(scores.mean())
    assert first(subject, "wafroc") == pytest.approx(scores @ marks.lesion_weight / 15)
    assert analyze(subject).tables["estimates"]["index"][0] == "wafroc"


def test_froc_points_and_sensitivity_at_false_marks():
    subject = free_response(2, step=1e-6)
    false = subject.marks.false_rating[subject.marks.false_curve == 0]
    lesions = subject.marks.lesion_ratings[0, 0]
    result = analyze(subject, indices=["froc-at:0.25", "froc-at:50", "froc-mean:0.25:50"])
    at_quarter, found = np.mean(lesions > np.sort(false)[-8]), np.mean(lesions > -np.inf)
    assert result.tables["estimates"].where(treatment="A")["estimate"] == pytest.approx(
        [at_quarter, found, (at_quarter + found) / 2]
    )
    points = result.curves[0].points()
    cutoffs = points["cutoff"][1:, None]
    assert points["fpf"][1:] == pytest.approx((false >= cutoffs).sum(axis=1) / 30)
    assert points["tpf"][1:] == pytest.approx((lesions >= cutoffs).mean(axis=1))
    assert points["tpf"][-1] == pytest.approx(found)


@pytest.mark.parametrize("index", ["afroc", "wafroc"])
@pytest.mark.parametrize("model", ["empirical", "binormal"])
def test_the_jackknife_leaves_out_whole_cases(index, model):
    subject = free_response(3, 40)
    result = analyze(subject, indices=[index], model=model, uncertainty="jackknife")
    expected = jackknife_covariance(subject, indices=[index], model=model)
    assert errors_of(result) == pytest.approx(errors_from(expected), rel=1e-4)


@pytest.mark.parametrize("index", ["afroc", "wafroc"])
def test_all_covariance_methods_agree(index):
    subject = free_response(4, 400)
    delong, *others = (
        errors_of(analyze(subject, indices=[index], uncertainty=method))
        for method in ["delong", "jackknife", "bootstrap"]
    )
    assert np.array(others) == pytest.approx(np.array([delong, delong]), rel=0.05)


def test_froc_bootstrap_matches_the_spread_over_studies():
    values = [
        first(free_response(seed, 200), "froc-at:0.3", uncertainty="none") for seed in range(150)
    ]
    se = analyze(free_response(0, 200), indices=["froc-at:0.3"]).tables["estimates"]["se"]
    assert se.mean() == pytest.approx(np.std(values), rel=0.2)


def test_binormal_afroc_fit_recovers_its_parameters():
    rng, subject = np.random.default_rng(5), free_response(5, 6000)
    lesions = rng.normal(1.2 / 0.8, 1 / 0.8, subject.marks.lesion_ratings.shape)
    highest = rng.normal(size=subject.ratings.shape)
    lesions[lesions < -0.5], highest[highest < -0.5] = -np.inf, -np.inf
    subject = replace(
        subject, ratings=highest, marks=subject.marks._replace(lesion_ratings=lesions)
    )
    tables = analyze(subject, indices=["afroc"], model="binormal").tables
    assert np.array([tables["fits"]["a"], tables["fits"]["b"]]).mean(axis=1) == pytest.approx(
        [1.2, 0.8], abs=0.05
    )
    assert tables["estimates"]["estimate"] == pytest.approx(
        special.ndtr(1.2 / 1.64**0.5), abs=0.015
    )


def test_lroc():
    truth, ratings = arrays(6, 60, step=1)
    ratings[:4] = -np.inf
    located = np.random.default_rng(6).random(60) < 0.7
    subject = Study.from_arrays(truth, ratings, located=located)
    expected = (psi(ratings[truth == 0], ratings[truth == 1]) * located[truth == 1]).mean()
    assert first(subject, "lroc-area") == pytest.approx(expected)
    assert first(subject, "pcl-at-fpf:1") == pytest.approx(located[truth == 1].mean())
    curve = analyze(subject, indices=["lroc-area"]).curves[0]
    assert curve.points()["tpf"][-1] == pytest.approx(curve.trace()["tpf"][-1])
    assert curve.trace()["tpf"][-1] == pytest.approx(located[truth == 1].mean())


def test_subgroups_of_marks_are_those_of_the_subsets():
    subject = replace(free_response(7, 40, readers=2), subgroups=np.repeat(["x", "y"], 20))
    table = analyze(subject).tables["subgroups"].where(subgroup="y")
    alone = analyze(replace(subject.select(cases=np.arange(20, 40)), subgroups=None))
    assert table["estimate"] == pytest.approx(alone.tables["estimates"]["estimate"])
