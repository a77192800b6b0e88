"""Passes over the tokens that settle TeX's own rules before any mathematics is read."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from derive.notation.errors import LimitError, ReadError
from derive.notation.misprints import as_they_look
from derive.notation.symbols import CLOSERS, OPENERS, RELATION_SIGNS
from derive.notation.tokens import Token

MAX_ELLIPSES = 16

_ARGUMENTS = {"^": 1, "_": 1, "sqrt": 1, "frac": 2, "binom": 2}
_BEFORE_VALUE = RELATION_SIGNS | {"+", "-", "*", "/", "(", "[", "{", ","}
_VALUES = ("letter", "accent", "number")


def tidy(tokens: list[Token], text: str, *, plain: bool) -> list[Token]:
    _check_braces(tokens, text)
    tokens = as_they_look(tokens, text, plain=plain)
    ellipses = [token for token in tokens if token.value == "dots"]
    if len(ellipses) > MAX_ELLIPSES:
        raise LimitError(f"the formula has more than {MAX_ELLIPSES} ellipses", ellipses[MAX_ELLIPSES].start, text)
    tokens = _pair_mids(_join_mids(_drop_alignment(_settle_quads(_drop_empty_scripts(tokens)))))
    arguments = _settle_arguments(tokens, text, plain)
    return _restore_commas(_unwrap_names(_spell_combinations(_enlarge_set_signs(tokens)), arguments))


def group_end(tokens: Sequence[Token], start: int) -> int:
    """The index of the bracket that closes the one at `start`; `start` itself for any other token."""
    depth = 0
    for index in range(start, len(tokens)):
        value = tokens[index].value
        depth += (value in OPENERS) - (value in CLOSERS)
        if depth <= 0:
            return index
    return len(tokens) - 1


def _check_braces(tokens: list[Token], text: str) -> None:
    opened = []
    for token in tokens:
        if token.value == "{":
            opened.append(token)
        elif token.value == "}":
            if not opened:
                raise ReadError("unbalanced braces: this } closes nothing", token.start, text)
            opened.pop()
    if opened:
        raise ReadError("unbalanced braces: this { is never closed", opened[-1].start, text)


def _drop_empty_scripts(tokens: list[Token]) -> list[Token]:
    for index in reversed(range(len(tokens) - 3)):
        if "".join(token.value for token in tokens[index : index + 3]) in ("^{}", "_{}"):
            del tokens[index : index + 3]
    return tokens


def _settle_quads(tokens: list[Token]) -> list[Token]:
    """A \\quad between two values separates them, as in `a = b \\quad (2)`; it is never a product."""
    kept: list[Token] = []
    for token, after in pairwise(tokens):
        if (token.kind, token.value) != ("sign", "quad"):
            kept.append(token)
        elif kept and (kept[-1].kind in _VALUES or kept[-1].value in CLOSERS):
            starts_value = after.kind in (*_VALUES, "operator") or after.value in OPENERS
            kept += [replace(token, value=";")] if starts_value and after.value != "d" else []
    return [*kept, tokens[-1]]


def _drop_alignment(tokens: list[Token]) -> list[Token]:
    """A line pasted from an align environment keeps the & and \\\\ beside its relations."""
    if any(token.value == "rows" for token in tokens):
        return tokens
    kept: list[Token] = []
    for token in reversed(tokens):
        if token.value not in ("&", "row") or not (kept[-1].kind == "end" or kept[-1].value in RELATION_SIGNS):
            kept.append(token)
    return kept[::-1]


def _awaits_value(before: list[Token]) -> bool:
    """A sign that is itself a subscript or an exponent, as in (x)_+, ends a value."""
    is_script = len(before) == 2 and before[0].value in ("_", "^") and before[1].value in ("+", "-", "*")
    return not before or (before[-1].value in _BEFORE_VALUE and not is_script)


def _join_mids(tokens: list[Token]) -> list[Token]:
    """\\mid\\mid is a double bar, if it comes in pairs."""
    doubled = [at for at, pair in enumerate(pairwise(tokens)) if pair[0].value == pair[1].value == "mid"]
    if len(doubled) % 2 == 0 and all(later - at > 2 for at, later in pairwise(doubled)):
        for at in reversed(doubled):
            tokens[at : at + 2] = [replace(tokens[at], value="‖", end=tokens[at + 1].end)]
    return tokens


def _pair_mids(tokens: list[Token]) -> list[Token]:
    """A \\mid opens a modulus if nothing stands before it, or nothing after the next one, which closes it."""
    closer = -1
    for index, token in enumerate(tokens):
        if token.value != "mid":
            continue
        if index == closer:
            tokens[index] = replace(token, value="rvert")
        elif partner := _next_mid(tokens, index):
            before, after = tokens[max(index - 2, 0) : index], tokens[partner + 1]
            is_last = after.kind == "end" or (after.kind == "sign" and after.value not in (*OPENERS, "_", "|"))
            if _awaits_value(before) or is_last or (before[-1].kind == "operator" and after.value != "_"):
                tokens[index], closer = replace(token, value="lvert"), partner
    return tokens


def _next_mid(tokens: list[Token], index: int) -> int | None:
    """The next \\mid inside the same brackets, if one value lies between."""
    index += 1
    while index < len(tokens) and tokens[index].value not in (*CLOSERS, *RELATION_SIGNS, ",", "and"):
        if tokens[index].value == "mid":
            return None if _awaits_value(tokens[index - 2 : index]) or tokens[index - 1].value == "mid" else index
        index = group_end(tokens, index) + 1
    return None


def _settle_arguments(tokens: list[Token], text: str, plain: bool) -> set[Token]:
    """Find the first token of each argument of a command. In `x^23` and `\\frac12` an argument is one digit."""
    arguments = set()
    for index, token in enumerate(tokens):
        takes_one_digit = not plain and text[token.start : token.end] not in ("**", "√", "sqrt")
        place = index + 1
        if token.value == "sqrt" and tokens[place].value == "[":
            place = min(group_end(tokens, place) + 1, len(tokens) - 1)
        for _ in range(_ARGUMENTS.get(token.value, token.kind in ("accent", "operator") and token.value != "partial")):
            digits = tokens[place]
            if takes_one_digit and token.value in _ARGUMENTS and digits.kind == "number" and len(digits.value) > 1:
                if not digits.value[:2].isdigit():
                    raise ReadError("put braces around this number", digits.start, text)
                rest = Token("number", digits.value[1:], digits.start + 1, digits.end)
                tokens[place : place + 1] = [replace(digits, value=digits.value[0], end=rest.start), rest]
            arguments.add(tokens[place])
            place = min(group_end(tokens, place) + 1, len(tokens) - 1)
    return arguments


def _enlarge_set_signs(tokens: list[Token]) -> list[Token]:
    """A \\cup with a range under it is a \\bigcup."""
    for index, (token, following) in enumerate(pairwise(tokens)):
        if token.value in ("cup", "cap") and following.value in ("_", "^"):
            tokens[index] = replace(token, kind="operator", value="union" if token.value == "cup" else "intersection")
    return tokens


def _spell_combinations(tokens: list[Token]) -> list[Token]:
    """Turn {}^nC_k, {_n}C_k and a leading ^nC_k into \\binom{n}{k}, and likewise the permutations {}^nP_k.

    Once one script has nothing else to belong to, the others are taken so too, as in ^5C_2 ^3C_1.
    """
    found, is_clear = [], False
    for script in (at for at, token in enumerate(tokens) if token.kind == "sign" and token.value in ("^", "_")):
        before = [token.value for token in tokens[max(script - 2, 0) : script]]
        letter = end = group_end(tokens, script + 1) + 1
        start = script - 2 if before == ["{", "}"] else script
        if before[-1:] == ["{"] and [token.value for token in tokens[end : end + 1]] == ["}"]:
            start, letter = script - 1, end + 1
        spelled = [token.value for token in tokens[letter : letter + 3]]
        # An actuary's {}_nP_x is a premium.
        if spelled[:2] in (["C", "_"], ["P", "_"]) and spelled != ["P", "_", "x"] and before[-1:] not in (["C"], ["P"]):
            found.append((start, script, end, letter))
            is_clear |= start < script or _awaits_value(tokens[max(script - 2, 0) : script])
    are_apart = all(one[3] + 2 < other[0] for one, other in pairwise(found))
    for start, script, end, letter in reversed(found) if is_clear and are_apart else ():
        name = "binom" if tokens[letter].value == "C" else "permutations"
        tokens[start : letter + 2] = [replace(tokens[start], kind="operator", value=name), *tokens[script + 1 : end]]
    return tokens


def _unwrap_names(tokens: list[Token], arguments: set[Token]) -> list[Token]:
    """Drop the braces of `{c}_1`, `{\\rm d}x`, `{\\rm Var}(X)` and `{}`, which leave a name open to what follows."""
    dropped = set()
    for index, token in enumerate(tokens):
        if token.value != "{" or token in arguments or tokens[index - 1].value == "in":
            continue
        ahead = tokens[index + 1 : index + 7]
        end = group_end(tokens[index : index + 7], 0)
        kinds = [part.kind for part in ahead[: end - 1] if part.value not in ("{", "}")]
        is_name = kinds in (["letter"], ["operator"], ["accent", "letter"]) or (
            end == 1 and not _is_prescript(tokens, index + 2)
        )
        is_relation = end == 2 and ahead[0].value in ("eq", "le", "ge", "lt", "gt", "+", "-", "*", ",", "'")
        if tokens[index + end].value == "}" and (is_name or is_relation):
            dropped |= {index, index + end}
            if token.gap:
                tokens[index + 1] = replace(tokens[index + 1], gap=True)
    return [token for index, token in enumerate(tokens) if index not in dropped]


def _is_prescript(tokens: list[Token], script: int) -> bool:
    """Whether a script after {} belongs to the letter that follows it, as in {}^nP_k."""
    if tokens[script].value not in ("^", "_"):
        return False
    return any(token.kind == "letter" for token in tokens[group_end(tokens, script + 1) + 1 :][:1])


def _restore_commas(tokens: list[Token]) -> list[Token]:
    """Authors often leave out one comma of x_1, \\dots, x_n."""
    for index in reversed(range(1, len(tokens) - 2)):
        before, dots, after, following = tokens[index - 1 : index + 3]
        if dots.value != "dots":
            continue
        if before.value == "," and after.kind in _VALUES:
            tokens.insert(index + 1, replace(before, start=dots.end, end=dots.end))
        elif after.value == "," and following.kind in _VALUES and (before.kind != "sign" or before.value == "}"):
            tokens.insert(index, replace(after, start=dots.start, end=dots.start))
    return tokens
