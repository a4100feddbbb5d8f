"""Coverage of the cutoff report's intervals, and the size of its tests.

    OPENBLAS_NUM_THREADS=1 python benchmarks/cutoff_calibration.py [TRIALS [PART ...]]

The parts are enumerated, sampled, paired and best. A cell is one population, design and measure.
The output is the Markdown table of docs/cutoffs.md, and then every cell that misses the goal.
"""

import sys
from collections import defaultdict
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri
from scipy.stats import binom

from rocktui import CutoffSettings, Study
from rocktui.engine.cutoffs.criteria import criteria
from rocktui.engine.cutoffs.limits import limits
from rocktui.engine.cutoffs.measures import PROPORTIONS, Cells
from rocktui.engine.cutoffs.paired import compare
from rocktui.engine.cutoffs.sweep import Sweep

LEAST_COVERAGE, MOST_SIZE = 0.93, 0.065
AUCS = [0.6, 0.8, 0.95]
SIZES = [(20, 20), (25, 25), (50, 50), (180, 20), (100, 100), (450, 50), (500, 500)]
# Patients, their mean number of cases, the prevalence, and whether a patient's truths may differ.
COHORTS = [(50, 1, 0.5, 0), (200, 1, 0.1, 0), (200, 1, 0.5, 0), (1000, 1, 0.5, 0)]
CLUSTERED = [(25, 4, 0.5, 1), (50, 3, 0.5, 0), (100, 4, 0.1, 1), (200, 3, 0.5, 0)]
ASKED = [
    {},
    *({"cost_ratio": r} for r in (1 / 9, 3, 9)),
    {"sensitivity": 0.9},
    {"specificity": 0.95},
]
GROUPS = {
    "sensitivity": "Sensitivity, specificity",
    "specificity": "Sensitivity, specificity",
    "ppv": "PPV, NPV",
    "npv": "PPV, NPV",
    "lr_positive": "Likelihood ratios",
    "lr_negative": "Likelihood ratios",
    "youden": "Youden's index",
    "odds_ratio": "Odds ratio",
}


def shift(auc, slope=1):
    """The positives' mean, where negatives are standard normal and positives have SD 1/slope."""
    return ndtri(auc) * np.hypot(1, 1 / slope)


def true_values(auc, cutoff, prevalence):
    tpf, fpf = ndtr(shift(auc) - cutoff), ndtr(-cutoff)
    cells = np.array([tpf, fpf, 1 - tpf, 1 - fpf]) * np.tile([prevalence, 1 - prevalence], 2)
    return {name: (hits @ cells) / (of @ cells) for name, (hits, of) in PROPORTIONS.items()} | {
        "lr_positive": tpf / fpf,
        "lr_negative": (1 - tpf) / (1 - fpf),
        "youden": tpf - fpf,
        "odds_ratio": tpf * (1 - fpf) / (fpf * (1 - tpf)),
    }


def points():
    """Each AUC at a sensitivity of 0.9, at its middle, and at a specificity of 0.95."""
    return [(a, c) for a in AUCS for c in (shift(a) - ndtri(0.9), shift(a) / 2, ndtri(0.95))]


def coverage(lower, upper, true, chance=1.0):
    """Among the samples that have an interval."""
    return np.average((lower <= true) & (true <= upper), weights=chance * ~np.isnan(lower))


def enumerated(trials, random):
    """Every 2×2 table of two fixed classes, with its probability."""
    for negatives, positives in SIZES:
        tp, fp = np.indices((positives + 1, negatives + 1)).reshape(2, -1)
        found = Cells(np.array([tp, fp, positives - tp, negatives - fp]), None, 0.025).measures(0.1)
        for auc, cutoff in points():
            true = true_values(auc, cutoff, 0.1)
            chance = np.outer(
                binom.pmf(range(positives + 1), positives, true["sensitivity"]),
                binom.pmf(range(negatives + 1), negatives, 1 - true["specificity"]),
            ).ravel()
            for name, (_, *ends) in found.items():
                group = GROUPS[name].replace("NPV", "NPV with `--pretest`")
                cell = f"{name}, {negatives}+{positives}, AUC {auc}, cutoff {cutoff:.2f}"
                yield group, cell, coverage(*ends, true[name], chance)


def cohort(random, trials, patients, size, prevalence, mixed, tests=1):
    """Each case's patient and, in each trial, its truth and a standard normal noise per test.

    Patients have 1 to 2·size − 1 cases. The noise correlates 0.5 within a patient and across tests.
    """
    patient = np.arange(patients).repeat(np.resize(np.arange(1, 2 * size), patients))
    truth = random.random((trials, patient.size)) < prevalence
    noise = random.normal(size=(tests + 1, *truth.shape))
    noise = (noise + random.normal(size=(tests + 1, trials, patients))[..., patient]) / 2
    return patient, truth if mixed else truth[:, patient], noise[0] + noise[1:]


