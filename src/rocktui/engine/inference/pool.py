"""Estimates with their variance in parts, from which any combination's error and df follow."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.inference.distributions import joint_test, root


class Weights(NamedTuple):
    """Linear combinations, each of the same few `terms`; both arrays are (combinations, terms)."""

    terms: Ints
    weights: Floats

    @classmethod
    def each(cls, count: int) -> "Weights":
        return cls(np.arange(count)[:, None], np.ones((count, 1)))

    @classmethod
    def pairs(cls, count: int) -> "Weights":
        terms = np.transpose(np.triu_indices(count, 1))
        return cls(terms, np.broadcast_to([1.0, -1.0], terms.shape))

    @classmethod
    def rows(cls, matrix: Floats) -> "Weights":
        return cls(np.broadcast_to(np.arange(matrix.shape[1]), matrix.shape), matrix)

    def pick(self, values: Floats, otherwise: float = 0) -> Floats:
        """Each term's value; one of weight zero, defined or not, counts for nothing."""
        return np.where(self.weights != 0, values[self.terms], otherwise)

    def linear(self, values: Floats) -> Floats:
        return (self.weights * self.pick(values)).sum(axis=1)

    def quadratic(self, matrix: Floats) -> Floats:
        """wᵀ·matrix·w, with what is left of an exact cancellation set to zero."""
        used, lacking = self.weights != 0, np.isnan(matrix)
        matrix = np.where(lacking, 0, matrix)
        total, size = self._form(self.weights, matrix), self._form(abs(self.weights), abs(matrix))
        total[abs(total) <= 1e-10 * size + 1e-28] = 0
        return np.where(self._form(used, lacking), np.nan, total) if lacking.any() else total

    def _form(self, weights: Floats, matrix: Floats) -> Floats:
        if self.terms.shape[1] == len(matrix):
            return ((weights @ matrix) * weights).sum(axis=1)
        entries = matrix[self.terms[:, :, None], self.terms[:, None]]
        return np.einsum("nk,nkl,nl->n", weights, entries, weights)


class Part(NamedTuple):
    """One source of variance."""

    matrix: Floats
    df: Floats
    """The degrees of freedom behind each estimate's share of it."""
    separate: bool = False
    """Whether those shares were estimated from separate data, so that their df add up."""
    truncated: bool = False
    """Whether a negative amount of it counts as none."""

    def variance(self, weights: Weights) -> Floats:
        variance = weights.quadratic(self.matrix)
        return np.maximum(variance, 0) if self.truncated else variance

    def instability(self, weights: Weights) -> Floats:
        """variance²/df, the term of Satterthwaite's formula."""
        if self.separate:
            shares = weights.weights**2 * weights.pick(self.matrix.diagonal())
            return (shares**2 / self.df[weights.terms]).sum(axis=1)
        return self.variance(weights) ** 2 / weights.pick(self.df, np.inf).min(axis=1)


def contrast_basis(count: int) -> Floats:
    """(count − 1, count) orthonormal contrasts (Helmert's)."""
    k = np.arange(1, count)[:, None]
    return ((np.arange(count) < k) - k * (np.arange(count) == k)) / np.sqrt(k * (k + 1))


@dataclass(frozen=True)
class Pool:
    names: tuple[str, ...]
    estimates: Floats
    parts: tuple[Part, ...]
    df_parts: tuple[Part, ...] = ()
    """Parts that give the degrees of freedom, where they are not those that give the variance."""
    least_df: float = 0
    pooled: bool = False
    cautious: bool = False
    """Whether to distrust Satterthwaite's df where the first part has fewer than four.

    A mean square on so few df is often tiny by chance, which makes that formula's df huge. At two
    df or fewer this is about Cochran and Cox's rule instead.
    """
    steps: Floats | None = None
    """For counted shares, what one case adds to each. A variance that d such steps make up is
    about a Poisson count, and has no more than 2d degrees of freedom."""

    def combine(self, weights: Weights) -> tuple[Floats, Floats, Floats]:
        """Each combination's estimate, standard error and degrees of freedom."""
        variance = np.sum([part.variance(weights) for part in self.parts], axis=0)
        unstable = np.sum([p.instability(weights) for p in self.df_parts or self.parts], axis=0)
        if self.cautious:
            first, few = (
                self.parts[0].variance(weights),
                weights.pick(self.parts[0].df, np.inf).min(axis=1),
            )
            unstable += np.clip(2 - few / 2, 0, 1) * first * (variance - first) / few
        df = np.divide(
            variance**2, unstable, out=np.full(len(variance), np.inf), where=unstable > 0
        )
        if self.steps is not None:
            step = abs(weights.weights * weights.pick(self.steps)).max(axis=1)
            df = np.minimum(df, 2 * np.maximum(variance / step**2, 1))
        df = np.where(variance >= 0, np.maximum(df, self.least_df), np.nan)
        return weights.linear(self.estimates), root(variance), df

    def pooling(self) -> "Pool":
        """As an analysis of variance has it: one error term for every contrast."""
        count = len(self.names)

        def mean(part: Part) -> Part:
            level = (part.matrix.trace() - part.matrix.sum() / count) / (count - 1)
            level *= abs(level) > 1e-10 * abs(part.matrix.diagonal()).max()
            df = part.df.sum() if part.separate else part.df.min() * (count - 1)
            return Part(level * np.eye(count), np.full(count, df), truncated=part.truncated)

        return replace(self, parts=tuple(map(mean, self.parts)), pooled=True)

    def equal(self) -> dict[str, float]:
        """The Wald test that all are equal.

        Its df combine those of its principal contrasts (Fai and Cornelius 1996). Where a covariance
        matrix was estimated from the same few cases or readers, it is Hotelling's T².
        """
        basis = contrast_basis(len(self.names))
        undefined = joint_test(np.nan, len(basis), np.nan)
        if not np.isfinite([self.estimates, *(p.matrix.sum(axis=0) for p in self.parts)]).all():
            return undefined
        matrix = np.zeros((len(basis),) * 2)
        for part in self.parts:
            sizes, axes = np.linalg.eigh(basis @ part.matrix @ basis.T)
            matrix += (axes * (np.maximum(sizes, 0) if part.truncated else sizes)) @ axes.T
        sizes, axes = np.linalg.eigh(matrix)
        speck = 1e-10 * max(abs(part.matrix).max() for part in self.parts) + 1e-28
        axes, rank = axes.T @ basis, int((sizes > speck).sum())
        # A contrast without variance is harmless only if it is zero, as between identical columns.
        if not rank or sizes[0] < -speck or (abs(axes @ self.estimates)[:-rank] > 1e-12).any():
            return undefined
        f = ((axes[-rank:] @ self.estimates) ** 2 / sizes[-rank:]).mean()
        dfs = self.combine(Weights.rows(axes[-rank:]))[2]
        df = dfs.min()
        if 2 < df < np.inf:
            df = 2 + 1 / np.mean(1 / (dfs - 2))
        if np.isfinite(df) and not self.pooled and not self.parts[0].separate:
            if df <= rank - 1:
                return undefined
            f, df = f * (df - rank + 1) / df, df - rank + 1
        return joint_test(f, rank, df)
