"""What a reader of a cutoff report must know, and what was done."""

from collections.abc import Iterator, Mapping

import numpy as np

from rocktui.engine.cutoffs.bootstrap import replicates_for
from rocktui.engine.cutoffs.choices import Choice, Chosen
from rocktui.engine.cutoffs.settings import CutoffSettings
from rocktui.engine.cutoffs.sweep import Sweep
from rocktui.engine.errors import listing
from rocktui.engine.result import Note, Table
from rocktui.engine.study import Study

_REQUIRED = {"sensitivity", "specificity"}
_ENDS = ("lower", "upper")


def curve_name(study: Study, place: tuple[int, int]) -> str:
    treatment, reader = study.treatments[place[0]], study.readers[place[1]]
    return f"{treatment}, reader {reader}" if len(study.readers) > 1 else treatment


def about_study(study: Study) -> Iterator[Note]:
    """What the report makes of a study that is more than ratings and truths."""
    if unverified := np.isnan(study.truth).sum():
        yield Note(
            "unverified-dropped",
            f"{unverified:,} cases without a truth were left out. If the test decided who was "
            "verified, sensitivity is overstated and specificity understated.",
        )
    if study.marks is not None or study.located is not None:
        yield Note(
            "location-ignored",
            "Each case counts by its highest rating, whether or not a lesion was located.",
        )
    if study.covariates:
        yield Note("covariates-ignored", "Cutoffs are not adjusted for covariates.")


def about_curve(sweep: Sweep, found: list[Choice], settings: CutoffSettings) -> Iterator[Note]:
    """Each message is to follow the names of the curves that it holds for."""
    if sweep.auc < 0.5:
        remedy = "If smaller values mean positive, say so with --smaller."
        if sweep.sign < 0:
            remedy = "Check that smaller values do mean positive."
        yield Note("below-chance", f"The area is below 0.5. {remedy}")
    if sweep.size == 1:
        yield Note("one-value", "Every case has the same rating, so no cutoff splits them.")
    if settings.replicates is None and (count := replicates_for(sweep, settings)) < 2000:
        yield Note(
            "fewer-replicates",
            f"With this many clustered cases a bootstrap takes {count:,} replicates; "
            "--replicates sets more.",
        )
    for name, rows, _, criterion, _ in found:
        if criterion is None:
            continue
        if not rows.size:
            yield Note("unattainable", f"No observed cutoff reaches the required {name}.")
            continue
        if rows.size > 1:
            yield Note("tied-best", f"Several cutoffs tie as best by {name}; all are listed.")
        if name == "cost" and criterion.prefers_none(sweep, rows[0]):
            yield Note(
                "test-not-worth-it", "Calling every case negative costs less than any cutoff."
            )
        elif name == "cost" and rows[0] == 0:
            yield Note(
                "test-not-worth-it", "No cutoff costs less than calling every case positive."
            )


def about_listing(listed: int, chosen: Chosen) -> Iterator[Note]:
    if listed < (total := sum(sweep.size for sweep, _ in chosen)):
        yield Note(
            "some-cutoffs",
            f"{listed:,} of {total:,} cutoffs are listed, spread along the curve; the best were "
            "sought among all. --rows 0 lists all.",
        )


