"""A table as it was found, with the place of every cell and what was assumed to get it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rocktui.engine.arrays import Array, Floats, Ints
from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import headings, numerals
from rocktui.engine.frames.column import Column, Labels, fold, strings
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note
from rocktui.engine.study import positions


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: Sequence[Column]
    lines: Ints
    """(rows,) each row's number in the source."""
    unit: str = "row"
    """What stands before that number in a message."""
    title: str = ""
    unnamed: frozenset[str] = frozenset()
    """The columns that a header left blank."""
    short: Mapping[str, int] = field(default_factory=dict)
    """For a column that some line stops short of, the first such line."""
    skipped: tuple[tuple[str, int], ...] = ()
    """The rows below the header that are not data, counted by reason."""
    notes: tuple[Note, ...] = ()
    decimal: str = ""
    """The decimal mark, if the user gave it."""
    usual_mark: str = ""
    """The decimal mark that the container implies."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def take(self, rows: Array | slice) -> "Sheet":
        return replace(self, columns=[c.take(rows) for c in self.columns], lines=self.lines[rows])

    def under(self, reading: Reading) -> "Sheet":
        """The sheet under the options that come before any layout."""
        ignored = [self.find(name, "ignore") for name in reading.ignore]
        columns = [column for column in self.columns if column not in ignored]
        if not columns:
            raise InputError(
                "Every column is ignored.", "Keep the truth and a rating.", option="ignore"
            )
        if reading.missing_values:
            columns = [column.without(reading.missing_values) for column in columns]
        mark = {"point": ".", "comma": ",", None: ""}[reading.decimal]
        return replace(self, columns=columns, decimal=mark)

    def decimal_notes(self) -> list[Note]:
        assumed = not self.decimal and any(column.mark == "," for column in self.columns)
        return [Note("decimal-comma", "Commas in numbers are read as decimal marks.")] * assumed

    def find(self, name: str, option: str) -> Column:
        """The column that an option names."""
        alike = [column for column in self.columns if fold(column.name) == fold(name)]
        if len(alike) == 1:
            return alike[0]
        return self.columns[positions([name], self.names, "column", option)[0]]

    def named(self, *names: str) -> Column | None:
        """The first column with one of these squashed names."""
        return next((c for c in self.columns if headings.squash(c.name) in names), None)

    def place(self, row: int | np.integer, column: Column | None = None) -> str:
        return f"{self.unit} {self.lines[row]}" + (f", column {column.name!r}" if column else "")

    def refuse(
        self, wrong: Array, column: Column, problem: str, remedy: str, option: str = ""
    ) -> None:
        """Raise at the first `wrong` row, if any. `{}` in `problem` stands for the cell's text."""
        if wrong.any():
            row = int(wrong.argmax())
            text = listing([column.text(row)])
            place = self.place(row, column)
            raise InputError(problem.replace("{}", text, 1), remedy, place=place, option=option)

    def filled(self, column: Column, what: str) -> Labels:
        """The names in a column that no row may leave blank."""
        self.refuse(column.blank, column, f"The {what} is blank.", "Fill it in on every row.")
        return column.names

    def numbers(self, column: Column, remedy: str = "", option: str = "missing_values") -> Floats:
        """The column's numbers, NaN where missing. Other text is an error."""
        words = column.words
        if not len(words):
            return column.plain
        known = words[~numerals.missing(words)]
        if all(word.endswith("%") for word in known) and np.isnan(column.plain).all():
            words = strings(word[:-1].strip() if word.endswith("%") else word for word in words)
        mark = self._mark(column, words)
        values = column.spread(numerals.values(words, mark), column.plain)
        if (wrong := np.isnan(values) & ~column.missing).any():
            if numerals.is_number(text := column.text(int(wrong.argmax()))):
                remedy, option = f"The decimal mark is {mark!r} here: use one only.", "decimal"
            elif text.startswith(("<", ">", "≤", "≥")):
                # To call these missing would drop the very cases at one end of the scale.
                remedy = "For results beyond a limit, write one number beyond all the others."
                option = ""
            remedy = remedy or "Correct it, or give it to --missing-value if it means missing."
            self.refuse(wrong, column, "{} is not a number.", remedy, option)
        return values

    def _mark(self, column: Column, words: Array) -> str:
        """The column's decimal mark. Where 1,234 or 1.234 could be read two ways, ask."""
        if self.decimal:
            return self.decimal
        holding = {mark: numerals.holding(words, mark) for mark in ".,"}
        if not (holding[","].any() or (holding["."].any() and self.usual_mark != ".")):
            return "."
        marked = holding["."] | holding[","]
        mark = column.mark or numerals.proven(words[marked])
        elsewhere = "" if mark else "".join({other.mark for other in self.columns})
        mark = mark or (elsewhere if len(elsewhere) == 1 else "")
        if not mark and not holding[","].any() and (marked | numerals.missing(words)).all():
            return "."  # Every number is like 1.234, so the order is the same either way.
        grouped = holding["," if mark == "." else "."] if mark else marked
        readings = [numerals.marks_of(word) for word in words[grouped]]
        if mark not in readings:  # Nothing like 1,234.5 shows that thousands are grouped here.
            grouped[grouped] = [len(marks) == 2 for marks in readings]
            self.refuse(
                column.spread(grouped, np.zeros(len(column), bool)),
                column,
                "{} could have a decimal mark or a thousands separator.",
                "Say which is the decimal mark with --decimal point or --decimal comma.",
                "decimal",
            )
        return mark or "."
