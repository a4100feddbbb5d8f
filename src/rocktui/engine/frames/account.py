"""The last step of every reader: directions, the chosen subset, and the account of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rocktui.engine.arrays import Array, Floats
from rocktui.engine.errors import InputError
from rocktui.engine.reading import Reading
from rocktui.engine.result import Note
from rocktui.engine.study import Source, Study, positions


@dataclass(frozen=True)
class Draft:
    """A study as its source has it, before the user's choices."""

    study: Study
    rows: int
    """The rows of data that were read."""
    missing: Floats = field(default_factory=lambda: np.empty(0))
    """The truth behind each rating that the source gives as missing."""
    notes: Sequence[Note] = ()
    skipped: Sequence[tuple[str, int]] = ()
    """The other rows, counted by reason."""
    lacking: Mapping[str, Array] = field(default_factory=dict)
    """For each column that the analysis needs, the cases with no value."""
    title: str = ""


def finish(draft: Draft, reading: Reading) -> Study:
    whole = _directed(draft.study, reading)
    study = whole.select(reading.only_treatments, reading.only_readers)
    account = [("rows read", draft.rows + sum(count for _, count in draft.skipped))]
    account += [(f"rows skipped: {reason}", count) for reason, count in draft.skipped if count]
    notes = list(draft.notes)
    missing = _by_class(study, draft.missing)
    account += [(f"missing ratings, {name}", count) for name, count in missing]
    if len(draft.missing):
        counts = ", ".join(f"{count:,} among {name}" for name, count in missing if count)
        notes.append(Note("missing-ratings", f"Ratings are missing: {counts}."))

    reasons = {"no rating": ~whole.read.any(axis=(0, 1))}
    reasons |= {f"no value of {name!r}": cases for name, cases in draft.lacking.items()}
    if study is not whole:
        reasons["no rating by the chosen readers and treatments"] = ~study.read.any(axis=(0, 1))
    kept = np.ones(len(study.truth), bool)
    for reason, cases in reasons.items():
        if count := int(np.count_nonzero(cases & kept)):
            account.append((f"cases excluded: {reason}", count))
            these = "1 case is" if count == 1 else f"{count:,} cases are"
            notes.append(Note("cases-excluded", f"{these} left out, with {reason}."))
            kept &= ~cases
            _check_left(study, kept, reason)
    if not kept.all():
        study = study.select(cases=np.flatnonzero(kept))
    account.append(("cases analysed", len(study.truth)))
    if unverified := int(np.isnan(study.truth).sum()):
        account.append(("of which unverified", unverified))
    source = Source(title=draft.title, reading=reading, account=tuple(account), notes=tuple(notes))
    return replace(study, source=source)


def _directed(study: Study, reading: Reading) -> Study:
    names = study.treatments
    larger = {names[i] for i in positions(reading.larger, names, "treatment", "larger")}
    study = replace(study, smaller=study.smaller - larger).reversed(reading.smaller)
    if both := study.smaller & larger:
        raise InputError(
            f"{min(both)!r} is given to --smaller and --larger.", "Choose one.", option="larger"
        )
    if study.marks and study.smaller:
        raise InputError(
            "Marks are always rated with larger meaning more suspicious.",
            "Leave out --smaller, and negate the ratings in the file.",
            option="smaller",
        )
    return study


def _by_class(study: Study, truths: Floats) -> list[tuple[str, int]]:
    if study.truth_scale != "binary":
        return [("all cases", len(truths))]
    counts = [("negative cases", truths == 0), ("positive cases", truths == 1)]
    if np.isnan(truths).any():
        counts.append(("unverified cases", np.isnan(truths)))
    return [(name, int(found.sum())) for name, found in counts]


def _check_left(study: Study, kept: Array, reason: str) -> None:
    for name, count in _by_class(study, study.truth[kept])[:2]:
        if not count:
            raise InputError(
                f"Leaving out those with {reason} removes {name}.",
                "An ROC curve needs rated cases of both classes.",
            )
