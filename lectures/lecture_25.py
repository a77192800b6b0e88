from fractions import Fraction
from itertools import product
from statistics import mean

from _course import COURSE
from lecture_07 import cosh_bound

from derive.notes import Lecture

lecture = Lecture(25, "McDiarmid's inequality", **COURSE)

CUBE = list(product((0, 1), repeat=3))


def averaged(table, count):
    """The function with its first `count` inputs averaged out."""
    return {x: mean(Fraction(table[y]) for y in CUBE if y[count:] == x[count:]) for x in CUBE}


def flipped(x, i):
    return (*x[:i], 1 - x[i], *x[i + 1 :])


lecture.text("""
    So far only sums have concentrated. In fact any function $Z$ of $n$ independent inputs does, provided that changing
    the $i$-th input alone moves it by at most $c_i$. This will apply to a supremum over a class, however large.
""")
lecture.assume(r"n \in \mathbb{N}")

lecture.section("One input at a time")
martingale = lecture.assumed(
    r"""
    Average out the inputs one after another. Each time $Z$ changes by at most the $c_i$ of that input, the change has
    mean zero over that input, and the changes add up to $Z - \mathbb{E}Z$. Number the inputs in the reverse of that
    order, and let $S_i$ be the mean of $Z - \mathbb{E}Z$ given the first $i$ of them. Then $S_0$ is zero, $S_n$ is
    $Z - \mathbb{E}Z$, and each step from $S_{i-1}$ to $S_i$ is one such change. The sum $B$ of the $c_i$ bounds them
    all.
    """,
    id="25.1",
)


@martingale.checked_on(r"all functions from $\{0, 1\}^3$ to $\{0, 1\}$", product((0, 1), repeat=len(CUBE)))
def changes_are_small_and_centred(values):
    table = dict(zip(CUBE, values, strict=True))
    stages = [averaged(table, count) for count in range(4)]
    changes = [{x: stages[i][x] - stages[i + 1][x] for x in CUBE} for i in range(3)]
    bounds = [max(abs(table[x] - table[flipped(x, i)]) for x in CUBE) for i in range(3)]
    return all(
        abs(change[x]) <= bounds[i] and change[x] + change[flipped(x, i)] == 0
        for i, change in enumerate(changes)
        for x in CUBE
    ) and all(sum(change[x] for change in changes) == table[x] - Fraction(sum(values), 8) for x in CUBE)


lecture.text("To bound the exponential moment of one change, put the exponential below its chord.")
chord = lecture.derivation(r"e^{\lambda s}", given=r"-1 \le s \le 1")
chord.le(r"\frac{1+s}{2} e^{\lambda} + \frac{1-s}{2} e^{-\lambda}", id="25.2")
chord.eq(r"\cosh\lambda + s \sinh\lambda", id="25.3a")
chord.le(r"e^{\lambda^2/2} + s \sinh\lambda", by=cosh_bound.at(r"x = \lambda"), id="25.3b")
linear = chord.result()
lecture.erratum(
    "E16",
    r"The 2007 notes write $x$ for $\lambda$ in the last term.",
    printed=r"\cosh\lambda + s \sinh\lambda \le e^{\lambda^2/2} + s \sinh x",
    given=r"-1 \le s \le 1",
    correction=linear,
)
lecture.text("The linear term has mean zero. For a change $D$, and anything $W$ that the other inputs determine,")
with lecture.assuming(r"D, W \text{ random}", "c > 0", r"|D| \le c", r"\mathbb{E}[D \mid W] = 0", lead="assume"):
    scaled = lecture.claim(
        r"e^{\lambda D} \le e^{\lambda^2 c^2/2} + \frac{D}{c} \sinh(\lambda c)",
        by=linear.at("s = D/c", r"\lambda = \lambda c"),
        id="25.4a",
    )
    moment = lecture.derivation(r"\mathbb{E}[e^{\lambda D} \mid W]")
    moment.le(r"e^{\lambda^2 c^2/2} + \frac{\sinh(\lambda c)}{c}\, \mathbb{E}[D \mid W]", by=scaled, id="25.4b")
    moment.eq(r"e^{\lambda^2 c^2/2}", id="25.4c")
    one_change = moment.result()

