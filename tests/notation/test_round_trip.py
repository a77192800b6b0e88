"""Printing a term and reading it back keeps its meaning, and no text can crash the reader."""

import contextlib
import xml.etree.ElementTree as ElementTree
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.notation import ReadError, Vocabulary, latex, mathml, plain, read
from derive.notation.fingerprint import agree, fingerprint
from derive.notation.symbols import words
from derive.terms import Term
from derive.terms.build import PI, TRUE, apply, num, sym
from derive.terms.lowering import lower

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)

NAMES = ["x", "y", "d", "l", "n", "k", "T", r"\lambda", r"\hat{x}", "x'", "x^*", r"x_{\max}"]
VOCABULARY = Vocabulary(functions={"f"}, letters={*NAMES, "a_"})
K, X = sym("k"), sym("x")
UNARY = ["neg", "sqrt", "abs", "log", "sin", "exp", "floor", "factorial", "positive_part", "E", "Var", "norm", "atan"]
BINARY = ["add", "add", "mul", "mul", "mul", "div", "pow", "max", "binomial", "logbase", "root", "inner"]

leaves = st.one_of(
    st.sampled_from([*map(sym, NAMES), PI, Term("e"), Term("decimal", (), "0.25"), Term("at", (K,), "a")]),
    st.integers(0, 12).map(num),
)


def grown(terms):
    return st.one_of(
        st.builds(apply, st.sampled_from(UNARY), terms),
        st.builds(apply, st.sampled_from(BINARY), terms, terms),
        st.builds(apply, st.sampled_from(["add", "mul"]), terms, terms, terms),
        st.builds(lambda u: Term("call", (u,), "f"), terms),
        st.builds(lambda op, u: apply(op, K, u, 1, sym("n")), st.sampled_from(["sum", "product", "maximum"]), terms),
        st.builds(lambda u, b: apply("integral", X, u, 0, b), terms, leaves),
        st.builds(lambda u, side: Term("limit", (X, u, num(0)), side), terms, st.sampled_from([None, "+", "-"])),
        st.builds(lambda u: apply("derivative", X, apply("add", u, X), X), terms),
        st.builds(lambda u: apply("sup", X, u, apply("gt", X, 0)), terms),
        st.builds(lambda op, u, v: apply(op, apply("le", u, v)), st.sampled_from(["P", "indicator"]), terms, terms),
        st.builds(lambda u, v: apply("cases", u, apply("lt", X, v), v, TRUE), terms, terms),
    )


expressions = st.recursive(leaves, grown, max_leaves=8)
relations = st.builds(apply, st.sampled_from(["le", "lt", "eq", "ne", "ge"]), expressions, leaves)
formulas = st.recursive(
    relations,
    lambda parts: (
        st.builds(apply, st.sampled_from(["and", "or", "implies", "iff"]), parts, parts)
        | st.builds(apply, st.just("not"), parts)
    ),
    max_leaves=3,
)
arithmetic = st.recursive(
    st.sampled_from([X, sym("y"), num(2), num(-3), num(Fraction(-2, 3)), num(Fraction(1, 2))]),
    lambda terms: (
        st.builds(apply, st.sampled_from(["add", "mul", "div", "pow"]), terms, terms)
        | st.builds(apply, st.sampled_from(["neg", "sqrt", "exp"]), terms)
    ),
    max_leaves=6,
)
printers = pytest.mark.parametrize(("printer", "syntax"), [(latex, "latex"), (plain, "plain")])


@printers
@seeded
@given(term=expressions | formulas)
def test_written_terms_come_back(printer, syntax, term):
    assert lower(read(printer(term), syntax, VOCABULARY)) is lower(term), printer(term)


@printers
@seeded
@given(term=arithmetic.map(lower))
def test_core_terms_come_back_with_their_value(printer, syntax, term):
    value = fingerprint(term)
    if 1e-6 < abs(value) < 1e6:
        assert agree(read(printer(term), syntax, VOCABULARY), term), printer(term)


@seeded
@given(term=expressions | formulas)
def test_mathml_is_well_formed(term):
    root = ElementTree.fromstring(mathml(term))
    arity = {"mfrac": 2, "msup": 2, "msub": 2, "msubsup": 3, "mroot": 2, "munder": 2, "munderover": 3}
    assert all(len(element) == arity.get(element.tag, len(element)) for element in root.iter())


PIECES = words(
    r"x y n i f E P d e 1 2 12 0.5 + - * / ^ _ ( ) [ ] { } | \| , ; : . ! ' = < \le \in \sim \dots \frac \sqrt \sum "
    r"\max \sup \int \lim \to \log \sin \left \right \{ \} \text \mathbb{E} \Pr \mathbb{R} \hat \bar \pm \forall \cup "
    r"\text{convex} \text{i.i.d.} \text{for} \begin{cases} \end{cases} & \\ \infty \nabla \top ² ᵢ √ % x_1 x_n dx"
)


@pytest.mark.parametrize("syntax", ["latex", "plain"])
@settings(seeded, max_examples=1000)
@given(text=st.lists(st.sampled_from(sorted(PIECES)), max_size=12).map(" ".join) | st.text(max_size=12))
def test_any_text_is_read_or_refused(syntax, text):
    with contextlib.suppress(ReadError):
        assert latex(read(text, syntax))
