"""A mean written out as a sum or an integral against the law of its variable. Only the terms can be compared."""

from collections.abc import Iterator

from derive.document.congruence import range_of
from derive.document.shorthand import UNKNOWN_RANGE
from derive.document.steps import Rewriting, Step
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import eq, factors_of
from derive.terms.randomness import AVERAGES, exposed, looks_random
from derive.terms.substitution import substitute

_BINDERS = ("sum", "integral")


def density_names(left: Term | None, right: Term | None) -> set[str]:
    """The functions whose definitions a step may need, though it does not name them."""
    found = _mean_and_total(left, right) if left and right else None
    return {f"{name}()" for name in _spellings(found[2])} if found else set()


def termwise(step: Step, statement: Term) -> Iterator[Rewriting]:
    """For each law that the step shows or the text defines: g(x) times that law is the summand or the integrand."""
    found = _mean_and_total(*statement.args) if statement.op == "eq" else None
    if found is None:
        return
    mean, total, variable = found
    letter, body = total.args[:2]
    elements = (node for node in body.walk() if node.op == "at" and UNKNOWN_RANGE.match(node.data))
    value = next(elements, letter)
    if letter.data in statement.free:
        return
    ranges = tuple(each for each in range_of(total) if not any(map(UNKNOWN_RANGE.match, each.free)))
    for law in _laws(variable, value, discrete=total.op == "sum"):
        if law in body.walk() or step.unfold(law, stated=True) is not law:
            weighted = Term("mul", (substitute(mean.args[0], {variable: value}, tidy=False), law))
            sides = (_with_core(side, weighted if mean in side.walk() else body) for side in statement.args)
            kind = "density" if total.op == "integral" else "mass function"
            words = f"{plain(substitute(law, {value: letter}))} is the {kind} of {plain(variable)}"
            yield Rewriting(eq(*sides), ranges, f"{words}, and the {total.op} leaves out nothing", letter.free)


def _mean_and_total(left: Term, right: Term) -> tuple[Term, Term, Term] | None:
    for mean, total in ((_core(left), _core(right)), (_core(right), _core(left))):
        if mean and total and mean.op == "E" and len(mean.args) == 1 and total.op in _BINDERS:
            body = mean.args[0]
            random = [node for node in body.walk() if node.op in ("sym", "at") and _may_be_random(node.data)]
            if len(random) == 1 and random[0].free & exposed(body) and not body.ops & AVERAGES:
                return mean, total, random[0]
    return None


def _may_be_random(name: str) -> bool:
    return looks_random(name) or name.isupper()


def _core(side: Term) -> Term | None:
    """The one factor that is a mean, a sum or an integral."""
    factors = factors_of(side)
    cores = [factor for factor in factors if factor.ops & {*AVERAGES, *_BINDERS}]
    return cores[0] if len(cores) == 1 else None


def _with_core(side: Term, new: Term) -> Term:
    core = _core(side)
    return new if side is core else side.with_args(tuple(new if arg is core else arg for arg in side.args))


def _spellings(variable: Term) -> list[str]:
    return [f"{letter}{subscript}" for subscript in (f"_{{{variable.data}}}", "") for letter in "fp"]


def _laws(variable: Term, value: Term, *, discrete: bool) -> list[Term]:
    masses = [Term("P", (eq(variable, value),))] if discrete else []
    return [*masses, *(Term("call", (value,), name) for name in _spellings(variable))]
