"""Grouped sheets, as in SigmaPlot: each test has a column of negatives and one of positives."""

import re

import numpy as np

from rocktui.engine import coercion
from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import headings, values
from rocktui.engine.frames.account import Draft
from rocktui.engine.frames.column import Column, fold
from rocktui.engine.frames.limits import check_study
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.frames.summaries import check_summaries
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note
from rocktui.engine.study import Study, positions

Pairs = dict[str, tuple[Column, Column]]
"""Each test's columns, in the order of the two classes' names."""

# Test and class may each hold a dash, so the spaced dash is tried first, then the last and first.
_TITLES = [
    r"(.+) [-–—] (.+)",
    r"(.+)[-–—](.+)",
    r"(.+?)[-–—](.+)",
    r"(.+)\((\D+)\)",
    r"(.+)[ _.](\D+)",
]


def name_classes(names: list[str], reading: Reading) -> bool:
    """Whether two column names are plainly those of the classes."""
    keys = {fold(name) for name in names}
    plain = keys in map(set, coercion.UNMISTAKABLE)
    return len(keys) == 2 and (plain or fold(reading.positive or "") in keys)


def _rivals(sheet: Sheet, pairs: Pairs) -> list[Column]:
    """The other columns that could be the truth: filled with two labels, and perhaps a typo."""
    used = [column for pair in pairs.values() for column in pair]
    return [
        column
        for column in sheet.columns
        if column not in used
        and (found := column.few(5))
        and 1 < len(found.names) < len(sheet)
        and np.sort(found.counts())[-2:].sum() >= 0.8 * len(sheet)
    ]


def find_pairs(sheet: Sheet, reading: Reading) -> tuple[Pairs, list[str]] | None:
    """The tests and the two classes, if the columns' titles or --layout make this sheet grouped."""
    found = _titled_pairs(sheet, reading)
    if not found or reading.layout:
        return found
    pairs, classes = found
    rivals = _rivals(sheet, pairs)
    # A model's output has the truth beside a score for each class: label, p_no, p_yes.
    held = {fold(label) for column in rivals for label in column.labels.texts()}
    if held & set(map(fold, classes)) or (rivals and not name_classes(classes, reading)):
        return None
    return found


def _titled_pairs(sheet: Sheet, reading: Reading) -> tuple[Pairs, list[str]] | None:
    columns = [
        column
        for column in sheet.columns
        if not (_numbers_rows(column) and len(sheet.columns) % 2)
        and column.name not in sheet.unnamed
        and (column.kind != "text" or reading.order or re.fullmatch(_TITLES[0], column.name))
    ]
    if not columns or len(columns) % 2:
        return None
    # With a column that could be the truth, as in y_true and y_score, titles must be plainer.
    binary = any(c.few(2) and len(c.labels.names) == 2 for c in columns)
    for form in _TITLES:
        matches = [re.fullmatch(form, column.name) for column in columns]
        titles = [(match[1].strip(), match[2].strip()) for match in matches if match]
        found = _paired(columns, titles) if len(titles) == len(columns) else None
        plain = reading.layout or not binary or form == _TITLES[0]
        if found and (plain or name_classes(found[1], reading)):
            return found
    classes = [re.sub(r" \(\d+\)$", "", column.name) for column in columns]
    tests = [f"Test {i // 2 + 1}" for i in range(len(columns))]
    found = _paired(columns, list(zip(tests, classes, strict=True)))
    if reading.layout == "grouped":
        by_position = zip(tests, ["first", "second"] * len(columns), strict=False)
        return found or _paired(columns, list(by_position))
    numeric = all(column.kind == "numbers" for column in columns)
    numeric = numeric or all(values.is_ordered(column, reading) for column in columns)
    # --positive may have been given the name of a column of 0 and 1, which is then the truth.
    flagged = binary and reading.positive and sum(set(c.sample) == {"0", "1"} for c in columns) == 1
    return found if found and numeric and not flagged and name_classes(found[1], reading) else None


