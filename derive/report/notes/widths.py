"""How wide a formula will be, and where to break one that is too wide. Widths are estimates, in ems."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(r"\\(?:left|right)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\.|\S", re.DOTALL)
_RELATIONS = frozenset({"=", "<", ">", r"\le", r"\ge", r"\leq", r"\geq", r"\ne", r"\lesssim", r"\in", r"\sim", r"\to"})
_SIGNS = frozenset({"+", "-", r"\pm", r"\cup", r"\cap", r"\land", r"\lor", r"\times"})
_STACKED = frozenset({r"\frac", r"\dfrac", r"\tfrac", r"\binom"})
_WITH_LIMITS = frozenset({r"\sum", r"\prod", r"\lim", r"\max", r"\min", r"\sup", r"\inf", r"\bigcup", r"\bigcap"})
_WORDS = re.compile(r"\\(log|exp|(arc)?(sin|cos|tan)h?|lim|max|min|sup|inf)$")
_INVISIBLE = re.compile(r"\\(math[a-z]+|text[a-z]*|operatorname|bar|(wide)?(hat|tilde)|overline|[bB]igg?[lr]?|!)$")
_SPECIAL = {r"\quad": 1.0, r"\qquad": 2.0, r"\,": 0.17, r"\;": 0.28, r"\ ": 0.33, r"\sqrt": 1.0, r"\iff": 3.0}
_SPECIAL |= {r"\implies": 2.8, r"\dots": 1.4, r"\int": 1.1, "m": 0.88, "'": 0.28, "|": 0.28, "i": 0.35, "t": 0.37}
_SPECIAL |= dict.fromkeys("()[],.:", 0.41)
_SCRIPT = 0.75


def width(formula: str) -> float:
    return _row(iter(_TOKEN.findall(formula)), spaced=True)


def _row(tokens: Iterator[str], *, spaced: bool) -> float:
    """The width up to the closing brace."""
    total, limits, script = 0.0, 0.0, 0.0
    for token in tokens:
        if token == "}":
            break
        if token in ("^", "_"):
            # Scripts stand above one another, and those of a large operator above and below it.
            wide = _SCRIPT * _atom(next(tokens, ""), tokens, spaced=False) + 0.05
            total += max(0.0, wide - max(limits, script))
            script = max(script, wide)
        else:
            own = _atom(token, tokens, spaced=spaced)
            total, limits, script = total + own, own if token in _WITH_LIMITS else 0.0, 0.0
    return total


def _atom(token: str, tokens: Iterator[str], *, spaced: bool) -> float:
    if token == "{":
        return _row(tokens, spaced=spaced)
    if token in _STACKED:
        parts = [_atom(next(tokens, ""), tokens, spaced=spaced) for _ in range(2)]
        return max(parts) + (1.5 if token == r"\binom" else 0.3)
    if token in _RELATIONS or token in _SIGNS:
        return (1.34 if token in _RELATIONS else 1.23) if spaced else 0.8
    if token in _SPECIAL:
        return _SPECIAL[token]
    if _WORDS.match(token):
        return 0.5 * len(token)
    if token in _WITH_LIMITS:
        return 1.7
    if _INVISIBLE.match(token):
        return 0.0
    return 0.8 if token.isupper() or token.startswith((r"\left", r"\right")) else 0.55


@dataclass(frozen=True)
class _Break:
    offset: int
    depth: int


def broken(formula: str, room: float) -> list[str]:
    """The formula in lines no wider than `room`, as far as its signs allow."""
    if width(formula) <= room:
        return [formula]
    lines = _lines(formula, room)
    if any(line.count(r"\left") != line.count(r"\right") for line in lines):
        return _lines(_fixed_size(formula), room)
    return lines


def _lines(formula: str, room: float) -> list[str]:
    breaks, start, lines = list(_breaks(formula)), 0, []
    while width(formula[start:]) > room and (later := [each for each in breaks if each.offset > start]):
        fitting = [each for each in later if width(formula[start : each.offset]) <= room] or later[:1]
        # An outer sign is the better place, unless it leaves most of the line empty.
        filled = [each for each in fitting if width(formula[start : each.offset]) > room / 4] or fitting
        end = min(filled, key=lambda each: (each.depth, -each.offset)).offset
        lines.append(formula[start:end].strip())
        start = end
    return [*lines, formula[start:].strip()]


def _breaks(formula: str) -> Iterator[_Break]:
    """The places before a sign that are outside all braces."""
    braces, brackets, previous = 0, 0, "("
    for found in _TOKEN.finditer(formula):
        token = found[0]
        braces += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        brackets += _opens(token) - (token in (")", "]") or token.startswith(r"\right"))
        follows_operand = not (_opens(previous) or previous in _RELATIONS or previous in ("^", "_"))
        if not braces and follows_operand and (token in _SIGNS or token in _RELATIONS):
            yield _Break(found.start(), 2 * brackets + (token in _SIGNS))
        previous = token


def _opens(token: str) -> bool:
    return token in ("(", "[") or token.startswith(r"\left")


def _fixed_size(formula: str) -> str:
    r"""\left and \right must share a line, so the outer ones get a fixed size."""
    braces = 0

    def resized(found: re.Match[str]) -> str:
        nonlocal braces
        braces += (found[0] == "{") - (found[0] == "}")
        return found[0] if braces else re.sub(r"^\\(l)eft(?![a-z])|^\\(r)ight(?![a-z])", r"\\bigg\1\2", found[0])

    return _TOKEN.sub(resized, formula)
