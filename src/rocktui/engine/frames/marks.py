"""Free-response studies: a list of cases and lesions, and the marks that readers made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rocktui.engine.arrays import Array, Bools, Floats, Ints
from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import values
from rocktui.engine.frames.account import Draft
from rocktui.engine.frames.cases import Cases, describe
from rocktui.engine.frames.column import Column, Labels, fold
from rocktui.engine.frames.limits import check_study
from rocktui.engine.frames.roles import first_repeat
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note
from rocktui.engine.study import Marks, Study

KINDS = ("truth", "mark", "unread")
OPTIONS = ("cluster", "subgroup", "covariates")
_COLUMNS = {
    "case": ("caseid", "case"),
    "lesion": ("lesionid", "lesion"),
    "weight": ("weight", "weights", "lesionweight", "lesionweights"),
    "reader": ("readerid", "reader"),
    "treatment": ("modalityid", "modality", "treatmentid", "treatment"),
    "rating": ("tprating", "llrating", "fprating", "nlrating", "rating"),
}
_ROUNDING = 0.02
"""How far from 1 a case's weights may sum: three lesions are often given 0.33 each."""


class Part(NamedTuple):
    """Some rows, and their columns by role: reader, treatment, case, lesion, weight, rating."""

    sheet: Sheet
    columns: dict[str, Column]

    def column(self, role: str, default: str) -> Column:
        return self.columns.get(role) or Column.of_words(role, [default] * len(self.sheet))


def part_of(sheet: Sheet) -> Part:
    found = {role: sheet.named(*spellings) for role, spellings in _COLUMNS.items()}
    return Part(sheet, {role: column for role, column in found.items() if column is not None})


def is_marks(sheet: Sheet) -> bool:
    kind = sheet.named("kind")
    if kind is None or not part_of(sheet).columns.keys() >= {"case", "lesion", "rating"}:
        return False
    return "truth" in map(fold, kind.labels.texts())


def read_marks(sheet: Sheet, reading: Reading, allowed: tuple[str, ...]) -> Draft:
    """One table, whose `kind` column tells the truth's rows from marks and unread cases."""
    reading.allow([*allowed, *OPTIONS], "a table of marks")
    kind = sheet.find("kind", "")
    keys = np.array([*map(fold, kind.names.texts()), ""])[kind.names.codes]
    sheet.refuse(
        ~np.isin(keys, KINDS), kind, "{} is no kind of row.", "Give truth, mark or unread."
    )
    truth, marks, unread = (part_of(sheet.take(keys == k)) for k in KINDS)
    return free_response(truth, [marks], unread, reading, listed_as_read=False)


def free_response(
    truth: Part, marks: Sequence[Part], design: Part, reading: Reading, *, listed_as_read: bool
) -> Draft:
    """`design` lists the readings that were made, or those that were not. Empty means all were."""
    if not any(len(part.sheet) for part in marks):
        raise InputError("There are no marks.", "List each mark with its case and rating.")
    parts = [truth, design, *marks]
    case = _shared(parts, "case", "")
    reader, treatment = (_shared(parts[1:], role, "1") for role in ("reader", "treatment"))
    shape = (len(treatment[0].names), len(reader[0].names), len(case[0].names))
    lesion = _lesion_keys([truth, *marks], [case[0], *case[2:]])
    for part, found in zip(parts, case, strict=True):
        wrong = ~np.isin(found.codes, case[0].codes)
        remedy = "List every case there, with lesion 0 if it is negative."
        part.sheet.refuse(wrong, part.columns["case"], "Case {} is not in the truth.", remedy)
    keys, lesion_case, weights = _lesions(truth, case[0].codes, lesion[0])
    check_study(*shape[:2], max(shape[2], len(keys)))

    read = np.full(shape, not (listed_as_read and len(design.sheet)))
    read[treatment[0].codes, reader[0].codes, case[1].codes] = listed_as_read
    highest = np.where(read, -np.inf, np.nan)
    on_lesions = highest[:, :, lesion_case]
    false: list[tuple[Ints, Ints, Floats]] = []
    for part, t, r, c, key in zip(
        marks, treatment[1:], reader[1:], case[2:], lesion[1:], strict=True
    ):
        sheet, at = part.sheet, (t.codes, r.codes, c.codes)
        rating = sheet.numbers(part.columns["rating"])
        made = rating > -np.inf
        problem = "Case {} is marked by a reader who is not listed as reading it."
        sheet.refuse(made & ~read[at], part.columns["case"], problem, "Correct one or the other.")
        curve = t.codes.astype(np.int64) * shape[1] + r.codes
        rows = np.flatnonzero(made & (key >= 0))
        which = _find_lesions(part, keys, key, curve, rows)
        on_lesions[t.codes[rows], r.codes[rows], which] = rating[rows]
        np.maximum.at(highest, tuple(index[made] for index in at), rating[made])
        astray = made & (key < 0)
        false.append((curve[astray], c.codes[astray].astype(np.intp), rating[astray]))
    false_curve, false_case, false_rating = map(np.concatenate, zip(*false, strict=True))
    order = np.lexsort((false_rating, false_case, false_curve))
    study = Study(
        np.isin(np.arange(shape[2]), lesion_case).astype(float),
        highest,
        tuple(treatment[0].texts()),
        tuple(reader[0].texts()),
        cases=case[0].names,
        marks=Marks(
            lesion_case,
            weights,
            on_lesions,
            false_curve[order],
            false_case[order],
            false_rating[order],
        ),
    )
    study, lacking = describe(study, Cases(truth.sheet, slice(None), *case[0]), reading)
    count = sum(len(part.sheet) for part in parts) - listed_as_read * len(design.sheet)
    listed = listed_as_read and len(design.sheet)
    notes = [] if listed else [_all_read(study, treatment, reader, strict=not listed_as_read)]
    return Draft(study, count, notes=notes, lacking=lacking)


