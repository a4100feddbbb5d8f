"""Subgroups, compared by taking each as a treatment that was read on its own cases."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rocktui.engine.errors import InputError
from rocktui.engine.findings import Findings
from rocktui.engine.result import Note, Table
from rocktui.engine.settings import Settings
from rocktui.engine.study import Marks, Study

MAX_SUBGROUPS = 100
_TABLES = {
    "estimates": "subgroups",
    "means": "subgroup_means",
    "differences": "subgroup_differences",
    "tests": "subgroup_tests",
}


def _as_treatments(study: Study, names: np.ndarray) -> Study:
    """A study of one treatment, with that treatment split into one for each of these subgroups."""
    member = np.asarray(study.subgroups == names[:, None, None])
    marks, treatments = study.marks, tuple(names.tolist())
    if marks:
        group, kept = member[:, 0].argmax(axis=0), member[:, 0].max(axis=0)[marks.false_case]
        marks = Marks(
            marks.lesion_case,
            marks.lesion_weight,
            np.where(member[..., marks.lesion_case], marks.lesion_ratings, np.nan),
            (group[marks.false_case] * len(study.readers) + marks.false_curve)[kept],
            marks.false_case[kept],
            marks.false_rating[kept],
        )
    ratings = np.where(member, study.ratings, np.nan)
    return replace(
        study,
        ratings=ratings,
        treatments=treatments,
        smaller=frozenset(treatments if study.smaller else ()),
        located=None if study.located is None else np.broadcast_to(study.located, ratings.shape),
        marks=marks,
        subgroups=None,
        covariates={},
    )


def subgroup_names(study: Study) -> np.ndarray:
    names = np.unique([] if study.subgroups is None else study.subgroups)
    if len(names) > MAX_SUBGROUPS:
        raise InputError(
            f"There are {len(names):,} subgroups, and the limit is {MAX_SUBGROUPS}.",
            "Choose a column with a few values.",
            option="subgroup",
        )
    return names


def by_subgroup(
    study: Study, settings: Settings, analyze: Callable[[Study, Settings], Findings]
) -> Findings:
    names = subgroup_names(study)
    if study.truth_scale == "nominal":
        raise InputError(
            "A nominal truth has no subgroups.", "Leave out --subgroup.", option="subgroup"
        )
    # These settings speak of the study's own treatments, readers and pairing.
    plain = replace(settings, contrasts=(), margin=None, unpaired=False, missing="keep")
    plain = replace(plain, mrmc="or" if plain.mrmc == "dbm" else plain.mrmc, standalone=None)
    found = Findings()
    for number in np.flatnonzero(study.read.any(axis=(1, 2))):
        treatment = study.treatments[number]
        one = study.select([treatment], [r for r in study.readers if r != settings.standalone])
        how = plain if len(one.readers) > 1 else replace(plain, fixed="neither", mrmc="or")
        # Only an analysis knows every reason to refuse a subgroup; one without errors is cheap.
        trial = Settings(indices=how.indices, horizons=how.horizons, uncertainty="none")
        usable = np.ones(len(names), bool)
        for place, name in enumerate(names):
            try:
                analyze(_as_treatments(one, names[[place]]), trial)
            except InputError as error:
                usable[place] = False
                message = f"{treatment}: the subgroup {str(name)!r} is left out. {error.problem}"
                found.notes.append(Note("subgroup-left-out", message))
        if usable.any():
            found.add(_renamed(analyze(_as_treatments(one, names[usable]), how), treatment))
    found.methods.append("Subgroups are compared as treatments read on separate cases would be.")
    return found


def _renamed(part: Findings, treatment: str) -> Findings:
    def renamed(table: Table) -> Table:
        columns = {("subgroup" if name == "treatment" else name): table[name] for name in table}
        return Table.of(treatment=treatment, **columns)

    return Findings(
        {
            new: list(map(renamed, part.tables[old]))
            for old, new in _TABLES.items()
            if old in part.tables
        },
        [Note(code, f"{treatment} by subgroup: {message}") for code, message in part.notes],
        [
            replace(
                curve,
                kind=f"{curve.kind} by subgroup",
                name=f"{treatment}, {curve.name}",
                treatment=treatment,
                part=curve.treatment,
            )
            for curve in part.curves
        ],
    )
