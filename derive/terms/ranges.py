"""What a claim needs in order to use each of its parts only where that part has a meaning.

Beside f(x) = x, the given x > 0 is the range on which f is defined. An odd root or a sum that came from SymPy has a
range too: where SymPy and derive mean the same by it. `elaborate` ignores both, so the judge has to prove the needs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from derive.terms.build import ONE, TRUE, add, all_of, any_of, conjuncts, eq, implies, integer, le, mul
from derive.terms.definitions import defined_by, defines_function, defines_sequence
from derive.terms.dependents import CALCULUS
from derive.terms.elaboration import elaborate
from derive.terms.indices import INDEX_LETTERS
from derive.terms.inspection import conclusion_of, subscripts
from derive.terms.letters import DECLARATIONS, Sequent, rewrite
from derive.terms.lowering import lower
from derive.terms.operators import AS_IN_SYMPY, COMPARISONS, PROPERTIES
from derive.terms.randomness import AVERAGES
from derive.terms.reach import wherever_read
from derive.terms.substitution import names_in, substitute
from derive.terms.term import Term, head_name

_CONDITIONS = COMPARISONS | {"integer", "member", "not", "or"}
_ALIKE = (set("abc"), set("ijkl"), set("mn"), set("pq"), set("stuvwxyz"), {"\\alpha", "\\beta"})
_BEYOND_POINTS = AVERAGES | DECLARATIONS | PROPERTIES | {*CALCULUS, "norm", "inner", "space"}


@dataclass(frozen=True)
class Ranged:
    """A given that defines a function or a sequence where the condition holds."""

    definition: Term
    condition: Term

    @property
    def head(self) -> Term:
        return self.definition.args[0]

    @property
    def name(self) -> str:
        return head_name(self.head)

    def marked(self) -> Term:
        return self.definition.with_args((self.head, _marked(self.definition.args[1], self.condition, self.name)))

    def quantified(self) -> Term:
        whole = map(integer, subscripts(self.head))
        formula = implies(all_of(*whole, self.condition), eq(*self.definition.args))
        for parameter in reversed(self.head.args):
            formula = Term("forall", (parameter, formula))
        return formula


class Ranges:
    def __init__(self, statement: Term, given: Sequence[Term]) -> None:
        self._sequent = sequent = Sequent(conjuncts(all_of(*map(lower, given))), lower(statement))
        definitions = (each for each in sequent.givens if defines_function(each, sequent) or _is_for_each_index(each))
        found = (Ranged(each, all_of(*_conditions(each, sequent))) for each in definitions)
        self.ranged = {each.definition: each for each in found if each.condition is not TRUE}

    def needs(self) -> Iterator[tuple[Ranged, Term]]:
        """For each definition, the core formula which says that it is used only inside its range."""
        if not self.ranged:
            return
        givens = [self.ranged[each].marked() if each in self.ranged else each for each in self._sequent.givens]
        hypotheses, claim = elaborate(self._sequent.claim, givens)
        for ranged in self.ranged.values():
            users = [each for each in hypotheses if not _is_about(each, ranged.name)]
            entries = _unmarked(wherever_read(claim, partial(self._entry, ranged)))
            if (need := all_of(_demanded((*users, claim), ranged.name), entries)) is not TRUE:
                yield ranged, need

    def _entry(self, ranged: Ranged, node: Term) -> Term:
        """An entry that was not written out lies in the range, or has a value of its own, as in a_1 = 5."""
        if not is_use(node, ranged.head):
            return TRUE
        stated = (left for left in map(defined_by, self._sequent.givens) if left and is_use(left, ranged.head))
        special = (all_of(*map(eq, node.args, left.args)) for left in stated if not left.free & INDEX_LETTERS)
        return any_of(substitute(ranged.condition, dict(zip(ranged.head.args, node.args, strict=True))), *special)

    def spelt_out(self) -> tuple[Term, ...] | None:
        """The givens, with each definition said for all of its range. None if that would lose what it depends on."""
        givens = self._sequent.givens
        parameters = names_in(*(parameter for each in self.ranged.values() for parameter in each.head.args))
        if any(defined_by(each) and each not in self.ranged and each.args[1].free & parameters for each in givens):
            return None
        if any(formula.ops & _BEYOND_POINTS for formula in self._sequent.formulas):
            return None
        return tuple(self.ranged[each].quantified() if each in self.ranged else each for each in givens)


def sympy_needs(statement: Term, given: Sequence[Term]) -> Term:
    """The core formula which says that no odd root from SymPy is of a negative number, and no range runs backwards."""

    def marked(term: Term) -> Term:
        node = term.with_args(tuple(map(marked, term.args)))
        if not _is_from_sympy(node):
            return node
        condition = le(0, node.args[0]) if node.op == "pow" else le(add(node.args[2], -1), node.args[3])
        return _marked(node, condition, AS_IN_SYMPY)

    if not any(_is_from_sympy(node) for formula in (statement, *given) for node in formula.walk()):
        return TRUE
    hypotheses, claim = elaborate(marked(statement), list(map(marked, given)))
    return _demanded((*hypotheses, claim), AS_IN_SYMPY)


def _is_from_sympy(node: Term) -> bool:
    return node.op in ("pow", "sum", "product") and node.data == AS_IN_SYMPY


def _marked(term: Term, condition: Term, name: str) -> Term:
    """With a factor 1 that carries the condition to wherever `elaborate` puts the term."""
    return mul(Term("cases", (ONE, condition), name), term)


def _unmarked(formula: Term) -> Term:
    return rewrite(formula, lambda node: ONE if _is_mark(node) else node)


def _demanded(formulas: Sequence[Term], name: str) -> Term:
    def condition(node: Term) -> Term:
        return node.args[1] if _is_mark(node) and node.data == name else TRUE

    return _unmarked(all_of(*(wherever_read(formula, condition) for formula in formulas)))


def _is_for_each_index(given: Term) -> bool:
    return defines_sequence(given) and names_in(*given.args[0].args) <= INDEX_LETTERS


def is_use(node: Term, head: Term) -> bool:
    return (node.op, node.data, len(node.args)) == (head.op, head.data, len(head.args))


def _is_mark(node: Term) -> bool:
    return node.op == "cases" and node.data is not None


def _is_about(hypothesis: Term, name: str) -> bool:
    """Whether this is the definition itself, which stays a hypothesis for a sequence of numbers."""
    conclusion = conclusion_of(hypothesis)
    return conclusion.op == "eq" and conclusion.args[0].op == "at" and head_name(conclusion.args[0]) == name


def _conditions(definition: Term, sequent: Sequent) -> Iterator[Term]:
    head = definition.args[0]
    parameters = names_in(*head.args)
    uses = (node for node in sequent.subterms() if node.op == head.op and node.data.rstrip("'") == head.data)
    points = names_in(*(arg for use in uses for arg in use.args)) - parameters
    for given in sequent.givens:
        if given.op not in _CONDITIONS or not given.free & parameters or defined_by(given):
            continue
        speaks_of_values = any(node.op == "at" and node.free & parameters for node in given.walk())
        if speaks_of_values or given.ops & (AVERAGES | {"call"}) or head_name(head) in given.free:
            continue
        if not _relates_points(given, head.args, given.free & points):
            yield given


def _relates_points(given: Term, parameters: tuple[Term, ...], points: frozenset[str]) -> bool:
    """In a claim about f(x) and f(y), x < y or |x - y| < 1 says how two points lie, and nothing about f."""
    if not points:
        return False
    if not set(parameters) & set(given.args):
        return True
    own, others = ({name.rstrip("_'^*") for name in names} for names in (names_in(*parameters), points))
    return bool(own & others) or any(own & letters and others & letters for letters in _ALIKE)
