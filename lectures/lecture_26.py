from itertools import combinations, product

from _course import COURSE
from lecture_25 import EQUAL_STEPS, MARTINGALE, concentration, martingale, one_point, rademacher

from derive.notes import Lecture

lecture = Lecture(26, "Symmetrisation and contraction", **COURSE)

lecture.text(r"""
    By the last lecture the largest deviation $Z = \sup_f (\mathbb{E}f - P_nf)$ is close to its mean. We bound that mean
    by the mean of the \emph{Rademacher supremum} $R = \sup_f \frac1n \sum \varepsilon_i f(x_i)$, which measures how
    well the class can fit pure noise. Then we show that composing with a Lipschitz function cannot help it fit better.
""")
lecture.assume(r"n \in \mathbb{N}", "t > 0")

lecture.section("Symmetrisation")
symmetrisation = lecture.assumed(
    r"""
    Write $\mathbb{E}f$ as the mean of $P_n'f$ over a second sample. A supremum of means is at most the mean of the
    supremum, so $\mathbb{E}Z \le \mathbb{E} \sup_f (P_n'f - P_nf)$. Swapping points between the samples brings in
    signs, as in @10.5, and the supremum then splits into two, each distributed like $R$. So
    """,
    fact=r"\mathbb{E} Z \le 2\, \mathbb{E} R",
    given=r"Z, R \text{ random}",
    by=[martingale, one_point],
    id="26.1a",
)
lecture.text("For functions with values between $a$ and $b$, add the deviation of @25.8c.")
CHANGES = (r"Z, R \text{ random}", *MARTINGALE, r"S_n = Z - \mathbb{E} Z")
rademacher_bound = lecture.theorem(
    "The Rademacher bound",
    r"\mathbb{P}\left(Z \le 2\, \mathbb{E} R + (b - a) \sqrt{\frac{2t}{n}}\right) \ge 1 - e^{-t}",
    given=["a < b", *CHANGES, EQUAL_STEPS],
    by=[symmetrisation, concentration.at("u = t")],
    id="26.1b",
)
lecture.text("""
    The supremum $R$ can be computed from the sample, and by @25.9b it is close to its mean as well. For functions
    bounded by $M$ we have two bounds, and both hold except with the sum of their probabilities of failure.
""")
with lecture.assuming(
    r"Z, R \text{ random}",
    "M > 0",
    r"\mathbb{P}\left(Z > 2\, \mathbb{E} R + 2M \sqrt{2t/n}\right) \le e^{-t}",
    r"\mathbb{P}\left(\mathbb{E} R > R + M \sqrt{8t/n}\right) \le e^{-t}",
    lead="That is, we know",
):
    failure = lecture.derivation(r"\mathbb{P}\left(Z > 2R + 6M \sqrt{2t/n}\right)")
    failure.le(
        r"\mathbb{P}\left(Z > 2\, \mathbb{E} R + 2M \sqrt{2t/n}\right)"
        r"+ \mathbb{P}\left(\mathbb{E} R > R + M \sqrt{8t/n}\right)",
        id="26.2a",
    )
    failure.le("2e^{-t}", id="26.2b")
    empirical = failure.result()
lecture.gap(
    "E22",
    r"""
    The 2007 notes have $4M$, from half the deviation of @25.9b. There the exponent of Lecture 25 is only $t/4$, and not
    the $t$ that is needed. Their constant is true all the same, by a sharper form of McDiarmid's inequality that the
    course does not prove.
    """,
    printed=r"\frac{n}{8M^2} \left(M \sqrt{\frac{2t}{n}}\right)^2 \ge t",
    given="M > 0",
    correction=[rademacher, empirical],
)

lecture.section("Contraction")
one_at_a_time = lecture.assumed(
    r"""
    Let $G$ be convex and nondecreasing, and let each $\varphi_i$ be 1-Lipschitz and zero at zero. We remove the
    $\varphi_i$ from $\mathbb{E}\, G(\sup_f \sum \varepsilon_i \varphi_i(f_i))$ one at a time, with the other signs held
    fixed. That leaves a set $T$ of points in the plane. Let $(t_1, t_2)$ in $T$ maximise $t_1 + \varphi(t_2)$, and let
    $(s_1, s_2)$ maximise $s_1 - \varphi(s_2)$. It is enough to bound the sum of the two values of $G$ by
    $G(p_1 + p_2) + G(q_1 - q_2)$, for some $p$ and $q$ in $T$.
    """,
    id="26.3",
)


@one_at_a_time.checked_on(
    r"sets of 3 points of a grid, with $\varphi$ the absolute value and $G$ the positive part",
    combinations(product(range(-2, 3), repeat=2), 3),
)
def removing_one_does_not_lower(points):
    def total(phi):
        return sum(max(0, *(first + sign * phi(second) for first, second in points)) for sign in (-1, 1))

    return total(abs) <= total(lambda value: value)


