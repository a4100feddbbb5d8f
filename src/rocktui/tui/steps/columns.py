"""The file's first rows, with the part that each column plays."""

from functools import partial

from rich.style import Style
from rich.text import Text

from rocktui.report.text import pad, safe, shorten, width
from rocktui.tui import keys
from rocktui.tui.steps.reading import ROLES, ReadingForm, assigned, role_of
from rocktui.tui.widgets.dialogs import Picker
from rocktui.tui.widgets.form import label_of
from rocktui.tui.widgets.grid import Grid
from rocktui.tui.widgets.lines import Hinted
from rocktui.tui.widgets.menu import RADIO, Item


class Columns(Grid):
    BINDINGS = keys.COLUMNS

    def __init__(self, form: ReadingForm) -> None:
        super().__init__(
            "Table",
            help="The first rows of the table. Under each column's name stands its part in the "
            "study. Move to a column and press Space to give it another.",
        )
        self.form, self.fixed, self.column = form, 2, 1
        self.take()

    def take(self) -> None:
        assert self.form.opened.preview
        self.preview = preview = self.form.opened.preview
        self.roles = ["", *(column.role or "–" for column in preview.columns)]
        self.caption = f"{preview.size:,} in the file" * (preview.size > len(preview.rows))
        names = ["", *(safe(column.name) for column in preview.columns)]
        right = [True, *(column.kind == "numbers" for column in preview.columns)]
        self.lay_out(len(preview.rows), names, right, 1)
        self.widths = [
            min(max(n, width(role)), 20) for n, role in zip(self.widths, self.roles, strict=True)
        ]
        self.action_column(0)

    def cells(self, which: slice) -> list[tuple[str, ...]]:
        rows = zip(self.preview.lines[which], self.preview.rows[which], strict=True)
        return [(str(line), *(shorten(safe(cell[:200]), 20) for cell in row)) for line, row in rows]

    def lit(self) -> bool:
        return False

    def line(self, row: int, room: int) -> Text:
        if row != -1:
            return super().line(row, room)
        text = Text(" ")
        for i, size in self.in_view:
            look = self.look("muted" if self.roles[i] in ("–", "ignore") else "value")
            text.append(pad(self.roles[i], size, self.right[i]), look + self.cell_style(row, i))
            text.append("  ")
        text.rstrip()
        return text

    def cell_style(self, row: int, column: int) -> Style:
        if column == self.column and self.has_focus and (row < 0 or row == self.cursor):
            return self.look("cursor")
        return Style() if column else self.look("muted")

    def action_column(self, by: int) -> None:
        self.column = max(1, min(self.column + by, len(self.headings) - 1))
        self.first = min(self.first, self.column - 1)
        self.fit()
        while self.size.width and self.in_view[-1][0] < self.column:
            self.first += 1
            self.fit()
        self.refresh()
        self.post_message(Hinted())

    def clicked(self, x: int, again: bool) -> None:
        for i, size in self.in_view:
            if (x := x - size - 2) < 0:
                again, self.column = again and self.column == i, i
                break
        self.action_column(0)
        if again:
            self.action_assign()

    def hint(self) -> str:
        column = self.preview.columns[self.column - 1]
        if column.kind == "empty":
            return f"{column.name} is empty"
        values = f": {', '.join(column.labels)}" * (0 < len(column.labels) <= 10)
        missing = f", {column.missing:,} missing" * bool(column.missing)
        return f"{column.name} holds {column.kind}{missing}{values}"

    def action_assign(self) -> None:
        column = self.preview.columns[self.column - 1]

        def give(option: str | None) -> None:
            self.form.changed(assigned(self.form.options, self.preview, column.name, option))

        items = [
            Item(
                label_of(each),
                help=each.help,
                mark=RADIO[column.role == role_of(each)],
                act=partial(give, name),
            )
            for name, each in ROLES.items()
        ]
        items.append(
            Item(
                "Automatic",
                help="Leave it to be recognised.",
                mark=RADIO[False],
                act=partial(give, None),
            )
        )
        now = next((i for i, item in enumerate(items) if item.mark == RADIO[True]), 0)
        self.app.push_screen(Picker(f"The part of {column.name}", items, now))
