"""A table of any length: only the rows in view are fetched and formatted."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip

from rocktui.engine.result import Result, Table
from rocktui.report import tables
from rocktui.report.text import pad, safe, shorten, width
from rocktui.tui import keys
from rocktui.tui.widgets.dialogs import Prompt, prose
from rocktui.tui.widgets.exports import Export, table_exports
from rocktui.tui.widgets.lines import Lines

Window = Callable[[int, int], Table]
"""From a start and a stop to those rows."""

_WIDEST = 48
_MOST_COPIED = 50_000


def _first_and_last(count: int, most: int = 100) -> Iterable[slice]:
    """The rows that set the columns' widths before any are seen."""
    yield slice(0, min(count, most))
    if count > most:
        yield slice(count - most // 4, count)


class Grid(Lines):
    """Cells under headings. Leading key columns stay put while the others slide sideways."""

    BINDINGS = keys.GRID

    def __init__(self, title: str = "", *, help: str = "", id: str | None = None) -> None:
        super().__init__(title, help=help, id=id)
        self.add_class("panel")
        self.fixed = 1
        self.headings: list[str] = []
        self.right: list[bool] = []
        self.widths: list[int] = []
        self.keys = self.first = 0
        """How many columns stay put, and how many of the others are slid out of view."""
        self.caption = self._subtitle = ""
        self._cell_widths: list[int] = []
        self._rows: dict[int, tuple[str, ...]] = {}
        self.in_view: list[tuple[int, int]] = []

    def cells(self, which: slice) -> list[tuple[str, ...]]:
        raise NotImplementedError

    def lay_out(self, count: int, headings: list[str], right: list[bool], keys: int = 0) -> None:
        if headings != self.headings:
            self.first = 0
        self.headings, self.right, self.keys = headings, right, keys
        self.widths = [min(width(heading), _WIDEST) for heading in headings]
        self._rows, self._cell_widths = {}, [0] * len(headings)
        for which in _first_and_last(count):
            self._fetch(which)
        self.recount(count)
        self.fit()

    def _fetch(self, which: slice) -> None:
        rows = self.cells(which) if which.stop > which.start else []
        if len(self._rows) > 2000:
            self._rows.clear()
        self._rows.update(enumerate(rows, which.start))
        for i, column in enumerate(zip(*rows, strict=True)):
            self._cell_widths[i] = max(self._cell_widths[i], min(max(map(width, column)), _WIDEST))
            self.widths[i] = max(self.widths[i], self._cell_widths[i])

    def _chosen(self, widths: list[int]) -> list[tuple[int, int]]:
        """The keys, and from `first` on the other columns that fit whole; at least one."""
        room, chosen = self.scrollable_content_region.width - 1, []
        for i in [*range(self.keys), *range(self.keys + self.first, len(widths))]:
            if widths[i] > room and i > self.keys + self.first:
                break
            chosen.append((i, widths[i]))
            room -= widths[i] + 2
        return chosen

    def fit(self) -> None:
        """Choose the columns in view. Names give way first, so that no number is ever cut."""
        room, widths = self.scrollable_content_region.width - 1, list(self.widths)
        names = [i for i in range(self.keys) if not self.right[i]]
        tight = [
            min(size, max(self._cell_widths[i], 6)) if i in names else size
            for i, size in enumerate(widths)
        ]
        self.in_view = self._chosen(tight)
        while names and sum(widths[i] + 2 for i, _ in self.in_view) - 2 > room:
            widest = max(names, key=lambda i: (widths[i] > tight[i], widths[i]))
            if widths[widest] <= 4:
                break
            widths[widest] -= 1
        self.in_view = [(i, widths[i]) for i, _ in self.in_view]
        hidden = len(widths) - self.first - len(self.in_view)
        parts = [f"← {self.first} more"] * bool(self.first) + [f"{hidden} more →"] * bool(hidden)
        parts += [f"row {self.cursor + 1:,} of {self.count:,}"] * (self.count > self.page)
        parts += self.caption.split(", ") if self.caption else []
        while width(subtitle := " · ".join(parts)) > room - 3 and parts:
            parts.pop()
        if subtitle != self._subtitle:
            self._subtitle, self.border_subtitle = subtitle, Text(subtitle)

    def hint(self) -> str:
        """The caption if the border had no room for it, or else the start of the help."""
        if self.caption.replace(", ", " · ") not in self._subtitle:
            return f"{self.caption[:1].upper()}{self.caption[1:]}."
        return self.help.partition(". ")[0].rstrip(".") + "." * bool(self.help)

    def render_lines(self, crop: Region) -> list[Strip]:
        top = self.scroll_offset.y
        stop = min(top + self.page, self.count)
        if any(row not in self._rows for row in range(top, stop)):
            self._fetch(slice(max(top - self.page, 0), min(stop + self.page, self.count)))
        self.fit()
        return super().render_lines(crop)

    def line(self, row: int, room: int) -> Text:
        cells = self.headings if row < 0 else self._rows.get(row)
        text = Text(" ", self.look("heading") if row < 0 else "")
        for i, size in self.in_view if cells else ():
            cell = pad(shorten(cells[i], size), size, self.right[i])  # type: ignore[index]
            text.append(cell, self.cell_style(row, i)).append("  ")
        text.rstrip()
        return text

    def cell_style(self, row: int, column: int) -> Any:
        return None

    def action_column(self, by: int) -> None:
        beyond = self.in_view and self.in_view[-1][0] < len(self.headings) - 1
        if by < 0 or beyond:
            self.first = max(self.first + by, 0)
            self.fit()
            self.refresh()


class TableView(Grid):
    """A table of the engine, formatted by the report layer. `picked` hears of the user's moves."""

    BINDINGS = keys.TABLE

    def __init__(
        self,
        title: str = "",
        *,
        help: str = "",
        picked: Callable[[int], object] | None = None,
        id: str | None = None,
    ) -> None:
        super().__init__(title, help=help, id=id)
        self.heading, self.picked = title, picked
        self.result: Result | None = None
        self.table_name, self.wanted = "", ""
        self._whole: Table | None = None
        self._size_in_all = 0
        self.window: Window = lambda start, stop: Table()
        self._format: Callable[[slice], list[tuple[str, ...]]] = lambda which: []

    def show(
        self, name: str, table: Table, result: Result | None = None, view: tables.View | None = None
    ) -> "TableView":
        """Show a whole table. `result` gives the confidence level, and the context of an export.

        The `view` of a long table takes a while to make, so it may come ready from a thread.
        """
        self.table_name, self.result, self._whole = name, result, table
        self._whole_view = view or self._view(table)
        self._narrow(self.wanted)
        return self

    def show_rows(
        self, name: str, count: int, window: Window, result: Result | None = None
    ) -> "TableView":
        """Show `count` rows, asking `window` only for those about to be seen."""
        self.table_name, self.result, self._whole, self.window = name, result, None, window
        self._size_in_all = count
        sample = Table.join(window(each.start, each.stop) for each in _first_and_last(count))

        def rows(which: slice) -> list[tuple[str, ...]]:
            # Beside the sample, a window keeps the columns that are empty or constant in it alone.
            nonlocal sample
            skipped, both = sample.size, Table.join([sample, window(which.start, which.stop)])
            view = self._view(both)
            if [column.heading for column in view.columns] != self.headings:
                sample = both
                self._lay_out(view, count, rows)
            return view.rows(slice(skipped, None))

        self._lay_out(self._view(sample), count, rows)
        return self

    def set_out(self, view: tables.View) -> None:
        """Show the table in another shape. Copy and export still give its plain rows."""
        self._lay_out(replace(view, title=self._whole_view.title), view.size, view.rows)
        self._whole = None

    def _view(self, table: Table) -> tables.View:
        if self.result:
            return tables.view_of(self.result, self.table_name, table)
        return tables.view(self.table_name, table)

    def _lay_out(self, view: tables.View, count: int, rows: Any) -> None:
        self._format = rows
        self.caption = ", ".join(
            filter(None, [self.wanted and f"only “{safe(self.wanted)}”", view.caption])
        )
        self.border_title = prose(self.heading or view.title)
        columns = view.columns
        leading = next((i for i, each in enumerate(columns) if not each.key), 0)
        self.lay_out(count, [c.heading for c in columns], [c.right for c in columns], leading)

    def cells(self, which: slice) -> list[tuple[str, ...]]:
        return self._format(which)

    def _narrow(self, wanted: str) -> None:
        table, self.wanted = self._whole or Table(), wanted
        view = self._whole_view
        keep = np.ones(table.size, bool)
        for word in wanted.casefold().split():
            found = np.zeros(table.size, bool)
            for column in (each for each in table.values() if each.dtype.kind in "OUT"):
                names = [name for name in set(column.tolist()) if word in str(name).casefold()]
                found |= np.isin(column, names)
            keep &= found
        kept = np.flatnonzero(keep)
        self.window = lambda start, stop: table.take(kept[start:stop])
        self._size_in_all = len(kept)
        self._lay_out(view, len(kept), lambda which: view.rows(kept[which]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "filter" or (self._whole is not None and self._whole.size > 1)

    def action_filter(self) -> None:
        help = "Rows stay if their names hold each of these words. Esc on the table shows all."
        self.app.push_screen(Prompt("Filter", self.wanted, self._narrow, help))

    def escape(self) -> bool:
        if not self.wanted:
            return False
        self._narrow("")
        return True

    def moved(self) -> None:
        if self.picked:
            self.picked(self.cursor)

    def copied(self) -> str | None:
        size = self._size_in_all
        return tables.tsv(self.window(0, size)) if size <= _MOST_COPIED else None

    def exports(self) -> list[Export]:
        table = partial(self.window, 0, self._size_in_all)
        return table_exports(self.table_name, table, self.result) if self.headings else []
