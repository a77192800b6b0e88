"""A step with its sums, integrals and averages taken as letters. Much of a derivation is algebra around them."""

from derive.terms import Term
from derive.terms.build import apply, sym
from derive.terms.operators import SCOPE
from derive.terms.randomness import AVERAGES, exposed

_OPAQUE = AVERAGES | {"norm", "inner"} | set(SCOPE) - {"forall", "exists"}
_NEVER_NEGATIVE = ("norm", "P", "Var")


def skeleton_of(statement: Term) -> tuple[Term, list[Term]] | None:
    """The statement over new letters, and their signs. None unless both sides share a part."""
    letters: dict[Term, Term] = {}

    def abstract(term: Term, shared: set[Term]) -> Term:
        if term in shared:
            return letters.setdefault(term, sym(rf"\mathrm{{part}}_{{{len(letters) + 1}}}"))
        return term if term.op in _OPAQUE else term.with_args(tuple(abstract(arg, shared) for arg in term.args))

    shared = _parts(statement.args[0]) & _parts(statement.args[-1])
    if not shared or any(exposed(part) for part in shared if part.op in AVERAGES):
        return None
    outline = abstract(statement, shared)
    return outline, [apply("ge", letter, 0) for part, letter in letters.items() if part.op in _NEVER_NEGATIVE]


def _parts(term: Term) -> set[Term]:
    return {term} if term.op in _OPAQUE else set().union(*map(_parts, term.args))