def sampled(trials, random):
    """Cohorts, in which the number of positives varies too."""
    for design in COHORTS + CLUSTERED:
        patient, truth, (noise,) = cohort(random, trials, *design)
        clustered, starts = design in CLUSTERED, np.unique(patient, return_index=True)[1]
        for auc, cutoff in points():
            cell = 2 * (noise + shift(auc) * truth < cutoff) + ~truth
            each = np.add.reduceat(cell == np.arange(4)[:, None, None], starts, axis=2, dtype=float)
            products = np.einsum("itp,jtp->ijt", each, each) if clustered else None
            true = true_values(auc, cutoff, design[2])
            found = Cells(each.sum(axis=2), products, 0.025).measures(None, full=True)
            for name in true if clustered else list(PROPORTIONS)[2:]:
                group = GROUPS.get(name, "Accuracy and other shares") + ", clustered" * clustered
                label = f"{name}, {design}, AUC {auc}, cutoff {cutoff:.2f}"
                yield group, label, coverage(*found[name][1:], true[name])


def paired(trials, random):
    names = list(PROPORTIONS)[:4]
    pairs = [((0.8, 0.6), (0.8, 0.6)), ((0.95, 1.2), (0.95, 1.2)), ((0.6, 1.0), (0.6, 1.0))]
    pairs += [((0.9, 0.9), (0.8, 0.6)), ((0.95, 1.6), (0.7, 0.0))]
    for design, pair in product(COHORTS[:3] + CLUSTERED[:3], pairs):
        patient, truth, noise = cohort(random, trials, *design, tests=2)
        calls = np.stack([noise[i] + shift(a) * truth >= c for i, (a, c) in enumerate(pair)], 1)
        found = [
            [(row["lower"], row["upper"], row["p"]) for row in compare(*each, patient, names, 0.95)]
            for each in zip(truth, calls, strict=True)
        ]
        first, second = (true_values(*test, design[2]) for test in pair)
        for name, (lower, upper, p) in zip(names, np.transpose(found, (1, 2, 0)), strict=True):
            kind, cell = ", clustered" * (design in CLUSTERED), f"{name}, {design}, {pair}"
            true = first[name] - second[name]
            yield f"Paired differences{kind}", cell, coverage(lower, upper, true)
            if pair[0] == pair[1]:
                yield f"Size of paired tests{kind}", cell, np.mean(p < 0.05)


def covers(sweep, rule, true):
    """Only the two rows at the true cutoff decide this, so the search for limits tests no other."""
    row, picked = sweep.row(true), rule.best(sweep)

    def test(evidence, at, above):
        return rule.test(evidence, at, above) if at in (row - 1, row) else (at > row) == above

    lower, upper = limits(sweep, picked, test, 0.95) if picked.size else (np.nan, np.nan)
    return np.nan if np.isnan(lower) else lower <= true <= upper


def best(trials, random):
    """The true cutoff is the best of a fine grid, or of a rating scale's thresholds."""
    sizes = [(20, 20), (50, 50), (180, 20), (500, 500)]
    scenarios = [(size, auc, "continuous") for size in sizes for auc in AUCS]
    scenarios += product([(30, 30), (150, 150)], [0.8], ["slope 0.5", "rated", "clustered"])
    for size, auc, kind in scenarios:
        slope, truth = 0.5 if kind == "slope 0.5" else 1, np.repeat([0, 1], size)
        grid = np.r_[-99, -0.5:3:0.7] if kind == "rated" else np.linspace(-7, 9, 16001)
        patient = np.arange(truth.size) // (3 if kind == "clustered" else 1)
        noise = random.normal(0, 0.5**0.5, (2, trials, truth.size))
        ratings = (noise[0] + noise[1][:, patient]) / slope**truth + shift(auc, slope) * truth
        ratings = grid[grid.searchsorted(ratings) - 1] if kind == "rated" else ratings
        sweeps = [Sweep.of(Study.from_arrays(truth, x, clusters=patient), 0, 0) for x in ratings]
        # As counts of 10¹² cases, for the criteria that break ties by whole counts.
        population = [
            1e12 * x for x in (ndtr(slope * (shift(auc, slope) - grid)), ndtr(-grid), 1, 1)
        ]
        for asked in ASKED:
            for rule in criteria(sweeps[0], CutoffSettings(pretest=0.5, **asked), usual=not asked):
                true = grid[rule.score(*population).argmax()]
                cell = f"{asked}, {size}, AUC {auc}, {kind}"
                value = np.nanmean([covers(sweep, rule, true) for sweep in sweeps])
                yield f"Best cutoff: `{rule.name}`", cell, value


PARTS = {part.__name__: part for part in (enumerated, sampled, paired, best)}


def main(trials=2000, *parts):
    groups, misses = defaultdict(list), []
    for name in parts or PARTS:
        for group, cell, value in PARTS[name](int(trials), np.random.default_rng(2027)):
            groups[group].append(value)
            if value > MOST_SIZE if group.startswith("Size") else value < LEAST_COVERAGE:
                misses.append(f"{group}: {cell}: {value:.1%}")
    intervals = [each for group, each in groups.items() if not group.startswith("Size")]
    print("| | Cells | Lowest | Median | Highest |\n|---|--:|--:|--:|--:|")
    for group, values in (groups | {"All intervals": np.concatenate(intervals)}).items():
        figures = " | ".join(f"{x:.1%}" for x in np.quantile(values, [0, 0.5, 1]))
        print(f"| {group} | {len(values)} | {figures} |")
    print("", *misses or ["No cell misses."], sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
