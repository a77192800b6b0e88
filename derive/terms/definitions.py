"""Givens that define a function, a random variable or a vector, and their unfolding."""

from collections.abc import Callable

from derive.terms.build import rebuild
from derive.terms.letters import Sequent, rewrite
from derive.terms.operators import SCOPE
from derive.terms.substitution import fresh, substitute, substitute_function
from derive.terms.term import Term, head_name

_EQUATIONS = ("eq", "defines")
_CALCULUS = ("derivative", "integral", "limit")


def defined_by(given: Term) -> Term | None:
    """The letter or entry that stands alone on the left of an equation."""
    if given.op in _EQUATIONS and given.args[0].op in ("sym", "at"):
        left, right = given.args
        if left not in right.walk():
            return left
    return None


def _is_pattern(left: Term, right: Term) -> bool:
    distinct = len(set(left.args)) == len(left.args)
    return distinct and all(arg.op == "sym" for arg in left.args) and head_name(left) not in right.free


def _replace(sequent: Sequent, definition: Term) -> Sequent:
    left, right = definition.args
    rest = sequent.without(definition)
    if left.op == "sym":
        return rest.map(lambda formula: substitute(formula, {left: right}))
    return rest.map(lambda formula: substitute_function(formula, left.op, left.data, left.args, right))


def unfold(sequent: Sequent, wanted: Callable[[Term, Term], bool]) -> Sequent:
    """Unfold the first definition of a letter or a sequence that is wanted and still in use."""
    for given in sequent.givens:
        left = defined_by(given)
        if left is None or not wanted(*given.args):
            continue
        right = given.args[1]
        if _is_pattern(left, right) and all(index.data in right.free for index in left.args):
            return _replace(sequent, given)
        # A recurrence or a single entry says more than its literal uses show, so it stays a given.
        rest = sequent.without(given)
        changed = rest.map(lambda formula: substitute(formula, {left: right}))  # noqa: B023
        if changed != rest:
            return Sequent((given, *changed.givens), changed.claim)
    return sequent


def unfold_functions(sequent: Sequent) -> Sequent:
    """Read f' as the derivative of f, and replace each defined function by its formula."""
    sequent = _primes_as_derivatives(sequent)
    while definition := next((given for given in sequent.givens if _defines_function(given, sequent)), None):
        sequent = _replace(sequent, definition)
    for given in sequent.givens:
        if (left := defined_by(given)) and left.op == "sym":
            sequent = sequent.map(lambda formula: _unfold_dependent(formula, given))  # noqa: B023
    return sequent.map(lambda formula: Term("eq", formula.args) if _is_stipulated(formula, sequent) else formula)


def _is_stipulated(formula: Term, sequent: Sequent) -> bool:
    return formula.op == "defines" and formula is not sequent.claim


def _defines_function(given: Term, sequent: Sequent) -> bool:
    if given.op not in _EQUATIONS or given.args[0].op != "call" or not _is_pattern(*given.args):
        return False
    left, right = given.args
    if given.op == "defines":
        return True
    # f(a) = 0, or f(x) = x for an f that is known only as convex, speaks of one point.
    described = any(other.op in ("shape", "lipschitz") and head_name(left) in other.free for other in sequent.givens)
    return not described and any(parameter.data in right.free for parameter in left.args)


def _primes_as_derivatives(sequent: Sequent) -> Sequent:
    names = sequent.names()
    letter = fresh(names, "x")

    def derivative(node: Term) -> Term:
        if node.op != "call" or len(node.args) != 1 or not node.data.endswith("'"):
            return node
        if not any(f"{node.data[:-primes]}()" in names for primes in range(1, node.data.count("'") + 1)):
            return node
        return Term("derivative", (letter, derivative(Term("call", (letter,), node.data[:-1])), node.args[0]))

    return sequent.map(lambda formula: rewrite(formula, derivative))


def _unfold_dependent(term: Term, definition: Term, *, varies: bool = False) -> Term:
    """After y = x^2, the y in dy/dx or in an integral over x varies with x."""
    letter, value = definition.args
    if letter.data not in term.free:
        return term
    if term is letter:
        return value if varies else term
    scope = SCOPE.get(term.op, 0)
    inside = varies or (term.op in _CALCULUS and term.args[0].data in value.free)
    if scope and term.args[0] is letter:
        return term
    args = (
        _unfold_dependent(arg, definition, varies=inside if at < scope else varies) for at, arg in enumerate(term.args)
    )
    return rebuild(term, tuple(args))
