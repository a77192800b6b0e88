"""A claim and its givens, as written, to core formulas."""

from collections.abc import Sequence

from derive.terms.build import all_of, conjuncts
from derive.terms.definitions import unfold, unfold_functions
from derive.terms.indices import bind_free_indices, family_is_proper, over_family
from derive.terms.letters import ASIDE, DECLARATIONS, MeaningError, Sequent, shown
from derive.terms.lowering import lower
from derive.terms.outcomes import with_outcomes
from derive.terms.randomness import (
    AVERAGES,
    Randomness,
    declared_random,
    events_as_formulas,
    exposed,
    labels_as_letters,
)
from derive.terms.term import Term, head_name
from derive.terms.vectors import Vectors, bold_factors

__all__ = ["MeaningError", "elaborate", "elaborate_terms"]

_PROBABILISTIC = AVERAGES | DECLARATIONS | {"event"}
_NEEDS_CONTEXT = _PROBABILISTIC | {"at", "call", "inner", "norm", "space", "defines", "derivative", "integral", "limit"}
_UNFOLDINGS = 64
_LARGEST = 50_000


def elaborate(statement: Term, given: Sequence[Term]) -> tuple[tuple[Term, ...], Term]:
    """The hypotheses and the claim, in core operators only."""
    parts = (part for formula in given for part in conjuncts(formula))
    sequent = Sequent(conjuncts(all_of(*(lower(_about_each_member(part)) for part in parts))), lower(statement))
    if not any(formula.ops & _NEEDS_CONTEXT or bold_factors(formula) for formula in sequent.formulas):
        return sequent.givens, sequent.claim
    sequent = events_as_formulas(labels_as_letters(unfold_functions(sequent)))
    declared, vectors = declared_random(sequent), Vectors(sequent)
    sequent, randomness = _unfold_variables(sequent, declared, vectors)
    randomness.check()
    _refuse_moment_norms(sequent, randomness.names)
    sequent = vectors.in_coordinates(bind_free_indices(sequent))
    if any(formula.ops & _PROBABILISTIC for formula in sequent.formulas):
        coordinates = {f"{name}_" for name in randomness.names if (name, 0) in vectors.dimensions}
        sequent = with_outcomes(sequent, randomness.names | coordinates)
    return conjuncts(all_of(*sequent.givens)), sequent.claim


def elaborate_terms(terms: Sequence[Term], statement: Term, given: Sequence[Term]) -> tuple[Term, ...]:
    """What the terms mean beside a claim. In a random term the outcome is free, and a vector is a `vector`."""
    hypotheses, _ = elaborate(statement, (*given, Term(ASIDE, tuple(terms))))
    return next(hypothesis.args for hypothesis in hypotheses if hypothesis.op == ASIDE)


def _about_each_member(given: Term) -> Term:
    """x_1, ..., x_n > 0 says so of each."""
    family = next((arg for arg in given.args if arg.op == "family"), None)
    if family is None or given.op in DECLARATIONS:
        return given
    each = given.with_args(tuple(family.args[1] if arg is family else arg for arg in given.args))
    return all_of(family_is_proper(family), over_family(family, lower(each)))


def _refuse_moment_norms(sequent: Sequent, random: set[str]) -> None:
    """Outside a mean, the 1-norm of a random X may be E|X|, and the norms of moments are ordered the other way."""
    if any("space" in given.ops or given.data == "vector" for given in sequent.givens):
        return
    for norm in (node for node in sequent.claim.walk() if node.op == "norm" and node.data):
        for name in sorted(exposed(norm) & exposed(sequent.claim) & random):
            raise MeaningError(f"declare {shown(name)} a vector, or write its norm as a mean")


def _unfold_variables(sequent: Sequent, declared: set[str], vectors: Vectors) -> tuple[Sequent, Randomness]:
    """Unfold the definitions of random variables and vectors. Those of scalars stay as hypotheses."""
    for _ in range(_UNFOLDINGS):
        randomness = Randomness(sequent, declared)

        def wanted(left: Term, right: Term, random: set[str] = randomness.names) -> bool:
            if head_name(left) in random and exposed(right):
                return True
            return bool(vectors.dimension(left) and vectors.dimension(right))

        unfolded = unfold(sequent, wanted)
        if unfolded is sequent:
            return sequent, randomness
        sequent = unfolded
        if sum(formula.size for formula in sequent.formulas) > _LARGEST:
            break
    raise MeaningError("the definitions are circular, or too long to unfold")
