"""The About view: what is running, and what to cite."""

import platform
from collections.abc import Sequence
from importlib.metadata import version

from rocktui import __version__
from rocktui.engine.citations import CITATIONS


def about(methods: Sequence[str]) -> str:
    """With the `methods` of a result, only its sources are listed."""
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ["NumPy", "SciPy", "Textual", "plotext"]
    )
    said = " ".join(methods)
    sources = [source for label, source in CITATIONS.items() if label in said or not methods]
    return "\n".join(
        [
            f"rocktui {__version__}: ROC analysis in the terminal. MIT licence.",
            f"Python {platform.python_version()}, {libraries}",
            "",
            f"In a paper, name the program and its version (rocktui {__version__}) and cite the "
            + ("sources of these results:" if methods else "sources of the methods that you used:"),
            "",
            *sources,
        ]
    )
