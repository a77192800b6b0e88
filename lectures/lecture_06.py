from math import ceil, comb

from _course import COURSE
from lecture_05 import SAMPLE, bennett, phi

from derive.notes import Lecture

lecture = Lecture(6, "Bernstein's inequality", **COURSE)

lecture.text("""
    Bennett's bound, @5.B, cannot be solved for the deviation in closed form. We trade a little of its strength for
    a bound that can, and read off how fast an empirical error approaches the true one. Recall the function
""")
lecture.recall(phi)

lecture.section("A simpler exponent")
lecture.text("It is quadratic near zero, like a Gaussian exponent, and far out it grows like a Poisson one.")
lecture.claim(r"\lim_{x \to 0} \frac{\phi(x)}{x^2} = \frac12", id="06.1")
lecture.claim(r"\lim_{x \to \infty} \frac{\phi(x)}{x \log x} = 1", id="06.2")
lecture.text("One rational function lies below it on the whole half-line.")
rational_bound = lecture.lemma("", r"\phi(x) \ge \frac{x^2}{2 + \frac23 x}", given=r"x \ge 0", id="06.3")
lecture.show_proof(rational_bound)
lecture.show_spot_checks(rational_bound)

lecture.text("No smaller constant would do in place of $2/3$: the difference would be negative just right of zero.")
lecture.claim(r"\lim_{x \to 0} \frac{\phi(x) - \frac{x^2}{2 + cx}}{x^3} = \frac{c}{4} - \frac16", id="06.4a")
lecture.solve(r"\frac{c}{4} - \frac16 < 0", "c", id="06.4b")

lecture.assume(r"n \in \mathbb{N}", r"\sigma, M, u > 0", lead="From here on, assume")
with lecture.assuming(*SAMPLE, lead="As in the last lecture, assume"):
    tail = lecture.derivation(r"\mathbb{P}\left(\sum_{i=1}^n Z_i \ge t\right)", given=r"t \ge 0")
    tail.le(r"\exp\left(-\frac{n\sigma^2}{M^2} \phi\left(\frac{tM}{n\sigma^2}\right)\right)", by=bennett)
    tail.bound(r"\phi\left(\frac{tM}{n\sigma^2}\right)", by=rational_bound.at(r"x = \frac{tM}{n\sigma^2}"), id="06.5a")
    tail.eq(r"\exp\left(-\frac{t^2}{2n\sigma^2 + \frac23 tM}\right)", id="06.5b")
    bernstein_tail = tail.theorem("Bernstein's inequality")

    def binomial_tail(t):
        return sum(comb(100, k) * 0.05**k * 0.95 ** (100 - k) for k in range(ceil(5 + t), 101))

    lecture.plot(
        {
            "Hoeffding": r"e^{-2t^2/n}",
            "Bernstein": bernstein_tail.shown.args[1],
            "Bennett": bennett.shown.args[1],
            "exact": binomial_tail,
        },
        over=("t", 0, 20),
        where={"n": 100, r"\sigma": r"\sqrt{0.05 \cdot 0.95}", "M": "0.95"},
        log=True,
        caption="""
            The chance that 100 tosses of a coin with mean 0.05 exceed their mean by $t$, and three bounds on it.
            Hoeffding's ignores the variance.
        """,
    )

    lecture.section("Solving for the deviation")
    lecture.text("Setting the exponent equal to $u$ gives a quadratic equation in $t$.")
    ROOT = r"\frac{uM}{3} + \sqrt{\frac{u^2 M^2}{9} + 2n\sigma^2 u}"
    root = lecture.equivalence(r"t^2 - \frac23 uMt - 2n\sigma^2 u = 0", f"t = {ROOT}", given="t > 0", id="06.6")
    tail.with_probability("t", at=ROOT)
    lecture.text("The square root is subadditive, which separates the two regimes.")
    subadditive = lecture.claim(r"\sqrt{a + b} \le \sqrt{a} + \sqrt{b}", given=r"a, b \ge 0", id="06.7")
    deviation = lecture.derivation(ROOT)
    deviation.bound(r"\sqrt{\frac{u^2 M^2}{9} + 2n\sigma^2 u}", by=subadditive, id="06.8a")
    deviation.eq(r"\sqrt{2n\sigma^2 u} + \frac{2uM}{3}", id="06.8b")
    bernstein = lecture.theorem(
        "Bernstein's inequality, solved",
        r"\mathbb{P}\left(\sum_{i=1}^n Z_i \le \sqrt{2n\sigma^2 u} + \frac{2uM}{3}\right) \ge 1 - e^{-u}",
        by=[tail.result(), deviation.result()],
    )

