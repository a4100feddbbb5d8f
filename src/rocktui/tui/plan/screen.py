"""Sample size and power: a form on the left, and what it comes to on the right."""

from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from rocktui.engine.errors import InputError
from rocktui.engine.planning.plans import CONJECTURES, Plan, ReaderPlan, SimulatedPlan
from rocktui.engine.planning.size import size
from rocktui.engine.result import Result
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study
from rocktui.tui import keys
from rocktui.tui.plan.choices import CONJECTURED, PlanForm, starting_plans
from rocktui.tui.plan.outcome import Outcome
from rocktui.tui.widgets.bars import NameBar
from rocktui.tui.widgets.dialogs import Picker
from rocktui.tui.widgets.exports import Export, in_formats, offer, result_exports
from rocktui.tui.widgets.menu import RADIO, Item
from rocktui.tui.widgets.page import Page
from rocktui.tui.widgets.paths import Browser

_STUDY_FILES = {".csv": "CSV", ".lrc": "LABMRMC", ".imrmc": "iMRMC", ".rockit": "ROCKIT"}
_SOURCE_HELP = "Take the variance components from the open study, a pilot file or conjectures."


def _name(study: Study) -> str:
    return Path(study.source.name).name or "the open study"


class PlanScreen(Page):
    """`study`, if it compares treatments over readers, is the pilot, analysed with `settings`."""

    BINDINGS = keys.PLAN
    AUTO_FOCUS = "PlanForm"
    help = (
        "Formula plans are worked out as you type. A simulation runs when you press Enter. "
        "Set Versus to compare two curves, and Positives or Cases to get the power of a given size."
    )

    def __init__(self, study: Study | None = None, settings: Settings | None = None) -> None:
        super().__init__()
        self.study = study
        self.pilot = study if study and min(study.ratings.shape[:2]) > 1 else None
        self.plans = starting_plans(settings or Settings(), bool(self.pilot))
        self.kind = "Readers" if self.pilot else "AUC"
        self.bar = NameBar(self.action_kind)
        self.form = PlanForm("Plan", self.plans[self.kind], self._changed)
        self.outcome = Outcome()

    def body(self) -> ComposeResult:
        yield Horizontal(Static("Plan", id="file"), self.bar, id="head")
        yield Horizontal(self.form, self.outcome, id="plan")

    def on_mount(self) -> None:
        self.action_kind(list(self.plans).index(self.kind))

    @property
    def plan(self) -> Plan:
        return self.plans[self.kind]

    @property
    def source(self) -> str:
        return self.pilot.source.name if self.pilot else ""

    @property
    def methods(self) -> list[str]:
        return list(self.outcome.result.methods) if self.outcome.result else []

    def action_kind(self, number: int) -> None:
        self.kind = list(self.plans)[number]
        self.bar.show([f"{i} {title}" for i, title in enumerate(self.plans, 1)], number)
        origin = _name(self.pilot) if self.pilot else "conjectures"
        self.form.origin = Item("From", origin, _SOURCE_HELP, act=self._choose_source)
        self.form.has_pilot = bool(self.pilot)
        self.form.update(self.plan)
        self.form.action_end(-1)
        self.set_focus(self.form)
        self.outcome.say("")
        self._changed(self.plan)
        self.refresh_bindings()

    def _changed(self, plan: Plan) -> None:
        self.plans[self.kind] = plan
        if isinstance(plan, SimulatedPlan):
            self.job.cancel()
            self.outcome.say(
                f"Enter simulates and analyses {plan.trials:,} studies at each size. "
                "w writes one such study to a file."
            )
        else:
            self.action_run()

    def action_run(self) -> None:
        plan, pilot = self.plan, self.pilot if isinstance(self.plan, ReaderPlan) else None
        # A formula's answer follows at once, so its old one may stay that long without flicker.
        if pilot or isinstance(plan, SimulatedPlan):
            self.outcome.say("Working…")
        self.job.start(
            "Planning",
            lambda progress: size(plan, pilot=pilot, progress=progress),
            self._show,
            self._failed,
            cancelled=partial(self.outcome.say, "Cancelled. Enter starts again."),
        )

    async def _show(self, result: Result) -> None:
        await self.outcome.show(result)
        self.refresh_bindings()

    def _failed(self, error: InputError) -> None:
        self.outcome.say(str(error), error=True)

    async def action_turn(self, by: int) -> None:
        await self.outcome.tabs.action_turn(by)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "write": isinstance(self.plan, SimulatedPlan),
            "open": isinstance(self.plan, ReaderPlan),
            "turn": self.outcome.result is not None,
        }
        return applies.get(action, True) and super().check_action(action, parameters)

    def _choose_source(self) -> None:
        studies = [each for each in dict.fromkeys([self.study, self.pilot]) if each]
        items = [
            Item(
                _name(each) if each else "Conjectures",
                mark=RADIO[each is self.pilot],
                act=partial(self._use, each),
            )
            for each in [*studies, None]
        ]
        items.append(Item("A pilot file…", mark=RADIO[False], act=self.action_open))
        self.app.push_screen(Picker("Variance components from", items))

    def _use(self, pilot: Study | None) -> None:
        if pilot is not self.pilot:
            # The index and model of one pilot need not apply to another.
            plan = self.plans["Readers"]
            stale = dict.fromkeys([*CONJECTURES, "interaction", "indices", "model", "uncertainty"])
            self.plans["Readers"] = ReaderPlan.of(
                **vars(plan) | stale | ({} if pilot else CONJECTURED)
            )
        self.pilot = pilot
        self.action_kind(list(self.plans).index("Readers"))

    def action_open(self) -> None:
        def read(path: str) -> Study:
            from rocktui import formats

            return formats.read(path)

        def failed(error: InputError) -> None:
            elsewhere = " To set that, open the file on the Input screen and plan from there."
            self.outcome.say(str(error) + elsewhere * bool(error.option), error=True)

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

        return in_formats("A simulated study", "simulated", _STUDY_FILES, save)

    def action_write(self) -> None:
        offer(self._saving, self._study_exports(), self.study.source.name if self.study else "")

    def exports(self) -> list[Export]:
        result = self.outcome.result
        return (result_exports("Plan", result) if result else []) + self._study_exports()
