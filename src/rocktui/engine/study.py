"""A study: the truth of each case, and its rating by each reader under each treatment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine.arrays import Array, Bools, Floats, Ints
from rocktui.engine.errors import InputError, listing
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note


class Source(NamedTuple):
    """Where a study came from, and what became of its rows."""

    name: str = ""
    """The path as the user gave it."""
    sha256: str = ""
    format: str = ""
    title: str = ""
    reading: Reading = Reading()
    """The options as given, which read the same study again."""
    account: tuple[tuple[str, int], ...] = ()
    """Counts with their labels: rows read, missing by class, excluded and why, analysed."""
    notes: tuple[Note, ...] = ()
    """What was assumed."""


class Marks(NamedTuple):
    """Free-response marks. A curve's number is treatment × readers + reader."""

    lesion_case: Ints
    """(lesions,) the case that holds each lesion."""
    lesion_weight: Floats
    """(lesions,) weights that sum to 1 within a case."""
    lesion_ratings: Floats
    """(treatments, readers, lesions): −∞ where unmarked, NaN where the case was unread."""
    false_curve: Ints
    false_case: Ints
    false_rating: Floats
    """The last three hold one entry per false mark."""

    def take(self, treatments: Ints, readers: Ints, cases: Ints, count: int) -> "Marks":
        """The marks of these treatments, readers and cases, out of `count` cases."""
        shape = self.lesion_ratings.shape[:2]
        curve = np.full(shape, -1)
        curve[np.ix_(treatments, readers)] = np.arange(treatments.size * readers.size).reshape(
            treatments.size, -1
        )
        case = np.full(count, -1)
        case[cases] = np.arange(cases.size)
        lesions = np.flatnonzero(case[self.lesion_case] >= 0)
        false_curve, false_case = curve.ravel()[self.false_curve], case[self.false_case]
        kept = (false_curve >= 0) & (false_case >= 0)
        return Marks(
            case[self.lesion_case[lesions]],
            self.lesion_weight[lesions],
            self.lesion_ratings[np.ix_(treatments, readers, lesions)],
            false_curve[kept],
            false_case[kept],
            self.false_rating[kept],
        )