def notes(
    study: Study, chosen: Chosen, settings: CutoffSettings, tables: Mapping[str, Table]
) -> Iterator[Note]:
    yield from about_study(study)
    curves: dict[Note, list[tuple[int, int]]] = {}
    usable = {sweep.place for sweep, _ in chosen}
    for treatment, reader in np.argwhere(study.read.any(axis=2)).tolist():
        if (treatment, reader) not in usable:
            lacking = Note("one-class", "A class has no ratings, so there are no cutoffs.")
            curves.setdefault(lacking, []).append((treatment, reader))
    for sweep, found in chosen:
        for note in about_curve(sweep, found, settings):
            curves.setdefault(note, []).append(sweep.place)
    for note, places in curves.items():
        names = listing(curve_name(study, place) for place in places)
        yield note._replace(message=f"{names}: {note.message}")

    summary = tables["summary"]
    if summary["unread"].any():
        yield Note("missing-ratings", "Each curve uses the cases that have a rating for it.")
    if settings.pretest is None:
        yield Note(
            "sample-prevalence",
            "Predictive values and costs hold at the sample's prevalence. If cases were sampled by "
            "their truth, give the population's with --pretest.",
        )
    if any(choice.picked for _, found in chosen for choice in found):
        yield Note(
            "picked-from-data",
            "A cutoff picked from the data does better on them than it will on new cases, and the "
            "intervals of its measures do not allow for the picking. "
            + (
                "The corrected sensitivity and specificity take off that optimism."
                if settings.replicates != 0
                else "No bootstrap was run to correct for it."
            ),
        )
    if np.isinf([tables["best"][f"cutoff_{end}"] for end in _ENDS]).any():
        yield Note(
            "no-limit",
            "Where a cutoff's interval has an infinite limit, these cases cannot rule out that the "
            "best cutoff lies beyond them all.",
        )
    if "paired" in tables:
        yield Note(
            "paired-cases",
            "Each comparison uses the cases rated under both treatments. Its p is not adjusted "
            "for the others" + (", and holds for that reader." if len(study.readers) > 1 else "."),
        )
    elif len({s.treatment for s, found in chosen if found[0].criterion is None}) > 1:
        yield Note(
            "not-compared",
            "Treatments are compared only where each has one cutoff and they share cases.",
        )
    if settings.percent:
        yield Note("percent", "Probabilities are percents; Youden's index and areas are fractions.")
    yield Note(
        "undefined",
        "A measure of 0/0 is undefined. A ratio over an empty cell is infinite, as is an infinite "
        "rating's cutoff. JSON has null for both.",
    )


def methods(chosen: Chosen, settings: CutoffSettings, tables: Mapping[str, Table]) -> list[str]:
    clustered = any(sweep.cluster_sums for sweep, _ in chosen)
    said = [
        f"Sensitivity and specificity have exact {100 * settings.level:g}% intervals "
        "(Clopper 1934). Other proportions have beta intervals a third of the way from those to "
        "Jeffreys's"
        + (
            ". All take an effective number of cases for clusters (Korn 1998)."
            if clustered
            else "."
        ),
        "The intervals of likelihood ratios, odds ratios and Youden's index were recovered from "
        "such beta intervals of sensitivity and specificity (MOVER; Donner 2012).",
    ]
    if settings.pretest:
        said.append(
            f"Predictive values and their limits follow from the likelihood ratios at a pre-test "
            f"probability of {settings.pretest:g}."
        )
    if settings.cost_ratio:
        said.append(
            "The least costly cutoff maximises sensitivity − m·(1 − specificity), with "
            f"m = R·(1 − P)/P and a cost ratio R of {settings.cost_ratio:g} (Zweig 1993)."
        )
    if picked := {choice.name for _, found in chosen for choice in found if choice.picked}:
        tests = {
            "the likelihood ratio test for a concave curve (Banerjee 2001)": picked - _REQUIRED,
            "the interval of the required proportion": picked & _REQUIRED,
        }
        said.append(
            "The interval of a cutoff picked from the data holds the cutoffs not ruled out by "
            + " or by ".join(test for test, used in tests.items() if used)
            + "."
        )
    if picked and settings.replicates != 0:
        counts = sorted({replicates_for(sweep, settings) for sweep, _ in chosen})
        count = " to ".join(dict.fromkeys([f"{counts[0]:,}", f"{counts[-1]:,}"]))
        said.append(
            f"Cutoffs picked from the data were picked again in {count} bootstrap "
            f"samples of {'whole clusters' if clustered else 'each class'}, "
            "to correct sensitivity and specificity for optimism (Efron 1993)."
        )
    if "paired" in tables:
        said.append(
            "Paired differences have adjusted Wald intervals (Bonett 2012) and "
            + ("" if clustered else "exact McNemar tests or, for predictive values, ")
            + "generalized score tests (Leisenring 2000)."
        )
    return said
