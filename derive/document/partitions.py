"""A sum of P(W | A) P(A) over some cases. That the cases leave out nothing is said in words, if at all."""

from collections.abc import Iterator

from derive.document.steps import Rewriting
from derive.notation import plain
from derive.terms import Term


def by_total_probability(statement: Term) -> Iterator[Rewriting]:
    cases: list[Term] = []

    def summed(term: Term) -> Term:
        parts = [_weighted(arg) for arg in term.args] if term.op == "add" else []
        found = [part for part in parts if part]
        events, conditions = {event for event, _ in found}, {condition for _, condition in found}
        if len(events) == 1 and len(conditions) == len(parts):
            cases.extend(condition for _, condition in found)
            return Term("P", (events.pop(),))
        return term.with_args(tuple(map(summed, term.args))) if "P" in term.ops else term

    rewritten = summed(statement)
    if cases and not any(case.op == "not" for case in cases):
        listed = ", ".join(map(plain, dict.fromkeys(cases)))
        yield Rewriting(rewritten, (), f"exactly one of {listed} happens")


def _weighted(term: Term) -> tuple[Term, Term] | None:
    """The event and the condition of P(W | A) P(A)."""
    if term.op != "mul" or len(term.args) != 2 or any(arg.op != "P" for arg in term.args):
        return None
    weight, chance = sorted(term.args, key=lambda arg: len(arg.args))
    if (len(weight.args), len(chance.args)) != (1, 2):
        return None
    # A bare name after the bar has not been marked as an event.
    (case,), (event, condition) = weight.args, chance.args
    return (event, case) if case in (condition, Term("event", (condition,))) else None
