from dataclasses import replace

import numpy as np
import pytest
from definitions import (
    arrays,
    codes,
    errors_from,
    errors_of,
    in_design,
    jackknife_covariance,
    study,
)

from rocktui import InputError, Study, analyze
from rocktui.engine.covariance import bootstrap, deletion


@pytest.mark.parametrize("index", ["auc", "pauc-fpf:0.1:0.45", "pauc-tpf:0.5:0.9", "specificity:1"])
@pytest.mark.parametrize("step", [None, 1])
@pytest.mark.parametrize("clusters", [None, np.arange(30) // 3], ids=["cases", "clusters"])
def test_empirical_jackknife_equals_leaving_each_unit_out(index, step, clusters):
    subject = replace(study(2, 30, (2,), step), clusters=clusters)
    result = analyze(subject, indices=[index], uncertainty="jackknife")
    expected = jackknife_covariance(subject, indices=[index])
    assert errors_of(result) == pytest.approx(errors_from(expected))


@pytest.mark.parametrize("model", ["binormal", "proper", "normal"])
@pytest.mark.parametrize("clusters", [None, np.arange(60) // 3], ids=["cases", "clusters"])
def test_fitted_jackknife_equals_refitting(model, clusters):
    subject = replace(study(3, 60, (2,), step=1), clusters=clusters)
    result = analyze(subject, model=model, uncertainty="jackknife")
    expected = jackknife_covariance(subject, model=model)
    assert errors_of(result) == pytest.approx(errors_from(expected), rel=1e-3)


@pytest.mark.parametrize(
    ("model", "index"),
    [("binormal", "auc"), ("proper", "tpf-at-fpf:0.2"), ("empirical", "pauc-fpf:0:0.3")],
)
def test_first_order_jackknife_is_close_and_says_so(model, index, monkeypatch):
    # As many cases as it takes, on a continuous scale, for the first-order form to be used.
    subject = replace(study(4, 1600, (2,), step=0.25), clusters=np.arange(1600) // 4)
    settings = {"model": model, "indices": [index], "uncertainty": "jackknife"}
    exact = analyze(subject, **settings)
    monkeypatch.setattr(deletion, "MAX_REFITTED_CELLS", 0)
    linear = analyze(subject, **settings)
    assert errors_of(linear) == pytest.approx(errors_of(exact), rel=0.02)
    assert codes(linear) - codes(exact) == {"linear-jackknife"}


def test_jackknife_is_refused_where_it_is_inconsistent():
    with pytest.raises(InputError, match=r"inconsistent.*bootstrap"):
        analyze(study(1), indices=["tpf-at-fpf:0.1"], uncertainty="jackknife")


@pytest.mark.parametrize(
    "subject",
    [
        study(5, 400, (2,)),
        study(5, 400, (2,), step=1.5),
        study(5, 400, (3,), unread=0.2),
        in_design(study(5, 400, (2,)), lambda t, r, case: case % 2 == t),
        replace(
            study(5, 200, (2,)).select(cases=np.arange(600) // 3), clusters=np.arange(600) // 3
        ),
    ],
    ids=["continuous", "rated", "scattered", "unpaired", "clustered"],
)
def test_bootstrap_agrees_with_delong(subject):
    resampled = analyze(subject, uncertainty="bootstrap", replicates=4000)
    assert errors_of(resampled) == pytest.approx(errors_of(analyze(subject)), rel=0.05)


def test_cases_alone_in_their_pattern_still_vary():
    subject = study(6, 60, (12,), unread=0.3)
    resampled = analyze(subject, uncertainty="bootstrap").tables["estimates"]["se"]
    assert resampled == pytest.approx(analyze(subject).tables["estimates"]["se"], rel=0.12)


def test_bootstrap_repeats_for_a_seed_whatever_the_threads_and_row_order(monkeypatch):
    truth, ratings = arrays(7, 900, (2,), step=0.1, unread=0.05)
    order = np.random.default_rng(0).permutation(900)

    def errors(rows, seed):
        subject = Study.from_arrays(truth[rows], ratings[rows])
        return errors_of(analyze(subject, uncertainty="bootstrap", seed=seed)).tolist()

    first = errors(slice(None), 3)
    monkeypatch.setattr(bootstrap, "_MOST_THREADS", 1)
    assert errors(order, 3) == first != errors(order, 4)


def test_bootstrap_reports_progress_and_can_be_cancelled():
    seen = []

    def progress(stage, done):
        seen.append(done)
        if done > 0.2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyze(study(1, 3000), uncertainty="bootstrap", progress=progress)
    assert seen == sorted(seen)
    assert len(seen) > 3
    assert seen[-1] < 0.5


def test_failed_replicates_are_counted():
    truth = np.arange(30) >= 26
    subject = Study.from_arrays(truth, arrays(1, 30)[1], clusters=np.arange(30) // 2)
    [note] = [
        n for n in analyze(subject, uncertainty="bootstrap").notes if n.code == "failed-replicates"
    ]
    # Both clusters with a positive are missed with probability (13/15)^15.
    assert int(note.message.split()[1]) / 2000 == pytest.approx((13 / 15) ** 15, abs=0.02)
