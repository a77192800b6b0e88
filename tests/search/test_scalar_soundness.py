"""False claims are never proved, even with the sampling filter switched off."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derive.kernel.goal import Goal, root_goal
from derive.kernel.theorem import prove
from derive.notation import read
from derive.numeric import truth
from derive.refute import find_counterexample
from derive.search import find_plan
from derive.terms.build import add, apply, mul, num
from derive.terms.elaboration import elaborate
from derive.terms.substitution import substitute
from tests.kernel.scalars import is_proved, points_of, regions, terms

CLAIMS = [json.loads(line) for line in Path(__file__).with_name("scalar_claims.jsonl").read_text().splitlines()]


def meaning(row):
    return elaborate(read(row["claim"], "latex"), [read(fact, "latex") for fact in row["given"]])


def mutants(hypotheses, claim):
    left, right = claim.args
    yield hypotheses, apply(claim.op, right, left)
    yield hypotheses, apply("lt", left, right)
    yield hypotheses, apply(claim.op, add(left, num(1) if claim.op == "eq" else mul(num(2), right)), right)
    for number in (part for part in claim.walk() if part.op == "num"):
        yield hypotheses, substitute(claim, {number: num(number.data * 101 / 100)})
    for dropped in hypotheses:
        yield tuple(fact for fact in hypotheses if fact is not dropped), claim


@pytest.mark.parametrize("row", CLAIMS, ids=lambda row: row["claim"][:50])
def test_a_true_claim_is_proved(row):
    goal = root_goal(*meaning(row))
    assert prove(goal, find_plan(goal)).goal == goal


@given(st.sampled_from(CLAIMS), st.data())
def test_a_false_mutant_is_not_proved(row, data):
    hypotheses, claim = meaning(row)
    if claim.op in ("le", "lt", "eq"):
        hypotheses, claim = data.draw(st.sampled_from(list(mutants(hypotheses, claim))))
        if find_counterexample(hypotheses, claim):
            assert not is_proved(Goal(hypotheses, claim))


@given(st.sampled_from(["le", "lt", "eq", "ne"]), terms, terms, regions)
def test_a_random_false_claim_is_not_proved(relation, left, right, facts):
    claim = apply(relation, left, right)
    if any(truth(claim, point) is False for point in points_of(facts)):
        assert not is_proved(Goal(facts, claim), 200)
