"""The main screen: the four steps, and the work that leads from one to the next."""

import gc
from collections.abc import Awaitable, Callable
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.widgets import Static

from rocktui import examples
from rocktui.engine.errors import InputError
from rocktui.engine.reading import Reading
from rocktui.engine.settings import Settings
from rocktui.report.text import safe
from rocktui.tui import keys
from rocktui.tui.widgets.bars import NameBar
from rocktui.tui.widgets.dialogs import Reader
from rocktui.tui.widgets.menu import Item, Menu
from rocktui.tui.widgets.page import Page
from rocktui.tui.widgets.paths import Browser
from rocktui.tui.widgets.tabs import focus_within

if TYPE_CHECKING:
    from rocktui.engine.arrays import Progress
    from rocktui.tui.opening import Opened
    from rocktui.tui.plan import Plans
    from rocktui.tui.session import Run, Session
    from rocktui.tui.steps.step import Step

STEPS = ("Input", "Fitting", "Analysis", "Results")
INPUT, FITTING, ANALYSIS, RESULTS = range(4)


@cache
def _step_classes() -> "list[type[Step]]":
    """The steps bring the engine with them, so they are loaded after the first frame."""
    modules = [import_module(f"rocktui.tui.steps.{name.lower()}") for name in STEPS]
    # From here on, collections must be too short to delay a key: small, and not of the modules.
    gc.freeze()
    gc.set_threshold(5000)
    return [getattr(module, f"{name}Step") for module, name in zip(modules, STEPS, strict=True)]


