"""Maximum-likelihood models of count tables: one `fit`, and what follows from it on demand."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.special import xlogy

from rocktui.engine.arrays import Array, Bools, Floats, Ints
from rocktui.engine.curves import degenerate
from rocktui.engine.curves.categories import Tables, distinct, runs_of
from rocktui.engine.curves.family import Family
from rocktui.engine.curves.goodness import goodness_of_fit
from rocktui.engine.curves.information import Cells, cells_at, expected, inverse, observed
from rocktui.engine.curves.model import Counts, Curves, Fit, Model, Statistic
from rocktui.engine.curves.parametric import Linearised, ParametricCurves, Tangent, with_limits
from rocktui.engine.curves.search import TIE, Best, on_bound, search
from rocktui.engine.curves.solver import quantiles
from rocktui.engine.result import Note


class LikelihoodModel(Model, Family):
    """A family of latent distributions, fitted to truth-state runs."""

    curve_type: ClassVar[type[ParametricCurves]]
    derived: ClassVar[Mapping[str, Statistic]] = {}
    """Further columns of the `fits` table."""

    @abstractmethod
    def reported(self, theta: Floats) -> Floats:
        """(B, 2) the `parameters` that users know."""

    def limits(self, tables: Tables) -> Floats:
        """(B, 2) the corner of the step that a degenerate table's fit tends to, else NaN."""
        return degenerate.perfect_limits(tables)

    def regular(self, theta: Floats) -> Floats:
        """Where to take the information: θ, or a point beside it if it is singular at θ."""
        return theta

    def remarks(self, parameters: Floats, boundary: bool) -> list[Note]:
        """About one fitted curve."""
        return []

    def curves_at(self, theta: Floats) -> Curves:
        return self.curve_type(self.reported(theta))

    @np.errstate(all="ignore")
    def fit(self, counts: Counts, near: tuple[Fit, Ints] | None = None) -> "LikelihoodFit":
        cells = counts.cells if self.located else counts.cells[:, :2]
        present = cells.sum(axis=2) > 0
        rows = np.flatnonzero(present[:, 0] & present[:, 1:].any(axis=1))
        some, place = distinct(cells[rows])
        # Each distinct table is worked once. Rows that lack a class take a spare last place.
        source = np.full(len(cells), len(some))
        source[rows] = place
        corners, value = np.full((len(some) + 1, 2), np.nan), np.full(len(some) + 1, np.nan)
        theta, filled = corners.T.copy(), np.zeros(len(value), bool)
        status, slot = np.full(len(value), "undetermined"), np.full(len(value), -1)
        solved = None
        if len(some):
            tables = Tables.of_runs(cells[rows[some]])
            corners[:-1], filled[:-1], tables = self._screen(tables)
            stepped = np.isfinite(corners[:, 0])
            status[stepped] = "degenerate"
            if stepped.any():
                value[stepped] = _saturated(tables)[stepped[:-1]]
            usual = np.flatnonzero(~stepped[:-1] & (tables.sizes > 2))
            if len(usual):
                tables = tables.take(usual)
                solved = tables, self._search(tables, near, rows[some[usual]])
                summits = solved[1]
                edge = on_bound(self, summits.theta)
                status[usual] = np.where(edge, "boundary", "ok")
                status[usual[~summits.converged]] = "failed"
                theta[:, usual] = np.where(summits.converged, summits.theta, np.nan)
                value[usual] = np.where(summits.converged, summits.value, np.nan)
                slot[usual] = np.where(summits.converged, np.arange(len(usual)), -1)
        theta, corners = theta[:, source], corners[source]
        parameters = self.reported(theta)
        curves = with_limits(self.curve_type(parameters), corners)
        outcome = counts, curves, parameters, status[source], value[source]
        return LikelihoodFit(*outcome, self, theta, solved, slot[source], corners, filled[source])

    def _screen(self, tables: Tables) -> tuple[Floats, Bools, Tables]:
        """The limits of degenerate tables, which tables were filled instead, and the tables."""
        corners = self.limits(tables)
        # One operating point leaves the curve open, unless it is a corner of the unit square.
        overlap = tables.total(tables.classes.min(axis=0)) > 0
        corners[(tables.sizes < 3) & overlap] = np.nan
        filled = np.isfinite(corners[:, 0]) & (tables.sizes > 2) & bool(self.settings.fill_empty)
        if self.settings.fill_empty and filled.any():
            empty = (tables.cells == 0) & tables.spread(filled)
            tables = Tables(tables.cells + self.settings.fill_empty * empty, tables.sizes)
            corners[filled] = np.nan
        return corners, filled, tables

    def _search(self, tables: Tables, near: tuple[Fit, Ints] | None, rows: Ints) -> Best:
        warm = np.full((2, len(tables)), np.nan)
        if near and isinstance(parent := near[0], LikelihoodFit) and parent.solved:
            slots, full = parent.slot[near[1][rows]], parent.solved[1]
            warm = np.where((slots >= 0) & ~full.contested[slots], full.theta[:, slots], np.nan)
        best = search(self, tables, warm)
        if self.chance is None:
            return best
        pooled = tables.cells.sum(axis=0)
        level = tables.total(xlogy(pooled, pooled / tables.spread(tables.total(pooled))))
        if len(flat := np.flatnonzero(level > best.value - TIE)):
            best.theta[:, flat], best.value[flat] = np.array(self.chance)[:, None], level[flat]
            best.converged[flat] = best.contested[flat] = True
            cutoffs = quantiles(self, tables.take(flat), best.theta[:, flat])
            best.cutoffs[tables.entries(flat)] = cutoffs
        return best


