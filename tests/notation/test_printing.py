import re
from fractions import Fraction

import pytest

from derive.notation import latex, latex_pieces, mathml, plain, read, width
from derive.terms import Term
from derive.terms.build import add, all_of, apply, div, exp, le, lt, mul, power, sqrt, sub, sym

x, y, w = sym("x"), sym("y"), sym(r"\omega")
X = Term("call", (w,), "X")


@pytest.mark.parametrize(
    "text",
    [
        r"(1 + x)\log(1 + x) - x \ge \frac{x^2}{2 + 2x}",
        r"\left(1 + \frac{x}{n}\right)^n \le e^x",
        r"\log^2 n + \sin x\cos x",
        r"e^{-t^2/2} + \sqrt[3]{x}",
        r"\mathbb{P}\left(\sum_{i=1}^n X_i \ge t\right)",
        r"0 \le x < 1",
        r"\forall s \ge 0: s^2 \ge -s",
        r"X_1, \dots, X_n\text{ i.i.d.}",
    ],
)
def test_latex_is_written_as_a_lecturer_would(text):
    assert latex(read(text)) == text


@pytest.mark.parametrize(
    ("term", "as_latex", "as_plain"),
    [
        (sub(x, mul(2, y)), "x - 2y", "x - 2*y"),
        (mul(Fraction(-2, 3), x, power(y, -2)), r"-\frac{2x}{3y^2}", "-2*x/(3*y^2)"),
        (div(1, sqrt(x)), r"\frac{1}{\sqrt{x}}", "1/sqrt(x)"),
        (add(exp(1), exp(x)), "e + e^x", "e + e^x"),
        (all_of(lt(0, x), le(x, 1)), r"0 < x \le 1", "0 < x <= 1"),
        (apply("expect", w, power(X, 2)), r"\mathbb{E}[X^2]", "E[X^2]"),
        (apply("expect", w, apply("indicator", lt(X, x))), r"\mathbb{P}(X < x)", "P(X < x)"),
        (apply("almost", w, le(0, X)), r"0 \le X", "0 <= X"),
        (apply("sum", sym("i#0"), mul(sym("i#0"), sym("i")), 1, x), r"\sum_{j=1}^x ji", "sum(j*i, j, 1, x)"),
        (apply("finite", 1, x), r"\{1, x\}", "{1, x}"),
        (mul(sym("f"), add(x, y)), r"f \cdot (x + y)", "f*(x + y)"),
    ],
)
def test_core_terms(term, as_latex, as_plain):
    assert (latex(term), plain(term)) == (as_latex, as_plain)


@pytest.mark.parametrize(
    "name", [r"\input{notes}", "<script>", "x\n", "a_{$%&}", r"\hat{\write}", r"\mathbf{\def}", "\x1b[2J", ""]
)
def test_no_name_brings_markup_into_the_output(name):
    for term in (sym(name), Term("at", (x,), name), Term("call", (x,), name)):
        assert set(re.findall(r"\\[a-z]*|[$%&#\n]", latex(term))) <= {r"\mathrm", r"\hat"}
        assert "<script" not in mathml(term)
        assert plain(term).isprintable()


def test_a_sum_comes_in_pieces_that_add_up():
    term = read(r"-a + \frac{b}{c} - (d + 1)")
    pieces = latex_pieces(term)
    assert [text for text, _ in pieces] == ["-a", r"+ \frac{b}{c}", "- (d + 1)"]
    assert sum(size for _, size in pieces) == pytest.approx(width(term))
