"""Steps about random variables: each is proved, and neither its false twin nor a weaker setting ever is.

`needs` maps a given without which the step is false to a weaker one, or to null. The labels are model-labelled.
"""

import json
from pathlib import Path

import pytest

from derive.kernel.goal import root_goal
from derive.kernel.theorem import prove
from derive.library import cited_lemma, lemmas_for
from derive.notation import read
from derive.search import find_plan
from derive.terms.elaboration import elaborate

LINES = Path(__file__).with_name("probability_claims.jsonl").read_text(encoding="utf-8").splitlines()
STEPS = [json.loads(line) for line in LINES]
FALSE = [(step["given"], step["false"]) for step in STEPS if "false" in step]
WEAKENED = [
    ([each for given in step["given"] if (each := weaker if given == needed else given)], step["claim"])
    for step in STEPS
    for needed, weaker in step.get("needs", {}).items()
]
SIGNS = [r"X_1, \dots, X_n \text{ i.i.d. Rademacher}", r"S = \sum_{i=1}^n X_i", "t > 0", r"\lambda > 0"]


def written(claim, given):
    return read(claim, "latex"), [read(text, "latex") for text in given]


def proof(claim, given, *, cites=(), may_use=None, **options):
    hypotheses, core = elaborate(*written(claim, given))
    goal = root_goal(hypotheses, core, (*cites, *lemmas_for(core, may_use)))
    plan = find_plan(goal, **options)
    return plan and prove(goal, plan)


def rules(theorem):
    return {step.args[0].data if step.rule == "lemma" else step.rule for step in theorem.steps()}


@pytest.mark.parametrize("step", STEPS, ids=[step["claim"] for step in STEPS])
def test_a_true_step_is_proved_by_its_method(step):
    theorem = proof(step["claim"], step["given"])
    assert theorem
    assert step.get("method") in {*rules(theorem), None}


@pytest.mark.parametrize(("given", "claim"), FALSE + WEAKENED)
def test_the_kernel_alone_stops_a_false_step(given, claim):
    assert not proof(claim, given, work=120, filter=False)


def test_one_named_rule_is_routine_and_a_whole_argument_is_not():
    assert proof(r"P(S \ge t) \le e^{-\lambda t} (\cosh\lambda)^n", SIGNS, may_use=(), routine=True)
    assert not proof(r"P(S \ge t) \le e^{-t^2/(2n)}", SIGNS, may_use=["hoeffding-lemma"], routine=True, work=400)
    assert "hoeffding" in rules(proof(r"P(S \ge t) \le e^{-t^2/(2n)}", SIGNS, may_use=["hoeffding"], routine=True))


def test_a_cited_result_is_matched_up_to_algebra():
    claim, given = r"E[e^{2s(Y - 1)}] \le e^{2s^2}", [r"Y \text{ random}", r"0 \le Y \le 2", "E[Y] = 1"]
    result = written(r"E[e^{\lambda X}] \le e^{\lambda^2/2}", [r"X \text{ random}", r"|X| \le 1", "E[X] = 0"])
    cited = cited_lemma("signs", result, {}, written(claim, given))
    assert "signs" in rules(proof(claim, given, cites=[cited], may_use=()))
    assert not proof(claim, given[:2], cites=[cited], may_use=(), work=150, filter=False)


def test_a_result_about_numbers_can_be_cited_at_a_random_variable():
    claim, given = r"E[f(X)] \le 1 + v", [r"X \text{ random}", r"|X| \le 1", "E[X^2] = v"]
    result = written(r"f(z) \le 1 + z^2", [r"|z| \le 1"])
    cited = cited_lemma("parabola", result, {read("z"): read("X")}, written(claim, given))
    assert "parabola" in rules(proof(claim, given, cites=[cited], may_use=()))
