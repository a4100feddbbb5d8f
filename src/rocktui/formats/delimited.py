"""CSV and other delimited text, read a block of lines at a time."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from rocktui.engine.errors import InputError
from rocktui.engine.frames import headings, numerals
from rocktui.engine.frames.column import Column
from rocktui.engine.frames.limits import check_table
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import SEPARATORS, Reading
from rocktui.formats.grid import Block, block_of, sheet_of
from rocktui.formats.header import SAMPLE, Header, find_header
from rocktui.formats.source import lines_of

BLOCK = 20_000
"""Lines. A shorter file keeps every cell as it was spelled."""
MAX_LINE = 2**20
_WHOLE = re.compile(r"0|-?[1-9]\d{0,14}")


def read_delimited(text: bytes, reading: Reading) -> Sheet:
    start = list(islice(lines_of(text), 5 * SAMPLE))
    if max(map(len, start)) > MAX_LINE:
        raise InputError(
            f"A line is longer than the limit of {MAX_LINE:,} characters.",
            "Give a table with one case or reading on each line.",
        )
    separator = SEPARATORS[reading.separator] if reading.separator else _separator(start)
    rows, lines = _sample(start, separator)
    check_table(0, max(map(len, rows), default=0))
    header = find_header(rows, lines, "line", reading.header_row)
    body = [row for row, line in zip(rows, lines, strict=True) if line > header.end]
    return read_body(text, _with_row_names(header, body), separator, body)


def read_body(text: bytes, header: Header, separator: str, sample: Sequence[list[str]]) -> Sheet:
    """The lines below the header. `sample` holds the first few, split."""
    width, done = len(header.names), header.end
    stream = islice(lines_of(text), done, None)
    types = [
        (str(j), _storage(name, [row[j] for row in sample if j < len(row)], separator))
        for j, name in enumerate(header.names)
    ]
    blocks: list[Block] = []
    while (lines := list(islice(stream, BLOCK))) or not blocks:
        check_table(done + len(lines), width)
        large = blocks or len(lines) == BLOCK
        block = _regular(lines, done, separator, types) if large else None
        if block is None:
            rows, numbers, count = _split(chain(lines, stream), separator, done, len(lines))
            block = block_of(rows, numbers, width, "line")
        else:
            count = len(lines)
        blocks.append(block)
        done += count
    return replace(sheet_of(header, blocks, "line"), usual_mark="." * (separator == ","))


def _reader(lines: Iterable[str], separator: str) -> "csv._reader":  # type: ignore[name-defined]
    lines = map(str.strip, lines) if separator == " " else lines
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split(
    lines: Iterator[str], separator: str, done: int, least: int
) -> tuple[list[list[str]], list[int], int]:
    """The rows on at least `least` lines, the line where each starts, and the lines consumed."""
    reader = _reader(lines, separator)
    rows, numbers, at = [], [], 0
    try:
        while at < least:
            row = next(reader)
            if reader.line_num > at + 1 and _swallows_rows(row, separator):
                raise csv.Error
            rows.append(row)
            numbers.append(done + at + 1)
            at = reader.line_num
    except csv.Error:
        raise InputError(
            "A quotation mark opens a cell here and is not closed, or a cell is far too long.",
            'Close or remove it; inside a quoted cell, write it twice ("").',
            place=f"line {done + at + 1}",
        ) from None
    return rows, numbers, at


def _swallows_rows(row: list[str], separator: str) -> bool:
    """Whether a cell that runs over several lines holds what looks like the rows below it."""
    later = [line.split(separator) for cell in row for line in cell.split("\n")[1:]]
    return any(
        len(cells) >= max(len(row), 2) and any(numerals.is_number(cell.strip()) for cell in cells)
        for cells in later
    )


def _sample(start: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The first filled rows, stripped, and the line where each ends."""
    reader = _reader(start, separator)
    rows: list[list[str]] = []
    lines = []
    with suppress(csv.Error):
        for row in reader:
            if any(cells := [cell.strip() for cell in row]) and len(rows) < SAMPLE:
                rows.append(cells)
                lines.append(reader.line_num)
    return rows, lines


def _separator(start: list[str]) -> str:
    """The one that cuts the most even table, with a header and the most numbers."""

    def merit(separator: str) -> tuple[bool, bool, int]:
        rows = _sample(start[:60], separator)[0] if separator in text else []
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return False, False, -1
        width, count = widths.most_common(1)[0]
        even = count >= 0.7 * len(rows)
        headed = not any(map(numerals.is_number, next(row for row in rows if len(row) == width)))
        numbers = sum(numerals.is_number(cell) for row in rows for cell in row[:50])
        # Spaces are in every title and remark, so they count only if nothing else will do.
        return even and numbers > 0, even and headed and separator != " ", numbers

    text = "".join(start[:60])
    return max(SEPARATORS.values(), key=merit)


def _with_row_names(header: Header, body: list[list[str]]) -> Header:
    """R's write.table starts each row with a name that the header leaves out."""
    longer = all(len(row) == len(header.names) + 1 for row in body) and any(r[-1] for r in body)
    if longer and len({row[0] for row in body}) == len(body) > 2:
        return header._replace(names=["", *header.names])
    return header


def _storage(name: str, cells: list[str], separator: str) -> type:
    """How to keep a large file's column: as numbers only where that loses nothing."""
    cells = [cell for cell in cells if cell.lower() not in numerals.MISSING]
    if all(map(_WHOLE.fullmatch, cells)):
        return np.int64
    pointed = numerals.proven(cells) == "." or separator == ","
    plain = pointed and all("." in numerals.marks_of(cell) for cell in cells)
    measured = any("." in cell for cell in cells) and not headings.is_identifier(name)
    return np.float64 if plain and measured else object


def _regular(
    lines: list[str], done: int, separator: str, types: list[tuple[str, type]]
) -> Block | None:
    """The block through NumPy's faster parser, if every line is one row of the expected types."""
    if lines[0].isspace() or lines[-1].count('"') % 2:
        return None
    try:
        table = np.loadtxt(
            lines,
            types,
            comments=None,
            delimiter=separator.strip(" ") or None,
            quotechar='"',
            ndmin=1,
        )
    except ValueError:
        return None
    columns = [
        Column.of_words("", table[name].tolist())
        if kind is object
        else Column.of_numbers("", table[name])
        for name, kind in types
    ]
    # NumPy does not unquote a cell that starts with a space.
    if len(table) != len(lines) or any(np.strings.startswith(c.words, '"').any() for c in columns):
        return None
    return Block(columns, np.arange(done + 1, done + 1 + len(lines), dtype=np.int32), {})
