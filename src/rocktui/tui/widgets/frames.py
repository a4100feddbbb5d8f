"""One frame for one key.

Textual paints after each round of layout, and a change of tab or a new dialog takes three to six
rounds, a tick of its clock apart. The frames between are never meant to be seen, yet they cost most
of the time and cross the link. Textual has no public way to hold them back, so this is the one
module that overrides its private methods.
"""

import asyncio
import time
from typing import TYPE_CHECKING

from textual.geometry import Size
from textual.screen import Screen

if TYPE_CHECKING:
    from textual._compositor import CompositorMap

_MOST_SECONDS = 0.1
"""After this long a frame is painted anyway, so that a held key still shows its effect."""
_CALM_TURNS = 3


class Steady(Screen[None], inherit_bindings=False):
    """Paints when its widgets have dealt with all their messages and the layout is final."""

    _painter: asyncio.Task[None] | None = None
    _laid_out: "CompositorMap | None" = None

    def _refresh_layout(self, size: Size | None = None, scroll: bool = False) -> None:
        """Compare with the last layout, so that every widget shown or resized since hears of it.

        Textual compares with a map that it may rebuild whenever a widget is asked its size.
        """
        if self._laid_out is not None:
            self._compositor._full_map = self._laid_out
        super()._refresh_layout(size)
        self._laid_out = self._compositor._full_map

    def _compositor_refresh(self) -> None:
        if not self.is_active:
            super()._compositor_refresh()
            return
        # The compositor keeps the dirty regions until they are painted.
        self._compositor.update_widgets(self._dirty_widgets)
        self._dirty_widgets.clear()
        if self._painter is None:
            self._painter = asyncio.create_task(self._paint())

    async def _paint(self) -> None:
        try:
            await self._come_to_rest()
            self._painter = None
            if self.is_active:
                self._compositor.update_widgets(self._dirty_widgets)
                super()._compositor_refresh()
        except Exception as error:
            self.app._handle_exception(error)

    async def _come_to_rest(self) -> None:
        app, calm, deadline = self.app, 0, time.monotonic() + _MOST_SECONDS
        while self.is_active and (app._batch_count or time.monotonic() < deadline):
            await asyncio.sleep(0)
            busy = app._batch_count or any(each.message_queue_size for each in app._registry)
            calm = 0 if busy else calm + 1
            if calm == _CALM_TURNS:
                needs = (self._layout_required, self._scroll_required, self._repaint_required)
                if not (any(needs) or self._dirty_widgets):
                    return
                calm = 0
                self._on_timer_update()
        self._layout_required = True  # Time is up, and what is painted must be laid out.
        self._on_timer_update()
