"""Differences and contrasts of a pool's estimates, as tables."""

from fractions import Fraction

import numpy as np

from rocktui.engine.arrays import Floats
from rocktui.engine.errors import InputError, listing
from rocktui.engine.indices import Index
from rocktui.engine.inference.distributions import quantile, ratio, two_sided, upper_tail
from rocktui.engine.inference.pool import Pool, Weights
from rocktui.engine.result import Table
from rocktui.engine.settings import Settings


def adjusted(p: Floats, method: str) -> Floats:
    """Holm's step-down with Šidák's bound, or Bonferroni's, over the p that are defined."""
    count = np.count_nonzero(~np.isnan(p))
    if method == "bonferroni":
        return np.minimum(p * count, 1)
    result = p.copy()
    if method == "holm-sidak":
        order = np.argsort(p)[:count]
        with np.errstate(divide="ignore"):
            steps = -np.expm1(np.log1p(-p[order]) * (count - np.arange(count)))
        result[order] = np.maximum.accumulate(steps)
    return result


def combined(pool: Pool, weights: Weights, settings: Settings) -> dict[str, Floats]:
    """The columns `estimate se df lower upper p`. Without variance there is no interval or test."""
    estimate, se, df = pool.combine(weights)
    half = quantile(settings.level, df) * np.where(se > 0, se, np.nan)
    return {
        "estimate": estimate,
        "se": se,
        "df": np.where(np.isinf(df), np.nan, df),
        "lower": estimate - half,
        "upper": estimate + half,
        "p": two_sided(ratio(estimate, se), df),
    }


def with_decisions(
    columns: dict[str, Floats], index: Index, settings: Settings
) -> dict[str, Floats]:
    """Those columns with the adjusted p and the one-sided p of non-inferiority."""
    better = columns["estimate"] if index.higher_is_better else -columns["estimate"]
    margin = np.nan if settings.margin is None else settings.margin
    df = np.nan_to_num(columns["df"], nan=np.inf, posinf=np.inf)
    return columns | {
        "p_adjusted": adjusted(columns["p"], settings.adjust),
        "p_noninferior": upper_tail(ratio(better + margin, columns["se"]), df),
    }


def differences(pool: Pool, index: Index, settings: Settings, tested: Pool | None = None) -> Table:
    """First less second, for every pair. `tested` is the pool on the scale of the test."""
    pairs = Weights.pairs(len(pool.names))
    first, second = np.array(pool.names)[pairs.terms.T]
    columns = combined(pool, pairs, settings)
    if tested:
        columns["p"] = combined(tested, pairs, settings)["p"]
    return Table.of(
        first=first, second=second, index=index.text, **with_decisions(columns, index, settings)
    )


def contrast_weights(texts: tuple[str, ...], names: tuple[str, ...]) -> Floats:
    rows = []
    for text in texts:
        try:
            row = [float(Fraction(word.replace("−", "-"))) for word in text.split(",")]
        except (ValueError, ZeroDivisionError, OverflowError):
            row = []
        if len(row) != len(names) or not 0 < max(map(abs, row)) < 1e6 or abs(sum(row)) > 1e-6:
            raise InputError(
                f"--contrast {text!r} is no contrast of {listing(names)}.",
                f"Give {len(names)} weights that add up to 0, separated by commas; write a third "
                "as 1/3.",
                option="contrasts",
            )
        rows.append(row)
    return np.array(rows)


def contrasts(pool: Pool, index: Index, settings: Settings) -> Table:
    weights = Weights.rows(contrast_weights(settings.contrasts, pool.names))
    columns = with_decisions(combined(pool, weights, settings), index, settings)
    return Table.of(contrast=settings.contrasts, index=index.text, **columns)
