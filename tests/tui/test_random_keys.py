"""Seeded random keys, clicks, resizes and files: nothing may crash, hang or reach the terminal."""

import random

import pytest
from textual import events
from textual.geometry import Size
from tui.driving import using

from rocktui import examples
from rocktui.tui import keys
from rocktui.tui.widgets.dialogs import Dialog, Prompt

NASTY = (
    '[bold red]id[/],truth,"[@click=app.quit]x[/]",\x1b[2J\x07,'
    + "長い名前" * 30
    + ",same\n"
    + "".join(
        f"{i},{i % 2},{i % 7},{'inf' if i % 5 else '-inf'},{i * 1e300},3\n" for i in range(24)
    )
)
FILES = {
    "[red]nasty[@click=app.quit].csv": NASTY,
    "worded.csv": "state,grade\n" + "ill,high\nwell,low\nill,[b]mid\nwell,[b]mid\n" * 3,
    "two.labroc": "Two cases\nLarge\n2\n*\n1\n*\n",
    "damaged.labroc": "Cut\nLarge\n1\n2\n*\n3\n",
    "empty.csv": "",
}
SIZES = [(80, 24), (80, 24), (140, 45), (20, 10), (60, 14), (1, 1), (200, 8), (30, 50)]
_BOUND = {
    key
    for name, bindings in vars(keys).items()
    if name.isupper() and isinstance(bindings, list)
    for binding in bindings
    for key in binding.key.split(",")
}
KEYS = [*sorted(_BOUND - {"q", "ctrl+c", "ctrl+q"}), *"05.-é"]
OFTEN = [*["enter", "space", "down", "tab", "]"] * 2, "right", "4", "escape"]


TYPED = ["0", "1", "2", "3", "0.5", "0.9", "0.999999", "-1", "1e-300", "1e300", "nan", "1;2", "[b]"]


async def wander(path, seed, count, start=()):
    """`start` leads to the screen to be tried, and is pressed again if the keys stray from it."""
    draw = random.Random(seed)
    async with using(path, *start) as user:
        page = type(user.app.screen)
        for _ in range(count):
            chance = draw.random()
            if chance < 0.03:
                size = Size(*draw.choice(SIZES))
                await user.pilot.resize_terminal(*size)
            elif chance < 0.08:
                x, y = (draw.randrange(side) for side in user.app.size)
                for kind in draw.choice(
                    [[events.MouseDown, events.MouseUp], [events.MouseScrollUp]]
                ):
                    if y < user.app.size.height - 1:  # The last line holds "q quit".
                        user.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
            elif isinstance(user.app.screen, Prompt) and chance < 0.6:
                user.send(*draw.choice(TYPED), "enter")
                await user.caught_up()
            elif page not in map(type, user.app.screen_stack):
                user.send(*start)
                await user.caught_up()
            elif isinstance(user.app.screen, Dialog) and chance < 0.8:
                user.send(draw.choice(["down", "down", "space", "enter", "enter", "escape"]))
                await user.caught_up()
            else:
                user.send(draw.choice(OFTEN if chance < 0.6 else KEYS))
            if draw.random() < 0.3:
                await user.caught_up()
                if user.app.return_code == 0:  # Quit was picked from the palette.
                    return
                await user.pilot.pause(0)
                assert not set(user.text) & set("\x1b\x07")
                assert user.app.screen.maximized in (None, user.app.focused)
                assert "unexpectedly" not in user.text + user.notices, user.text + user.notices
        await user.caught_up()
        user.send(*["escape"] * 6)  # Some cancel a simulation, which could take minutes.
        await user.settle()
        if user.app.return_code == 0:
            return
        await user.press(*["escape"] * 4, "1")
        assert user.app.screen is user.app.bench, user.text
        assert user.app.bench.step == 0


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Random exports land here, and the file browser cannot climb out in a few keys."""
    folder = tmp_path.joinpath(*"abcdef")
    folder.mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(folder)


@pytest.mark.parametrize(("seed", "name"), list(enumerate([*FILES, None])))
async def test_odd_files(seed, name):
    await wander(name, seed, 60)


@pytest.mark.parametrize(
    ("seed", "name"), list(enumerate(["readers.lrc", "marks.csv", "markers.csv"]))
)
async def test_examples(seed, name):
    await wander(examples.paths()[name], seed, 90)


@pytest.mark.parametrize("name", [None, "readers.lrc"])
async def test_the_plan_screen(name):
    await wander(examples.paths().get(name), 1, 100, ["P"])
