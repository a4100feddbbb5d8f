"""Choosing a path: type it, complete it with Tab, or walk the folders with the arrows."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import islice

from rocktui.tui import keys
from rocktui.tui.widgets.dialogs import Picker
from rocktui.tui.widgets.menu import Item

MAX_LISTED = 5000


def _entries(folder: str, start: str) -> list[str]:
    """The names in a folder that hold `start`: those that begin so first, folders before files."""
    names, wanted = [], start.casefold()
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder) or ".") as found:
        shown = (each for each in found if start.startswith(".") or each.name[0] != ".")
        for each in islice((each for each in shown if wanted in each.name.casefold()), MAX_LISTED):
            names.append(each.name + ("/" if os.path.isdir(each) else ""))
    return sorted(
        names,
        key=lambda name: (
            name.rstrip("/") != start,
            not name.casefold().startswith(wanted),
            not name.endswith("/"),
            name.casefold(),
        ),
    )


class Browser(Picker):
    """Opens a file. `extras` are offered first, until a folder is named."""

    BINDINGS = keys.PATH

    def __init__(self, chosen: Callable[[str], object], extras: Iterable[Item] = ()) -> None:
        super().__init__("Open a file", extras)
        self.chosen = chosen
        self.field.placeholder = "Type a path, or choose below"
        self.names: list[str] = []

    def _split(self) -> tuple[str, str]:
        folder, slash, start = self.field.value.rpartition("/")
        return folder + slash, start

    def matches(self) -> list[Item]:
        folder, start = self._split()
        self.names = _entries(folder, start)
        names = self.names if start else [*self.names, "../"]
        files = [
            Item(name, act=partial(self.chosen, os.path.expanduser(folder + name)))
            for name in names
        ]
        return files if folder else files + super().matches()

    def _type(self, text: str) -> None:
        self.field.value = text
        self.field.cursor_position = len(text)

    def action_complete(self) -> None:
        folder, start = self._split()
        names = [name for name in self.names if name.startswith(start)]
        common = os.path.commonprefix(names)  # noqa: RUF071
        if len(common) > len(start) and not self.menu.cursor:
            self._type(folder + common)
        elif self.menu.item.label in [*self.names, "../"]:
            self._type(folder + self.menu.item.label)

    def action_accept(self) -> None:
        if self.menu.item.label.endswith("/"):
            folder = os.path.normpath(self._split()[0] + self.menu.item.label)
            self._type("" if folder == "." else folder.rstrip("/") + "/")
        elif self.menu.items:
            super().action_accept()
        else:
            self.say("There is no such file.", error=True)
