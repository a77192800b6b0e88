"""Letters with their accents, primes and subscripts, and whether a bracket after one is an argument."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from derive.notation import (
    combinations,
    derivatives,
    functions,
    powers,
    probability,
    ranges,
    sigmas,
    subscripts,
    variances,
)
from derive.notation.forms import DOTS, node
from derive.notation.symbols import RELATION_SIGNS, VARIABLES, words
from derive.notation.tokens import Token
from derive.notation.vocabulary import Guess
from derive.terms import Term
from derive.terms.build import PI, num, sym
from derive.terms.substitution import substitute

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

USUAL_FUNCTIONS = words(r"f g h F G H \phi \varphi \psi \Phi \Psi \ell")
_DENSITIES = ("p", "q")
ITERATE = "^{()}"
"""Ends the name of a sequence whose index is written above it, as in x^{(k)}."""
RANKED = "_{()}"
"""Ends the name of a sequence of order statistics, as in X_{(k)}."""

_LAW = re.compile(r"[pPfFM]_\{[U-Z]")
_ORDERS = {"O": "O", r"\mathcal{O}": "O", "o": "o", r"\Theta": "Theta", r"\Omega": "Omega"}


def single(reader: Reader) -> Term:
    """A letter alone, as the argument of `^` or `\\frac`."""
    token = reader.token
    name = stem(reader)
    reader.uses[token.start] = (name, "bare")
    return _letter(reader, name)


def _letter(reader: Reader, name: str) -> Term:
    if name in reader.vocabulary.letters or name in reader.context.bound:
        return sym(name)
    return {"e": Term("e"), r"\pi": PI}.get(name) or sym(name)


def stem(reader: Reader) -> str:
    """A letter with its accents."""
    token = reader.advance()
    if token.kind == "letter":
        return token.value
    if token.kind != "accent":
        raise reader.error("expected a letter", token)
    start = reader.index
    braced = reader.accept("{")
    with reader.within():
        name = stem(reader)
    if braced and (reader.at("_") or (token.value == "hat" and _at_variance_symbol(reader, name))):
        # \bar{X_n} is \bar{X}_n, and \hat{\sigma^2} is \hat{\sigma}^2: move the closing brace forward.
        reader.tokens.insert(reader.index, reader.tokens.pop(reader.group_end(start)))
    if braced and not reader.accept("}"):
        raise reader.error("an accent is read only on one letter", token)
    return rf"\{token.value}{{{name}}}"


def _at_variance_symbol(reader: Reader, name: str) -> bool:
    return name == r"\sigma" and reader.at("^") and reader.at_marker("2")


def bound_letter(reader: Reader) -> Term:
    name = stem(reader)
    while reader.accept("'"):
        name += "'"
    return sym(name)


def read(reader: Reader, *, may_call: bool = True, prefix: str = "") -> Term:
    first = reader.token
    if may_call and not prefix and (special := _special(reader)):
        return special
    name, primes, indices, power = prefix + stem(reader), 0, None, None
    if reader.plain and reader.token.value.isdigit() and reader.token.start == first.end:
        indices = _glued_index(reader)
    while primes < 6:
        if reader.accept("'") or (reader.at("^") and reader.marker("'")):
            primes += 1
        elif reader.at("^") and not name.endswith("*") and reader.marker("*"):
            name += "^*"
        elif reader.at("_") and indices is None and not reader.at_marker("+", "-"):
            name += RANKED * subscripts.at_rank(reader)
            label = subscripts.label(reader, name)
            name, indices = (f"{name}_{{{label}}}", ()) if label else (name, subscripts.indices(reader))
        elif indices is None and _at_array_index(reader, name, first):
            indices = (functions.one_argument(reader),)
        elif reader.at("^") and _at_iterate(reader) and not indices:
            if name in USUAL_FUNCTIONS or name in reader.vocabulary.functions:
                primes += _derivative_order(reader)
            else:
                reader.advance()
                name, indices = name + ITERATE, (reader.argument(),)
        elif reader.at("^") and power is None and may_call and _power_is_inside(reader, name):
            power = powers.exponent(reader, reader.advance())
        else:
            break
    if may_call and _is_call(reader, name, first, bool(primes), bool(indices)):
        term = _call(reader, name, indices or (), primes, first)
        if power is not None and power.op != "num":
            raise reader.error("this may be an inverse, an iterate or a power of the function", first)
    else:
        name += "'" * primes
        if not reader.at("("):
            reader.uses[first.start] = (name + "_" * bool(indices), "bare")
        term = Term("at", indices, name) if indices else _letter(reader, name)
        if (
            name == r"\delta"
            and len(term.args) == 2
            and reader.guess("delta", first, True, "this was read as Kronecker's delta")
        ):
            term = node("indicator", node("eq", *term.args))
    return term if power is None else node("pow", term, power)


def _glued_index(reader: Reader) -> tuple[Term, ...]:
    digits = reader.advance()
    if reader.at("^") and reader.peek().kind != "number":
        raise reader.error("ambiguous: write x_2 for a subscript or x*2 for a product", digits)
    return (num(int(digits.value)),)


def _special(reader: Reader) -> Term | None:
    """Letters that are operators unless the context says otherwise."""
    name = reader.token.value
    if name in reader.context.bound:
        return None
    if name in sigmas.OPERATORS and sigmas.at_operator(reader):
        return ranges.read(reader, sigmas.OPERATORS[name])
    if variances.at_variance(reader):
        return probability.read(reader, "Var")
    if value := _dependent_at_a_point(reader) or combinations.read(reader):
        return value
    if name in reader.vocabulary.letters or name in reader.vocabulary.functions:
        return None
    bracket = reader.at("(", offset=1)
    if _at_order(reader):
        reader.advance()
        return node("order", functions.one_argument(reader), data=_ORDERS[name])
    if name == r"\Gamma" and reader.at("[", "{", offset=1):
        bracket = reader.at("[", offset=1) or reader.at("(", offset=2)
    if bracket and (name == r"\Gamma" or reader.written(reader.token) == "gamma"):
        return functions.read(reader, "gamma")
    if (
        reader.plain
        and reader.written(reader.token) in ("Σ", "Π")
        and (reader.starts_factor(1) or reader.at("_", offset=1))
    ):
        return ranges.read(reader, sigmas.OPERATORS[name])
    operator = probability.operator_of_letter(reader)
    return probability.read(reader, operator) if operator else None


def _at_order(reader: Reader) -> bool:
    """O[i] is an entry of an array, and Θ(n, k) a function."""
    kind = _ORDERS.get(reader.token.value)
    is_squared = kind == "O" and reader.at("[", "\\{", "{", offset=1) and reader.past_group(1) > 4
    if not (is_squared or (kind and reader.at("(", offset=1))):
        return False
    return not any(token.value == "," for token in reader.level(reader.index + 2))


def _dependent_at_a_point(reader: Reader) -> Term | None:
    """After u = x^2, u(3) is a value, and u(x + 1) a product."""
    name = reader.token.value
    found = next((each for each in reader.vocabulary.dependents if each.letter.data == name), None)
    if found is None or not reader.at("(", offset=1) or reader.peek().gap:
        return None
    inside = [token.value for token in reader.tokens[reader.index + 2 : reader.group_end(reader.index + 1)]]
    is_sum = any(token.value in "+-" for token in list(reader.level(reader.index + 2))[1:])
    is_point = inside == [found.variable.data] or not (is_sum or VARIABLES.intersection(inside))
    message = f"{name} before a bracket may be its value there, or a factor"
    if "," in inside or not reader.guess_about("value" if is_point else "factor", name, is_point, message):
        return None
    reader.advance()
    return substitute(found.value, {found.variable: functions.one_argument(reader)}, tidy=False)


def _at_array_index(reader: Reader, name: str, first: Token) -> bool:
    is_short = reader.at("[") and reader.at("]", offset=2) and not reader.at("_", offset=3) and len(name) == 1
    if not is_short or reader.token.gap or name in (*USUAL_FUNCTIONS, *reader.vocabulary.functions):
        return False
    return reader.guess("index", first, True, f"the letter in square brackets was read as a subscript of {name}")


def _at_iterate(reader: Reader) -> bool:
    if not (reader.at("{", offset=1) and reader.at("(", offset=2) and reader.peek(-1).value != "e"):
        return False
    end = reader.group_end(reader.index + 2)
    if reader.tokens[end + 1].value != "}":
        return False
    inside = reader.tokens[reader.index + 3 : end]
    if len(inside) == 1:
        return True
    is_shift = len(inside) == 3 and inside[1].value in "+-" and inside[2].value == "1"
    message = "x^{(k+1)} may be a power or a member of a sequence"
    return is_shift and reader.guess("iterate", reader.peek(-1), inside[0].value in "kt", message)


def _derivative_order(reader: Reader) -> int:
    sign = reader.advance()
    order = reader.argument()
    if order.op != "num" or not 1 <= order.data <= 6:
        raise reader.error("a derivative is read only up to a fixed order of 6", sign)
    return int(order.data)


def _power_is_inside(reader: Reader, name: str) -> bool:
    """Whether the power comes before the subscript or argument, as in x^2_i and f^2(x)."""
    after = reader.past_group(1)
    is_function = name in reader.vocabulary.functions or (
        name in USUAL_FUNCTIONS and name not in reader.vocabulary.letters
    )
    return reader.at("_", offset=after) or (is_function and reader.at("(", offset=after))


def _is_call(reader: Reader, name: str, first: Token, primed: bool, indexed: bool) -> bool:
    vocabulary, key = reader.vocabulary, name + "_" * indexed
    is_word = name.startswith(("\\mathrm", "\\nabla"))
    if not (reader.at("(") or (reader.at("[") and (is_word or name in vocabulary.functions))):
        return False
    if key in vocabulary.functions or name in vocabulary.functions:
        return True
    inside = list(reader.level(reader.index + 1))
    if any(token.value in (",", ";") for token in inside) or is_word:
        reader.uses[first.start] = (key, "called")
        return True
    holds_itself = (
        (not indexed or [token.value for token in inside[:2]] == ["1", "-"])
        and not primed
        and any(
            token.value == name
            for token in reader.tokens[reader.index : reader.group_end(reader.index)]
            if token.kind == "letter"
        )
    )
    if holds_itself and not any(token.value == "(" for token in inside):
        return False
    is_bound = name in reader.context.bound and name not in USUAL_FUNCTIONS
    if key in vocabulary.letters or is_bound or (key in ("e", r"\pi") and len(inside) != 1):
        return False
    if key == "e" or (reader.token.gap and not reader.plain and name not in USUAL_FUNCTIONS):
        return False
    is_sum = any(token.value in ("+", "-", "dots") for token in inside)
    is_raised = reader.at("^", "!", offset=reader.past_group())
    is_simple = len(inside) == 1 or (len(inside) == 3 and inside[1].value == "_")
    is_simple |= len(inside) == 2 and inside[0].value == "-" and bool(_LAW.match(name))
    is_call = name in USUAL_FUNCTIONS or is_simple or (not is_sum and (primed or not is_raised))
    if is_call and (is_simple or name in USUAL_FUNCTIONS):
        reader.uses[first.start] = (key, "called" if is_simple or primed else "perhaps called")
    if name in _DENSITIES and len(inside) == 1 and inside[0].kind == "letter":
        reader.uses[first.start] = (key, "density")
    reading = "a function" if is_call else "a factor"
    guess = Guess("call" if is_call else "product", key, f"{name} before a bracket was read as {reading}", first.start)
    reader.guesses[guess] = None
    return is_call


def _call(reader: Reader, name: str, indices: tuple[Term, ...], primes: int, first: Token) -> Term:
    if any(token.value in (*RELATION_SIGNS, "mid") for token in reader.level(reader.index + 1)):
        raise reader.error(f"{name} is applied to a statement; write \\mathbb{{P}} for a probability", first)
    arguments = reader.arguments()
    if name.endswith(RANKED):
        raise reader.error("a function with a subscript in brackets is not read", first)
    if DOTS in arguments or len(indices) > 1:
        raise reader.error("a function of a varying number of arguments or subscripts is not read", first)
    head = name + "_" * bool(indices)
    if not primes:
        return Term("call", (*indices, *arguments), head)
    if len(arguments) > 1:
        raise reader.error("a prime is read only on a function of one argument", first)
    return derivatives.derivative_of(lambda letter: Term("call", (*indices, letter), head), arguments[0], primes)
