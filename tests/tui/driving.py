"""Drives the app as a terminal does: keys are sent without waiting for the ones before them."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.keys import key_to_character

from rocktui.engine.reading import Reading
from rocktui.engine.settings import Settings
from rocktui.tui.app import Rocktui
from rocktui.tui.widgets.job import Job

_NAMES = {
    " ": "space",
    "[": "left_square_bracket",
    "]": "right_square_bracket",
    "?": "question_mark",
    "/": "slash",
    "=": "equals_sign",
    ":": "colon",
}


def screen_text(app):
    return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def session(self):
        return self.app.bench.session

    @property
    def step(self):
        return self.app.bench.steps[self.app.bench.step]

    def send(self, *keys):
        for key in keys:
            character = key if len(key) == 1 else key_to_character(key)
            self.app.post_message(events.Key(_NAMES.get(key, key), character))

    def _busy(self):
        jobs = (job for screen in self.app.screen_stack for job in screen.query(Job))
        waiting = self.app.bench.reading_file or self.app._held or self.app.screen._painter
        return waiting or any(job.running for job in jobs)

    async def caught_up(self):
        """Wait until every key sent so far has been acted on, but not for work that it began."""
        done = asyncio.Event()
        if self.app.call_later(done.set):
            async with asyncio.timeout(120):
                await done.wait()

    async def settle(self):
        async with asyncio.timeout(120):
            calm = 0
            while calm < 2:
                await self.caught_up()
                await self.pilot.pause(0.01)
                calm = 0 if self._busy() else calm + 1

    async def until(self, holds):
        async with asyncio.timeout(120):
            while not holds():
                await self.pilot.pause(0.02)

    async def press(self, *keys):
        self.send(*keys)
        await self.settle()

    async def answer(self, text):
        """Type into the open dialog, over what it holds, and accept."""
        await self.press(*text, "enter")

    async def tab(self, name):
        await self.press("t")
        await self.answer(name)

    async def edit(self, label, value):
        """Find an item of the focused list, open it and answer."""
        await self.press("/", *label, "enter", "space")
        await self.answer(value)

    @property
    def text(self):
        return screen_text(self.app)

    @property
    def notices(self):
        return " ".join(each.message for each in self.app._notifications)


@asynccontextmanager
async def using(path=None, *ahead, size=(80, 24), reading=None, ascii=False, **settings):
    """The app on a file, with the keys `ahead` typed before the file is read."""
    app = Rocktui(path and str(path), Reading(**reading or {}), Settings(**settings), ascii=ascii)
    async with app.run_test(size=size) as pilot:
        user = User(app, pilot)
        await user.press(*ahead)
        yield user
