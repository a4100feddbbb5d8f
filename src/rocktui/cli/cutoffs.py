"""`rocktui cutoffs`."""

from rocktui.cli.common import File, Output, read, run, with_options
from rocktui.engine.cutoffs import CutoffSettings
from rocktui.engine.reading import Reading


@with_options
def command(file: File, settings: CutoffSettings, reading: Reading, output: Output) -> None:
    """Report sensitivity and specificity at each cutoff, and find the best cutoffs.

    The charts are dots, roc, rates, ratios, costs, post-test and precision-recall.
    """
    from rocktui.engine.cutoffs import cutoffs

    run(output, file, lambda tell: cutoffs(read(file, reading), settings, progress=tell))
