"""Spares the command line some work that libraries do as they load, and that it never uses.

Only the `rocktui` program does this; a Python session that imports rocktui is left alone.
"""

import gc
import os
import sys
from functools import partial
from importlib import import_module
from types import ModuleType


def prepare() -> None:
    # Our matrices are small, so a pool of BLAS threads costs more to start than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage.
    gc.set_threshold(100_000)
    # plotext typesets its interactive manual on import, which takes most of its 0.2 s.
    manual = ModuleType("plotext._doc.doc")
    vars(manual)["docs"] = None
    sys.modules.setdefault(manual.__name__, manual)


def _attribute(module: str, name: str) -> object:
    return getattr(import_module(module), name)


def defer_numpy_extras() -> None:
    """SciPy touches every attribute of NumPy, which loads a Fortran wrapper and unittest (0.1 s).

    These stand-ins load the real modules at their first use.
    """
    import numpy

    for name in ("f2py", "testing", "ma", "polynomial"):
        stand_in = ModuleType(f"numpy.{name}")
        vars(stand_in)["__getattr__"] = partial(_attribute, stand_in.__name__)
        vars(numpy).setdefault(name, stand_in)
