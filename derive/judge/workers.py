"""The judge's side of a worker process: start it, put a question, and kill it at the limit."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

STARTUP_SECONDS = 120.0

# The parent's search path comes first, so that the worker runs the same code wherever that was found.
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from derive.judge.serving import serve; serve()"
_reaping = threading.Lock()


class Ending(Enum):
    FINISHED = auto()
    TIMED_OUT = auto()
    DIED = auto()
    NEVER_STARTED = auto()


@dataclass(frozen=True)
class Reply:
    """The last finding that a worker sent, and how its work ended."""

    finding: dict[str, Any] | None
    ending: Ending
    seconds: float = 0.0
    cpu_seconds: float = 0.0


class Worker:
    """One process that speaks JSON lines. It starts on first use, and again after it was killed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._ready = False
        self._closed = False
        self._cpu_seconds = 0.0
        self._lock, self._sending, self._answering = threading.Lock(), threading.Lock(), threading.Lock()

    def start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise RuntimeError("this judge is closed")
            if self._process is None:
                # A fixed hash seed keeps the order of sets, and so the search, the same in every run.
                environment = {**os.environ, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _BOOT, *_search_path()],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=None if os.environ.get("DERIVE_DEBUG") else subprocess.DEVNULL,
                    env=environment,
                )
                self._lines, self._ready = SimpleQueue(), False
                threading.Thread(target=_forward, args=(self._process, self._lines), daemon=True).start()
            return self._process

    def ask(self, request: dict[str, Any], timeout: float, may_begin: Callable[[], None]) -> Reply:
        """A second thread may ask meanwhile. Its question is sent ahead, so that the process need not wait for it.

        `may_begin` is called when the question's turn comes, and raises if it is no longer wanted.
        """
        line = json.dumps({**request, "timeout": timeout}).encode() + b"\n"
        with ExitStack() as turn:
            try:
                # The next question is held back until this one has its turn, which keeps the answers in order.
                with self._sending:
                    sent_to = self._process
                    _write(sent_to, line)
                    turn.enter_context(self._answering)
                    may_begin()
                    if self._process is not None and self._process.poll() is not None:
                        self.stop()
                    if (process := self.start()) is not sent_to:
                        _write(process, line)
                return self._reply(timeout)
            except BaseException:
                # After Ctrl-C the process is still at work, and its answer must not reach the next question.
                self.stop()
                raise

    def _reply(self, timeout: float) -> Reply:
        finding, lines = None, self._lines
        try:
            if not self._ready:
                self._cpu_seconds = _receive(lines, time.monotonic() + STARTUP_SECONDS)["cpu"]
                self._ready = True
            start = time.monotonic()
            while True:
                message = _receive(lines, start + timeout)
                finding = message["finding"] or finding
                if message["last"]:
                    before, self._cpu_seconds = self._cpu_seconds, message["cpu"]
                    return Reply(finding, Ending.FINISHED, time.monotonic() - start, self._cpu_seconds - before)
        except Empty:
            used = max(0.0, self.stop() - self._cpu_seconds)
            return Reply(finding, Ending.TIMED_OUT if self._ready else Ending.NEVER_STARTED, timeout, used)
        except (EOFError, OSError, ValueError):
            self.stop()
            return Reply(finding, Ending.DIED if self._ready else Ending.NEVER_STARTED)

    def kill(self) -> None:
        """End the work in hand from another thread."""
        if process := self._process:
            process.kill()

    def stop(self) -> float:
        """Returns the processor time of the process, or 0 where the system does not tell."""
        with self._lock:
            process, self._process = self._process, None
        if process is None:
            return 0.0
        process.kill()
        with _reaping:
            before = _cpu_of_ended_children()
            process.wait()
            used = _cpu_of_ended_children() - before
        if process.stdin is not None:
            with suppress(OSError):
                process.stdin.close()
        return used

    def close(self) -> None:
        self._closed = True
        self.stop()


def _cpu_of_ended_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _search_path() -> list[str]:
    """Without the working directory, where homework may hold a `json.py`, unless derive itself was found there."""
    home = Path(__file__).resolve().parents[2]
    unsafe = {Path.cwd().resolve()} - {home}
    return [*(entry for entry in sys.path if Path(entry).resolve() not in unsafe), str(home)]


def _receive(lines: SimpleQueue[bytes], deadline: float) -> dict[str, Any]:
    line = lines.get(timeout=min(max(0.0, deadline - time.monotonic()), threading.TIMEOUT_MAX))
    if not line.endswith(b"\n"):
        raise EOFError
    return json.loads(line)


def _write(process: subprocess.Popen[bytes] | None, line: bytes) -> None:
    """If the process is gone, the missing answer shows it."""
    if process is not None and process.stdin is not None:
        with suppress(OSError, ValueError):
            process.stdin.write(line)
            process.stdin.flush()


def _forward(process: subprocess.Popen[bytes], lines: SimpleQueue[bytes]) -> None:
    if process.stdout is not None:
        with process.stdout:
            for line in process.stdout:
                lines.put(line)
    lines.put(b"")
