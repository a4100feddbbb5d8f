"""The global maximum of each table's likelihood.

With θ₂ held, the likelihood has one maximum and is quick to climb. So a family that can have
several is profiled along θ₂, and then climbed freely from beside each peak of that profile.
"""

from typing import NamedTuple

import numpy as np

from rocktui.engine.arrays import Bools, Floats, Ints
from rocktui.engine.curves.categories import Tables, distinct
from rocktui.engine.curves.family import Family
from rocktui.engine.curves.solver import Summits, climb

TIE = 1e-7
"""A maximum on a bound is preferred when it comes this near the best log-likelihood."""
RIVAL = 8.0
"""A summit this near the best could overtake it in a replicate, or with finer categories."""
LARGE = 1500
"""Above this many categories times starts, a table is first explored with categories merged."""
NEARBY = 0.1
"""The longest first step from a start that is known to be near its summit."""


class Best(NamedTuple):
    """One maximum for each table."""

    theta: Floats
    cutoffs: Floats
    value: Floats
    converged: Bools
    contested: Bools
    """Whether it is on a bound, or has a rival."""


class _Climbs(NamedTuple):
    """One or more climbs for each table."""

    owner: Ints
    held: Bools
    """Whether θ₂ was held on a bound."""
    summits: Summits


def search(family: Family, tables: Tables, warm: Floats) -> Best:
    """`warm` (2, B) is the uncontested maximum of a like table, or NaN."""
    count = len(tables)
    flags = np.zeros((2, count), bool)
    best = Best(warm.copy(), np.empty(tables.cells.shape[1]), np.empty(count), *flags)

    def keep(rows: Ints, part: Best) -> None:
        best.theta[:, rows], best.cutoffs[tables.entries(rows)] = part[:2]
        best.value[rows], best.converged[rows], best.contested[rows] = part[2:]

    if len(rows := np.flatnonzero(np.isfinite(warm[0]))):
        keep(rows, _choose(family, _climb_each(family, tables.take(rows), warm[:, rows])))
    # A warm start that fails, or runs to a bound, has left the summit it was trusted for.
    wanted = best.contested | ~best.converged
    large = tables.sizes * max(len(family.profile), 1) > LARGE
    if len(rows := np.flatnonzero(wanted & ~large)):
        keep(rows, _choose(family, _explore(family, tables.take(rows))))
    if len(rows := np.flatnonzero(wanted & large)):
        some = tables.take(rows)
        rough = _explore(family, some.coarsened(100))
        chosen = _leading(rough)
        owner, held = rough.owner[chosen], rough.held[chosen]
        theta = _released(family, rough.summits.theta[:, chosen], held)
        fine = climb(family, some.take(owner), theta, held, radius=NEARBY, idle=4)
        keep(rows, _choose(family, _Climbs(owner, held, fine)))
    return best


def on_bound(family: Family, theta: Floats) -> Bools:
    low, high = family.bounds[:, :, None]
    return ((theta <= low) | (theta >= high)).any(axis=0)


def _climb_each(family: Family, tables: Tables, theta: Floats) -> _Climbs:
    free = np.zeros(len(tables), bool)
    return _Climbs(np.arange(len(tables)), free, climb(family, tables, theta, free))


def _explore(family: Family, tables: Tables) -> _Climbs:
    # Rounded areas let tables share the grids of their starting cutoffs.
    starts = family.starts(np.round(tables.empirical_area(), 3)[:, None])
    count = len(family.profile)
    if not count:
        return _climb_each(family, tables, starts[:, :, 0])
    owner = np.arange(len(tables)).repeat(count)
    # Only points far below the best, where the model cannot fit at all, need more steps than this.
    profile = climb(family, tables.take(owner), starts.reshape(2, -1), owner >= 0, steps=25)

    values = profile.value.reshape(-1, count)
    peaks = _beside_peaks(family.profile, values, profile.slope.reshape(-1, count))
    ends = values >= values.max(axis=1, keepdims=True) - RIVAL
    ends[:, 1:-1] = False
    kind, chosen = np.nonzero([peaks.ravel(), ends.ravel()])
    held = kind > 0
    theta = _released(family, profile.theta[:, chosen], held)
    cutoffs = profile.cutoffs[profile.tables.entries(chosen)]
    summits = climb(family, profile.tables.take(chosen), theta, held, cutoffs, NEARBY)
    return _Climbs(owner[chosen], held, summits)


def _beside_peaks(places: Floats, values: Floats, slopes: Floats) -> Bools:
    """(B, S) the points of each profile that may have a peak before the next point uphill."""
    ways = np.where(slopes > 0, 1, -1)
    ways[:, 0], ways[:, -1] = 1, -1
    uphill = np.arange(len(places)) + ways
    rise = np.take_along_axis(values, uphill, axis=1) - values
    promise = np.abs(slopes * (places[uphill] - places))
    top = values.max(axis=1, keepdims=True)
    # A rise far short of what the slope promised can hide a peak and a dip.
    onward = (np.take_along_axis(ways, uphill, axis=1) == ways) | (uphill % (len(places) - 1) == 0)
    hidden = onward & (3 * rise < promise) & (values + promise > top)
    return ((rise < 0) & (values + 3 * promise > top - RIVAL)) | (values == top) | hidden


def _released(family: Family, theta: Floats, held: Bools) -> Floats:
    """With θ₂ off its bounds unless held, since a free climb could stall on a saddle there."""
    low, high = family.bounds[:, 1]
    return np.array(
        [theta[0], np.where(held, theta[1], np.clip(theta[1], low + 0.02, high - 0.02))]
    )


def _leading(climbs: _Climbs) -> Ints:
    """One climb for each distinct summit that rivals its table's best; a free one if there is."""
    owner, _, summits = climbs
    top = np.full(owner.max() + 1, -np.inf)
    np.maximum.at(top, owner, summits.value)
    near = np.flatnonzero(summits.value >= top[owner] - RIVAL)
    keys = np.column_stack([owner, *np.round(summits.theta, 2)])
    return near[distinct(keys[near])[0]]


def _choose(family: Family, climbs: _Climbs) -> Best:
    owner, _, summits = climbs
    edge = on_bound(family, summits.theta)
    order = np.lexsort([-summits.value - TIE * (edge + 10.0 * summits.converged), owner])
    best = order[np.flatnonzero(np.diff(owner[order], prepend=-1))]
    contested = edge[best]
    if len(best) < len(owner):
        contested |= np.bincount(owner[_leading(climbs)]) > 1
    cutoffs = summits.cutoffs[summits.tables.entries(best)]
    return Best(
        summits.theta[:, best], cutoffs, summits.value[best], summits.converged[best], contested
    )
