"""`rocktui convert`: a study in another format."""

import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

import typer

from rocktui.cli.common import read, say, with_options
from rocktui.engine.options import Options, option
from rocktui.engine.reading import Reading
from rocktui.report.text import safe

if TYPE_CHECKING:
    from rocktui.engine.study import Study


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
    source: Annotated[
        str, typer.Argument(metavar="IN", help="The study, or - for standard input.")
    ],
    path: Annotated[
        str, typer.Argument(metavar="OUT", help="The new file, or - for standard output.")
    ],
    target: Target,
    reading: Reading,
) -> None:
    """Write a study as LABROC, ROCKIT, LABMRMC, iMRMC or CSV, unless that would lose something."""
    from rocktui.formats.writers import format_of
    from rocktui.saving import check_target

    if path != "-":
        check_target(path, force=target.force, source=source)
        target = replace(target, to=target.to or format_of(path))
    study = read(source, reading)
    for note in study.source.notes:
        say(f"Note: {note.message}")
    write(study, path, target)


def write(study: "Study", path: str, target: Target) -> None:
    """To the file, or to standard output for `-`."""
    from rocktui import formats

    if path != "-":
        formats.write(study, path, to=target.to, force=target.force)
        say(f"Saved {path}")
    elif sys.stdout.isatty():
        for line in formats.encode(study, target.to or "csv").decode().splitlines():
            print(*map(safe, line.split("\t")), sep="\t")
    else:
        sys.stdout.buffer.write(formats.encode(study, target.to or "csv"))
