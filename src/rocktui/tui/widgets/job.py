"""Slow work off the UI thread, with a line of progress and a way to cancel."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar

from rich.text import Text
from textual.widget import Widget

from rocktui.engine.errors import InputError
from rocktui.report.text import safe

T = TypeVar("T")

FINISHING = "finishing"
"""The name of a thread that outlives the app."""
_SECONDS_BETWEEN_REPORTS = 0.1
_BAR = 20


class _Cancelled(BaseException):
    """Raised in the worker by its progress callback; no `except Exception` may swallow it."""


def _as_input_error(error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, MemoryError):
        return InputError("There is not enough memory for this.", "Select less of the study.")
    return InputError(
        f"rocktui failed unexpectedly ({type(error).__name__}: {error}).",
        "Your data and choices are untouched. Please report this.",
    )


class Job(Widget):
    """Runs one piece of work at a time; starting another cancels the first.

    Mount it where its progress should show. It takes no room when idle, and on a `Page` Esc
    cancels it.
    """

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.display = False
        self._ticket: object | None = None
        self._cancelled: Callable[[], object] | None = None
        self._title, self._done, self._finish = "", 0.0, False

    @property
    def running(self) -> bool:
        return self._ticket is not None

    def start(
        self,
        title: str,
        work: Callable[[Callable[[str, float], None]], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object] | None = None,
        *,
        cancelled: Callable[[], object] | None = None,
        finish: bool = False,
    ) -> None:
        """Call `work(progress)` in a thread, then `done` or `failed` on the UI thread.

        The outcome of cancelled work is never delivered. Work that must `finish`, as a save must,
        cannot be cancelled, and quitting waits for it.
        """
        ticket = self._ticket = object()
        self._title, self._done, self._cancelled = title, 0.0, cancelled
        app, reported, self._finish = self.app, time.monotonic(), finish
        self.display = True
        self.refresh()

        def deliver(callback: Callable[[Any], object], value: Any) -> object:
            if self._ticket is not ticket:
                return None
            self._ticket, self.display = None, False
            return callback(value)

        def show(stage: str, fraction: float) -> None:
            if self._ticket is ticket:
                self._title, self._done = stage[:1].upper() + stage[1:] or title, fraction
                self.refresh()

        def post(*call: Any) -> None:
            try:
                app.call_later(*call)
            except RuntimeError:  # The app has gone, and its event loop with it.
                raise _Cancelled from None

        def progress(stage: str, fraction: float) -> None:
            nonlocal reported
            if self._ticket is not ticket:
                raise _Cancelled
            if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                post(show, stage, fraction)

        def outcome() -> tuple[Callable[[Any], object], Any]:
            try:
                return done, work(progress)
            except Exception as error:
                return failed or self._complain, _as_input_error(error)

        def run() -> None:
            with suppress(_Cancelled, OSError):
                callback, value = outcome()
                if finish and isinstance(value, InputError) and not app.is_running:
                    print(f"rocktui: {safe(str(value))}", file=sys.__stderr__)
                post(deliver, callback, value)

        Thread(target=run, name=FINISHING if finish else None, daemon=not finish).start()

    def cancel(self) -> bool:
        """Stop the work, and say whether there was any."""
        if not self.running or self._finish:
            return False
        self._ticket, self.display = None, False
        if self._cancelled:
            self._cancelled()
        return True

    def _complain(self, error: InputError) -> None:
        self.notify(safe(str(error)), severity="error", timeout=10, markup=False)

    def on_unmount(self) -> None:
        self._ticket = None

    def render(self) -> Text:
        filled = round(_BAR * min(max(self._done, 0), 1))
        bar = f" {'█' * filled}{'░' * (_BAR - filled)} {self._done:.0%}" if self._done else "…"
        line = f" {safe(self._title)}{bar}" + "   Esc cancels" * (not self._finish)
        return Text(line, no_wrap=True, overflow="ellipsis")
