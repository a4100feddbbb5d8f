"""Cells under headings, in any number of rows: only those in view are fetched."""

from collections.abc import Iterable

from rich.style import Style
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip

from rocktui.report.text import pad, shorten, width
from rocktui.tui import keys
from rocktui.tui.widgets.lines import Lines

_WIDEST = 48


def first_and_last(count: int, most: int = 100) -> Iterable[slice]:
    """The rows that set the columns' widths before any are seen."""
    yield slice(0, min(count, most))
    if count > most:
        yield slice(count - most // 4, count)


class Grid(Lines):
    """Leading key columns stay put while the others slide sideways."""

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
        for which in first_and_last(count):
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

    def go(self, row: int) -> None:
        super().go(row)
        self.fit()  # Left to the drawing, a new subtitle would take a second frame.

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

    def cell_style(self, row: int, column: int) -> Style | None:
        return None

    def action_column(self, by: int) -> None:
        beyond = self.in_view and self.in_view[-1][0] < len(self.headings) - 1
        if by < 0 or beyond:
            self.first = max(self.first + by, 0)
            self.fit()
            self.refresh()
