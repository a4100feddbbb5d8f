"""Coverage of the default intervals and size of the default tests, against plain Wald ones.

    python benchmarks/calibration.py [--trials 2000] [--seed 0] [--only TEXT] [--cells FILE.csv]

A cell is one scenario, index and measure. Results do not depend on the number of cores. A run
that is given an existing FILE.csv adds only the scenarios that it lacks, so give each seed a file
of its own.
"""

import argparse
import csv
import os
import sys
import zlib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor, as_completed

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from calibration_scenarios import COEFFICIENTS, REPLICATES, scenarios
from scipy import stats

import rocktui
from rocktui.engine.indices import parse

LEAST_COVERAGE, MOST_SIZE = 0.93, 0.065
FIELDS = ["group", "scenario", "index", "measure", "trials", "default", "wald"]


def outcomes(result, text, truth):
    """For each measure, whether each trial went right by default, and by Wald's formula."""
    tables, several = result.tables, "means" in result.tables

    def wald_covers(table, true):
        df = np.nan_to_num(table["df"], nan=1e9) if several else 1e9
        return abs(table["estimate"] - true) <= stats.t.ppf(0.975, df) * table["se"]

    each = tables["means" if several else "estimates"].where(index=text)
    true = np.resize(truth, each.size)
    defined = ~np.isnan(each["estimate"])
    covers = (each["lower"] <= true + 1e-9) & (true - 1e-9 <= each["upper"])
    if not all(np.isclose(truth, chance_value(text))):
        yield "estimate", covers[defined], wald_covers(each, true)[defined]
    elif not np.isnan(each["p"]).all():
        yield "chance test", ~(each["p"] < 0.05), wald_covers(each, true) | ~(each["se"] > 0)
    if "subgroup_differences" in tables:
        pairs = tables["subgroup_differences"]
        yield "subgroup test", ~(pairs["p"] < 0.05), wald_covers(pairs, 0)
    for term in tables["regression"]["term"] if text.startswith("adjusted") else []:
        row, true = tables["regression"].where(term=term), COEFFICIENTS.get(term, 0)
        yield (
            f"ROC-GLM {term}",
            (row["lower"] <= true) & (true <= row["upper"]),
            wald_covers(row, true),
        )
    if "differences" in tables:
        pairs = tables["differences"].where(index=text)
        if pairs.size > 1:
            first, second = pairs["first"].astype(int), pairs["second"].astype(int)
            pairs = pairs.take((first % 2 == 0) & (second == first + 1))
        gap = truth[0] - truth[1]
        if gap == 0:
            yield (
                "difference test",
                ~(pairs["p"] < 0.05),
                wald_covers(pairs, 0) | ~(pairs["se"] > 0),
            )
        else:
            pairs = pairs.take(~np.isnan(pairs["estimate"]))
            covers = (pairs["lower"] <= gap) & (gap <= pairs["upper"])
            yield "difference", covers, wald_covers(pairs, gap)


def chance_value(text):
    index = parse(text.removeprefix("adjusted-"), rocktui.Study.from_arrays([0, 1], [0, 1]))
    return index.low if index.maximum else index.chance


def measure(scenario, trials, seed):
    rng = np.random.default_rng(zlib.crc32(f"{scenario.group} {scenario.label}".encode(), seed))
    truths, tallies, done = {}, defaultdict(list), 0
    while done < trials:
        try:
            result = rocktui.analyze(
                scenario.study(rng), replicates=REPLICATES, seed=done, **scenario.settings
            )
        except rocktui.InputError:
            continue  # Refused, as when no case was verified at some rating: nothing to judge.
        done += scenario.batch
        for text in dict.fromkeys(result.tables["estimates"]["index"].tolist()):
            truths[text] = truths.get(text) or list(scenario.truth(text))
            for name, *right in outcomes(result, text, truths[text]):
                tallies[text, name].append(right)
    cells = []
    for (text, name), parts in tallies.items():
        right = np.hstack(parts)
        rates = 1 - right.mean(axis=1) if "test" in name else right.mean(axis=1)
        values = [scenario.group, scenario.label, text, name, right.shape[1], *rates.round(4)]
        cells.append(dict(zip(FIELDS, values, strict=True)))
    return cells


def misses(cell, column="default"):
    """Beyond the goal by more than two Monte Carlo standard errors."""
    goal = MOST_SIZE if "test" in cell["measure"] else LEAST_COVERAGE
    slack = 2 * np.sqrt(goal * (1 - goal) / cell["trials"])
    return cell[column] > goal + slack if "test" in cell["measure"] else cell[column] < goal - slack


def report(cells):
    for tests, worst, title in [(False, min, "Coverage"), (True, max, "Size")]:
        chosen = [cell for cell in cells if ("test" in cell["measure"]) == tests]
        print(f"| {title} | Cells | Worst | Median | Misses | Wald: worst | median | misses |")
        print("|---|" + "--:|" * 7)
        for group in [*dict.fromkeys(cell["group"] for cell in chosen), "all"]:
            rows = [cell for cell in chosen if group in ("all", cell["group"])]
            words = [group, len(rows)]
            for column in ["default", "wald"] if rows else []:
                values = [cell[column] for cell in rows]
                words += [f"{worst(values):.1%}", f"{np.median(values):.1%}"]
                words.append(sum(misses(cell, column) for cell in rows))
            print("|", " | ".join(map(str, words)), "|")
        print()
    print("| Cell that misses | Index | Measure | Default | Wald |\n|---|---|---|--:|--:|")
    for cell in filter(misses, cells):
        print(
            "| {group}: {scenario} | `{index}` | {measure} | {default:.1%} | {wald:.1%} |".format(
                **cell
            )
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="the scenarios whose name has this text")
    parser.add_argument("--cells", default=os.devnull, help="keep every cell in this CSV file")
    options = parser.parse_args()
    chosen = [each for each in scenarios() if options.only in f"{each.group}: {each.label}"]
    with ProcessPoolExecutor() as pool, open(options.cells, "a+", newline="") as file:
        file.seek(0)
        numbers = {"trials": int, "default": float, "wald": float}
        cells = [
            row | {k: kind(row[k]) for k, kind in numbers.items()} for row in csv.DictReader(file)
        ]
        have = {(cell["group"], cell["scenario"]) for cell in cells}
        writer = csv.DictWriter(file, FIELDS, lineterminator="\n")
        if not cells:
            writer.writeheader()
        jobs = [
            pool.submit(measure, s, options.trials, options.seed)
            for s in chosen
            if (s.group, s.label) not in have
        ]
        for done, job in enumerate(as_completed(jobs), 1):
            print(f"{done} of {len(jobs)} scenarios", file=sys.stderr)
            writer.writerows(job.result())
            file.flush()
            cells += job.result()
    report(cells)
    return any(map(misses, cells))


if __name__ == "__main__":
    sys.exit(main())
