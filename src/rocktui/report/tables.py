"""A table as people read it: headings, rounded cells, and intervals in one column."""

import math
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np

from rocktui.engine.arrays import Array
from rocktui.engine.catalog import UNCERTAINTIES
from rocktui.engine.result import Result, Table
from rocktui.report import labels, text
from rocktui.report.text import safe

UNDEFINED = "n/a"

_KEYS = {
    "reader",
    "treatment",
    "index",
    "kind",
    "horizon",
    "subgroup",
    "cutoff",
    "first",
    "second",
    "model",
}
_EXACT = {"cutoff", "cutoff_lower", "cutoff_upper", "horizon"}
_COUNTS = {"negatives", "positives", "cases", "readers", "categories", "clusters", "missing"}
_COUNTS |= {"count", "tp", "fp", "tn", "fn", "unverified", "treatments", "parameters"}
_SIGNIFICANT = {"minimum", "lower_quartile", "median", "upper_quartile", "maximum"}
_SIGNIFICANT |= {"cost_ratio_from", "cost_ratio_to"}
_COUNTS |= {"only_first", "only_second", "censored"}
_VARIANCES = {"value", "ss", "ms"}
_ABOUT_COUNTS = ("design", "size", "readings", "pairing")
_SAID_ONCE = {"index", "kind", "uncertainty", "horizon", "negatives", "positives"}


def cell(column: str, value: Any, decimals: int = 3) -> str:
    """One value of the named column, rounded for reading and safe for a terminal."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float):
        return safe(value)
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    if column in _EXACT:  # A rounded cutoff would not give the counts beside it.
        return repr(value + 0.0).removesuffix(".0")
    if isinstance(value, int) or column == "ess" or (column in _COUNTS and value % 1 == 0):
        return f"{value:z,.0f}"
    if column == "p" or column.startswith("p_") or column.endswith("_p"):
        if value < 1e-4:
            return "<0.0001"
        # Rounding must not hide which side of 0.05 it is on.
        return f"{value:.4f}" if round(value, 4) != 0.05 else f"{value:.7g}"
    if column.rstrip("12") == "df" or column.endswith("_df"):
        return f"{value:.1f}".removesuffix(".0")
    if column in _SIGNIFICANT or abs(value) >= 1e8:
        return f"{value:z.5g}"
    if column == "se":
        decimals += 1
    if column not in _VARIANCES and abs(value) >= 100:
        decimals = min(decimals, 2)
    return f"{value:z.{decimals}f}"


class Column(NamedTuple):
    heading: str
    cells: Callable[[Any], list[str]]
    """The text of the rows that a slice or an array of positions picks."""
    right: bool
    """Whether it holds numbers, which are set to the right."""
    key: bool
    """Whether it tells which row this is."""


@dataclass(frozen=True)
class View:
    """A table ready to show. Cells are formatted only when asked for."""

    name: str
    title: str
    caption: str
    """What all rows have in common, in place of a column that would repeat it."""
    columns: tuple[Column, ...]
    size: int

    def rows(self, which: Any = slice(None)) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells(which) for column in self.columns), strict=True))


def _cells(name: str, values: Array, decimals: int, which: Any) -> list[str]:
    return [cell(name, value, decimals) for value in values[which].tolist()]


def _joined(form: str, first: Any, second: Any, which: Any) -> list[str]:
    return [
        a if not b or a == b == UNDEFINED else form.format(a, b)
        for a, b in zip(first(which), second(which), strict=True)
    ]


def _decimals(values: Array | None, digits: int, most: int) -> int:
    """Three, or as many as show this many digits of the smaller values."""
    sizes = np.empty(0) if values is None or values.dtype.kind != "f" else np.abs(values)
    if not (sizes := np.sort(sizes[np.isfinite(sizes) & (sizes > 1e-14)])).size:
        return 3
    return min(max(digits - 1 - math.floor(math.log10(sizes[sizes.size // 3])), 3), most)


def _empty(values: Array) -> bool:
    return bool((np.isnan(values) if values.dtype.kind == "f" else values == "").all())


def _constant(values: Array) -> bool:
    return values.size > 0 and bool((values == values[0]).all())


def _remark(name: str, value: str) -> str:
    if name == "index":
        return labels.index_title(value)
    if name in _COUNTS:
        return f"{value} {name[:-1] if value == '1' else name}"
    if name == "uncertainty":
        return f"errors: {UNCERTAINTIES[value].title}"
    return f"{value} curve" if name == "kind" else f"{name} {value}"


def _heading(name: str, table: Table, key: str) -> str:
    if key == "p" and name in ("estimates", "means", "subgroups", "subgroup_means"):
        return "p vs chance"
    if key == "name" and name.endswith("tests"):
        return "Hypothesis"
    if key == "statistic" and "df2" in table and _constant(np.isfinite(table["df2"])):
        return "F" if np.isfinite(table["df2"][0]) else "χ²"
    return labels.heading(key)


def view(name: str, table: Table, level: float = 0.95, percents: Container[str] = ()) -> View:
    """Columns with nothing in them are left out, as is the name of a study's only reader."""
    usual = _decimals(table.get("se"), 2, 6)
    decimals = {key: 1 if key in percents else usual for key in table}
    decimals |= {key: _decimals(table[key], 4, 12) for key in _VARIANCES & table.keys()}
    cells = {key: partial(_cells, key, values, decimals[key]) for key, values in table.items()}
    left = [
        key
        for key, values in table.items()
        if key == "estimate" or not table.size or not _empty(values)
    ]
    if "reader" in left and (table["reader"] == "1").all():
        left.remove("reader")
    if "p_adjusted" in left and np.allclose(table["p"], table["p_adjusted"], 1e-9, 0, True):
        left.remove("p_adjusted")
    varied = len(left) > 2 and name not in _ABOUT_COUNTS and "power" not in table
    once = [key for key in left if varied and key in _SAID_ONCE and _constant(table[key])]
    if ("negatives" in once) != ("positives" in once):
        once = [key for key in once if key not in _COUNTS]
    left = [key for key in left if key not in once]
    columns: list[Column] = []
    while left:
        key = left.pop(0)
        numeric = table[key].dtype.kind in "fiu"
        leads = key in _KEYS or (not numeric and key != "status" and all(c.key for c in columns))
        column = Column(safe(_heading(name, table, key)), cells[key], numeric, leads)
        if key.endswith("lower") and (upper := key[:-5] + "upper") in left:
            left.remove(upper)
            interval = partial(_joined, "{} to {}", cells[key], cells[upper])
            column = Column(f"{100 * level:g}% CI", interval, True, False)
        elif (error := f"se_{key}") in left:
            left.remove(error)
            both = partial(_joined, "{} ({})", cells[key], cells[error])
            column = Column(f"{column.heading} (SE)", both, True, False)
        elif key == "first" and "second" in left:
            left.remove("second")
            word, heading = (
                ("{} − {}", "Difference") if "estimate" in table else ("{} and {}", "Pair")
            )
            column = Column(
                heading, partial(_joined, word, cells[key], cells["second"]), False, True
            )
        columns.append(column)
    caption = ", ".join(_remark(key, cells[key](slice(1))[0]) for key in once)
    return View(name, labels.title(name), caption, tuple(columns), table.size)


