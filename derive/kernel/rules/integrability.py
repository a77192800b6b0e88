"""That an expectation exists, from bounds and moments that have to be proved."""

from derive.kernel.dependence import Place, almost, opened, outcome_for
from derive.kernel.domain import domain
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.moments import INTEGRABLE, Growth, certified, growth
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import TRUE, all_of


@rule
def finite_mean(goal: Goal, *certificates: Term) -> tuple[Goal, ...]:
    """The mean exists, by what the certificates say of its parts. Each is proved wherever it is used."""
    require(goal.claim.op == "defined", "a claim that a mean exists")
    w = outcome_for(goal, *certificates)
    body = opened(goal.claim.args[0], "expect", w)
    normal = goal.region.algebra.normal
    table = {normal(part): (found, each) for each in certificates for part, found in certified(each, w).items()}
    conditions: list[Term] = []

    def evidence(term: Term, place: Place) -> Growth | None:
        found, certificate = table.get(normal(term), (None, TRUE))
        conditions.append(place.everywhere(certificate))
        return found

    require(growth(body, Place.top(goal, w), evidence, conditions) <= INTEGRABLE, "parts that grow slowly enough")
    return goal.becomes(almost(w, domain(body))), goal.needs(all_of(*conditions))
