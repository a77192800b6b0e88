from fractions import Fraction
from functools import cache
from itertools import combinations, product

from _course import COURSE

from derive.notes import Lecture

lecture = Lecture(4, "Leave-one-out error of the SVM", **COURSE)

# A labelled point matters only through y x. These all lie in one half-plane, so any four can be separated.
SAMPLES = list(combinations(product((1, 2), (-1, 0, 1, 3)), 4))


def dot(u, v):
    return u[0] * v[0] + u[1] * v[1]


def normal(weights, points):
    return [sum(weight * point[k] for weight, point in zip(weights, points, strict=True)) for k in (0, 1)]


def objective(weights, points):
    psi = normal(weights, points)
    return sum(weights) - Fraction(dot(psi, psi), 2)


@cache
def maximiser(points):
    """In the plane, some maximiser has at most two support vectors: try the stationary point of each face."""
    faces = [{i: Fraction(1, dot(u, u))} for i, u in enumerate(points)]
    for (i, u), (j, v) in combinations(enumerate(points), 2):
        if gram := dot(u, u) * dot(v, v) - dot(u, v) ** 2:
            faces.append({i: Fraction(dot(v, v) - dot(u, v), gram), j: Fraction(dot(u, u) - dot(u, v), gram)})
    feasible = [[face.get(i, 0) for i in range(len(points))] for face in faces if min(face.values()) >= 0]
    return max(feasible, key=lambda weights: objective(weights, points))


lecture.text(r"""
    A support vector machine separates labelled points by the hyperplane of largest margin $m$. Train it with one
    point left out, and call that point an \emph{error} if the result misclassifies it. We show that errors are few
    when the margin is wide compared with the radius $D$ of the data, whatever the dimension. Hyperplanes pass
    through the origin.
""")
lecture.assume(r"n \in \mathbb{N}", r"x_i \in \mathbb{R}^d", "y_i^2 = 1", "D, m > 0")

lecture.section("The dual problem")
dual = lecture.assumed(
    r"""
    The normal of the best hyperplane is $\psi = \sum_i \alpha_i y_i x_i$, where $\alpha$ maximises the dual objective
    $w(\alpha) = \sum_i \alpha_i - \frac12 \|\psi\|^2$ over all $\alpha_i \ge 0$. Leaving out the $p$-th point forces
    its weight to be zero; call the maximiser under that constraint $\beta$, and its normal $\chi$.
    """,
    id="04.1",
)
optimality = lecture.assumed(
    r"""
    At the maximiser every point has $y_i \langle \psi, x_i \rangle \ge 1$, with equality at the \emph{support
    vectors}, those with $\alpha_i > 0$. Multiplying by $\alpha_i$ and adding shows that the weights add up to
    $\|\psi\|^2$, and the margin is $1/\|\psi\|$.
    """,
    fact=r"\sum_{i=1}^n \alpha_i = \frac{1}{m^2}",
    by=dual,
    id="04.2",
)


@optimality.checked_on("samples of 4 lattice points in the plane", SAMPLES)
def constraints_are_tight_at_support_vectors(points):
    alpha = maximiser(points)
    psi = normal(alpha, points)
    slack = [dot(psi, point) - 1 for point in points]
    tight = all(weight * gap == 0 for weight, gap in zip(alpha, slack, strict=True))
    return min(slack) >= 0 and tight and sum(alpha) == dot(psi, psi)


comparison = lecture.assumed(
    r"""
    Let $\gamma$ be the $p$-th unit vector and $t$ any non-negative number. Then $\beta + t\gamma$ is feasible for the
    full problem, and $\alpha - \alpha_p\gamma$ for the one without the $p$-th point. So $w(\beta + t\gamma)$ is at
    most $w(\alpha)$, and $w(\alpha - \alpha_p\gamma)$ is at most $w(\beta)$.
    """,
    by=dual,
    id="04.3",
)


@comparison.checked_on("the same samples, with each point left out", product(SAMPLES, range(4)))
def neither_maximum_is_beaten(case):
    points, p = case
    alpha, others = maximiser(points), points[:p] + points[p + 1 :]
    beta = maximiser(others)
    moved = objective([*beta[:p], Fraction(1, 4), *beta[p:]], points)
    return moved <= objective(alpha, points) and objective(alpha[:p] + alpha[p + 1 :], others) <= objective(
        beta, others
    )


lecture.gap(
    "E17",
    r"""
    The 2007 notes allow an offset, so their dual has the constraint $\sum_i \alpha_i y_i = 0$, which both comparison
    points break. Without the offset there is no such constraint.
    """,
    correction=comparison,
)

