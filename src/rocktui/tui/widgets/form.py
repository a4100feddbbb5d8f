"""A form built from the declarations of an `Options` class."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from rocktui.engine.errors import InputError
from rocktui.engine.options import Option, Options
from rocktui.tui.widgets.dialogs import Arranger, Picker, Prompt
from rocktui.tui.widgets.menu import RADIO, Item, Menu

Chosen = TypeVar("Chosen", bound=Options)


def label_of(declared: Option) -> str:
    """The option's name as the command line spells it, so that the one teaches the other."""
    return declared.flag.lstrip("-").replace("-", " ").capitalize()


def _spelled(declared: Option, value: Any) -> str:
    if declared.kind is bool:
        return "yes" if value else "no"
    values = value if declared.repeats else [] if value is None else [value]
    return "; ".join(
        str(each).removesuffix(".0") if declared.kind is float else str(each) for each in values
    )


class Form(Menu, Generic[Chosen]):
    """One row for each option in `names`, or for them all. `changed` gets each valid edit.

    Set any of the attributes and call `update` to show them.
    """

    def __init__(
        self,
        title: str,
        options: Chosen,
        changed: Callable[[Chosen], object],
        names: Sequence[str] | None = None,
        *,
        help: str = "",
        id: str | None = None,
    ) -> None:
        super().__init__(title, help=help, id=id)
        self.options, self.changed, self.names = options, changed, names
        self.reasons: Mapping[str, Mapping[str, str]] = {}
        """By option and value, why it does not apply; the value "" stands for the whole option."""
        self.choices: Mapping[str, Sequence[str]] = {}
        """The values to offer for options that declare none, such as a table's columns."""
        self.assumed: Mapping[str, str] = {}
        """What an option that is not given comes to."""
        self.labels: Mapping[str, str] = {}
        self.details: Mapping[str, str] = {}
        """What to show beside a value where it is offered."""

    def on_mount(self) -> None:
        self.update()

    def update(self, options: Chosen | None = None) -> None:
        self.options = options or self.options
        self.show(self.rows())

    def rows(self) -> Iterable[Item]:
        declared = {each.name: each for each in self.options.declared()}
        return [
            self.row(declared[name]) for name in (declared if self.names is None else self.names)
        ]

    def row(self, declared: Option) -> Item:
        value = getattr(self.options, declared.name)
        unset = value == declared.default
        assumed = self.assumed.get(declared.name, "") if unset else ""
        return Item(
            self.labels.get(declared.name) or label_of(declared),
            assumed or _spelled(declared, value) or "–",
            declared.help,
            self.reasons.get(declared.name, {}).get("", ""),
            act=partial(self.edit, declared.name),
            step=partial(self._step, declared),
            reset=partial(self._try, declared.name, declared.default),
            assumed=unset,
        )

    def set(self, name: str, value: Any) -> None:
        """Change one option. A value that the options refuse raises InputError."""
        options = type(self.options).of(self.options, **{name: value})
        if options != self.options:
            self.update(options)
            self.changed(options)

    def _try(self, name: str, value: Any) -> None:
        try:
            self.set(name, value)
        except InputError as error:
            self.notify(str(error), severity="error", markup=False)

    def _offered(self, declared: Option) -> list[Any]:
        if declared.kind is bool:
            return [False, True]
        values: list[Any] = list(self.choices.get(declared.name) or declared.choices)
        return [None, *values] if values and declared.default is None else values

    def _step(self, declared: Option, by: int) -> None:
        now, reasons = getattr(self.options, declared.name), self.reasons.get(declared.name, {})
        values = [each for each in self._offered(declared) if each == now or not reasons.get(each)]
        if values and not declared.repeats:
            place = values.index(now) + by if now in values else 0
            self._try(declared.name, values[place % len(values)])

    def edit(self, name: str, why: str = "") -> None:
        """Switch the option, or open the dialog that suits it. `why` replaces its help line."""
        declared = next(each for each in self.options.declared() if each.name == name)
        now, values = getattr(self.options, name), self._offered(declared)
        title, help = self.labels.get(name) or label_of(declared), why or declared.help
        if declared.kind is bool:
            self._try(name, not now)
        elif values and declared.repeats:
            names = list(dict.fromkeys([*now, *values]))
            self.app.push_screen(Arranger(title, names, partial(self._try, name), now, help))
        elif values:
            items = [
                Item(
                    "(not given)" if value is None else str(value),
                    self.details.get(value, "") if name in self.choices else "",
                    assumed=True,
                    reason=self.reasons.get(name, {}).get(value, ""),
                    mark=RADIO[value == now],
                    act=partial(self._try, name, value),
                )
                for value in values
            ]
            self.app.push_screen(
                Picker(title, items, values.index(now) if now in values else 0, help)
            )
        else:

            def accept(text: str) -> None:
                several = [part.strip() for part in text.split(";") if part.strip()]
                self.set(name, several if declared.repeats else text or None)

            help += " Separate several with semicolons." if declared.repeats else ""
            title += f" ({declared.metavar})" if len(declared.metavar) > 1 else ""
            self.app.push_screen(Prompt(title, _spelled(declared, now), accept, help))
