"""A given about the argument of a function, or the index of a sequence, is the range of what is said of it."""

import pytest

from derive.judge import Claim
from derive.notation import read_claim


def verdict(judge, claim, *given):
    reading = read_claim(claim, given)
    return judge.decide(Claim(reading.statement, reading.given, repair=True))


OUTSIDE = [
    ("f(-1) = -1", "f(x) = x", "x>0"),
    ("f(-1) = 1", "f(x) = x", "x>0"),
    ("f(y) = y", "f(x) = x", "x>0"),
    ("f(x-1) = x-1", "f(x) = x", "x>0"),
    ("f'(-1) = 1", "f(x) = x", "x>0"),
    ("g(1) = -4", "g(x) = f(x-5)", "f(x) = x", "x>0"),
    (r"\int_{-1}^1 f(x) dx = 0", "f(x) = x", "x>0"),
    (r"\lim_{x\to-\infty} f(x) = 0", "f(x) = 1/x", "x>0"),
    (r"\lim_{x\to 0^-} f(x) = 0", "f(x) = x", r"x\ge 0"),
    ("f(1/2) = 1/2", "f(n) = n", r"n \in \mathbb{N}"),
    ("f(2,1) = 1", "f(x,y) = x-y", "x<y"),
    ("f(2a) = 2a", "f(x) = x", "0<x<a"),
    (r"\mathbb{E}[f(X)] = \mathbb{E}[X]", "f(x) = x", "x>0"),
    (r"\sup_{x} f(x) \le 1", "f(x) = e^{-x}", "x>0"),
    ("a_1 = 1", "a_n = n", r"n \ge 2"),
    ("a_{n-1} = n-1", "a_n = n", r"n \ge 2"),
    (r"\sum_{k=1}^n a_k = n(n+1)/2", "a_n = n", r"n \ge 2", r"n \in \mathbb{N}"),
    (r"\sum_{k=1}^n a_k = n(n+1)/2", "a_n = n", r"n \ge N", r"n, N \in \mathbb{N}"),
    ("a_{n+1} = n+1", "a_k = k", r"1 \le k \le n"),
    (r"\int_0^1 a_1 dx = 1/2", "a_n = x^n", r"n \ge 2"),
    (r"\mathbb{E}[X_1] = \mathbb{E}[Y]", "X_n = nY", r"n \ge 2", r"Y \text{ random}"),
    (r"\|x_1\| = \|u\|", "x_n = n u", r"n \ge 2", r"u \in \mathbb{R}^d"),
    ("f(0) = 7", r"f(x) = \sin(x)/x", r"x \ne 0", "f(0) = 1"),
    ("f(-1) = -1", "f(x) = x", "x > x_0"),
    ("f(-1) = -1", "f(x) = x", r"x \in A"),
    ("f(-1) = -1", "f(x) = x", r"x \in [0,1]"),
    ("f(-1) = -1", "f(x) := x", "x > 0"),
    ("f_2(-1) = -2", "f_n(x) = nx", "x > 0"),
    ("f_1(1) = 1", "f_n(x) = nx", "n > 1"),
]

