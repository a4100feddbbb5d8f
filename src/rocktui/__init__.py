"""ROC analysis. The public names load on first use, so that the command line starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rocktui.engine.analysis import analyze as analyze
    from rocktui.engine.analysis import auc as auc
    from rocktui.engine.errors import InputError as InputError
    from rocktui.engine.result import Result as Result
    from rocktui.engine.settings import Settings as Settings
    from rocktui.engine.study import Study as Study
    from rocktui.formats import read as read

__version__ = "0.1.0"

_HOMES = {
    "InputError": "engine.errors",
    "Result": "engine.result",
    "Settings": "engine.settings",
    "Study": "engine.study",
    "analyze": "engine.analysis",
    "auc": "engine.analysis",
    "read": "formats",
}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'rocktui' has no attribute {name!r}")
    return getattr(import_module(f"rocktui.{_HOMES[name]}"), name)
