"""The results at a glance: the main figures, every note, and the methods. No cell is ever cut."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from rocktui.engine.result import Result, Table
from rocktui.report import contents, labels, tables
from rocktui.report.text import pad, safe, width
from rocktui.tui.widgets.prose import Prose

_MOST_ROWS = 24
_MOST_NOTES = 200
_COMPARISONS = ("differences", "contrasts", "subgroup_differences")
_FIGURES: tuple[str, ...] = ("estimate", "lower", "upper")
_P = ("p", "p_adjusted", "p_noninferior")
_EXTRA = ("se", "df", "normalized", "mcclish")


def main_table(result: Result) -> tuple[str, Table]:
    """The table that answers "how good is each treatment?"."""
    name = "means" if result.tables.get("means", Table()).size else "estimates"
    return name, result.tables.get(name, Table())


def _view(result: Result, name: str, table: Table, figures: Sequence[str]) -> tables.View:
    """The table's keys, and of its numbers only these."""
    kept = [
        key
        for key, column in table.items()
        if key in figures
        or key == "horizon"
        or (column.dtype.kind in "OUT" and key not in ("index", "uncertainty"))
    ]
    return tables.view_of(result, name, Table((key, table[key][:_MOST_ROWS]) for key in kept))


def _lines(views: Sequence[tables.View], room: int) -> Iterator[Text]:
    """The first view that fits; failing that, the last, with each row over several lines."""
    for view in views:
        headings = [
            "Value" if each.heading == "Estimate" else each.heading for each in view.columns
        ]
        rows = [tuple(headings), *view.rows()]
        widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
        if fits := sum(widths) + 2 * len(widths) - 2 <= room:
            break
    keys = [i for i, column in enumerate(view.columns) if column.key and not fits]
    inline = [i for i in range(len(widths)) if i not in keys]
    indent = "" if fits else " "
    below: list[int] = []
    while len(indent) + sum(widths[i] + 2 for i in inline) - 2 > room and len(inline) > 1:
        below.insert(0, inline.pop())
    for number, row in enumerate(rows):
        if number and keys:
            yield Text(", ".join(row[i] for i in keys if row[i]))
        cells = (pad(row[i], widths[i], view.columns[i].right) for i in inline)
        yield Text(indent + "  ".join(cells).rstrip(), "" if number else "dim")
        for i in below if number else ():
            yield Text.assemble((f"  {headings[i]} ", "dim"), row[i])


def _figures(result: Result, room: int) -> Iterator[Text]:
    name, main = main_table(result)
    for index in dict.fromkeys(main["index"].tolist() if main.size else ()):
        title = labels.index_title(str(index)) + ", reader mean" * (name == "means")
        parts = [(title, name, _FIGURES), (labels.title("subgroups"), "subgroups", _FIGURES)]
        parts += [(labels.title(each), each, _FIGURES + _P) for each in _COMPARISONS]
        for heading, each, figures in parts:
            table = result.tables.get(each, Table())
            if table.size and (table := table.where(index=index)).size:
                choices = [figures + _P + _EXTRA, (*figures, "se"), figures]
                views = [_view(result, each, table, choice) for choice in choices]
                yield Text(", ".join(filter(None, [safe(heading), views[0].caption])), "bold")
                yield from _lines(views, room)
                if table.size > _MOST_ROWS:
                    yield Text(f"and {table.size - _MOST_ROWS:,} more in the next tabs", "dim")
                yield Text()


class Overview(Prose):
    def __init__(self, result: Result, set_aside: Sequence[str]) -> None:
        super().__init__(
            "Summary",
            help="The main figures, then the notes, which you should read before quoting any of "
            "them, and a paragraph of methods. The other tabs have every table in full.",
        )
        self.result = result
        self.notes = notes = [*set_aside, *(note.message for note in result.notes)]
        self.border_subtitle = f"{len(notes)} note{'s' * (len(notes) > 1)}" * bool(notes)

    def paragraphs(self, room: int) -> Iterator[Text]:
        yield from _figures(self.result, room)
        for note in self.notes[:_MOST_NOTES]:
            yield Text.assemble(("! ", "bold yellow"), safe(note))
        if len(self.notes) > _MOST_NOTES:
            yield Text(f"and {len(self.notes) - _MOST_NOTES:,} more notes; e saves them all", "dim")
        if self.notes:
            yield Text()
        yield Text("Methods", "bold")
        yield Text(
            safe(" ".join([contents.description(self.result), *self.result.methods]).strip())
        )

    def copied(self) -> str:
        from rocktui.report.prose import as_text

        return "".join(f"{line}\n" for line in as_text(self.result, sources=True))
