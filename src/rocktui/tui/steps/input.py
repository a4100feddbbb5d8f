"""Step 1: the file, how it is read, what it holds, and which parts of it to analyse."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Static

from rocktui import formats
from rocktui.engine.errors import InputError
from rocktui.engine.reading import Reading
from rocktui.report.contents import description
from rocktui.report.text import safe
from rocktui.tui import keys
from rocktui.tui.opening import Opened
from rocktui.tui.results.sheets import table_view
from rocktui.tui.steps.columns import Columns
from rocktui.tui.steps.contents import Boxes, matrix
from rocktui.tui.steps.reading import ReadingForm
from rocktui.tui.steps.selection import Selection
from rocktui.tui.steps.step import Step
from rocktui.tui.widgets.exports import STUDIES, Export, in_formats, result_exports
from rocktui.tui.widgets.menu import Item, Menu
from rocktui.tui.widgets.prose import Prose
from rocktui.tui.widgets.tabs import Tabs, focus_within


class InputStep(Step):
    BINDINGS = keys.TABS
    OPTIONS = tuple(each.name for each in Reading.declared())

    def compose(self) -> ComposeResult:
        self.shown: Opened | None = None
        self.headline, self.alert = Static(id="headline"), Static(id="alert")
        self.selection = Selection(self.bench.read_as, self._follow)
        self.form = ReadingForm(self.bench.read_as)
        self.tabs = Tabs(lambda _: self._follow())
        self.notes = Prose("Assumed", help="What was assumed in reading the file.")
        self.welcome = Menu("Open", id="welcome")
        self.data = Horizontal(
            Vertical(self.selection, self.form, id="choices"),
            Vertical(self.tabs, self.notes.add_class("notes")),
        )
        yield from (self.headline, self.alert, self.welcome, self.data)

    async def sync(self) -> None:
        opened, reading = self.bench.session.opened, self.bench.session.reading
        self.selection.take(opened, reading)
        self.form.take(opened, reading)
        if opened is self.shown:
            return
        before, self.shown = self.shown, opened
        self.headline.update(self._headline(opened))
        alert = self._alert(opened)
        self.alert.update(alert)
        self.alert.set_class(opened.error is not None, "error").display = bool(alert)
        self.welcome.display, self.data.display = opened.loaded is None, opened.loaded is not None
        self.selection.display = bool(opened.treatments)
        notes = [note.message for note in opened.source.notes]
        self.notes.show("\n".join(notes))
        self.notes.display = bool(notes)
        if opened.loaded is None:
            self.welcome.show(self._starts())
        new = before is None or before.loaded is not opened.loaded
        kept = [] if new or opened.preview is None else ["Table"]
        if isinstance(table := self.tabs.made.get("Table"), Columns) and kept:
            table.take()
        tabs = self._tabs(opened)
        await self.tabs.fill(tabs, next(iter(tabs), "") if new else "", kept)
        if new:
            focus_within(self.tabs if opened.preview and not opened.usable else self)

    def _starts(self) -> Iterator[Item]:
        kinds = "CSV, Excel, Parquet, ROC-kit (LABROC, ROCKIT, LABMRMC), iMRMC or JAFROC."
        yield Item("Open a file…", help=kinds, act=self.bench.action_open)
        yield Item("Plan a study…", help="Sample size and power.", act=self.bench.action_plan)
        yield Item("Examples, all simulated", heading=True)
        yield from self.bench.examples()

    def _headline(self, opened: Opened) -> Text:
        if opened.summary:
            design = str(opened.summary.tables["design"]["design"][0]).capitalize()
            return Text.assemble((f"{design}: ", "bold"), description(opened.summary))
        if opened.estimates:
            return Text("Estimates with their covariances, for an Obuchowski-Rockette analysis.")
        return Text(
            "ROC analysis: curves, fits, comparisons and reader studies."
            if opened.path is None
            else "No study yet.",
            "bold",
        )

    def _alert(self, opened: Opened) -> Text:
        if error := opened.error:
            place = error.place.removeprefix(opened.path or "").removeprefix(", ")
            said = InputError(error.problem, error.remedy, place=place)
            settled = opened.loaded and error.option in self.OPTIONS
            offer = "Enter settles it here." if settled else "R reads the file again."
            return Text.assemble(safe(said), " ", (offer, "bold"))
        return self.offer_to_reverse("Enter goes on, o opens another file.")

    def _tabs(self, opened: Opened) -> dict[str, Callable[[], Widget]]:
        tabs: dict[str, Callable[[], Widget]] = {}
        if summary := opened.summary:
            tabs["Boxes"] = partial(Boxes, summary)
        if opened.preview:
            tabs["Table"] = partial(Columns, self.form)
        if summary:
            if "pairing" in summary.tables:
                help = "The cases that two treatments share; on the diagonal, a treatment's own."
                tabs["Pairing"] = partial(matrix, summary, "pairing", "first", "second", help)
            if len(opened.readers) > 1:
                help = "The cases that each reader rated under each treatment."
                tabs["Readings"] = partial(matrix, summary, "readings", "reader", "treatment", help)
            for title, name in [("Account", "account"), ("Quartiles", "boxes")]:
                if name in summary.tables:
                    tabs[title] = partial(table_view, summary, name)
        return tabs

    def _follow(self) -> None:
        """The box plots show the treatment or reader under the cursor."""
        if isinstance(boxes := self.tabs.front, Boxes):
            option, name = self.selection.subject
            if len(self.bench.session.opened.readers) > 1:
                boxes.narrow(**{option.removeprefix("only_").removesuffix("s"): name})
            else:
                boxes.reveal(name)

    async def action_turn(self, by: int) -> None:
        await self.tabs.action_turn(by)

    def action_choose(self) -> None:
        self.tabs.action_choose()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("turn", "choose") or len(self.tabs.makers) > 1

    def settle(self, error: InputError) -> bool:
        opened = self.bench.session.opened
        if opened.loaded is None or error.option not in self.OPTIONS:
            return False
        self.form.edit(error.option, error.problem)
        return True

    def exports(self) -> list[Export]:
        opened = self.bench.session.opened
        if not (opened.study and opened.summary):
            return []
        stem = f"{Path(opened.path or '').stem} study"
        saved = in_formats("The study", stem, STUDIES, partial(formats.write, opened.study))
        return saved + result_exports("Description", opened.summary)
