"""How far a comparison is from holding at a sample: the quantity that a hunt drives below zero."""

import math
from dataclasses import dataclass

from derive.numeric.balls import to_ball
from derive.numeric.scope import Meter
from derive.sampling.samples import Sample
from derive.terms.term import Term


@dataclass(frozen=True)
class Gap:
    met: bool | None
    """Whether the comparison holds, if the balls can tell."""
    relative: float
    """The distance over the size of the sides, stretched so that it still falls where one side dwarfs the other."""
    absolute: float
    """The logarithm of the distance."""


def gap_at(target: Term, sample: Sample, meter: Meter) -> Gap | None:
    """None where a side has no value."""
    left = sample.value(target.args[0], meter)
    right = None if left is None else sample.value(target.args[1], meter)
    if left is None or right is None:
        return None
    distance = to_ball(left - right)
    if not distance.is_finite():
        return None
    if distance.contains(0):
        return Gap(target.op in ("le", "eq") if distance.is_zero() else None, math.inf, math.inf)
    met = {"ne": True, "eq": False}.get(target.op, bool(distance < 0))
    size = abs(distance).log()
    smaller = abs(to_ball(left)).min(abs(to_ball(right)))
    relative = size - smaller.log() if smaller > 0 else size
    return Gap(met, float(relative.asinh()), float(size.asinh()))
