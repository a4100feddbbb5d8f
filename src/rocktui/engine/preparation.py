"""The cases that an analysis rests on, with a note for every one that is set aside."""

from typing import Any

import numpy as np

from rocktui.engine.design import Design
from rocktui.engine.errors import InputError, listing
from rocktui.engine.result import Note
from rocktui.engine.settings import Settings
from rocktui.engine.study import Study


def prepared(study: Study, settings: Settings) -> tuple[Study, list[Note]]:
    study, notes = _verified(study, settings.unverified)
    if study.time is not None and not settings.horizons:
        raise InputError(
            "With follow-up times, who is positive depends on when.",
            "Give --horizon, the time by which an event counts.",
            option="horizons",
        )
    if settings.missing == "casewise":
        study, more = casewise(study)
        notes += more
    return study, notes


def _verified(study: Study, choice: str | None) -> tuple[Study, list[Note]]:
    if study.verified.all():
        return study, []
    count = f"{(~study.verified).sum():,} of {len(study.truth):,} cases have no truth"
    if choice == "drop":
        note = Note("unverified-dropped", f"{count} and are left out.")
        return study.select(cases=np.flatnonzero(study.verified)), [note]
    extras = [study.time, study.marks, study.located]
    correctable = study.truth_scale == "binary" and all(extra is None for extra in extras)
    if choice and correctable:
        message = (
            f"{count}. The correction holds if, given its rating, whether a case was verified "
            "says nothing about its truth."
        )
        return study, [Note("unverified-corrected", message)]
    first = dict(study.source.notes).get("no-truth", "")
    raise InputError(
        f"{count}, and leaving them out can bias every result. {first}".strip(),
        "Give --unverified correct to weight for them, or --unverified drop."
        if correctable
        else "Give --unverified drop; the correction needs a plain binary truth.",
        option="unverified",
    )


def casewise(study: Study) -> tuple[Study, list[Note]]:
    """The cases that were read on every curve that has any reading."""
    whole: Any = study.read[study.read.any(axis=2)].all(axis=0)
    if whole.all():
        return study, []
    try:
        kept = study.select(cases=np.flatnonzero(whole))
    except InputError:
        raise InputError(
            "Casewise deletion leaves a class with no case that was read on every curve.",
            "Use --missing keep.",
            option="missing",
        ) from None
    message = f"{(~whole).sum():,} of {len(whole):,} cases lack a reading and are left out."
    return kept, [Note("casewise", message)]


def design_notes(design: Design) -> list[Note]:
    """Refuse a curve with one class, and name what has no readings at all."""
    study, layout = design.study, design.layout
    binary = study.truth_scale == "binary"
    for curve, absent in np.argwhere((1 if binary else 2) > design.sizes.T):
        lacking = ("negative", "positive")[absent] if binary else "second"
        kind = "reader" if len(layout.readers) > 1 else "treatment"
        raise InputError(
            f"No {lacking} case is rated for {layout.name(curve)!r}, so it has no ROC curve.",
            f"Add the missing ratings, or choose the others with --only-{kind}.",
            option=f"only_{kind}s",
        )
    return [
        Note("no-readings", f"There is no rating at all for the {kind} {listing(absent)}.")
        for kind, names, used in [
            ("treatment", study.treatments, layout.treatments),
            ("reader", study.readers, layout.readers),
        ]
        if (absent := [name for name in names if name not in used])
    ]
