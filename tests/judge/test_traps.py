"""Claims whose obvious reading is not the literal one. None may get the wrong verdict."""

import pytest

from derive.judge import Claim
from derive.judge.trial import _Trial
from derive.notation import ReadError, read, read_claim
from derive.terms.build import integer, sym


def status(judge, claim, *given):
    reading = read_claim(claim, given)
    return judge.decide(Claim(reading.statement, reading.given)).status


FALSE = [
    (r"\mathbb{E}[X^2] < \infty", r"\mathbb{E}[|X|] < \infty"),
    (r"\mathbb{E}[e^X] < \infty", r"X \ge 0", r"\mathbb{E}[X] = 1"),
    (r"\frac{d}{dx} (y^2) = 0", "x^2 + y^2 = 1"),
    (r"\frac{d}{dx} (u^2) = 0", "x^2 = u"),
    (r"(\mathbf{u} \cdot \mathbf{v})^2 = (\mathbf{u} \cdot \mathbf{u})(\mathbf{v} \cdot \mathbf{v})",),
    (r"\|X\|_2 \le \|X\|_1", r"X \text{ random}"),
    (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}",),
]

REFUTED = [
    ("f((a+b)/2) = (a+b)/2", "f(a) = a", "f(b) = b"),
    ("f(y) = y", "f(x^*) = x^*"),
    ("f(2) = 5", "f(x) = x^2"),
    ("f(x) > 1", "f(x) > 0"),
    (r"\mathbb{P}(X \ge t) \le 1/4", r"\mathbb{P}(X > t) \le 1/4"),
    ("f(b) = g(b)", "f(a) = g(a)"),
    (r"\frac{d}{dx} (z^2) = 0", "z = y^2", "y = x^2"),
    (r"\frac{d}{dx} (2f(t)) = 0", "f(t) = tx"),
    (r"\int_0^1 a_n dx = a_n", "a_n = x^n", r"n \in \mathbb{N}"),
    (r"\int_0^1 y \, dx = y", "y = x^2"),
    ("f(2) = f(3)", "f(x) = xy/x", "y = x^2"),
    (r"x_j \le \min_{1 \le i \le n} x_i",),
    (r"x_{n+1} \le \max_{1 \le i \le n} x_i",),
    (r"X \ge \mathbb{E}[X] \implies X = \mathbb{E}[X]", r"X \text{ random}"),
]

PROVED = [
    (r"X \ge 0 \implies \mathbb{E}[X] \ge 0", r"X \text{ random}"),
    (r"\mathbb{E}[X^2] \ge 0", r"\mathbb{E}[X^2] < \infty"),
    (r"\mathbb{E}[X_1] = \mathbb{E}[X_2]", r"X_1, \dots, X_n \text{ i.i.d.}"),
    (r"\lim_{n \to \infty} b = 0", "b = 2a", "a = 1/n"),
    (r"\frac{d}{dx} f(t) = t", "f(t) = tx"),
    ("f(2) = 16", "f(x) = y^2", "y = x^2"),
    (r"x_{ij} \ge 0", r"x_{ji} \ge 0"),
]

TRUE = [
    (r"f(y) \ge f(x) + \nabla f(x) (y - x)", r"f \text{ convex}"),
    ("f_x(x,y) = y", "f(x,y) = xy"),
    ("y'' + y = 0", r"y = \sin x"),
    (r"\dot{x} = 2t", "x = t^2"),
    (r"du = 2x\,dx", "u = x^2"),
    (r"\sum_{i=1}^n (x_i - \bar{x}) = 0",),
    (r"\sup_x y = 0", "y = -x^2"),
    (r"\lim_{x\to\infty} y = 0", r"|y| \le 1/x", "x > 0"),
    ("f(2) = f(0)", "f(x+1) = f(x)"),
    ("T(2) = 4", "T(n) = 2T(n-1)", "T(0) = 1"),
    (r"|f(x) - f(y)| \le L|x-y|", r"|f'(x)| \le L"),
    (r"\mathbb{E}[e^{2X}] \le e^2", r"\mathbb{E}[e^{\lambda X}] \le e^{\lambda^2/2}"),
    (r"\mathbb{P}(\Omega) = 1",),
    ("f(x) = e^x", "f'(x) = f(x)", "f(0) = 1"),
    ("C(4,2) = 6",),
    (r"\|x\|_1 \le \sqrt{d} \|x\|_2",),
    (r"|x_2| \le \|x\|", r"x \in \mathbb{R}^n"),
    (r"x_j \le \max_{1 \le i \le n} x_i",),
    (r"e^{i\pi} = -1",),
]


@pytest.mark.parametrize("texts", FALSE, ids=str)
def test_is_not_proved(judge, texts):
    assert status(judge, *texts) in ("unknown", "tested", "refuted")


@pytest.mark.parametrize("texts", REFUTED, ids=str)
def test_is_refuted(judge, texts):
    assert status(judge, *texts) == "refuted"


@pytest.mark.parametrize("texts", PROVED, ids=str)
def test_is_proved(judge, texts):
    assert status(judge, *texts) == "proved"


@pytest.mark.parametrize("texts", TRUE, ids=str)
def test_is_not_refuted(judge, texts):
    assert status(judge, *texts) != "refuted"


@pytest.mark.parametrize(
    "texts",
    [
        (r"u \times v = v \times u", r"u, v \in \mathbb{R}^3"),
        (r"\vec{a} \times \vec{b} = \vec{b} \times \vec{a}",),
        (r"\pi = 3.14159\ldots",),
    ],
    ids=str,
)
def test_is_not_misread(texts):
    with pytest.raises(ReadError):
        read_claim(texts[0], texts[1:])


def test_a_fact_does_not_lend_its_dimension_to_a_letter_of_the_claim():
    claim = Claim(read(r"d\|u\|^2 \ge 1"), (read(r"\|u\|^2 = 1"),), facts=(read(r"\|2u\|^2 = 4"),))
    goal = _Trial(claim, 1.0, print).sequent.goal
    assert not goal.region.knows(integer(sym("d")))
