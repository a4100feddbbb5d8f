"""Time and peak memory of every analysis in Python, at growing numbers of simulated cases.

    python benchmarks/scaling.py [TEXT]     the jobs whose name contains TEXT

Each figure comes from a process of its own, on fresh data. Memory includes the input and NumPy.
A bootstrap has 200 replicates here, a tenth of the default.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np

import rocktui

SIZES = [200, 20_000, 200_000, 2_000_000]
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
    "Contaminated fit": (ONE, {"model": "contaminated"}, 2e5),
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


def measure(name, cases):
    make, settings, _ = JOBS[name]
    rocktui.analyze(make(200), replicates=20, **settings)
    study = make(cases)
    start = time.perf_counter()
    rocktui.analyze(study, replicates=200, **settings)
    seconds = time.perf_counter() - start
    return f"{seconds:.3g} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB"


def main():
    print("| Cases |", " | ".join(f"{size:,}" for size in SIZES), "|\n|---|" + "--:|" * len(SIZES))
    for name, (_, _, most) in JOBS.items():
        if "".join(sys.argv[1:]) in name:
            with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
                cells = [pool.submit(measure, name, n).result() if n <= most else "" for n in SIZES]
            print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
