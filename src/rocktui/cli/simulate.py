"""`rocktui simulate`."""

from typing import Annotated

import typer

from rocktui.cli.common import with_options
from rocktui.cli.convert import Target, write
from rocktui.engine.planning.scenario import Scenario

Path = Annotated[
    str, typer.Option("--output", metavar="OUT", help="The new file; - for standard output.")
]


@with_options
def command(scenario: Scenario, target: Target, path: Path = "-") -> None:
    """Write a simulated study: binormal for one reader, Roe-Metz for several.

    The same options and seed always give the same study.
    """
    from rocktui.engine.planning.simulate import simulate

    write(simulate(scenario), path, target)
