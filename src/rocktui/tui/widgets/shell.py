"""The app that pages run in: the stylesheet, keys in their order, and the terminal's limits."""

import os
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widgets import Input

from rocktui.tui import keys

_LIKENESSES = {
    "-": "─╌┄−–—▔▁",
    "=": "═━",
    "|": "║│┃▏▕▎▊",
    "+": "╔╗╚╝╭╮╰╯┌┐└┘├┤┬┴┼┏┓┗┛",
    "*": "•●",
    "#": "█▉▇▆▅▄▃▂▌▐▀▋▍",
    ".": "░…·",
    "<": "‹←≤",
    ">": "›→≥▸",
    "^": "↑▲",
    "v": "↓▼▾",
    "x": "×",
    "'": "‘’",
    '"': "“”",
}


@cache
def _plain(character: str) -> str:
    """An ASCII stand-in of the same width."""
    bare = unicodedata.normalize("NFKD", character)[0]
    like = next((plain for plain, fancy in _LIKENESSES.items() if character in fancy), "?")
    return (bare if bare.isascii() else like) * cell_len(character)


class Ascii(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            each if each.text.isascii() else each._replace(text="".join(map(_plain, each.text)))
            for each in segments
        ]


class Shell(App[None], inherit_bindings=False):
    """Shows `page`. Each key's action has finished before the next key is looked at."""

    CSS_PATH = Path(__file__).parents[1] / "rocktui.tcss"
    TITLE = "rocktui"
    BINDINGS = keys.APP
    ENABLE_COMMAND_PALETTE = False
    NOTIFICATION_TIMEOUT = 4
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-normal"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (20, "-regular"), (36, "-tall")]  # noqa: RUF012

    def __init__(self, page: Screen[Any], *, ascii: bool = False) -> None:
        # Otherwise NO_COLOR would give shades of grey in place of the terminal's own colours.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.page = page
        self.animation_level = "none"
        self._ascii = Ascii(ascii)

    def get_default_screen(self) -> Screen[Any]:
        return self.page

    def on_mount(self) -> None:
        sixteen = self.console.color_system in ("standard", "windows")
        if (sixteen or self.no_color) and self.theme == "textual-dark":
            self.theme = "ansi-dark"

    @property
    def ascii(self) -> bool:
        return self._ascii.enabled

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *([self._ascii] if self.ascii else [])]

    def action_ascii(self) -> None:
        self._ascii.enabled = not self.ascii
        for screen in self.screen_stack:
            for widget in screen.query("*"):
                widget.notify_style_update()
                widget.refresh()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded:
            await super().on_event(event)
        else:
            # An Enter typed before the app has taken over the terminal arrives as a line feed.
            await self.press(events.Key("enter", "\r") if event.key == "ctrl+j" else event)

    async def press(self, event: events.Key) -> None:
        """Act on a key here and now.

        Textual would queue it for the focused widget, which is the wrong one when the key before
        it, still in that queue, is about to move the focus.
        """
        self.app_focus = True
        if self._notifications:
            self.clear_notifications()
        focused = self.focused
        if isinstance(focused, Input) and event.is_printable and event.character:
            focused.replace(event.character, *focused.selection)
        elif event.key in ("ctrl+c", "ctrl+q"):
            self.exit()
        elif (active := self.screen.active_bindings.get(event.key)) and active.enabled:
            await self.run_action(active.binding.action, active.node)
