"""ROC-kit's three text formats, which nest: LABROC within ROCKIT within LABMRMC."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from rocktui.engine.arrays import Array, Floats
from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import numerals
from rocktui.engine.frames.account import Draft
from rocktui.engine.frames.column import Column, strings
from rocktui.engine.frames.limits import check_study
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import SEPARATORS, Reading
from rocktui.engine.result import Note
from rocktui.engine.study import Study
from rocktui.formats.rockit_head import PADDING, Head, read_head, reader_name
from rocktui.formats.source import lines_of

_SAMPLE = 200
_GROUPED = re.compile(r"[-+−]?\d{1,3}(\s\d{3})+([.,]\d+)?")


def read_rockit(text: bytes, format: str, reading: Reading) -> Draft:
    reading.allow(["separator", "decimal", "missing_values"], f"a {format.upper()} file")
    head = read_head(text, format)
    lines = list(map(str.strip, lines_of(text).read().removesuffix("\n").split("\n")))
    if head.separator:
        lines = [line if line.strip(PADDING) else "" for line in lines]
    sections = _sections(lines, head, format)
    readers = list(sections)
    sizes = [len(rows) for rows in sections[head.reader]]
    for reader, both in sections.items():
        for name, rows, size in zip(["negative", "positive"], both, sizes, strict=True):
            if len(rows) != size:
                raise InputError(
                    f"Reader {reader!r} has {len(rows)} {name} cases, but reader {head.reader!r} "
                    f"has {size}.",
                    "List the same cases in the same order for all, with # for one not read.",
                    place=f"line {rows[0] + 1}" if len(rows) else "",
                )
    if head.separator:
        _check_empty_rows(lines, list(sections.values()))
    check_study(len(head.treatments), len(readers), sum(sizes))
    truth = np.repeat([0.0, 1.0], sizes)
    if 0 in sizes:
        raise InputError(
            f"There is no {'positive' if sizes[0] else 'negative'} case.",
            "List the negative cases, a line with *, the positive cases, and another *.",
        )
    rows = np.concatenate([rows for both in sections.values() for rows in both])
    body = [lines[row] for row in rows.tolist()]
    notes: list[Note] = []
    width = len(head.treatments)
    if (separator := _separator(body[:_SAMPLE], rows[0] + 1, head, reading)).strip():
        body = _spaced(body, separator, width, bool(head.separator))
    plain = None if reading.decimal or reading.missing_values else _plain(body, width)
    ratings, described = plain or (_ratings(body, rows + 1, head.treatments, reading, notes), True)
    ratings = ratings.reshape(width, len(readers), -1)
    cases = _descriptions(body, rows + 1, width, readers) if described else None
    if described and all(_has_one_more(line, width) for line in body[:_SAMPLE]):
        _check_numbering(ratings[0, 0], body[: min(sum(sizes), _SAMPLE)], rows[0] + 1)
        message = "The last number on each line is taken as the case's number, not as a rating."
        notes.append(Note("case-numbers", message))
    study = Study(truth, ratings, tuple(head.treatments), tuple(readers), head.smaller, cases=cases)
    return Draft(study, len(rows), truth[np.nonzero(~study.read)[2]], notes, title=head.title)


def _separator(sample: list[str], number: int, head: Head, reading: Reading) -> str:
    """Spaces, as the format has it, unless the ratings need a comma or semicolon to come apart."""
    if reading.separator or head.separator:
        return SEPARATORS.get(reading.separator or "", head.separator)
    width = len(head.treatments)
    starts = [line.split(None, width)[:width] for line in sample]
    for mark in ";,":
        joined = [
            len(words) < width
            or any(w.endswith(mark) or not numerals.is_number(w) for w in words if mark in w)
            for words in starts
            if mark in "".join(words)
        ]
        if 2 * sum(joined) > len(sample):
            return mark
    pairs = [re.fullmatch(r"(\d{1,15}),(\d{1,15})", line) for line in sample]
    sides = np.array([pair.groups() for pair in pairs if pair], float).T
    if all(pairs) and not reading.decimal and any(map(_counts_lines, sides)):
        raise InputError(
            f"{sample[0]!r} could have a decimal comma, or be a rating and a case's number.",
            "Say which with --decimal comma or --separator comma.",
            place=f"line {number}",
            option="decimal",
        )
    return " "


def _spaced(body: list[str], separator: str, width: int, from_sheet: bool) -> list[str]:
    """The lines with spaces between their cells, and # for a rating's empty cell."""
    spaced = []
    for line in body:
        cells = line.split(separator)
        if '"' in line and len(line) < csv.field_size_limit():
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        ratings = [cell.strip() or "#" for cell in cells[:width]]
        # In a typed line, a description may follow the last rating after a space.
        whole = len(ratings) - (not from_sheet and len(cells) <= width)
        spaced.append(
            " ".join([*map(_one_word, ratings[:whole]), *ratings[whole:], *cells[width:]]).strip()
        )
    return spaced


