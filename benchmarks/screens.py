"""How quickly the screens answer, measured from outside through a pseudo-terminal.

    python benchmarks/screens.py [--cases 1000000] [--size 80x24]

It reports the time to the first frame, the time from a key to the end of the frame that answers
it with a large simulated study loaded, and the bytes written while nothing is pressed. Beside each
wall time stands the CPU time that the app used for it, which a busy machine disturbs less.
"""

import argparse
import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

import numpy as np

UP, DOWN, RIGHT, LEFT, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[27u"
_CODES = re.compile(rb"\x1b\[[0-9;?<>=$]*[a-zA-Z]")


class Terminal:
    def __init__(self, arguments, columns, rows):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        # An installed package has its bytecode cached.
        environment = os.environ | {"TERM": "xterm-256color", "PYTHONDONTWRITEBYTECODE": ""}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "rocktui", *arguments],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def cpu(self):
        """Seconds that the main thread has run, where the system tells."""
        try:
            return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9
        except OSError:
            return float("nan")

    def read(self, wait):
        return (
            os.read(self.master, 1 << 16) if select.select([self.master], [], [], wait)[0] else b""
        )

    def until(self, text, unless=(), wait=120):
        seen = b""
        while text.encode() not in (plain := _CODES.sub(b"", seen)):
            if any(each.encode() in plain for each in unless):
                plain += _CODES.sub(b"", self.read(0.5))
                raise RuntimeError(" ".join(plain.decode(errors="replace").split())[-2000:])
            if not (more := self.read(wait)):
                raise TimeoutError(f"{text!r} never appeared")
            seen += more

    def drain(self, quiet=0.25):
        """Read until the app falls silent; give the bytes and the time of the last of them."""
        count, last = 0, time.perf_counter()
        while more := self.read(quiet):
            count, last = count + len(more), time.perf_counter()
        return count, last

    def press(self, key):
        """Wall and CPU seconds from a key to the end of all that it draws."""
        cpu, start = self.cpu(), time.perf_counter()
        os.write(self.master, key.encode())
        return self.drain()[1] - start, self.cpu() - cpu

    def go(self, keys, text):
        os.write(self.master, keys.encode())
        self.until(text)
        self.drain(1.5)


def time_to_results(arguments):
    """Seconds from the start of `rocktui FILE [options]` to its drawn results, and its peak MB."""
    stopped = ("No study yet", "╔", "Error", "Traceback")  # The corner is a dialog's.
    with Terminal(list(map(str, arguments)), 80, 24) as terminal:
        terminal.until("4 Results", stopped)
        os.write(terminal.master, b"4")
        terminal.until(" Summary  ", stopped, wait=900)  # The first tab, not the panel of step 3.
        seconds = terminal.drain()[1] - terminal.started
        status = Path(f"/proc/{terminal.process.pid}/status").read_text()
        return seconds, int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def report(name, times):
    wall, cpu = ([1000 * each[i] for each in times] for i in (0, 1))
    print(
        f"{name:<34}{statistics.median(wall):>8.0f}{max(wall):>8.0f}{statistics.median(cpu):>8.0f}{max(cpu):>8.0f}",
        flush=True,
    )


def simulated(path, cases):
    random = np.random.default_rng(1)
    truth = np.arange(cases) % 2
    ratings = random.normal(size=(cases, 2)) + truth[:, None] * [1.0, 1.3]
    table = np.column_stack([truth, ratings])
    np.savetxt(
        path, table, fmt=["%d", "%.8f", "%.8f"], delimiter=",", header="truth,A,B", comments=""
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--cases", type=int, default=1_000_000)
    parser.add_argument("--size", default="80x24")
    options = parser.parse_args()
    size = [int(side) for side in options.size.split("x")]
    print(f"{'milliseconds':<34}{'wall':>8}{'worst':>8}{'CPU':>8}{'worst':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "study.csv")
        simulated(path, options.cases)
        frames = []
        for _ in range(5):
            with Terminal([path], *size) as terminal:
                terminal.until("4 Results")
                frames.append((time.perf_counter() - terminal.started, terminal.cpu()))
        report("first frame", frames)

        with Terminal([path], *size) as terminal:
            idle = 0

            def measure(name, keys):
                nonlocal idle
                report(name, [terminal.press(key) for key in keys])
                idle += terminal.drain(1.2)[0]

            terminal.go("", "Treatments")
            measure("Input: move", [DOWN, UP] * 4)
            measure("Input to Analysis, first time", ["\r", "\r"])
            measure("between steps", ["1", "2", "3"] * 3)
            measure("Analysis: choose a method", [DOWN, UP] * 4)
            terminal.go("\r", "Summary")
            measure("ROC: cursor", [RIGHT] * 8 + [DOWN, LEFT, UP])
            measure("ROC: zoom, pan, bands", "zzLJZ0bbb")
            measure("tabs, first time", "]]")
            terminal.go("]", "row 1 of")
            measure("Empirical table: move", [DOWN] * 4 + ["\x1b[6~"] * 4 + ["G", "g"])
            measure("tabs", "[[[]]]")
            measure("open and close a dialog", ["?", ESCAPE, ":", ESCAPE] * 2)
            measure("type in the palette", ":zoom")
            terminal.go(f"{ESCAPE}[[[2{DOWN}3{DOWN * 4}4", "Diagnostics")
            measure("fitted ROC: cursor", [RIGHT] * 6 + [DOWN, LEFT, "v", UP])
            measure("fitted ROC: zoom, pan, bands", "zzLJZ0bbb")
            print(f"bytes written while idle: {idle}")


if __name__ == "__main__":
    main()
