"""From bytes to a study, and back."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rocktui.engine.frames import study_from_frame
from rocktui.engine.reading import Reading
from rocktui.engine.study import Study
from rocktui.formats.loaded import Loaded, placed
from rocktui.formats.source import read_bytes

if TYPE_CHECKING:
    from rocktui.formats.preview import ColumnView, Preview
    from rocktui.formats.writers import encode, write
    from rocktui.saving import StrPath

__all__ = ["ColumnView", "Loaded", "Preview", "encode", "load", "read", "write"]
_HOMES = {"ColumnView": "preview", "Preview": "preview", "encode": "writers", "write": "writers"}


def __getattr__(name: str) -> object:
    """What reading a file does not need loads on first use."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def load(path: "StrPath", reading: Reading | None = None) -> Loaded:
    """Read a file, or standard input for `-`, and recognise its format."""
    name = os.fspath(path)
    with placed(name):
        return Loaded(name, read_bytes(name), reading or Reading())


def read(source: Any, reading: Reading | None = None, **keywords: Any) -> Study:
    """A study from a path, a pandas or polars frame, or a mapping of names to columns.

    The keywords are the reading options of the command line, plural where an option repeats:
    `read("panel.csv", positive="Hypothyroid", scores=["T4", "T5"], smaller=["T4"])`.
    The format is recognised from the content, and `-` is standard input. What was assumed is in
    `study.source.notes`, and what could be read two ways raises `InputError`.
    """
    reading = Reading.of(reading, **keywords)
    if isinstance(source, str | os.PathLike):
        return load(source, reading).study()
    return study_from_frame(source, reading)
