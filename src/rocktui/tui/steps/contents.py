"""Views of what a study holds: its box plots, and which cases were read where."""

from dataclasses import replace

from rocktui.engine.result import Result, Table
from rocktui.report.charts.boxes import box_chart
from rocktui.report.tables import Column, View, cell
from rocktui.report.text import safe
from rocktui.tui import keys
from rocktui.tui.widgets.chart import AXIS_ROWS, ChartView
from rocktui.tui.widgets.table import TableView


class Boxes(ChartView):
    """As many curves' boxes as fit, so that 500 curves cost no more than five."""

    BINDINGS = keys.ROWS

    def __init__(self, summary: Result) -> None:
        super().__init__(
            "Ratings",
            help="Whiskers span the range and a box the quartiles, with a mark at the median. A "
            "box's thickness goes with its number of cases. The plot follows the treatment or "
            "reader that is highlighted in the list.",
        )
        self.boxes = self.table = summary.tables["boxes"]
        self.per_curve = len(set(self.boxes["truth"].tolist()))
        self.first = 0
        self._only: dict[str, str] = {}
        self._drawn: object = None

    def narrow(self, **only: str) -> None:
        table = self.boxes.where(**only)
        self.table = table if table.size else self.boxes
        self.first *= only == self._only
        self._only = only
        self.action_scroll(0)

    def reveal(self, treatment: str) -> None:
        names = self.table["treatment"][:: self.per_curve].tolist()
        place = names.index(treatment) if treatment in names else self.first
        self.action_scroll(min(max(0, place - self._room + 1 - self.first), place - self.first))

    @property
    def _room(self) -> int:
        return max((self.size.height - AXIS_ROWS) // (2 * self.per_curve), 1)

    def on_resize(self) -> None:
        self.action_scroll(0)

    def action_scroll(self, by: int) -> None:
        count, room = self.table.size // self.per_curve, self._room
        self.first = max(min(self.first + by, count - room), 0)
        last = min(self.first + room, count)
        if self._drawn == (self._only, self.first, last):
            return
        self._drawn = (self._only, self.first, last)
        rows = self.table.take(slice(self.first * self.per_curve, last * self.per_curve))
        chart, title = box_chart(rows), "Ratings"
        if self.table is not self.boxes:
            # The title says whose ratings these are, which leaves the labels room for the rest.
            kind, name = next(iter(self._only.items()))
            other = "reader" if kind == "treatment" else "treatment"
            title = f"{'Reader ' * (kind == 'reader')}{name}, by {other}"
            ticks = (
                (place, f"{row[other]}: " * (place % self.per_curve == 0) + row["truth"])
                for place, row in enumerate(rows.rows())
            )
            chart = replace(chart, y=replace(chart.y, ticks=tuple(ticks)))
        self.show(chart, title)
        which = f"curves {self.first + 1} to {last}" if room > 1 else f"curve {last}"
        self.border_subtitle = f"{which} of {count}" * (count > room)


def matrix(summary: Result, name: str, down: str, across: str, help: str) -> TableView:
    """A table of counts, set out with one key down the side and another across the top."""
    table: Table = summary.tables[name]
    counts = [key for key in ("negatives", "positives", "cases") if key in table]
    cells = {
        (row[down], row[across]): "+".join(cell(key, row[key]) for key in counts)
        for row in table.rows()
    }
    if name == "pairing":
        cells |= {(second, first): text for (first, second), text in cells.items()}
    rows, columns = (list(dict.fromkeys(key[i] for key in cells)) for i in (0, 1))

    def column(top: str) -> Column:
        return Column(
            safe(top), lambda which: [cells.get((r, top), "–") for r in rows[which]], True, False
        )

    side = Column(
        down.capitalize() * (name != "pairing"),
        lambda which: [safe(r) for r in rows[which]],
        False,
        True,
    )
    view = TableView(help=help).show(name, table, summary)
    view.set_out(View(name, "", " + ".join(counts), (side, *map(column, columns)), len(rows)))
    return view
