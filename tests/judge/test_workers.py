import os
import signal
import subprocess
import sys
import time

import pytest

from derive.judge import Cause, Claim, Judge, workers
from derive.notation import read

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

# A real worker, except that a claim about the letter h hangs in C code and one about c crashes it.
MISBEHAVING = """
import ctypes, os, sys
sys.path[:] = sys.argv[1:]
from derive.judge import Status, serving
from derive.judge.finding import Finding
real = serving.investigate
def investigate(claim, budget, report):
    print("noise on standard output")
    if claim.statement.free & {"h", "c", "r"}:
        report(Finding(Status.TESTED))
    if "h" in claim.statement.free:
        ctypes.PyDLL(None).sleep(60)
    if "c" in claim.statement.free:
        os.abort()
    if "r" in claim.statement.free:
        raise KeyError("oops")
    if "m" in claim.statement.free:
        bytearray(2 * serving.MEMORY_BYTES)
    return real(claim, budget, report)
serving.investigate = investigate
serving.serve()
"""


@pytest.fixture
def misbehaving(monkeypatch):
    monkeypatch.setattr(workers, "_BOOT", MISBEHAVING)


def claim(text):
    return Claim(read(text))


@posix_only
def test_a_hang_a_crash_or_an_error_costs_one_claim_and_keeps_its_best_result(misbehaving):
    with Judge(timeout=20, jobs=1) as judge:
        late = judge.decide_afresh(claim("h = h"), 0.5)
        crashed, raised, sound = judge.decide_all(map(claim, ["c = c", "r = r", "x = x"]))
    assert (late.status, late.cause) == ("tested", Cause.TIME)
    assert (crashed.status, crashed.cause) == ("tested", Cause.LIMIT)
    assert (raised.status, raised.cause) == ("tested", Cause.INTERNAL)
    assert sound.status == "proved"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_memory_is_capped(misbehaving):
    with Judge(timeout=20, jobs=1, cache=False) as judge:
        assert judge.decide(claim("m = m")).cause is Cause.LIMIT


def test_a_worker_that_cannot_start_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(workers, "_BOOT", "import no_such_module")
    with Judge(cache=False) as judge:
        assert "could not start" in judge.decide(claim("1 < 2")).reason


def test_equal_claims_are_judged_once_and_order_is_kept(judge):
    progress = []
    verdicts = judge.decide_all(map(claim, ["y < y", "y <= y", "y < y"]), lambda *counts: progress.append(counts))
    assert [verdict.status for verdict in verdicts] == ["refuted", "proved", "refuted"]
    assert verdicts[0] is verdicts[2]
    assert progress == [(1, 2), (2, 2)]


def test_a_worker_imports_nothing_from_the_working_directory(tmp_path, monkeypatch):
    (tmp_path / "json.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with Judge(timeout=20, jobs=1, cache=False) as judge:
        assert judge.decide(claim("1 < 2")).status == "proved"


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


PARENT = f"""
import signal
from derive.judge import Claim, Judge, workers
from derive.notation import read
signal.signal(signal.SIGINT, signal.default_int_handler)
workers._BOOT = {MISBEHAVING!r}
judge = Judge(timeout=3, jobs=1, cache=False)
judge.decide(Claim(read("1 < 2")))
print(judge._workers[0].start().pid, flush=True)
judge.decide_all([Claim(read(f"h = h + {{n}}")) for n in range(100)])
"""


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_its_parent(ending):
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = int(parent.stdout.readline())
        time.sleep(0.3)
        os.kill(parent.pid, getattr(signal, ending))
        parent.wait(30)
    deadline = time.monotonic() + 30
    while is_running(worker) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not is_running(worker)
