"""ROC-GLM (Alonzo and Pepe 2002): Φ⁻¹(ROC(f | z)) = a + b·Φ⁻¹(f) + β·z."""

import numpy as np
from scipy import special

from rocktui.engine.arrays import Floats, Progress
from rocktui.engine.covariance.bootstrap import resample
from rocktui.engine.covariates.reference import Reference
from rocktui.engine.estimator import Estimator
from rocktui.engine.inference.distributions import quantile, ratio, two_sided
from rocktui.engine.inference.intervals import case_df
from rocktui.engine.result import Note, Table

_FPFS = np.arange(1, 11) / 11


class Regression:
    """One curve's probit regression of "is this positive called at FPF f?" over a grid of f."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        terms = {"a": np.ones(len(reference.cases))}
        for name, column in reference.columns.items():
            if column.dtype.kind == "f":
                terms[f"{name} (per unit)"] = column
            else:
                base, *levels = np.unique(column)
                terms |= {f"{name}: {level} vs {base}": column == level for level in levels}
        self.terms = ["b", *terms]
        covariates = np.array(list(terms.values()), float).T[reference.positive]
        # Fitted about their means, since a date or a year is all but collinear with the intercept.
        centre = np.append(0, covariates[:, 1:].mean(axis=0))
        varied = np.append(True, np.ptp(covariates[:, 1:], axis=0) > 0)
        self.covariates, self.at_zero = (covariates - centre) * varied, np.eye(len(self.terms))
        self.at_zero[1, 1:] -= centre
        self.deviates = special.ndtri(_FPFS)
        called = self._called(np.ones((1, len(reference.cases))))[0]
        self.coefficients = self.at_zero @ self._fit(called)

    def _called(self, counts: Floats) -> Floats:
        """(B, positives, grid); a positive that ties with negatives is called in part."""
        ends = np.empty((2, *counts.shape))
        for members, category, cells in self.reference.tables(counts):
            share = ratio(cells[:, 0], cells[:, 0].sum(axis=1, keepdims=True))
            for end, values in zip(ends, [1 - share.cumsum(axis=1), share], strict=True):
                end[:, members] = np.take_along_axis(values, category, 1)
        above, tied = ends[..., self.reference.positive, None]
        return np.clip((_FPFS + 1e-10 - above) / (tied + 1e-20), 0, 1)

    def _sum(self, values: Floats) -> Floats:
        """Σ value × predictor, for (…, positives, grid) values."""
        sums = values @ np.column_stack([self.deviates, np.ones(len(_FPFS))])
        return np.append(sums[..., :1].sum(axis=-2), sums[..., 1] @ self.covariates, axis=-1)

    def _fit(self, called: Floats) -> Floats:
        """Fisher scoring; NaN if the terms are collinear or the classes separate."""
        beta = np.zeros(len(self.terms))
        for _ in range(40):
            linear = np.clip(beta[0] * self.deviates + (self.covariates @ beta[1:])[:, None], -7, 7)
            self.mean, density = special.ndtr(linear), np.exp(-(linear**2) / 2) / np.sqrt(2 * np.pi)
            self.gain = density / (self.mean * (1 - self.mean))
            weight = self.gain * density
            predictors = [self.deviates, *self.covariates.T[..., None]]
            self.information = np.array([self._sum(weight * x) for x in predictors])
            scale = np.sqrt(self.information.diagonal())
            if not scale.all() or np.linalg.cond(self.information / np.outer(scale, scale)) > 1e12:
                break
            step = np.linalg.solve(self.information, self._sum(self.gain * (called - self.mean)))
            beta += step
            if abs(step).max() < 1e-9:
                return beta
        return beta * np.nan

    def changes(self, counts: Floats) -> Floats:
        """(B, terms) a scoring step from the full fit (the estimating-function bootstrap)."""
        if np.isnan(self.coefficients).any():
            return np.tile(self.coefficients, (len(counts), 1))
        weights = counts[:, self.reference.positive, None] * self.gain
        scores = self._sum(weights * (self._called(counts) - self.mean))
        return scores @ np.linalg.inv(self.information) @ self.at_zero.T


def regression_table(
    estimator: Estimator, references: list[Reference], progress: Progress
) -> Table:
    settings, layout = estimator.settings, estimator.design.layout
    fits = [Regression(reference) for reference in references]
    curve = np.repeat(np.arange(len(fits)), [len(fit.terms) for fit in fits])
    estimate = np.concatenate([fit.coefficients for fit in fits])
    se = np.full(len(curve), np.nan)
    if settings.uncertainty != "none":

        def replicate(counts: Floats, column: np.ndarray) -> Floats:
            return np.hstack([f.changes(f.reference.counts(counts, column)) for f in fits])[None]

        changes = resample(
            estimator, lambda column: lambda counts: replicate(counts, column), progress
        )
        se = np.ma.masked_invalid(changes[0]).std(axis=0, ddof=1).filled(np.nan)
    for number, fit in enumerate(fits):
        if np.isnan(fit.coefficients).any():
            message = (
                f"{layout.name(number)}: the regression has no finite solution. A covariate is "
                "constant or repeats another among the positives, or the classes do not overlap."
            )
            estimator.notes.append(Note("degenerate-fit", message))
    df = case_df(estimator.sizes, (1,))[curve] if settings.interval == "auto" else np.inf
    half = quantile(settings.level, df) * se
    return Table.of(
        **Table(layout.keys()).take(curve),
        term=[term for fit in fits for term in fit.terms],
        estimate=estimate,
        se=se,
        lower=estimate - half,
        upper=estimate + half,
        p=two_sided(ratio(estimate, se), df),
    )
