"""Numbers and names as the text of cells."""

import numpy as np

from rocktui.engine.arrays import Array
from rocktui.engine.frames import numerals
from rocktui.engine.frames.column import Column, tidy
from rocktui.engine.study import Study


def numbers(values: Array, missing: str = "") -> list[str]:
    return [numerals.spell(value) or missing for value in values.tolist()]


def quoted(name: str) -> str:
    """A name as a CSV cell, which no spreadsheet will take for a formula."""
    name = tidy(name)
    if name.startswith(("=", "+", "-", "@")) and not numerals.is_number(name):
        name = "'" + name
    return '"' + name.replace('"', '""') + '"' if any(mark in name for mark in '",;|') else name


def names(values: Array) -> list[str]:
    return [quoted(str(value)) for value in values.tolist()]


def pick(cells: list[str], positions: Array) -> list[str]:
    return [cells[position] for position in positions.tolist()]


def case_names(study: Study) -> Array:
    """The cases' identifiers if they will stay distinct, or else numbers from 1."""
    count = len(study.truth)
    if study.cases is not None and len(Column.of("", study.cases).labels.names) == count:
        return study.cases
    return np.arange(1, count + 1)


def title(study: Study) -> str:
    """Always starts with a plain word, so that it is taken for nothing but a title."""
    given = tidy(study.source.title)
    return given if given[:1].isalnum() and " " in given else f"ROC study {given}".strip()
