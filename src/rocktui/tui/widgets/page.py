"""A full screen: its own content above a line of help and the keys.

Copy, export and help ask the focused widget, then its parents, for these optional members:
`copied() -> str` (None if too large), `exports() -> Iterable[Export]`, `hint() -> str` for the
help line, and `explain() -> str` or `help` for the help view. `escape() -> bool` may claim Esc.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from textwrap import wrap
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.containers import Vertical
from textual.widgets import Static

from rocktui.tui import keys
from rocktui.tui.widgets.bars import KeyBar
from rocktui.tui.widgets.dialogs import Picker, Reader
from rocktui.tui.widgets.exports import STILL_SAVING, Export, offer
from rocktui.tui.widgets.frames import Steady
from rocktui.tui.widgets.job import Job
from rocktui.tui.widgets.menu import RADIO, Item
from rocktui.tui.widgets.prose import prose

_KEY_CELLS = 18
MAX_COPIED = 1_000_000
"""Characters. Terminals drop longer clipboard messages, and a slow link would stall on them."""


class Page(Steady, inherit_bindings=False):
    """Subclasses give `body`. `job` shows its progress over the help line."""

    BINDINGS = keys.PAGE
    ALLOW_IN_MAXIMIZED_VIEW = "#foot"
    ESCAPE_TO_MINIMIZE = False

    def __init__(self) -> None:
        super().__init__()
        self.job, self._saving = Job(), Job()
        self._hint = Static(id="hint")

    def body(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        yield from self.body()
        yield Vertical(self._hint, self.job, self._saving, KeyBar(), id="foot")

    def members(self, *names: str) -> Iterator[Any]:
        """From the focused widget outwards, the first of these members that each one has."""
        for node in (self.focused or self).ancestors_with_self:
            if found := next(filter(None, (getattr(node, name, None) for name in names)), None):
                yield found

    def on_hinted(self) -> None:
        hint = next(filter(None, (hint() for hint in self.members("hint"))), "")
        if (text := hint if isinstance(hint, Text) else prose(hint)) != self._hint.content:
            self._hint.update(text, layout=False)

    def on_descendant_focus(self) -> None:
        self.on_hinted()

    def watch_focused(self) -> None:
        if self.maximized and self.maximized is not self.focused:
            self.minimize()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        needs = {"copy": "copied", "export": "exports"}
        return action not in needs or any(self.members(needs[action]))

    def action_copy(self) -> None:
        text = next(self.members("copied"))()
        if text is None or len(text) > MAX_COPIED:
            self.notify("That is too much for a clipboard. Press e to save it.")
            return
        self.app.copy_to_clipboard(text)
        lines = len(text.splitlines())
        self.notify(
            f"Copied {lines:,} line{'s' * (lines != 1)}."
            + " If nothing pastes, e saves a file." * any(self.members("exports"))
        )

    def action_export(self) -> None:
        self.export(each for exports in self.members("exports") for each in exports())

    def export(self, exports: Iterable[Export]) -> None:
        offer(self._saving, exports, self.sources())

    def sources(self) -> list[str]:
        """The files that are open."""
        return []

    def action_full_screen(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    def action_focus_panel(self, by: int) -> None:
        self.minimize()
        (self.focus_next if by > 0 else self.focus_previous)()

    async def action_back(self) -> None:
        if any(job.cancel() for job in self.query(Job)):
            return
        if any(escape() for escape in self.members("escape")):
            return
        if self.maximized:
            self.minimize()
        else:
            await self.leave()

    async def leave(self) -> None:
        """Esc had nothing to cancel."""
        if self._saving.running:
            self.notify(STILL_SAVING)
        elif len(self.app.screen_stack) > 1 and self.is_active:
            self.dismiss()

    def _actions(self) -> list[tuple[str, ActiveBinding]]:
        """Each action that applies now, once, with all its keys spelled out."""
        found: dict[tuple[str, str], list[ActiveBinding]] = {}
        for active in self.active_bindings.values():
            if active.binding.tooltip or active.binding.show:
                found.setdefault(
                    (active.binding.action.removeprefix("app."), active.binding.description), []
                ).append(active)
        return [
            (" ".join(keys.spelled(each.binding.key) for each in same), same[0])
            for same in found.values()
        ]

    def action_help(self) -> None:
        about = [each() if callable(each) else each for each in self.members("explain", "help")]
        text = prose("".join(f"{each}\n\n" for each in about if each))
        room = max(min(self.size.width, 74) - 6 - _KEY_CELLS, 8)
        for spelled, active in self._actions():
            lines = wrap(active.binding.tooltip or active.binding.description, room)
            text.append(f"{spelled:{_KEY_CELLS - 1}} ", "bold")
            text.append(("\n" + " " * _KEY_CELLS).join(lines) + "\n")
        text.rstrip()
        self.app.push_screen(Reader("Help", text))

    def commands(self) -> list[Item]:
        """What the palette offers."""
        return [
            Item(
                active.binding.description[:1].upper() + active.binding.description[1:],
                spelled,
                active.binding.tooltip,
                act=partial(self.app.run_action, active.binding.action, active.node),
                assumed=True,
            )
            for spelled, active in self._actions()
            if active.binding.action.partition("(")[0] not in ("move", "page", "end", "palette")
        ]

    def action_palette(self) -> None:
        self.app.push_screen(Picker("Commands", self.commands()))

    def action_glossary(self) -> None:
        from rocktui.tui.glossary import GLOSSARY

        def show(term: str) -> None:
            self.app.push_screen(Reader(term, GLOSSARY[term]))

        items = [Item(term, help=text, act=partial(show, term)) for term, text in GLOSSARY.items()]
        self.app.push_screen(Picker("Glossary", items))

    def action_about(self) -> None:
        from rocktui.tui.about import about

        self.app.push_screen(Reader("About", about(next(self.members("methods"), ()))))

    def action_theme(self) -> None:
        app = self.app
        names = sorted(app.available_themes, key=lambda name: name.split("-")[0] != "textual")
        items = [
            Item(
                name,
                "16 colours"
                if (theme := app.available_themes[name]).ansi
                else "dark"
                if theme.dark
                else "light",
                mark=RADIO[name == app.theme],
                act=partial(setattr, app, "theme", name),
                assumed=True,
            )
            for name in names
        ]
        app.push_screen(Picker("Theme", items, names.index(app.theme)))
