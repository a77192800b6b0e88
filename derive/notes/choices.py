"""Choosing among SymPy's proposals by trying them on sample points. The judge has the last word."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from derive.notes.relations import REVERSED, relation
from derive.terms import Term
from derive.terms.build import all_of, any_of
from derive.terms.elaboration import MeaningError, elaborate
from derive.terms.substitution import substitute

Candidate = TypeVar("Candidate")


def most_plausible(
    options: Sequence[Candidate], claim: Callable[[Candidate], Term], given: Sequence[Term]
) -> Candidate:
    """The first option whose claim survives the samples, or else the first, so that the judge can say why not."""
    if len(options) == 1:
        return options[0]
    return next((option for option in options if _survives(claim(option), given)), options[0])


def solution(problem: Term, letter: Term, roots: Sequence[Term], given: Sequence[Term]) -> Term | None:
    """What an equation or inequality in the letter most likely comes to."""
    if not roots:
        return None
    if problem.op != "eq":
        answers = [relation(sign, letter, root) for root in roots for sign in (problem.op, REVERSED[problem.op])]
        return most_plausible(answers, lambda answer: relation("iff", problem, answer), given)
    conditions = all_of(*(part for part in given if letter.data in part.free))
    others = [part for part in given if letter.data not in part.free]

    def is_root(root: Term) -> bool:
        return _survives(substitute(all_of(conditions, problem), {letter: root}, tidy=False), others)

    admissible = list(filter(is_root, roots)) if len(roots) > 1 else roots
    return any_of(*(relation("eq", letter, root) for root in admissible or roots))


def _survives(claim: Term, given: Sequence[Term]) -> bool:
    from derive.sampling import Sampler

    try:
        return not Sampler().looks_false(*elaborate(claim, given))
    except MeaningError:
        return True
