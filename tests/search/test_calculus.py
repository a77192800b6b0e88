"""Limits, integrals, series and suprema, from a claim to a replayed proof."""

import json
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from derive.kernel.goal import open_conditions, root_goal
from derive.kernel.region import region_of
from derive.kernel.theorem import prove
from derive.notation import read
from derive.numeric import approximate, enclose
from derive.search import Search, find_plan
from derive.search.calculus import Evaluator
from derive.search.engine import OutOfWorkError
from derive.terms.build import FALSE, INFINITY, add, apply, div, eq, mul, num, sub, sym
from derive.terms.elaboration import elaborate
from derive.terms.lowering import lower

CASES = [json.loads(line) for line in Path(__file__).with_name("calculus_claims.jsonl").read_text().splitlines()]
TWINS = [case for case in CASES if "false_twin" in case]


def sequent(claim, given=()):
    return elaborate(read(claim, "latex"), [read(fact, "latex") for fact in given])


def is_proved(hypotheses, claim, **options):
    goal = root_goal(hypotheses, claim)
    plan = find_plan(goal, **options)
    return plan is not None and prove(goal, plan).goal is goal


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["claim"])
def test_true_claims_are_proved(case):
    assert is_proved(*sequent(case["claim"], case["given"]))


@pytest.mark.parametrize("case", TWINS, ids=lambda case: case["false_twin"])
def test_false_twins_are_not_proved_without_the_filter(case):
    assert not is_proved(*sequent(case["false_twin"], case["given"]), filter=False, work=150)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sup_{t \in T} (f(t) + g(t)) \le \sup_{t \in T} f(t) + \sup_{t \in T} g(t)", []),
        (r"|\sup_{t \in T} f(t) - \sup_{t \in T} g(t)| \le \sup_{t \in T} |f(t) - g(t)|", []),
        (r"\sup_{t \in T} c f(t) = c \sup_{t \in T} f(t)", ["c > 0"]),
        (r"\sup_{x \in A} \inf_{y \in B} f(x, y) \le \inf_{y \in B} \sup_{x \in A} f(x, y)", []),
        (r"\int_0^2 f(x) dx = 2 \int_0^1 f(2y) dy", []),
        (r"\int_a^b f(x) dx + \int_b^c f(x) dx = \int_a^c f(x) dx", []),
    ],
)
def test_unknown_functions_need_only_their_domain(claim, given):
    hypotheses, formula = sequent(claim, given)
    assert is_proved((*hypotheses, *open_conditions(hypotheses, formula)), formula)


@pytest.mark.parametrize(
    "claim",
    [
        r"\sup_{t \in T} (f(t) + g(t)) \ge \sup_{t \in T} f(t) + \sup_{t \in T} g(t)",
        r"\sup_{t \in T} c f(t) = c \sup_{t \in T} f(t)",
        r"\sup_{x \in A} \inf_{y \in B} f(x, y) \ge \inf_{y \in B} \sup_{x \in A} f(x, y)",
        r"\sup_{t \in S} f(t) \le \sup_{t \in T} f(t)",
        r"\int_0^2 f(x) dx = \int_0^1 f(2y) dy",
    ],
)
def test_false_laws_are_not_proved_without_the_filter(claim):
    hypotheses, formula = sequent(claim)
    assert not is_proved(open_conditions(hypotheses, formula), formula, filter=False, work=300)


@pytest.mark.parametrize("claim", [r"\sum_{k=0}^\infty 2^k = -1", r"\lim_{x \to 0} |x|/x = 1", r"\int_0^1 dx/x = 0"])
def test_what_diverges_is_shown_to_be_undefined(claim):
    assert is_proved(open_conditions(*sequent(claim)), FALSE)


def test_an_indeterminate_limit_is_not_routine():
    assert is_proved(*sequent(r"\lim_{x \to 0} \cos x = 1"), routine=True)
    assert not is_proved(*sequent(r"\lim_{n \to \infty} (1 + 1/n)^n = e"), routine=True)


def combinations(*texts):
    parts = st.sampled_from(texts).map(lambda text: lower(read(text, "plain")))
    pairs = st.builds(lambda join, a, b: join(a, b), st.sampled_from([add, sub, mul, mul, div]), parts, parts)
    return st.one_of(pairs, st.builds(mul, pairs, parts))


ENDS = st.sampled_from(["0", "1", "-1", "2", "1/2", "pi", "-oo", "oo"]).map(lambda text: lower(read(text, "plain")))
INTEGRANDS = combinations(
    *("x", "1", "x - 1", "1 + x^2", "abs(x)", "sqrt(x)", "log(x)", "exp(-x)", "exp(-x^2)", "sin(x)", "cos(x)"),
    *("x^2", "sqrt(1 - x^2)", "atan(x)", "min(x, 1)", "floor(x)", "sign(x)", "1/(x + 2)"),
)
SUMMANDS = combinations(
    "k", "1/k", "1/(k + 2)", "1/(2*k + 1)", "(-1)^k", "2^(-k)", "(-2/3)^k", "1/k!", "1/(2*k)!", "k^(-2)"
)
BINDERS = st.one_of(
    st.builds(apply, st.just("integral"), st.just(sym("x")), INTEGRANDS, ENDS, ENDS),
    st.builds(apply, st.just("sum"), st.just(sym("k")), SUMMANDS, st.integers(0, 3).map(num), st.just(INFINITY)),
)


@settings(max_examples=25)
@given(BINDERS)
def test_a_proved_value_agrees_with_numbers(binder):
    try:
        value = Evaluator(Search(200, filter=False)).closed_form(region_of(()), binder)
    except OutOfWorkError:
        value = None
    assume(value is not None and is_proved((), eq(binder, value), filter=False, work=300))
    estimate = approximate(binder, {}, 15)
    assume(estimate is not None)
    assert abs(float(enclose(value, {}, 200)) - float(estimate)) < 1e-6 * (1 + abs(float(estimate)))
