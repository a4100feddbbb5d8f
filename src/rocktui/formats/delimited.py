"""CSV and other delimited text, read a block of lines at a time."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import headings, numerals
from rocktui.engine.frames.column import EXACT, Column
from rocktui.engine.frames.limits import check_table
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import SEPARATORS, Reading
from rocktui.formats.grid import Block, sheet_of, squared
from rocktui.formats.header import SAMPLE, Header, find_header
from rocktui.formats.source import lines_of

BLOCK = 2**19
"""Characters. A shorter file keeps every cell as it was spelled."""
MAX_LINE = 2**20
_TYPES: dict[str | None, type] = {"": np.int64, ".": np.float64}
_DOCUMENT = re.compile(rb'\s*(<(\?xml|!doctype|html|table)|\[?\s*{\s*"|{\\rtf|%PDF)', re.IGNORECASE)
_WHOLE = re.compile(r"0|-?[1-9]\d{0,14}")


def read_delimited(text: bytes, reading: Reading) -> Sheet:
    if _DOCUMENT.match(text):
        raise InputError(
            "This is an HTML, XML, JSON, RTF or PDF document, whatever its name says.",
            "Open it in a spreadsheet or an editor, and save the data as CSV or plain text.",
        )
    start = list(islice(lines_of(text), 5 * SAMPLE))
    if max(map(len, start), default=0) > MAX_LINE:
        raise InputError(
            f"A line is longer than the limit of {MAX_LINE:,} characters.",
            "Give a table with one case or reading on each line.",
        )
    separator = SEPARATORS[reading.separator] if reading.separator else _separator(start)
    rows, lines = _sample(start, separator)
    check_table(0, max(map(len, rows), default=0))
    header = find_header(rows, lines, "line", reading.header_row)
    body = [row for row, line in zip(rows, lines, strict=True) if line > header.end]
    if len(header.names) < 2:
        raise InputError(
            f"The lines do not split into columns: {listing(row[0] for row in rows[:3])}.",
            "A table needs a truth and a rating. Name its --separator, or another --format.",
            option="separator",
        )
    # Unquoted decimal commas would lengthen every row too.
    if separator != "," or start[lines[-1] - 1].startswith('"'):
        header = _with_row_names(header, body)
    return read_body(text, header, separator, body)


def read_body(text: bytes, header: Header, separator: str, sample: Sequence[list[str]]) -> Sheet:
    """The lines below the header. `sample` holds the first few, split."""
    width, done = len(header.names), header.end
    stream = lines_of(text)
    for _ in range(done):
        stream.readline()
    marks = [
        _stored_mark(name, [row[j] for row in sample if j < len(row)], separator)
        for j, name in enumerate(header.names)
    ]
    blocks: list[Block] = []
    gapped = [False] * width
    while (piece := stream.read(BLOCK) + stream.readline()) or not blocks:
        lines = piece.removesuffix("\n").split("\n")
        check_table(done + len(lines), width)
        # The first block keeps its words, if it is all there is or must show a decimal comma.
        spelled = not blocks and (len(piece) < BLOCK or "," in marks)
        columns = None if spelled else _regular(lines, separator, marks, gapped)
        if columns is None:
            ended = (line + "\n" for line in lines)
            rows, numbers, count = _split(chain(ended, stream), separator, done, len(lines))
            cells, short = squared(rows, numbers, width, "line")
            kept = zip(cells, [None] * width if spelled else marks, strict=True)
            block = Block([_column(*each) for each in kept], np.array(numbers, int), short)
        else:
            count = len(lines)
            block = Block(columns, np.arange(done + 1, done + 1 + count), {})
        for j, column in enumerate(block.columns):
            gapped[j] = marks[j] is not None and bool(np.isnan(column.plain).any())
            # Decimals may start far down, as below the truth rows of a table of marks.
            words = column.words[:SAMPLE].tolist() if marks[j] == "" else []
            if _stored_mark(header.names[j], words, separator) == ".":
                marks[j] = "."
        if len(text) > 4 * BLOCK:  # Packed, an identifier takes a quarter of the memory.
            block.columns[:] = [replace(c, words=c.words.astype("T")) for c in block.columns]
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


def _stored_mark(name: str, cells: list[str], separator: str) -> str | None:
    """A large file's column is kept as numbers only where that loses nothing.

    This is then their decimal mark, or "" for whole numbers. None keeps the column as words.
    """
    cells = [cell for cell in cells if cell.lower() not in numerals.MISSING]
    if all(map(_WHOLE.fullmatch, cells)):
        return ""
    mark = numerals.proven(cells) or "." * (separator == ",")
    measured = mark and any(mark in cell for cell in cells) and not headings.is_name(name)
    return mark if measured and numerals.plain_values(cells, mark) is not None else None


def _column(cells: list[str], mark: str | None) -> Column:
    numbers = None if mark is None else numerals.plain_values(cells, mark)
    if numbers is None or (not mark and (np.abs(numbers) >= EXACT).any()):
        return Column.of_words("", cells)
    return Column.of_numbers("", numbers)


def _regular(
    lines: list[str], separator: str, marks: list[str | None], gapped: list[bool]
) -> list[Column] | None:
    """The columns through NumPy's faster parser, if every line is one full row.

    It takes no missing value for a number, so the `gapped` columns go through it as text.
    """
    if not lines[0].strip() or lines[-1].count('"') % 2:
        return None
    for as_text in [gapped, [True] * len(marks)]:
        fields = [
            (str(j), object if as_text[j] else _TYPES.get(m, object)) for j, m in enumerate(marks)
        ]
        try:
            table = np.loadtxt(lines, fields, None, separator.strip(" ") or None, quotechar='"')
        except ValueError:
            continue
        if table.shape != (len(lines),):
            return None
        columns = [
            _column(table[j].tolist(), mark) if kind is object else Column.of_numbers("", table[j])
            for (j, kind), mark in zip(fields, marks, strict=True)
        ]
        # NumPy does not unquote a cell that starts with a space.
        return None if any('\n"' in "\n".join(["", *c.words]) for c in columns) else columns
    return None
