"""The screens. Nothing heavy is imported before their first frame."""

import os
import sys
import threading

from rocktui.engine.reading import Reading
from rocktui.engine.settings import Settings


def _free_standard_input() -> None:
    """Textual reads keys from descriptor 0, so the piped study moves to another one."""
    piped = os.fdopen(os.dup(0))
    with open("/dev/tty") as terminal:
        os.dup2(terminal.fileno(), 0)
    sys.stdin = piped


def run(
    path: str | None = None,
    reading: Reading | None = None,
    settings: Settings | None = None,
    *,
    ascii: bool = False,
) -> None:
    """Open the screens on a file, or `-` for standard input, with these starting choices."""
    from rocktui.tui.app import Rocktui
    from rocktui.tui.widgets.job import FINISHING

    if path == "-" and not os.isatty(0):
        _free_standard_input()
    # The Linux console's font has no braille.
    limited = os.environ.get("TERM") == "linux" or "utf" not in sys.stderr.encoding.lower()
    app = Rocktui(path, reading, settings, ascii=ascii or limited)
    app.run()
    if any(thread.name == FINISHING for thread in threading.enumerate()):
        print("rocktui: waiting for a file to be saved.", file=sys.stderr)
    if app.return_code:
        raise SystemExit(app.return_code)
