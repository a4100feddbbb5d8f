"""`rocktui inspect`."""

from rocktui.cli.common import File, Output, read, run, with_options
from rocktui.engine.reading import Reading


@with_options
def command(file: File, reading: Reading, output: Output) -> None:
    """Print a study's design, what was read and left out, and box plots of the ratings."""
    from rocktui.engine.summary import inspect

    run(output, file, lambda _: inspect(read(file, reading)))
