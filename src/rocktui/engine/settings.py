"""The choices that describe one analysis."""

from dataclasses import dataclass

from rocktui.engine.catalog import INDICES, MODELS, UNCERTAINTIES
from rocktui.engine.options import Options, option

MAX_REPLICATES = 1_000_000

_INDEX_FORMS = ", ".join(
    f"{name}:{entry.arguments}" if entry.arguments else name for name, entry in INDICES.items()
)


@dataclass(frozen=True)
class Settings(Options):
    """Each field is an option of `rocktui analyze` and a keyword of `rocktui.analyze`."""

    model: str = option("empirical", str, "The curve model.", choices=MODELS)
    categories: int | None = option(
        None, int, "Merge the truth-state runs down to K before fitting (LABROC5).", "K"
    )
    fill_empty: float | None = option(
        None, float, "Add this count to the empty cells of a degenerate table, as RSCORE does.", "N"
    )
    indices: tuple[str, ...] = option(
        (), str, f"What to estimate; the area by default. {_INDEX_FORMS}.", "INDEX", flag="--index"
    )
    uncertainty: str = option(
        "auto", str, "How errors are estimated.", choices=["auto", *UNCERTAINTIES]
    )
    replicates: int = option(2000, int, "Bootstrap replicates.", "N")
    seed: int = option(1, int, "The same seed gives the same replicates.", "N")
    level: float = option(0.95, float, "The confidence level.", "L")
    interval: str = option(
        "auto",
        str,
        "The form of intervals; wald also selects the tests as published.",
        choices=["auto", "logit", "wald"],
    )
    missing: str = option(
        "keep",
        str,
        "Keep every reading, or use only cases read in both of a pair, or in all.",
        choices=["keep", "pairwise", "casewise"],
    )
    unpaired: bool = option(False, bool, "Treat each treatment as read on its own cases.")
    adjust: str = option(
        "holm-sidak",
        str,
        "The adjustment of p for several pairwise differences.",
        choices=["holm-sidak", "bonferroni", "none"],
    )
    contrasts: tuple[str, ...] = option(
        (),
        str,
        "Weights over the treatments, or over the readers of one treatment.",
        "W1,W2,…",
        flag="--contrast",
    )
    margin: float | None = option(
        None, float, "Test that the first of each pair is no worse than the second by D.", "D"
    )
    mrmc: str = option(
        "or",
        str,
        "Reader studies: Obuchowski-Rockette, Dorfman-Berbaum-Metz or Gallas's one-shot.",
        choices=["or", "dbm", "gallas"],
    )
    fixed: str = option(
        "neither",
        str,
        "Reader studies: conclude about these very readers, or these very cases.",
        choices=["neither", "readers", "cases"],
    )
    standalone: str | None = option(
        None, str, "Compare this reader, such as an algorithm, with the others' mean.", "READER"
    )
    unverified: str | None = option(
        None,
        str,
        "Drop the cases that have no truth, or correct for verification bias.",
        choices=["drop", "correct"],
    )
    horizons: tuple[float, ...] = option(
        (), float, "With --time: cases with an event by T are positive.", "T", flag="--horizon"
    )
    penalties: str | None = option(
        None,
        str,
        "Ordinal truth: the loss, 0 to 1, for misordering classes 1, 2, … steps apart.",
        "L1,L2,…",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("level", 0.5 <= self.level < 1, "Give a fraction from 0.5, such as 0.95.")
        self.require(
            "replicates", 20 <= self.replicates <= MAX_REPLICATES, f"Give 20 to {MAX_REPLICATES:,}."
        )
        self.require("seed", self.seed >= 0, "Give a whole number from 0.")
        self.require(
            "categories", self.categories is None or self.categories >= 3, "A fit needs 3 or more."
        )
        self.require(
            "fill_empty",
            self.fill_empty is None or 0 < self.fill_empty <= 1,
            "Give a count above 0 and at most 1, such as 0.1.",
        )
        self.require(
            "margin",
            self.margin is None or 0 <= self.margin < 1,
            "Give the largest acceptable loss as a positive fraction, such as 0.05.",
        )
