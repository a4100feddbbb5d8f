"""`rocktui analyze-estimates`."""

import hashlib
import os
from dataclasses import replace
from typing import Annotated

import typer

from rocktui.cli.common import Output, run, with_options
from rocktui.engine.arrays import Progress
from rocktui.engine.errors import InputError
from rocktui.engine.estimates_table import OPTIONS, analyze_estimates
from rocktui.engine.result import Result
from rocktui.engine.settings import Settings
from rocktui.engine.study import Source

File = Annotated[str, typer.Argument(metavar="FILE", help="The table, or - for standard input.")]


def _checksum(file: str) -> str:
    if not os.path.isfile(file):
        return ""
    with open(file, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@with_options
def command(file: File, settings: Annotated[Settings, OPTIONS], output: Output) -> None:
    """Analyse a reader study from its estimates and their covariances (Obuchowski-Rockette).

    The table has the columns reader, treatment and estimate, and then one column of covariances
    for each row, in the order of the rows. One triangle of the matrix is enough.
    """
    from rocktui.formats import read_columns

    def work(progress: Progress) -> Result:
        columns = read_columns(file)
        try:
            result = analyze_estimates(columns, settings)
        except InputError as error:
            error.place = error.place or ("" if error.option else file)
            raise
        return replace(result, source=Source(file, _checksum(file)))

    run(output, file, work)
