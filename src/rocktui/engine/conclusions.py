"""From one index's estimates and covariance to its tables."""

import numpy as np

from rocktui.engine import caveats
from rocktui.engine.arrays import Floats, silent
from rocktui.engine.covariance.delong import DeLong
from rocktui.engine.covariance.method import Spread
from rocktui.engine.design import Design, Layout, overlap
from rocktui.engine.estimator import CurveEstimator, Estimator
from rocktui.engine.findings import Findings
from rocktui.engine.indices import Index
from rocktui.engine.inference.anova import pseudovalues
from rocktui.engine.inference.comparison import Comparison
from rocktui.engine.inference.distributions import root
from rocktui.engine.inference.intervals import bounded, case_df, deciding, limit_df
from rocktui.engine.inference.one_shot import one_shot
from rocktui.engine.result import Table
from rocktui.engine.views import AtCutoff


def conclusions(estimator: Estimator, index: Index, spread: Spread, method: str) -> Findings:
    design, settings, sizes = estimator.design, estimator.settings, estimator.sizes
    auto, errors = settings.interval == "auto", method != "none"
    spread.covariance = np.where(design.linked, spread.covariance, 0)
    unknown = np.isnan(spread.estimates) | (sizes[np.isfinite(index.tails)].min(axis=0) < 2)
    spread.covariance[unknown] = spread.covariance[:, unknown] = np.nan
    df, se = np.full((2, len(design)), np.inf), root(spread.covariance.diagonal())
    if auto:
        df = limit_df(index, spread.estimates, se, sizes, estimator.empirical)
        # An estimate without an error, such as a degenerate fit's, still has its numbers of cases.
        se = np.where(np.isnan(se) & ~unknown & errors, 0, se)
    interval = bounded(
        index,
        spread.estimates,
        se,
        df,
        sizes,
        settings,
        spread.bias,
        empirical=estimator.empirical,
        concave=estimator.concave,
    )
    one_sided, undefined = estimator.concave and auto, np.full(len(design), np.nan)
    if spread.limits is not None:
        interval = {"lower": spread.limits[0], "upper": spread.limits[1], "p": undefined}
    elif one_sided:
        interval["p"] = _against_chance(estimator, index) if errors else undefined
    estimates = estimates_table(index, design.layout, spread, interval)
    estimates = Table.of(**estimates, **estimator.columns(index), uncertainty=method)
    comparison = _compared(estimator, index, spread, df.min(axis=0))
    tables = {"estimates": estimates} | comparison.tables
    if one_sided and "means" in tables:
        tables["means"]["p"] *= np.nan
    notes = caveats.below_chance(design.layout, index, spread.estimates)
    if estimator.empirical:
        notes += caveats.past_the_cases(design.layout, index, sizes)
    if errors:
        notes += caveats.untested(index, "means" in tables) if one_sided else []
        notes += caveats.variance_notes(design.layout, index, tables)
    found = Findings.of(tables, [*notes, *spread.notes, *comparison.notes])
    found.add(Findings.of(spread.tables))
    return found


def _compared(estimator: Estimator, index: Index, spread: Spread, df: Floats) -> Comparison:
    design, settings, sizes = estimator.design, estimator.settings, estimator.sizes
    if settings.interval == "auto":
        # The maximum of a fit that is degenerate, or held up by concavity, moves too little.
        sticky = index.maximum and not estimator.empirical
        df = 1 / (1 / df + np.maximum(spread.doubt, sticky / deciding(index, sizes)))
    comparison = Comparison(index, design.layout, spread, sizes, df, settings, estimator.empirical)
    if settings.interval == "auto" and isinstance(index.view, AtCutoff):
        comparison.steps = 1 / np.maximum(design.sizes[index.rests_on[0]], 1)
    if settings.mrmc == "gallas":
        assert isinstance(estimator, CurveEstimator)
        comparison.pool = one_shot(estimator, spread)
    if spread.joint or settings.fixed == "cases":
        comparison.run()
    else:
        comparison.notes.append(caveats.NO_COMPARISONS)
    tables = comparison.tables
    for name in ["differences", "reader_differences"]:
        if name in tables:
            tables[name].update(_cases_compared(design, tables[name]))
    if settings.mrmc == "dbm" and spread.deletions is not None:
        tables["pseudovalues"] = _pseudovalues(design, index, spread.estimates, spread.deletions)
    return comparison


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
