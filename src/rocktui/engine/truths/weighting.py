"""Cases whose truth is unknown, made up for by weighting the others.

The weights are estimated, so the bootstrap estimates them again in every replicate.
"""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np
from scipy import special

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.errors import InputError
from rocktui.engine.sample import categorize
from rocktui.engine.study import Study

MAX_CATEGORIES = 20
"""With more distinct ratings than this, the verified share is modelled, not counted."""
_FEW_BEYOND = 20
"""The model may reach past the verified ratings for this many cases, or a tenth of them all."""


class Weighting(ABC):
    """For one curve. Cases are grouped into `level`s, and a level's known cases share a weight."""

    sentence: str

    def __init__(self, study: Study, cases: Ints, values: Floats, name: str) -> None:
        self.cases, self.name = cases, name
        self.known = ~np.isnan(study.truth[cases])
        self.level, self.values = categorize(values)

    @abstractmethod
    def _weights(self, known: Floats, unknown: Floats) -> Floats:
        """From (B, levels) counts to each level's weight; NaN if they cannot be estimated."""

    def weighted(self, counts: Floats, among: Ints | slice = slice(None)) -> Floats:
        """From (B, cases) counts of these of its cases to weighted counts."""
        level, levels = self.level[among], len(self.values)
        slot = level + levels * ~self.known[among]
        totals = np.array([np.bincount(slot, row, 2 * levels) for row in counts])
        return counts * self._weights(totals[:, :levels], totals[:, levels:]).take(level, axis=1)


class Verification(Weighting):
    """The inverse of the verified share at each rating (Begg and Greenes; Alonzo and Pepe)."""

    def __init__(self, study: Study, cases: Ints, ratings: Floats, name: str) -> None:
        super().__init__(study, cases, ratings, name)
        self.modelled = len(self.values) > MAX_CATEGORIES and not self.known.all()
        self.sentence = (
            "Verified cases are weighted by the inverse of the verified share at their rating"
            + (", from a logistic regression on the rating" if self.modelled else "")
            + " (Alonzo 2005)."
        )
        verified = np.bincount(self.level, self.known)
        if self.modelled:
            finite = self.values[np.isfinite(self.values)]
            x = np.clip(self.values, finite[0], finite[-1])
            self.powers = np.vander((x - x.mean()) / x.std(), 3, increasing=True)
            self.start = np.zeros((1, 2))
            self.start = self._logistic(verified[None], np.bincount(self.level)[None])
        seen = np.flatnonzero(verified)
        unseen = np.count_nonzero((self.level < seen[0]) | (self.level > seen[-1]))
        beyond = unseen > max(_FEW_BEYOND, len(cases) / 10)
        if beyond or np.isnan(self.weighted(np.ones((1, len(cases))))).any():
            place = f"at the rating {self.values[verified.argmin()]:g}"
            if self.modelled:
                place = f"outside the ratings {self.values[seen[0]]:g} to {self.values[seen[-1]]:g}"
            raise InputError(
                f"For {name!r}, no case was verified {place}, so nothing can stand in for the "
                "unverified cases there.",
                "Verify some of them, or merge those ratings with their neighbours.",
            )

    def _logistic(self, verified: Floats, total: Floats) -> Floats:
        """(B, 2) intercept and slope by Newton's method; NaN if they run off to infinity."""
        beta, basis = np.repeat(self.start, len(total), axis=0), self.powers[:, :2]
        for _ in range(30):
            share = special.expit(beta @ basis.T)
            moments = (total * share * (1 - share)) @ self.powers
            information = moments[:, [[0, 1], [1, 2]]] + 1e-12 * np.eye(2)
            step = np.linalg.solve(information, ((verified - total * share) @ basis)[..., None])
            beta += np.clip(step[..., 0], -3, 3)
            if not (moving := abs(step).max(axis=(1, 2)) > 1e-4).any():
                break
        return np.where(moving[:, None], np.nan, beta)

    def _weights(self, known: Floats, unknown: Floats) -> Floats:
        if self.modelled:
            odds = -self._logistic(known, known + unknown) @ self.powers[:, :2].T
            return 1 + np.exp(np.minimum(odds, 30))
        hopeless = ((known == 0) & (unknown > 0)).any(axis=1, keepdims=True)
        return np.where(hopeless, np.nan, 1 + unknown / np.maximum(known, 1))


class Censoring(Weighting):
    """The inverse of the Kaplan-Meier chance of being uncensored until just before one's time.

    Events come before censorings at the same time. Cases followed past the horizon all share one
    level, and so one weight.
    """

    sentence = (
        "Cases with an event by the horizon are set against those followed beyond it, weighted by "
        "the inverse Kaplan-Meier probability of being uncensored (Uno 2007)."
    )

    def _weights(self, known: Floats, unknown: Floats) -> Floats:
        at_risk = np.cumsum((known + unknown)[:, ::-1], axis=1)[:, ::-1] - known
        inverse = np.ones_like(known)
        np.cumprod((at_risk / np.maximum(at_risk - unknown, 1))[:, :-1], axis=1, out=inverse[:, 1:])
        return inverse


def weighting(study: Study, treatment: int, reader: int, name: str) -> Weighting:
    cases = np.flatnonzero(study.read[treatment, reader])
    if study.time is None:
        return Verification(study, cases, study.ratings[treatment, reader, cases], name)
    return Censoring(study, cases, np.where(study.truth == 0, np.inf, study.time)[cases], name)


def at_horizon(study: Study, horizon: float) -> Study:
    """Positive: an event by the horizon. Negative: followed beyond it. Otherwise unknown."""
    assert study.time is not None
    truth = np.where(study.time > horizon, 0, np.where(study.truth == 1, 1, np.nan))
    for value, problem in enumerate(["No case is followed beyond", "No event happens by"]):
        if not (truth == value).any():
            raise InputError(
                f"{problem} the horizon {horizon:g}.",
                f"Choose a --horizon from the first event to below {study.time.max():g}.",
                option="horizons",
            )
    return replace(study, truth=truth, labels=("event-free", "event"))
