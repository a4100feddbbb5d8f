"""Which column of a table plays which part: as the options say, or else as is beyond doubt."""

from functools import cached_property

import numpy as np

from rocktui.engine.arrays import Ints
from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames import headings, values
from rocktui.engine.frames.column import Column, fold
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note

SINGLE = ("truth", "reader", "treatment", "case", "count", "cluster", "located", "time", "subgroup")
"""The roles of one column each, named as their options."""
_MOST_WORDS = 20
_OTHER_LAYOUTS = (
    " If each class has a column of its own, give --layout grouped for ratings, or --layout counts "
    "for counts beside a first column of categories."
)


class Roles:
    """What cannot be settled is kept in `problem`, so that a screen can still show the rest."""

    def __init__(self, sheet: Sheet, reading: Reading) -> None:
        self.sheet, self.reading = sheet, reading
        self.one: dict[str, Column] = {
            role: sheet.find(name, role)
            for role in SINGLE
            if (name := getattr(reading, role)) is not None
        }
        self.scores = [sheet.find(name, "scores") for name in reading.scores]
        self.covariates = [sheet.find(name, "covariates") for name in reading.covariates]
        self.identifiers: list[Column] = []
        self.notes: list[Note] = []
        self.problem: InputError | None = None
        for step in [self._by_name, self._truth, self._identifiers, self._scores, self._check]:
            try:
                step()
            except InputError as error:
                self.problem = self.problem or error

    def by_column(self) -> dict[str, str]:
        """The role of each column that has one."""
        return (
            {column.name: "identifier" for column in self.identifiers}
            | {column.name: "covariate" for column in self.covariates}
            | {column.name: "score" for column in self.scores}
            | {column.name: role for role, column in reversed(self.one.items())}
        )

    @cached_property
    def curve(self) -> Ints:
        """(rows,) one number for each pair of treatment and reader."""
        curve = np.zeros(len(self.sheet), np.int64)
        for role in self.one.keys() & {"treatment", "reader"}:
            codes, names = self.one[role].names
            curve = curve * (len(names) + 1) + codes + 1
        return curve

    def repeats(self, codes: Ints) -> tuple[int, int] | None:
        """Two rows of one curve that share a code, if there are any."""
        rows = np.flatnonzero(codes >= 0)
        return first_repeat(rows, self.curve[rows] * (codes.max() + 1) + codes[rows])

    def _free(self) -> list[Column]:
        taken = self.by_column()
        return [column for column in self.sheet.columns if column.name not in taken]

    def _called(self, role: str, among: list[Column]) -> Column | None:
        found = [c for c in among if headings.means(c.name, role) and c.kind != "empty"]
        return min(found, key=lambda column: len(column.name), default=None)

    def _by_name(self) -> None:
        rating = self._called("rating", list(self.sheet.columns))
        for role in ("truth", "reader", "treatment", "count", "located"):
            # In a clinical table, a treatment is a therapy and a count is a marker.
            column = self._called(role, self._free())
            if column is None or role in self.one:
                continue
            imaging = "reader" in self.one or fold(column.name).startswith("modality")
            factor = role == "reader" or (role == "treatment" and imaging)
            if rating or role == "truth" or (factor and not self._is_wide()):
                self.one[role] = column

    def _is_wide(self) -> bool:
        """Each row is a case of its own, and no column is named as the ratings of a long table."""
        columns = list(self.sheet.columns)
        if self.one.keys() & {"reader", "treatment"} or self._called("category", columns):
            return False
        if self._called("reader", columns) and self._called("treatment", columns):
            return False
        named = [column for column in columns if headings.is_identifier(column.name)]
        return {len(column.labels.names) for column in named} == {len(self.sheet)}

    def _truth(self) -> None:
        if "truth" in self.one:
            return
        free, positive = self._free(), self.reading.positive
        free = [
            column
            for column in free
            if not (
                headings.means(column.name, "rating") or values.is_ordered(column, self.reading)
            )
        ]
        if self.reading.truth_scale != "binary":
            free = []
        few = {column: found for column in free if (found := column.few(_MOST_WORDS))}
        if positive is not None:
            holders = {c: f for c, f in few.items() if fold(positive) in map(fold, f.texts())}
            few = holders or few
        two = [column for column, found in few.items() if len(found.names) == 2]
        # A mistyped label must not hand the part to another column.
        nearly = [
            column
            for column, found in few.items()
            if 2 < len(found.names) <= 5
            and (column.kind == "text" or not two)
            and np.sort(found.counts())[-2:].sum() >= 0.9 * found.counts().sum()
        ]
        candidates = two + nearly or (list(few) if positive is not None and holders else [])
        if len(candidates) != 1:
            raise InputError(
                f"Any of {listing(c.name for c in candidates)} could be the truth."
                if candidates
                else f"None of the columns {listing(self.sheet.names)} is plainly the truth.",
                "Name its column with --truth." + ("" if candidates else _OTHER_LAYOUTS),
                option="truth",
            )
        self.one["truth"] = candidates[0]
        self.notes.append(Note("truth-column", f"{candidates[0].name!r} is taken as the truth."))

    def _identifiers(self) -> None:
        free = [column for column in self._free() if column.kind != "empty"]
        self.identifiers = [c for c in free if headings.is_identifier(c.name)]
        if not self.identifiers and "case" not in self.one:
            self.identifiers = [c for c in free if self._is_distinct_text(c)][:1]

    def _is_distinct_text(self, column: Column) -> bool:
        if column.kind != "text" or column.missing.any() or headings.means(column.name, "rating"):
            return False
        if values.is_ordered(column, self.reading):
            return False
        return self.repeats(column.labels.codes) is None

    def _is_row_number(self, column: Column) -> bool:
        """The index that R and pandas write, or a running number."""
        if column.name in self.sheet.unnamed:
            return True
        if not headings.means(column.name, "row") or column.kind != "numbers":
            return False
        codes, names = column.labels
        running = names.dtype.kind == "i" and len(names) == len(codes)
        return running and (fold(column.name) != "index" or np.ptp(names) == len(names) - 1)

    def _scores(self) -> None:
        if self.scores:
            return
        free = [
            column
            for column in self._free()
            if column.kind != "empty"
            and not (self._is_row_number(column) or headings.is_date(column.name))
            and not headings.means(column.name, "reader")
        ]
        rating = self._called("rating", free)
        if rating and self.one.keys() & {"reader", "treatment", "count", "located"}:
            free = [rating]
        if self.reading.truth_scale == "nominal" and "truth" in self.one:
            classes = set(map(fold, self.one["truth"].labels.texts()))
            free = [column for column in free if fold(column.name) in classes] or free
        self.scores = [
            column
            for column in free
            if column.kind == "numbers"
            or column is rating
            or values.is_ordered(column, self.reading)
        ] or [column for column in free if column.few(_MOST_WORDS)]
        for column in self.scores:
            if column.is_whole and (
                fold(column.name) == "n" or headings.means(column.name, "count")
            ):
                self._check_not_counts(column)
                message = f"{column.name!r} is taken as a test. If it counts cases, give --count."
                self.notes.append(Note("not-counts", message))
        if not self.scores:
            raise InputError(
                f"None of the columns {listing(self.sheet.names)} holds ratings.",
                "Name one with --score.",
                option="scores",
            )

    def _check_not_counts(self, column: Column) -> None:
        """One row for each class in each of a few categories is how counts are listed."""
        others = [score for score in self.scores if score is not column]
        if len(others) != 1 or "truth" not in self.one or self.identifiers:
            return
        found, rows = others[0].few(3 * len(self.sheet) // 4), len(self.sheet)
        if found and not self.repeats(2 * (found.codes + 1) + self.one["truth"].labels.codes):
            raise InputError(
                f"{column.name!r} could be a test, or the number of cases that each of the {rows} "
                "rows stands for.",
                "Name it with --count, or the tests with --score.",
                option="count",
            )

    def _check(self) -> None:
        truth = self.one.get("truth")
        if truth and self.reading.truth is None:
            twins = [c for c in self.sheet.columns if c.name in (truth.name, f"{truth.name} (2)")]
            codes = [values.in_order(c.labels).codes for c in twins if len(twins) > 1]
            if codes and (codes[0] != codes[1]).any():
                raise InputError(
                    f"Two columns are named {truth.name!r}, and they differ.",
                    "If tables stand side by side, choose one with --truth and --score.",
                    option="truth",
                )
        if "treatment" in self.one and len(self.scores) > 1:
            raise InputError(
                f"{self.one['treatment'].name!r} names the treatments, so only one of "
                f"{listing(column.name for column in self.scores)} can hold the ratings.",
                "Name it with --score, or leave out the treatments' column with --ignore.",
                option="scores",
            )
        parts = [(role, column) for role, column in self.one.items() if role in SINGLE[:5]]
        seen: dict[Column, str] = {}
        for role, column in parts + [("scores", column) for column in self.scores]:
            if column in seen:
                raise InputError(
                    f"{column.name!r} is given two parts: {seen[column]} and {role}.",
                    "Give each part its own column.",
                    option=role,
                )
            seen[column] = role
        # Distinct text may be a test's results, spelled oddly, so it is not passed over unseen.
        guessed = [c for c in self.identifiers if not headings.is_identifier(c.name)]
        long = self.one.keys() & {"reader", "treatment"}
        if unused := [column.name for column in self._free() + guessed * (not long)]:
            self.notes.append(Note("unused-columns", f"Columns not used: {listing(unused, 20)}."))


def first_repeat(rows: Ints, keys: Ints) -> tuple[int, int] | None:
    """The first of `rows` whose key came before, after the row where it did."""
    ordered = np.sort(keys)
    if (ordered[1:] != ordered[:-1]).all():
        return None
    _, first, key = np.unique(keys, return_index=True, return_inverse=True)
    again = np.argmax(first[key] != np.arange(len(keys)))
    return int(rows[first[key[again]]]), int(rows[again])
