"""What applies to a study. The screens dim from this, errors quote it, and `auto` picks from it."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from rocktui.engine.catalog import INDICES, MODELS, UNCERTAINTIES
from rocktui.engine.covariance.method import Method, Situation
from rocktui.engine.covariates.adjusted import twins
from rocktui.engine.design import CROSSED, Design
from rocktui.engine.errors import InputError
from rocktui.engine.estimator import model_for
from rocktui.engine.indices import Index, parse
from rocktui.engine.preparation import prepared
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study

_FLAGS = {declared.name: declared for declared in Settings.declared()}


def default_indices(study: Study, settings: Settings) -> tuple[str, ...]:
    if study.marks:
        return ("wafroc",)
    if study.located is not None:
        return ("lroc-area",) if MODELS[settings.model].load().located else ("auc", "lroc-area")
    return ("hand-till",) if study.truth_scale == "nominal" else ("auc",)


def _unless(holds: object, reason: str) -> str:
    return "" if holds else reason


class Choices:
    """A study's design and the settings so far. Each method gives a reason against, or nothing."""

    def __init__(self, design: Design, settings: Settings) -> None:
        self.design, self.study, self.settings = design, design.study, settings
        texts = settings.indices or default_indices(self.study, settings)
        self.indices = list({i.text: i for i in (parse(t, self.study) for t in texts)}.values())
        if settings.penalties is not None:
            # A useless test then scores above a half, by an amount that depends on the sample.
            self.indices = [replace(index, chance=np.nan) for index in self.indices]
        if self.study.covariates:
            self.indices += twins(self.indices)
        self.several = len(design.layout.readers) > 1

    def model(self, name: str) -> str:
        model = MODELS[name].load()
        if model.located:
            return _unless(self.study.located is not None, "It needs a --located column.")
        if name != "empirical" and self.study.truth_scale != "binary":
            return "It needs a truth with two classes."
        if model.posterior and not all(
            self.method("information", i, name) == "" for i in self.indices if i.view.fits
        ):
            return "It needs one independent, unweighted rating per case."
        return ""

    def index(self, index: Index) -> str:
        located = MODELS[self.settings.model].load().located
        if located and index.view.fits:
            return "This model fits the LROC curve, and gives the ROC area among its parameters."
        return index.view.obstacle(self.study)

    def method(self, name: str, index: Index, model: str = "") -> str:
        settings = replace(self.settings, model=model) if model else self.settings
        confined = index.view.methods(self.study)
        if confined and name not in (*confined, "none"):
            return f"For this kind of truth or adjustment, only the {confined[0]} applies."
        needed = {"dbm": "jackknife", "gallas": "gallas"}.get(settings.mrmc, name)
        if self.several and name != needed and not model:
            return f"--mrmc {settings.mrmc} rests on --uncertainty {needed}."
        method: Method = UNCERTAINTIES[name].load()()
        return method.obstacle(Situation(self.design, model_for(index.view, settings), index))

    def mrmc(self, name: str) -> str:
        if not self.several:
            return "There is one reader."
        if name == "or":
            return ""
        if name == "dbm" and self.design.name != CROSSED:
            return "It needs every reader to have read every case in every treatment."
        if self.settings.standalone is not None:
            return "A standalone reader is compared by Obuchowski-Rockette."
        if name == "gallas" and self.settings.fixed != "neither":
            return "It takes both readers and cases as random."
        trial = Choices(self.design, replace(self.settings, mrmc=name))
        needed = "jackknife" if name == "dbm" else "gallas"
        return next(filter(None, (trial.method(needed, index) for index in self.indices)), "")

    def pairwise(self) -> str:
        return _unless(self.settings.standalone is None, "It does not combine with --standalone.")

    def pick(self, index: Index) -> str:
        """The uncertainty method for an index: the one chosen, or the first valid one."""
        if self.settings.uncertainty != "auto":
            return self.settings.uncertainty
        if self.several:
            order = ["jackknife", "gallas"] if self.settings.mrmc == "gallas" else ["jackknife"]
        elif model_for(index.view, self.settings).parameters:
            order = ["information"] * self.design.independent + ["jackknife"]
        else:
            order = ["delong"]
        order += [*index.view.methods(self.study), "bootstrap", "information"]
        return next((name for name in order if not self.method(name, index)), "none")

    def switches(self) -> dict[str, str]:
        """The options that have no list of choices."""
        study, settings, layout = self.study, self.settings, self.design.layout
        model = MODELS[settings.model].load()
        categorical = _unless(
            model.parameters and not model.uses_values, "It needs a model fitted to categories."
        )
        treatments = len(layout.treatments) > 1 and study.truth_scale != "nominal"
        alone = settings.standalone is not None
        compared = _unless(treatments or self.several, "There is nothing to compare.")
        return {
            "categories": categorical,
            "fill_empty": categorical,
            "unpaired": _unless(treatments, "There is one treatment."),
            "contrasts": compared
            or _unless(not alone, "It does not combine with --standalone.")
            or _unless(treatments or settings.fixed != "cases", "Readers vary only over cases."),
            "margin": _unless(
                treatments or (self.several and (alone or settings.contrasts)),
                "There is no difference to test.",
            ),
            "standalone": _unless(self.several, "There is one reader."),
            "horizons": _unless(study.time is not None, "It needs a --time column."),
            "penalties": _unless(study.truth_scale == "ordinal", "It needs an ordinal truth."),
        }

    def check(self) -> None:
        """Refuse settings that do not apply, with the reason that the screens show."""
        settings = self.settings

        def refuse(name: str, value: str, reason: str, remedy: str = "Leave it out.") -> None:
            if reason:
                given = f"{_FLAGS[name].flag} {value}".strip()
                raise InputError(f"{given} does not apply. {reason}", remedy, option=name)

        refuse("model", settings.model, self.model(settings.model))
        for index in self.indices:
            refuse("indices", index.text, self.index(index))
        for name, reason in self.switches().items():
            if getattr(settings, name) != _FLAGS[name].default:
                refuse(name, "", reason)
        if settings.mrmc != "or":
            refuse("mrmc", settings.mrmc, self.mrmc(settings.mrmc))
        if settings.fixed != "neither":
            refuse("fixed", settings.fixed, _unless(self.several, "There is one reader."))
        if settings.missing == "pairwise":
            refuse("missing", "pairwise", self.pairwise())
        for index in self.indices:
            if reason := self.method(self.pick(index), index):
                valid = ", ".join(name for name in UNCERTAINTIES if not self.method(name, index))
                refuse("uncertainty", self.pick(index), reason, f"For {index.text}, use: {valid}.")


