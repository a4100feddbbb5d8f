import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu, norm

from rocktui.engine.analysis import analyze
from rocktui.engine.errors import InputError
from rocktui.engine.planning.scenario import DESIGNS
from rocktui.engine.planning.simulate import populations, simulate


def areas(study):
    negatives, positives = (study.ratings[..., study.truth == value] for value in (0, 1))
    wins = mannwhitneyu(positives, negatives, axis=-1, method="asymptotic").statistic
    return wins / (negatives.shape[-1] * positives.shape[-1])


def test_a_seed_fixes_the_study_and_it_is_marked_as_simulated():
    first, again, other = (simulate(seed=seed) for seed in (3, 3, 4))
    assert np.array_equal(first.ratings, again.ratings)
    assert not np.array_equal(first.ratings, other.ratings)
    assert first.source.notes[0].code == "simulated"
    assert "simulated" in first.treatments[0]


def test_one_reader_gives_the_binormal_population_asked_for():
    options = {"aucs": [0.7, 0.9], "slopes": [0.5, 1.5], "negatives": 10**5, "positives": 10**5}
    study = simulate(correlation=0.4, **options)
    assert areas(study)[:, 0] == pytest.approx([0.7, 0.9], abs=0.004)
    negatives, positives = (study.ratings[:, 0, study.truth == value] for value in (0, 1))
    truths = populations(**options)
    assert negatives.std(1) / positives.std(1) == pytest.approx([0.5, 1.5], rel=0.01)
    assert [truth.b for truth in truths] == [0.5, 1.5]
    a = (positives.mean(1) - negatives.mean(1)) / positives.std(1)
    assert a == pytest.approx([truth.a for truth in truths], abs=0.02)
    for ratings in (negatives, positives):
        assert np.corrcoef(ratings)[0, 1] == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize("scale", [None, 4])
def test_the_mean_over_random_readers_has_the_population_area(scale):
    options = {"aucs": 0.85, "slopes": 0.7, "reader_count": 4000, "rating_scale": scale}
    options |= {"reader_variance": 0.2, "interaction_variance": 0.1, "reader_correlation": 0}
    (truth,) = populations(**options)
    assert truth.auc == pytest.approx(0.85)
    assert (truth.empirical_auc < 0.84) == bool(scale)
    assert areas(simulate(**options)).mean() == pytest.approx(truth.empirical_auc, abs=0.005)


def test_the_population_curve_is_the_vertical_mean_of_the_readers():
    options = {"slopes": 0.7, "reader_count": 2000, "reader_variance": 0.4, "negatives": 500}
    study = simulate(reader_correlation=0, **options)
    (truth,) = populations(**options)
    cutoffs = np.quantile(study.ratings[0, :, :500], 0.8, axis=1, keepdims=True)
    expected = norm.cdf(truth.a + truth.b * norm.ppf(0.2))
    assert (study.ratings[0, :, 500:] > cutoffs).mean() == pytest.approx(expected, abs=0.015)


def test_ratings_fall_between_the_population_thresholds():
    options = {"rating_scale": 5, "negatives": 10**5, "positives": 10**5}
    study, (truth,) = simulate(**options), populations(**options)
    for value, shares in enumerate([truth.fpf, truth.tpf]):
        ratings = study.ratings[0, 0, study.truth == value]
        assert [(ratings > k).mean() for k in range(1, 5)] == pytest.approx(shares, abs=0.005)
    assert (truth.fpf + truth.tpf) / 2 == pytest.approx([0.8, 0.6, 0.4, 0.2], abs=1e-3)


def test_the_three_roe_metz_correlations():
    study = simulate(
        aucs=[0.8, 0.8],
        reader_count=2,
        negatives=10**5,
        correlation=0.3,
        reader_correlation=0.2,
        cross_correlation=0.1,
    )
    matrix = np.corrcoef(study.ratings[..., study.truth == 0].reshape(4, -1))
    assert matrix[0] == pytest.approx([1, 0.2, 0.3, 0.1], abs=0.01)


