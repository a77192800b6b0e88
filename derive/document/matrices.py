"""A proof for numbers is no proof for matrices."""

import re
from collections.abc import Callable

from derive.document.meanings import is_usual
from derive.document.results import Result
from derive.document.steps import Step
from derive.judge import Judge, Status
from derive.terms import Term
from derive.terms.build import factors_of
from derive.terms.randomness import AVERAGES

_BOLD_CAPITAL = re.compile(r"\\(?:mathbf|boldsymbol|bm)\{(?:\\math[a-z]+\{)?(?:[A-Z]|\\[A-Z])")
_CAPITAL = re.compile(r"(?:\\[a-z]+\{)*(?:[A-Z]|\\(?:Sigma|Lambda|Phi|Gamma|Omega))")
_MARKED = re.compile(r"^\{|['*]|\\mathbf")
_MATRIX_NOTATION = re.compile(
    r"\\top|\\intercal|\^\s*\{?\s*(?:\\[a-z]+\s*\{?)?T\b|matrix\}|\\det|\btr(?:ace)?\b|\bTr\b"
)


def with_matrices(judge: Judge, step: Step, with_numbers: Callable[[Step], Result]) -> Result | None:
    """None if the step has no matrices."""
    return Result(step, Status.UNKNOWN, reason="its letters may be matrices") if may_not_commute(step) else None


def may_not_commute(step: Step) -> bool:
    """Whether the step multiplies or inverts things that may be matrices."""
    near = step.chain[max(step.position - 3, 0) : step.position + 3]
    in_context = "matrices" in step.part.topics or any(_MATRIX_NOTATION.search(link.written) for link in near)

    numbers = {each.formula.args[0].data for each in step.definitions if is_usual(each)}

    statement = step.statement
    divisors = _divisors(statement) if statement else set()

    def is_matrix(term: Term) -> bool:
        if term in divisors or (term.op in ("at", "call") and term.data in numbers):
            return False
        if term.op in ("sym", "at", "call"):
            name = term.data.lstrip("{")
            return bool(
                _BOLD_CAPITAL.match(name) or (in_context and (_CAPITAL.match(name) or _MATRIX_NOTATION.search(name)))
            )
        scalar = term.op in ("norm", "inner", "abs", "P") or (term.op in AVERAGES and not in_context)
        return not scalar and any(map(is_matrix, term.args[:1] if term.op == "pow" else term.args))

    for node in statement.walk() if statement else ():
        if node.op == "mul" and sum(map(is_matrix, node.args)) > 1:
            return True
        if node.op in ("pow", "exp") and any(map(is_matrix, node.args)) and node.args[0].op != "sym":
            return True
    return False


def _divisors(statement: Term) -> set[Term]:
    """Nobody divides by a matrix. In x'Ax below a line, only the product is a number."""
    found = set()
    for below in (node.args[1] for node in statement.walk() if node.op == "div"):
        factors = [each.args[0] if each.op == "sqrt" else each for each in factors_of(below)]
        bases = [each.args[0] if each.op == "pow" and each.args[1].op == "num" else each for each in factors]
        is_plain = all(each.op in ("num", "sym", "at") and not _MARKED.search(str(each.data)) for each in bases)
        capitals = [each for each in bases if _CAPITAL.match(str(each.data))]
        if is_plain and len(capitals) == 1:
            found.update(capitals)
    return found
