"""The rows and cells of a display, and which part of a row is only a remark."""

import re

from derive.document.signs import Token

_OPERATOR = r"(?:[-+*/·×]|\\(?:cdot|times|pm|mp|div)(?![a-z]))"
_STARTS_WITH_OPERATOR = re.compile(rf"\s*{_OPERATOR}")
ENDS_WITH_OPERATOR = re.compile(rf"(?<!\^){_OPERATOR}\s*$")
_NO_MEMBER = re.compile(r"\s*(?:\\vdots|[\u0400-\u04ff\u3400-\u9fff]{2})")
_ASIDE = re.compile(r"\W*(?:where|with)\W*")


def split_at(tokens: list[Token], kind: str) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == kind:
            groups.append([])
        elif token.kind != "term" or token.text.string.strip(" \n.") or "..." in token.text.string:
            groups[-1].append(token)
    return groups


def solid_tokens(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind not in ("gap", "note")]


def opens_with(tokens: list[Token], *kinds: str) -> bool:
    return any(token.kind in kinds for token in solid_tokens(tokens)[:1])


def has_sign(tokens: list[Token]) -> bool:
    return any(token.kind == "sign" for token in tokens)


def continues(tokens: list[Token]) -> bool:
    return opens_with(tokens, "term") and bool(_STARTS_WITH_OPERATOR.match(solid_tokens(tokens)[0].text.string))


def main_and_remark(cells: list[list[Token]]) -> tuple[list[Token], list[Token]]:
    main: list[Token] = []
    for index, cell in enumerate(cells):
        solid = solid_tokens(main)
        unfinished = not solid or solid[-1].kind != "term" or ENDS_WITH_OPERATOR.search(solid[-1].text.string)
        if cell and not (unfinished or index == 1 or opens_with(cell, "sign", "arrow") or continues(cell)):
            return main, [token for rest in cells[index:] for token in rest]
        main += cell
    return main, []


def without_aside(cells: list[list[Token]]) -> list[list[Token]]:
    """For a row whose chain goes on below: in `&= b \\quad c = 1` the second equation is a cell of its own."""
    if len(cells) != 2 or not opens_with(cells[1], "sign"):
        return cells
    for at, token in enumerate(cells[1]):
        before, after = cells[1][:at], cells[1][at + 1 :]
        is_break = token.kind in ("gap", "comma") or (token.kind == "words" and _ASIDE.fullmatch(token.text.string))
        is_finished = before and before[-1].kind == "term" and not ENDS_WITH_OPERATOR.search(before[-1].text.string)
        if is_break and is_finished and has_sign(after) and not continues(after):
            is_equation = opens_with(after, "term") or _opens_an_aside(after)
            return [cells[0], before, [token, *after] if token.kind == "words" else after] if is_equation else cells
    return cells


def _opens_an_aside(tokens: list[Token]) -> bool:
    return opens_with(tokens, "words") and bool(_ASIDE.fullmatch(solid_tokens(tokens)[0].text.string))


def is_an_aside(row: list[Token]) -> bool:
    """A row with no sign that holds words in a script which needs no \\text, or that opens with vertical dots."""
    return not has_sign(row) and not continues(row) and any(_NO_MEMBER.match(token.text.string) for token in row[:1])


def is_a_range(rest: list[Token]) -> bool:
    """After a wide space, x > 0 and 0 < x < 1 say where a formula holds."""
    first, *others = solid_tokens(rest)
    is_bound = any(token.meaning in ("lt", "le", "gt", "ge") for token in others[:1])
    return is_bound and bool(re.fullmatch(r"\s*(?:\\?[A-Za-z]+|0)\s*", first.text.string))
