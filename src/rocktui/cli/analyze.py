"""`rocktui analyze`."""

from typing import TYPE_CHECKING, Annotated

import typer

from rocktui.cli.common import File, Output, read, run, with_options
from rocktui.engine.reading import Reading
from rocktui.engine.settings import Settings
from rocktui.report.options import Drawing

if TYPE_CHECKING:
    from rocktui.engine.arrays import Progress
    from rocktui.engine.result import Result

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

    def work(progress: "Progress") -> "Result":
        study = read(file, reading)
        if compare_models:
            from rocktui.engine import model_comparison

            return model_comparison.compare_models(study, settings, progress=progress)
        from rocktui.engine.analysis import analyze

        return analyze(study, settings, progress=progress)

    run(output, file, work, drawing)
