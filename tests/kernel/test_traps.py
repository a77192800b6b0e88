"""Steps that would prove something false."""

import pytest

from derive.kernel.dependence import almost, defined, mean
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal, root_goal
from derive.kernel.rule import subgoals
from derive.notation import read
from derive.terms import Term
from derive.terms.build import FALSE, INFINITY, MINUS_INFINITY, all_of, eq, le, lt, sym
from derive.terms.lowering import lower


def term(text):
    return lower(read(text, "latex"))


def test_infinity_is_not_a_value_to_substitute():
    series = term(r"\sum_{k=1}^\infty 1/k")
    with pytest.raises(RuleError):
        subgoals(Goal((eq(series, INFINITY),), FALSE), "eliminate", (series, INFINITY))


def test_infinite_bounds_do_not_make_a_mean_finite():
    w = sym("w")
    variable = Term("call", (w,), "X")
    bounds = almost(w, all_of(le(MINUS_INFINITY, variable), le(variable, INFINITY)))
    with pytest.raises(RuleError):
        subgoals(Goal((), defined(mean(w, variable))), "finite_mean", (bounds,))


def test_normal_form_keeps_the_side_from_which_a_limit_is_taken():
    claim = term(r"\lim_{x \to 0} \frac{(\sqrt{x})^2}{|x|} = \lim_{x \to 0} \frac{-(\sqrt{-x})^2}{|x|}")
    with pytest.raises(RuleError):
        subgoals(Goal((), claim), "algebra", ())


def test_an_existential_given_says_nothing_of_every_value():
    region = root_goal((term(r"\exists x: \log x = y"),), lt(5, sym("y"))).region
    assert [fact.op for fact in region.facts] == ["exists"]
