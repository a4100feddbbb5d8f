"""The engine beside scikit-learn and pROC, in one run and on the same simulated cases.

Needs scikit-learn, and Rscript with pROC (Debian's r-cran-proc, or conda-forge's r-proc). pROC is
timed inside R, so neither R's start-up nor the reading of the data counts against it.
"""

import subprocess
import tempfile
import timeit
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import rocktui

R_SCRIPT = """
suppressMessages(library(pROC))
d <- matrix(readBin(commandArgs(TRUE)[1], "double", 1e8), ncol = 3)
curve <- function(k) roc(d[, 1], d[, k], levels = 0:1, direction = "<")
times <- replicate(3, system.time(value <<- {job})[["elapsed"]])
cat(min(times), sprintf("%.15g", value))
"""


def timed(work):
    return min(timeit.repeat(work, number=1, repeat=5)), float(work())


def in_r(job, truth, ratings):
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "data"), Path(folder, "job.R")
        np.vstack([truth, ratings.T]).tofile(data)
        script.write_text(R_SCRIPT.format(job=job))
        run = subprocess.run(["Rscript", script, data], capture_output=True, text=True, check=True)
    return tuple(map(float, run.stdout.split()))


def sample(cases):
    rng = np.random.default_rng()
    truth = rng.permutation(cases) % 2
    return truth, rng.normal(size=(cases, 1)) + rng.normal(size=(cases, 2)) + 1.5 * truth[:, None]


def figure(truth, ratings, table, column, **settings):
    def work():
        study = rocktui.Study.from_arrays(truth, ratings)
        return rocktui.analyze(study, interval="wald", **settings).tables[table][column][0]

    return timed(work)


def row(job, peer, ours, theirs):
    print(
        f"| {job} | {ours[0] * 1e3:,.0f} ms | {peer} | {theirs[0] * 1e3:,.0f} ms "
        f"| {theirs[0] / ours[0]:.0f}× | {abs(ours[1] - theirs[1]):.0e} |"
    )


def main():
    print(
        "| Job | rocktui | Peer | Its time | Ratio | Answers differ by |\n|---|--:|---|--:|--:|--:|"
    )
    truth, ratings = sample(10**6)
    first = ratings[:, 0].copy()
    ours, job = timed(lambda: rocktui.auc(truth, first)), "Area, 1,000,000 cases"
    row(job, "scikit-learn", ours, timed(lambda: roc_auc_score(truth, first)))
    row(job, "pROC", ours, in_r("curve(2)$auc", truth, ratings))
    for cases in [10**5, 10**6]:
        data = sample(cases)
        theirs = in_r("roc.test(curve(2), curve(3))$p.value", *data)
        row(
            f"Paired DeLong test, {cases:,} cases",
            "pROC",
            figure(*data, "differences", "p"),
            theirs,
        )
    truth, ratings = sample(10**4)
    ours = figure(truth, ratings[:, 0], "estimates", "se", uncertainty="bootstrap")
    theirs = in_r('sqrt(var(curve(2), method = "bootstrap", boot.n = 2000))', truth, ratings)
    row("Bootstrap SE, 2,000 × 10,000 cases", "pROC", ours, theirs)


if __name__ == "__main__":
    main()
