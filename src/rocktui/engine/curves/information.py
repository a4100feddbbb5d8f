"""The log-likelihood of count tables and its curvature, in O(K).

Each cutoff touches two categories, so the information matrix is tridiagonal in the cutoffs, with
a border for the two parameters. All tables of a batch share one tridiagonal factorisation.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpttrf, dpttrs

from rocktui.engine.arrays import Floats
from rocktui.engine.curves.categories import Tables
from rocktui.engine.curves.family import Family


class Cells(NamedTuple):
    """A model's cell probabilities at some parameters and cutoffs."""

    chance: Floats
    """(rows, N)"""
    by_cutoff: Floats
    """(rows, N) its derivative in the category's lower cutoff, which the category below loses."""
    by_theta: Floats
    """(2, rows, N)"""
    second: Floats
    """As in `Tails`."""


class Quadratic(NamedTuple):
    """The log-likelihood to second order, with the cutoffs at their best for each θ."""

    value: Floats
    """(B,) where it was evaluated; −∞ if the data are impossible there."""
    slack: Floats
    """(B,) what moving the cutoffs alone would gain."""
    gradient: Floats
    """(2, B)"""
    curvature: Floats
    """(3, B) the Schur complement of the cutoffs in the information: 11, 12 and 22."""
    response: Floats
    """(3, N): for a step d in θ the best step in the cutoffs is row 0 − d₁·row 1 − d₂·row 2."""


def cells_at(family: Family, tables: Tables, theta: Floats, cutoffs: Floats) -> Cells:
    whole, part, first, second = family.tails(theta, cutoffs, tables)
    bottom = tables.first
    first[0][:, bottom] = second[:3, :, bottom] = 0
    # The two rows of positives in a located table share their class in a way that depends on θ.
    if len(part) == 2:
        whole[:, bottom] = 1
        part[:, bottom] = first[1:, :, bottom] = second[3:, :, bottom] = 0
    chance = tables.less_next(part) + tables.less_next(whole)
    return Cells(chance, first[0], tables.less_next(first[1:]), second)


def observed(tables: Tables, cells: Cells) -> Quadratic:
    """Σ k·ln p with its own second derivatives."""
    # An empty cell adds nothing, even if its probability has underflowed.
    chance = cells.chance + (tables.cells == 0)
    value = tables.total(_dot(tables.cells, np.log(chance)))
    ratio = tables.cells / chance
    pull = tables.less_previous(ratio)
    bends = _dot(cells.second, pull)
    return _reduce(tables, cells, value, (ratio, pull), (ratio, 1 / chance), bends)


def expected(tables: Tables, cells: Cells) -> Quadratic:
    """Fisher's information, Σ n·∇p·∇pᵀ/p for classes of n cases."""
    sizes = tables.class_sizes[[0, 1, 1][: len(cells.chance)]].repeat(tables.sizes, axis=1)
    scale = np.where(cells.chance > 1e-300, 1 / cells.chance, 0)
    none, bends = np.zeros_like(scale), np.zeros((6, scale.shape[1]))
    return _reduce(tables, cells, np.zeros(len(tables)), (none, none), (sizes, scale), bends)


def inverse(curvature: Floats) -> Floats:
    """(B, 2, 2) from `Quadratic.curvature`. If θ₂ has no effect its variance is merely huge."""
    p, q, r = curvature
    r = np.maximum(r, q * q / p + 1e-10)
    determinant = np.where(p > 0, p * r - q * q, np.nan)
    return (np.array([[r, -q], [-q, p]]) / determinant).transpose(2, 0, 1)


def _dot(many: Floats, one: Floats) -> Floats:
    """The sum of products over the rows of the table."""
    return np.einsum("...rn,rn->...n", many, one)


def _reduce(
    tables: Tables,
    cells: Cells,
    value: Floats,
    gradient: tuple[Floats, Floats],
    weights: tuple[Floats, Floats],
    bends: Floats,
) -> Quadratic:
    """Eliminate the cutoffs from the gradient Σ ratio·∇p and the matrix Σ w·∇p·∇pᵀ − bends.

    `gradient` holds the ratios and their differences. The weights w come as two factors, whose
    product would overflow for a case far out in a tail.
    """
    (ratio, pull), (size, scale) = gradient, weights
    slope, shift = cells.by_cutoff, cells.by_theta
    weighted = scale * shift * size
    sides = np.empty((3, slope.shape[1]))
    sides[0] = _dot(slope, pull)
    sides[1:] = _dot(tables.less_previous(weighted), slope) - bends[1:3]
    own, under = scale * slope * size, scale[:, :-1] * slope[:, 1:] * size[:, :-1]
    diagonal = _dot(own, slope) - bends[0]
    diagonal[1:] += _dot(under, slope[:, 1:])
    diagonal[tables.first] = 1
    beside = np.zeros_like(diagonal)
    beside[:-1] = -_dot(under, slope[:, :-1])
    beside[tables.last] = 0

    # One NaN would run down the factorisation into every later table.
    sound = np.isfinite(value + tables.total(diagonal + beside + sides.sum(axis=0)))
    if not sound.all():
        lost = (~sound).repeat(tables.sizes)
        diagonal[lost], beside[lost], sides[:, lost] = 1, 0, 0
    _factorise(tables, diagonal, beside, bends[0])
    response = dpttrs(diagonal, beside[:-1], sides.T)[0].T

    terms = np.empty((6, len(diagonal)))
    terms[0] = sides[0] * response[0] / 2
    terms[1:3] = _dot(shift, ratio) - sides[1:] * response[0]
    terms[3:5] = _dot(shift, weighted[0]) - bends[3:5] - sides[1] * response[1:]
    terms[5] = _dot(shift[1], weighted[1]) - bends[5] - sides[2] * response[2]
    sums = tables.total(terms)
    value = np.where(sound & np.isfinite(sums.sum(axis=0)), value, -np.inf)
    return Quadratic(value, sums[0], sums[1:3], sums[3:], response)


def _factorise(tables: Tables, diagonal: Floats, beside: Floats, bend: Floats) -> None:
    """L·D·Lᵀ in place. A table that is not positive definite is damped until it is."""
    original = diagonal.copy(), beside.copy()
    start, damping = 0, 0.0
    while failed := dpttrf(diagonal[start:], beside[start:-1], True, True)[2]:
        table = np.searchsorted(tables.last, start + failed - 1)
        damping = damping * 1e3 if damping and tables.first[table] == start else 1e-12
        start = tables.first[table]
        span = slice(start, tables.last[table] + 1)
        # Without the bends that lower it, the matrix is a sum of squares.
        safe = np.abs(original[0][span] + np.maximum(bend[span], 0))
        diagonal[span] = safe * (1 + damping) + damping * 1e-12
        beside[span] = original[1][span]
