"""Formulas as polynomial problems for Z3. Only `unsat` is trusted.

Whatever is not a polynomial becomes a fresh variable, bound by facts that hold wherever the term is
defined. Elsewhere the variable is free, so every real point gives a model of the translation.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

from derive.kernel.domain import is_judgement
from derive.kernel.functions import FACTS
from derive.numeric import enclose
from derive.terms import Term
from derive.terms.build import (
    MINUS_ONE,
    TRUE,
    all_of,
    any_of,
    apply,
    eq,
    exp,
    implies,
    le,
    lt,
    mul,
    ne,
    num,
    power,
    split_coefficient,
    summands,
)
from derive.terms.operators import COMPARISONS

_MAX_DEGREE = 40
_MAX_PAIRED = 6
_CONSTANT_BITS = 40
_NONLINEAR = "(check-sat-using (then simplify elim-term-ite tseitin-cnf nlsat))"
_SYMBOLS = {"lt": "<", "le": "<=", "eq": "=", "ne": "=", "implies": "=>", "iff": "="}
_SYMBOLS |= {op: op for op in ("and", "or", "not")}


def is_integer(term: Term, integers: frozenset[Term]) -> bool:
    """Whether the term is an integer by its shape, given those that are known to be."""
    if term in integers or term.op in ("floor", "ceiling", "sign", "indicator"):
        return True
    if term.op == "num":
        return bool(term.data.denominator == 1)
    if term.op == "pow":
        exponent = term.args[1]
        return exponent.op == "num" and exponent.data >= 0 and all(is_integer(arg, integers) for arg in term.args)
    closed = term.op in ("add", "mul", "abs", "min", "max", "factorial", "binomial")
    return closed and all(is_integer(arg, integers) for arg in term.args)


def _number(value: Fraction) -> str:
    size = (
        f"{abs(value.numerator)}.0" if value.denominator == 1 else f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    )
    return f"(- {size})" if value < 0 else size


def _is_small(exponent: Fraction) -> bool:
    return max(abs(exponent.numerator), exponent.denominator) <= _MAX_DEGREE


def _is_a_size(term: Term) -> bool:
    return term.op == "abs" or (term.op == "pow" and term.args[1] is num(2))


def _pieces(exponent: Term) -> list[tuple[Fraction, Term]]:
    return [split_coefficient(part) for part in summands(exponent)]


class Problem:
    def __init__(self, formulas: Iterable[Term], integers: frozenset[Term]) -> None:
        self.integers = integers
        self.linear = True
        self.variables: dict[Term, str] = {}
        self._propositions: dict[Term, str] = {}
        self._encoded: dict[Term, str] = {}
        self._pending = list(formulas)
        self._assertions: dict[str, None] = {}
        self._flush()
        self._pending += self._pair_facts()
        self._flush()

    @property
    def text(self) -> str:
        lines = [f"(declare-const {name} Bool)" for name in self._propositions.values()]
        for term, name in self.variables.items():
            if self.linear and is_integer(term, self.integers):
                lines.append(f"(declare-const i{name} Int)(define-fun {name} () Real (to_real i{name}))")
            else:
                lines.append(f"(declare-const {name} Real)")
        lines += [f"(assert {assertion})" for assertion in self._assertions]
        return "\n".join([*lines, "(check-sat-using smt)" if self.linear else _NONLINEAR])

    def _flush(self) -> None:
        while self._pending:
            self._assertions[self._formula(self._pending.pop(0))] = None

    def _formula(self, formula: Term) -> str:
        op = formula.op
        if op in ("true", "false"):
            return op
        if op == "integer" and is_integer(formula.args[0], self.integers):
            return "true"
        if op not in _SYMBOLS or is_judgement(formula):
            return self._propositions.setdefault(formula, f"p{len(self._propositions)}")
        if op not in COMPARISONS:
            return f"({_SYMBOLS[op]} {' '.join(map(self._formula, formula.args))})"
        left, right = map(self._term, formula.args)
        if formula.free and all(is_integer(side, self.integers) for side in formula.args):
            self._assertions[f"(or (= {left} {right}) (<= (+ {left} 1.0) {right}) (<= (+ {right} 1.0) {left}))"] = None
        comparison = f"({_SYMBOLS[op]} {left} {right})"
        return f"(not {comparison})" if op == "ne" else comparison

    def _term(self, term: Term) -> str:
        if term not in self._encoded:
            self._encoded[term] = self._encode(term)
        return self._encoded[term]

    def _encode(self, term: Term) -> str:
        op, args = term.op, term.args
        if op == "num":
            too_long = (term.data.numerator * term.data.denominator).bit_length() > 10_000
            return self._variable(term) if too_long else _number(term.data)
        if op in ("add", "mul"):
            self.linear &= op == "add" or sum(arg.op != "num" for arg in args) <= 1
            return f"({'+' if op == 'add' else '*'} {' '.join(map(self._term, args))})"
        if op in ("min", "max"):
            first, rest = args[0], apply(op, *args[1:]) if len(args) > 2 else args[-1]
            return self._choice(le(first, rest) if op == "min" else le(rest, first), first, rest)
        if op == "indicator":
            return self._choice(args[0], num(1), num(0))
        if op == "cases":
            return self._choice(args[1], args[0], Term("cases", args[2:])) if args[2:] else self._term(args[0])
        if op == "pow":
            return self._power(term)
        if op in ("sum", "maximum", "expect") and _is_a_size(args[1]):
            return self._variable(term, le(0, term))
        if op not in FACTS:
            return self._variable(term, _binomial_facts(term) if op == "binomial" else TRUE)
        facts = FACTS[op]
        if facts.expansion:
            return self._term(facts.expansion(args[0]))
        bounds = _table_facts(term)
        if op == "exp":
            factors = [power(exp(unit), num(size)) for size, unit in _pieces(args[0])]
            if factors != [term] and all(_is_small(size) for size, _ in _pieces(args[0])):
                self._pending.append(bounds)
                return self._term(mul(*factors))
        return self._variable(term, bounds)

    def _choice(self, condition: Term, then: Term, otherwise: Term) -> str:
        return f"(ite {self._formula(condition)} {self._term(then)} {self._term(otherwise)})"

    def _power(self, term: Term) -> str:
        base, exponent = term.args
        if exponent.op != "num" or not _is_small(exponent.data):
            return self._variable(term, _power_facts(term))
        top, bottom = exponent.data.numerator, exponent.data.denominator
        self.linear = False
        if (top, bottom) == (-1, 1):
            return self._variable(term, implies(ne(base, 0), eq(mul(term, base), 1)))
        if top == 1 and bottom > 1:
            inverse = eq(power(term, bottom), base)
            return self._variable(term, inverse if bottom % 2 else implies(le(0, base), all_of(le(0, term), inverse)))
        root = power(base, Fraction(1, bottom))
        factor = self._term(root if top >= 0 else Term("pow", (root, MINUS_ONE)))
        return f"(* 1.0 {' '.join([factor] * abs(top))})" if top else "1.0"

    def _variable(self, term: Term, facts: Term = TRUE) -> str:
        name = self.variables[term] = f"v{len(self.variables)}"
        is_root = term.op == "pow" and term.args[1].op == "num" and _is_small(term.args[1].data)
        enclosure = None if term.free or is_root else _enclosure(term)
        self._pending.append(
            enclosure if enclosure and term.op not in ("sin", "cos") else all_of(enclosure or TRUE, facts)
        )
        return name

    def _pair_facts(self) -> list[Term]:
        """Equal arguments give equal values, and a monotone function keeps their order."""
        heads: dict[tuple[Any, ...], list[Term]] = {}
        for term in self.variables:
            if term.op in ("at", "call", "binomial") or term.op in FACTS:
                heads.setdefault((term.op, term.data, len(term.args)), []).append(term)
            elif term.op == "pow" and term.args[1].op != "num":
                heads.setdefault((term.op,), []).append(term)
        pairs = (pair for terms in heads.values() for pair in combinations(terms[:_MAX_PAIRED], 2))
        return [_pair_fact(u, v) for u, v in pairs if u.free or v.free]


@lru_cache(maxsize=4096)
def _pair_fact(u: Term, v: Term) -> Term:
    return all_of(*_pair_facts(u, v))


def _pair_facts(u: Term, v: Term) -> Iterable[Term]:
    if u.op not in FACTS and any(a.op == b.op == "num" and a is not b for a, b in zip(u.args, v.args, strict=True)):
        return
    # Undefined terms are free variables, and nothing stops those with equal arguments from being equal.
    yield implies(all_of(*map(eq, u.args, v.args)), eq(u, v))
    for first, second in ((u, v), (v, u)):
        a, b = first.args[0], second.args[0]
        if u.op in FACTS and FACTS[u.op].increasing:
            yield implies(all_of(FACTS[u.op].domain(a), FACTS[u.op].domain(b), lt(a, b)), lt(first, second))
        elif u.op in ("floor", "factorial"):
            yield implies(all_of(le(a, b), TRUE if u.op == "floor" else le(1, a)), le(first, second))
        elif u.op == "pow" and u.args[1] is v.args[1]:
            yield implies(all_of(le(0, a), lt(a, b), lt(0, u.args[1])), lt(first, second))


@lru_cache(maxsize=4096)
def _power_facts(term: Term) -> Term:
    base, exponent = term.args
    above = any_of(all_of(lt(1, base), lt(0, exponent)), all_of(lt(base, 1), lt(exponent, 0)))
    below = any_of(all_of(lt(base, 1), lt(0, exponent)), all_of(lt(1, base), lt(exponent, 0)))
    against_one = all_of(implies(above, lt(1, term)), implies(below, lt(term, 1)), implies(eq(base, 1), eq(term, 1)))
    factors = [power(power(base, unit), num(size)) for size, unit in _pieces(exponent)]
    splits = exponent.op != "num" and factors != [term] and all(_is_small(size) for size, _ in _pieces(exponent))
    return all_of(
        implies(lt(0, base), all_of(lt(0, term), against_one, eq(term, mul(*factors)) if splits else TRUE)),
        implies(all_of(eq(base, 0), lt(0, exponent)), eq(term, 0)),
        implies(eq(exponent, 0), eq(term, 1)),
        implies(eq(exponent, 1), eq(term, base)),
        any_of(eq(term, 1), eq(term, -1)) if base is MINUS_ONE else TRUE,
    )


@lru_cache(maxsize=4096)
def _table_facts(term: Term) -> Term:
    facts, argument = FACTS[term.op], term.args[0]
    return implies(facts.domain(argument), facts.bounds(argument, term))


def _binomial_facts(term: Term) -> Term:
    n, k = term.args
    return all_of(implies(all_of(le(0, k), le(k, n)), le(1, term)), implies(lt(k, 0), eq(term, 0)))


@lru_cache(maxsize=1024)
def _enclosure(term: Term) -> Term | None:
    """Short rational bounds on a constant."""
    ball = enclose(term, {}, 256)
    if ball is None or not ball.is_finite():
        return None
    mantissa, exponent = map(int, ball.abs_upper().man_exp())
    shift = _CONSTANT_BITS - mantissa.bit_length() - exponent
    if abs(shift) > 2000:
        return None
    scale = Fraction(2) ** shift
    scaled = enclose(mul(scale, term), {}, 256)
    if scaled is None:
        return None
    low, high = (int(end.unique_fmpz()) for end in (scaled.lower().floor(), scaled.upper().ceil()))
    return all_of(le(low / scale, term), le(term, high / scale))


@cache
def _context() -> Any:
    import z3

    return z3.Context()


@lru_cache(maxsize=1 << 14)
def solve(problem: str, effort: int) -> str:
    """`unsat`, `sat` or `unknown`. The effort is Z3's own count of work; its clock is only a backstop."""
    import z3

    limits = f"(reset)(set-option :rlimit {effort})(set-option :timeout {100 + effort // 200})"
    try:
        answer = z3.Z3_eval_smtlib2_string(_context().ref(), limits + problem).strip()
    except z3.Z3Exception:
        return "unknown"
    return str(answer) if answer in ("unsat", "sat") else "unknown"
