"""The interval of one bounded estimate, and its test against chance.

The constants of the default interval were chosen by simulation; `benchmarks/calibration.py` checks
them. Every allowance shrinks faster than the standard error as the cases grow.
"""

import numpy as np
from scipy import special

from rocktui.engine.arrays import Floats
from rocktui.engine.indices import Index
from rocktui.engine.inference.distributions import quantile, ratio, two_sided
from rocktui.engine.settings import Settings

NEGLIGIBLE = 1e-7
"""An error below this share of an index's range says only that the data are separated."""
_UNSEEN = 0.42
"""A sample can lack ln(2/α) of the worst possible cases; intervals allow for this share of them."""
_BIAS = 2.0
"""The bootstrap shows only part of the bias of a maximum or of an area in a tail."""
_ROUGH, _MOST_ROUGH = 0.3, 1 / 30
"""The variance of an empirical point or maximum settles slowly: 1/df grows by _ROUGH/√cases."""
_CONCAVE = 1 / 3
"""The least share of a binomial variance that is allowed for on a concave fit's better side."""
_SIDES = np.array([[-1.0], [1.0]])


def case_df(sizes: Floats, rests_on: tuple[int, ...] = (0, 1)) -> Floats:
    """Satterthwaite's degrees of freedom for a variance to which each class adds 1/n."""
    n = np.maximum(sizes[list(rests_on)], 2)
    return (1 / n).sum(axis=0) ** 2 / (1 / (n**2 * (n - 1))).sum(axis=0)


def _share(index: Index, values: Floats | float) -> Floats:
    return np.clip((values - index.low) / (index.high - index.low), 0, 1)


def in_tail(index: Index, sizes: Floats) -> Floats:
    """How few cases of one class to expect in the part of the curve that the index reads."""
    return (sizes * np.array(index.tails)[:, None]).min(axis=0)


def deciding(index: Index, sizes: Floats) -> Floats:
    return np.maximum(in_tail(index, sizes), 1)


def default_df(index: Index, estimate: Floats, se: Floats, sizes: Floats) -> Floats:
    """Beyond the binomial variance of its own class, an index in a tail has a variance that
    is estimated from the few cases of the other class that lie there."""
    df = case_df(sizes, index.rests_on)
    if min(index.tails) >= 1:
        return df
    share, own = _share(index, estimate), sizes[list(index.rests_on)].min(axis=0)
    binomial = ratio(share * (1 - share) / own, (se / (index.high - index.low)) ** 2)
    rest = 1 - np.minimum(np.nan_to_num(binomial), 1)
    return 1 / (1 / df + rest**2 / deciding(index, sizes))


def limit_df(index: Index, estimate: Floats, se: Floats, sizes: Floats, empirical: bool) -> Floats:
    """(2, curves) for the lower and upper limits.

    A sample that lacks the few cases of a tail looks both better and surer than it should, so the
    fewer df of `default_df` are for the limit on the worse side.
    """
    worse = better = 1 / case_df(sizes, index.rests_on)
    if empirical and not index.smooth:
        few = deciding(index, sizes)
        rough = np.minimum(_ROUGH / np.sqrt(few), _MOST_ROUGH)
        # A maximum at a corner moves too little when it is resampled.
        worse, better = worse + np.maximum(rough, index.maximum / few), better + rough
    df = np.array([np.minimum(1 / worse, default_df(index, estimate, se, sizes)), 1 / better])
    return df if index.higher_is_better else df[::-1]


def wilson(share: Floats, size: Floats, z: Floats) -> Floats:
    """(2, …) the limits of the score interval of a proportion."""
    pull = z**2 / size
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    limits = np.array([share + pull / 2 - half, share + pull / 2 + half]) / (1 + pull)
    return np.where([share > 0, share < 1], limits, share)


def _nominal_size(index: Index, share: Floats, sizes: Floats) -> Floats:
    """The size of a binomial sample as informative as these classes; for an area, Newcombe's."""
    if index.maximum:
        return deciding(index, sizes)
    if not index.is_area or len(index.rests_on) == 1:
        return sizes[list(index.rests_on)].min(axis=0)
    overlap = (1 - share) / (2 - share) + share / (1 + share)
    return sizes.prod(axis=0) / (1 + (sizes.mean(axis=0) - 1) * overlap)


def _from_sizes(index: Index, share: Floats, sizes: Floats, level: float) -> tuple[Floats, Floats]:
    """The score interval and test that need no estimate of variance (Newcombe 2006, method 5)."""
    limits, z, chance = np.array([share, share]), quantile(level), _share(index, index.chance)
    for _ in range(20):
        ends = wilson(share, _nominal_size(index, limits, sizes), z * np.ones((2, 1)))
        limits = ends[[0, 1], [0, 1]]
    size = _nominal_size(index, chance, sizes)
    return limits, two_sided((share - chance) * np.sqrt(ratio(size, chance * (1 - chance))), np.inf)


