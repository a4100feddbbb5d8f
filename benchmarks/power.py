"""Formula power against simulated power.

    OPENBLAS_NUM_THREADS=1 python benchmarks/power.py [TEXT [SCALE]]

Each plan is sized by its formula, then simulated at that size and analysed by rocktui's defaults.
TEXT keeps the plans whose name holds it, and SCALE multiplies the trials. The output is the
Markdown tables of docs/planning.md.
"""

import sys
import zlib
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from rocktui import analyze, size
from rocktui.engine.curves.gaussian import binormal_area
from rocktui.engine.planning.scenario import Scenario
from rocktui.engine.planning.simulate import draw, populations, simulate

GOAL = 0.03
TRIALS = {"auc": 10_000, "pauc": 4000, "sensitivity": 4000, "readers": 3000, "fit": 2000}
BATCH = 20
"""One reader's trials are analysed so many at a time, as treatments with independent ratings."""


def curve_plans():
    """The kind of plan, the AUCs of its two hypotheses or curves, and its other options."""
    for pair, ratio in product([(0.65, 0.5), (0.8, 0.5), (0.8, 0.7), (0.95, 0.9)], [1, 4]):
        yield "auc", "one", pair, {"ratio": ratio}
    yield "auc", "one", (0.85, 0.75), {"slope": 0.5}
    yield "auc", "one", (0.7, 0.8), {}
    for pair, r in product([(0.75, 0.65), (0.85, 0.75), (0.95, 0.9)], [0.3, 0.7]):
        yield "auc", "two", pair, {"correlation": r}
    yield "auc", "two", (0.85, 0.75), {"ratio": 4, "slope": 0.5}
    yield "auc", "two", (0.85, 0.75), {"unpaired": True}
    yield "auc", "two", (0.85, 0.85), {"margin": 0.05}
    yield "auc", "one", (0.8, 0.7), {"cluster_size": 3}
    yield "auc", "two", (0.85, 0.75), {"cluster_size": 3}
    for kind in ("pauc", "sensitivity"):
        yield kind, "one", (0.85, 0.75), {}
        yield kind, "one", (0.9, 0.8), {"ratio": 4}
        yield kind, "two", (0.85, 0.75), {}
        yield kind, "two", (0.9, 0.8), {"unpaired": True}


# Chosen before any was simulated, and not used to shape the formulas.
HELD_OUT = [
    ("auc", "one", (0.97, 0.92), {"ratio": 2, "power": 0.9}),
    ("auc", "one", (0.88, 0.7), {"ratio": 9}),
    ("auc", "one", (0.75, 0.6), {"ratio": 0.5, "slope": 0.7, "power": 0.6}),
    ("auc", "one", (0.92, 0.85), {"cluster_size": 4, "cluster_correlation": 0.5}),
    ("auc", "two", (0.97, 0.92), {"correlation": 0.6, "ratio": 2}),
    ("auc", "two", (0.7, 0.82), {"correlation": 0.85, "power": 0.9}),
    ("auc", "two", (0.93, 0.92), {"margin": 0.04, "slope": 0.7}),
    ("auc", "two", (0.94, 0.82), {"unpaired": True, "ratio": 3, "alpha": 0.01}),
    ("pauc", "one", (0.93, 0.85), {"to_fpf": 0.1, "ratio": 2}),
    ("pauc", "one", (0.8, 0.65), {"to_fpf": 0.3, "slope": 0.7, "power": 0.9}),
    ("pauc", "two", (0.92, 0.82), {"to_fpf": 0.4, "correlation": 0.7}),
    ("sensitivity", "one", (0.92, 0.8), {"fpf": 0.2}),
    ("sensitivity", "one", (0.88, 0.75), {"fpf": 0.05, "ratio": 3, "cluster_size": 2}),
    ("sensitivity", "two", (0.9, 0.76), {"fpf": 0.15, "slope": 0.7, "ratio": 2}),
]


def value(kind, auc, options):
    """The index, as `analyze` spells it, and its value on the binormal curve with this area."""
    (truth,) = populations(aucs=auc, slopes=options.get("slope", 1))
    if kind == "pauc":
        fpf = options.get("to_fpf", 0.2)
        return f"pauc-fpf:0:{fpf}", float(binormal_area(ndtri(fpf), truth.a, truth.b))
    if kind == "sensitivity":
        fpf = options.get("fpf", 0.1)
        return f"tpf-at-fpf:{fpf}", float(ndtr(truth.a + truth.b * ndtri(fpf)))
    return "auc", auc


def batch(scenario, random):
    """Independent studies side by side. Sorting by patient gives them all the same clusters."""
    studies = [draw(scenario, random) for _ in range(BATCH)]
    orders = [slice(None) if s.clusters is None else s.clusters.argsort() for s in studies]
    ratings = np.concatenate([s.ratings[..., at] for s, at in zip(studies, orders, strict=True)])
    clusters = None if studies[0].clusters is None else np.sort(studies[0].clusters)
    names = tuple(map(str, range(len(ratings))))
    return replace(studies[0], ratings=ratings, treatments=names, clusters=clusters)


