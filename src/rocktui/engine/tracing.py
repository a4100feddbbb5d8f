"""The curves of a result: their points, fitted lines and error bars."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rocktui.engine.arrays import Floats
from rocktui.engine.curve import SPACINGS, Curve
from rocktui.engine.curves.empirical import EmpiricalCurves
from rocktui.engine.curves.model import Curves
from rocktui.engine.errors import InputError
from rocktui.engine.estimator import CurveEstimator, Estimator
from rocktui.engine.indices import Index
from rocktui.engine.inference.distributions import quantile
from rocktui.engine.inference.intervals import on_probit_scale, wilson
from rocktui.engine.localization import BEFORE_END
from rocktui.engine.result import Table
from rocktui.engine.roots import crossing
from rocktui.engine.sample import Sample

MAX_POINTS = 1_000_000
Along = Callable[[str, Floats], Floats]
"""From `tpf` or `fpf`, and (M,) values of the other one, to (M,) values."""


@dataclass(frozen=True, eq=False)
class Line(Curve):
    """A curve known only as a function, such as a mean of other curves."""

    along: Along

    def points(self) -> Table:
        return Table.of(cutoff=np.zeros(0), fpf=0.0, tpf=0.0)

    def _limits(self, axis: str, at: Floats, value: Floats) -> Floats:
        return np.full((2, len(at)), np.nan)

    def _cutoffs(self, fpf: Floats, tpf: Floats) -> Floats:
        return np.full(len(fpf), np.nan)

    def _height(self, fpf: Floats) -> Floats:
        return self.along("tpf", np.minimum(fpf, BEFORE_END if self.kind.startswith(_OPEN) else 1))

    def at_fpf(self, fpf: ArrayLike) -> Table:
        at = np.clip(np.atleast_1d(fpf) / self.width, 0, 1)
        tpf = self._height(at)
        lower, upper = self._limits("tpf", np.minimum(at, BEFORE_END), tpf)
        fpf = at * self.width
        return Table.of(fpf=fpf, tpf=tpf, lower=lower, upper=upper, cutoff=self._cutoffs(at, tpf))

    def at_tpf(self, tpf: ArrayLike) -> Table:
        at = np.clip(np.atleast_1d(tpf).astype(float), 0, 1)
        fpf = np.where(at <= self._height(np.ones(1)), self.along("fpf", at), np.nan)
        lower, upper = self._limits("fpf", at, fpf) * self.width
        cutoff = self._cutoffs(fpf, at)
        return Table.of(fpf=fpf * self.width, tpf=at, lower=lower, upper=upper, cutoff=cutoff)

    def trace(self, count: int = 101, spacing: str = "curve") -> Table:
        if spacing not in SPACINGS or not 2 <= count <= MAX_POINTS:
            raise InputError(
                f"A curve cannot be traced in {count} points spaced by {spacing!r}.",
                f"Give 2 to {MAX_POINTS:,} points, spaced by {', '.join(SPACINGS)}.",
            )
        even = np.linspace(0, 1, count)
        top = self._height(np.ones(1))[0]
        if spacing != "curve":
            return self.at_fpf(even * self.width) if spacing == "fpf" else self.at_tpf(even * top)
        # Where the curve meets rays that fan out evenly from (1, 0), as ROC-kit spaces them.
        slope = np.tan(even[1:-1] * np.pi / 2)
        fpf = crossing(lambda x: self._height(x) - slope * (1 - x), slope.shape)
        tpf = np.append(0, np.append(np.minimum(slope * (1 - fpf), top), top))
        return Table.of(fpf=np.append(0, np.append(fpf, 1)) * self.width, tpf=tpf)


_OPEN = ("LROC", "FROC")
"""The kinds of curve that need not reach the top."""


@dataclass(frozen=True, eq=False)
class Observed(Line):
    """The curve of one sample."""

    sample: Sample
    sign: int
    sizes: Floats
    """The independent negatives and positives behind it."""
    level: float
    errors: Along | None = None
    """The standard errors of a fitted curve."""

    @cached_property
    def _points(self) -> Table:
        sample = self.sample.by_value()
        table = sample.table[:2, ::-1]
        shares = np.cumsum(table, axis=1) / [[sample.totals[0]], [sample.totals[1:].sum()]]
        cutoff = sample.values[::-1]
        kept = ~np.isnan(cutoff)
        fpf, tpf = np.minimum(np.pad(shares[:, kept], [(0, 0), (1, 0)]), 1)
        return Table.of(
            cutoff=np.append(np.nan, self.sign * cutoff[kept]), fpf=fpf * self.width, tpf=tpf
        )

    @cached_property
    def _walked(self) -> Floats:
        """How far along the curve each point lies, by city blocks."""
        return self._points["fpf"] / self.width + self._points["tpf"]

    def points(self) -> Table:
        return self._points

    def _cutoffs(self, fpf: Floats, tpf: Floats) -> Floats:
        walked, goal = self._walked, fpf + tpf
        after = np.clip(np.searchsorted(walked, goal), 1, len(walked) - 1)
        nearest = after - (goal - walked[after - 1] < walked[after] - goal)
        return np.where(np.isnan(goal), np.nan, self._points["cutoff"][nearest])

    def _limits(self, axis: str, at: Floats, value: Floats) -> Floats:
        z = quantile(self.level)
        if self.errors:
            deviate, error = on_probit_scale(value, self.errors(axis, at))
            limits = special.ndtr([deviate - z * error, deviate + z * error])
            return np.where((at == 0) | (at >= BEFORE_END), value, limits)
        # Both classes' score intervals, joined in quadrature (Zou and Donner's MOVER).
        own, other = self.sizes[::-1] if axis == "tpf" else self.sizes
        shifted = [self.along(axis, np.minimum(end, BEFORE_END)) for end in wilson(at, other, z)]
        reach = np.hypot(wilson(value, own, z) - value, shifted - value)
        return np.clip(value + reach * [[-1], [1]], 0, 1)


def along(curves: Curves) -> Along:
    return lambda axis, at: getattr(curves, axis)(at[None])[0]


def empirical_curve(estimator: Estimator, curve: int, sample: Sample, part: str) -> Curve:
    """The ROC curve of some part of a curve's cases."""
    name, treatment, reader = estimator.design.layout.names(curve)
    return Observed(
        "ROC",
        f"{name}, {part}" if len(estimator.design) > 1 else part,
        treatment,
        reader,
        area=sample.auc,
        fitted=False,
        width=1,
        along=along(EmpiricalCurves(sample.table[None])),
        sample=sample,
        sign=-1 if treatment in estimator.design.study.smaller else 1,
        sizes=np.minimum(sample.totals, estimator.design.unit_sizes[:, curve]),
        level=estimator.settings.level,
        part=part,
    )


