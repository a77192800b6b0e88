"""Wordings for arguments from the sign of a derivative."""

from dataclasses import dataclass

from derive.kernel.derivative import differentiate
from derive.proofs.argument import Writer, clause, words_for
from derive.proofs.prose import Phrase, listed, phrase
from derive.proofs.pruning import essence, is_plain, simplest
from derive.proofs.reasons import NAMED_MOVES
from derive.proofs.tree import Step
from derive.terms import Term
from derive.terms.build import ONE, ZERO, all_of, apply, eq, is_infinite, mul, sub
from derive.terms.operators import REVERSED


def _gap(step: Step) -> Term:
    left, right = step.claim.args
    if left is ZERO:
        return right
    # Written as a difference, so that the reader knows both sides again.
    return sub(right, left) if left.op != "add" and right is not ZERO else simplest(step, sub(right, left))


@dataclass(frozen=True)
class _Function:
    """The gap of a claim is `sign` times the function with this name."""

    name: str
    sign: int
    letter: Term
    opening: str

    def at(self, point: Term, primes: int = 0) -> Term:
        return Term("call", (point,), self.name + "'" * primes)

    def compared(self, term: Term, relation: str, sign: int = 1) -> Term:
        """That the term is above zero, or below it where the signs say so."""
        return apply(REVERSED.get(relation, relation) if sign == self.sign else relation, term, ZERO)

    def value(self, step: Step, sign: int = 1) -> Term:
        return simplest(step, mul(sign * self.sign, step.claim.args[1]))

    def sign_at(self, end: Term, step: Step) -> Term:
        """Such as g(0) = 0, for the step about the value or the limit at an end."""
        step = _main_part(essence(step))[1]
        limit = step.claim.args[1]
        if limit.op == "limit" and limit.args[0] is self.letter:
            return self.compared(limit.with_args((self.letter, self.at(self.letter), end)), step.claim.op)
        value = self.value(step)
        stated = eq(self.at(end), value)
        return stated if value.op == "num" else all_of(stated, self.compared(value, step.claim.op))


def _function(writer: Writer, step: Step) -> _Function:
    letter, gap = step.args[0], _gap(step)
    if (gap, letter) in writer.functions:
        return _Function(*writer.functions[gap, letter], letter, "We have")
    writer.functions[gap, letter] = writer.new_function(), 1
    function = _Function(*writer.functions[gap, letter], letter, "Then")
    writer.say("Let {}.", eq(function.at(letter), gap))
    return function


def _main_part(step: Step) -> tuple[list[Step], Step]:
    """The conditions for a comparison to be defined, and the comparison."""
    *conditions, sign = step.children if step.rule == "split" else (step,)
    return conditions, sign


def _show_sign(writer: Writer, step: Step, sign: Term, scope: Phrase) -> None:
    step = essence(step)
    reason = clause(step)
    if reason and (step.rule in NAMED_MOVES or "standard bounds" in str(reason[0])):
        writer.say("So {}{}, {}, and the claim follows.", sign, scope, reason)
    elif reason or is_plain(step):
        writer.say("So {}{}, and the claim follows.", sign, scope)
    else:
        writer.say("So it suffices to show that {}{}.", sign, scope)
        writer.argue(step)


@words_for("rising_from", "falling_to")
def _monotone(writer: Writer, step: Step) -> None:
    letter, anchor = step.args[:2]
    side, continuous, start, slope = step.children
    conditions, slope = _main_part(slope)
    function, sign = _function(writer, step), 1 if step.rule == "rising_from" else -1
    derivative = function.at(letter, 1)
    writer.functions[_gap(slope), letter] = derivative.data, sign * function.sign
    stated = eq(derivative, function.value(slope, sign))
    writer.say("{} {} and {}.", function.opening, function.sign_at(anchor, start), stated)
    writer.support([side, continuous, start, *conditions], step)
    beyond = apply("gt" if sign > 0 else "lt", letter, anchor)
    scope = () if is_infinite(anchor) else phrase(" for {} in range", beyond)
    _show_sign(writer, slope, function.compared(derivative, slope.claim.op, sign), scope)


@words_for("single_peak")
def _single_peak(writer: Writer, step: Step) -> None:
    letter, low, _, high, _, *weights = step.args
    side, continuous, at_low, at_high, bend = step.children
    conditions, bend = _main_part(bend)
    function = _function(writer, step)
    ends = listed([function.sign_at(low, at_low), function.sign_at(high, at_high)])
    concave = function.sign > 0
    if not weights or weights[0] is ONE:
        curvature = function.at(letter, 2)
        writer.say("{} {}.", function.opening, ends)
        shape = "A concave function is least" if concave else "A convex function is greatest"
    else:
        slope = function.at(letter, 1)
        curvature = Term("derivative", (letter, mul(weights[0], slope), letter))
        value = simplest(bend, mul(function.sign, differentiate(_gap(step), letter).value))
        writer.say("{} {}, and {}.", function.opening, ends, eq(slope, value))
        shape = f"A function that {'rises and then falls is least' if concave else 'falls and then rises is greatest'}"
    writer.say("{} at an end, and {}.", shape, eq(curvature, function.value(bend, -1)))
    writer.support([side, continuous, at_low, at_high, *conditions], step)
    between = Term("in", (letter, Term("interval", (low, high), "()")))
    scope = () if is_infinite(low) and is_infinite(high) else phrase(" for {}", between)
    _show_sign(writer, bend, function.compared(curvature, bend.claim.op, -1), scope)
