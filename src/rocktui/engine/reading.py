"""The choices that turn a file or a frame into a study."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from rocktui.engine.errors import InputError
from rocktui.engine.options import Options, option

TRUTH_SCALES = ("binary", "ordinal", "continuous", "nominal")
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}


@dataclass(frozen=True)
class Reading(Options):
    """Each field is an option of the commands that take a file and a keyword of `rocktui.read`."""

    format: str | None = option(
        None,
        str,
        "The file's format; recognised from its content by default.",
        choices=["labroc", "rockit", "labmrmc", "imrmc", "jafroc", "csv", "excel", "parquet"],
    )
    sheet: str | None = option(
        None, str, "The sheet of a workbook; by default the first that holds a table.", "NAME"
    )
    separator: str | None = option(
        None, str, "What separates the cells of a text table.", choices=SEPARATORS
    )
    header_row: int | None = option(
        None, int, "The line or row that names the columns; 0 if none does.", "N"
    )
    decimal: str | None = option(
        None, str, "The decimal mark; the other one groups thousands.", choices=["point", "comma"]
    )
    missing_values: tuple[str, ...] = option(
        (), str, "Another spelling of missing, such as -99.", "TEXT", flag="--missing-value"
    )
    layout: str | None = option(
        None,
        str,
        "A row per case or reading, a column per test and class, or counts per category; "
        "recognised by default.",
        choices=["rows", "grouped", "counts"],
    )
    truth: str | None = option(
        None,
        str,
        "The column that holds the truth; by default the one so named, or with two labels.",
        "COL",
    )
    positive: str | None = option(
        None, str, "The truth label of positive cases, unless it is plain, as 1 or yes is.", "LABEL"
    )
    scores: tuple[str, ...] = option(
        (), str, "A column of ratings; every numeric column by default.", "COL", flag="--score"
    )
    ignore: tuple[str, ...] = option((), str, "A column to leave out.", "COL")
    reader: str | None = option(None, str, "The column that names the reader.", "COL")
    treatment: str | None = option(None, str, "The column that names the treatment.", "COL")
    case: str | None = option(None, str, "The column that identifies the case.", "COL")
    count: str | None = option(
        None, str, "The column that says how many cases a row stands for.", "COL"
    )
    cluster: str | None = option(
        None, str, "The column that ties together the rows of one patient.", "COL"
    )
    order: str | None = option(None, str, "Worded ratings, least suspicious first.", "A,B,C")
    smaller: tuple[str, ...] = option(
        (), str, "A treatment whose smaller values mean positive.", "NAME"
    )
    larger: tuple[str, ...] = option(
        (), str, "A treatment whose larger values mean positive, whatever the file says.", "NAME"
    )
    paired: bool = option(False, bool, "The rows of a grouped sheet are the same cases.")
    only_readers: tuple[str, ...] = option(
        (), str, "Use only the readers so named, in that order.", "NAME", flag="--only-reader"
    )
    only_treatments: tuple[str, ...] = option(
        (), str, "Use only the treatments so named, in that order.", "NAME", flag="--only-treatment"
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

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("header_row", (self.header_row or 0) >= 0, "Give a line number, or 0.")

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {
            each.name: value
            for each in self.declared()
            if (value := getattr(self, each.name)) != each.default
        }

    def allow(self, names: Collection[str], source: str) -> None:
        """Refuse any option, beyond these and those of every study, that `source` cannot use."""
        always = ("format", "smaller", "larger", "only_readers", "only_treatments")
        for each in self.declared():
            if each.name in self.given() and each.name not in (*always, *names):
                raise InputError(
                    f"{each.flag} does not apply to {source}.", "Leave it out.", option=each.name
                )
