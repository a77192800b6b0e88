"""Passes over the tokens for things that authors type by their looks, not as TeX means them to be typed."""

from dataclasses import replace
from itertools import pairwise

from derive.notation.errors import ReadError
from derive.notation.symbols import CLOSERS, RELATION_SIGNS
from derive.notation.tokens import Token

_ENDS = ("", "+", "-", "*", ",", ".", *RELATION_SIGNS)
_LONGEST_STACK = 24
_SPLIT_NAMES = {"Var": ("Var", "V", r"\mathbf{V}"), "Cov": ("C", r"\mathbb{C}", r"\mathbf{C}"), "Pr": ("P",)}


def as_they_look(tokens: list[Token], text: str, *, plain: bool) -> list[Token]:
    tokens = _join_primes(_join_names(_stops_as_products(_join_dots(tokens), text), text))
    tokens = _sized_bars_as_conditions(_lone_brackets_as_bars(_stack_scripts(_drop_empty_degrees(tokens))))
    return tokens if plain else _brace_negative_exponents(tokens, text)


def _join_dots(tokens: list[Token]) -> list[Token]:
    """Three \\cdot or three stops in a row are an ellipsis, and so is any longer row of dots."""
    kept: list[Token] = []
    for token in tokens:
        last = [each.value for each in kept[-2:]]
        if token.value in ("*", ".") and last == [token.value] * 2:
            kept[-2:] = [replace(kept[-2], value="dots", end=token.end)]
        elif token.value in ("dots", ".") and last[-1:] == ["dots"]:
            kept[-1] = replace(kept[-1], end=token.end)
        else:
            kept.append(token)
    return kept


def _stops_as_products(tokens: list[Token], text: str) -> list[Token]:
    """A stop with no space around it multiplies, in (0.2).(0.3) and \\frac12.\\frac13."""
    for index in range(1, len(tokens) - 1):
        before, stop, after = tokens[index - 1 : index + 2]
        if stop.value == "." and before.end == stop.start and not text[stop.end : stop.end + 1].isspace():
            ends_value = before.kind == "number" or before.value in CLOSERS
            starts_value = after.value == "(" or (after.kind == "operator" and text[after.start] == "\\")
            if ends_value and (starts_value or after.value == "e"):
                tokens[index] = replace(stop, value="*")
    return tokens


def _join_names(tokens: list[Token], text: str) -> list[Token]:
    """In \\mathbb{V}ar(X) the font covers only the first letter of the name."""
    for index in reversed(range(len(tokens) - 2)):
        head = tokens[index]
        for name, heads in _SPLIT_NAMES.items() if text[head.start : head.start + 1] == "\\" else ():
            length = 1 if tokens[index + 1].value == rf"\mathrm{{{name[1:]}}}" else len(name) - 1
            rest = tokens[index + 1 : index + length + 2]
            spelled = "".join(token.value for token in rest[:-1]).removeprefix(r"\mathrm{").removesuffix("}")
            if head.value in heads and spelled == name[1:] and rest[-1].value in ("(", "[", "\\{", "{", "_"):
                operator = replace(head, kind="operator", value=name.replace("Pr", "P"), end=rest[-2].end)
                tokens[index : index + length + 1] = [operator]
                break
    return tokens


def _join_primes(tokens: list[Token]) -> list[Token]:
    """f^{\\prime\\prime} is f''."""
    for index in reversed(range(len(tokens) - 4)):
        for count in (2, 3, 4):
            if [token.value for token in tokens[index : index + count + 3]] == ["^", "{", *"'" * count, "}"]:
                tokens[index : index + count + 3] = tokens[index + 2 : index + count + 2]
    return tokens


def _drop_empty_degrees(tokens: list[Token]) -> list[Token]:
    """Editors fill in \\sqrt[]{}, and the degree stays empty."""
    for index in reversed(range(len(tokens) - 3)):
        if [token.value for token in tokens[index : index + 3]] == ["sqrt", "[", "]"]:
            del tokens[index + 1 : index + 3]
    return tokens


def _stack_scripts(tokens: list[Token]) -> list[Token]:
    """(^n_k) is a binomial coefficient."""
    for index in reversed(range(len(tokens) - 6)):
        if tokens[index].value != "(" or tokens[index + 1].value != "^":
            continue
        values = [token.value for token in tokens[index : index + _LONGEST_STACK]]
        if "_" in values and ")" in values and values.index("_") + 1 < (end := values.index(")")):
            middle, opener = values.index("_"), tokens[index]
            if "(" in values[1:end] or values[:end].count("_") > 1:
                continue
            stacked = [replace(opener, kind="operator", value="binom")]
            for first, last in ((2, middle), (middle + 1, end)):
                stacked += [
                    replace(opener, value="{"),
                    *tokens[index + first : index + last],
                    replace(opener, value="}"),
                ]
            tokens[index + 1 : index + end] = stacked
    return tokens


def _brace_negative_exponents(tokens: list[Token], text: str) -> list[Token]:
    """In e^-x and 10^-3 TeX raises only the sign, but no such base has a negative part."""
    for index in reversed(range(len(tokens) - 4)):
        base, hat, minus, power, after = tokens[index : index + 5]
        is_constant = base.value == "e" or (base.kind == "number" and tokens[index - 1].value != "_")
        if not is_constant or (hat.value, minus.value) != ("^", "-") or power.value in (*CLOSERS, *_ENDS):
            continue
        if power.kind not in ("letter", "number") or after.value not in (*CLOSERS, *_ENDS):
            raise ReadError("only the minus sign is raised here; put braces around the exponent", hat.start, text)
        tokens[index + 2 : index + 4] = [
            replace(minus, value="{"),
            minus,
            power,
            replace(power, kind="sign", value="}"),
        ]
    return tokens


def _lone_brackets_as_bars(tokens: list[Token]) -> list[Token]:
    """F(x)]_a^b, in a formula where no square bracket opens."""
    values = {token.value for token in tokens}
    for index, (token, after) in enumerate(pairwise(tokens)):
        if token.value == "]" and after.value in ("_", "^") and "[" not in values:
            tokens[index] = replace(token, value="rvert" if "blank" in values else "|")
    return tokens


def _sized_bars_as_conditions(tokens: list[Token]) -> list[Token]:
    """P(\\left. A \\right| B) sizes the bar of a condition. With a script, the same bar evaluates."""
    dropped, opened = set(), []
    for index, (token, after) in enumerate(pairwise(tokens)):
        if token.value in ("blank", "lvert"):
            opened.append(index)
        elif token.value == "rvert" and opened and tokens[start := opened.pop()].value == "blank":
            is_a_condition = tokens[start - 1].value in ("(", "[") and after.value not in ("_", "^")
            if is_a_condition:
                tokens[index] = replace(token, value="mid")
                dropped.add(start)
    return [token for index, token in enumerate(tokens) if index not in dropped]
