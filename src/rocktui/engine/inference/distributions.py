"""Tail areas and quantiles, where infinite degrees of freedom give the normal and the χ²."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rocktui.engine.arrays import Floats


def quantile(level: float, df: ArrayLike = np.inf) -> Floats:
    """The t quantile of a two-sided interval."""
    upper = (1 + level) / 2
    return np.where(np.isinf(df), special.ndtri(upper), special.stdtrit(df, upper))


def upper_tail(t: ArrayLike, df: ArrayLike) -> Floats:
    lower = np.negative(t)
    return np.where(np.isinf(df), special.ndtr(lower), special.stdtr(df, lower))


def two_sided(t: ArrayLike, df: ArrayLike) -> Floats:
    return 2 * upper_tail(np.abs(t), df)


def joint_test(f: float, df1: float, df2: float) -> dict[str, float]:
    """A row of the `tests` table: F, or with no finite `df2`, χ² = df1·F."""
    if np.isinf(df2):
        return {"statistic": f * df1, "df1": df1, "df2": np.nan, "p": special.chdtrc(df1, f * df1)}
    return {"statistic": f, "df1": df1, "df2": df2, "p": special.fdtrc(df1, df2, f)}


def ratio(top: ArrayLike, bottom: Floats) -> Floats:
    """NaN wherever the divisor is not positive."""
    return np.divide(top, np.where(bottom > 0, bottom, np.nan))


def root(variance: Floats) -> Floats:
    """NaN for a negative variance."""
    return np.sqrt(np.where(variance >= 0, variance, np.nan))
