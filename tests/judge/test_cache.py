import sqlite3

import pytest

from derive.judge import Cause, Claim, Judge, Status, cache
from derive.judge.cache import Cache
from derive.judge.finding import Finding
from derive.notation import read


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVE_CACHE_DIR", str(tmp_path))
    return tmp_path


def test_two_caches_share_a_folder(folder):
    first, second = Cache(folder), Cache(folder)
    first.put("question", {"answer": 1})
    assert second.get("question") == {"answer": 1}
    assert second.get("another question") is None


def test_another_version_of_the_code_finds_nothing(folder, monkeypatch):
    Cache(folder).put("question", {"answer": 1})
    monkeypatch.setattr(cache, "code_version", lambda: "another")
    assert Cache(folder).get("question") is None


def test_an_altered_entry_is_ignored(folder):
    Cache(folder).put("question", {"answer": 1})
    with sqlite3.connect(folder / "findings.sqlite") as connection:
        connection.execute("UPDATE signed SET finding = ?", [b'{"answer": 2}'])
    assert Cache(folder).get("question") is None


def test_an_entry_by_someone_else_is_ignored(folder, monkeypatch):
    with monkeypatch.context() as stranger:
        stranger.setattr(cache, "_secret", lambda: b"another key")
        stranger.setattr(cache, "_key", lambda question: "shared")
        Cache(folder).put("question", {"answer": 1})
    monkeypatch.setattr(cache, "_key", lambda question: "shared")
    assert Cache(folder).get("question") is None


def test_a_corrupt_file_is_replaced(folder):
    (folder / "findings.sqlite").write_bytes(b"not a database" * 100)
    store = Cache(folder)
    assert store.get("question") is None
    store.put("question", {"answer": 1})
    assert store.get("question") == {"answer": 1}


def test_a_place_that_cannot_be_written_is_an_empty_cache(folder):
    (folder / "file").touch()
    store = Cache(folder / "file" / "cache")
    store.put("question", {"answer": 1})
    assert store.get("question") is None


@pytest.mark.parametrize(
    ("cause", "timeouts", "asked"),
    [(Cause.BUDGET, [3, 3, 1], 1), (Cause.BUDGET, [1, 3], 2), (Cause.TIME, [3, 3], 2), (Cause.LIMIT, [3, 3], 2)],
)
def test_an_undecided_claim_is_reused_only_if_as_much_work_was_done(folder, monkeypatch, cause, timeouts, asked):
    requests = []

    def ask(self, request, timeout):
        requests.append(request)
        return Finding(Status.UNKNOWN, cause, budget=request["budget"])

    monkeypatch.setattr(Judge, "_ask", ask)
    for timeout in timeouts:
        Judge(timeout).decide(Claim(read("x < y")))
    assert len(requests) == asked


@pytest.mark.parametrize(("cpu_seconds", "timeouts", "asked"), [(2.9, [3, 3], 1), (1, [3, 3], 2), (2.9, [3, 4], 2)])
def test_a_claim_that_ran_out_of_time_is_tried_again_only_if_it_may_get_more(
    folder, monkeypatch, cpu_seconds, timeouts, asked
):
    requests = []

    def ask(self, request, timeout):
        requests.append(request)
        return Finding(Status.UNKNOWN, Cause.TIME, seconds=cpu_seconds)

    monkeypatch.setattr(Judge, "_ask", ask)
    for timeout in timeouts:
        assert Judge(timeout).decide(Claim(read("x < y"))).cause is Cause.TIME
    assert len(requests) == asked


def test_a_warm_run_gives_the_same_verdicts(folder):
    claims = [Claim(read("x^2 >= x"), (read(given),)) for given in ("x >= 1", "x >= 0")]
    with Judge(timeout=20, jobs=1) as judge:
        cold, warm = ([judge.decide_afresh(claim, 20) for claim in claims] for _ in range(2))
    assert [verdict.status for verdict in warm] == ["proved", "refuted"]
    assert [verdict.to_json() for verdict in cold] == [verdict.to_json() for verdict in warm]
    assert warm[0].proof.text() == cold[0].proof.text()
