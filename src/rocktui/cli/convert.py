"""`rocktui convert`: a study in another format."""

import sys
from dataclasses import dataclass
from typing import Annotated

import typer

from rocktui.cli.common import read, say, with_options
from rocktui.engine.options import Options, option
from rocktui.engine.reading import Reading
from rocktui.report.text import safe


@dataclass(frozen=True)
class Target(Options):
    to: str | None = option(
        None,
        str,
        "The format to write; by default that of OUT's extension, or CSV for standard output.",
        choices=["labroc", "rockit", "labmrmc", "imrmc", "csv"],
    )
    force: bool = option(False, bool, "Replace OUT if it exists.")


@with_options
def command(
    source: Annotated[str, typer.Argument(metavar="IN", help="The study; - for standard input.")],
    path: Annotated[
        str, typer.Argument(metavar="OUT", help="The new file; - for standard output.")
    ],
    target: Target,
    reading: Reading,
) -> None:
    """Write a study as LABROC, ROCKIT, LABMRMC, iMRMC or CSV, unless that would lose something."""
    from rocktui import formats
    from rocktui.formats.writers import format_of
    from rocktui.saving import check_target

    if path != "-":
        check_target(path, force=target.force, source="/dev/stdin" if source == "-" else source)
    format = target.to or ("csv" if path == "-" else format_of(path))
    study = read(source, reading)
    if path == "-" and sys.stdout.isatty():
        for line in formats.encode(study, format).decode().splitlines():
            print(*map(safe, line.split("\t")), sep="\t")
    elif path == "-":
        sys.stdout.buffer.write(formats.encode(study, format))
    else:
        formats.write(study, path, format=format, force=target.force)
    for note in study.source.notes:
        say(f"Note: {note.message}")