def _one_word(cell: str) -> str:
    """Without spaces that group thousands; any others stay in sight, to be refused."""
    if len(words := cell.split()) == 1:
        return cell
    return "".join(words) if _GROUPED.fullmatch(cell) else "␣".join(words)


def _check_empty_rows(lines: list[str], sections: list[tuple[Array, Array]]) -> None:
    """A spreadsheet's empty row is a spacer or an unread case, which matters if both would fit."""
    filled = np.append(np.flatnonzero(np.array(lines, "U1") != ""), len(lines))
    for readers in zip(*sections, strict=True):
        if len(readers) < 2 or not len(readers[0]):
            continue
        # Each reader's rows of this class and the * after them, counted from the line before.
        starts = filled.searchsorted([rows[0] for rows in readers])
        rows = filled[starts[:, None] + np.arange(-1, len(readers[0]) + 1)]
        places = rows - rows[:, :1]
        if np.ptp(places[:, -1]) == 0 and (places != places[0]).any():
            raise InputError(
                "Each reader has an empty row here or nearby, but not for the same case.",
                "Write # for each rating of an unread case, or delete the empty rows.",
                place=f"line {rows[:, :-1][np.diff(rows) > 1][0] + 2}",
            )


def _counts_lines(numbers: Floats) -> bool:
    """Whether they run 1, 2, 3, perhaps starting afresh with the positive cases."""
    return len(numbers) > 4 and int(np.count_nonzero(np.diff(numbers) != 1)) <= 1


def _has_one_more(line: str, width: int) -> bool:
    return len(words := line.split()) == width + 1 and words[-1].isdigit()


def _check_numbering(ratings: Floats, sample: list[str], number: int) -> None:
    """With a number to spare on each line, a first one that counts the lines is no rating."""
    last = np.array([line.split()[-1] for line in sample], float)
    if _counts_lines(ratings) and not _counts_lines(last):
        raise InputError(
            f"{listing(sample[:1])} seems to start with the case's number.",
            "Put the ratings first, and the case's number after them.",
            place=f"line {number}",
        )


def _sections(lines: list[str], head: Head, format: str) -> dict[str, tuple[Array, Array]]:
    """Each reader's negative and positive cases, as positions in `lines`."""
    first = np.array(lines, "U1")
    rows = np.flatnonzero(first != "")
    rows = rows[rows >= head.end]
    stars = np.flatnonzero(first[rows] == "*").tolist()
    sections: dict[str, tuple[Array, Array]] = {}
    reader, start = head.reader, 0
    while True:
        if len(pair := stars[2 * len(sections) : 2 * len(sections) + 2]) < 2:
            whose = f" of reader {reader!r}" if format == "labmrmc" else ""
            raise InputError(
                f"The file ends before the * that closes the {('negative', 'positive')[len(pair)]} "
                f"cases{whose}.",
                "If nothing was cut off, end each class with a line that starts with *.",
                place=f"line {len(lines)}",
            )
        sections[reader] = rows[start : pair[0]], rows[pair[0] + 1 : pair[1]]
        start = pair[1] + 1
        rest = [lines[row].rstrip(PADDING) or lines[row] for row in rows[start : start + 3]]
        if rest == ["#"] or (not rest and format != "labmrmc"):
            return sections
        place = f"line {rows[start] + 1 if rest else len(lines)}"
        if not rest:
            problem = f"The file ends after reader {reader!r} without the closing #."
            raise InputError(problem, "If no reader was cut off, add a line with #.", place=place)
        if format != "labmrmc" or rest[0] == "#" or rest[0][0] == "*":
            raise InputError(
                f"{listing(rest[:1] if rest[0] != '#' else rest[1:2])} follows the end of data.",
                "Remove it, or the * or # that comes too early.",
                place=place,
            )
        reader = reader_name(rest[0])
        if reader in sections:
            raise InputError(f"Reader {reader!r} comes twice.", "Name each once.", place=place)
        start += 3 if _repeats_head(rest[1:], lines, head) else 1


