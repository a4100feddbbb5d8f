"""The Input step: nothing needs a flag."""

import numpy as np
import pytest
from tui.driving import using

from rocktui import examples, formats
from rocktui.engine.reading import Reading
from rocktui.tui.opening import SELECTION
from rocktui.tui.widgets.form import label_of

pytestmark = pytest.mark.usefixtures("files")
CLINIC = {"truth": "state", "positive": "ill"}


async def test_truth_and_positive_label_are_asked_for_and_never_guessed():
    async with using("clinic.csv", *["enter"] * 6) as user:
        assert user.session.reading == Reading() and user.session.opened.study is None
        await user.press("enter")
        await user.answer("state")
        await user.press("enter")
        assert "ill" in user.text and "well" in user.text
        await user.press("down", "enter")
        assert user.session.reading == Reading(**CLINIC)
        assert "20 negative, 20 positive" in user.text


async def test_columns_are_assigned_and_words_ordered_in_the_preview():
    async with using("clinic.csv") as user:
        await user.press("right", "space")
        await user.answer("truth")
        await user.press("enter")
        await user.answer("ill")
        await user.press("right", "right", "space")
        await user.answer("ignore")
        await user.press("right", "right", "space")
        await user.answer("score")
        await user.press("enter", "enter")
        assert "has no place yet" in user.text
        await user.press("down", "space", "down", "space", "g", "space", "enter")
        study = user.session.opened.study
    expected = formats.read(
        "clinic.csv", **CLINIC, scores=["TSH", "grade"], order='low,"unsure, really",high'
    )
    assert study.treatments == ("TSH", "grade")
    np.testing.assert_array_equal(study.ratings, expected.ratings)


async def test_an_area_below_chance_is_reversed_only_on_request():
    async with using("clinic.csv", reading=CLINIC) as user:
        low = user.session.opened.areas["T4"]
        assert f"The area of T4 is {low:.3f}, below 0.5" in user.text
        await user.press("4")
        assert "r reverses it" in user.text and not user.session.run.opened.study.smaller
        await user.press("r")
        assert "below 0.5" not in user.text and f"{1 - low:.3f}" in user.text
        assert "--smaller T4" in user.session.command()
        await user.press("1", "d")
        assert user.session.reading == Reading(**CLINIC)


async def test_a_direction_that_the_file_states_can_be_undone(files):
    (files / "small.labroc").write_text("Small\nSmall\n3\n4\n2\n*\n1\n2\n*\n")
    async with using("small.labroc") as user:
        assert "smaller 0.917" in user.text
        await user.press("d")
        assert "larger 0.083" in user.text and user.session.reading.larger
        await user.press("d")
        assert user.session.reading == Reading()


async def test_readers_and_treatments_are_selected_and_ordered():
    async with using("readers.csv") as user:
        await user.press("G", "space", "up", "space", "up", "space")
        assert user.session.opened.study.readers == ("Ann",)
        assert "At least one" in user.notices
        await user.press("a", "g", "m", "down", "space", "up", "space", "enter")
        study = user.session.opened.study
        assert (study.treatments, study.readers) == (("film", "digital"), ("Ann", "Bo", "Cy"))
        await user.press("x")
        assert user.session.opened.study.treatments == ("digital",)


async def test_fifty_readers_and_ten_treatments(files):
    rows = ["reader,treatment,case,truth,rating"] + [
        f"R{reader},T{treatment},{case},{case % 2},{(case * reader + treatment) % 7 + case % 2 * 3}"
        for reader in range(50)
        for treatment in range(10)
        for case in range(8 - 2 * (reader == 49 and treatment == 9))
    ]
    (files / "many.csv").write_text("\n".join(rows) + "\n")
    async with using("many.csv") as user:
        await user.press("G")
        assert "[x] R49" in user.text and "of 10" in user.text
        await user.tab("Readings")
        await user.press("shift+tab", "G", *["right"] * 9)
        assert any("R49" in line and "4+4  3+3" in line for line in user.text.splitlines())


async def test_the_pairing_matrix_and_the_account_of_rows():
    path = examples.paths()["partly-paired.rockit"]
    study = formats.read(path)
    both = study.read[0, 0] & study.read[1, 0]
    async with using(path) as user:
        await user.tab("Pairing")
        assert (
            f"{(both & (study.truth == 0)).sum()}+{(both & (study.truth == 1)).sum()}" in user.text
        )
        await user.tab("Account")
        assert all(item in user.text for item, _ in study.source.account)


async def test_every_reading_option_is_on_the_form(files):
    import xlsxwriter

    with xlsxwriter.Workbook(files / "book.xlsx") as book:
        for name, ratings in [("first", [1, 2, 3, 4]), ("second", [4, 2, 3, 1])]:
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["truth", 0, 0, 1, 1])
            sheet.write_column(0, 1, ["x", *ratings])
    async with using("book.xlsx") as user:
        form = user.step.form
        form.screen.set_focus(form)
        await user.edit("sheet", "second")
        assert user.session.opened.areas == {"x": 0.25}
        await user.press("/", *"more", "enter", "space")
        wanted = {label_of(each) for each in Reading.declared() if each.name not in SELECTION}
        assert wanted <= {item.label for item in form.items}


async def test_the_format_can_be_overridden_and_taken_back():
    async with using("one.labroc", "tab") as user:
        await user.edit("format", "labmrmc")
        assert user.session.opened.study is None
        await user.press("backspace")
        assert user.session.opened.study.source.format == "labroc"


async def test_the_browser_completes_paths_and_walks_folders(files):
    (files / "deep [1]").mkdir()
    (files / "one.labroc").rename(files / "deep [1]" / "one *.labroc")
    async with using() as user:
        await user.press("o", "d", "e", "tab", "o", "tab", "enter")
        assert user.session.opened.study.source.name == "deep [1]/one *.labroc"
        await user.press("o", "enter", "G", "backspace", "down", "enter", *"read", "enter")
        assert user.session.opened.study.source.name == "readers.csv"


async def test_the_study_is_saved_in_another_format():
    async with using("readers.csv", "e", *"labmrmc", "enter") as user:
        await user.answer("copy")
        assert "Saved" in user.notices
        np.testing.assert_array_equal(
            np.sort(formats.read("copy.lrc").ratings), np.sort(user.session.opened.study.ratings)
        )
        await user.press("e", *"as labroc", "enter", "enter")
        assert "Saved" not in user.notices and user.app.screen.note.has_class("error")


async def test_names_stay_text(files):
    names = ["[b]x[/b]", "\x1b[31mred", "[@click=app.quit]q"]
    rows = [",".join(["truth", *names])] + [f"{i % 2},{i},{i % 5},{i % 3}" for i in range(12)]
    (files / "[u]odd.csv").write_text("\n".join(rows) + "\n")
    async with using("[u]odd.csv", size=(140, 45)) as user:
        for keys in ([], ["]"], ["4"], ["]"], ["]"]):
            await user.press(*keys)
            assert all(text in user.text for text in ["[u]odd", names[0], r"\x1b[31mred", names[2]])
            assert "\x1b" not in user.text
