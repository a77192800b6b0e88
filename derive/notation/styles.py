"""How the pieces of a formula are spelled in LaTeX and in plain text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from derive.notation.symbols import ACCENTS, COMBINING, GREEK, words

# For each sign: LaTeX, plain text, and the character for MathML.
SIGNS = {
    "+": ("+", "+", "+"),
    "-": ("-", "-", "−"),
    "*": (r"\cdot", "*", "⋅"),
    "eq": ("=", "=", "="),
    "lt": ("<", "<", "<"),
    "gt": (">", ">", ">"),
    "le": (r"\le", "<=", "≤"),
    "ge": (r"\ge", ">=", "≥"),
    "ne": (r"\ne", "!=", "≠"),
    "approx": (r"\approx", "≈", "≈"),
    "lesssim": (r"\lesssim", "≲", "≲"),
    "defines": (":=", ":=", "≔"),
    "implies": (r"\implies", "=>", "⟹"),
    "iff": (r"\iff", "<=>", "⟺"),
    "in": (r"\in", "in", "∈"),
    "notin": (r"\notin", "∉", "∉"),
    "sim": (r"\sim", "~", "∼"),
    "to": (r"\to", "->", "→"),
    "mid": (r"\mid", "∣", "∣"),
    "cup": (r"\cup", "∪", "∪"),
    "cap": (r"\cap", "∩", "∩"),
    "not": (r"\neg", "not ", "¬"),
    "forall": (r"\forall", "for all ", "∀"),
    "exists": (r"\exists", "exists ", "∃"),
    "dots": (r"\dots", "...", "…"),
    "infinity": (r"\infty", "∞", "∞"),
    "nabla": (r"\nabla", "∇", "∇"),
    "sum": (r"\sum", "sum", "∑"),
    "product": (r"\prod", "product", "∏"),
    "integral": (r"\int", "integral", "∫"),
    "union": (r"\bigcup", "⋃", "⋃"),
    "intersection": (r"\bigcap", "⋂", "⋂"),
    "E": (r"\mathbb{E}", "E", "𝔼"),
    "P": (r"\mathbb{P}", "P", "ℙ"),
    "R": (r"\mathbb{R}", "ℝ", "ℝ"),
    "Z": (r"\mathbb{Z}", "ℤ", "ℤ"),
    "N": (r"\mathbb{N}", "ℕ", "ℕ"),
    "indicator": (r"\mathbf{1}", "1", "𝟏"),
    "{": (r"\{", "(", "{"),
    "}": (r"\}", ")", "}"),
    "set{": (r"\{", "{", "{"),
    "set}": (r"\}", "}", "}"),
    "‖": (r"\|", "‖", "‖"),
    "⟨": (r"\langle", "⟨", "⟨"),
    "⟩": (r"\rangle", "⟩", "⟩"),
    "⌊": (r"\lfloor", "floor(", "⌊"),
    "⌋": (r"\rfloor", ")", "⌋"),
    "⌈": (r"\lceil", "ceil(", "⌈"),
    "⌉": (r"\rceil", ")", "⌉"),
    "lvert": (r"\lvert", "abs(", "|"),
    "rvert": (r"\rvert", ")", "|"),
    "star": ("*", "∗", "∗"),
    "'": ("'", "'", "′"),
    "": (".", "", ""),
} | {sign: (sign, sign, sign) for sign in "()[]|,:!/"}
_COMMANDS = words("exp log sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan max min sup inf lim")
_LABEL_PIECE = (
    r"(?P<letter>[A-Z]|\\(?:Theta|Lambda|Phi))(?:_(?P<below>[0-9]++))?(?:\^(?P<above>[0-9]++))?|[0-9]++|[-+,/]"
)
VARIANTS = {"mathbb": "DOUBLE-STRUCK", "mathbf": "BOLD", "mathcal": "SCRIPT", "mathfrak": "FRAKTUR"}


@dataclass(frozen=True)
class Box:
    text: str
    width: float = 1
    """Roughly, in letters."""
    tall: bool = False


def wrapping(text: str, *parts: Box, extra: float = 0, scale: float = 1) -> Box:
    return Box(text, extra + scale * sum(part.width for part in parts), any(part.tall for part in parts))


class Latex:
    """The other two styles override the spelling and keep the rest."""

    column = 0
    linear = False

    def sign(self, key: str) -> Box:
        return Box(SIGNS[key][self.column])

    def infix(self, key: str) -> Box:
        return Box(f" {self.sign(key).text} ", 2.4)

    def comma(self, key: str = ",") -> Box:
        return Box(key + " ")

    def space(self) -> Box:
        return Box(r"\,", 0.3)

    def number(self, digits: str) -> Box:
        return Box(digits, len(digits))

    def letter(self, letter: str) -> Box:
        return Box(letter)

    def word(self, word: str) -> Box:
        return Box(rf"\mathrm{{{word}}}", len(word))

    def function(self, name: str) -> Box:
        return Box("\\" + name if name in _COMMANDS else rf"\operatorname{{{name}}}", len(name))

    def text(self, prose: str) -> Box:
        return Box(rf"\text{{{prose}}}", len(prose) * 0.9)

    def accent(self, accent: str, base: Box) -> Box:
        return Box(rf"\{accent}{{{base.text}}}")

    def font(self, font: str, letter: str) -> Box:
        return Box(rf"\{'boldsymbol' if font == 'mathbf' and len(letter) > 1 else font}{{{letter}}}")

    def row(self, *parts: Box) -> Box:
        text = ""
        for part in parts:
            # Letters are kept apart, so that neither a command nor a word such as `ln` forms by accident.
            touches = text[-1:].isalpha() and part.text[:1].isalnum()
            text += " " * touches + part.text
        return wrapping(text, *parts)

    def factors(self, left: Box, right: Box, *, dot: bool) -> Box:
        if dot:
            return self.row(left, self.infix("*"), right)
        # A space keeps three letters, or `ln`, from reading as a word, and a script from running on.
        is_apart = re.search(r"(?:[A-Za-z]{2}|l|[_^].)$", left.text) and right.text[0].isalnum()
        is_apart = is_apart or (right.text[:2].isalpha() and len(right.text) > 1)
        return wrapping(f"{left.text} {right.text}" if is_apart else left.text + right.text, left, right)

    def applied(self, function: Box, argument: Box) -> Box:
        return wrapping(f"{function.text} {argument.text}", function, argument, extra=0.4)

    def fence(self, left: str, inside: Box, right: str) -> Box:
        opener, closer = self.sign(left), self.sign(right)
        if inside.tall or not left:
            opener, closer = Box(r"\left" + opener.text), Box(r"\right" + closer.text)
        return self.row(opener, inside, closer)

    def fraction(self, top: Box, bottom: Box) -> Box:
        return Box(rf"\frac{{{top.text}}}{{{bottom.text}}}", max(top.width, bottom.width) + 0.5, True)

    def binomial(self, top: Box, bottom: Box) -> Box:
        return Box(rf"\binom{{{top.text}}}{{{bottom.text}}}", max(top.width, bottom.width) + 3, True)

    def root(self, radicand: Box, degree: Box | None) -> Box:
        index = "" if degree is None else f"[{{{degree.text}}}]" if "]" in degree.text else f"[{degree.text}]"
        return wrapping(rf"\sqrt{index}{{{radicand.text}}}", radicand, extra=2)

    def scripts(self, base: Box, below: Box | None = None, above: Box | None = None) -> Box:
        text = base.text
        for mark, script in (("_", below), ("^", above)):
            if script is not None:
                text += mark + self.script(script.text)
        widest = max(script.width for script in (below, above) if script is not None)
        return Box(text, base.width + 0.7 * widest, base.tall)

    def script(self, text: str) -> str:
        return text if len(text) == 1 and (text.isalnum() or text == "*") else f"{{{text}}}"

    def big(self, operator: Box, below: Box, above: Box | None = None) -> Box:
        return Box(self.scripts(operator, below, above).text, max(3, 0.7 * below.width), True)

    def cases(self, rows: Sequence[tuple[Box, Box]]) -> Box:
        body = r" \\ ".join(f"{'{}' * value.text.startswith('[')}{value.text} & {when.text}" for value, when in rows)
        return Box(rf"\begin{{cases}} {body} \end{{cases}}", max(a.width + b.width for a, b in rows) + 4, True)

    def name(self, name: str) -> Box:
        """A letter's name, rebuilt from known pieces so that nothing else reaches the output."""
        if re.fullmatch("[A-Za-z]", name) or (name[:1] == "\\" and name[1:] in GREEK):
            return self.letter(name)
        if len(name) > 80:
            return self.word(re.sub("[^A-Za-z0-9]", "", name[:80]))
        if starred := re.fullmatch(r"([^^]+)(?:\^\*)+('+)", name):
            return self.name(f"{starred[1]}{starred[2]}^*")
        if name.endswith("'"):
            return self.row(self.name(name[:-1]), self.sign("'"))
        if name.endswith("^*"):
            return self.scripts(self.name(name[:-2]), above=self.sign("star"))
        if name.endswith("_{()}"):
            return self.scripts(self.name(name[:-5]), self.fence("(", self.sign("*"), ")"))
        if name.startswith("\\nabla "):
            return self.row(self.sign("nabla"), self.name(name[7:]))
        if labelled := re.fullmatch(r"([^_]+)_(?:\{(.+)\}|(\w+))", name):
            return self.scripts(self.name(labelled[1]), self.label(labelled[2] or labelled[3]))
        if command := re.fullmatch(r"\\([a-z]+)\{(.+)\}", name):
            if command[1] in ACCENTS:
                return self.accent(ACCENTS[command[1]], self.name(command[2]))
            if command[1] in VARIANTS and (re.fullmatch("[A-Za-z]", command[2]) or command[2] in _GREEK_COMMANDS):
                return self.font(command[1], command[2])
            name = command[2]
        return self.word(re.sub("[^A-Za-z0-9]", "", name) or "unnamed")

    def label(self, label: str) -> Box:
        if label in ("\\max", "\\min"):
            return self.function(label[1:])
        if label in ("*", "\\infty"):
            return self.sign("star" if label == "*" else "infinity")
        if re.fullmatch("[0-9]+", label):
            return self.number(label)
        if not re.fullmatch(rf"(?:{_LABEL_PIECE})+", label):
            return self.name(label)
        return self.row(*map(self._label_piece, re.finditer(_LABEL_PIECE, label)))

    def _label_piece(self, piece: re.Match[str]) -> Box:
        """Labels such as X_1,X_2 and X+Y name random variables."""
        if not piece["letter"]:
            return self.number(piece[0]) if piece[0].isdigit() else self.sign(piece[0])
        below, above = (self.number(piece[key]) if piece[key] else None for key in ("below", "above"))
        letter = self.letter(piece["letter"])
        return self.scripts(letter, below, above) if below or above else letter


