"""Numbers as people write them: decimal commas, grouped thousands and typographic signs."""

import re
from collections.abc import Callable, Iterable
from itertools import product, repeat
from operator import contains

import numpy as np

from rocktui.engine.arrays import Array, Bools, Floats

MISSING = frozenset(
    ["", "na", "n/a", "nan", "#", ".", "--", "#n/a", "n.a.", "null", "#null!", "<na>"]
)
_ANY_CASE = {
    "".join(letters): "nan"
    for word in MISSING
    for letters in product(*zip(word, word.upper(), strict=True))
}

_SIGNS = str.maketrans("−–－＋．，’\u00a0\u202f\u2009", "---+.,'   ")
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:e[-+]?\d+)?|[-+]?inf(?:inity)?",
        re.IGNORECASE,
    )
    for mark, other in [(".", ","), (",", ".")]
}
# A number with something beside it, such as <0.01, (3.2), 4a, 12 mg or Excel's '12 and ="12".
_NEARLY = re.compile(r"(?:[<>≤≥=~($€£']{0,2}|=\") ?[-+−]?\d+(?:[.,]\d+)? ?([^\d\s]{0,8})")
_CHUNK = 1024


def value(word: str, mark: str) -> float:
    """The number that `word` spells with this decimal mark, or NaN."""
    word = word.translate(_SIGNS)
    if not _FORMS[mark].fullmatch(word):
        return np.nan
    try:
        return float(re.sub("[, ']" if mark == "." else "[. ']", "", word).replace(",", "."))
    except ValueError:  # The pattern lets a dotless i pass for the i of inf.
        return np.nan


def marks_of(word: str) -> str:
    """The decimal marks under which `word` is a number: both for 12 or 1,234, none for text."""
    word = word.translate(_SIGNS)
    return "".join(mark for mark, form in _FORMS.items() if form.fullmatch(word))


def is_number(word: str) -> bool:
    return bool(marks_of(word))


def is_numeric(word: str) -> bool:
    """Whether `word` is a number, or was surely meant as one."""
    return is_number(word) or bool(_NEARLY.fullmatch(word))


def is_word(cell: str) -> bool:
    return cell.lower() not in MISSING and not is_numeric(cell)


def meant_as_numbers(words: set[str]) -> set[str]:
    """The words that are numbers, and those that nearly are.

    The latter count beside real numbers, or where many have one unit; 12L and 13R are names.
    """
    if plain_values(list(words), ".") is not None:
        return words
    numbers = set(filter(is_number, words))
    units = {word: match[1] for word in words - numbers if (match := _NEARLY.fullmatch(word))}
    one_unit = len(set(units.values())) == 1 and (len(units) > 5 or "%" in units.values())
    return numbers | units.keys() if numbers or one_unit else set()


def proven(words: Iterable[str]) -> str:
    """The decimal mark of the first word that is a number under only one, or nothing."""
    return next((marks for marks in map(marks_of, words) if len(marks) == 1), "")


def holding(words: Array, text: str) -> Bools:
    return np.fromiter(map(contains, words, repeat(text)), bool, len(words))


def missing(words: Array) -> Bools:
    return np.fromiter(map(_ANY_CASE.__contains__, words), bool, len(words))


def plain_values(words: list[str], mark: str) -> Floats | None:
    """The numbers, quickly, if each word is missing or has no sign but `mark`, which may be ""."""
    spelled: Callable[[str, str], str] = _ANY_CASE.get
    words = list(map(spelled, words, words))
    joined = "\0".join(words)
    # Python would take 1_2 for a number, and any point for the decimal mark.
    if "_" in joined or (mark != "." and "." in joined) or joined.count("\0") >= len(words):
        return None
    try:
        return np.array(joined.replace(",", ".").split("\0") if mark == "," else words, float)
    except ValueError:
        return None


def values(words: Array, mark: str) -> Floats:
    """`value` of each word."""
    result = np.empty(len(words))
    for start in range(0, len(words), _CHUNK):
        run = words[start : start + _CHUNK].tolist()
        plain = plain_values(run, mark)
        result[start : start + _CHUNK] = [value(w, mark) for w in run] if plain is None else plain
    return result


def spell(number: float) -> str:
    """The shortest text that reads back as the same number; nothing for NaN."""
    return "" if number != number else repr(float(number)).removesuffix(".0")
