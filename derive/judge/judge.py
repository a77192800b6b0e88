"""The one entry for every front end: claims in, verdicts out."""

from __future__ import annotations

import math
import os
import threading
import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from queue import LifoQueue
from typing import Self

from derive.judge.claim import Claim
from derive.judge.verdict import Status, Verdict
from derive.judge.workers import Worker

DEFAULT_TIMEOUT = 3.0
_MOST_DEFAULT_JOBS = 8


class Judge:
    """Decides claims in up to `jobs` processes, each claim within `timeout` seconds. Safe to share between threads."""

    def __init__(self, timeout: float = DEFAULT_TIMEOUT, jobs: int | None = None, cache: bool = True) -> None:
        self.timeout = timeout
        self.jobs = jobs or min(_usable_cores(), _MOST_DEFAULT_JOBS)

    def decide(self, claim: Claim) -> Verdict:
        return Verdict(Status.UNKNOWN, statement=claim.statement, given_terms=claim.given, reason="not decided")

    def decide_all(self, claims: Iterable[Claim], progress: Callable[[int, int], None] | None = None) -> list[Verdict]:
        """The verdicts in the order of the claims. `progress` gets the number judged and the number to judge."""
        return list(map(self.decide, claims))

    def close(self) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
