"""Where a table starts: its header, the titles above it and the units below it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import headings, numerals
from rocktui.engine.frames.column import fold, tidy
from rocktui.engine.frames.numerals import is_word
from rocktui.engine.result import Note
from rocktui.formats.stated import PREFIX

SAMPLE = 200
"""The filled rows that are looked at."""
_VARIED = 40
_UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,8}[/%].{0,8}|[kcdmµμunpf]?(m[23²³]?|[lgsuv]|mol|iu|hz|pa)|mmhg|°[cf]|hu|bpm"
    r"|[ao]\.?[ud]\.?|(unit|year|yr|month|week|day|hour|min|point|score|ratio|count)s?|index|[hy]"
)


class Header(NamedTuple):
    names: list[str]
    """Blank where a column has no name."""
    end: int
    """The last line before the data."""
    title: str = ""
    notes: tuple[Note, ...] = ()


def _commonest(cells: list[str]) -> list[tuple[str, int]]:
    """The two commonest labels, unless the cells are too varied to be a truth's."""
    return Counter(map(fold, cells)).most_common(2) if len(set(cells)) <= _VARIED else []


class _Survey:
    """What the columns of some rows mostly hold."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.numeric: set[int] = set()
        self.used: set[int] = set()
        self.classes: dict[int, set[str]] = {}
        """The two labels of each column that has little else."""
        for j, cells in enumerate(zip_longest(*rows, fillvalue="")):
            filled = [cell for cell in cells if cell.lower() not in numerals.MISSING]
            if len(filled) > 1 or (filled and cells[-1]):
                self.used.add(j)
            # The lower half is free of titles.
            lower = filled[len(filled) // 2 :][:20]
            if len(filled) > 1 and 2 * sum(map(is_word, lower)) <= len(lower):
                self.numeric.add(j)
            common = [pair for pair in _commonest(filled) if pair[1] > 1]
            if common and sum(count for _, count in common) >= 0.7 * len(filled):
                self.classes[j] = {label for label, _ in common}

    def has_class(self, row: Sequence[str]) -> bool:
        return any(fold(cell) in self.classes.get(j, ()) for j, cell in enumerate(row))

    def has_number(self, row: Sequence[str]) -> bool:
        return any(j in self.numeric and numerals.is_number(cell) for j, cell in enumerate(row))

    def could_head(self, row: Sequence[str]) -> bool:
        filled = {j for j, cell in enumerate(row) if cell}
        wide = len(filled) > 1 and 2 * len(filled & self.used) >= len(self.used)
        if not wide and not filled >= self.used - {0}:
            return False
        if any(map(headings.is_known, row)):
            return True
        words = {j for j in filled if is_word(row[j])}
        if words and len(words) == len(filled):
            # A column may be named after a label, but 6.o4 beside one is a mistyped number.
            named = any(not row[j][0].isdigit() for j in words & self.numeric)
            return named or not self.has_class(row)
        # Names such as 1, 2 or 3T: some other cell must then be out of place in its column.
        decimals = any(re.fullmatch(r"-?\d*[.,]\d+", row[j]) for j in filled)
        odd = words & (self.numeric | self.classes.keys())
        return bool(odd) and not decimals and not self.has_class(row)


def find_header(
    rows: Sequence[Sequence[str]], lines: Sequence[int], unit: str, given: int | None
) -> Header:
    """From the first filled rows, stripped, and their numbers. `given` is --header-row."""
    if not rows:
        raise InputError("There is no table here.", "Choose a file or sheet that holds a study.")
    if given and given not in lines:
        raise InputError(
            f"The header cannot be on {unit} {given}.",
            f"Give one of the first {SAMPLE} that are filled, or 0 if there is no header.",
            option="header_row",
        )
    survey = _Survey(rows)
    at = lines.index(given) if given else None if given == 0 else _best(rows, survey)
    notes = []
    if at is None:
        start = 0
        while given is None and start < len(rows) - 1 and _is_title(rows[start], survey):
            start += 1
        width = Counter(map(len, rows[start:])).most_common(1)[0][0]
        names, end = [f"Column {j + 1}" for j in range(width)], lines[start] - 1
        message = "No row names the columns. If one does, give its number with --header-row."
        notes += [Note("no-header", message)] * (given is None)
    else:
        start, names, end = at, list(rows[at]), lines[at]
        if at + 2 < len(rows) and _is_units(rows[at + 1], survey):
            end = lines[at + 1]
            notes.append(Note("rows-skipped", f"{unit.capitalize()} {end} is skipped as units."))
        sure = given or any(map(headings.is_known, names))
        if not sure and (any(map(numerals.is_number, names)) or survey.has_class(names)):
            message = f"{unit.capitalize()} {lines[at]} is taken as the header."
            notes.append(Note("header", message + " If it is data, give --header-row 0."))
        if at and (spanned := _spanned(rows[at - 1], names)):
            start, names = at - 1, spanned
    titles = [tidy(" ".join(filter(None, row))) for row in rows[:start]]
    for title, line in zip(titles, lines, strict=False):
        if title.startswith(PREFIX):  # To pass over a direction or a cluster changes the results.
            raise InputError(
                f"{listing([title])} states options, which only a text file can, and on one line.",
                f"Delete this {unit}, and give the options in the command.",
                place=f"{unit} {line}",
            )
    if titles:
        message = f"What stands above {unit} {lines[start]} is taken as a title"
        notes.append(Note("rows-skipped", f"{message}: {listing(titles, 3)}."))
    return Header(names, end, titles[0] if titles else "", tuple(notes))


def _spanned(above: Sequence[str], names: list[str]) -> list[str] | None:
    """Names that repeat, told apart by headings that span them on the row above: CT - R1."""
    spans = [*above, *[""] * len(names)]
    for j in range(1, len(names)):
        spans[j] = spans[j] or spans[j - 1]
    counts = Counter(filter(None, names))
    joined = [
        f"{span} - {name}" if span and counts[name] > 1 else name
        for span, name in zip(spans, names, strict=False)
    ]
    distinct = len(set(joined) - {""}) == counts.total() > len(counts)
    return joined if distinct and sum(map(bool, above)) > 1 else None


def _best(rows: Sequence[Sequence[str]], survey: _Survey) -> int | None:
    """The fullest row that could be a header, before the data begin; of equals, the last."""
    best, merit, numbered = None, (0, 0), 0
    # A title may have more cells than the table, by its commas, so only those above data count.
    held = {j for row in rows[len(rows) // 2 :] for j, cell in enumerate(row) if cell}
    for i, row in enumerate(rows):
        if survey.could_head(row):
            names = {cell for j, cell in enumerate(row) if cell and j in held}
            mine = len(names), sum(map(headings.is_known, row))
            # Data with a typo, or a row of units, must not displace the header above it.
            recurs = any(
                c and c == d for below in rows[i + 1 :] for c, d in zip(row, below, strict=False)
            )
            doubtful = recurs or any(map(numerals.is_number, row)) or survey.has_class(row)
            doubtful = (doubtful and mine[1] <= merit[1]) or _is_units(row, survey, 0.5)
            if best is None or (mine >= merit and not doubtful):
                best, merit = i, mine
            continue
        # An export's details, such as N,54, may look like a row of data or two.
        numbered += survey.has_number(row)
        if survey.has_class(row) or numbered > 2:
            break
    if best is None and len(rows) == 3 and not rows[0][0]:
        return 0  # A table of counts, with its corner blank.
    return best


def _is_title(row: Sequence[str], survey: _Survey) -> bool:
    filled = [cell for cell in row if cell]
    alone = len(filled) == 1 or len(row) < len(survey.used)
    return alone and all(map(is_word, filled)) and not survey.has_class(row)


def _is_units(row: Sequence[str], survey: _Survey, signed: float = 0) -> bool:
    """Only units, where numbers belong. At least the share `signed` has a bracket, / or %."""
    if all(re.fullmatch(":?-*:?", cell) for cell in row) and set(row) - numerals.MISSING:
        return not survey.has_class(row)  # A rule, or no units at all.
    filled = {j: cell for j, cell in enumerate(row) if cell.strip("-")}
    units = [cell for cell in filled.values() if is_word(cell) and _UNIT.fullmatch(cell.lower())]
    return (
        bool(filled.keys() & survey.numeric)
        and len(units) == len(filled)
        and sum(bool(re.search(r"[(\[/%]", cell)) for cell in units) >= signed * len(units)
        and not survey.has_class(row)
    )
