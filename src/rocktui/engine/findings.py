"""From one index's estimates and covariance to the rows and notes of a result."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rocktui.engine.arrays import Floats, silent
from rocktui.engine.covariance.delong import DeLong
from rocktui.engine.covariance.method import Spread
from rocktui.engine.curve import Curve
from rocktui.engine.design import Design, Layout, overlap
from rocktui.engine.errors import listing
from rocktui.engine.estimator import CurveEstimator, Estimator
from rocktui.engine.indices import Index
from rocktui.engine.inference.anova import pseudovalues
from rocktui.engine.inference.comparison import Comparison
from rocktui.engine.inference.distributions import root
from rocktui.engine.inference.intervals import NEGLIGIBLE, bounded, case_df, deciding, default_df
from rocktui.engine.inference.one_shot import one_shot
from rocktui.engine.result import Note, Table

_FIRST = ["estimates", "means", "differences", "contrasts", "tests", "reader_differences", "fits"]


@dataclass
class Findings:
    """A result in the making."""

    tables: dict[str, list[Table]] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls, tables: Mapping[str, Table], notes: Iterable[Note] = (), curves: Iterable[Curve] = ()
    ) -> "Findings":
        return cls({name: [table] for name, table in tables.items()}, list(notes), list(curves))

    def add(self, other: "Findings") -> None:
        for name, parts in other.tables.items():
            self.tables.setdefault(name, []).extend(parts)
        self.notes += other.notes
        self.curves += other.curves
        self.methods += other.methods

    def labelled(self, label: str, **keys: Any) -> "Findings":
        """The same, marked as being about one part of a study."""
        return Findings(
            {
                name: [Table.of(**keys, **table) for table in parts]
                for name, parts in self.tables.items()
            },
            [Note(code, f"{label}: {message}") for code, message in self.notes],
            [replace(curve, name=f"{curve.name}, {label}", part=label) for curve in self.curves],
            self.methods,
        )

    def joined(self) -> dict[str, Table]:
        """Whole tables, the main ones first."""
        names = [name for name in _FIRST if name in self.tables] + list(self.tables)
        return {name: Table.join(self.tables[name]) for name in dict.fromkeys(names)}


def findings(estimator: Estimator, index: Index, spread: Spread, method: str) -> Findings:
    design, settings = estimator.design, estimator.settings
    sizes = estimator.sizes
    spread.covariance = np.where(design.linked, spread.covariance, 0)
    unknown = np.isnan(spread.estimates) | (sizes[np.isfinite(index.tails)].min(axis=0) < 2)
    spread.covariance[unknown] = spread.covariance[:, unknown] = np.nan
    df, se = np.full(len(design), np.inf), root(spread.covariance.diagonal())
    if settings.interval == "auto":
        # A maximum at a corner, or held up by concavity, moves too little when it is resampled.
        sticky = index.maximum and (estimator.empirical or estimator.concave)
        doubt = np.maximum(spread.doubt, sticky / deciding(index, sizes))
        df = 1 / (1 / default_df(index, spread.estimates, se, sizes) + doubt)
        # An estimate without an error, such as a degenerate fit's, still has its numbers of cases.
        se = np.where(np.isnan(se) & ~unknown & (method != "none"), 0, se)
    interval = bounded(index, spread.estimates, se, df, sizes, settings, spread.bias)
    one_sided = estimator.concave and settings.interval == "auto"
    if spread.limits is not None:
        interval = {"lower": spread.limits[0], "upper": spread.limits[1], "p": df * np.nan}
    elif one_sided:
        interval["p"] = _against_chance(estimator, index) if method != "none" else df * np.nan
    estimates = estimates_table(index, design.layout, spread, interval)
    estimates = Table.of(**estimates, **estimator.columns(index), uncertainty=method)
    comparison = Comparison(index, design.layout, spread, sizes, df, settings)
    if settings.mrmc == "gallas":
        assert isinstance(estimator, CurveEstimator)
        comparison.pool = one_shot(estimator, spread)
    if spread.joint or settings.fixed == "cases":
        comparison.run()
    else:
        message = (
            "The information matrix describes each curve alone, and these curves share cases, so "
            "they are not compared. The jackknife and the bootstrap compare them."
        )
        comparison.notes.append(Note("no-comparisons", message))
    tables = {"estimates": estimates} | comparison.tables
    notes = _below_chance(design.layout, index, spread.estimates)
    if one_sided and "means" in tables:
        tables["means"]["p"] *= np.nan
    if (
        one_sided
        and method != "none"
        and index.chance >= 0
        and ("means" in tables or not index.is_area)
    ):
        message = (
            f"A concave curve cannot fall below chance, so {'the means of ' * index.is_area}"
            f"{index.text} {'have' if index.is_area else 'has'} no test against it."
        )
        notes.append(Note("no-test", message))
    for name in ["differences", "reader_differences"]:
        if name in tables:
            tables[name].update(_cases_compared(design, tables[name]))
    if settings.mrmc == "dbm" and spread.deletions is not None:
        tables["pseudovalues"] = _pseudovalues(design, index, spread.estimates, spread.deletions)
    if method != "none":
        notes += variance_notes(design.layout, index, tables)
    found = Findings.of(tables, [*notes, *spread.notes, *comparison.notes])
    found.add(Findings.of(spread.tables))
    return found


def _against_chance(estimator: Estimator, index: Index) -> Floats:
    """A concave fit cannot fall below chance, so its own test would reject too often.

    Its area is tested by the empirical area instead, and its other indices are not tested.
    """
    assert isinstance(estimator, CurveEstimator)
    if not (index.is_area and estimator.view.plain(estimator.design.study)):
        return np.full(len(estimator.design), np.nan)
    areas = np.array([sample.auc for sample in estimator.samples])
    se = root(DeLong().covariance(estimator, silent).diagonal())
    sizes = estimator.sizes
    se = np.where(sizes.min(axis=0) < 2, np.nan, se)
    return bounded(index, areas, se, case_df(sizes), sizes, estimator.settings)["p"]


def estimates_table(
    index: Index, layout: Layout, spread: Spread, interval: dict[str, Floats]
) -> Table:
    estimate, se, columns = spread.estimates, root(spread.covariance.diagonal()), dict(interval)
    if index.partial:
        columns["normalized"] = estimate / index.high
        columns["mcclish"] = (1 + (estimate - index.chance) / (index.high - index.chance)) / 2
    return Table.of(**layout.keys(), index=index.text, estimate=estimate, se=se, **columns)


def _cases_compared(design: Design, differences: Table) -> Table:
    """How many cases of each class were read in either treatment of each difference."""
    study, counts = design.study, np.zeros((2, differences.size), int)
    number = {name: i for i, name in enumerate(study.treatments)}
    ends = np.array(
        [
            [number[name] for name in differences.get("treatment", differences[end])]
            for end in ["first", "second"]
        ]
    )
    readers = differences.get("reader", np.full(differences.size, ""))
    for reader in np.unique(readers).tolist():
        rows = readers == reader
        first, second = ends[:, rows]
        own = study.read[
            :, [study.readers.index(reader)] if "reader" in differences else slice(None)
        ]
        for count, mask in zip(counts, design.classes, strict=True):
            both = overlap(own.max(axis=1) & mask)
            common = both[first, second] * ((first == second) | (not design.unpaired))
            count[rows] = both[first, first] + both[second, second] - common
    return Table(design.counted(counts))


def _pseudovalues(design: Design, index: Index, estimates: Floats, deletions: Floats) -> Table:
    study, count = design.study, deletions.shape[1]
    used = np.flatnonzero(design.of_units(design.read)[0])
    units = study.cases[used] if design.units is None and study.cases is not None else used + 1
    return Table.of(
        **{name: np.repeat(column, count) for name, column in design.layout.keys().items()},
        index=index.text,
        **{"case" if design.units is None else "cluster": np.tile(units, len(design))},
        pseudovalue=pseudovalues(estimates, deletions).ravel(),
    )


def _names(layout: Layout, chosen: np.ndarray) -> str:
    return listing(map(layout.name, np.flatnonzero(chosen).tolist()))


def _below_chance(layout: Layout, index: Index, estimates: Floats) -> list[Note]:
    below = estimates < index.chance - 1e-9
    if not (index.is_area and below.any()):
        return []
    message = (
        f"The area is below 0.5 for {_names(layout, below)}: positive cases tend to be rated as "
        "less suspicious. Nothing was reversed. Check the positive label and the direction "
        "(--positive, --smaller)."
    )
    return [Note("below-chance", message)]


def variance_notes(layout: Layout, index: Index, tables: Mapping[str, Table]) -> list[Note]:
    """Why an error, interval or test is undefined, or is not of the usual kind."""
    estimate, se = tables["estimates"]["estimate"], tables["estimates"]["se"]
    messages = []
    if (lacking := np.isnan(se) & ~np.isnan(estimate)).any():
        messages.append(
            f"{index.text} has no standard error for {_names(layout, lacking)}: that takes two "
            "independent cases of each class, a regular fit, and a variance that is not negative. "
            "Any interval is from the numbers of cases alone."
        )
    if (flat := se < NEGLIGIBLE * (index.high - index.low)).any():
        messages.append(
            f"{index.text} does not vary over cases for {_names(layout, flat)}, so its interval is "
            "a score interval from the numbers of cases alone."
        )
    for name in ["means", "differences", "contrasts", "reader_differences"]:
        if name in tables and (count := np.count_nonzero(~(tables[name]["se"] > 0))):
            messages.append(
                f"For {count} of the {tables[name].size} {name.replace('_', ' ')} of {index.text}, "
                "the variance is zero, negative or undefined, so there is no usual test."
            )
    for name, of in [("tests", "treatments"), ("reader_tests", "readers")]:
        if name in tables and np.isnan(tables[name]["p"]).any() and not messages:
            messages.append(
                f"The joint test of the {of} on {index.text} is undefined: they are too many for "
                "the data, or their covariance is not positive."
            )
    return [Note("no-variance", message) for message in messages]
