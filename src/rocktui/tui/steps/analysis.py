"""Step 3: what to estimate and how to get its errors, and the command that does the same."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from rocktui.engine.availability import default_indices
from rocktui.engine.catalog import INDICES, MODELS, UNCERTAINTIES
from rocktui.engine.errors import InputError
from rocktui.engine.indices import parse
from rocktui.engine.settings import Settings
from rocktui.report.contents import description
from rocktui.report.labels import index_title
from rocktui.report.text import safe
from rocktui.tui.steps.fitting import FittingStep
from rocktui.tui.steps.step import Step
from rocktui.tui.widgets.dialogs import Prompt
from rocktui.tui.widgets.form import Form
from rocktui.tui.widgets.menu import CHECK, RADIO, Item, Menu
from rocktui.tui.widgets.prose import Prose

_ELSEWHERE = ("indices", "uncertainty", *FittingStep.OPTIONS)
# Only the first few options are in view in a small window.
_RANKS = dict.fromkeys(["unverified", "horizons", "level", "mrmc", "fixed"], -1)
_RANKS |= dict.fromkeys(["replicates", "seed"], 1)


class Summary(Prose):
    def hint(self) -> str:
        return "y copies this summary; from the other panels it copies the command alone."


class AnalysisStep(Step):
    help = (
        "Choose the indices and their limits before you see the results: trying several and "
        "keeping the best voids the tests. The command in the summary gives the same numbers from "
        "a shell, and y copies it."
    )

    def compose(self) -> ComposeResult:
        self.uncertainty = Menu("Uncertainty", radio=True, id="methods")
        self.indices = Menu("Indices", id="indices")
        self.form = Form("Options", self.bench.session.settings, self.bench.edit, ())
        self.form.labels = {"mrmc": "MRMC"}
        self.summary = Summary("Summary")
        self.upper = Horizontal(self.uncertainty, self.indices, id="upper")
        yield self.upper
        yield Horizontal(self.form, self.summary, id="lower")

    async def sync(self) -> None:
        session = self.bench.session
        self.upper.display = session.opened.study is not None
        if self.upper.display:
            self.uncertainty.show(self._methods())
            self.indices.show(self._indices())
        names = [each.name for each in Settings.declared() if each.name not in _ELSEWHERE]
        self.form.names = sorted(
            filter(session.relevant, names), key=lambda name: _RANKS.get(name, 0)
        )
        self.form.reasons = session.reasons
        if study := session.opened.study:
            self.form.choices = {"standalone": study.readers}
        self.form.update(session.settings)
        self.summary.show(self._summary())

    def _methods(self) -> Iterator[Item]:
        session = self.bench.session
        auto = ("Automatic", "The soundest method for each index in this design; see the summary.")
        for name, (title, help, *_) in ({"auto": auto} | UNCERTAINTIES).items():
            yield Item(
                title,
                help=help,
                reason=session.reasons["uncertainty"][name],
                mark=RADIO[name == session.settings.uncertainty],
                act=partial(self.bench.choose, uncertainty=name),
            )

    def _chosen(self) -> dict[str, list[str]]:
        """The arguments of each chosen index, once for each time that it is asked for."""
        session = self.bench.session
        assert session.opened.study
        chosen: dict[str, list[str]] = {}
        settings = session.settings
        for text in settings.indices or default_indices(session.opened.study, settings):
            name, _, arguments = text.partition(":")
            chosen.setdefault(name.strip().lower(), []).append(arguments)
        return chosen

    def _indices(self) -> Iterator[Item]:
        session, chosen = self.bench.session, self._chosen()
        for name, entry in INDICES.items():
            if name in chosen or session.relevant("indices", name):
                edit = partial(self._ask, name) if entry.arguments else None
                yield Item(
                    entry.title,
                    "; ".join(chosen.get(name, [entry.example])),
                    entry.help + (f" → edits {entry.arguments}." if edit else ""),
                    session.reasons["indices"][name],
                    CHECK[name in chosen],
                    partial(self._set, name, [])
                    if name in chosen
                    else edit or partial(self._set, name, [""]),
                    step=edit,
                    reset=partial(self._set, name, []),
                    assumed=name not in chosen,
                )

    def _set(self, name: str, arguments: list[str]) -> None:
        session = self.bench.session
        study = session.opened.study
        assert study
        texts = tuple(
            parse(f"{each}:{given}".rstrip(":"), study).text
            for each, several in (self._chosen() | {name: arguments}).items()
            for given in several
        )
        if not texts:
            self.notify("At least one index is needed. Choose another first.")
        self.bench.choose(
            indices=() if texts == default_indices(study, session.settings) else texts
        )

    def _ask(self, name: str, by: int = 0) -> None:
        entry = INDICES[name]

        def accept(text: str) -> None:
            self._set(name, [part.strip() for part in text.split(";") if part.strip()])

        now = "; ".join(self._chosen().get(name, [entry.example]))
        help = f"{entry.help} Separate several with semicolons."
        self.app.push_screen(Prompt(f"{entry.title} ({entry.arguments})", now, accept, help))

    def _summary(self) -> Text:
        session = self.bench.session
        lines = [Text(safe(self.copied()), "bold")]
        lines += [Text(f"! {safe(each)}", "italic") for each in session.set_aside]
        if summary := session.opened.summary:
            model = MODELS[session.settings.model].title
            lines.append(Text(safe(f"{description(summary)} {model} model.")))
            lines += [
                Text(safe(f"{index_title(index)}: {UNCERTAINTIES[method].title}"))
                for index, method in session.methods.items()
            ]
        return Text("\n").join(lines)

    def copied(self) -> str:
        return self.bench.session.command()

    def settle(self, error: InputError) -> bool:
        if mine := error.option in (self.form.names or ()):
            self.form.edit(error.option, str(error))
        return mine