def _numbers_rows(column: Column) -> bool:
    running = [str(number + 1) for number in range(min(len(column), 20))]
    counted = [column.text(row) for row in range(len(running))] == running
    return headings.is_identifier(column.name) or (counted and headings.means(column.name, "row"))


def _paired(columns: list[Column], titles: list[tuple[str, str]]) -> tuple[Pairs, list[str]] | None:
    tests, classes = ({fold(name): name for name in names} for names in zip(*titles, strict=True))
    cells = {(fold(t), fold(c)): column for (t, c), column in zip(titles, columns, strict=True)}
    if len(classes) != 2 or not len(columns) == len(cells) == 2 * len(tests):
        return None
    first, second = classes
    pairs = {name: (cells[key, first], cells[key, second]) for key, name in tests.items()}
    return pairs, list(classes.values())


def read_grouped(sheet: Sheet, reading: Reading, allowed: tuple[str, ...]) -> Draft:
    reading.allow([*allowed, "positive", "paired", "order", "scores"], "a grouped sheet")
    if not (found := find_pairs(sheet, reading)):
        raise InputError(
            f"The columns {listing(sheet.names)} do not come in pairs.",
            "Give each test two columns, titled like 'T4 - normal' and 'T4 - abnormal'.",
            option="layout",
        )
    pairs, classes = found
    used = [column for pair in pairs.values() for column in pair]
    first = sheet.columns[0]
    if not reading.layout and (rivals := _rivals(sheet, pairs)):
        raise InputError(
            f"The classes could be in {rivals[0].name!r}, or in the titles: {listing(classes)}.",
            "Say which with --truth or --layout grouped.",
            option="layout",
        )
    beside = first not in used and not headings.is_identifier(first.name)
    if beside and not reading.layout and all(column.is_whole for column in used):
        raise InputError(
            f"The whole numbers beside {first.name!r} could be ratings, or counts of cases.",
            "Say which with --layout grouped or --layout counts.",
            option="layout",
        )
    positive, labels = values.two_classes(classes, reading)
    tests = list(pairs)
    tests = [tests[i] for i in positions(reading.scores or tests, tests, "test", "scores")]
    notes: list[Note] = []
    if unused := [column.name for column in sheet.columns if column not in used]:
        notes.append(Note("unused-columns", f"Columns not used: {listing(unused, 20)}."))
    rated = {c: values.ratings(sheet, c, reading, notes) for test in tests for c in pairs[test]}
    notes += check_summaries(sheet, rated)
    blocks, truths, missing = [], [], []
    for truth, side in enumerate([1 - positive, positive]):
        columns = [pairs[test][side] for test in tests]
        # The blanks below a column's last entry only pad it to the length of the others.
        ends = [int(np.flatnonzero(~column.blank).max(initial=-1)) + 1 for column in columns]
        ends = [max(ends)] * len(ends) if reading.paired else ends
        starts = np.zeros(len(ends), int) if reading.paired else np.cumsum([0, *ends[:-1]])
        check_study(len(tests), 1, 2 * (size := int(starts[-1]) + ends[-1]))
        block = np.full((len(tests), size), np.nan)
        for row, column, start, end in zip(block, columns, starts, ends, strict=True):
            row[start : start + end] = ratings = rated[column][:end]
            missing += [float(truth)] * int(np.isnan(ratings).sum())
        blocks.append(block)
        truths.append(np.full(size, float(truth)))
    if len(tests) > 1 and not reading.paired:
        message = "Each test of this grouped sheet is taken to have cases of its own. "
        notes.append(Note("unpaired", message + "If a row is one case in all, give --paired."))
    study = Study(np.concatenate(truths), np.hstack(blocks)[:, None], tuple(tests), labels=labels)
    return Draft(study, len(sheet), np.array(missing), notes)
