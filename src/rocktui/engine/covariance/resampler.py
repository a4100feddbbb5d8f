"""Bootstrap replicates as counts of units, drawn within strata."""

from itertools import pairwise

import numpy as np

from rocktui.engine.arrays import Array, Floats, Ints
from rocktui.engine.design import Design

# Resampling m units understates their variance by 1/m, so smaller blocks are not kept apart.
_SMALLEST_BLOCK = 10
# One binomial draw costs about as much as drawing and counting this many single units.
_UNITS_PER_BINOMIAL = 12


def _scrambled(codes: Array, salt: int) -> Array:
    """A 64-bit hash (SplitMix64's finalizer)."""
    bits = codes.astype(np.uint64) + np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]:
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))


def _keys(design: Design, fingerprints: list[tuple[Ints, Ints]]) -> Array:
    """(2, units) hashes. The first ignores the order of cases and of curves, so that neither
    changes a replicate; the second tells any two units that are not interchangeable apart."""
    keys = np.zeros((2, design.read.shape[1]), np.uint64)
    for position, (cases, codes) in enumerate(fingerprints):
        content = int(_scrambled(codes, 0).sum())
        np.add.at(keys[0], cases, _scrambled(codes, content))
        np.add.at(keys[1], cases, _scrambled(codes, position + 1))
    if design.units is None:
        return keys
    sums = np.zeros((2, design.unit_count), np.uint64)
    for total, key in zip(sums, keys, strict=True):
        np.add.at(total, design.units, _scrambled(key, 0))
    return sums


def _blocks(design: Design, classes: Ints) -> Ints:
    """Each unit's planned block: the curves that read it if every such set is large, or else its
    part of a study that falls into parts with no unit in common."""
    read = design.of_units(design.read)
    if read.all():
        return np.zeros(design.unit_count, np.intp)
    packed = np.ascontiguousarray(np.packbits(read, axis=0).T)
    block = np.unique(packed.view(f"V{packed.shape[1]}"), return_inverse=True)[1].ravel()
    sizes = np.bincount((block * 2 + classes)[read.any(axis=0)])
    if sizes[sizes > 0].min() >= _SMALLEST_BLOCK:
        return block
    part, touching = np.arange(len(design)), design.shared[2] > 0
    while ((joined := np.where(touching, part, len(design)).min(axis=1)) != part).any():
        part = joined
    return part[read.argmax(axis=0)]


class Resampler:
    """Interchangeable units share a column of the counts, which makes rating data cheap."""

    def __init__(self, design: Design, fingerprints: list[tuple[Ints, Ints]]) -> None:
        study = design.study
        # Class sizes are fixed by design only for single cases whose truth is known from the start.
        by_class = design.units is None and study.time is None and study.truth_scale == "binary"
        by_class = by_class and bool(design.classes.any(axis=0).all())
        classes = (study.truth if by_class else np.zeros(design.unit_count)).astype(np.intp)
        stratum = _blocks(design, classes) * 2 + classes
        keys = _keys(design, fingerprints)
        used = np.flatnonzero(design.of_units(design.read).any(axis=0))
        rank = np.zeros(stratum.max() + 1, np.uint64)
        np.add.at(rank, stratum[used], keys[0, used])
        order = used[np.lexsort((*keys[::-1, used], stratum[used], rank[stratum[used]]))]
        stratum, key = stratum[order], keys[1, order]
        edges = np.diff(stratum, prepend=-1) != 0
        first = edges | np.append(True, key[1:] != key[:-1])
        pattern = np.cumsum(first) - 1
        column = np.full(design.unit_count, -1)
        column[order[first]] = pattern[first]
        self.column: Ints = column if design.units is None else column[design.units]
        """Each case's column, or −1 if another stands in for it."""
        self.columns = int(pattern[-1]) + 1
        self._strata = [
            (int(pattern[start]), pattern[start:end] - pattern[start])
            for start, end in pairwise([*np.flatnonzero(edges), len(order)])
        ]
        self.cost = min(len(order), self.columns * _UNITS_PER_BINOMIAL)
        """About how many numbers one replicate takes to draw."""

    def draw(self, generator: np.random.Generator, replicates: int) -> Floats:
        """(replicates, columns)"""
        counts = np.empty((replicates, self.columns))
        for start, pattern in self._strata:
            units, width = len(pattern), int(pattern[-1]) + 1
            part = counts[:, start : start + width]
            if width * _UNITS_PER_BINOMIAL < units:
                part[:] = generator.multinomial(units, np.bincount(pattern) / units, replicates)
            else:
                drawn = pattern.take(generator.integers(units, size=(replicates, units)))
                drawn += np.arange(replicates)[:, None] * width
                part[:] = np.bincount(drawn.ravel(), minlength=part.size).reshape(part.shape)
        return counts