_GREEK_COMMANDS = {"\\" + name for name in GREEK}


class Plain(Latex):
    column = 1
    linear = True

    def space(self) -> Box:
        return Box(" ")

    def letter(self, letter: str) -> Box:
        return Box(GREEK.get(letter[1:], letter))

    def word(self, word: str) -> Box:
        return Box(word, len(word))

    function = text = word  # type: ignore[assignment]

    def accent(self, accent: str, base: Box) -> Box:
        marks = {name: mark for mark, name in COMBINING.items()}
        return Box(base.text + marks[accent]) if accent in marks else super().accent(accent, base)

    def row(self, *parts: Box) -> Box:
        return wrapping("".join(part.text for part in parts), *parts)

    def factors(self, left: Box, right: Box, *, dot: bool) -> Box:
        return self.row(left, self.sign("*"), right)

    def fence(self, left: str, inside: Box, right: str) -> Box:
        return self.row(self.sign(left), inside, self.sign(right))

    def binomial(self, top: Box, bottom: Box) -> Box:
        return wrapping(f"binomial({top.text}, {bottom.text})", top, bottom, extra=12)

    def root(self, radicand: Box, degree: Box | None) -> Box:
        text = f"sqrt({radicand.text})" if degree is None else f"root({radicand.text}, {degree.text})"
        return wrapping(text, radicand, extra=6)

    def script(self, text: str) -> str:
        return text if re.fullmatch(r"[0-9]+|\w|[∗+∞]|max|min|[a-z]{3,}|\([^()]*\)", text) else f"({text})"

    def cases(self, rows: Sequence[tuple[Box, Box]]) -> Box:
        text = "cases(" + "; ".join(f"{value.text} {when.text}" for value, when in rows) + ")"
        return Box(text, len(text))
