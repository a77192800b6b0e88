"""Notation as students type it. Each reading has a look-alike that must keep its own meaning, or be refused."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.notation import ReadError, Vocabulary, read
from derive.terms.lowering import lower

LENIENT = Vocabulary(lenient=True)


def table(text):
    rows = [tuple(side.strip() for side in line.split(" ≡ ")) for line in text.strip().splitlines()]
    return pytest.mark.parametrize(("written", "meant"), rows)


def meaning(text, vocabulary=LENIENT):
    return lower(read(text, "latex", vocabulary))


@table(r"""
    \mathlarger{\sum}_{k=1}^n \huge k ≡ \sum_{k=1}^n k
    \pqty{a + b}^2 \kern2pt \vqty{c} ≡ (a + b)^2 |c|
    \eval{x^2}_1^3 ≡ 3^2 - 1^2
    x^2 \Big]_1^3 ≡ 3^2 - 1^2
    \left\{ x^2 \right\}^1_0 ≡ 1^2 - 0^2
    \floor{x}^2 ≡ \lfloor x \rfloor^2
    \int^1_0 x dx ≡ \int_0^1 x dx
    \int_0^1{x dx} + 1 ≡ (\int_0^1 x dx) + 1
    \int_0^2{\int_0^1{xy dx} dy} ≡ \int_0^2 \int_0^1 xy dx dy
    \int_0^2{y + \int_0^1 x dx} dy ≡ \int_0^2 (y + \int_0^1 x dx) dy
    \int_0^{\inf} e^{-x} dx ≡ \int_0^\infty e^{-x} dx
    \overset{m}{\underset{k=0}{\sum}} k ≡ \sum_{k=0}^m k
    \sum_{k=0}^{k=m} k ≡ \sum_{k=0}^m k
    \sum_{i=1:m} x_i ≡ \sum_{i=1}^m x_i
    \binom{7}{2, 2, 3} ≡ \frac{7!}{2! 2! 3!}
    {n \choose a, b} ≡ \frac{n!}{a! b!}
    \binom{n}{m_1, \dots, m_k} ≡ \frac{n!}{\prod_{i=1}^k m_i!}
    ^7C_2 ^4C_1 ≡ \binom72 \binom41
    {_n}C_k + (^n_k) + \left( n \atop k \right) ≡ \binom nk + \binom nk + \binom nk
    {}_7P_2 ≡ \frac{7!}{5!}
    x^3 C_2 ≡ x^3 \cdot C_2
    0.\overline{27} + 0.1\bar6 ≡ \frac{3}{11} + \frac16
    0.5 \bar{x} ≡ \bar{x} \cdot 0.5
    4(3) + 1,500 ≡ 1512
    f(1,500) ≡ f(1, 500)
    (0.2).(0.3) ≡ 0.2 \cdot 0.3
    e^-x + 10^-3 ≡ e^{-x} + 10^{-3}
    x_1^- + 2 ≡ (-x_1)_+ + 2
    \sqrt[]{x} ≡ \sqrt{x}
    nxlogx + sinxcosx ≡ n x \log x + \sin x \cos x
    1 + 2 + \cdot\cdot\cdot + n ≡ \sum_{k=1}^n k
    1 + 2 + . . . + n ≡ \sum_{k=1}^n k
    1 + x + \frac{x^2}{2!} + \dots ≡ \sum_{k=0}^\infty \frac{x^k}{k!}
    \mathbb{V}ar(X) + \mathbb{C}ov(X, Y) + VarY ≡ Var(X) + Cov(X, Y) + Var(Y)
    \Gamma{(n)} ≡ \Gamma(n)
    f^{\prime\prime}(0) ≡ f''(0)
    \widehat{\sigma^2} ≡ \hat{\sigma}^2
    \mathbf{\frac{a}{b}} ≡ \frac{a}{b}
    P(E | F) ≡ P(E \mid F)
    P(EF) ≡ P(E \cap F)
    P(E|X| < Y) ≡ P(\mathbb{E}[|X|] < Y)
    P(A - B) ≡ P(A \cap B^c)
    P(\sim A \vee B) ≡ P(A^c \cup B)
    P(\neg A \cap \neg B \mid \neg C) ≡ P(A^c \cap B^c \mid C^c)
    P(\neg (A \cap B)) ≡ P((A \cap B)^c)
    P(\neg X > 1) ≡ P(\neg (X > 1))
    P(\neg |X| > 1) ≡ P(\neg (|X| > 1))
    \mathbb{E[X]} + \text{Var(X)} ≡ E[X] + Var(X)
    E[\left. X \right| Y] ≡ E[X \mid Y]
    (\left. x^2 \right|_0^1) ≡ 1^2 - 0^2
    \begin{cases} 1 & if x > 0 \\ & 2 & else \end{cases} ≡ \begin{cases} 1 & x > 0 \\ 2 & else \end{cases}
    \{\begin{matrix} 1 & x > 0 \end{matrix} ≡ \begin{cases} 1 & x > 0 \end{cases}
    \begin{cases} 1 & x > 0, y > 0, \end{cases} ≡ \begin{cases} 1 & x > 0 \land y > 0 \end{cases}
    \begin{cases} 1 & x = 1, 3 \end{cases} ≡ \begin{cases} 1 & x \in \{1, 3\} \end{cases}
    P(A \bigcap B) ≡ P(A \cap B)
""")
def test_everywhere(written, meant):
    assert meaning(written, Vocabulary()) is meaning(meant, Vocabulary())


@table(r"""
    7C2 + 7P2 ≡ \binom72 + \frac{7!}{5!}
    nCr ≡ \binom nr
    2C7 ≡ 14 C
    C^{10}_3 ≡ \binom{10}{3}
    C^2_1 ≡ (C_1)^2
    2^10 + x^12 ≡ 2^{10} + x^{12}
    \int_0^12x dx ≡ \int_0^1 2x dx
    \log_28 ≡ \log_2 8
    2.5e-3 ≡ 0.0025
    2e-1 ≡ 2e - 1
    3 x 4 ≡ 12
    3 x 4 + x ≡ 12 x + x
    n.2^n ≡ n 2^n
    \binom{4}{2}.5^4 ≡ \binom42 0.5^4
    \sqrt(2) \exp^{x} ≡ \sqrt2 e^x
    \Sigma x_i ≡ \sum_{i=1}^n x_i
    \Sigma x ≡ \Sigma \cdot x
    P(-|D) ≡ P(\neg(+)|D)
    P(-|X| < 1) ≡ P(1 > -|X|)
    P(A' \mid B') ≡ P(A^c \mid B^c)
    P(A/B) ≡ P(A \mid B)
    P(X/Y > 1) ≡ P(\frac{X}{Y} > 1)
    P(AUB) ≡ P(A \cup B)
    P(A \cap U) ≡ P(A, U)
    p(X > 1) ≡ P(X > 1)
    p_X(-1) ≡ p_X((-1))
    SD(X) ≡ \mathrm{SD}(X)
""")
def test_in_documents(written, meant):
    assert meaning(written) is meaning(meant)


@pytest.mark.parametrize("text", ["7C2", "2^10", "2.5e-3", "3 x 4", "n.2^n", "P(A')", "P(-|D)", r"\Sigma x_i"])
def test_the_other_reading_is_kept(text):
    guesses = []
    term = read(text, "latex", LENIENT, guesses)
    assert read(text, "latex", LENIENT.otherwise(guesses[0])) is not term


@pytest.mark.parametrize(
    "text",
    [
        r"\binom{7}{2, 3}",
        r"\binom{200}{100,100}",
        r"{n \atop k}",
        r"{}_nP_x",
        r"e^-2x",
        r"1 + x + \frac{x^2}{2} + \dots",
        r"\overline{x^2}",
        r"\qty{3}{m}",
        r"P(A+)",
        r"P(X > 1; \theta)",
        r"p(X = x)",
        r"\overset{a}{(x)}",
        r"P(\overline_{X > 1})",
        r"\begin{cases} 1 & x < 0, x > 1 \end{cases}",
        r"\begin{cases} 0 & x < 0, y < 0 \end{cases}",
        r"\begin{matrix} 1 & x > 0 \end{matrix}",
        "cosine",
    ],
)
def test_refused(text):
    with pytest.raises(ReadError):
        read(text, "latex", LENIENT)


PIECES = r"""( ) [ ] { } {} ^ _ - + / | . , ' 1 25 .5 0. x e d C P P( E A U T \Sigma \int \sum \binom \atop \choose \bar
\dots \cdot \prime \mathbb{V} ar \sqrt \eval \inf \exp = : \left. \right] \overset dx"""


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=9))
def test_any_jumble_is_read_or_refused(pieces):
    with suppress(ReadError):
        assert read("".join(pieces), "latex", LENIENT).op
