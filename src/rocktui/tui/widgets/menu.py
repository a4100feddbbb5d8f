"""A list of items to switch, choose or edit: the one widget behind every form and picker."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from rocktui.report.text import safe
from rocktui.tui import keys
from rocktui.tui.widgets.lines import Lines

RADIO = ("( ) ", "(•) ")
CHECK = ("[ ] ", "[x] ")
_SHORT = 13


class Item(NamedTuple):
    label: str
    value: str = ""
    help: str = ""
    reason: str = ""
    """Why the item does not apply. It is then dimmed, and can only be reset."""
    mark: str = ""
    act: Callable[[], object] | None = None
    step: Callable[[int], object] | None = None
    reset: Callable[[], object] | None = None
    heading: bool = False
    assumed: bool = False
    """Whether the value is a default, and not the user's own choice."""

    @property
    def look(self) -> tuple[object, ...]:
        return self.label, self.value, self.help, self.reason, self.mark, self.assumed


class Menu(Lines):
    """With `radio`, moving onto an item chooses it."""

    BINDINGS = keys.MENU

    def __init__(
        self, title: str = "", *, help: str = "", radio: bool = False, id: str | None = None
    ) -> None:
        super().__init__(title, help=help, id=id)
        self.radio = radio
        self.items: list[Item] = []
        self._origin: Item | None = None
        self._label_width = self._value_width = 0

    def show(self, items: Iterable[Item]) -> None:
        """Replace the items. The cursor stays with its label, or with a radio list's choice."""
        label = self.item.label
        before, self.items = self.items, list(items)
        if [each.look for each in before] == [each.look for each in self.items]:
            return
        valued = [item for item in self.items if item.value or item.reason]
        self._label_width = max((cell_len(item.mark + item.label) for item in valued), default=0)
        self._value_width = max((cell_len(item.value) for item in valued), default=0)
        self.recount(len(self.items))
        if self.radio and not (self._origin and self.item.reason):
            rows = [row for row, item in enumerate(self.items) if item.mark == RADIO[True]]
        else:
            rows = [row for row, item in enumerate(self.items) if item.label == label]
        if rows and self.cursor not in rows:
            self.go(rows[0])
        elif self.item.heading:
            self.go(self.cursor + 1)

    @property
    def item(self) -> Item:
        return self.items[self.cursor] if self.items else Item("")

    def hint(self) -> str:
        item = self.item
        if item.reason:
            return f"Not available: {item.reason}"
        room = self.size.width - self._label_width - 4
        cut = cell_len(item.value) > max(room, _SHORT)
        return f"{item.value}. {item.help}" if cut else item.help

    def explain(self) -> str:
        item = self.item
        about = f"{item.label}: {item.help}" if item.help else ""
        return "\n\n".join(filter(None, [about, item.reason and self.hint(), self.help]))

    def line(self, row: int, width: int) -> Text:
        item = self.items[row]
        if item.heading:
            return Text.assemble(" ", (safe(item.label), self.look("heading")))
        text = Text(f" {item.mark}{safe(item.label)}")
        if value := item.value or item.reason:
            # Short values, such as numbers, stay whole; long ones leave the labels their share.
            least = 10 if self._value_width <= _SHORT else width * 3 // 5
            room = min(self._label_width + 1, max(least, width - self._value_width - 2))
            if item.value:
                text.truncate(room, overflow="ellipsis")
            text.pad_right(max(0, room - text.cell_len) + 2)
            # A reason cut to a word or two says nothing; the hint line has all of it.
            if item.value or width - text.cell_len >= min(cell_len(value), 30):
                text.append(safe(value), self.look("muted" if item.assumed else "value"))
            text.rstrip()
        if item.reason:
            text.stylize(self.look("muted"))
        return text

    def action_move(self, by: int) -> None:
        row = max(0, min(self.cursor + by, self.count - 1))
        if self.items and self.items[row].heading:
            row += 1 if by >= 0 or row == 0 else -1
        super().action_move(row - self.cursor)

    def moved(self) -> None:
        """Passing over items on the way to one that does not apply must not choose any."""
        if not self.radio or not self.items:
            return
        chosen = next((item for item in self.items if item.mark == RADIO[True]), self.item)
        self._origin = self._origin or chosen
        wanted = self._origin if self.item.reason else self.item
        if wanted.act and wanted.label != chosen.label and not wanted.reason:
            wanted.act()

    def on_blur(self) -> None:
        self._origin = None

    def clicked(self, x: int, again: bool) -> None:
        if again or self.item.mark:
            self.action_act()

    def action_act(self) -> None:
        if self.item.act and not self.item.reason:
            self.item.act()

    def action_step(self, by: int) -> None:
        if self.item.step and not self.item.reason:
            self.item.step(by)

    def action_reset(self) -> None:
        if self.item.reset:
            self.item.reset()

    def action_find(self) -> None:
        from rocktui.tui.widgets.dialogs import Picker

        def jump(row: int) -> None:
            self.action_move(row - self.cursor)

        rows = [(row, item) for row, item in enumerate(self.items) if not item.heading]
        found = [Item(item.label, item.value, act=partial(jump, row)) for row, item in rows]
        self.app.push_screen(Picker("Find", found))
