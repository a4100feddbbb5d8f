"""Makes docs/screenshot.svg from the real app: python docs/screenshot.py [PATH]"""

import asyncio
import os
import re
import sys
from pathlib import Path

from rocktui import examples
from rocktui.engine.settings import Settings
from rocktui.tui.app import Rocktui

SIZE = (124, 31)
_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
_TEXT = re.compile(r'<text class="([\w-]+)" x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)</text>')
_CELL = (12.2, 24.4)
"""The width and height that Rich gives a character."""


def _with_drawn_dots(match: re.Match[str]) -> str:
    """Few monospaced fonts have braille, and a stand-in font would bend the curves."""
    style, x, y, text = match[1], float(match[2]), float(match[3]), match[4]
    if not re.search("[\u2801-\u28ff]", text):
        return match[0]
    dots = "".join(
        f"M{x + _CELL[0] * (place + 0.25 + across / 2) - 1.5:.1f} "
        f"{y - 17 + _CELL[1] * down / 4:.1f}h3v3h-3z"
        for place, character in enumerate(text)
        if "\u2800" < character <= "\u28ff"
        for bit, (across, down) in enumerate(_DOTS)
        if ord(character) >> bit & 1
    )
    rest = re.sub("[\u2800-\u28ff]", "\u00a0", match[0])
    return f'<path class="{style}" d="{dots}"/>{rest}'


def self_contained(svg: str) -> str:
    """Without Rich's web font, the picture loads nothing."""
    svg = re.sub(r"@font-face\s*{[^}]*}|<!--.*?-->", "", svg)
    svg = svg.replace("Fira Code, monospace", "'DejaVu Sans Mono', Menlo, Consolas, monospace")
    svg = re.sub(r"terminal-\d+", "terminal", svg).replace("&#160;", "\u00a0")
    return _TEXT.sub(_with_drawn_dots, svg)


async def capture() -> str:
    os.environ.pop("NO_COLOR", None)
    app = Rocktui(str(examples.paths()["partly-paired.rockit"]), settings=Settings(model="proper"))
    async with app.run_test(size=SIZE) as pilot, asyncio.timeout(120):
        app.theme = "textual-dark"  # Whatever terminal this runs in.
        await pilot.press("enter", "enter", "enter")
        while not (3 in app.bench.steps and app.bench.session.run and app.focused.id == "roc"):
            await pilot.pause(0.05)
        await pilot.press("right")
        await pilot.pause(0.1)
        return app.export_screenshot(title="rocktui: simulated data", simplify=True)


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".svg")
    target.write_text(self_contained(asyncio.run(capture())), encoding="utf-8")
