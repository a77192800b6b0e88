"""Two sides with the same sums, integrals, limits and derivatives around them are equal if what is inside is."""

from collections.abc import Iterator

from derive.document.steps import Rewriting
from derive.terms import Term
from derive.terms.build import apply, conjuncts, eq, integer
from derive.terms.inspection import only_difference
from derive.terms.substitution import fresh, substitute

_BINDERS = ("sum", "product", "integral", "limit", "derivative", "sup", "inf", "maximum", "minimum")
_TRANSPARENT = ("add", "neg", "mul", "div", "log", "exp", "E")
_CONVENTION = "both sides are defined"


def term_by_term(statement: Term, taken: frozenset[str]) -> Iterator[Rewriting]:
    """A bound letter is renamed if `taken` has its name, so that nothing said of that letter applies to it."""
    if statement.op != "eq":
        return
    left, right = statement.args
    bound: frozenset[str] = frozenset()
    given: tuple[Term, ...] = ()
    taken |= statement.free
    while left.op in (*_BINDERS, *_TRANSPARENT) and (pair := only_difference(left, right)):
        if left.op not in _BINDERS:
            if left.op == "E" and (left.args[0] is right.args[0] or "P" in left.args[0].ops):
                break
            left, right = pair
            continue
        if left.args[1] is right.args[1]:
            break
        letter = fresh(taken | bound, left.args[0].data)
        renamed = {left.args[0]: letter}
        given += tuple(substitute(each, renamed, tidy=False) for each in range_of(left))
        left, right = (substitute(each, renamed, tidy=False) for each in pair)
        bound |= letter.free
    if bound:
        yield Rewriting(eq(left, right), given, _CONVENTION, bound)


def range_of(binder: Term) -> tuple[Term, ...]:
    """What is known of the bound letter."""
    letter, _, *ends = binder.args
    if binder.op in ("sup", "inf"):
        return conjuncts(ends[0])
    if binder.op in ("limit", "derivative"):
        return ()
    # An integral may run backwards, so its ends are not bounds unless they are numbers.
    if binder.op == "integral" and not _runs_upwards(*ends):
        return ()
    op, whole = ("lt", ()) if binder.op == "integral" else ("le", (integer(letter),))
    bounds = (apply(op, ends[0], letter), apply(op, letter, ends[1]))
    return (*whole, *(each for each in bounds if "infinity" not in each.ops))


def _runs_upwards(low: Term, high: Term) -> bool:
    return high.op == "infinity" or (low.op == high.op == "num" and low.data < high.data)
