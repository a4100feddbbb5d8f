"""The list of a chart's switches and series."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from rocktui.report.chart import COLOURS, LINES
from rocktui.tui import keys
from rocktui.tui.widgets.dialogs import Adjuster, Prompt
from rocktui.tui.widgets.menu import CHECK, Item, Menu

if TYPE_CHECKING:
    from rocktui.tui.widgets.chart import ChartView

_SWITCHES = ("grid", "diagonal", "points", "legend")


class Styler(Adjuster):
    BINDINGS = keys.STYLE

    def __init__(self, view: "ChartView") -> None:
        super().__init__("Chart style", Menu())
        self.view = view

    def on_mount(self) -> None:
        self.set_class(self.view.region.center[0] > self.app.size.width * 0.6, "left")
        self.change(None)

    def change(self, series: str | None, **changes: Any) -> None:
        self.view.restyle(series, **changes)
        chart = self.view.styled()
        items = [Item("Title", chart.title or "–", "Stands above the chart.", act=self.retitle)]
        for name in _SWITCHES:
            on = getattr(chart, name)
            switch = partial(self.change, None, **{name: not on})
            items.append(
                Item(name.capitalize(), help=f"Draw the {name}.", mark=CHECK[on], act=switch)
            )
        shown = replace(chart, series=tuple(replace(each, hidden=False) for each in chart.series))
        for each, (settled, _) in zip(chart.series, shown.visible(), strict=True):
            if each.name:
                items.append(
                    Item(
                        each.name,
                        f"{settled.colour}, {each.line}",
                        "Space shows or hides it, ← → set its colour and d its dashes.",
                        mark=CHECK[not each.hidden],
                        act=partial(self.change, each.name, hidden=not each.hidden),
                        step=partial(self.recolour, each.name, settled.colour),
                    )
                )
        self.menu.show(items)

    def retitle(self) -> None:
        title = self.view.styled().title
        self.app.push_screen(Prompt("Title", title, lambda text: self.change(None, title=text)))

    def recolour(self, series: str, colour: str, by: int) -> None:
        colours = list(COLOURS)
        self.change(series, colour=colours[(colours.index(colour) + by) % len(colours)])

    def action_line(self) -> None:
        for each in self.view.styled().series:
            if self.menu.item.step and each.name == self.menu.item.label:
                self.change(each.name, line=LINES[(LINES.index(each.line) + 1) % len(LINES)])

    def action_only(self) -> None:
        series = [each for each in self.view.styled().series if each.name]
        alone = sum(not each.hidden for each in series) <= 1 or not self.menu.item.step
        for each in series:
            hidden = not alone and each.name != self.menu.item.label
            self.view.looks.setdefault(each.name, {})["hidden"] = hidden
        self.change(None)
