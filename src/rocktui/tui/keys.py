"""Every action with its keys, its name and its help line.

The footer, the help view, the palette and docs/keys.md all come from here. An action's name is the
`action_` method that runs it.
"""

from dataclasses import replace

from textual.binding import Binding, BindingType
from textual.keys import key_to_character

_SIGNS = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "escape": "esc",
    "plus": "+",
    "minus": "-",
    "slash": "/",
}


def spelled(name: str) -> str:
    """A key as people write it, from Textual's name for it."""
    *held, last = name.split("+")
    character = key_to_character(last) or ""
    if character.isprintable() and character.strip():
        last = character
    return "+".join([*held, _SIGNS.get(last, last)])


def key(keys: str, action: str, name: str, help: str, shown: str = "") -> Binding:
    """`shown` is how the footer spells the keys; without it the action stays out of the footer."""
    return Binding(keys, action, name, bool(shown), shown or None, tooltip=help)


def unlisted(group: list[BindingType]) -> list[BindingType]:
    """The same keys, left out of the footer."""
    return [replace(each, show=False) for each in Binding.make_bindings(group)]


# One action is one line.
# ruff: noqa: E501
# fmt: off
APP: list[BindingType] = [
    key("ctrl+c,ctrl+q", "quit", "quit", "Leave at once, from anywhere."),
]

PAGE: list[BindingType] = [
    key("y", "copy", "copy", "Copy the focused table, chart or command as text.", "y"),
    key("e", "export", "export", "Save the focused table or chart, the results or the study.", "e"),
    key("f", "full_screen", "full screen", "Give the focused panel the whole window, or take it back."),
    key("escape", "back", "back", "Cancel the work under way, or go back."),
    key("tab", "focus_panel(1)", "next panel", "Move to the next panel."),
    key("shift+tab", "focus_panel(-1)", "previous panel", "Move to the previous panel."),
    key("ctrl+p,colon", "palette", "palette", "Find any action by its name."),
    key("ctrl+g", "glossary", "glossary", "Look up a term."),
    key("ctrl+t", "theme", "theme", "Choose a light, a dark or a 16-colour theme."),
    key("ctrl+y", "app.ascii", "ASCII", "Draw with plain ASCII, for terminals without braille, or stop."),
    key("A", "about", "about", "Show the versions in use and what to cite."),
    key("question_mark,f1", "help", "help", "Explain the focused item and list its keys.", "?"),
    key("q", "app.quit", "quit", "Leave rocktui.", "q"),
]

STEPS: list[BindingType] = [
    key("enter", "forward", "next", "Go on to the next step.", "enter"),
    key("1", "step(0)", "Input", "Go to the data."),
    key("2", "step(1)", "Fitting", "Go to the choice of model."),
    key("3", "step(2)", "Analysis", "Go to the choice of indices and errors."),
    key("4", "step(3)", "Results", "Go to the results, and compute them if need be."),
    key("r", "reverse", "reverse", "Reverse the direction of a treatment whose area is below 0.5.", "r"),
    key("o", "open", "open", "Open a file or an example.", "o"),
    key("R,f5", "reload", "reload", "Read the file again, keeping the choices."),
    key("P", "plan", "plan", "Plan a study: sample size and power."),
]

LINES: list[BindingType] = [
    key("up,k", "move(-1)", "up", "Move up a row."),
    key("down,j", "move(1)", "down", "Move down a row."),
    key("pageup", "page(-1)", "page up", "Move up a page."),
    key("pagedown", "page(1)", "page down", "Move down a page."),
    key("g,home", "end(-1)", "top", "Move to the first row."),
    key("G,end", "end(1)", "bottom", "Move to the last row."),
]

MENU: list[BindingType] = [
    key("space", "act", "change", "Switch, choose or edit the item.", "space"),
    key("left,h", "step(-1)", "previous value", "Take the item's previous value."),
    key("right,l", "step(1)", "next value", "Take the item's next value."),
    key("backspace,delete", "reset", "default", "Put the item back to its default."),
    key("slash", "find", "find", "Jump to an item by its name."),
]

GRID: list[BindingType] = [
    key("left,h", "column(-1)", "left", "Move left a column."),
    key("right,l", "column(1)", "right", "Move right a column."),
]

TABLE: list[BindingType] = [
    key("slash", "filter", "filter", "Keep the rows whose names hold some text.", "/"),
]

CHART: list[BindingType] = [
    key("z,plus", "zoom(0.5)", "zoom", "Zoom in, about the cursor if there is one.", "z"),
    key("Z,minus", "zoom(2)", "zoom out", "Zoom out."),
    key("H,shift+left", "pan(-1, 0)", "pan left", "Pan left."),
    key("L,shift+right", "pan(1, 0)", "pan right", "Pan right."),
    key("K,shift+up", "pan(0, 1)", "pan up", "Pan up."),
    key("J,shift+down", "pan(0, -1)", "pan down", "Pan down."),
    key("0", "whole", "whole chart", "Undo zoom and pan."),
    key("s", "style", "style", "Show or hide curves; set the title, colours, lines, grid and diagonal.", "s"),
]