def on_probit_scale(share: Floats, error: Floats) -> tuple[Floats, Floats]:
    """The normal deviate of a share and its standard error; NaN at 0 and 1."""
    deviate = special.ndtri(np.where((share > 1e-300) & (share < 1), share, np.nan))
    return deviate, error * np.sqrt(2 * np.pi) * np.exp(deviate**2 / 2)


def _on_scale(
    form: str, share: Floats, error: Floats, null: Floats, df: Floats, level: float
) -> tuple[Floats, Floats]:
    """The Wald interval and test on the plain, logit or probit scale.

    `error` and `df` are (2, rows), for the lower and upper limits.
    """
    centre, back = share, np.asarray
    if form == "logit":
        spread = np.where(share * (1 - share) > 0, share * (1 - share), np.nan)
        centre, null, back = special.logit(share), special.logit(null), special.expit
        centre, error = np.where(np.isnan(spread), np.nan, centre), error / spread
    elif form == "auto":
        centre, error = on_probit_scale(share, error)
        null, back = special.ndtri(null), special.ndtr
    p = two_sided(ratio(np.where(np.isinf(null), np.nan, centre - null), error), df)
    return back(centre + _SIDES * quantile(level, df) * error), np.where(centre > null, p[0], p[1])


def _least(
    index: Index, share: Floats, sizes: Floats, few: Floats, level: float
) -> tuple[Floats, Floats]:
    """The shortest interval that these (2, rows) cases on each side allow, and the least p."""
    chance, room = _share(index, index.chance), np.array([-share, 1 - share])
    limits = share - room * np.expm1(np.nan_to_num(_UNSEEN * np.log((1 - level) / 2) / few))
    left = np.array([ratio(chance, share), ratio(1 - chance, 1 - share)])
    p = np.nan_to_num(np.where(share > chance, *(2 * np.minimum(left, 1) ** (few / _UNSEEN))))
    if len(index.rests_on) == 2:
        # No test can beat the chance of dealing the two classes apart.
        dealt = np.nan_to_num(2 / special.binom(sizes.sum(axis=0), sizes[0]))
        reach = np.where(dealt > 1 - level, chance, np.nan)
        limits = np.array([np.fmin(limits[0], reach), np.fmax(limits[1], reach)])
        p = np.maximum(p, dealt)
    return limits, p


def bounded(
    index: Index,
    estimate: Floats,
    se: Floats,
    df: Floats,
    sizes: Floats,
    settings: Settings,
    bias: Floats | float = 0.0,
    *,
    empirical: bool = False,
    concave: bool = False,
) -> dict[str, Floats]:
    """The columns `lower`, `upper` and `p`, which is below α just if they exclude chance.

    `sizes` is (2, rows) independent cases per class. `df` is (rows,), or (2, rows) for each limit.
    """
    form, level, span = settings.interval, settings.level, index.high - index.low
    share, chance = _share(index, estimate), _share(index, index.chance)
    error, auto = np.array([se, se]) / span, form == "auto"
    few, better = deciding(index, sizes), int(index.higher_is_better)
    # A point of the curve is held by cases on both sides of it, and has no bias to speak of.
    if index.is_point:
        few, bias = np.minimum(2 * few, sizes.min(axis=0)), 0.0
    if auto and concave:
        # A fit that rests against its bound has too small an error to reach the better curves.
        error[better] = np.maximum(error[better], np.sqrt(_CONCAVE * share * (1 - share) / few))
    shift = np.maximum(-_SIDES * auto * _BIAS * bias / span, 0)
    null = np.clip(share, chance - shift[1], chance + shift[0])
    # A maximum is a difference that happens to be positive, and varies as if it could go lower.
    below = float(index.maximum and auto)
    limits, p = _on_scale(form, (share + below) / (1 + below), error / (1 + below), null, df, level)
    limits = limits * (1 + below) - below
    flat = (se < NEGLIGIBLE * span) | ((se > 0) & np.isnan(limits[0]))
    if flat.any():
        score = _from_sizes(index, share, sizes, level)
        limits, p = np.where(flat, score[0], limits), np.where(flat, score[1], p)
    limits += _SIDES * shift
    if auto:
        holding = np.array([few, few])
        if empirical:  # Past the last case it only repeats itself, where the true curve may fall.
            holding[1 - better] *= np.clip(in_tail(index, sizes), 1e-9, 1)
        least, least_p = _least(index, share, sizes, holding, level)
        limits = np.array([np.minimum(limits[0], least[0]), np.maximum(limits[1], least[1])])
        p = np.minimum(np.maximum(p, least_p), 1)
    lower, upper = index.low + span * np.clip(limits, 0, 1)
    return {"lower": lower, "upper": upper, "p": p}
