"""One curve of a result, as charts and tables need it. Everything is computed on demand."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from rocktui.engine.result import Table

SPACINGS = ("curve", "fpf", "tpf")


@dataclass(frozen=True, eq=False)
class Curve(ABC):
    kind: str
    """`ROC`, `AFROC`, `wAFROC`, `LROC`, `FROC` or `Adjusted ROC`."""
    name: str
    """What tells it from the other curves of its kind, for a legend."""
    treatment: str
    reader: str
    """Empty for a mean over readers."""
    area: float
    """NaN where undefined, as for a FROC curve."""
    fitted: bool
    """Whether a model's curve stands beside the empirical points."""
    width: float
    """Where the x axis ends: 1, or for FROC, whose `fpf` is false marks per image, the most."""
    part: str = field(default="", kw_only=True)
    """The subgroup or horizon that it describes, if not the whole study; `name` includes it."""

    @abstractmethod
    def points(self) -> Table:
        """The empirical operating points from (0, 0) on: `cutoff fpf tpf`. A mean has none."""

    @abstractmethod
    def at_fpf(self, fpf: ArrayLike) -> Table:
        """`fpf tpf lower upper cutoff`: a vertical interval, and the nearest point's cutoff."""

    @abstractmethod
    def at_tpf(self, tpf: ArrayLike) -> Table:
        """As `at_fpf`, but `lower` and `upper` bound the FPF."""

    @abstractmethod
    def trace(self, count: int = 101, spacing: str = "curve") -> Table:
        """`count` points evenly spread along the curve (`fpf tpf`), or as `at_fpf` or `at_tpf`."""
