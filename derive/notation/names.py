"""Letters with their accents, primes and subscripts, and whether a bracket after one is an argument."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import derivatives, functions, powers, probability, ranges
from derive.notation.forms import DOTS, node
from derive.notation.symbols import RELATION_SIGNS, words
from derive.notation.tokens import Token, word_name
from derive.notation.vocabulary import Guess
from derive.terms import Term
from derive.terms.build import PI, num, sym

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

USUAL_FUNCTIONS = words(r"f g h F G H \phi \varphi \psi \Phi \Psi \ell")
ITERATE = "^{()}"
"""Ends the name of a sequence whose index is written above it, as in x^{(k)}."""

_ORDERS = {"O": "O", r"\mathcal{O}": "O", "o": "o", r"\Theta": "Theta", r"\Omega": "Omega"}
_LABEL_CAPITALS = words("A B C E F G H P Q R S U V W X Y Z")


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
    if braced and reader.at("_"):
        # \bar{X_n} is \bar{X}_n: move the closing brace forward.
        reader.tokens.insert(reader.index, reader.tokens.pop(reader.group_end(start)))
    if braced and not reader.accept("}"):
        raise reader.error("an accent is read only on one letter", token)
    return rf"\{token.value}{{{name}}}"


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
            label = _label(reader, name)
            name, indices = (f"{name}_{{{label}}}", ()) if label else (name, _subscript(reader))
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
    if name in reader.vocabulary.letters or name in reader.vocabulary.functions or name in reader.context.bound:
        return None
    bracket = reader.at("(", offset=1)
    if name in _ORDERS and bracket:
        reader.advance()
        return node("order", functions.one_argument(reader), data=_ORDERS[name])
    if bracket and (name == r"\Gamma" or reader.written(reader.token) == "gamma"):
        return functions.read(reader, "gamma")
    if (
        reader.plain
        and reader.written(reader.token) in ("Σ", "Π")
        and (reader.starts_factor(1) or reader.at("_", offset=1))
    ):
        return ranges.read(reader, "sum" if name == r"\Sigma" else "product")
    if name in (r"\Sigma", r"\Pi") and reader.at("_", offset=1) and reader.at("eq", offset=4):
        return ranges.read(reader, "sum" if name == r"\Sigma" else "product")
    operator = probability.operator_of_letter(reader)
    return probability.read(reader, operator) if operator else None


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


def _label(reader: Reader, name: str) -> str | None:
    """A subscript that is part of the name, as in x_{\\max} and \\sigma_X."""
    end = reader.group_end(reader.index + 1)
    inside = [token for token in reader.tokens[reader.index + 1 : end + 1] if token.value not in ("{", "}")]
    values = [token.value for token in inside]
    if not inside:
        return None
    written = reader.written(inside[0], inside[-1])
    if len(inside) == 1 and inside[0].kind == "operator" and values[0] in ("max", "min", "infinity"):
        label = "\\infty" if values[0] == "infinity" else "\\" + values[0]
    elif len(inside) == 1 and (inside[0].kind == "prose" or values[0] in ("in", "or", "not")) and written.isalpha():
        label = word_name(written)
    elif values == ["*"] or (len(inside) == 1 and values[0].startswith(("\\mathrm", "\\mathcal"))):
        label = values[0]
    elif written in ("new", "old", "opt", "out", "avg", "tot", "err", "eff", "emp"):
        label = word_name(written)
    elif {*values} - {","} <= _LABEL_CAPITALS and values != [","] and not reader.context.bound.intersection(values):
        label = "".join(values).replace(",", "")
    else:
        return None
    reader.index = end + 1
    return label


def _subscript(reader: Reader) -> tuple[Term, ...]:
    reader.advance()
    if not reader.at("{", "("):
        return (reader.argument(),)
    if reader.at("(", offset=1) and reader.at("}", offset=reader.past_group(1)):
        raise reader.error("order statistics such as X_{(1)} are not read")
    opener = reader.token
    with reader.within(integrand=False):
        indices = reader.arguments()
    if DOTS in indices:
        raise reader.error("an ellipsis in a subscript is not read", opener)
    if len(indices) == 1 and indices[0].op == "mul" and not any(t.value == "*" for t in _since(reader, opener)):
        parts = indices[0].args
        if all(part.op in ("sym", "num") for part in parts) and parts[0].op == "sym":
            return parts
    return tuple(indices)


def _since(reader: Reader, first: Token) -> list[Token]:
    return [token for token in reader.tokens[: reader.index] if token.start >= first.start]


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
        not indexed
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
    is_call = name in USUAL_FUNCTIONS or is_simple or (not is_sum and (primed or not is_raised))
    if is_call and (is_simple or name in USUAL_FUNCTIONS):
        reader.uses[first.start] = (key, "called" if is_simple or primed else "perhaps called")
    reading = "a function" if is_call else "a factor"
    guess = Guess("call" if is_call else "product", key, f"{name} before a bracket was read as {reading}", first.start)
    reader.guesses[guess] = None
    return is_call


def _call(reader: Reader, name: str, indices: tuple[Term, ...], primes: int, first: Token) -> Term:
    if any(token.value in (*RELATION_SIGNS, "mid") for token in reader.level(reader.index + 1)):
        raise reader.error(f"{name} is applied to a statement; write \\mathbb{{P}} for a probability", first)
    arguments = reader.arguments()
    if DOTS in arguments or len(indices) > 1:
        raise reader.error("a function of a varying number of arguments or subscripts is not read", first)
    head = name + "_" * bool(indices)
    if not primes:
        return Term("call", (*indices, *arguments), head)
    if len(arguments) > 1:
        raise reader.error("a prime is read only on a function of one argument", first)
    return derivatives.derivative_of(lambda letter: Term("call", (*indices, letter), head), arguments[0], primes)
