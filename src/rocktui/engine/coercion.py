"""Checks that turn a caller's arrays into a study's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rocktui.engine.arrays import Array, Bools, Floats, Ints
from rocktui.engine.errors import InputError, listing


def numbers(values: ArrayLike, name: str) -> Floats:
    try:
        if hasattr(values, "filled"):
            return np.ma.filled(np.ma.array(values, float), np.nan)
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"The {name} are not an array of numbers ({error}).", "Use NaN for what is missing."
        ) from None


def columns(vectors: Sequence[ArrayLike]) -> Floats:
    """Each treatment's ratings, side by side."""
    return np.moveaxis(
        np.atleast_2d(numbers([numbers(v, "ratings") for v in vectors], "ratings")), 0, 1
    )


def cube(values: ArrayLike, name: str) -> Floats:
    """From (cases[, treatments[, readers]]) to a copy shaped (treatments, readers, cases)."""
    array = numbers(values, name)
    if not 1 <= array.ndim <= 3 or not array.size:
        raise InputError(
            f"The {name} have shape {array.shape}.",
            "Give (cases,), (cases, treatments) or (cases, treatments, readers).",
        )
    return array.reshape(array.shape + (1,) * (3 - array.ndim)).transpose(1, 2, 0).copy()


def flags(values: ArrayLike, shape: tuple[int, ...]) -> Bools:
    array = cube(values, "located flags")
    if array.shape != shape or not np.isin(np.nan_to_num(array), [0, 1]).all():
        raise InputError("The located flags do not fit.", "Give 0 or 1 for each rating.")
    return array == 1


def per_case(values: ArrayLike, count: int, name: str) -> Array:
    array = np.asarray(values)
    if array.shape != (count,):
        raise InputError(
            f"{name!r} has shape {array.shape}.", f"Give one for each of {count} cases."
        )
    if (absent := _absent(array)).any():
        raise InputError(f"{name!r} is missing at position {absent.argmax()}.", "Fill it in.")
    return array.astype(float if array.dtype.kind in "iuf" else str)


def codes(values: ArrayLike, count: int, name: str) -> Ints:
    return np.unique(per_case(values, count, name), return_inverse=True)[1]


def times(values: ArrayLike, count: int) -> Floats:
    array = per_case(numbers(values, "times"), count, "time")
    if (array < 0).any():
        raise InputError("A follow-up time is negative.", "Count time from each case's entry.")
    return array


def names(given: Sequence[str] | None, count: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, count + 1) if given is None else given))


def _absent(array: Array) -> Bools:
    if array.dtype.kind == "f":
        return np.isnan(array)
    if array.dtype.kind == "O":
        return np.isin(array.astype(str), ["None", "nan", "<NA>"])
    return np.zeros(array.shape, bool)


# Pairs of labels, negative first, that leave no doubt about which class is positive.
UNMISTAKABLE = [
    ("0", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("normal", "abnormal"),
    ("negative", "positive"),
]


def label_key(label: object) -> str:
    """A label without what never matters: case, outer spaces, and a trailing `.0`."""
    return str(label).strip().casefold().removesuffix(".0")


def positive_label(labels: Sequence[str], positive: object) -> int:
    """Which of two distinct labels is the positive one. It is never guessed."""
    keys = [label_key(label) for label in labels]
    if positive is None:
        positive = next((pair[1] for pair in UNMISTAKABLE if set(keys) == set(pair)), None)
    if positive is None:
        problem = f"The truth is one of {listing(labels)}, and either could be the positive one."
    elif label_key(positive) not in keys:
        problem = f"No case has the truth {str(positive)!r}; the labels are {listing(labels)}."
    else:
        return keys.index(label_key(positive))
    raise InputError(problem, "Name the positive label with --positive.", option="positive")


def truth(
    values: ArrayLike, positive: object, scale: str, classes: Sequence[str] | None
) -> tuple[Floats, tuple[str, ...]]:
    """A study's `truth` and `labels`. `classes` names the scores of a nominal truth."""
    array = np.asarray(values)
    if hasattr(values, "filled"):
        array = np.where(np.ma.getmaskarray(np.ma.array(values)), np.array(None), array)
    if array.ndim != 1:
        raise InputError(f"The truth has shape {array.shape}.", "Give one value per case.")
    if scale in ("ordinal", "continuous"):
        return numbers(values, "truths").copy(), ()
    known = ~_absent(array)
    plain = scale == "binary" and positive is None and array.dtype.kind in "biuf"
    if plain and ((array == 0) | (array == 1) | ~known).all():
        return array.astype(float), ("negative", "positive")
    spellings, spelling = np.unique(array[known].astype(str), return_inverse=True)
    keys = [label_key(label) for label in spellings]
    labels = list({key: label.strip() for key, label in zip(keys, spellings, strict=True)}.values())
    if scale == "nominal":
        if array.dtype.kind in "iuf":
            labels.sort(key=float)
        ordered = [str(name) for name in classes or labels]
        if sorted(map(label_key, ordered)) != sorted(set(keys)):
            raise InputError(
                f"The classes are {listing(labels)} but the scores are {listing(ordered)}.",
                "Give one score per class, named after it.",
            )
    elif len(labels) == 2:
        ordered = labels if positive_label(labels, positive) else labels[::-1]
    else:
        raise InputError(
            f"The truth takes {len(labels)} values, not two: {listing(labels)}.",
            "Give negative and positive cases, or name another scale with --truth-scale.",
            option="truth_scale",
        )
    number = {label_key(label): i for i, label in enumerate(ordered)}
    result = np.full(len(array), np.nan)
    result[known] = np.array([number[key] for key in keys])[spelling]
    return result, tuple(map(str, ordered))
