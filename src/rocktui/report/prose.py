"""Reports as plain text and as Markdown."""

import re
from collections.abc import Iterable, Iterator, Mapping
from textwrap import wrap

from rocktui.engine.result import Result, Table
from rocktui.report import contents
from rocktui.report.labels import title
from rocktui.report.tables import by_index, lines, view_of
from rocktui.report.text import safe


def _wrapped(words: str, width: int, lead: str = "") -> list[str]:
    return wrap(
        safe(words),
        max(min(width, 100), 20),
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )


def _section(title: str, bold: bool) -> list[str]:
    return ["", f"\x1b[1m{safe(title)}\x1b[0m" if bold else safe(title)]


def as_text(
    result: Result,
    tables: Mapping[str, Table] | None = None,
    *,
    width: int = 80,
    bold: bool = False,
    charts: Iterable[str] = (),
    sources: bool = False,
) -> Iterator[str]:
    """The report's lines, with the given tables in full, or else with what is worth reading.

    The lines of `charts` and then the notes come last, where a terminal leaves them in view.
    `sources` adds the references, and what it takes to get the same numbers again.
    """
    if tables is None and hasattr(result, "digest"):  # Its own tables are too long to read.
        result = result.digest()
    yield _section(contents.heading(result), bold)[1]
    yield from _wrapped(contents.description(result), width)
    worthwhile = {k: t for k, t in result.tables.items() if t.size and k not in contents.BULKY}
    for name, table in (worthwhile if tables is None else tables).items():
        yield from _section(title(name), bold)
        for count, part in enumerate(by_index(table)):
            shown = view_of(result, name, part)
            yield from [""] * bool(count) + _wrapped(shown.caption, width)
            yield from lines(shown, width)
    if result.methods:
        yield from _section("Methods", bold)
        yield from _wrapped(" ".join(result.methods), width)
    yield from charts
    if result.notes:
        yield from _section("Notes", bold)
        for note in result.notes:
            yield from _wrapped(note.message, width, "! ")
    if sources:
        if references := contents.references(result):
            yield from _section("References", bold)
        for label, source in references.items():
            yield from _wrapped(f"{label}: {source}", width, "- ")
        yield from _section("To reproduce", bold)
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
