"""Checking steps: each on its own terms first, then in the light of the steps around it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import partial

from derive.document.alarms import believed, weigh
from derive.document.companions import as_a_consequence
from derive.document.deciding import decide
from derive.document.evidence import is_scalar
from derive.document.proving import try_to_prove
from derive.document.questions import Question
from derive.document.remarks import with_earlier_values, with_help_of_remarks
from derive.document.rescues import by_convention
from derive.document.restating import as_a_chain, is_a_slip, row_before
from derive.document.results import CHECKED, HOLDING, SHOWN, STILL_MEANT, Result, values_still_meant
from derive.document.slips import locate_slip
from derive.document.solving import as_a_solution
from derive.document.steps import ARROWS, Assumption, Role, Step
from derive.judge import Allowance, Judge, Status, Task
from derive.notation.symbols import VARIABLES
from derive.terms import Term
from derive.terms.build import all_of

_FACTS_WITHIN, _MOST_FACTS, _MOST_LINKS = 20, 4, 4
_NEIGHBOURS = 2


def check_steps(
    steps: Iterable[Step], judge: Judge, progress: Callable[[int, int], None] | None = None
) -> list[Result]:
    return judge.map(Checker(judge).result, steps, progress)


class Checker:
    """Threads may share it."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._alone: dict[Step, Result] = {}
        self._allowances: dict[Step, Allowance] = {}
        self._locks: dict[Step, threading.Lock] = {}

    def result(self, step: Step) -> Result:
        return self._guarded(self._in_its_chain, step)

    def _in_its_chain(self, step: Step) -> Result:
        result = self.alone(step)
        if result.status not in CHECKED and not step.waived:
            result = self._from_its_repeated_side(step) or result
        if result.status is Status.PREMISE and step.role is Role.DEFINITION:
            result = (
                as_a_solution(self._judge, step, self.alone)
                or believed(self._judge, by_convention(self._judge, step, as_a_consequence(step)))
                or result
            )
        if result.status in (Status.UNKNOWN, Status.TESTED) and step.statement and not step.waived:
            result = self._from_earlier_steps(result) or result
        if result.status is Status.ASSUMED and step.statement and not step.waived:
            result = believed(self._judge, with_earlier_values(self._judge, step, step.statement)) or result
        if result.status is Status.REFUTED and (stale := self._disputed(result)):
            return result.undecided(f"several steps disagree with {stale}, which may no longer be meant")
        if result.status is Status.REFUTED or result.suspect:
            result = locate_slip(self._judge, result, self.alone)
        result = _with_old_values_named(self._inherit(result)).as_written()
        if result.status is Status.UNKNOWN and (step.role is Role.EQUATION or _is_solved(result)):
            return Result(step, Status.PREMISE, reason="an equation to be solved")
        return result

    def alone(self, step: Step) -> Result:
        """From the hypotheses and definitions in scope, whatever became of other steps."""
        with self._locks.setdefault(step, threading.Lock()):
            if step not in self._alone:
                self._alone[step] = self._guarded(partial(decide, self._judge), step)
            return self._alone[step]

    def _guarded(self, check: Callable[[Step], Result], step: Step) -> Result:
        """Within the step's time. A fault of derive's own in one step must not cost the user the rest of the file."""
        try:
            with self._judge.charging(
                self._allowances.setdefault(step, Allowance(self._judge.timeout, self._judge.timeout))
            ):
                return check(step)
        except CancelledError:
            raise
        except Exception as error:
            if os.environ.get("DERIVE_DEBUG"):
                raise
            return Result(step, Status.UNKNOWN, reason=f"internal error ({type(error).__name__}: {error})")

    def _disputed(self, result: Result) -> Assumption | None:
        """A formula with which the next value disagrees too. One stale formula is likelier than many slips."""
        step = result.step
        formulas = [each for each in result.used if each.place and each.pattern and each.pattern.parameters]
        if not formulas or result.question is None or result.question.statement.free:
            return None
        around = step.part.remarks[max(step.remarks_before - _NEIGHBOURS, 0) : step.remarks_before + _NEIGHBOURS + 1]
        others = (each.step for each in around if each.step and each.step.chain is not step.chain)
        for other in (self.alone(each) for each in others if set(formulas) & set(each.definitions)):
            fails = other.verdict is not None and other.verdict.status is Status.REFUTED and other.status not in HOLDING
            if fails and (shared := [each for each in formulas if each in other.used]):
                return shared[0]
        return None

    def _from_its_repeated_side(self, step: Step) -> Result | None:
        source = row_before(step)
        link = as_a_chain(step, source) if source else None
        if link is None or source is None or source.statement is None:
            return None
        result = decide(self._judge, link)
        if result.status not in CHECKED:
            return None
        if result.status is Status.REFUTED and not is_a_slip(self._judge, result, adjacent=source is step.follows):
            return None
        if result.status is Status.REFUTED and self._is_a_false_row(source):
            # This row may have put the slip right.
            return Result(step, Status.UNKNOWN, reason=f"it builds on the false step at {source.place}")
        # A false row is reported whatever became of the row before, but a true one is only as good as that.
        support = tuple(source.chain) if result.status in HOLDING else ()
        row = Assumption(source.statement, source.place, source.written, support=support)
        return replace(result, step=step, used=(*result.used, row))

    def _is_a_false_row(self, row: Step) -> bool:
        source = row_before(row)
        link = as_a_chain(row, source) if source else None
        return link is not None and decide(self._judge, link).status is Status.REFUTED

    def _from_earlier_steps(self, result: Result) -> Result | None:
        """Proved steps are facts, and a row may be obtained from the row before it."""
        step, question = result.step, result.question
        if question is None or step.statement is None or step.relation in ARROWS:
            return None
        if result.status is Status.TESTED:
            return self._from_facts(result, question)
        return (
            self._from_row_before(result)
            or with_help_of_remarks(self._judge, result, question)
            or believed(self._judge, with_earlier_values(self._judge, step, step.statement))
        )

    def _from_row_before(self, result: Result) -> Result | None:
        step = result.step
        if step.statement is None:
            return None
        source = step.follows
        if source is None or source.role is Role.GOAL or not (links := _links_up_to(source)):
            return None
        premise = all_of(*links)
        if (
            not step.statement.free
            or not step.statement.free <= step.unfold(premise).free | premise.free
            or step.statement in links
        ):
            return None
        arrow = try_to_prove(self._judge, step, Term("implies", (premise, step.statement)), list(step.hypotheses))
        if arrow.status in SHOWN:
            return replace(
                arrow,
                used=(
                    *arrow.used,
                    Assumption(premise, source.place, source.written, support=tuple(source.chain[-_MOST_LINKS:])),
                ),
            )
        if (
            arrow.status is Status.REFUTED
            and arrow.question
            and len(step.chain) == len(source.chain) == 1
            and step.role is Role.CLAIM
        ):
            weighed = weigh(self._judge, arrow, arrow.question)
            used = (
                *weighed.used,
                Assumption(premise, source.place, source.written, support=tuple(source.chain[-_MOST_LINKS:])),
            )
            return replace(weighed, used=used) if weighed.status is Status.REFUTED else None
        return None

    def _from_facts(self, result: Result, question: Question) -> Result | None:
        step, facts, tried = result.step, [], 0
        names = question.statement.free | (step.statement or question.statement).free
        for remark in reversed(step.part.remarks[max(step.remarks_before - _FACTS_WITHIN, 0) : step.remarks_before]):
            earlier, formula = remark.step, remark.formula
            if earlier is None or formula is None or earlier.relation in ARROWS or tried == _MOST_FACTS:
                continue
            # The judge needs no help with an identity of algebra.
            if (formula.op == "eq" and is_scalar(formula)) or not remark.names <= names:
                continue
            tried += 1
            shown = self.alone(earlier)
            still_holds = all(each.until >= step.place.offset for each in shown.used)
            if shown.status in SHOWN and shown.question and still_holds and not shown.convention:
                facts.append(shown)
        if not facts:
            return None
        statements = [fact.question.statement for fact in facts if fact.question]
        conditions = [condition for fact in facts for condition in fact.condition_terms]
        helped = question.supposing(*statements).guessing(*conditions)
        verdict = helped.ask(self._judge, Task.PROVE, effort=0.3)
        if verdict.status not in SHOWN:
            return None
        cited = (
            Assumption(formula, fact.step.place, fact.step.written)
            for fact, formula in zip(facts, statements, strict=True)
        )
        used = tuple(dict.fromkeys((*result.used, *(each for fact in facts for each in fact.used), *cited)))
        status = Status.CONDITIONAL if helped.guessed else verdict.status
        return replace(result, status=status, verdict=verdict, reason=None, used=used, guessed=helped.guessed)

    def _inherit(self, result: Result) -> Result:
        """A value that the text worked out is as good as the steps that led to it."""
        rests_on = []
        for earlier in dict.fromkeys(step for each in result.used for step in each.support):
            shown = self.alone(earlier)
            if shown.status is Status.REFUTED and result.status is not Status.PREMISE:
                return replace(result.undecided(f"it builds on the false step at {earlier.place}"), slip=None)
            if shown.status not in (*SHOWN, Status.PREMISE) and earlier.role is not Role.EQUATION:
                rests_on.append(str(earlier.place))
                if result.status is Status.PROVED and shown.status is not Status.ASSUMED and not _is_solved(shown):
                    result = result.under(f"the step at {earlier.place} holds")
            elif shown.status is Status.CONDITIONAL and result.status in SHOWN:
                guessed = tuple(dict.fromkeys((*result.guessed, *shown.condition_terms)))
                result = replace(
                    result, status=Status.CONDITIONAL, guessed=guessed, convention=result.convention or shown.convention
                )
        return replace(result, rests_on=tuple(dict.fromkeys(rests_on)))


def _is_solved(result: Result) -> bool:
    """A row that is no identity, and that the next row goes on from, is an equation."""
    step = result.step
    is_a_row = step.is_continued and len(step.chain) == 1 and step.statement is not None and is_scalar(step.statement)
    return is_a_row and result.suspect


def _with_old_values_named(result: Result) -> Result:
    """A number that a variable took long before may have been for one case only."""
    old = [each.place for each in result.used if each.place and _is_an_old_number(each, result.step)]
    is_named = not old or result.status not in HOLDING or STILL_MEANT in (result.convention or "")
    return result if is_named else result.under(values_still_meant(old))


def _is_an_old_number(value: Assumption, step: Step) -> bool:
    pattern = value.pattern
    is_a_number = (
        pattern is not None and pattern.left.op == "sym" and pattern.left.data in VARIABLES and not pattern.value.free
    )
    return is_a_number and value.place is not None and step.is_long_after(value.place)


def _links_up_to(step: Step) -> list[Term]:
    links = [link.right.term if link.relation in ARROWS else link.statement for link in step.chain[-_MOST_LINKS:]]
    usable = [link for link in links if link and not link.ops & {"approx", "defines", "lesssim"}]
    return usable if len(usable) == len(links) else []
