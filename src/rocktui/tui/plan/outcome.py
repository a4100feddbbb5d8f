"""The right of the Plan screen: the answer in a sentence, over the chart and the tables."""

from collections.abc import Callable
from functools import partial
from math import isnan

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from rocktui.engine.result import Result
from rocktui.report import labels
from rocktui.report.charts.planning import charts_of
from rocktui.report.command import command_line
from rocktui.report.contents import BULKY
from rocktui.report.tables import cell
from rocktui.tui.widgets.chart import ChartView
from rocktui.tui.widgets.prose import Prose, prose
from rocktui.tui.widgets.table import TableView
from rocktui.tui.widgets.tabs import Tabs


def headline(result: Result) -> str:
    rows = list(result.tables["size"].rows())
    row = rows[0]
    if "test" in row:
        same = [
            each for each in rows if (each["test"], each["index"]) == (row["test"], row["index"])
        ]
        powers = ", ".join(f"{cell('', each['power'], 2)} at {each['cases']:,}" for each in same)
        return f"Power for “{row['test']}”: {powers} cases."
    if len(rows) > 1:
        return "The Size tab gives the cases that each number of readers needs."
    reached = "power" if "power" in row else "width"
    if isnan(row[reached]):
        return "The power is out of reach."
    words = f"{row['cases']:,} cases"
    if not isnan(row["positives"]):
        words += f" ({row['positives']:,} positive, {row['negatives']:,} negative)"
    words += " per curve" * ("total_cases" in row)
    words += f" from {row['patients']:,} patients in all" if "patients" in row else ""
    words = f"{row['readers']:,} readers and {words}" if row["readers"] > 1 else words
    return f"{words} give a {reached} of {row[reached]:.3f}."


def _assumptions(result: Result) -> Prose:
    text = Text()
    for row in result.tables["assumptions"].rows():
        text.append(f"{row['item'].capitalize()}: ", "bold").append(prose(row["assumed"] + "\n"))
    return Prose("Assumptions", text + prose("\n" + " ".join(result.methods)))


class Outcome(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.tabs = Tabs()
        self.result: Result | None = None

    def compose(self) -> ComposeResult:
        self.answer = Prose("Answer", help="The plan in a sentence, and what to know about it.")
        yield self.answer
        yield self.tabs

    def say(self, words: str, *, error: bool = False) -> None:
        """Show words in place of a result, which no longer matches the form."""
        self.result, self.tabs.visible = None, False
        self.answer.set_class(error, "error").show(words)

    async def show(self, result: Result) -> None:
        self.result, self.tabs.visible = result, True
        text = Text.assemble((headline(result), "bold"))
        for note in result.notes:
            text.append("\n! ").append(prose(note.message))
        self.answer.remove_class("error").show(text)

        def table(name: str) -> Widget:
            return TableView().show(name, result.tables[name], result)

        name, chart = next(iter(charts_of(result).items()))
        makers: dict[str, Callable[[], Widget]] = {
            "Chart": lambda: ChartView(f"{labels.heading(name)} against cases", chart())
        }
        for each in result.tables:
            if each not in (*BULKY, "assumptions"):
                makers[each.capitalize()] = partial(table, each)
        makers["Assumptions"] = partial(_assumptions, result)
        makers["Command"] = lambda: Prose("Command", command_line(result))
        await self.tabs.fill(makers)
