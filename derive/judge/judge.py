"""The one entry for every front end: claims in, verdicts out."""

from __future__ import annotations

import json
import math
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from queue import PriorityQueue
from typing import Self, TypeVar

from derive.judge.allowance import Allowance
from derive.judge.cache import Cache, cache_directory
from derive.judge.claim import Claim
from derive.judge.finding import Finding, verdict_of
from derive.judge.verdict import Cause, Status, Verdict
from derive.judge.workers import Ending, Worker

DEFAULT_TIMEOUT = 3.0
LARGEST_CLAIM = 100_000
"""Operators, letters and numbers in a claim and its givens."""
_MOST_DEFAULT_JOBS = 8
_UNREPEATABLE = (Cause.LIMIT, Cause.INTERNAL)
_FAIR_SHARE = 0.6
"""Of the time limit. A worker that had less of a processor was held up, and may do better next time."""

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]


class Judge:
    """Decides claims in up to `jobs` processes, each claim within `timeout` seconds. Threads may share it."""

    def __init__(self, timeout: float = DEFAULT_TIMEOUT, jobs: int | None = None, cache: bool = True) -> None:
        self.timeout = _checked(timeout)
        self.jobs = jobs or min(_usable_cores(), _MOST_DEFAULT_JOBS)
        self.cache = Cache(cache_directory()) if cache else None
        self._workers = [Worker() for _ in range(self.jobs)]
        # Each worker has a place for one question and for the next. A second process starts only when two wait at once.
        self._places: PriorityQueue[tuple[int, int]] = PriorityQueue()
        for place in product(range(2), range(self.jobs)):
            self._places.put(place)
        self._asked: dict[Claim, Future[Verdict]] = {}
        self._lock = threading.Lock()
        self._interrupted = False
        self._thread = threading.local()
        self._finalizer = weakref.finalize(self, _release, self._workers, self.cache)

    def warm_up(self, jobs: int = 1) -> None:
        """Start workers now, so that they load while the caller reads its input."""
        for worker in self._workers[:jobs]:
            worker.start()

    @contextmanager
    def charging(self, allowance: Allowance) -> Iterator[None]:
        """Within this, the questions of this thread share the allowance. Once it is spent, they are not tried."""
        outer, self._thread.allowance = self.allowance, allowance
        try:
            yield
        finally:
            self._thread.allowance = outer

    @property
    def allowance(self) -> Allowance:
        return getattr(self._thread, "allowance", None) or Allowance(math.inf)

    def decide(self, claim: Claim) -> Verdict:
        """The verdict. This judge decides equal claims once."""
        own: Future[Verdict] = Future()
        with self._lock:
            future = self._asked.setdefault(claim, own)
        if future is own:
            try:
                own.set_result(self.decide_afresh(claim, self.timeout))
            except BaseException as error:
                del self._asked[claim]
                own.set_exception(error)
            if own.result().cause is Cause.TIME and self.allowance.is_spent:
                # Another step may have the time that this one lacked.
                del self._asked[claim]
        return future.result()

    def decide_afresh(self, claim: Claim, timeout: float) -> Verdict:
        """The verdict under a time limit of its own. It is not kept in memory."""
        if sum(term.size for term in (claim.statement, *claim.given, *claim.facts)) > LARGEST_CLAIM:
            reason = f"the claim and its givens have more than {LARGEST_CLAIM:,} symbols"
            return Verdict(Status.UNKNOWN, reason=reason, cause=Cause.LIMIT)
        return verdict_of(claim, self._find(claim, _checked(timeout)))

    def decide_all(self, claims: Iterable[Claim], progress: Progress | None = None) -> list[Verdict]:
        claims = list(claims)
        distinct = list(dict.fromkeys(claims))
        verdicts = dict(zip(distinct, self.map(self.decide, distinct, progress), strict=True))
        return [verdicts[claim] for claim in claims]

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], progress: Progress | None = None
    ) -> list[Result]:
        """Run a function that calls `decide` on each item, in enough threads to keep the workers busy.

        The results are in the order of the items. `progress` gets the number done and the total. Work begins
        while the items are still being produced, unless there is one job, which keeps to one core.
        """
        items = list(items) if self.jobs == 1 else items
        threads = ThreadPoolExecutor(3 * self.jobs - 2)
        try:
            futures = [threads.submit(function, item) for item in items]
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                if progress:
                    progress(done, len(futures))
            return [future.result() for future in futures]
        except KeyboardInterrupt:
            self._interrupted = True
            for worker in self._workers:
                worker.kill()
            threads.shutdown(cancel_futures=True)
            self._interrupted = False
            raise
        finally:
            threads.shutdown(cancel_futures=True)

    def close(self) -> None:
        self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _find(self, claim: Claim, timeout: float) -> Finding:
        budget = timeout * claim.effort
        # Effort reaches the worker as its budget, so what was found with less can be reused.
        encoded = replace(claim, effort=1.0).to_json()
        question = json.dumps(encoded)
        stored = self.cache.get(question) if self.cache else None
        if stored and self._still_stands(earlier := Finding.from_json(stored), budget, timeout):
            # Charged as before, or each run would go on to questions that the last had no time for.
            self.allowance.seconds -= earlier.seconds / (_FAIR_SHARE if earlier.cause is Cause.TIME else 1)
            return earlier
        finding = self._ask({"claim": encoded, "budget": budget}, timeout)
        if finding.cause is Cause.TIME:
            finding = replace(finding, budget=budget)
        if self.cache and finding.cause not in _UNREPEATABLE and (finding.cause is not Cause.TIME or finding.seconds):
            self.cache.put(question, finding.to_json())
        return finding

    def _still_stands(self, earlier: Finding, budget: float, timeout: float) -> bool:
        if earlier.cause is Cause.TIME:
            return earlier.budget == budget and earlier.seconds >= _FAIR_SHARE * self.allowance.limit(timeout)
        return earlier.status in (Status.PROVED, Status.REFUTED) or earlier.budget >= budget

    def _ask(self, request: dict[str, object], timeout: float) -> Finding:
        allowance, too_slow = self.allowance, f"no proof or counterexample was found in {timeout:g} s"
        if allowance.is_spent:
            return Finding(Status.UNKNOWN, Cause.TIME, too_slow)
        place = self._places.get()
        worker = self._workers[place[1]]
        try:
            self._stop_if_interrupted()
            reply = worker.ask(request, allowance.limit(timeout), self._stop_if_interrupted)
            allowance.seconds -= reply.seconds if reply.ending is Ending.TIMED_OUT else reply.cpu_seconds
            self._stop_if_interrupted()
            if reply.ending is Ending.TIMED_OUT:
                worker.start()
        finally:
            self._places.put(place)
        finding = Finding.from_json(reply.finding) if reply.finding else Finding(Status.UNKNOWN)
        finding = replace(finding, seconds=reply.cpu_seconds)
        if reply.ending is Ending.FINISHED:
            return finding
        if reply.ending is Ending.NEVER_STARTED:
            return finding.cut_short(Cause.INTERNAL, "a worker could not start; set DERIVE_DEBUG=1 to see why")
        if reply.ending is Ending.DIED:
            return finding.cut_short(Cause.LIMIT, "the worker stopped, probably on a number too large for its memory")
        return finding.cut_short(Cause.TIME, too_slow)

    def _stop_if_interrupted(self) -> None:
        if self._interrupted:
            raise CancelledError


def _checked(timeout: float) -> float:
    if not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return timeout


def _release(workers: list[Worker], cache: Cache | None) -> None:
    for worker in workers:
        worker.close()
    if cache:
        cache.close()


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
