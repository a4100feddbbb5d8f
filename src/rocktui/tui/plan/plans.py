"""A plan of each kind, and its answer. They outlast the Plan screen. Nothing here draws."""

from typing import Any

from rocktui.engine.planning.plans import (
    CONJECTURES,
    AucPlan,
    PartialAreaPlan,
    Plan,
    ReaderPlan,
    SensitivityPlan,
    SimulatedPlan,
)
from rocktui.engine.result import Result
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study

OF_TEST = ["margin", "fixed"]
OF_PILOT = ["model", "indices", "uncertainty", "categories", "missing", "unverified", "horizons"]
_CONJECTURED = {"auc": 0.85, "interaction": 0.0002, "r1": 0.4}


class Plans:
    def __init__(self) -> None:
        self.by_kind: dict[str, Plan] = {
            "AUC": AucPlan(auc=0.7),
            "Partial area": PartialAreaPlan(pauc=0.1),
            "Sensitivity": SensitivityPlan(sensitivity=0.8, null=0.65),
            "Readers": ReaderPlan.of(effect=0.05, reader_count=8, **_CONJECTURED),
            "Simulation": SimulatedPlan(aucs=(0.85, 0.75), scales=(0.5, 1, 2), trials=500),
        }
        self.answers: dict[str, Result] = {}
        self.kind = "AUC"
        self.study: Study | None = None
        self.settings = Settings()
        """What is open on the other screens."""
        self.pilot: Study | None = None

    @property
    def plan(self) -> Plan:
        return self.by_kind[self.kind]

    def change(self, plan: Plan) -> None:
        self.by_kind[self.kind] = plan
        self.answers.pop(self.kind, None)

    def take(self, study: Study | None, settings: Settings) -> None:
        """A newly opened study becomes the pilot if it compares treatments over readers."""
        following = self.pilot is not None and self.pilot is self.study
        changed = study is not self.study or (following and settings != self.settings)
        self.study, self.settings = study, settings
        if changed and study and min(study.ratings.shape[:2]) > 1:
            self.kind = "Readers"
            self.use(study)
        elif changed and following:
            self.use(None)

    def use(self, pilot: Study | None) -> None:
        """The reader plan keeps its goal, and takes its variances from `pilot`."""
        self.pilot = pilot
        # The index and model of one pilot need not apply to another.
        changes: dict[str, Any] = dict.fromkeys([*CONJECTURES, "interaction", *OF_PILOT])
        if pilot is None:
            changes |= _CONJECTURED
        elif pilot is self.study:
            analysis = vars(self.settings) | {"indices": self.settings.indices[:1]}
            changes |= {name: analysis[name] for name in [*OF_PILOT, "level", "replicates", "seed"]}
            usual = vars(Settings())
            changes |= {name: analysis[name] for name in OF_TEST if analysis[name] != usual[name]}
        self.by_kind["Readers"] = ReaderPlan.of(**vars(self.by_kind["Readers"]) | changes)
        self.answers.pop("Readers", None)
