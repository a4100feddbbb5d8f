"""`rocktui analyze`."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from rocktui.cli.common import File, Output, read, run, with_options
from rocktui.engine.reading import Reading
from rocktui.engine.settings import Settings
from rocktui.report.options import Drawing

Compare = Annotated[
    bool,
    typer.Option(
        "--compare-models",
        help="Fit every model that applies and list them side by side.",
        rich_help_panel="Analysis",
    ),
]


@with_options
def command(
    file: File,
    settings: Settings,
    reading: Reading,
    output: Output,
    drawing: Drawing,
    compare_models: Compare = False,
) -> None:
    """Fit curves, estimate indices and compare treatments.

    The design is read from the file, and the method follows from the design unless you choose one.
    """
    from rocktui.engine.analysis import analyze

    work: Callable[..., Any] = analyze
    if compare_models:
        from rocktui.engine import model_comparison

        work = model_comparison.compare_models
    run(output, file, lambda tell: work(read(file, reading), settings, progress=tell), drawing)
