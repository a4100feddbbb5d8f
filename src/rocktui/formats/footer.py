"""Where a table ends: the labelled summaries and the remarks below its data."""

import re

from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import headings
from rocktui.engine.frames.column import fold
from rocktui.engine.frames.numerals import is_word
from rocktui.engine.frames.sheet import Sheet

_SUMMARY = re.compile(
    r"((grand )?totals?|mean( ?(±|\+/-|\().*)?|average|avg|median|minimum|maximum|count|variance"
    r"|(std?|standard)[. ]*(dev|deviation|err|error)\.?):?"
)
_SHORT_SUMMARY = re.compile(r"(sum|sd|std|sem?|min|max|n):?")
"""These may also be a name, initials or a label."""
_MOST_FOOTERS = 12


def opening(sheet: Sheet, row: int) -> str:
    """The row's first filled cell."""
    return next(filter(None, (column.text(row) for column in sheet.columns)))


def find_footer(sheet: Sheet, rows: list[int]) -> list[int]:
    """The last rows, as far as each is a remark, or a summary whose name is on no other row."""
    footer: list[int] = []
    for row in rows[:1:-1][:_MOST_FOOTERS]:
        first, *rest = (column for column in sheet.columns if column.text(row))
        word = fold(first.text(row))
        short = _SHORT_SUMMARY.fullmatch(word) and not headings.means(first.name, "reader")
        named = rest and (short or _SUMMARY.fullmatch(word))
        summary = named and sum(fold(first.text(other)) == word for other in rows) == 1
        if not (summary or _is_remark(sheet, row, rows)):
            break
        footer.insert(0, row)
    words = {row: fold(opening(sheet, row)) for row in footer}
    doubtful = [row for row in footer if _SHORT_SUMMARY.fullmatch(words[row])]
    if not doubtful or any(map(_SUMMARY.fullmatch, words.values())):
        return footer
    if [words[row] for row in doubtful] == ["n"]:
        return [row for row in footer if row > doubtful[0]]
    if any(c.few(2) and not c.missing[doubtful].any() for c in sheet.columns):
        raise InputError(
            f"{listing([opening(sheet, doubtful[0])])} could name a case or a summary.",
            "Rename it if it is a case, or else delete the summary's rows.",
            place=sheet.place(doubtful[0]),
        )
    return footer


def _is_remark(sheet: Sheet, row: int, rows: list[int]) -> bool:
    """Words in the first column, unlike those of the data: a cut-off P13 or abnor is no remark."""
    first, *others = sheet.columns
    text, beside = first.text(row), list(filter(None, (c.text(row) for c in others)))
    if not all(map(is_word, [text, *beside])):
        return False
    if beside and not text.startswith("#"):
        # A sentence spills into the next columns at its commas, but holds none of their labels.
        labels = {fold(c.text(other)) for c in others for other in rows if other != row}
        if text.count(" ") < 2 or labels & set(map(fold, beside)) or others[-1].text(row):
            return False
    # A mistyped number may end a column too, but a remark has several words or none.
    if first.kind != "text" and " " not in text and any(map(str.isalnum, text)):
        return False
    data = (other for other in rows if other != row and any(c.text(other) for c in others))
    stem, *stems = (re.sub(r"\d+", "0", fold(first.text(each))) for each in [row, *data])
    return text.startswith("# ") or not any(other.startswith(stem) for other in stems)
