"""The layout of sums, integrals, limits, extrema and derivatives."""

from __future__ import annotations

from derive.notation.forms import node
from derive.notation.layout import CALLED_IN_PLAIN, OPEN_ENDED, ExpressionLayout, factors_of, primed_call, repeated
from derive.notation.styles import Box
from derive.terms import Term
from derive.terms.build import TRUE


class BinderLayout(ExpressionLayout):
    def binder(self, term: Term) -> Box:
        style = self.style
        letter, body, *rest = term.args
        if term.op == "derivative":
            return self.derivative(term)
        if style.linear and term.op in CALLED_IN_PLAIN:
            return self.called(style.sign(term.op), [body, letter, *rest])
        if term.op == "integral":
            head = style.big(style.sign("integral"), *map(self.small, rest))
            differential = style.row(style.space(), Box(style.letter("d").text + self.atom(letter).text, 2))
            return style.row(style.applied(head, self.operand(body)), differential)
        match term.op:
            case "sum" | "product":
                head = self.ranged(term)
            case "maximum" | "minimum":
                limits = node("and", node("le", rest[0], letter), node("le", letter, rest[1]))
                limits = limits if letter.data in "ijklmn" else node("in", letter, node("integers", *rest))
                head = style.big(style.function(term.op[:3]), self.small(limits))
            case "limit":
                point = self.small(rest[0])
                if term.data in ("+", "-"):
                    point = style.scripts(self.base(rest[0]), above=style.sign(term.data))
                    point = style.row(self.base(rest[0]), style.sign(term.data)) if style.linear else point
                head = style.big(style.function("lim"), style.row(self.atom(letter), style.infix("to"), point))
            case _:
                name = {"sup": "max", "inf": "min"}[term.op] if term.data else term.op
                head = style.big(style.function(name), self.small(letter if rest[0] is TRUE else rest[0]))
        return style.applied(head, self.operand(body, letter))

    def ranged(self, term: Term) -> Box:
        letter, _, low, high = term.args
        start = self.style.row(self.atom(letter), self.style.sign("eq"), self.small(low))
        return self.style.big(self.style.sign(term.op), start, self.small(high))

    def operand(self, body: Term, letter: Term | None = None) -> Box:
        """What a big operator applies to, in brackets if a reader might end it early."""
        later = factors_of(body)[1:]
        ends_early = letter is not None and any(f.op in OPEN_ENDED and letter.data not in f.free for f in later)
        return self.bracketed(body) if body.op in ("add", "neg") or ends_early else self.product(body)

    def derivative(self, term: Term) -> Box:
        style = self.style
        if primed := primed_call(term):
            return self.call(*primed)
        letter, _, point = term.args
        body, order = repeated(term)
        top, bottom = style.letter("d"), self.atom(letter)
        if order > 1:
            top, bottom = (style.scripts(box, above=style.number(str(order))) for box in (top, bottom))
        bottom = Box(style.letter("d").text + bottom.text, bottom.width + 1)
        head = (
            style.row(top, style.sign("/"), bottom, style.space())
            if style.linear
            else style.fraction(top, style.row(bottom))
        )
        box = style.row(head, self.bracketed(body))
        if point is letter:
            return box
        place = style.row(self.atom(letter), style.sign("eq"), self.small(point))
        return style.scripts(style.fence("[", box, "]") if style.linear else style.fence("", box, "|"), place)
