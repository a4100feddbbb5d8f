"""Odd little studies under random settings give a result or an InputError, and nothing else."""

from contextlib import suppress

import numpy as np
import pytest

import rocktui
from rocktui import InputError, Settings, Study
from rocktui.engine.availability import availability
from rocktui.engine.catalog import INDICES


def odd_study(rng):
    cases, treatments, readers = rng.choice([2, 3, 5, 12, 40]), *rng.choice([1, 1, 2, 3], 2)
    scale = rng.choice(["binary"] * 6 + ["ordinal", "continuous", "nominal"])
    truth = rng.permutation(cases) % (2 if scale == "binary" else 3) * 1.0
    shape = cases, len(set(truth)) if scale == "nominal" else treatments, readers
    ratings = rng.normal(size=shape) + rng.choice([-1, 0, 1, 9]) * truth[:, None, None]
    ratings = np.round(ratings * rng.choice([0, 0.5, 1, 100]))
    for value in [np.nan, np.inf, -np.inf, 1e300]:
        ratings[rng.random(shape) < rng.choice([0, 0, 0, 0.2])] = value
    if rng.random() < 0.15:
        ratings[:, rng.integers(shape[1]), rng.integers(readers)] = np.nan
    truth[rng.random(cases) < rng.choice([0] * 5 + [0.2])] = np.nan
    extras = {
        "clusters": rng.integers(0, rng.integers(1, cases), cases),
        "subgroups": rng.choice(["x", "y"], cases),
        "covariates": {"z": rng.choice([["x", "y"], [1.0, 2.5]][rng.integers(2)], cases)},
        "time": rng.integers(0, 4, cases),
        "located": rng.random(shape) < rng.choice([0, 0.6, 1]),
    }
    chosen = {name: value for name, value in extras.items() if rng.random() < 0.15}
    names = [str(k) for k in range(shape[1])]
    return Study.from_arrays(truth, ratings, treatments=names, truth_scale=scale, **chosen)


def odd_settings(rng, study):
    settings = Settings(
        replicates=20,
        interval=rng.choice(["auto", "wald", "logit"]),
        unverified=rng.choice(["drop", "correct"]),
        horizons=[1] * (study.time is not None),
    )
    for name in ["model", "indices", "mrmc", "fixed", "uncertainty", "missing"]:
        usable = [key for key, why in availability(study, settings)[name].items() if not why]
        if usable and rng.random() < 0.5 and (value := rng.choice(usable)) != "bayesian":
            if name == "indices":
                edge = INDICES[value].example.replace("0.15", "0").replace("0.85", "1")
                value = f"{value}:{rng.choice([INDICES[value].example, edge])}".rstrip(":")
            settings = Settings.of(settings, **{name: value})
    others = {
        "unpaired": True,
        "margin": 0.1,
        "standalone": "1",
        "contrasts": "1,-1",
        "categories": 3,
    }
    return Settings.of(settings, **{k: v for k, v in others.items() if rng.random() < 0.07})


def exercise(seed):
    rng = np.random.default_rng(seed)
    with suppress(InputError):
        study = odd_study(rng)
        rocktui.inspect(study)
        result = rocktui.analyze(study, odd_settings(rng, study))
        for curve in [*result.curves[:1], *result.averages[:1]]:
            curve.points()
            for spacing in ["curve", "fpf", "tpf"]:
                curve.trace(5, spacing)
        for table in result.tables.values():
            assert len({len(column) for column in table.values()}) == 1
            if "p" in table:
                assert not ((table["p"] < 0) | (table["p"] > 1)).any()
        table = result.tables["estimates"]
        assert not (table["lower"] > table["estimate"] + 1e-9).any()
        assert not (table["upper"] < table["estimate"] - 1e-9).any()
        assert result.notes or not np.isnan(table["estimate"]).any()
        return True
    return False


@pytest.mark.parametrize("start", range(0, 200, 50))
def test_odd_studies(start):
    assert sum(map(exercise, range(start, start + 50))) > 15
