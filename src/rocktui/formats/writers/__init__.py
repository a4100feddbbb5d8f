"""A study as the bytes of a file. What a format cannot hold is refused, never dropped."""

import gzip
import os

from rocktui.engine.errors import InputError, listing
from rocktui.engine.frames.column import fold
from rocktui.engine.reading import Reading
from rocktui.engine.study import Study
from rocktui.formats.loaded import Loaded
from rocktui.formats.writers.rockit import rockit_text
from rocktui.formats.writers.tables import csv_text, imrmc_text
from rocktui.saving import StrPath, save_bytes

SUFFIXES = {
    ".labroc": "labroc",
    ".rockit": "rockit",
    ".lrc": "labmrmc",
    ".labmrmc": "labmrmc",
    ".imrmc": "imrmc",
    ".csv": "csv",
}


def format_of(path: StrPath) -> str:
    suffix = os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]
    if suffix not in SUFFIXES:
        raise InputError(
            "The name does not say which format to write.",
            f"End it with one of {', '.join(SUFFIXES)}, or name the format with --to.",
            place=os.fspath(path),
        )
    return SUFFIXES[suffix]


def write(study: Study, path: StrPath, *, to: str | None = None, force: bool = False) -> None:
    """Save a study in the format of the path's extension. A final .gz compresses it.

    `to` names the format instead: `labroc`, `rockit`, `labmrmc`, `imrmc` or `csv`. A format that
    would lose something is refused, and a file that exists is replaced only with `force`.
    """
    data = encode(study, to or format_of(path))
    packed = os.fspath(path).lower().endswith(".gz")
    save_bytes(path, gzip.compress(data, 6, mtime=0) if packed else data, force=force)


def encode(study: Study, format: str) -> bytes:
    """The study as `labroc`, `rockit`, `labmrmc`, `imrmc` or `csv`."""
    if format not in SUFFIXES.values():
        choices = listing(dict.fromkeys(SUFFIXES.values()))
        raise InputError(f"The format {format!r} cannot be written.", f"Choose from {choices}.")
    if lost := _losses(study, format):
        raise InputError(
            f"The {format} format cannot hold {' or '.join(lost)}.",
            "Write CSV instead, or select less with --only-reader and --only-treatment.",
        )
    if format in ("csv", "imrmc"):
        text = csv_text(study) if format == "csv" else imrmc_text(study)
    else:
        text = rockit_text(study, format)
    data = text.encode(errors="replace")
    _check_read_back(study, data, format)
    return data


def _losses(study: Study, format: str) -> list[str]:
    treatments, readers, _ = study.ratings.shape
    held = {
        f"{treatments} treatments": treatments > 1 and format == "labroc",
        f"{readers} readers": readers > 1 and format in ("labroc", "rockit"),
        "unread cases": format == "labmrmc" and not study.read.all(),
        "smaller meaning positive": format == "imrmc" and bool(study.smaller),
        f"{study.truth_scale} truths": study.truth_scale != "binary",
        "unverified cases": bool((study.truth != study.truth).any()),
        "clusters": study.clusters is not None,
        "marks": study.marks is not None,
        "located flags": study.located is not None,
        "follow-up times": study.time is not None,
        "subgroups": study.subgroups is not None,
        "covariates": bool(study.covariates),
    }
    return [what for what, lost in held.items() if lost and format != "csv"]


def _outline(study: Study) -> object:
    """What an awkward name could change. The name of a lone reader or treatment need not last."""
    treatments, readers = (
        [fold(name) if len(names) > 1 else "" for name in names]
        for names in (study.treatments, study.readers)
    )
    sizes = study.read.sum(axis=2).tolist()
    curves = sorted(
        (treatment, name in study.smaller, reader, size)
        for treatment, name, row in zip(treatments, study.treatments, sizes, strict=True)
        for reader, size in zip(readers, row, strict=True)
    )
    read = study.read.any(axis=(0, 1))
    factors = [study.subgroups, *study.covariates.values()]
    levels = [len(set(f[read].tolist())) for f in factors if f is not None and f.dtype.kind != "f"]
    return curves, int(read.sum()), levels


def _check_read_back(study: Study, data: bytes, format: str) -> None:
    try:
        same = _outline(Loaded("", data, Reading()).study()) == _outline(study)
        reason = "its names or levels would change, or an empty curve would vanish."
    except InputError as error:
        same, reason = False, error.problem
    if not same:
        raise InputError(
            f"As {format}, the study would not read back the same: {reason}",
            "Give readers, treatments and levels plain names that differ in more than case.",
        )
