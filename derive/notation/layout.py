"""Where an expression needs brackets, dots and spaces. The style decides how each is spelled."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from decimal import Decimal

from derive.notation.forms import is_formula
from derive.notation.names import ITERATE, RANKED, USUAL_FUNCTIONS
from derive.notation.styles import Box, Latex
from derive.terms import Term
from derive.terms.build import ONE, TRUE, TWO
from derive.terms.operators import FUNCTIONS
from derive.terms.substitution import substitute

_SPELLED = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "sign": "sgn"}
_SPELLED |= {"asinh": "arsinh", "acosh": "arcosh", "atanh": "artanh", "logbase": "log"}
_FENCES = {"floor": ("⌊", "⌋"), "ceiling": ("⌈", "⌉")}
_NAMED = (FUNCTIONS | {"cot", "sec", "csc", "coth", "sech", "logbase"}) - {"abs", "factorial", "gamma", *_FENCES}
_NEED_BRACKETS = ("exp", "erf", "sign")
OPEN_ENDED = ("sum", "product", "maximum", "minimum", "sup", "inf", "limit", "derivative", "integral")
CALLED_IN_PLAIN = ("sum", "product", "integral")
_OPERATOR_LETTERS = USUAL_FUNCTIONS | {"E", "P", "I", "O", "o", r"\Gamma", r"\Theta", r"\Omega", r"\Sigma", r"\Pi"}
_ORDER_NAMES = {"O": "O", "o": "o", "Theta": r"\Theta", "Omega": r"\Omega"}


class ExpressionLayout(ABC):
    def __init__(self, style: Latex) -> None:
        self.style = style
        self.in_script = False

    @abstractmethod
    def formula(self, term: Term) -> Box: ...

    @abstractmethod
    def binder(self, term: Term) -> Box: ...

    def any(self, term: Term) -> Box:
        return self.formula(term) if is_formula(term) else self.style.row(*self.summands(term))

    def bracketed(self, term: Term, left: str = "(", right: str = ")") -> Box:
        return self.style.fence(left, self.any(term), right)

    def listed(self, items: Iterable[Term]) -> Box:
        return self.separated([self.any(item) for item in items], self.style.comma())

    def separated(self, boxes: Sequence[Box], separator: Box) -> Box:
        return self.style.row(*[part for box in boxes for part in (separator, box)][1:])

    def called(self, head: Box, arguments: Iterable[Term], left: str = "(", right: str = ")") -> Box:
        return self.style.row(head, self.style.fence(left, self.listed(arguments), right))

    def small(self, term: Term) -> Box:
        """A script, in which short fractions are written with a slash."""
        outer, self.in_script = self.in_script, True
        box = self.any(term)
        self.in_script = outer
        return box

    def summands(self, term: Term) -> list[Box]:
        """The terms of a sum, each with the sign before it."""
        style, boxes = self.style, []
        terms = term.args if term.op == "add" else (term,)
        for place, part in enumerate(terms):
            is_negative = part.op == "neg"
            part = part.args[0] if is_negative else part
            reaches_on = any(self.open_letters(part) & later.free for later in terms[place + 1 :])
            box = self.bracketed(part) if part.op in ("add", "neg") or reaches_on else self.product(part)
            if place:
                box = style.row(style.infix("-" if is_negative else "+"), box)
            boxes.append(style.row(style.sign("-"), box) if is_negative and not place else box)
        return boxes

    def is_open(self, term: Term) -> bool:
        """Whether the term would take in a factor written after it."""
        if self.style.linear and term.op in CALLED_IN_PLAIN:
            return False
        return term.op in OPEN_ENDED and primed_call(term) is None

    def open_letters(self, term: Term) -> set[str]:
        if term.op in ("mul", "neg"):
            return self.open_letters(term.args[-1])
        if not self.is_open(term) or term.op in ("integral", "derivative"):
            return set()
        return {term.args[0].data} | self.open_letters(term.args[1])

    def product(self, term: Term) -> Box:
        factors = factors_of(term)
        style, result = self.style, None
        for place, factor in enumerate(factors):
            following = factors[place + 1] if place + 1 < len(factors) else None
            is_wrapped = factor.op in ("add", "neg") or is_formula(factor)
            is_wrapped |= self.is_open(factor) and following is not None
            is_wrapped |= factor.op == "div" and self.has_slash(factor) and len(factors) > 1
            bare = following is None or _function_of(following) is not None
            box = self.bracketed(factor) if is_wrapped else self.atom(factor, bare=bare)
            if result is not None:
                box = style.factors(result, box, dot=self.needs_dot(factors[place - 1], factor, is_wrapped))
            result = box
        return result or style.number("1")

    def needs_dot(self, left: Term, right: Term, is_wrapped: bool) -> bool:
        lead = right
        while lead.op in ("pow", "factorial", "positive_part"):
            lead = lead.args[0]
        if lead.op in ("num", "decimal") or (right.op == "div" and (left.op in ("num", "div") or not right.free)):
            return True
        opens_bracket = is_wrapped or (lead is not right and not self.is_closed(lead))
        if left.op in ("sym", "at", "e", "pi") or (left.op == "pow" and left.args[0].op in ("sym", "at")):
            name = (left.args[0] if left.op == "pow" else left).data
            if left.op == "pow" and left.args[1].data == "T":
                return True
            if opens_bracket:
                return lead.op != "add" or name in _OPERATOR_LETTERS or name.startswith("\\mathrm") if name else False
            return name == "E" or (left.data == "d" and lead.op in ("sym", "at", "call", "e", "pi"))
        return left.op == "pow" and left.args[1].data == "T"

    def has_slash(self, quotient: Term) -> bool:
        is_short = quotient.size <= 12 and all("div" not in part.ops for part in quotient.args)
        return self.style.linear or (self.in_script and is_short and quotient.ops <= _SLASHED_OPS)

    def is_closed(self, term: Term) -> bool:
        """Whether a power or a factorial can follow the term with no brackets."""
        if term.op in ("sym", "at"):
            return "^" not in term.data
        if term.op == "decimal":
            return "e" not in term.data
        return term.op in (
            "num",
            "e",
            "pi",
            "call",
            "abs",
            "norm",
            "inner",
            "binomial",
            "max",
            "min",
            "gamma",
            *_FENCES,
        )

    def base(self, term: Term) -> Box:
        return self.atom(term) if self.is_closed(term) else self.bracketed(term)

    def atom(self, term: Term, *, bare: bool = False) -> Box:
        style, args = self.style, term.args
        if function := _function_of(term):
            return self.function(function, None if function is term else args[1], bare)
        if term.op in OPEN_ENDED:
            return self.binder(term)
        match term.op:
            case "num":
                return style.number(f"{Decimal(term.data.numerator):f}")
            case "decimal":
                return self.decimal(term.data)
            case "sym":
                return style.name(term.data)
            case "e" | "pi":
                return style.letter("e" if term.op == "e" else "\\pi")
            case "infinity":
                return style.sign("infinity")
            case "at":
                return self.indexed(term.data, args)
            case "call":
                return self.call(term)
            case "div":
                return self.quotient(term)
            case "pow":
                return style.scripts(self.base(args[0]), above=self.small(args[1]))
            case "sqrt" | "root":
                return style.root(self.any(args[0]), self.small(args[1]) if args[1:] else None)
            case "factorial":
                return style.row(self.base(args[0]), style.sign("!"))
            case "binomial":
                return style.binomial(*map(self.any, args))
            case "abs":
                is_nested = bool(args[0].ops & {"abs", "E", "P"}) or (style.linear and "norm" in args[0].ops)
                return self.bracketed(args[0], *(("lvert", "rvert") if is_nested else ("|", "|")))
            case "floor" | "ceiling":
                return self.bracketed(args[0], *_FENCES[term.op])
            case "positive_part":
                return style.scripts(self.bracketed(args[0]), style.sign("+"))
            case "gamma" | "order":
                return self.called(style.letter(_ORDER_NAMES.get(term.data, "\\Gamma")), args)
            case "cases":
                return style.cases(
                    [(self.any(v), self.condition(c)) for v, c in zip(args[::2], args[1::2], strict=True)]
                )
            case "norm":
                box = self.bracketed(args[0], "‖", "‖")
                kind = style.number("1") if term.data == "1" else style.sign("infinity")
                return style.scripts(box, kind) if term.data else box
            case "inner":
                return style.fence("⟨", self.listed(args), "⟩")
            case "E" | "P" | "Var" | "Cov" | "indicator":
                return self.probabilistic(term)
            case "family" | "vector":
                return self.family(term)
            case "list":
                return style.fence("(", self.listed(args), ")")
        return self.called(style.function(re.sub("[^A-Za-z]", "", term.op)), args)

    def decimal(self, digits: str) -> Box:
        style = self.style
        mantissa, _, exponent = re.sub("[^-0-9.e]", "", digits).partition("e")
        if style.linear or not exponent:
            return style.number(mantissa + f"e{exponent}" * bool(exponent))
        power = style.scripts(style.number("10"), above=style.number(str(int(exponent))))
        return style.factors(style.number(mantissa), power, dot=True)

    def indexed(self, name: str, indices: Sequence[Term]) -> Box:
        style = self.style
        outer, self.in_script = self.in_script, True
        boxes = [self.any(index) for index in indices]
        if len(indices) == 1 and indices[0].op == "mul" and indices[0].args[0].op == "sym":
            boxes = [self.separated([self.base(factor) for factor in indices[0].args], style.infix("*"))]
        self.in_script = outer
        script = self.separated(boxes, style.sign(","))
        if name.endswith(ITERATE):
            return style.scripts(style.name(name.removesuffix(ITERATE)), above=style.fence("(", script, ")"))
        if name.endswith(RANKED):
            name, script = name.removesuffix(RANKED), style.fence("(", script, ")")
        head = style.name(name)
        return style.scripts(style.fence("(", head, ")") if "_" in name else head, script)

    def call(self, term: Term, primes: int = 0) -> Box:
        is_indexed = term.data.endswith("_")
        name = term.data.removesuffix("_") + "'" * primes
        head = self.indexed(name, term.args[:1]) if is_indexed else self.style.name(name)
        return self.called(head, term.args[is_indexed:])

    def quotient(self, term: Term) -> Box:
        top, bottom = term.args
        if not self.has_slash(term):
            return self.style.fraction(self.any(top), self.any(bottom))
        is_loose = top.op in ("add", "neg", "div") or any(map(self.is_open, factors_of(top)))
        is_single = bottom.op not in ("add", "neg", "mul", "div") and not self.is_open(bottom)
        is_derivative = bottom.op in ("sym", "pow") and "d" in bottom.free
        above = self.bracketed(top) if is_loose else self.product(top)
        below = self.atom(bottom) if is_single and not is_derivative else self.bracketed(bottom)
        return self.style.row(above, self.style.sign("/"), below)

    def function(self, term: Term, power: Term | None, bare: bool) -> Box:
        style, argument = self.style, term.args[0]
        head = style.function(_SPELLED.get(term.op, term.op))
        if power is not None or term.op == "logbase":
            base = self.small(term.args[1]) if term.op == "logbase" else None
            head = style.scripts(head, base, None if power is None else self.small(power))
        is_simple = argument.op in ("sym", "at", "num", "pi", "e")
        is_simple |= argument.op == "div" and not self.has_slash(argument) and term.op in ("log", "logbase")
        if bare and is_simple and not style.linear and term.op not in _NEED_BRACKETS:
            return style.applied(head, self.atom(argument))
        return self.called(head, [argument])

    def condition(self, formula: Term) -> Box:
        if formula is TRUE:
            return self.style.text("otherwise")
        return self.style.row(self.style.text("if "), self.any(formula))

    def probabilistic(self, term: Term) -> Box:
        style, own = self.style, 2 if term.op == "Cov" else 1
        head = style.function(term.op) if term.op in ("Var", "Cov") else style.sign(term.op)
        if term.data:
            head = style.row(head, style.sign("'")) if term.data == "'" else style.scripts(head, style.name(term.data))
        if term.op == "indicator" and term.args[0].op == "event":
            return style.scripts(head, self.any(term.args[0]))
        inside = self.listed(term.args[:own])
        if term.args[own:]:
            inside = style.row(inside, style.infix("mid"), self.listed(term.args[own:]))
        left, right = {"E": ("[", "]"), "indicator": ("{", "}")}.get(term.op, ("(", ")"))
        if style.linear and term.op == "indicator":
            head = style.function("indicator")
        return style.row(head, style.fence(left, inside, right))

    def family(self, term: Term) -> Box:
        index, item, low, high = term.args
        places = (low, TWO) if high.op == "infinity" and low is ONE else (low, high)
        first, last = (self.any(substitute(item, {index: place}, tidy=False)) for place in places)
        dots = self.style.sign("dots")
        return self.separated([first, last, dots] if high.op == "infinity" else [first, dots, last], self.style.comma())


_SLASHED_OPS = frozenset({"div", "num", "sym", "at", "mul", "pow", "add", "neg", "pi", "e"})


def factors_of(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in factors_of(arg)] if term.op == "mul" else [term]


def _function_of(term: Term) -> Term | None:
    """The named function that the term applies, alone or under a small power as in \\log^2 x."""
    if term.op == "pow" and term.args[1].op == "num" and term.args[0].op not in _NEED_BRACKETS:
        term = term.args[0]
    return term if term.op in _NAMED else None


def repeated(derivative: Term) -> tuple[Term, int]:
    letter, body, order = derivative.args[0], derivative.args[1], 1
    while body.op == "derivative" and body.args[0] is letter and body.args[2] is letter:
        body, order = body.args[1], order + 1
    return body, order


def primed_call(term: Term) -> tuple[Term, int] | None:
    """f(a) and the number of primes, if the term is a derivative of f at a."""
    if term.op != "derivative":
        return None
    body, order = repeated(term)
    if body.op != "call" or body.args[body.data.endswith("_") :] != term.args[:1] or order > 4:
        return None
    return body.with_args((*body.args[:-1], term.args[2])), order
