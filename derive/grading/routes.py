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
from derive.terms.build import ONE, add, all_of, any_of, conjuncts, integer, sub, sym
from derive.terms.lowering import lower
from derive.terms.substitution import names_in, substitute

_MOST_CASES = 8


def follow(argument: Argument, wording: Wording) -> tuple[Argument, bool]:
    """The reading of the answer that gets furthest, and whether it reaches the goal."""
    readings = [argument]
    if wording.says_induction and wording.has_base_case:
        steps = argument.reading.steps
        readings += (
            Argument(each, steps, affirmed=wording.affirms) for each in _inductive_steps(argument.reasoner, steps)
        )
    for effort in (QUICK, PATIENT):
        for reading in readings:
            reading.follow(effort)
            if reading.reaches() or _covers_all_cases(reading):
                reading.accepted |= argument.accepted
                return reading, True
    return argument, False


def cases_reached(argument: Argument) -> list[tuple[Term, ...]]:
    """The student's hypotheses on the problem's letters under which the goal is reached."""
    cases = dict.fromkeys(fact.supposing for fact in argument.facts if fact.supposing)
    own = [case for case in cases if names_in(*case) <= argument.reasoner.letters]
    return [case for case in own[:_MOST_CASES] if argument.reaches(case)]


def _covers_all_cases(argument: Argument) -> bool:
    """The cases leave nothing out, or their hypothesis was only left over from an earlier line."""
    cases, reasoner = cases_reached(argument), argument.reasoner
    if not cases:
        return False
    covered = reasoner.routinely(any_of(*(all_of(*case) for case in cases)))
    return bool(covered) or all(argument.justify(Statement(part)) for part in conjuncts(reasoner.goal))


def _inductive_steps(reasoner: Reasoner, steps: Sequence[Step]) -> Iterator[Reasoner]:
    """The problem of passing from k to k + 1, or from k - 1 to k, for each letter k that the student may mean."""
    problem, facts = reasoner.problem, conjuncts(lower(all_of(*reasoner.given)))
    used = names_in(*(step.statement for step in steps if step.statement))
    for letter in (sym(name) for name in sorted(problem.goal.free) if integer(sym(name)) in facts):
        for name in sorted((used - reasoner.letters) & set("kmnNjr") | {letter.data} & used):
            index = sym(name)
            for known, wanted in ((index, add(index, ONE)), (sub(index, ONE), index)):
                *given, goal = (
                    substitute(each, {letter: known}, tidy=False) for each in (*problem.given, problem.goal)
                )
                target = substitute(problem.goal, {letter: wanted}, tidy=False)
                step = replace(problem, goal=target, given=tuple(dict.fromkeys((*problem.given, *given, goal))))
                yield Reasoner(reasoner.judge, step)