def _repeats_head(two: list[str], lines: list[str], head: Head) -> bool:
    """Some programs write the same names and directions again for every reader."""
    above = [line.rstrip(PADDING) for line in lines[: head.end] if line][-2:]
    return [line.split() for line in two] == [line.split() for line in above]


def _plain(body: list[str], width: int) -> tuple[Floats, bool] | None:
    """`_ratings` through NumPy's faster parser, if it can, and whether text may follow them."""
    if "#" in (joined := "\n".join(body)):
        body = joined.replace("#", "nan").split("\n")
    with suppress(ValueError):
        if len(body[0].split()) == width:
            return np.loadtxt(body, comments=None, ndmin=2).T.copy(), False
        return np.loadtxt(body, comments=None, usecols=range(width), ndmin=2).T.copy(), True
    return None


def _ratings(
    body: list[str], lines: Array, names: Sequence[str], reading: Reading, notes: list[Note]
) -> Floats:
    """(treatments, lines) from the first words of each line."""
    width = len(names)
    cells = []
    for line, number in zip(body, lines.tolist(), strict=True):
        if len(words := line.split(None, width)[:width]) < width:
            raise InputError(
                f"{listing([line])} has {len(words)} of the {width} ratings.",
                "Separate the ratings alike on every line, and write # for one that is missing.",
                place=f"line {number}",
            )
        cells += words
    columns = [Column.of_words(name, cells[j::width]) for j, name in enumerate(names)]
    sheet = Sheet(columns, lines, "line", usual_mark=".").under(reading)
    notes += sheet.decimal_notes()
    remedy = "Correct it, or write # for a missing rating."
    return np.stack([sheet.numbers(column, remedy) for column in sheet.columns])


def _descriptions(body: list[str], lines: Array, width: int, readers: list[str]) -> Array | None:
    """The cases' identifiers, if the text after the ratings tells every case from the others."""
    tails = [words[-1] if len(words := line.split(None, width)) > width else "" for line in body]
    if not any(tails):
        return None
    size = len(body) // len(readers)
    first = tails[:size]
    distinct = set(first)
    named = len(distinct) == size and "" not in distinct
    for reader, start in zip(readers, range(0, len(body), size), strict=True):
        own = tails[start : start + size]
        if shifted := _shifted(own):
            raise InputError(
                f"{listing([body[start + shifted[0]]])} has {shifted[1]}.",
                f"Give {width} per line, one for each treatment, with # for a missing rating. "
                "Start a description with a word.",
                place=f"line {lines[start + shifted[0]]}",
            )
        if named and own != first and set(own) == distinct:
            case = next(i for i in range(size) if own[i] != first[i])
            raise InputError(
                f"Reader {reader!r} has case {own[case]!r} where reader {readers[0]!r} has "
                f"{first[case]!r}.",
                "List the cases in the same order for every reader.",
                place=f"line {lines[start + case]}",
            )
    return strings(first) if named else None


def _shifted(tails: list[str]) -> tuple[int, str] | None:
    """A line that has lost or gained a rating, as the numbers after the ratings betray.

    Those are cases' numbers only if they are whole and mostly distinct, and no line lacks one.
    """
    numbered = [i for i, tail in enumerate(tails) if tail and not tail.lstrip("0123456789+-.,# \t")]
    bare = tails.count("")
    if len(numbered) > bare > 0:
        return tails.index(""), "a number fewer than the other lines"
    # Numbering may start afresh with the positive cases.
    if not bare and 2 * len({tails[i] for i in numbered}) >= len(numbered):
        numbered = [i for i in numbered if not tails[i].isdigit()]
    for i in numbered:
        if all(word == "#" or numerals.is_number(word) for word in tails[i].split()):
            return i, "too many ratings"
    return None