@pytest.mark.parametrize(
    ("design", "readers", "cases", "across_treatments", "across_readers"),
    [
        ("paired", 4, 30, 30, [30, 30]),
        ("partly-paired", 4, 45, 15, [30, 30]),
        ("unpaired", 4, 60, 0, [30, 30]),
        ("cases-within-readers", 4, 120, 30, [0, 0]),
        ("readers-within-treatments", 8, 30, 0, [30, 30]),
        ("split-plot", 4, 60, 30, [30, 0]),
    ],
)
def test_who_reads_what(design, readers, cases, across_treatments, across_readers):
    study = simulate(aucs=[0.8, 0.7], reader_count=4, negatives=20, positives=10, design=design)
    read = study.read
    assert read.shape == (2, readers, cases)
    assert (read[0, 0] & read[1, 0]).sum() == across_treatments
    assert [(read[0, 0] & read[0, other]).sum() for other in (1, 3)] == across_readers


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(DESIGNS), st.integers(1, 9), st.integers(1, 9), st.integers(1, 4), st.data())
def test_every_curve_has_the_cases_asked_for(design, negatives, positives, size, data):
    study = simulate(
        aucs=[0.6, 0.7, 0.8],
        reader_count=2,
        design=design,
        negatives=negatives,
        positives=positives,
        shared=data.draw(st.floats(0, 1)),
        cluster_size=size,
        mixed_clusters=data.draw(st.booleans()),
    )
    curves = study.read[study.read.any(-1)]
    assert len(curves) == 6
    assert (curves @ study.truth == positives).all()
    assert (curves @ (1 - study.truth) == negatives).all()
    if size > 1:
        assert set(np.bincount(study.clusters)) <= set(range(1, size + 1))


def test_cases_of_one_patient_are_correlated():
    study = simulate(negatives=10**5, cluster_size=2, cluster_correlation=0.6)
    pairs = study.ratings[0, 0, np.argsort(study.clusters)][: 10**5].reshape(-1, 2)
    assert np.corrcoef(pairs.T)[0, 1] == pytest.approx(0.6, abs=0.01)
    assert pairs.std() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("mixed", [False, True])
def test_a_patient_holds_both_classes_only_on_request(mixed):
    study = simulate(cluster_size=2, mixed_clusters=mixed)
    assert (np.bincount(study.clusters, study.truth) == 1).any() == mixed


def test_readings_go_missing_at_the_rate_asked_for():
    study = simulate(aucs=[0.8, 0.8], reader_count=5, negatives=2000, unread=0.2)
    assert study.read.mean() == pytest.approx(0.8, abs=0.01)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"aucs": 1}, "--auc"),
        ({"aucs": float("nan")}, "--auc"),
        ({"slopes": [1, 2]}, "--slope"),
        ({"design": "unpaired"}, "two treatments"),
        ({"design": "split-plot"}, "several readers"),
        ({"design": "split-plot", "reader_count": 5}, "divides"),
        ({"cross_correlation": 0.55}, "from 0.1 to 0.5"),
        ({"negatives": 10**7, "reader_count": 100}, "at most"),
    ],
)
def test_impossible_scenarios_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        simulate(**options)


@pytest.mark.parametrize("scale", [None, 5])
def test_marks_have_the_afroc_area_asked_for(scale):
    options = {"negatives": 20000, "positives": 20000, "rating_scale": scale}
    study, (truth,) = simulate(localization="froc", **options), populations(**options)
    afroc, auc = analyze(study, indices=["afroc", "auc"], uncertainty="none").tables["estimates"][
        "estimate"
    ]
    assert afroc == pytest.approx(truth.empirical_auc, abs=0.006)
    assert auc > afroc
    assert np.isneginf(study.marks.lesion_ratings).any() == bool(scale)


def test_a_lesion_is_located_when_it_outranks_the_normal_sites():
    study = simulate(aucs=0.7, positives=20000, localization="lroc")
    assert study.located[0, 0, study.truth == 1].mean() == pytest.approx(0.7, abs=0.01)
    assert not study.located[0, 0, study.truth == 0].any()
