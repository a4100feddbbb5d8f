"""LABROC, ROCKIT and LABMRMC text."""

import numpy as np

from rocktui.engine.errors import InputError
from rocktui.engine.frames.column import tidy
from rocktui.engine.study import Study
from rocktui.formats.rockit_head import QUOTES
from rocktui.formats.writers import cells


def rockit_text(study: Study, format: str) -> str:
    head = [" ".join("Small" if name in study.smaller else "Large" for name in study.treatments)]
    if format != "labroc":
        head.insert(0, " ".join(_quoted(name) for name in study.treatments))
    tails = []
    if study.cases is not None:
        names = [tidy(str(name)) for name in cells.case_names(study).tolist()]
        tails.append([name if name[:1].isalpha() else f"case {name}" for name in names])
    lines = [cells.title(study)]
    for r, reader in enumerate(study.readers):
        if format == "labmrmc":
            lines.append(tidy(reader) if reader[:1].isalnum() else _quoted(reader))
        lines += head if r == 0 else []
        columns = [cells.numbers(ratings, "#") for ratings in study.ratings[:, r]]
        rows = list(map(" ".join, zip(*columns, *tails, strict=True)))
        rated = study.read[:, r].any(axis=0)
        for truth in (0, 1):
            lines += [*cells.pick(rows, np.flatnonzero(rated & (study.truth == truth))), "*"]
    return "\n".join(lines + ["#"] * (format == "labmrmc")) + "\n"


def _quoted(name: str) -> str:
    if any(mark in name for mark in QUOTES):
        raise InputError(
            f"ROC-kit's formats cannot hold the quotation mark in {name!r}.",
            "Rename it, or write CSV instead.",
        )
    return f'"{tidy(name)}"'