class Workbench(Page):
    """`settled` is awaited whenever the reading of a file has ended, however it ended."""

    BINDINGS = keys.STEPS
    AUTO_FOCUS = ""
    session: "Session"

    def __init__(
        self,
        path: str | None,
        reading: Reading,
        settings: Settings,
        settled: Callable[[], Awaitable[None]],
    ) -> None:
        super().__init__()
        self._start, self._settled = (path, reading, settings), settled
        self.reading_file = True
        self.steps: dict[int, Step] = {}
        self.step = INPUT
        self._plans: Plans | None = None

    def body(self) -> ComposeResult:
        self.bar, self.file = NameBar(self.action_step), Static(id="file")
        self.stage = Container(id="stage")
        yield Horizontal(self.file, self.bar, id="head")
        yield self.stage

    def on_mount(self) -> None:
        self._title_by(self._start[0])
        self.bar.show([f"{i} {name}" for i, name in enumerate(STEPS, 1)], INPUT, (1, 2, 3))
        self.call_after_refresh(self._read, *self._start[:2], fresh=True)

    def _title_by(self, path: str | None) -> None:
        name = "standard input" if path == "-" else (path or "").rpartition("/")[2]
        self.file.update(Text.assemble(("rocktui", "bold"), "  ", safe(name)))

    def sources(self) -> list[str]:
        return [self.session.opened.path or ""]

    # Reading

    def _read(self, path: str | None, reading: Reading, *, fresh: bool) -> None:
        before = self.session.opened if self.steps else None

        def work(progress: "Progress") -> "Opened":
            from rocktui.tui.opening import open_file

            _step_classes()
            return open_file(path, reading, None if fresh else before, progress)

        def failed(error: InputError) -> Awaitable[None]:
            from rocktui.tui.opening import Opened

            return self._opened(Opened(path, reading, error=error))

        def cancelled() -> None:
            if before:
                self.app.call_next(self._opened, before)
            else:
                self.app.call_next(
                    failed, InputError("Reading was cancelled.", "R reads it again.")
                )

        self.reading_file = True
        if self.step in self.steps:
            self.steps[self.step].outdate()
        self.job.start(
            "Reading" if path else "Starting", work, self._opened, failed, cancelled=cancelled
        )

    async def _opened(self, opened: "Opened") -> None:
        from rocktui.tui.session import Session

        if not self.steps:
            self.session = Session(opened, self._start[2])
        self.session.take(opened)
        self.reading_file = False
        self._title_by(opened.path)
        await self.show(self.step if opened.usable else INPUT)
        await self._settled()

    def read_as(self, reading: Reading) -> None:
        """Make the study again from the table that is loaded."""
        self.session.reading = reading
        self._read(self.session.opened.path, reading, fresh=False)

    def open(self, path: str) -> None:
        """Options given for one file say nothing about the next, so they are not kept."""
        unused = self.session.opened.path is None
        self.step = INPUT
        self._read(path, self.session.reading if unused else Reading(), fresh=True)

    def examples(self) -> list[Item]:
        return [
            Item(name, examples.DESCRIPTIONS[name], act=partial(self.open, str(path)), assumed=True)
            for name, path in examples.paths().items()
        ]

    def action_open(self) -> None:
        self.app.push_screen(Browser(self.open, self.examples()))

    def action_reload(self) -> None:
        self._read(self.session.opened.path, self.session.reading, fresh=True)

    def action_reverse(self) -> None:
        opened = self.session.opened
        self.read_as(opened.reversed(opened.below_chance[0], self.session.reading))

    # Choosing

    def choose(self, **changes: Any) -> None:
        self.session.choose(**changes)
        self.app.call_next(self.show, self.step)

    def edit(self, settings: Settings) -> None:
        now = vars(self.session.settings)
        self.choose(**{name: value for name, value in vars(settings).items() if value != now[name]})

    def restore(self, run: "Run") -> None:
        self.session.opened, self.session.wanted = run.opened, run.settings
        self.app.call_next(self._opened, run.opened)

    # Moving between the steps

    async def show(self, step: int) -> None:
        session = self.session
        if step == FITTING and session.opened.study is None:
            step = ANALYSIS if self.step < FITTING else INPUT
        self.step = step
        if step != RESULTS and not self.reading_file:
            self.job.cancel()
        elif session.run is None and not self.job.running:
            self._compute()
        with self.app.batch_update():
            if step not in self.steps:
                made = _step_classes()[step](self)
                await self.stage.mount(made)
                self.steps[step] = made
            front = self.steps[step]
            front.display = True
            await front.sync()
            around = self.focused.ancestors_with_self if self.focused else []
            if front not in around or not all(each.display for each in around):
                focus_within(front)
            for other in self.steps.values():
                if other is not front and other.display:
                    other.leave()
                    other.display = False
        ready = [True, session.opened.study, session.opened.usable, session.run]
        self.bar.show(self.bar.names, step, [i for i, each in enumerate(ready) if not each])
        self.refresh_bindings()
        self.on_hinted()

    def _compute(self) -> None:
        async def done(run: "Run") -> None:
            self.session.keep(run)
            await self.show(RESULTS)

        async def failed(error: InputError) -> None:
            owners = [
                step for step in (INPUT, FITTING) if error.option in _step_classes()[step].OPTIONS
            ]
            await self.show(owners[0] if owners else ANALYSIS)
            if not self.steps[self.step].settle(error):
                self.app.push_screen(Reader("The analysis cannot go on", str(error)))

        def cancelled() -> None:
            if self.step == RESULTS:
                self.app.call_next(self.show, ANALYSIS)

        self.job.start("Computing", self.session.analysis(), done, failed, cancelled=cancelled)

    async def action_step(self, step: int) -> None:
        if self.reading_file:
            return
        error = self.session.opened.error
        if step == INPUT or self.session.opened.usable:
            await self.show(step)
        elif not (error and self.steps[INPUT].settle(error)):
            self.notify("There is no study yet. o opens a file.")

    async def action_forward(self) -> None:
        if self.session.opened.loaded is None and isinstance(self.focused, Menu):
            self.focused.action_act()
        else:
            await self.action_step(self.step + 1)

    async def leave(self) -> None:
        if self.steps and self.step > INPUT:
            await self.show(self.step - 1)

    def action_plan(self) -> None:
        from rocktui.tui.plan import Plans, PlanScreen

        self._plans = self._plans or Plans()
        self._plans.take(self.session.opened.study, self.session.settings)
        self.app.push_screen(PlanScreen(self._plans))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("forward", "step", "reverse", "open", "reload", "plan") and not self.steps:
            return False
        if action == "forward":
            return self.step < RESULTS
        if action == "reverse":
            return bool(self.session.opened.below_chance) and self.step in (INPUT, RESULTS)
        if action == "export" and not (self.steps and self.session.opened.usable):
            return False
        if action == "reload":
            return self.session.opened.path not in (None, "-")
        return super().check_action(action, parameters)
