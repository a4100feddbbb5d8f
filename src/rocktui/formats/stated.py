"""Reading options that a text file states on its first line, as `# rocktui: --smaller T4`."""

import re
import shlex
from typing import Any

from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames.column import fold
from rocktui.engine.reading import SEPARATORS, Reading

PREFIX = "# rocktui:"
_EXCEL = re.compile(rb'"?sep=(.)"?[ ,;\t]*(?=[\r\n])', re.IGNORECASE)
_OURS = re.compile(re.escape(PREFIX.encode()) + rb"([^\r\n]*)")


def state(reading: Reading) -> str:
    """The line that gives these options; nothing if all are defaults."""
    return f"{PREFIX} {shlex.join(words)}\n" if (words := reading.arguments()) else ""


def split_stated(text: bytes) -> tuple[Reading, bytes]:
    """The options stated, ours or Excel's `sep=;`, and the text with their line left blank."""
    if match := _EXCEL.match(text):
        names = {mark.encode(): name for name, mark in SEPARATORS.items()}
        return Reading(separator=names.get(match[1])), text[match.end() :]
    if not (match := _OURS.match(text)):
        return Reading(), text
    known = {each.flag: each for each in Reading.declared() if each.name != "format"}
    given: dict[str, list[str]] = {}
    try:
        # A spreadsheet pads the line with separators.
        words = iter(shlex.split(match[1].decode().rstrip(",;\t ")))
        for flag in words:
            given.setdefault(flag, []).append("on" if known[flag].kind is bool else next(words))
    except (ValueError, KeyError, StopIteration):
        raise InputError(
            f"{listing([match[1].decode().strip()])} is not a list of reading options.",
            "Write them as on the command line, or delete the line.",
            place="line 1",
        ) from None
    keywords = {known[f].name: v if known[f].repeats else v[-1] for f, v in given.items()}
    return Reading.of(**keywords), text[match.end() :]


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
