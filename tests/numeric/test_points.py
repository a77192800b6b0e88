from fractions import Fraction

import mpmath
import pytest
from flint import ctx, fmpq

from derive.notation import read
from derive.numeric import approximate, enclose, truth
from derive.numeric.roots import root_between
from derive.terms.build import eq, lt, sym
from derive.terms.lowering import lower

X = sym("x")


def term(text):
    return lower(read(text, "latex"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r"(-8)^{1/3}", "-2"),
        (r"0^0", "1"),
        (r"\binom{-1}{3}", "-1"),
        (r"\sum_{k=1}^{0} \frac1k", "0"),
        (r"\sum_{k=1}^\infty \frac{1}{k^2}", r"\pi^2/6"),
        (r"\sum_{k=1}^\infty \frac{1}{k(k+1)}", "1"),
        (r"\sum_{k=1}^\infty \frac{(-1)^{k+1}}{k}", r"\log 2"),
        (r"\sum_{k=0}^\infty \frac{(-1)^k 3^{2k+1}}{(2k+1)!}", r"\sin 3"),
        (r"\sum_{k=1}^\infty \frac{2^k}{(2^k + 1)(2^{k+1}+1)}", "1/3"),
        (r"\sum_{k=1}^{1000000000} k^2", r"\frac{1000000000 \cdot 1000000001 \cdot 2000000001}{6}"),
        (r"\sum_{k=1}^\infty \sum_{j=1}^\infty \frac{2^{-k}}{j^2}", r"\pi^2/6"),
        (r"\prod_{k=2}^\infty (1 - 1/k^2)", "1/2"),
        (r"\int_1^4 \sqrt{x}\,dx", "14/3"),
        (r"\int_4^1 x\,dx", "-15/2"),
        (r"\int_0^{4\pi} |\sin x|\,dx", "8"),
        (r"\int_0^3 \lfloor x \rfloor\,dx", "3"),
        (r"\int_0^1 \log x\,dx", "-1"),
        (r"\int_{-1}^1 \frac{1}{\sqrt{|x|}}\,dx", "4"),
        (r"\int_0^1 \sqrt{\log(1/x)}\,dx", r"\sqrt{\pi}/2"),
        (r"\int_0^\infty \frac{1}{1+x^2}\,dx", r"\pi/2"),
        (r"\int_0^\infty e^{-(x-500)^2}\,dx", r"\sqrt{\pi}"),
        (r"\lim_{x \to 0} \frac{x - \sin x}{x^3}", "1/6"),
        (r"\lim_{x \to 0^-} 5^{1/x}", "0"),
        (r"\lim_{x \to 0} (1+x)^{1/x}", "e"),
        (r"\lim_{n \to \infty} \frac{n!}{n^n e^{-n} \sqrt{n}}", r"\sqrt{2\pi}"),
        (r"\inf_{x > 0} (x + 2/x)", r"2\sqrt{2}"),
        (r"\sup_{x} (x - e^x)", "-1"),
    ],
)
def test_an_enclosure_is_narrow_and_contains_the_value(text, value):
    ball, expected = enclose(term(text), {}), enclose(term(value), {}, 128)
    assert ball.overlaps(expected)
    assert ball.rad() < 1e-5 * (1 + abs(expected))


@pytest.mark.parametrize(
    "text",
    [
        r"1/0",
        r"0 \cdot \log 0",
        r"\sqrt{-1}",
        r"(-1)^{\pi}",
        r"\tan(\pi/2)",
        r"9^{9^{9^9}}",
        r"\sum_{k=1}^{1/2} k",
        r"\sum_{k=1}^\infty \frac1k",
        r"\sum_{k=0}^\infty (-1)^k",
        r"\sum_{k=0}^\infty 2^k",
        r"\sum_{k=1}^\infty \frac{1}{(k-1000)^2}",
        r"\int_{-1}^1 \frac1x\,dx",
        r"\int_0^1 \frac{1}{(3x-1)^2}\,dx",
        r"\int_1^\infty \frac{1}{\sqrt{x}}\,dx",
        r"\int_0^\infty \frac{\sin x}{x}\,dx",
        r"\lim_{x \to 0} \frac{|x|}{x}",
        r"\lim_{x \to 0} \sqrt{x}",
        r"\lim_{x \to 0} (\pi + 10^{-60} \arctan(1/x))",
        r"\lim_{x \to \infty} \sin x",
        r"\sup_{x} x^2",
        r"\max_{0 < x < 1} x",
    ],
)
def test_what_is_undefined_or_out_of_reach_has_no_enclosure(text):
    assert enclose(term(text), {}) is None


