"""Who read what: the curves of a study, the cases they share, and the design's name."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocktui.engine.arrays import Bools, Floats, Ints
from rocktui.engine.errors import InputError
from rocktui.engine.study import Study

MAX_CURVES = 5000
CROSSED = "fully crossed"
SPLIT_PLOT = "split-plot"
NESTED_READERS = "readers nested in treatments"


@dataclass(frozen=True, eq=False)
class Layout:
    """The treatment and reader of each curve. Inference needs no more of a study than this."""

    treatments: tuple[str, ...]
    readers: tuple[str, ...]
    treatment: Ints
    reader: Ints
    group: Ints
    """Each curve's block of readers in a split-plot design; otherwise all 0."""

    def __len__(self) -> int:
        return len(self.treatment)

    @property
    def complete(self) -> bool:
        """Whether every reader has a curve for every treatment."""
        return len(self) == len(self.treatments) * len(self.readers)

    @property
    def nested(self) -> bool:
        """Whether each of several treatments has readers of its own."""
        return len(self.treatments) > 1 and len(self) == len(self.readers)

    def keys(self) -> dict[str, np.ndarray]:
        """The columns that name each curve."""
        return {
            "reader": np.array(self.readers)[self.reader],
            "treatment": np.array(self.treatments)[self.treatment],
        }

    def name(self, curve: int) -> str:
        treatment = self.treatments[self.treatment[curve]]
        if len(self.readers) == 1:
            return treatment
        reader = f"reader {self.readers[self.reader[curve]]}"
        return reader if len(self.treatments) == 1 else f"{reader}, {treatment}"

    def names(self, curve: int) -> tuple[str, str, str]:
        """A curve's name, treatment and reader."""
        return (
            self.name(curve),
            self.treatments[self.treatment[curve]],
            self.readers[self.reader[curve]],
        )

    def take(self, curves: Ints) -> "Layout":
        """These curves alone, without the treatments and readers that then have none."""
        treatments, treatment = np.unique(self.treatment[curves], return_inverse=True)
        readers, reader = np.unique(self.reader[curves], return_inverse=True)
        return Layout(
            tuple(self.treatments[i] for i in treatments),
            tuple(self.readers[i] for i in readers),
            treatment,
            reader,
            self.group[curves],
        )


def overlap(masks: Bools) -> Floats:
    """For each pair of rows, the number of columns in which both are true."""
    if (masks == masks[0]).all():
        return np.full((len(masks),) * 2, float(np.count_nonzero(masks[0])))
    rows = masks.astype(np.float32 if masks.shape[1] < 2**24 else float)
    return (rows @ rows.T).astype(float)


class Design:
    """A curve is a treatment and reader with any reading. A unit is a cluster, or else a case."""

    def __init__(self, study: Study, unpaired: bool = False) -> None:
        self.study, self.unpaired = study, unpaired
        self.treatment, self.reader = np.nonzero(study.read.any(axis=2))
        if not 0 < len(self.treatment) <= MAX_CURVES:
            raise InputError(
                f"The study has {len(self.treatment):,} curves, not 1 to {MAX_CURVES:,}.",
                "Check that the ratings are there, or choose treatments with --only-treatment.",
            )
        self.units = study.clusters
        self.unit_count = len(study.truth) if self.units is None else int(self.units.max()) + 1

    def __len__(self) -> int:
        return len(self.treatment)

    def curves(self) -> list[tuple[int, int]]:
        return list(zip(self.treatment.tolist(), self.reader.tolist(), strict=True))

    @cached_property
    def read(self) -> Bools:
        """(curves, cases)"""
        return self.study.read[self.treatment, self.reader]

    @cached_property
    def classes(self) -> Bools:
        """(2, cases) negatives and positives. On other truth scales every case counts as both."""
        truth = self.study.truth
        if self.study.truth_scale == "binary":
            return np.array([truth == 0, truth == 1])
        return np.array([~np.isnan(truth)] * 2)

    def counted(self, counts: Iterable[Ints]) -> dict[str, Ints]:
        """Counts for each of `classes`, as the columns of a table."""
        names = ["negatives", "positives"] if self.study.truth_scale == "binary" else ["cases"]
        return dict(zip(names, counts, strict=False))

    def of_units(self, masks: Bools) -> Bools:
        """From (rows, cases) to whether any case of each unit is true."""
        if self.units is None:
            return masks
        held = np.zeros((len(masks), self.unit_count), bool)
        rows, cases = np.nonzero(masks)
        held[rows, self.units[cases]] = True
        return held

    @cached_property
    def sizes(self) -> Ints:
        """(2, curves) the negatives and positives of each curve."""
        return np.array([[np.count_nonzero(r & mask) for r in self.read] for mask in self.classes])

    @cached_property
    def shared(self) -> Floats:
        """(3, curves, curves) the units that give both curves a negative, a positive, any case."""
        masks = [self.read & self.classes[0], self.read & self.classes[1], self.read]
        return np.array([overlap(self.of_units(mask)) for mask in masks])

    @cached_property
    def unit_sizes(self) -> Floats:
        """(2, curves) the independent units behind each class of each curve."""
        return np.diagonal(self.shared[:2], axis1=1, axis2=2)

    @cached_property
    def linked(self) -> Bools:
        """(curves, curves) whether two curves have units in common and are analysed as such."""
        same = self.treatment[:, None] == self.treatment
        return (self.shared[2] > 0) & (same | (not self.unpaired))

    @property
    def independent(self) -> bool:
        return int(np.count_nonzero(self.linked)) == len(self)

    @cached_property
    def _same_cases(self) -> Bools | None:
        """Whether two curves have the very same cases; None if some pair shares only a part."""
        common = (self.shared[2] if self.units is None else overlap(self.read)) * self.linked
        same = (common == common.diagonal()) & (common == common.diagonal()[:, None])
        return same if (same | (common == 0)).all() else None

    @cached_property
    def name(self) -> str:
        same = self._same_cases
        treatments, readers = len(set(self.treatment)), len(set(self.reader))
        if len(self) == 1:
            return "single curve"
        if readers == 1:
            if same is not None and same.sum() == len(self):
                return "unpaired"
            return "paired" if same is not None and same.all() else "partly paired"
        if treatments > 1 and len(self) == readers:
            return NESTED_READERS
        if same is None or len(self) < treatments * readers:
            return "missing readings"
        one_reader = self.reader[:, None] == self.reader
        for name, pattern in [
            (CROSSED, True),
            ("cases nested in readers", one_reader),
            ("cases nested in treatments", self.treatment[:, None] == self.treatment),
            ("cases nested in readers and treatments", np.eye(len(self))),
        ]:
            if (same == pattern).all():
                return name
        return SPLIT_PLOT if same[one_reader].all() else "missing readings"

    @cached_property
    def layout(self) -> Layout:
        group = np.zeros(len(self), np.intp)
        if self.name == SPLIT_PLOT and self._same_cases is not None:
            _, block, sizes = np.unique(
                self._same_cases.argmax(axis=1), return_inverse=True, return_counts=True
            )
            # A block of one reader has no spread of its own to measure.
            if sizes.min() > len(set(self.treatment)):
                group = block
        study = self.study
        whole = Layout(study.treatments, study.readers, self.treatment, self.reader, group)
        return whole.take(np.arange(len(self)))
