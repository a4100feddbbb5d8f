"""JAFROC workbooks: sheets of truth, marks on lesions (TP or LL) and false marks (FP or NL)."""

import re
from dataclasses import replace

import numpy as np

from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import marks
from rocktui.engine.frames.account import Draft
from rocktui.engine.frames.column import Column, fold
from rocktui.engine.frames.limits import check_table
from rocktui.engine.frames.marks import Part
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note
from rocktui.engine.study import Marks, Study
from rocktui.formats.workbook import Workbook

_SHEETS = [("truth",), ("tp", "ll"), ("fp", "nl")]
_PARADIGMS = {"roc", "lroc", "froc", "roi"}
_NEEDED = [
    ["case", "lesion"],
    ["reader", "treatment", "case", "lesion", "rating"],
    ["reader", "treatment", "case", "rating"],
]


def find_sheets(book: Workbook) -> list[str]:
    """Those of the three that are there, if the truth's is."""
    found = [[name for name in book.names if fold(name) in names] for names in _SHEETS]
    return [names[0] for names in found if names and found[0]]


def read_jafroc(book: Workbook, reading: Reading) -> Draft:
    reading.allow(["decimal", "missing_values", *marks.OPTIONS], "a JAFROC workbook")
    if len(names := find_sheets(book)) < len(_SHEETS):
        raise InputError(
            f"The sheets are {listing(book.names)}.",
            "A JAFROC workbook has Truth, TP and FP, or Truth, LL and NL. To read one sheet as a "
            "table, name it with --sheet.",
            option="format",
        )
    truth, hits, false = (
        _part(book, name, needed, reading) for name, needed in zip(names, _NEEDED, strict=True)
    )
    for sheet, columns in (hits, false):
        rating = columns["rating"]
        sheet.refuse(
            rating.missing, rating, "The mark has no rating.", "Rate it, or remove the row."
        )
    lesion = hits.columns["lesion"]
    none = np.array([name == "0" for name in lesion.labels.texts()] + [True])[lesion.labels.codes]
    hits.sheet.refuse(none, lesion, "{} names no lesion.", "Move a false mark to its own sheet.")
    false.columns.pop("lesion", None)
    draft = marks.free_response(truth, [hits, false], _design(truth), reading, listed_as_read=True)
    draft = replace(
        draft,
        notes=[*draft.notes, *truth.sheet.notes, *hits.sheet.notes, *false.sheet.notes],
        skipped=[
            (reason, sum(dict(part.sheet.skipped)[reason] for part in (truth, hits, false)))
            for reason, _ in truth.sheet.skipped
        ],
    )
    return _by_paradigm(draft, truth.sheet)


def _part(book: Workbook, name: str, needed: list[str], reading: Reading) -> Part:
    part = marks.part_of(book.sheet(name).under(reading))
    if absent := [role for role in needed if role not in part.columns]:
        raise InputError(
            f"None of the columns {listing(part.sheet.names)} gives the {absent[0]}.",
            "Name them ReaderID, ModalityID, CaseID, LesionID, Weight and TP_Rating or FP_Rating.",
            place=f"sheet {name!r}",
        )
    return part


def _design(truth: Part) -> Part:
    """One row per reading, from the lists of readers and modalities beside each case."""
    case, *listed = (truth.column(role, "") for role in ("case", "reader", "treatment"))
    rows: list[int] = []
    cells: tuple[list[str], list[str]] = [], []
    if not any(column.blank.all() for column in listed):
        for column in listed:
            truth.sheet.refuse(column.blank, column, "The list is blank.", "Fill it in, as 1,2,3.")
        for row in range(len(case)):
            readers, treatments = (_items(column, row) for column in listed)
            check_table(len(rows) + len(readers) * len(treatments), 3)
            rows += [row] * (len(readers) * len(treatments))
            cells[0].extend(readers * len(treatments))
            cells[1].extend(treatment for treatment in treatments for _ in readers)
    at = np.array(rows, int)
    columns = {
        "case": case.take(at),
        "reader": Column.of_words("ReaderID", cells[0]),
        "treatment": Column.of_words("ModalityID", cells[1]),
    }
    return Part(Sheet(list(columns.values()), truth.sheet.lines[at], truth.sheet.unit), columns)


def _items(column: Column, row: int) -> list[str]:
    return [item for item in re.split("[,;]", column.text(row)) if item.strip()]


def _by_paradigm(draft: Draft, truth: Sheet) -> Draft:
    column = truth.named("paradigm")
    stated = set(map(fold, column.labels.texts() if column else [])) & _PARADIGMS
    study, found = draft.study, draft.study.marks
    assert found is not None
    if "roi" in stated:
        raise InputError(
            "The paradigm is ROI, and the sheets do not say which region a false rating is of.",
            "Give a table with a row for each region, and name the case's column with --cluster.",
        )
    if "froc" in stated:
        return draft
    counts = marks.marks_per_case(study, found)
    misplaced = study.truth[found.false_case] == 1
    if not stated:
        if misplaced.any() or (counts != study.read).any() or _several_lesions(study, found):
            return draft
        note = Note("paradigm", "Every reading holds exactly one rating, so this is read as ROC.")
        draft = replace(draft, notes=[*draft.notes, note])
    if (counts > 1).any():
        t, r, case = np.argwhere(counts > 1)[0]
        raise _misfit(study, t, r, case, "is rated twice")
    if "roc" in stated and misplaced.any():
        t, r = divmod(found.false_curve[misplaced][0], len(study.readers))
        raise _misfit(
            study, t, r, found.false_case[misplaced][0], "is positive but has a false mark"
        )
    draft = replace(draft, notes=[note for note in draft.notes if note.code != "unmarked"])
    return marks.as_rated(draft, found, located="lroc" in stated)


def _several_lesions(study: Study, found: Marks) -> bool:
    return len(found.lesion_case) > study.truth.sum()


def _misfit(study: Study, treatment: int, reader: int, case: int, problem: str) -> InputError:
    assert study.cases is not None
    return InputError(
        f"Case {str(study.cases[case])!r} {problem} by reader {study.readers[reader]!r} under "
        f"modality {study.treatments[treatment]!r}.",
        "Correct the marks, or make the truth's Paradigm FROC.",
    )
