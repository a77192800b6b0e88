"""A name that is defined by a letter varies with it: after y = x^2, y is no constant in an integral over x."""

from collections.abc import Iterator

from derive.terms.build import rebuild
from derive.terms.inspection import is_letter
from derive.terms.letters import MeaningError, Sequent
from derive.terms.operators import SCOPE
from derive.terms.substitution import names_in, substitute
from derive.terms.term import Term, head_name

CALCULUS = ("derivative", "integral", "limit")
_NAMED = ("sym", "at", "call")
_LARGEST = 50_000


def _parameters(left: Term) -> tuple[Term, ...]:
    return left.args if all(arg.op == "sym" for arg in left.args) else ()


class Dependents:
    def __init__(self, definitions: list[Term]) -> None:
        self._definitions = definitions

    def _definition_of(self, node: Term) -> Term | None:
        for definition in self._definitions if node.op in _NAMED else ():
            left = definition.args[0]
            is_use = (node.op, node.data, len(node.args)) == (left.op, left.data, len(left.args))
            if node is left or (is_use and _parameters(left)):
                return definition
        return None

    def reach(self, name: str, fixed: frozenset[str] = frozenset()) -> frozenset[str]:
        """The names that this one is defined by, directly or not. Those that are `fixed` stand for themselves."""
        found: frozenset[str] = frozenset()
        size = -1
        while size < len(found):
            size = len(found)
            for left, right in (definition.args for definition in self._definitions):
                if head_name(left) in (found | {name}) - fixed:
                    found |= right.free - names_in(*_parameters(left))
        return found

    def unfold(self, term: Term, varying: frozenset[str] = frozenset(), fixed: frozenset[str] = frozenset()) -> Term:
        """Write out each name that depends on a varying letter, so that the letter's binder sees it."""
        if not varying and not term.ops.intersection(CALCULUS):
            return term
        if scope := SCOPE.get(term.op, 0):
            letter = term.args[0].free
            moving = varying | letter if term.op in CALCULUS else varying
            inside = (self.unfold(arg, moving, fixed | letter) for arg in term.args[:scope])
            return term.with_args((*inside, *(self.unfold(arg, varying, fixed) for arg in term.args[scope:])))
        args = tuple(self.unfold(arg, varying, fixed) for arg in term.args)
        definition = self._definition_of(term)
        if definition is None or not self.reach(head_name(term), fixed) & varying:
            return term if args == term.args else rebuild(term, args)
        left, right = definition.args
        parameters = _parameters(left)
        body = self.unfold(right, varying - names_in(*parameters), fixed | {head_name(left)} | names_in(*parameters))
        if body.size > _LARGEST:
            raise MeaningError("the definitions are too long to unfold")
        return substitute(body, dict(zip(parameters, args, strict=False)))

    def in_definition(self, definition: Term) -> Term:
        """In f(x) = y^2, a y that is defined by x varies with the argument."""
        left, right = definition.args
        parameters = names_in(*_parameters(left))
        return definition.with_args((left, self.unfold(right, parameters, parameters | {head_name(left)})))


def _implicit(derivative: Term, sequent: Sequent) -> Iterator[str]:
    letter, body = derivative.args[:2]
    for given in sequent.givens:
        if given.op == "eq" and letter.data in given.free and given.args[0] is not letter:
            for name in sorted(given.free & body.free - letter.free):
                is_usual = (letter.data, name) == ("x", "y")
                if (is_usual or letter.data not in body.free) and is_letter(name):
                    yield name


def refuse_implicit_functions(sequent: Sequent) -> None:
    """Beside x^2 + y^2 = 1, the y in a derivative by x is hardly meant as a constant."""
    for derivative in (node for node in sequent.claim.walk() if node.op == "derivative"):
        for name in _implicit(derivative, sequent):
            letter = derivative.args[0].data
            raise MeaningError(f"a given ties {name} to {letter}: define {name}, or write {name}({letter})")
