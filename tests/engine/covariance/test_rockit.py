import numpy as np
import pytest
from definitions import arrays, codes, errors_of, study
from scipy import special

from rocktui import Study, analyze

ROCKIT = {"model": "binormal", "uncertainty": "rockit", "interval": "wald"}


def test_its_errors_agree_with_the_jackknife():
    subject = study(1, 800, (2,), step=1, unread=0.15)
    joint = analyze(subject, **ROCKIT)
    assert errors_of(joint) == pytest.approx(
        errors_of(analyze(subject, model="binormal")), rel=0.07
    )
    [row] = joint.tables["correlations"].rows()
    assert [row["r_negatives"], row["r_positives"]] == pytest.approx([0.5, 0.5], abs=0.1)
    assert joint.tables["tests"]["name"].tolist() == ["equal", "bivariate"]


def test_unpaired_it_is_the_separate_fits_with_a_probit_test_of_tpf():
    truth, ratings = arrays(2, 200, (2,), step=1)
    subject, index = Study.from_arrays(truth, ratings.clip(-1, 2)), ["tpf-at-fpf:0.1"]
    joint = analyze(subject, unpaired=True, indices=index, **ROCKIT).tables
    alone = analyze(subject, unpaired=True, indices=index, model="binormal").tables["estimates"]
    assert joint["estimates"]["se"] == pytest.approx(alone["se"], rel=1e-3)
    deviates = special.ndtri(alone["estimate"])
    errors = alone["se"] * np.sqrt(2 * np.pi) * np.exp(deviates**2 / 2)
    z = np.diff(deviates) / np.hypot(*errors)
    assert joint["differences"]["p"] == pytest.approx(2 * special.ndtr(-abs(z)), rel=1e-3)


def test_three_treatments_are_fitted_pair_by_pair():
    subject = study(3, 150, (3,), step=1)
    result, last = analyze(subject, **ROCKIT), analyze(subject.select("23"), **ROCKIT).tables
    assert result.tables["differences"]["se"][2] == last["differences"]["se"][0]
    assert result.tables["tests"].where(first="2", second="3")["p"] == last["tests"]["p"][1]
    assert result.tables["correlations"].size == 3
    assert "pairwise" in codes(result)
    tests = analyze(subject, indices=["auc", "tpf-at-fpf:0.1"], **ROCKIT).tables["tests"]
    assert tests["name"].tolist() == ["bivariate"] * 3
