"""The top of a ROC-kit file: which of the three formats it is, and its names and directions."""

import re
from itertools import islice
from typing import NamedTuple

from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import headings, numerals
from rocktui.engine.frames.column import tidy
from rocktui.engine.frames.limits import check_table
from rocktui.formats.source import lines_of

FORMATS = ("labroc", "rockit", "labmrmc")
QUOTES = '"“”„'
PADDING = ",; \t"
"""What a spreadsheet may have put after a short line."""
_NAME = re.compile(f"[{QUOTES}]+([^{QUOTES}]*)[{QUOTES}]+")
_PLAIN_DIRECTIONS = {"l", "s", "large", "small"}
_LONGEST = 2**17
_HEAD = 8
"""The filled lines within which the directions must come."""

Line = tuple[int, str]


class Head(NamedTuple):
    title: str
    reader: str
    treatments: list[str]
    smaller: frozenset[str]
    end: int
    """The line of directions."""
    separator: str
    """The comma or semicolon on that line, if there is one."""


def _filled(text: bytes) -> list[Line]:
    lines = enumerate((line.strip().rstrip(PADDING) for line in lines_of(text)), 1)
    return list(islice(((n, line[:_LONGEST]) for n, line in lines if line), _HEAD))


def _words(line: str) -> list[str]:
    return re.split(r"[\s,;]+", line)


def _is_directions(line: str) -> bool:
    return all(re.fullmatch(r"[\"']?[ls][a-z]*[\"'.]?", word) for word in _words(line.lower()))


def _directions_at(head: list[Line]) -> int | None:
    """A reader may be called Smith, so prefer the line of L and S words that ratings follow."""
    found = [i for i, (_, line) in enumerate(head) if _is_directions(line)]
    for i in found:
        first = _words(head[i + 1][1])[0] if i + 1 < len(head) else "*"
        rated = first.startswith("*") or not numerals.is_word(first)
        if rated and (i or set(_words(head[i][1].lower())) <= _PLAIN_DIRECTIONS):
            return i
    return next((i for i in found[::-1] if head[i][0] > 1), None)


def recognise(text: bytes) -> str | None:
    """Which of the three formats this text is, if any. A damaged file counts, for its message."""
    head = _filled(text)
    at = _directions_at(head)
    # With commas, small,large may be a table's header, so then only the stars tell.
    plain = at is not None and set(head[at][1].lower().split()) <= _PLAIN_DIRECTIONS
    last = text[-200:].rstrip(b"\r\n" + PADDING.encode()).split()[-1:]
    old = len(head) > 1 and head[1][1].upper() in ("KIT", "MRMC")
    starred = (at is not None or last in ([b"*"], [b"#"])) and b"*" in text
    if not (plain or old or (starred and re.search(rb"[\r\n][ \t]*\*[ \t,;]*(?:[\r\n]|$)", text))):
        return None
    if at is None:
        at = next((i + 1 for i, (_, line) in enumerate(head) if i and line[0] in QUOTES), 1)
    above = [line for line in head[:at] if line[0] > 1]
    several = at < len(head) and len(_words(head[at][1])) > 1
    if several and at == 1 and _NAME.search(head[0][1]):
        return "rockit"
    if not above or not (several or _NAME.search(above[-1][1]) or at > 1):
        return "labroc"
    return "labmrmc" if at > 2 or (last == [b"#"] and len(above) > 1) else "rockit"


def read_head(text: bytes, format: str) -> Head:
    head = _filled(text)
    if len(head) > 1 and head[1][1].upper() in ("KIT", "MRMC"):
        raise InputError(
            f"{head[1][1]!r} is a code word of the formats that came before ROC-kit's.",
            "Delete this line, and give one word of direction, Large or Small, per treatment.",
            place=f"line {head[1][0]}",
        )
    needed = FORMATS.index(format)
    at = _directions_at(head)
    if at is None or at < needed:
        number, line = head[min(needed + 1, len(head) - 1)] if head else (1, "")
        raise InputError(
            f"{listing([line])} stands where a {format.upper()} file gives its directions.",
            "Write Large or Small for each treatment: the values that mean positive.",
            place=f"line {number}",
            option="format",
        )
    directions = [word.strip("\"'")[0].lower() for word in _words(head[at][1])]
    if opposite := re.search(r"(?i)\b(low|less)\w*", head[at][1]):
        raise InputError(
            f"{opposite[0]!r} starts with L, which ROC-kit takes for Large.",
            "Write Large or Small for each treatment: the values that mean positive.",
            place=f"line {head[at][0]}",
        )
    check_table(0, len(directions))
    padded = next(islice(lines_of(text), head[at][0] - 1, None))
    separator = "".join(re.findall("[,;]", padded)[:1])
    names = ["1"]
    if needed:
        line = head[at - 1][1]
        names = _NAME.findall(line) or line.split(
            next((mark for mark in "\t" + separator if mark in line), None)
        )
    if len(names) != len(directions):
        raise InputError(
            f"The treatments are {listing(names)}, but {len(directions)} directions follow.",
            "Put each treatment's name in quotation marks, with one word of direction for each.",
            place=f"line {head[at][0]}",
        )
    names = headings.distinct(name.strip() or str(j + 1) for j, name in enumerate(names))
    return Head(
        tidy(" ".join(line for _, line in head[: at - needed])),
        reader_name(head[at - 2][1]) if needed == 2 else "1",
        names,
        frozenset(name for name, way in zip(names, directions, strict=True) if way == "s"),
        head[at][0],
        separator,
    )


def reader_name(line: str) -> str:
    quoted = _NAME.fullmatch(line)
    return tidy(quoted[1] if quoted else line)
