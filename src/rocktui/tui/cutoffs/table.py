"""The explorer's table: every cutoff of the curve, or one of the report's tables."""

from collections.abc import Callable

from textual.timer import Timer

from rocktui.engine.cutoffs.digest import short_best
from rocktui.engine.cutoffs.report import CutoffReport
from rocktui.engine.result import Result
from rocktui.tui.cutoffs.explorer import Explorer
from rocktui.tui.widgets.table import TableView

PAUSE = 0.15
"""Seconds without a key, after which the cutoff is taken to have stopped moving."""


class CutoffTable(TableView):
    def __init__(self, explorer: Explorer, picked: Callable[[int], object]) -> None:
        super().__init__(picked=picked, id="cutoff-table")
        self.explorer, self.table_name = explorer, "cutoffs"
        self._pause: Timer | None = None

    @property
    def of_cutoffs(self) -> bool:
        return self.table_name == "cutoffs"

    def fill(self, report: CutoffReport | None) -> None:
        """Show the table `table_name`. One of the report's stays empty until there is a report."""
        explorer = self.explorer
        name = self.table_name if not report or self.table_name in report.tables else "cutoffs"
        context = report or Result({}, (), explorer.settings, "cutoffs", explorer.study)
        self.heading = f"Cutoffs: {explorer.name}" if name == "cutoffs" else ""
        if name == "cutoffs":
            self.show_rows(name, explorer.sweep.size, explorer.window, context)
            self._catch_up()
        elif report:
            table = report.tables[name]
            self.show(name, short_best(table) if name == "best" else table, report)
        else:
            self.show(name, explorer.window(0, 0), context)

    def follow(self) -> None:
        """Drawing the rows costs as much as the charts, so it waits for a pause in the keys."""
        if self._pause:
            self._pause.stop()
        if self.has_focus:
            self._catch_up()
        else:
            self._pause = self.set_timer(PAUSE, self._catch_up)

    def _catch_up(self) -> None:
        if self.of_cutoffs:
            self.go(self.explorer.row)
