"""`rocktui simulate`."""

import sys
from typing import Annotated

import typer

from rocktui.cli.common import say, with_options
from rocktui.cli.convert import Target
from rocktui.engine.planning.scenario import Scenario

Path = Annotated[
    str, typer.Option("--output", metavar="OUT", help="The new file; - for standard output.")
]


@with_options
def command(scenario: Scenario, target: Target, path: Path = "-") -> None:
    """Write a simulated study: binormal for one reader, Roe-Metz for several.

    The same options and seed always give the same study.
    """
    from rocktui import formats
    from rocktui.engine.planning.simulate import simulate

    study = simulate(scenario)
    if path == "-":
        sys.stdout.buffer.write(formats.encode(study, target.to or "csv"))
    else:
        formats.write(study, path, format=target.to, force=target.force)
        say(f"Saved a simulated study as {path}")
