"""The analysis-of-variance tables and variance components of a reader study."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from rocktui.engine.arrays import Floats
from rocktui.engine.design import Layout
from rocktui.engine.result import Table


def mean_squares(values: Floats, factors: tuple[str, ...]) -> Table:
    """Every main effect and interaction of a full factorial with one value per cell."""
    rows, axes = [], range(values.ndim)
    for order in axes:
        for kept in combinations(axes, order + 1):
            effect = values.mean(axis=tuple(set(axes) - set(kept)), keepdims=True)
            for axis in kept:
                effect = effect - effect.mean(axis=axis, keepdims=True)
            df = np.prod([values.shape[axis] - 1 for axis in kept])
            if df:
                squares = (effect**2).sum() * values.size / effect.size
                rows.append(("-".join(factors[axis] for axis in kept), df, squares, squares / df))
    return Table(
        zip(["source", "df", "ss", "ms"], map(np.array, zip(*rows, strict=True)), strict=True)
    )


def grid(layout: Layout, values: Floats) -> Floats:
    """Per-curve values as (treatments, readers of each, …), for a balanced layout."""
    ordered = values[np.lexsort((layout.reader, layout.treatment))]
    return ordered.reshape(len(layout.treatments), -1, *values.shape[1:])


def anova(layout: Layout, estimates: Floats) -> Table:
    """Of the estimates. Readers nested in treatments have one term, `reader`, within treatment.

    In a split-plot design the reader terms are those within groups.
    """
    table = mean_squares(grid(layout, estimates), ("treatment", "reader"))
    if layout.nested and table.size == 3:
        df, squares = (np.array([table[name][0], table[name][1:].sum()]) for name in ["df", "ss"])
        return Table.of(source=["treatment", "reader"], df=df, ss=squares, ms=squares / df)
    if layout.group.any():
        blocks = [np.flatnonzero(layout.group == group) for group in np.unique(layout.group)]
        inner = [anova(replace(layout.take(b), group=0 * b), estimates[b]) for b in blocks]
        terms = np.flatnonzero(table["source"] != "treatment")
        between = Table.of(
            source=[name.replace("reader", "group") for name in table["source"][terms]]
        )
        for name in ["df", "ss"]:
            within = np.sum([each[name][terms] for each in inner], axis=0)
            between[name], table[name][terms] = table[name][terms] - within, within
        table = Table.join([table, between])
        table["ms"] = table["ss"] / table["df"]
    return table


def pseudovalues(estimates: Floats, deletions: Floats) -> Floats:
    """Normalised, so that each curve's mean is its estimate; `deletions` are centred."""
    return estimates[:, None] - (deletions.shape[1] - 1) * deletions


def components(layout: Layout, squares: Table, covariance: Floats) -> Table:
    """Obuchowski and Rockette's, as estimated: a negative one is left as it is."""
    one_reader = layout.reader[:, None] == layout.reader
    one_treatment = layout.treatment[:, None] == layout.treatment
    means = {
        name: covariance[mask & (layout.group[:, None] == layout.group)].mean()
        for name, mask in [
            ("error", one_reader & one_treatment),
            ("cov1", one_reader & ~one_treatment),
            ("cov2", ~one_reader & one_treatment),
            ("cov3", ~one_reader & ~one_treatment),
        ]
        if mask.any()
    }
    ms = dict(zip(squares["source"], squares["ms"], strict=True))
    if "treatment-reader" in ms:
        shared, interaction = means["cov1"] - means["cov3"], ms["treatment-reader"]
        values = {
            "reader": (ms["reader"] - interaction) / len(layout.treatments) - shared,
            "treatment-reader": interaction - means["error"] + means["cov2"] + shared,
        }
    else:
        values = {"reader": ms["reader"] - means["error"] + means["cov2"]}
    values |= means
    return Table.of(name=list(values), value=list(values.values()))
