"""Sample size and power: a form on the left, and what it comes to on the right."""

from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from rocktui.engine.errors import InputError
from rocktui.engine.planning.plans import Plan, ReaderPlan, SimulatedPlan
from rocktui.engine.planning.size import size
from rocktui.engine.result import Result
from rocktui.engine.study import Study
from rocktui.report.command import command_line
from rocktui.tui import keys
from rocktui.tui.plan.form import PlanForm
from rocktui.tui.plan.outcome import Outcome
from rocktui.tui.plan.plans import Plans
from rocktui.tui.widgets.bars import NameBar
from rocktui.tui.widgets.dialogs import Picker
from rocktui.tui.widgets.exports import STUDIES, Export, in_formats, result_exports
from rocktui.tui.widgets.menu import RADIO, Item
from rocktui.tui.widgets.page import Page
from rocktui.tui.widgets.paths import Browser

_SOURCE_HELP = "Take the variance components from the open study, a pilot file or conjectures."


def _name(study: Study) -> str:
    return Path(study.source.name).name or "the open study"


class PlanScreen(Page):
    BINDINGS = keys.PLAN
    AUTO_FOCUS = "PlanForm"
    help = (
        "Formula plans are worked out as you type. A simulation runs when you press Enter. "
        "Set Versus to compare two curves, and Positives or Cases to get the power of a given "
        "size. y copies the command that gives the same plan."
    )

    def __init__(self, plans: Plans) -> None:
        super().__init__()
        self.plans = plans
        self.bar = NameBar(self.action_kind)
        self.form = PlanForm("Plan", plans.plan, self._changed)
        self.outcome = Outcome()

    def body(self) -> ComposeResult:
        yield Horizontal(Static("Plan", id="file"), self.bar, id="head")
        yield Horizontal(self.form, self.outcome, id="plan")

    async def on_mount(self) -> None:
        await self._turn()

    @property
    def plan(self) -> Plan:
        return self.plans.plan

    def sources(self) -> list[str]:
        return [each.source.name for each in (self.plans.study, self.plans.pilot) if each]

    @property
    def methods(self) -> list[str]:
        return list(self.outcome.result.methods) if self.outcome.result else []

    async def action_kind(self, number: int) -> None:
        self.plans.kind = list(self.plans.by_kind)[number]
        await self._turn()

    async def _turn(self) -> None:
        kinds, pilot = list(self.plans.by_kind), self.plans.pilot
        self.job.cancel()
        self.bar.show([f"{i} {k}" for i, k in enumerate(kinds, 1)], kinds.index(self.plans.kind))
        origin = _name(pilot) if pilot else "conjectures"
        self.form.origin = Item("From", origin, _SOURCE_HELP, act=self._choose_source)
        self.form.has_pilot = bool(pilot)
        self.form.update(self.plan)
        self.form.action_end(-1)
        self.set_focus(self.form)
        if answer := self.plans.answers.get(self.plans.kind):
            await self._show(answer)
        else:
            self._say("")
            self._changed(self.plan)

    def _changed(self, plan: Plan) -> None:
        self.plans.change(plan)
        if isinstance(plan, SimulatedPlan):
            self.job.cancel()
            self._say(
                f"Enter simulates and analyses {plan.trials:,} studies at each size. "
                "w writes one such study to a file."
            )
        else:
            self.action_run()

    def action_run(self) -> None:
        plan = self.plan
        pilot = self.plans.pilot if isinstance(plan, ReaderPlan) else None
        # A formula's answer follows at once, so its old one may stay that long without flicker.
        if pilot or isinstance(plan, SimulatedPlan):
            self._say("Working…")
        self.job.start(
            "Planning",
            lambda progress: size(plan, pilot=pilot, progress=progress),
            self._show,
            self._failed,
            cancelled=partial(self._say, "Cancelled. Enter starts again."),
        )

    async def _show(self, result: Result) -> None:
        self.plans.answers[self.plans.kind] = result
        await self.outcome.show(result)
        self.refresh_bindings()

    def _say(self, words: str, *, error: bool = False) -> None:
        self.outcome.say(words, error=error)
        self.refresh_bindings()

    def _failed(self, error: InputError) -> None:
        self._say(str(error), error=True)

    async def action_turn(self, by: int) -> None:
        await self.outcome.tabs.action_turn(by)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "write": isinstance(self.plan, SimulatedPlan),
            "open": isinstance(self.plan, ReaderPlan),
            "run": self.outcome.result is None and not self.job.running,
            "copy": self.outcome.result is not None,
            "turn": self.outcome.result is not None,
        }
        return applies.get(action, True) and super().check_action(action, parameters)

    def _choose_source(self) -> None:
        study, pilot = self.plans.study, self.plans.pilot
        items = [
            Item(
                _name(each) if each else "Conjectures",
                mark=RADIO[each is pilot],
                act=partial(self._use, each),
            )
            for each in [*filter(None, dict.fromkeys([study, pilot])), None]
        ]
        items.append(Item("A pilot file…", mark=RADIO[False], act=self.action_open))
        self.app.push_screen(Picker("Variance components from", items))

    async def _use(self, pilot: Study | None) -> None:
        if pilot is not self.plans.pilot:
            self.plans.use(pilot)
            await self._turn()

    def action_open(self) -> None:
        def read(path: str) -> Study:
            from rocktui import formats

            return formats.read(path)

        def failed(error: InputError) -> None:
            elsewhere = " To set that, open the file at step 1 and plan from there."
            self._say(str(error) + elsewhere * bool(error.option), error=True)

        def chosen(path: str) -> None:
            self.job.start("Reading the pilot", lambda _: read(path), self._use, failed)

        self.app.push_screen(Browser(chosen))

    def _study_exports(self) -> list[Export]:
        plan = self.plan
        if not isinstance(plan, SimulatedPlan):
            return []

        def save(path: Path, force: bool) -> None:
            from rocktui import formats
            from rocktui.engine.planning.simulate import simulate

            formats.write(simulate(plan.scenario()), path, force=force)

        return in_formats("A simulated study", "simulated", STUDIES, save)

    def action_write(self) -> None:
        self.export(self._study_exports())

    def copied(self) -> str:
        return command_line(self.outcome.result) if self.outcome.result else ""

    def exports(self) -> list[Export]:
        result = self.outcome.result
        return (result_exports("Plan", result) if result else []) + self._study_exports()
