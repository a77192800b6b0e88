"""Deciding one step from the hypotheses and definitions in scope, whatever became of other steps."""

from dataclasses import replace
from functools import partial

from derive.document.alarms import believed, weigh
from derive.document.definitions import is_quantity
from derive.document.evidence import is_scalar
from derive.document.growth import outgrows_its_orders, without_shared_orders
from derive.document.ladder import result_of
from derive.document.matrices import as_a_gradient, with_matrices
from derive.document.mending import has_the_same_names, mending_of
from derive.document.moments import with_usual_moments
from derive.document.proving import try_to_prove
from derive.document.questions import question_of, states_a_value
from derive.document.rescues import by_convention, usual_readings
from derive.document.results import HOLDING, SHOWN, Result
from derive.document.scope import bounded_letter
from derive.document.steps import ARROWS, Assumption, Caveat, Role, Step
from derive.document.supports import on_a_short_range
from derive.document.suspect import Suspect
from derive.judge import Cause, Judge, Status, Task
from derive.terms import Term
from derive.terms.lowering import lower
from derive.terms.randomness import exposed

_MOST_ARROWS = 20
_LONG_EQUATION = 20
_OBSTACLES = (Cause.CONTRADICTORY, Cause.UNDEFINED, Cause.BUDGET, Cause.SUSPECT, Cause.MEANING)


def decide(judge: Judge, step: Step) -> Result:
    statement = step.statement
    if step.waived:
        status = Status.ASSUMED if step.waived == "assume" else Status.UNKNOWN
        return Result(step, status, reason="the author asked derive not to check it")
    with_numbers = partial(_with_numbers, judge)
    if step.role is Role.DEFINITION and (gradient := as_a_gradient(judge, step, with_numbers)):
        return gradient
    if step.role in (Role.DEFINITION, Role.HYPOTHESIS):
        return Result(step, Status.PREMISE, reason=f"a {step.role}")
    if statement and (repeated := _repeated(step, statement)):
        status = Status.UNKNOWN if repeated.support else Status.PREMISE
        return Result(step, status, reason=f"it repeats {repeated}", used=(repeated,))
    return with_matrices(judge, step, with_numbers) or with_numbers(step)


def _with_numbers(judge: Judge, step: Step) -> Result:
    statement = step.statement
    if statement is None:
        return Result(step, Status.UNKNOWN, reason=step.problem)
    if states_a_value(step, statement):
        reason = "it states a value that nothing derive has read determines"
        usual = _as_usually_meant(judge, step, statement) or _by_usual_moments(judge, step, statement)
        return usual or Result(step, Status.ASSUMED, reason=reason)
    result = try_to_prove(judge, step, statement, _hypotheses(judge, step, statement))
    if (
        result.status is Status.TESTED
        and step.role is Role.CLAIM
        and not step.problem
        and (cut := on_a_short_range(step.unfold(statement)))
    ):
        # A sample of an unknown function seldom has an integral over the whole line, unless it is 0.
        return believed(judge, by_convention(judge, step, cut)) or result
    if result.status not in HOLDING and (usual := _as_usually_meant(judge, step, statement)):
        return usual if step.role is not Role.EQUATION or usual.status in SHOWN else Result(step, Status.UNKNOWN)
    if step.role is Role.EQUATION and result.status not in SHOWN:
        return _if_no_equation(judge, result) or Result(step, Status.UNKNOWN)
    if step.problem and result.status not in HOLDING:
        return _despite_its_orders(judge, step) or result.undecided(step.problem)
    if result.status is Status.REFUTED and result.question:
        result = weigh(judge, result, result.question)
    if result.status is Status.UNKNOWN:
        result = _by_its_right_sides(judge, step, statement) or _on_its_own(judge, result, statement) or result
    if result.status is Status.UNKNOWN:
        result = _by_usual_moments(judge, step, statement) or result
    return result


def _as_usually_meant(judge: Judge, step: Step, statement: Term) -> Result | None:
    return believed(judge, by_convention(judge, step, usual_readings(step, statement)))


def _by_usual_moments(judge: Judge, step: Step, statement: Term) -> Result | None:
    """Tried last, since E[X] = μ would also excuse a slip in a term that it makes vanish."""
    return believed(judge, by_convention(judge, step, with_usual_moments(step, statement)))


