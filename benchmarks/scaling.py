"""Time and peak memory of every analysis, through Python, the command line and the screens.

    python benchmarks/scaling.py [TEXT]     the jobs whose name contains TEXT

Each figure comes from a process of its own, on fresh simulated data. Python is timed on a study in
memory; the others start the program and read a CSV file. A bootstrap has 200 replicates here, a
tenth of the default.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from dataclasses import replace
from functools import partial

import files
import numpy as np
from screens import time_to_results

import rocktui

rng = np.random.default_rng()


def simulated(treatments=2, **scenario):
    def make(cases):
        halves = {"negatives": cases // 2, "positives": cases // 2}
        return rocktui.simulate(
            aucs=[0.8] * treatments, slopes=[0.8], seed=rng.integers(2**31), **halves, **scenario
        )

    return make


def with_truth(scale, classes=None):
    def make(cases):
        truth = rng.integers(classes, size=cases) if classes else rng.normal(size=cases)
        if scale == "nominal":
            ratings = {str(k): rng.normal(truth == k) for k in range(classes)}
        else:
            ratings = rng.normal(truth[:, None], size=(cases, 2))
        return rocktui.Study.from_arrays(truth, ratings, truth_scale=scale)

    return make


def changed(**columns):
    def make(cases):
        study = simulated(1)(cases)
        return replace(study, **{name: column(study.truth) for name, column in columns.items()})

    return make


def site(truth):
    return rng.choice(["a", "b", "c"], len(truth))


ONE, TWO = simulated(1), simulated()
READERS = simulated(reader_count=20)
# name: the study, the settings, and the most cases at which it is timed
JOBS = {
    "DeLong, paired": (TWO, {}, 2e6),
    "DeLong, partly paired": (simulated(design="partly-paired"), {}, 2e6),
    "DeLong, clustered": (simulated(cluster_size=4, mixed_clusters=True), {}, 2e6),
    "Gallas, paired": (TWO, {"uncertainty": "gallas"}, 2e6),
    "Jackknife, partial area": (
        TWO,
        {"uncertainty": "jackknife", "indices": "pauc-fpf:0:0.2"},
        2e6,
    ),
    "Bootstrap, TPF at FPF": (TWO, {"indices": "tpf-at-fpf:0.1"}, 2e5),
    "Binormal fit": (ONE, {"model": "binormal"}, 2e6),
    "Proper fit": (ONE, {"model": "proper"}, 2e6),
    "Proper fits, paired": (TWO, {"model": "proper"}, 2e6),
    "Normal fits, paired": (TWO, {"model": "normal"}, 2e6),
    "Contaminated fit": (ONE, {"model": "contaminated"}, 2e6),
    "Bigamma fit": (ONE, {"model": "bigamma"}, 2e5),
    "Bayesian fit": (ONE, {"model": "bayesian"}, 2e6),
    "Swensson fit": (simulated(1, localization="lroc"), {"model": "swensson"}, 2e5),
    "ROCKIT": (TWO, {"model": "binormal", "uncertainty": "rockit"}, 2e6),
    "20 readers": (READERS, {}, 2e5),
    "50 readers": (simulated(reader_count=50), {}, 2e4),
    "20 readers, one-shot": (READERS, {"mrmc": "gallas"}, 2e4),
    "20 readers, wAFROC": (simulated(reader_count=20, localization="froc"), {}, 2e5),
    "Ordinal truth": (with_truth("ordinal", 5), {}, 2e6),
    "Continuous truth": (with_truth("continuous"), {}, 2e6),
    "Nominal truth": (with_truth("nominal", 3), {}, 2e6),
    "Verification bias": (
        changed(truth=lambda t: np.where(rng.random(len(t)) < 0.6, t, np.nan)),
        {"unverified": "correct"},
        2e5,
    ),
    "Time-dependent": (changed(time=lambda t: rng.exponential(2 - t)), {"horizons": 1}, 2e5),
    "Subgroups": (changed(subgroups=site), {}, 2e6),
    "Covariates": (
        changed(covariates=lambda t: {"site": site(t), "age": rng.normal(t)}),
        {},
        2e5,
    ),
}


# Other work on a paired study: the call in Python, and the command's words after the file.
OTHERS = {
    "Inspect": (rocktui.inspect, ["inspect"]),
    "Cutoff report": (
        lambda study: rocktui.cutoffs(study, replicates=200),
        ["cutoffs", "--replicates", "200"],
    ),
    "Models side by side": (rocktui.compare_models, ["analyze", "--compare-models"]),
    "HTML report": (
        lambda study: rocktui.save(rocktui.analyze(study), "report.html", force=True),
        ["analyze", "--output", "report.html", "--force"],
    ),
    "Convert": (
        lambda study: rocktui.write(study, "study.rockit", force=True),
        ["convert", "study.rockit", "--force"],
    ),
}
JOBS |= {name: (TWO, {}, 2e5 if "Models" in name else 2e6) for name in OTHERS}
FILE = "simulated.csv"


def in_python(name, cases):
    make, keywords, _ = JOBS[name]
    work = (
        OTHERS[name][0] if name in OTHERS else partial(rocktui.analyze, replicates=200, **keywords)
    )
    work(make(200))
    study = make(cases)
    start = time.perf_counter()
    work(study)
    figures = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    rocktui.write(study, FILE, force=True)
    return figures


def measure(name, cases):
    """Seconds and peak MB through each interface."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        figures = [pool.submit(in_python, name, cases).result()]
    options = rocktui.Settings(replicates=200, **JOBS[name][1]).arguments()
    command, *words = OTHERS[name][1] if name in OTHERS else ["analyze", *options]
    figures.append(files.measure(["-m", "rocktui", command, FILE, *words], 1)[::2])
    return figures if name in OTHERS else [*figures, time_to_results([FILE, *words])]


def main():
    print("| Seconds | 200 cases | 20,000 | Most cases | Seconds there | Peak MB there |")
    print("|---|" + "--:|" * 5)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, (_, _, most) in JOBS.items():
            if "".join(sys.argv[1:]) in name:
                sizes = dict.fromkeys([200, 20_000, int(most)])
                runs = [measure(name, n) for n in sizes]
                cells = [" / ".join(f"{float(f'{s:.2g}'):g}" for s, _ in run) for run in runs]
                memory = " / ".join(f"{mb:,.0f}" for _, mb in runs[-1])
                row = [name, *cells[:2], f"{most:,.0f}", cells[-1], memory]
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
