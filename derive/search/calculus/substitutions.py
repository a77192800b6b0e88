"""Changes of variable that may make a function easier to integrate."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from derive.kernel.derivative import differentiate
from derive.kernel.domain import domain
from derive.kernel.errors import RuleError
from derive.kernel.region import Region
from derive.search.calculus.shapes import (
    coefficients,
    is_rational,
)
from derive.search.shapes import solve_for
from derive.terms import Term
from derive.terms.build import (
    ZERO,
    add,
    apply,
    conjuncts,
    div,
    exp,
    lt,
    mul,
    neg,
    power,
    sqrt,
    sub,
)
from derive.terms.substitution import substitute

_GROWTH = 6
_MOST_TRIED = 4


def substitutions(region: Region, body: Term, x: Term, y: Term) -> Iterator[tuple[Term, Term, tuple[Term, ...]]]:
    """Terms u(x), each with the body as a density in y = u(x), and what is known of y. Rational results first."""
    found = []
    for inner, values in _changes(region, body, x, y):
        facts: tuple[Term, ...] = (lt(0, y),) if region.knows(lt(0, inner)) else ()
        if inner.op in ("sin", "cos"):
            facts = (*facts, lt(-1, y), lt(y, 1))
        facts += tuple(lt(*part.args) for part in conjuncts(domain(values.get(x, y))) if part.op == "le")
        with suppress(RuleError):
            algebra = region.assuming(*facts).algebra
            density = div(substitute(body, {inner: y}), differentiate(inner, x).value)
            if x.data in algebra.normal(density).free:
                density = substitute(algebra.normal(density), values)
            if (
                x.data not in (new_body := algebra.normal(density)).free
                and new_body.size <= _GROWTH * body.size
                and substitute(new_body, {y: x}) is not body
            ):
                found.append((inner, new_body, facts))
    yield from sorted(found, key=lambda change: (not is_rational(change[1], y), change[1].size))[:_MOST_TRIED]


def _changes(region: Region, body: Term, x: Term, y: Term) -> Iterator[tuple[Term, dict[Term, Term]]]:
    """Candidates for y, each with the replacements that remove x."""
    moving = [part for part in body.walk(into_binders=False) if x.data in part.free and part is not x]
    inners = [part for part in moving if part.op != "mul" and not (part.op == "pow" and part.args[0].op == "add")]
    inners += [part.args[0] for part in moving if part.op in ("exp", "sin", "cos", "atan", "asin", "erf")]
    inners += [exp(neg(part.args[0])) for part in moving if part.op == "exp"]
    for part in moving:
        if part.op == "pow" and part.args[1].op == "num":
            base, exponent = part.args[0], part.args[1].data
            if exponent.denominator > 1:
                inners.append(power(base, Fraction(1, exponent.denominator)))
                if (quadratic := coefficients(region, base, x)) and len(quadratic) == 3 and quadratic[1] is ZERO:
                    scale = sub(1, mul(quadratic[2], power(y, 2)))
                    yield div(x, sqrt(base)), {x: div(mul(y, sqrt(quadratic[0])), sqrt(scale))}
            elif base is x and exponent > 0:
                inners.append(power(x, exponent + 1))
    for inner in dict.fromkeys(inners):
        if inner is not x and inner.op not in ("sin", "cos"):
            value = solve_for(region, inner, y, x)
            yield inner, {x: value} if value else {}
    for angle in dict.fromkeys(part.args[0] for part in moving if part.op in ("sin", "cos")):
        sine, cosine, other, norm = apply("sin", angle), apply("cos", angle), sqrt(sub(1, mul(y, y))), add(1, mul(y, y))
        yield sine, {sine: y, cosine: other}
        yield cosine, {cosine: y, sine: other}
        yield apply("tan", angle), {sine: div(y, sqrt(norm)), cosine: div(1, sqrt(norm))}
        yield div(sine, add(1, cosine)), {sine: div(mul(2, y), norm), cosine: div(sub(2, norm), norm)}
