"""Unknown functions that are known to be monotone, convex, concave or Lipschitz on the whole line."""

from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import add, apply, implies, is_infinite, le, mul, sub
from derive.terms.operators import PROPERTIES
from derive.terms.substitution import instance


def value_at(declaration: Term, point: Term) -> Term:
    function = declaration.args[0]
    return function.with_args((*function.args[:-1], point))


def _letters(goal: Goal, declaration: Term, *terms: Term) -> tuple[Term, Term]:
    require(declaration.op in PROPERTIES and declaration in goal.region.facts, "a declared function")
    function = declaration.args[0]
    require(function.op == "call" and len(function.args) == 1 + function.data.endswith("_"), "one argument")
    require(not any("vector" in term.ops for term in (goal.claim, *goal.region.facts, *terms)), "a function of numbers")
    x = goal.region.fresh("x", goal.claim, *terms)
    return x, goal.region.fresh("y", goal.claim, x, *terms)


@rule
def two_points(goal: Goal, declaration: Term) -> tuple[Goal, ...]:
    """What being monotone or Lipschitz says of any two values."""
    x, y = _letters(goal, declaration)
    first, second = value_at(declaration, x), value_at(declaration, y)
    if declaration.op == "lipschitz":
        constants = declaration.args[1:]
        fact = le(apply("abs", sub(first, second)), mul(*constants, apply("abs", sub(x, y))))
    else:
        require(declaration.data in ("increasing", "decreasing"), "a monotone function")
        constants = ()
        fact = implies(le(x, y), le(first, second) if declaration.data == "increasing" else le(second, first))
    return goal.needs_defined(*constants), goal.assuming(apply("forall", x, apply("forall", y, fact)))


@rule
def supporting_line(goal: Goal, declaration: Term, point: Term, slope: Term) -> tuple[Goal, ...]:
    """A convex function lies above a line through any point of its graph, and a concave one below.

    The slope is a fresh letter, or else the derivative at the point.
    """
    x, _ = _letters(goal, declaration, point, slope)
    require(declaration.data in ("convex", "concave"), "a convex or concave function")
    if slope.op == "derivative":
        letter, body, at = slope.args
        is_own = body is value_at(declaration, letter) and all(letter.data not in arg.free for arg in body.args[:-1])
        require(is_own and at is point, "the function's derivative at the point")
    else:
        require(
            slope.op == "sym" and slope.data not in goal.region.names | goal.claim.free | point.free, "a fresh letter"
        )
    sides = add(value_at(declaration, point), mul(slope, sub(x, point))), value_at(declaration, x)
    fact = le(*sides[:: 1 if declaration.data == "convex" else -1])
    return goal.needs_defined(point, slope), goal.assuming(apply("forall", x, fact))


@rule
def locally_integrable(goal: Goal, declaration: Term) -> tuple[Goal, ...]:
    """Such a function is monotone or continuous, so it has an integral between any two numbers."""
    require(goal.claim.op == "defined" and goal.claim.args[0].op == "integral", "a claim that an integral exists")
    integral, (x, _) = goal.claim.args[0], _letters(goal, declaration)
    require(instance(integral, x) is value_at(declaration, x), "an integral of the function itself")
    require(not any(map(is_infinite, integral.args[2:])), "a bounded range")
    return (goal.needs_defined(*integral.args[2:], *declaration.args[1:], value_at(declaration, x)),)
