"""An event as a random term that passes a level."""

from derive.kernel.binders import with_body
from derive.kernel.region import Region
from derive.kernel.signs import NEGATIVE, POSITIVE
from derive.search.probability.variables import affine, is_random
from derive.terms import Term
from derive.terms.build import (
    ZERO,
    add,
    all_of,
    any_of,
    apply,
    conjuncts,
    div,
    implies,
    in_range,
    mul,
    neg,
    negate,
    sub,
)
from derive.terms.substitution import substitute


def _signed_summands(term: Term) -> list[Term]:
    if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num":
        return [mul(term.args[0], part) for part in _signed_summands(term.args[1])]
    return [part for each in term.args for part in _signed_summands(each)] if term.op == "add" else [term]


def threshold(event: Term, w: Term) -> tuple[Term, Term] | None:
    """(u, a) for the event that u >= a, or that u > a, where a is constant."""
    if event.op not in ("le", "lt"):
        return None
    parts = _signed_summands(sub(event.args[1], event.args[0]))
    constants = (neg(part) for part in parts if not is_random(part, w))
    return add(*(part for part in parts if is_random(part, w))), add(*constants)


def unscaled(region: Region, u: Term, level: Term, w: Term) -> tuple[Term, Term]:
    """The same event, without a constant factor on u, and for a sum without the constants in its terms."""
    parts = affine(region, u, w)
    if not parts or region.sign(parts[0]) not in (POSITIVE, NEGATIVE):
        return u, level
    sign = 1 if region.sign(parts[0]) == POSITIVE else -1
    core, level = parts[1], div(sub(level, parts[2]), mul(sign, parts[0]))
    if core.op != "sum":
        return mul(sign, core), level
    terms = _signed_summands(mul(sign, core.args[1]))
    shift = add(*(term for term in terms if not is_random(term, w)))
    if shift is not ZERO:
        level = sub(level, with_body(core, core.args[0], shift))
    return with_body(core, core.args[0], add(*(term for term in terms if is_random(term, w)))), level


def with_connectives(event: Term) -> Term:
    """A comparison with a minimum, a maximum or an absolute value, as `and` or `or` of plainer ones."""
    for side, extreme in enumerate(event.args) if event.op in ("le", "lt") else ():
        if extreme.op in ("min", "max", "abs"):
            values = (extreme.args[0], neg(extreme.args[0])) if extreme.op == "abs" else extreme.args
            join = all_of if (extreme.op == "min") == (side == 1) else any_of
            return join(*(substitute(event, {extreme: value}) for value in values))
    return event


def for_every_index(event: Term) -> Term | None:
    """The product of indicators that is 1 exactly on the event, if that bounds all the terms of a range."""
    if event.op == "not" and event.args[0].op == "exists" and len(parts := conjuncts(event.args[0].args[1])) > 3:
        event = Term("forall", (event.args[0].args[0], implies(all_of(*parts[:3]), negate(all_of(*parts[3:])))))
    if event.op == "forall" and event.args[1].op == "implies":
        index, (inside, each) = event.args[0], event.args[1].args
        if len(inside.args) == 3 and inside is in_range(index, inside.args[1].args[0], inside.args[2].args[-1]):
            return Term("product", (index, apply("indicator", each), inside.args[1].args[0], inside.args[2].args[1]))
    for extreme, op in zip(event.args, ("maximum", "minimum"), strict=False) if event.op in ("le", "lt") else ():
        if extreme.op == op and extreme.args[0].data not in event.free:
            each = apply("indicator", substitute(event, {extreme: extreme.args[1]}))
            return Term("product", (extreme.args[0], each, *extreme.args[2:]))
    return None
