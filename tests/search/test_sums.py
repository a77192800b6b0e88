"""Sums, products, vectors, integers and unnamed constants, from a claim to a replayed proof."""

import json
from pathlib import Path

import pytest

from derive.kernel.goal import root_goal
from derive.kernel.theorem import prove
from derive.notation import read
from derive.search import find_plan
from derive.terms.build import negate
from derive.terms.elaboration import elaborate

CASES = [json.loads(line) for line in Path(__file__).with_name("sum_claims.jsonl").read_text().splitlines()]
CONSTANTS = [case for case in CASES if case["family"] == "constants" and "lesssim" not in str(case["given"])]


def sequent(claim, given):
    return elaborate(read(claim, "latex"), [read(fact, "latex") for fact in given])


def false_twin(case):
    """The claim with a slip in it, or without a hypothesis that it needs."""
    return sequent(case.get("false_twin", case["claim"]), [fact for fact in case["given"] if fact != case.get("needs")])


def theorem(hypotheses, claim, **options):
    goal = root_goal(hypotheses, claim)
    plan = find_plan(goal, **options)
    return plan and prove(goal, plan)


def name(case):
    return case["claim"]


@pytest.mark.parametrize("case", CASES, ids=name)
def test_true_claims_are_proved(case):
    assert theorem(*sequent(case["claim"], case["given"]))


@pytest.mark.parametrize("case", CASES, ids=name)
def test_false_twins_are_not_proved_without_the_filter(case):
    assert not theorem(*false_twin(case), filter=False, work=150)


@pytest.mark.parametrize("case", CONSTANTS, ids=name)
def test_only_the_false_bound_has_a_proved_negation(case):
    hypotheses, claim = false_twin(case)
    assert theorem(hypotheses, negate(claim))
    hypotheses, claim = sequent(case["claim"], case["given"])
    assert not theorem(hypotheses, negate(claim), filter=False, work=200)


@pytest.mark.parametrize(
    ("claim", "given", "rule"),
    [
        (r"\left(\sum_{i=1}^n a_i\right)^2 \le n \sum_{i=1}^n a_i^2", [], "cauchy_schwarz"),
        (r"\frac1n \sum_{i=1}^n \log a_i \le \log\left(\frac1n \sum_{i=1}^n a_i\right)", ["a_i > 0"], "jensen"),
        (r"\sum_{i=1}^n a_i \le \sum_{i=1}^n |a_i|", [], "termwise"),
        (r"\sum_{k=1}^n k^2 = \frac{n(n+1)(2n+1)}{6}", [], "telescope"),
    ],
)
def test_a_routine_proof_uses_the_expected_rule(claim, given, rule):
    found = theorem(*sequent(claim, [r"n \in \mathbb{N}", *given]), routine=True)
    assert rule in {step.rule for step in found.steps()}
