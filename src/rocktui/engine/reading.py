"""The choices that turn a file or a frame into a study."""

from dataclasses import dataclass

from rocktui.engine.options import Options, option

TRUTH_SCALES = ("binary", "ordinal", "continuous", "nominal")


@dataclass(frozen=True)
class Reading(Options):
    """Each field is an option of the commands that take a file and a keyword of `rocktui.read`."""

    format: str | None = option(
        None,
        str,
        "The file's format; recognised from its content by default.",
        choices=["labroc", "rockit", "labmrmc", "imrmc", "jafroc", "csv", "excel", "parquet"],
    )
    sheet: str | None = option(None, str, "The sheet of a workbook.", "NAME")
    truth: str | None = option(None, str, "The column that holds the truth.", "COL")
    positive: str | None = option(None, str, "The truth label of positive cases.", "LABEL")
    scores: tuple[str, ...] = option(
        (), str, "A column of ratings; every numeric column by default.", "COL", flag="--score"
    )
    reader: str | None = option(None, str, "The column that names the reader.", "COL")
    treatment: str | None = option(None, str, "The column that names the treatment.", "COL")
    case: str | None = option(None, str, "The column that identifies the case.", "COL")
    count: str | None = option(None, str, "The column with the cases a row stands for.", "COL")
    cluster: str | None = option(None, str, "The column that ties the rows of a patient.", "COL")
    order: str | None = option(None, str, "Worded ratings, least suspicious first.", "A,B,C")
    smaller: tuple[str, ...] = option(
        (), str, "A treatment whose smaller values mean positive.", "NAME"
    )
    paired: bool = option(False, bool, "The rows of a grouped sheet are the same cases.")
    only_readers: tuple[str, ...] = option(
        (), str, "Analyse only these readers, in this order.", "NAME", flag="--only-reader"
    )
    only_treatments: tuple[str, ...] = option(
        (), str, "Analyse only these treatments, in this order.", "NAME", flag="--only-treatment"
    )
    located: str | None = option(
        None, str, "LROC: the column with 1 where a positive case's lesion was found.", "COL"
    )
    truth_scale: str = option("binary", str, "The kind of truth.", choices=TRUTH_SCALES)
    time: str | None = option(
        None, str, "The column of follow-up times; the truth is then the event flag.", "COL"
    )
    subgroup: str | None = option(
        None, str, "Also give results for each value of this column, and compare them.", "COL"
    )
    covariates: tuple[str, ...] = option(
        (), str, "A column to adjust the curve for and regress it on.", "COL", flag="--covariate"
    )
