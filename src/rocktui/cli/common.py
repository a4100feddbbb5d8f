"""What commands share: options from `Options` classes, and a result printed and saved.

A command is a function under `with_options`. Like this module, it imports the engine only when
it runs:

    @with_options
    def command(file: File, reading: Reading, settings: Settings, output: Output) -> None:
        '''One line of help.'''
        from rocktui.engine.analysis import analyze

        run(output, file, lambda tell: analyze(read(file, reading), settings, progress=tell))

Bad input is an `InputError`, which `execute` turns into a message and exit status 2.
"""

import inspect
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

import typer

from rocktui.engine.errors import InputError
from rocktui.engine.options import Option, Options, option
from rocktui.engine.reading import Reading
from rocktui.report.options import CHART_FORMATS, TABLE_FORMATS, Drawing
from rocktui.report.text import safe

if TYPE_CHECKING:
    from rocktui.engine.arrays import Progress
    from rocktui.engine.result import Result
    from rocktui.engine.study import Study

File = Annotated[str, typer.Argument(metavar="FILE", help="The study, or - for standard input.")]


@dataclass(frozen=True)
class Output(Options):
    """What a command does with its result."""

    json: bool = option(False, bool, "Print one JSON object and nothing else.")
    outputs: tuple[str, ...] = option(
        (), str, f"Save the results as .{', .'.join(TABLE_FORMATS)}.", "PATH", flag="--output"
    )
    tables: tuple[str, ...] = option(
        (), str, "Print and save only this table, in full.", "NAME", flag="--table"
    )
    plots: tuple[str, ...] = option(
        (), str, f"Save a chart as .{', .'.join(CHART_FORMATS)}.", "PATH", flag="--plot"
    )
    charts: tuple[str, ...] = option(
        (),
        str,
        "The chart for each --plot in turn; with no --plot, the chart to print, or none.",
        "NAME",
        flag="--chart",
    )
    title: str | None = option(None, str, "The chart's title.", "TEXT")
    no_markers: bool = option(False, bool, "Tell lines apart by dashes, and leave out points.")
    ascii: bool = option(False, bool, "Draw with ASCII characters only.")
    force: bool = option(False, bool, "Replace files that exist.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.plots and len(self.charts) not in (0, 1, len(self.plots)):
            raise InputError(
                f"There are {len(self.charts)} of --chart for {len(self.plots)} of --plot.",
                "Give one chart for all, or one for each.",
            )


_PANELS = {
    "Reading": "Reading the file",
    "Output": "Output",
    "Target": "Output",
    "Drawing": "Curves",
}


def _parameter(name: str, declared: Option, panel: str) -> inspect.Parameter:
    """Values pass as text: the `Options` class converts and checks them, as it does for Python."""
    remarks = [f"One of {', '.join(declared.choices)}."] * bool(declared.choices)
    if declared.repeats:
        remarks.append("Repeatable.")
    elif declared.default is not None and declared.kind is not bool:
        remarks.append(f"Default: {declared.default}.")

    def complete(incomplete: str) -> list[str]:
        return [choice for choice in declared.choices if choice.startswith(incomplete)]

    settings = typer.Option(
        False if declared.kind is bool else None,
        declared.flag,
        help=" ".join([declared.help, *remarks]),
        metavar=declared.metavar or "NAME",
        show_default=False,
        rich_help_panel=panel,
        autocompletion=complete if declared.choices else None,
    )
    kind = bool if declared.kind is bool else list[str] if declared.repeats else str
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=settings, annotation=kind
    )


def with_options(function: Callable[..., None]) -> Callable[..., None]:
    """Turn each parameter annotated with an `Options` class into that class's options.

    `Annotated[Settings, names]` offers only the named ones. A flag that two classes declare is one
    option, which sets both. Other parameters are Typer's.
    """
    hints = get_type_hints(function, include_extras=True)
    groups = {
        name: hint
        for name, hint in get_type_hints(function).items()
        if isinstance(hint, type) and issubclass(hint, Options)
    }
    own = [p for name, p in inspect.signature(function).parameters.items() if name not in groups]
    added: dict[str, inspect.Parameter] = {}
    for group, kind in groups.items():
        (offered,) = getattr(hints[group], "__metadata__", [()])
        for declared in kind.declared():
            if declared.flag not in added and (not offered or declared.name in offered):
                panel = _PANELS.get(kind.__name__, "Analysis")
                added[declared.flag] = _parameter(f"{group}_{declared.name}", declared, panel)

    @wraps(function)
    def command(**values: Any) -> None:
        given = {flag: values.pop(parameter.name) for flag, parameter in added.items()}
        for group, kind in groups.items():
            chosen = {declared.name: given.get(declared.flag) for declared in kind.declared()}
            values[group] = kind(**{k: v for k, v in chosen.items() if v not in (False, [], ())})
        function(**values)

    parameters = [*own, *added.values()]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: hints.get(p.name, p.annotation) for p in parameters}
    return command


def read(file: str, reading: Reading) -> "Study":
    from rocktui import formats

    return formats.read(file, reading)


def say(message: str) -> None:
    """A line on standard error, which is for everything but the result."""
    print(safe(message), file=sys.stderr)


@contextmanager
def progress_line() -> Iterator["Progress"]:
    """Shows the stage of long work on a terminal's standard error, and wipes it afterwards."""
    due, shown = time.monotonic() + 0.5, False

    def progress(stage: str, done: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due and sys.stderr.isatty():
            due, shown = time.monotonic() + 0.2, True
            print(f"\r\x1b[K{safe(stage)[:60]} {done:.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield progress
    finally:
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _check_targets(output: Output, source: str) -> None:
    from rocktui.report.export import format_of
    from rocktui.saving import check_target

    seen = set()
    for paths, formats in [(output.outputs, TABLE_FORMATS), (output.plots, CHART_FORMATS)]:
        for path in paths:
            check_target(path, force=output.force, source=source)
            format_of(path, formats)
            if (real := os.path.realpath(path)) in seen:
                raise InputError("It is to be saved twice.", "Name each file once.", place=path)
            seen.add(real)


def run(
    output: Output,
    source: str | None,
    work: Callable[["Progress"], "Result"],
    drawing: Drawing | None = None,
) -> None:
    """Check the targets, do the work, then save and print. `source` is the input file, if any."""
    if output.outputs or output.plots:
        _check_targets(output, source or "")
    with progress_line() as progress:
        result = work(progress)
    from rocktui.cli.delivery import deliver

    deliver(result, output, drawing or Drawing())
