"""The worker process: reads a question a line, and writes what it finds as it goes."""

from __future__ import annotations

import faulthandler
import gc
import json
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from derive.judge.claim import Claim
from derive.judge.finding import Finding
from derive.judge.trial import investigate, load
from derive.judge.verdict import Cause, Status

MEMORY_BYTES = 2 << 30
_ORPHAN_SECONDS = 2.0
_LONGEST_SECONDS = 1e6


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # A library that prints must not write into the answers.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    questions: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(questions,), daemon=True).start()
    _limit_memory()
    sys.setrecursionlimit(5000)

    load()
    gc.freeze()
    gc.set_threshold(20_000)
    _send(answers, None, last=True)
    while True:
        request = json.loads(questions.get())
        # This watchdog needs no interpreter lock, so it ends even a long C call that has outlived the parent.
        faulthandler.dump_traceback_later(min(request["timeout"], _LONGEST_SECONDS) + _ORPHAN_SECONDS, exit=True)
        finding = _answer(request, answers)
        faulthandler.cancel_dump_traceback_later()
        _send(answers, finding, last=True)


def _answer(request: dict[str, Any], answers: BinaryIO) -> Finding:
    best = Finding(Status.UNKNOWN)

    def report(interim: Finding) -> None:
        nonlocal best
        best = interim
        _send(answers, interim, last=False)

    try:
        return investigate(Claim.from_json(request["claim"]), request["budget"], report)
    except (MemoryError, RecursionError):
        return best.cut_short(Cause.LIMIT, "the claim is too large for a worker's memory")
    except Exception as error:
        traceback.print_exc()
        return best.cut_short(Cause.INTERNAL, f"internal error ({type(error).__name__}: {error})")


def _listen(questions: SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        questions.put(line)
    # The parent is gone.
    os._exit(0)


def _send(answers: BinaryIO, finding: Finding | None, *, last: bool) -> None:
    message: dict[str, Any] = {"finding": finding and finding.to_json(), "last": last, "cpu": time.process_time()}
    answers.write(json.dumps(message).encode() + b"\n")
    answers.flush()


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        # This fails where a lower limit is already in force, and on macOS.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
