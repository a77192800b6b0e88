"""Reasons to withhold a counterexample: it may rest on two names being unrelated that every reader would relate.

A proof needs no such care, since what holds for unrelated values holds for related ones.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from derive.notation import plain
from derive.terms import Term
from derive.terms.build import all_of, any_of, conjuncts, factors_of, in_range, summands, sym
from derive.terms.definitions import defined_by
from derive.terms.dependents import CALCULUS
from derive.terms.elaboration import elaborate
from derive.terms.inspection import functions_among, is_letter
from derive.terms.lowering import lower
from derive.terms.operators import COMPARISONS, RANGED, SCOPE
from derive.terms.substitution import names_in
from derive.terms.term import head_name

_POINTS = frozenset("knstuvxyz")
_PARAMETERS = frozenset("kpstux") | {"\\lambda", "\\theta"}
_USUAL_MEANINGS = {
    ("call", "B", 2): "the Beta function",
    ("call", "C", 2): "a binomial coefficient",
    ("at", "H", 1): "a harmonic number",
    ("event", "\\Omega", 0): "the sure event",
}
_INDICES = frozenset("ijkl")


def doubt(statement: Term, given: Sequence[Term]) -> str | None:
    """What the author should state before the claim, as written, may be called false."""
    claim, givens = lower(statement), conjuncts(all_of(*map(lower, given)))
    checks = (_derived_names, _usual_names, _moving_letters, _unnamed_dimension, _imaginary_unit)
    reasons = chain(*(check(claim, givens) for check in checks), _general_givens(*elaborate(statement, given)))
    return next(reasons, None)


def _derived_names(claim: Term, givens: tuple[Term, ...]) -> Iterator[str]:
    stated, names = names_in(*givens), names_in(claim, *givens)
    formulas = {left.data: given.args[1] for given in givens if (left := defined_by(given)) and given.args[1].free}
    for node in claim.walk():
        if node.op not in ("sym", "call") or not node.free & claim.free:
            continue
        name, inner = node.data, node.data.partition("{")[2].removesuffix("}")
        if node.op == "call":
            is_gradient = name.startswith("\\nabla ") and f"{name.partition(' ')[2]}()" in stated
            is_partial = name.endswith("_") and f"{name[:-1]}()" in names and node.args[0] in node.args[1:]
            if (is_gradient or is_partial) and f"{name}()" not in stated:
                yield f"{plain(node)} is not read as a derivative: define it in a given"
        elif name in stated:
            continue
        elif (name.endswith("'") and name.rstrip("'") in formulas) or name.startswith(("\\dot{", "\\ddot{")):
            yield f"{plain(node)} is not read as a derivative: write the function with its argument"
        elif name.startswith("\\bar{") and f"{inner}_" in names:
            yield f"{plain(node)} is not read as a mean: define it in a given"
        elif name == "d" and _has_differentials(claim, formulas):
            yield "differentials such as du are not read"


def _has_differentials(claim: Term, formulas: dict[str, Term]) -> bool:
    def ends(side: Term) -> set[str]:
        factors = factors_of(side)
        return {factors[-1].data} if len(factors) > 1 and factors[-2] is sym("d") else set()

    return claim.op == "eq" and all(map(ends, claim.args)) and any(ends(side) & formulas.keys() for side in claim.args)


def _moving_letters(claim: Term, givens: tuple[Term, ...]) -> Iterator[str]:
    """After y = 2k, the y in a sum over k was held fixed."""
    for binder in (node for node in claim.walk() if node.op in SCOPE):
        letter, body = binder.args[:2]
        for given in (given for given in givens if letter.data in given.free):
            if left := defined_by(given):
                is_tied = left.op == "sym" and binder.op not in CALCULUS
            else:
                is_tied = binder.op == "limit" and letter.data not in body.free
            for name in sorted((left or given).free & body.free - letter.free) if is_tied else ():
                if is_letter(name):
                    yield f"a given ties {name} to {letter.data}: write {name}({letter.data}) if it varies"


def _evaluations(formula: Term) -> set[Term]:
    """The values of unknown functions, and of their derivatives, that a core formula speaks of."""
    if formula.op == "derivative" or (formula.op == "call" and not formula.data.endswith("_")):
        return {formula} if _functions(formula) else set()
    return set().union(*map(_evaluations, formula.args[SCOPE.get(formula.op, 0) > 0 :]))


def _functions(*terms: Term) -> set[str]:
    return {name.rstrip("'") for name in functions_among(names_in(*terms))}


def _general_givens(hypotheses: tuple[Term, ...], claim: Term) -> Iterator[str]:
    """f(x + 1) = f(x) was taken at one x, and a bound on E exp(sX) at one s, where all may have been meant."""
    stated = set().union(*map(_evaluations, hypotheses))
    for given in (given for given in hypotheses if given.op in COMPARISONS and _functions(given) & _functions(claim)):
        others = (other for other in hypotheses if other is not given and other.op in COMPARISONS and _functions(other))
        elsewhere = names_in(claim, *others)
        if "expect" in given.ops:
            letters = names_in(*(node for node in given.walk() if node.op == "expect")) & _PARAMETERS - elsewhere
        elif "derivative" in given.ops - claim.ops or _functions(given) & _functions(*_evaluations(claim) - stated):
            letters = names_in(*_evaluations(given)) & _POINTS
            letters = letters if len(letters) == 1 else letters - elsewhere
        else:
            continue
        for name in sorted(letters & given.free):
            yield f"a given was taken at one value of {name}: write \\forall {name} if it holds for all"


def _usual_names(claim: Term, givens: tuple[Term, ...]) -> Iterator[str]:
    unstated = claim.free - names_in(*givens)
    for node in claim.walk():
        subject = node.args[0] if node.op == "event" else node
        meaning = _USUAL_MEANINGS.get((node.op, subject.data, len(subject.args)))
        if meaning and head_name(subject) in unstated:
            yield f"{plain(subject)} is not read as {meaning}: define it in a given"


def _unnamed_dimension(claim: Term, givens: tuple[Term, ...]) -> Iterator[str]:
    """The d or n beside vectors that no given declares may well be their dimension."""
    if not claim.ops & {"norm", "inner"} or any("space" in given.ops for given in givens):
        return
    entries = {name.removesuffix("_") for name in claim.free if name.endswith("_")}
    vectors = names_in(*(node for node in claim.walk() if node.op in ("norm", "inner")))
    if not entries or entries & vectors:
        for name in sorted(claim.free & {"d", "n"} - vectors):
            yield f"say whether {name} is the dimension, as in x \\in \\mathbb{{R}}^{name}"


def _imaginary_unit(claim: Term, givens: tuple[Term, ...]) -> Iterator[str]:
    if "i" in claim.free - names_in(*givens) and "at" not in claim.ops:
        exponents = (part for node in claim.walk() if node.op == "exp" for part in summands(node.args[0]))
        if any(sym("i") in factors_of(part) and part.op == "mul" for part in exponents):
            yield "i is read as a real letter, and complex numbers are not supported"


def index_ranges(hypotheses: tuple[Term, ...], claim: Term) -> tuple[Term, ...]:
    """That each x_j of a core claim is among the entries that its sums or families run over."""
    formulas = (*hypotheses, claim)
    free = names_in(*formulas)
    ranges: dict[tuple[str, int], list[tuple[Term, ...]]] = {}
    for binder in (node for formula in formulas for node in formula.walk() if node.op in RANGED):
        for slot, index in _entries(binder.args[1]):
            if index is binder.args[0] and names_in(*binder.args[2:]) <= free:
                ranges.setdefault(slot, []).append(binder.args[2:])
    placed = names_in(*(end for found in ranges.values() for ends in found for end in ends))
    conditions = (
        any_of(*(in_range(index, *ends) for ends in ranges[slot]))
        for slot, index in _entries(claim)
        if slot in ranges and _is_loose(index, ranges[slot]) and index.free <= claim.free - placed
    )
    return conjuncts(all_of(*conditions))


def _is_loose(index: Term, ranges: list[tuple[Term, ...]]) -> bool:
    if index.op == "num":
        return index.data >= 2 and all(high.free for _, high in ranges)
    return index.free <= _INDICES


def _entries(term: Term) -> Iterator[tuple[tuple[str, int], Term]]:
    for node in term.walk():
        if node.op == "at" or (node.op == "call" and node.data.endswith("_")):
            indices = node.args if node.op == "at" else node.args[:1]
            yield from (((node.data, place), index) for place, index in enumerate(indices))
