"""The 2×2 table at a cutoff, and every measure of it with its interval."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine.arrays import Array, Floats
from rocktui.engine.cutoffs.clusters import covariance, effective_size
from rocktui.engine.cutoffs.intervals import (
    EXACT,
    LEAN,
    Estimate,
    beta_interval,
    difference,
    ratio,
)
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


class Cells(NamedTuple):
    """Some 2×2 tables. All but `measures` leave it to the caller to silence 0/0."""

    counts: Array
    """(4, tables) of tp, fp, fn and tn."""
    products: Floats | None
    """(4, 4, tables) the sums over clusters of the products of those counts."""
    tail: float

    @classmethod
    def of(cls, sweep: Sweep, rows: ArrayLike, level: float) -> "Cells":
        at = np.atleast_1d(rows)
        tp, fp = sweep.tp[at], sweep.fp[at]
        counts = np.array([tp, fp, sweep.positives - tp, sweep.negatives - fp])
        sums = sweep.cluster_sums
        return cls(counts, sums.products(at) if sums else None, (1 - level) / 2)

    def _terms(self, name: str) -> tuple[Floats, Array, Floats, Array]:
        """A proportion and its cases; and the cells' weights in its residual and its cases."""
        hits, among = np.array(PROPORTIONS[name])[..., None]
        cases = (among * self.counts).sum(axis=0)
        share = (hits * self.counts).sum(axis=0) / cases
        return share, cases, hits - share * among, among

    def share(self, name: str) -> tuple[Floats, Array]:
        """A proportion, and how many independent cases it is worth."""
        share, cases, residual, among = self._terms(name)
        if self.products is not None:
            spread = np.maximum(covariance(self.products, residual, residual), 0)
            squares = covariance(self.products, among, among)
            cases = effective_size(share, cases, spread, squares, self.tail)
        return share, cases

    def proportion(self, name: str, leaning: float = LEAN) -> Estimate:
        return beta_interval(*self.share(name), self.tail, leaning)

    def correlation(self) -> Floats | float:
        """Of TPF and FPF, and so of FNF and TNF. It is 0 unless clusters hold both classes.

        The estimate is ±1 with two clusters and wild with few, so it is kept from narrowing much.
        """
        if (products := self.products) is None:
            return 0.0
        first, second = self._terms("sensitivity")[2], -self._terms("specificity")[2]
        scale = np.sqrt(covariance(products, first, first) * covariance(products, second, second))
        shared = covariance(products, first, second)
        return np.where(scale > 1e-9, shared / scale, 0).clip(-0.7, 0.7)

    @np.errstate(all="ignore")
    def measures(self, pretest: float | None, full: bool = False) -> dict[str, Estimate]:
        """`full` adds the complements `fpf` and `fnf`, and the shares of the whole sample."""
        proportion = self.proportion
        tpf, tnf, r = proportion("sensitivity"), proportion("specificity"), self.correlation()
        fnf, fpf = tpf.complement(), tnf.complement()
        positive, negative = ratio(tpf, fpf, r), ratio(fnf, tnf, r)
        if pretest is None:
            ppv, npv = proportion("ppv"), proportion("npv")
        else:
            ppv = Estimate(*(post_test(pretest, each) for each in positive))
            npv = Estimate(*(post_test(pretest, each) for each in negative)).complement()
        found = {
            "sensitivity": proportion("sensitivity", EXACT),
            "specificity": proportion("specificity", EXACT),
            "ppv": ppv,
            "npv": npv,
            "lr_positive": positive,
            "lr_negative": negative,
            "youden": difference(tpf, fpf, r),
            "odds_ratio": ratio(tpf.odds(), fpf.odds(), r),
        }
        if full:
            found["fpf"] = found["specificity"].complement()
            found["fnf"] = found["sensitivity"].complement()
            found |= {name: proportion(name) for name in PROPORTIONS if name not in found}
        return found


def measures(sweep: Sweep, rows: ArrayLike, settings: CutoffSettings, full: bool = False) -> Table:
    """The counts and measures of these rows, as fractions. Time and memory follow `rows` alone."""
    cells = Cells.of(sweep, rows, settings.level)
    tp, fp, fn, tn = cells.counts
    table = Table(tp=tp, fp=fp, tn=tn, fn=fn)
    for name, estimate in cells.measures(settings.pretest, full).items():
        table.update(zip([name, f"{name}_lower", f"{name}_upper"], estimate, strict=True))
    return table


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
