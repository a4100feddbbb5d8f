"""Seeded studies from the model of Roe and Metz (1997), with the positives' SD set to 1/b.

A latent rating is shift·truth + R + TR + (C + TC + RC + E)/b^truth. R and TR are drawn for each
class; the four case terms have variances that sum to 1. One reader has neither R nor TR, which
leaves the binormal model.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from rocktui.engine.arrays import Bools, Floats, Ints
from rocktui.engine.planning.scenario import Scenario
from rocktui.engine.result import Note
from rocktui.engine.study import Marks, Source, Study

_SOURCE = Source(
    title="Simulated data",
    notes=(Note("simulated", "These ratings are simulated; they come from no real case."),),
)


class Population(NamedTuple):
    """The truth about one treatment."""

    a: float
    b: float
    """TPF = Φ(a + b·Φ⁻¹(FPF)). With random readers this is the mean of their TPFs at each FPF."""
    shift: float
    """The mean latent rating of the positives. That of the negatives is 0."""
    thresholds: Floats
    """The K − 1 latent values that part the ratings, ascending; none if ratings are continuous."""
    fpf: Floats
    tpf: Floats
    """The expected shares of negatives and of positives above each threshold."""

    @property
    def auc(self) -> float:
        return float(ndtr(self.a / np.hypot(1, self.b)))

    @property
    def empirical_auc(self) -> float:
        """What the empirical AUC estimates: less than `auc` when a rating scale makes ties."""
        if not self.thresholds.size:
            return self.auc
        return float(np.trapezoid(np.r_[0, self.tpf[::-1], 1], np.r_[0, self.fpf[::-1], 1]))


def populations(settings: Scenario | None = None, **keywords: Any) -> list[Population]:
    """The population behind each treatment of `simulate` with the same arguments."""
    scenario = _scenario(settings, keywords)
    spread = scenario.reader_variance + scenario.interaction_variance
    return [
        _population(auc, slope, spread if scenario.reader_count > 1 else 0, scenario.rating_scale)
        for auc, slope in zip(scenario.aucs, _slopes(scenario), strict=True)
    ]


def simulate(settings: Scenario | None = None, **keywords: Any) -> Study:
    """A simulated study. The keywords are the fields of `Scenario`."""
    scenario = _scenario(settings, keywords)
    return draw(scenario, np.random.default_rng(scenario.seed))


def draw(scenario: Scenario, random: np.random.Generator) -> Study:
    """One study of the scenario, from this generator in place of the scenario's seed."""
    sizes, read = _blocks(scenario)
    cell = np.repeat(np.arange(sizes.size), sizes.ravel())
    block, positive = cell // 2, cell % 2
    treatments, readers = len(scenario.aucs), scenario.readers

    latent, clusters = _case_terms(scenario, len(cell), random), None
    if scenario.cluster_size > 1:
        clusters = _clusters(block if scenario.mixed_clusters else cell, scenario, random)
        within = scenario.cluster_correlation
        shared = _case_terms(scenario, int(clusters.max()) + 1, random)[..., clusters]
        latent = np.sqrt(1 - within) * latent + np.sqrt(within) * shared

    truths = populations(scenario)
    scales = np.array([[1, 1 / slope] for slope in _slopes(scenario)])[:, None]
    means = np.array([[0, truth.shift] for truth in truths])[:, None]
    if scenario.reader_count > 1:
        means = (
            means
            + random.normal(0, np.sqrt(scenario.reader_variance), (readers, 2))
            + random.normal(0, np.sqrt(scenario.interaction_variance), (treatments, readers, 2))
        )
    latent *= scales[..., positive]
    latent += means[..., positive]
    # A positive case's most suspicious normal site rates as a negative case does.
    false = latent
    if scenario.localization:
        false = np.where(
            positive, _case_terms(scenario, len(cell), random) + means[..., :1], latent
        )
    located = (latent > false) if scenario.localization == "lroc" else None

    unread = ~read[..., block]
    if scenario.unread:
        unread = unread | (random.random(latent.shape) < scenario.unread)
    ratings, marks = _rated(latent, truths, unread), None
    if scenario.localization:
        false = _rated(false, truths, unread)
        if scenario.localization == "froc":
            if scenario.rating_scale:
                ratings[ratings == 1], false[false == 1] = -np.inf, -np.inf
            marks = _marks(ratings, false, np.flatnonzero(positive))
        ratings = np.maximum(ratings, false)
    return Study(
        positive.astype(float),
        ratings,
        # The names carry the mark into file formats that have no title.
        tuple(f"simulated-{number + 1}" for number in range(treatments)),
        tuple(str(number + 1) for number in range(readers)),
        clusters=clusters,
        located=None if located is None else located & ~unread,
        marks=marks,
        source=_SOURCE,
    )


