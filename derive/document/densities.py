"""A mean or a probability written out as a sum or an integral against the law of its variables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from derive.document.congruence import range_of
from derive.document.definitions import main_piece
from derive.document.shorthand import UNKNOWN_RANGE
from derive.document.steps import Rewriting, Step
from derive.document.supports import on_a_short_range
from derive.notation import plain
from derive.notation.forms import node
from derive.terms import Term
from derive.terms.build import INFINITY, TWO, all_of, conjuncts, eq, factors_of, le, sym
from derive.terms.lowering import lower
from derive.terms.randomness import AVERAGES, exposed, looks_random
from derive.terms.substitution import substitute

_BINDERS = ("sum", "integral")
_MINUS_INFINITY = node("neg", INFINITY)


@dataclass(frozen=True)
class _Weighting:
    mean: Term
    totals: list[Term]
    """The sum or integral, and those directly inside it."""
    law: Term
    body: Term
    """What the innermost body should be."""
    words: str


def density_names(left: Term | None, right: Term | None) -> set[str]:
    """The functions whose definitions a step may need, though it does not name them."""
    variables = _variables_in(*filter(None, (left, right)))
    return {f"{name}()" for name in _spellings(variables)} if 0 < len(variables) < 3 else set()


def termwise(step: Step, statement: Term) -> Iterator[Rewriting]:
    """For each law that the step shows or the text defines: g(x) times that law is the summand or the integrand."""
    for found in _weightings(step, statement):
        bounds = (each for total in found.totals for each in range_of(total))
        ranges = tuple(each for each in bounds if not any(map(UNKNOWN_RANGE.match, each.free)))
        bodies = (found.body if found.mean in side.walk() else found.totals[-1].args[1] for side in statement.args)
        bound = frozenset(total.args[0].data for total in found.totals)
        words = f"{found.words}, and the {found.totals[0].op} leaves out nothing"
        yield Rewriting(eq(*map(_with_core, statement.args, bodies)), ranges, words, bound)


def with_its_mean_written_out(step: Step, statement: Term) -> Iterator[Rewriting]:
    """Terms that differ may still have one total, so a counterexample has to be one for the totals."""
    for found in _weightings(step, statement):
        totals, words = found.totals, f"{found.words}, and the {found.totals[0].op} leaves out nothing"
        letters = {total.args[0].data.upper() for total in totals}
        if found.law.data in ("f", "p") and letters != {each.data for each in _variables_in(found.mean)}:
            # A bare f(x) is the law of X. Another variable may be a function of that.
            continue
        bodies = (found.body if found.mean in side.walk() else totals[-1].args[1] for side in statement.args)
        written_out = eq(*map(_with_core, statement.args, (_nested(totals, body) for body in bodies)))
        if "infinity" in totals[0].ops and found.law.op == "call" and step.unfold(found.law, stated=True) is found.law:
            cut = on_a_short_range(written_out)
            yield from (replace(each, convention=f"{found.words}, and {each.convention}") for each in cut)
        else:
            yield Rewriting(written_out, (), words, slips=())


def against_its_density(step: Step, statement: Term) -> Iterator[Rewriting]:
    """After f(x) = 2x on [0, 1], each mean, variance and probability of X is an integral."""
    variables = _variables_in(statement)
    if len(variables) != 1 or variables[0].op != "sym" or step.unfold(variables[0]) is not variables[0]:
        return
    letter = sym(variables[0].data.lower())
    laws = [Term("call", (letter,), name) for name in _spellings(variables) if name[0] == "f"]
    for pattern in (each.pattern for each in step.definitions if each.pattern and each.pattern.left in laws):
        piece = main_piece(pattern)
        support = _interval(piece[1], letter) if piece and piece[1] else None
        if piece and support:
            density = _Density(variables[0], letter, piece[0], *support)
            written_out = density.written_out(statement)
            if not written_out.ops & AVERAGES:
                words = f"{plain(pattern.left)} is the density of {plain(variables[0])}"
                slips = () if "integral" in statement.ops else None
                yield Rewriting(written_out, tuple(density.inside), words, slips=slips)


class _Density:
    def __init__(self, variable: Term, letter: Term, formula: Term, low: Term, high: Term) -> None:
        self._variable, self._letter, self._formula, self._low, self._high = variable, letter, formula, low, high
        self.inside: list[Term] = []
        """A formula for P(X <= t) is meant for t in the support."""

    def written_out(self, term: Term) -> Term:
        if term.op not in AVERAGES:
            return term.with_args(tuple(map(self.written_out, term.args))) if term.ops & AVERAGES else term
        body = term.args[0]
        if len(term.args) > 1 or body.ops & AVERAGES or (term.op != "P" and self._letter.data in body.free):
            return term
        if term.op == "E":
            return self._mean(body)
        if term.op == "Var":
            return node("add", self._mean(node("pow", body, TWO)), node("neg", node("pow", self._mean(body), TWO)))
        ends = _interval(body, self._variable) if term.op == "P" else None
        return node("integral", self._letter, self._formula, *map(self._clamped, ends)) if ends else term

    def _mean(self, body: Term) -> Term:
        value = substitute(body, {self._variable: self._letter}, tidy=False)
        return node("integral", self._letter, node("mul", value, self._formula), self._low, self._high)

    def _clamped(self, end: Term) -> Term:
        if end in (INFINITY, _MINUS_INFINITY):
            return self._high if end is INFINITY else self._low
        bounds = [each for each in (le(self._low, end), le(end, self._high)) if "infinity" not in each.ops]
        if end.free or self._low.free or self._high.free:
            self.inside += bounds
            return end
        end = end if self._low is _MINUS_INFINITY else node("max", end, self._low)
        return end if self._high is INFINITY else node("min", end, self._high)


def _interval(condition: Term, subject: Term) -> tuple[Term, Term] | None:
    """The ends, if all that the condition does is bound the subject, once from each side at most."""
    lows, highs = [], []
    for part in conjuncts(lower(condition)):
        if part.op not in ("lt", "le") or subject not in part.args or all(subject.free & arg.free for arg in part.args):
            return None
        low, high = part.args
        highs += [high] * (low is subject and "infinity" not in high.ops)
        lows += [low] * (high is subject and "infinity" not in low.ops)
    if len(lows) > 1 or len(highs) > 1 or not (lows or highs):
        return None
    return next(iter(lows), _MINUS_INFINITY), next(iter(highs), INFINITY)


def _weightings(step: Step, statement: Term) -> Iterator[_Weighting]:
    cores = [_core(side) for side in statement.args] if statement.op == "eq" else []
    mean = next((core for core in cores if core and core.op == "E" and len(core.args) == 1), None)
    totals = [core for core in cores if core and core.op in _BINDERS]
    if mean is None or not totals or mean.args[0].ops & AVERAGES:
        return
    variables = _variables_in(mean)
    while len(variables) > 1 and totals[-1].args[1].op == totals[0].op:
        totals.append(totals[-1].args[1])
    letters, body = [total.args[0] for total in totals], totals[-1].args[1]
    if len(variables) == 1:
        elements = (each for each in body.walk() if each.op == "at" and UNKNOWN_RANGE.match(each.data))
        values = [next(elements, letters[0])]
    else:
        values = [sym(each.data.lower()) for each in variables]
    is_matched = len(variables) == 1 or (set(values) == set(letters) and len(values) == len(letters))
    if not variables or not is_matched or any(letter.data in statement.free for letter in letters):
        return
    value = substitute(mean.args[0], dict(zip(variables, values, strict=True)), tidy=False)
    masses = [Term("P", (all_of(*map(eq, variables, values)),))] if totals[0].op == "sum" else []
    for law in (*masses, *(Term("call", tuple(values), name) for name in _spellings(variables))):
        if law in body.walk() or step.unfold(law, stated=True) is not law:
            kind = "density" if totals[0].op == "integral" else "mass function"
            shown = substitute(law, {values[0]: letters[0]}) if len(variables) == 1 else law
            words = f"{plain(shown)} is the {kind} of {', '.join(map(plain, variables))}"
            yield _Weighting(mean, totals, law, node("mul", value, law), words)


def _variables_in(*terms: Term) -> list[Term]:
    bodies = [arg for term in terms for each in term.walk() if each.op in AVERAGES for arg in each.args]
    letters = (
        each for body in bodies for each in body.walk() if each.op in ("sym", "at") and each.free & exposed(body)
    )
    random = {each for each in letters if looks_random(each.data) or each.data.isupper()}
    return sorted(random, key=lambda each: each.key)


def _nested(totals: list[Term], body: Term) -> Term:
    for total in reversed(totals):
        body = total.with_args((total.args[0], body, *total.args[2:]))
    return body


def _core(side: Term) -> Term | None:
    """The one factor that is a mean, a sum or an integral."""
    cores = [factor for factor in factors_of(side) if factor.ops & {*AVERAGES, *_BINDERS}]
    return cores[0] if len(cores) == 1 else None


def _with_core(side: Term, new: Term) -> Term:
    core = _core(side)
    return new if side is core else side.with_args(tuple(new if arg is core else arg for arg in side.args))


def _spellings(variables: list[Term]) -> list[str]:
    subscript = "".join(each.data for each in variables)
    return [f"{letter}{label}" for label in (f"_{{{subscript}}}", "") for letter in "fp"]
