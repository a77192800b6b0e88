"""Wordings for arguments from the sign of a derivative."""

from derive.kernel.derivative import differentiate
from derive.proofs.argument import Writer, clause, words_for
from derive.proofs.prose import Phrase, listed, phrase
from derive.proofs.pruning import essence, is_plain, simplest
from derive.proofs.tree import Step
from derive.terms import Term
from derive.terms.build import MINUS_INFINITY, ONE, ZERO, all_of, apply, eq, is_infinite, mul, neg, sub

_ABOVE = {"le": "ge", "lt": "gt", "eq": "eq"}


def _gap(step: Step) -> Term:
    left, right = step.claim.args
    if left is ZERO:
        return right
    # Written as a difference, so that the reader knows both sides again.
    return sub(right, left) if left.op != "add" and right is not ZERO else simplest(step, sub(right, left))


def _function(writer: Writer, step: Step) -> str:
    letter, gap = step.args[0], _gap(step)
    if (gap, letter) not in writer.functions:
        name = writer.functions[gap, letter] = writer.new_function()
        definition = eq(Term("call", (letter,), name), gap)
        writer.say("Let {}.", definition)
    return writer.functions[gap, letter]


def _sign_at(name: str, letter: Term, end: Term, step: Step) -> Phrase:
    """Such as g(0) = 0, for the step about the value or the limit at an end."""
    step = essence(step)
    value = step.claim.args[1]
    sign = _ABOVE[step.claim.op]
    if value.op == "limit" and value.args[0] is letter:
        return (apply(sign, value.with_args((letter, Term("call", (letter,), name), end)), ZERO),)
    at_end, value = Term("call", (end,), name), simplest(step, value)
    return (eq(at_end, value) if value.op == "num" else all_of(eq(at_end, value), apply(sign, value, ZERO)),)


def _main_part(step: Step) -> tuple[list[Step], Step]:
    """The conditions for differentiating, and the sign of the derivative."""
    *conditions, sign = step.children if step.rule == "split" else (step,)
    return conditions, sign


def _show_sign(writer: Writer, step: Step, sign: Term, scope: Phrase) -> None:
    step = essence(step)
    if is_plain(step) or clause(step):
        writer.say("So {}{}, and the claim follows.", sign, scope)
    else:
        writer.say("So it suffices to show that {}{}.", sign, scope)
        writer.argue(step)


@words_for("rising_from", "falling_to")
def _monotone(writer: Writer, step: Step) -> None:
    letter, anchor = step.args[:2]
    side, continuous, start, slope = step.children
    conditions, slope = _main_part(slope)
    name, rising = _function(writer, step), step.rule == "rising_from"
    derivative = Term("call", (letter,), f"{name}'")
    value = simplest(slope, slope.claim.args[1] if rising else neg(slope.claim.args[1]))
    if rising:
        writer.functions[_gap(slope), letter] = f"{name}'"
    writer.say("Then {} and {}.", _sign_at(name, letter, anchor, start), eq(derivative, value))
    writer.support([side, continuous, start, *conditions], step)
    sign = apply(_ABOVE[slope.claim.op] if rising else slope.claim.op, derivative, ZERO)
    beyond = apply("gt" if rising else "lt", letter, anchor)
    scope = () if is_infinite(anchor) else phrase(" for {} in the given range", beyond)
    _show_sign(writer, slope, sign, scope)


@words_for("single_peak")
def _single_peak(writer: Writer, step: Step) -> None:
    letter, low, _, high, _, *weights = step.args
    side, continuous, at_low, at_high, bend = step.children
    conditions, bend = _main_part(bend)
    name = _function(writer, step)
    ends = listed([_sign_at(name, letter, low, at_low), _sign_at(name, letter, high, at_high)])
    value = simplest(bend, neg(bend.claim.args[1]))
    if not weights or weights[0] is ONE:
        curvature = Term("call", (letter,), f"{name}''")
        writer.say("Then {}. A concave function is least at an end, and {}.", ends, eq(curvature, value))
    else:
        slope = Term("call", (letter,), f"{name}'")
        curvature = Term("derivative", (letter, mul(weights[0], slope), letter))
        writer.say("Then {}, and {}.", ends, eq(slope, simplest(bend, differentiate(_gap(step), letter).value)))
        writer.say("A function that rises and then falls is least at an end, and {}.", eq(curvature, value))
    writer.support([side, continuous, at_low, at_high, *conditions], step)
    between = Term("in", (letter, Term("interval", (low, high), "()")))
    scope = () if low is MINUS_INFINITY and is_infinite(high) else phrase(" for {}", between)
    _show_sign(writer, bend, apply(bend.claim.op, curvature, ZERO), scope)
