"""Means under a named distribution."""

from derive.kernel.dependence import Place, almost, defined, mean, opened, outcome_for
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.laws import LAWS, STATISTICS, Law
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    INFINITY,
    add,
    all_of,
    any_of,
    apply,
    between,
    eq,
    in_range,
    lt,
    mul,
    ne,
    neg,
    power,
)
from derive.terms.substitution import fresh, substitute


def law_of(declaration: Term) -> tuple[Law, tuple[Term, ...], Term]:
    """The row of the table, the parameters, and what must be proved before using them."""
    require(declaration.op == "law" and declaration.data in LAWS, "a named distribution")
    law, parameters = LAWS[declaration.data], declaration.args[2:]
    require(len(parameters) == law.parameters, "the parameters of the distribution")
    return law, parameters, all_of(declaration, *map(defined, parameters), law.admissible(*parameters))


@rule
def support(goal: Goal, declaration: Term) -> tuple[Goal, ...]:
    """A variable takes only the values that its distribution allows."""
    law, parameters, provided = law_of(declaration)
    w = outcome_for(goal, declaration)
    x, ends = opened(declaration, "law", w), law.ends(*parameters)
    if declaration.data in ("rademacher", "bernoulli"):
        return goal.using(almost(w, any_of(*(eq(x, end) for end in ends))), provided)
    return goal.using(almost(w, in_range(x, *ends) if law.discrete else between(x, *ends, strict=True)), provided)


@rule
def no_atom(goal: Goal, declaration: Term, value: Term) -> tuple[Goal, ...]:
    """A variable with a density almost never takes a given value."""
    law, _, provided = law_of(declaration)
    require(not law.discrete, "a distribution with a density")
    w = outcome_for(goal, declaration, value)
    return goal.using(almost(w, ne(opened(declaration, "law", w), value)), all_of(provided, defined(value)))


@rule
def tabulated(goal: Goal, declaration: Term, statistic: Term, argument: Term) -> tuple[Goal, ...]:
    """A moment, a generating function or a probability, from the table of distributions."""
    law, parameters, provided = law_of(declaration)
    condition, value = law.row(statistic.data, argument, *parameters)
    require(condition is not FALSE, "a row of the table")
    w = outcome_for(goal, declaration, argument)
    average = mean(w, STATISTICS[statistic.data](opened(declaration, "law", w), argument))
    return goal.using(all_of(defined(average), eq(average, value)), all_of(provided, defined(argument), condition))


@rule
def distribution(goal: Goal, declaration: Term, average: Term) -> tuple[Goal, ...]:
    """E h(X) is the sum or the integral of h against the distribution of X, if that converges absolutely."""
    law, parameters, provided = law_of(declaration)
    w = outcome_for(goal, declaration, average)
    x = fresh(Place.top(goal, w, declaration, average).taken, "k" if law.discrete else "x")
    h = substitute(opened(average, "expect", w), {opened(declaration, "law", w): x})
    require(w.data not in h.free, "a function of this one variable")
    ends = law.ends(*parameters)
    if declaration.data in ("rademacher", "bernoulli"):
        value = converges = add(*(mul(law.weight(end, *parameters), substitute(h, {x: end})) for end in ends))
    else:
        weight = law.weight(x, *parameters)
        value = converges = Term("sum" if law.discrete else "integral", (x, mul(h, weight), *ends))
        if law.discrete and ends[1] is INFINITY:
            converges = Term("sum", (x, mul(apply("abs", h), weight), *ends))
    return goal.needs_defined(converges), *goal.using(all_of(defined(average), eq(average, value)), provided)


def image_of(declaration: Term, scale: Term, shift: Term) -> tuple[Term, tuple[Term, ...]]:
    """The condition under which scale * X + shift has a distribution of the same name, and its parameters."""
    match declaration.data, declaration.args[2:]:
        case "normal", (centre, variance):
            return ne(scale, 0), (add(mul(scale, centre), shift), mul(power(scale, 2), variance))
        case "uniform", ends:
            images = [add(mul(scale, end), shift) for end in ends]
            return ne(scale, 0), (apply("min", *images), apply("max", *images))
        case "exponential", (rate,):
            return all_of(lt(0, scale), eq(shift, 0)), (mul(rate, power(scale, -1)),)
        case "rademacher", ():
            return all_of(eq(power(scale, 2), 1), eq(shift, 0)), ()
        case "bernoulli", (p,):
            return all_of(eq(scale, -1), eq(shift, 1)), (add(1, neg(p)),)
    return FALSE, ()


@rule
def rescaled(goal: Goal, declaration: Term, scale: Term, shift: Term) -> tuple[Goal, ...]:
    """The claim gives the distribution of scale * X + shift."""
    _, _, provided = law_of(declaration)
    condition, parameters = image_of(declaration, scale, shift)
    claim, w = goal.claim, outcome_for(goal, declaration, scale, shift)
    require(claim.data == declaration.data and len(claim.args) == len(declaration.args), "the same distribution")
    is_image = almost(w, eq(opened(claim, "law", w), add(mul(scale, opened(declaration, "law", w)), shift)))
    return goal.needs(provided), goal.needs(all_of(condition, is_image, *map(eq, claim.args[2:], parameters)))
