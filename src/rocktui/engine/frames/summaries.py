"""Unlabelled means, totals and the like at the foot of columns of ratings.

A rating may equal the mean by luck, and on a five-point scale often equals the median. So what
counts is the chance that real ratings would match in this way.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames.column import Column
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.result import Note

_REFUSED, _NOTED = 3e-4, 1e-2
"""The chances below which a match is an error, and below which it gets a note."""
_DEEPEST = 8
"""The most rows of summary."""
_SEARCH = 50
"""What a chance is multiplied by if its match was sought among rows, or among columns."""


class _Match(NamedTuple):
    chance: float
    column: Column
    row: int


def check_summaries(sheet: Sheet, ratings: Mapping[Column, Floats]) -> list[Note]:
    """Refuse columns that surely end with a summary, and give a note if they may."""
    found: dict[tuple[int, str], list[_Match]] = {}
    columns = 0
    for column, numbers in ratings.items():
        rows = np.flatnonzero(np.isfinite(numbers))
        columns += len(rows) > 3
        for depth in range(1, min(_DEEPEST, len(rows) - 3) + 1):
            with np.errstate(all="ignore"):
                chances = _chances(numbers[rows], sheet.lines[rows], depth)
            for name, chance in chances.items():
                found.setdefault((depth, name), []).append(_Match(chance, column, rows[-depth]))

    def joint(key: tuple[int, str]) -> float:
        chances = [match.chance for match in found[key]]
        every = math.prod(chances) if len(chances) == columns else 1
        return min(every, min(chances) * columns * _SEARCH) * (_SEARCH if key[0] > 1 else 1)

    if not found or joint(best := min(found, key=joint)) > _NOTED:
        return []
    _, column, row = found[best][0]
    problem = f"{listing([column.text(row)])} is the {best[1]} of the numbers above it"
    if others := len(found[best]) - 1:
        problem += f", as in {others} other column{'s' * (others > 1)}"
    if joint(best) > _REFUSED:
        message = f"In {sheet.place(row, column)}, {problem}. It is read as a rating"
        return [Note("last-row", f"{message}: if it is a summary, delete it.")]
    raise InputError(
        f"{problem}.",
        "Delete the summary from here down, or if these are cases, move them up among the others.",
        place=sheet.place(row, column),
    )


def _chances(numbers: Floats, lines: Ints, depth: int) -> dict[str, float]:
    """For each statistic that the last `depth` numbers could start with, the chance of that.

    The chances multiply for as long as each number is another statistic of those above them all.
    """
    data, size = numbers[:-depth], len(numbers) - depth
    sd = data.std(ddof=1)
    statistics = {
        "mean": data.mean(),
        "median": np.median(data),
        "sum": data.sum(),
        "count": size,
        "standard deviation": sd,
        "standard error": sd / math.sqrt(size),
        "variance": sd**2,
        "minimum": data.min(),
        "maximum": data.max(),
    }
    first: list[str] = []
    chance = 1.0
    for number in numbers[-depth:]:
        slack = min(_step(number) / 2, sd / 4) + 1e-9 * abs(number)
        names = [name for name, value in statistics.items() if abs(number - value) <= slack]
        # Readers agree on a case, so one step of a scale may match in every column at once.
        if not names or (number in data and (number % 1 == 0 or 2 * len(np.unique(data)) <= size)):
            break
        first = first or names
        del statistics[names[0]]
        # Sorted ratings end with their extreme, and often with a tie.
        if number != data[-1] and names[0] not in ("minimum", "maximum"):
            chance *= _chance_of(number, data)
    gaps = np.diff(lines[: size + 1]) > 1
    return dict.fromkeys(first, chance * (gaps.mean() if gaps[-1] else 1))


def _step(number: float) -> float:
    """The value of its last decimal place."""
    return 10.0 ** -min(len(np.format_float_positional(number).partition(".")[2]), 300)


def _chance_of(number: float, data: Floats) -> float:
    """That one more datum is this number: the density among its √n neighbours, times a step."""
    distances, near = np.abs(data - number), math.isqrt(len(data))
    step = min(map(_step, data[:200]))
    if _step(number) < step:  # Only one in n + 1 can have the most decimals.
        step = _step(number) / (len(data) + 1)
    width = max(2 * np.partition(distances, near)[near], step)
    return float(max((near + 1) / len(data) * step / width, np.mean(distances == 0)))
