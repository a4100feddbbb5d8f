"""`rocktui analyze-estimates`."""

from dataclasses import replace
from typing import Annotated

import typer

from rocktui.cli.common import Output, run, with_options
from rocktui.engine.arrays import Progress
from rocktui.engine.errors import InputError
from rocktui.engine.estimates_table import OPTIONS, analyze_estimates
from rocktui.engine.reading import Reading
from rocktui.engine.result import Result
from rocktui.engine.settings import Settings
from rocktui.engine.study import Source

File = Annotated[str, typer.Argument(metavar="FILE", help="The table, or - for standard input.")]
_READING = ("sheet", "separator", "header_row", "decimal", "missing_values", "ignore")


@with_options
def command(
    file: File,
    settings: Annotated[Settings, OPTIONS],
    reading: Annotated[Reading, _READING],
    output: Output,
) -> None:
    """Analyse a reader study from its estimates and their covariances (Obuchowski-Rockette).

    The table has the columns reader, treatment and estimate, and then one column of covariances
    for each row, in the order of the rows. One triangle of the matrix is enough.
    """
    from rocktui.formats import load

    def work(progress: Progress) -> Result:
        loaded = load(file, reading)
        try:
            result = analyze_estimates(loaded.columns(), settings)
        except InputError as error:
            error.place = error.place or ("" if error.option else file)
            raise
        return replace(result, source=Source(file, loaded.sha256, loaded.format, reading=reading))

    run(output, file, work)
