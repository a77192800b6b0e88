"""Givens that define a function, a random variable or a vector, and their unfolding."""

from collections.abc import Callable

from derive.terms.dependents import Dependents, refuse_implicit_functions
from derive.terms.letters import Sequent, rewrite
from derive.terms.operators import PROPERTIES
from derive.terms.substitution import fresh, substitute, substitute_function
from derive.terms.term import Term, head_name

_EQUATIONS = ("eq", "defines")
_FIXED_LETTERS = frozenset("abcdpq") | {"\\alpha", "\\beta", "\\xi"}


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


def defines_sequence(given: Term) -> bool:
    """A formula for every entry, as against a recurrence or a single entry."""
    left = defined_by(given)
    return left is not None and left.op == "at" and _is_general(*given.args)


def _is_general(left: Term, right: Term) -> bool:
    return _is_pattern(left, right) and all(index.data in right.free for index in left.args)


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
        if _is_general(left, right):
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
    sequent = _unfold_dependents(sequent)
    while definition := next((given for given in sequent.givens if defines_function(given, sequent)), None):
        sequent = _replace(sequent, definition)
    refuse_implicit_functions(sequent)
    return sequent.map(lambda formula: Term("eq", formula.args) if _is_stipulated(formula, sequent) else formula)


def _unfold_dependents(sequent: Sequent) -> Sequent:
    scalars = [given for given in sequent.givens if defined_by(given) and _is_formula_for(*given.args)]
    letters = Dependents(scalars)
    sequent = sequent.map(
        lambda formula: letters.in_definition(formula) if _names_function(formula, sequent) else formula
    )
    functions = [given for given in sequent.givens if defines_function(given, sequent)]
    return sequent.map(Dependents(scalars + functions).unfold)


def _is_formula_for(left: Term, right: Term) -> bool:
    """A letter, one entry such as a_1, or every entry at once."""
    return all(index.op == "num" for index in left.args) or _is_general(left, right)


def _names_function(formula: Term, sequent: Sequent) -> bool:
    is_equation = formula.op in _EQUATIONS and formula is not sequent.claim
    return is_equation and formula.args[0].op == "call" and _is_pattern(*formula.args)


def _is_stipulated(formula: Term, sequent: Sequent) -> bool:
    return formula.op == "defines" and formula is not sequent.claim


def defines_function(given: Term, sequent: Sequent) -> bool:
    if given.op not in _EQUATIONS or given.args[0].op != "call" or not _is_pattern(*given.args):
        return False
    left, right = given.args
    if given.op == "defines":
        return True
    # f(a) = 0, or f(x) = x for an f that is known only as convex, speaks of one point.
    described = any(other.op in PROPERTIES and head_name(left) in other.free for other in sequent.givens)
    return not (described or _is_at_a_point(left, right)) and any(letter.data in right.free for letter in left.args)


def _is_at_a_point(left: Term, right: Term) -> bool:
    """f(x^*) = 2x^*, the fixed point f(a) = a and the crossing f(c) = g(c) define nothing."""
    letters = {letter.data for letter in left.args}
    is_meeting = right in left.args or (right.op == "call" and right.args == left.args)
    return any(name.endswith("^*") for name in letters) or (is_meeting and letters <= _FIXED_LETTERS)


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
