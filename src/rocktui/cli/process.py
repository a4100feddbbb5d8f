"""The program as a process: a quick start, signals, and output that cannot be written."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import NoReturn, cast


def _stop(number: int, frame: object) -> NoReturn:
    """Unwind rather than die, so that a save under way removes its scratch file."""
    # A library that is loading may turn this into an error of its own, which is no news.
    sys.excepthook = lambda *_: None
    sys.unraisablehook = lambda _: None
    raise SystemExit(128 + number)


def supervise(execute: Callable[[], int]) -> NoReturn:
    for name in ("SIGINT", "SIGHUP", "SIGTERM"):
        # Under nohup the signal is ignored, and must stay so.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), _stop)
    # Our matrices are small, so a pool of BLAS threads costs more to start than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    # plotext spends most of its import, 0.15 s, in typesetting an interactive manual.
    sys.modules.setdefault("plotext._doc.doc", cast(ModuleType, SimpleNamespace(docs=None)))
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    try:
        status = execute()
        sys.stdout.flush()
    except OSError as error:
        # Files have their own messages, so this is a closed pipe, a lost terminal or a full disk.
        status = 1
        if not isinstance(error, BrokenPipeError):
            with suppress(OSError):
                print(f"rocktui: {error}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()
    sys.exit(status)
