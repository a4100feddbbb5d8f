"""The program as a process: what it loads, and how it ends."""

import json
import os
import pty
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import rocktui
from rocktui import examples

PROGRAM = [sys.executable, "-m", "rocktui"]
MARKERS = examples.paths()["markers.csv"]


def run(*words, env=None, **keywords):
    environment = os.environ | (env or {})
    return subprocess.run([*PROGRAM, *words], capture_output=True, env=environment, **keywords)


def loaded(*words):
    done = run(*words, env={"PYTHONPROFILEIMPORTTIME": "1"}, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "large.csv"
    rows = np.c_[np.arange(60_000) % 2, np.random.default_rng(1).normal(size=60_000)]
    np.savetxt(path, rows, "%d,%.8f", header="truth,x", comments="")
    return path


def test_only_what_is_needed_is_loaded():
    assert not loaded("analyze", "--help") & {"numpy", "pydantic", "rich"}
    unwanted = {"pydantic", "matplotlib", "textual", "scipy.stats"}
    assert not loaded("inspect", MARKERS) & {*unwanted, "scipy", "plotext._doc.tools"}
    found = loaded("analyze", MARKERS)
    assert "scipy" in found and not found & {*unwanted, "plotext", "rich.console"}


def test_version():
    assert run("--version").stdout.decode() == f"rocktui {rocktui.__version__}\n"


def test_standard_input():
    found = json.loads(run("analyze", "-", "--json", input=MARKERS.read_bytes()).stdout)
    assert (found["input"]["name"], len(found["tables"]["estimates"])) == ("-", 3)


def test_an_ascii_locale_gets_ascii():
    done = run("inspect", MARKERS, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and b"Median" in done.stdout and b"?" not in done.stdout


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ana", "analyze\nanalyze-estimates"),
        ("analyze a --model pr", "proper"),
        ("a --mod", "--model"),
    ],
)
def test_shell_completion(line, offered):
    asked = {"_ROCKTUI_COMPLETE": "complete_bash", "COMP_WORDS": f"rocktui {line}"}
    done = run(env=asked | {"COMP_CWORD": str(len(line.split()))}, text=True)
    assert done.stdout.strip() == offered


@pytest.mark.parametrize("colour", [True, False])
def test_a_terminal_gets_the_chart(colour):
    ours, theirs = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    environment |= {"TERM": "xterm-256color"} | ({} if colour else {"NO_COLOR": "1"})
    with subprocess.Popen([*PROGRAM, "analyze", MARKERS], stdout=theirs, env=environment):
        os.close(theirs)
        seen = b""
        try:
            while piece := os.read(ours, 65536):
                seen += piece
        except OSError:  # How Linux says that the other end has closed.
            pass
    os.close(ours)
    assert b"True positive fraction" in seen and (b"38;" in seen) == colour


@pytest.mark.parametrize("words", [["--json"], []])
def test_a_closed_pipe_is_quiet_and_the_file_is_saved(tmp_path, words):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*PROGRAM, "analyze", MARKERS, *words, "--output", "r.csv"]
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run(
        command, stdout=writer, stderr=subprocess.PIPE, cwd=tmp_path, env=environment
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"Saved r.csv\n")


def test_an_interrupt_during_the_first_import_is_quiet():
    script = """if True:
        import sys
        class Interrupter:
            def find_spec(self, name, *_):
                if name not in ("rocktui", "rocktui.cli"):
                    raise KeyboardInterrupt
        sys.meta_path.insert(0, Interrupter())
        from rocktui.cli import main
        main()"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_an_interrupt_that_a_loading_library_disguises_leaves_no_traceback():
    script = """if True:
        import signal, rocktui.cli
        def loading():
            try:
                signal.raise_signal(signal.SIGINT)
            except BaseException as stop:
                raise ImportError("initialization failed") from stop
        signal.signal(signal.SIGINT, signal.default_int_handler)
        rocktui.cli.execute = loading
        rocktui.cli.main()"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert done.returncode and not done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_during_a_save_leaves_no_traceback_and_no_file(large, tmp_path, number):
    command = [*PROGRAM, "analyze", large, "--output", tmp_path / "r.xlsx"]

    def heed():  # A test run in the background inherits ignored signals.
        signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed) as process:
        while not os.listdir(tmp_path) and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(number)
        assert (process.stderr.read(), process.wait()) == (b"", 128 + number)
    assert not os.listdir(tmp_path)
