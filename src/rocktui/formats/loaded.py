"""A file that has been read once, and can be made into a study under changing options.

Each format's reader is imported when it is needed, so that a small file opens quickly.
"""

import hashlib
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rocktui.engine.arrays import Array
from rocktui.engine.errors import InputError
from rocktui.engine.frames.account import Draft, finish
from rocktui.engine.frames.headings import is_name
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note
from rocktui.engine.study import Study
from rocktui.formats import rockit_head, source, stated

if TYPE_CHECKING:
    from rocktui.formats.preview import Preview
    from rocktui.formats.workbook import Workbook

TABLES = ("csv", "excel", "parquet")
"""The formats that hold one table, whose columns the options assign."""
_IMRMC = re.compile(rb"(?:^|[\r\n])[ \t]*BEGIN DATA[ \t:,;]*[\r\n]", re.IGNORECASE)


class Loaded:
    """Every method takes the whole of the reading options, and parses again only if it must."""

    def __init__(self, name: str, data: bytes, reading: Reading) -> None:
        self.name, self.reading = name, reading
        self._table: tuple[tuple[object, ...], Sheet] | None = None
        with placed(self.name):
            self.sha256 = hashlib.sha256(data).hexdigest()
            self._data = source.unpacked(data)
            self.stated = Reading()
            """The options that the file states, which the user's override."""
            self.detected = self._recognise()
            """The format that the content shows, whatever --format says."""

    @property
    def format(self) -> str:
        """The format under the options that the file was loaded with."""
        return self.format_under(self.reading)

    @property
    def sheets(self) -> tuple[str, ...]:
        """A workbook's sheets; none for other files."""
        return self._book.names if self.detected in ("excel", "jafroc") else ()

    def format_under(self, reading: Reading) -> str:
        one_sheet = self.detected == "jafroc" and reading.sheet is not None
        return reading.format or ("excel" if one_sheet else self.detected)

    def preview(self, reading: Reading | None = None) -> "Preview | None":
        """The table, even if no study can be built from it yet; None if the format is no table.

        It raises only if the options leave no table to show.
        """
        from rocktui.formats.preview import preview_of

        reading = stated.overridden(self.stated, reading or self.reading)
        if self.format_under(reading) not in TABLES:
            return None
        return preview_of(self.table(reading), reading)

    def study(self, reading: Reading | None = None) -> Study:
        given = reading or self.reading
        with placed(self.name):
            reading = stated.overridden(self.stated, given)
            study = finish(self._draft(reading), reading)
        notes = study.source.notes
        if words := self.stated.arguments():
            notes = (Note("stated", f"The file states {shlex.join(words)}."), *notes)
        origin = study.source._replace(
            name=self.name,
            sha256=self.sha256,
            format=self.format_under(reading),
            reading=given,
            notes=notes,
        )
        return replace(study, source=origin)

    def table(self, reading: Reading) -> Sheet:
        format = self.format_under(reading)
        key = format, reading.sheet, reading.separator, reading.header_row
        held = self._table
        if held is None or held[0] != key:
            with placed(self.name):
                held = self._table = key, self._parse(format, reading)
        return held[1]

    def columns(self) -> dict[str, Array]:
        """The table as it stands: columns of floats, NaN where missing, and columns of names."""
        reading = stated.overridden(self.stated, self.reading)
        with placed(self.name):
            sheet = self.table(reading).under(reading)
            return {
                column.name: sheet.numbers(column)
                if column.kind != "text" and not is_name(column.name)
                else np.array([*column.names.texts(), ""])[column.names.codes]
                for column in sheet.columns
            }

    def _recognise(self) -> str:
        if (container := source.container(self._data)) == "a workbook":
            from rocktui.formats.jafroc import find_sheets

            return "jafroc" if len(find_sheets(self._book)) > 1 else "excel"
        if container == "Parquet":
            return "parquet"
        self.stated, self._data = stated.split_stated(source.as_utf8(self._data))
        if _IMRMC.search(self._data[: 2**16]):
            return "imrmc"
        return rockit_head.recognise(self._data) or "csv"

    @cached_property
    def _book(self) -> "Workbook":
        from rocktui.formats.workbook import Workbook

        return Workbook(self._data)

    def _parse(self, format: str, reading: Reading) -> Sheet:
        self._check_container(format)
        for name, formats in [
            ("sheet", ["excel"]),
            ("separator", ["csv"]),
            ("header_row", TABLES[:2]),
        ]:
            holds = getattr(reading, name) is None or format in formats
            reading.require(name, holds, f"Leave it out for {format} files.")
        if format == "excel":
            return self._book.table(reading)
        if format == "parquet":
            from rocktui.formats.parquet import read_parquet

            return read_parquet(self._data)
        from rocktui.formats.delimited import read_delimited

        return read_delimited(self._data, reading)

    def _draft(self, reading: Reading) -> Draft:
        format = self.format_under(reading)
        if format in TABLES:
            from rocktui.engine.frames.layouts import read_sheet

            sheet = self.table(reading)
            try:
                return read_sheet(sheet, reading)
            except InputError as error:
                # The fault may be that this is not the sheet that was meant.
                error.remedy += "".join(f" {n.message}" for n in sheet.notes if n.code == "sheet")
                raise
        self._check_container(format)
        if format == "jafroc":
            from rocktui.formats.jafroc import read_jafroc

            return read_jafroc(self._book, reading)
        if format == "imrmc":
            from rocktui.formats.imrmc import read_imrmc

            return read_imrmc(self._data, reading)
        from rocktui.formats.rockit import read_rockit

        return read_rockit(self._data, format, reading)

    def _check_container(self, format: str) -> None:
        kinds = {"excel": "a workbook", "jafroc": "a workbook", "parquet": "Parquet"}
        found, wanted = (kinds.get(name, "text") for name in (self.detected, format))
        if found != wanted:
            problem = f"The file is {found}, but --format {format} is for {wanted}."
            raise InputError(problem, "Leave out --format.", option="format")


@contextmanager
def placed(name: str) -> Iterator[None]:
    """Put the file's name before the place of any error."""
    try:
        yield
    except InputError as error:
        name = "standard input" if name == "-" else name
        if error.place != name and not error.place.startswith(f"{name}, "):
            error.place = ", ".join(filter(None, [name, error.place]))
        raise
