"""Names that come in pairs: a density and its distribution function, a likelihood and its logarithm, y and y'.

The second of a pair reads like a definition, but has to agree with the first.
"""

import re
from collections.abc import Iterator

from derive.document.definitions import Pattern, main_piece, pattern_of
from derive.document.entropies import as_joint_entropies
from derive.document.steps import Rewriting, Step
from derive.notation import plain
from derive.notation.forms import node
from derive.terms import Term
from derive.terms.build import conjuncts, eq, sym
from derive.terms.substitution import substitute

_LAW = re.compile(r"[fF](?:_\{[A-Z]\})?(?=\(\)$)")
_MEAN = re.compile(r"\\bar\{([A-Za-z])\}_?")
_LOGARITHMS, _LIKELIHOODS = (r"\ell", "l"), ("L", r"\mathcal{L}")
_NEAR = 1_500
"""Characters within which two such names are taken to belong together."""


def related_names(names: frozenset[str]) -> set[str]:
    """What the text may have said something of, that bears on these names."""
    laws = {f"{match[0][0].swapcase()}{match[0][1:]}()" for name in names if (match := _LAW.match(name))}
    samples = {f"{match[1]}_" for name in names if (match := _MEAN.fullmatch(name))}
    likelihoods = {f"{each}()" for each in _LIKELIHOODS} if names & {f"{each}()" for each in _LOGARITHMS} else set()
    unprimed = {name.removesuffix("'") for name in names if name in ("y'", "u'", "v'")}
    return laws | samples | likelihoods | unprimed


def as_a_consequence(step: Step) -> Iterator[Rewriting]:
    statement = step.statement
    if statement is None or step.relation != "eq" or step.problem or step.cue.supposes or step.position:
        return
    yield from as_joint_entropies(step, statement)
    yield from _as_a_slope(step, *statement.args)
    own = pattern_of(*statement.args)
    if own is None or own.left.op != "call" or not own.parameters:
        return
    wanted = related_names(frozenset({f"{own.left.data}()"}))
    for each in reversed(step.definitions):
        is_near = each.place and step.place.offset - each.place.offset < _NEAR
        if is_near and each.pattern and f"{each.pattern.left.data}()" in wanted:
            yield from _agreements(own, each.pattern, "probability" in step.part.topics)
            return


def _as_a_slope(step: Step, name: Term, value: Term) -> Iterator[Rewriting]:
    """y' after a formula for y in x."""
    for each in step.definitions:
        named, formula = each.formula.args
        is_near = each.place and step.place.offset - each.place.offset < _NEAR
        if is_near and named.op == name.op == "sym" and f"{named.data}'" == name.data and formula.free == {"x"}:
            words = f"{plain(name)} is the derivative of {plain(named)}"
            yield Rewriting(eq(_slope(formula, sym("x")), value), (), words, slips=())


def _agreements(own: Pattern, other: Pattern, is_about_chance: bool) -> Iterator[Rewriting]:
    ours, theirs = main_piece(own), main_piece(other)
    if ours is None or theirs is None or not other.parameters or len(own.left.args) != len(other.left.args):
        return
    letter, names = own.left.args[0], dict(zip(other.left.args, own.left.args, strict=True))
    if letter.op != "sym" or any(each.op != "sym" for each in names):
        return
    value, earlier = ours[0], substitute(theirs[0], names, tidy=False)
    ranges = conjuncts(substitute(theirs[1], names, tidy=False)) if theirs[1] else ()
    if own.left.data in _LOGARITHMS:
        slope, words = (
            _slope(node("log", earlier), letter),
            f"is the logarithm of {plain(other.left)}, up to a constant",
        )
        yield Rewriting(eq(_slope(value, letter), slope), ranges, f"{plain(own.left)} {words}", slips=())
        yield Rewriting(eq(_slope(value, letter), node("neg", slope)), ranges, f"-{plain(own.left)} {words}")
    elif len(own.left.args) == 1 and (is_about_chance or "_" in own.left.data):
        is_the_density = own.left.data[0] == "f"
        density, total = (own.left, other.left) if is_the_density else (other.left, own.left)
        sides = (_slope(earlier, letter), value) if is_the_density else (earlier, _slope(value, letter))
        # A bare f and F may belong to two variables.
        slips = () if "_" in own.left.data else None
        yield Rewriting(eq(*sides), ranges, f"{plain(density)} is the derivative of {plain(total)}", slips=slips)


def _slope(term: Term, letter: Term) -> Term:
    return node("derivative", letter, term, letter)
