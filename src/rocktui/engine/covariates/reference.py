"""How ratings depend on covariates among the negatives, against whom each positive is placed."""

from collections.abc import Iterator

import numpy as np

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.design import Design
from rocktui.engine.errors import InputError
from rocktui.engine.sample import categorize

MAX_STRATA = 100
_SPECK = 1e-9


class Reference:
    """One curve's. Text covariates form strata, each with its own distribution of negatives.
    Numeric ones shift that distribution linearly, by least squares (Janes and Pepe 2009)."""

    def __init__(self, design: Design, curve: int) -> None:
        study, name = design.study, design.layout.name(curve)
        self.cases = np.flatnonzero(design.read[curve])
        self.ratings = study.suspicion(*design.curves()[curve])[self.cases]
        self.positive = study.truth[self.cases] == 1
        self.columns = {key: column[self.cases] for key, column in study.covariates.items()}
        numeric = [column for column in self.columns.values() if column.dtype.kind == "f"]
        stratum = np.zeros(len(self.cases), np.intp)
        for column in self.columns.values():
            if column.dtype.kind != "f":
                levels, level = np.unique(column, return_inverse=True)
                stratum = np.unique(stratum * len(levels) + level, return_inverse=True)[1]
        if stratum.max() >= MAX_STRATA:
            raise InputError(
                f"The text covariates form over {MAX_STRATA} strata, which is the limit.",
                "Use fewer covariates, or merge their values.",
                option="covariates",
            )
        self.strata = [np.flatnonzero(stratum == k) for k in range(stratum.max() + 1)]
        for members in self.strata:
            if self.positive[members].all():
                values = ", ".join(
                    f"{key} = {column[members[0]]}"
                    for key, column in self.columns.items()
                    if column.dtype.kind != "f"
                )
                raise InputError(
                    f"{name!r} has no negative case where {values!r}.",
                    "Merge those cases with another stratum, or leave the covariate out.",
                    option="covariates",
                )
        if numeric and not np.isfinite([self.ratings, *numeric]).all():
            raise InputError(
                f"{name!r} has an infinite rating or covariate, which cannot be regressed.",
                "Replace it with a number.",
            )
        self.numeric = np.array([(x - x.mean()) / (x.std() or 1) for x in numeric])
        self._negatives = [members[~self.positive[members]] for members in self.strata]
        # The slopes' rounding comes from the negatives, however far out a positive lies.
        self._grain = _SPECK * (np.ptp(self.ratings[~self.positive]) or 1) if numeric else 0

    def unadjusted(self) -> list[str]:
        """The numeric covariates that are the same for all the negatives of each stratum."""
        return [
            name
            for name, column in self.columns.items()
            if column.dtype.kind == "f" and not any(np.ptp(column[n]) for n in self._negatives)
        ]

    def _residuals(self, counts: Floats) -> Floats:
        """(B, cases), or (1, cases) if no covariate is numeric."""
        if not len(self.numeric):
            return self.ratings[None]
        columns = np.vstack([self.numeric, self.ratings])
        products = np.zeros((len(counts), len(self.numeric), len(columns)))
        for negatives in self._negatives:
            weights, own = counts[:, None, negatives], columns[:, negatives]
            total = np.maximum(weights.sum(axis=2, keepdims=True), 1)
            own = own - (weights @ own.T / total).mT
            # What rounding leaves of a constant covariate must not pass for a spread.
            own[:, :-1] *= abs(own[:, :-1]) > _SPECK
            products += (own[:, :-1] * weights) @ own.mT
        slopes = np.linalg.pinv(products[..., :-1], _SPECK) @ products[..., -1:]
        residuals = self.ratings - (slopes * self.numeric).sum(axis=1)
        # Nor may it break a tie.
        with np.errstate(over="ignore"):
            return np.rint(residuals / self._grain) if slopes.any() else residuals

    def tables(self, counts: Floats) -> Iterator[tuple[Ints, Ints, Floats]]:
        """For each stratum, given (B, cases) counts: its cases, their categories in each table,
        and the (B, 2, categories) tables."""
        residuals = self._residuals(counts)
        for members in self.strata:
            category = np.array([categorize(row)[0] for row in residuals[:, members]])
            size = int(category.max()) + 1
            slot = (2 * np.arange(len(counts))[:, None] + self.positive[members]) * size + category
            cells = np.bincount(slot.ravel(), counts[:, members].ravel(), len(counts) * 2 * size)
            yield members, category, cells.reshape(-1, 2, size)

    def counts(self, counts: Floats, column: Ints) -> Floats:
        """(B, cases) from a bootstrap's (B, columns)."""
        own = column[self.cases]
        return counts.take(own, axis=1) * (own >= 0)

    def fingerprint(self) -> tuple[Ints, Ints]:
        """Cases are interchangeable if they agree in rating, truth and every covariate."""
        keys = [*self.columns.values(), self.positive, self.ratings]
        order = np.lexsort(keys)
        changes = np.any([key[order[1:]] != key[order[:-1]] for key in keys], axis=0)
        return self.cases[order], np.append(0, changes.cumsum())
