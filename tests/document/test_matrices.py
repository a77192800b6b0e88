import pytest

from derive.document.results import CHECKED, SHOWN
from derive.judge import Status

SQUARE, ONES = r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", r"\begin{pmatrix} 1 \\ 1 \end{pmatrix}"
PENCIL = r"\begin{vmatrix} 2 - \lambda & 1 \\ 1 & 2 - \lambda \end{vmatrix}"
SHIFTED = r"(A + uv^T)^{-1} = A^{-1} - \frac{A^{-1}uv^TA^{-1}}{1 + v^TA^{-1}u}"


@pytest.fixture
def last(check):
    """The result for a link in the middle of a calculation."""
    return lambda step, before="": check(rf"We work with matrices. {before} \[ Z_0 = {step} \]")[-1]


@pytest.mark.parametrize(
    ("step", "right", "wrong"),
    [
        (r"(y - X\beta)^T(y - X\beta) = y^Ty - 2\beta^TX^Ty + \beta^TX^TX\beta", "- 2", "+ 2"),
        (r"(Y - Xb)'(Y - Xb) = Y'Y - 2b'X'Y + b'X'Xb", "2b", "b"),
        (
            r"\|\mathbf{Ax} - \mathbf{b}\|^2 = \mathbf{x^TA^TAx} - 2\mathbf{b}^\top\mathbf{Ax} + \|\bm b\|^2",
            "- 2",
            "- 3",
        ),
        (r"\nabla_w (\|Xw - y\|^2 + \lambda\|w\|^2) = 2X^\intercal(Xw - y) + 2\lambda w", r"2\lambda", r"\lambda"),
        (r"X^TXw + \lambda w = (X^TX + \lambda I_d)w", r"X + \lambda", r"X - \lambda"),
        (r"c^Tx + \nu^T(Ax - b) = (c + A^T\nu)^Tx - b^T\nu", "- b^T", "+ b^T"),
        (r"(X^TX)^{-1}X^T(X\beta + e) = \beta + (X^TX)^{-1}X^Te", r"+ (X^TX)^{-1}", "+ (X^TX)"),
        (r"(X^TX)^{-1}X^T(\sigma^2 I)X(X^TX)^{-1} = \sigma^2(X^TX)^{-1}", r"= \sigma^2", r"= \sigma^3"),
        (r"\mathrm{Var}(3Ay) = 9A\,\mathrm{Var}(y)A^T", "9", "8"),
        (r"\operatorname{tr}(A(B + 2C)) = \operatorname{tr}(BA) + 2\operatorname{tr}(CA)", r"+ 2\op", r"+ \op"),
        (SHIFTED, "1 +", "1 -"),
    ],
)
def test_an_identity_is_tested_and_its_slip_is_found(last, step, right, wrong):
    tested, slip = last(step), last(step.replace(right, wrong))
    assert (tested.status, tested.conditions) == (Status.TESTED, ())
    assert slip.status is Status.REFUTED and "one dimension" in slip.convention


@pytest.mark.parametrize(
    "step",
    [
        r"(AB)^T = B^TA^T",
        r"(AB)^{-1} = B^{-1}A^{-1}",
        r"\det(AB) = \det A \det B",
        r"\|A\|_F^2 = \mathrm{tr}(A^TA)",
        r"\frac{\partial}{\partial x} (b^TAx) = b^TA",
        r"\nabla_X \log\det X = X^{-T}",
        r"E[(X^TX)^{-1}X^Ty] = (X^TX)^{-1}X^TE[y]",
        r"\sum_{i=1}^n x_i^TAx_i = \mathrm{tr}\left(A \sum_{i=1}^n x_ix_i^T\right)",
        r"x^TA^TAx \ge 0",
    ],
)
def test_letters_for_matrices_are_only_ever_tested(last, step):
    assert last(step).status is Status.TESTED


@pytest.mark.parametrize("step", [r"\nabla_x (x^TAx) = 2Ax", r"x^TAy + y^TBx = y^T(A + B)x"])
def test_symmetry_is_named_where_it_is_needed(last, step):
    result = last(step)
    assert (result.status, result.convention) == (Status.TESTED, "A is symmetric")


@pytest.mark.parametrize(
    "step",
    [
        r"AB = BA",
        r"(AB)^T = A^TB^T",
        r"(AB)^{-1} = A^{-1}B^{-1}",
        r"(A + B)^2 = A^2 + 2AB + B^2",
        r"A^T = A",
        r"xy^T = yx^T",
        r"(Ax)^T = xA^T",
        r"X(X^TX)^{-1}X^Ty = y",
        SHIFTED.replace("{-1}uv^T", "{-1}vu^T"),
        r"\mathrm{tr}(AB) = \mathrm{tr}(A)\mathrm{tr}(B)",
        r"\mathrm{tr}(A + I) = \mathrm{tr}(A) + 1",
        r"\mathrm{tr}(A + I) = \mathrm{tr}(A) + 3",
        r"\mathrm{tr}(I\,x^Tx) = x^Tx",
        r"\det(2A) = 2\det(A)",
        r"\det(2A) = 8\det(A)",
        r"\mathrm{Var}(Ay) = A^2\mathrm{Var}(y)",
        r"E[XY^T] = E[X]E[Y]^T",
        r"\frac{d}{dt} A(t)^2 = 2A(t)\frac{d}{dt}A(t)",
        r"x^TAx \ge 0",
        r"\begin{vmatrix} A & B \\ C & D \end{vmatrix} = AD - BC",
        r"\begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix} = I_3",
        r"\begin{pmatrix} 1 & 2 \\ 3 \end{pmatrix}^T = I",
    ],
)
def test_what_holds_only_for_some_matrices_is_left_open(last, step):
    assert last(step).status is Status.UNKNOWN


