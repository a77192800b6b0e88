"""Finding the least context in which a step holds."""

from dataclasses import replace
from itertools import takewhile

from derive.document import rounding
from derive.document.densities import termwise
from derive.document.dimension import ONE_DIMENSION
from derive.document.laws import kinds_of_law
from derive.document.members import is_atom
from derive.document.orders import LARGE, as_comparison
from derive.document.questions import Question, question_of, questions_of, read_with
from derive.document.results import HOLDING, Result
from derive.document.scope import bounded_letter
from derive.document.series import EXCHANGE, with_expectations_inside
from derive.document.skeleton import skeleton_of
from derive.document.steps import Assumption, Role, Step
from derive.judge import Cause, Judge, Status, Task, Verdict
from derive.terms import Term
from derive.terms.build import TRUE, conjuncts, num, sym
from derive.terms.randomness import AVERAGES

_SHOWN = (Status.PROVED, Status.CONDITIONAL)
_SHORT = 0.2


def try_to_prove(judge: Judge, step: Step, statement: Term, hypotheses: list[Assumption]) -> Result:
    """A result that is `refuted` only says that there is a counterexample, not yet that the step is a mistake."""
    if statement.op == "approx":
        return _rounded(judge, questions_of(step, statement, hypotheses)[-1]) or Result(
            step, Status.UNKNOWN, reason="an approximation is checked only against printed digits"
        )
    questions = questions_of(step, statement, hypotheses)
    result = _climb(judge, questions)
    if result.verdict and result.verdict.cause is Cause.CONTRADICTORY:
        result = _from_ranges_alone(judge, step, statement, hypotheses) or result
    elif result.status is Status.UNKNOWN and result.verdict and result.verdict.cause is Cause.BUDGET:
        result = _without_context(judge, step, statement) or result
    if result.status not in HOLDING and statement.op != "eq":
        result = _by_its_shape(judge, questions[-1]) or result
    has_vectors = any(each.ops & {"norm", "inner", "space"} for each in (statement, *questions[-1].given))
    if result.verdict and result.verdict.cause is Cause.MEANING and has_vectors:
        result = _in_one_dimension(judge, questions[-1]) or result
    if result.status in (Status.UNKNOWN, Status.TESTED):
        result = _by_algebra_alone(judge, questions[0]) or result
    if result.status not in _SHOWN and "P" in statement.ops:
        result = _by_the_kind_of_law(judge, questions[0]) or result
    if result.status is Status.UNKNOWN and (exchanged := with_expectations_inside(statement)):
        other = try_to_prove(judge, step, exchanged, hypotheses)
        result = result if other.status is Status.UNKNOWN else _under(EXCHANGE, other)
    if result.status not in HOLDING and step.problem:
        result = _for_large_n(judge, questions[-1]) or result
    if result.status in HOLDING and step.problem and any(map(is_atom, statement.walk())):
        return _under("the parts that were not read are real numbers", result)
    if result.status is not Status.REFUTED or step.problem:
        return result
    if rounded := _rounded(judge, questions[-1]):
        return rounded
    has_no_base = step.vocabulary.log_base is None and "log" in step.written and statement is step.statement
    bases = (2,) if statement.free and "10" not in step.written else (2, 10)
    for base in bases if has_no_base else ():
        reading = read_with(step, replace(step.vocabulary, log_base=num(base)))
        others = questions_of(step, reading, hypotheses) if reading else []
        other = _climb(judge, others) if others else result
        if other.status not in HOLDING and others:
            other = _rounded(judge, others[-1]) or other
        if other.status in HOLDING:
            return _under(f"log is to base {base}", other)
        if other.status is Status.UNKNOWN:
            return result.undecided(f"it is false for the natural logarithm, but may hold to base {base}")
    return result


def by_its_density(judge: Judge, step: Step, statement: Term) -> Result | None:
    for found in termwise(step, statement):
        questions = [each.supposing(*found.ranges) for each in questions_of(step, found.statement, step.hypotheses)]
        if (result := _climb(judge, questions)).status in _SHOWN:
            return replace(_under(found.convention, result), question=None)
    return None


def _climb(judge: Judge, questions: list[Question]) -> Result:
    """The barest question first, as most steps need no more. If the fullest is refuted, so are all between.

    Each gets a short search. Only the first that seems true gets a full one.
    """
    barest = questions[0]
    best = _result(barest, barest.ask(judge, effort=_SHORT))
    if best.status in _SHOWN:
        return best
    fullest = questions[-1].with_conventions()
    rungs = [
        rung for each in questions for rung in (each, each.with_conventions(random=False), each.with_conventions())
    ]
    if best.status is Status.REFUTED and (verdict := fullest.ask(judge, effort=_SHORT)).status is Status.REFUTED:
        best, rungs = _result(fullest, verdict), []
    for rung in (each for each in dict.fromkeys(rungs) if each != barest):
        if _was_slow(best.verdict) and rung != fullest:
            continue
        verdict = rung.ask(judge, Task.PROVE if best.status in HOLDING else Task.BOTH, effort=_SHORT)
        if verdict.status in _SHOWN:
            return _result(rung.thinned(judge), verdict)
        if best.status not in HOLDING and (verdict.status is not Status.UNKNOWN or _outranks(verdict, rung, best)):
            best = _result(rung, verdict)
    last_try, effort = (
        (best.question, 1.0) if best.status is Status.TESTED else (_with_moments(questions[-1]), _SHORT / 2)
    )
    if (
        last_try
        and best.status not in _SHOWN
        and (verdict := last_try.ask(judge, Task.PROVE, effort=effort)).status in _SHOWN
    ):
        return _result(last_try.thinned(judge), verdict)
    return best


