"""A cutoff report cut down to what fits a terminal and is read at a sitting."""

from dataclasses import replace

import numpy as np

from rocktui.engine.arrays import silent
from rocktui.engine.cutoffs.choices import foremost
from rocktui.engine.cutoffs.measures import PROBABILITIES, TITLES
from rocktui.engine.cutoffs.notes import about_listing
from rocktui.engine.cutoffs.report import CutoffReport, every_cutoff, in_units
from rocktui.engine.result import Note, Result, Table

_ALL_ROWS = 100
_SOME_ROWS = 40
_TIES = 20
_DETAILED = 6
"""The most cutoffs whose measures are all spelled out."""

_KEYS = ["reader", "treatment", "subgroup", "criterion", "rule", "cutoff"]
_ENDS = ("", "_lower", "_upper")
_RATES = [name + end for name in ("sensitivity", "specificity") for end in _ENDS]
_COSTS = ["cost_ratio_from", "cost_ratio_to", "sensitivity", "specificity"]
_COUNTS = ["tp", "fp", "fn", "tn"]


def _only(table: Table, names: list[str]) -> Table:
    """These columns, after the keys that tell the rows apart."""
    keys = [key for key in _KEYS if key in table]
    keys = [key for key in keys if key != "treatment" or (table[key] != table[key][0]).any()]
    return Table((name, table[name]) for name in [*keys, *names])


def short_best(best: Table, intervals: bool = True) -> Table:
    """The `best` table with sensitivity and specificity as its only measures."""
    rates = _RATES if intervals else ["sensitivity", "specificity"]
    corrected = ["sensitivity_corrected", "specificity_corrected"]
    return _only(best, ["cutoff_lower", "cutoff_upper", "chosen", *_COUNTS, *rates, *corrected])


def _measures(report: CutoffReport, names: list[str], columns: list[str]) -> Table:
    """A row for each named measure, at each curve's foremost cutoff."""
    parts = [
        report.tables["best"].where(**sweep.keys, criterion=choice.name)
        for sweep, found in report.chosen[: _DETAILED + 1]
        if (choice := foremost(found))
    ]
    if (wide := Table.join(parts)).size > _DETAILED:
        return Table()
    return Table.from_rows(
        {key: row[key] for key in _only(wide, []) if key != "criterion"}
        | {"measure": TITLES[name]}
        | {column: row[name + end] for column, end in zip(columns, _ENDS, strict=True)}
        for row in wide.rows()
        for name in names
    )


def digest(report: CutoffReport) -> Result:
    """A long list of cutoffs is thinned, unless the settings give a number of rows."""
    settings, tables = report.settings, report.tables
    notes = [note for note in report.notes if note.code != "undefined"]
    best, listed = tables["best"], tables["cutoffs"]
    if settings.rows is None:
        curves = [sweep for sweep, _ in report.chosen]
        few = listed.size <= _ALL_ROWS
        rows = 0 if few else max(_SOME_ROWS // len(curves), 10)
        listed = in_units(every_cutoff(curves, replace(settings, rows=rows), silent), settings)
        notes += about_listing(listed.size, report.chosen)
    # Of a long run of ties, print the first rows; the note says how many there are.
    group = np.array([best[key] for key in ("reader", "treatment", "criterion")])
    late = np.r_[
        np.zeros(min(_TIES, best.size), bool), (group[:, _TIES:] == group[:, :-_TIES]).all(axis=0)
    ]
    if settings.rows != 0 and late.any():
        best = best.take(~late)
        notes.append(
            Note("some-ties", f"{late.sum():,} more ties are left out; --rows 0 lists all.")
        )
    if all(sweep.size == 2 for sweep, _ in report.chosen):
        # Yes/no tests have no other cutoff to list, and none to pick.
        best, listed = best.take(~np.isin(best["criterion"], ["youden", "closest"])), Table()
    # A column holds one unit, so ratios stand apart from percents.
    apart = [name for name in TITLES if settings.percent and name not in PROBABILITIES]
    together = [name for name in TITLES if name not in apart]
    measures = _measures(report, together, ["estimate", "lower", "upper"])
    shown = {
        "summary": tables["summary"],
        "best": short_best(best, intervals=not measures),
        "measures": measures,
        "other_measures": _measures(report, apart, ["result" + end for end in _ENDS]),
        "paired": tables.get("paired"),
        "subgroups": "subgroups" in tables and _only(tables["subgroups"], _COUNTS + _RATES),
        "costs": settings.cost_ratio and _only(tables["costs"], _COSTS),
        "cutoffs": listed and _only(listed, [*_RATES, *_COUNTS, *list(TITLES)[2:8]]),
    }
    return replace(report, tables={k: table for k, table in shown.items() if table}, notes=notes)