def curves_of(estimator: CurveEstimator) -> list[Curve]:
    design, kind, fitted = estimator.design, estimator.view.kind, not estimator.empirical
    areas = estimator.estimates(Index(estimator.view))

    @lru_cache(maxsize=4)
    def all_errors(axis: str, at: bytes) -> Floats:
        return estimator.fit.errors(lambda curves: getattr(curves, axis)(np.frombuffer(at)[None]))

    def observed(curve: int, sample: Sample) -> Curve:
        names, sizes = design.layout.names(curve), estimator.sizes[:, curve]
        # Fits take observations as independent; this allows for a unit's being all alike.
        inflation = np.sqrt(max(1, *sample.totals[:2] / sizes))

        def line(axis: str, at: Floats) -> Floats:
            return along(own())(axis, at)

        def errors(axis: str, at: Floats) -> Floats:
            return all_errors(axis, at.tobytes())[curve] * inflation

        @cache
        def own() -> Curves:
            if fitted:
                return estimator.fit.curves.take(np.array([curve]))
            return EmpiricalCurves(sample.table[None])

        return Observed(
            kind,
            *names,
            area=np.nan if kind == "FROC" else float(areas[curve]),
            fitted=fitted,
            width=sample.width,
            along=line,
            sample=sample,
            sign=-1 if names[1] in design.study.smaller else 1,
            sizes=sizes,
            level=estimator.settings.level,
            errors=errors if fitted else None,
        )

    return [observed(*each) for each in enumerate(map(estimator.view.drawn, estimator.samples))]


def averages_of(curves: Sequence[Curve]) -> list[Curve]:
    """For each kind and treatment with several readers, the mean of their TPFs at each FPF."""
    panels: dict[tuple[str, str, str], list[Line]] = {}
    for curve in curves:
        if isinstance(curve, Line):
            panels.setdefault((curve.kind, curve.treatment, curve.part), []).append(curve)
    return [_average(panel) for panel in panels.values() if len(panel) > 1]


def _average(panel: list[Line]) -> Line:
    first, width = panel[0], max(curve.width for curve in panel)

    def height(fpf: Floats) -> Floats:
        return np.mean([c._height(np.minimum(fpf * width / c.width, 1)) for c in panel], axis=0)

    def mean(axis: str, at: Floats) -> Floats:
        return height(at) if axis == "tpf" else crossing(lambda x: height(x) - at, at.shape)

    area = float(np.mean([curve.area for curve in panel]))
    name = ", ".join(filter(None, [first.treatment, first.part]))
    return Line(
        first.kind, name, first.treatment, "", area, first.fitted, width, mean, part=first.part
    )
