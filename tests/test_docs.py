"""The manual's commands and snippets run, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    chosen = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with("sh")
def test_commands(page, scratch):
    program = f'rocktui() {{ {shlex.quote(sys.executable)} -m rocktui "$@"; }}\n'
    script = program + "".join(blocks(page, "sh"))
    run = subprocess.run(["bash", "-exc", script], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-1500:]


@pages_with("python")
def test_snippets(page, scratch):
    script = "".join(blocks(page, "python"))
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-1500:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_example_script(capsys):
    runpy.run_path(str(ROOT / "examples/engine_alone.py"))
    areas = re.findall(r"^\w+ auc: \S+ \((\S+) to (\S+)\)", capsys.readouterr().out, re.M)
    # The script's populations have the areas Φ(1.4/2) and Φ(2.2/2).
    for (lower, upper), true in zip(areas, [0.758, 0.864], strict=True):
        assert float(lower) < true < float(upper)
