"""A sheet's layout, recognised and read."""

from dataclasses import replace

from rocktui.engine.errors import InputError
from rocktui.engine.frames import counts, grouped, headings, listed, marks
from rocktui.engine.frames.account import Draft
from rocktui.engine.frames.rows import read_rows
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note

TABLE_OPTIONS = (
    "sheet",
    "separator",
    "header_row",
    "decimal",
    "missing_values",
    "layout",
    "ignore",
)
"""The options of every table, whatever its layout."""


def layout_of(sheet: Sheet, reading: Reading) -> str:
    """`rows`, `grouped`, `counts`, `marks` or `listed`."""
    if reading.layout or reading.truth:
        return reading.layout or "rows"
    if marks.is_marks(sheet):
        return "marks"
    if listed.truth_rows(sheet) is not None:
        return "listed"
    if not reading.scores and counts.is_counts(sheet, reading):
        return "counts"
    named = any(headings.means(name, "truth") for name in sheet.names)
    return "grouped" if not named and grouped.find_pairs(sheet, reading) else "rows"


def read_sheet(sheet: Sheet, reading: Reading) -> Draft:
    if not len(sheet):
        raise InputError("The table has no rows of data.", "Put the cases below the header.")
    sheet = sheet.under(reading)
    layout, notes = layout_of(sheet, reading), [*sheet.notes, *sheet.decimal_notes()]
    if layout == "marks":
        draft = marks.read_marks(sheet, reading, TABLE_OPTIONS)
    elif layout == "grouped":
        draft = grouped.read_grouped(sheet, reading, TABLE_OPTIONS)
    elif layout == "counts":
        reading.allow([*TABLE_OPTIONS, "positive", "order"], "a table of counts")
        try:
            draft = read_rows(counts.as_rows(sheet, reading), reading)
        except InputError as error:
            guessed = (
                " The table is read as counts per category; if its rows are cases, give --truth."
            )
            error.remedy += guessed * (reading.layout is None)
            raise
        notes.append(Note("counts", "The table is read as counts of cases per category."))
        draft = replace(
            draft, rows=len(sheet), notes=[n for n in draft.notes if n.code != "counts"]
        )
    else:
        if layout == "listed" and (rows := listed.truth_rows(sheet)) is not None:
            sheet = listed.as_rows(sheet, rows)
        draft = read_rows(sheet, reading)
    return replace(draft, notes=[*notes, *draft.notes], skipped=sheet.skipped, title=sheet.title)
