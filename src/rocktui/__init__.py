"""ROC analysis. The public names load on first use, so that the command line starts quickly."""

# Until `cli.main` runs, Ctrl+C prints a traceback, so not even `typing` is imported here.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from rocktui.engine.analysis import analyze as analyze
    from rocktui.engine.analysis import auc as auc
    from rocktui.engine.cutoffs import CutoffSettings as CutoffSettings
    from rocktui.engine.cutoffs import cutoffs as cutoffs
    from rocktui.engine.errors import InputError as InputError
    from rocktui.engine.estimates_table import analyze_estimates as analyze_estimates
    from rocktui.engine.model_comparison import compare_models as compare_models
    from rocktui.engine.planning.simulate import simulate as simulate
    from rocktui.engine.planning.size import size as size
    from rocktui.engine.result import Result as Result
    from rocktui.engine.settings import Settings as Settings
    from rocktui.engine.study import Study as Study
    from rocktui.engine.summary import inspect as inspect
    from rocktui.formats import read as read
    from rocktui.formats import write as write
    from rocktui.report.export import plot as plot
    from rocktui.report.export import save as save

__version__ = "0.1.0"

_HOMES = {
    "CutoffSettings": "engine.cutoffs",
    "InputError": "engine.errors",
    "Result": "engine.result",
    "Settings": "engine.settings",
    "Study": "engine.study",
    "analyze": "engine.analysis",
    "analyze_estimates": "engine.estimates_table",
    "auc": "engine.analysis",
    "compare_models": "engine.model_comparison",
    "cutoffs": "engine.cutoffs",
    "inspect": "engine.summary",
    "plot": "report.export",
    "read": "formats",
    "save": "report.export",
    "simulate": "engine.planning.simulate",
    "size": "engine.planning.size",
    "write": "formats",
}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'rocktui' has no attribute {name!r}")
    return getattr(import_module(f"rocktui.{_HOMES[name]}"), name)
