"""A result as an Excel workbook: a sheet about it, and a sheet for each table."""

import io
import math
from collections.abc import Iterator, Mapping
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from rocktui.engine.result import Result, Table
from rocktui.report import contents
from rocktui.report.text import safe

SHEET_ROWS = 1_048_575
"""All that Excel allows below a header. A longer table continues on further sheets."""


def as_workbook(result: Result, tables: Mapping[str, Table]) -> Iterator[bytes]:
    """The work is done as the bytes are saved, so that a full disk is reported as the save's."""
    file = io.BytesIO()
    with TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(
            file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        )
        bold = book.add_format({"bold": True, "valign": "top"})
        for name, table in tables.items():
            for part, start in enumerate(range(0, table.size or 1, SHEET_ROWS)):
                sheet = book.add_worksheet(name[:26] + (f" {part + 1}" if part else ""))
                _fill(sheet, table.take(slice(start, start + SHEET_ROWS)), bold)
        sheet = book.add_worksheet("about")
        sheet.set_column(0, 0, 18, bold)
        sheet.set_column(1, 1, 100, book.add_format({"text_wrap": True, "valign": "top"}))
        facts = [
            ("Study", contents.description(result)),
            *(("Note", note.message) for note in result.notes),
            ("Methods", " ".join(result.methods)),
            *contents.references(result).items(),
            *contents.provenance(result).items(),
        ]
        for row, fact in enumerate(fact for fact in facts if fact[1]):
            for column, words in enumerate(fact):
                sheet.write_string(row, column, safe(words))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    yield file.getvalue()


def _fill(sheet: Any, table: Table, bold: Any) -> None:
    sheet.freeze_panes(1, 0)
    for column, (name, values) in enumerate(table.items()):
        texts = values[:100].tolist() if values.dtype.kind in "OUT" else []
        widest = max(len(str(text)) for text in [name, *texts])
        sheet.set_column(column, column, min(max(widest + 2, 11), 40))
        sheet.write_string(0, column, safe(name), bold)
    for start in range(0, table.size, 10_000):
        block = [values[start : start + 10_000].tolist() for values in table.values()]
        for row, cells in enumerate(zip(*block, strict=True), start + 1):
            for column, value in enumerate(cells):
                # Text is always written as text, so that no name can be a formula or a link.
                if isinstance(value, str) or math.isinf(value):
                    sheet.write_string(row, column, safe(value))
                elif not math.isnan(value):
                    sheet.write(row, column, value)
