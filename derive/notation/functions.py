"""Named functions, fractions and roots, and how far an argument without brackets reaches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import (
    bars,
    calculus,
    cases,
    combinations,
    derivatives,
    differentials,
    names,
    powers,
    ranges,
)
from derive.notation.forms import DOTS, joined, node
from derive.notation.symbols import FUNCTION_WORDS
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import ONE, num

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_INVERTIBLE = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_BASES = {"lg": num(2), "log2": num(2), "log10": num(10)}
_PAIRS = {"binomial": "binomial", "inner": "inner", "root": "root", "pow": "pow"}


def read(reader: Reader, name: str) -> Term:
    first = reader.token
    if name == "frac" and (derivative := derivatives.fraction_derivative(reader)):
        return derivative
    reader.advance()
    match name:
        case "frac":
            return node("div", calculus.numerator(reader), reader.argument())
        case "binom":
            return combinations.coefficient(reader, reader.argument(), braced=reader.at("{"))
        case "permutations":
            return combinations.permutations(reader.argument(), reader.argument())
        case "sqrt" | "cbrt":
            return _root(reader, first)
        case "rows":
            return cases.in_rows(reader)
        case "cases":
            return cases.listed(reader)
        case "nabla":
            return names.read(reader, prefix="\\nabla ")
        case "norm":
            return node("norm", one_argument(reader))
        case _ if name in _PAIRS:
            arguments = reader.arguments()
            if len(arguments) != 2 or DOTS in arguments:
                raise reader.error(f"{name} takes two arguments", first)
            return node(name, *arguments)
        case _ if name in FUNCTION_WORDS.values() or name == "gamma":
            return _function(reader, name, first)
    raise reader.error(f"cannot read '{reader.written(first)}' as a number", first)


def one_argument(reader: Reader) -> Term:
    opener = reader.token
    arguments = reader.arguments()
    if len(arguments) != 1:
        raise reader.error("expected one argument", opener)
    return reader.value(arguments[0])


def _root(reader: Reader, first: Token) -> Term:
    degree = num(3) if first.value == "cbrt" else None
    if reader.written(first).startswith("\\"):
        degree = one_argument(reader) if reader.at("[") and not degree else degree
        if reader.at("(") and not reader.vocabulary.lenient:
            raise reader.error("\\sqrt takes its argument in braces")
        radicand = one_argument(reader) if reader.at("(") else reader.argument()
    elif reader.at("(", "{", "["):
        radicand = one_argument(reader)
    else:
        radicand = reader.value(reader.factor())
        if reader.token.kind == "letter" and not reader.token.gap and reader.starts_factor():
            message = "the root may cover one factor or all of them; add brackets"
            if reader.guess("argument", first, False, message, doubtful=True):
                radicand = node("mul", radicand, reader.factor())
    return node("root", radicand, degree) if degree else node("sqrt", radicand)


def _function(reader: Reader, name: str, first: Token) -> Term:
    base, power = _BASES.get(name), None
    while reader.at("_", "^"):
        sign = reader.advance()
        if sign.value == "^" and power is None:
            power = ranges.script(reader)
        elif sign.value == "_" and name == "log" and base is None:
            base = ranges.script(reader)
        else:
            raise reader.error(f"cannot read this script on {name}", sign)
    if name == "exp" and power is not None and reader.vocabulary.lenient and not reader.starts_factor():
        return node("exp", power)
    if power is node("neg", ONE):
        if name not in _INVERTIBLE:
            raise reader.error(f"ambiguous: {name}^{{-1}} may be an inverse or a reciprocal", first)
        name, power = "a" + name, None
    if name == "log" and reader.at("(") and any(token.value == "," for token in reader.level(reader.index + 1)):
        arguments = reader.arguments()
        if len(arguments) != 2 or base or DOTS in arguments:
            raise reader.error("log takes a number and at most a base", first)
        argument, base = arguments
    else:
        argument = _argument(reader, name, first)
    if name == "log":
        base = base or reader.vocabulary.log_base
    term = node("logbase", argument, base) if base else node("log" if name == "ln" else name, argument)
    return term if power is None else node("pow", term, power)


def _argument(reader: Reader, name: str, first: Token) -> Term:
    is_log = name in ("log", "ln", *_BASES)
    if name in ("abs", "floor", "ceiling") and reader.written(first) in (r"\abs", r"\floor", r"\ceil"):
        # These macros print brackets around their argument, and a star only sizes them.
        reader.accept("*")
        if reader.at("{"):
            return reader.value(reader.primary())
    if reader.at("{") and not reader.plain and reader.at("^", offset=reader.past_group()):
        message = f"the power may belong to {reader.written(first)} or to its argument in braces"
        return reader.value(reader.factor() if reader.guess("power", first, True, message) else reader.primary())
    if reader.at("{") and _ends_inside_braces(reader):
        reader.drop_braces(reader.index)
    if reader.at("{"):
        return reader.value(reader.primary())
    if not reader.at("(", "[", "\\{"):
        return _bare_argument(reader, first)
    argument = one_argument(reader)
    if is_log and reader.at("^", "!") and argument.args and argument.op != "at" and not reader.plain:
        is_square = "2" in (reader.peek().value, reader.peek(2).value if reader.at("}", offset=3) else "")
        message = "the power may belong to the logarithm or to its argument; write \\log^2 or add brackets"
        if reader.guess("power", first, not is_square, message, doubtful=is_square):
            return powers.postfix(reader, argument)
    return argument


def _ends_inside_braces(reader: Reader) -> bool:
    """Braces do not show in print, where `\\log{(a) - b}` is log(a) - b."""
    inside = list(reader.level(reader.index + 1))
    if not reader.vocabulary.lenient or reader.plain or not any(token.value in "+-" for token in inside[1:]):
        return False
    is_closed = inside[0].value in ("(", "[") and inside[1].value in "+-"
    message = "braces do not show in print, so the argument may end before the last term in them"
    return reader.guess_about("braces", "argument", is_closed, message)


def _bare_argument(reader: Reader, first: Token) -> Term:
    """In `\\sin 2x \\cos x` the argument is 2x: it runs over letters, and stops at the next function."""
    factors = [reader.value(reader.signed_factor())]
    while reader.starts_factor() and bars.bar_opens(reader, factors) and not (reader.token.gap and factors[-1].free):
        token = reader.token
        is_operator = token.kind == "operator" and token.value not in ("frac", "sqrt")
        if is_operator or differentials.at_lone_differential(reader):
            break
        is_letter = token.kind in ("letter", "accent") and not (token.value == "e" and reader.at("^", offset=1))
        is_letter = is_letter and not (token.value in names.USUAL_FUNCTIONS and reader.at("(", offset=1))
        after_number = all(not factor.free and (not factor.args or "pi" in factor.ops) for factor in factors)
        is_plain_run = is_letter and factors[-1].op in ("sym", "at", "pow", "e", "neg")
        if not ((after_number and not token.gap and is_letter and factors[-1].op != "div") or is_plain_run):
            if token.gap and not reader.plain:
                break
            message = f"the argument of {reader.written(first)} may end here or go on; add brackets"
            is_doubtful = reader.at("(") and factors[-1].op in ("sym", "at")
            if not reader.guess("argument", first, after_number, message, doubtful=is_doubtful):
                break
        factors.append(reader.value(reader.factor()))
    argument = joined("mul", factors)
    if reader.at("/") and _slash_is_inside(reader, argument, first):
        reader.advance()
        return node("div", argument, reader.value(reader.factor()))
    return argument


def _slash_is_inside(reader: Reader, argument: Term, first: Token) -> bool:
    below = reader.peek()
    if argument is ONE:
        return True
    if below.kind == "operator" or below.value in argument.free or below.value == "(" or reader.token.gap:
        return False
    message = f"the division may be inside or outside {reader.written(first)}; add brackets"
    return reader.guess("argument", first, "pi" in argument.ops or argument.op == "num", message, doubtful=True)
