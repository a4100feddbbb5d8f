"""A table as the Input screen shows it: its first rows, and what each column is taken for."""

from contextlib import suppress
from typing import NamedTuple

from rocktui.engine.errors import InputError
from rocktui.engine.frames import counts, grouped
from rocktui.engine.frames.column import Column
from rocktui.engine.frames.layouts import layout_of
from rocktui.engine.frames.roles import Roles
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.frames.values import in_order
from rocktui.engine.reading import Reading

ROWS = 200
LABELS = 50


class ColumnView(NamedTuple):
    name: str
    role: str
    """`score`, `covariate`, `identifier`, an option such as `truth`, or "" if unused."""
    kind: str
    """`numbers`, `text` or `empty`."""
    labels: tuple[str, ...]
    """The distinct values, sorted naturally; none if there are more than `LABELS`."""
    missing: int


class Preview(NamedTuple):
    layout: str
    """`rows`, `grouped`, `counts`, `marks` or `listed`. Only `rows` takes roles from options."""
    columns: tuple[ColumnView, ...]
    rows: tuple[tuple[str, ...], ...]
    """The first `ROWS` rows, as text."""
    lines: tuple[int, ...]
    """Their numbers in the file."""
    size: int
    """The number of rows in all."""
    classes: tuple[str, ...]
    """The labels that --positive chooses from; none until the truth is known."""
    words: tuple[str, ...]
    """The worded ratings that --order ranks; none if all ratings are numbers."""


def preview_of(sheet: Sheet, reading: Reading) -> Preview:
    """Options that name no column are passed over here: building the study reports them."""
    layout, roles = "rows", {}
    classes: tuple[str, ...] = ()
    scores: list[Column] = []
    with suppress(InputError):
        roles = {sheet.find(name, "ignore").name: "ignore" for name in reading.ignore}
        ready = sheet.under(reading)
        layout = layout_of(ready, reading)
        if layout == "grouped" and (found := grouped.find_pairs(ready, reading)):
            scores = [column for pair in found[0].values() for column in pair]
            roles |= {column.name: "score" for column in scores}
            classes = tuple(found[1])
        elif layout in ("rows", "counts"):
            parts = Roles(ready if layout == "rows" else counts.as_rows(ready, reading), reading)
            roles |= parts.by_column() if layout == "rows" else {}
            classes = _labels(parts.one["truth"]) if "truth" in parts.one else ()
            scores = parts.scores
            if reading.truth_scale == "ordinal" and "truth" in parts.one:
                scores = [parts.one["truth"], *scores]
    shown = range(min(len(sheet), ROWS))
    return Preview(
        layout,
        tuple(
            ColumnView(c.name, roles.get(c.name, ""), c.kind, _labels(c), int(c.missing.sum()))
            for c in sheet.columns
        ),
        tuple(tuple(column.text(row) for column in sheet.columns) for row in shown),
        tuple(sheet.lines[:ROWS].tolist()),
        len(sheet),
        classes,
        tuple(dict.fromkeys(word for c in scores if c.worded for word in _labels(c))),
    )


def _labels(column: Column) -> tuple[str, ...]:
    found = column.few(LABELS)
    return tuple(in_order(found).texts()) if found else ()
