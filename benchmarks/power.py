"""Formula power against simulated power.

    OPENBLAS_NUM_THREADS=1 python benchmarks/power.py [TRIALS [TEXT]]

Each cell is sized by a formula for a power of 0.8, then simulated at that size and analysed by
rocktui's defaults. A row gives the simulated power and each formula's at the same size. TEXT keeps
the cells whose name holds it. The output is the Markdown table of docs/planning.md.
"""

import os
import sys
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from rocktui.engine.analysis import analyze
from rocktui.engine.curves.gaussian import binormal_area
from rocktui.engine.planning.simulate import populations, simulate
from rocktui.engine.planning.size import size

GOAL = 0.03
INDICES = {"auc": "auc", "pauc": "pauc-fpf:0:0.2", "sensitivity": "tpf-at-fpf:0.1"}


def value(kind, auc, slope):
    """The index of the binormal curve with this area."""
    (truth,) = populations(aucs=auc, slopes=slope)
    if kind == "pauc":
        return float(binormal_area(ndtri(0.2), truth.a, truth.b))
    return auc if kind == "auc" else float(ndtr(truth.a + truth.b * ndtri(0.1)))


def curve_cells():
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


def run_curves(kind, curves, pair, options, trials):
    slope = options.get("slope", 1)
    expected, other = (value(kind, auc, slope) for auc in pair)
    plan = options | {kind: expected, "null" if curves == "one" else "versus": other}
    (row,) = size(kind, variance="empirical", **plan).tables["size"].rows()
    formulas = size(kind, positives=row["positives"], **plan).tables["formulas"]
    simulated = size(
        "simulated",
        aucs=pair[:1] if curves == "one" else pair,
        slopes=slope,
        negatives=row["negatives"],
        positives=row["positives"],
        design="unpaired" if options.get("unpaired") else "paired",
        null=other if curves == "one" else None,
        indices=INDICES[kind],
        replicates=200,
        trials=trials,
        **{key: options.get(key) for key in ("correlation", "margin", "cluster_size")},
    )
    powers = dict(zip(formulas["variance"], formulas["power"], strict=True))
    cases = f"{row['negatives']} + {row['positives']}"
    return cases, simulated, powers["empirical"], powers["obuchowski"]


def reader_cells():
    low = {"correlation": 0.3, "reader_correlation": 0.2, "cross_correlation": 0.1}
    for (name, correlations), (variance, readers) in product(
        [("high", {}), ("low", low)], [(0.0055, 5), (0.0055, 10), (0.03, 12)]
    ):
        spread = {"reader_variance": variance, "interaction_variance": variance}
        effect = 0.08 if name == "high" else 0.06
        scenario = correlations | spread | {"aucs": (0.8 + effect, 0.8)}
        yield f"{name} correlation, reader variance {variance}", scenario, readers, {}
    scenario = {"aucs": (0.85, 0.85), "reader_variance": 0.0055, "interaction_variance": 0.0055}
    yield "high correlation, margin 0.05", scenario, 8, {"margin": 0.05}


def run_readers(scenario, readers, options, trials):
    """The components are the means over many large pilots, so the formula alone is on trial."""
    pilots = [
        analyze(simulate(reader_count=20, negatives=200, positives=200, seed=seed, **scenario))
        for seed in range(100)
    ]
    names = pilots[0].tables["components"]["name"]
    means = np.mean([pilot.tables["components"]["value"] for pilot in pilots], axis=0)
    parts = dict(zip(names, means, strict=True))
    plan = options | {f"r{i}": parts[f"cov{i}"] / parts["error"] for i in (1, 2, 3)}
    plan |= {"error": parts["error"], "interaction": parts["treatment-reader"], "pilot_cases": 400}
    plan |= {"effect": scenario["aucs"][0] - scenario["aucs"][1], "reader_count": readers}
    half = (size("readers", **plan).tables["size"]["cases"][0] + 1) // 2
    formula = size("readers", cases=2 * half, **plan).tables["size"]["power"][0]
    sizes = {"negatives": half, "positives": half, "reader_count": readers}
    simulated = size("simulated", trials=trials, **scenario, **sizes, **options)
    return f"{half} + {half}", simulated, formula, None


def cells():
    for kind, curves, pair, options in curve_cells():
        words = [f"{key.replace('_', ' ')} {x}".removesuffix(" True") for key, x in options.items()]
        name = ", ".join([kind, f"{curves}: {pair[0]} against {pair[1]}", *words])
        yield name, run_curves, (kind, curves, pair, options)
    for name, scenario, readers, options in reader_cells():
        yield f"{readers} readers, {name}", run_readers, (scenario, readers, options)


def main(trials=2000, text=""):
    os.nice(10)
    print("| Plan | Negatives + positives | Simulated | Formula | `obuchowski` |")
    print("|---|--:|--:|--:|--:|")
    gaps = []
    for name, run, arguments in cells():
        if text in name:
            cases, result, *formulas = run(*arguments, int(trials))
            simulated = result.tables["size"]["power"][0]
            shown = [
                "" if power is None else f"{power:.3f}" + " *" * int(abs(power - simulated) > GOAL)
                for power in formulas
            ]
            print(f"| {name} | {cases} | {simulated:.3f} | {' | '.join(shown)} |", flush=True)
            gaps.append(abs(formulas[0] - simulated))
    print(
        f"\nFormula: {sum(gap <= GOAL for gap in gaps)} of {len(gaps)} cells within {GOAL}; "
        f"median gap {np.median(gaps):.3f}, largest {max(gaps):.3f}. * marks a larger gap."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