lecture.section("All the inputs")
lecture.text("Such a bound lets us peel the last change off the exponential moment of a sum.")
peel = lecture.claim(
    r"\mathbb{E}[e^{\lambda (W + D)}] \le e^b\, \mathbb{E}[e^{\lambda W}]",
    given=[r"D, W \text{ random}", r"\mathbb{E}[e^{\lambda D} \mid W] \le e^b"],
    id="25.5a",
)
lecture.text("Repeating this multiplies the factors.")
repeat = lecture.claim(
    r"m_n \le m_0 \exp\left(\sum_{i=1}^n b_i\right)",
    given=r"m_i \le e^{b_i} m_{i-1}, \; i = 1, \dots, n",
    why="induction",
    id="25.5b",
)
MARTINGALE = (
    r"S_0, \dots, S_n \text{ random}",
    "S_0 = 0",
    r"|S_i| \le B",
    r"\mathbb{E}[S_i - S_{i-1} \mid S_{i-1}] = 0, \; i = 1, \dots, n",
)
with lecture.assuming(*MARTINGALE, r"|S_i - S_{i-1}| \le c_i, \; i = 1, \dots, n", "c_i > 0", r"t \ge 0"):
    with lecture.assuming(r"j \in \mathbb{N}", r"j \le n", lead="Each step is such a change: take"):
        given_the_past = lecture.claim(
            r"\mathbb{E}[e^{\lambda (S_j - S_{j-1})} \mid S_{j-1}] \le e^{\lambda^2 c_j^2/2}",
            by=one_change.at("D = S_j - S_{j-1}", "W = S_{j-1}", "c = c_j"),
            id="25.5c",
        )
        each = lecture.claim(
            r"\mathbb{E}[e^{\lambda S_j}] \le e^{\lambda^2 c_j^2/2}\, \mathbb{E}[e^{\lambda S_{j-1}}]",
            by=[given_the_past, peel.at("D = S_j - S_{j-1}", "W = S_{j-1}", r"b = \lambda^2 c_j^2/2")],
            id="25.5d",
        )
    lecture.text("Write")
    lecture.define("v", r"\sum_{i=1}^n c_i^2")
    lecture.text("and the exponential moment is that of a normal variable with this variance, at most.")
    whole = lecture.derivation(r"\mathbb{E}[e^{\lambda S_n}]")
    whole.le(
        r"\mathbb{E}[e^{\lambda S_0}] \exp\left(\sum_{i=1}^n \frac{\lambda^2 c_i^2}{2}\right)",
        by=[each, repeat.at(r"m_i = \mathbb{E}[e^{\lambda S_i}]", r"b_i = \frac{\lambda^2 c_i^2}{2}")],
        id="25.5e",
    )
    whole.eq(r"e^{\lambda^2 v/2}", id="25.5f")
    lecture.text("Now Markov's inequality bounds the tail, as it did for sums.")
    tail = lecture.derivation(r"\mathbb{P}(S_n > t)", given=r"\lambda \ge 0")
    tail.le(r"e^{-\lambda t}\, \mathbb{E}[e^{\lambda S_n}]", why="Markov", id="25.5g")
    tail.le(r"\exp\left(-\lambda t + \frac{\lambda^2 v}{2}\right)", by=whole.result(), id="25.5h")
    tail.minimize(r"\lambda", at=r"\frac{t}{v}", to=r"e^{-t^2/(2v)}", id="25.6")
    azuma = tail.lemma("Azuma's inequality")
mcdiarmid = lecture.theorem(
    "McDiarmid's inequality",
    words=r"""
    If changing the $i$-th of $n$ independent inputs moves $Z$ by at most $c_i$, then for $t \ge 0$
    \[ \mathbb{P}(Z - \mathbb{E}Z > t) \le \exp\left(-\frac{t^2}{2\sum_{i=1}^n c_i^2}\right). \]
    """,
    by=[martingale, azuma],
)

lecture.section("Suprema over a class")
lecture.text(r"""
    Let $Z$ be the supremum of $|\mathbb{E}f - P_nf|$ over a class with values between $a$ and $b$, whose members we
    label by the numbers $\theta$ of a set $T$ with at least one member $\tau$. Neither a supremum nor an absolute value
    magnifies a change.
""")
lecture.functions("g", "h")
BOUNDED = (r"\tau \in T", r"\forall x: a \le g(x) \le b", r"\forall x: a \le h(x) \le b")
suprema = lecture.claim(
    r"\sup_{\theta \in T} g(\theta) - \sup_{\theta \in T} h(\theta) \le \sup_{\theta \in T} (g(\theta) - h(\theta))",
    given=BOUNDED,
    id="25.7a",
)
absolute = lecture.claim(r"|x| - |y| \le |x - y|", id="25.7b")
lecture.text(r"""
    So if one point is changed, and the value $g(\theta)$ there becomes $h(\theta)$ while the rest $f(\theta)$ stays,
    then $Z$ hardly moves.
""")
lecture.functions("f")
one_point = lecture.claim(
    r"\sup_{\theta \in T} \left|f(\theta) - \frac{g(\theta)}{n}\right|"
    r"- \sup_{\theta \in T} \left|f(\theta) - \frac{h(\theta)}{n}\right| \le \frac{b - a}{n}",
    given=[*BOUNDED, r"\forall x: |f(x)| \le M"],
    id="25.7c",
)
lecture.assume("a < b", "u > 0", lead="So every input has the same bound. Assume")
squares = lecture.claim(r"\sum_{i=1}^n \left(\frac{b - a}{n}\right)^2 = \frac{(b - a)^2}{n}", id="25.8a")
EQUAL_STEPS = r"|S_i - S_{i-1}| \le \frac{b - a}{n}, \; i = 1, \dots, n"
with lecture.assuming(*MARTINGALE, EQUAL_STEPS, lead=r"For the changes that make up $S_n = Z - \mathbb{E}Z$, we have"):
    deviation = lecture.derivation(r"\mathbb{P}(S_n > t)", given=r"t \ge 0")
    deviation.le(
        r"\exp\left(-\frac{nt^2}{2(b - a)^2}\right)", by=[azuma.at(r"c_i = \frac{b - a}{n}"), squares], id="25.8b"
    )
    deviation.with_probability("t", at=r"(b - a) \sqrt{\frac{2u}{n}}")
    concentration = deviation.theorem("Concentration of a supremum", id="25.8c")

lecture.text(r"""
    The supremum of $\frac1n \sum \varepsilon_i f(x_i)$, with random signs and functions bounded by $M$, is of the same
    kind. Its inputs are the pairs of a sign and a point.
""")
with lecture.assuming("M > 0"):
    lecture.claim(
        r"\frac{|sx - s'x'|}{n} \le \frac{2M}{n}",
        given=["|s| = 1", "|s'| = 1", r"|x| \le M", r"|x'| \le M"],
        id="25.9a",
    )
    rademacher = lecture.equivalence(
        r"\exp\left(-\frac{t^2}{2n(2M/n)^2}\right) = e^{-u}", r"t = M \sqrt{\frac{8u}{n}}", given="t > 0", id="25.9b"
    )
