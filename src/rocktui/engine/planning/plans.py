"""The options of each kind of plan: one class for each subcommand of `rocktui size`."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar

from rocktui.engine.errors import InputError
from rocktui.engine.options import Option, Options, option
from rocktui.engine.planning.scenario import Scenario
from rocktui.engine.settings import Settings

FEWEST_CASES = 4
MAX_CASES = 10_000_000
MAX_READERS = 1000
MAX_TRIALS = 1_000_000

CONJECTURES = ("auc", "ratio", "error", "pilot_cases", "r1", "r2", "r3")
"""The options of a reader plan that stand in for a pilot."""
VARIANCES = ("empirical", "obuchowski", "hanley-mcneil")


@dataclass(frozen=True)
class Plan(Options):
    kind: ClassVar[str]
    """The word after `rocktui size`."""

    @classmethod
    def declared(cls) -> list[Option]:
        """What sets this kind of plan apart comes first."""
        return sorted(super().declared(), key=lambda each: each.name not in cls.__annotations__)

    def between(self, name: str, low: float, high: float, *, ends: bool = True) -> None:
        """Refuse a number outside this range; an option that is not given passes."""
        value = getattr(self, name)
        inside = value is None or (low <= value <= high if ends else low < value < high)
        words = "from {:,.10g} to {:,.10g}" if ends else "between {:,.10g} and {:,.10g}"
        self.require(name, inside, f"Give a number {words.format(low, high)}.")

    def needs(self, name: str, remedy: str) -> None:
        if getattr(self, name) is None:
            flag = next(each.flag for each in self.declared() if each.name == name)
            raise InputError(f"The plan needs {flag}.", remedy, option=name)


@dataclass(frozen=True)
class CurvePlan(Plan):
    """One reader: one curve against a null value, or two curves against each other."""

    null: float | None = option(
        None, float, "One curve: the value to test against; chance by default.", "X"
    )
    versus: float | None = option(
        None, float, "Two curves: the value expected of the second treatment.", "X"
    )
    unpaired: bool = option(False, bool, "Two curves: each has its own cases.")
    correlation: float = option(
        0.5, float, "Paired curves: between the two ratings of a case, within its class.", "R"
    )
    positive_correlation: float | None = option(
        None, float, "The same for positive cases, if it differs.", "R"
    )
    margin: float | None = option(
        None, float, "Two curves: show that the first is no worse than the second by D.", "D"
    )
    power: float = option(0.8, float, "The power to reach.", "P")
    width: float | None = option(
        None, float, "Reach a confidence interval of this whole width, in place of a power.", "W"
    )
    positives: int | None = option(
        None, int, "Give the power of this many positive cases, in place of solving for them.", "N"
    )
    ratio: float = option(1.0, float, "Negative cases per positive case.", "K")
    alpha: float = option(0.05, float, "The significance level, split between two tails.", "A")
    one_sided: bool = option(False, bool, "Put all of the significance level in one tail.")
    slope: float = option(1.0, float, "The binormal b: the negatives' SD over the positives'.", "B")
    cluster_size: float = option(1.0, float, "The mean number of cases from a patient.", "M")
    cluster_correlation: float = option(
        0.3, float, "Between the ratings of two cases of one patient.", "R"
    )
    variance: str = option(
        "auto",
        str,
        "The variance formula; auto is obuchowski to test one AUC, and otherwise empirical.",
        choices=["auto", *VARIANCES],
    )

    @property
    def value(self) -> float:
        """What the first curve is expected to give. Its option is named as the plan is."""
        return getattr(self, self.kind)

    @property
    def values(self) -> tuple[float, ...]:
        """What each curve is expected to give."""
        return (self.value,) if self.versus is None else (self.value, self.versus)

    @property
    def span(self) -> tuple[float, float]:
        """The FPFs over which the index integrates TPF; if they are equal, it is the TPF there."""
        return 0.0, 1.0

    @property
    def index(self) -> str:
        """As `analyze` spells it."""
        low, high = self.span
        if low == high:
            return f"tpf-at-fpf:{low}"
        return "auc" if high - low == 1 else f"pauc-fpf:{low}:{high}"

    @property
    def ceiling(self) -> float:
        """The index of a perfect curve."""
        return self.span[1] - self.span[0] or 1.0

    @property
    def correlations(self) -> tuple[float, float]:
        """Of paired ratings, in negative and in positive cases."""
        apart = self.positive_correlation
        return self.correlation, self.correlation if apart is None else apart

    @property
    def bound(self) -> float:
        """The first curve's value under the null hypothesis."""
        if self.versus is not None:
            return self.versus - (self.margin or 0)
        return sum(self.span) / 2 * self.ceiling if self.null is None else self.null

    def __post_init__(self) -> None:
        super().__post_init__()
        self.needs(self.kind, "Give the value that you expect.")
        low, high = self.span
        for name in (self.kind, "null", "versus"):
            self.between(name, self.ceiling * 1e-5, self.ceiling * (1 - 1e-5))
        self.between("width", 0, self.ceiling, ends=False)
        self.between("correlation", 0, 0.99)
        self.between("positive_correlation", 0, 0.99)
        self.between("positives", 2, MAX_CASES)
        self.between("ratio", 0.001, 10_000)
        self.between("alpha", 1e-10, 0.25 if self.one_sided else 0.4)
        self.between("power", 0.5, 0.9999)
        self.between("slope", 0.2, 5)
        self.between("cluster_size", 1, 10_000)
        self.between("cluster_correlation", 0, 1)
        if self.versus is None:
            for name in ("margin", "unpaired"):
                self.require(name, not getattr(self, name), "It is for two curves: give --versus.")
        else:
            self.require("null", self.null is None, "Two curves are tested against each other.")
            self.between("margin", 0, self.versus - self.ceiling * 1e-5, ends=False)
        self.require(
            "variance",
            self.variance != "hanley-mcneil" or (low, high) == (0, 1),
            "That formula is for the whole area.",
        )


