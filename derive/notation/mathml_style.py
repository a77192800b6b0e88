"""How the pieces of a formula are spelled in MathML."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from derive.notation.styles import SIGNS, VARIANTS, Box, Latex, wrapping
from derive.notation.symbols import GREEK

_MARKS = {"hat": "^", "bar": "¯", "tilde": "~", "vec": "→", "dot": "˙", "ddot": "¨", "check": "ˇ", "underline": "_"}


def _element(tag: str, *parts: Box, attributes: str = "") -> Box:
    return wrapping(f"<{tag}{attributes}>{''.join(part.text for part in parts)}</{tag}>", *parts)


def _leaf(tag: str, text: str, attributes: str = "") -> Box:
    return _element(tag, Box(html.escape(text)), attributes=attributes)


class MathML(Latex):
    column = 2

    def sign(self, key: str) -> Box:
        if key in ("E", "P", "R", "Z", "N", "indicator", "infinity", "nabla"):
            return _leaf("mi", SIGNS[key][2], ' mathvariant="normal"')
        return _leaf("mo", SIGNS[key][2], ' stretchy="false" lspace="0" rspace="0"' if key in ("/", "'", "!") else "")

    def infix(self, key: str) -> Box:
        return _leaf("mo", SIGNS[key][2], ' form="infix"')

    def comma(self, key: str = ",") -> Box:
        return _leaf("mo", key)

    def space(self) -> Box:
        return Box('<mspace width="0.17em"></mspace>')

    def number(self, digits: str) -> Box:
        return _leaf("mn", digits)

    def letter(self, letter: str) -> Box:
        return _leaf("mi", GREEK.get(letter[1:], letter), ' mathvariant="normal"' if letter[1:2].isupper() else "")

    def word(self, word: str) -> Box:
        return _leaf("mi", word, ' mathvariant="normal"')

    function = word  # type: ignore[assignment]

    def text(self, prose: str) -> Box:
        return _leaf("mtext", prose.replace(" ", "\u00a0"))

    def accent(self, accent: str, base: Box) -> Box:
        tag = "munder" if accent == "underline" else "mover"
        return _element(tag, base, _leaf("mo", _MARKS[accent], ' stretchy="false"'), attributes=' accent="true"')

    def font(self, font: str, letter: str) -> Box:
        # Browsers ignore mathvariant, so the styled letter is its own character.
        character = GREEK.get(letter[1:], letter)
        words = unicodedata.name(character).split()
        styled = f"{VARIANTS[font]} {words[1]} {words[-1]}"
        for name in (f"MATHEMATICAL {styled}", styled):
            with suppress(KeyError):
                return _leaf("mi", unicodedata.lookup(name))
        return self.letter(letter)

    def row(self, *parts: Box) -> Box:
        return _element("mrow", *parts)

    def factors(self, left: Box, right: Box, *, dot: bool) -> Box:
        is_word = re.match(r"(<m(row|sup|sub)>)*<mi mathvariant", right.text)
        return self.row(left, *([self.infix("*")] if dot else [self.space()] if is_word else []), right)

    def applied(self, function: Box, argument: Box) -> Box:
        return self.row(function, self.space(), argument)

    def fence(self, left: str, inside: Box, right: str) -> Box:
        attributes = f' stretchy="{str(inside.tall).lower()}" lspace="0" rspace="0"'
        return self.row(_leaf("mo", SIGNS[left][2], attributes), inside, _leaf("mo", SIGNS[right][2], attributes))

    def fraction(self, top: Box, bottom: Box) -> Box:
        return Box(_element("mfrac", top, bottom).text, tall=True)

    def binomial(self, top: Box, bottom: Box) -> Box:
        return self.fence(
            "(", Box(_element("mfrac", top, bottom, attributes=' linethickness="0"').text, tall=True), ")"
        )

    def root(self, radicand: Box, degree: Box | None) -> Box:
        return _element("msqrt", radicand) if degree is None else _element("mroot", radicand, degree)

    def scripts(self, base: Box, below: Box | None = None, above: Box | None = None) -> Box:
        if below is None and above is not None and base.text.startswith("<msub>"):
            return _element("msubsup", Box(base.text.removeprefix("<msub>").removesuffix("</msub>")), above)
        tag = "m" + "sub" * (below is not None) + "sup" * (above is not None)
        return Box(_element(tag, base, *filter(None, (below, above))).text, tall=base.tall)

    def big(self, operator: Box, below: Box, above: Box | None = None) -> Box:
        if "∫" in operator.text:
            return Box(self.scripts(operator, below, above).text, tall=True)
        return Box(
            _element("munderover" if above else "munder", operator, *filter(None, (below, above))).text, tall=True
        )

    def cases(self, rows: Sequence[tuple[Box, Box]]) -> Box:
        cells = [_element("mtr", *(_element("mtd", cell) for cell in row)) for row in rows]
        return self.fence("set{", Box(_element("mtable", *cells).text, tall=True), "")
