"""The form of a plan, and which of its options apply."""

from collections.abc import Iterable
from typing import Any

from rocktui.engine.planning.plans import (
    CONJECTURES,
    CurvePlan,
    Plan,
    ReaderPlan,
    SimulatedPlan,
)
from rocktui.engine.planning.scenario import Scenario
from rocktui.engine.settings import Settings
from rocktui.tui.plan.plans import OF_PILOT, OF_TEST
from rocktui.tui.widgets.form import Form
from rocktui.tui.widgets.menu import Item

_ANALYSIS = [each.name for each in Settings.declared()]
_STUDY = [each.name for each in Scenario.declared() if each.name != "seed"]
# A simulated study has a plain truth, and `alpha` stands for the level.
_NOT_SIMULATED = ("unverified", "horizons", "penalties", "level", "seed")
_LABELS = {"auc": "AUC", "aucs": "AUC", "pauc": "Partial area", "fpf": "FPF", "mrmc": "MRMC"}
_LABELS |= {"positive_correlation": "… in positives", "interaction_variance": "Interaction"}
_LABELS |= {"from_fpf": "From FPF", "to_fpf": "To FPF", "r1": "r1", "r2": "r2", "r3": "r3"}


def _idle(plan: Plan) -> Iterable[tuple[bool, str, str]]:
    """A condition, the options that it leaves with no effect, and why."""
    if isinstance(plan, CurvePlan):
        one, pairing = plan.versus is None, "correlation positive_correlation"
        yield plan.unpaired, pairing, "The curves are unpaired."
        yield one, f"unpaired margin {pairing}", "It is for two curves: set Versus."
        yield not one, "null", "Two curves are tested against each other."
        yield bool(plan.width), "power null margin", "The goal is a width."
    if isinstance(plan, Scenario):
        readers = "reader_correlation cross_correlation reader_variance interaction_variance groups"
        yield plan.reader_count == 1, f"{readers} mrmc fixed standalone", "There is one reader."
        yield len(plan.aucs) == 1, "correlation cross_correlation", "There is one AUC."
        yield plan.design != "partly-paired", "shared", "The design is not partly paired."
    if isinstance(plan, CurvePlan | Scenario):
        yield plan.cluster_size == 1, "cluster_correlation mixed_clusters", "The cluster size is 1."


class PlanForm(Form[Plan]):
    """`origin` is the row that says where a reader plan's components come from."""

    origin = Item("")
    has_pilot = False

    def _sections(self) -> dict[str, list[str]]:
        plan = self.options
        own = [each.name for each in plan.declared() if each.name not in _ANALYSIS]
        if isinstance(plan, ReaderPlan):
            parts = ["interaction", *CONJECTURES]
            return {
                "Goal": [name for name in own if name not in parts] + OF_TEST,
                "Variance": ["interaction", *OF_PILOT] if self.has_pilot else parts,
            }
        if isinstance(plan, SimulatedPlan):
            return {
                "Study": _STUDY,
                "Simulation": [name for name in own if name not in _STUDY] + ["seed"],
                "Analysis": [name for name in _ANALYSIS if name not in _NOT_SIMULATED],
            }
        return {"": [each.name for each in plan.declared()]}

    def rows(self) -> Iterable[Item]:
        plan = self.options
        declared = {each.name: each for each in plan.declared()}
        self.labels = _LABELS
        self.reasons = {
            name: {"": why} for holds, names, why in _idle(plan) if holds for name in names.split()
        }
        self.assumed = dict.fromkeys(["reader_count", "cases"], "solve")
        if isinstance(plan, CurvePlan):
            self.assumed = {"positives": "solve", "null": "chance"}
        elif isinstance(plan, SimulatedPlan):
            self.assumed = {"null": "chance", "rating_scale": "continuous", "workers": "all cores"}
        if isinstance(plan, ReaderPlan | SimulatedPlan):
            self.assumed |= {"alpha": f"{plan.significance:g}"}
        for title, names in self._sections().items():
            yield from [Item(title, heading=True)] * bool(title)
            yield from [self.origin] * (title == "Variance")
            yield from (self.row(declared[name]) for name in names)

    def set(self, name: str, value: Any) -> None:
        """An option takes with it those that it rules out."""
        cleared = []
        if name == "versus":
            cleared = ["null"] if value is not None else ["margin", "unpaired"]
        elif name in ("auc", "error") and isinstance(self.options, ReaderPlan) and value:
            cleared = ["error", "pilot_cases"] if name == "auc" else ["auc"]
        plan = type(self.options).of(self.options, **dict.fromkeys(cleared) | {name: value})
        if plan != self.options:
            self.update(plan)
            self.changed(plan)
