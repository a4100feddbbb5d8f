"""Pearson's test of a fitted model against its table."""

import numpy as np
from scipy.special import chdtrc

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.curves.categories import Tables
from rocktui.engine.curves.information import Cells

LEAST_EXPECTED = 5
MOST_GROUPS = 12


def goodness_of_fit(tables: Tables, cells: Cells) -> Floats:
    """(3, B) χ², its degrees of freedom and p; NaN where the counts are too few.

    Neighbouring categories are grouped until every cell expects 5 cases. The fit was to the finer
    table, so what a refit to the groups would remove is projected out of the residuals
    (Dzhaparidze and Nikulin 1974). Without grouping this is Pearson's statistic itself.
    """
    rows = len(tables.cells)
    tests = np.full((3, len(tables)), np.nan)
    for index, (first, last) in enumerate(zip(tables.first, tables.last, strict=True)):
        span = slice(first, last + 1)
        sizes = tables.class_sizes[[0, 1, 1][:rows], index, None]
        expected = sizes * cells.chance[:, span]
        opens = _groups(expected)
        count = len(opens)
        # Two class sizes, two parameters and the cutoffs are fixed by the data.
        df = rows * count - 4 - (count - 1)
        if df < 1 or count < 3:
            continue
        parts = np.array([tables.cells[:, span], expected, *sizes * cells.by_theta[:, :, span]])
        counts, expected, *by_theta = np.add.reduceat(parts, opens, axis=2)
        moves = (np.eye(count) - np.eye(count, k=-1))[1:, None]
        by_cutoff = moves * (sizes * cells.by_cutoff[:, first + opens[1:]]).T[:, :, None]
        design = (np.array([*by_theta, *by_cutoff]) / np.sqrt(expected)).reshape(count + 1, -1).T
        residuals = ((counts - expected) / np.sqrt(expected)).ravel()
        if np.isfinite(design).all():
            residuals -= design @ np.linalg.lstsq(design, residuals, rcond=1e-10)[0]
            tests[:2, index] = residuals @ residuals, df
    tests[2] = chdtrc(tests[1], tests[0])
    return tests


def _groups(expected: Floats) -> Ints:
    """The first category of each group; what is left at the top joins the last group."""
    width = expected.shape[1]
    running = np.vstack([expected, expected.sum(axis=0)]).cumsum(axis=1)
    needs = np.full(len(running), float(LEAST_EXPECTED))
    # A rating scale keeps its own categories, however uneven.
    needs[-1] = running[-1, -1] / MOST_GROUPS if width > MOST_GROUPS else 0
    opens, reached = [0], needs
    while True:
        end = max(row.searchsorted(need) for row, need in zip(running, reached, strict=True))
        if end >= width:
            return np.array(opens[:-1], int)
        opens.append(end + 1)
        reached = running[:, end] + needs
