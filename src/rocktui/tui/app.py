"""The app."""

from collections import deque

from textual import events

from rocktui.engine.reading import Reading
from rocktui.engine.settings import Settings
from rocktui.tui.widgets.shell import Shell
from rocktui.tui.workbench import Workbench

_NEEDS_THE_STUDY = ("enter", "2", "3", "4", "r", "P")


class Rocktui(Shell):
    """Keys typed ahead of a file that is still being read wait for it."""

    def __init__(
        self,
        path: str | None = None,
        reading: Reading | None = None,
        settings: Settings | None = None,
        *,
        ascii: bool = False,
    ) -> None:
        self.bench = Workbench(path, reading or Reading(), settings or Settings(), self._release)
        super().__init__(self.bench, ascii=ascii)
        self._held: deque[events.Key] = deque()

    async def press(self, event: events.Key) -> None:
        busy = self.bench.reading_file and self.screen is self.bench
        if event.key in ("ctrl+c", "ctrl+q") or (busy and event.key in ("escape", "q")):
            self._held.clear()
        elif self._held or (busy and (event.key in _NEEDS_THE_STUDY or not self.bench.steps)):
            self._held.append(event)
            return
        await super().press(event)

    async def _release(self) -> None:
        """One key a turn, so that whatever each has set going comes before the next."""
        opened = self.bench.session.opened
        if opened.path and not opened.loaded:
            # They were meant for the file, and could do anything to the screen that shows instead.
            self._held.clear()
        if self._held and not self.bench.reading_file:
            await super().press(self._held.popleft())
            self.call_later(self._release)
