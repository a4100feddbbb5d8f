"""Reports as plain text and as Markdown."""

import re
from collections.abc import Iterator, Mapping
from textwrap import wrap

from rocktui.engine.result import Result, Table
from rocktui.report import contents
from rocktui.report.tables import lines, view_of
from rocktui.report.text import safe

PRINTED_ROWS = 60


def _wrapped(words: str, width: int, lead: str = "") -> list[str]:
    return wrap(
        safe(words),
        max(min(width, 100), 20),
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )


def as_text(
    result: Result,
    tables: Mapping[str, Table] | None = None,
    *,
    width: int = 80,
    bold: bool = False,
    sources: bool = False,
) -> Iterator[str]:
    """The report's lines, with the given tables in full, or else with what is worth reading.

    `sources` adds the references, and what it takes to get the same numbers again.
    """

    def section(title: str) -> list[str]:
        return ["", f"\x1b[1m{title}\x1b[0m" if bold else title]

    yield section(safe(contents.heading(result)))[1]
    yield from _wrapped(contents.description(result), width)
    brief = tables is None
    if tables is None:
        tables = {k: table for k, table in result.tables.items() if k not in contents.BULKY}
    for name, table in tables.items():
        if brief and not table.size:
            continue
        shown, which = view_of(result, name, table), slice(None)
        yield from section(shown.title)
        yield from _wrapped(shown.caption, width)
        # Every estimate is a result, but a long list of cutoffs is there to be looked up.
        if stride := -(-table.size // (PRINTED_ROWS // 3)) * (
            brief and table.size > PRINTED_ROWS and "cutoff" in table and name != "best"
        ):
            which = slice(None, None, stride)
        yield from lines(shown, width, which)
        if stride:
            remark = f"One row in {stride:,} of {table.size:,} is shown; --table {name} gives all."
            yield from _wrapped(remark, width)
    if result.notes:
        yield from section("Notes")
        for note in result.notes:
            yield from _wrapped(note.message, width, "! ")
    if result.methods:
        yield from section("Methods")
        yield from _wrapped(" ".join(result.methods), width)
    if sources:
        if references := contents.references(result):
            yield from section("References")
        for label, source in references.items():
            yield from _wrapped(f"{label}: {source}", width, "- ")
        yield from section("To reproduce")
        for name, fact in contents.provenance(result).items():
            yield f"{name}: {safe(fact)}"


def _escaped(words: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#~$])", r"\\\1", safe(words))


def as_markdown(result: Result, tables: Mapping[str, Table]) -> Iterator[str]:
    yield from [f"# {_escaped(contents.heading(result))}", "", contents.description(result)]
    if result.notes:
        yield from ["", "## Notes", "", *(f"- {_escaped(note.message)}" for note in result.notes)]
    if result.methods:
        yield from ["", "## Methods", "", _escaped(" ".join(result.methods))]
    for name, table in tables.items():
        shown = view_of(result, name, table)
        yield from ["", f"## {_escaped(shown.title)}", ""]
        if shown.caption:
            yield from [_escaped(shown.caption), ""]
        yield f"| {' | '.join(_escaped(column.heading) for column in shown.columns)} |"
        yield f"|{'|'.join('--:' if column.right else ':--' for column in shown.columns)}|"
        for row in shown.rows():
            yield f"| {' | '.join(map(_escaped, row))} |"
    if references := contents.references(result):
        yield from ["", "## References", ""]
        yield from (f"- {label}: {_escaped(source)}" for label, source in references.items())
    yield from ["", "## To reproduce", ""]
    yield from (f"    {name}: {safe(fact)}" for name, fact in contents.provenance(result).items())
