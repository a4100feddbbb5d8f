"""`rocktui simulate`."""

import sys
from dataclasses import dataclass

from rocktui.cli.common import say, with_options
from rocktui.engine.options import Options, option
from rocktui.engine.planning.scenario import Scenario


@dataclass(frozen=True)
class Target(Options):
    output: str = option("-", str, "The file to write, or - for standard output.", "PATH")
    format: str | None = option(
        None, str, "Its format, as for convert; by default that of its extension, or csv.", "NAME"
    )
    force: bool = option(False, bool, "Replace the file if it exists.")


@with_options
def command(scenario: Scenario, target: Target) -> None:
    """Write a simulated study: binormal for one reader, Roe-Metz for several.

    The same options and seed always give the same study.
    """
    from rocktui import formats
    from rocktui.engine.planning.simulate import simulate

    study = simulate(scenario)
    if target.output == "-":
        sys.stdout.buffer.write(formats.encode(study, target.format or "csv"))
    else:
        formats.write(study, target.output, format=target.format, force=target.force)
        say(f"Saved a simulated study as {target.output}")
