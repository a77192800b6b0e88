"""Terms as LaTeX, plain text and MathML. Statements are laid out here, and expressions in `layout`."""

import re
from functools import lru_cache

from derive.notation.binder_layout import BinderLayout
from derive.notation.forms import is_formula, node
from derive.notation.mathml_style import MathML
from derive.notation.styles import Box, Latex, Plain
from derive.notation.surface import surface
from derive.terms import Term
from derive.terms.build import conjuncts, in_range
from derive.terms.operators import PROPERTIES, RELATIONS

_STRENGTH = {"forall": 0, "exists": 0, "iff": 1, "implies": 1, "or": 2, "and": 3}
_STRENGTH |= dict.fromkeys(("declare", "copy", "shape", "lipschitz", "distributed"), 3)
_SETS = ("numbers", "space", "interval", "finite", "integers")
_DECLARED = {"iid": "i.i.d.", "identical": "identically distributed", "vector": "vectors"}
_LAWS = {"normal": "N", "uniform": "Unif", "exponential": "Exp", "binomial": "Bin", "geometric": "Geom"}


@lru_cache(maxsize=4096)
def latex(term: Term) -> str:
    return _Layout(Latex()).any(surface(term)).text


@lru_cache(maxsize=4096)
def plain(term: Term) -> str:
    return _Layout(Plain()).any(surface(term)).text


def mathml(term: Term, *, display: bool = False) -> str:
    """A whole <math> element."""
    mode = ' display="block"' if display else ""
    return f"<math{mode}>{_Layout(MathML()).any(surface(term)).text}</math>"


def latex_pieces(term: Term) -> list[tuple[str, float]]:
    """The LaTeX of each term of a sum, with its sign, and its width. A line may break between pieces."""
    layout, written = _Layout(Latex()), surface(term)
    boxes = [layout.any(written)] if is_formula(written) else layout.summands(written)
    return [(box.text.strip(), box.width) for box in boxes]


def width(term: Term) -> float:
    """Roughly how wide the term is when typeset, in letters. A line of an article holds about 70."""
    return _Layout(Latex()).any(surface(term)).width


def _is_event(formula: Term) -> bool:
    if formula.op in ("and", "or", "not"):
        return all(map(_is_event, formula.args))
    return formula.op in ("event", "union", "intersection")


def _continues(before: Term, after: Term) -> bool:
    """Whether two relations read as one chain that runs one way."""
    ops = {before.op, after.op} - {"eq"}
    is_one_way = ops <= {"lt", "le"} or ops <= {"gt", "ge"} or ops <= {"le", "lt", "lesssim", "approx"}
    return is_one_way and len(before.args) == len(after.args) == 2 and before.args[1] is after.args[0]


