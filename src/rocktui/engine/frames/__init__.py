"""From named columns to a study, whether they come from a file or from a data frame."""

from typing import Any

import numpy as np

from rocktui.engine.errors import InputError
from rocktui.engine.frames import headings
from rocktui.engine.frames.account import finish
from rocktui.engine.frames.column import Column
from rocktui.engine.frames.limits import check_table
from rocktui.engine.frames.sheet import Sheet
from rocktui.engine.reading import Reading
from rocktui.engine.study import Study


def study_from_frame(frame: Any, reading: Reading | None = None, **keywords: Any) -> Study:
    """A study from a pandas or polars frame, or a mapping of name to column.

    The keywords are the reading options. Messages count the rows from 1.
    """
    from rocktui.engine.frames.layouts import read_sheet

    reading = Reading.of(reading, **keywords)
    return finish(read_sheet(sheet_from_frame(frame), reading), reading)


def sheet_from_frame(frame: Any) -> Sheet:
    if hasattr(frame, "get_columns"):
        items = [(series.name, series) for series in frame.get_columns()]
    else:
        items = list(frame.items()) if hasattr(frame, "items") else []
    shapes = {
        np.shape(np.asarray(cells, object) if isinstance(cells, list | tuple) else cells)
        for _, cells in items
    }
    if len(shapes) != 1 or len(shape := shapes.pop()) != 1:
        raise InputError(
            f"This {type(frame).__name__} is not a table.",
            "Give a path, a data frame, or a mapping of names to columns of one length.",
        )
    check_table(shape[0], len(items))
    names = headings.distinct(str(name) for name, _ in items)
    columns = [Column.of(name, cells) for name, (_, cells) in zip(names, items, strict=True)]
    return Sheet(columns, np.arange(1, shape[0] + 1))
