"""Do the fits find the maximum? Seeded random tables against a slow many-start search.

    python benchmarks/fit_reliability.py [--tables 10000] [--starts 16] [--first 0]

The search shares no code with the solver. It is BFGS on the models' published formulas, in their
published parameters, from random starts. Exit status 1 if a fit fails or falls 1e-6 short.
"""

import argparse
import time
from collections import Counter

import numpy as np
from scipy.special import ndtr, ndtri

from rocktui.engine.catalog import MODELS
from rocktui.engine.curves.model import Counts
from rocktui.engine.settings import Settings

SHORT = 1e-6


def random_table(seed):
    """Truth-state runs of 10 to 500 cases a class in 3 to 100 categories.

    Areas run from below chance to 0.99, and a third of the tables are not binormal.
    """
    rng = np.random.default_rng(seed)
    sizes = np.exp(rng.uniform(np.log(10), np.log(500), 2)).round().astype(int)
    categories = int(np.exp(rng.uniform(np.log(3), np.log(101))))
    b, d_a = np.exp(rng.normal(-0.2, 0.6)), rng.uniform(-0.5, 3.2)
    negatives = rng.normal(size=sizes[0])
    positives = (d_a * np.sqrt((1 + b * b) / 2) + rng.normal(size=sizes[1])) / b
    if rng.random() < 1 / 3:
        for ratings in (negatives, positives):
            stray = rng.random(len(ratings)) < rng.uniform(0, 0.2)
            ratings[stray] = rng.normal(1, 3, stray.sum())
    pooled = np.concatenate([negatives, positives])
    cuts = np.sort(rng.choice(pooled, min(categories - 1, len(pooled)), replace=False))
    cells = [
        np.bincount(cuts.searchsorted(x), minlength=categories) for x in (negatives, positives)
    ]
    runs = []
    for cell in np.transpose(cells):
        if runs and cell.any() and not (runs[-1] + cell).all():
            runs[-1] = runs[-1] + cell
        elif cell.any():
            runs.append(cell)
    return np.transpose(runs).astype(float)


def binormal_terms(x):
    """Slopes and offsets (term, class, N) and H, in S(v) = Σ Φ(offset − slope·v) − H."""
    a, b = x[:, 0], np.exp(x[:, 1])
    return np.array([[b**0, b]]), np.array([[0 * a, a]]), 0 * a


def proper_terms(x):
    d_a, c = np.abs(x[:, 0]), np.tanh(x[:, 1])
    q = d_a * np.sqrt(1 + c * c)
    return (
        np.array([[1 - c, 1 + c]] * 2),
        np.array([[-q / 2, q / 2], [q / 2 / c] * 2]),
        1.0 * (c > 0),
    )


def likelihood(terms, cells, x):
    """The value and gradient at x: two parameters, the first cutoff, the logarithms of the gaps."""
    gaps = np.exp(x[:, 3:])
    v = np.column_stack([x[:, 2], gaps]).cumsum(axis=1)
    slope, offset, h = terms(x)
    u = offset[..., None] - slope[..., None] * v
    above = ndtr(u).sum(axis=0) - h[:, None]
    p = -np.diff(above, prepend=1, append=0)
    # Rounding in a cell that is nearly impossible could otherwise pass for a higher maximum.
    p = np.where(cells > 0, np.where(p > 1e-9, p, np.nan), 1)
    value = (cells * np.log(p)).sum(axis=(0, 2))
    by_u = np.diff(cells / p) * np.exp(-u * u / 2) / np.sqrt(2 * np.pi)
    gradient = np.empty_like(x)
    by_v = -(by_u * slope[..., None]).sum(axis=(0, 1))
    gradient[:, 2:] = by_v[:, ::-1].cumsum(axis=1)[:, ::-1]
    gradient[:, 3:] *= gaps
    by_offset, by_slope = by_u.sum(axis=3), -(by_u * v).sum(axis=3)
    for i, nudge in enumerate(1e-7 * np.eye(2)):
        up, down = terms(x[:, :2] + nudge), terms(x[:, :2] - nudge)
        change = (up[0] - down[0]) * by_slope + (up[1] - down[1]) * by_offset
        gradient[:, i] = change.sum(axis=(0, 1)) / 2e-7
    return np.where(np.isfinite(value + gradient.sum(axis=1)), value, -np.inf), gradient