def _saturated(tables: Tables) -> Floats:
    """The log-likelihood of a curve through every operating point."""
    shares = tables.classes / tables.spread(tables.class_sizes)
    return tables.total(xlogy(tables.classes, shares).sum(axis=0))


def delta_errors(gradient: Floats, covariance: Floats) -> Floats:
    """√(gᵀ·V·g) from gradients (2, B, …) and covariances (B, 2, 2)."""
    variance = np.einsum("ib...,bij,jb...->b...", gradient, covariance, gradient)
    return np.sqrt(np.maximum(variance, 0))


@dataclass(frozen=True)
class LikelihoodFit(Fit):
    model: LikelihoodModel
    theta: Floats
    solved: tuple[Tables, Best] | None
    """The distinct tables that were searched, if any, and their maxima."""
    slot: Ints
    """(B,) each row's place in `solved`, or −1."""
    corners: Floats
    filled: Bools

    def errors(self, statistic: Statistic) -> Floats:
        if self.solved is None:
            return super().errors(statistic)
        return delta_errors(self._tangent.of(statistic), self._covariance)

    def columns(self) -> dict[str, Array]:
        errors, tests = np.full((2, len(self.slot)), np.nan), np.full((3, len(self.slot)), np.nan)
        if self.solved:
            slopes = self._tangent.of(lambda curves: curves.parameters)  # type: ignore[attr-defined]
            # On a bound the parameters' own errors are infinite or one-sided.
            errors = np.where(self.status == "ok", delta_errors(slopes, self._covariance).T, np.nan)
            tests = self._by_row(goodness_of_fit(self.solved[0], self._regular[1]))
        names, derived = self.model.parameters, self.model.derived
        return {
            **dict(zip(names, self.parameters.T, strict=True)),
            **{f"se_{name}": column for name, column in zip(names, errors, strict=True)},
            **{name: statistic(self.curves) for name, statistic in derived.items()},
            **{f"se_{name}": self.errors(statistic) for name, statistic in derived.items()},
            **dict(zip(("chi2", "chi2_df", "chi2_p"), tests, strict=True)),
        }

    def remarks(self, row: int) -> list[Note]:
        status = self.status[row]
        if status == "degenerate":
            return [degenerate.limit_note(self.corners[row])]
        if status == "undetermined":
            return [degenerate.undetermined_note(self.counts.cells[row])]
        if status == "failed":
            return [degenerate.FAILED]
        if self.model.chance and (self.theta[:, row] == self.model.chance).all():
            notes = [degenerate.CHANCE]
        else:
            notes = self.model.remarks(self.parameters[row], status == "boundary")
        if self.filled[row]:
            notes.append(degenerate.filled_note(self.model.settings.fill_empty or 0))
        return notes

    @np.errstate(all="ignore")
    def without_one(self, row: int) -> Curves:
        """Each case's score, with the cutoffs eliminated, times the inverse information."""
        counts = self.counts.cells[row]
        if self.solved is None or self.slot[row] < 0:
            smooth = self.model.curve_type(np.full((counts.size, 2), np.nan))
            return with_limits(smooth, np.tile(self.corners[row], (counts.size, 1)))
        slot = self.slot[row : row + 1]
        whole, theta = self.solved[0], self._regular[0][:, slot]
        table, entries = whole.take(slot), whole.entries(slot)
        cells = Cells(*(part.take(entries, axis=-1) for part in self._regular[1]))
        fitted = self.theta[:, row : row + 1]
        # The observed information makes this the jackknife, but means little off the maximum.
        at_summit = self.status[row] == "ok" and (theta == fitted).all()
        shape = (observed if at_summit else expected)(table, cells)
        knock_on = table.less_next(shape.response[1:, None] * cells.by_cutoff)
        scores = (cells.by_theta - knock_on) / cells.chance
        scores = np.where(table.cells > 0, scores, 0)
        # They balance at a maximum, but not on a bound.
        scores -= (scores * table.cells).sum(axis=(1, 2), keepdims=True) / table.cells.sum()
        shifts = -np.einsum("ij,jrk->irk", inverse(shape.curvature)[0], scores)
        spread = np.zeros((2, *counts.shape))
        spread[:, : len(table.cells)] = shifts[:, :, runs_of(counts[: len(table.cells)])]
        tangent = Tangent(self.model.curves_at, theta)
        return Linearised(self.model.curves_at(fitted), tangent, spread.reshape(2, -1))

    def _by_row(self, values: Floats) -> Floats:
        """From a value per solved table, on the last axis, to one per row."""
        return np.where(self.slot >= 0, values[..., self.slot], np.nan)

    @cached_property
    @np.errstate(all="ignore")
    def _regular(self) -> tuple[Floats, Cells]:
        """θ and the cells of each solved table, where its information is regular."""
        assert self.solved
        tables, summits = self.solved[0], self.solved[1]
        theta = self.model.regular(summits.theta)
        return theta, cells_at(self.model, tables, theta, summits.cutoffs)

    @cached_property
    @np.errstate(all="ignore")
    def _covariance(self) -> Floats:
        assert self.solved
        return inverse(self._by_row(expected(self.solved[0], self._regular[1]).curvature))

    @cached_property
    def _tangent(self) -> Tangent:
        return Tangent(self.model.curves_at, self._by_row(self._regular[0]))
