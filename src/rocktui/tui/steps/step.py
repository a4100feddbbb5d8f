"""What the four steps have in common."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.containers import Container

from rocktui.engine.errors import InputError
from rocktui.report.tables import cell
from rocktui.report.text import safe, shorten

if TYPE_CHECKING:
    from rocktui.tui.workbench import Workbench


class Step(Container):
    """Shows the session and edits it. It keeps no choice of its own, so it cannot go stale."""

    OPTIONS: tuple[str, ...] = ()
    """The options that are set here, where they are not the Analysis step's."""
    help = ""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self.bench = bench

    async def sync(self) -> None:
        """Show the session as it is now."""

    def outdate(self) -> None:
        """The file is being read again."""

    def leave(self) -> None:
        """Another step is coming to the front."""

    def settle(self, error: InputError) -> bool:
        """Ask for the option that settles an error, if this step can."""
        return False

    def offer_to_reverse(self, otherwise: str) -> Text:
        """A direction is never changed unasked, but an area below chance usually calls for it."""
        opened = self.bench.session.opened
        if not opened.below_chance:
            return Text()
        name = opened.below_chance[0]
        area = cell("auc", opened.areas[name])
        return Text.assemble(
            f"! The area of {shorten(safe(name), 30)} is {area}, below 0.5. ",
            (f"r reverses it, {otherwise}", "bold"),
        )
