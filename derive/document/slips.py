"""Whether a false step is a typo in one member, or spoils the rest of its chain."""

from collections.abc import Callable
from dataclasses import replace

from derive.document.matrices import may_not_commute
from derive.document.proving import try_to_prove
from derive.document.results import HOLDING, Result
from derive.document.steps import ARROWS, Step
from derive.judge import Judge, Status
from derive.terms import Term


def locate_slip(judge: Judge, result: Result, alone: Callable[[Step], Result]) -> Result:
    """If the members either side of a bad one agree, it is a typo; this also convicts a step that was in doubt."""
    step = result.step
    if result.status is not Status.REFUTED and step.relation != "eq":
        # A bad member makes an equation false, but may leave an inequality true.
        return result
    before = step.chain[step.position - 1] if step.position else None
    after = step.chain[step.position + 1] if step.position + 1 < len(step.chain) else None
    if before and _is_bridged(judge, before, step, alone):
        return replace(result, status=Status.REFUTED, reason=None, slip="echo")
    if after and _is_bridged(judge, step, after, alone):
        return replace(result, status=Status.REFUTED, reason=None, slip="typo")
    return replace(result, slip="propagates") if result.status is Status.REFUTED and after else result


def _is_bridged(judge: Judge, first: Step, second: Step, alone: Callable[[Step], Result]) -> bool:
    left, middle, right = first.left.term, first.right.term, second.right.term
    relations = {first.relation, second.relation} - {"eq"}
    if not relations and any(each.problem or may_not_commute(each) for each in (first, second)):
        # Members with matrices are read from their text.
        is_false = alone(first).status is Status.REFUTED and alone(second).status not in HOLDING
        return is_false and alone(replace(first, right=second.right)).status in HOLDING
    if (
        not (left and middle and right)
        or middle is not second.left.term
        or len(relations) > 1
        or relations & {*ARROWS, "approx"}
    ):
        return False
    results = [alone(first), alone(second)]
    convicted = [each.status is Status.REFUTED for each in results]
    suspected = all(each.suspect or each.status is Status.REFUTED for each in results)
    # A number between two formulas makes an equation of each.
    is_alike = middle.free <= left.free | right.free and (bool(middle.free) or not left.free)
    if not convicted[0] and not (suspected and is_alike):
        return False
    if (
        first.problem
        or second.problem
        or (not suspected and first.relation == second.relation == "eq" and results[1].status in HOLDING)
    ):
        return False
    bridge = Term(relations.pop() if relations else "eq", (left, right))
    hypotheses = list(dict.fromkeys((*first.hypotheses, *second.hypotheses)))
    shown = try_to_prove(judge, first, bridge, hypotheses)
    return shown.status in HOLDING and not any(each.op == "shape" for each in shown.guessed)
