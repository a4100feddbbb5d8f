"""The one exception for bad input or options."""

from collections.abc import Iterable
from itertools import islice


class InputError(ValueError):
    """What is wrong, where, and what to do about it.

    `option` is the keyword of the option that settles the matter, so that a screen can offer it.
    """

    def __init__(
        self, problem: str, remedy: str = "", *, place: str = "", option: str = ""
    ) -> None:
        super().__init__(problem)
        self.problem, self.remedy, self.place, self.option = problem, remedy, place, option

    def __str__(self) -> str:
        return f"{self.place}{': ' if self.place else ''}{self.problem} {self.remedy}".strip()


def listing(names: Iterable[object], most: int = 8) -> str:
    """Names for a message, quoted so that control characters show, and cut to a readable length."""
    first = [repr(str(name)[:60]) for name in islice(names, most + 1)]
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")
