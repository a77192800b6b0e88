"""Each promise of the kernel's core, held against the evaluator on random terms."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derive.kernel.derivative import differentiate
from derive.kernel.domain import domain
from derive.kernel.errors import RuleError
from derive.kernel.functions import FACTS
from derive.kernel.plan import Plan
from derive.kernel.region import region_of
from derive.kernel.theorem import Theorem, prove
from derive.numeric import enclose, truth
from derive.terms.build import PI, apply, div, mul, num, sub
from derive.terms.substitution import substitute
from tests.kernel.scalars import POINTS, X, goal, points_of, regions, terms

STEP = Fraction(1, 10**30)
EDGES = [sign * Fraction(size) for sign in (1, -1) for size in ("1e-20", "0.46", "0.9999", "1", "1.0001", "3.2", "40")]
ARGUMENTS = [*map(num, (0, 2, *EDGES)), *(mul(Fraction(k, 2), PI) for k in range(-3, 4))]


def difference_quotient(body, point):
    ahead, behind = (substitute(body, {X: apply("add", X, step)}) for step in (STEP, -STEP))
    return enclose(div(sub(ahead, behind), 2 * STEP), point, 600)


@pytest.mark.parametrize("name", FACTS)
def test_no_row_of_the_table_can_be_refuted(name):
    facts, checked = FACTS[name], 0
    for argument in ARGUMENTS:
        value = apply(name, argument)
        if not truth(facts.domain(argument), {}):
            continue
        checked += 1
        assert truth(facts.bounds(argument, value), {}) is not False
        ball = enclose(value, {}, 300)
        if facts.expansion and ball is not None:
            assert ball.overlaps(enclose(facts.expansion(argument), {}, 300))
        if facts.odd:
            assert (-ball).overlaps(enclose(apply(name, mul(-1, argument)), {}, 300))
        if facts.derivative and truth((facts.smooth or facts.domain)(argument), {}):
            slope = enclose(facts.derivative(argument), {}, 600)
            assert abs(slope - difference_quotient(apply(name, X), {X: argument})) < 1e-12 * (1 + abs(slope))
            assert not (facts.increasing and slope < 0)
    assert checked >= 4


@given(terms, regions)
def test_a_normal_form_has_the_value_of_its_term(subject, facts):
    algebra = region_of(facts).algebra
    with suppress(RuleError):
        forms = algebra.normal(subject), algebra.factor(subject).term
        for point in points_of(facts):
            if (value := enclose(subject, point, 128)) is not None:
                for form in forms:
                    assert truth(domain(form, necessary=True), point) is not False, (form, point)
                    other = enclose(form, point, 128)
                    assert other is None or other.overlaps(value), (form, point)


@given(terms, regions)
def test_every_sign_that_occurs_is_allowed(subject, facts):
    possible = region_of(facts).sign(subject)
    for point in points_of(facts):
        if (value := enclose(subject, point, 128)) is not None:
            assert {sign for sign, seen in ((1, value > 0), (0, value == 0), (-1, value < 0)) if seen} <= possible


@given(terms)
def test_necessary_conditions_hold_wherever_a_term_has_a_value(subject):
    for point in POINTS[::2]:
        if enclose(subject, point) is not None:
            assert truth(domain(subject, necessary=True), point) is not False


@given(terms, st.sampled_from(POINTS))
def test_a_derivative_is_the_limit_of_difference_quotients(subject, point):
    with suppress(RuleError):
        found = differentiate(subject, X)
        slope, quotient = enclose(found.value, point, 600), difference_quotient(subject, point)
        if truth(found.conditions, point) and slope is not None and quotient is not None and abs(slope) < 1e9:
            assert not abs(slope - quotient) > 1e-9


def test_a_theorem_comes_only_from_a_complete_plan():
    false = goal("1 < 0")
    with pytest.raises(RuleError):
        Theorem(false, "known", (), (), object())
    for plan in (None, Plan("trust_me"), Plan("known"), Plan("have", (false.claim,), (None, Plan("known")))):
        with pytest.raises(RuleError):
            prove(false, plan)
    assert prove(goal("0 < 1"), Plan("known")).rule == "known"
