"""The command that gives a result again."""

import re
import shlex
from typing import TYPE_CHECKING

from rocktui.engine.options import Options
from rocktui.report.text import safe

if TYPE_CHECKING:
    from rocktui.engine.result import Result
    from rocktui.engine.study import Source


def _quote(word: str) -> str:
    if safe(word) == word:
        return shlex.quote(word)
    # Control characters must not reach the terminal that shows the command.
    data = word.encode(errors="surrogateescape").decode("latin-1")
    return "$'" + re.sub(r"[^\w ./-]", lambda m: f"\\x{ord(m[0]):02x}", data, flags=re.A) + "'"


def shell_line(words: list[str]) -> str:
    return " ".join(map(_quote, words))


def command_for(command: str, source: "Source | None", settings: Options) -> str:
    """A line for a POSIX shell. A study that came from no file is shown as FILE."""
    words = ["rocktui", *command.split()]
    if source is not None:
        name = source.name or "FILE"
        words += ["--pilot"] if words[1] == "size" else []
        words += [f"./{name}" if name.startswith("-") and name != "-" else name]
        words += source.reading.arguments()
    return shell_line(words + settings.arguments())


def source_of(result: "Result") -> "Source | None":
    return result.study.source if result.study else result.source


def command_line(result: "Result") -> str:
    return command_for(result.command, source_of(result), result.settings)