def random_starts(model, cells, rng):
    """Random parameters, a sixth of them with d_a = 0, and cutoffs that suit the table."""
    count = cells.shape[1]
    x = np.column_stack([rng.uniform(0, 2.5, count), rng.normal(0, 0.6, count)])
    if model == "proper":
        x[::6, 0] = 0
    slope, offset, h = TERMS[model](x)
    sizes = cells.sum(axis=2, keepdims=True)
    wanted = cells.sum(axis=0).cumsum(axis=1)[:, :-1]
    v = ndtri(wanted / sizes.sum(axis=0))
    for width in 16 / 2.0 ** np.arange(18):
        above = ndtr(offset[..., None] - slope[..., None] * v).sum(axis=0) - h[:, None]
        v += np.where((sizes * (1 - above)).sum(axis=0) < wanted, width, -width)
    return np.column_stack([x, v[:, 0], np.log(np.maximum(np.diff(v), 1e-4))])


def bfgs(terms, cells, x):
    """The best value reached from each row of x."""
    value, gradient = likelihood(terms, cells, x)
    best, rows, length = value.copy(), np.arange(len(x)), np.ones(len(x))
    pooled = cells.sum(axis=0)
    scales = np.column_stack([*[pooled.sum(axis=1)] * 3, pooled[:, 1:-1] + 1])
    inverse = np.eye(x.shape[1]) / scales[:, None]
    for _ in range(600):
        direction = (inverse @ gradient[..., None])[..., 0]
        step = direction * (length / np.maximum(1, np.abs(direction).max(axis=1)))[:, None]
        promise = (step * gradient).sum(axis=1)
        new_value, new_gradient = likelihood(terms, cells, x + step)
        good = new_value > value + 1e-4 * promise
        change = np.where(good[:, None], gradient - new_gradient, 0)
        bend = (step * change).sum(axis=1)
        rho = np.where(bend > 1e-18, 1 / bend, 0)[:, None]
        moved = (inverse @ change[..., None])[..., 0]
        half = rho * (step * (1 + rho * (moved * change).sum(axis=1)[:, None]) / 2 - moved)
        inverse += np.stack([half, step], axis=2) @ np.stack([step, half], axis=1)
        x[good], value[good], gradient[good] = (x + step)[good], new_value[good], new_gradient[good]
        length = np.where(good, np.where(bend > 0, 1, 2 * length), length / 4)
        best[rows] = value
        going = np.isfinite(value) & (promise > 1e-11)
        if not going.any():
            break
        if going.mean() < 0.8:
            x, value, gradient, inverse = x[going], value[going], gradient[going], inverse[going]
            rows, length, cells = rows[going], length[going], cells[:, going]
    return best


TERMS = {"binormal": binormal_terms, "proper": proper_terms}


@np.errstate(all="ignore")
def slow_search(model, tables, starts):
    """The best log-likelihood found for each table. Tables of one width go together."""
    rng = np.random.default_rng(0)
    best, widths = np.empty(len(tables)), np.array([table.shape[1] for table in tables])
    for width in np.unique(widths):
        alike = np.flatnonzero(widths == width)
        for some in np.array_split(alike, 1 + len(alike) * width**2 * starts // 2_000_000):
            cells = np.stack([tables[i] for i in some], axis=1).repeat(starts, axis=1)
            found = bfgs(TERMS[model], cells, random_starts(model, cells, rng))
            best[some] = found.reshape(-1, starts).max(axis=1)
    # Both models hold the chance line, which BFGS can only creep towards in the proper one.
    for i, table in enumerate(tables):
        best[i] = max(best[i], table.sum(axis=0) @ np.log(table.sum(axis=0) / table.sum()))
    return best


def shortfalls(model, seeds, starts):
    """Each table's status, and how far its fit is below the search (NaN without a finite fit)."""
    tables = [random_table(seed) for seed in seeds]
    fit = MODELS[model].load()(Settings()).fit(Counts.stack([Counts(t[None]) for t in tables]))
    fitted = np.flatnonzero(np.isin(fit.status, ["ok", "boundary"]))
    short = np.full(len(tables), np.nan)
    found = slow_search(model, [tables[i] for i in fitted], starts)
    short[fitted] = found - fit.log_likelihood[fitted]
    return fit.status, short


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=10_000)
    parser.add_argument("--starts", type=int, default=16)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    seeds, faults = np.arange(options.tables) + options.first, 0
    for model in TERMS:
        began = time.process_time()
        status, short = shortfalls(model, seeds, options.starts)
        bad = (status == "failed") | (short > SHORT)
        faults += bad.sum()
        print(f"{model}: {dict(Counter(status.tolist()))}, {time.process_time() - began:.0f} s")
        print(f"  below the search: {np.sum(short > SHORT)}, at most by {np.nanmax(short):.1e}")
        print(f"  above the search: {np.sum(short < -SHORT)}", flush=True)
        for seed, by in zip(seeds[bad], short[bad], strict=True):
            print(f"  seed {seed}: {by:.1e}", flush=True)
    return int(faults > 0)


if __name__ == "__main__":
    raise SystemExit(main())