def _rated(latent: Floats, truths: list[Population], unread: Bools) -> Floats:
    if truths[0].thresholds.size:
        pairs = zip(truths, latent, strict=True)
        latent = np.array([1.0 + np.searchsorted(truth.thresholds, x) for truth, x in pairs])
    return np.where(unread, np.nan, latent)


def _marks(lesions: Floats, false: Floats, positives: Ints) -> Marks:
    """One lesion in each positive case, and at most one false mark on any case."""
    false = false.reshape(-1, false.shape[-1])
    curve, case = np.nonzero(np.isfinite(false))
    weights = np.ones(len(positives))
    return Marks(positives, weights, lesions[..., positives], curve, case, false[curve, case])


def _scenario(settings: Scenario | None, keywords: dict[str, Any]) -> Scenario:
    return Scenario.of(settings, **keywords) if keywords or not settings else settings


def _slopes(scenario: Scenario) -> tuple[float, ...]:
    return scenario.slopes * (len(scenario.aucs) // len(scenario.slopes))


@lru_cache(maxsize=256)
def _population(auc: float, slope: float, spread: float, scale: int | None) -> Population:
    """`spread` is the variance that readers add to each class.

    AUC = Φ(shift/√(1 + 1/b² + 2·spread)). Thresholds make each rating about equally common in a
    sample that is half positive.
    """
    sd = np.sqrt([1 + spread, slope**-2 + spread])
    shift = float(ndtri(auc) * np.hypot(*sd))
    z = np.linspace(-4, 4, 401)
    grid = np.sort(np.r_[z * sd[0], shift + z * sd[1]])
    below = (ndtr(grid / sd[0]) + ndtr((grid - shift) / sd[1])) / 2
    thresholds = np.interp(np.arange(1, scale or 1) / (scale or 1), below, grid)
    b = float(slope / np.sqrt(1 + 2 * slope**2 * spread))
    points = ndtr(-thresholds / sd[0]), ndtr((shift - thresholds) / sd[1])
    for array in (thresholds, *points):
        array.flags.writeable = False  # The cache hands the same arrays to every caller.
    return Population(b * shift, b, shift, thresholds, *points)


def _blocks(scenario: Scenario) -> tuple[Ints, Bools]:
    """The design's sets of cases: their (blocks, 2) class sizes, and which curves read each."""
    treatments, readers = len(scenario.aucs), scenario.readers
    size = np.array([scenario.negatives, scenario.positives])
    treatment, reader = np.arange(treatments)[:, None, None], np.arange(readers)[:, None]
    match scenario.design:
        case "unpaired":
            read = treatment == np.arange(treatments)
        case "partly-paired":
            both = np.rint(size * scenario.shared).astype(int)
            block = np.arange(-1, treatments)
            return np.array([both] + [size - both] * treatments), (treatment == block) | (block < 0)
        case "cases-within-readers":
            read = reader == np.arange(readers)
        case "split-plot":
            read = reader // (readers // scenario.groups) == np.arange(scenario.groups)
        case "readers-within-treatments":
            read = reader // scenario.reader_count == treatment
        case _:
            read = np.ones(1, bool)
    return np.tile(size, (read.shape[-1], 1)), read


def _case_terms(scenario: Scenario, count: int, random: np.random.Generator) -> Floats:
    """C + TC + RC + E, shaped (treatments, readers, count)."""
    t, r = len(scenario.aucs), scenario.readers
    c, tc, rc, e = np.sqrt(np.maximum(scenario.case_variances, 0))
    terms = random.normal(0, e, (t, r, count))
    for sd, shape in [(c, (1, 1)), (tc, (t, 1)), (rc, (1, r))]:
        terms += random.normal(0, sd, (*shape, count))
    return terms


def _clusters(stratum: Ints, scenario: Scenario, random: np.random.Generator) -> Ints:
    """Deal the cases of each stratum (given in ascending order) at random into patients."""
    rank = np.arange(len(stratum)) - np.searchsorted(stratum, stratum)
    patient = np.cumsum(rank % scenario.cluster_size == 0) - 1
    return patient[np.lexsort((random.random(len(stratum)), stratum))]
