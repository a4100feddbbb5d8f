"""The app."""

from textual import events

from rocktui.engine.reading import Reading
from rocktui.engine.settings import Settings
from rocktui.tui.widgets.shell import Shell
from rocktui.tui.workbench import Workbench

_NEEDS_THE_STUDY = ("enter", "2", "3", "4", "r", "P")
_AT_ONCE = ("escape", "q", "ctrl+c", "ctrl+q")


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
        self._held: list[events.Key] = []

    async def press(self, event: events.Key) -> None:
        if self.bench.reading_file and self.screen is self.bench:
            if event.key in _AT_ONCE:
                self._held.clear()
            elif self._held or event.key in _NEEDS_THE_STUDY or not self.bench.steps:
                self._held.append(event)
                return
        await super().press(event)

    async def _release(self) -> None:
        held, self._held = self._held, []
        # They were meant for a study, and could do anything to the screen that shows instead.
        opened = self.bench.session.opened
        for event in held if opened.loaded or opened.path is None else []:
            await self.press(event)
