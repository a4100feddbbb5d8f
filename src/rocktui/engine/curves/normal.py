"""The parametric model: the ratings themselves are normal in each class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from rocktui.engine.arrays import Array, Floats, Ints
from rocktui.engine.curves.binormal import BinormalCurves, hook_notes
from rocktui.engine.curves.likelihood import delta_errors
from rocktui.engine.curves.model import Counts, Curves, Fit, Model, Statistic
from rocktui.engine.curves.parametric import Tangent, with_limits
from rocktui.engine.result import Note


def _moments(counts: Counts) -> tuple[Floats, Floats, Floats, Floats]:
    """(B, 2) each: the classes' sizes, means and ML variances; and (B, 2, K) the deviations."""
    assert counts.values is not None
    cells = counts.cells[:, :2]
    sizes = cells.sum(axis=2)
    values = np.where(cells > 0, counts.values[:, None], 0)
    # Measured from one of its own ratings, a constant class has a variance of exactly zero.
    anchors = np.take_along_axis(values, cells.argmax(axis=2)[..., None], axis=2)
    values = np.where(cells > 0, values - anchors, 0)
    means = (cells * values).sum(axis=2) / sizes
    values -= means[..., None]
    return sizes, anchors[..., 0] + means, (cells * values**2).sum(axis=2) / sizes, values


def _curves(means: Floats, variances: Floats) -> tuple[Floats, Curves]:
    """a = (μ₁ − μ₀)/σ₁ and b = σ₀/σ₁. A class without spread makes the curve a step."""
    sd = np.sqrt(variances)
    apart = (means[:, 1] - means[:, 0])[:, None] / sd
    flat = sd == 0
    parameters = np.column_stack([apart[:, 1], sd[:, 0] / sd[:, 1]])
    parameters[flat.any(axis=1) | ~np.isfinite(sd).all(axis=1)] = np.nan
    corners = np.full_like(parameters, np.nan)
    corners[flat[:, 1]] = np.column_stack([ndtr(-apart[:, 0]), np.ones(len(sd))])[flat[:, 1]]
    corners[flat[:, 0]] = np.column_stack([np.zeros(len(sd)), ndtr(apart[:, 1])])[flat[:, 0]]
    corners[np.isnan(corners).any(axis=1) | ~np.isfinite(sd).all(axis=1)] = np.nan
    return parameters, with_limits(BinormalCurves(parameters), corners)


def _curves_at(theta: Floats) -> Curves:
    """From a and ln b."""
    return BinormalCurves(np.column_stack([theta[0], np.exp(theta[1])]))


@dataclass(frozen=True)
class NormalFit(Fit):
    @cached_property
    @np.errstate(all="ignore")
    def _covariance(self) -> Floats:
        """Of a and ln b (Obuchowski 1997b)."""
        a, b = self.parameters.T
        n0, n1 = self.counts.cells[:, :2].sum(axis=2).T
        cross = a / (2 * n1)
        rows = [[b * b / n0 + (2 + a * a) / (2 * n1), cross], [cross, (1 / n0 + 1 / n1) / 2]]
        return np.array(rows).transpose(2, 0, 1)

    def errors(self, statistic: Statistic) -> Floats:
        a, b = self.parameters.T
        tangent = Tangent(_curves_at, np.array([a, np.log(b)]))
        return delta_errors(tangent.of(statistic), self._covariance)

    @np.errstate(all="ignore")
    def without_one(self, row: int) -> Curves:
        """Exact, by taking each case out of its class's mean and variance."""
        sizes, means, variances, deviations = (
            part[0] for part in _moments(self.counts.take(slice(row, row + 1)))
        )
        shape = (*self.counts.cells[row].shape, 2)
        new_means, new_variances = np.full(shape, means), np.full(shape, variances)
        for k, (n, deviation) in enumerate(zip(sizes, deviations, strict=True)):
            new_means[k, :, k] -= deviation / (n - 1)
            less = np.maximum(variances[k] - deviation**2 / (n - 1), 0)
            new_variances[k, :, k] = less * n / (n - 1)
        return _curves(new_means.reshape(-1, 2), new_variances.reshape(-1, 2))[1]

    def columns(self) -> dict[str, Array]:
        a, b = self.parameters.T
        se_a, se_log_b = np.sqrt(np.diagonal(self._covariance, axis1=1, axis2=2)).T
        return {"a": a, "b": b, "se_a": se_a, "se_b": b * se_log_b}

    def remarks(self, row: int) -> list[Note]:
        if self.status[row] == "ok":
            return hook_notes(*self.parameters[row])
        if self.status[row] == "degenerate":
            message = (
                "all ratings of one class are equal, so the normal model is degenerate. The "
                "curve shown is its limit, a step, which has no standard error."
            )
        else:
            message = (
                "the normal model is undetermined: it needs both classes, and ratings that are "
                "finite and not all equal. The binormal model uses only their order."
            )
        return [Note("degenerate-fit", message)]


class Normal(Model):
    parameters = ("a", "b")
    sentence = (
        "Curves were computed from each class's mean and maximum-likelihood standard deviation, "
        "taking the ratings to be normally distributed."
    )
    uses_values = True

    @np.errstate(all="ignore")
    def fit(self, counts: Counts, near: tuple[Fit, Ints] | None = None) -> NormalFit:
        sizes, means, variances, _ = _moments(counts)
        parameters, curves = _curves(means, variances)
        ok = np.isfinite(parameters).all(axis=1)
        status = np.where(ok, "ok", np.where(np.isnan(curves.auc()), "undetermined", "degenerate"))
        value = -(sizes * (np.log(2 * np.pi * variances) + 1)).sum(axis=1) / 2
        return NormalFit(counts, curves, parameters, status, np.where(ok, value, np.nan))