@dataclass(frozen=True)
class AucPlan(CurvePlan):
    """Cases for the area under one curve or two."""

    kind = "auc"
    auc: float = option(None, float, "The area that you expect.", "A")


@dataclass(frozen=True)
class PartialAreaPlan(CurvePlan):
    """Cases for a partial area under one curve or two."""

    kind = "pauc"
    pauc: float = option(None, float, "The raw partial area that you expect.", "A")
    from_fpf: float = option(0.0, float, "Where the partial area starts.", "LO")
    to_fpf: float = option(0.2, float, "Where it ends.", "HI")

    @property
    def span(self) -> tuple[float, float]:
        self.between("from_fpf", 0, 0.999)
        self.between("to_fpf", self.from_fpf + 0.001, 1)
        return self.from_fpf, self.to_fpf


@dataclass(frozen=True)
class SensitivityPlan(CurvePlan):
    """Cases for the sensitivity of one curve or two at a fixed FPF."""

    kind = "sensitivity"
    sensitivity: float = option(None, float, "The sensitivity that you expect at that FPF.", "T")
    fpf: float = option(0.1, float, "The FPF, which is one minus the specificity.", "F")

    @property
    def span(self) -> tuple[float, float]:
        self.between("fpf", 0.0001, 0.9999)
        return self.fpf, self.fpf


