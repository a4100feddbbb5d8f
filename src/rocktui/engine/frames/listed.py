"""iMRMC's layout: a long table that lists each case's truth in a row of its own."""

from dataclasses import replace

import numpy as np

from rocktui.engine.arrays import Bools
from rocktui.engine.frames.cases import Cases
from rocktui.engine.frames.column import Column, fold
from rocktui.engine.frames.sheet import Sheet

COLUMNS = ("readerID", "caseID", "modalityID", "score")


def truth_rows(sheet: Sheet) -> Bools | None:
    """The rows whose reader is −1 or whose reader or modality is `truth`, if this is the layout."""
    found = [sheet.named(name.lower()) for name in COLUMNS]
    reader, _, modality, _ = found
    if reader is None or modality is None or None in found or sheet.named("truth"):
        return None
    rows = np.zeros(len(sheet), bool)
    for column, marks in [(reader, ("-1", "truth")), (modality, ("truth",))]:
        codes = [i for i, name in enumerate(column.names.texts()) if fold(name) in marks]
        rows |= np.isin(column.names.codes, codes)
    return rows if rows.any() else None


def as_rows(sheet: Sheet, listed: Bools) -> Sheet:
    """The readings alone, each with its case's truth."""
    case, score = sheet.named("caseid"), sheet.named("score")
    assert case and score
    codes, names = sheet.filled(case, "case")
    numbers = sheet.numbers(score)
    wrong = listed & ~np.isin(numbers, [0, 1])
    sheet.refuse(wrong, score, "{} is not a truth.", "Give 0 for negative or 1 for positive.")
    cases = Cases(sheet, np.flatnonzero(listed), codes[listed], names)
    truth = cases.gather(numbers, score, "truth")[codes]
    sheet.refuse(np.isnan(truth), case, "Case {} has no truth.", "Add a row: -1,CASE,truth,0 or 1.")
    columns = [replace(c, name="rating") if c is score else c for c in sheet.columns]
    return replace(
        sheet,
        columns=[*columns, Column.of_numbers("truth", truth)],
        skipped=(*sheet.skipped, ("truth, not a reading", int(listed.sum()))),
    ).take(~listed)
