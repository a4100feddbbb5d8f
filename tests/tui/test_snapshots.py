"""Each screen at 80x24, as text. After a wanted change: pytest tests/tui --snapshot-update."""

import pytest
from tui.driving import using

SCREENS = {
    "input": ("readers.csv", []),
    "preview": ("clinic.csv", []),
    "fitting": ("one.labroc", ["enter", "down"]),
    "analysis": ("readers.csv", ["3"]),
    "results": ("readers.csv", ["4"]),
}


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("screen", SCREENS)
async def test_screen(screen, snapshot):
    path, keys = SCREENS[screen]
    # The published intervals do not move when the default ones are tuned.
    async with using(path, *keys, interval="wald") as user:
        assert user.text == snapshot
