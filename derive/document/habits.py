"""Habits of typing that a reader of the printed page sees through, put into the usual spelling."""

import re

from derive.document.text import Text

_OTHERWISE = r"o\.w\.?|o/w|elsewhere|(?:if )?otherwise|others?|sonst|sinon|иначе|其他|其它"
_SCRIPT = r"\s?[_^](?:\w|\{[^{}]{1,30}\})"
_SPELLINGS = {
    re.compile(
        rf"(?<=[&,]) {{0,9}}\(?(?:\\(?:text|textrm|mbox|mathrm) ?\{{ ?(?:{_OTHERWISE})\.? ?\}}|{_OTHERWISE})\)?"
        r"(?=[\s.,]{0,40}(?:\\\\|\\end))",
        re.IGNORECASE,
    ): r" \\text{otherwise}",
    re.compile(r"(?<![A-Za-z\\])I\s?(?:\\!){1,3}\s?([EPRN])"): r"\\mathbb{\1}",
    re.compile(r"(\\[dt]?frac\s?\{\s?)\\delta((?:\^2)?\s?\}\s?\{\s?)\\delta(?=\s?\\?[A-Za-z])"): (
        r"\1\\partial\2\\partial"
    ),
    re.compile(r"\\m(left|right)(?![A-Za-z])"): r"\\\1",
    re.compile(r"(?:(?<![A-Za-z\\{])Ex|\\(?:text|mathrm|operatorname)\s?\{Ex\})(?=\s?(?:\\left)?\[)"): r"\\mathbb{E}",
    re.compile(
        rf"(?<![\w^_}}])\{{(\s?(?:\\displaystyle)?\s?\\(?:sum|prod)(?:\\limits)?(?:{_SCRIPT}){{1,2}})\s?\}}"
    ): r" \1 ",
    re.compile(r"\\bigtriangledown(?![A-Za-z])"): r"\\nabla",
    re.compile(r"\\(?:cal|it|rm|bf)\s?(?=\\(?:Bbb|mathbb)\b)"): "",
    re.compile(r"(\\[bB]igg?[lr]?\s?)\\[lr]vert(?=\s?[_^])"): r"\1|",
    re.compile(r"\{\s?\\(?:bf|rm) d\s?\}\s?\{\s?([A-Za-z]|\\[a-z]+)\s?\}"): r" d\1 ",
    re.compile(r"\\(?:text|mbox|textbf|mathbf)\s?\{ ?([=<>]) ?\}"): r" \1 ",
}
_GROUPED_DIGITS = re.compile(r"(?<![\w^_.])[1-9]\d{0,2}(?:\\,\d{3})+(?![\d,])")
_DECIMAL_COMMA = re.compile(r"(?<![\w^_.,])(?<!_\{)(\d+)(?:,|\{,\})(\d+)(?![\d.]|,\s*[\d\\.])")
_SURELY_DECIMAL = re.compile(
    r"(?<![\w^_.,(\[{])(?<![a-z]=)(?<![a-z] = )0,\d\d+(?![\d.,)\]])|(?<![\d.])(?:0\{,\}\d|\d\{,\}\d\d?(?!\d))"
)
_REPEATED = re.compile(
    r"(?P<term>.{1,80}?)(?P<sign>\+|\\cdot(?!s)|\\times)(?:(?P=term)(?P=sign)){0,3}"
    r"(?:(?P=term))?(?:\\[lc]?dots[bm]?|\.\.\.)(?:(?P=sign))?(?P=term)(?:(?P=sign)(?P=term))?"
)
_COUNT = re.compile(r"([nkmrN](?: ?[-+] ?[1k])?|\d+(?= ?\\))(?: ?\\[a-z]+ ?\{[ -]?(?:times|terms|factors) ?\})?")
_LONGEST_REPEATED = 500


def respelled(text: Text) -> Text:
    """I\\!E as \\mathbb{E}, δ/δx as ∂/∂x, 10\\,000 as 10000, and 0,25 as 0.25."""
    for pattern, template in _SPELLINGS.items():
        text = _expanded(text, pattern, template)
    whole = text.sub(_GROUPED_DIGITS, lambda match: Text.at(match[0].replace("\\,", ""), text.origins[match.start()]))
    return _with_decimal_points(whole) if _SURELY_DECIMAL.search(whole.string) else whole


def _expanded(text: Text, pattern: re.Pattern[str], template: str) -> Text:
    return text.sub(pattern, lambda match: Text.at(match.expand(template), text.origins[match.start()]))


def _with_decimal_points(text: Text) -> Text:
    def with_point(match: re.Match[str]) -> Text:
        before, after = text.string[match.start() - 1 : match.start()], text.string[match.end() : match.end() + 1]
        may_be_a_pair = "{" not in match[0] and before in ("(", "[") and after in (")", "]")
        return Text.at(match[0] if may_be_a_pair else f"{match[1]}.{match[2]}", text.origins[match.start()])

    return text.sub(_DECIMAL_COMMA, with_point)


def counted(text: Text, label: str) -> Text | None:
    """p + p + ... + p with "n times" under it. A label with no such word may be the value, if it shares a letter."""
    if len(text) > _LONGEST_REPEATED:
        return None
    squeezed = re.sub(r"(?<=dots|cdot|imes) |(?<![A-Za-z]) | (?![A-Za-z])", "", " ".join(text.string.split()))
    count, repeated = _COUNT.fullmatch(" ".join(label.split())), _REPEATED.fullmatch(squeezed)
    if not count or not repeated:
        return None
    term = repeated["term"]
    if "\\" not in label and set(re.findall("[A-Za-z]", label)) & set(re.findall(r"(?<![A-Za-z\\])[A-Za-z]", term)):
        return None
    if re.search("[-+]", re.sub(r"\([^()]*\)|\{[^{}]*\}", "", term)):
        return None
    return Text.at(
        rf"({count[1]}) \cdot ({term})" if repeated["sign"] == "+" else f"({term})^{{{count[1]}}}", text.start
    )
