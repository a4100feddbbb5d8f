"""The simulated populations on which `calibration.py` measures coverage and size.

A scenario gives a batch of trials as one study, whose treatments pair up as (0, 1), (2, 3), …, with
the true value of each index for the two treatments of a trial.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np
from scipy import optimize, special

from rocktui import Study, analyze
from rocktui.engine.curves.bigamma import BigammaCurves
from rocktui.engine.curves.binormal import BinormalCurves
from rocktui.engine.curves.contaminated import ContaminatedCurves
from rocktui.engine.curves.empirical import EmpiricalCurves
from rocktui.engine.curves.proper import ProperCurves
from rocktui.engine.indices import parse
from rocktui.engine.planning.scenario import Scenario
from rocktui.engine.planning.simulate import draw, populations

INDICES = (
    "auc", "pauc-fpf:0:0.15", "pauc-tpf:0.85:1", "tpf-at-fpf:0.15", "fpf-at-tpf:0.85", "utility:1"
)  # fmt: skip
AT_CUTOFF = ("sensitivity:4", "specificity:4")
REPLICATES = 400
# The ROC-GLM of the covariates scenario, in which no covariate changes the accuracy.
COEFFICIENTS = {"a": 1.2, "b": 1}

# The model that is fitted, and the population: its curves and the parameters for a strength s.
FAMILIES = {
    "empirical": ("empirical", BinormalCurves, lambda s: [s, 0.7]),
    "binormal": ("binormal", BinormalCurves, lambda s: [s, 0.7]),
    "binormal, filled": ("binormal", BinormalCurves, lambda s: [s, 0.7]),
    "proper": ("proper", ProperCurves, lambda s: [s, -0.1]),
    "proper, d_a = 0": ("proper", ProperCurves, lambda s: [0, -np.tanh(s / 2)]),
    "normal": ("normal", BinormalCurves, lambda s: [s, 0.7]),
    "contaminated": ("contaminated", ContaminatedCurves, lambda s: [s, np.tanh(0.6 + s / 2)]),
    "bigamma": ("bigamma", BigammaCurves, lambda s: [1.5, np.exp(s)]),
    "bayesian": ("bayesian", BinormalCurves, lambda s: [s, 0.7]),
}
DESIGNS = {
    "single": {},
    "unpaired": {"correlation": 0},
    "paired": {},
    "partly paired": {"design": "partly-paired"},
    "clustered": {"cluster_size": 3, "mixed_clusters": True},
}
DEVIATES = np.linspace(-6, 6, 2401)


@cache
def population(family, auc):
    _, curves, parameters = FAMILIES[family]
    if auc == 0.5:
        return BinormalCurves(np.array([[0.0, 1]]))

    def at(strength):
        return curves(np.array([parameters(strength)], float))

    return at(optimize.brentq(lambda s: at(s).auc()[0] - auc, 1e-3, 7))


@cache
def positives_scale(family, auc):
    """The rating of a positive at each of DEVIATES, where negatives are standard normal."""
    fpf = population(family, auc).fpf(special.ndtr(-DEVIATES)[None])[0]
    return -special.ndtri(fpf.clip(1e-300, 1 - 1e-16)) + 1e-9 * DEVIATES


@cache
def operating_points(family, auc):
    """The FPFs that part five ratings, equally common in a sample that is half positive."""
    fpf = special.ndtr(DEVIATES)
    mixture = (fpf + population(family, auc).tpf(fpf[None])[0]) / 2
    return np.interp([0.8, 0.6, 0.4, 0.2], mixture, fpf)


@dataclass(frozen=True)
class OneReader:
    """Two treatments. Latent ratings correlate 0.5 within a case and 0.3 within a cluster."""

    group: str
    design: str
    rated: bool
    negatives: int
    positives: int
    aucs: tuple
    batch = 20

    @property
    def label(self):
        areas = " vs ".join(map(str, dict.fromkeys(self.aucs)))
        scale = "rated" if self.rated else "continuous"
        return f"{self.design}, {scale}, {self.negatives}+{self.positives}, AUC {areas}"

    @property
    def settings(self):
        model = FAMILIES[self.group][0]
        indices = INDICES + AT_CUTOFF * (model == "empirical" and self.rated)
        filled = {"fill_empty": 0.1} if "filled" in self.group else {}
        return {"model": model, "indices": indices, "unpaired": self.design == "unpaired"} | filled

    def study(self, rng):
        null = Scenario(
            (0.5,) * len(self.aucs),
            negatives=self.negatives,
            positives=self.positives,
            **DESIGNS[self.design],
        )
        first = draw(null, rng)
        if first.clusters is None:
            latent = np.concatenate([draw(null, rng).ratings for _ in range(self.batch)])
        else:
            latent = np.concatenate([self._clustered(first, rng) for _ in range(self.batch)])
        positive = first.truth == 1
        for ratings, auc in zip(latent[:, 0], self.aucs * self.batch, strict=True):
            scale = positives_scale(self.group, auc)
            ratings[positive] = np.interp(ratings[positive], DEVIATES, scale)
            if self.rated:
                cuts = -special.ndtri(operating_points(self.group, auc))
                ratings[:] = 1 + np.searchsorted(cuts, ratings) + 0 * ratings
        return replace(first, ratings=latent, treatments=tuple(map(str, range(len(latent)))))

    def _clustered(self, first, rng):
        """More ratings of the same patients."""
        cases, patients = (
            (rng.normal(size=n) + rng.normal(size=(2, 1, n))) / 2**0.5
            for n in (len(first.truth), first.clusters.max() + 1)
        )
        return 0.7**0.5 * cases + 0.3**0.5 * patients[..., first.clusters]

    def truth(self, text):
        return [self._truth(text, auc) for auc in self.aucs]

    def _truth(self, text, auc):
        curves = population(self.group, auc)
        if self.rated and self.group == "empirical":
            fpf = np.r_[1, operating_points(self.group, auc), 0]
            points = np.array([fpf, curves.tpf(fpf[None])[0]])
            if text in AT_CUTOFF:
                return points[1, 3] if text == AT_CUTOFF[0] else 1 - points[0, 3]
            curves = EmpiricalCurves(-np.diff(points)[None])
        return parse(text, Study.from_arrays([0, 1], [0, 1])).measure(curves, 1)[0]


@dataclass(frozen=True)
class Simulated:
    """Roe-Metz reader studies and localization studies, straight from the simulator."""

    group: str
    label: str
    scenario: Scenario
    settings: dict
    batch = 1

    def study(self, rng):
        return draw(self.scenario, rng)

    def truth(self, text):
        if self.scenario.localization:
            return large_sample_truth(self, text)
        empirical = self.settings.get("model", "empirical") == "empirical"
        if text == "auc" and empirical:
            return [each.empirical_auc for each in populations(self.scenario)]
        curves = BinormalCurves(np.array([each[:2] for each in populations(self.scenario)]))
        return parse(text, Study.from_arrays([0, 1], [0, 1])).measure(curves, 1)


def large_sample_truth(scenario, text):
    """For want of a formula: the estimate from two million cases, whose error is below 0.001."""
    rng = np.random.default_rng(0)
    if isinstance(scenario, Simulated):
        large = replace(scenario.scenario, negatives=10**6, positives=10**6)
        subject = draw(large, rng)
    else:
        subject = replace(scenario, cases=2 * 10**6).study(rng)
    chosen = {"indices": [text.removeprefix("adjusted-")], "uncertainty": "none"}
    table = analyze(subject, **scenario.settings | chosen).tables["estimates"]
    return [table.where(index=text)["estimate"].mean()] * 2


@dataclass(frozen=True)
class Extended:
    """Two equally good markers, against another kind of truth."""

    label: str
    cases: int
    group = "other truths"
    batch = 1

    @property
    def settings(self):
        kind = self.label.split(",")[0]
        return {"verification": {"unverified": "correct"}, "follow-up": {"horizons": [1]}}.get(
            kind, {}
        )

    def study(self, rng):
        n, kind = self.cases, self.label.split(",")[0]
        latent, binary = rng.normal(size=n), np.arange(n) % 2
        noise = rng.normal(size=(n, 2))
        if kind in ("continuous", "ordinal"):
            truth = latent if kind == "continuous" else np.digitize(latent, [-0.7, 0, 0.7])
            return Study.from_arrays(truth, latent[:, None] + noise, truth_scale=kind)
        if kind == "nominal":
            truth = np.arange(n) % 3
            scores = {str(k): rng.normal(truth == k) for k in range(3)}
            return Study.from_arrays(truth, scores, truth_scale=kind)
        if kind == "follow-up":
            event, censor = rng.exponential(np.exp(-latent)), rng.exponential(2, n)
            ratings = latent[:, None] + 0.5 * noise
            return Study.from_arrays(event <= censor, ratings, time=np.minimum(event, censor))
        ratings = 1.2 * binary + latent
        if kind == "verification":
            ratings = np.digitize(ratings, [-0.3, 0.6, 1.5]) if "rated" in self.label else ratings
            verified = rng.random(n) < special.expit(0.7 * ratings - 0.2)
            return Study.from_arrays(np.where(verified, binary, np.nan), ratings)
        site, age = rng.random(n) < 0.3 + 0.4 * binary, noise[:, 0] + 0.5 * binary
        if kind == "subgroups":
            return Study.from_arrays(binary, ratings + site, subgroups=site.astype(str))
        covariates = {"site": site.astype(str), "age": age}
        return Study.from_arrays(binary, ratings + site + 0.5 * age, covariates=covariates)

    def truth(self, text):
        return large_sample_truth(self, text)


def _one_reader():
    """A grid for separate curves, and its hard corners for designs and models that cost more."""
    grid = list(product([(25, 25), (180, 20), (100, 100), (500, 500)], [0.6, 0.8, 0.95]))
    corners = [((25, 25), 0.6), ((25, 25), 0.95), ((180, 20), 0.8)]
    for family, rated in product(FAMILIES, [False, True]):
        separate, linked = [*grid, ((25, 25), 0.5)], corners
        if (family, rated) in [("normal", True), ("bayesian", False), ("binormal, filled", False)]:
            continue
        if family == "proper":
            separate = [each for each in separate if each[0][0] < 500 or each[1] == 0.8]
            linked = corners[:2] * rated
        elif family == "proper, d_a = 0":
            separate, linked = [*corners, ((100, 100), 0.8)], corners[2:] * rated
        elif family in ("contaminated", "bigamma", "bayesian", "binormal, filled"):
            separate, linked = corners[1 : 2 + (rated and family != "bayesian")], []
        design = "single" if family == "bayesian" else "unpaired"
        for size, auc in separate:
            yield OneReader(family, design, rated, *size, (auc,) * (1 + (design != "single")))
        for design, (size, auc) in product(["paired", "partly paired", "clustered"], linked):
            yield OneReader(family, design, rated, *size, (auc, auc))
        if linked:
            yield OneReader(family, "paired", rated, 50, 50, (0.8, 0.95))
        if linked and (rated or family == "empirical"):
            yield OneReader(family, "paired", rated, 100, 100, (0.8, 0.8))
        if linked and rated:
            yield OneReader(family, "paired", rated, 500, 500, (0.8, 0.8))
        if (family, rated) == ("proper", False):
            yield OneReader(family, "paired", rated, 25, 25, (0.95, 0.95))


def _readers():
    low = {"correlation": 0.3, "reader_correlation": 0.2, "cross_correlation": 0.1}
    quiet = {"reader_variance": 0.0055, "interaction_variance": 0.0055}
    structures = {"HH": {}, "HL": quiet, "LH": low, "LL": low | quiet}

    def study(structure, readers, cases, auc, design="paired", scale=None, **settings):
        scenario = Scenario(
            (auc, auc), (1,), *cases, readers, design, scale, **structures[structure]
        )
        words = [structure, f"{readers} readers", "{}+{}".format(*cases), f"AUC {auc}", design]
        words += ["rated"] * bool(scale) + [settings.get("model", "empirical")]
        return Simulated("Roe-Metz", ", ".join(words), scenario, settings)

    for structure in structures:
        yield study(structure, 5, (25, 25), 0.95)
        yield study(structure, 3, (50, 50), 0.6, scale=5)
        yield study(structure, 10, (90, 10), 0.8)
    yield study("HH", 5, (50, 50), 0.8, indices=["pauc-fpf:0:0.15", "tpf-at-fpf:0.15"])
    for model in ["binormal", "proper"]:
        yield study("HH", 5, (50, 50), 0.8, scale=5, model=model)
    for design in ["unpaired", "cases-within-readers", "readers-within-treatments", "split-plot"]:
        yield study("HH", 6, (25, 25), 0.8, design)


def _localization():
    for kind, indices, model in [
        ("froc", ["wafroc", "froc-at:0.25"], "empirical"),
        ("froc", ["afroc"], "binormal"),
        ("lroc", ["lroc-area", "pcl-at-fpf:0.15"], "empirical"),
        ("lroc", ["lroc-area"], "swensson"),
    ]:
        scale = None if model == "empirical" else 6
        scenario = Scenario((0.8, 0.8), rating_scale=scale, localization=kind)
        settings = {"indices": indices, "model": model}
        yield Simulated("localization", f"{kind.upper()}, 50+50, {model}", scenario, settings)


def scenarios():
    sizes = {"continuous": 50, "ordinal": 50, "nominal": 60, "follow-up": 150, "covariates": 150}
    sizes |= {"subgroups": 150, "verification, rated": 200, "verification, continuous": 200}
    extended = [Extended(f"{kind}, {n} cases", n) for kind, n in sizes.items()]
    return [*_readers(), *_localization(), *extended, *_one_reader()]
