"""Numbers for people: exact where that is short, and otherwise with enough digits to tell two sides apart."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from flint import arb, fmpq

from derive.numeric import extrema, truth
from derive.numeric.balls import to_ball
from derive.numeric.points import PRECISIONS, scope_at, working_precision
from derive.numeric.scope import Meter, Point
from derive.numeric.values import NoValue, Value
from derive.terms import build
from derive.terms.operators import COMPARISONS
from derive.terms.term import Term

_DIGITS = 6
_MOST_DIGITS = 60
_SHORT_DENOMINATOR = 64
_ROUGH_BITS = 12


@dataclass(frozen=True)
class Sides:
    left: str | None = None
    right: str | None = None
    link: int = 0
    """Which of the claim's conjuncts they belong to."""

    def oriented(self, statement: Term) -> Self:
        """As the author wrote them: the core form of `a >= b` is `b <= a`."""
        links = build.conjuncts(statement)
        written = links[min(self.link, len(links) - 1)] if links else statement
        while written.op in ("implies", "forall"):
            written = written.args[1]
        return replace(self, left=self.right, right=self.left) if written.op in ("ge", "gt") else self


def decimal(ball: arb, digits: int) -> str:
    """So many significant digits, or as many as are known."""
    if not ball.is_finite():
        return "infinity" if ball > 0 else "-infinity"
    if ball.contains(0):
        return "0"
    if not abs(ball).log().abs_upper() < 1e9:
        power = abs(ball).log() / arb(10).log()
        return f"{'-' if ball < 0 else ''}10^({decimal(power, digits)})"
    known = max(int(ball.rel_accuracy_bits() * 0.301), 1)
    mantissa, _, exponent = ball.mid().str(min(digits, known), radius=False).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def _reading(value: Value, digits: int) -> str:
    if type(value) is fmpq and value.q <= _SHORT_DENOMINATOR and value.height_bits() <= (12 if value.q > 1 else 60):
        return str(value)
    ball = to_ball(value)
    rough = ball.is_finite() and not ball.contains(0) and ball.rel_accuracy_bits() < _ROUGH_BITS
    return f"{'about ' * rough}{decimal(ball, digits)}"


def number_term(value: Fraction) -> Term:
    """A written form of a rational that is easy to read: 0.3819, 10^{-40} or 1 - 10^{-20}."""
    if value < 0:
        return Term("neg", (number_term(-value),))
    if value.denominator <= 20 and value.numerator < 100_000:
        return build.num(value)
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if scaled.denominator != 1 or scaled.numerator.bit_length() > 10_000:
        return build.num(value)
    digits = str(scaled.numerator).rstrip("0")
    order = len(str(scaled.numerator)) - places - 1
    nearest = round(value)
    if nearest and 0 < abs(value - nearest) < Fraction(1, 10**6):
        return Term("add", (build.num(nearest), number_term(value - nearest)))
    if value.denominator == 1 and order < len(digits) + 4:
        return build.num(value)
    if -5 < order < len(digits) - 1:
        padded = "0" * max(-order, 0) + digits
        return Term("decimal", (), f"{padded[: max(order, 0) + 1]}.{padded[max(order, 0) + 1 :]}")
    scale = Term("pow", (build.num(10), build.num(order) if order > 0 else Term("neg", (build.num(-order),))))
    mantissa = Term("decimal", (), f"{digits[0]}.{digits[1:]}") if digits[1:] else build.num(int(digits))
    return scale if digits == "1" else Term("mul", (mantissa, scale))


def read_sides(claim: Term, point: Point, *, digits: int = _DIGITS, estimate: bool = False) -> Sides:
    """Both sides of the first link that fails, or else of the first link."""
    links = build.conjuncts(claim) or (claim,)
    failing = (at for at, link in enumerate(links) if len(links) > 1 and truth(link, point) is False)
    at = next(failing, 0)
    link = links[at]
    while link.op == "implies":
        link = link.args[1]
    if link.op == "iff":
        words = {True: "true", False: "false", None: None}
        return Sides(words[truth(link.args[0], point)], words[truth(link.args[-1], point)], at)
    if link.op == "and":
        return replace(read_sides(link, point, digits=digits, estimate=estimate), link=at)
    if link.op not in COMPARISONS and link.op != "lesssim":
        return Sides(link=at)
    return Sides(*_told_apart(link.args[:2], point, digits, estimate), link=at)


def _told_apart(sides: tuple[Term, ...], point: Point, digits: int, estimate: bool) -> tuple[str | None, str | None]:
    found: tuple[str | None, str | None] = None, None
    meter = Meter()
    for bits in (128,) if estimate else (128, *PRECISIONS[2:]):
        with working_precision(bits):
            try:
                left, right = (extrema.bounds(side, scope_at(point, estimate=estimate, meter=meter)) for side in sides)
            except NoValue:
                continue
            gap = to_ball(left[0] - right[0])
            needed = digits
            if gap.is_finite() and not gap.contains(0):
                size = abs(to_ball(left[0])).max(abs(to_ball(right[0]))) / abs(gap)
                needed = max(digits, int(min(float(size.log()) / 2.3, _MOST_DIGITS)) + 3)
            found = _bounded(*left, needed), _bounded(*right, needed)
            if needed > _MOST_DIGITS:
                side = "+" if gap > 0 else "-"
                shared = _reading(right[0], digits)
                return f"{shared} {side} {decimal(abs(gap), 3)}", shared
            blurred = any(type(side) is arb and side.contains(0) and not side.is_zero() for side in (left[0], right[0]))
            if (not gap.contains(0) or gap.is_zero()) and not blurred:
                break
    return found


def _bounded(low: Value, high: Value, digits: int) -> str:
    if low is high:
        return _reading(low, digits)
    if to_ball(high).is_finite() and to_ball(low).is_finite():
        both = to_ball(low).union(to_ball(high))
        if both.rad() < 1e-6 or both.rel_accuracy_bits() > 16:
            return decimal(both, digits)
        return f"between {_reading(low, digits)} and {_reading(high, digits)}"
    return f"at least {_reading(low, digits)}" if to_ball(low).is_finite() else f"at most {_reading(high, digits)}"
