import errno
import os
import subprocess
import sys

import pytest

from rocktui import InputError
from rocktui.saving import check_target, save_bytes


def test_a_file_is_replaced_only_with_force_and_keeps_its_mode(tmp_path):
    path = tmp_path / "a.txt"
    save_bytes(path, b"one")
    path.chmod(0o600)
    with pytest.raises(InputError, match="exists") as refusal:
        save_bytes(path, b"two")
    assert (refusal.value.option, path.read_bytes()) == ("force", b"one")
    save_bytes(path, [b"t", b"wo"], force=True)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"two", 0o600)
    assert os.listdir(tmp_path) == ["a.txt"]


@pytest.mark.parametrize(
    ("error", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), InputError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_save_that_stops_midway_leaves_the_old_file_and_nothing_else(tmp_path, error, raised):
    def pieces():
        yield b"half"
        raise error

    path = tmp_path / "a.txt"
    path.write_bytes(b"old")
    with pytest.raises(raised):
        save_bytes(path, pieces(), force=True)
    assert (path.read_bytes(), os.listdir(tmp_path)) == (b"old", ["a.txt"])


def test_a_file_that_appears_during_the_write_is_kept(tmp_path):
    path = tmp_path / "a.txt"

    def pieces():
        path.write_bytes(b"theirs")
        yield b"ours"

    with pytest.raises(InputError, match="exists"):
        save_bytes(path, pieces())
    assert path.read_bytes() == b"theirs"


def test_a_link_stays_a_link_and_cannot_disguise_the_input(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.write_bytes(b"old")
    link.symlink_to(real)
    with pytest.raises(InputError, match="input file"):
        check_target(link, force=True, source=str(real))
    save_bytes(link, b"new", force=True)
    assert link.is_symlink() and real.read_bytes() == b"new"


@pytest.mark.parametrize(
    ("name", "words"), [("no/a.txt", "folder does not"), (".", "a folder"), ("x" * 300, "too long")]
)
def test_impossible_targets_are_messages(tmp_path, name, words):
    with pytest.raises(InputError, match=words):
        save_bytes(tmp_path / name, b"", force=True)


def test_a_read_only_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Permissions do not bind root.
    with pytest.raises(InputError, match="read-only"):
        check_target(tmp_path / "a.txt")


def test_a_program_that_ends_while_a_thread_saves_leaves_nothing(tmp_path):
    script = """
import sys, threading
from rocktui.saving import save_bytes
begun = threading.Event()
def pieces():
    yield b"half"
    begun.set()
    threading.Event().wait()
threading.Thread(target=save_bytes, args=(sys.argv[1], pieces()), daemon=True).start()
begun.wait()
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "out.csv"], check=True, timeout=60)
    assert not list(tmp_path.iterdir())
