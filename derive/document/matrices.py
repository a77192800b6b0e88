"""A proof for numbers is no proof for matrices."""

import re
from collections.abc import Callable
from dataclasses import replace

from derive.document.dimension import ONE_DIMENSION
from derive.document.matrix_context import primes_transpose
from derive.document.matrix_steps import MatrixStep
from derive.document.meanings import is_usual
from derive.document.results import CHECKED, SHOWN, Result
from derive.document.shapes import is_capital
from derive.document.steps import Role, Step
from derive.judge import Judge, Status
from derive.terms import Term
from derive.terms.build import factors_of, summands, sym
from derive.terms.operators import RANGED
from derive.terms.randomness import AVERAGES

_MAY_BE_MATRICES = "its letters may be matrices"
_BOLD_CAPITAL = re.compile(r"\\(?:mathbf|boldsymbol|bm)\{(?:\\math[a-z]+\{)?(?:[A-Z]|\\[A-Z])")
_CAPITAL = re.compile(r"(?:\\[a-z]+\{)*(?:[A-Z]|\\(?:Sigma|Lambda|Phi|Gamma|Omega))")
_MARKED = re.compile(r"^\{|['*]|\\mathbf")
_MATRIX_NOTATION = re.compile(
    r"\\top|\\intercal|\^\s*\{?\s*(?:\\[a-z]+\s*\{?)?T|matrix\}|\\det|\b[Tt]r(?:ace)?\b|\\\|_\{?F|"
    r"[(\[|]\s*\\begin\{array"
)
_LIMITS = re.compile(r"\\(?:sum|prod|int)(?:\\limits)?\s*(?:_(?:\{[^{}]*\}|\w)\s*)?\^\s*\{?T")
_MAPPED = re.compile(r"(?:\\\||\\lVert|\\langle|\\nabla)[^|]{0,40}(?<![a-z\\])[A-DG-Z]\}? ?[a-z\\]|\\nabla_")


def with_matrices(judge: Judge, step: Step, with_numbers: Callable[[Step], Result]) -> Result | None:
    """None if the step has no matrices."""
    matrices = MatrixStep(judge, step, with_numbers)
    is_marked = _shows_matrices(step) or _MAPPED.search(step.written)
    names_an_array = step.statement is not None and bool(_outside_exponents(step.statement) & step.part.arrays)
    if names_an_array or may_not_commute(step) or (is_marked and matrices.needs_matrices()):
        return matrices.result() or Result(step, Status.UNKNOWN, reason=_MAY_BE_MATRICES)
    is_polynomial = _is_in_one_matrix(step)
    if not is_marked and not is_polynomial:
        return None
    plain = with_numbers(step)
    if plain.status in SHOWN:
        return plain
    result = matrices.result()
    if is_polynomial and (plain.status is Status.REFUTED or plain.suspect):
        return result or Result(step, Status.UNKNOWN, reason=_MAY_BE_MATRICES)
    if result is None:
        return plain
    took_a_power = step.statement is not None and "T" in step.statement.free
    is_better = result.status in CHECKED and (result.status is not plain.status or plain.reason == ONE_DIMENSION)
    return result if is_better or took_a_power or matrices.has_a_matrix() else plain


def as_a_gradient(judge: Judge, step: Step, with_numbers: Callable[[Step], Result]) -> Result | None:
    """A formula for the gradient looks like a definition, but is a claim if the function has a formula too."""
    if step.position or step.relation != "eq" or not step.left.text.startswith(r"\nabla"):
        return None
    result = MatrixStep(judge, replace(step, role=Role.CLAIM), with_numbers).result()
    return replace(result, step=step) if result and result.status in CHECKED else None


def _shows_matrices(step: Step) -> bool:
    return bool(_MATRIX_NOTATION.search(_LIMITS.sub("", step.written))) or primes_transpose(step)


def _is_among_matrices(step: Step) -> bool:
    near = step.chain[max(step.position - 3, 0) : step.position + 3]
    return "matrices" in step.part.topics or any(map(_shows_matrices, near))


def _is_in_one_matrix(step: Step) -> bool:
    """Such a step commutes, so its proof stands. But I is no letter, and P^2 may be P."""
    statement = step.statement
    if statement is None or statement.ops & AVERAGES:
        return False
    powers = (node.args[0] for node in statement.walk() if node.op == "pow")
    return ("I" in statement.free or any(map(is_capital, powers))) and _is_among_matrices(step)


def may_not_commute(step: Step) -> bool:
    """Whether the step multiplies or inverts things that may be matrices."""
    in_context = _is_among_matrices(step)
    numbers = {each.formula.args[0].data for each in step.definitions if is_usual(each)}

    statement = step.statement
    divisors = _divisors(statement) | _counts(statement) if statement else set()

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
        if node.op == "Var" and node.args[0].op == "mul" and in_context and is_matrix(node.args[0].args[0]):
            return True
        if node.op == "pow" and node.args[1] is sym("T") and any(not each.free for each in summands(node.args[0])):
            continue
        if node.op in ("pow", "exp") and any(map(is_matrix, node.args)) and node.args[0].op != "sym":
            return True
    return False


def _outside_exponents(statement: Term) -> frozenset[str]:
    """A letter that was a sample before is a number where it is an exponent."""
    return statement.free - {each.data for each in _counts(statement)}


def _counts(statement: Term) -> set[Term]:
    """The letters in a limit of a sum, or in the exponent of anything but e."""
    ends = [end for node in statement.walk() if node.op in RANGED for end in node.args[2:]]
    ends += [node.args[1] for node in statement.walk() if node.op == "pow" and node.args[0].op != "e"]
    return {each for end in ends for each in end.walk() if each.op == "sym" and each.data != "T"}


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
