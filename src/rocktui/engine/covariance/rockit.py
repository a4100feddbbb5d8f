"""The ROCKIT method: one bivariate binormal fit of two treatments that share cases."""

from rocktui.engine.covariance.information import Information
from rocktui.engine.covariance.method import Situation


class Rockit(Information):
    def obstacle(self, situation: Situation) -> str:
        if type(situation.model).__name__ != "Binormal":
            return "It needs the conventional binormal model."
        if len(situation.design.layout.readers) > 1 or len(situation.design) > 2:
            return "It fits two treatments of one reader; choose two with --only-treatment."
        return situation.not_independent_cases()
