"""What the text says near a step without making it a hypothesis."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace

from derive.document.definitions import is_quantity, pattern_of
from derive.document.dimension import ONE_DIMENSION
from derive.document.evidence import is_balanced, is_scalar
from derive.document.ladder import result_of, rounded
from derive.document.questions import Question, is_one_sided, question_of
from derive.document.results import SHOWN, Result, values_still_meant
from derive.document.scope import bounded_letter
from derive.document.steps import ARROWS, FRESH, Assumption, Remark, Role, Step, remarks_before
from derive.judge import Judge, Status, Task
from derive.notation import plain
from derive.terms import Term
from derive.terms.term import head_name

_BEFORE, _AFTER, _MOST_HELPERS = 40, 15, 3
_INDICES = frozenset("ijkr")
_LONGEST_CHAIN = 15


def remarks_near(step: Step, names: frozenset[str]) -> list[Remark]:
    """What the text says of the names, from some way back to the end of the next paragraph, nearest first."""
    end = step.remarks_before + _AFTER + min(len(step.chain), _BEFORE)
    around = step.part.remarks[max(step.remarks_before - _BEFORE, 0) : end]
    others = (each for each in around if each.step is None or each.step.chain is not step.chain)
    near = (each for each in others if each.names & names and each.paragraph <= step.paragraph + 1)
    near = (each for each in near if not _is_of_another_variable(each, step))
    return sorted(near, key=lambda remark: abs(remark.place.offset - step.place.offset))


def _is_of_another_variable(remark: Remark, step: Step) -> bool:
    """After "for all x", what was said of an earlier x no longer counts."""
    for name in remark.names - _INDICES:
        offsets = step.part.quantified.get(name, [])
        if bisect(offsets, remark.place.offset) < bisect(offsets, step.place.offset) and remark.names == {name}:
            return True
    return False


def with_help_of_remarks(judge: Judge, result: Result, question: Question) -> Result | None:
    """A step that fails in general may hold for a constant chosen nearby, or by what the text has said before."""
    step = result.step
    if result.verdict is None or result.verdict.status is not Status.REFUTED or step.role is Role.GOAL:
        return None
    remarks = remarks_near(step, question.statement.free)
    conditions = [each.formula for each in remarks if each.formula and _is_a_condition(each, question.statement)]
    trials = [*(question.guessing(each) for each in conditions[:_MOST_HELPERS]), *informed(question)]
    for trial in trials:
        verdict = trial.ask(judge, Task.PROVE, effort=0.1)
        if verdict.status in SHOWN and trial.flat:
            return Result(step, Status.TESTED, verdict, ONE_DIMENSION, trial.used, trial.guessed)
        if verdict.status in SHOWN:
            return replace(result_of(trial.thinned(judge), verdict), reason=None)
    return None


def with_earlier_values(judge: Judge, step: Step, statement: Term) -> Result | None:
    """Part (b) may use the value that part (a) found, though its scope has ended.

    A result that is `refuted` has yet to be weighed.
    """
    values: dict[Term, Assumption] = {}
    for earlier in (each.step for each in remarks_before(step) if each.step and each.names & statement.free):
        found = _value_from(earlier, step)
        # A letter on both sides is meant for all its values, whatever value it once had.
        if not (found and found.pattern and is_one_sided(found, statement)):
            continue
        if step.unfold(found.pattern.left, stated=True) is found.pattern.left:
            values.setdefault(found.pattern.left, found)
    question = question_of(
        step, statement, step.hypotheses, (*reversed(values.values()), *step.definitions)
    ).with_conventions()
    borrowed = [each for each in question.used if each in values.values()]
    if not borrowed or (step.position == 0 and statement.args[0] in values):
        return None
    convention = values_still_meant(each.place for each in borrowed)
    verdict = question.ask(judge, Task.PROVE, effort=0.1)
    if verdict.status in SHOWN:
        question = question.thinned(judge)
        return Result(step, Status.CONDITIONAL, verdict, None, question.used, question.guessed, convention)
    if not question.statement.free and (close := rounded(judge, question)) and close.status in SHOWN:
        return close.under(convention)
    if not all(_is_the_only_one(each, step) for each in borrowed) or step.problem or step.role is not Role.CLAIM:
        return None
    tried = result_of(question, question.ask(judge, Task.REFUTE, effort=0.3))
    return replace(tried, convention=convention) if tried.status is Status.REFUTED else None


def _is_the_only_one(value: Assumption, step: Step) -> bool:
    """A function that the same problem has just defined, and has said nothing else of, is still meant."""
    pattern, place = value.pattern, value.place
    if pattern is None or place is None or pattern.left.op != "call" or not pattern.parameters:
        return False
    name = head_name(pattern.left)
    said = [each for each in step.part.remarks[: step.remarks_before] if name in each.names]
    heads = (each.step for each in said if each.step and each.step.role is Role.DEFINITION)
    is_described_again = any(not each.step and each.place > place for each in said)
    return (
        [each.place for each in heads] == [place]
        and not is_described_again
        and step.place.offset - place.offset < FRESH
    )


def _value_from(earlier: Step, step: Step) -> Assumption | None:
    chain, left, value = earlier.chain, earlier.left.term, earlier.chain[-1].right.term
    is_read = all(link.relation == "eq" and not link.doubt for link in chain) and not chain[-1].right.problem
    if earlier.position or earlier.place > step.place or earlier.role in (Role.GOAL, Role.EQUATION) or not is_read:
        return None
    pattern = pattern_of(left, value) if left and value and is_quantity(left) and not earlier.in_one_case else None
    if pattern is None:
        return None
    formula = Term("eq", (pattern.left, pattern.value))
    support = tuple(link for link in chain if link.role is Role.CLAIM)
    return Assumption(formula, earlier.place, plain(formula), pattern, False, support)


def informed(question: Question) -> Iterator[Question]:
    """The question with each earlier statement that bears on it, and then with all of them."""
    step, statement = question.step, question.statement
    earlier = (each.step for each in remarks_near(step, statement.free) if each.step)
    stated = {found.formula: found for each in earlier if (found := _stated_by(each, step))}
    fitting = [each for each in stated.values() if _fits(step.unfold(each.formula), each.formula, question)]
    fitting = fitting[:_MOST_HELPERS]
    for chosen in [[each] for each in fitting] + [fitting] * (len(fitting) > 1):
        helped = question.supposing(*(step.unfold(each.formula) for each in chosen))
        yield replace(helped, used=(*question.used, *chosen))


def _is_a_condition(remark: Remark, statement: Term) -> bool:
    """A hypothesis in other words or another place, as in "this works when c = 2", for an inequality."""
    formula, other = remark.formula, remark.step
    if formula is None or other is None or statement.op == "eq" or not formula.free <= statement.free:
        return False
    if formula.op == "eq":
        one_sided = not all(formula.free <= side.free for side in statement.args)
        return other.role is Role.DEFINITION and formula.args[0].op == "sym" and one_sided
    supposed = other.role in (Role.HYPOTHESIS, Role.EQUATION) and formula.args != statement.args
    return supposed and (is_scalar(formula) or bounded_letter(formula) is not None)


def _stated_by(earlier: Step, step: Step) -> Assumption | None:
    """What an earlier chain says from end to end, if the text asserts it and its hypotheses still hold."""
    chain = earlier.chain
    relations = {link.relation for link in chain} - {"eq"}
    if earlier.position or earlier.place > step.place or len(chain) > _LONGEST_CHAIN or len(relations) > 1:
        return None
    if relations & {*ARROWS, "approx", "defines", "lesssim"} or any(link.doubt or link.problem for link in chain):
        return None
    left, right = earlier.left.term, chain[-1].right.term
    in_scope = all(
        each.until >= step.place.offset for each in (*earlier.hypotheses, *earlier.definitions) if each.explicit
    )
    if left is None or right is None or earlier.role is not Role.CLAIM or earlier.in_one_case or not in_scope:
        return None
    formula = Term(relations.pop() if relations else "eq", (left, right))
    if bounded_letter(formula) or (formula.op == "eq" and (is_quantity(left) or is_balanced(formula))):
        return None
    return Assumption(formula, earlier.place, plain(formula), support=tuple(chain))


def _fits(formula: Term, written: Term, question: Question) -> bool:
    """It speaks only of what the step does, and is more than the step said again."""
    statement, own, formula = question.statement, question.step.statement, question.in_its_space(formula)
    repeats = own is not None and set(written.args) == set(own.args)
    if (statement.op == "eq" and formula.op != "eq") or repeats:
        return False
    return bool(formula.free - _INDICES) and formula.free - _INDICES <= statement.free and not is_balanced(formula)