class _Layout(BinderLayout):
    def any(self, term: Term) -> Box:
        return self.collection(term) if term.op in _SETS else super().any(term)

    def formula(self, term: Term) -> Box:
        style, args = self.style, term.args
        if term.op in RELATIONS:
            sign = style.infix(term.op)
            if args[2:]:
                sign = style.row(
                    style.space(), style.scripts(style.sign(term.op), self.listed(args[2:])), style.space()
                )
            return style.row(self.any(args[0]), sign, self.any(args[1]))
        match term.op:
            case "true" | "false":
                return style.text(term.op)
            case "and" | "or" | "implies" | "iff":
                return self.connected(term)
            case "not":
                return self.negation(args[0])
            case "forall" | "exists":
                return self.quantified(term)
            case "event":
                return self.any(args[0])
            case "union" | "intersection":
                inside = self.any(args[1]) if args[1].op == "event" else self.bracketed(args[1], "{", "}")
                return style.applied(self.ranged(term), inside)
            case "in" | "member" | "integer":
                return self.membership(term, "in")
            case "defined":
                return style.row(self.any(args[0]), style.text(" is defined"))
        return self.declaration(term)

    def part(self, formula: Term, strength: int) -> Box:
        return self.bracketed(formula) if _STRENGTH.get(formula.op, 9) <= strength else self.any(formula)

    def connected(self, term: Term) -> Box:
        style, strength = self.style, _STRENGTH[term.op]
        if term.op in ("and", "or") and _is_event(term):
            boxes = [self.any(arg) if arg.op in ("event", "not") else self.bracketed(arg) for arg in term.args]
            return self.separated(boxes, style.infix("cap" if term.op == "and" else "cup"))
        parts = conjuncts(term) if term.op == "and" else term.args
        boxes = []
        for place, part in enumerate(parts):
            if place and term.op == "and" and _continues(parts[place - 1], part):
                boxes[-1] = style.row(boxes[-1], style.infix(part.op), self.any(part.args[1]))
            else:
                boxes.append(self.part(part, min(strength, 2)))
        return self.separated(boxes, style.infix(term.op) if strength == 1 else style.text(f" {term.op} "))

    def negation(self, formula: Term) -> Box:
        style = self.style
        if formula.op in ("in", "member", "integer"):
            return self.membership(formula, "notin")
        if _is_event(formula):
            base = self.any(formula) if formula.op == "event" else self.bracketed(formula)
            return style.scripts(base, above=style.letter("c"))
        return style.row(style.sign("not"), self.bracketed(formula))

    def quantified(self, term: Term) -> Box:
        style = self.style
        letter, body = term.args
        head = self.any(letter)
        guards = conjuncts(body.args[0]) if term.op == "forall" and body.op == "implies" else ()
        if [guard.op for guard in guards] == ["integer", "le", "le"]:
            low, high = guards[1].args[0], guards[2].args[1]
            if guards == conjuncts(in_range(letter, low, high)):
                head, body = self.any(node("in", letter, node("integers", low, high))), body.args[1]
        elif len(guards) == 1 and _is_lower_bound(guards[0], letter):
            head, body = self.any(guards[0]), body.args[1]
        return style.row(style.sign(term.op), head, style.comma(":"), self.any(body))

    def membership(self, term: Term, sign: str) -> Box:
        collection = Term("numbers", (), "Z") if term.op == "integer" else term.args[1]
        return self.style.row(self.any(term.args[0]), self.style.infix(sign), self.any(collection))

    def collection(self, term: Term) -> Box:
        style = self.style
        match term.op:
            case "numbers":
                return style.sign(term.data)
            case "space":
                return style.scripts(style.sign("R"), above=self.small(term.args[0]))
            case "interval":
                return style.fence(term.data[0], self.listed(term.args), term.data[1])
            case "finite":
                return style.fence("set{", self.listed(term.args), "set}")
        low, high = map(self.any, term.args)
        return style.fence("set{", self.separated([low, style.sign("dots"), high], style.comma()), "set}")

    def declaration(self, term: Term) -> Box:
        style, args = self.style, term.args
        word = re.sub("[^a-z]", "", term.data or "")
        if term.op in PROPERTIES and args[0].op == "call":
            name, indices = args[0].data.removesuffix("_"), args[0].args[:-1]
            subject = self.indexed(name, indices) if args[0].data.endswith("_") else style.name(name)
            if term.op == "shape":
                return style.row(subject, style.text(f" {word}"))
            return style.row(subject, style.text(" is "), self.base(args[1]), style.text("-Lipschitz"))
        if term.op == "distributed":
            law = style.letter("N") if word == "normal" else style.word(_LAWS.get(word, word.capitalize()))
            return style.row(self.any(args[0]), style.infix("sim"), self.called(law, args[1:]) if args[1:] else law)
        if term.op == "copy":
            return style.row(self.any(args[0]), style.text(" an independent copy of "), self.any(args[1]))
        return style.row(self.listed(args), style.text(f" {_DECLARED.get(word, word)}"))


def _is_lower_bound(guard: Term, letter: Term) -> bool:
    return guard.op in ("gt", "ge") and guard.args[0] is letter and not guard.args[1].free
