from concurrent.futures import ThreadPoolExecutor

from derive.judge import Claim, Judge, Status
from derive.notation import read


def test_answers_keep_to_their_questions_when_a_worker_is_killed():
    claims = [Claim(read(f"(x + {k})^2 = x^2 + {2 * k}x + {k * k + k % 2}")) for k in range(1, 41)]
    with Judge(timeout=10, jobs=1, cache=False) as judge, ThreadPoolExecutor(4) as threads:
        judge.decide(Claim(read("1 < 2")))
        # The shortest limit kills the worker under the question that was sent ahead.
        limits = [1e-6 if at % 13 == 5 else 10 for at in range(len(claims))]
        verdicts = list(threads.map(judge.decide_afresh, claims, limits))
    for k, (verdict, limit) in enumerate(zip(verdicts, limits, strict=True), 1):
        expected = Status.REFUTED if k % 2 else Status.PROVED
        assert verdict.status is expected or (limit < 1 and verdict.status is Status.UNKNOWN)
