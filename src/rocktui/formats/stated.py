"""Reading options that a text file states above its data, as `# rocktui: --smaller T4`."""

import re
import shlex
from typing import Any

from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames.column import fold
from rocktui.engine.reading import SEPARATORS, Reading

PREFIX = "# rocktui:"
_EXCEL = re.compile(rb'"?sep=(.)"?[ ,;\t]*(?=[\r\n])', re.IGNORECASE)
_OURS = re.compile(rb'(?<![^\r\n])("?)' + re.escape(PREFIX.encode()) + rb"([^\r\n]*)")
_TOP = 4096
"""The bytes within which our line must start, as a title may have been put above it."""


def state(reading: Reading) -> str:
    """The line that gives these options; nothing if all are defaults."""
    return f"{PREFIX} {shlex.join(words)}\n" if (words := reading.arguments()) else ""


def split_stated(text: bytes) -> tuple[Reading, bytes]:
    """The options stated, ours and Excel's `sep=;`, and the text with their lines left blank."""
    keywords: dict[str, Any] = {}
    if match := _EXCEL.match(text):
        names = {mark.encode(): name for name, mark in SEPARATORS.items()}
        keywords["separator"], text = names.get(match[1]), text[match.end() :]
    if PREFIX.encode() in text[:_TOP] and (match := _OURS.search(text)):
        # A spreadsheet pads the line with separators, and may quote it.
        line = match[2].decode().rstrip(",;\t ")
        line = line.removesuffix('"').replace('""', '"') if match[1] else line
        keywords |= _keywords(line, len(text[: match.start()].splitlines()) + 1)
        text = text[: match.start()] + b" " + text[match.end() :]
    return Reading.of(**keywords), text


def _keywords(line: str, number: int) -> dict[str, Any]:
    known = {each.flag: each for each in Reading.declared() if each.name != "format"}
    given: dict[str, list[str]] = {}
    try:
        words = iter(shlex.split(line))
        for flag in words:
            given.setdefault(flag, []).append("on" if known[flag].kind is bool else next(words))
    except (ValueError, KeyError, StopIteration):
        raise InputError(
            f"{listing([PREFIX + line])} is not a list of reading options.",
            "Write them as on the command line, or delete the line.",
            place=f"line {number}",
        ) from None
    return {known[flag].name: v if known[flag].repeats else v[-1] for flag, v in given.items()}


def overridden(stated: Reading, reading: Reading) -> Reading:
    """The user's options, and the file's where the user gave none.

    Directions add up, and --ignore takes a column's stated part away.
    """
    ignored = set(map(fold, reading.ignore))
    kept: dict[str, Any] = {}
    for name, value in stated.given().items():
        dropped = set(map(fold, reading.larger)) | ignored if name == "smaller" else ignored
        if isinstance(value, tuple):
            kept[name] = tuple(item for item in value if fold(item) not in dropped)
        elif fold(str(value)) not in dropped:
            kept[name] = value
    smaller = kept.get("smaller", ()) + reading.smaller
    return Reading(**kept | reading.given() | {"smaller": smaller})