lecture.functions("G", r"\varphi")
with lecture.assuming(
    r"G \text{ convex}", r"G \text{ nondecreasing}", r"\varphi \text{ 1-Lipschitz}", r"\varphi(0) = 0"
):
    lecture.text("Call that sum")
    lecture.define(r"\Sigma", r"G(t_1 + \varphi(t_2)) + G(s_1 - \varphi(s_2))")
    KEPT, SWAPPED = r"\Sigma \le G(t_1 + t_2) + G(s_1 - s_2)", r"\Sigma \le G(s_1 + s_2) + G(t_1 - t_2)"
    lecture.text("If the second coordinates have opposite signs, each term can be bounded by itself.")
    shrinks = lecture.claim(r"|\varphi(x)| \le |x|", id="26.4a")
    both = [shrinks.at("x = t_2"), shrinks.at("x = s_2")]
    opposite = [
        lecture.claim(SWAPPED, given=r"t_2 \le 0 \le s_2", by=both, id="26.4b"),
        lecture.claim(KEPT, given=r"s_2 \le 0 \le t_2", by=both, id="26.4c"),
    ]
    lecture.text("""
        Otherwise one term loses, and we need convexity: the same step gains more when it starts further right.
    """)
    increments = lecture.claim(r"G(u + x) - G(u) \le G(v + x) - G(v)", given=[r"u \le v", r"x \ge 0"], id="26.5")
    lecture.text("That the right term does start further right is what the choice of the two points says.")
    with lecture.assuming(
        r"s_1 + \varphi(s_2) \le t_1 + \varphi(t_2)", r"t_1 - \varphi(t_2) \le s_1 - \varphi(s_2)", lead="So assume"
    ):
        positive = [
            lecture.claim(
                KEPT,
                given=r"0 \le s_2 \le t_2",
                by=increments.at("u = s_1 - s_2", r"v = t_1 + \varphi(t_2)", r"x = s_2 - \varphi(s_2)"),
                id="26.6",
            ),
            lecture.claim(
                SWAPPED,
                given=r"0 \le t_2 \le s_2",
                by=increments.at("u = t_1 - t_2", r"v = s_1 - \varphi(s_2)", r"x = t_2 + \varphi(t_2)"),
                id="26.7a",
            ),
        ]
        lecture.text("Two negative coordinates are the mirror image.")
        negative = [
            lecture.claim(
                SWAPPED,
                given=r"t_2 \le s_2 \le 0",
                by=increments.at("u = s_1 + s_2", r"v = t_1 + \varphi(t_2)", r"x = -s_2 - \varphi(s_2)"),
                id="26.7b",
            ),
            lecture.claim(
                KEPT,
                given=r"s_2 \le t_2 \le 0",
                by=increments.at("u = t_1 + t_2", r"v = s_1 - \varphi(s_2)", r"x = \varphi(t_2) - t_2"),
                id="26.7c",
            ),
        ]
contraction = lecture.theorem(
    "The contraction inequality",
    words=r"""
    For 1-Lipschitz $\varphi_i$ with $\varphi_i(0) = 0$, and a convex, nondecreasing $G$,
    \[
      \mathbb{E}\, G\Bigl(\sup_f \sum_{i=1}^n \varepsilon_i \varphi_i(f_i)\Bigr)
      \le \mathbb{E}\, G\Bigl(\sup_f \sum_{i=1}^n \varepsilon_i f_i\Bigr).
    \]
    """,
    by=[one_at_a_time, *opposite, *positive, *negative],
)

lecture.section("Absolute values")
lecture.text("""
    The absolute value is not monotone, but it is the sum of two positive parts, and so is a supremum of them.
""")
parts = lecture.claim(r"|x| = \max(x, 0) + \max(-x, 0)", id="26.8")
lecture.functions("h")
BOUNDED = (r"\tau \in T", r"\forall x: |h(x)| \le M")
split = lecture.claim(
    r"\sup_{\theta \in T} |h(\theta)|"
    r"\le \left(\sup_{\theta \in T} h(\theta)\right)_+ + \left(\sup_{\theta \in T} (-h(\theta))\right)_+",
    given=BOUNDED,
    id="26.9a",
)
lecture.text("Conversely, a one-sided supremum is below that of the absolute values, which is not negative.")
joined = lecture.claim(r"\sup_{\theta \in T} h(\theta) \le \sup_{\theta \in T} |h(\theta)|", given=BOUNDED, id="26.9b")
lecture.text(r"""
    Let $U$ and $V$ be the suprema of $\sum \varepsilon_i \varphi_i(f_i)$ and of its negative, and $W$ that of
    $\sum \varepsilon_i f_i$. Let $X$ and $Y$ be the suprema of the absolute values of the two sums. Apply @26.A with
    the positive part for $G$, once to the $\varphi_i$ and once to their negatives.
""")
doubled = lecture.derivation(
    r"\mathbb{E} X",
    given=[
        r"U, V, W, X, Y \text{ random}",
        r"X \le (U)_+ + (V)_+",
        r"W \le Y",
        r"Y \ge 0",
        r"\mathbb{E}[(U)_+] \le \mathbb{E}[(W)_+]",
        r"\mathbb{E}[(V)_+] \le \mathbb{E}[(W)_+]",
    ],
)
doubled.le(r"\mathbb{E}[(U)_+] + \mathbb{E}[(V)_+]", id="26.9c")
doubled.le(r"2\, \mathbb{E}[(W)_+]", why="contraction", id="26.9d")
doubled.le(r"2\, \mathbb{E} Y", id="26.9e")
both_signs = lecture.assumed(
    r"""
    The suprema $U$, $V$ and $W$ meet these hypotheses, since the signs are symmetric.
    """,
    by=[contraction, split, joined, doubled.result()],
    id="26.9f",
)
absolute_contraction = lecture.theorem(
    "Contraction with absolute values",
    words=r"""
    For the same $\varphi_i$,
    \[
      \mathbb{E} \sup_f \Bigl|\sum_{i=1}^n \varepsilon_i \varphi_i(f_i)\Bigr|
      \le 2\, \mathbb{E} \sup_f \Bigl|\sum_{i=1}^n \varepsilon_i f_i\Bigr|.
    \]
    """,
    by=[parts, both_signs],
)
