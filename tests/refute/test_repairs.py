import pytest

from derive.notation import plain, read
from derive.refute import find_counterexample, repairs
from derive.terms.elaboration import elaborate


def offered(claim, *given):
    return list(repairs(read(claim, "latex"), [read(text, "latex") for text in given]))


@pytest.mark.parametrize(
    ("parts", "description"),
    [
        ([r"\sqrt{x^2} = x"], "holds if x >= 0"),
        ([r"(a-b)^2 = a^2 + 2ab + b^2"], "a sign"),
        ([r"(a+b)^2 = a^2 + b^2"], "lacks 2*a*b"),
        ([r"\frac{d}{dx} e^{3x} = e^{3x}"], "a factor of 3"),
        ([r"(x^2)^3 = x^5"], "x^6"),
        ([r"e^x \le 1 + x"], "the direction"),
        ([r"e^x > 1 + x"], "> should be >="),
        ([r"|a+b| = |a| + |b|"], "holds if a >= 0 and b >= 0"),
        ([r"\lfloor x \rfloor = x"], "= should be <="),
        ([r"n^2 \le 2^n", r"n \in \mathbb{N}"], "holds if n >= 4"),
        ([r"\sum_{k=0}^{n} 2^k = 2^n - 1", r"n \in \mathbb{N}"], "n + 1"),
        ([r"\sum_{i=1}^n (a_i - a_{i+1}) = a_1 - a_n"], "a_n should be a_(n + 1)"),
        ([r"u \le \frac{n}{8M^2}", "n, u, M > 0", r"\sqrt{2u/n} \ge \frac{4uM}{3n}"], "a factor of 9"),
        ([r"\mathbb{E}[XY] = \mathbb{E}X \, \mathbb{E}Y", r"X, Y \text{ random}"], "holds if X, Y independent"),
        ([r"\Pr(X \ge t) \le \mathbb{E}X / t", r"X \text{ random}", "t > 0"], "holds if X >= 0"),
        ([r"2x + 3 = 7 \implies 2x = 10"], "10 should be 4"),
        ([r"2u \ge 16u^2/9 \implies u \le 1/8", "u > 0"], "9"),
        ([r"\sum_{i=1}^n (x_i + c) = \sum_{i=1}^n x_i + c"], "+ n*c"),
        ([r"-2x < 6 \iff x < -3"], "< should be >"),
    ],
)
def test_the_first_repair_names_the_slip_and_is_not_false(parts, description):
    first = offered(*parts)[0]
    assert description in first.description
    assert find_counterexample(*elaborate(first.statement, first.given)) is None


def test_a_repair_keeps_the_form_that_the_author_wrote():
    assert plain(offered(r"\frac{1}{k(k+2)} = \frac1k - \frac{1}{k+2}")[0].statement).startswith("1/(k*(k + 2)) = ")


def test_a_condition_that_empties_the_region_is_no_repair():
    assert not any("x <= 0" in repair.description for repair in offered(r"x + 1 \le 0", "x > 0"))
