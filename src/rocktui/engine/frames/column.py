"""One column of a table as it was stored, to be read as numbers or as labels."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from rocktui.engine import coercion
from rocktui.engine.arrays import Array, Bools, Floats, Ints
from rocktui.engine.frames import numerals

EXACT = 2**53
"""Whole numbers from here on do not survive as floats."""
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\ufeff"))
_TYPED = str.maketrans("‘’“”–—−", "''\"\"---")
_SIMPLE = re.compile(r"[\w/#-]*", re.ASCII)
"""Text that `tidy` leaves alone, and that `fold` only lowers."""
_SAMPLE = 500
_SPELLINGS = 40
"""How many more spellings than labels a sample may hold."""


def strings(texts: Iterable[str]) -> Array:
    """Text as objects, so that one long cell does not widen every one."""
    return np.fromiter(texts, object)


def _encoded(texts: Iterable[str]) -> tuple[Ints, Iterable[str]]:
    """The number of each text, and the distinct ones in order of appearance."""
    seen: dict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(seen.__getitem__, texts), np.int32), seen


def tidy(text: str) -> str:
    """Text without stray spaces, invisible characters, or the guard before a formula's sign."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    text = " ".join(text.split())
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text


def fold(text: str) -> str:
    """What is left of a name when its case, spacing and typography are ignored."""
    text = tidy(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPED)
    return coercion.label_key(text)


