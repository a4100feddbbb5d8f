"""One curve's counts as its cutoff sweeps from the least to the most suspicious value."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine.arrays import Array, Bools, Floats, Ints
from rocktui.engine.cutoffs.clusters import ClusterSums
from rocktui.engine.sample import categorize
from rocktui.engine.study import Study


@dataclass(frozen=True, eq=False)
class Sweep:
    """Row k calls a case positive from the k-th least suspicious value on.

    Row 0 calls every case positive. Row `size`, past the last observed value, calls none.
    """

    place: tuple[int, int]
    """The positions of its treatment and its reader in the study."""
    reader: str
    treatment: str
    sign: int
    """−1 where smaller ratings mean positive, else 1."""
    values: Floats
    """(size,) the distinct ratings times `sign`, ascending."""
    tp: Ints
    fp: Ints
    """(size + 1,) each, falling to 0."""
    category: Ints
    positive: Bools
    clusters: Ints | None
    """The last three hold one entry per case that was read."""

    @classmethod
    def of(cls, study: Study, treatment: int, reader: int, among: Bools | None = None) -> "Sweep":
        kept = study.read[treatment, reader] & ~np.isnan(study.truth)
        if among is not None:
            kept &= among
        category, values = categorize(study.suspicion(treatment, reader)[kept])
        positive = study.truth[kept] == 1
        name = study.treatments[treatment]
        return cls(
            (treatment, reader),
            study.readers[reader],
            name,
            -1 if name in study.smaller else 1,
            values,
            from_top(np.bincount(category[positive], minlength=values.size)),
            from_top(np.bincount(category[~positive], minlength=values.size)),
            category,
            positive,
            None if study.clusters is None else study.clusters[kept],
        )

    @property
    def size(self) -> int:
        return self.values.size

    @property
    def positives(self) -> int:
        return int(self.tp[0])

    @property
    def negatives(self) -> int:
        return int(self.fp[0])

    @property
    def prevalence(self) -> float:
        return self.positives / (self.positives + self.negatives)

    @property
    def rule(self) -> str:
        return ">=" if self.sign > 0 else "<="

    @property
    def keys(self) -> dict[str, Any]:
        """The columns that tell this curve's rows from the others' in a table."""
        return {"reader": self.reader, "treatment": self.treatment}

    @cached_property
    def cluster_sums(self) -> ClusterSums | None:
        """None where no two cases share a cluster."""
        if self.clusters is None or np.bincount(self.clusters).max(initial=0) < 2:
            return None
        return ClusterSums(self.category, self.positive, self.clusters, self.size)

    @cached_property
    def auc(self) -> float:
        twice = np.dot(-np.diff(self.fp), self.tp[1:] + self.tp[:-1])
        return int(twice) / (2 * self.positives * self.negatives)

    def cutoffs(self, rows: ArrayLike, midpoints: bool = False) -> Floats:
        """The cutoffs of these rows, on the ratings' own scale."""
        at = np.asarray(rows)
        high = self.values[at]
        return self.rating(halfway(self.values[np.maximum(at - 1, 0)], high) if midpoints else high)

    def rating(self, suspicion: Array) -> Floats:
        # Adding zero keeps a negated 0 from printing as −0.
        return self.sign * suspicion + 0.0

    def row(self, cutoff: float) -> int:
        """The row that splits the cases as this cutoff does."""
        return int(np.searchsorted(self.values, self.sign * cutoff))

    def spread(self, count: int) -> Ints:
        """At most `count` rows, the ends among them, evenly spread in TPF + FPF."""
        if self.size <= count:
            return np.arange(self.size)
        along = self._along
        return np.unique(np.searchsorted(along, np.linspace(along[0], along[-1], count)))

    @cached_property
    def _along(self) -> Floats:
        return -(self.tp[:-1] / self.positives + self.fp[:-1] / self.negatives)


def from_top(counts: Array) -> Array:
    """Along the last axis, the sum from each entry on, and then a 0."""
    sums = np.zeros((*counts.shape[:-1], counts.shape[-1] + 1), counts.dtype)
    np.cumsum(counts[..., ::-1], axis=-1, out=sums[..., -2::-1])
    return sums


def corners(tp: Array, fp: Array, first: int, last: int) -> Ints:
    """The rows on the convex hull of this stretch of a curve, ascending.

    Each chord is split at the point farthest above it.
    """
    found, chords = [first, last], [(first, last)]
    while chords:
        low, high = chords.pop()
        if high - low > 1:
            height = tp[low:high] * (fp[low] - fp[high]) - fp[low:high] * (tp[low] - tp[high])
            if top := int(height.argmax()):
                found.append(low + top)
                chords += [(low, low + top), (low + top, high)]
    return np.array(sorted(found))


def halfway(low: Floats, high: Floats) -> Floats:
    """The midpoints, or `high` where no number lies between: an infinity, or adjacent floats.

    They are rounded to 14 digits, so that 1.1 and 1.2 give 1.15 and not 1.1500000000000001.
    """
    with np.errstate(all="ignore"):
        middle = low / 2 + high / 2
        scale = 10 ** (13 - np.floor(np.log10(np.maximum(abs(low), abs(high)))))
        rounded = np.where(scale >= 1, np.rint(middle * scale) / scale, middle)
    middle = np.where((low < middle) & (middle < high), middle, high)
    return np.where((low < rounded) & (rounded < high), rounded, middle)
