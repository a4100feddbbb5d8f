"""The pipeline: study → estimator → index → covariance → inference → result."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine import coercion, narrative
from rocktui.engine.arrays import Progress, silent
from rocktui.engine.availability import Choices
from rocktui.engine.catalog import UNCERTAINTIES
from rocktui.engine.conclusions import conclusions
from rocktui.engine.covariance.method import Method
from rocktui.engine.covariates.subgroups import by_subgroup
from rocktui.engine.design import Design
from rocktui.engine.errors import InputError
from rocktui.engine.findings import Findings
from rocktui.engine.indices import Index
from rocktui.engine.pairwise import compare_pairs
from rocktui.engine.preparation import design_notes, prepared
from rocktui.engine.result import Result
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study, positions
from rocktui.engine.tracing import averages_of
from rocktui.engine.truths.weighting import at_horizon
from rocktui.engine.views import ROC, View


def analyze(
    study: Study, settings: Settings | None = None, *, progress: Progress = silent, **keywords: Any
) -> Result:
    """Fit, estimate and compare. Keywords are the fields of `Settings`, and override `settings`."""
    if not isinstance(study, Study):
        raise InputError(
            f"A {type(study).__name__} is not a study.", "Make one with read or Study.from_arrays."
        )
    settings = Settings.of(settings, **keywords)
    if settings.standalone is not None and len(study.readers) > 1:
        [number] = positions([settings.standalone], study.readers, "reader", "standalone")
        settings = replace(settings, standalone=study.readers[number])
    kept, notes = prepared(study, settings)
    found = Findings(notes=[*study.source.notes, *notes])
    for horizon in dict.fromkeys(settings.horizons) if kept.time is not None else [None]:
        part = kept if horizon is None else at_horizon(kept, horizon)
        whole = analyze_part(part, settings, progress)
        if part.subgroups is not None:
            whole.add(by_subgroup(part, settings, partial(analyze_part, progress=progress)))
        found.add(whole if horizon is None else whole.labelled(f"by {horizon:g}", horizon=horizon))
    return Result(
        found.joined(),
        list(dict.fromkeys(found.notes)),
        settings,
        study=study,
        curves=found.curves,
        averages=averages_of([each for each in found.curves if each.reader != settings.standalone]),
        methods=list(dict.fromkeys(filter(None, found.methods))),
    )


def analyze_part(study: Study, settings: Settings, progress: Progress) -> Findings:
    """The analysis of a study whose cases are settled."""
    design = Design(study, settings.unpaired)
    found = Findings(notes=design_notes(design))
    choices = Choices(design, settings)
    choices.check()
    work: dict[View, dict[str, list[Index]]] = {}
    picks = {index.text: choices.pick(index) for index in choices.indices}
    for index in choices.indices:
        work.setdefault(index.view, {}).setdefault(picks[index.text], []).append(index)
    of_index = {}
    for view, by_method in work.items():
        progress("Curves", 0)
        estimator = view.estimator(design, settings)
        for name, indices in by_method.items():
            method: Method = UNCERTAINTIES[name].load()()
            sentence = narrative.errors(method.describe(estimator), name, picks)
            for index, spread in zip(
                indices, method.spreads(estimator, indices, progress), strict=True
            ):
                of_index[index.text] = conclusions(estimator, index, spread, name)
                of_index[index.text].methods.append(sentence)
        found.add(Findings.of(estimator.tables(progress), estimator.notes, estimator.curves()))
        found.methods += estimator.sentences
    for index in choices.indices:
        found.add(of_index[index.text])
    layout, name = estimator.design.layout, estimator.design.name
    treatments = len(layout.treatments)
    if treatments > (
        1 if settings.missing == "pairwise" else 2 if method.two_at_a_time else np.inf
    ):
        compare_pairs(found, study, settings, partial(analyze_part, progress=progress))
    found.methods += narrative.inference(layout, settings, name, found.tables)
    return found


def auc(truth: ArrayLike, ratings: ArrayLike, *, positive: object = None) -> float:
    """The empirical area of one curve. Larger ratings mean positive, and NaN is unread."""
    values = coercion.numbers(ratings, "ratings")
    if values.ndim != 1:
        raise InputError(f"The ratings have shape {values.shape}.", "Give one rating per case.")
    classes, _ = coercion.truth(truth, positive, "binary", None)
    study = Study(classes, values[None, None], ("1",))
    if np.isnan(classes).any():
        raise InputError("Some cases have no truth.", "Use analyze, with its `unverified` option.")
    sample = ROC.sample(study, 0, 0, Settings()) if study.read.any() else None
    if sample is None or not sample.totals.all():
        raise InputError("A class has no rated case.", "An ROC curve needs cases of both classes.")
    return min(sample.auc, 1.0)