lecture.section("Sample means")
lecture.text("Terms with a mean other than zero must be centred first, and that may double their bound. Write")
lecture.define(r"\bar{X}", r"\frac1n \sum_{i=1}^n X_i")
with lecture.assuming(
    r"X_1, \dots, X_n \text{ i.i.d.}",
    r"\mathbb{E} X_i = \mu",
    r"\operatorname{Var}(X_i) = \sigma^2",
    r"|X_i| \le M",
):
    lecture.claim(
        r"\mathbb{P}\left(\bar{X} - \mu \le \sqrt{\frac{2\sigma^2 u}{n}} + \frac{4uM}{3n}\right) \ge 1 - e^{-u}",
        by=bernstein.at(r"Z_i = X_i - \mu", "M = 2M"),
        id="06.9a",
    )
    lecture.claim(
        r"\mathbb{P}\left(\mu - \bar{X} \le \sqrt{\frac{2\sigma^2 u}{n}} + \frac{4uM}{3n}\right) \ge 1 - e^{-u}",
        by=bernstein.at(r"Z_i = \mu - X_i", "M = 2M"),
        id="06.9b",
    )

lecture.text("The first term is what the central limit theorem predicts. It is the larger one for moderate $u$.")
normal_range = lecture.equivalence(
    r"\sqrt{\frac{2\sigma^2 u}{n}} \ge \frac{4uM}{3n}", r"u \le \frac{9n\sigma^2}{8M^2}", id="06.10"
)
lecture.erratum(
    "E1",
    "The 2007 notes lose the factor 9. Their condition is sufficient, but it does not follow.",
    printed=r"\sqrt{\frac{2\sigma^2 u}{n}} \ge \frac{4uM}{3n} \implies u \le \frac{n\sigma^2}{8M^2}",
    correction=normal_range,
)

lecture.section("A classifier with no training error")
lecture.text(r"Let $X_i$ indicate an error on the $i$-th example: the risk is $p$, and the training error $\bar{X}$.")
with lecture.assuming(r"X_1, \dots, X_n \text{ i.i.d.}", r"X_i \sim \mathrm{Bernoulli}(p)", "0 < p < 1"):
    variance = lecture.claim(r"\operatorname{Var}(X_1) = p(1-p) \le p", id="06.11a")
    lecture.text("The centred terms are at most one in size, and the variance can be replaced by the risk.")
    centred = lecture.claim(
        r"\mathbb{P}\left(\sum_{i=1}^n (p - X_i) \le \sqrt{2np(1-p)u} + \frac{2u}{3}\right) \ge 1 - e^{-u}",
        by=bernstein.at("Z_i = p - X_i", "M = 1", r"\sigma = \sqrt{p(1-p)}"),
        id="06.11b",
    )
    averaged = lecture.claim(
        r"\mathbb{P}\left(p - \bar{X} \le \frac{\sqrt{2np(1-p)u}}{n} + \frac{2u}{3n}\right) \ge 1 - e^{-u}",
        by=centred,
        id="06.11c",
    )
    smaller = lecture.claim(r"\frac{\sqrt{2np(1-p)u}}{n} \le \sqrt{\frac{2pu}{n}}", id="06.11d")
    risk = lecture.theorem(
        "The risk of one classifier",
        r"\mathbb{P}\left(p \le \bar{X} + \sqrt{\frac{2pu}{n}} + \frac{2u}{3n}\right) \ge 1 - e^{-u}",
        by=[averaged, smaller],
        id="06.11e",
    )

lecture.text(r"""
    With no training error the risk stands on both sides, and solving for it gives the rate $1/n$ in place of
    $1/\sqrt{n}$. A first estimate ignores the last term; keeping it changes only the constant.
""")
with lecture.assuming(r"p \ge 0"):
    rough = lecture.implication(r"p \le \sqrt{\frac{2pu}{n}}", r"p \le \frac{2u}{n}", id="06.12")
    zero_error = lecture.implication(
        r"p \le \sqrt{\frac{2pu}{n}} + \frac{2u}{3n}", r"p \le \frac{5 + \sqrt{21}}{3} \cdot \frac{u}{n}", id="06.13"
    )
    lecture.heuristic(
        "E18",
        """
        The 2007 notes say that they ignore the last term, and reach the constant 2. Read as a strict inference that
        would be false, but it is no mistake, and the conclusion holds by another route: no error at all has
        probability $(1-p)^n$, which is at most $e^{-np}$.
        """,
        printed=r"p \le \sqrt{\frac{2pu}{n}} + \frac{2u}{3n} \implies p \le \frac{2u}{n}",
        correction=zero_error,
    )
