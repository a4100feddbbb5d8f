"""How much each curve's estimate changes when one unit is left out, without n full refits."""

from collections.abc import Iterator, Sequence

import numpy as np

from rocktui.engine.arrays import Floats, Ints, Progress
from rocktui.engine.estimator import CurveEstimator
from rocktui.engine.indices import Index
from rocktui.engine.inference.distributions import ratio
from rocktui.engine.result import Note
from rocktui.engine.sample import Sample

MAX_REFITTED_CELLS = 500_000
"""The most cells in one curve's leave-one-out tables, past which they are not each refitted."""


def deletions(estimator: CurveEstimator, indices: Sequence[Index], progress: Progress) -> Floats:
    """(indices, curves, units)"""
    design = estimator.design
    changes = np.zeros((len(indices), len(design), design.unit_count))
    rest = []
    for number, index in enumerate(indices):
        if estimator.empirical and index.is_area:
            for curve, sample in enumerate(estimator.samples):
                progress("Jackknife", curve / len(design))
                changes[number, curve] = area_deletions(sample, design.units, design.unit_count)
        else:
            rest.append(number)
    if rest:
        changes[rest] = _general(estimator, [indices[number] for number in rest], progress)
    return changes


def area_deletions(sample: Sample, units: Ints | None, count: int) -> Floats:
    """Exactly −(p + q − x)/((1 − f₀)(1 − f₁)) for an empirical area.

    p and q are the unit's shares, f its fractions of the two classes, and x the part of p and of q
    that comes from its own negatives against its own positives. For a unit of one observation
    that is (AUC − placement)/(n − 1).
    """
    if units is None and sample.weight is None:
        change, others = np.zeros(count), np.where(sample.totals > 1, sample.totals - 1, np.nan)
        change[sample.case] = ((sample.auc - sample.placements) / others[:, None]).take(sample.cell)
        return change
    shares = sample.shares(units, count)
    held = sample.fractions(units, count)
    change = -shares[0] - shares[1]
    if units is not None:
        change += _within(sample, units, count) - sample.auc * held[0] * held[1]
    left = (1 - held[0]) * (1 - held[1])
    return change / np.where(left > 1e-12, left, np.nan)


def _within(sample: Sample, units: Ints, count: int) -> Floats:
    """Σ ψ over the pairs within each unit, as a fraction of all pairs."""
    keys, key = np.unique(units[sample.case] * sample.size + sample.category, return_inverse=True)
    negatives, positives = np.bincount(
        key + len(keys) * (sample.row > 0), sample.weight, 2 * len(keys)
    ).reshape(2, -1)
    unit = keys // sample.size
    before = np.cumsum(negatives) - negatives
    below = before - before[np.searchsorted(unit, unit)] + negatives / 2
    return np.bincount(unit, positives * below, count) / sample.totals.prod()


def _general(estimator: CurveEstimator, indices: Sequence[Index], progress: Progress) -> Floats:
    """Refit the distinct tables where they are few; otherwise add up each observation's effect."""
    design = estimator.design
    estimates = np.array([estimator.estimates(index) for index in indices])
    changes = np.zeros((len(indices), len(design), design.unit_count))
    single = estimator.independent
    refitted: list[int] = []
    summed: list[int] = []
    for curve, sample in enumerate(estimator.samples):
        tables = np.count_nonzero(sample.table) if single else design.shared[2, curve, curve]
        few = tables * sample.table.size <= MAX_REFITTED_CELLS
        (refitted if few and not (single and estimator.empirical) else summed).append(curve)
    for done, curve in enumerate(summed):
        progress("Jackknife", done / len(summed))
        sample, curves = estimator.samples[curve], estimator.fit.without_one(curve)
        count, total = design.unit_count, sample.totals.sum()
        # Each effect is that of one observation out of all; a whole unit leaves fewer behind.
        held = sample.by_unit(np.ones_like(sample.table), design.units, count).sum(axis=0)
        scale = ratio(total - 1, total - held)
        for number, index in enumerate(indices):
            values = index.measure(curves, estimator.widths[[curve]]) - estimates[number, curve]
            per_cell = values.reshape(sample.rows, -1)[:, : sample.size]
            changes[number, curve] = scale * sample.by_unit(per_cell, design.units, count).sum(
                axis=0
            )
    if summed and not (single and estimator.empirical):
        estimator.notes.append(
            Note(
                "linear-jackknife",
                f"{len(summed)} of {len(design)} curves are too large to refit for every unit "
                "left out, so their jackknife is a first-order one.",
            )
        )
    for batch in _batches(estimator, refitted, single, progress):
        tables_of = [np.zeros((0, sample.table.size)) for sample in estimator.samples]
        for curve, (cells, _, _) in batch.items():
            tables_of[curve] = cells
        values_of = estimator.refit(tables_of, indices)
        for curve, (_, units, table) in batch.items():
            changes[:, curve, units] = values_of[curve][:, table] - estimates[:, [curve]]
    return changes


def _batches(
    estimator: CurveEstimator, curves: list[int], single: bool, progress: Progress
) -> Iterator[dict[int, tuple[Floats, Ints, Ints]]]:
    """For a few curves at a time: the leave-one-out tables, the units, and each unit's table."""
    units = estimator.design.units
    batch, cells = {}, 0
    for done, curve in enumerate(curves, 1):
        sample = estimator.samples[curve]
        if single:
            own = sample.case
            filled, table = np.unique(sample.cell, return_inverse=True)
            lost = np.equal.outer(filled, np.arange(sample.table.size)).astype(float)
        else:
            own, owner = np.unique(
                sample.case if units is None else units[sample.case], return_inverse=True
            )
            table = np.arange(len(own))
            slot = owner * sample.table.size + sample.cell
            lost = np.bincount(slot, sample.weight, len(own) * sample.table.size)
        left = sample.table.ravel() - lost.reshape(-1, sample.table.size)
        # Fractional weights can leave a speck where a cell should be empty.
        batch[curve] = np.where(left > 1e-9, left, 0.0), own, table
        cells += left.size
        if cells > MAX_REFITTED_CELLS // 4 or done == len(curves):
            progress("Jackknife", (done - len(batch)) / len(curves))
            yield batch
            batch, cells = {}, 0
