"""iMRMC's input files: a header of sizes, then rows of reader, case, modality and score."""

import re
from itertools import islice

from rocktui.engine.errors import InputError
from rocktui.engine.frames import listed
from rocktui.engine.frames.account import Draft
from rocktui.engine.frames.column import tidy
from rocktui.engine.frames.layouts import read_sheet
from rocktui.engine.reading import Reading
from rocktui.formats.delimited import read_body
from rocktui.formats.header import Header
from rocktui.formats.source import lines_of

_BEGIN = re.compile(r"\s*BEGIN DATA\s*:?[\s,;]*", re.IGNORECASE)
_SIZE = re.compile(r"\s*(N[01RM])\s*:[\s,;]*(\d{1,15})[\s,;]*", re.IGNORECASE)
_SIZES = {"N0": "negative cases", "N1": "positive cases", "NR": "readers", "NM": "modalities"}


def _head(text: bytes) -> tuple[list[str], list[str]] | None:
    """The lines down to BEGIN DATA, and a few after it."""
    lines = list(islice(lines_of(text), 500))
    end = next((n for n, line in enumerate(lines, 1) if _BEGIN.fullmatch(line)), None)
    return (lines[:end], lines[end:]) if end else None


def read_imrmc(text: bytes, reading: Reading) -> Draft:
    reading.allow(["decimal", "missing_values"], "an iMRMC file")
    if not (found := _head(text)):
        remedy = "Put it between the header and the rows, or name another --format."
        raise InputError("There is no line 'BEGIN DATA:'.", remedy, option="format")
    head, start = found
    separator = max(",;\t", key=lambda one: sum(line.count(one) == 3 for line in start))
    title = "" if _SIZE.fullmatch(head[0]) or len(head) == 1 else tidy(head[0]).rstrip(",; ")
    header = Header(list(listed.COLUMNS), len(head), title)
    sample = [[cell.strip() for cell in line.split(separator)] for line in start]
    # The truth's rows come first and say nothing of the ratings, so those are kept as text.
    sheet = read_body(text, header, separator, [*sample, ["text"] * 4])
    if listed.truth_rows(sheet) is None:
        raise InputError("No row gives a truth.", "Add a row for each case: -1,CASE,truth,0 or 1.")
    draft = read_sheet(sheet, reading)
    study = draft.study
    counts = [(study.truth == 0).sum(), (study.truth == 1).sum(), *study.ratings.shape[1::-1]]
    sizes = dict(zip(_SIZES, counts, strict=True))
    for number, line in enumerate(head, 1):
        if (match := _SIZE.fullmatch(line)) and int(match[2]) != sizes[key := match[1].upper()]:
            raise InputError(
                f"{line.strip()!r} does not match the data, which have {sizes[key]} {_SIZES[key]}.",
                "If no rows were lost, correct the number.",
                place=f"line {number}",
            )
    return draft
