import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from rocktui.tui import keys
from rocktui.tui.glossary import GLOSSARY

DOCS = Path(__file__).parents[2] / "docs"


def test_the_keys_page_lists_every_action():
    page = (DOCS / "keys.md").read_text(encoding="utf-8")
    groups = [value for name, value in vars(keys).items() if name.isupper() and name[0] != "_"]
    for binding in (binding for group in groups for binding in group):
        spelled = " ".join(f"`{keys.spelled(key)}`" for key in binding.key.split(","))
        assert f"| {spelled} | {binding.tooltip} |" in page
        # Terminals cannot tell the first four from other keys, and tmux takes the last.
        assert not re.search(r"ctrl\+(h|i|m|enter|b)\b", binding.key)


def test_the_glossary_page_is_the_glossary():
    page = (DOCS / "glossary.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"^\| (.+?) \| (.+) \|$", page, re.M)[1:]) == GLOSSARY


def test_the_screenshot_shows_results_and_loads_nothing(tmp_path):
    target = tmp_path / "shot.svg"
    subprocess.run([sys.executable, DOCS / "screenshot.py", target], check=True)
    for path in (target, DOCS / "screenshot.svg"):
        svg = path.read_text(encoding="utf-8")
        assert "Ultrasound" in "".join(ElementTree.fromstring(svg).itertext())
        assert re.findall(r"\w+://[^\"' ]+", svg) == ["http://www.w3.org/2000/svg"]
