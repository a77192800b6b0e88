"""An inequality about a smooth function of which the text only names the class, tried on the simplest members.

A function that is given in prose is not arbitrary, so an arbitrary counterexample shows nothing. But every class of
convex, smooth or Lipschitz functions holds a parabola, on a bounded range and with suitable constants.
"""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import product

from derive.document.evidence import with_sides_swapped
from derive.document.questions import Question
from derive.document.results import SHOWN
from derive.document.suspect import Suspect
from derive.judge import Cause, Status, Task
from derive.terms import Term
from derive.terms.build import TWO, ZERO, apply, eq, num, sym
from derive.terms.inspection import functions_among
from derive.terms.randomness import AVERAGES
from derive.terms.substitution import fresh

_SCALES = (Fraction(1), Fraction(1, 100), Fraction(100))
_MOST_CONSTANTS = 2
_PLAIN_LETTER = re.compile(r"[a-z]|\\math[a-z]+\{[a-z]\}")


def on_a_parabola(suspect: Suspect) -> Suspect | None:
    """The step for one parabola, if it fails for each curvature and each size of its constants that is tried."""
    question, topics = suspect.question, suspect.step.part.topics
    if "function classes" not in topics or "special functions" in topics:
        return None
    flat = question.flattened()
    functions = functions_among(flat.statement.free)
    if flat.statement.op == "eq" or not suspect.is_asserted or len(functions) != 1:
        return None
    if "derivative" not in flat.statement.ops or flat.statement.ops & (AVERAGES | {"at", "sum", "integral"}):
        return None
    name = functions.pop()
    points = _points(flat.statement)
    constants = [sym(each) for each in sorted(flat.statement.free - {f"{name}()", *(each.data for each in points)})]
    if len(points) < 2 or len(constants) > _MOST_CONSTANTS or not _are_arbitrary(suspect, points):
        return None
    names = {each.data for each in points}
    unsigned = replace(flat, guessed=tuple(each for each in flat.guessed if not each.free & names))
    nearby = unsigned.guessing(*(apply("le", apply("abs", each), 1) for each in points))
    signs = (1, -1) if "concave" in topics else (1,)
    failing = []
    for sign, curvature, values in product(signs, _SCALES, product(_SCALES, repeat=len(constants))):
        model = nearby.guessing(_parabola(name, sign * curvature, flat), *map(eq, constants, map(num, values)))
        verdict = model.ask(suspect.judge, Task.REFUTE, effort=0.3)
        if verdict.cause is Cause.CONTRADICTORY:
            continue
        if verdict.status is not Status.REFUTED or any(_holds_at_the_vertex(suspect, model, each) for each in points):
            return None
        failing.append(model)
    if not failing:
        return None
    return Suspect(suspect.judge, failing[0], "it fails for flat and steep parabolas, with small and large constants")


def against_its_shape(suspect: Suspect) -> Suspect | None:
    """The text speaks of convex functions alone, or of concave ones, and for those the opposite is proved."""
    shapes = {"convex", "concave"} & suspect.step.part.topics
    if len(shapes) != 1 or suspect.statement.op not in ("le", "ge") or not suspect.is_asserted:
        return None
    question, is_plain = suspect.question, "special functions" not in suspect.step.part.topics
    is_stated = any(each.op == "shape" for each in question.given)
    shaped = question if is_stated else question.with_a_shape(*shapes) if is_plain else None
    if shaped is None or not shaped.fails(suspect.judge):
        return None
    opposite = shaped.about(with_sides_swapped(shaped.statement)).ask(suspect.judge, Task.PROVE, effort=0.2)
    sign = f"the opposite holds for every {min(shapes)} function"
    return Suspect(suspect.judge, shaped, sign) if opposite.status in SHOWN else None


def _points(statement: Term) -> list[Term]:
    places = (node.args[-1] for node in statement.walk() if node.op in ("call", "derivative"))
    return list(dict.fromkeys(each for each in places if each.op == "sym" and each.data in statement.free))


def _are_arbitrary(suspect: Suspect, points: list[Term]) -> bool:
    """A star, an accent or a description may tie a point to the function, as with an iterate or a projection."""
    names = {each.data for each in points}
    unread = (remark for remark in suspect.remarks if not remark.formula and remark.names & names)
    described = any(not any(name.endswith("()") for name in remark.names) or remark.step for remark in unread)
    return all(map(_PLAIN_LETTER.fullmatch, names)) and not described


def _parabola(name: str, curvature: Fraction, question: Question) -> Term:
    letter = fresh(question.statement.free, "t")
    square = Term("div", (Term("pow", (letter, TWO)), TWO))
    return eq(Term("call", (letter,), name), square if curvature == 1 else Term("mul", (num(curvature), square)))


def _holds_at_the_vertex(suspect: Suspect, model: Question, point: Term) -> bool:
    """The text may have made the point a minimiser in words."""
    verdict = model.supposing(eq(point, ZERO)).ask(suspect.judge, Task.REFUTE, effort=0.3)
    return verdict.status is not Status.REFUTED and verdict.cause is not Cause.CONTRADICTORY
