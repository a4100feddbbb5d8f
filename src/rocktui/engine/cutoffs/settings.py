"""The choices that describe one cutoff report."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from rocktui.engine.errors import InputError
from rocktui.engine.options import Options, option
from rocktui.engine.settings import MAX_REPLICATES


@dataclass(frozen=True)
class CutoffSettings(Options):
    """Each field is an option of `rocktui cutoffs` and a keyword of `rocktui.cutoffs`."""

    pretest: float | None = option(
        None,
        float,
        "The pre-test probability, a fraction; by default the sample's prevalence.",
        "P",
    )
    cost_ratio: float | None = option(
        None, float, "Pick by cost: that of a false positive over that of a false negative.", "R"
    )
    sensitivity: float | None = option(
        None, float, "Pick the most specific cutoff with at least this sensitivity.", "S"
    )
    specificity: float | None = option(
        None, float, "Pick the most sensitive cutoff with at least this specificity.", "S"
    )
    cutoffs: tuple[str, ...] = option(
        (),
        str,
        "A cutoff fixed beforehand, for every treatment or for the named one.",
        "[NAME=]VALUE",
        flag="--cutoff",
    )
    midpoints: bool = option(False, bool, "Put cutoffs halfway between the observed values.")
    percent: bool = option(False, bool, "Give probabilities as percents.")
    level: float = option(0.95, float, "The confidence level.", "L")
    rows: int | None = option(
        None, int, "List about N cutoffs per curve, spread along it, or all with 0.", "N"
    )
    replicates: int | None = option(
        None, int, "Bootstrap replicates to correct a picked cutoff: usually 2000, or 0.", "N"
    )
    seed: int = option(1, int, "The same seed gives the same replicates.", "N")
    unverified: str | None = option(
        None, str, "Leave out the cases that have no truth.", choices=["drop"]
    )

    def __post_init__(self) -> None:
        given: object = self.cutoffs
        if isinstance(given, Mapping):
            object.__setattr__(self, "cutoffs", [f"{name}={given[name]}" for name in given])
        super().__post_init__()
        self.require(
            "pretest",
            self.pretest is None or 1e-8 <= self.pretest <= 1 - 1e-8,
            "Give a fraction at least 1e-8 from 0 and from 1, such as 0.02 for 2%.",
        )
        self.require(
            "cost_ratio",
            self.cost_ratio is None or 1e-6 <= self.cost_ratio <= 1e6,
            "Give 1e-6 to 1e6, such as 0.2 if a miss is five times as bad as a false alarm.",
        )
        for name in ["sensitivity", "specificity"]:
            least = getattr(self, name)
            self.require(
                name, least is None or 0 < least <= 1, "Give a fraction up to 1, such as 0.9."
            )
        self.require("level", 0.5 <= self.level < 1, "Give a fraction from 0.5, such as 0.95.")
        self.require("rows", not self.rows or self.rows >= 2, "Give 2 or more, or 0.")
        self.require(
            "replicates",
            not self.replicates or 20 <= self.replicates <= MAX_REPLICATES,
            f"Give 20 to {MAX_REPLICATES:,}, or 0 for no bootstrap.",
        )
        self.require("seed", self.seed >= 0, "Give a whole number from 0.")
        self.fixed()

    def fixed(self) -> list[tuple[str, float]]:
        """Each cutoff fixed beforehand, after its treatment's name, which is empty for all."""
        found = []
        for text in self.cutoffs:
            name, _, number = text.rpartition("=")
            try:
                value = float(number)
            except ValueError:
                value = math.nan
            if math.isnan(value):
                raise InputError(
                    f"--cutoff {text!r} has no number.",
                    "Give a value such as 4.0, or a treatment and a value such as PSA=4.0.",
                    option="cutoffs",
                )
            found.append((name, value))
        return found
