"""The conventional binormal model: TPF = Φ(a + b·Φ⁻¹(FPF))."""

import numpy as np
from scipy.special import ndtr, ndtri

from rocktui.engine.arrays import Floats
from rocktui.engine.curves import jets
from rocktui.engine.curves.categories import Tables
from rocktui.engine.curves.degenerate import step_limits
from rocktui.engine.curves.family import SIGNS, Tails, normal_tails
from rocktui.engine.curves.gaussian import binormal_area
from rocktui.engine.curves.likelihood import LikelihoodModel
from rocktui.engine.curves.parametric import ParametricCurves
from rocktui.engine.result import Note


class BinormalCurves(ParametricCurves):
    def tpf(self, fpf: Floats) -> Floats:
        a, b = self.pair
        return ndtr(a + b * ndtri(fpf))

    def fpf(self, tpf: Floats) -> Floats:
        a, b = self.pair
        return ndtr((ndtri(tpf) - a) / b)

    def area(self, fpf: Floats) -> Floats:
        return binormal_area(ndtri(fpf), *self.pair)

    def auc(self) -> Floats:
        a, b = self.parameters.T
        return ndtr(a / np.hypot(1, b))


def hook_notes(a: float, b: float) -> list[Note]:
    """Unless b = 1 the curve crosses the diagonal, at FPF = Φ(a/(1 − b)); say so if that shows."""
    if not abs(a) < ndtri(0.995) * abs(1 - b):
        return []
    side = "above" if b < 1 else "below"
    return [
        Note(
            "hook",
            f"the fitted curve hooks under the diagonal {side} FPF {ndtr(a / (1 - b)):.3g}. "
            "The proper model has no hooks.",
        )
    ]


class Binormal(LikelihoodModel):
    """With c = tanh θ₂, FPF = Φ(−(1 − c)·z − θ₁) and TPF = Φ(−(1 + c)·z + θ₁).

    The cutoffs keep the scale of the narrower class, so extreme slopes converge alike both ways.
    """

    parameters = ("a", "b")
    sentence = (
        "Conventional binormal curves were fitted by maximum likelihood to the truth-state runs "
        "of the ratings (Metz 1998a)."
    )
    curve_type = BinormalCurves
    bounds = np.array([[-30.0, -15.0], [30.0, 15.0]])

    def starts(self, area: Floats) -> Floats:
        half = ndtri(np.clip(area, 1e-3, 1 - 1e-3)) / np.sqrt(2)
        return np.array([half, np.zeros_like(half)])

    def tails(self, theta: Floats, z: Floats, tables: Tables) -> Tails:
        half, skew = jets.variables(theta)
        c = np.tanh(skew[0])
        slope = jets.plus(SIGNS * jets.chain(skew, c, 1 - c * c, -2 * c * (1 - c * c)), 1)
        return normal_tails(tables.spread(slope), tables.spread(-SIGNS * half), z)

    def reported(self, theta: Floats) -> Floats:
        b = np.exp(2 * theta[1])
        return np.array([theta[0] * (1 + b), b]).T

    def limits(self, tables: Tables) -> Floats:
        return step_limits(tables)

    def remarks(self, parameters: Floats, boundary: bool) -> list[Note]:
        return hook_notes(*parameters)
