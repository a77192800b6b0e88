from _course import COURSE
from lecture_07 import SIGNS
from lecture_25 import MARTINGALE, concentration
from lecture_26 import absolute_contraction, symmetrisation

from derive.notes import Lecture

lecture = Lecture(28, "Neural networks", **COURSE)

lecture.text(r"""
    A network is built in layers from a class $H_0$ of inputs. A unit of the $j$-th layer $H_j$ takes a combination of
    units from the layer before, with weights whose absolute values add up to at most $A_j$, and applies an activation
    $\sigma$ to it. We bound the error of a network by its weights alone: the number of units will not appear. The
    measure of a class $F$ is
    \[ \rho(F) = \mathbb{E} \sup_{f \in F} \Bigl|\frac1n \sum_{i=1}^n \varepsilon_i f(x_i)\Bigr|. \]
""")
lecture.assume(r"n, k \in \mathbb{N}")
lecture.text("The activation is $L$-Lipschitz, zero at zero, and bounded by one. The usual example has $L = 1$.")
lecture.claim(r"|\tanh s - \tanh t| \le |s - t|", id="28.1")

lecture.section("The loss")
lecture.text(r"The labels are bounded by one too, so the squared loss $\ell = (y - h)^2$ lies between 0 and 4.")
bounded = lecture.claim(r"0 \le (y - h)^2 \le 4", given=[r"|y| \le 1", r"|h| \le 1"], id="28.2a")
two_sided = lecture.assumed(
    r"""
    Let $Z$ be the largest value of $|\mathbb{E}\ell - P_n\ell|$ over the networks of $k$ layers, and write $\rho$ for
    the measure of their losses. The symmetrisation of @26.1a works as well with absolute values:
    """,
    fact=r"\mathbb{E} Z \le 2\rho",
    given=r"Z \text{ random}",
    by=symmetrisation,
    id="28.2b",
)
lecture.text("One example moves $Z$ by at most $4/n$, so it concentrates as in Lecture 25.")
deviation = lecture.claim(
    r"\mathbb{P}\left(Z \le 2\rho + 4\sqrt{\frac{2t}{n}}\right) \ge 1 - e^{-t}",
    given=[
        "t > 0",
        r"Z \text{ random}",
        *MARTINGALE,
        r"S_n = Z - \mathbb{E} Z",
        r"|S_i - S_{i-1}| \le \frac4n, \; i = 1, \dots, n",
    ],
    by=[two_sided, concentration.at("a = 0", "b = 4", "u = t")],
    id="28.2c",
)
lecture.text("On the range of the residuals, a quarter of the square is a contraction.")
square = lecture.claim(
    r"\left|\frac{s^2}{4} - \frac{t^2}{4}\right| \le |s - t|", given=[r"-2 \le s \le 2", r"-2 \le t \le 2"], id="28.3"
)
loss = lecture.assumed(
    r"""
    So @26.B removes the square, at the price of a factor $2 \cdot 4$. The triangle inequality then parts the labels
    from the network:
    \[ \rho(\ell \circ H_k) \le 8\, \mathbb{E} \Bigl|\frac1n \sum_{i=1}^n \varepsilon_i y_i\Bigr| + 8 \rho(H_k). \]
    """,
    by=[square, absolute_contraction],
    id="28.4",
)
loss.core(
    r"\left|\sum_{i=1}^n \varepsilon_i (y_i - h_i)\right|"
    r"\le \left|\sum_{i=1}^n \varepsilon_i y_i\right| + \left|\sum_{i=1}^n \varepsilon_i h_i\right|"
)
lecture.text("The labels alone hardly fit the noise. Hold them fixed, and average over the signs.")
jensen = lecture.claim(r"\mathbb{E}|W| \le \sqrt{\mathbb{E}[W^2]}", given=r"W \text{ random}", why="Jensen", id="28.5a")
second = lecture.claim(
    r"\mathbb{E}\left[\left(\frac1n \sum_{i=1}^n \varepsilon_i y_i\right)^2\right] = \frac{1}{n^2} \sum_{i=1}^n y_i^2",
    given=SIGNS,
    why="independence",
    id="28.5b",
)
labels = lecture.derivation(
    r"\mathbb{E}\left|\frac1n \sum_{i=1}^n \varepsilon_i y_i\right|", given=[SIGNS, r"|y_i| \le 1"]
)
labels.le(
    r"\sqrt{\mathbb{E}\left[\left(\frac1n \sum_{i=1}^n \varepsilon_i y_i\right)^2\right]}",
    by=jensen.at(r"W = \frac1n \sum_{i=1}^n \varepsilon_i y_i"),
    id="28.5c",
)
labels.eq(r"\sqrt{\frac{1}{n^2} \sum_{i=1}^n y_i^2}", by=second, id="28.5d")
labels.le(r"\frac{1}{\sqrt{n}}", id="28.5e")

lecture.section("The layers")
lecture.text("""
    Let $s_j$ be the signed sums of the units that feed into one unit. No combination beats the best of them.
""")
with lecture.assuming(r"m \in \mathbb{N}", r"\sum_{j=1}^m |\alpha_j| \le A"):
    combination = lecture.derivation(r"\left|\sum_{j=1}^m \alpha_j s_j\right|")
    combination.le(r"\sum_{j=1}^m |\alpha_j| |s_j|", id="28.6a")
    combination.le(r"\sum_{j=1}^m |\alpha_j| \max_{1 \le l \le m} |s_l|", id="28.6b")
    combination.le(r"A \max_{1 \le l \le m} |s_l|", id="28.6c")
    best_unit = combination.result()
layer = lecture.assumed(
    r"""
    The function $\sigma/L$ is a contraction, so @26.B removes the activation at the price of $2L$. The last step then
    removes the combination, at the price of $A_j$. Writing $\rho_j$ for $\rho(H_j)$,
    """,
    fact=r"\rho_j \le 2L A_j \rho_{j-1}, \; j = 1, \dots, k",
    by=[absolute_contraction, best_unit],
    id="28.7",
)
lecture.text("Layer by layer, the factors multiply.")
layers = lecture.claim(
    r"\rho_k \le \rho_0 \prod_{j=1}^k (2L A_j)", given=["L > 0", "A_j > 0"], by=layer, why="induction", id="28.8"
)

networks = lecture.theorem(
    "The complexity of a network",
    words=r"""
    The squared losses of the networks of $k$ layers have
    \[ \rho(\ell \circ H_k) \le 8 \prod_{j=1}^k (2LA_j) \cdot \rho(H_0) + \frac{8}{\sqrt{n}}. \]
    With probability at least $1 - e^{-t}$, no network's risk is further from its training loss than twice this and
    $4\sqrt{2t/n}$ together.
    """,
    by=[bounded, deviation, loss, labels.result(), layers],
)