def _if_no_equation(judge: Judge, result: Result) -> Result | None:
    """An equation to be solved has an unknown, and is seldom long and one edit from an identity."""
    step, question = result.step, result.question
    if result.status is not Status.REFUTED or question is None:
        return None
    has_no_unknown = step.position and not question.statement.free and not exposed(step.statement or question.statement)
    is_long = question.statement.size >= _LONG_EQUATION
    return believed(judge, result) if has_no_unknown or (is_long and mending_of(judge, question)) else None


def _on_its_own(judge: Judge, result: Result, statement: Term) -> Result | None:
    """Where the context was in the way of a counterexample, and not against one."""
    step, cause = result.step, result.verdict and result.verdict.cause
    if (
        not (result.reason == Caveat.UNREAD or cause in _OBSTACLES)
        or statement.op not in ("eq", "le", "ge")
        or not has_the_same_names(statement)
    ):
        return None
    ranges = [each for each in step.hypotheses if bounded_letter(each.formula) and cause is not Cause.CONTRADICTORY]
    samples = [
        replace(each, formula=_by_entry(each.formula)) for each in step.hypotheses if each.formula.op == "declare"
    ]
    bare = question_of(step, statement, (*ranges, *samples), ())
    # An integral may converge only where a letter is negative.
    bare = bare if cause is Cause.UNDEFINED else bare.with_conventions()
    found = result_of(bare, bare.ask(judge, Task.REFUTE, effort=0.3))
    is_alike = statement.op == "eq" and statement.args[0].free == statement.args[1].free
    is_a_slip = found.status is Status.REFUTED and (
        mending_of(judge, bare) or (is_alike and Suspect(judge, bare).is_near_miss)
    )
    return believed(judge, found) if is_a_slip else None


def _by_entry(declaration: Term) -> Term:
    """No model holds all of X_1, X_2, ..., but one may hold those that a step names."""
    items = (item.args[1] if item.op == "family" and "infinity" in item.ops else item for item in declaration.args)
    return declaration.with_args(tuple(items))


def _by_its_right_sides(judge: Judge, step: Step, statement: Term) -> Result | None:
    """In `L = a => L = b`, the arrow only says that a = b."""
    if statement.op not in ARROWS or any(row.op != "eq" for row in statement.args):
        return None
    (name, before), (again, after) = (row.args for row in statement.args)
    if name is not again or not is_quantity(name) or name in (*before.walk(), *after.walk()):
        return None
    return believed(judge, try_to_prove(judge, step, Term("eq", (before, after)), _hypotheses(judge, step, statement)))


def _despite_its_orders(judge: Judge, step: Step) -> Result | None:
    exact = without_shared_orders(step)
    result = decide(judge, exact) if exact else None
    if result is None or result.status is not Status.REFUTED or result.question is None:
        return None
    return replace(result, step=step) if outgrows_its_orders(judge, step, result.question) else None


def _hypotheses(judge: Judge, step: Step, statement: Term) -> list[Assumption]:
    """An arrow is judged without the hypothesis that its chain solves for, which would make both sides true."""
    if statement.op not in ARROWS:
        return list(step.hypotheses)
    first = step
    for _ in range(_MOST_ARROWS):
        first = first.follows if first.follows and first.follows.relation in ARROWS else first
    rows = dict.fromkeys(step.unfold(row) for row in (first.left.term, *statement.args) if row)
    solved = [each for each in step.hypotheses if not bounded_letter(each.formula) and is_scalar(each.formula)]
    others = [each for each in step.hypotheses if each not in solved]

    def is_a_row(hypothesis: Assumption) -> bool:
        trials = (Term("iff", (hypothesis.formula, row)) for row in rows if row.free == hypothesis.formula.free)
        questions = (question_of(step, trial, others, ()).with_conventions() for trial in trials)
        return any(question.ask(judge, Task.REFUTE).status in HOLDING for question in questions)

    return [each for each in step.hypotheses if each not in solved or not is_a_row(each)]


def _repeated(step: Step, statement: Term) -> Assumption | None:
    """The hypothesis or the stated value that the step only says again."""
    sides = set(statement.args)
    for each in (*step.hypotheses, *step.definitions):
        if each.place is None and step.region.given and not each.pattern:
            continue
        if lower(each.formula) is lower(statement) or (
            statement.op == each.formula.op == "eq" and set(each.formula.args) == sides
        ):
            return each
    return None