def rejections(scenario, null, trials, seed, **settings):
    """The share of trials in which one curve's interval leaves out `null`, or two curves differ."""
    random, found = np.random.default_rng(seed), []
    for number in range(trials // BATCH):
        result = analyze(batch(scenario, random), seed=number, replicates=200, **settings)
        table = result.tables["estimates"]
        if len(scenario.aucs) == 2:
            table = result.tables["differences"]
            first, second = table["first"].astype(int), table["second"].astype(int)
            table = table.take((first % 2 == 0) & (second == first + 1))
        found.append((table["lower"] > null) | ((table["upper"] < null) & (null >= 0)))
    return np.mean(found)


def run_curves(kind, curves, pair, options, trials, seed, variance="empirical", **analysis):
    (index, expected), (_, other) = (value(kind, auc, options) for auc in pair)
    plan = options | {kind: expected, "null" if curves == "one" else "versus": other}
    (row,) = size(kind, variance=variance, **plan).tables["size"].rows()
    formulas = size(kind, positives=row["positives"], **plan).tables["formulas"]
    shared = ("correlation", "cluster_size", "cluster_correlation")
    scenario = Scenario.of(
        aucs=pair[:1] if curves == "one" else pair,
        slopes=options.get("slope"),
        negatives=row["negatives"],
        positives=row["positives"],
        design="unpaired" if options.get("unpaired") else "paired",
        rating_scale=analysis.pop("rating_scale", None),
        **{key: options.get(key) for key in shared},
    )
    null = other if curves == "one" else -options.get("margin", 0)
    level = 1 - options.get("alpha", 0.05)
    simulated = rejections(scenario, null, trials, seed, indices=index, level=level, **analysis)
    return f"{row['negatives']} + {row['positives']}", simulated, *formulas["power"][:2]


def run_fit(*arguments):
    """Sized by Obuchowski's formula, and analysed as it assumes: a binormal fit to five ratings."""
    return run_curves(
        *arguments, "obuchowski", rating_scale=5, model="binormal", uncertainty="information"
    )


def reader_plans():
    low = {"correlation": 0.3, "reader_correlation": 0.2, "cross_correlation": 0.1}
    for (name, correlations), (variance, readers) in product(
        [("high", {}), ("low", low)], [(0.0055, 5), (0.0055, 10), (0.03, 12)]
    ):
        aucs = (0.88 if name == "high" else 0.86, 0.8)
        yield f"{name} correlation", correlations | {"aucs": aucs}, variance, readers, {}
    yield "margin 0.05", {"aucs": (0.85, 0.85)}, 0.0055, 8, {"margin": 0.05}


HELD_OUT_READERS = [
    ("0.78 against 0.7", {"aucs": (0.78, 0.7)}, 0.011, 6, {}),
    ("0.95 against 0.89", {"aucs": (0.95, 0.89)}, 0.011, 7, {}),
]


@cache
def conjectures(scenario):
    """The mean components of many large pilots, so that the formula alone is on trial."""
    pilots = (simulate(scenario, seed=seed) for seed in range(200))
    tables = [analyze(pilot).tables["components"] for pilot in pilots]
    parts = dict(zip(tables[0]["name"], np.mean([t["value"] for t in tables], axis=0), strict=True))
    plan = {f"r{i}": parts[f"cov{i}"] / parts["error"] for i in (1, 2, 3)}
    return plan | {"error": parts["error"], "interaction": parts["treatment-reader"]}


def run_readers(scenario, variance, readers, options, trials, seed):
    scenario = scenario | {"reader_variance": variance, "interaction_variance": variance}
    plan = conjectures(Scenario.of(reader_count=20, negatives=200, positives=200, **scenario))
    plan = plan | options | {"pilot_cases": 400, "reader_count": readers}
    plan["effect"] = scenario["aucs"][0] - scenario["aucs"][1]
    half = (size("readers", **plan).tables["size"]["cases"][0] + 1) // 2
    formula = size("readers", cases=2 * half, **plan).tables["size"]["power"][0]
    sizes = {"negatives": half, "positives": half, "reader_count": readers}
    simulated = size(
        "simulated", trials=trials, seed=seed, workers=1, **scenario, **sizes, **options
    )
    return f"{half} + {half}", simulated.tables["size"]["power"][0], formula


def plans():
    """Each one's name, the key to its trials, the function that runs it, and its arguments."""

    def name(kind, curves, pair, options):
        words = [f"{key.replace('_', ' ')} {x}".removesuffix(" True") for key, x in options.items()]
        return ", ".join([kind, f"{curves}: {pair[0]} against {pair[1]}", *words])

    for mark, curves, readers in [
        ("", curve_plans(), reader_plans()),
        ("† ", HELD_OUT, HELD_OUT_READERS),
    ]:
        for plan in curves:
            yield mark + name(*plan), plan[0], run_curves, plan
        for title, *plan in readers:
            label = f"{mark}{plan[2]} readers, {title}, reader variance {plan[1]}"
            yield label, "readers", run_readers, plan
    for pair, ratio in product([(0.65, 0.5), (0.8, 0.5), (0.8, 0.7), (0.95, 0.9)], [1, 4]):
        plan = "auc", "one", pair, {"ratio": ratio}
        yield f"fitted {name(*plan)}", "fit", run_fit, plan


def main(text="", scale=1):
    print("| Plan | Negatives + positives | Simulated | Formula | `obuchowski` |")
    print("|---|--:|--:|--:|--:|")
    for name, key, run, arguments in plans():
        if text in name:
            trials, seed = round(TRIALS[key] * float(scale)), zlib.crc32(name.encode())
            cases, simulated, *formulas = run(*arguments, trials, seed)
            shown = [f"{x:.3f}" + " *" * int(abs(x - simulated) > GOAL) for x in formulas] + [""]
            print(f"| {name} | {cases} | {simulated:.3f} | {' | '.join(shown[:2])} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
