"""The interval of one bounded estimate, and its test against chance."""

import numpy as np
from scipy import special

from rocktui.engine.arrays import Floats
from rocktui.engine.indices import Index
from rocktui.engine.inference.distributions import quantile, ratio, two_sided
from rocktui.engine.settings import Settings


def case_df(sizes: Floats, rests_on: tuple[int, ...] = (0, 1)) -> Floats:
    """Satterthwaite's degrees of freedom for a variance to which each class adds 1/n."""
    n = np.maximum(sizes[list(rests_on)], 2)
    return (1 / n).sum(axis=0) ** 2 / (1 / (n**2 * (n - 1))).sum(axis=0)


def wilson(share: Floats, size: Floats, z: Floats) -> Floats:
    """(2, …) the limits of the score interval of a proportion."""
    pull = z**2 / size
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    limits = np.array([share + pull / 2 - half, share + pull / 2 + half]) / (1 + pull)
    return np.array(
        [np.where(share > 0, limits[0], 0 * share), np.where(share < 1, limits[1], share)]
    )


def _nominal_size(index: Index, share: Floats, sizes: Floats) -> Floats:
    """The size of a binomial sample as informative as these classes; for an area, Newcombe's."""
    if not index.is_area or len(index.rests_on) == 1:
        return sizes[list(index.rests_on)].min(axis=0)
    overlap = (1 - share) / (2 - share) + share / (1 + share)
    return sizes.prod(axis=0) / (1 + (sizes.mean(axis=0) - 1) * overlap)


def _from_sizes(index: Index, share: Floats, sizes: Floats, level: float) -> Floats:
    """The score interval that needs no estimate of variance (Newcombe 2006, method 5)."""
    limits, z = np.array([share, share]), quantile(level)
    for _ in range(30):
        limits = np.array(
            [wilson(share, _nominal_size(index, limits[end], sizes), z)[end] for end in range(2)]
        )
    return limits


def bounded(
    index: Index,
    estimate: Floats,
    se: Floats,
    df: Floats,
    sizes: Floats,
    settings: Settings,
    bias: Floats | float = 0.0,
) -> dict[str, Floats]:
    """The columns `lower`, `upper` and `p`. `sizes` is (2, rows) independent cases per class."""
    span = index.high - index.low
    share, error = np.clip((estimate - index.low) / span, 0, 1), se / span
    chance = (index.chance - index.low) / span
    t = quantile(settings.level, df)
    spread = share * (1 - share)
    if settings.interval == "wald":
        limits = np.clip([share - t * error, share + t * error], 0, 1)
        statistic = ratio(share - chance, error)
    elif settings.interval == "logit":
        centre, error = special.logit(np.where(spread > 0, share, np.nan)), ratio(error, spread)
        limits = special.expit([centre - t * error, centre + t * error])
        statistic = ratio(centre - special.logit(chance), error)
    else:
        size = ratio(spread, error**2)
        size = np.where(size > 0, size, np.nan)
        limits = wilson(share, size, t)
        statistic = (share - chance) * np.sqrt(ratio(size, np.asarray(chance * (1 - chance))))
    p = two_sided(statistic, df)
    flat = (se == 0) | ((spread == 0) & (se > 0) & (settings.interval != "wald"))
    if flat.any():
        limits = np.where(flat, _from_sizes(index, share, sizes, settings.level), limits)
        size = _nominal_size(index, np.asarray(chance), sizes)
        score = (share - chance) * np.sqrt(ratio(size, np.asarray(chance * (1 - chance))))
        p = np.where(flat, two_sided(score, np.inf), p)
    lower, upper = index.low + span * limits
    return {"lower": lower, "upper": upper, "p": p}
