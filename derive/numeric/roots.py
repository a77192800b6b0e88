"""A number with no closed form: the one root of an equation between two rationals."""

from flint import arb, ctx, fmpq

from derive.numeric import values
from derive.numeric.balls import hull, to_ball
from derive.numeric.panels import Curve, midpoint
from derive.numeric.scope import Scope
from derive.numeric.values import NoValue
from derive.terms import build
from derive.terms.operators import SCOPE
from derive.terms.term import Term

_DISCONTINUOUS = frozenset({"floor", "ceiling", "sign", "cases", "indicator"} | SCOPE.keys())


def is_continuous(term: Term) -> bool:
    """Whether the term is continuous wherever it is defined. 0^x is not."""
    return not term.ops & _DISCONTINUOUS and all(
        part.args[1].op == "num" or (part.args[0].op == "num" and part.args[0].data > 0)
        for part in term.walk()
        if part.op == "pow"
    )


def root_between(letter: Term, function: Term, low: fmpq, high: fmpq) -> Term:
    """The least value of the letter between the ends at which the function, of that letter alone, is zero."""
    ends = (build.num(values.fraction(end)) for end in (low, high))
    condition = Term("and", (*build.between(letter, *ends).args, build.eq(function, 0)))
    return Term("inf", (letter, letter, condition), "attained")


def is_root(term: Term) -> bool:
    if term.op != "inf" or term.free or term.args[1] is not term.args[0]:
        return False
    letter, _, condition = term.args
    if condition.op != "and" or [part.op for part in condition.args] != ["le", "le", "eq"]:
        return False
    (low, first), (second, high), (_, zero) = (part.args for part in condition.args)
    return first is second is letter and low.op == high.op == "num" and zero is build.ZERO


def has_only_roots(term: Term) -> bool:
    return all(is_root(part) for part in term.walk() if part.op in ("sup", "inf"))


def parts_of(root: Term) -> tuple[Term, Term, fmpq, fmpq]:
    """The letter, the function and the two ends."""
    above, below, equation = root.args[2].args
    return root.args[0], equation.args[0], values.rational(above.args[0].data), values.rational(below.args[1].data)


def evaluate(root: Term, scope: Scope) -> arb:
    """A smooth function that changes sign, with a slope that does not, has one root. Newton's method narrows it."""
    letter, function, low, high = parts_of(root)
    curve = Curve(letter, function, Scope({}, meter=scope.meter))
    ball = hull(arb(low), arb(high))
    if low > high or values.sign(curve.at(low)) * values.sign(curve.at(high)) >= 0:
        raise NoValue
    for _ in range(int(ctx.prec).bit_length() + 4):
        slope, middle = curve.taylor(ball, 2)[1], midpoint(ball)
        if slope.contains(0):
            raise NoValue
        narrower = values.finite(middle - to_ball(curve.at(arb(middle))) / slope)
        if not narrower.rad() < ball.rad():
            break
        ball = narrower
    return ball