@lru_cache(maxsize=1)
def _design(study: Study, missing: str, unverified: str | None, unpaired: bool) -> Design:
    """Kept, since the screens ask again on every key."""
    # The analysis will say what is wrong; until then the choices follow the whole study.
    with suppress(InputError):
        study = prepared(study, Settings(missing=missing, unverified=unverified))[0]
    return Design(study, unpaired)


def _choices(study: Study, settings: Settings) -> Choices:
    design = _design(study, settings.missing, settings.unverified, settings.unpaired)
    return Choices(design, settings)


def availability(study: Study, settings: Settings) -> dict[str, dict[str, str]]:
    """For each option and each of its values, the reason why it does not apply, or nothing."""
    try:
        choices = _choices(study, settings)
    except InputError:
        choices = _choices(study, replace(settings, indices=()))
    examples = {
        name: parse(f"{name}:{entry.example}".rstrip(":"), study) for name, entry in INDICES.items()
    }
    indices = choices.indices
    one_reader = _unless(choices.several, "There is one reader.")
    gaps = _unless(not study.read.all(), "No reading is missing.")
    switches = choices.switches()
    bootstrap = "bootstrap" in map(choices.pick, indices)
    random = bootstrap or MODELS[settings.model].load().posterior
    switches |= {
        "adjust": _unless(len(study.treatments) > 2, "There is at most one difference."),
        "unverified": _unless(np.isnan(study.truth).any(), "Every case has a truth."),
        "replicates": _unless(bootstrap, "There is no bootstrap."),
        "seed": _unless(random, "Nothing is drawn at random."),
    }
    return {
        "model": {name: choices.model(name) for name in MODELS},
        "indices": {name: choices.index(index) for name, index in examples.items()},
        "uncertainty": {"auto": ""}
        | {
            name: next(filter(None, (choices.method(name, index) for index in indices)), "")
            for name in UNCERTAINTIES
        },
        "mrmc": {name: choices.mrmc(name) for name in _FLAGS["mrmc"].choices},
        "fixed": dict.fromkeys(_FLAGS["fixed"].choices, one_reader),
        "missing": {"keep": "", "pairwise": gaps or choices.pairwise(), "casewise": gaps},
    } | {name: {"": reason} for name, reason in switches.items()}


def resolve(study: Study, settings: Settings) -> dict[str, str]:
    """The uncertainty method that each index will get."""
    choices = _choices(study, settings)
    if study.reweighted:
        prepared(study, replace(settings, missing="keep"))
    choices.check()
    return {index.text: choices.pick(index) for index in choices.indices}
