"""Rows of cells, from text or a workbook, gathered into a sheet."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rocktui.engine.arrays import Ints
from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import headings
from rocktui.engine.frames.column import Column
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.result import Note
from rocktui.formats.footer import find_footer, opening
from rocktui.formats.header import SAMPLE, Header


class Block(NamedTuple):
    """Some consecutive rows."""

    columns: list[Column]
    lines: Ints
    short: dict[int, int]
    """For each length that a short line has, the first such line."""


def squared(
    rows: list[list[Any]], lines: Sequence[int], width: int, unit: str
) -> tuple[list[list[Any]], dict[int, int]]:
    """The cells by column, short rows being filled out, and `Block.short`."""
    short: dict[int, int] = {}
    for i in np.flatnonzero(np.fromiter(map(len, rows), int, len(rows)) != width).tolist():
        row = rows[i]
        if any(str(cell).strip() for cell in row[width:]):
            raise InputError(
                f"There are {len(row)} cells, not {width}: {listing(row)}.",
                "Put quotes around a cell that holds the separator, as a decimal comma may, or "
                "name another with --separator.",
                place=f"{unit} {lines[i]}",
                option="separator",
            )
        if len(row) < width and any(str(cell).strip() for cell in row):
            short.setdefault(len(row), lines[i])
        rows[i] = row[:width] + [""] * (width - len(row))
    return [[row[j] for row in rows] for j in range(width)], short


def sheet_of(header: Header, blocks: list[Block], unit: str) -> Sheet:
    """The blocks as one table, without its empty rows and its footer. It empties the blocks."""
    given = [name or f"Column {j + 1}" for j, name in enumerate(header.names)]
    names = headings.distinct(given)
    columns = [Column.join(name, [block.columns.pop(0) for block in blocks]) for name in names]
    unnamed = {name for name, was in zip(names, header.names, strict=True) if not was}
    notes = list(header.notes)
    if len(set(given)) < len(given):
        notes.append(Note("duplicate-names", "Columns that share a name are numbered: (2), (3)."))
    sheet = Sheet(
        [c for c in columns if c.name not in unnamed or not c.blank.all()] or columns,
        np.concatenate([block.lines for block in blocks], dtype=np.int32),
        unit,
        header.title,
        frozenset(unnamed),
    )
    kept = np.zeros(len(sheet), bool)
    for column in sheet.columns:
        kept |= ~column.blank
    empty = int((~kept[: np.flatnonzero(kept).max(initial=0)]).sum())
    last = np.flatnonzero(kept)[-SAMPLE:].tolist()
    if footer := find_footer(sheet, last):
        kept[footer] = False
        texts = [opening(sheet, row) for row in footer]
        message = f"From {sheet.place(footer[0])} on is a summary or a remark, and is skipped"
        notes.append(Note("rows-skipped", f"{message}: {listing(texts)}."))
    elif len(last) > 3 and np.flatnonzero(np.diff(last) > 1).tolist() == [len(last) - 2]:
        message = f"The row apart from the rest, {sheet.place(last[-1])}, is read as data."
        notes.append(Note("last-row", f"{message} If it is a summary, delete it."))
    end = sheet.lines[footer[0]] if footer else np.inf
    stops = sorted((n, line) for block in blocks for n, line in block.short.items() if line < end)
    short: dict[str, int] = {}
    for length, line in sorted(dict(stops[::-1]).items(), key=lambda stop: -stop[1]):
        short |= dict.fromkeys(names[length:], line)
    return replace(
        sheet if kept.all() else sheet.take(kept),
        short=short,
        skipped=(("empty", empty), ("summary or remark", len(footer))),
        notes=tuple(notes),
    )
