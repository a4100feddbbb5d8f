"""Wide and long tables: a row is a case, a reading of a case, or a count of like cases."""

import numpy as np

from rocktui.engine.arrays import Array, Floats, Ints
from rocktui.engine.errors import InputError
from rocktui.engine.frames import values
from rocktui.engine.frames.account import Draft
from rocktui.engine.frames.cases import Cases, describe, identify
from rocktui.engine.frames.column import Labels
from rocktui.engine.frames.limits import check_study
from rocktui.engine.frames.roles import Roles
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.frames.summaries import check_summaries
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note
from rocktui.engine.study import Study


def read_rows(sheet: Sheet, reading: Reading) -> Draft:
    roles = Roles(sheet, reading)
    if roles.problem:
        raise roles.problem
    _check_lines(roles)
    notes, one = list(roles.notes), roles.one
    names = tuple(column.name for column in roles.scores)
    truth, labels = values.truth(sheet, one["truth"], reading, names, notes)
    scores = np.stack([values.ratings(sheet, column, reading, notes) for column in roles.scores])
    if reading.order and not any(note.code == "order" for note in notes):
        raise InputError("No column holds the words of --order.", "Leave it out.", option="order")
    # A summary's truth is blank or a third label, unless the truth is a number too.
    if np.isnan(truth[-1]) or reading.truth_scale != "binary":
        notes += check_summaries(sheet, dict(zip(roles.scores, scores, strict=True)))
    factors: dict[str, Labels] = {
        role: values.in_order(sheet.filled(one[role], role))
        for role in ("treatment", "reader")
        if role in one
    }
    treatments = tuple(factors["treatment"].texts()) if "treatment" in factors else names
    readers = tuple(factors["reader"].texts()) if "reader" in factors else ("1",)
    cases = _link(roles, [*scores, truth, *(f.codes for f in factors.values())], notes)
    truth = cases.gather(truth, one["truth"], "truth")
    of_entries = truth if cases.case is None else truth[cases.case]
    rated = ~np.isnan(scores).all(axis=0)[cases.rows]
    if (unverified := rated & np.isnan(of_entries)).any():
        place = sheet.place(np.arange(len(sheet))[cases.rows][unverified].min())
        notes.append(Note("no-truth", f"The first rating with no truth is on {place}."))
    shape = (len(treatments), len(readers), len(truth))
    check_study(*shape)
    if len(truth) == len(of_entries) and roles.curve.min() < roles.curve.max():
        problem = f"No identifier ties the rows of one {' or '.join(factors)} to another's"
        remedy = "If they share cases, name the column that says so with --case."
        if reading.paired:
            raise InputError(f"{problem}, so --paired cannot pair them.", remedy, option="case")
        notes.append(Note("unpaired", f"{problem}, so they are taken as unpaired. {remedy}"))
    found = None
    if "located" in one:
        needed = np.zeros(len(sheet), bool)
        needed[cases.rows] = rated & (of_entries == 1)
        found = _located(roles, needed)
    study = Study(
        truth,
        _placed(scores, cases, factors, shape, np.nan),
        treatments,
        readers,
        labels=labels,
        truth_scale=reading.truth_scale,
        cases=cases.names,
        located=None if found is None else _placed(found, cases, factors, shape, False),
    )
    study, lacking = describe(study, cases, reading)
    missing = of_entries[np.nonzero(np.isnan(scores[:, cases.rows]))[1]]
    return Draft(study, len(sheet), missing, notes, lacking=lacking)


def _check_lines(roles: Roles) -> None:
    """A line that stops short may have lost a cell anywhere, which shifts the rest."""
    sheet, used = roles.sheet, roles.by_column()
    if short := [(line, name) for name, line in sheet.short.items() if name in used]:
        line, name = min(short)
        raise InputError(
            f"The line ends before the column {name!r}.",
            "If the file is not cut off, give each line all its cells, empty where missing.",
            place=f"{sheet.unit} {line}",
        )


def _link(roles: Roles, contents: list[Array], notes: list[Note]) -> Cases:
    """A long table's cases are sorted, so that the order of its rows changes nothing."""
    sheet, one = roles.sheet, roles.one
    found = identify(roles, notes)
    if not one.keys() & {"reader", "treatment", "count"}:
        return Cases(sheet, slice(None), None, found and found.names[found.codes])
    if found:
        return Cases(sheet, slice(None), *values.in_order(found))
    if "cluster" in one:
        contents = [values.in_order(one["cluster"].labels).codes, *contents]
    rows: Ints = np.lexsort(contents)
    if "count" in one:
        rows = np.repeat(rows, values.counts(sheet, one["count"])[rows])
        message = f"Each row stands for as many cases as {one['count'].name!r} says."
        notes.append(Note("counts", message))
    return Cases(sheet, rows)


def _located(roles: Roles, needed: Array) -> Array:
    if len(roles.scores) > 1 or roles.reading.truth_scale != "binary":
        raise InputError(
            "A column of located flags belongs to one column of ratings and a binary truth.",
            "Name that column with --score, and the treatments with --treatment.",
            option="scores",
        )
    return values.located(roles.sheet, roles.one["located"], needed)[None]


def _placed(
    of_rows: Floats, cases: Cases, factors: dict[str, Labels], shape: tuple[int, ...], fill: float
) -> Array:
    """From (scores, rows) to (treatments, readers, cases)."""
    given = of_rows[:, cases.rows]
    if not factors:
        return np.ascontiguousarray(given[:, None])
    index = {role: found.codes[cases.rows] for role, found in factors.items()}
    result = np.full(shape, fill, given.dtype)
    result[
        index.get("treatment", np.arange(len(given))[:, None]),
        index.get("reader", 0),
        np.arange(shape[2]) if cases.case is None else cases.case,
    ] = given
    return result