GALLERY: list[BindingType] = [
    key("right,l", "along(1)", "move", "Move the cursor up the curve.", "←→"),
    key("left,h", "along(-1)", "move back", "Move the cursor down the curve."),
    key("pageup", "along(10)", "leap", "Move the cursor ten steps up the curve."),
    key("pagedown", "along(-10)", "leap back", "Move the cursor ten steps down the curve."),
    key("down,j", "curve(1)", "curve", "Put the cursor on the next curve.", "↑↓"),
    key("up,k", "curve(-1)", "previous curve", "Put the cursor on the previous curve."),
    key("equals_sign", "place", "place cursor", "Put the cursor at an FPF or TPF that you type."),
    key("v", "bar", "error bar", "Turn the error bar: TPF at an FPF, or FPF at a TPF."),
    key("b", "bands", "bands", "Show vertical confidence bands, horizontal ones, or none.", "b"),
    key("c", "choose", "charts", "Choose another chart: one reader's curves, another kind or index.", "c"),
]

TABS: list[BindingType] = [
    key("right_square_bracket", "turn(1)", "tab", "Show the next tab.", "[ ]"),
    key("left_square_bracket", "turn(-1)", "previous tab", "Show the previous tab."),
    key("t", "choose", "find tab", "Choose a tab from the list of them all."),
]

DIALOG: list[BindingType] = [
    key("enter", "accept", "accept", "Accept.", "enter"),
    key("escape", "cancel", "cancel", "Close and change nothing.", "esc"),
]

READER: list[BindingType] = [
    key("escape,enter,q,question_mark", "cancel", "close", "Close the text.", "esc"),
    key("y", "copy", "copy", "Copy the text.", "y"),
]

PICKER: list[BindingType] = [
    key("up", "move(-1)", "up", "Move up a row."),
    key("down", "move(1)", "down", "Move down a row."),
    key("pageup", "move(-10)", "page up", "Move up ten rows."),
    key("pagedown", "move(10)", "page down", "Move down ten rows."),
]

PATH: list[BindingType] = [
    key("tab", "complete", "complete", "Complete the path.", "tab"),
]

ADJUSTER: list[BindingType] = [
    key("escape,enter", "cancel", "close", "Close the list, and keep the changes.", "esc"),
]

STYLE: list[BindingType] = [
    key("d", "line", "dashes", "Make the series solid, dashed or dotted.", "d"),
    key("a", "only", "only/all", "Show this series alone, or all of them again.", "a"),
]

SELECTION: list[BindingType] = [
    key("d", "direction", "direction", "Switch between larger and smaller ratings meaning positive.", "d"),
    key("a", "all", "all", "Select all treatments and readers.", "a"),
    key("x", "only", "only this", "Select this treatment, or this reader, alone."),
    key("m", "order", "order", "Select treatments or readers in an order of your own."),
]

COLUMNS: list[BindingType] = [
    key("space", "assign", "assign column", "Say which part the column plays.", "space"),
]

ROWS: list[BindingType] = [
    key("up,k", "scroll(-1)", "earlier rows", "Scroll up a box plot or forest plot that has many rows."),
    key("down,j", "scroll(1)", "scroll", "Scroll it down.", "↑↓"),
]

PLAN: list[BindingType] = [
    key("enter", "run", "run", "Run the simulation, or work out a plan that was cancelled.", "enter"),
    key("1", "kind(0)", "kind", "Plan for the area under one curve or two.", "1-5"),
    key("2", "kind(1)", "Partial area", "Plan for a partial area."),
    key("3", "kind(2)", "Sensitivity", "Plan for the sensitivity at an FPF."),
    key("4", "kind(3)", "Readers", "Plan a reader study."),
    key("5", "kind(4)", "Simulation", "Find the power of any analysis by simulation."),
    key("o", "open", "pilot", "Open a pilot study for a reader plan.", "o"),
    key("w", "write", "write", "Write one simulated study to a file.", "w"),
    *TABS[:2],
    key("escape", "back", "back", "Cancel the work under way, or go back. The plans are kept.", "esc"),
]

CUTOFFS: list[BindingType] = [
    key("right,l", "shift(1, 500)", "cutoff", "Raise the cutoff to the next value, or by 1 in 500 of very many.", "←→"),
    key("left,h", "shift(-1, 500)", "lower cutoff", "Lower the cutoff likewise."),
    key("full_stop", "shift(1, 0)", "next value", "Raise the cutoff by exactly one value."),
    key("comma", "shift(-1, 0)", "previous value", "Lower the cutoff by exactly one value."),
    key("pageup", "shift(1, 20)", "leap", "Raise the cutoff by a twentieth of the values."),
    key("pagedown", "shift(-1, 20)", "leap back", "Lower the cutoff by a twentieth of the values."),
    key("G,end", "shift(1, 1)", "highest cutoff", "Go to the highest cutoff."),
    key("g,home", "shift(-1, 1)", "lowest cutoff", "Go to the lowest cutoff."),
    key("equals_sign", "place", "place cutoff", "Put the cutoff at a value that you type."),
    key("down,j", "curve(1)", "curve", "Explore the next reader or treatment.", "↑↓"),
    key("up,k", "curve(-1)", "previous curve", "Explore the previous reader or treatment."),
    key("p", "edit('pretest', 'Pre-test probability')", "pre-test", "Set the pre-test probability.", "p"),
    key("c", "edit('cost_ratio', 'Cost ratio')", "cost", "Set the cost ratio, and go to its best cutoff.", "c"),
    key("b", "best", "best", "Go to the next of the best or fixed cutoffs.", "b"),
    key("v", "view", "view", "Show another chart, a table or the notes.", "v"),
    key("m", "options", "more", "Set a required sensitivity or specificity, fixed cutoffs, percents and more.", "m"),
]
# fmt: on