def _from_ranges_alone(judge: Judge, step: Step, statement: Term, hypotheses: list[Assumption]) -> Result | None:
    """A hypothesis of an induction or a case that is over may contradict what came later."""
    ranges = [each for each in hypotheses if bounded_letter(each.formula)]
    result = _climb(judge, questions_of(step, statement, ranges))
    return result if result.status in HOLDING else None


def _without_context(judge: Judge, step: Step, statement: Term) -> Result | None:
    """Hypotheses and definitions that were half understood can be in the way of a step that needs none."""
    bare = question_of(step, statement, (), ())
    result = _climb(judge, [bare]) if step.hypotheses or step.definitions else None
    return result if result and result.status in HOLDING else None


def _by_its_shape(judge: Judge, question: Question) -> Result | None:
    """A text on convexity seldom repeats that its function is convex."""
    topics, flat = question.step.part.topics, question.flattened()
    functions = [name.removesuffix("()") for name in flat.statement.free if name.endswith("()")]
    if len(functions) != 1 or functions[0].endswith("_") or any(each.op == "shape" for each in question.given):
        return None
    has_vectors = flat.statement is not question.statement
    for shape in (each for each in ("convex", "concave") if each in topics):
        guess = Term("shape", (Term("call", (sym("x"),), functions[0]),), shape)
        rung = (flat if has_vectors else question).guessing(guess)
        verdict = rung.ask(judge, effort=_SHORT)
        if verdict.status in HOLDING and has_vectors:
            return replace(_result(rung, verdict), status=Status.TESTED, reason=ONE_DIMENSION, question=None)
        if verdict.status in HOLDING:
            return _result(rung, verdict)
    return None


def _by_the_kind_of_law(judge: Judge, question: Question) -> Result | None:
    """Authors seldom say that a variable is a count, or that it is continuous."""
    for guesses in kinds_of_law(question.statement, question.given, question.settled):
        rung = question.with_conventions(random=False).guessing(*guesses)
        if (verdict := rung.ask(judge, Task.PROVE, effort=_SHORT / 2)).status in _SHOWN:
            return _result(rung.thinned(judge), verdict)
    return None


def _with_moments(question: Question) -> Question | None:
    """With what the text says of the means and variances of the step's own random variables, if anything."""
    wider = question.with_moments()
    return None if wider.given == question.given or question.step.role is Role.EQUATION else wider.with_conventions()


def _by_algebra_alone(judge: Judge, question: Question) -> Result | None:
    found = skeleton_of(question.statement)
    if found is None:
        return None
    outline, signs = found
    scalar = tuple(each for each in question.given if each.free <= outline.free or outline.ops & AVERAGES)
    bare = replace(question, statement=outline, given=(*scalar, *signs))
    for rung in dict.fromkeys(
        (
            bare,
            bare.guessing(
                *(each for each in question.with_conventions(random=False).guessed if each.free <= outline.free)
            ),
        )
    ):
        verdict = rung.ask(judge, Task.PROVE, effort=0.2)
        if verdict.status in _SHOWN:
            result = replace(_result(rung.thinned(judge), verdict), question=question)
            return _under("the sums, integrals and averages that both sides share are finite", result)
    return None


def _in_one_dimension(judge: Judge, question: Question) -> Result | None:
    flat = replace(question.with_conventions().flattened(), foreign=())
    verdict = flat.ask(judge, effort=0.5)
    if verdict.status in HOLDING:
        return replace(_result(flat, verdict), status=Status.TESTED, reason=ONE_DIMENSION, question=None)
    return replace(_result(flat, verdict), convention="in one dimension") if verdict.status is Status.REFUTED else None


def _for_large_n(judge: Judge, question: Question) -> Result | None:
    bounds = [question.about(each).supposing(LARGE) for each in conjuncts(as_comparison(question.statement) or TRUE)]
    verdicts = list(
        takewhile(
            lambda verdict: verdict.status is Status.PROVED,
            (each.ask(judge, Task.PROVE, effort=0.3) for each in bounds),
        )
    )
    return _result(question, verdicts[0]) if bounds and len(verdicts) == len(bounds) else None


def _was_slow(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.cause in (Cause.BUDGET, Cause.TIME, Cause.LIMIT)


def _outranks(verdict: Verdict, rung: Question, best: Result) -> bool:
    """A counterexample stands unless more context leaves the step in doubt. Conventions may simply not fit."""
    unfitting = verdict.cause is Cause.CONTRADICTORY and bool(rung.guessed)
    return best.status is Status.REFUTED and not unfitting


def _result(question: Question, verdict: Verdict) -> Result:
    status = Status.CONDITIONAL if verdict.status is Status.PROVED and question.guessed else verdict.status
    return Result(question.step, status, verdict, verdict.reason, question.used, question.guessed, question=question)


def _rounded(judge: Judge, question: Question) -> Result | None:
    near = rounding.to_printed_digits(question.statement)
    if near is None:
        return None
    verdict = question.about(near).ask(judge)
    if verdict.status in HOLDING:
        result = _result(question, verdict)
        return result if question.statement.op == "approx" else _under("rounded to the printed digits", result)
    return _result(question, verdict) if question.statement.op == "approx" else None


def _under(convention: str, result: Result) -> Result:
    status = Status.CONDITIONAL if result.status is Status.PROVED else result.status
    return replace(result, status=status, convention=", and ".join(filter(None, (convention, result.convention))))
