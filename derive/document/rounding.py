"""Decimals are compared at the precision to which they are printed."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from derive.notation.forms import is_formula
from derive.terms import Term
from derive.terms.build import add, all_of, any_of, apply, mul, num, sub, summands
from derive.terms.lowering import lower
from derive.terms.substitution import substitute

_SELDOM_EXACT = ("log", "logbase", "sqrt", "root", "pi", "exp")
_SLACK_OF_AN_ESTIMATE = Fraction(1, 20)
_SLACK_OF_ARITHMETIC = Fraction(1, 100)
_SLACK_OF_A_TABLE = Fraction(1, 250)
"""How far Φ moves when its argument is cut to the two decimals of a table."""
_RATIONAL = frozenset({"num", "add", "neg", "mul", "div", "binomial", "factorial"})


def _last_place(number: Term) -> Fraction | None:
    """The worth of the last digit of 0.25, -3.1, 12.5% or 2.5 * 10^3."""
    if number.op == "decimal":
        return Fraction(10) ** int(Decimal(number.data).as_tuple().exponent)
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
    if statement.op not in ("eq", "approx"):
        return None
    place = _printed_place(statement)
    left, right = statement.args
    looked_up = [each for each in _rounded_in(right) if each is not right and each not in left.walk()]
    if looked_up and not _last_place(right):
        return apply("le", _distance(statement), add(*(_moved_by(each, statement) for each in looked_up)))
    if not place:
        return None
    is_close = apply("lt", _distance(statement), _within(place, statement))
    if statement.op == "eq":
        return is_close
    exact, printed = (right, left) if _last_place(left) and not _last_place(right) else (left, right)
    is_cut_off = apply("le", apply("abs", printed), apply("abs", exact))
    return all_of(is_close, any_of(apply("le", _distance(statement), num(place / 2)), is_cut_off))


def _rounded_in(term: Term) -> list[Term]:
    """A decimal with one digit, such as 0.5, is taken to be exact."""
    return [each for each in term.walk() if each.op == "decimal" and len(each.data.replace(".", "").lstrip("0")) > 1]


def _within(place: Fraction, statement: Term) -> Term:
    """Rounding never doubles a number, as 10^-9 does 10^-10."""
    left, right = statement.args
    is_printed = right.op != "num" and _last_place(right) and not _last_place(left) and lower(right).data
    return apply("min", num(place), apply("abs", left)) if is_printed and not left.free else num(place)


def worked_numbers(statement: Term) -> list[Term]:
    """If the right side only has numbers worked out that the left side has as sums: an equation for each."""

    def differences(left: Term, right: Term) -> Iterator[Term | None]:
        if left is right:
            return
        if not left.free and not right.free and not is_formula(left):
            printed = right.args[0] if right.op == "neg" else right
            is_worked = printed.op in ("num", "decimal") and left.size > right.size + 1
            yield Term("eq", (left, right)) if is_worked else None
        elif (left.op, left.data, len(left.args)) == (right.op, right.data, len(right.args)):
            yield from (found for pair in zip(left.args, right.args, strict=True) for found in differences(*pair))
        else:
            yield None

    found = list(differences(*statement.args)) if statement.op == "eq" and statement.free else []
    return [each for each in found if each] if all(found) else []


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
    if statement.op == "eq" and statement.args[1].op == "num" and statement.args[0].ops <= _RATIONAL:
        return _to_significant_figures(statement)
    if statement.op not in ("eq", "approx") or not (
        "decimal" in statement.ops
        or statement.op == "approx"
        or _printed_place(statement)
        or _is_from_a_table(statement)
    ):
        return None
    left, right = statement.args
    inner = (each for each in _rounded_in(statement) if each is not right)
    carried = add(*(_moved_by(each, statement) for each in inner))
    place = _printed_place(statement) or Fraction(0)
    if statement.op == "approx":
        # Each term may have been rounded out of sight before it was added.
        hidden = place * sum(part.op not in ("num", "decimal") for part in summands(left))
        carried = apply("max", carried, add(mul(num(_slack_of(statement)), apply("abs", left)), num(hidden / 2)))
    lookups = sum(node.op in ("erf", "P") for node in statement.walk())
    from_tables = mul(num(_SLACK_OF_A_TABLE * lookups), add(1, _size(statement)))
    # A whole number is rounded, where a decimal may also be cut off.
    last_digit = place * (Fraction(1, 2) if right.op == "num" and statement.op == "eq" else Fraction(3, 2))
    return apply(
        "le" if statement.free else "lt",
        _distance(statement),
        add(_within(last_digit, statement), carried, from_tables),
    )


def _to_significant_figures(statement: Term) -> Term | None:
    """As in 123 * 456 = 56000."""
    value = statement.args[1].data
    figures = Decimal(int(value)).normalize().as_tuple()
    if value.denominator > 1 or len(figures.digits) < 2 or int(figures.exponent) < 2:
        return None
    return apply("le", _distance(statement), num(Fraction(10 ** int(figures.exponent), 2)))


def _moved_by(decimal: Term, statement: Term) -> Term:
    """How far the sides move apart when the decimal changes in its last digit."""
    gap = Term("add", (statement.args[0], Term("neg", statement.args[1:])))
    value, place = Fraction(decimal.data), _last_place(decimal) or 0
    # Towards zero, since 0.99 may be a probability.
    moved = apply("abs", sub(substitute(gap, {decimal: num(value - place)}, tidy=False), gap))
    # Nobody raises two digits to a high power, unless they are exact.
    is_short = value < 100 * place
    return apply("min", moved, mul(num(place / value), _size(statement))) if is_short else moved


def _size(statement: Term) -> Term:
    return add(*(apply("abs", part) for part in summands(statement.args[0])))