def view_of(result: Result, name: str, table: Table | None = None) -> View:
    """The view of one of a result's tables, or of a table made from its curves."""
    level = getattr(result.settings, "level", 0.95)
    percents: Container[str] = ()
    if getattr(result.settings, "percent", False):
        from rocktui.engine.cutoffs.report import PERCENTS

        percents = PERCENTS
    return view(name, result.tables[name] if table is None else table, level, percents)


def by_index(table: Table) -> list[Table]:
    """A table for each index, which is narrower than one for all."""
    indices = dict.fromkeys(table["index"].tolist()) if "index" in table else {}
    return [table.where(index=index) for index in indices] if len(indices) > 1 else [table]


def panels(columns: tuple[Column, ...], widths: list[int], room: int) -> Iterator[list[int]]:
    """The columns of each part of a table too wide for one; every part repeats the keys."""
    keys = [i for i, column in enumerate(columns) if column.key]
    groups: list[list[int]] = []
    for i, column in enumerate(columns):
        if groups and column.heading.endswith("% CI"):
            groups[-1].append(i)
        elif not column.key:
            groups.append([i])
    panel: list[int] = []
    for group in groups:
        if panel and sum(widths[i] + 2 for i in keys + panel + group) - 2 > room:
            yield sorted(keys + panel)
            panel = []
        panel += group
    yield sorted(keys + panel)


def _folded(words: str, most: int) -> list[str]:
    if (cells := text.width(words)) <= most:
        return [words]
    return wrap(words, most if cells == len(words) else most // 2)


def lines(shown: View, width: int = 80, which: Any = slice(None)) -> Iterator[str]:
    """Headings and rows in aligned columns. Long names fold and a wide table continues below."""
    columns = shown.columns
    texts = [[column.heading, *column.cells(which)] for column in columns]
    widths = [max(map(text.width, column)) for column in texts]
    keys = [i for i, column in enumerate(columns) if column.key]
    rest = sum(widths[i] + 2 for i in range(len(columns)) if i not in keys)
    while keys and sum(widths[i] + 2 for i in keys) - 2 > width - min(rest, 38):
        if widths[widest := max(keys, key=widths.__getitem__)] <= 12:
            break
        widths[widest] -= 1
    room = max(width - sum(widths[i] + 2 for i in keys), 12)
    widths = [w if c.key or c.right else min(w, room) for w, c in zip(widths, columns, strict=True)]
    for count, panel in enumerate(panels(columns, widths, width)):
        if count:
            yield ""
        for row in range(len(texts[0])):
            for parts in zip_longest(*(_folded(texts[i][row], widths[i]) for i in panel)):
                cells = zip(parts, panel, strict=True)
                yield "  ".join(
                    text.pad(t or "", widths[i], columns[i].right) for t, i in cells
                ).rstrip()
            if not row:
                yield "  ".join("─" * widths[i] for i in panel)


def tsv(table: Table) -> str:
    """The table at full precision, to paste into a spreadsheet."""
    from rocktui.report.machine import delimited

    return b"".join(delimited({"": table}, "\t")).decode()
