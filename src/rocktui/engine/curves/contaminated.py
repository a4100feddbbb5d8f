"""The contaminated binormal model (Dorfman 2000): only a share α of the lesions is visible."""

import numpy as np
from scipy.special import ndtr, ndtri

from rocktui.engine.arrays import Floats
from rocktui.engine.curves.gaussian import binormal_area
from rocktui.engine.curves.likelihood import LikelihoodModel
from rocktui.engine.curves.parametric import ParametricCurves
from rocktui.engine.result import Note

_LEAST = 1e-5
_MOST = 12.0
"""Stands for μ = ∞: visible lesions rate above every negative case."""


class ContaminatedCurves(ParametricCurves):
    def tpf(self, fpf: Floats) -> Floats:
        mu, alpha = self.pair
        return (1 - alpha) * fpf + alpha * ndtr(mu + ndtri(fpf))

    def area(self, fpf: Floats) -> Floats:
        mu, alpha = self.pair
        return (1 - alpha) * fpf**2 / 2 + alpha * binormal_area(ndtri(fpf), mu, np.ones(1))

    def auc(self) -> Floats:
        mu, alpha = self.parameters.T
        return (1 - alpha) / 2 + alpha * ndtr(mu / np.sqrt(2))


class Contaminated(LikelihoodModel):
    """FPF = Φ(−z) and TPF = (1 − α)·Φ(−z) + α·Φ(μ − z), with θ = (α, μ)."""

    parameters = ("mu", "alpha")
    sentence = (
        "Contaminated binormal curves were fitted by maximum likelihood to the truth-state runs "
        "of the ratings (Dorfman 2000)."
    )
    concave = True
    curve_type = ContaminatedCurves
    bounds = np.array([[_LEAST, _LEAST], [1, _MOST]])
    profile = np.array([_LEAST, 0.4, 0.8, 1.3, 1.9, 2.6, 3.5, 5, _MOST])
    chance = (_LEAST, 1.0)

    def starts(self, area: Floats) -> Floats:
        alpha = (area - 0.5) / (ndtr(self.profile / np.sqrt(2)) - 0.5)
        return np.array(np.broadcast_arrays(np.clip(alpha, 0.1, 0.95), self.profile))

    def placing(self, theta: Floats) -> Floats:
        """Cutoffs belong among the negatives, not in the gap that a large μ opens above them."""
        return np.minimum(theta, 2)

    def survival(self, theta: Floats, z: Floats) -> Floats:
        alpha, mu = theta
        fpf = ndtr(-z)
        return np.array([fpf, fpf + alpha * (ndtr(mu - z) - fpf)])

    def reported(self, theta: Floats) -> Floats:
        return np.where(theta[0] <= _LEAST, 0, theta[::-1]).T

    def regular(self, theta: Floats) -> Floats:
        """Just off the chance line, on which neither parameter has any effect alone."""
        return np.maximum(theta, 1e-2)

    def remarks(self, parameters: Floats, boundary: bool) -> list[Note]:
        if not boundary:
            return []
        if parameters[0] >= _MOST:
            message = (
                f"the best fit has mu at its limit of {_MOST:g}: visible lesions rate above all "
                "negative cases, and any larger mu fits as well."
            )
        else:
            message = "the best fit has alpha = 1: every lesion is visible."
        return [Note("boundary-fit", f"{message} The parameters have no standard errors there.")]
