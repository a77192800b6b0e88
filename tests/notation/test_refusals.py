import pickle

import pytest

from derive.notation import ReadError, Vocabulary, read, read_claim


@pytest.mark.parametrize(
    ("text", "cause", "position"),
    [
        (r"\frac{1}{2", "unbalanced braces", 8),
        (r"x} + 1", "unbalanced braces", 1),
        ("2(x+1", "never closed", 1),
        ("x+1)", "closes nothing", 3),
        (r"x + \foo{y}", r"unknown command \foo", 4),
        ("x + ", "ends", 4),
        ("", "no formula", 0),
        ("1 + relu(x)", "unknown word 'relu'", 4),
        ("x \x1b y", r"unknown character '\x1b'", 2),
        ("7 % 3", "per cent", 2),
        (r"\sup_{|b-y| \le r} y", "which letter", 0),
        (r"\sup_{x+y \le c} xy", "which letter", 6),
        ("2 3", "two numbers", 2),
        (r"x^2^3 {}", "double superscript", 3),
        (r"a = b \qquad (2)", "statement", 0),
        ("Y_{(2)}", "order statistics", 2),
        (r"\sum_1^\infty t^j / j", "does not name its index", 0),
        (r"E_X[X + Y]", "subscript on E", 0),
        (r"\int x\,dx", "limits", 0),
        (r"\int_0^1 x", "differential", 0),
        (r"\int_0^1 x\,dF(x)", "measure", 12),
        (r"\int_0^3 x\,d(\lfloor x \rfloor)", "may jump", 12),
        (r"\int_0^1 x\,d(ab)", "which letter", 0),
        (r"\int_0^{\infty - \infty} x\,dx", "computes with infinity", 0),
        (r"P(X \in A \cap B)", "expected )", 10),
        (r"a \mid b \mid c", "cannot read", 2),
        (r"(X < 1) \text{ events}", "statement", 0),
        (r"\sum_{x \in \{a, b\}} x", "which values", 0),
        (r"\d x", "unknown command", 0),
        (r"\sum_k k", "write its limits", 0),
        (r"\sup_f f(x)", "range over functions", 0),
        (r"x^\top A x", "matrices", 0),
        (r"a \pm b", "two values", 2),
        (r"(x > 0) + 1", "statement", 0),
        (r"x + x + \dots + x", "general term", 0),
        (r"1 + 2 + 5 + \dots + n", "general term", 0),
        (r"f \text{ smooth}", "smooth", 9),
        (r"X \sim \mathrm{Cauchy}(0, 1)", "distribution", 7),
    ],
)
def test_the_error_names_cause_and_place(text, cause, position):
    with pytest.raises(ReadError) as caught:
        read(text)
    assert cause in caught.value.message
    assert (caught.value.position, caught.value.text) == (position, text)


@pytest.mark.parametrize(
    "text",
    [
        "1/2x",
        "a/bc",
        r"a_k + a_{k-1} \dots a_1 + a_0",
        "√2x",
        "5!=120",
        "e^-2x",
        r"2\frac12",
        r"\log n/\delta",
        r"\log(1+x)^2",
        r"\log^{-1} x",
        r"a + b \vee c",
        r"\sqrt4 = \pm 2",
        r"1 + 2 + \dots + 2^n",
        r"1 + \dots + n^2",
        r"\{x\}",
        r"P(A \cup B \cap X > 1)",
        r"P(X > 1 \cap A \cup B)",
    ],
)
def test_ambiguous_text_is_refused(text):
    with pytest.raises(ReadError, match="ambiguous"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 2000 + "x" + ")" * 2000,
        r"\sqrt{" * 500 + "x" + "}" * 500,
        r"\mathrm{" * 500 + "x" + "}" * 500,
        r"\hat" * 2000 + " x",
        "x^" * 2000 + "x",
        "x/" * 2000 + "x",
        "-" * 2000 + "x",
        "|" * 2000,
        r"\neg " * 1000 + "x > 0",
        r"\sum_i " * 1000 + "a_i",
        "x+" * 6000 + "x",
        "9" * 5000,
        "1e999999999",
        r"x_1+\dots+" * 100 + "x_n",
    ],
    ids=lambda text: text[:8],
)
def test_text_past_a_limit_is_refused(text):
    with pytest.raises(ReadError):
        read(text)


def test_a_long_sum_of_sums_is_within_the_limits():
    assert len(read(" + ".join([r"\sum_{i=1}^n a_i"] * 25)).args) == 25


def test_the_error_crosses_to_another_process():
    error = pickle.loads(pickle.dumps(ReadError("why", 3, "text")))
    assert (error.message, error.position, error.text) == ("why", 3, "text")


def test_many_long_givens_are_refused_together():
    with pytest.raises(ReadError, match="more than 30,000 characters"):
        read_claim("x = 1", ["x + " * 1000 + "x > 0"] * 8)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"E(Z \mid 4)", "no condition"),
        (r"\frac{d}{d\mu} E_\mu[X]", "varies"),
        (r"\sup_{p > 0} \mathbb{P}_p(X > 1)", "varies"),
        (r"Var_\mu(X) - Var_\lambda(X)", "subscript"),
        (r"\sum_0^\infty j^k", "runs over"),
        (r"2 det(A)", "not part of the notation"),
    ],
)
def test_even_a_lenient_reader_refuses(text, cause):
    with pytest.raises(ReadError, match=cause):
        read(text, vocabulary=Vocabulary(lenient=True))
