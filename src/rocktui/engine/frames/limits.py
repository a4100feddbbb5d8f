"""How large a study may be. Each limit is checked before the memory is taken."""

from rocktui.engine.errors import InputError

MAX_COLUMNS = 5_000
MAX_CELLS = 100_000_000
"""Of a table, and of a study's treatments × readers × cases, read or not."""
MAX_COUNTED = 20_000_000
"""The cases that a column of counts may stand for."""


def check_table(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"The table reaches {rows:,} rows by {columns:,} columns; the limits are "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells.",
            "Save only the rows and columns that the analysis needs.",
        )


def check_study(treatments: int, readers: int, cases: int) -> None:
    if treatments * readers * cases > MAX_CELLS:
        raise InputError(
            f"{treatments:,} treatments × {readers:,} readers × {cases:,} cases pass the limit "
            f"of {MAX_CELLS:,} cells, read or not.",
            "Check which columns name the treatment, reader and case, or split the file.",
        )
