"""The options that describe a simulated study."""

from dataclasses import dataclass

from rocktui.engine.errors import InputError
from rocktui.engine.options import Options, option

DESIGNS = (
    "paired",
    "partly-paired",
    "unpaired",
    "cases-within-readers",
    "readers-within-treatments",
    "split-plot",
)
MAX_RATINGS = 20_000_000
MAX_CURVES = 10_000


@dataclass(frozen=True)
class Scenario(Options):
    """Each field is an option of `rocktui simulate` and a keyword of `rocktui.simulate`."""

    aucs: tuple[float, ...] = option(
        (0.8,), float, "The population AUC of a treatment; repeat it for each.", "A", flag="--auc"
    )
    slopes: tuple[float, ...] = option(
        (1.0,),
        float,
        "The binormal b, the negatives' SD over the positives': one for all, or one each.",
        "B",
        flag="--slope",
    )
    negatives: int = option(50, int, "Negative cases in each curve.", "N")
    positives: int = option(50, int, "Positive cases in each curve.", "N")
    reader_count: int = option(1, int, "Readers of each treatment.", "R")
    design: str = option(
        "paired",
        str,
        "Who reads what. With several readers, paired is fully crossed and unpaired nests cases "
        "in treatments.",
        choices=DESIGNS,
    )
    rating_scale: int | None = option(
        None, int, "Rate from 1 to K; ratings are continuous by default.", "K"
    )
    correlation: float = option(
        0.5, float, "Between a reader's ratings of one case under two treatments.", "R"
    )
    reader_correlation: float = option(
        0.6, float, "Between two readers' ratings of one case under one treatment.", "R"
    )
    cross_correlation: float | None = option(
        None,
        float,
        "When both reader and treatment differ; the product of the two by default.",
        "R",
    )
    reader_variance: float = option(
        0.03, float, "Of the Roe-Metz reader effect, where negative cases have variance 1.", "V"
    )
    interaction_variance: float = option(
        0.03, float, "Of the Roe-Metz treatment-by-reader effect.", "V"
    )
    shared: float = option(
        0.5, float, "Partly paired: the share of a curve's cases that all treatments have.", "P"
    )
    groups: int = option(2, int, "Split-plot: groups of readers, each with its own cases.", "G")
    cluster_size: int = option(1, int, "Cases from each patient.", "M")
    cluster_correlation: float = option(
        0.3, float, "Between the ratings of two cases of one patient.", "R"
    )
    mixed_clusters: bool = option(False, bool, "A patient may have cases of both classes.")
    unread: float = option(0.0, float, "The chance that any one reading is missing.", "P")
    localization: str | None = option(
        None,
        str,
        "Give each positive case a lesion, to be located or marked; --auc is then the AFROC area.",
        choices=["lroc", "froc"],
    )
    seed: int = option(1, int, "The same seed gives the same study.", "N")

    def __post_init__(self) -> None:
        super().__post_init__()
        need = self.require
        need("aucs", bool(self.aucs), "Give one for each treatment.")
        need("aucs", all(0 < auc < 1 for auc in self.aucs), "Give areas between 0 and 1.")
        need("slopes", all(0.05 <= b <= 20 for b in self.slopes), "Give 0.05 to 20.")
        need("slopes", len(self.slopes) in (1, len(self.aucs)), "Give one, or one for each --auc.")
        for name in ("negatives", "positives", "reader_count", "groups", "cluster_size"):
            need(name, 1 <= getattr(self, name) <= MAX_RATINGS, f"Give 1 to {MAX_RATINGS:,}.")
        for name in ("correlation", "reader_correlation", "cluster_correlation", "shared"):
            need(name, 0 <= getattr(self, name) <= 1, "Give a fraction from 0 to 1.")
        for name in ("reader_variance", "interaction_variance"):
            need(name, 0 <= getattr(self, name) <= 10, "Give 0 to 10, such as 0.03.")
        scale = self.rating_scale
        need("rating_scale", scale is None or 2 <= scale <= 1000, "Give 2 to 1000.")
        need("unread", 0 <= self.unread < 1, "Give a fraction from 0 to below 1.")
        need("seed", self.seed >= 0, "Give a whole number from 0.")
        pair = self.correlation, self.reader_correlation
        need(
            "cross_correlation",
            all(variance > -1e-12 for variance in self.case_variances),
            f"With the other two correlations it must lie from {max(sum(pair) - 1, 0):g} "
            f"to {min(pair):g}.",
        )
        need(
            "design",
            len(self.aucs) > 1 or self.design in ("paired", "cases-within-readers", "split-plot"),
            "It needs two treatments: give --auc once for each.",
        )
        need(
            "design",
            self.reader_count > 1 or self.design in ("paired", "partly-paired", "unpaired"),
            "It needs several readers: give --reader-count.",
        )
        need(
            "groups",
            self.design != "split-plot" or self.reader_count % self.groups == 0,
            f"Give a number that divides the {self.reader_count} readers evenly.",
        )
        self._check_size()

    def _check_size(self) -> None:
        curves = len(self.aucs) * self.readers
        blocks = {
            "unpaired": len(self.aucs),
            "partly-paired": len(self.aucs) * (1 - self.shared) + self.shared,
            "cases-within-readers": self.reader_count,
            "split-plot": self.groups,
        }.get(self.design, 1)
        ratings = round(curves * blocks * (self.negatives + self.positives))
        if ratings > MAX_RATINGS or curves > MAX_CURVES:
            raise InputError(
                f"The study would have {curves:,} curves and {ratings:,} ratings, read or not.",
                f"Ask for at most {MAX_CURVES:,} curves and {MAX_RATINGS:,} ratings.",
            )

    @property
    def readers(self) -> int:
        """The readers of the whole study."""
        nested = self.design == "readers-within-treatments"
        return self.reader_count * (len(self.aucs) if nested else 1)

    @property
    def case_variances(self) -> tuple[float, float, float, float]:
        """Roe and Metz's case, treatment-case, reader-case and error variances; they sum to 1."""
        r1, r2, r3 = self.correlation, self.reader_correlation, self.cross_correlation
        r3 = r1 * r2 if r3 is None else r3
        return r3, r2 - r3, r1 - r3, 1 - r1 - r2 + r3

    def stated(self) -> dict[str, str]:
        """The population and the design in words; what does not apply is empty."""
        c, tc, rc, _ = self.case_variances
        several, compared = self.reader_count > 1, len(self.aucs) > 1
        links = [
            f"{value:.3g} across {what}"
            for value, what, applies in [
                (c + rc, "treatments", compared and self.design != "unpaired"),
                (c + tc, "readers", several),
                (c, "both", several and compared),
            ]
            if applies
        ]
        detail = {
            "partly-paired": f", {self.shared:.0%} of the cases shared",
            "split-plot": f", {self.groups} groups",
        }.get(self.design, "")
        areas, slopes = (", ".join(f"{x:g}" for x in each) for each in (self.aucs, self.slopes))
        classes = "either class" if self.mixed_clusters else "one class"
        area = "AFROC area" if self.localization else "AUC"
        return {
            "curves": f"binormal, {area} {areas}; b {slopes}",
            "design": f"{self.design}{detail}; cases are per curve" * (several or compared),
            "ratings": f"1 to {self.rating_scale}" if self.rating_scale else "continuous",
            "correlations": ", ".join(links),
            "readers": several
            * f"variance {self.reader_variance:g}, interaction {self.interaction_variance:g}",
            "clusters": (self.cluster_size > 1)
            * f"{self.cluster_size} cases of {classes}, correlated {self.cluster_correlation:g}",
            "unread": f"{100 * self.unread:g}% of readings, at random" if self.unread else "",
            "localization": f"{self.localization}, one lesion a case" if self.localization else "",
        }
