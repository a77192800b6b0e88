"""A step with a counterexample, before it is known whether that shows a mistake."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from derive.document.cues import Cue
from derive.document.evidence import is_near_miss, with_sides_swapped
from derive.document.mending import is_a_law, mending_of
from derive.document.questions import Question
from derive.document.remarks import remarks_near
from derive.document.results import HOLDING
from derive.document.rounding import within_carried_error
from derive.document.scope import bounded_letter
from derive.document.shorthand import UNKNOWN_RANGE
from derive.judge import Allowance, Judge, Task, Verdict
from derive.notation import plain
from derive.refute.edits import SIGN, Edit
from derive.terms import Term
from derive.terms.build import conjuncts, sym
from derive.terms.randomness import AVERAGES

_SHARE_FOR_REPAIRS = 0.5


class DoubtError(Exception):
    """Carries the reason why a step with a counterexample is left undecided."""


class ExplainedError(DoubtError):
    """Something was found under which the step holds."""


class Suspect:
    def __init__(self, judge: Judge, question: Question, sign: str | None = None) -> None:
        self.judge, self.question = judge, question
        self.sign = sign
        """Why the step is a slip, where the counterexample alone does not show it."""
        self.step, self.statement = question.step, question.statement
        self.names = self.statement.free
        self.remarks = remarks_near(self.step, self.names | (self.step.statement or self.statement).free)
        self.complete = bool(self.step.region.given) and self.names <= question.settled - question.bound
        """The givens from outside say all that there is to say of its names."""
        self.opens = self.step.position == 0
        self.lone = len(self.step.chain) == 1
        self._repaired: dict[Question, Verdict] = {}

    @property
    def is_asserted(self) -> bool:
        cue = self.step.cue
        return not self.lone or cue in (Cue.CONCLUSION, Cue.REASON, Cue.GOAL) or (self.step.display and cue is Cue.NONE)

    @property
    def verdict(self) -> Verdict:
        """With its likely repairs. They can only convict it, so their search may run out of time on its own."""
        if self.question not in self._repaired:
            with self.judge.charging(Allowance(_SHARE_FOR_REPAIRS * self.judge.timeout)):
                self._repaired[self.question] = self.question.ask(self.judge, Task.REFUTE, repair=True)
        return self._repaired[self.question]

    @property
    def explained(self) -> Verdict:
        """With the edit that convicted it, if one did."""
        if self.is_mended and self.mending:
            return replace(self.question.ask(self.judge, Task.REFUTE), help=(self.mending.description,))
        return self.verdict

    @property
    def is_near_miss(self) -> bool:
        """Whether one small edit makes the step true."""
        near = (repair for repair in self.verdict.repairs if is_near_miss(self.statement, repair))
        return any(is_a_law(self.judge, self.question.about(repair)) for repair in near)

    @cached_property
    def mending(self) -> Edit | None:
        return mending_of(self.judge, self.question)

    @property
    def is_mended(self) -> bool:
        """Whether an edit that makes a law of it was already looked for, and found."""
        return vars(self).get("mending") is not None

    @property
    def has_lost_a_sign(self) -> bool:
        return self.mending is not None and self.mending.cause == SIGN

    def unless_miscopied(self, reason: str) -> None:
        """Raise the reason, unless the step is one edit from a law."""
        if self.mending is None:
            raise ExplainedError(reason)

    def holds_reversed(self) -> bool:
        reverse = self.question.about(with_sides_swapped(self.statement))
        return (
            reverse.ask(self.judge, Task.BOTH if self.statement.ops & AVERAGES else Task.REFUTE, effort=0.3).status
            in HOLDING
        )

    def fails_as(self, statement: Term) -> bool:
        return self.question.about(statement).fails(self.judge)

    def fails_beyond_rounding(self) -> bool:
        return self.fails_as(within_carried_error(self.statement) or self.statement)

    def supposing(self, *formulas: Term) -> Verdict:
        """What the text says of a letter's range or value replaces what was guessed of its sign."""
        parts = (part for formula in formulas for part in conjuncts(formula))
        told = {name for part in parts if bounded_letter(part) or _gives_a_number(part) for name in part.free}
        kept = tuple(each for each in self.question.guessed if each.op == "integer" or not each.free & told)
        return replace(self.question, guessed=kept).supposing(*formulas).ask(self.judge, Task.REFUTE, effort=0.3)

    def missing_context(self) -> DoubtError:
        left, right = self.statement.args
        names = sorted(left.free ^ right.free) or sorted(self.names)
        stems = (name.removesuffix("()").removesuffix("_") for name in names if not UNKNOWN_RANGE.match(name))
        shown = ", ".join(list(dict.fromkeys(plain(sym(stem)) for stem in stems))[:5]) or "its ranges"
        return DoubtError(f"it does not hold in general, and may rest on something known of {shown}")


def _gives_a_number(formula: Term) -> bool:
    return formula.op == "eq" and not formula.args[1].free
