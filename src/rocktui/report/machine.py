"""Results for programs to read: JSON, CSV and TSV at full precision, a block of rows at a time."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import chain, repeat
from typing import Any

import numpy as np
import orjson

from rocktui import __version__
from rocktui.engine.arrays import Array
from rocktui.engine.result import Result, Table
from rocktui.report.command import command_line, source_of
from rocktui.report.text import safe

_BLOCK = 10_000
_FORMULA = re.compile(r"\s*(?:[=@].|[+-](?![\d.]*$))")


def _json(value: Any) -> bytes:
    try:
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:  # A file name that is not UTF-8, or a seed beyond 64 bits.
        import json

        return json.dumps(value).encode()


def _numbers(values: Array) -> list[bytes]:
    """The shortest text that reads back as each number, and `null` where it is not finite."""
    return _json(np.ascontiguousarray(values))[1:-1].split(b",")


def _words(values: Array, encode: Any) -> list[bytes]:
    words = values.tolist()
    return list(map({word: encode(word) for word in set(words)}.__getitem__, words))


def _blocks(table: Table) -> Iterator[Table]:
    return (table.take(slice(at, at + _BLOCK)) for at in range(0, table.size, _BLOCK))


def _null_note(tables: Mapping[str, Table]) -> list[dict[str, str]]:
    found = []
    for word, test in [("undefined or does not apply", np.isnan), ("infinite", np.isinf)]:
        places = [
            f"{name} ({', '.join(columns)})"
            for name, table in tables.items()
            if (columns := [k for k, v in table.items() if v.dtype.kind == "f" and test(v).any()])
        ]
        if places:
            found.append(f"Null stands for what is {word} in {', '.join(places)}.")
    return [{"code": "null", "message": " ".join(found)}] if found else []


def as_json(result: Result, tables: Mapping[str, Table]) -> Iterator[bytes]:
    """One object, in which each table is a list of rows."""
    source = source_of(result)
    head = {
        "rocktui": __version__,
        "format": 1,
        "command": command_line(result),
        "input": source
        and {
            "name": source.name,
            "sha256": source.sha256,
            "format": source.format,
            "reading": asdict(source.reading),
        },
        "settings": asdict(result.settings),
        "methods": list(result.methods),
        "notes": [note._asdict() for note in result.notes] + _null_note(tables),
    }
    yield _json(head)[:-1] + b',\n"tables":{'
    for count, (name, table) in enumerate(tables.items()):
        yield (b",\n" if count else b"\n") + _json(name) + b":["
        row = b"\n{" + b",".join(_json(k).replace(b"%", b"%%") + b":%b" for k in table) + b"}"
        for number, block in enumerate(_blocks(table)):
            columns = [
                _numbers(values) if values.dtype.kind in "fiub" else _words(values, _json)
                for values in block.values()
            ]
            yield (b"," if number else b"") + b",".join(
                map(row.__mod__, zip(*columns, strict=True))
            )
        yield b"]"
    yield b"}}\n"


def _field(value: Any, separator: str) -> bytes:
    word = safe(value)
    # A spreadsheet would run such text as a formula. Numbers and bare signs are harmless.
    if _FORMULA.match(word):
        word = "'" + word
    if separator in word or '"' in word:
        word = '"' + word.replace('"', '""') + '"'
    return word.encode()


def _fields(values: Array, separator: str) -> list[bytes]:
    if values.dtype.kind not in "fiub":
        return _words(values, lambda word: _field(word, separator))
    fields = _numbers(values)
    for at in np.flatnonzero(~np.isfinite(values)).tolist():
        fields[at] = b"inf" if values[at] > 0 else b"-inf" if values[at] < 0 else b""
    return fields


def delimited(tables: Mapping[str, Table], separator: str) -> Iterator[bytes]:
    """One header over all rows. With several tables, a first column says which a row is from."""
    names = list(dict.fromkeys(chain.from_iterable(tables.values())))
    several, join = len(tables) > 1, separator.encode().join
    yield join(_field(name, separator) for name in ["table"] * several + names) + b"\n"
    for name, table in tables.items():
        for block in _blocks(table):
            columns = [repeat(_field(name, separator), block.size)] * several + [
                _fields(block[key], separator) if key in block else repeat(b"", block.size)
                for key in names
            ]
            yield b"\n".join(map(join, zip(*columns, strict=True))) + b"\n"
