"""The list of the treatments and readers to analyse, with each treatment's direction."""

from collections.abc import Callable
from functools import partial
from math import isnan, nan

from rocktui.engine.reading import Reading
from rocktui.report.tables import cell
from rocktui.tui import keys
from rocktui.tui.opening import Opened, among
from rocktui.tui.widgets.dialogs import Arranger
from rocktui.tui.widgets.menu import CHECK, Item, Menu

_KINDS = {"only_treatments": "treatments", "only_readers": "readers"}


class Selection(Menu):
    BINDINGS = keys.SELECTION

    def __init__(self, changed: Callable[[Reading], object], looked: Callable[[], object]) -> None:
        super().__init__(
            "Analyse",
            help="The ticked treatments and readers are analysed. Beside a treatment stand the "
            "ratings that mean positive, larger or smaller, and its empirical area.",
            id="selection",
        )
        self.changed, self.looked = changed, looked
        self.opened, self.reading = Opened(None, Reading()), Reading()
        self.subjects: list[tuple[str, str]] = []

    def take(self, opened: Opened, reading: Reading) -> None:
        self.opened, self.reading, self.subjects = opened, reading, []
        self._areas = opened.areas if reading == opened.reading else {}
        items = []
        for option, kind in _KINDS.items():
            names, chosen = getattr(opened, kind), self._chosen(option)
            if kind == "readers" and len(names) < 2:
                continue
            count = f"{len(chosen)} of {len(names)}" if len(chosen) < len(names) else len(names)
            items.append(Item(f"{kind.capitalize()}: {count}", heading=True))
            self.subjects.append((option, ""))
            for name in dict.fromkeys([*chosen, *names] if self._reordered(option) else names):
                items.append(self._item(option, name, name in chosen))
                self.subjects.append((option, name))
        self.show(items)

    def _chosen(self, option: str) -> list[str]:
        names = getattr(self.opened, _KINDS[option])
        given = getattr(self.reading, option)
        found = [name for each in given for name in names if among(name, (each,), names)]
        return list(dict.fromkeys(found or names))

    def _reordered(self, option: str) -> bool:
        chosen = self._chosen(option)
        return chosen != [name for name in getattr(self.opened, _KINDS[option]) if name in chosen]

    def _item(self, option: str, name: str, chosen: bool) -> Item:
        item = Item(name, mark=CHECK[chosen], act=partial(self._tick, option, name))
        if option == "only_readers":
            return item._replace(help=f"Reader {name}. Space leaves this reader out or in.")
        if self.opened.marked:
            return item._replace(help=f"{name}: larger ratings of marks mean more suspicious.")
        direction = "smaller" if self.opened.is_smaller(name, self.reading) else "larger"
        area = self._areas.get(name, nan)
        shown = "" if isnan(area) else cell("auc", area)
        return item._replace(
            value=f"{direction} {shown}".strip(),
            help=f"{name}: {direction} ratings mean positive; d reverses that."
            + f" The empirical area is {shown}." * bool(shown),
            step=lambda _: self.action_direction(),
            assumed=not among(
                name, self.reading.smaller + self.reading.larger, self.opened.treatments
            ),
        )

    @property
    def subject(self) -> tuple[str, str]:
        """The option and the name under the cursor."""
        return self.subjects[self.cursor] if self.subjects else ("", "")

    def moved(self) -> None:
        self.looked()
        self.refresh_bindings()

    def _apply(self, reading: Reading) -> None:
        if reading != self.reading:
            self.take(self.opened, reading)
            self.changed(reading)

    def _select(self, option: str, names: list[str]) -> None:
        everything = names == list(getattr(self.opened, _KINDS[option]))
        self._apply(Reading.of(self.reading, **{option: () if everything else names}))

    def _tick(self, option: str, name: str) -> None:
        chosen = self._chosen(option)
        if chosen == [name]:
            self.notify(f"At least one of the {_KINDS[option]} is needed.")
            return
        listed = [each for kind, each in self.subjects if kind == option and each]
        self._select(option, [each for each in listed if (each in chosen) != (each == name)])

    def action_all(self) -> None:
        self._apply(Reading.of(self.reading, **dict.fromkeys(_KINDS)))

    def action_only(self) -> None:
        self._select(self.subject[0], [self.subject[1]])

    def action_order(self) -> None:
        option = self.subject[0]
        names = getattr(self.opened, _KINDS[option])
        help = (
            "Press Space on each in the order wanted. A difference is the first minus the second."
        )
        self.app.push_screen(
            Arranger(_KINDS[option].capitalize(), names, partial(self._select, option), (), help)
        )

    def action_direction(self) -> None:
        self._apply(self.opened.reversed(self.subject[1], self.reading))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "direction":
            return self.subject[0] == "only_treatments" and not self.opened.marked
        return action not in ("all", "only", "order") or len(self.subjects) > 2
