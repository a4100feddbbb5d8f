"""Text to read, scroll and copy."""

from collections.abc import Iterable

from rich.text import Text
from textual import events
from textual.geometry import Size

from rocktui.report.text import safe
from rocktui.tui.widgets.lines import Lines


def prose(text: str) -> Text:
    """Anyone's words, safe to show, with their line breaks."""
    return Text("\n".join(map(safe, text.split("\n"))))


class Prose(Lines):
    def __init__(self, title: str = "", text: Text | str = "", *, help: str = "") -> None:
        super().__init__(title, help=help)
        self.text = prose(text) if isinstance(text, str) else text
        self._wrapped: tuple[int, list[Text]] | None = None

    def show(self, text: Text | str) -> None:
        text = prose(text) if isinstance(text, str) else text
        if text != self.text:
            self.text, self._wrapped = text, None
            self.on_resize()
            self.refresh(layout=True)

    def paragraphs(self, room: int) -> Iterable[Text]:
        """Those wider than `room` will be wrapped."""
        return self.text.split("\n", allow_blank=True)

    def _lines(self, width: int) -> list[Text]:
        room = max(width - 2, 1)  # The scrollbar stands in the right margin.
        if self._wrapped is None or self._wrapped[0] != room:
            lines: list[Text] = []
            for each in self.paragraphs(room):
                lines += each.wrap(self.app.console, room) if each.cell_len > room else [each]
            self._wrapped = room, lines
        return self._wrapped[1]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def on_resize(self) -> None:
        if self.size.width:
            self.recount(len(self._lines(self.size.width)))

    def line(self, row: int, width: int) -> Text:
        text = Text.assemble(" ", *self._lines(self.size.width)[row : row + 1])
        text.rstrip()
        return text

    def lit(self) -> bool:
        return False

    def go(self, row: int) -> None:
        """There is no cursor."""

    def action_move(self, by: int) -> None:
        self.scroll_to(y=self.scroll_y + by, animate=False)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()

    def copied(self) -> str:
        return self.text.plain
