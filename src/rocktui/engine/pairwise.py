"""Differences that each rest on an analysis of their two treatments alone."""

from collections.abc import Callable
from itertools import combinations

from rocktui.engine.errors import InputError
from rocktui.engine.findings import Findings
from rocktui.engine.inference.contrasts import adjusted
from rocktui.engine.preparation import casewise
from rocktui.engine.result import Note, Table
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study


def replace_differences(
    found: Findings,
    study: Study,
    settings: Settings,
    analyze: Callable[[Study, Settings], Findings],
) -> None:
    """Pairwise deletion: each pair is compared on the cases that were read in both."""
    if "differences" not in found.tables or settings.standalone is not None:
        return
    present = dict.fromkeys(found.tables["estimates"][0]["treatment"].tolist())
    tables = []
    for pair in combinations(present, 2):
        try:
            result = analyze(casewise(study.select(pair))[0], settings)
        except InputError:
            raise InputError(
                f"Pairwise deletion leaves {pair[0]!r} and {pair[1]!r} without both classes.",
                "Use --missing keep.",
                option="missing",
            ) from None
        tables += result.tables["differences"]
        found.notes += [note for note in result.notes if note.code == "no-variance"]
    joined = Table.join(tables)
    parts = [joined.where(index=text) for text in dict.fromkeys(joined["index"].tolist())]
    for part in parts:
        part["p_adjusted"] = adjusted(part["p"], settings.adjust)
    found.tables["differences"] = parts
    message = (
        "Each difference rests on the cases read in both of its treatments. Every other figure "
        "rests on all readings."
    )
    found.notes.append(Note("pairwise", message))
