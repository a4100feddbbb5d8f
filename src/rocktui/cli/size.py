"""`rocktui size`: one subcommand for each kind of plan."""

from typing import Annotated

import typer

from rocktui.cli.common import Output, read, run, with_options
from rocktui.engine.errors import InputError
from rocktui.engine.planning import plans
from rocktui.engine.reading import Reading

app = typer.Typer(help="Plan a study: sample size and power.", no_args_is_help=True)

Pilot = Annotated[
    str | None,
    typer.Option(
        "--pilot",
        metavar="FILE",
        help="A reader study to take the variance components from, or - for standard input.",
        rich_help_panel="Analysis",
    ),
]


def _run(
    plan: plans.Plan, output: Output, pilot: str | None = None, reading: Reading | None = None
) -> None:
    from rocktui.engine.planning.size import size

    run(
        output,
        pilot,
        lambda tell: size(
            plan, pilot=None if pilot is None else read(pilot, reading or Reading()), progress=tell
        ),
    )


@app.command(help=plans.AucPlan.__doc__)
@with_options
def auc(plan: plans.AucPlan, output: Output) -> None:
    _run(plan, output)


@app.command(help=plans.PartialAreaPlan.__doc__)
@with_options
def pauc(plan: plans.PartialAreaPlan, output: Output) -> None:
    _run(plan, output)


@app.command(help=plans.SensitivityPlan.__doc__)
@with_options
def sensitivity(plan: plans.SensitivityPlan, output: Output) -> None:
    _run(plan, output)


@app.command(help=plans.ReaderPlan.__doc__)
@with_options
def readers(plan: plans.ReaderPlan, reading: Reading, output: Output, pilot: Pilot = None) -> None:
    if pilot is None and (given := reading.arguments()):
        raise InputError(f"{given[0]} is for reading a pilot.", "Give --pilot, or leave it out.")
    _run(plan, output, pilot, reading)


@app.command(help=plans.SimulatedPlan.__doc__)
@with_options
def simulated(plan: plans.SimulatedPlan, output: Output) -> None:
    _run(plan, output)
