"""The 2×2 table at a cutoff, and every measure of it with its interval."""

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine.arrays import Array, Floats
from rocktui.engine.cutoffs.clusters import covariance, effective_size
from rocktui.engine.cutoffs.intervals import Estimate, clopper_pearson, difference, ratio
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.cutoffs.sweep import Sweep
from rocktui.engine.result import Table

# Each proportion's numerator and denominator, as weights on the cells (tp, fp, fn, tn).
PROPORTIONS = {
    "sensitivity": ((1, 0, 0, 0), (1, 0, 1, 0)),
    "specificity": ((0, 0, 0, 1), (0, 1, 0, 1)),
    "ppv": ((1, 0, 0, 0), (1, 1, 0, 0)),
    "npv": ((0, 0, 0, 1), (0, 0, 1, 1)),
    "accuracy": ((1, 0, 0, 1), (1, 1, 1, 1)),
    "detection_rate": ((1, 0, 0, 0), (1, 1, 1, 1)),
    "false_recall_rate": ((0, 1, 0, 0), (1, 1, 1, 1)),
    "true_negative_share": ((0, 0, 0, 1), (1, 1, 1, 1)),
}
TITLES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "lr_positive": "LR+",
    "lr_negative": "LR-",
    "youden": "Youden",
    "odds_ratio": "Odds ratio",
    "fpf": "FPF",
    "fnf": "FNF",
    "accuracy": "Accuracy",
    "detection_rate": "Detection rate",
    "false_recall_rate": "False recall rate",
    "true_negative_share": "True negative share",
}
# The measures that are percents on request.
PROBABILITIES = (*PROPORTIONS, "fpf", "fnf")


def measures(sweep: Sweep, rows: ArrayLike, settings: CutoffSettings, full: bool = False) -> Table:
    """The counts and measures of these rows, as fractions. Time and memory follow `rows` alone.

    `full` adds the complements `fpf` and `fnf`, and the shares of the whole sample.
    """
    at = np.atleast_1d(rows)
    tp, fp = sweep.tp[at], sweep.fp[at]
    cells = np.array([tp, fp, sweep.positives - tp, sweep.negatives - fp])
    products = sweep.cluster_sums.products(at) if sweep.cluster_sums else None
    tail = (1 - settings.level) / 2
    residuals = {}

    def proportion(name: str) -> Estimate:
        hits, among = (np.array(weights)[:, None] for weights in PROPORTIONS[name])
        cases = (among * cells).sum(axis=0)
        share = (hits * cells).sum(axis=0) / cases
        if products is not None:
            residuals[name] = residual = hits - share * among
            spread = np.maximum(covariance(products, residual, residual), 0)
            cases = effective_size(share, cases, spread, covariance(products, among, among), tail)
        return clopper_pearson(share, cases, tail)

    with np.errstate(all="ignore"):
        tpf, tnf = proportion("sensitivity"), proportion("specificity")
        fnf, fpf = tpf.complement(), tnf.complement()
        # Of TPF and FPF, and so of FNF and TNF. It is 0 unless clusters hold both classes.
        r: Floats | float = 0.0
        if products is not None:
            r = -_correlation(products, residuals["sensitivity"], residuals["specificity"])
        positive, negative = ratio(tpf, fpf, r), ratio(fnf, tnf, r)
        if settings.pretest is None:
            ppv, npv = proportion("ppv"), proportion("npv")
        else:
            ppv = Estimate(*(post_test(settings.pretest, each) for each in positive))
            npv = Estimate(*(post_test(settings.pretest, each) for each in negative)).complement()
        found = {
            "sensitivity": tpf,
            "specificity": tnf,
            "ppv": ppv,
            "npv": npv,
            "lr_positive": positive,
            "lr_negative": negative,
            "youden": difference(tpf, fpf, r),
            "odds_ratio": ratio(tpf.odds(), fpf.odds(), r),
        }
        if full:
            found |= {"fpf": fpf, "fnf": fnf}
            found |= {name: proportion(name) for name in PROPORTIONS if name not in found}
    table = Table(tp=tp, fp=fp, tn=cells[3], fn=cells[2])
    for name, estimate in found.items():
        table.update(zip([name, f"{name}_lower", f"{name}_upper"], estimate, strict=True))
    return table


def _correlation(products: Floats, first: Floats, second: Floats) -> Floats:
    """The estimate is ±1 with two clusters and wild with few, so it is kept from narrowing much."""
    scale = np.sqrt(covariance(products, first, first) * covariance(products, second, second))
    return np.where(scale > 1e-9, covariance(products, first, second) / scale, 0).clip(-0.7, 0.7)


def post_test(pretest: Array | float, likelihood_ratio: Array | float) -> Floats:
    """Bayes's rule: the odds after a result are the odds before it times its likelihood ratio."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return 1 / (1 + np.divide(1 - pretest, pretest * likelihood_ratio))


def precision(sweep: Sweep, rows: Array | slice, pretest: float | None) -> Floats:
    """The positive predictive value alone."""
    weight = 1 if pretest is None else pretest / (1 - pretest) * sweep.negatives / sweep.positives
    return weight * sweep.tp[rows] / (weight * sweep.tp[rows] + sweep.fp[rows])


def average_precision(sweep: Sweep, pretest: float | None) -> float:
    """The area under the precision-recall steps: Σ precision × the gain in recall.

    Straight lines between the points would overstate it, as precision is not linear in recall.
    """
    gains = -np.diff(sweep.tp)
    return float(gains @ precision(sweep, slice(sweep.size), pretest)) / sweep.positives
