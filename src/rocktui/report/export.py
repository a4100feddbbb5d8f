"""Results and charts saved to files, in the format that the file's extension names."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rocktui.engine.errors import InputError
from rocktui.engine.result import Result, Table
from rocktui.report import contents
from rocktui.report.command import source_of
from rocktui.report.options import CHART_FORMATS, TABLE_FORMATS, Drawing
from rocktui.saving import StrPath, check_target, save_bytes

if TYPE_CHECKING:
    from rocktui.report.chart import Chart


def format_of(path: StrPath, formats: Sequence[str]) -> str:
    if (format := os.path.splitext(path)[1][1:].lower()) not in formats:
        raise InputError(
            "The extension names no format for this.",
            f"End the name with .{', .'.join(formats[:-1])} or .{formats[-1]}.",
            place=os.fspath(path),
        )
    return format


def _check(result: Result, path: StrPath, force: bool) -> None:
    source = source_of(result)
    check_target(path, force=force, source=source.name if source else "")


def _lines(lines: Iterable[str]) -> Iterator[bytes]:
    return (f"{line}\n".encode() for line in lines)


def _encode(
    result: Result, tables: Mapping[str, Table], format: str, drawing: Drawing | None
) -> bytes | Iterable[bytes]:
    """Without a `drawing`, an HTML report has no figures."""
    from rocktui.report import machine, prose

    if format in ("csv", "tsv"):
        return machine.delimited(tables, "," if format == "csv" else "\t")
    if format == "json":
        return machine.as_json(result, tables)
    if format == "txt":
        return _lines(prose.as_text(result, tables, sources=True))
    if format == "md":
        return _lines(prose.as_markdown(result, tables))
    if format == "xlsx":
        from rocktui.report.workbook import as_workbook

        return as_workbook(result, tables)
    from rocktui.report.html import as_html

    return as_html(result, tables, drawing).encode()


def save(
    result: Result,
    path: StrPath,
    *,
    force: bool = False,
    tables: Sequence[str] | str = (),
    **drawing: Any,
) -> None:
    """Save a result as .csv, .tsv, .xlsx, .json, .md, .txt or .html.

    Every table is saved, with the curves' points, unless `tables` names some. `points` and
    `spacing` place the fitted points, and `bands` goes to the figures of an HTML report. A file
    that exists is replaced only with `force`.
    """
    _check(result, path, force)
    format, choices = format_of(path, TABLE_FORMATS), Drawing.of(**drawing)
    chosen = contents.tables_of(result, choices, [tables] if isinstance(tables, str) else tables)
    save_bytes(path, _encode(result, chosen, format, choices), force=force)


def save_table(
    result: Result, name: str, table: Table, path: StrPath, *, force: bool = False
) -> None:
    """Save one table that stems from the result, such as some rows of one of its own."""
    _check(result, path, force)
    data = _encode(result, {name: table}, format_of(path, TABLE_FORMATS), None)
    save_bytes(path, data, force=force)


def save_chart(chart: "Chart", path: StrPath, *, force: bool = False) -> None:
    check_target(path, force=force)
    format = format_of(path, CHART_FORMATS)
    from rocktui.report.figure import render

    save_bytes(path, render(chart, format), force=force)


def plot(
    result: Result,
    path: StrPath,
    chart: str | None = None,
    *,
    force: bool = False,
    title: str | None = None,
    bands: str = "none",
    markers: bool = True,
) -> None:
    """Save a result's main chart, or the one named, as .png, .jpg, .svg or .pdf.

    `bands` may be `vertical` or `horizontal`. Without `markers`, lines differ by their dashes. A
    file that exists is replaced only with `force`.
    """
    from rocktui.report.charts import chart_named

    _check(result, path, force)
    save_chart(chart_named(result, chart, Drawing(bands=bands), title, markers), path, force=force)