@pytest.mark.parametrize(
    ("text", "place", "value"),
    [
        (r"\frac{d}{dx} x^3", 2, 12),
        (r"\frac{d^2}{dx^2} \frac1x", 1, 2),
        (r"\frac{d}{dx} |x|", -3, -1),
        (r"\frac{d}{dx} \int_0^{x^2} t\,dt", 2, 16),
        (r"\frac{d}{dx} \int_0^1 x^2 t\,dt", 3, 3),
        (r"\frac{d}{dx} |x|", 0, None),
        (r"\frac{d}{dx} \lfloor x \rfloor", 1, None),
        (r"\frac{d}{dx} \max(x, 2x)", 0, None),
        (r"\frac{d}{dx} \sqrt{x}", 0, None),
    ],
)
def test_a_derivative_exists_only_where_the_body_is_smooth(text, place, value):
    ball = enclose(term(text), {X: Fraction(place)})
    assert ball is None if value is None else ball.contains(value) and ball.rad() < 1e-6


def test_mixed_partial_derivatives():
    point = {X: Fraction(2), sym("y"): Fraction(3)}
    assert enclose(term(r"\frac{\partial^2}{\partial x \partial y} (x^2 y^3)"), point).contains(108)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\lfloor \tanh 300 \rfloor = 0", True),
        (r"\log(1 + 10^{-30}) > 0", True),
        (r"e^{\pi\sqrt{163}} \ge 640320^3 + 744", False),
        (r"\sin(\pi/6) = 1/2", True),
        (r"\sin \pi > 0", False),
        (r"e^{\log 2} = 2", True),
        (r"\sqrt{2}\sqrt{3} = \sqrt{6}", True),
        (r"\frac{1}{1+\sqrt{2}} = \sqrt{2} - 1", True),
        (r"\cos(\arcsin(3/5)) = 4/5", True),
        (r"\lfloor \log_2 8 \rfloor = 3", True),
        (r"\Gamma(1/2) = \sqrt{\pi}", None),
        (r"1/0 = 1/0", None),
        (r"\sup_{x} x^2 \le 3", False),
        (r"\lim_{x \to \infty} \log x = \infty", True),
        (r"\forall x: e^x > 0", True),
        (r"\forall x: x^2 > x", False),
    ],
)
def test_truth_is_certain_or_none(text, expected):
    assert truth(term(text), {}) is expected


def test_a_letter_may_have_a_closed_form_as_its_value():
    assert truth(term("e^{3x} = 2"), {X: term(r"\frac{\log 2}{3}")}) is True
    assert truth(term("e^{3x} = 2"), {X: term(r"\frac{\log 2}{3} + 10^{-100}")}) is False


def test_a_bound_letter_hides_the_closed_form_of_a_free_one():
    assert truth(term(r"\sum_{x=1}^{2} \lfloor \sqrt{x} \rfloor = 2"), {X: term(r"\sqrt{17}")}) is True


def test_a_root_between_two_rationals_satisfies_its_equation():
    root = root_between(X, term(r"\cos x - x"), fmpq(739, 1000), fmpq(740, 1000))
    assert truth(eq(term(r"\cos x"), X), {X: root}) is True
    assert truth(lt(X, Fraction(7391, 10000)), {X: root}) is True


def test_a_change_of_sign_across_a_pole_is_not_a_root():
    assert enclose(root_between(X, term(r"\tan x"), fmpq(3, 2), fmpq(8, 5)), {}) is None


def test_an_estimate_stands_in_where_there_is_no_enclosure():
    area = term(r"\int_0^{\sqrt{2}} \sqrt{2 - x^2}\,dx")
    assert enclose(area, {}) is None
    assert abs(approximate(area, {}) - mpmath.pi / 2) < 1e-7


def test_a_divergent_series_has_no_estimate():
    assert approximate(term(r"\sum_{k=0}^\infty 2^k"), {}) is None
    assert approximate(term(r"\sum_{k=1}^\infty \frac1k"), {}) is None


def test_the_global_precision_is_left_as_it_was():
    before = ctx.prec
    enclose(term("1/0"), {}, 999)
    assert ctx.prec == before
