import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from rocktui.engine.analysis import analyze
from rocktui.engine.errors import InputError
from rocktui.engine.planning.simulate import simulate
from rocktui.engine.planning.size import size

# The Van Dyke study's components by the jackknife, as Hillis (2007) and RJafroc print them.
ERROR = 0.00080228827
VAN_DYKE = {"interaction": 0.00020040252, "error": ERROR, "pilot_cases": 114, "effect": 0.05}
VAN_DYKE |= {"r1": 0.00034661371 / ERROR, "r2": 0.00034407483 / ERROR, "r3": 0.00023902837 / ERROR}
PILOT = {"aucs": [0.85, 0.8], "reader_count": 5, "negatives": 60, "positives": 30}


def row(**options):
    (only,) = size("readers", **options).tables["size"].rows()
    return only


@pytest.mark.parametrize(
    ("effect", "readers", "cases", "power"), [(0.05, 10, 119, 0.80226433), (0.07, 8, 62, 0.8034864)]
)
def test_sizes_agree_with_rjafroc(effect, readers, cases, power):
    options = VAN_DYKE | {"effect": effect}
    found = row(reader_count=readers, **options)
    assert (found["cases"], found["power"]) == (cases, pytest.approx(power, abs=1e-6))
    assert row(cases=cases, **options)["readers"] == readers


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(2, 40), st.integers(10, 3000), st.floats(0.001, 0.2), st.floats(0, 0.3))
def test_power_is_that_of_the_noncentral_distributions(r, c, d, h):
    options = {"interaction": 2e-4, "error": 1e-3, "pilot_cases": 100, "reader_count": r}
    options |= {"r1": 0.4, "r2": 0.2 + h, "r3": 0.2, "cases": c, "effect": d}
    square, shared = 0.1 / c * (0.6 - h), 0.1 / c * r * h
    total = 2e-4 + square + shared
    df = (r - 1) * (total / (2e-4 + square)) ** 2
    expected = {
        "neither": stats.ncf.sf(stats.f.isf(0.05, 1, df), 1, df, r * d**2 / 2 / total),
        "readers": stats.ncx2.sf(stats.chi2.isf(0.05, 1), 1, r * d**2 / 2 / (square + shared)),
        "cases": stats.ncf.sf(
            stats.f.isf(0.05, 1, r - 1), 1, r - 1, r * d**2 / (4e-4 + 2 * square)
        ),
    }
    for fixed, power in expected.items():
        assert row(fixed=fixed, **options)["power"] == pytest.approx(power, abs=1e-7)
    inferior = stats.nct.sf(stats.t.isf(0.025, df), df, (0.05 - d) * np.sqrt(r / 2 / total))
    found = row(**options | {"effect": -d, "margin": 0.05})["power"]
    assert found == pytest.approx(inferior, abs=1e-7)


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        ({}, {}),
        ({"rating_scale": 6}, {"model": "binormal", "indices": "pauc-fpf:0:0.3"}),
        ({"localization": "froc"}, {}),
        ({"localization": "lroc"}, {"indices": "lroc-area"}),
        ({"design": "unpaired"}, {}),
        ({"design": "cases-within-readers"}, {}),
    ],
)
def test_a_plan_of_the_pilots_own_size_has_the_pilots_error_and_df(scenario, options):
    pilot = simulate(**PILOT, **scenario, interaction_variance=0.2)
    (seen,) = analyze(pilot, interval="wald", **options).tables["differences"].rows()
    critical = stats.f.isf(0.05, 1, seen["df"])
    power = stats.ncf.sf(critical, 1, seen["df"], (0.1 / seen["se"]) ** 2)
    found = row(pilot=pilot, effect=0.1, reader_count=5, cases=90, **options)
    assert found["power"] == pytest.approx(power, abs=1e-8)
    assert (found["positives"], found["negatives"]) == (30, 60)


