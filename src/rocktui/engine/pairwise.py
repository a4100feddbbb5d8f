"""Differences that each rest on an analysis of their two treatments alone."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import numpy as np

from rocktui.engine.errors import InputError
from rocktui.engine.findings import Findings
from rocktui.engine.inference.contrasts import adjusted
from rocktui.engine.result import Note, Table
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study


def _read_in_both(pair: Study) -> Study:
    """Each reader keeps the cases that they read under both treatments."""
    return replace(pair, ratings=np.where(pair.read.all(axis=0), pair.ratings, np.nan))


def compare_pairs(
    found: Findings,
    study: Study,
    settings: Settings,
    analyze: Callable[[Study, Settings], Findings],
) -> None:
    """Replace the differences. With pairwise deletion, a pair keeps the cases read in both."""
    present = dict.fromkeys(found.tables["estimates"][0]["treatment"].tolist())
    deleting, differences = settings.missing == "pairwise", []
    alone = replace(settings, missing="keep", contrasts=())
    for first, second in combinations(present, 2):
        pair = study.select([first, second])
        try:
            result = analyze(_read_in_both(pair) if deleting else pair, alone)
        except InputError:
            raise InputError(
                f"Pairwise deletion leaves {first!r} and {second!r} without both classes.",
                "Use --missing keep.",
                option="missing",
            ) from None
        differences += result.tables.get("differences", [])
        found.notes += [
            Note(code, f"{first} against {second} alone: {message}")
            for code, message in result.notes
            if Note(code, message) not in found.notes
        ]
        if "correlations" in result.tables and len(present) > 2:
            joint = Table.of(
                first=first,
                second=second,
                **Table.join(result.tables["tests"]).where(name="bivariate"),
            )
            found.add(
                Findings.of({"correlations": result.tables["correlations"][0], "tests": joint})
            )
    if not differences:
        return
    joined = Table.join(differences)
    parts = [joined.where(index=text) for text in dict.fromkeys(joined["index"].tolist())]
    for part in parts:
        part["p_adjusted"] = adjusted(part["p"], settings.adjust)
    found.tables["differences"] = parts
    message = (
        "Each difference rests on the cases read in both of its treatments. Every other figure "
        "rests on all readings."
        if deleting
        else "Each difference comes from a joint fit of its two treatments. The estimates come "
        "from separate fits, which give no contrast or global test if they share cases."
    )
    found.notes = [note for note in found.notes if note.code != "no-comparisons"]
    found.notes.append(Note("pairwise", message))
