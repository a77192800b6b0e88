"""Conditional expectation. `conditional` is one fixed version, a function of the variables conditioned on."""

from derive.kernel.dependence import Place, all_exist, almost, declare, defined, mean, opened, outcome_for, sources
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import add, all_of, apply, eq, mul
from derive.terms.substitution import instance, substitute


def _parts(average: Term, w: Term) -> tuple[Term, Term]:
    """The u and the list Y of an argument E[E[u | Y]]."""
    inner = opened(average, "expect", w)
    require(inner.op == "conditional" and inner.args[3] is w, "the mean of a conditional mean")
    require(inner.args[0] is w or w.data not in inner.args[1].free | inner.args[2].free, "one outcome")
    require(inner.args[2].op == "list", "a list of conditions")
    return instance(inner, w), instance(inner, w, 2)


def given(w: Term, body: Term, variables: Term) -> Term:
    return Term("conditional", (w, body, variables, w))


@rule
def tower(goal: Goal, average: Term) -> tuple[Goal, ...]:
    """E[E[u | Y]] = E u"""
    w = outcome_for(goal, average)
    plain = mean(w, _parts(average, w)[0])
    return goal.using(all_of(defined(average), eq(average, plain)), defined(plain))


@rule
def nested_tower(goal: Goal, finer: Term, coarser: Term) -> tuple[Goal, ...]:
    """E[E[u | Z] | Y] = E[u | Y], where Y is a function of Z. The arguments are E[E[u | Z]] and E[E[u | Y]]."""
    w = outcome_for(goal, finer, coarser)
    (u, more), (same, fewer) = _parts(finer, w), _parts(coarser, w)
    require(u is same, "one variable under two conditions")
    determined = all_exist(sources(fewer, more.args, Place.top(goal, w, finer, coarser)))
    fact = almost(w, eq(given(w, given(w, u, more), fewer), given(w, u, fewer)))
    return goal.using(fact, defined(mean(w, u)), determined)


@rule
def conditional_linearity(goal: Goal, average: Term, relation: Term, known: Term, *pairs: Term) -> tuple[Goal, ...]:
    """If u ~ h + h1 u1 + ..., where the h are functions of Y, then E[u | Y] ~ h + h1 E[u1 | Y] + ...

    The arguments are E[E[u | Y]], the relation le, ge or eq as a letter, and the means of h, h1, u1, h2, u2...
    """
    require(relation.data in ("le", "ge", "eq") and len(pairs) % 2 == 0, "a relation, and pairs of factors")
    w = outcome_for(goal, average, known, *pairs)
    u, variables = _parts(average, w)
    h, *bodies = (opened(term, "expect", w) for term in (known, *pairs))
    weights, parts = bodies[::2], bodies[1::2]
    top = Place.top(goal, w, average, known, *pairs)
    determined = all_exist(sources(Term("list", (h, *weights)), variables.args, top))

    def compared(left: Term, right: Term) -> Term:
        return almost(w, apply("le", right, left) if relation.data == "ge" else apply(relation.data, left, right))

    inside = compared(u, add(h, *map(mul, weights, parts)))
    outside = add(h, *(mul(weight, given(w, part, variables)) for weight, part in zip(weights, parts, strict=True)))
    finite = all_of(*(defined(mean(w, body)) for body in (u, *parts)))
    return goal.using(compared(given(w, u, variables), outside), finite, determined, inside)


@rule
def frozen(goal: Goal, nested: Term, declaration: Term) -> tuple[Goal, ...]:
    """For independent X and Y, E[u(X, Y) | X] is the mean of u(x, Y) at x = X, and its mean is E u(X, Y).

    `nested` is the mean over w of the mean over v of u(X(w), Y(v)), and `declaration` lists X and Y.
    """
    w = outcome_for(goal, nested, declaration)
    inner, blocks = opened(nested, "expect", w), opened(declaration, "independent", w)
    require(blocks.op == "list" and [block.op for block in blocks.args] == ["list", "list"], "two blocks of variables")
    v = outcome_for(goal, nested, declaration, w)
    body, (held, averaged) = opened(inner, "expect", v), blocks.args
    first = all_exist(sources(body, (held,), Place.top(goal, w, nested, declaration, v)))
    second = all_exist(sources(body, (substitute(averaged, {w: v}),), Place.top(goal, v, nested, declaration, w)))
    require(not {w.data, v.data} & (first.free | second.free), "variables whose indices are not random")
    u = substitute(body, {v: w})
    facts = defined(nested), eq(mean(w, u), nested), almost(w, eq(given(w, u, held), inner))
    return goal.using(
        all_of(*facts), defined(mean(w, u)), declare("independent", w, held, averaged), all_of(first, second)
    )
