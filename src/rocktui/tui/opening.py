"""A file as far as it could be understood. This is the work of the thread that reads."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from rocktui import formats
from rocktui.engine.arrays import Array, Progress
from rocktui.engine.availability import availability
from rocktui.engine.errors import InputError
from rocktui.engine.estimates_table import analyze_estimates
from rocktui.engine.reading import Reading
from rocktui.engine.result import Result
from rocktui.engine.settings import Settings
from rocktui.engine.study import Source, Study
from rocktui.engine.summary import inspect

_BY_TREATMENT = ("smaller", "larger", "only_treatments")
SELECTION = (*_BY_TREATMENT, "only_readers")
"""The reading options that pick from a study, and do not say how to make it."""


def _is(name: str, other: str) -> bool:
    return name.strip().casefold() == other.strip().casefold()


def among(name: str, given: tuple[str, ...], names: tuple[str, ...]) -> bool:
    """Whether an option's values mean this one of `names`, as the engine reads them."""
    return any(each == name or (each not in names and _is(each, name)) for each in given)


@dataclass(frozen=True, eq=False)
class Opened:
    path: str | None
    reading: Reading
    loaded: formats.Loaded | None = None
    preview: formats.Preview | None = None
    treatments: tuple[str, ...] = ()
    readers: tuple[str, ...] = ()
    """All that the file holds, selected or not."""
    stated_smaller: frozenset[str] = field(default_factory=frozenset)
    """The treatments in which the file itself says that smaller means positive."""
    study: Study | None = None
    summary: Result | None = None
    estimates: dict[str, Array] | None = None
    """In place of a study, a table of estimates and their covariances."""
    error: InputError | None = None

    @property
    def usable(self) -> bool:
        return self.study is not None or self.estimates is not None

    @property
    def source(self) -> Source:
        if self.study:
            return self.study.source
        return Source(
            self.path or "", self.loaded.sha256 if self.loaded else "", reading=self.reading
        )

    @property
    def areas(self) -> dict[str, float]:
        """Each selected treatment's empirical area, as a mean over its readers."""
        rows = self.summary.tables["directions"].rows() if self.summary else ()
        return {row["treatment"]: row["auc"] for row in rows}

    @property
    def marked(self) -> bool:
        """Whether the ratings are of marks, which cannot be reversed."""
        return self.study is not None and self.study.marks is not None

    @property
    def below_chance(self) -> list[str]:
        return [name for name, area in self.areas.items() if area < 0.5 and not self.marked]

    def is_smaller(self, treatment: str, reading: Reading) -> bool:
        if among(treatment, reading.larger, self.treatments):
            return False
        return treatment in self.stated_smaller or among(
            treatment, reading.smaller, self.treatments
        )

    def reversed(self, treatment: str, reading: Reading) -> Reading:
        """The options with this treatment's direction turned round, in as few words as will do."""
        wanted = not self.is_smaller(treatment, reading)
        lists = {
            option: [
                n for n in getattr(reading, option) if not among(treatment, (n,), self.treatments)
            ]
            for option in ("smaller", "larger")
        }
        if wanted != (treatment in self.stated_smaller):
            lists["smaller" if wanted else "larger"].append(treatment)
        return Reading.of(reading, **lists)


def _unselected(reading: Reading) -> Reading:
    return Reading.of(reading, **dict.fromkeys(SELECTION))


def _pruned(now: Opened, before: Opened) -> Reading:
    """Without the names of treatments and readers that a change of columns has done away with."""
    kept = {}
    for option in SELECTION:
        kind = "treatments" if option in _BY_TREATMENT else "readers"
        gone = set(getattr(before, kind)) - set(getattr(now, kind))
        kept[option] = [name for name in getattr(now.reading, option) if name not in gone]
    return Reading.of(now.reading, **kept)


def _holds_estimates(preview: formats.Preview | None) -> bool:
    names = {column.name.strip().casefold() for column in preview.columns} if preview else set()
    return {"reader", "treatment", "estimate"} <= names and "truth" not in names


def open_file(
    path: str | None, reading: Reading, before: Opened | None, progress: Progress
) -> Opened:
    """With `before`, the same file under other options, the file is not read again."""
    now = Opened(path, reading)
    if path is None:
        return now
    try:
        loaded = (before and before.loaded) or formats.load(path, reading)
        now = replace(now, loaded=loaded)
        progress("Reading", 0)
        plain, whole = _unselected(reading), None
        if before and before.treatments and _unselected(before.reading) == plain:
            now = replace(before, reading=reading, study=None, summary=None, error=None)
        else:
            now = replace(now, preview=loaded.preview(plain))
            if _holds_estimates(now.preview) and reading.truth is None:
                loaded.reading = plain
                analyze_estimates(columns := loaded.columns())
                return replace(now, estimates=columns)
            progress("Reading", 0)
            whole = loaded.study(plain)
            names = {"treatments": whole.treatments, "readers": whole.readers}
            now = replace(now, stated_smaller=whole.smaller, **names)  # type: ignore[arg-type]
            now = replace(now, reading=_pruned(now, before)) if before else now
        study = whole if whole and now.reading == plain else loaded.study(now.reading)
        progress("Summing up", 0)
        summary = inspect(study)
        with suppress(InputError):
            availability(study, Settings())  # It keeps the design, which the next steps ask about.
        return replace(now, study=study, summary=summary)
    except InputError as error:
        return replace(now, error=error)
