"""The bivariate binormal model of two treatments read on the same cases, or partly so.

Each class's two latent values are bivariate normal with a correlation of its own (Metz 1998b).
Paired cases fill a cross-table, and cases read in one treatment fall in its margins.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.special import ndtr

from rocktui.engine.arrays import Bools, Floats, Ints
from rocktui.engine.curves.binormal import Binormal, BinormalCurves
from rocktui.engine.curves.categories import Tables, labroc5, runs_of
from rocktui.engine.curves.gaussian import FAR, density, ndtr2
from rocktui.engine.curves.model import Counts, Curves, Statistic
from rocktui.engine.curves.parametric import Tangent
from rocktui.engine.result import Note
from rocktui.engine.roots import crossing
from rocktui.engine.settings import Settings

MOST_CATEGORIES = 20
_MOST_CORRELATION = 0.999
_FLOOR = 1e-10
"""A cell's probability is a difference of four near each other, and below this is mostly noise."""


@dataclass(frozen=True)
class PairFit:
    status: str
    """`ok`; `boundary` with a correlation at ±1; or `degenerate`, `undetermined` or `failed`."""
    parameters: Floats
    """(2, 2) a and b of each treatment."""
    covariance: Floats
    """(4, 4) of a₁, b₁, a₂ and b₂, from the expected information."""
    correlations: Floats
    """Of the negatives and of the positives; NaN for a class without paired cases."""
    log_likelihood: float
    categories: tuple[int, int]
    remarks: list[Note]
    curves: Curves
    """Both treatments' curves. Without a joint fit, each is the treatment's own."""

    sentence: ClassVar[str] = (
        "The two treatments were fitted jointly by maximum likelihood under the bivariate "
        f"binormal model (Metz 1998b). A treatment with more than {MOST_CATEGORIES} distinct "
        f"ratings was first merged into truth-state runs, and those into at most {MOST_CATEGORIES} "
        "categories by LABROC5 (Metz 1998a)."
    )

    def covariance_of(self, statistic: Statistic) -> Floats:
        """(2, 2) for a statistic that gives one number per curve, by the delta method."""
        slopes = Tangent(lambda theta: BinormalCurves(theta.T), self.parameters.T).of(statistic)
        jacobian = np.zeros((2, 4))
        jacobian[0, :2], jacobian[1, 2:] = slopes.T
        return jacobian @ self.covariance @ jacobian.T


class _State(NamedTuple):
    value: float
    gradient: Floats
    chance: Floats
    """(2, K₁ + 1, K₂ + 1) as the table of counts."""
    slopes: Floats
    """Its derivatives, on one more axis."""


@np.errstate(all="ignore")
def fit_pair(first: Ints, second: Ints, positive: Bools) -> PairFit:
    """`first` and `second` hold each case's ordered category, or −1 where it was not read."""
    rows, columns = _grouped(first, positive), _grouped(second, positive)
    sizes = int(rows.max(initial=-1)) + 1, int(columns.max(initial=-1)) + 1
    # The last row and column hold the cases that are unread in that treatment.
    table = np.zeros((2, sizes[0] + 1, sizes[1] + 1))
    np.add.at(table, (positive.astype(int), rows, columns), 1)
    table[:, -1, -1] = 0
    margins = [table[:, :-1].sum(axis=2), table[:, :, :-1].sum(axis=1)]
    alone = Binormal(Settings()).fit(Counts.stack([Counts(each[None]) for each in margins]))

    def unfitted(status: str, message: str) -> PairFit:
        nothing = np.full((4, 4), np.nan)
        blank = nothing[:2, :2], nothing, nothing[0, :2], np.nan
        return PairFit(status, *blank, sizes, [Note("degenerate-fit", message)], alone.curves)

    for row, name in enumerate(("first", "second")):
        if alone.status[row] != "ok":
            why = " ".join(note.message for note in alone.remarks(row))
            message = f"there is no bivariate fit, because for the {name} treatment {why}"
            return unfitted(str(alone.status[row]), message)

    cutoffs = [_cutoffs(each, *own) for each, own in zip(margins, alone.parameters, strict=True)]
    start = np.concatenate([alone.parameters.ravel(), [0.3, 0.3], *cutoffs])
    if (found := _maximise(table, start)) is None:
        return unfitted("failed", "the search for the maximum of the bivariate likelihood failed.")
    x, state = found
    paired = table[:, :-1, :-1].any(axis=(1, 2))
    correlations = np.where(paired, _MOST_CORRELATION * np.tanh(x[4:6]), np.nan)
    extreme = np.abs(correlations) > 0.995
    free = np.ones(len(x), bool)
    free[4:6] = paired & ~extreme
    covariance = _covariance(_information(table, state)[np.ix_(free, free)])[:4, :4]
    parameters = x[:4].reshape(2, 2)
    return PairFit(
        "boundary" if extreme.any() else "ok",
        parameters,
        covariance,
        correlations,
        state.value,
        sizes,
        _remarks(extreme, bool(table[state.chance <= _FLOOR].any())),
        BinormalCurves(parameters),
    )


def _remarks(extreme: Bools, outliers: bool) -> list[Note]:
    notes = [
        Note(
            "boundary-fit",
            f"the correlation of the {name} cases is at its limit, because the treatments order "
            "them (almost) alike or in reverse. The errors take it as known.",
        )
        for name in np.array(["negative", "positive"])[extreme]
    ]
    if outliers:
        message = (
            "some cases' two ratings are too far apart for the bivariate binormal model, and "
            "carry no weight in its fit. Check them, or use the jackknife."
        )
        notes.append(Note("poor-fit", message))
    return notes


