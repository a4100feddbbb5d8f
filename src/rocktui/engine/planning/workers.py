"""An executor of worker processes that starts from any thread and from any script.

multiprocessing cannot: forking beside other threads may deadlock, spawning runs an unguarded
script again in each worker, and its resource tracker fails when a terminal app holds stderr.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# Each worker has one core, so threads within it would only compete.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def serve() -> None:
    """Answer pickled calls on standard input until it closes."""
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        try:
            function, arguments, keywords = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        reply: tuple[Any, Exception | None]
        try:
            reply = function(*arguments, **keywords), None
        except Exception as error:
            reply = None, error
        replies.write(pickle.dumps(reply))
        replies.flush()


class Workers(ThreadPoolExecutor):
    """Each thread hands its calls to a process of its own. Cancelling kills the processes."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._own, self._lock, self._killed = threading.local(), threading.Lock(), False
        self.processes: list[subprocess.Popen[bytes]] = []

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._call, pickle.dumps((function, args, kwargs)))

    def _call(self, message: bytes) -> Any:
        with self._lock:
            if self._killed:
                raise BrokenExecutor("The workers were stopped.")
            if not hasattr(self._own, "process"):
                self._own.process = subprocess.Popen(
                    [sys.executable, "-c", _START, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | _ONE_THREAD,
                )
                self.processes.append(self._own.process)
        process = self._own.process
        try:
            process.stdin.write(message)
            process.stdin.flush()
            value, error = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise BrokenExecutor("A worker process ended before it answered.") from None
        if error:
            raise error
        return value

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if not cancel_futures:
            super().shutdown()
        with self._lock:
            self._killed = True
            for process in self.processes:
                process.kill()
        super().shutdown(cancel_futures=True)
        for process in self.processes:
            with suppress(OSError), process:  # Leaving closes its pipes and reaps it.
                pass