def test_a_negative_interaction_counts_as_none_with_a_note_and_can_be_overridden():
    pilots = (simulate(**PILOT, interaction_variance=0, seed=seed) for seed in range(20))
    pilot = next(
        each
        for each in pilots
        if analyze(each).tables["components"].where(name="treatment-reader")["value"][0] < -1e-4
    )
    plain, cautious = (
        size("readers", pilot=pilot, effect=0.05, reader_count=10, interaction=value)
        for value in (None, 3e-4)
    )
    assert plain.tables["components"]["value"][0] == 0
    assert "no-interaction" in [note.code for note in plain.notes]
    assert cautious.tables["size"]["cases"][0] > plain.tables["size"]["cases"][0]


def test_with_neither_given_the_answer_is_the_table_of_readers_against_cases():
    table = size("readers", **VAN_DYKE).tables["size"]
    assert table.where(readers=10)["cases"][0] == 119
    assert np.isnan(table.where(readers=2)["cases"][0])
    for each in table.take(np.isfinite(table["cases"])).rows():
        fewer = row(reader_count=each["readers"], cases=each["cases"] - 1, **VAN_DYKE)
        assert fewer["power"] < 0.8 <= each["power"]


@pytest.mark.parametrize("given", [{"reader_count": 2}, {"cases": 20}])
def test_an_unreachable_power_is_said_to_be_so_with_what_would_reach_it(given):
    result = size("readers", **VAN_DYKE, **given)
    assert np.isnan(result.tables["size"]["power"][0])
    (message,) = (note.message for note in result.notes if note.code == "unreachable")
    readers, _, _, cases = message.partition("It takes ")[2].replace(",", "").split()[:4]
    assert row(reader_count=readers, cases=cases, **VAN_DYKE)["power"] >= 0.8


def test_no_effect_is_out_of_reach_for_any_study():
    result = size("readers", **VAN_DYKE | {"effect": 0}, reader_count=5, cases=100)
    assert result.tables["size"]["power"][0] == pytest.approx(0.05)
    assert "larger --effect" in result.notes[0].message


def test_a_conjectured_auc_gives_the_error_of_an_empirical_area():
    result = size("readers", effect=0.05, auc=0.85, ratio=3, interaction=0, r1=0.4)
    areas = simulate(
        aucs=0.85, reader_count=3000, negatives=75, positives=25, reader_correlation=0,
        reader_variance=0, interaction_variance=0,
    ).ratings[0]  # fmt: skip
    observed = np.var((areas[:, 75:, None] > areas[:, None, :75]).mean(axis=(1, 2)))
    error = result.tables["components"].where(name="error")["value"][0]
    assert error == pytest.approx(observed, rel=0.07)


@pytest.mark.parametrize(
    ("scenario", "options", "words"),
    [
        (None, {}, "--pilot FILE"),
        (None, {"interaction": 0, "r1": 0.4, "error": 0.001}, "needs --pilot-cases"),
        (None, {"interaction": 0, "r1": 0.8, "r2": 0.5, "r3": 0.1, "auc": 0.8}, "below 1"),
        (None, {"interaction": 0, "r1": 0.4, "auc": 0.8, "indices": "afroc"}, "give --error"),
        ({"reader_count": 1}, {}, "two of each"),
        ({"design": "readers-within-treatments"}, {}, "size simulated"),
        ({"design": "split-plot", "reader_count": 4}, {}, "split-plot"),
        ({}, {"r1": 0.4}, "the pilot gives that"),
        ({}, {"uncertainty": "none"}, "undefined"),
        ({}, {"indices": ["auc", "tpf-at-fpf:0.1"]}, "one index"),
        ({"aucs": [0.8, 0.8], "correlation": 1, "interaction_variance": 0}, {}, "no variance"),
    ],
)
def test_what_cannot_be_planned_is_refused_with_a_remedy(scenario, options, words):
    pilot = None if scenario is None else simulate(**PILOT | scenario)
    with pytest.raises(InputError, match=words):
        size("readers", pilot=pilot, effect=0.05, **options)
