"""A file's bytes, within limits, and those bytes as text."""

import gzip
import io
import os
import sys
import zlib
from typing import IO

from rocktui.engine.errors import InputError

MAX_BYTES = 2**30
"""Of a file, and of what it unpacks to."""
ZIP = b"PK\x03\x04"
_PIECE = 2**24
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
_CONTROLS = dict.fromkeys([*range(9), *range(14, 26)])


def check_size(size: int, verb: str = "holds") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The file {verb} more than the limit of {MAX_BYTES / 2**30:g} GiB.",
            "Save only the rows and columns that the analysis needs.",
        )


def read_bytes(path: str) -> bytes:
    """The bytes of a file, or of standard input for `-`."""
    try:
        if path == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("Nothing is piped in.", "Pipe a file in, or name one.")
            return _drain(sys.stdin.buffer, "holds")
        with open(os.path.expanduser(path), "rb") as file:
            check_size(size := os.fstat(file.fileno()).st_size)
            # A pipe or a device has no size.
            return file.read() if size else _drain(file, "holds")
    except IsADirectoryError:
        raise InputError("This is a directory.", "Name a file in it.") from None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = (getattr(error, "strerror", "") or str(error)).lower()
        raise InputError(f"Cannot open the file: {reason}.", "Check its path.") from None


def unpacked(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        # The last bytes give the size, unless they are lost; deflate packs at most 1032 to 1.
        if MAX_BYTES < int.from_bytes(data[-4:], "little") <= 1032 * len(data):
            check_size(MAX_BYTES + 1, "is cut off, or unpacks to")
        try:
            with gzip.open(io.BytesIO(data)) as file:
                data = _drain(file, "unpacks to")
        except (OSError, EOFError, zlib.error):
            raise InputError("The gzip file is damaged or cut off.", "Copy it again.") from None
    if not data or data.isspace():
        raise InputError("The file is empty.", "Choose one that holds a study.")
    return data


def container(data: bytes) -> str:
    """`a workbook`, `Parquet` or `text`, by the first bytes."""
    if data.startswith((ZIP, b"\xd0\xcf\x11\xe0")):
        return "a workbook"
    return "Parquet" if data.startswith(b"PAR1") and b"\0" in data[:1024] else "text"


def _drain(file: IO[bytes] | gzip.GzipFile, verb: str) -> bytes:
    held = io.BytesIO()
    while piece := file.read(_PIECE):
        held.write(piece)
        check_size(held.tell(), verb)
    return held.getvalue()


def as_utf8(data: bytes) -> bytes:
    """Text in any accepted encoding as UTF-8, with no byte-order mark or DOS end mark."""
    from charset_normalizer import from_bytes

    # A table is not prose, so no amount of punctuation counts against an encoding.
    text = str(from_bytes(data, cp_isolation=_ENCODINGS, threshold=1e9).best() or "")
    start = text[:4096]
    if not text or len(start.translate(_CONTROLS)) < 0.98 * len(start):
        raise InputError(
            "This is a binary file, or text in an encoding other than UTF-8, UTF-16 or Windows.",
            "Save the data as CSV, an Excel workbook or Parquet.",
        )
    return text.lstrip("\ufeff").rstrip("\x1a\0").encode()


def lines_of(text: bytes) -> IO[str]:
    """The lines of UTF-8 text, whatever ends them."""
    return io.TextIOWrapper(io.BytesIO(text), "utf-8")
