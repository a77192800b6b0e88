"""Questions about the form of a term, which need no knowledge of its value."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from derive.terms.build import sym
from derive.terms.term import Term


def is_letter(name: str) -> bool:
    """Whether a name of `Term.free` is that of a letter, and not of a sequence or a function."""
    return not name.endswith(("_", "()"))


def functions_among(names: Iterable[str]) -> set[str]:
    """The functions among names of `Term.free`, without their brackets."""
    return {name.removesuffix("()") for name in names if name.endswith("()")}


def letters(term: Term) -> list[Term]:
    return [sym(name) for name in sorted(term.free) if is_letter(name)]


def subscripts(term: Term) -> tuple[Term, ...]:
    if term.op == "at":
        return term.args
    return term.args[:1] if term.op == "call" and term.data.endswith("_") else ()


def is_whole_power(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "num" and term.args[1].data.denominator == 1


def only_difference(left: Term, right: Term) -> tuple[Term, Term] | None:
    """The two arguments, if the terms are the same but for one argument."""
    if (left.op, left.data, len(left.args)) != (right.op, right.data, len(right.args)):
        return None
    pairs = [(one, other) for one, other in zip(left.args, right.args, strict=True) if one is not other]
    return pairs[0] if len(pairs) == 1 else None


def connected(facts: list[Term], formula: Term) -> list[Term]:
    """The facts that share a name with the formula, directly or through each other."""
    names, size = formula.free, -1
    while size != len(names):
        size = len(names)
        names = names.union(*(fact.free for fact in facts if fact.free & names))
    return [fact for fact in facts if fact.free <= names]


def with_premises_assumed(hypotheses: Sequence[Term], claim: Term) -> tuple[tuple[Term, ...], Term]:
    """The hypotheses with the premises of an implication added, and its conclusion."""
    while claim.op == "implies":
        hypotheses, claim = (*hypotheses, claim.args[0]), claim.args[1]
    return tuple(hypotheses), claim


@lru_cache(maxsize=1 << 14)
def sorted_under(term: Term, ops: frozenset[str]) -> Term:
    """The same for terms that differ only in the order of the arguments of these operators."""
    args = [sorted_under(arg, ops) for arg in term.args]
    return term.with_args(tuple(sorted(args, key=lambda arg: arg.key) if term.op in ops else args))


def conclusion_of(fact: Term) -> Term:
    return conclusion_of(fact.args[1]) if fact.op in ("forall", "implies") else fact


def letters_of(fact: Term) -> tuple[Term, ...]:
    return (fact.args[:1] if fact.op == "forall" else ()) + (
        letters_of(fact.args[1]) if fact.op in ("forall", "implies") else ()
    )