def _grouped(category: Ints, positive: Bools) -> Ints:
    """Categories numbered from 0 without gaps, merged if there are too many; −1 stays."""
    read = category >= 0
    values, places = np.unique(category[read], return_inverse=True)
    if len(values) > MOST_CATEGORIES:
        rows = (~positive[read], positive[read])
        cells = np.array([np.bincount(places, row, len(values)) for row in rows], float)
        negatives, positives = Tables.of_runs(cells[None]).cells
        places[:] = labroc5(negatives, positives, MOST_CATEGORIES)[runs_of(cells)][places]
    grouped = np.full(len(category), -1)
    grouped[read] = places
    return grouped


def _cutoffs(margin: Floats, a: float, b: float) -> Floats:
    """The quantiles of the fitted mixture."""
    wanted = margin.sum(axis=0).cumsum()[:-1]
    negatives, positives = margin.sum(axis=1)

    def excess(x: Floats) -> Floats:
        z = FAR * (2 * x - 1)
        return negatives * ndtr(z) + positives * ndtr(b * z - a) - wanted

    return FAR * (2 * crossing(excess, wanted.shape, 24) - 1)


def _state(table: Floats, x: Floats) -> _State:
    """At x: a₁, b₁, a₂, b₂, two transformed correlations, then each treatment's cutoffs."""
    axes, start = [], 6
    for treatment, size in enumerate(table.shape[1:]):
        # Each class's deviates at the cutoffs, with both ends, and their derivatives in x.
        own = slice(start, start := start + size - 2)
        a, b = x[2 * treatment : 2 * treatment + 2]
        deviates = np.tile(np.concatenate([[-FAR], x[own], [FAR]]), (2, 1))
        deviates[1, 1:-1] = b * x[own] - a
        moves = np.zeros((2, size, len(x)))
        moves[:, 1:-1, own] = np.multiply.outer([1, b], np.eye(size - 2))
        moves[1, 1:-1, 2 * treatment], moves[1, 1:-1, 2 * treatment + 1] = -1, x[own]
        axes.append((deviates, moves))
    u, v = axes[0][0][:, :, None], axes[1][0][:, None]
    tanh = np.tanh(x[4:6])[:, None, None]
    rho = _MOST_CORRELATION * tanh
    root = np.sqrt(1 - rho * rho)
    by_u, by_v = density(u) * ndtr((v - rho * u) / root), density(v) * ndtr((u - rho * v) / root)
    by_rho = density(u) * density((v - rho * u) / root) / root * _MOST_CORRELATION * (1 - tanh**2)
    slopes = by_u[..., None] * axes[0][1][:, :, None] + by_v[..., None] * axes[1][1][:, None]
    slopes[0, ..., 4], slopes[1, ..., 5] = by_rho
    chance, slopes = _cells(ndtr2(u, v, rho)), _cells(slopes)
    slopes[chance <= _FLOOR] = 0
    chance = np.maximum(chance, _FLOOR)
    ordered = all((np.diff(deviates[:, 1:-1]) > 0).all() for deviates, _ in axes)
    value = (table * np.log(chance)).sum() if ordered else -np.inf
    return _State(value, np.tensordot(table / chance, slopes, 3), chance, slopes)


def _cells(cumulative: Floats) -> Floats:
    """From a distribution function on the grid to its cells, followed by their margins."""
    for axis in (1, 2):
        cells = np.diff(cumulative, axis=axis)
        cumulative = np.concatenate([cells, cells.sum(axis=axis, keepdims=True)], axis=axis)
    return cumulative


def _information(table: Floats, state: _State) -> Floats:
    """Σ n·∇p·∇pᵀ/p, where n counts a class's cases that are paired, or in one treatment only."""
    sizes = np.empty_like(table)
    for rows in (slice(-1), slice(-1, None)):
        for columns in (slice(-1), slice(-1, None)):
            sizes[:, rows, columns] = table[:, rows, columns].sum(axis=(1, 2), keepdims=True)
    scaled = (state.slopes * np.sqrt(sizes / state.chance)[..., None]).reshape(table.size, -1)
    return scaled.T @ scaled


def _covariance(information: Floats) -> Floats:
    """The inverse, in which a parameter that has no effect gets a large variance."""
    return np.asarray(np.linalg.inv(information + 1e-8 * np.eye(len(information))), float)


def _maximise(table: Floats, x: Floats) -> tuple[Floats, _State] | None:
    """Fisher scoring with BFGS updates, which learn where the data depart from expectation."""
    state = _state(table, x)
    for turn in range(500):
        if turn < 3 or turn % 25 == 0:
            inverse = _covariance(_information(table, state))
        step = inverse @ state.gradient
        promise = step @ state.gradient
        if promise < 1e-9:
            return x, state
        step /= max(1, np.abs(step).max())
        for _ in range(40):
            trial = _state(table, x + step)
            if trial.value > state.value + 0.1 * step @ state.gradient:
                break
            step /= 2
        else:
            # So little is lost in the rounding of a large table's likelihood.
            return (x, state) if promise < 1e-4 else None
        change = state.gradient - trial.gradient
        if (bend := step @ change) > 0:
            keep = np.eye(len(x)) - np.outer(step, change) / bend
            inverse = keep @ inverse @ keep.T + np.outer(step, step) / bend
        x, state = x + step, trial
    return None
