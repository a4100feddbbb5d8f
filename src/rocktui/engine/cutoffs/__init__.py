"""Where to put the cutoff, and what a result then means.

`cutoffs` loads on first use, because `rocktui --help` imports the settings and must not wait.
"""

from typing import TYPE_CHECKING

from rocktui.engine.cutoffs.settings import CutoffSettings

if TYPE_CHECKING:
    from rocktui.engine.cutoffs.report import cutoffs

__all__ = ["CutoffSettings", "cutoffs"]


def __getattr__(name: str) -> object:
    if name != "cutoffs":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rocktui.engine.cutoffs.report import cutoffs

    return cutoffs
