"""The global maximum of each table: climbs from several starts, and the best of their summits."""

from typing import NamedTuple

import numpy as np

from rocktui.engine.arrays import Bools, Floats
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


def search(family: Family, tables: Tables, warm: Floats, trusted: Bools) -> Best:
    """`warm` (2, B) is one more start, or NaN. Where it is `trusted` it is the only one."""
    # Rounded areas let tables share the grids of their starting cutoffs.
    fresh = family.starts(np.round(tables.empirical_area(), 3))
    starts = np.concatenate([fresh, _inside(family, warm[:, :, None])], axis=2)
    held = on_bound(family, starts)
    starts[:, trusted, :-1] = np.nan

    scouted = tables.sizes * np.isfinite(starts[0]).sum(axis=1) > SCOUTED
    rows = np.flatnonzero(scouted & ~trusted)
    if len(rows):
        coarse = tables.take(rows).coarsened(100)
        ends, values, _ = _climb_all(family, coarse, starts[:, rows], held[:, rows])
        ends[:, ~_leading(ends, values, held[:, rows])] = np.nan
        ends = np.where(held[:, rows], ends, _inside(family, ends))
        usable = np.isfinite(values).any(axis=1)
        starts[:, rows[usable]] = ends[:, usable]

    ends, values, (runs, summits) = _climb_all(family, tables, starts, held)
    place = np.cumsum(np.isfinite(starts[0])).reshape(values.shape) - 1
    merit = values + TIE * (on_bound(family, ends).any(axis=0) + 10.0 * summits.converged[place])
    best = place[np.arange(len(tables)), merit.argmax(axis=1)]
    chosen = Summits(
        summits.theta[:, best],
        summits.cutoffs[runs.entries(best)],
        summits.value[best],
        summits.converged[best],
    )
    rivals = _leading(ends, values, held).sum(axis=1) > 1 if len(runs) > len(tables) else False
    found = Best(chosen, rivals | on_bound(family, chosen.theta).any(axis=0))

    # A lone warm start that fails, or runs to a bound, has left the summit it was trusted for.
    again = np.flatnonzero(trusted & (found.contested | ~chosen.converged))
    if len(again):
        retry = search(family, tables.take(again), warm[:, again], ~trusted[again]).summits
        chosen.theta[:, again], chosen.cutoffs[tables.entries(again)] = retry[:2]
        chosen.value[again], chosen.converged[again] = retry[2:]
    return found


def on_bound(family: Family, theta: Floats) -> Bools:
    low, high = family.bounds
    return ((low >= theta.T) | (high <= theta.T)).T


def _inside(family: Family, theta: Floats) -> Floats:
    """Off the bounds, where a free climb could stall on a saddle."""
    low, high = family.bounds
    return np.clip(theta.T, low + 0.02, high - 0.02).T


def _climb_all(
    family: Family, tables: Tables, starts: Floats, held: Bools
) -> tuple[Floats, Floats, tuple[Tables, Summits]]:
    """The ends (2, B, S) and log-likelihoods (B, S) of climbs from the starts that are not NaN."""
    used = np.isfinite(starts[0])
    runs = tables if used.sum() == len(tables) else tables.take(np.nonzero(used)[0])
    summits = climb(family, runs, starts[:, used], held[:, used])
    ends, values = starts.copy(), np.full(used.shape, -np.inf)
    ends[:, used], values[used] = summits.theta, summits.value
    return ends, values, (runs, summits)


def _leading(ends: Floats, values: Floats, held: Bools) -> Bools:
    """(B, S) one climb for each distinct summit that rivals the best."""
    alike = (np.abs(ends[..., None] - ends[:, :, None]) < 0.01) & (
        held[..., None] == held[:, :, None]
    )
    repeated = np.tril(alike.all(axis=0), -1).any(axis=2)
    return ~repeated & (values > values.max(axis=1, keepdims=True) - RIVAL)
