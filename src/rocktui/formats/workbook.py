"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import numerals
from rocktui.engine.frames.column import Column
from rocktui.engine.frames.limits import check_table
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note
from rocktui.engine.study import positions
from rocktui.formats.grid import Block, sheet_of, squared
from rocktui.formats.header import SAMPLE, find_header
from rocktui.formats.source import ZIP, check_size

_SHORT = 5
"""A table of fewer rows is more likely a summary or a key to codes than a study."""
_FILLED_CELL = re.compile(rb"<(?:\w+:)?c [^<>]*?\br=.([A-Za-z]+)(\d{1,18})\b[^<>]*(?<!/)>")


@contextmanager
def _opening() -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except InputError:
        raise
    except (
        *(CalamineError, zipfile.BadZipFile, zlib.error),
        *(OSError, EOFError, ValueError, RuntimeError, OverflowError),
    ):
        raise InputError(
            "This is not a workbook, or it is damaged or has a password.",
            "Save it again as .xlsx or CSV; unpack a zip archive first.",
        ) from None


class Workbook:
    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _opening():
            if data.startswith(ZIP):
                _check_archive(data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.names = tuple(sheet.name for sheet in sheets)

    def rows(self, name: str, most: int | None = None) -> list[list[Any]]:
        """The cells from A1 on. An error such as #DIV/0! is text, never a blank.

        A cell that is merged down several rows, as a patient's name may be, stands on each.
        """
        from python_calamine import CellError, MergedCellsNotSupported

        with _opening():
            try:
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
                merged = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                sheet, merged = self._book.get_sheet_by_name(name, load_merged_cells=False), []
            check_table(sheet.total_height, sheet.total_width)
            rows: list[list[Any]] = sheet.to_python(
                skip_empty_area=False, nrows=most, preserve_errors=True
            )
        for (top, left), (bottom, _) in merged:
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        return [[c.value if isinstance(c, CellError) else c for c in row] for row in rows]

    def choose(self, wanted: str | None) -> str:
        """The sheet asked for, or else the first table of numbers, a short one coming last."""
        if wanted is not None:
            return self.names[positions([wanted], self.names, "sheet", "sheet")[0]]
        if not self.names:
            raise InputError("The workbook has no sheet of cells.", "Choose another file.")
        if len(self.names) == 1:
            return self.names[0]
        return max(self.names, key=lambda name: min(self._numbered(name), _SHORT))

    def _numbered(self, name: str) -> int:
        """How many of the first rows hold numbers; none unless most do."""
        rows = [list(filter(None, _texts(row))) for row in self.rows(name, SAMPLE)]
        numbered = sum(len(row) > 1 and any(map(numerals.is_number, row)) for row in rows)
        return numbered if 2 * numbered >= sum(map(bool, rows)) else 0

    def sheet(self, name: str, header_row: int | None = None) -> Sheet:
        rows = self.rows(name)
        texts = ((n, cells) for n, row in enumerate(rows, 1) if any(cells := _texts(row)))
        sample = dict(islice(texts, SAMPLE))
        if not sample:
            remedy = "Give it a row of column names, or choose another."
            raise InputError(f"The sheet {name!r} is empty.", remedy, option="sheet")
        header = find_header(list(sample.values()), list(sample), "row", header_row)
        unit = f"sheet {name!r}, row"
        lines = range(header.end + 1, len(rows) + 1)
        columns, short = squared(rows[header.end :], lines, len(header.names), unit)
        block = Block([Column.of("", column) for column in columns], np.array(lines, int), short)
        return sheet_of(header, [block], unit)

    def table(self, reading: Reading) -> Sheet:
        name = self.choose(reading.sheet)
        sheet = self.sheet(name, reading.header_row)
        if reading.sheet is not None or len(self.names) == 1:
            return sheet
        others = listing(other for other in self.names if other != name)
        note = Note("sheet", f"The sheet {name!r} is read; --sheet chooses from {others}.")
        return replace(sheet, notes=(note, *sheet.notes))


def _texts(row: list[Any]) -> list[str]:
    return [numerals.spell(c) if isinstance(c, float) else str(c).strip() for c in row]


def _check_archive(data: bytes) -> None:
    """The parser fills the rectangle around the cells, so one far-off cell can take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(entry.file_size for entry in archive.infolist()), "unpacks to")
        for entry in archive.infolist():
            letters, rows = set(), 0
            for cell in _FILLED_CELL.finditer(archive.read(entry)):
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            check_table(rows, max(map(_column_number, letters), default=0))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(letters.upper()[:8][::-1]))
