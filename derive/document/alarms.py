"""Whether a counterexample shows a mistake, or only that derive has missed some of the context.

Prose is never read in full, so a counterexample is not enough. It has to survive everything that the text says
nearby, and there must be a sign that the step was meant to hold in general.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from derive.document import conventions, rounding
from derive.document.cues import Cue
from derive.document.definitions import unfold
from derive.document.evidence import (
    is_balanced,
    is_near_miss,
    is_scalar,
    may_be_normalised,
    stands_for_data,
    weakened,
    with_sides_swapped,
)
from derive.document.members import letters_in
from derive.document.questions import Question
from derive.document.remarks import informed, remarks_near
from derive.document.results import HOLDING, Result
from derive.document.shorthand import UNKNOWN_RANGE
from derive.document.steps import ARROWS, Remark, Role, Step
from derive.judge import Cause, Judge, Status, Task, Verdict
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import apply, sym

_MOST_RESCUES = 8
_FRESH = 2_500
"""Characters for which a value that the text gave in passing is trusted to be still the one meant."""
_SMALLEST_IDENTITY = 8


class _NoAlarmError(Exception):
    """Carries the reason why a step with a counterexample is left undecided."""


def weigh(judge: Judge, result: Result) -> Result:
    """The result with a counterexample that can be believed, or `unknown` with what is missing."""
    if result.question is None:
        return result
    case = _Case(judge, result.question)
    try:
        verdict = case.verdict()
    except _NoAlarmError as reason:
        contradicting = _against_the_text(judge, result, case.question) if case.survives else None
        return contradicting or replace(result.undecided(str(reason)), suspect=case.survives)
    return replace(result, verdict=verdict, guessed=case.question.guessed)


def _against_the_text(judge: Judge, result: Result, question: Question) -> Result | None:
    """A step that draws on earlier statements is a slip if, given those, one small edit would make it right."""
    trials = list(informed(question)) if question.statement.op not in ARROWS else []
    if not trials or trials[-1].ask(judge, Task.REFUTE, effort=0.3).status is not Status.REFUTED:
        return None
    case = _Case(judge, trials[-1])
    with suppress(_NoAlarmError):
        return replace(result, verdict=case.verdict_given_the_text(), used=trials[-1].used, guessed=question.guessed)
    return None


class _Case:
    def __init__(self, judge: Judge, question: Question) -> None:
        self.judge, self.question = judge, question
        self.step, self.statement = question.step, question.statement
        self.names = self.statement.free
        self.remarks = remarks_near(self.step, self.names | (self.step.statement or self.statement).free)
        self.complete = bool(self.step.region.given) and self.names <= question.settled
        self.opens = self.step.position == 0
        self.lone = len(self.step.chain) == 1
        self.survives = False

    def verdict(self) -> Verdict:
        self._rule_out_other_meanings()
        self._narrow()
        self.survives = True
        if self.statement.op in ARROWS:
            self._weigh_arrow(self.near_miss)
            self._try_rescues(self.near_miss)
        elif self.statement.op in ("eq", "approx"):
            self._weigh_equation()
            self._try_rescues(self.near_miss)
        else:
            self._try_rescues(self._weigh_inequality())
        if self.repaired.status is not Status.REFUTED:
            raise _NoAlarmError("no counterexample was found in the usual range of its letters")
        return self.repaired

    def verdict_given_the_text(self) -> Verdict:
        if self.statement.op == "eq":
            is_slip = any(is_near_miss(self.statement, repair) for repair in self.repaired.repairs)
        else:
            is_slip = self._holds_reversed()
        if not is_slip or self.repaired.status is not Status.REFUTED:
            raise _NoAlarmError
        self._try_rescues(near_miss=True)
        return self.repaired

    def _holds_reversed(self) -> bool:
        return self.question.about(with_sides_swapped(self.statement)).ask(self.judge, Task.REFUTE).status in HOLDING

    @cached_property
    def repaired(self) -> Verdict:
        return self.question.ask(self.judge, Task.REFUTE, repair=True)

    @cached_property
    def near_miss(self) -> bool:
        """Whether one small edit makes the step true."""
        left, right = self.statement.args
        if not (right.free <= left.free or left.free <= right.free) or (
            self.statement.op == "eq" and stands_for_data(left)
        ):
            return False
        return any(is_near_miss(self.statement, repair) for repair in self.repaired.repairs)

    def _rule_out_other_meanings(self) -> None:
        step, statement = self.step, self.statement
        atoms = any(name.startswith("{") for name in self.names) or self.names & {
            "O()",
            "o()",
            "\\Theta()",
            "\\Omega()",
        }
        if step.problem or step.doubt or atoms:
            raise _NoAlarmError(step.problem or step.doubt or "a definition that it uses was not read in full")
        if conventions.varies_unseen(statement):
            raise _NoAlarmError("one of its letters may depend on another")
        if "i" in self.names and (
            "complex" in step.part.topics
            or (
                not statement.ops & {"at", "binomial", "sum", "factorial"}
                and statement.ops & {"e", "exp", "sin", "cos"}
            )
        ):
            raise _NoAlarmError("i may be the imaginary unit")
        if "modular" in step.part.topics and not statement.ops & {"div", "decimal", "log", "e", "E", "P"}:
            raise _NoAlarmError("the text may be computing modulo a number")
        unwritten = any(guess.kind == "range" for member in (step.left, step.right) for guess in member.guesses)
        if unwritten and letters_in(step.written) & {"n", "N", "\\infty"} and not is_balanced(statement):
            raise _NoAlarmError("the range of a sum is not written")
        for each in self.question.used:
            passing = (
                each.pattern is not None and not each.explicit and (each.pattern.is_name or not each.pattern.value.free)
            )
            if passing and each.place and step.place.offset - each.place.offset > _FRESH:
                raise _NoAlarmError(f"it does not agree with {each}, which may no longer be meant")
            if (
                each.pattern
                and each.place
                and self.opens
                and each.pattern.left is step.left.term
                and not (each.explicit and self.names)
            ):
                raise _NoAlarmError(f"it gives another value than {each}")

    def _narrow(self) -> None:
        """Move to the range where a counterexample is most convincing, and set aside faults of rounding or strictness."""
        question = self.question
        narrower = question.guessing(*conventions.usual_ranges(self.statement, question.given, question.settled))
        verdict = narrower.ask(self.judge, Task.REFUTE)
        if verdict.status in HOLDING:
            raise _NoAlarmError(
                f"it seems to hold if {', '.join(map(plain, narrower.guessed))}, which the text does not say"
            )
        self.question = narrower if verdict.status is Status.REFUTED else question
        if (close := rounding.within_carried_error(self.statement)) and not self._refuted(self.question.about(close)):
            raise _NoAlarmError("the sides differ by no more than rounding could explain")
        if self.statement.op == "approx":
            self.question = self.question.about(Term("eq", self.statement.args))
        weaker = weakened(self.statement)
        if (
            weaker is not self.statement
            and self.names
            and not self.complete
            and not self._refuted(self.question.about(weaker))
        ):
            raise _NoAlarmError("it fails only where the two sides are equal")

    def _weigh_equation(self) -> None:
        statement = self.statement
        if not self.names or self._is_determined():
            return
        if statement.op == "approx":
            raise _NoAlarmError("an approximation is checked only against printed digits")
        if not (self.lone and len(self.names) == 1 and statement.size < _SMALLEST_IDENTITY) and self.near_miss:
            return
        if self.complete and not self.lone:
            return
        if not is_balanced(statement) or may_be_normalised(statement):
            raise _NoAlarmError(self._missing())
        if self.opens and not (
            self._defined_left() or (len(self.names) > 1 and self._asserted() and not self.step.follows)
        ):
            raise _NoAlarmError("it is no identity, so it may be an equation that the context supplies")
        if unread := next(
            (
                each
                for each in self.remarks
                if not each.formula and (each.relates or each.restricts) and len(each.names & self.names) > 1
            ),
            None,
        ):
            raise _NoAlarmError(f"what {unread.place} says of its letters was not understood")

    def _weigh_inequality(self) -> bool:
        """Whether it points the wrong way throughout. If not, the range of every letter has to be known."""
        if not self.names or self._is_determined():
            return True
        left, right = self.statement.args
        same_names = left.free == right.free
        known = self._ranges_are_known()
        reversed_holds = (
            self.question.about(with_sides_swapped(self.statement)).ask(self.judge, Task.REFUTE).status in HOLDING
        )
        if reversed_holds and (same_names or not self.lone or (known and self._asserted())):
            if self.step.left.term and self.step.right.term and (self.step.left.term.free or self.step.right.term.free):
                if (
                    not same_names
                    and not known
                    and min(left.size, right.size) < 3
                    and (self.opens or self.step.chain[-1] is self.step)
                ):
                    raise _NoAlarmError(self._missing())
                return True
        if self.complete and (self._asserted() or not self.lone):
            return False
        tied = same_names or len(self.names) == 1 or any(self.names <= formula.free for formula in self.question.given)
        if known and tied and (self._asserted() or not self.lone):
            return False
        if same_names and is_scalar(self.statement) and not self.remarks and self._asserted():
            letters = conventions.letters_of(self.statement)
            regimes = ([apply(op, letter, 1) for letter in letters] for op in ("lt", "gt"))
            if all(self._refuted(self.question.supposing(*regime)) for regime in regimes):
                return False
        raise _NoAlarmError(self._missing())

    def _weigh_arrow(self, near_miss: bool) -> None:
        premise, conclusion = self.statement.args
        if not is_scalar(self.statement) or "decimal" in conclusion.ops:
            raise _NoAlarmError("the arrow may stand for an operation on both sides, or for rounding")
        if (premise.op == "eq") != (conclusion.op == "eq") or (
            premise.op == "and" and "eq" in premise.ops and not near_miss
        ):
            raise _NoAlarmError("the arrow may draw on more than the formula before it")
        if not is_balanced(self.statement) and not near_miss and not self.complete:
            raise _NoAlarmError(self._missing())
        backwards = Term("implies", (conclusion, premise))
        if conclusion.op == "eq" and not self._refuted(self.question.about(backwards)):
            raise _NoAlarmError("it keeps only some of the solutions")
        if not near_miss and not self.complete and any(each.restricts for each in self.remarks):
            raise _NoAlarmError(self._missing())

    def _try_rescues(self, near_miss: bool) -> None:
        """The counterexample has to be compatible with each thing said nearby, and with all of them together."""
        question = self.question
        names = [each.pattern for each in self.step.definitions if each.pattern and each.pattern.is_name]
        said = [
            (each, unfold(each.formula, names)[0]) for each in self.remarks if each.formula and self._may_rescue(each)
        ]
        said = [
            (remark, formula)
            for remark, formula in said
            if formula not in question.given and formula is not self.statement
        ]
        own = [(remark, formula) for remark, formula in said if formula.free <= self.names | set("ijk")][:_MOST_RESCUES]
        trials = [(f"it may follow from {remark.place}", (formula,)) for remark, formula in own]
        together = (*(formula for _, formula in question.foreign), *(formula for _, formula in said[:_MOST_RESCUES]))
        if together and (len(together) > 1 or not own):
            trials.append(("it may follow from what the text says nearby", together))
        for reason, formulas in trials:
            verdict = question.supposing(*formulas).ask(self.judge, Task.REFUTE, effort=0.3)
            undecided = verdict.status is Status.UNKNOWN and verdict.cause is not Cause.CONTRADICTORY
            if verdict.status in HOLDING or (undecided and not near_miss and self.names and not self.complete):
                self.survives = False
                raise _NoAlarmError(reason)
        for hunch in conventions.hunches(self.statement, self.step.part.topics, question.settled):
            if question.supposing(hunch).ask(self.judge, Task.REFUTE, effort=0.3).status in HOLDING:
                raise _NoAlarmError(f"it seems to hold if {plain(hunch)}, which the text does not say")

    def _may_rescue(self, remark: Remark) -> bool:
        step, other, formula = self.step, remark.step, remark.formula
        if formula is None or (self.complete and other is not None and other.role is not Role.HYPOTHESIS):
            return False
        if formula.ops & {"approx", "defines", "lesssim"} or any(name.startswith("{") for name in formula.free):
            return False
        if other is None:
            return True
        if other.chain is step.chain or other.role is Role.GOAL or (other is step.follows and step.relation in ARROWS):
            return False
        if step.relation in ARROWS and (other.relation in ARROWS or other.role is Role.EQUATION):
            return False
        is_value = formula.op == "eq" and formula.args[0].op in ("sym", "at")
        if is_value and formula.args[0].op == "sym" and not formula.args[1].free and not (self.opens and self.lone):
            return not all(formula.free <= side.free for side in self.statement.args)
        if other.place > step.place:
            return (
                is_value
                or other.role is not Role.CLAIM
                or other.cue is Cue.REASON
                or (not other.display and other.cue is Cue.NONE)
            )
        return other.position == 0 or not is_balanced(formula)

    def _is_determined(self) -> bool:
        """Every name is a random variable with a stated law that has one convention, so both sides are numbers."""
        laws = [
            each
            for each in self.question.given
            if each.op == "distributed" and each.data not in ("geometric", "exponential", "uniform", "normal")
        ]
        return len(self.names) == 1 and any(self.names == law.free for law in laws)

    def _ranges_are_known(self) -> bool:
        bounded = {name for formula in self.question.given if formula.op != "declare" for name in formula.free}
        unclear = any(not each.formula and each.names & self.names for each in self.remarks)
        return self.complete or (self.names <= bounded and not unclear and is_scalar(self.statement))

    def _asserted(self) -> bool:
        return self.step.cue in (Cue.CONCLUSION, Cue.REASON, Cue.GOAL) or (
            self.step.display and self.step.cue is Cue.NONE
        )

    def _defined_left(self) -> bool:
        left = self.step.left.term
        return left is not None and (
            self.step.unfold(left) is not left
            or (bool(left.ops & {"sum", "integral", "derivative", "limit"}) and is_scalar(left))
        )

    def _missing(self) -> str:
        left, right = self.statement.args
        names = sorted(left.free ^ right.free) or sorted(self.names)
        stems = (name.removesuffix("()").removesuffix("_") for name in names if not UNKNOWN_RANGE.match(name))
        shown = ", ".join(list(dict.fromkeys(plain(sym(stem)) for stem in stems))[:5]) or "its ranges"
        return f"it does not hold in general, and may rest on something known of {shown}"

    def _refuted(self, question: Question) -> bool:
        return question.ask(self.judge, Task.REFUTE).status is Status.REFUTED
