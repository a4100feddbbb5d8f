"""Smooth curves given by parameters, the limits that they approach, and their tangents."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy.special import expit, ndtr

from rocktui.engine.arrays import Floats, Ints
from rocktui.engine.curves.model import Curves, Statistic

# The tanh-sinh rule on [0, 1], which is untroubled by a curve's infinite slope at either end.
_STEPS = np.linspace(-3, 3, 73)
_NODES = expit(np.pi * np.sinh(_STEPS))
_WEIGHTS = np.cosh(_STEPS) * _NODES * _NODES[::-1]
_WEIGHTS /= _WEIGHTS.sum()


class ParametricCurves(Curves):
    """Everything follows from `tpf`; a model overrides what it has in closed form."""

    def __init__(self, parameters: Floats) -> None:
        self.parameters = parameters
        """(B, 2)"""

    @cached_property
    def pair(self) -> Floats:
        """The two parameters, each (B, 1)."""
        return self.parameters.T[:, :, None]

    def take(self, rows: Ints) -> Curves:
        return type(self)(self.parameters[rows])

    def fpf(self, tpf: Floats) -> Floats:
        """By bisection on the probit scale; NaN for a height that the curve never reaches."""
        top = self.tpf(np.ones((1, 1)))
        deviate = np.zeros(np.broadcast_shapes(top.shape, tpf.shape))
        for width in 8.5 / 2.0 ** np.arange(1, 48):
            deviate += np.where(self.tpf(ndtr(deviate)) < tpf, width, -width)
        return np.where(tpf <= top, np.where(tpf > 0, ndtr(deviate), 0), np.nan)

    def area(self, fpf: Floats) -> Floats:
        return fpf * sum(w * self.tpf(fpf * x) for x, w in zip(_NODES, _WEIGHTS, strict=True))

    def auc(self) -> Floats:
        return self.tpf(_NODES[None]) @ _WEIGHTS

    def utility(self, slope: float) -> Floats:
        """By ever finer grids on the probit scale; the first is dense enough to see past a hook."""
        deviates, spacing = np.linspace(-8.5, 8.5, 69)[None], 0.25
        for _ in range(10):
            fpf = ndtr(deviates)
            gain = self.tpf(fpf) - slope * fpf
            best = deviates[:, :1] + spacing * gain.argmax(axis=1)[:, None]
            spacing /= 4
            deviates = best + spacing * np.arange(-4, 5)
        return np.maximum(gain.max(axis=1), 0)


class WithLimits(Curves):
    """Curves of which some are steps: up from (f, 0) to (f, t), across, and up to (1, 1)."""

    def __init__(self, smooth: Curves, corners: Floats) -> None:
        """`corners` is (B, 2): f and t, or NaN for a smooth curve."""
        self.smooth = smooth
        self.f, self.t = corners.T[:, :, None]
        self.usual = np.isnan(self.f)

    def take(self, rows: Ints) -> Curves:
        return with_limits(self.smooth.take(rows), np.hstack([self.f, self.t])[rows])

    def tpf(self, fpf: Floats) -> Floats:
        step = np.where(fpf >= 1, 1, self.t * (fpf >= self.f))
        return np.where(self.usual, self.smooth.tpf(fpf), step)

    def fpf(self, tpf: Floats) -> Floats:
        step = np.where(tpf > self.t, 1, self.f * (tpf > 0))
        return np.where(self.usual, self.smooth.fpf(tpf), step)

    def area(self, fpf: Floats) -> Floats:
        return np.where(self.usual, self.smooth.area(fpf), self.t * np.maximum(fpf - self.f, 0))

    def auc(self) -> Floats:
        return np.where(self.usual[:, 0], self.smooth.auc(), (self.t * (1 - self.f))[:, 0])

    def utility(self, slope: float) -> Floats:
        step = np.maximum(self.t - slope * self.f, max(1 - slope, 0))
        return np.where(self.usual[:, 0], self.smooth.utility(slope), step[:, 0])


def with_limits(smooth: Curves, corners: Floats) -> Curves:
    return smooth if np.isnan(corners).all() else WithLimits(smooth, corners)


class Tangent:
    """Derivatives in the parameters of any statistic of curves, by central differences."""

    def __init__(self, curves_at: Callable[[Floats], Curves], theta: Floats) -> None:
        self.size = 1e-5
        steps = self.size * np.eye(2)[:, :, None]
        self.sides: Sequence[tuple[Curves, Curves]] = [
            (curves_at(theta + step), curves_at(theta - step)) for step in steps
        ]

    def of(self, statistic: Statistic) -> Floats:
        """(2, B, …)"""
        with np.errstate(invalid="ignore"):
            rises = [statistic(up) - statistic(down) for up, down in self.sides]
        return np.array(rises) / (2 * self.size)


class Linearised(Curves):
    """One curve moved to first order by each of many small shifts (2, B) of its parameters."""

    def __init__(self, centre: Curves, tangent: Tangent, shifts: Floats) -> None:
        self.centre, self.tangent, self.shifts = centre, tangent, shifts

    def _moved(self, statistic: Statistic) -> Floats:
        rises = self.tangent.of(statistic) * self.shifts[:, :, None]
        return np.clip(statistic(self.centre) + rises.sum(axis=0), 0, 1)

    def _along(self, method: str, at: Floats) -> Floats:
        if len(at) == 1:
            return self._moved(lambda curves: getattr(curves, method)(at))
        # Each row's argument is one such curve's answer to another question, so all lie close
        # together, and the one curve need only be evaluated at a few points among them.
        grids = np.linspace(np.fmin.reduce(at), np.fmax.reduce(at), 65, axis=1)

        def interpolated(curves: Curves) -> Floats:
            values = getattr(curves, method)(grids.reshape(1, -1)).reshape(grids.shape)
            return np.column_stack(list(map(np.interp, at.T, grids, values)))

        return self._moved(interpolated)

    def tpf(self, fpf: Floats) -> Floats:
        return self._along("tpf", fpf)

    def fpf(self, tpf: Floats) -> Floats:
        return self._along("fpf", tpf)

    def area(self, fpf: Floats) -> Floats:
        return self._along("area", fpf)

    def auc(self) -> Floats:
        return self._moved(lambda curves: curves.auc()[:, None])[:, 0]

    def utility(self, slope: float) -> Floats:
        return self._moved(lambda curves: curves.utility(slope)[:, None])[:, 0]