@dataclass(frozen=True, eq=False)
class Study:
    """Any design is one array of ratings, with NaN where a case was not read.

    Make one with `rocktui.read` or `Study.from_arrays`.
    """

    truth: Floats
    """(cases,) 0 or 1, or NaN if unverified. Other scales: the value, or an index into `labels`."""
    ratings: Floats
    """(treatments, readers, cases), on their own scale. With marks, each case's highest mark."""
    treatments: tuple[str, ...]
    """The names of the tests or modalities that are compared."""
    readers: tuple[str, ...] = ("1",)
    smaller: frozenset[str] = frozenset()
    """The treatments whose smaller ratings mean positive."""
    labels: tuple[str, ...] = ("negative", "positive")
    """The classes' names. With nominal truth, treatment k holds the scores for class k."""
    truth_scale: str = "binary"
    """`binary`, `ordinal`, `continuous` or `nominal`."""
    cases: Array | None = None
    """(cases,) identifiers, where the source had any."""
    clusters: Ints | None = None
    """(cases,) the cluster of each case, numbered from 0 with no gaps."""
    located: Bools | None = None
    """As `ratings`: whether the reader found the lesion of a positive case."""
    marks: Marks | None = None
    time: Floats | None = None
    """(cases,) follow-up times, which `truth` flags as events or censored."""
    subgroups: Array | None = None
    """(cases,) the name of each case's subgroup."""
    covariates: Mapping[str, Array] = field(default_factory=dict)
    """(cases,) each: numbers, or text for a factor."""
    source: Source = field(default_factory=Source)

    def __post_init__(self) -> None:
        for kind, names in [("treatment", self.treatments), ("reader", self.readers)]:
            if len(set(names)) < len(names):
                raise InputError(f"A {kind} is named twice: {listing(names)}.", "Name each once.")
        if self.ratings.shape != (len(self.treatments), len(self.readers), len(self.truth)):
            raise InputError(
                "The ratings cover {} treatments, {} readers and {} cases, ".format(
                    *self.ratings.shape
                )
                + f"but {len(self.treatments)} treatments and {len(self.readers)} readers are "
                f"named and {len(self.truth)} cases have a truth.",
                "Give ratings as (cases, treatments, readers), with one truth per case.",
            )
        localized = self.located is not None or self.marks is not None
        if (self.truth_scale != "binary") + (self.time is not None) + localized > 1:
            raise InputError(
                "A truth that is not binary, follow-up times and localizations do not combine.",
                "Use one of --truth-scale, --time and --located or marks.",
            )
        if self.truth_scale == "binary":
            # With follow-up times, every case may have had its event in the end.
            for value, name in [(0, "negative"), (1, "positive")][self.time is not None :]:
                if not (self.truth == value).any():
                    raise InputError(
                        f"There is no {name} case.", "An ROC curve needs cases of both classes."
                    )

    def __repr__(self) -> str:
        return "<Study: {} treatments, {} readers, {} cases>".format(*self.ratings.shape)

    @classmethod
    def from_arrays(
        cls,
        truth: ArrayLike,
        ratings: ArrayLike | Mapping[str, ArrayLike],
        *,
        treatments: Sequence[str] | None = None,
        readers: Sequence[str] | None = None,
        positive: object = None,
        smaller: Sequence[str] | str = (),
        truth_scale: str = "binary",
        clusters: ArrayLike | None = None,
        located: ArrayLike | None = None,
        time: ArrayLike | None = None,
        subgroups: ArrayLike | None = None,
        covariates: Mapping[str, ArrayLike] | None = None,
    ) -> "Study":
        """A study from one truth per case and ratings, with NaN where unread.

        `ratings` is shaped (cases,), (cases, treatments) or (cases, treatments, readers), or maps
        each treatment's name to its ratings. `located` is shaped as `ratings`.
        """
        from rocktui.engine import coercion

        if isinstance(ratings, Mapping) or hasattr(ratings, "columns"):
            named: Any = ratings
            treatments = treatments or list(getattr(named, "columns", named))
            ratings = coercion.columns([named[name] for name in treatments])
        values = coercion.cube(cast(ArrayLike, ratings), "ratings")
        scale = Reading(truth_scale=truth_scale).truth_scale
        classes, labels = coercion.truth(truth, positive, scale, treatments)
        count = len(classes)
        study = cls(
            classes,
            values,
            coercion.names(labels if scale == "nominal" else treatments, values.shape[0]),
            coercion.names(readers, values.shape[1]),
            labels=labels,
            truth_scale=scale,
            clusters=None if clusters is None else coercion.codes(clusters, count, "clusters"),
            located=None if located is None else coercion.flags(located, values.shape),
            time=None if time is None else coercion.times(time, count),
            subgroups=None
            if subgroups is None
            else coercion.per_case(subgroups, count, "subgroups").astype(str),
            covariates={
                name: coercion.per_case(column, count, name)
                for name, column in (covariates or {}).items()
            },
        )
        return study.reversed([smaller] if isinstance(smaller, str) else smaller)

    @cached_property
    def read(self) -> Bools:
        """As `ratings`: whether there is a reading."""
        return ~np.isnan(self.ratings)

    @cached_property
    def verified(self) -> Bools:
        """(cases,) whether the truth is known."""
        return ~np.isnan(self.truth)

    @cached_property
    def reweighted(self) -> bool:
        """Whether some truths are unknown or censored, so that the other cases need weights."""
        return self.time is not None or not self.verified.all()

    def suspicion(self, treatment: int, reader: int) -> Floats:
        """One curve's ratings, negated if need be so that larger always means positive."""
        ratings = self.ratings[treatment, reader]
        return -ratings if self.treatments[treatment] in self.smaller else ratings

    def reversed(self, treatments: Sequence[str]) -> "Study":
        """The study with smaller ratings meaning positive in these treatments too."""
        if not treatments:
            return self
        found = positions(treatments, self.treatments, "treatment", "smaller")
        return replace(self, smaller=self.smaller | {self.treatments[i] for i in found})

    def select(
        self, treatments: Sequence[str] = (), readers: Sequence[str] = (), cases: Ints | None = None
    ) -> "Study":
        """The named treatments and readers, in that order, and the cases at these positions.

        What is not narrowed stays whole.
        """
        if not treatments and not readers and cases is None:
            return self
        t = positions(
            treatments or self.treatments, self.treatments, "treatment", "only_treatments"
        )
        r = positions(readers or self.readers, self.readers, "reader", "only_readers")
        n = np.arange(len(self.truth)) if cases is None else cases
        names = tuple(self.treatments[i] for i in t)
        if self.truth_scale == "nominal" and names != self.treatments:
            raise InputError(
                "With a nominal truth the scores belong to the classes, and all are needed.",
                "Leave out --only-treatment.",
                option="only_treatments",
            )
        per_case: dict[str, Any] = {
            name: column[n]
            for name in ["truth", "cases", "time", "subgroups"]
            if (column := getattr(self, name)) is not None
        }
        if self.clusters is not None:
            per_case["clusters"] = np.unique(self.clusters[n], return_inverse=True)[1]
        return replace(
            self,
            ratings=self.ratings[np.ix_(t, r, n)],
            treatments=names,
            readers=tuple(self.readers[i] for i in r),
            smaller=self.smaller & set(names),
            located=None if self.located is None else self.located[np.ix_(t, r, n)],
            marks=self.marks and self.marks.take(t, r, n, len(self.truth)),
            covariates={name: column[n] for name, column in self.covariates.items()},
            **per_case,
        )


def positions(wanted: Sequence[str], names: Sequence[str], kind: str, option: str) -> Ints:
    """Where each wanted name stands. Case and outer spaces matter only between look-alikes."""
    exact = {name: i for i, name in enumerate(names)}
    folded = [name.strip().casefold() for name in names]
    found = []
    for name in map(str, wanted):
        key = name.strip().casefold()
        if name not in exact and folded.count(key) != 1:
            raise InputError(
                f"There is no {kind} {name!r}.", f"Choose from {listing(names)}.", option=option
            )
        found.append(exact[name] if name in exact else folded.index(key))
    return np.array(found, dtype=np.intp)
