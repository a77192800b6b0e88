"""The ways in which an answer can reach its goal: directly, by cases, or by induction."""

from __future__ import annotations

from collections.abc import Sequence

from derive.grading.argument import Argument
from derive.grading.induction import arrives, inductive_steps, is_induction
from derive.grading.reasoner import PATIENT, QUICK
from derive.grading.statements import Statement
from derive.grading.wording import Wording
from derive.terms import Term
from derive.terms.build import all_of, any_of, conjuncts
from derive.terms.substitution import names_in

_MOST_CASES = 8


def follow(argument: Argument, wording: Wording) -> tuple[Argument, bool]:
    """The reading of the answer that gets furthest, and whether it reaches the goal."""
    readings, inductive = [argument], is_induction(argument, wording)
    if inductive:
        steps = argument.reading.steps
        readings += (Argument(each, steps, affirmed=wording.affirms) for each in inductive_steps(argument, wording))
    for effort in (QUICK, PATIENT):
        for reading in readings:
            reading.follow(effort)
            # Routine moves may prove the goal from the lines of a faulty induction, but the student did not.
            if (not inductive and _is_complete(reading)) if reading is argument else _takes_the_step(reading):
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
    cases = [case for case in ((), *cases_reached(argument)) if arrives(argument, case) and argument.reaches(case)]
    return () in cases or _cover(argument, cases)
