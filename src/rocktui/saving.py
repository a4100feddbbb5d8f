"""Atomic saves: a file is whole or absent, and is replaced only when asked."""

import atexit
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rocktui.engine.errors import InputError

StrPath = str | os.PathLike[str]


def _failure(path: StrPath, error: OSError) -> InputError:
    reason = (error.strerror or str(error)).lower()
    return InputError(f"Cannot save: {reason}.", "Choose another place.", place=os.fspath(path))


def _real(path: StrPath) -> Path:
    """Through a link, the file that it points to is replaced and the link stays."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def check_target(path: StrPath, *, force: bool = False, source: str = "") -> None:
    """Refuse a path that `save_bytes` would refuse, or that is the input file `source`.

    The error's `option` is `force` exactly when replacing the file would settle the matter.
    """
    place = os.fspath(path)
    if not place or "\0" in place:
        raise InputError(f"{place!r} cannot name a file.", "Give a file name.")
    target, source = _real(path), "/dev/stdin" if source == "-" else source
    try:
        if not target.parent.is_dir():
            raise InputError("Its folder does not exist.", "Make the folder first.", place=place)
        exists = target.exists()
        if exists and not target.is_file():
            raise InputError("This is a folder or a device.", "Give a file name.", place=place)
        if exists and source and _real(source).exists() and target.samefile(_real(source)):
            raise InputError("This is the input file.", "Choose another name.", place=place)
    except OSError as error:
        raise _failure(path, error) from None
    if not os.access(target.parent, os.W_OK) or (exists and not os.access(target, os.W_OK)):
        raise InputError("Cannot save: it is read-only.", "Choose another place.", place=place)
    if exists and not force:
        remedy = "Choose another name, or give --force to replace it."
        raise InputError("This file exists.", remedy, place=place, option="force")


def save_bytes(path: StrPath, data: bytes | Iterable[bytes], *, force: bool = False) -> None:
    """Write `data`, whole or in pieces, beside `path`, and then move it into place."""
    check_target(path, force=force)
    target = _real(path)
    scratch = target.with_name(f".rocktui-{os.urandom(6).hex()}.part")

    @atexit.register  # A thread that is saving when the program is killed never unwinds.
    def discard() -> None:
        with suppress(OSError):
            scratch.unlink()

    try:
        with scratch.open("xb") as file:
            if target.exists():
                scratch.chmod(stat.S_IMODE(target.stat().st_mode))
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        check_target(path, force=force)  # It may have appeared during a long write.
        scratch.replace(target)
    except OSError as error:
        raise _failure(path, error) from None
    finally:
        discard()
        atexit.unregister(discard)
