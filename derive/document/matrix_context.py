"""What the text has said of the letters of a step with matrices. Most of it was not read when the step was found."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from derive.document.definitions import is_quantity, pattern_of
from derive.document.dimension import in_plain_letters, on_the_line
from derive.document.matrix_reading import read_matrices
from derive.document.steps import ARROWS, FRESH, Assumption, Part, Remark, Role, Step
from derive.terms import Term

_BEFORE, _AFTER = 60, 20
_LONGEST_MEMBER = 1_500
_GRADIENT = "\\nabla "
_NAME = re.compile(r"(\\?[A-Za-z]+(?:\{\w+\})?) ?(?:\(.*\))?")
_MAY_TRANSPOSE = re.compile(r"[)\]A-Z]'|'(?![(']|\\left)|\\prime")
_DERIVATIVE = re.compile(r"\\partial|\\nabla|\{d")
_GRAM = re.compile(r"([A-Z])\}?(?:'|\^\{?\\prime\}?)\s*(?:\\[a-z]+\{)?\1")
_PRIMED_FACTOR = re.compile(r"(?:'|\\prime\}?)\s*(?:[A-Z]|\\(?:Sigma|Omega|mathbf|bm|boldsymbol))")
_OTHER_TRANSPOSE = re.compile(r"\\top|\\intercal|\^\{?T")


def primes_transpose(step: Step) -> bool:
    """As in X'X, or in x'Ax where the text speaks of matrices and has no other sign for a transpose."""
    if not _MAY_TRANSPOSE.search(step.written):
        return False
    near = " ".join(each.written for each in (step, *(remark.step for remark in _near(step) if remark.step)))
    is_clear = _GRAM.search(near) or ("matrices" in step.part.topics and _PRIMED_FACTOR.search(near))
    return bool(is_clear) and not _OTHER_TRANSPOSE.search(near)


@lru_cache(maxsize=1024)
def statement_of(step: Step, last: Step | None = None) -> Term | None:
    """The step, or its chain from there to the right side of `last`."""
    texts = (step.left.text, (last or step).right.text)
    if step.syntax != "latex" or step.relation in ARROWS or max(map(len, texts)) > _LONGEST_MEMBER:
        return None
    sides = read_matrices(texts, step.vocabulary, _signatures(step), primes=primes_transpose(step))
    return Term("eq" if step.relation == "defines" else step.relation, sides) if sides else None


def definitions_for(step: Step) -> list[Assumption]:
    """The latest value of each name. One that cannot be read still ends the value before it."""
    found: dict[str, Assumption | None] = {}
    for opener in _openers(step):
        formula = statement_of(opener, (links := _equal_links(opener))[-1]) or statement_of(opener)
        left = formula.args[0] if formula and not any(link.doubt for link in links) else None
        pattern = pattern_of(left, formula.args[1]) if left and formula and is_quantity(left) else None
        support = tuple(link for link in links if link.role is Role.CLAIM)
        text = f"{opener.left.text} = {links[-1].right.text}"
        stated = Assumption(formula, opener.place, text, pattern, support=support) if formula and pattern else None
        found.pop(_key(opener), None)
        found[_key(opener)] = stated
    return [each for each in found.values() if each]


def is_the_only_value(definition: Assumption, step: Step) -> bool:
    """Whether its name was defined not long before, and takes no other value nearby."""
    openers = list(_openers(step, _AFTER))
    own = next(each for each in openers if each.place == definition.place)
    is_fresh = step.place.offset - own.place.offset < FRESH
    return own.role is Role.DEFINITION and is_fresh and sum(_key(each) == _key(own) for each in openers) == 1


def with_gradients(term: Term, definitions: list[Assumption]) -> Term:
    """The gradient of a function that the text defines is a derivative. Any other is only a name."""
    if term.op == "call" and term.data.startswith(_GRADIENT) and len(term.args) == 1 and term.args[0].op == "sym":
        value = Term("call", term.args, term.data.removeprefix(_GRADIENT))
        if any(each.formula.args[0].data == value.data for each in definitions):
            return Term("derivative", (term.args[0], value, term.args[0]))
    return term.with_args(tuple(with_gradients(arg, definitions) for arg in term.args))


def part_on_the_line(step: Step) -> Part:
    """With what is said nearby in one dimension too, where AB = -BA or Q'Q = I can explain a counterexample."""
    near = set(_near(step))

    def flattened(remark: Remark) -> Remark:
        formula = statement_of(remark.step) if remark.step and remark in near else None
        if formula is None or "grid" in formula.ops:
            return remark
        formula = in_plain_letters(on_the_line(formula))
        return replace(remark, formula=formula, names=remark.names | formula.free)

    return replace(step.part, remarks=list(map(flattened, step.part.remarks)))


def _near(step: Step, after: int = _AFTER) -> list[Remark]:
    return step.part.remarks[max(step.remarks_before - _BEFORE, 0) : step.remarks_before + after]


def _openers(step: Step, after: int = 0) -> Iterator[Step]:
    """The first links of the other chains that give something a value."""
    for other in (each.step for each in _near(step, after) if each.step and each.step.chain is not step.chain):
        if not other.position and other.relation in ("eq", "defines") and other.role not in (Role.GOAL, Role.EQUATION):
            yield other


def _equal_links(opener: Step) -> list[Step]:
    others = (link.position for link in opener.chain[1:] if link.relation != "eq" or link.role is Role.EQUATION)
    return opener.chain[: next(others, None)]


def _key(opener: Step) -> str:
    left = opener.left.term
    return f"{left.data}()" if left and left.op == "call" else "".join(opener.left.text.split())


def _signatures(step: Step) -> dict[str, str]:
    """So that dL/dx can be read."""
    if not _DERIVATIVE.search(step.written):
        return {}
    names = (_NAME.fullmatch(each.left.text) for each in _openers(step))
    return {name[1]: name[0] for name in names if name}
