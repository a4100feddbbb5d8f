"""A result printed and saved as the output options ask."""

import os
import shutil
import sys
from typing import TYPE_CHECKING

from rocktui.cli.common import Output, say
from rocktui.engine.errors import InputError
from rocktui.engine.result import Result
from rocktui.report import contents, text
from rocktui.report.options import Drawing

if TYPE_CHECKING:
    from rocktui.report.chart import Chart


def deliver(result: Result, output: Output, drawing: Drawing) -> None:
    """Saves come first, so that a closed pipe loses none; one that fails loses nothing else."""
    failures = _save(result, output, drawing) if output.outputs or output.plots else []
    if output.json:
        from rocktui.report.machine import as_json

        tables = contents.tables_of(result, drawing, output.tables or list(result.tables))
        sys.stdout.flush()
        sys.stdout.buffer.writelines(as_json(result, tables))
    else:
        _print(result, output, drawing, failures)
    for error in failures[:-1]:
        say(f"rocktui: {error}")
    if failures:
        raise failures[-1]


def _chart(result: Result, name: str | None, output: Output, drawing: Drawing) -> "Chart":
    from rocktui.report.charts import chart_named

    chart = chart_named(result, name, drawing, output.title, not output.no_markers)
    shapes = (shape for series in chart.series for shape in series.shapes)
    if drawing.bands != "none" and not any(s.kind == "band" and s.x.size > 1 for s in shapes):
        say(f"The chart {chart.title!r} has no confidence bands.")
    return chart


def _save(result: Result, output: Output, drawing: Drawing) -> list[InputError]:
    from rocktui.report import export

    contents.check_names(result, output.tables)
    failures = []
    for place, path in enumerate(output.plots + output.outputs):
        try:
            if place < len(output.plots):
                name = output.charts[place % len(output.charts)] if output.charts else None
                export.save_chart(_chart(result, name, output, drawing), path, force=output.force)
            else:
                export.save(result, path, force=output.force, tables=output.tables, **vars(drawing))
        except InputError as error:
            failures.append(error)
        else:
            say(f"Saved {path}")
    return failures


def _print(result: Result, output: Output, drawing: Drawing, failures: list[InputError]) -> None:
    from rocktui.report.prose import as_text

    terminal = sys.stdout.isatty()
    width, height = shutil.get_terminal_size() if terminal else (80, 24)
    encoding = sys.stdout.encoding
    ascii = output.ascii or not encoding.lower().startswith("utf")
    bold = terminal and "NO_COLOR" not in os.environ and os.environ.get("TERM") != "dumb"
    tables = contents.tables_of(result, drawing, output.tables) if output.tables else None
    names = [] if output.plots else list(output.charts)
    if not names and not output.tables and (terminal or result.command == "inspect"):
        from rocktui.report.charts import charts_of

        names = list(charts_of(result))[:1]
    charts = []
    try:
        charts = [_chart(result, name, output, drawing) for name in names if name != "none"]
    except InputError as error:
        failures.append(error)
    drawn = (line for chart in charts for line in _draw(chart, width, height, ascii))
    for line in as_text(result, tables, width=width, bold=bold, charts=drawn):
        line = text.plain(line) if ascii else line
        print(line.encode(encoding, "replace").decode(encoding))


def _draw(chart: "Chart", width: int, height: int, ascii: bool) -> list[str]:
    from rich.console import Console

    from rocktui.report.terminal import draw, rows_wanted

    # COLORFGBG is how terminals tell their background without being asked; 7 and 15 are white.
    dark = os.environ.get("COLORFGBG", "").rpartition(";")[2] not in ("7", "15")
    rows = rows_wanted(chart) or min(max(height - 2, 16), 30)
    console = Console(width=width)
    with console.capture() as capture:
        console.print(draw(chart, min(width, 120), rows, dark=dark, ascii=ascii))
    return ["", *(line.rstrip() for line in capture.get().splitlines())]
