"""Swensson's (1996) model of ratings and localizations.

A case's most suspicious normal finding is N(0, 1), and a lesion is N(a/b, 1/b²). A positive case
is rated as the greater of the two, and is located when that is the lesion.
"""

from typing import ClassVar

import numpy as np
from scipy.special import ndtr, ndtri

from rocktui.engine.arrays import Floats
from rocktui.engine.curves.categories import Tables
from rocktui.engine.curves.gaussian import ndtr2
from rocktui.engine.curves.likelihood import LikelihoodModel
from rocktui.engine.curves.model import Statistic
from rocktui.engine.curves.parametric import ParametricCurves
from rocktui.engine.result import Note


def _located(z: Floats, a: Floats, b: Floats) -> Floats:
    """The chance that the lesion exceeds both z and the normal finding."""
    scale = np.hypot(1, b)
    return ndtr2(a - b * z, a / scale, 1 / scale)


class SwenssonCurves(ParametricCurves):
    """LROC curves: `tpf` is the share of positive cases both called and located."""

    def tpf(self, fpf: Floats) -> Floats:
        return _located(-ndtri(fpf), *self.pair)

    def auc(self) -> Floats:
        """The chance that a lesion exceeds two normal findings."""
        a, b = self.parameters.T
        return ndtr2(a / np.hypot(1, b), a / np.hypot(1, b), 1 / (1 + b * b))


class Swensson(LikelihoodModel):
    """θ₁ is the probit of the share of lesions located, and θ₂ = ln b."""

    parameters = ("a", "b")
    sentence = (
        "LROC curves were fitted to the ratings and localizations together by maximum likelihood "
        "(Swensson 1996)."
    )
    located = True
    curve_type = SwenssonCurves
    bounds = np.array([[-5.0, -5.0], [5.0, 3.0]])
    derived: ClassVar[dict[str, Statistic]] = {"roc_area": lambda curves: (1 + curves.auc()) / 2}

    def starts(self, area: Floats) -> Floats:
        return np.array([ndtri(np.clip(2 * area - 0.9, 0.2, 0.95)), np.zeros_like(area)])

    def survival(self, theta: Floats, z: Floats) -> Floats:
        a, b = self.reported(theta).T
        located = _located(z, a, b)
        return np.array([ndtr(-z), located, 1 - ndtr(z) * ndtr(b * z - a) - located])

    def reported(self, theta: Floats) -> Floats:
        b = np.exp(theta[1])
        return np.array([theta[0] * np.hypot(1, b), b]).T

    def limits(self, tables: Tables) -> Floats:
        missed = tables.total(tables.cells[2]) > 0
        return np.where(missed[:, None], np.nan, super().limits(tables))

    def remarks(self, parameters: Floats, boundary: bool) -> list[Note]:
        message = (
            "the fit ran to a limit of the model, as it does when no lesion is located or the "
            "ratings of located lesions hardly overlap the others. The parameters have no "
            "standard errors there."
        )
        return [Note("boundary-fit", message)] if boundary else []
