"""The choices about what is shown and saved. Nothing here imports NumPy."""

from dataclasses import dataclass

from rocktui.engine.options import Options, option

TABLE_FORMATS = ("csv", "tsv", "xlsx", "json", "md", "txt", "html")
CHART_FORMATS = ("png", "jpg", "jpeg", "svg", "pdf")
MAX_POINTS = 100_000


@dataclass(frozen=True)
class Drawing(Options):
    """How curves are drawn and tabulated."""

    bands: str = option(
        "none",
        str,
        "Confidence bands: on TPF at each FPF, or on FPF at each TPF.",
        choices=["none", "vertical", "horizontal"],
    )
    points: int = option(101, int, "Rows per curve in the tables of fitted points.", "N")
    spacing: str = option(
        "curve",
        str,
        "Fitted points lie evenly along the curve, or in FPF or TPF and with intervals.",
        choices=["curve", "fpf", "tpf"],
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("points", 2 <= self.points <= MAX_POINTS, f"Give 2 to {MAX_POINTS:,}.")
