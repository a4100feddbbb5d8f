"""The global maximum of each table: climbs from several starts, and the best of their summits."""

from typing import NamedTuple

import numpy as np

from rocktui.engine.arrays import Bools, Floats, Ints
from rocktui.engine.curves.categories import Tables
from rocktui.engine.curves.family import Family
from rocktui.engine.curves.solver import Summits, climb

TIE = 1e-7
"""A maximum on a bound is preferred when it comes this near the best log-likelihood."""
RIVAL = 8.0
"""A summit this near the best could overtake it in a replicate, or with finer categories."""
SCOUTED = 1000
"""Above this many categories times starts, the starts are first tried on a merged table."""


class Best(NamedTuple):
    summits: Summits
    contested: Bools
    """Whether a table has a rival summit."""


class _Climbs(NamedTuple):
    """Climbs from up to S starts for each table. Those not made end at NaN, with value −∞."""

    ends: Floats
    """(2, B, S)"""
    values: Floats
    held: Bools
    """(B, S) whether θ₂ was held."""
    place: Ints
    """(B, S) where each is in `runs` and `summits`."""
    runs: Tables
    summits: Summits


def search(family: Family, tables: Tables, warm: Floats, trusted: Bools) -> Best:
    """`warm` (2, B) is the summit of a like table, or NaN. A `trusted` one is the only start."""
    starts, held = _inside(family, warm[:, :, None]), np.zeros((len(tables), 1), bool)
    rows = np.flatnonzero(~trusted)
    if len(rows):
        scouted, fixed = _scout(family, tables if len(rows) == len(tables) else tables.take(rows))
        more = np.full((2, len(tables), fixed.shape[1]), np.nan)
        more[:, rows] = scouted
        starts = np.concatenate([starts, more], axis=2)
        held = np.zeros(starts.shape[1:], bool)
        held[rows, 1:] = fixed

    climbs = _climb_all(family, tables, starts, held)
    edges, summits = on_bound(family, climbs.ends).any(axis=0), climbs.summits
    merit = climbs.values + TIE * (edges + 10.0 * summits.converged[climbs.place])
    best = climbs.place[np.arange(len(tables)), merit.argmax(axis=1)]
    chosen = Summits(
        summits.theta[:, best],
        summits.cutoffs[climbs.runs.entries(best)],
        *(part[best] for part in summits[2:]),
    )
    contested = on_bound(family, chosen.theta).any(axis=0)
    if len(climbs.runs) > len(tables):
        contested |= _leading(climbs).sum(axis=1) > 1

    # A lone warm start that fails, or runs to a bound, has left the summit it was trusted for.
    again = np.flatnonzero(trusted & (contested | ~chosen.converged))
    if len(again):
        retry = search(family, tables.take(again), warm[:, again], ~trusted[again]).summits
        chosen.theta[:, again], chosen.cutoffs[tables.entries(again)] = retry[:2]
        chosen.value[again], chosen.converged[again] = retry[2:4]
    return Best(chosen, contested)


def on_bound(family: Family, theta: Floats) -> Bools:
    low, high = family.bounds
    return ((low >= theta.T) | (high <= theta.T)).T


def _scout(family: Family, tables: Tables) -> tuple[Floats, Bools]:
    """(2, B, S) starts below every summit that may be the highest, and which hold θ₂ on a bound."""
    # Rounded areas let tables share the grids of their starting cutoffs.
    starts = family.starts(np.round(tables.empirical_area(), 3))
    held = np.zeros(starts.shape[1:], bool)
    large = tables.sizes * starts.shape[2] > SCOUTED
    coarse = tables.coarsened(100, large) if large.any() else tables
    if starts.shape[2] > 1:
        starts, held = _peaks(family, _climb_all(family, coarse, starts, ~held))
    rows = np.flatnonzero(large)
    if len(rows):
        climbs = _climb_all(family, coarse.take(rows), starts[:, rows], held[rows])
        ends = np.where(held[rows], climbs.ends, _inside(family, climbs.ends))
        starts[:, rows] = np.where(_leading(climbs), ends, np.nan)
    return starts, held


def _peaks(family: Family, profile: _Climbs) -> tuple[Floats, Bools]:
    """Points of a profile along θ₂ with a peak between them and the next point uphill.

    The profile's ends follow, held on their bounds, if they rival its best.
    """
    values, rising = profile.values, profile.summits.slope[profile.place] > 0
    rising[:, 0], rising[:, -1] = True, False
    uphill = np.where(rising, np.roll(values, -1, axis=1), np.roll(values, 1, axis=1))
    best = values.max(axis=1, keepdims=True)
    chosen = np.hstack([(values > uphill) | (values == best), values[:, [0, -1]] > best - RIVAL])
    starts = np.concatenate([_inside(family, profile.ends), profile.ends[:, :, [0, -1]]], axis=2)
    held = np.zeros_like(chosen)
    held[:, -2:] = True
    return np.where(chosen, starts, np.nan), held


def _inside(family: Family, theta: Floats) -> Floats:
    """With θ₂ off its bounds, where a free climb could stall on a saddle."""
    low, high = family.bounds[:, 1]
    return np.array([theta[0], np.clip(theta[1], low + 0.02, high - 0.02)])


def _climb_all(family: Family, tables: Tables, starts: Floats, held: Bools) -> _Climbs:
    used = np.isfinite(starts[0])
    runs = tables if used.sum() == len(tables) else tables.take(np.nonzero(used)[0])
    summits = climb(
        family, runs, starts[:, used], np.array([np.zeros(len(runs), bool), held[used]])
    )
    ends, values = starts.copy(), np.full(used.shape, -np.inf)
    ends[:, used], values[used] = summits.theta, summits.value
    return _Climbs(ends, values, held, used.cumsum().reshape(used.shape) - 1, runs, summits)


def _leading(climbs: _Climbs) -> Bools:
    """(B, S) one climb for each distinct summit that rivals the best."""
    ends, values, held = climbs[:3]
    alike = (np.abs(ends[..., None] - ends[:, :, None]) < 0.01).all(axis=0)
    repeated = np.tril(alike & (held[..., None] == held[:, None]), -1).any(axis=2)
    return ~repeated & (values >= values.max(axis=1, keepdims=True) - RIVAL)