@dataclass(frozen=True)
class AnalysisPlan(Plan, Settings):
    """A plan for a study that will be analysed with `analyze`'s options."""

    alpha: float | None = option(
        None, float, "The significance level, split between two tails; 1 − --level by default.", "A"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.between("alpha", 1e-10, 0.4)

    @property
    def significance(self) -> float:
        return self.alpha or round(1 - self.level, 12)

    @property
    def analysis(self) -> Settings:
        chosen: dict[str, Any] = {each.name: getattr(self, each.name) for each in fields(Settings)}
        return Settings.of(**chosen | {"level": 1 - self.significance})


@dataclass(frozen=True)
class ReaderPlan(AnalysisPlan):
    """Readers and cases for a reader study of two treatments."""

    kind = "readers"
    effect: float = option(None, float, "The true difference, first minus second treatment.", "D")
    reader_count: int | None = option(None, int, "Readers; leave it out to solve for them.", "R")
    cases: int | None = option(None, int, "Cases per curve; leave it out to solve for them.", "N")
    power: float = option(0.8, float, "The power to reach.", "P")
    one_sided: bool = option(False, bool, "Put all of the significance level in one tail.")
    interaction: float | None = option(
        None, float, "The treatment-reader variance of the index; it overrides a pilot's.", "V"
    )
    auc: float | None = option(None, float, "No pilot: derive the error from this AUC.", "A")
    ratio: float | None = option(
        None, float, "No pilot: negatives per positive; 1 with --auc.", "K"
    )
    error: float | None = option(None, float, "No pilot: one estimate's variance over cases.", "V")
    pilot_cases: int | None = option(None, int, "The cases at which --error holds.", "N")
    r1: float | None = option(
        None, float, "No pilot: cov1/error, the correlation of one reader's two estimates.", "R"
    )
    r2: float | None = option(
        None, float, "No pilot: cov2/error, for two readers of one treatment; --r3 by default.", "R"
    )
    r3: float | None = option(
        None, float, "No pilot: cov3/error, when both differ; --r2 by default.", "R"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.needs("effect", "Give the difference to detect, such as 0.05.")
        self.between("effect", -1, 1)
        self.between("reader_count", 2, MAX_READERS)
        self.between("cases", FEWEST_CASES, MAX_CASES)
        self.between("pilot_cases", 4, MAX_CASES)
        self.between("power", 0.5, 0.9999)
        self.between("interaction", 0, 1)
        self.between("auc", 0.001, 0.999)
        self.between("ratio", 0.001, 10_000)
        self.between("error", 0, 1, ends=False)
        for name in ("r1", "r2", "r3"):
            self.between(name, -1, 1, ends=False)
        self.require("indices", len(self.indices) < 2, "A plan is for one index.")
        self.require("mrmc", self.mrmc != "gallas", "The formula is for the tests or and dbm.")
        for name in ("standalone", "contrasts", "unpaired"):
            self.require(name, not getattr(self, name), "`rocktui size simulated` can plan that.")


@dataclass(frozen=True)
class SimulatedPlan(AnalysisPlan, Scenario):
    """The power of any design and analysis, by simulation."""

    kind = "simulated"
    trials: int = option(1000, int, "Studies to simulate at each size.", "N")
    scales: tuple[float, ...] = option(
        (1.0,), float, "Multiply the cases by this; repeat it for a curve.", "F", flag="--scale"
    )
    null: float | None = option(
        None, float, "Test each curve or mean against this value, not chance.", "X"
    )
    workers: int | None = option(None, int, "Processes; one for each core by default.", "N")
    seed: int = option(1, int, "The same seed gives the same studies.", "N")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.between("trials", 10, MAX_TRIALS)
        self.between("workers", 1, 256)
        self.between("null", -1000, 1000)
        self.require(
            "scales",
            0 < len(self.scales) <= 20 and all(0.01 <= scale <= 100 for scale in self.scales),
            "Give up to 20 numbers from 0.01 to 100.",
        )

    def scenario(self, scale: float = 1) -> Scenario:
        chosen: dict[str, Any] = {each.name: getattr(self, each.name) for each in fields(Scenario)}
        sizes = {name: max(round(chosen[name] * scale), 1) for name in ("negatives", "positives")}
        return Scenario.of(**chosen | sizes)


PLANS: dict[str, type[Plan]] = {
    plan.kind: plan
    for plan in (AucPlan, PartialAreaPlan, SensitivityPlan, ReaderPlan, SimulatedPlan)
}
