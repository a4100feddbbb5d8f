"""The binormal model of rating data with weak priors (Johnson 1999).

In the coordinates of `Binormal`, θ₁ = a/(1 + b) is standard normal, so that the sensitivity at
which it equals the specificity is uniform. ln b is N(0, 0.7²), and the cutoffs are ordered draws
from N(0, 3²).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from rocktui.engine.arrays import Array, Floats, Ints
from rocktui.engine.curves.binormal import Binormal, BinormalCurves, hook_notes
from rocktui.engine.curves.categories import Tables, labroc5
from rocktui.engine.curves.degenerate import step_limits
from rocktui.engine.curves.gaussian import FAR
from rocktui.engine.curves.information import cells_at
from rocktui.engine.curves.model import Counts, Curves, Fit, Model, Statistic
from rocktui.engine.curves.sampling import CHAINS, KEPT, diagnostics, sample
from rocktui.engine.curves.solver import quantiles
from rocktui.engine.result import Note

MOST_CATEGORIES = 20
_THETA_SD, _CUTOFF_SD = np.array([1, 0.35]), 3.0


class Posterior(NamedTuple):
    cells: Floats
    """The table as it was fitted."""
    draws: Floats
    """(N, 2) a and b."""
    log_likelihood: float
    """At the posterior median."""
    r_hat: float
    ess: float
    notes: list[Note]


@dataclass(frozen=True)
class BayesianFit(Fit):
    """Its `parameters` are posterior medians, and its `curves` are theirs."""

    posteriors: list[Posterior]

    def draws(self, row: int) -> Curves:
        """The curves of one table's posterior draws; all NaN if it has no fit."""
        return BinormalCurves(self.posteriors[row].draws)

    def errors(self, statistic: Statistic) -> Floats:
        """The posterior standard deviation."""
        return np.array(
            [statistic(self.draws(row)).std(axis=0, ddof=1) for row in range(len(self.status))]
        )

    def quantiles(self, statistic: Statistic, shares: Sequence[float]) -> Floats:
        draws = [statistic(self.draws(row)) for row in range(len(self.status))]
        return np.quantile(draws, shares, axis=1)

    def columns(self) -> dict[str, Array]:
        rows = [[*each.draws.std(axis=0, ddof=1), each.r_hat, each.ess] for each in self.posteriors]
        values = np.column_stack([self.parameters, rows]).T
        return dict(zip(("a", "b", "se_a", "se_b", "r_hat", "ess"), values, strict=True))

    def remarks(self, row: int) -> list[Note]:
        return self.posteriors[row].notes + hook_notes(*self.parameters[row])


class Bayesian(Model):
    parameters = ("a", "b")
    sentence = (
        "Binormal curves were fitted by Bayesian ordinal regression (Johnson 1999), with priors "
        "a/(1 + b) ~ N(0, 1), ln b ~ N(0, 0.7²) and ordered N(0, 3²) cutoffs, from "
        f"{CHAINS * KEPT:,} Hamiltonian Monte Carlo draws in {CHAINS} chains."
    )
    posterior = True

    @np.errstate(all="ignore")
    def fit(self, counts: Counts, near: tuple[Fit, Ints] | None = None) -> BayesianFit:
        posteriors = [self._posterior(cells[:2], row) for row, cells in enumerate(counts.cells)]
        medians = np.array([np.median(each.draws, axis=0) for each in posteriors]).reshape(-1, 2)
        status = np.where(np.isnan(medians[:, 0]), "undetermined", "ok")
        values = np.array([each.log_likelihood for each in posteriors])
        merged = Counts.stack([Counts(each.cells[None]) for each in posteriors])
        return BayesianFit(merged, BinormalCurves(medians), medians, status, values, posteriors)

    def _posterior(self, cells: Floats, row: int) -> Posterior:
        if not cells.any(axis=1).all() or cells.any(axis=0).sum() < 2:
            note = Note("degenerate-fit", "a curve needs both classes and two different ratings.")
            return Posterior(
                cells, np.full((CHAINS * KEPT, 2), np.nan), np.nan, np.nan, np.nan, [note]
            )
        table, notes = Tables.of_runs(cells[None]), []
        runs, most = table.sizes[0], MOST_CATEGORIES
        if runs > most:
            merged = labroc5(table.cells[0], table.cells[1], most)
            table = table.merged(np.diff(merged, prepend=-1) > 0)
            message = f"{runs:,} truth-state runs were merged into {most} categories by LABROC5."
            notes.append(Note("merged-categories", message))
        if runs < 3 or np.isfinite(step_limits(table)).any():
            message = "the data alone do not fix a binormal curve, so the fit leans on its priors."
            notes.append(Note("prior-driven", message))

        model = Binormal(self.settings)
        density = _Density(model, table)
        theta = model.starts(np.clip(table.empirical_area(), 0.01, 0.99))
        cutoffs = quantiles(model, table, theta)[1:]
        start = np.array([*theta[:, 0], cutoffs[0], *np.log(np.diff(cutoffs))])
        draws = sample(density, start, np.random.default_rng([self.settings.seed, row]))
        r_hat, ess = diagnostics(draws[..., :2])
        if not (r_hat < 1.05 and ess > 400):
            message = (
                f"the Markov chains may not have converged (R-hat {r_hat:.3f}, effective sample "
                f"size {ess:.0f}). Compare the result for another seed."
            )
            notes.append(Note("not-converged", message))
        points = draws.reshape(-1, len(start))
        value = density.likelihood(np.median(points, axis=0)[None])[0][0]
        return Posterior(table.cells, model.reported(points[:, :2].T), value, r_hat, ess, notes)


class _Density:
    """The posterior of θ, the first cutoff, and the logarithms of the gaps between cutoffs."""

    def __init__(self, model: Binormal, table: Tables) -> None:
        self.model = model
        self.copies = cache(lambda count: table.take(np.zeros(count, int)))

    def likelihood(self, x: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Its logarithm, that one's gradients in θ and in the cutoffs, and the cutoffs."""
        tables = self.copies(len(x))
        z = np.column_stack([x[:, 2], np.exp(x[:, 3:])]).cumsum(axis=1)
        cutoffs = np.column_stack([np.full(len(x), -FAR), z]).ravel()
        cells = cells_at(self.model, tables, x[:, :2].T, cutoffs)
        chance = cells.chance + (tables.cells == 0)
        ratio = tables.cells / chance
        value = tables.total((tables.cells * np.log(chance)).sum(axis=0))
        by_theta = tables.total((ratio * cells.by_theta).sum(axis=1)).T
        by_z = (tables.less_previous(ratio) * cells.by_cutoff).sum(axis=0).reshape(len(x), -1)
        return value, by_theta, by_z[:, 1:], z

    def __call__(self, x: Floats) -> tuple[Floats, Floats]:
        value, by_theta, by_z, z = self.likelihood(x)
        theta, log_gaps = x[:, :2] / _THETA_SD, x[:, 3:]
        value -= ((theta**2).sum(axis=1) + (z**2).sum(axis=1) / _CUTOFF_SD**2) / 2
        # A gap moves every cutoff above it; the last terms are the Jacobian of the logarithms.
        onward = (by_z - z / _CUTOFF_SD**2)[:, ::-1].cumsum(axis=1)[:, ::-1]
        by_gap = onward[:, 1:] * np.exp(log_gaps) + 1
        value += log_gaps.sum(axis=1)
        gradient = np.column_stack([by_theta - theta / _THETA_SD, onward[:, 0], by_gap])
        return np.where(np.isfinite(value + gradient.sum(axis=1)), value, -np.inf), gradient
