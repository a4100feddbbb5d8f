"""A table of the engine on screen, with filter, copy and export."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rocktui.engine.result import Result, Table
from rocktui.report import tables
from rocktui.report.text import safe
from rocktui.tui import keys
from rocktui.tui.widgets.dialogs import Prompt
from rocktui.tui.widgets.exports import Export, table_exports
from rocktui.tui.widgets.grid import Grid, first_and_last
from rocktui.tui.widgets.prose import prose

Window = Callable[[int, int], Table]
"""From a start and a stop to those rows."""

_MOST_COPIED = 50_000


class TableView(Grid):
    """The report layer formats the cells. `picked` hears of the user's moves."""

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
        sample = Table.join(window(each.start, each.stop) for each in first_and_last(count))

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