lecture.section("Moving one weight")
with lecture.assuming(r"p \in \mathbb{N}", r"p \le n", r"\psi, \chi \in \mathbb{R}^d"):
    lecture.define(r"\gamma_i", r"\mathbf{1}\{i = p\}")
    lecture.text(r"Adding $t\gamma$ to the weights changes their sum and their normal in a simple way.")
    lecture.claim(r"\sum_{i=1}^n (\beta_i + t\gamma_i) = \sum_{i=1}^n \beta_i + t", id="04.4a")
    lecture.claim(
        r"\sum_{i=1}^n (\beta_i + t\gamma_i) y_i x_i = \sum_{i=1}^n \beta_i y_i x_i + t y_p x_p",
        id="04.4b",
    )
    lecture.text(r"So the gain $w(\beta + t\gamma) - w(\beta)$ is a quadratic in $t$. Its coefficients are")
    lecture.define("a", r"1 - y_p \langle \chi, x_p \rangle")
    lecture.define("b", r"\|x_p\|^2")
    lecture.text("and indeed")
    gain = lecture.claim(
        r"t - \frac12 \|\chi + t y_p x_p\|^2 + \frac12 \|\chi\|^2 = ta - \frac{t^2 b}{2}",
        id="04.4c",
    )
    lecture.text(r"The same expansion at $\alpha$ gives the change $w(\alpha - \alpha_p\gamma) - w(\alpha)$.")
    loss = lecture.claim(
        r"-\alpha_p - \frac12 \|\psi - \alpha_p y_p x_p\|^2 + \frac12 \|\psi\|^2"
        r"= -\alpha_p (1 - y_p \langle \psi, x_p \rangle) - \frac{\alpha_p^2 b}{2}",
        id="04.6a",
    )
    lecture.text("By the conditions in @04.2, the first term on the right vanishes.")
    lecture.implication(
        r"\alpha_p = 0 \lor y_p \langle \psi, x_p \rangle = 1",
        r"\alpha_p (1 - y_p \langle \psi, x_p \rangle) = 0",
        id="04.6b",
    )
    lecture.text("An error at the $p$-th point makes the slope of the gain large.")
    lecture.implication(r"y_p \langle \chi, x_p \rangle \le 0", r"a \ge 1", id="04.7a")

lecture.text("Now regard $a$ and $b$ as numbers, and make the gain as large as possible.")
best_gain = lecture.derivation(r"ta - \frac{t^2 b}{2}", given="b > 0").maximize("t", id="04.5").result()

lecture.section("Counting the errors")
lecture.text(r"""
    By @04.3, the difference $w(\alpha) - w(\beta)$ is at least the best gain and at most $\alpha_p^2 b/2$.
    Write $s$ for the weight $\alpha_p$ of an error.
""")
heavy = lecture.implication(
    r"\frac{a^2}{2b} \le \frac{s^2 b}{2}",
    r"s \ge \frac{1}{D^2}",
    given=[r"a \ge 1", r"0 < b \le D^2", r"s \ge 0"],
    by=[comparison],
    id="04.7b",
)
lecture.text(r"""
    So every error is a support vector, and a heavy one. Let $I_i$ be one at the errors and zero elsewhere, so that
    @04.7b bounds every weight from below, and count the errors with
""")
lecture.define("L", r"\sum_{i=1}^n I_i")
with lecture.assuming(r"I_i \in \{0, 1\}", r"\alpha_i \ge I_i / D^2"):
    count = lecture.derivation(r"\frac{L}{D^2}")
    count.le(r"\sum_{i=1}^n \alpha_i", id="04.8a").eq(r"\frac{1}{m^2}", by=optimality, id="04.8b")
    support = lecture.claim(r"L \le \sum_{i=1}^n \mathbf{1}\{\alpha_i > 0\}", why="the support vectors", id="04.8c")
    leave_one_out = lecture.theorem(
        "Leave-one-out errors",
        r"L \le \min\left(\sum_{i=1}^n \mathbf{1}\{\alpha_i > 0\}, \frac{D^2}{m^2}\right)",
        words="The last hypothesis is what @04.7b gives for the weights of the SVM.",
        by=[count.result(), support, comparison],
    )

symmetry = lecture.assumed(
    """
    Draw $n + 1$ independent points from one distribution. Each is equally likely to be an error, and that common
    chance $q$ is the expected test error of a machine trained on $n$ points. So the bound on $L$ bounds it too.
    """,
    id="04.9",
)
symmetry.core(
    r"\frac{1}{n+1} \mathbb{E} \sum_{i=1}^{n+1} Z_i = q",
    given=[r"Z_i \text{ random}", r"\mathbb{E} Z_i = q"],
)
