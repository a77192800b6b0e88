"""The ways in which an answer can reach its goal: directly, by cases, or by induction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.document import Step
from derive.grading.argument import Argument
from derive.grading.reasoner import PATIENT, QUICK, Reasoner
from derive.grading.statements import Statement
from derive.grading.wording import Wording
from derive.terms import Term
from derive.terms.build import ONE, add, all_of, any_of, conjuncts, integer, le, sub, sym
from derive.terms.lowering import lower
from derive.terms.substitution import names_in, substitute

_MOST_CASES = 8


def follow(argument: Argument, wording: Wording) -> tuple[Argument, bool]:
    """The reading of the answer that gets furthest, and whether it reaches the goal."""
    readings = [argument]
    if wording.says_induction and wording.has_base_case:
        steps = argument.reading.steps
        problems = _inductive_steps(argument.reasoner, steps, wording)
        readings += (Argument(each, steps, affirmed=wording.affirms) for each in problems)
    for effort in (QUICK, PATIENT):
        for reading in readings:
            reading.follow(effort)
            if _is_complete(reading) if reading is argument else _takes_the_step(reading):
                reading.accepted |= argument.accepted
                return reading, True
    return argument, False


def cases_reached(argument: Argument) -> list[tuple[Term, ...]]:
    """The student's hypotheses on the problem's letters under which the goal is reached."""
    cases = dict.fromkeys(fact.supposing for fact in argument.facts if fact.supposing)
    own = [case for case in cases if names_in(*case) <= argument.reasoner.letters]
    return [case for case in own[:_MOST_CASES] if argument.reaches(case)]


def _is_complete(argument: Argument) -> bool:
    """Outright, or in cases that leave nothing out, or under a hypothesis that was left over from an earlier line."""
    if argument.reaches():
        return True
    cases, parts = cases_reached(argument), conjuncts(argument.reasoner.goal)
    return bool(cases) and (_cover(argument, cases) or all(argument.justify(Statement(part)) for part in parts))


def _cover(argument: Argument, cases: Sequence[tuple[Term, ...]]) -> bool:
    return bool(cases) and argument.reasoner.routinely(any_of(*(all_of(*case) for case in cases))) is not None


def _takes_the_step(argument: Argument) -> bool:
    """Routine moves often lead from k to k + 1 unaided, so the student's own lines must arrive there, for every k."""
    cases = [case for case in ((), *cases_reached(argument)) if argument.states_goal(case) and argument.reaches(case)]
    return () in cases or _cover(argument, cases)


def _inductive_steps(reasoner: Reasoner, steps: Sequence[Step], wording: Wording) -> Iterator[Reasoner]:
    """The problem of passing from k to k + 1, or from k - 1 to k, for each letter k that the student may mean."""
    problem, facts = reasoner.problem, conjuncts(lower(all_of(*reasoner.given)))
    used = names_in(*(step.statement for step in steps if step.statement))
    for letter in (sym(name) for name in sorted(problem.goal.free) if integer(sym(name)) in facts):
        for name in sorted((used - reasoner.letters) & set("kmnNjr") | {letter.data} & used):
            index = sym(name)
            # An induction that starts at n = 2 says nothing of n = 1.
            starts = wording.values_of(letter.data, name)
            if starts and not reasoner.is_true(le(min(starts), letter)):
                continue
            for known, wanted in ((index, add(index, ONE)), (sub(index, ONE), index)):
                *given, goal = (
                    substitute(each, {letter: known}, tidy=False) for each in (*problem.given, problem.goal)
                )
                target = substitute(problem.goal, {letter: wanted}, tidy=False)
                step = replace(problem, goal=target, given=tuple(dict.fromkeys((*problem.given, *given, goal))))
                yield Reasoner(reasoner.judge, step)
