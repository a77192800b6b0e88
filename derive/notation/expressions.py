"""Sums, products, powers and brackets, by precedence climbing."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager

from derive.notation import (
    bars,
    calculus,
    chains,
    combinations,
    derivatives,
    differentials,
    ellipsis,
    evaluation,
    events,
    formulas,
    functions,
    names,
    numerals,
    powers,
    probability,
    products,
    ranges,
)
from derive.notation.cursor import Context, Cursor
from derive.notation.forms import DOTS, is_formula, joined, node
from derive.notation.symbols import OPENERS
from derive.notation.tokens import Token
from derive.notation.vocabulary import Vocabulary
from derive.terms import Term
from derive.terms.build import INFINITY

_WRAPPERS = {"⌊": "floor", "⌈": "ceiling"}


class Reader(Cursor):
    def __init__(self, text: str, plain: bool, vocabulary: Vocabulary) -> None:
        super().__init__(text, plain, vocabulary)
        self.differentials: list[Term] = []
        """The u of each `du` that was met in a numerator, for the integral around it."""
        self.integration_letter: Term | None = None
        self._elided: dict[Term, list[Term]] = {}
        self._terms: dict[tuple[int, Context], tuple[Term, int, dict]] = {}

    def value(self, term: Term, token: Token | None = None) -> Term:
        if is_formula(term):
            raise self.error("expected a number here, found a statement", token or self.peek(-1))
        if term is DOTS:
            raise self.error("an ellipsis needs terms around it", token or self.peek(-1))
        return term

    def number(self) -> Term:
        """An expression that is not a statement."""
        first = self.token
        return self.value(chains.lattice(self), first)

    def enclosed(self, **changes: object) -> AbstractContextManager[None]:
        """Inside a bracket, nothing that was open outside it can close."""
        return self.within(**{"bar": "", "conditioning": False, "angle": False, "approaching": False, **changes})

    def sum(self) -> Term:
        first = self.token
        if outcome := events.outcome_of_a_test(self):
            return outcome
        terms = [self.signed_term()]
        while self.at("+", "-", "pm", "mp", "dots") or (terms[-1] is DOTS and self.starts_factor()):
            if self.context.approaching and self.at("}", ")", offset=1):
                break
            terms.append(self.signed_term())
        if evaluation.at_evaluation_bar(self):
            terms = evaluation.evaluate_terms(self, terms)
            while self.at("+", "-"):
                terms.append(self.signed_term())
                if evaluation.at_evaluation_bar(self):
                    terms[-1:] = evaluation.evaluate_terms(self, terms[-1:])
        if len(terms) == 1:
            return terms[0]
        terms = self.restore_plus_signs(terms, first)
        if DOTS in terms:
            return ellipsis.fill(self, "sum", terms, first)
        return Term("add", tuple(self.value(term, first) for term in terms))

    def restore_plus_signs(self, terms: list[Term], first: Token) -> list[Term]:
        """In `a_n + a_{n-1} \\dots a_1 + a_0` the dots stand for terms, not for factors."""
        restored: list[Term] = []
        for place, term in enumerate(terms):
            neighbours = terms[max(place - 1, 0) : place] + terms[place + 1 : place + 2]
            factors = self._elided.get(term, [])
            is_sum = len(factors) == 3 and any(ellipsis.continues(term, other) for other in neighbours)
            message = "these dots may stand for terms or for factors; put + or \\cdot around them"
            restored += factors if is_sum and self.guess("dots", first, True, message, doubtful=True) else [term]
        return restored

    def signed_term(self) -> Term:
        signs = []
        while sign := self.accept("+", "-", "pm", "mp"):
            is_double = sign.value in ("pm", "mp")
            signs.append("+-"[(sign.value == "mp") != self.context.lower_signs] if is_double else sign.value)
        if len(signs) > 3:
            raise self.error("too many signs in a row")
        term = self.term()
        for _ in range(signs.count("-") if term is not DOTS else 0):
            term = node("neg", self.value(term))
        return term

    def term(self) -> Term:
        """A product. Sums look ahead to find their reach, so each product is read once and remembered."""
        key = (self.index, self.context)
        if key not in self._terms or self.context.integrand:
            known = set(self.guesses)
            term = self.product()
            self._terms[key] = (term, self.index, {guess: None for guess in self.guesses if guess not in known})
        term, self.index, guesses = self._terms[key]
        self.guesses.update(guesses)
        return term

    def drop_braces(self, opener: int) -> None:
        del self.tokens[self.group_end(opener)], self.tokens[opener]
        self._terms.clear()

    def product(self, ends: Callable[[], bool] = lambda: False) -> Term:
        """Factors up to the next sign of addition, or until `ends` says so."""
        first = self.token
        if self.accept("dots"):
            return DOTS
        factors = [self.factor()]
        while not ends():
            if self.at("dots"):
                if not (self.at("*", offset=1) or self.starts_factor(1) or self.at("*", offset=-1)):
                    break
                self.advance()
                factors.append(DOTS)
            elif self.accept("*") or numerals.accept_cross(self):
                if not self.at("dots") and not differentials.at_differential(self):
                    factors.append(self.signed_factor())
            elif self.at("/"):
                factors = products.quotient(self, factors, first)
            elif self.starts_factor() and bars.bar_opens(self, factors):
                products.check_juxtaposition(self, factors[-1])
                factors.append(self.factor())
            else:
                break
        return self.multiplied(factors, first)

    def multiplied(self, factors: list[Term], first: Token) -> Term:
        if DOTS in factors:
            product = ellipsis.fill(self, "product", factors, first)
            self._elided[product] = factors
            return product
        if len(factors) == 1:
            return factors[0]
        return joined("mul", products.pair_transposes(self, [self.value(factor, first) for factor in factors], first))

    def signed_factor(self) -> Term:
        if sign := self.accept("-", "+"):
            with self.within():
                factor = self.value(self.signed_factor())
            return node("neg", factor) if sign.value == "-" else factor
        return self.factor()

    def starts_factor(self, offset: int = 0) -> bool:
        token = self.peek(offset)
        if token.kind == "sign":
            return token.value in OPENERS or token.value in ("|", "‖", "blank")
        if offset == 0 and (differentials.at_differential(self) or self.peek().value == "lipschitz"):
            return False
        return token.kind in ("number", "letter", "operator", "accent")

    def factor(self) -> Term:
        with self.within():
            return powers.postfix(self, self.primary())

    def marker(self, *values: str) -> str | None:
        """Consume a script that holds one of these marks and nothing else."""
        braced = self.at("{", offset=1) and self.at("}", offset=3)
        mark = self.peek(2 if braced else 1)
        if mark.value not in values or (self.plain and mark.value in "+-" and not braced and self.starts_factor(2)):
            return None
        self.index += 4 if braced else 2
        return mark.value

    def at_marker(self, *values: str) -> bool:
        start = self.index
        found = self.marker(*values)
        self.index = start
        return found is not None

    def at_letter(self) -> bool:
        return self.token.kind == "letter" and self.token.value not in self.vocabulary.functions

    def argument(self) -> Term:
        """One argument of a TeX command: a group in braces, or a single token."""
        token = self.token
        if token.kind in ("letter", "accent"):
            return names.single(self)
        if token.kind == "number":
            return numerals.as_an_argument(self)
        if token.kind == "operator" or self.at("{"):
            with self.within():
                return self.value(self.primary(), token)
        raise self.unexpected("an argument")

    def primary(self) -> Term:
        token = self.token
        if choices := combinations.as_on_a_calculator(self):
            return choices
        if token.kind == "number":
            if token.value == "1" and probability.at_indicator_argument(self, 1):
                return probability.read(self, "indicator")
            return numerals.read(self)
        is_over_a_group = token.value == "bar" and not self.at("_", offset=1)
        if is_over_a_group and self.context.event and probability.at_indicator_argument(self, 1, named=False):
            self.advance()
            return node("not", formulas.as_event(self, self.group()))
        if events.at_complement(self):
            self.advance()
            return node("not", formulas.as_event(self, self.factor()))
        if token.kind in ("letter", "accent"):
            return derivatives.slash_derivative(self) or differentials.lone_differential(self) or names.read(self)
        if token.kind == "operator":
            return self.construction(token.value)
        if self.at(*bars.CLOSING):
            return bars.modulus(self)
        if self.at("⟨") or (self.plain and self.at("lt")):
            return bars.inner_product(self)
        if self.at("blank"):
            return evaluation.evaluated_group(self)
        if self.at(*OPENERS):
            return self.group()
        if token.kind == "prose":
            raise self.error(f"cannot read the word '{self.written(token)}' here")
        raise self.unexpected("a term")

    def construction(self, name: str) -> Term:
        written = self.written(self.token)
        is_a_limit = written == r"\inf" and self.at("}", offset=1) and self.at("{", "-", "+", "to", offset=-1)
        if name == "infinity" or is_a_limit or (written == "inf" and not self.at("_", "(", offset=1)):
            self.advance()
            return INFINITY
        if name in probability.OPERATORS:
            return probability.read(self, name)
        if name in ranges.OPERATORS:
            return ranges.read(self, name)
        if name in calculus.OPERATORS:
            return calculus.read(self, name)
        return functions.read(self, name)

    def group(self) -> Term:
        opener = self.advance()
        with self.enclosed():
            inside = formulas.statements(self) if self.context.event else formulas.formula(self)
            if (opener.value == "{" or self.written(opener).startswith("\\left")) and self.at("over", "choose", "atop"):
                inside = self.stacked(self.value(inside), opener)
        if self.at(","):
            raise self.error("a list in brackets has no value here", opener)
        self.expect(OPENERS[opener.value], opener)
        if opener.value == "\\{" and inside.op == "sym":
            raise self.error("ambiguous: this may be a set or a fractional part", opener)
        if opener.value in _WRAPPERS:
            return node(_WRAPPERS[opener.value], self.value(inside))
        if opener.value in ("[", "(", "\\{") and evaluation.at_limits(self):
            return evaluation.evaluate(self, self.value(inside))
        return inside

    def stacked(self, top: Term, opener: Token) -> Term:
        """TeX's infix commands. An \\atop is a binomial coefficient only with round brackets right around it."""
        infix = self.advance()
        if infix.value == "over":
            return node("div", top, self.number())
        start = self.tokens.index(opener)
        outer = self.tokens[start - 1].value + self.peek(self.group_end(start) + 1 - self.index).value
        if infix.value == "atop" and opener.value != "(" and outer != "()":
            raise self.error("\\atop is read only in round brackets", infix)
        return combinations.from_its_parts(self, top)

    def arguments(self) -> list[Term]:
        """A bracketed list of numbers, which may hold an ellipsis."""
        if not self.at("(", "[", "\\{", "{"):
            raise self.unexpected("(")
        opener = self.advance()
        with self.enclosed(event=False):
            items = [chains.lattice(self)]
            while self.accept(",", ";"):
                items.append(chains.lattice(self))
        self.expect(OPENERS[opener.value], opener)
        return [item if item is DOTS else self.value(item, opener) for item in items]
