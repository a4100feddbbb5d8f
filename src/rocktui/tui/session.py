"""What the user has opened and chosen, and the runs that came of it. Nothing here draws."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from rocktui.engine import estimates_table
from rocktui.engine.analysis import analyze
from rocktui.engine.arrays import Progress
from rocktui.engine.availability import availability, resolve
from rocktui.engine.errors import InputError
from rocktui.engine.result import Result
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study
from rocktui.report.charts import charts_of
from rocktui.report.command import command_for
from rocktui.report.geometry import scales
from rocktui.tui.opening import Opened

MAX_RUNS = 12
Reasons = dict[str, dict[str, str]]

_DECLARED = {each.name: each for each in Settings.declared()}
# Between them, these make every option apply that the data allow at all.
_PROBES = (Settings(), Settings(model="binormal", uncertainty="bootstrap"))


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    opened: Opened
    settings: Settings
    command: str
    result: Result


def _applicable(study: Study, wanted: Settings) -> tuple[Settings, dict[str, str], list[str]]:
    """The wanted settings less what does not apply, and each index's method.

    Last come notes on what was set aside, and on any choice that has yet to be made.
    """
    settings = wanted
    aside: list[str] = []
    while True:
        try:
            return settings, resolve(study, settings), aside
        except InputError as error:
            name = error.option
            if name not in _DECLARED or getattr(settings, name) == _DECLARED[name].default:
                return settings, {}, [*aside, str(error)]
            aside.append(f"Set aside: {error.problem}")
            value = _DECLARED[name].default
            if name == "indices":
                value = tuple(each for each in settings.indices if _usable(study, settings, each))
                value = () if value == settings.indices else value
            settings = replace(settings, **{name: value})


def _usable(study: Study, settings: Settings, index: str) -> bool:
    try:
        resolve(study, replace(settings, indices=(index,)))
    except InputError as error:
        return error.option != "indices"
    return True


class Session:
    """`wanted` holds every choice made. `settings` holds those that apply to this study and model,
    so that a choice comes back when what ruled it out is undone.
    """

    def __init__(self, opened: Opened, wanted: Settings) -> None:
        self.wanted = wanted
        self.runs: list[Run] = []
        self._count = 0
        self.opened = opened

    def take(self, opened: Opened) -> None:
        if opened.path != self.opened.path and self.opened.path is not None:
            # These name things in the last file, or state facts about it.
            specific = ("standalone", "contrasts", "unverified", "horizons", "penalties")
            self.wanted = replace(self.wanted, **dict.fromkeys(specific))  # type: ignore[arg-type]
        self.opened, self.reading = opened, opened.reading
        self._possible = [availability(opened.study, each) for each in _PROBES if opened.study]
        self.choose()

    def choose(self, **changes: Any) -> None:
        self.wanted = Settings.of(self.wanted, **changes)
        self.reasons: Reasons = {}
        if study := self.opened.study:
            self.settings, self.methods, self.set_aside = _applicable(study, self.wanted)
            self.reasons = availability(study, self.settings)
        else:
            kept = {name: getattr(self.wanted, name) for name in estimates_table.OPTIONS}
            self.settings, self.methods, self.set_aside = Settings(**kept), {}, []

    def relevant(self, option: str, value: str | None = None) -> bool:
        """Whether these data call for an option, or a value of it, under any other choices."""
        if self.opened.study is None:
            return option in estimates_table.OPTIONS
        default = _DECLARED[option].default
        if option not in self.reasons or (
            value is None and getattr(self.settings, option) != default
        ):
            return True
        return any(
            not reason
            for reasons in [self.reasons, *self._possible]
            for each, reason in reasons[option].items()
            if (each != default if value is None else each == value)
        )

    def command(self) -> str:
        command = "analyze" if self.opened.study else "analyze-estimates"
        return command_for(command, self.opened.source, self.settings)

    @property
    def run(self) -> Run | None:
        """The run of exactly this content, read this way, with these settings, if there is one."""
        now = (self.opened.source.sha256, self.command())
        found = (run for run in self.runs if (run.opened.source.sha256, run.command) == now)
        return next(found, None) if self.opened.usable else None

    def analysis(self) -> Callable[[Progress], Run]:
        """The work for a thread. It holds the choices as they are now."""
        opened, settings, command = self.opened, self.settings, self.command()
        name = f"#{self._count + 1} {settings.model}"

        def work(progress: Progress) -> Run:
            if opened.study:
                result = analyze(opened.study, settings, progress=progress)
            else:
                result = estimates_table.analyze_estimates(opened.estimates or {}, settings)
                result = replace(result, source=opened.source)
            # Tracing the curves takes time too, and the report layer keeps what it has traced.
            for make in list(charts_of(result).values())[:1]:
                scales(make())
            return Run(name, opened, settings, command, result)

        return work

    def keep(self, run: Run) -> None:
        self._count += 1
        self.runs = [*self.runs, run][-MAX_RUNS:]