INSIDE = [
    ("g(7) = 2", "g(x) = f(x-5)", "f(x) = x", "x>0"),
    ("f(2) = 2", "f(x) = x", "x>0"),
    ("f(f(x)) = x", "f(x) = 1/x", "x>0"),
    ("f(x+1) = x+1", "f(x) = x", "x>0"),
    ("f''(x) = 2", "f(x) = x^2", "x>0"),
    ("f(x) < f(y)", "f(x) = x^2", "0<x<y"),
    (r"f(x)+f(y) \ge 1/2", "f(x) = x^2", "x+y=1"),
    ("f(3) = 9", "f(x) = x^2", "x=2"),
    ("|f(x) - f(a)| < 2d", "f(x) = 2x", "0<|x-a|<d"),
    (r"\int_0^1 f(t) dt = 1/2", "f(x) = x", "x>0"),
    (r"\int_0^x f(t) dt = x^2/2", "f(x) = x", "0<x<1"),
    (r"\int_0^\infty f(x) dx = 1", "f(x) = e^{-x}", "x>0"),
    (r"\lim_{x\to\infty} f(x) = 0", "f(x) = 1/x", "x>a"),
    (r"\lim_{x\to 0} f(x) = 1", r"f(x) = \sin(x)/x", "x>0"),
    (r"\lim_{x\to 0} f(x) = 1", r"f(x) = \sin(x)/x", r"x \ne 0"),
    (r"\lim_{h\to 0} (f(x+h)-f(x))/h = 2x", "f(x) = x^2", "x>0"),
    (r"f(0) + f(\pi) = 1", r"f(x) = \sin(x)/x", r"x \ne 0", "f(0) = 1"),
    ("f(-1) + f(1) = 1 + f(-1)", "f(x) = x", "x>0"),
    (r"\sum_{k=1}^n f(k) = n(n+1)/2", "f(n) = n", r"n \in \mathbb{N}"),
    (r"\mathbb{E}[f(X)] = \mathbb{E}[X]", "f(x) = x", "x>0", "X>0"),
    (r"\sup_{x>0} f(x) \le 1", "f(x) = e^{-x}", "x>0"),
    (r"y > 0 \implies f(y) = y", "f(x) = x", "x>0"),
    (r"f(u) \ge 0", r"f(x) = \|x\|^2", r"\|x\| \le 1", r"\|u\| \le 1", r"u, x \in \mathbb{R}^d"),
    ("a_2 = 2", "a_n = n", r"n \ge 2"),
    ("a_{n+1} = n+1", "a_n = n", r"n \ge 2"),
    ("a_1 + a_2 = 7", "a_n = n", r"n \ge 2", "a_1 = 5"),
    (r"\sum_{k=1}^3 a_k = a_1 + 5", "a_n = n", r"n \ge 2"),
    (r"\sum_{k=1}^n a_k = n(n+1)/2", "a_n = n", r"n \in \mathbb{N}"),
    (r"\mathbb{E}[X_2] = 2\mathbb{E}[Y]", "X_n = nY", r"n \ge 2", r"Y \text{ random}"),
    (r"\|x_2\| = 2\|u\|", "x_n = n u", r"n \ge 2", r"u \in \mathbb{R}^d"),
    (r"\|f(2)\| = 2\|u\|", "f(t) = t u", "t > 0", r"u \in \mathbb{R}^d"),
    ("a_3 = 4a_1", "a_n = 2a_{n-1}", r"n \ge 2"),
    ("a_m < a_n", "a_n = n^2", r"1 \le m < n"),
    (
        r"\mathbb{E}[S_n] = n\mu",
        r"S_n = \sum_{i=1}^n X_i",
        r"X_1, \dots, X_n \text{ i.i.d.}",
        r"\mathbb{E}[X_i] = \mu",
        r"n \ge 2",
    ),
    (r"\sum_{i=1}^n y_i = 2\sum_{i=1}^n x_i", "y_i = 2x_i", r"1 \le i \le n", r"n \in \mathbb{N}"),
]

FALSE_INSIDE = [
    ("f(y) = y + 1", "f(x) = x", "x > 0"),
    ("f(2) = 3", "f(x) = x", "x > 0"),
    ("a_1 + a_2 = 3", "a_n = n", r"n \ge 2", "a_1 = 5"),
]

BEYOND_A_BOUND = [
    ("a_{n+1} > 0", "a_k > 0", r"1 \le k \le n"),
    ("a_{n+1} = 2a_n", "a_k = 2a_{k-1}", r"2 \le k \le n"),
    ("a_1 > 0", "a_n > 0", r"n \ge n_0"),
    ("a_1 > 0", "a_n > 0", r"n \ge N"),
    ("a_1 > 0", "a_n > 0", r"n \ge m"),
    ("a_1 > 0", "a_n > 0", r"n \ge k"),
    ("a_1 > 0", "a_k > 0", r"k \ge n"),
    ("a_2 = 2a_1", "a_{n+1} = 2a_n", r"n \ge n_0"),
    (r"\sum_{k=1}^n a_k \ge 0", "a_{n+1} > a_n", "a_1 = 0", r"n \ge N", r"n \in \mathbb{N}"),
    (r"\sum_{k=1}^n a_k \ge 0", "a_k > 0", r"k \ge m", r"n \in \mathbb{N}"),
    ("f(-1) > 0", "f(x) > 0", "x > x_0"),
]


@pytest.mark.parametrize("texts", OUTSIDE, ids=str)
def test_a_use_outside_the_range_is_undecided(judge, texts):
    found = verdict(judge, *texts)
    assert (found.status, found.cause) == ("unknown", "undefined")
    assert "outside that range" in found.reason


@pytest.mark.parametrize("texts", INSIDE, ids=str)
def test_a_use_inside_the_range_is_proved(judge, texts):
    assert verdict(judge, *texts).status == "proved"


@pytest.mark.parametrize("texts", FALSE_INSIDE, ids=str)
def test_a_failure_inside_the_range_is_refuted(judge, texts):
    assert verdict(judge, *texts).status == "refuted"


@pytest.mark.parametrize("texts", BEYOND_A_BOUND, ids=str)
def test_a_general_given_stops_at_its_bound(judge, texts):
    assert verdict(judge, *texts).status == "refuted"
