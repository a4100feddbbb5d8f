"""A reader study from its estimates and their covariance alone (OBUMRM's format B)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine import coercion, narrative
from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.caveats import variance_notes
from rocktui.engine.conclusions import estimates_table
from rocktui.engine.covariance.method import Spread
from rocktui.engine.design import Layout
from rocktui.engine.errors import InputError, listing
from rocktui.engine.findings import Findings
from rocktui.engine.indices import Index
from rocktui.engine.inference.comparison import Comparison
from rocktui.engine.inference.intervals import bounded
from rocktui.engine.result import Note, Result
from rocktui.engine.settings import Settings
from rocktui.engine.views import ROC

_KEYS = ("reader", "treatment", "estimate")
OPTIONS = ("level", "interval", "adjust", "contrasts", "margin", "fixed", "standalone")
"""The settings that apply without the cases."""
_LAYOUT = "Give the columns reader, treatment and estimate, then one column of covariances per row."


def analyze_estimates(
    table: Mapping[str, ArrayLike], settings: Settings | None = None, **keywords: Any
) -> Result:
    """Obuchowski-Rockette on estimates from 0 to 1 of any index.

    After `reader`, `treatment` and `estimate`, column k holds each row's covariance with row k.
    One triangle of the matrix is enough.
    """
    settings = Settings.of(settings, **keywords)
    for declared in settings.declared():
        unused = getattr(settings, declared.name) == declared.default
        settings.require(declared.name, unused or declared.name in OPTIONS, "It needs the cases.")
    columns = {str(name).strip().casefold(): table[name] for name in table.keys()}  # noqa: SIM118
    if absent := [name for name in _KEYS if name not in columns]:
        raise InputError(f"The table has no column {listing(absent)}.", _LAYOUT)
    (readers, reader), (treatments, treatment) = (_numbered(columns[key]) for key in _KEYS[:2])
    layout = Layout(treatments, readers, treatment, reader, np.zeros_like(reader))
    _, first = np.unique(treatment * len(readers) + reader, return_index=True)
    if len(first) < len(layout):
        twice = np.setdiff1d(np.arange(len(layout)), first)[0]
        raise InputError(f"{layout.name(twice)!r} has two rows.", "Give each curve one row.")
    estimates = coercion.numbers(columns["estimate"], "estimates")
    for curve in np.flatnonzero(~((estimates >= 0) & (estimates <= 1))).tolist():
        raise InputError(
            f"The estimate of {layout.name(curve)!r} is missing or outside 0 to 1.",
            "Give it as a fraction.",
        )
    rest = [column for name, column in columns.items() if name not in _KEYS]
    order = np.lexsort((reader, treatment))
    spread = Spread(estimates[order], _covariance(rest, len(layout))[np.ix_(order, order)])
    layout = layout.take(order)
    index, endless = Index(ROC, text="estimate"), np.full(len(layout), np.inf)
    sizes = np.full((2, len(layout)), np.nan)
    # The default interval takes the numbers of cases into account, and they are not known.
    usable = replace(settings, interval="logit") if settings.interval == "auto" else settings
    comparison = Comparison(index, layout, spread, sizes, endless, usable)
    comparison.run()
    se = np.sqrt(spread.covariance.diagonal())
    interval = bounded(index, spread.estimates, se, endless, sizes, usable)
    tables = {"estimates": estimates_table(index, layout, spread, interval)}
    tables |= comparison.tables
    notes = _gaps(layout) + comparison.notes + variance_notes(layout, index, tables)
    methods = narrative.inference(layout, usable, "given as estimates and covariances", tables)
    return Result(
        Findings.of(tables).joined(), notes, settings, "analyze-estimates", methods=methods
    )


def _numbered(column: ArrayLike) -> tuple[tuple[str, ...], Ints]:
    """Names as first spelled, in order of appearance, and each row's."""
    labels = np.asarray(column).tolist()
    keys = [coercion.label_key(label) for label in labels]
    number = {key: i for i, key in enumerate(dict.fromkeys(keys))}
    names = (str(labels[keys.index(key)]).strip().removesuffix(".0") for key in number)
    return tuple(names), np.array([number[key] for key in keys], np.intp)


def _gaps(layout: Layout) -> list[Note]:
    """A mistyped name looks like a reader who skipped a treatment."""
    if layout.complete or layout.nested:
        return []
    counts = np.bincount(layout.reader)
    short = [layout.readers[i] for i in np.flatnonzero(counts < len(layout.treatments))]
    return [Note("no-readings", f"Not every treatment has a row for the reader {listing(short)}.")]


def _covariance(columns: list[ArrayLike], count: int) -> Floats:
    if len(columns) != count or not count:
        raise InputError(
            f"The table has {count} rows and {len(columns)} covariance columns.", _LAYOUT
        )
    given = coercion.columns(columns)
    matrix = np.where(np.isnan(given), given.T, given)
    scale = np.sqrt(abs(np.outer(matrix.diagonal(), matrix.diagonal())))
    for faulty, problem in [
        (~np.isfinite(matrix), "is missing"),
        (np.diag(matrix.diagonal() < 0), "is a negative variance"),
        (abs(matrix - matrix.T) > 1e-3 * scale, "differs from its mirror image"),
        (abs(matrix) > 1.001 * scale, "implies a correlation beyond 1"),
    ]:
        for row, column in np.argwhere(faulty) + 1:
            raise InputError(
                f"The covariance of rows {row} and {column} {problem}.",
                "Check that the covariance columns are in the order of the rows.",
            )
    return (matrix + matrix.T) / 2
