"""Hamiltonian Monte Carlo with many chains at once, and its diagnostics."""

from collections.abc import Callable

import numpy as np

from rocktui.engine.arrays import Floats

Density = Callable[[Floats], tuple[Floats, Floats]]
"""From points (C, D) to their log-density (C,), −∞ outside its support, and its gradient."""

CHAINS, WARM_UP, KEPT, LEAPS = 32, 60, 125, 5


def sample(density: Density, start: Floats, rng: np.random.Generator) -> Floats:
    """(KEPT, CHAINS, D) draws, in coordinates that make the mode's curvature a unit matrix."""
    mode, axes = _mode(density, start)
    # Wider than the posterior, so that chains which have not mixed show in R̂.
    x = mode + 1.5 * rng.normal(size=(CHAINS, len(mode))) @ axes
    x[np.isinf(density(x)[0])] = mode
    value, gradient = density(x)
    size, draws = 0.3, []
    for turn in range(WARM_UP + KEPT):
        # Steps of varied length keep a chain from cycling, or from sticking in a narrow tail.
        step = size * rng.uniform(0.2, 1.4, (CHAINS, 1))
        momentum = rng.normal(size=x.shape)
        energy = value - (momentum**2).sum(axis=1) / 2
        moved, pull = x, gradient
        for _ in range(LEAPS):
            momentum = momentum + step / 2 * pull @ axes.T
            moved = moved + step * momentum @ axes
            reached, pull = density(moved)
            momentum = momentum + step / 2 * pull @ axes.T
        taken = np.log(rng.random(CHAINS)) < reached - (momentum**2).sum(axis=1) / 2 - energy
        x, gradient = np.where(taken[:, None], moved, x), np.where(taken[:, None], pull, gradient)
        value = np.where(taken, reached, value)
        if turn < WARM_UP:
            size = min(size * np.exp((taken.mean() - 0.9) / 2), 0.5)
        else:
            draws.append(x)
    return np.array(draws)


def _mode(density: Density, x: Floats) -> tuple[Floats, Floats]:
    """By Newton's method; with the principal axes there, as rows one standard deviation long."""
    nudges = 1e-5 * np.eye(len(x) + 1, len(x), k=-1)
    lengths = 0.5 ** np.arange(20)[:, None]
    for _ in range(100):
        gradients = density(x + nudges)[1]
        bends, directions = np.linalg.eigh(np.nan_to_num(gradients[0] - gradients[1:]) / 1e-5)
        axes = directions.T / np.sqrt(np.maximum(np.abs(bends), 0.1))[:, None]
        slopes = axes @ gradients[0]
        if not slopes @ slopes > 1e-4:
            break
        trials = x + lengths * (slopes @ axes)
        x = trials[density(trials)[0].argmax()]
    return x, axes


def diagnostics(draws: Floats) -> tuple[float, float]:
    """The largest split R̂ and the least effective sample size of draws (N, chains, D).

    As in Gelman and others, Bayesian Data Analysis, 3rd edition, sections 11.4 and 11.5.
    """
    n = len(draws) // 2
    halves = np.concatenate([draws[:n], draws[-n:]], axis=1)
    within = halves.var(axis=0, ddof=1).mean(axis=0)
    pooled = within * (n - 1) / n + halves.mean(axis=0).var(axis=0, ddof=1)
    variogram = [((halves[lag:] - halves[: n - lag]) ** 2).mean(axis=(0, 1)) for lag in range(n)]
    correlations = 1 - np.array(variogram[: n // 2 * 2]) / (2 * pooled)
    pairs = correlations[::2] + correlations[1::2]
    time = 2 * (pairs * np.logical_and.accumulate(pairs > 0)).sum(axis=0) - 1
    size = halves[..., 0].size / np.maximum(time, 1)
    return float(np.sqrt(pooled / within).max()), float(size.min())
