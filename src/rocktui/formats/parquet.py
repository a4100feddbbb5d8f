"""Parquet files, through DuckDB."""

import tempfile
from pathlib import Path

import numpy as np

from rocktui.engine.errors import InputError
from rocktui.engine.frames import headings
from rocktui.engine.frames.column import Column
from rocktui.engine.frames.limits import check_table
from rocktui.engine.frames.sheet import Sheet
from rocktui.formats.source import check_size

_CONFIG = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_FLOATS = {"float", "double", "decimal", "tinyint", "smallint", "integer"}


def read_parquet(data: bytes) -> Sheet:
    import duckdb

    # DuckDB takes a path as a pattern or an address, so it is given a private copy.
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config=dict(_CONFIG)) as base:
        path = Path(folder, "table.parquet")
        try:
            path.write_bytes(data)
            sizes = "select coalesce(sum(total_uncompressed_size), 0) from parquet_metadata(?)"
            check_size(base.execute(sizes, [str(path)]).fetchall()[0][0], "unpacks to")
            table = base.read_parquet(str(path), hive_partitioning=False)
            count = table.count("*").fetchall()[0][0]
            check_table(count, len(table.columns))
            columns = []
            for j, name in enumerate(headings.distinct(table.columns)):
                kind = table.types[j].id
                cast = "double" if kind in _FLOATS else "bigint" if kind == "bigint" else "varchar"
                cells = table.select(f"#{j + 1}::{cast} as cells").fetchnumpy()["cells"]
                cells = np.ma.filled(cells, np.nan) if cast == "double" else cells
                columns.append(Column.of(name, cells))
        except (duckdb.Error, UnicodeError):
            raise InputError(
                "This is not a Parquet file, or it is damaged or cut off.", "Write it again."
            ) from None
        except OSError as error:
            problem = f"Cannot make a working copy: {error.strerror}."
            raise InputError(problem, "Set TMPDIR to a folder with room.") from None
    return Sheet(columns, np.arange(1, count + 1))
