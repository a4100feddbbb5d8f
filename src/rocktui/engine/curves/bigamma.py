"""The bigamma model (Dorfman 1997): gamma distributions of one shape and two scales."""

import numpy as np
from scipy.special import betaincc, gammainc, gammaincc, gammainccinv, ndtri

from rocktui.engine.arrays import Floats
from rocktui.engine.curves.likelihood import LikelihoodModel
from rocktui.engine.curves.parametric import ParametricCurves
from rocktui.engine.result import Note

_LEAST = 1e-5


class BigammaCurves(ParametricCurves):
    """`scale` is that of the positives, over that of the negatives."""

    def tpf(self, fpf: Floats) -> Floats:
        shape, scale = self.pair
        return gammaincc(shape, gammainccinv(shape, fpf) / scale)

    def fpf(self, tpf: Floats) -> Floats:
        shape, scale = self.pair
        return gammaincc(shape, gammainccinv(shape, tpf) * scale)

    def auc(self) -> Floats:
        shape, scale = self.parameters.T
        return betaincc(shape, shape, 1 / (1 + scale))


class Bigamma(LikelihoodModel):
    """θ₂ = 1/√shape, and the latent value is ln(x/shape)/θ₂, which tends to normal as θ₂ → 0.

    On that scale the positives lie θ₁·√(1 + θ₂²) above the negatives.
    """

    parameters = ("shape", "scale")
    sentence = (
        "Bigamma curves were fitted by maximum likelihood to the truth-state runs of the ratings "
        "(Dorfman 1997)."
    )
    concave = True
    curve_type = BigammaCurves
    bounds = np.array([[_LEAST, 0.05], [15, 4.0]])
    profile = np.array([0.05, 0.4, 0.9, 1.5, 2.4, 4.0])
    chance = (_LEAST, 1.0)

    def starts(self, area: Floats) -> Floats:
        apart = np.sqrt(2) * ndtri(np.clip(area, 0.55, 0.99))
        return np.array(np.broadcast_arrays(apart, self.profile))

    def grid(self, theta: Floats, usual: Floats) -> Floats:
        return (1 + theta[1, :, None] / 2) * usual

    def placing(self, theta: Floats) -> Floats:
        """At a small shape the negatives end abruptly, and no cutoff may start beyond them."""
        return np.array([theta[0] / (1 + theta[1] ** 4), theta[1]])

    def survival(self, theta: Floats, z: Floats) -> Floats:
        apart, skew = theta
        latent = np.array([z, z - apart * np.hypot(1, skew)])
        shape, x = np.broadcast_arrays(skew**-2, np.exp(skew * latent) / skew**2)
        # For small shapes the upper function is many times slower, so it serves only the tail.
        above = 1 - gammainc(shape, x)
        tail = above < 1e-3
        above[tail] = gammaincc(shape[tail], x[tail])
        return above

    def reported(self, theta: Floats) -> Floats:
        apart, skew = np.where(theta[0] <= _LEAST, 0, theta[0]), theta[1]
        return np.array([skew**-2, np.exp(apart * skew * np.hypot(1, skew))]).T

    def regular(self, theta: Floats) -> Floats:
        """Just off the chance line, on which the shape has no effect."""
        return np.maximum(theta, 1e-2)

    def remarks(self, parameters: Floats, boundary: bool) -> list[Note]:
        if not boundary:
            return []
        form = "nearly symmetric" if parameters[0] > 1 else "as skewed as the model allows"
        message = (
            f"the best fit has the shape at its limit of {parameters[0]:.3g}, where the curve is "
            f"{form}. The parameters have no standard errors there."
        )
        return [Note("boundary-fit", message)]
