"""One-line bars: the keys at the foot of a screen, and a row of names of which one is current."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.widget import Widget

from rocktui.report.text import safe

_KEPT = ("[ ]", "e", "enter", "esc", "?", "q")


class Bar(Widget):
    """A line whose words can be clicked."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"current", "muted"}
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._targets: list[tuple[int, Callable[[], object]]] = []

    def look(self, name: str) -> Style:
        return self.get_component_rich_style(name, partial=True)

    def join(self, parts: Sequence[tuple[Text, Callable[[], object]]]) -> Text:
        line = Text(no_wrap=True, overflow="ellipsis")
        self._targets = []
        for text, target in parts:
            line.append(text)
            self._targets.append((line.cell_len, target))
        return line

    def on_click(self, event: events.Click) -> None:
        for end, target in self._targets:
            if event.x < end:
                self.app.call_later(target)
                break


class KeyBar(Bar):
    """The keys that apply now. Where they do not fit, the focused panel's and `_KEPT` stay."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Text:
        shown: dict[str, tuple[str, str]] = {}
        for name, active in self.screen.active_bindings.items():
            binding = active.binding
            if binding.show and active.enabled:
                spelled = binding.key_display or self.app.get_key_display(binding)
                shown.setdefault(spelled, (binding.description, name))
        for key in filter(shown.__contains__, _KEPT):
            shown[key] = shown.pop(key)
        while sum(cell_len(key + label) + 3 for key, (label, _) in shown.items()) > self.size.width:
            del shown[([key for key in shown if key not in _KEPT] or list(shown)[:1])[-1]]
        return self.join(
            [
                (
                    Text.assemble(" ", (key, self.look("current")), f" {label} "),
                    partial(self.app.simulate_key, name),
                )
                for key, (label, name) in shown.items()
            ]
        )


class NameBar(Bar):
    """Names in a row. It slides to keep the current one in view."""

    def __init__(self, choose: Callable[[int], object], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.choose = choose
        self.names: Sequence[str] = ()
        self.dimmed: Sequence[int] = ()
        self.current = 0

    def show(self, names: Sequence[str], current: int, dimmed: Sequence[int] = ()) -> None:
        self.names, self.current, self.dimmed = names, current, dimmed
        self.refresh()

    def _part(self, label: str, index: int, look: str) -> tuple[Text, Callable[[], object]]:
        return Text.assemble((label, self.look(look) if look else "")), lambda: self.choose(index)

    def render(self) -> Text:
        labels = [f" {safe(name)} " for name in self.names]
        first, last = 0, len(labels)

        def width() -> int:
            return sum(map(cell_len, labels[first:last])) + (first > 0) + (last < len(labels))

        while width() > self.size.width and last - first > 1:
            if last - 1 > self.current + 1 or first == self.current:
                last -= 1
            else:
                first += 1
        parts = [self._part("‹", first - 1, "muted")] if first else []
        for i in range(first, last):
            look = "current" if i == self.current else "muted" if i in self.dimmed else ""
            parts.append(self._part(labels[i], i, look))
        return self.join(parts + ([self._part("›", last, "muted")] if last < len(labels) else []))