def _all_read(study: Study, treatment: list[Labels], reader: list[Labels], *, strict: bool) -> Note:
    """A mistyped name would make a reader who saw every case and found nothing."""
    seen = np.zeros(study.ratings.shape[:2], bool)
    for t, r in zip(treatment, reader, strict=True):
        seen[t.codes, r.codes] = True
    if strict and not seen.all():
        i, j = np.argwhere(~seen)[0]
        raise InputError(
            f"No row has reader {study.readers[j]!r} under treatment {study.treatments[i]!r}.",
            "Correct the name, list the cases as unread, or add a mark with no rating.",
        )
    return Note(
        "unmarked",
        f"A case with no mark is taken as read by each of {listing(study.readers, 20)} under "
        f"each of {listing(study.treatments, 20)}"
        + ", unless it is listed as unread" * strict
        + ".",
    )


def _shared(parts: Sequence[Part], role: str, default: str) -> list[Labels]:
    """Each part's labels, numbered alike in all."""
    columns = [part.column(role, default) for part in parts]
    for part, column in zip(parts, columns, strict=True):
        part.sheet.refuse(column.blank, column, f"The {role} is blank.", "Fill it in.")
    return _split(values.in_order(Column.join(role, columns).names), columns)


def _split(found: Labels, columns: Sequence[Column]) -> list[Labels]:
    ends = np.cumsum([len(column) for column in columns])[:-1]
    return [Labels(codes, found.names) for codes in np.split(found.codes, ends)]


def _lesion_keys(parts: Sequence[Part], cases: Sequence[Labels]) -> list[Ints]:
    """One number for each pair of case and lesion; −1 where the lesion is 0 or missing."""
    columns = [part.column("lesion", "0") for part in parts]
    found = values.in_order(Column.join("lesion", columns).labels)
    real: Bools = np.array([name != "0" for name in found.texts()] + [False])
    return [
        np.where(real[codes], case.codes.astype(np.int64) * len(real) + codes, -1)
        for (codes, _), case in zip(_split(found, columns), cases, strict=True)
    ]


def _lesions(truth: Part, case: Ints, key: Ints) -> tuple[Ints, Ints, Floats]:
    """The lesions' keys, ascending, with their cases and weights."""
    sheet, named = truth.sheet, truth.columns["case"]
    alone = (key >= 0) | (np.bincount(case)[case] == 1)
    remedy = "Give a negative case one row, with lesion 0, and a positive case one per lesion."
    sheet.refuse(~alone, named, "Case {} is listed as negative, and listed again.", remedy)
    rows = np.flatnonzero(key >= 0)
    _refuse_twice(truth, first_repeat(rows, key[rows]), "listed")
    column = truth.column("weight", "0")
    weight = np.where(key >= 0, np.nan_to_num(sheet.numbers(column), posinf=np.inf), 0)
    remedy = "Give a case's lesions weights that sum to 1, or all 0 for equal weights."
    sheet.refuse((weight < 0) | (weight > 1 + _ROUNDING), column, "{} is not a weight.", remedy)
    total = np.bincount(case, weight)[case]
    wrong = (total > 0) & (np.abs(total - 1) > _ROUNDING + 1e-9)
    problem = "The weights of case {} sum to " + f"{total[wrong.argmax()]:g}."
    sheet.refuse(wrong, named, problem, remedy)
    weight = np.where(total > 0, weight, 1)
    rows = rows[np.argsort(key[rows])]
    return key[rows], case[rows].astype(np.intp), (weight / np.bincount(case, weight)[case])[rows]


def _find_lesions(part: Part, keys: Ints, key: Ints, curve: Ints, rows: Ints) -> Ints:
    part.sheet.refuse(
        (key >= 0) & ~np.isin(key, keys),
        part.column("lesion", "0"),
        "The truth lists no lesion {} for this case.",
        "List the lesion there, or record the mark as a false one.",
    )
    which = np.searchsorted(keys, key[rows])
    _refuse_twice(part, first_repeat(rows, curve[rows] * len(keys) + which), "marked")
    return which


def _refuse_twice(part: Part, rows: tuple[int, int] | None, verb: str) -> None:
    if rows:
        lesion, case = (part.columns[role].text(rows[1]) for role in ("lesion", "case"))
        raise InputError(
            f"Lesion {lesion!r} of case {case!r} is {verb} twice: also on "
            f"{part.sheet.place(rows[0])}.",
            "Keep one of the rows.",
            place=part.sheet.place(rows[1]),
        )


def marks_per_case(study: Study, marks: Marks) -> Array:
    """As `ratings`: how many marks each reading holds."""
    counts = np.zeros(study.ratings.shape, int)
    np.add.at(counts.reshape(-1, len(study.truth)), (marks.false_curve, marks.false_case), 1)
    hit = marks.lesion_ratings > -np.inf
    np.add.at(counts.T, marks.lesion_case, hit.T)
    return counts


def as_rated(draft: Draft, marks: Marks, *, located: bool) -> Draft:
    """A study of one mark per reading as plain ratings, or as LROC. No mark means no reading."""
    study = draft.study
    found = np.zeros(study.ratings.shape, bool)
    hit = marks.lesion_ratings > -np.inf
    np.logical_or.at(found.T, marks.lesion_case, hit.T)
    unrated = np.isneginf(study.ratings)
    ratings = np.where(unrated, np.nan, study.ratings)
    study = replace(study, ratings=ratings, marks=None, located=found if located else None)
    return replace(draft, study=study, missing=study.truth[np.nonzero(unrated)[2]])
