"""Tables of counts per category, as papers print them: classes across, or classes down."""

import re
from dataclasses import replace

import numpy as np

from rocktui.engine.errors import InputError
from rocktui.engine.frames import headings, numerals, values
from rocktui.engine.frames.column import Column
from rocktui.engine.frames.grouped import name_classes
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading


def _counted(sheet: Sheet) -> list[Column]:
    return [c for c in sheet.columns[1:] if headings.squash(c.name) not in ("total", "sum", "all")]


def _class_name(text: str) -> str:
    """ROC-kit's guide writes actually-negative, and papers write negatives."""
    return re.sub(r"(?i)^actually[- ]|(?:(?<=tive)|(?<=normal))s$", "", text)


def _across(sheet: Sheet, reading: Reading) -> bool:
    """Whether the classes head two columns, beside one of categories."""
    names = [_class_name(column.name) for column in _counted(sheet)]
    if len(sheet) == 2 and headings.means(sheet.columns[0].name, "truth"):
        return False
    return len(names) == 2 and (len(sheet) != 2 or name_classes(names, reading))


def is_counts(sheet: Sheet, reading: Reading) -> bool:
    first, counted = sheet.columns[0], _counted(sheet)
    if len(counted) < 2 or any(column.kind == "text" for column in counted):
        return False
    if not all(column.is_whole for column in counted):
        return False
    if _across(sheet, reading):
        # Columns that each take more than two values cannot hold a truth.
        classes = name_classes([_class_name(column.name) for column in counted], reading)
        classes = classes or not any(column.few(2) for column in sheet.columns)
        categories = headings.means(first.name, "category") or values.is_ordered(first, reading)
        return categories and classes and first.labels.counts().max(initial=0) == 1
    # One case of each class would hardly be a study.
    names = [column.name for column in counted]
    categories = len(names) > 2 or bool(reading.order) or all(map(numerals.is_number, names))
    categories = categories or name_classes(names, reading)
    return len(sheet) == 2 and categories and not any(map(headings.is_known, names))


def as_rows(sheet: Sheet, reading: Reading) -> Sheet:
    """The same counts as a long table of truth, rating and count."""
    first, counted = sheet.columns[0], _counted(sheet)
    across = _across(sheet, reading)
    if not across and (len(sheet) != 2 or not counted):
        raise InputError(
            "This is not a table of counts per category.",
            "Give a column of categories and one of counts for each class, or a row for each "
            "class with the categories across the top.",
            option="layout",
        )
    sides = [first.text(row) for row in range(len(sheet))]
    either = across and len(sides) == 2 and name_classes(list(map(_class_name, sides)), reading)
    if either and not headings.means(first.name, "category"):
        raise InputError(
            "In this 2×2 table either the rows or the columns could be the truth.",
            "Head its first column `truth` if the rows are, or `rating` if they are the test's.",
        )
    for column in counted:
        values.counts(sheet.take(~column.blank), column.take(~column.blank))
    heads = [column.name for column in counted for _ in range(len(sheet))]
    sides *= len(counted)
    classes, categories = (heads, sides) if across else (sides, heads)
    counts = np.nan_to_num(np.concatenate([sheet.numbers(column) for column in counted]))
    columns = [
        Column.of_words("truth", [_class_name(name) for name in classes]),
        Column.of_words("rating", categories),
        Column.of_numbers("count", counts),
    ]
    return replace(sheet, columns=columns, lines=np.tile(sheet.lines, len(counted)), short={})
