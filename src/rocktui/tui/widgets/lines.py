"""A scrolling panel of rows with a cursor. Only the rows in view are ever drawn."""

from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from rocktui.tui import keys


class Hinted(Message):
    """What a widget's `hint` says may have changed."""


class Lines(ScrollView, can_focus=True):
    BINDINGS = keys.LINES
    COMPONENT_CLASSES: ClassVar[set[str]] = {"cursor", "heading", "muted", "value"}
    ALLOW_SELECT = False

    def __init__(self, title: str = "", *, help: str = "", id: str | None = None) -> None:
        super().__init__(id=id, classes="panel" if title else "")
        self.border_title = Text(title)
        self.help, self._base = help, Style()
        self.count = self.cursor = 0
        self.fixed = 0
        """The number of heading lines, which do not scroll."""

    def line(self, row: int, width: int) -> Text:
        """Row `row`; the heading lines count back from −1."""
        raise NotImplementedError

    def moved(self) -> None:
        """The user has moved the cursor."""

    def clicked(self, x: int, again: bool) -> None:
        """The cursor's row was clicked; `again` if the cursor was there already."""

    def look(self, name: str) -> Style:
        return self.get_component_rich_style(name, partial=True)

    def lit(self) -> bool:
        """Whether the cursor shows."""
        return self.has_focus

    def recount(self, count: int) -> None:
        self.count = count
        self.cursor = max(0, min(self.cursor, count - 1))
        self.virtual_size = Size(0, count + self.fixed)
        self.refresh()
        self.post_message(Hinted())

    @property
    def page(self) -> int:
        return max(1, self.size.height - self.fixed)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Working out a widget's style walks all its ancestors, so it is done once a frame.
        self._base = self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width = self.scrollable_content_region.width
        row = y - self.fixed
        if row >= 0:
            row += self.scroll_offset.y
        text = self.line(row, width) if row < self.count else Text()
        text.truncate(width, overflow="ellipsis", pad=True)
        text.stylize_before(self._base)
        if row == self.cursor and self.count and self.lit():
            text.stylize(self.look("cursor"))
        return Strip(text.render(self.app.console)).adjust_cell_length(width, self._base)

    def go(self, row: int) -> None:
        """Put the cursor on a row and bring it into view."""
        self.cursor = max(0, min(row, self.count - 1))
        if self.size.height:
            top = min(max(self.scroll_offset.y, self.cursor - self.page + 1), self.cursor)
            self.scroll_to(y=0 if self.cursor < min(2, self.page) else top, animate=False)
        self.refresh()
        self.post_message(Hinted())

    def action_move(self, by: int) -> None:
        self.go(self.cursor + by)
        self.moved()

    def action_page(self, by: int) -> None:
        self.action_move(by * self.page)

    def action_end(self, by: int) -> None:
        self.action_move(by * self.count)

    def on_resize(self) -> None:
        self.go(self.cursor)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None:
            return
        row = at.y - self.fixed + self.scroll_offset.y if at.y >= self.fixed else self.cursor
        if row < self.count:
            again = row == self.cursor
            self.action_move(row - self.cursor)
            self.clicked(at.x, again)
