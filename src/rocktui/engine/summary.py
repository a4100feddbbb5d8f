"""What a study holds, before any analysis."""

import numpy as np

from rocktui.engine.arrays import Floats
from rocktui.engine.design import Design, overlap
from rocktui.engine.options import Options
from rocktui.engine.result import Note, Result, Table
from rocktui.engine.sample import Sample
from rocktui.engine.study import Study

_BOX = ["minimum", "lower_quartile", "median", "upper_quartile", "maximum"]
_MOST_GRADES = 12
"""An ordinal truth with more grades than this gets one box for them all."""


def inspect(study: Study) -> Result:
    """The design, the counts, and the five numbers of each box plot."""
    design = Design(study)
    layout, binary = design.layout, study.truth_scale == "binary"
    tables = {
        "design": Table.of(
            design=design.name + (", clustered" if design.units is not None else ""),
            cases=len(study.truth),
            **(design.counted(design.classes.sum(axis=1)) if binary else {}),
            unverified=np.isnan(study.truth).sum(),
            clusters=0 if design.units is None else design.unit_count,
            treatments=len(layout.treatments),
            readers=len(layout.readers),
        )
    }
    if study.source.account:
        items, numbers = zip(*study.source.account, strict=True)
        tables["account"] = Table.of(item=items, count=numbers)
    tables["boxes"], areas = _boxes(design)
    mean = np.array([np.mean(areas[layout.treatment == t]) for t in range(len(layout.treatments))])
    tables["directions"] = Table.of(
        treatment=layout.treatments,
        positive=["smaller" if name in study.smaller else "larger" for name in layout.treatments],
        auc=mean,
    )
    if design.name == "partly paired" and binary:
        first, second = np.triu_indices(len(design))
        both = [overlap(design.read & mask)[first, second].astype(int) for mask in design.classes]
        names = np.array(layout.treatments)
        tables["pairing"] = Table.of(
            first=names[first], second=names[second], negatives=both[0], positives=both[1]
        )
    tables["readings"] = Table.of(**layout.keys(), **design.counted(design.sizes))
    notes = [
        Note(
            "below-chance",
            f"The area of {name!r} is {area:.3f}, below chance. Check its direction.",
        )
        for name, area in zip(layout.treatments, mean, strict=True)
        if area < 0.5
    ]
    return Result(tables, [*study.source.notes, *notes], Options(), "inspect", study)


def _classes(study: Study) -> tuple[Floats, tuple[str, ...]]:
    """Each case's box, or −1 if it has no truth, and the boxes' names."""
    if study.labels:
        return np.nan_to_num(study.truth, nan=-1), study.labels
    grades = np.unique(study.truth[study.verified])
    if study.truth_scale == "ordinal" and 0 < len(grades) <= _MOST_GRADES:
        codes = np.where(study.verified, np.searchsorted(grades, study.truth), -1.0)
        return codes, tuple(f"{grade:g}" for grade in grades)
    return np.zeros(len(study.truth)), ("all",)


def _boxes(design: Design) -> tuple[Table, Floats]:
    """The boxes, and each curve's empirical area where the truth is a plain binary one."""
    study, keys = design.study, design.layout.keys()
    codes, labels = _classes(study)
    totals = [np.count_nonzero(codes == code) for code in range(len(labels))]
    plain = study.truth_scale == "binary" and study.time is None
    rows, areas = [], np.full(len(design), np.nan)
    for curve, (treatment, reader) in enumerate(design.curves()):
        kept = design.read[curve] & (codes >= 0)
        ratings = study.ratings[treatment, reader].compress(kept)
        sample = Sample.of(ratings, codes.compress(kept)) if len(ratings) else None
        if sample and plain and sample.totals.all():
            smaller = study.treatments[treatment] in study.smaller
            areas[curve] = 1 - sample.auc if smaller else sample.auc
        for code, label in enumerate(labels):
            values = sample.ratings.compress(sample.row == code) if sample else ratings
            name = keys["treatment"][curve], keys["reader"][curve], label
            rows.append((*name, len(values), totals[code] - len(values), *_quartiles(values)))
    names = ["treatment", "reader", "truth", "cases", "missing", *_BOX]
    return Table(zip(names, map(np.array, zip(*rows, strict=True)), strict=True)), areas


def _quartiles(ascending: Floats) -> Floats:
    """Linearly interpolated, except beside an infinity, where the nearer value stands."""
    if not len(ascending):
        return np.full(5, np.nan)
    place = np.linspace(0, len(ascending) - 1, 5)
    low, high = ascending[np.floor(place).astype(int)], ascending[np.ceil(place).astype(int)]
    with np.errstate(invalid="ignore", over="ignore"):
        between = low + (place % 1) * (high - low)
    return np.where(np.isfinite(between), between, ascending[np.round(place).astype(int)])
