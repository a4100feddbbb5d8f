"""Tabs whose contents are made when first shown."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget

from rocktui.tui import keys
from rocktui.tui.widgets.bars import NameBar
from rocktui.tui.widgets.dialogs import Picker
from rocktui.tui.widgets.menu import Item


def focus_within(widget: Widget) -> None:
    """Give the keys to the first visible part of a widget, now and not a message later."""
    for part in widget.walk_children(Widget, with_self=True):
        if part.focusable and all(each.display for each in part.ancestors_with_self):
            widget.screen.set_focus(part, scroll_visible=False)
            return


class Tabs(Horizontal):
    """`turned` hears the name of each tab that comes to the front. All share `beside`."""

    BINDINGS = keys.TABS

    def __init__(
        self, turned: Callable[[str], object] | None = None, beside: Widget | None = None
    ) -> None:
        super().__init__()
        self.turned, self.beside = turned, beside
        self.bar = NameBar(lambda index: self.open(list(self.makers)[index]))
        self.makers: Mapping[str, Callable[[], Widget]] = {}
        self.made: dict[str, Widget] = {}
        self.current = ""

    def compose(self) -> ComposeResult:
        yield self.bar
        if self.beside:
            yield self.beside

    @property
    def front(self) -> Widget | None:
        return self.made.get(self.current)

    async def fill(
        self,
        makers: Mapping[str, Callable[[], Widget]],
        current: str = "",
        kept: Sequence[str] = (),
    ) -> None:
        """Replace all but the `kept` tabs. The one in front stays so if it is still there."""
        self.makers = makers
        old = [self.made.pop(name) for name in list(self.made) if name not in kept]
        focused = self.screen.focused
        lost = focused is not None and any(each in old for each in focused.ancestors_with_self)
        with self.app.batch_update():
            for widget in old:
                widget.display = False
            wanted = [name for name in (current, self.current, *makers) if name in makers]
            if wanted:
                await self.open(wanted[0], focus=lost)
            else:
                self.bar.show((), 0)
            await self.remove_children(old)

    async def open(self, name: str, *, focus: bool = True) -> None:
        focus = focus and self.screen.focused in self.walk_children()
        self.current = name
        with self.app.batch_update():
            if name not in self.made:
                self.made[name] = self.makers[name]().add_class("tab")
                await self.mount(self.made[name])
            self.bar.show(list(self.makers), list(self.makers).index(name))
            if self.turned:
                self.turned(name)
            self.made[name].display = True
            if focus:
                focus_within(self.made[name])
            for other, widget in self.made.items():
                widget.display = other == name

    async def action_turn(self, by: int) -> None:
        if names := list(self.makers):
            await self.open(names[(names.index(self.current) + by) % len(names)])

    def action_choose(self) -> None:
        if names := list(self.makers):
            items = [Item(name, act=partial(self.open, name)) for name in names]
            self.app.push_screen(Picker("Tabs", items, names.index(self.current)))
