"""Newton's method for a batch of tables, each from its own start to the maximum above it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from rocktui.engine.arrays import Bools, Floats, Ints
from rocktui.engine.curves.categories import Tables, distinct
from rocktui.engine.curves.family import Family
from rocktui.engine.curves.gaussian import FAR
from rocktui.engine.curves.information import Quadratic, cells_at, observed

TOLERANCE = 5e-9
"""A climb ends when the next step promises less log-likelihood than this."""
MAX_STEPS = 300
RADIUS = 0.5
"""The longest step in θ."""
CHUNK = 40_000
"""Categories worked on at once, which bounds the memory that a batch takes."""


class Summits(NamedTuple):
    tables: Tables
    theta: Floats
    cutoffs: Floats
    value: Floats
    """The log-likelihood."""
    converged: Bools
    slope: Floats
    """How the log-likelihood would rise with θ₂, where that is held."""


def climb(
    family: Family,
    tables: Tables,
    theta: Floats,
    held: Bools,
    cutoffs: Floats | None = None,
    radius: float = RADIUS,
    steps: int = MAX_STEPS,
    idle: int = MAX_STEPS,
) -> Summits:
    """Maximise over the cutoffs, θ₁, and θ₂ unless it is `held`. `radius` limits the first step.

    On the chance line θ₂ has next to no effect, so after `idle` steps it moves only off that line.
    """
    cutoffs = quantiles(family, tables, family.placing(theta)) if cutoffs is None else cutoffs
    value, slope = np.zeros((2, len(tables)))
    found = Summits(tables, theta.copy(), cutoffs, value, np.zeros(len(tables), bool), slope)
    edges = np.flatnonzero(np.diff(tables.first // CHUNK, prepend=-1, append=-1))
    for start, stop in pairwise(edges):
        rows = np.arange(start, stop)
        _climb(family, found, rows, held[rows], np.full(len(rows), radius), steps, idle)
    return found


def quantiles(family: Family, tables: Tables, theta: Floats) -> Floats:
    """Cutoffs that give each category its observed share of the mixture of both classes."""
    negatives, positives = tables.class_sizes
    odds = np.exp(np.round(np.log(positives / negatives), 1) + 0.0)
    some, place = distinct(np.column_stack([*theta, odds]))
    points = np.clip(tables.cells.shape[1] // len(some) // 10, 37, 1000)
    grid = family.grid(theta[:, some], np.sinh(np.linspace(-4.5, 4.5, points)))
    layout = Tables(grid.reshape(1, -1), np.full(len(some), grid.shape[1]))
    tails = family.tails(theta[:, some], grid.ravel(), layout)
    above = (tails.whole + tails.part).reshape(-1, *grid.shape)
    mixed = (above[0] + odds[some, None] * above[1:].sum(axis=0)) / (1 + odds[some, None])
    deviates = np.maximum.accumulate(-ndtri(np.fmin(np.fmax(mixed, 1e-15), 1 - 1e-15)), axis=1)
    # Set side by side, all the grids take one interpolation.
    wanted = np.maximum(ndtri(tables.ranks), -8) + tables.spread(20.0 * place)
    cutoffs = np.interp(
        wanted, (deviates + 20 * np.arange(len(some))[:, None]).ravel(), grid.ravel()
    )
    cutoffs[tables.first] = -FAR
    return cutoffs


def _climb(
    family: Family, found: Summits, rows: Ints, held: Bools, radius: Floats, steps: int, idle: int
) -> None:
    """Take `rows` of `found` from their starts to their summits, dropping each as it arrives.

    A long step along a bent ridge lands beside it, and lower. Before such a step is given up, a
    `detour` in θ₁ and the cutoffs alone may bring it back to the ridge.
    """
    low, high = family.bounds[:, :, None]
    tables, entries = found.tables.take(rows), found.tables.entries(rows)
    theta, z, value = found.theta[:, rows], found.cutoffs[entries], np.full(len(rows), -np.inf)
    step, z_step = np.zeros_like(theta), np.zeros_like(z)
    detour, z_detour, detours = step, z_step, np.zeros(len(rows), int)
    wary = np.zeros(len(rows), bool)
    for remaining in reversed(range(steps)):
        trial = _within(theta + step + detour, low, high)
        z_trial = _ordered(tables, z, z_step + z_detour + family.carry(theta, step, z, tables))
        here = observed(tables, cells_at(family, tables, trial, z_trial))
        # Rounding in a sum of many logarithms must not pass for a fall.
        better = here.value > value - 1e-13 * np.abs(value)
        length = np.abs(step).max(axis=0)
        radius = np.where(better, np.minimum(RADIUS, np.maximum(radius, 2 * length)), radius)
        # On such a ridge the curvature in θ₂ means nothing until the cutoffs have settled.
        wary |= ~better
        waiting = ~better | (wary & (here.slack > 1e-6))
        if family.chance and steps - remaining > idle:
            waiting |= trial[0] == family.chance[0]
        onward, gain = _step(here, radius, held | waiting, low - trial, high - trial)
        z_onward = here.response[0] - (here.response[1:] * tables.spread(onward)).sum(axis=0)

        hopeful = ~better & (here.value + 2 * gain > value) & (detours < 4)
        retreat = ~better & ~hopeful
        detours = (detours + 1) * hopeful
        shrink = np.ones(len(rows))
        if retreat.any():
            radius = np.where(retreat, np.maximum(length / 2, 1e-3), radius)
            shrink[retreat] = np.fmax(np.maximum.reduceat(np.abs(z_step), tables.first), 3)[retreat]
        wide, wide_hopeful = tables.spread(better), tables.spread(hopeful)
        theta, z = np.where(better, trial, theta), np.where(wide, z_trial, z)
        value = np.where(better, here.value, value)
        step = np.where(better, onward, step / shrink)
        z_step = np.where(wide, z_onward, z_step / tables.spread(shrink))
        detour = np.where(hopeful, detour + onward, 0)
        z_detour = np.where(wide_hopeful, z_detour + z_onward, 0)

        arrived = better & (gain < TOLERANCE + 1e-14 * np.abs(value))
        done = arrived | np.isinf(value) | (remaining == 0)
        if not done.any():
            continue
        # So near the top a short last step needs no check, and it doubles the correct digits.
        last = arrived & (np.abs(step).max(axis=0) < 1e-3)
        found.theta[:, rows] = _within(theta + step * last, low, high)
        z_last = z_step * tables.spread(last) + family.carry(theta, step * last, z, tables)
        found.cutoffs[entries] = z + z_last
        found.value[rows], found.converged[rows] = value + np.where(last, gain, 0), arrived
        found.slope[rows] = here.gradient[1] - here.curvature[1] * step[0]
        if done.all():
            return
        keep = np.flatnonzero(~done)
        kept = tables.entries(keep)
        tables = Tables(tables.cells.take(kept, axis=1), tables.sizes[keep])
        rows, value, radius, detours = rows[keep], value[keep], radius[keep], detours[keep]
        theta, step, detour, held = theta[:, keep], step[:, keep], detour[:, keep], held[keep]
        wary = wary[keep]
        entries, z, z_step, z_detour = entries[kept], z[kept], z_step[kept], z_detour[kept]


def _within(theta: Floats, low: Floats, high: Floats) -> Floats:
    """A step that was cut to reach a bound must end exactly on it."""
    return np.where(theta < low + 1e-12, low, np.where(theta > high - 1e-12, high, theta))


def _ordered(tables: Tables, z: Floats, step: Floats) -> Floats:
    """z + step, but no category loses more than four fifths of its width."""
    moved = z + step
    short = 0.2 * (z[1:] - z[:-1]) - (moved[1:] - moved[:-1])
    short[tables.last[:-1]] = short[tables.first] = 0
    if not (short > 0).any():
        return moved
    # The cap keeps one table's wild step from costing the others' running sums their precision.
    return moved + tables.below(np.append(np.fmin(np.fmax(short, 0), 10), 0))


def _step(
    here: Quadratic, radius: Floats, held: Bools, down: Floats, up: Floats
) -> tuple[Floats, Floats]:
    """The step in θ, between `down` and `up`, and what it would gain if those did not cut it."""

    def outward(direction: Floats) -> Bools:
        return np.where(direction < 0, down, up) == 0

    stuck = outward(here.gradient)
    stuck[1] |= held
    step, gain = _free_step(here, radius, stuck)
    if (blocked := outward(step) & ~stuck).any():
        step, gain = _free_step(here, radius, stuck | blocked)
    room = np.where(step < 0, down, up) / step
    return step * np.fmin(np.fmin(*np.abs(room)), 1), gain + here.slack


def _free_step(here: Quadratic, radius: Floats, stuck: Bools) -> tuple[Floats, Floats]:
    """Newton's step along each principal axis, or `radius` uphill if that is less or a saddle."""
    p, q, r = here.curvature
    g1, g2 = here.gradient * ~stuck
    q = q * ~(stuck[0] | stuck[1])
    angle = np.arctan(2 * q / (p - r + 1e-300)) / 2
    cos, sin = np.cos(angle), np.sin(angle)
    turn = q * sin / cos
    slopes = np.array([cos * g1 + sin * g2, cos * g2 - sin * g1])
    bends = np.array([p + turn, r - turn])
    moves = slopes / np.maximum(bends, np.abs(slopes) / radius + 1e-300)
    gain = (moves * (slopes - bends * moves / 2)).sum(axis=0)
    return np.array([cos * moves[0] - sin * moves[1], sin * moves[0] + cos * moves[1]]), gain
