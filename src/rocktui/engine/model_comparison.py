"""Every model that applies, fitted to the same study and set side by side."""

from dataclasses import replace
from typing import Any

import numpy as np

from rocktui.engine.analysis import analyze
from rocktui.engine.arrays import Progress, silent
from rocktui.engine.availability import availability
from rocktui.engine.catalog import MODELS
from rocktui.engine.errors import InputError
from rocktui.engine.result import Note, Result, Table
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study


def compare_models(
    study: Study, settings: Settings | None = None, *, progress: Progress = silent, **keywords: Any
) -> Result:
    """Each model's area and fit. AIC ranks only the models fitted to the same categories."""
    given = Settings.of(settings, **keywords)
    base = Settings(
        **{
            name: getattr(given, name)
            for name in ["seed", "level", "interval", "missing", "unverified", "horizons"]
        },
        indices=("wafroc" if study.marks else "auc",),
    )
    plain = replace(study, subgroups=None, covariates={})
    names = [
        name
        for name, reason in availability(plain, base)["model"].items()
        if not reason and not MODELS[name].load().located
    ]
    if len(names) < 2:
        raise InputError("No curve model applies to this study.", "Models need a binary truth.")
    tables, notes, methods, curves = [], list(study.source.notes), [], []
    for done, name in enumerate(names):
        model = MODELS[name].load()
        trial = replace(base, model=name)
        if model.parameters and not model.uses_values:
            trial = replace(trial, categories=given.categories, fill_empty=given.fill_empty)
        usable = availability(plain, trial)["uncertainty"]
        method = next(each for each in ["delong", "information", "none"] if not usable[each])

        def report(stage: str, part: float, done: int = done, name: str = name) -> None:
            progress(MODELS[name].title, (done + part) / len(names))

        result = analyze(plain, trial, uncertainty=method, progress=report)
        tables.append(_side_by_side(name, result))
        notes += [
            Note(code, f"{name}: {message}")
            for code, message in result.notes
            if code in ("degenerate-fit", "boundary-fit", "hook")
        ]
        methods.append(model.sentence)
        curves += [
            replace(curve, name=f"{curve.name}, {name}", part=name)
            for curve in result.averages or result.curves
            if curve.fitted
        ]
    table = Table.join(tables)
    by_curve = np.argsort(np.arange(table.size) % tables[0].size, kind="stable")
    return Result(
        {"models": table.take(by_curve)},
        notes,
        given,
        "analyze --compare-models",
        study,
        curves,
        methods=methods,
    )


def _side_by_side(name: str, result: Result) -> Table:
    estimates, model = result.tables["estimates"], MODELS[name].load()
    keys = {key: estimates[key] for key in ["horizon", "reader", "treatment"] if key in estimates}
    table = Table.of(**keys, model=name, auc=estimates["estimate"], se=estimates["se"])
    if fits := result.tables.get("fits"):
        table["status"] = fits["status"]
        if not (model.uses_values or model.posterior):
            free = len(model.parameters) + fits["categories"] - 1
            table["log_likelihood"] = fits["log_likelihood"]
            table["aic"] = 2 * free - 2 * fits["log_likelihood"]
        if "chi2_p" in fits:
            table["chi2_p"] = fits["chi2_p"]
    return table
