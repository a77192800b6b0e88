"""H(X), H(p) and D(p || q) as the sums that the rest of their step writes out."""

import re
from collections.abc import Iterator

from derive.document.steps import Rewriting
from derive.document.variants import plain_slips, rewritten
from derive.notation.forms import node
from derive.terms import Term
from derive.terms.substitution import with_parts

_DIVERGENCE = re.compile(r"\\mathrm\{(?:D|KL|DKL)given\}")
_LOGARITHMS = ("log", "logbase")
_MEANING = "H and D are the entropy and the divergence of the weights in its sum"


def as_entropy_sums(statement: Term) -> Iterator[Rewriting]:
    totals = (each for each in statement.walk() if each.op == "sum" and each.ops & {*_LOGARITHMS})
    total = next((each for each in totals if _weight(each, "p")), None)
    entropies = [each for each in statement.walk() if each.op == "call" and each.data == "H"]
    divergences = [each for each in statement.walk() if each.op == "call" and _DIVERGENCE.fullmatch(each.data)]
    # With two entropies, nothing says which of them the weights belong to.
    if total is None or len(entropies) > 1 or any(_named(each) not in (["X"], ["p"]) for each in entropies):
        return
    if any(_named(each) != ["p", "q"] for each in divergences) or (divergences and not _weight(total, "q", statement)):
        return
    p, q = _weight(total, "p"), _weight(total, "q", statement)
    values = {each: node("neg", _mean_logarithm(total, p, p)) for each in entropies if p}
    values |= {each: _mean_logarithm(total, p, node("div", p, q)) for each in divergences if p and q}
    if values and not statement.ops & {"E", "P"}:
        slips = rewritten(plain_slips(statement), lambda variant: with_parts(variant, values))
        yield Rewriting(with_parts(statement, values), (), _MEANING, slips=slips)


def _named(measure: Term) -> list[str]:
    return [each.data.lower() if each.data in ("P", "Q") else each.data for each in measure.args if each.op == "sym"]


def _weight(total: Term, name: str, within: Term | None = None) -> Term | None:
    """The one entry or value of that name at the letter of the sum."""
    parts = (each for each in (within or total).walk() if each.op in ("at", "call") and each.data == name)
    found = [each for each in parts if total.args[0].data in each.free]
    return found[0] if len(found) == 1 and len(found[0].args) == 1 else None


def _mean_logarithm(total: Term, weight: Term, argument: Term) -> Term:
    """To the base that the sum has."""
    logarithm = next(each for each in total.walk() if each.op in _LOGARITHMS)
    body = node("mul", weight, logarithm.with_args((argument, *logarithm.args[1:])))
    return total.with_args((total.args[0], body, *total.args[2:]))
