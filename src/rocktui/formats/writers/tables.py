"""CSV text, which holds any study, and iMRMC text."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rocktui.engine.arrays import Array
from rocktui.engine.frames import headings
from rocktui.engine.frames.column import tidy
from rocktui.engine.reading import Reading
from rocktui.engine.study import Marks, Study
from rocktui.formats.stated import state
from rocktui.formats.writers import cells

Columns = dict[str, list[str]]
_OWN = (
    *("kind", "reader", "treatment", "case", "lesion", "weight", "truth", "rating", "located"),
    *("cluster", "time", "subgroup"),
)


def csv_text(study: Study) -> str:
    """Wide for one reader's paired ratings and long otherwise.

    What columns cannot say, such as a direction or which of them is the cluster, is stated on a
    first line.
    """
    facts, options = _facts(study)
    if study.marks:
        columns = _marks(study, study.marks, facts)
    elif _fits_wide(study, facts):
        ratings = map(cells.numbers, study.ratings[:, 0])
        columns = {} if study.cases is None else {"case": cells.names(cells.case_names(study))}
        columns |= {"truth": _truths(study), **dict(zip(study.treatments, ratings, strict=True))}
        columns |= facts
    else:
        columns = _long(study, facts)
    smaller = tuple(tidy(name) for name in study.treatments if name in study.smaller)
    first = state(Reading(smaller=smaller, truth_scale=study.truth_scale, **options))
    return first + _lines([[cells.quoted(name), *column] for name, column in columns.items()])


def imrmc_text(study: Study) -> str:
    long = _long(study, {})
    rated = np.flatnonzero(study.read.any(axis=(0, 1)))
    truth, count = study.truth[rated], len(rated)
    listed = [["-1"] * count, cells.names(cells.case_names(study)[rated]), ["truth"] * count]
    return (
        f"{cells.title(study)}\nN0:{(truth == 0).sum()}\nN1:{(truth == 1).sum()}\n"
        f"NR:{len(study.readers)}\nNM:{len(study.treatments)}\nBEGIN DATA:\n"
        + _lines([*listed, cells.numbers(truth)])
        + _lines(long[name] for name in ("reader", "case", "treatment", "rating"))
    )


def _lines(columns: Iterable[list[str]]) -> str:
    return "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def _truths(study: Study) -> list[str]:
    if study.truth_scale != "nominal":
        return cells.numbers(study.truth)
    labels = [*map(cells.quoted, study.labels), ""]
    return cells.pick(labels, np.nan_to_num(study.truth, nan=-1).astype(int))


def _facts(study: Study) -> tuple[Columns, dict[str, Any]]:
    """The columns that describe each case, and the options that name them."""
    given: dict[str, Array | None] = {
        "cluster": None if study.clusters is None else study.clusters + 1,
        "time": study.time,
        "subgroup": study.subgroups,
    }
    facts = {name: column for name, column in given.items() if column is not None}
    options: dict[str, Any] = {name: name for name in facts}
    options["covariates"] = headings.distinct([*_OWN, *study.covariates])[len(_OWN) :]
    facts |= zip(options["covariates"], study.covariates.values(), strict=True)
    return {
        name: cells.numbers(column) if column.dtype.kind == "f" else cells.names(column)
        for name, column in facts.items()
    }, options


def _fits_wide(study: Study, facts: Columns) -> bool:
    treatments, readers, _ = study.ratings.shape
    unpaired = treatments > 1 and study.read.sum(axis=0).max() == 1
    taken = {headings.squash(name) for name in [*_OWN, *facts]} - {"rating"}
    special = ("truth", "count", "row")
    mistakable = any(
        headings.squash(name) in taken
        or headings.is_name(name)
        or any(headings.means(name, role) for role in special)
        for name in study.treatments
    )
    if study.truth_scale == "nominal":
        return readers == 1
    # Two rows of whole numbers would pass for a table of counts.
    mistakable = mistakable or study.read.any(axis=(0, 1)).sum() <= 2
    return readers == 1 and study.located is None and not unpaired and not mistakable


def _curves(study: Study, treatment: Array, reader: Array) -> Columns:
    return {
        "reader": cells.pick(list(map(cells.quoted, study.readers)), reader),
        "treatment": cells.pick(list(map(cells.quoted, study.treatments)), treatment),
    }


def _long(study: Study, facts: Columns) -> Columns:
    reader, treatment, case = np.nonzero(study.read.transpose(1, 0, 2))
    columns = _curves(study, treatment, reader) | {
        "case": cells.pick(cells.names(cells.case_names(study)), case),
        "truth": cells.pick(_truths(study), case),
        "rating": cells.numbers(study.ratings[treatment, reader, case]),
    }
    if study.located is not None:
        found = np.where(study.truth[case] == 1, study.located[treatment, reader, case], np.nan)
        columns["located"] = cells.numbers(found)
    return columns | {name: cells.pick(column, case) for name, column in facts.items()}


def _marks(study: Study, marks: Marks, facts: Columns) -> Columns:
    names = cells.names(cells.case_names(study))
    order = np.argsort(marks.lesion_case, kind="stable")
    lesion = np.empty(len(order), int)
    ordered = marks.lesion_case[order]
    lesion[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered) + 1

    def rows(kind: str, case: Array, curves: Columns, **numbers: Array) -> Columns:
        spelled = {name: cells.numbers(column) for name, column in numbers.items()}
        return {"kind": [kind] * len(case), "case": cells.pick(names, case)} | curves | spelled

    def listed(case: Array, **numbers: Array) -> Columns:
        known = {name: cells.pick(column, case) for name, column in facts.items()}
        return rows("truth", case, known, **numbers)

    negative = np.flatnonzero(study.truth == 0)
    t, r, hit = np.nonzero(marks.lesion_ratings > -np.inf)
    false = _curves(study, *np.divmod(marks.false_curve, len(study.readers)))
    unread = np.nonzero(~study.read)
    # A mark with no rating keeps a reader who marked nothing in the study.
    silent = np.nonzero(np.isneginf(study.ratings).all(axis=2))
    parts = [
        listed(negative, lesion=np.zeros(len(negative))),
        listed(marks.lesion_case, lesion=lesion, weight=marks.lesion_weight),
        rows(
            "mark",
            marks.lesion_case[hit],
            _curves(study, t, r),
            lesion=lesion[hit],
            rating=marks.lesion_ratings[t, r, hit],
        ),
        rows(
            "mark", marks.false_case, false, lesion=0 * marks.false_case, rating=marks.false_rating
        ),
        rows("mark", 0 * silent[0], _curves(study, *silent)),
        rows("unread", unread[2], _curves(study, *unread[:2])),
    ]
    return {
        name: [cell for part in parts for cell in part.get(name, [""] * len(part["kind"]))]
        for name in ["kind", "reader", "treatment", "case", "lesion", "weight", "rating", *facts]
    }
