import pytest

from derive.judge import Cause, Citation, Claim, Stride, Task, trial
from derive.judge.sequent import Sequent
from derive.notation import read
from derive.refute import Effort, Suspicion


def claim(statement, *given, **options):
    return Claim(read(statement), tuple(map(read, given)), **options)


def investigate(question):
    return trial.investigate(question, 3.0, lambda finding: None)


def test_without_proving_a_true_claim_is_only_tested():
    finding = investigate(claim("x^2 >= 0", tasks=Task.REFUTE))
    assert finding.status == "tested"
    assert finding.spot_check["count"] > 0


def test_without_refuting_a_false_claim_is_only_suspect():
    finding = investigate(claim("x^2 >= 1", tasks=Task.PROVE))
    assert (finding.status, finding.cause) == ("unknown", Cause.SUSPECT)


def test_routine_moves_do_less_than_the_prover():
    hard = ("sin(x) >= x - x^3/6", "x >= 0")
    assert investigate(claim(*hard)).status == "proved"
    assert investigate(claim(*hard, routine=True)).status == "tested"


def test_a_citation_is_used_and_named():
    cited = Citation("the cubic bound", read("sin(u) >= u - u^3/6"), (read("u >= 0"),))
    finding = investigate(claim("sin(2*t) >= 2*t - 4*t^3/3", "t >= 0", cites=(cited,), routine=True))
    assert (finding.status, finding.uses) == ("proved", ["the cubic bound"])


def test_a_false_citation_does_not_hide_a_counterexample():
    cited = Citation("a mistake", read("u^2 >= u"))
    assert investigate(claim("x^2 >= x", cites=(cited,))).status == "refuted"


def test_a_proof_beside_a_counterexample_is_no_verdict(monkeypatch):
    point = Sequent((), read("x < 0")).counterexample(Effort.QUICK)
    answers = iter([None, None, point])
    monkeypatch.setattr(Sequent, "counterexample", lambda self, effort: next(answers))
    monkeypatch.setattr(trial._Trial, "suspicion", Suspicion.LOOKS_FALSE)
    finding = investigate(claim("x^2 >= 0"))
    assert (finding.status, finding.cause) == ("unknown", Cause.INTERNAL)


@pytest.mark.parametrize(
    ("statement", "given", "facts", "expected"),
    [
        ("a^2 + b^2 >= 2*a*b", [], ["(a-b)^2 >= 0"], Stride.REARRANGEMENT),
        ("a <= c", [], ["a <= b", "b <= c"], Stride.REARRANGEMENT),
        ("a/b + b/a >= 2", ["a > 0", "b > 0"], ["a^2 + b^2 >= 2*a*b"], Stride.SHORT),
        ("1/4 - (x - 1/2)^2 <= 1/4", [], [], Stride.SHORT),
        ("c*exp(-u) <= c*exp(-v)", ["c > 0", "u >= v"], [], Stride.SHORT),
        ("p <= q", ["p > 0", "q > 0"], ["log(p) <= log(q)"], Stride.SHORT),
        ("a^2 + b^2 >= 2*a*b", [], [], Stride.LONG),
        ("x*(1 - x) <= 1/4", [], ["x^2 >= 0"], Stride.LONG),
        ("1/(1 - x) <= 1 + 2*x", ["x >= 0", "x <= 1/2"], [], Stride.LONG),
    ],
)
def test_the_size_of_a_step(statement, given, facts, expected):
    assert investigate(claim(statement, *given, facts=tuple(map(read, facts)), tasks=Task.MEASURE)).stride == expected
