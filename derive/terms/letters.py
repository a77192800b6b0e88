"""What the passes of `elaborate` share: letters in a lowered claim, and the error for an unsettled meaning."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from derive.terms.build import conjuncts, rebuild
from derive.terms.operators import PROPERTIES
from derive.terms.term import Term, head_name

DECLARATIONS = frozenset({"declare", "distributed", "copy"})
ASIDE = "aside"
"""Holds terms that are translated along with a claim, and say nothing about it."""


class MeaningError(ValueError):
    """The claim was read, but its givens do not settle what it means."""


@dataclass(frozen=True)
class Sequent:
    givens: tuple[Term, ...]
    claim: Term

    @property
    def formulas(self) -> tuple[Term, ...]:
        return (*self.givens, self.claim)

    def subterms(self) -> Iterator[Term]:
        return (node for formula in self.formulas for node in formula.walk())

    def map(self, change: Callable[[Term], Term]) -> "Sequent":
        def changed(formula: Term) -> Term:
            return formula if formula.op in PROPERTIES else change(formula)

        givens = dict.fromkeys(part for given in self.givens for part in conjuncts(changed(given)))
        return Sequent(tuple(givens), changed(self.claim))

    def without(self, given: Term) -> "Sequent":
        return Sequent(tuple(other for other in self.givens if other is not given), self.claim)

    def names(self) -> set[str]:
        """Every name in use, bound letters included."""
        return {head_name(node) for node in self.subterms() if node.op in ("sym", "at", "call")}


def rewrite(term: Term, change: Callable[[Term], Term]) -> Term:
    """Apply `change` to every subterm, children first."""
    done: dict[Term, Term] = {}
    for node in term.walk():
        args = tuple(done[arg] for arg in node.args)
        done[node] = change(node if args == node.args else rebuild(node, args))
    return done[term]


def member_of(item: Term) -> Term:
    """The typical member of a declared item."""
    return member_of(item.args[1]) if item.op == "family" else item


def items_of(declaration: Term) -> tuple[Term, ...]:
    items = declaration.args[:1] if declaration.op == "distributed" else declaration.args
    return tuple(part for item in items for part in (item.args if item.op == "list" else (item,)))


def shown(name: str) -> str:
    """A name of `Term.free`, as a message writes it."""
    return f"{name}i" if name.endswith("_") else name.removesuffix("()")
