"""A result as one HTML file that needs nothing else: no script, font or link to the network."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import Any

import jinja2

from rocktui.engine.result import Result, Table
from rocktui.engine.summary import inspect
from rocktui.report import contents
from rocktui.report.charts import charts_of
from rocktui.report.figure import render
from rocktui.report.machine import delimited
from rocktui.report.options import Drawing
from rocktui.report.tables import panels, view_of
from rocktui.report.text import safe, width

SHOWN_ROWS = 1_000
EMBEDDED_ROWS = 100_000
_OPEN_ROWS = 40
_PAGE_WIDTH = 125
_DETAILS = 12
"""The most figures of single readers or further indices; each takes a tenth of a second."""


def _table(result: Result, name: str, table: Table) -> dict[str, Any]:
    shown = view_of(result, name, table)
    stride = max(-(-table.size // SHOWN_ROWS), 1)
    whole = table.size <= EMBEDDED_ROWS
    rows = shown.rows(slice(None, None, stride))
    headings = [column.heading for column in shown.columns]
    widths = [max(map(width, cells)) + 1 for cells in zip(headings, *rows, strict=True)]
    return {
        "view": shown,
        "rows": rows,
        "panels": list(panels(shown.columns, widths, _PAGE_WIDTH)),
        "stride": stride,
        "folded": table.size > _OPEN_ROWS or name in contents.BULKY,
        "csv": whole and b64encode(b"".join(delimited({name: table}, ","))).decode(),
    }


def _figures(result: Result, drawing: Drawing) -> Iterator[dict[str, Any]]:
    charts = charts_of(result, drawing)
    details = [
        name for name in charts if ":" in name and not name.startswith(("deviates", "boxes"))
    ]
    for name in [name for name in charts if ":" not in name] + details[:_DETAILS]:
        if (chart := charts[name]()).series:
            svg = b64encode(render(chart, "svg")).decode()
            yield {"name": name, "title": chart.title, "svg": svg, "detail": name in details}


def as_html(result: Result, tables: Mapping[str, Table], drawing: Drawing | None) -> str:
    data = {}
    if drawing and result.study is not None and "design" not in result.tables:
        summary = inspect(result.study).tables
        data = {
            name: summary[name] for name in ("design", "account", "directions") if name in summary
        }
    environment = jinja2.Environment(
        autoescape=True, finalize=safe, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = files("rocktui.report").joinpath("report.html").read_text("utf-8")
    return environment.from_string(template).render(
        heading=contents.heading(result),
        study_title=result.study.source.title if result.study else "",
        description=contents.description(result),
        data=[_table(result, *each) for each in data.items() if each[1].size],
        tables=[_table(result, *each) for each in tables.items()],
        figures=list(_figures(result, drawing)) if drawing else [],
        bands=drawing.bands if drawing and result.curves else "none",
        notes=result.notes,
        methods=" ".join(result.methods),
        references=contents.references(result),
        provenance=contents.provenance(result),
    )
