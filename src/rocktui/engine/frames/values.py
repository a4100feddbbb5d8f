"""A column's cells as the truths, ratings, counts or flags that its role calls for."""

import csv
from collections.abc import Sequence

import numpy as np

from rocktui.engine import coercion
from rocktui.engine.arrays import Array, Bools, Floats, Ints
from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import headings, numerals
from rocktui.engine.frames.column import Column, Labels, fold
from rocktui.engine.frames.limits import MAX_COUNTED
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note

_NO, _YES = (set(side) for side in zip(*coercion.UNMISTAKABLE, strict=True))
_MOST_NATURAL = 20_000


def order_of(reading: Reading) -> list[str]:
    """The words of --order, folded. One that holds a comma is quoted as in a CSV file."""
    text = " ".join((reading.order or "").split())
    words = [fold(word) for word in next(csv.reader([text], skipinitialspace=True), [])]
    if len(set(words)) < len(words) or "" in words:
        raise InputError(f"--order is {text!r}.", "Give each word once.", option="order")
    return words


def is_ordered(column: Column, reading: Reading) -> bool:
    """Whether --order speaks of this column: it lists most of its cells, and not just numbers."""
    order = set(order_of(reading))
    listed = [word for word in column.sample if fold(word) in order] if order else []
    return 2 * len(listed) > len(column.sample) and not all(map(numerals.is_number, set(listed)))


def ratings(sheet: Sheet, column: Column, reading: Reading, notes: list[Note]) -> Floats:
    """Numbers as they are; words by their position in --order, from 1."""
    if is_ordered(column, reading) or (reading.order and column.kind == "text"):
        order, found = order_of(reading), column.names
        ranks = {word: float(rank) for rank, word in enumerate(order, 1)}
        result = _each(found, [ranks.get(fold(name), np.nan) for name in found.texts()])
        wrong = np.isnan(result) & ~column.missing
        sheet.refuse(wrong, column, "{} is not in --order.", "Correct it, or list it.", "order")
        notes.append(Note("order", f"In {column.name!r}, {listing(order, 20)} count 1, 2, …."))
        return result
    if column.kind != "text":
        remedy = (
            "Correct it, give it to --missing-value if it means missing, rank worded ratings "
            "with --order, or leave the column out with --ignore."
        )
        return sheet.numbers(column, remedy)
    found = in_order(column.labels)
    words = found.texts()
    keys = [fold(word) for word in words]
    if set(keys) not in map(set, coercion.UNMISTAKABLE):
        raise InputError(
            f"{column.name!r} holds words: {listing(words)}.",
            "List them with --order, least suspicious first, as in --order low,medium,high.",
            option="order",
        )
    no, yes = sorted(words, key=lambda word: fold(word) in _YES)
    notes.append(Note("order", f"In {column.name!r}, {no!r} counts 0 and {yes!r} counts 1."))
    return _each(found, [key in _YES for key in keys])


def truth(
    sheet: Sheet, column: Column, reading: Reading, scores: Sequence[str], notes: list[Note]
) -> tuple[Floats, tuple[str, ...]]:
    """Each row's truth, NaN where it is missing, and the classes' names."""
    if reading.truth_scale == "ordinal":
        return ratings(sheet, column, reading, notes), ()
    if reading.truth_scale == "continuous":
        return sheet.numbers(column), ()
    found = in_order(column.labels)
    names = [str(name) for name in found.names[:1000].tolist()]
    if reading.truth_scale == "nominal":
        spelled = {fold(score): score for score in scores}
        names = [spelled.get(fold(name), name) for name in names]
        classes, labels = coercion.truth(names, None, "nominal", scores)
        return _each(found, classes), labels
    if len(names) > 2:
        counts = found.counts()
        sheet.refuse(
            found.codes == counts.argmin(),
            column,
            "{} is the rarest of " + f"{len(counts):,} truths, not two: {listing(names)}.",
            "Correct it, give it to --missing-value if it means unverified, or name another "
            "scale with --truth-scale.",
            "truth_scale",
        )
    if len(names) < 2:
        raise InputError(
            f"The truth in {column.name!r} is {listing(names) or 'missing'} throughout.",
            "Give both negative and positive cases, one to a row.",
            option="truth",
        )
    positive, labels = two_classes(names, reading)
    return _each(found, np.arange(2) == positive), labels


def two_classes(names: Sequence[str], reading: Reading) -> tuple[int, tuple[str, ...]]:
    """Which of two labels is positive, and the classes' names with the negative first."""
    spelled = {fold(name): name for name in names}
    given = reading.positive and spelled.get(fold(reading.positive), reading.positive)
    positive = coercion.positive_label(names, given)
    labels = names[1 - positive], names[positive]
    return positive, ("negative", "positive") if labels == ("0", "1") else labels


def counts(sheet: Sheet, column: Column) -> Ints:
    result = sheet.numbers(column)
    wrong = ~(result >= 0) | (result != np.rint(result))
    remedy = "Give whole numbers from 0, or leave the column out with --ignore."
    sheet.refuse(wrong, column, "{} is not a count of cases.", remedy, "count")
    sheet.refuse(
        np.cumsum(np.minimum(result, MAX_COUNTED + 1)) > MAX_COUNTED,
        column,
        "With {}, the counts pass the limit of " + f"{MAX_COUNTED:,} cases.",
        "Check that the column holds counts.",
        "count",
    )
    return result.astype(np.int64)


def located(sheet: Sheet, column: Column, needed: Bools) -> Bools:
    """Whether the lesion was found, which only the rows in `needed` must say."""
    found = column.labels
    meaning = dict.fromkeys(_NO, 0.0) | dict.fromkeys(_YES, 1.0)
    flags = _each(found, [meaning.get(fold(name), np.nan) for name in found.texts()])
    sheet.refuse(
        np.isnan(flags) & needed,
        column,
        "{} does not say whether the lesion was located.",
        "Give 1 or 0 for every rating of a positive case.",
        "located",
    )
    return (flags == 1) & needed


def in_order(found: Labels) -> Labels:
    """The same labels, sorted naturally. Very many are sorted by length first, which is quicker."""
    if found.names.dtype.kind == "i":
        return found
    names = found.texts()
    order = sorted(range(len(names)), key=names.__getitem__)
    keys = list(map(headings.natural if len(names) <= _MOST_NATURAL else len, names))
    order.sort(key=keys.__getitem__)  # type: ignore[arg-type]
    return Labels(np.append(np.argsort(order), -1)[found.codes], found.names[order])


def _each(found: Labels, values: Sequence[float] | Array) -> Floats:
    """Each row's value from its label's."""
    return np.append(np.asarray(values, float), np.nan)[found.codes]
