"""`rocktui [FILE]`."""

import sys
from typing import Annotated

import typer

from rocktui import examples
from rocktui.cli.common import with_options
from rocktui.engine.errors import InputError, listing
from rocktui.engine.reading import Reading
from rocktui.engine.settings import Settings

File = Annotated[
    str | None,
    typer.Argument(metavar="FILE", help="The study, - for standard input, or an example's name."),
]
Example = Annotated[
    bool, typer.Option("--example", help="Open the bundled example so named, or the first.")
]
Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with ASCII characters only.")]


def _example(name: str | None) -> str:
    paths = examples.paths()
    for key, path in paths.items():
        if name in (None, key, path.stem):
            return str(path)
    raise InputError(f"There is no example {name!r}.", f"Choose from {listing(paths, 30)}.")


def _has_terminal(file: str | None) -> bool:
    """With the study on standard input, keys come from the controlling terminal."""
    if not sys.stdout.isatty() or not sys.stderr.isatty():
        return False
    if file != "-":
        return sys.stdin is not None and sys.stdin.isatty()
    try:
        with open("/dev/tty"):
            return True
    except OSError:
        return False


@with_options
def command(
    settings: Settings,
    reading: Reading,
    file: File = None,
    example: Example = False,
    ascii: Ascii = False,
) -> None:
    """Open the screens. The options are those of `analyze`, and set the starting choices."""
    if example:
        file = _example(file)
    if not _has_terminal(file):
        from rocktui.report.command import shell_line

        words = ["rocktui", "analyze", file or "FILE", *reading.arguments(), *settings.arguments()]
        raise InputError(
            "The screens need a terminal (over SSH, use ssh -t).",
            f"To print the results instead, run: {shell_line(words)}",
        )
    from rocktui.tui import run

    run(file, reading, settings, ascii=ascii)
