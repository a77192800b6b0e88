"""Random scalar terms and regions, and goals from text, for the kernel's tests."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal, root_goal
from derive.kernel.rule import subgoals
from derive.notation import read
from derive.numeric import truth
from derive.search import find_plan
from derive.terms.build import PI, apply, conjuncts, div, integer, le, lt, ne, num, power, sub, sym
from derive.terms.lowering import lower
from derive.terms.operators import FUNCTIONS

X, Y = sym("x"), sym("y")
VALUES = [Fraction(v) for v in ("-3", "-2", "-1", "-1/2", "0", "1/3", "1", "2", "7/2")]
POINTS = [{X: x, Y: y} for x, y in product(VALUES, VALUES)]

_EXPONENTS = [Fraction(v) for v in ("-2", "-1", "-1/2", "-1/3", "0", "1/3", "1/2", "2/3", "3/2", "2", "3")]
_COMMON = ["exp", "log", "abs"] * 4 + sorted(FUNCTIONS)

terms = st.recursive(
    st.sampled_from([X, Y, X, Y, X, Y, PI, *map(num, (-1, 0, 1, 2, Fraction(1, 2), -8))]),
    lambda inner: st.one_of(
        st.builds(apply, st.sampled_from(["add", "mul", "mul", "pow", "min", "max", "binomial"]), inner, inner),
        st.builds(sub, inner, inner),
        st.builds(div, inner, inner),
        st.builds(power, inner, st.sampled_from(_EXPONENTS)),
        st.builds(apply, st.sampled_from(_COMMON), inner),
        st.builds(lambda a, b, c: apply("cases", a, lt(0, c), b, le(c, 0)), inner, inner, inner),
    ),
    max_leaves=6,
)
_FACTS = [fact for v in (X, Y) for fact in (lt(0, v), le(0, v), lt(v, 0), le(v, 0), le(1, v), lt(v, 1), ne(v, 0))]
regions = st.lists(st.sampled_from([*_FACTS, integer(X), integer(Y), le(X, Y), lt(Y, X)]), max_size=3, unique=True).map(
    tuple
)


def points_of(facts):
    return [point for point in POINTS if all(truth(fact, point) for fact in facts)]


def term(text):
    return lower(read(text, "plain"))


def goal(claim, *given):
    return Goal(tuple(part for fact in given for part in conjuncts(term(fact))), term(claim))


def is_proved(target, work=400):
    """With the sampling filter off, so that only the kernel stands in the way."""
    return find_plan(target, work=work, filter=False) is not None


def proves(claim, *given, work=2500):
    target = goal(claim, *given)
    return find_plan(root_goal(target.hypotheses, target.claim), work=work) is not None


def goes_through(target, rule, *args):
    """Whether the rule applies and every subgoal that it leaves can be proved."""
    try:
        remaining = subgoals(target, rule, tuple(term(arg) if isinstance(arg, str) else arg for arg in args))
    except RuleError:
        return False
    return all(is_proved(part, 150) for part in remaining)
