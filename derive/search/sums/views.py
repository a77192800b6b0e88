"""The binders of a goal, and the ways a claim depends on them."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from derive.kernel import polynomial as poly
from derive.kernel.binders import LINEAR, same_range
from derive.kernel.domain import is_judgement
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.normal_form import to_term
from derive.kernel.region import Region
from derive.terms import Term
from derive.terms.build import ZERO
from derive.terms.inspection import connected
from derive.terms.operators import COMPARISONS, SCOPE
from derive.terms.substitution import instance

COUNTED = frozenset({"sum", "product", "maximum", "minimum"})
BINDERS = LINEAR | COUNTED


def outermost(terms: Iterable[Term], ops: Collection[str]) -> list[Term]:
    """The subterms made by these operators that lie under no binder and under no other of them."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term.op in ops:
            found[term] = None
        elif term.op not in SCOPE and not is_judgement(term) and not term.ops.isdisjoint(ops):
            for arg in term.args:
                visit(arg)

    for term in terms:
        visit(term)
    return list(found)


def stated(goal: Goal) -> list[Term]:
    """The hypotheses that compare numbers and share a name with the claim, directly or through each other."""
    facts = [fact for fact in goal.hypotheses if fact.op in COMPARISONS and not is_judgement(fact)]
    return connected(facts, goal.claim) if goal.claim.free else facts


def binders_of(goal: Goal, ops: Collection[str] = BINDERS) -> list[Term]:
    """Those of the claim first, and then those of its hypotheses."""
    if all(term.ops.isdisjoint(ops) for term in (goal.claim, *goal.hypotheses)):
        return []
    return outermost((goal.claim, *stated(goal)), ops)


def is_inequality(goal: Goal) -> bool:
    return goal.is_comparison and goal.claim.op in ("le", "lt")


def by_range(region: Region, binders: Iterable[Term]) -> list[list[Term]]:
    groups: list[list[Term]] = []
    for binder in binders:
        group = next((group for group in groups if same_range(region, group[0], binder)), None)
        if group is None:
            groups.append([binder])
        else:
            group.append(binder)
    return groups


def opened(goal: Goal, *binders: Term) -> tuple[Term, Region, list[Term]]:
    """A fresh letter, the facts inside the first binder, and each body at that letter."""
    letter = goal.region.fresh(binders[0].args[0].data, goal.claim, *binders)
    return letter, goal.region.inside(binders[0], letter), [instance(binder, letter) for binder in binders]


def linear_forms(region: Region, term: Term, like: Term) -> Iterator[tuple[dict[Term, Term], Term]]:
    """Coefficients of the binders with the range of `like`, and the rest. A product of two is read either way."""
    polynomial = region.algebra.expand(term)
    mine = [base for base in poly.bases_of(polynomial) if base.op == like.op and same_range(region, base, like)]
    seen = []
    for preference in (mine[::-1], mine):
        groups: dict[Term, poly.Polynomial] = {}
        for monomial, coefficient in polynomial.items():
            powers = dict(monomial)
            carrier = next((base for base in preference if powers.get(base, 0) >= 1), ZERO)
            part = {monomial: coefficient}
            groups.setdefault(carrier, {}).update(part if carrier is ZERO else poly.times(part, poly.atom(carrier, -1)))
        rest = to_term(groups.pop(ZERO, {}))
        form = {binder: to_term(groups[binder]) for binder in mine if binder in groups}, rest
        if form[0] and form not in seen:
            seen.append(form)
            yield form


def normal_or_none(region: Region, term: Term) -> Term | None:
    with suppress(RuleError):
        return region.algebra.normal(term)
    return None


def alike(region: Region, first: Term, second: Term) -> bool:
    with suppress(RuleError):
        return region.algebra.equal(first, second)
    return False


def has_unknowns(term: Term) -> bool:
    return not term.ops.isdisjoint(("at", "call"))
