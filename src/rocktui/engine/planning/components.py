"""The variance components behind a reader plan, from a pilot study or from conjectures."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from rocktui.engine.analysis import analyze
from rocktui.engine.arrays import Progress
from rocktui.engine.design import CROSSED, SPLIT_PLOT, Design
from rocktui.engine.errors import InputError
from rocktui.engine.indices import parse
from rocktui.engine.planning.plans import CONJECTURES, AucPlan, ReaderPlan
from rocktui.engine.planning.variances import Empirical
from rocktui.engine.preparation import prepared
from rocktui.engine.result import Note, Table
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study


@dataclass(frozen=True)
class Components:
    """Obuchowski and Rockette's variance components, for curves of `cases` cases."""

    interaction: float
    error: float
    cov1: float
    cov2: float
    cov3: float
    cases: float
    prevalence: float
    """The share of positive cases, or NaN if it is not known."""
    origin: str
    design: str = CROSSED
    index: str = ""
    higher_is_better: bool = True
    notes: tuple[Note, ...] = ()
    methods: tuple[str, ...] = ()


_KNOWN: WeakKeyDictionary[Study, dict[Settings, Components]] = WeakKeyDictionary()


def components(plan: ReaderPlan, pilot: Study | None, progress: Progress) -> Components:
    if pilot is None:
        return _conjectured(plan)
    for name in CONJECTURES:
        plan.require(name, getattr(plan, name) is None, "With a pilot, the pilot gives that.")
    # The components are the same whatever the test, so one analysis serves every plan.
    settings = Settings.of(plan.analysis, fixed=None, margin=None, level=None)
    known = _KNOWN.setdefault(pilot, {})
    if settings not in known:
        known[settings] = _of_pilot(pilot, settings, progress)
    return known[settings]


def _of_pilot(pilot: Study, settings: Settings, progress: Progress) -> Components:
    """From the pilot's own analysis, so for any model and index."""
    design = Design(prepared(pilot, settings)[0])
    layout = design.layout
    simulate = "Conjecture the components without a pilot, or use `rocktui size simulated`."
    if len(layout.readers) < 2 or len(layout.treatments) < 2:
        raise InputError(
            f"The pilot has {len(layout.readers)} reader(s) and {len(layout.treatments)} "
            "treatment(s); it needs two of each.",
            simulate,
        )
    if not layout.complete or design.name == SPLIT_PLOT:
        raise InputError(
            f"The formula does not cover the pilot's design ({design.name}).", simulate
        )
    result = analyze(replace(pilot, subgroups=None), settings, progress=progress)
    table = result.tables.get("components", Table.of(name=[], index=[], value=[]))
    table = table.where(index=table["index"][0]) if table.size else table
    values = dict(zip(table["name"].tolist(), table["value"].tolist(), strict=True))
    names = ["treatment-reader", "error", "cov1", "cov2", "cov3"]
    if table.size > len(values):
        raise InputError("The pilot gives several sets of components.", "Ask for one --horizon.")
    if not np.isfinite([values.get(name, np.nan) for name in names]).all():
        raise InputError(
            "The pilot's variance components are undefined with these options.",
            "`rocktui analyze` says why. Choose another --model, --index or --uncertainty.",
        )
    interaction, error, cov1, cov2, cov3 = (values[name] for name in names)
    cases, index = float(design.read.sum(axis=1).mean()), str(table["index"][0])
    plain = (
        pilot.truth_scale == "binary" and pilot.time is None and settings.unverified != "correct"
    )
    notes = [Note(note.code, f"In the pilot: {note.message}") for note in result.notes]
    if len(layout.treatments) > 2:
        pooled = f"The components pool the pilot's {len(layout.treatments)} treatments"
        notes.append(Note("pooled", f"{pooled}; --only-treatment picks the two to compare."))
    return Components(
        # MS(TR) − error + cov1 + h: the estimate that goes with truncating cov2 − cov3.
        interaction + max(cov3 - cov2, 0),
        error,
        cov1,
        cov2,
        cov3,
        cases,
        design.sizes[1].mean() / cases if plain else np.nan,
        f"a pilot of {len(layout.readers)} readers and {cases:g} cases, taken as exact",
        design.name + ", clustered as the pilot is" * (pilot.clusters is not None),
        index,
        parse(index, pilot).higher_is_better,
        tuple(notes),
        ("The components come from this analysis of the pilot.", *result.methods),
    )


def _conjectured(plan: ReaderPlan) -> Components:
    either = "Give --pilot FILE, or conjecture"
    plan.needs("interaction", f"{either} the treatment-reader variance, such as 0.0002.")
    plan.needs("r1", f"{either} the correlation of a reader's two estimates, such as 0.4.")
    assert plan.interaction is not None and plan.r1 is not None
    if plan.error is None:
        plan.needs("auc", f"{either} the AUC, or give --error and --pilot-cases.")
        plan.require("pilot_cases", plan.pilot_cases is None, "It goes with --error.")
        plan.require("indices", plan.indices in ((), ("auc",)), "For it, give --error, not --auc.")
        assert plan.auc is not None
        ratio, cases = plan.ratio or 1, 100.0
        error = Empirical(AucPlan(auc=plan.auc, ratio=ratio)).of(plan.auc) * (1 + ratio) / cases
        origin = f"conjectured; the error is the empirical AUC's at {plan.auc:g}, binormal b 1"
    else:
        plan.needs("pilot_cases", "Say at how many cases --error holds.")
        plan.require("auc", plan.auc is None, "Give it or --error, not both.")
        assert plan.pilot_cases is not None
        ratio, cases, error = plan.ratio or np.nan, plan.pilot_cases, plan.error
        origin = "conjectured"
    r2, r3 = (
        next((r for r in pair if r is not None), 0)
        for pair in [(plan.r2, plan.r3), (plan.r3, plan.r2)]
    )
    plan.require("r1", plan.r1 + max(r2 - r3, 0) < 1, "r1 + r2 − r3 must be below 1.")
    index = plan.indices[0] if plan.indices else "auc" if plan.auc else ""
    return Components(
        plan.interaction,
        error,
        plan.r1 * error,
        r2 * error,
        r3 * error,
        cases,
        1 / (1 + ratio),
        origin,
        index=index,
        higher_is_better=not index.startswith("fpf-at-tpf"),
    )
