from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from definitions import arrays, codes, in_design, study

import rocktui
from rocktui import InputError, Settings, Study, analyze
from rocktui.engine.availability import availability, resolve
from rocktui.engine.catalog import MODELS, UNCERTAINTIES
from rocktui.engine.citations import CITATIONS

PAIRED = study(11, 120, (2,), step=1)
DESIGNS = {
    "single": PAIRED.select(["1"]),
    "unpaired": in_design(PAIRED, lambda t, r, case: case // 60 == t),
    "partly paired": in_design(PAIRED, lambda t, r, case: case % 5 != t),
    "paired": PAIRED,
    "clustered": replace(PAIRED, clusters=np.arange(120) // 3),
    "readers": study(12, 120, (2, 3), step=1),
}
INDICES = [
    "auc",
    "pauc-fpf:0:0.3",
    "pauc-tpf:0.7:1",
    "tpf-at-fpf:0.2",
    "fpf-at-tpf:0.8",
    "utility:1",
    "sensitivity:1",
    "specificity:1",
]


@pytest.mark.parametrize(("design", "model"), list(product(DESIGNS, MODELS)))
def test_every_combination_gives_a_finite_result_or_its_reason(design, model):
    subject = DESIGNS[design]
    for method in ["auto", *UNCERTAINTIES]:
        settings, usable = Settings(model=model, uncertainty=method, replicates=40), []
        for index in INDICES:
            reasons = availability(subject, replace(settings, indices=(index,)))
            reason = reasons["model"][model] or reasons["uncertainty"][method]
            if reason:
                with pytest.raises(InputError) as refusal:
                    analyze(subject, settings, indices=[index])
                assert reason in str(refusal.value)
            else:
                usable.append(index)
        if usable:
            result = analyze(subject, settings, indices=usable)
            figures = ["estimate"] if method == "none" else ["estimate", "se", "lower", "upper"]
            compared = design != "single" and "no-comparisons" not in codes(result)
            for name, column in product(["estimates", "differences"][: 1 + compared], figures):
                assert np.isfinite(result.tables[name][column]).all(), (method, name, column)


@pytest.mark.parametrize(
    ("design", "model", "expected"),
    [
        ("paired", "empirical", ["delong", "bootstrap", "bootstrap"]),
        ("clustered", "empirical", ["delong", "bootstrap", "bootstrap"]),
        ("readers", "empirical", ["jackknife", "jackknife", "bootstrap"]),
        ("single", "binormal", ["information"] * 3),
        ("unpaired", "proper", ["information"] * 3),
        ("paired", "binormal", ["jackknife"] * 3),
        ("readers", "proper", ["jackknife"] * 3),
    ],
)
def test_what_auto_picks(design, model, expected):
    settings = Settings(model=model, indices=("auc", "pauc-fpf:0:0.2", "tpf-at-fpf:0.2"))
    assert list(resolve(DESIGNS[design], settings).values()) == expected


def test_information_on_paired_data_compares_nothing_and_says_so():
    result = analyze(PAIRED, model="binormal", uncertainty="information")
    assert "differences" not in result.tables
    assert "no-comparisons" in codes(result)


def test_clustered_fits_give_no_errors_that_assume_independence():
    assert np.isnan(analyze(DESIGNS["clustered"], model="binormal").tables["fits"]["se_a"]).all()


@pytest.mark.parametrize("model", ["empirical", "binormal", "proper"])
def test_a_monotone_transform_changes_nothing(model):
    truth, ratings = arrays(1, 80, (2,), step=0.25)
    settings = Settings(model=model, indices=("auc", "tpf-at-fpf:0.2"), replicates=100)
    plain = analyze(Study.from_arrays(truth, ratings), settings)
    turned = analyze(Study.from_arrays(truth, -np.exp(ratings), smaller=["1", "2"]), settings)
    for name in ["estimates", "differences"]:
        assert list(map(str, plain.tables[name].rows())) == list(
            map(str, turned.tables[name].rows())
        )


@pytest.mark.parametrize(
    "keywords",
    [
        {"model": "spline"}, {"level": 95}, {"replicates": 1.5}, {"seed": -1}, {"margin": -0.1},
        {"colour": "red"}, {"categories": 5}, {"mrmc": "dbm"}, {"fixed": "cases"},
        {"standalone": "1"},
    ],
)  # fmt: skip
def test_a_bad_option_is_named(keywords):
    with pytest.raises(InputError, match=next(iter(keywords))):
        analyze(PAIRED, **keywords)


def test_settings_print_as_arguments():
    settings = Settings(model="Proper", indices="auc", contrasts=[[1, -1]], unpaired=True)
    assert " ".join(settings.arguments()) == "--model proper --index auc --unpaired --contrast 1,-1"


def test_methods_cite_known_sources():
    text = " ".join(analyze(DESIGNS["readers"], model="proper").methods)
    assert {"Metz 1999", "Hillis 2007"} <= {label for label in CITATIONS if label in text}


def test_models_side_by_side():
    table = rocktui.compare_models(DESIGNS["single"]).tables["models"]
    fits = analyze(DESIGNS["single"], model="proper").tables["fits"]
    assert table["model"].tolist() == [name for name in MODELS if name != "swensson"]
    assert table.where(model="proper")["log_likelihood"] == fits["log_likelihood"]
    assert np.ptp(table["auc"]) < 0.04


def test_labroc5_merges_to_the_count_asked_for():
    whole, merged = (
        analyze(study(2, 600), model="binormal", categories=k).tables for k in [None, 12]
    )
    assert merged["fits"]["categories"] == 12 < whole["fits"]["categories"]
    assert merged["estimates"]["estimate"] == pytest.approx(
        whole["estimates"]["estimate"], abs=0.01
    )
