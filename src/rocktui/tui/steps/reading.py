"""The form of reading options."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from rocktui.engine.errors import InputError
from rocktui.engine.options import Option
from rocktui.engine.reading import Reading
from rocktui.formats import Preview
from rocktui.tui.opening import SELECTION, Opened
from rocktui.tui.widgets.dialogs import Arranger
from rocktui.tui.widgets.form import Form, label_of
from rocktui.tui.widgets.menu import Item

ROLES = {each.name: each for each in Reading.declared() if each.metavar == "COL"}
_ANY_FILE = ("format", "decimal", "missing_values")


def role_of(declared: Option) -> str:
    """The preview's word for the part that an option gives a column."""
    return declared.name.removesuffix("s") if declared.repeats else declared.name


def _holders(preview: Preview, declared: Option) -> list[str]:
    return [column.name for column in preview.columns if column.role == role_of(declared)]


def assigned(reading: Reading, preview: Preview, column: str, option: str | None) -> Reading:
    """The options with this column in this part, or with None left to be recognised."""
    changes: dict[str, Any] = {}
    for name, declared in ROLES.items():
        now = getattr(reading, name)
        if declared.repeats:
            # To name one more column of ratings is to name those that were assumed as well.
            now = now or (_holders(preview, declared) if name == option else [])
            changes[name] = [each for each in now if each != column] + [column] * (name == option)
        else:
            changes[name] = column if name == option else None if now == column else now
    if changes["truth"] != reading.truth and [column] != _holders(preview, ROLES["truth"]):
        changes["positive"] = None
    return Reading.of(reading, **changes)


class ReadingForm(Form[Reading]):
    """What was assumed or given, and on request every other option."""

    def __init__(self, changed: Callable[[Reading], object]) -> None:
        super().__init__(
            "Reading",
            Reading(),
            changed,
            (),
            help="How the file is read. Dim values were recognised, bold ones are yours, and any "
            "can be changed. Backspace takes yours back.",
            id="reading",
        )
        self.opened = Opened(None, Reading())
        self.everything = False

    def take(self, opened: Opened, reading: Reading) -> None:
        if opened.loaded is not self.opened.loaded:
            self.show([])  # A new file starts at the top.
        self.opened = opened
        loaded, preview, study = opened.loaded, opened.preview, opened.study
        choices: dict[str, Sequence[str]] = {}
        assumed = {}
        if loaded:
            stated = loaded.stated.given().items()
            assumed = {k: "; ".join(v) if isinstance(v, tuple) else str(v) for k, v in stated}
            assumed["format"] = loaded.format_under(reading)
            choices["sheet"] = loaded.sheets
        if loaded and loaded.sheets:
            assumed.setdefault("sheet", "found by content")
        if preview:
            choices |= dict.fromkeys(ROLES, tuple(column.name for column in preview.columns))
            choices["positive"] = preview.classes
            self.details = {
                c.name: ", ".join(c.labels) if 0 < len(c.labels) <= 10 else c.kind
                for c in preview.columns
            }
            assumed |= {name: "; ".join(_holders(preview, each)) for name, each in ROLES.items()}
            assumed["layout"] = preview.layout * (preview.layout != "rows")
            if preview.layout == "grouped":
                assumed["paired"] = "no"
            if preview.words:
                assumed.setdefault("order", "–")
            if study and study.truth_scale == "binary":
                named = study.labels[1] in preview.classes
                assumed["positive"] = study.labels[1] if named else "1" * ("1" in preview.classes)
        self.choices, self.assumed = choices, assumed
        self.update(reading)

    def rows(self) -> Iterable[Item]:
        opened = self.opened
        needed = opened.error.option if opened.error else ""
        tabular = opened.preview is not None or not opened.treatments
        known = {*self.options.given(), needed}
        rest = []
        for declared in Reading.declared():
            if declared.name in SELECTION and declared.name != needed:
                continue
            if declared.name in known or self.assumed.get(declared.name):
                row = self.row(declared)
                yield (
                    row._replace(value="needed")
                    if declared.name == needed and row.value == "–"
                    else row
                )
            elif declared.name != "sheet" and (tabular or declared.name in _ANY_FILE):
                rest.append(declared)
        help = "The other ways to read a file: " + ", ".join(label_of(d).lower() for d in rest)
        yield Item(
            "More options", help=help, mark="▾ " if self.everything else "▸ ", act=self._more
        )
        yield from map(self.row, rest if self.everything else [])

    def _more(self) -> None:
        self.everything = not self.everything
        self.update()

    def set(self, name: str, value: Any) -> None:
        preview = self.opened.preview
        if preview and name in ROLES and isinstance(value, str):
            self.update(assigned(self.options, preview, value, name))
            self.changed(self.options)
        else:
            super().set(name, value)

    def edit(self, name: str, why: str = "") -> None:
        preview = self.opened.preview
        if name in ROLES and ROLES[name].repeats and preview:
            names, now = self.choices[name], _holders(preview, ROLES[name])
            accept = partial(self.set, name)
            self.app.push_screen(
                Arranger(label_of(ROLES[name]), names, accept, now, why or ROLES[name].help)
            )
        elif name == "order" and preview and preview.words:
            help = "Press Space on each word in turn, from the least suspicious to the most."
            given = next(csv.reader([self.options.order or ""], skipinitialspace=True), [])
            now = [word for word in given if word in preview.words]
            self.app.push_screen(Arranger("Order", preview.words, self._order, now, help))
        else:
            super().edit(name, why)

    def _order(self, words: list[str]) -> None:
        preview = self.opened.preview
        if preview and (left := [word for word in preview.words if word not in words]):
            raise InputError(f"{left[0]!r} has no place yet.", "Press Space on each word in turn.")
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(words)
        self.set("order", line.getvalue())