class Labels(NamedTuple):
    """A column's distinct values: whole numbers ascending, or text in no particular order."""

    codes: Ints
    """(rows,) positions in `names`; −1 where missing."""
    names: Array

    def texts(self) -> list[str]:
        return [str(name) for name in self.names.tolist()]

    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a stored number or a word. Words are kept once, so work on them is cheap."""

    name: str
    plain: Floats
    """(rows,) the cells that were stored as numbers; NaN elsewhere."""
    codes: Ints
    """(rows,) the cells that were stored as text, as positions in `words`; −1 elsewhere."""
    words: Array

    @classmethod
    def of_numbers(cls, name: str, numbers: Array) -> "Column":
        if numbers.dtype.kind != "f" and (np.abs(numbers) >= EXACT).any():
            return cls.of_words(name, [str(number) for number in numbers.tolist()])
        none = np.broadcast_to(np.int32(-1), len(numbers))
        return cls(name, numbers.astype(float), none, strings([]))

    @classmethod
    def of_words(cls, name: str, cells: Sequence[str]) -> "Column":
        codes, seen = _encoded(cells)
        words = strings(map(str.strip, seen))
        return cls(name, np.broadcast_to(np.nan, len(cells)), codes, words)

    @classmethod
    def of(cls, name: str, cells: Any) -> "Column":
        """From an array, a series or a sequence of any values; None and masked cells are blank."""
        array = np.asanyarray(cells, object if isinstance(cells, list | tuple) else None)
        if array.dtype.kind in "iuf" and not np.ma.is_masked(array):
            return cls.of_numbers(name, np.asarray(array))
        items = array.tolist()
        stored = np.array([isinstance(item, float) for item in items], bool)
        text = ["" if item is None or isinstance(item, float) else str(item) for item in items]
        column = cls.of_words(name, text)
        if not stored.any():
            return column
        plain = np.array([item if isinstance(item, float) else np.nan for item in items])
        return replace(column, plain=plain, codes=np.where(stored, -1, column.codes)).take(
            slice(None)
        )

    @classmethod
    def join(cls, name: str, parts: Sequence["Column"]) -> "Column":
        """One column below another."""
        plain = np.concatenate([part.plain for part in parts])
        starts = np.cumsum([0] + [len(part.words) for part in parts]).tolist()
        if not starts[-1]:
            return replace(parts[0], name=name, plain=plain, codes=np.broadcast_to(-1, len(plain)))
        codes = np.concatenate(
            [np.where(p.codes < 0, -1, p.codes + at) for p, at in zip(parts, starts, strict=False)]
        )
        if np.isnan(plain).all():
            plain = np.broadcast_to(np.nan, len(plain))
        return cls(name, plain, codes, np.concatenate([p.words for p in parts if len(p.words)]))

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Array | slice) -> "Column":
        """These rows, without the words that they do not use."""
        codes = self.codes[rows]
        used = np.bincount(codes + 1, minlength=len(self.words) + 1)[1:] > 0
        renumbered = np.append(np.cumsum(used) - 1, -1).astype(np.int32)
        return Column(self.name, self.plain[rows], renumbered[codes], self.words[used])

    def without(self, spellings: Sequence[str]) -> "Column":
        """The column with these words, and the numbers that they spell, made blank."""
        keys = {fold(spelling) for spelling in spellings}
        numbers = [numerals.value(key, numerals.proven([key]) or ".") for key in keys]
        gone = np.isin(numerals.values(self.words, self.mark or "."), numbers)
        gone |= np.array([fold(word) in keys for word in self.words], bool)
        plain = np.where(np.isin(self.plain, numbers), np.nan, self.plain)
        return replace(self, plain=plain, words=np.where(gone, "", self.words))

    def text(self, row: int) -> str:
        code = self.codes[row]
        return numerals.spell(self.plain[row]) if code < 0 else str(self.words[code])

    def spread(self, of_words: Array, of_plain: Array) -> Array:
        """A value for each cell, from one for each word and one for each stored number."""
        if not len(self.words):
            return of_plain
        return np.where(self.codes < 0, of_plain, of_words[self.codes])

    @cached_property
    def blank(self) -> Bools:
        return self.spread(self.words == "", np.isnan(self.plain))

    @cached_property
    def missing(self) -> Bools:
        """Blank, or one of the usual spellings of missing."""
        return self.spread(numerals.missing(self.words), np.isnan(self.plain))

    @cached_property
    def sample(self) -> list[str]:
        """Up to `_SAMPLE` cells that are not missing, from all over the column."""
        rows = np.flatnonzero(~self.missing)
        if len(rows) > _SAMPLE:  # Golden-ratio steps never fall in with a table's own period.
            rows = rows[(np.arange(_SAMPLE) * 0.6180339887 % 1 * len(rows)).astype(int)]
        codes = self.codes[rows]
        return list(map(self.text, rows.tolist()) if (codes < 0).any() else self.words[codes])

    @cached_property
    def kind(self) -> str:
        """`empty`, `text`, or `numbers`, as a column still is with some typos or remarks in it."""
        if not self.sample:
            return "empty"
        numbers = numerals.meant_as_numbers(set(self.sample))
        most_cells = 2 * sum(word in numbers for word in self.sample) >= len(self.sample)
        return "numbers" if most_cells or 2 * len(numbers) > len(set(self.sample)) else "text"

    @property
    def worded(self) -> bool:
        """Whether any cell is neither a number nor missing."""
        return not all(map(numerals.is_number, set(self.sample)))

    @cached_property
    def mark(self) -> str:
        """The decimal mark that the column's own words prove, if any."""
        if self.kind != "numbers" or not len(self.words):
            return ""
        words = self.words[:: len(self.words) // _SAMPLE + 1]
        return numerals.proven(word.removesuffix("%").strip() for word in words)

    @property
    def is_whole(self) -> bool:
        return all(word.removesuffix(".0").isdecimal() for word in self.sample)

    def few(self, most: int) -> Labels | None:
        """`labels`, if there are no more than `most`. A column of measurements is spared a sort."""
        if len(set(self.sample)) > 2 * most + _SPELLINGS:
            return None
        return self.labels if len(self.labels.names) <= most else None

    @cached_property
    def labels(self) -> Labels:
        return self._labelled(self.missing)

    @cached_property
    def names(self) -> Labels:
        """As `labels`, but only a blank is missing: NA may be a reader, and Na a test."""
        return self._labelled(self.blank)

    def _labelled(self, absent: Bools) -> Labels:
        present = self.take(~absent) if absent.any() else self
        found = present._whole_labels() or present._text_labels()
        codes = np.full(len(self), -1, np.int32)
        codes[~absent] = found.codes
        return Labels(codes, found.names)

    def _whole_labels(self) -> Labels | None:
        """1, 1.0 and 1e0 are one label, but 01 is a name of its own."""
        if self.kind != "numbers" or any(w[0] == "0" and w[1:2].isdigit() for w in self.sample):
            return None
        numbers = self.spread(numerals.values(self.words, self.mark or "."), self.plain)
        if not ((np.abs(numbers) < EXACT) & (numbers == np.rint(numbers))).all():
            return None
        whole = numbers.astype(np.int64)
        if np.ptp(whole) > len(whole):
            return Labels(*np.unique(whole, return_inverse=True)[::-1])
        low = whole.min()
        used = np.bincount(whole - low) > 0
        return Labels((np.cumsum(used) - 1)[whole - low], np.flatnonzero(used) + low)

    def _text_labels(self) -> Labels:
        """Spellings that fold alike are one label, named by its commonest spelling."""
        stored = self.codes < 0
        numbers, which = np.unique(self.plain[stored], return_inverse=True)
        spelled = strings(map(numerals.spell, numbers))
        words = np.append(self.words, spelled) if len(spelled) else self.words
        codes = self.codes.copy()
        codes[stored] = len(self.words) + which
        simple = all(
            _SIMPLE.fullmatch("".join(run))
            for run in np.array_split(words, len(words) // 10_000 + 1)
        )
        key: Callable[[str], str] = str.lower if simple else fold
        # Identifiers are all distinct, which their hashes show without a copy of each.
        if np.diff(np.sort(np.fromiter(map(hash, map(key, words)), np.int64))).all():
            return Labels(codes, words if simple else strings(map(tidy, words)))
        spelling, distinct = _encoded(words)
        words, codes = strings(distinct), spelling[codes]
        label, _ = _encoded(map(key, words))
        alphabetical = np.argsort(words) if label.max() + 1 < len(words) else np.argsort(label)
        order = alphabetical[np.argsort(-np.bincount(codes)[alphabetical], kind="stable")]
        first = order[np.unique(label[order], return_index=True)[1]]
        return Labels(label[codes], strings(map(tidy, words[first])))
