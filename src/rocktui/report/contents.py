"""What a report holds, whatever its format: the tables, and the facts about how it was made."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from rocktui import __version__
from rocktui.engine.citations import CITATIONS
from rocktui.engine.curve import Curve
from rocktui.engine.errors import InputError, listing
from rocktui.engine.result import Result, Table
from rocktui.report.command import command_line, source_of
from rocktui.report.options import Drawing

BULKY = ("pseudovalues", "power_curve", "empirical", "fitted", "averaged")
"""Tables that are data for other programs more than results to read."""


def _stacked(curves: Sequence[Curve], part: Callable[[Curve], Table]) -> Table:
    """One curve's rows below another's. Names are objects, so that a million rows share them."""
    keys = ["kind", "reader", "treatment"]
    if len({(curve.kind, curve.reader, curve.treatment) for curve in curves}) < len(curves):
        keys.append("name")
    return Table.join(
        Table.of(**{key: np.array(getattr(curve, key), object) for key in keys}, **part(curve))
        for curve in curves
    )


def point_tables(result: Result, drawing: Drawing) -> dict[str, Callable[[], Table]]:
    """The tables `empirical`, `fitted` and `averaged`, where the result has such curves."""

    def trace(curve: Curve) -> Table:
        return curve.trace(drawing.points, drawing.spacing)

    sources: dict[str, tuple[Sequence[Curve], Callable[[Curve], Table]]] = {
        "empirical": (result.curves, lambda curve: curve.points()),
        "fitted": ([curve for curve in result.curves if curve.fitted], trace),
        "averaged": (result.averages, trace),
    }
    return {
        name: partial(_stacked, curves, part)
        for name, (curves, part) in sources.items()
        if curves and result.command.startswith("analyze")
    }


def check_names(result: Result, names: Sequence[str]) -> None:
    known = [*result.tables, *point_tables(result, Drawing())]
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"This result has no table {listing(unknown)}.",
            f"Choose from {listing(known, 40)}.",
            option="tables",
        )


def tables_of(result: Result, drawing: Drawing, names: Sequence[str] = ()) -> dict[str, Table]:
    """The named tables; by default, all of the result's and then its curves' points."""
    check_names(result, names)
    points = point_tables(result, drawing)
    return {
        name: result.tables[name] if name in result.tables else points[name]()
        for name in names or [*result.tables, *points]
    }


def heading(result: Result) -> str:
    """What kind of report this is, and of what."""
    kinds = {"inspect": "Study", "cutoffs": "Cutoffs", "size": "Study plan"}
    kind = kinds.get(result.command.split()[0], "ROC analysis")
    name = source.name if (source := source_of(result)) else ""
    name = "standard input" if name == "-" else name.rpartition("/")[2]
    return f"{kind}: {name}" if name else kind


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def description(result: Result) -> str:
    """The study in one sentence."""
    if (study := result.study) is None:
        return ""
    cases = _counted(len(study.truth), "case")
    if study.truth_scale == "binary" and study.time is None:
        classes = [
            f"{(study.truth == 0).sum():,} negative",
            f"{(study.truth == 1).sum():,} positive",
        ]
        if unverified := np.isnan(study.truth).sum():
            classes.append(f"{unverified:,} unverified")
        cases += f" ({', '.join(classes)})"
    if study.clusters is not None:
        cases += f" in {_counted(int(study.clusters.max()) + 1, 'cluster')}"
    parts = [cases, _counted(len(study.treatments), "treatment")]
    if len(study.readers) > 1:
        parts.append(_counted(len(study.readers), "reader"))
    return ", ".join(parts) + "."


def references(result: Result) -> dict[str, str]:
    """The sources that the methods and notes cite, by label."""
    prose = " ".join([*result.methods, *(note.message for note in result.notes), " "])
    return {
        label: source
        for label, source in CITATIONS.items()
        if any(not rest[:1].isalpha() for rest in prose.split(label)[1:])
    }


def provenance(result: Result) -> dict[str, str]:
    """What it takes to get the same numbers again."""
    source = source_of(result)
    facts = {
        "Program": f"rocktui {__version__}",
        "Input": source and source.name,
        "Format": source and source.format,
        "SHA-256": source and source.sha256,
        "Seed": str(getattr(result.settings, "seed", "")),
        "Command": command_line(result),
    }
    return {name: fact for name, fact in facts.items() if fact}
