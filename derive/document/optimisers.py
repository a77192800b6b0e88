"""An arg max has no value that derive can work out, but two of them agree if their objectives differ by a constant."""

import re
from dataclasses import replace

from derive.document.members import Member, read_member
from derive.document.scope import Scope
from derive.document.text import argument
from derive.notation import Vocabulary
from derive.notation.forms import is_formula, node
from derive.terms import Term
from derive.terms.build import sym
from derive.terms.lowering import lower
from derive.terms.randomness import AVERAGES
from derive.terms.substitution import fresh, names_in, substitute

_UPRIGHT = r"\\(?:operatorname\*?|mathrm|text|mathop)\s*\{\s*"
_NAME = rf"(?:{_UPRIGHT})*\\?arg[\s}}]*(?:{_UPRIGHT}|\\)?(?P<kind>max|min)(?![A-Za-z])[\s}}]*"
_SCRIPTED = re.compile(rf"{_NAME}_")
_UNDERSET = re.compile(r"\\underset")
_UNDER = re.compile(rf"\s*\{{\s*{_NAME}")
_LETTER = re.compile(r"\s*(\\[A-Za-z]+|[A-Za-z])\s*(?:$|[<>]|\\(?:in|[lg]eq?)(?![A-Za-z]))")
_OTHERWISE = "an arg max or arg min is checked only where its objective is shifted, scaled or put under a logarithm"


def compared(left: Member, right: Member, vocabulary: Vocabulary, scope: Scope) -> tuple[Member, Member] | None:
    """The gain of each objective between two points. Equal gains are enough, but unequal ones show nothing."""
    first, second = _parts(left.text), _parts(right.text)
    if first is None or second is None or "".join(first[1].split()) != "".join(second[1].split()):
        return None
    named = _LETTER.match(first[1])
    if named is None:
        return None
    letter, known = sym(named[1]), vocabulary.knowing(letters=[named[1]])
    members = [read_member(body, "latex", known) for _, _, body in (first, second)]
    terms = [each.term for each in members if each.term and not each.problem and not is_formula(each.term)]
    if len(terms) < 2 or not all(_shows_its_letter(term, letter, scope) for term in terms):
        return None
    objectives = [
        _unscaled(term, letter, negated=kind == "min") for term, kind in zip(terms, (first[0], second[0]), strict=True)
    ]
    if sum("log" in each.ops for each in objectives) == 1:
        objectives = [each if "log" in each.ops else _logarithm(each) for each in objectives]
    start = fresh(names_in(*terms), "u")
    end = fresh(names_in(*terms, start), "v")
    values = [[substitute(each, {letter: point}, tidy=False) for point in (end, start)] for each in objectives]
    gains = [node("add", after, node("neg", before)) for after, before in values]
    if any(scope.about(name) for name in start.free | end.free):
        return None
    return replace(left, term=gains[0], problem=_OTHERWISE), replace(right, term=gains[1], problem=_OTHERWISE)


def _parts(text: str) -> tuple[str, str, str] | None:
    """Whether it is a max or a min, what stands under it, and its objective."""
    if match := _SCRIPTED.match(text):
        start, stop, end = argument(text, match.end())
        return match["kind"], text[start:stop], text[end:]
    if match := _UNDERSET.match(text):
        start, stop, end = argument(text, match.end())
        if name := _UNDER.match(text, end):
            return name["kind"], text[start:stop], text[name.end() :]
    return None


def _shows_its_letter(objective: Term, letter: Term, scope: Scope) -> bool:
    """Whether the objective depends on the letter in plain sight only, as a number, and through no definition."""
    _, definitions = scope.relevant(objective.free - letter.free)
    is_hidden = any(
        letter.data in each.formula.free and not _is_a_parameter(letter, each.formula) for each in definitions
    )
    is_in_a_name = any(name != letter.data and f"{{{letter.data}}}" in name for name in objective.free)
    is_plain = not objective.ops & {"norm", "inner", *AVERAGES} and f"{letter.data}_" not in objective.free
    return letter.data in objective.free and is_plain and not is_hidden and not is_in_a_name


def _is_a_parameter(letter: Term, definition: Term) -> bool:
    return definition.args[0].op == "call" and letter in definition.args[0].args


def _unscaled(objective: Term, letter: Term, *, negated: bool) -> Term:
    """What is maximised, without constant terms and without factors that are positive numbers."""
    args = objective.args
    if objective.op == "neg":
        return _unscaled(args[0], letter, negated=not negated)
    varying = [arg for arg in args if letter.data in arg.free]
    if len(varying) == 1:
        is_scaled = objective.op == "mul" or (objective.op == "div" and varying[0] is args[0])
        constants = [lower(arg) for arg in args if arg is not varying[0]]
        if objective.op == "add" or (is_scaled and all(each.op == "num" and each.data > 0 for each in constants)):
            return _unscaled(varying[0], letter, negated=negated)
    return node("neg", objective) if negated else objective


def _logarithm(objective: Term) -> Term:
    """Only for what looks like a likelihood: the logarithm of a negative objective would agree with anything."""
    if objective.op == "neg":
        return node("neg", _logarithm(objective.args[0]))
    is_a_product = objective.op in ("mul", "div", "product", "pow", "exp", "call")
    return node("log", objective) if is_a_product and all(arg.op != "neg" for arg in objective.args[:1]) else objective
