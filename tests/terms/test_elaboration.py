import pytest

from derive.notation import read
from derive.terms import Term
from derive.terms.build import ONE, apply, eq, in_range, integer, le, sym
from derive.terms.elaboration import MeaningError, elaborate, elaborate_terms
from derive.terms.indices import for_each

W, N, INDEX = sym("\\omega"), sym("n"), sym("i")


def meaning(claim, *given):
    return elaborate(read(claim, "latex"), [read(text, "latex") for text in given])


def random_names(claim, *given):
    hypotheses, core = meaning(claim, *given)
    parts = (part for formula in (*hypotheses, core) for part in formula.walk())
    return {part.data for part in parts if part.op == "call" and part.args[-1] is W}


def entry(name, index):
    return Term("at", (index,), name)


def test_a_scalar_claim_is_only_lowered():
    assert meaning(r"x \ge y", "x > 0") == ((apply("lt", 0, sym("x")),), le(sym("y"), sym("x")))


@pytest.mark.parametrize(
    ("claim", "given", "names"),
    [
        ("E[X^2] = (E[X])^2", [], {"X"}),
        ("E[aX + b] = a E[X] + b", [], {"X"}),
        (r"P(X \ge t) \le P(Y \ge t)", [r"X \le Y"], {"X", "Y"}),
        (r"P(|X| > M) = 0", [r"|X| \le M"], {"X"}),
        (r"E[x^2] \ge (E[x])^2", [], {"x"}),
        (r"P(S \ge t) \le 1", [r"S = \sum_{i=1}^n X_i"], {"X_"}),
        (r"E[\mu] = \mu", [r"X \text{ random}", r"\mu = E[X]"], {"X"}),
        (r"E[X - \mu_X] = 0", [r"\mu_X = E[X]"], {"X"}),
        (r"P(A \mid B) \le 1", [], {"A", "B"}),
    ],
)
def test_evident_randomness_is_inferred(claim, given, names):
    assert random_names(claim, *given) == names


@pytest.mark.parametrize(
    ("claim", "given", "advice"),
    [
        ("E[X] = X", [], "say whether X is random"),
        ("E[XY] = X E[Y]", [], "say whether X is random"),
        ("E[x y] = 0", ["E[x] = 0"], "say whether y is random"),
        ("E[N X] = 0", [r"X \text{ random}", "E[X] = 0"], "say whether N is random"),
        (r"E[X \hat{\theta}] = 0", [r"X \text{ random}", "E[X] = 0"], "is random"),
        ("E[X] = n E[X_1]", [r"X_1, \dots, X_n \text{ i.i.d.}"], "say how X is related"),
        (r"E[X \mid \mathcal{F}] = X", [r"X \text{ random}"], "declare"),
        (r"E[\sum_{i=1}^N X_i] = 0", [r"N \text{ random}"], "random limits"),
        (r"\|u + 1\| \ge 0", [r"u \in \mathbb{R}^d"], "a scalar stands where a vector is needed"),
        (r"u \le v", [r"u, v \in \mathbb{R}^d"], "a vector stands where a scalar is needed"),
        (r"\|u + v\| \ge 0", [r"u \in \mathbb{R}^d", r"v \in \mathbb{R}^k"], "different dimensions"),
        (r"\langle Au, v\rangle = \langle u, Av\rangle", [r"u, v \in \mathbb{R}^d"], "matrix"),
    ],
)
def test_an_unsettled_meaning_is_refused(claim, given, advice):
    with pytest.raises(MeaningError, match=advice):
        meaning(claim, *given)


def test_only_the_authors_own_expectations_are_finite():
    hypotheses, _ = meaning(r"P(X \ge t) \le E[X^2]", r"X \text{ random}")
    assert hypotheses == (apply("defined", apply("expect", W, apply("pow", Term("call", (W,), "X"), 2))),)


def test_a_named_distribution_is_granted_no_finiteness():
    hypotheses, _ = meaning(r"E[e^{\lambda Z^2}] \ge 0", r"Z \sim N(0, 1)")
    assert not any("defined" in hypothesis.ops for hypothesis in hypotheses)


def test_a_family_has_a_positive_size():
    hypotheses, _ = meaning(r"E[X_1] = 0", r"X_1, \dots, X_n \text{ independent}")
    assert {integer(N), le(1, N)} <= set(hypotheses)


@pytest.mark.parametrize(
    "claim", [r"\sum_{k=1}^n a_k \ge 0", r"\sum_{i=1}^n \sum_{j=1}^i a_j \ge 0", r"\sum_{k=0}^{n-1} a_{k+1} \ge 0"]
)
def test_a_free_index_runs_over_the_indices_in_use(claim):
    hypotheses, _ = meaning(claim, r"a_i \ge 0")
    assert hypotheses == (for_each(INDEX, in_range(INDEX, ONE, N), le(0, entry("a", INDEX))),)


def test_an_index_runs_where_it_ends_a_range_of_its_own_given():
    hypotheses, _ = meaning(r"\sum_{k=1}^n a_k \ge 0", r"a_i \ge \sum_{j=1}^i b_j")
    assert all("i" not in hypothesis.free for hypothesis in hypotheses)


def test_the_last_entry_of_a_sum_is_not_a_free_index():
    hypotheses, _ = meaning(r"\sum_{i=1}^n a_i = 0", "a_n = 0")
    assert hypotheses == (eq(entry("a", N), 0),)


def test_a_guard_restricts_a_free_index():
    hypotheses, _ = meaning(r"\sum_{i=1}^n a_i \ge 0", r"k \ge 2", r"a_k \ge 0")
    assert le(2, sym("k")) in next(hypothesis for hypothesis in hypotheses if hypothesis.op == "forall").walk()


def test_definitions_are_unfolded():
    assert meaning("f(2) = 4", "f(x) = x^2")[1] is eq(4, 4)
    assert "derivative" in meaning("f'(x) = 2x", "f(x) = x^2")[1].ops
    assert "y" not in meaning(r"\frac{d}{dx} (x y) = 3x^2", "y = x^2")[1].free


def test_a_value_at_one_point_defines_no_function():
    hypotheses, claim = meaning("f(b) = 0", "f(a) = 0")
    assert "f()" in claim.free
    assert len(hypotheses) == 1


def test_vectors_become_coordinates():
    hypotheses, claim = meaning(r"\|y\|^2 = \langle y, y\rangle", r"x, g \in \mathbb{R}^d", r"y = x - \eta g")
    assert hypotheses == (integer(sym("d")), le(1, sym("d")))
    assert claim.args[0] is claim.args[1]
    assert claim.free == {"x_", "g_", "\\eta", "d"}


def test_terms_beside_a_claim_share_its_meaning():
    (value,) = elaborate_terms([read("X - c")], read(r"P(X \ge t) \le 1"), [read(r"X \text{ random}")])
    assert value.free == {"X()", "c", W.data}
