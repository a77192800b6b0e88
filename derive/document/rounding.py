"""Decimals are compared at the precision to which they are printed."""

from fractions import Fraction

from derive.terms import Term
from derive.terms.build import add, apply, le, mul, num
from derive.terms.lowering import lower

_SELDOM_EXACT = ("log", "logbase", "sqrt", "root", "pi", "exp")
_SLACK_OF_AN_ESTIMATE = Fraction(1, 20)
_SLACK_OF_ARITHMETIC = Fraction(1, 100)
_SLACK_OF_A_TABLE = Fraction(1, 250)
"""How far Φ moves when its argument is cut to the two decimals of a table."""


def _last_place(number: Term) -> Fraction | None:
    """The worth of the last digit of 0.25, -3.1, 12.5% or 2.5 * 10^3."""
    if number.op == "decimal":
        return Fraction(1, 10 ** len(number.data.partition(".")[2]))
    if number.op == "neg":
        return _last_place(number.args[0])
    if number.op in ("mul", "div") and len(number.args) == 2:
        scale = lower(number.args[1])
        # 96/10 is exact, while 96/100 may have been written as 96%.
        is_rounded = number.op == "mul" or scale is num(100)
        place = Fraction(1) if number.args[0].op == "num" and is_rounded else _last_place(number.args[0])
        if place and scale.op == "num" and _is_power_of_ten(scale.data):
            return place * scale.data if number.op == "mul" else place / scale.data
    return None


def _is_power_of_ten(value: Fraction) -> bool:
    return value != 1 and all(
        part.bit_length() < 2_000 and str(part).rstrip("0") == "1" for part in value.as_integer_ratio()
    )


def _printed_place(statement: Term) -> Fraction | None:
    left, right = statement.args
    if (
        right.op == "num"
        and (statement.op == "approx" or "decimal" in left.ops or right.data >= 100)
        and left.op != "num"
    ):
        exact = statement.op == "eq" and not left.ops & {"decimal", "div", "sqrt", "log", "e", "pi", "exp"}
        return None if exact else Fraction(1)
    places = [place for side in (left, right) if (place := _last_place(side))]
    return max(places) if places and (_last_place(right) or not right.free) else None


def _is_from_a_table(statement: Term) -> bool:
    return "erf" in statement.ops and not statement.free


def _distance(statement: Term) -> Term:
    return apply("abs", apply("add", statement.args[0], apply("neg", statement.args[1])))


def to_printed_digits(statement: Term) -> Term | None:
    """That one side is the other, rounded or cut off."""
    place = _printed_place(statement) if statement.op in ("eq", "approx") else None
    return apply("lt", _distance(statement), num(place)) if place else None


def may_round_a_constant(statement: Term) -> bool:
    """Beside letters, as in n^1.58 for n^(log_2 3), the difference has no bound to compare with."""

    def has_a_constant(side: Term) -> bool:
        return any(not node.free and node.op in _SELDOM_EXACT for node in side.walk())

    left, right = statement.args
    pairs = ((left, right), (right, left))
    return bool(statement.free) and any("decimal" in one.ops and has_a_constant(other) for one, other in pairs)


def _slack_of(approximation: Term) -> Fraction:
    """Three digits for plain arithmetic promise more than an estimate of a probability or a count does."""
    value = approximation.args[1]
    is_precise = value.op == "decimal" and len(value.data.replace(".", "").lstrip("0")) > 2
    is_plain = not approximation.free and not approximation.ops & {"factorial", "binomial", "sum", "product", "erf"}
    return _SLACK_OF_ARITHMETIC if is_precise and is_plain else _SLACK_OF_AN_ESTIMATE


def within_carried_error(statement: Term) -> Term | None:
    """That the sides differ by no more than the rounding of the decimals inside them could explain."""
    decimals = [node for node in statement.walk() if node.op == "decimal"]
    if statement.op not in ("eq", "approx") or not (
        decimals or statement.op == "approx" or _printed_place(statement) or _is_from_a_table(statement)
    ):
        return None
    inner = [
        each for each in decimals if each is not statement.args[1] and len(each.data.replace(".", "").lstrip("0")) > 1
    ]
    share = sum((_last_place(each) or 0) / (Fraction(each.data) or 1) for each in inner)
    share += _slack_of(statement) if statement.op == "approx" else 0
    summands = statement.args[0].args if statement.args[0].op == "add" else statement.args[:1]
    size = add(*(apply("abs", part) for part in summands))
    place = _printed_place(statement) or Fraction(0)
    from_tables = _SLACK_OF_A_TABLE * sum(node.op == "erf" for node in statement.walk())
    return le(_distance(statement), add(num(place * Fraction(3, 2) + from_tables), mul(num(share + from_tables), size)))