@pytest.mark.parametrize(
    ("before", "step"),
    [
        ("", r"x^TQ^TQx = x^Tx"),
        ("", r"Q^{-1}AQ = Q^TAQ"),
        ("", r"I - 2P + P^2 = I - P"),
        ("", r"\|Px\|^2 = \langle x, Px\rangle"),
        ("", r"v^TAv = 2v^Tv"),
        ("", r"x^TA^Ty = -x^TAy"),
        ("", r"\frac12\mathbf{1}\mathbf{1}^T\mathbf{1}\mathbf{1}^T = \mathbf{1}\mathbf{1}^T"),
        ("They anticommute.", r"\mathrm{tr}(AB) = -\mathrm{tr}(BA)"),
        ("We know that $AB = -BA$.", r"\mathrm{tr}(AB) = -\mathrm{tr}(BA)"),
        ("We know that $X^Te = 0$.", r"(Xb + e)^T(Xb + e) = (Xb - e)^T(Xb - e)"),
        ("Let $H^2 = I$.", r"H^{-1}AH = HAH"),
        ("", SQUARE + r" = \begin{pmatrix} 1 & 2 \\ 0 & -2 \end{pmatrix}"),
        ("", SQUARE + r"\begin{pmatrix} x \\ y \end{pmatrix} = \begin{pmatrix} 5 \\ 6 \end{pmatrix}"),
        ("", r"\begin{pmatrix} 1 & 1 \\ 0 & 1 \end{pmatrix}" + ONES + r" = \begin{pmatrix} 0 \\ 1 \end{pmatrix}"),
        ("", r"\begin{vmatrix} \sin t & r\cos t \\ \cos t & -r\sin t \end{vmatrix} = r"),
        ("", PENCIL + " = 0"),
        (f"Let $A = {SQUARE}$.", r"\det A = 0"),
        (f"Let $A = {SQUARE}$.", "A^TA = AA^T"),
    ],
)
def test_a_fact_about_the_matrices_raises_no_alarm(last, before, step):
    assert last(step, before).status is not Status.REFUTED


@pytest.mark.parametrize(
    ("step", "right", "wrong"),
    [
        (SQUARE + ONES + r" = \begin{pmatrix} 3 \\ 7 \end{pmatrix}", "7", "8"),
        (rf"\det{SQUARE} = -2", "-2", "2"),
        (SQUARE + r"^{-1} = -\frac12\begin{bmatrix} 4 & -2 \\ -3 & 1 \end{bmatrix}", "-3", "3"),
        (PENCIL + r" = \lambda^2 - 4\lambda + 3", "+ 3", "+ 5"),
    ],
)
def test_explicit_matrices_are_proved_or_refuted_by_entries(last, step, right, wrong):
    assert last(step).status is Status.PROVED
    assert last(step.replace(right, wrong)).status is Status.REFUTED


def test_definitions_are_put_in(last):
    assert last("(I - H)^T(I - H) = I - H", "Let $H = X(X^TX)^{-1}X^T$.").status is Status.TESTED
    assert last(r"\det(A - I) = -6", f"Let $A = {SQUARE}$.").status is Status.CONDITIONAL
    assert last(r"\det(A - I) = 6", f"Let $A = {SQUARE}$.").status is Status.REFUTED


def test_a_value_that_was_replaced_is_not_put_in(last):
    assert last(r"\det A = -2", rf"Let $A = {SQUARE}$. Now let $A = B \otimes C$.").status not in CHECKED


@pytest.mark.parametrize("left", [r"\nabla f(x)", r"\nabla_x f", r"\frac{\partial f}{\partial x}"])
def test_the_gradient_of_a_defined_function(check, left):
    text = rf"Let $f(x) = \frac12 (Ax - b)^T(Ax - b)$. Then \[ {left} = A^T(Ax - b). \]"
    assert check(text)[-1].status is Status.TESTED
    assert check(text.replace("A^T(Ax - b)", "A^T(Ax + b)"))[-1].status is Status.REFUTED


def test_a_factor_may_be_dropped_from_what_is_set_to_zero(check):
    assert check(r"\[ 0 = 2X^TXb - 2X^Ty = X^TXb - X^Ty \]")[-1].status is Status.UNKNOWN
    assert check(r"\[ 0 = 2X^T(Xb - y) = 2X^TXb + 2X^Ty \]")[-1].status is Status.REFUTED


@pytest.mark.parametrize("base", ["A^TA", SQUARE])
def test_a_tower_of_powers_is_refused(last, base):
    assert last("(" * 12 + base + ")^4" * 12 + " = 2" + base).status is Status.UNKNOWN


def test_an_inner_product_may_have_a_factor_of_its_own(check):
    assert check(r"We use \[ \langle A, B\rangle = \frac12 \mathrm{tr}(A^TB) \]")[-1].status is not Status.REFUTED


def test_one_mistyped_member_is_one_slip(check):
    results = check(r"\[ S = (y - Xb)^T(y - Xb) = y^Ty + 2b^TX^Ty + \|Xb\|^2 = y^Ty - 2y^TXb + \|Xb\|^2 \]")
    assert [each.slip for each in results[1:]] == ["typo", "echo"]


def test_a_power_of_a_rate_is_no_transpose(check):
    assert check(r"\[ c = (1 + r)^T a + (1 + r)^T b = (1 + r)^T (a + b) \]")[-1].status in SHOWN
