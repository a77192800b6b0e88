"""Hypotheses as the author wrote them, and which of them bear on a statement."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from derive.notation import latex
from derive.terms import Term
from derive.terms.letters import member_of
from derive.terms.substitution import names_in
from derive.terms.term import head_name

_RANDOM_OPERATORS = frozenset({"E", "P", "Var", "Cov", "distributed", "copy"})
_RANDOM_DECLARATIONS = frozenset({"random", "independent", "iid", "events"})


@dataclass(frozen=True)
class Hypothesis:
    """`latex` is for the reader, and `parts` are its conjuncts with every definition unfolded."""

    latex: str
    parts: tuple[Term, ...]


def parts_of(hypotheses: Iterable[Hypothesis]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(part for hypothesis in hypotheses for part in hypothesis.parts))


def connected(pool: Sequence[Term], seeds: Iterable[Term]) -> tuple[Term, ...]:
    """The formulas that a path of shared letters joins to the seeds, and those with no letter at all."""
    names = names_in(*seeds)
    while True:
        joined = tuple(part for part in pool if _subjects(part) & names or not part.free)
        if names_in(*joined) <= names:
            return joined
        names |= names_in(*joined)


@lru_cache(maxsize=1 << 12)
def _subjects(formula: Term) -> frozenset[str]:
    """What a formula is about: `a_i > 0` is about a, and has nothing to do with other sequences indexed by i."""
    indices = (index for term in formula.walk() if term.op == "at" for index in term.args)
    return formula.free - names_in(*indices)


def without_chance(given: Sequence[Term], statement: Term) -> tuple[Term, ...]:
    """The givens that a statement about plain numbers is likely to need; all of them for any other statement."""
    random = {name for part in given for item in _declared_random(part) for name in _heads(item)}

    def speaks_of_chance(term: Term) -> bool:
        return bool(term.ops & _RANDOM_OPERATORS or term.free & random)

    if speaks_of_chance(statement):
        return tuple(given)
    return tuple(part for part in given if not speaks_of_chance(part))


def _declared_random(formula: Term) -> tuple[Term, ...]:
    if formula.op == "declare" and formula.data in _RANDOM_DECLARATIONS:
        return formula.args
    return formula.args[:1] if formula.op in ("distributed", "copy") else ()


def _heads(item: Term) -> list[str]:
    member = member_of(item)
    return [head_name(member)] if member.op in ("sym", "at", "call") else []


def without_letter(letter: Term, hypotheses: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
    kept: list[Hypothesis] = []
    for hypothesis in hypotheses:
        parts = [part for part in hypothesis.parts if letter.data not in part.free]
        whole = len(parts) == len(hypothesis.parts)
        kept.extend([hypothesis] if whole else [Hypothesis(latex(part), (part,)) for part in parts])
    return tuple(kept)


def closed_ends(condition: Term, letter: Term) -> list[Term]:
    closed = condition.op in ("le", "ge") and letter in condition.args
    return [side for side in condition.args if letter.data not in side.free] if closed else []
