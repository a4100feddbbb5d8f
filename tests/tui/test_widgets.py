import numpy as np
from tui.driving import screen_text

from rocktui.engine.result import Table
from rocktui.tui.widgets.page import Page
from rocktui.tui.widgets.shell import Shell
from rocktui.tui.widgets.table import TableView


class Showing(Page):
    def __init__(self, widget):
        super().__init__()
        self.widget = widget

    def body(self):
        yield self.widget


async def test_a_table_fetches_only_the_rows_near_the_view():
    asked = []

    def window(start, stop):
        asked.append(stop - start)
        rows = np.arange(start, stop)
        # A column that is empty at both ends must still show where it has values.
        return Table.of(cutoff=rows, odds=np.where(abs(rows - 500_000) < 5, 7.25, np.nan))

    view = TableView().show_rows("cutoffs", 1_000_000, window)
    app = Shell(Showing(view))
    async with app.run_test() as pilot:
        await pilot.press("G")
        await pilot.pause()
        assert "999999" in screen_text(app)
        view.go(500_000)
        await pilot.pause()
        assert "500000  7.250" in screen_text(app)
    assert sum(asked) < 1000


async def test_a_narrow_table_cuts_names_and_never_numbers():
    table = Table.of(treatment=["a very long name " * 4], estimate=0.8125, lower=0.7, upper=0.9)
    app = Shell(Showing(TableView().show("estimates", table)))
    async with app.run_test(size=(30, 10)) as pilot:
        await pilot.pause()
        assert "0.812" in screen_text(app) and "0.7" not in screen_text(app)
        assert "1 more →" in screen_text(app)
        await pilot.press("right")
        await pilot.pause()
        assert "0.700 to 0.900" in screen_text(app)
