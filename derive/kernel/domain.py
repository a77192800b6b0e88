"""Where a term is defined, as formulas."""

from collections.abc import Iterator
from functools import lru_cache

from derive.kernel import derivative
from derive.kernel.functions import FACTS
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    INFINITY,
    TRUE,
    all_of,
    any_of,
    apply,
    conjuncts,
    implies,
    in_range,
    integer,
    is_infinite,
    le,
    lt,
    ne,
    negate,
)
from derive.terms.operators import COMPARISONS, CONNECTIVES, RANGED, SCOPE
from derive.terms.substitution import substitute

_TOTAL = COMPARISONS | CONNECTIVES | {"num", "sym", "pi", "at", "call", "add", "mul", "min", "max", "indicator"}
_TOTAL |= {"integer", "member", "lesssim"}
_VALUES_OF_BINDERS = ("integral", "limit", "derivative", "expect", "sup", "inf", "conditional")


def compares_with_infinity(formula: Term) -> bool:
    """Such a formula says how a limit behaves. It is no comparison of numbers, and is always defined."""
    return formula.op in COMPARISONS and any(map(is_infinite, formula.args))


def is_judgement(term: Term) -> bool:
    """A formula that is simply true or false of its arguments as they stand, defined or not."""
    return term.op in _JUDGEMENTS or compares_with_infinity(term)


_JUDGEMENTS = {"defined", "shape", "lipschitz", "independent", "identical", "law"}


@lru_cache(maxsize=1 << 15)
def domain(term: Term, necessary: bool = False) -> Term:
    """Conditions that make the term defined, innermost first; with `necessary`, conditions that follow from it."""
    args, op = term.args, term.op
    if is_judgement(term):
        return TRUE
    if op in ("and", "or", "implies"):
        reached, conditions = TRUE, []
        for part in args:
            conditions.append(_guarded(reached, domain(part, necessary)))
            reached = all_of(reached, negate(part) if op == "or" else part)
        return all_of(*conditions)
    if op == "cases":
        reached, conditions = TRUE, []
        for value, condition in zip(args[::2], args[1::2], strict=True):
            conditions.append(_guarded(reached, domain(condition, necessary)))
            conditions.append(_guarded(all_of(reached, condition), domain(value, necessary)))
            reached = all_of(reached, negate(condition))
        return all_of(*conditions, TRUE if TRUE in args[1::2] else any_of(*args[1::2]))
    if op in SCOPE:
        ends = [end for end in args[SCOPE[op] :] if not is_infinite(end)]
        return all_of(*(domain(end, necessary) for end in ends), _of_binder(term, necessary))
    return all_of(*(domain(arg, necessary) for arg in args), _of_operator(term, necessary))


def _guarded(guard: Term, conditions: Term) -> Term:
    remaining = all_of(*(part for part in conjuncts(conditions) if part not in conjuncts(guard)))
    return TRUE if remaining is TRUE else implies(guard, remaining)


def _of_operator(term: Term, necessary: bool) -> Term:
    if term.op in _TOTAL:
        return TRUE
    if term.op in FACTS:
        return TRUE if necessary and term.op == "gamma" else FACTS[term.op].domain(term.args[0])
    if term.op == "pow":
        return power_domain(term.args[0], term.args[1], necessary)
    if term.op == "binomial":
        return integer(term.args[1])
    if necessary:
        return TRUE
    return FALSE if term is INFINITY else apply("defined", term)


def power_domain(base: Term, exponent: Term, necessary: bool) -> Term:
    if exponent.op == "num":
        if exponent.data.denominator % 2:
            return TRUE if exponent.data >= 0 else ne(base, 0)
        return le(0, base) if exponent.data > 0 else lt(0, base)
    no_pole = any_of(ne(base, 0), le(0, exponent))
    if necessary:
        return no_pole
    return any_of(lt(0, base), all_of(any_of(le(0, base), integer(exponent)), no_pole))


def _of_binder(term: Term, necessary: bool) -> Term:
    letter, body = term.args[:2]
    if term.op == "exists" and necessary:
        # Whoever grants that some x has log x = y does not grant that every x is positive.
        return TRUE
    if term.op in ("forall", "exists", "almost"):
        inner = domain(body, necessary)
        return TRUE if inner is TRUE else Term("almost" if term.op == "almost" else "forall", (letter, inner))
    if term.op == "conditional":
        return apply("defined", apply("expect", letter, body))
    if term.op == "expect" and body.op == "indicator":
        return domain(apply("almost", letter, body.args[0]), necessary)
    if term.op in RANGED:
        return _of_range(term, necessary)
    if term.op == "derivative" and not necessary and (found := derivative.at_point(term)):
        return found.conditions
    return apply("defined", term) if term.op in _VALUES_OF_BINDERS or not necessary else TRUE


def _of_range(term: Term, necessary: bool) -> Term:
    index, body, low, high = term.args
    if any(map(is_infinite, (low, high))):
        return apply("defined", term)
    inner = domain(body, necessary)
    if index.data in low.free | high.free:
        index = derivative.fresh_for(term)
        inner = substitute(inner, {term.args[0]: index})
    terms_defined = TRUE if inner is TRUE else apply("forall", index, implies(in_range(index, low, high), inner))
    not_empty = le(low, high) if term.op in ("maximum", "minimum") else TRUE
    return all_of(integer(low), integer(high), not_empty, terms_defined)


def defined_parts(term: Term) -> Iterator[Term]:
    """Subterms that are defined wherever the term is."""
    yield term
    if is_judgement(term):
        return
    if term.op in ("and", "or", "implies"):
        always_read = term.args[:1]
    else:
        always_read = term.args[1:2] if term.op == "cases" else term.args[SCOPE.get(term.op, 0) :]
    for arg in always_read:
        if not is_infinite(arg):
            yield from defined_parts(arg)
