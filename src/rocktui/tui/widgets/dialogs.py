"""Small windows that ask one thing. None blinks, so an idle screen sends nothing."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from rocktui.engine.errors import InputError
from rocktui.report.text import safe
from rocktui.tui import keys
from rocktui.tui.widgets.bars import KeyBar
from rocktui.tui.widgets.frames import Steady
from rocktui.tui.widgets.menu import Item, Menu
from rocktui.tui.widgets.prose import Prose, prose


class Field(Input):
    """A line of text. `changed` hears of an edit before the next key is read."""

    def __init__(
        self, value: str = "", placeholder: str = "", changed: Callable[[], object] | None = None
    ) -> None:
        self.changed: Callable[[], object] | None = None
        super().__init__(safe(value), placeholder=placeholder, compact=True, max_length=4096)
        self.cursor_blink = False
        self.changed = changed

    def watch_value(self) -> None:
        if self.changed and self.is_mounted:
            self.changed()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """These keys are the dialog's."""
        return action not in ("submit", "copy") and not action.startswith(("scroll", "page"))


class Dialog(Steady, ModalScreen[None]):
    BINDINGS = keys.DIALOG
    AUTO_FOCUS = ""
    # A class set by the size would style every widget over again as the dialog opens.
    HORIZONTAL_BREAKPOINTS = VERTICAL_BREAKPOINTS = []  # noqa: RUF012

    def __init__(self, title: str, help: str = "") -> None:
        super().__init__()
        self.heading = title
        self.note = Static(classes="note")
        self.say(help)

    def body(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = prose(self.heading)
            yield from self.body()
            yield self.note
            yield KeyBar()

    def on_mount(self) -> None:
        self._fit()
        self.set_focus(next((each for each in self.query("*") if each.can_focus), None))

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # They have only just been worked out.

    def _fit(self) -> None:
        """A long list or text scrolls, and leaves room for the note and the keys."""
        height = self.app.size.height
        for each in self.query("Menu, Prose"):
            around = 3 if isinstance(each, Prose) else 9
            each.styles.max_height = max(height - around, height // 3, 1)

    def on_resize(self) -> None:
        self._fit()

    def say(self, text: str, *, error: bool = False) -> None:
        if prose(text) != self.note.content:
            self.note.update(prose(text))
        self.note.set_class(error, "error").display = bool(text)

    def attempt(self, act: Callable[[], object]) -> None:
        """Close, unless `act` raises InputError: then say why and stay."""
        try:
            act()
        except InputError as error:
            self.say(str(error), error=True)
        else:
            self.action_cancel()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_cancel()

    def action_accept(self) -> None:
        self.action_cancel()

    def action_cancel(self) -> None:
        if self.is_active:
            self.dismiss()


class Prompt(Dialog):
    """Asks for a line. If `accept` raises InputError, the message shows and the prompt stays."""

    def __init__(
        self, title: str, value: str, accept: Callable[[str], object], help: str = ""
    ) -> None:
        super().__init__(title, help)
        self.field, self.accept = Field(value), accept

    def body(self) -> ComposeResult:
        yield self.field

    def action_accept(self) -> None:
        self.attempt(partial(self.accept, self.field.value.strip()))


class Choices(Menu, can_focus=False):
    """A picker's list. The keys stay with the picker's field."""

    def lit(self) -> bool:
        return True

    def clicked(self, x: int, again: bool) -> None:
        self.app.simulate_key("enter")


class Picker(Dialog):
    """Runs the `act` of the item that is chosen. Typing narrows the list."""

    BINDINGS = keys.PICKER

    def __init__(self, title: str, items: Iterable[Item], current: int = 0, help: str = "") -> None:
        super().__init__(title)
        self.items, self.help = list(items), help
        self.field = Field("", "Type to narrow the list", self.narrow)
        self.menu = Choices()
        self.menu.cursor = current

    def body(self) -> ComposeResult:
        # Filled before the first layout, which then need not be done again.
        current = self.menu.cursor
        self.menu.show(self.matches())
        self.menu.cursor = current
        self.on_hinted()
        yield self.field
        yield self.menu

    def matches(self) -> list[Item]:
        typed = self.field.value.casefold().strip()

        def rank(item: Item) -> tuple[bool, ...]:
            label = item.label.casefold()
            return label != typed, not label.startswith(typed), typed not in label

        found = [
            item
            for item in self.items
            if all(word in " ".join(item[:3]).casefold() for word in typed.split())
        ]
        return sorted(found, key=rank)

    def narrow(self) -> None:
        self.menu.show(self.matches())
        self.menu.go(0)

    def on_hinted(self) -> None:
        self.say(self.menu.hint() or self.help)

    def action_move(self, by: int) -> None:
        self.menu.action_move(by)

    def action_accept(self) -> None:
        item = self.menu.item
        if item.act and not item.reason:
            self.action_cancel()
            self.app.call_next(item.act)


class Arranger(Dialog):
    """Picks names in an order: each one ticked takes the next place. `accept` is as in `Prompt`."""

    def __init__(
        self,
        title: str,
        names: Sequence[str],
        accept: Callable[[list[str]], object],
        ticked: Iterable[str] = (),
        help: str = "",
    ) -> None:
        super().__init__(title, help)
        self.names, self.accept, self.ticked = names, accept, list(ticked)
        self.menu = Menu()

    def body(self) -> ComposeResult:
        yield self.menu

    def on_mount(self) -> None:
        self._redraw()

    def _redraw(self) -> None:
        places = {name: place for place, name in enumerate(self.ticked, 1)}
        self.menu.show(
            Item(name, mark=f"[{places.get(name, ' ')}] ", act=partial(self._tick, name))
            for name in self.names
        )

    def _tick(self, name: str) -> None:
        (self.ticked.remove if name in self.ticked else self.ticked.append)(name)
        self._redraw()

    def action_accept(self) -> None:
        self.attempt(partial(self.accept, self.ticked))


class Adjuster(Dialog):
    """A list whose changes take effect at once, in what shows around it."""

    BINDINGS = keys.ADJUSTER

    def __init__(self, title: str, menu: Menu) -> None:
        super().__init__(title)
        self.menu = menu

    def body(self) -> ComposeResult:
        yield self.menu

    def on_hinted(self) -> None:
        self.say(self.menu.hint())


class Reader(Dialog):
    """Shows a text."""

    BINDINGS = keys.READER

    def __init__(self, title: str, text: Text | str) -> None:
        super().__init__(title)
        self.text = Prose(text=text)

    def body(self) -> ComposeResult:
        yield self.text

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.text.copied())
        self.notify("Copied.")
