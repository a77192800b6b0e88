import pytest
import sympy
from sympy import stats

from derive.notation import latex, read
from derive.terms import sympy_functions as own
from derive.terms.lowering import lower
from derive.terms.sympy_input import SympyError, from_sympy
from derive.terms.sympy_output import to_sympy

x, a, A = sympy.symbols("x a A")
lam, t, M = sympy.symbols("lambda t M", positive=True)
n, i = sympy.symbols("n i", integer=True, positive=True)
Z, f = sympy.IndexedBase("Z"), sympy.Function("f")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ((1 + x) * sympy.log(1 + x) - x, r"(1 + x)\log(1 + x) - x"),
        (sympy.exp(lam * M) - 1 - lam * M, r"\exp(\lambda M) - 1 - \lambda M"),
        (n * (n + 1) / 2, r"\frac{n(n + 1)}{2}"),
        (x**2 - 2 * x + 1, "x^2 - 2x + 1"),
        (t - a, "t - a"),
        (sympy.Add(x, 1, evaluate=False), "x + 1"),
        (sympy.sqrt(2 * n * t), r"\sqrt{2nt}"),
        (0.66 * x, "0.66x"),
        (sympy.Sum(Z[i], (i, 1, n)) / n, r"\frac1n \sum_{i=1}^n Z_i"),
        (sympy.Integral(x * t, (x, 0, t), (t, 0, 1)), r"\int_0^1 \int_0^t tx\,dx\,dt"),
        (sympy.Limit(1 / x, x, 0), r"\lim_{x \to 0^+} \frac1x"),
        (f(x).diff(x).subs(x, 0), "f'(0)"),
        (sympy.Piecewise((x, x > 0), (0, True)), "cases(x if x > 0; 0 otherwise)"),
        (own.P(A) <= own.E(x), r"\Pr(A) \le \mathbb{E}x"),
        (own.Sup(x, x, x < t), r"\sup_{x < t} x"),
        (own.Norm(x, 1), r"\|x\|_1"),
        (own.Convex(f), "f convex"),
        (own.IID(own.Family(Z[i], i, 1, n)), r"Z_1, \dots, Z_n \text{ i.i.d.}"),
        (sympy.Symbol("x_1") * sympy.Symbol("thetahat"), r"\hat\theta x_1"),
    ],
)
def test_objects_are_written_as_a_lecturer_would(expression, text):
    assert latex(from_sympy(expression)[0]) == latex(read(text))


def test_assumptions_of_free_symbols_become_givens():
    _, given = from_sympy(sympy.Sum(t * i, (i, 1, n)))
    assert set(given) == {read("t > 0"), read("n in N")}


def test_random_symbols_bring_their_laws_and_are_independent():
    term, given = from_sympy(stats.Expectation(stats.Normal("X", 0, t) * stats.Bernoulli("Y", a)))
    assert term is read("E[X*Y]")
    assert set(given) == {read(text) for text in ("t > 0", "X ~ N(0, t^2)", "Y ~ Bernoulli(a)", "X, Y independent")}


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        (t > 0, "evaluate=False"),
        (sympy.Eq(x, x), "evaluate=False"),
        (own.P(t > 0), "evaluate=False"),
        ("1 + x", "not str"),
        (sympy.I * x, "not a real number"),
        (sympy.zeta(x), "zeta"),
        (sympy.Integral(x, x), "limits"),
        (t + sympy.Symbol("t"), "two different symbols"),
        (sympy.Symbol("p", prime=True), "assumptions"),
        (stats.Cauchy("X", 0, 1), "Cauchy"),
    ],
)
def test_what_would_change_its_meaning_is_refused(expression, cause):
    with pytest.raises(SympyError, match=cause):
        from_sympy(expression)


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{k=1}^n x^k \le \hat\theta",
        r"\mathbb{E}[f(X_i)]",
        r"\max_{1 \le i \le n} t a_i",
        r"\lim_{n \to \infty} a_n",
        r"\frac{d}{dx} \sin x",
        r"\|\lambda\|_\infty",
        r"X, Y \text{ independent}",
    ],
)
def test_terms_come_back_from_sympy(text):
    assert lower(from_sympy(to_sympy(read(text)))[0]) is lower(read(text))


def test_an_opaque_term_still_depends_on_its_letters():
    opaque, letter = to_sympy(read(r"\max_{1 \le i \le n} t a_i")), to_sympy(read("t"))
    assert opaque.diff(letter) != 0
    assert from_sympy(opaque.subs(letter, 2))[0] is read(r"\max_{1 \le i \le n} 2 a_i")


def test_givens_become_assumptions():
    assert to_sympy(read("sqrt(t^2)"), [read("t > 0")]) == t
