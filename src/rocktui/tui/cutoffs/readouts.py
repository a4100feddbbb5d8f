"""The numbers at the present cutoff."""

from rich.text import Text

from rocktui.engine.cutoffs.measures import PROBABILITIES, TITLES
from rocktui.engine.cutoffs.report import CutoffReport
from rocktui.report.tables import UNDEFINED, cell
from rocktui.report.text import pad, safe, shorten
from rocktui.tui.cutoffs.explorer import Explorer
from rocktui.tui.widgets.lines import Lines

_CRITERIA = {
    "youden": "Youden's index",
    "closest": "the closest corner",
    "cost": "cost",
    "sensitivity": "the required sensitivity",
    "specificity": "the required specificity",
}


class Readout(Lines):
    """Rows of a label and figures, in columns."""

    def __init__(self, *, help: str, id: str) -> None:
        super().__init__(" ", help=help, id=id)
        self.heading = ""
        self.rows: list[tuple[str, ...]] = []

    def show(self, title: str, rows: list[tuple[str, ...]]) -> None:
        if title != self.heading:
            self.heading, self.border_title = title, Text(safe(title))
        self.rows = rows
        if len(rows) != self.count:
            self.recount(len(rows))
        self.refresh()

    def line(self, row: int, width: int) -> Text:
        """The label gives way, so that no figure is cut."""
        first, second = (max(len(each[i]) for each in self.rows) for i in (1, 2))
        label, value, rest = self.rows[row]
        room = max(min(width - first - second - 4, 20), 3)
        return Text.assemble(
            f" {pad(shorten(safe(label), room), room)} ",
            (value.rjust(first), self.look("value")),
            f"  {rest.rjust(second)}",
        )

    def copied(self) -> str:
        return "".join("\t".join(map(safe, row)) + "\n" for row in [(self.heading,), *self.rows])


def _figures(explorer: Explorer, name: str, *values: float) -> tuple[str, str]:
    """A value, and its limits if there are any."""
    percent = explorer.settings.percent and name in PROBABILITIES
    value, *limits = (cell(name, each, 1 if percent else 3) for each in values)
    if value == UNDEFINED:
        return value, ""
    return value + "%" * percent, " to ".join(limits)


def measure_rows(explorer: Explorer) -> list[tuple[str, ...]]:
    now = explorer.measured()
    return [
        (title, *_figures(explorer, name, now[name], now[f"{name}_lower"], now[f"{name}_upper"]))
        for name, title in TITLES.items()
    ]


def count_rows(explorer: Explorer) -> list[tuple[str, ...]]:
    """The 2×2 table, and the probability of the condition before and after the test."""
    now, settings = explorer.measured(), explorer.settings
    whole = 100 if settings.percent else 1
    negative, positive = explorer.study.labels
    pretest = _figures(explorer, "ppv", whole * (settings.pretest or explorer.sweep.prevalence))[0]
    after = [
        (now["ppv"], now["ppv_lower"], now["ppv_upper"]),
        (whole - now["npv"], whole - now["npv_upper"], whole - now["npv_lower"]),
    ]
    return [
        ("Truth", "Test +", "Test -"),
        (positive, f"{now['tp']:,}", f"{now['fn']:,}"),
        (negative, f"{now['fp']:,}", f"{now['tn']:,}"),
        ("Pre-test", pretest, "given" if settings.pretest else "in the sample"),
        ("After +", *_figures(explorer, "ppv", *after[0])),
        ("After -", *_figures(explorer, "ppv", *after[1])),
        ("Cost ratio", f"{settings.cost_ratio:g}" if settings.cost_ratio else "–", ""),
    ]


def caveats(explorer: Explorer) -> str:
    """The notes that change what the figures mean, in a few words each."""
    sweep = explorer.sweep
    left_out = explorer.study.truth.size - sweep.category.size
    said = ["! area below 0.5"] * (sweep.auc < 0.5) + ["clustered"] * bool(sweep.cluster_sums)
    return " · ".join(said + [f"{left_out:,} without rating or truth"] * bool(left_out))


def standing(explorer: Explorer, report: CutoffReport | None) -> str:
    """How the present cutoff was come by, and how well it may hold on new cases."""
    here = [choice for choice in explorer.choices if explorer.row in choice.rows]
    if any(not choice.picked for choice in here):
        return "Fixed beforehand." if here[0].name == "fixed" else "The cutoff of a yes/no test."
    if not here:
        return "If you pick a cutoff by looking at these data, expect less of it on new cases."
    names = " and ".join(_CRITERIA[choice.name] for choice in here)
    tied = f" (one of {here[0].rows.size:,} tied)" if here[0].rows.size > 1 else ""
    said = f"Picked from the data: best by {names}{tied}."
    if report is None:
        return said
    row = report.best_row(explorer.curve, here[0].name, explorer.row)
    limits = f"{row['cutoff_lower']:.5g} to {row['cutoff_upper']:.5g}"
    said += f" {100 * explorer.settings.level:g}% CI {limits}"
    if report.settings.replicates != 0:
        sensitivity, specificity = (
            _figures(explorer, name, row[f"{name}_corrected"])[0]
            for name in ("sensitivity", "specificity")
        )
        said += f"; corrected sensitivity {sensitivity}, specificity {specificity}"
    return f"{said}."
