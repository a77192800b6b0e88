from _course import COURSE

from derive.notes import Lecture

lecture = Lecture(7, "Tails and moments of bounded sums", **COURSE)

lecture.text("""
    The method of Lecture 5 gives two more tail bounds: one for sums of random signs, on which the next seven lectures
    rest, and one for averages of numbers in the unit interval. The first also shows that all moments of a sum of
    signs are comparable.
""")
lecture.assume(r"n \in \mathbb{N}")

lecture.section("Random signs")
lecture.text("The exponential moment of one fair sign is below that of a standard normal variable.")
cosh_bound = lecture.lemma("", r"\frac{e^x + e^{-x}}{2} \le e^{x^2/2}", id="07.2")
lecture.show_proof(cosh_bound)
lecture.text("One can also see it by comparing the two power series term by term.")
lecture.claim(r"\cosh x = \sum_{k=0}^{\infty} \frac{x^{2k}}{(2k)!}", id="07.3a")
lecture.claim(r"(2k)! \ge 2^k k!", given=[r"k \in \mathbb{Z}", r"k \ge 0"], id="07.3b")

SIGNS = r"\varepsilon_1, \dots, \varepsilon_n \text{ i.i.d. Rademacher}"
lecture.text("Now weight $n$ independent signs by real numbers, and put")
signed_sum = lecture.define("S", r"\sum_{i=1}^n \varepsilon_i a_i")
with lecture.assuming(SIGNS, r"\sum_{i=1}^n a_i^2 \le v", "v > 0", r"t \ge 0"):
    lecture.text("Markov's inequality and independence work as in @05.2.")
    tail = lecture.derivation(r"\mathbb{P}(S \ge t)", given=r"\lambda \ge 0")
    tail.le(r"e^{-\lambda t}\, \mathbb{E}\left[e^{\lambda S}\right]", why="Markov", id="07.1a")
    tail.eq(r"e^{-\lambda t} \prod_{i=1}^n \cosh(\lambda a_i)", why="independence", id="07.1b")
    tail.le(r"e^{-\lambda t} \prod_{i=1}^n e^{\lambda^2 a_i^2 / 2}", by=cosh_bound)
    tail.le(r"\exp\left(-\lambda t + \frac{\lambda^2 v}{2}\right)")
    tail.minimize(r"\lambda", to=r"e^{-t^2/(2v)}", id="07.4")
    hoeffding = tail.theorem("Hoeffding's inequality")

    lecture.text("Changing the sign of every weight bounds the other tail.")
    lower_tail = lecture.claim(r"\mathbb{P}(-S \ge t) \le e^{-t^2/(2v)}", by=hoeffding.at("a_i = -a_i"))
    two_sided = lecture.lemma("Both tails", r"\mathbb{P}(|S| \ge t) \le 2e^{-t^2/(2v)}", by=[hoeffding, lower_tail])

lecture.text("""
    Signs enter statistics through a second sample. Let $U$ be the average of a function over a sample, and $W$ its
    average over an independent one. The distance between the two is as good a measure of error as the distance from
    the mean, and it is symmetric.
""")
copies = lecture.derivation(r"\mathbb{E}|U - \mathbb{E} U|", given=r"U, W \text{ i.i.d.}")
copies.le(r"\mathbb{E}|U - W|", why="Jensen", id="07.5a")
copies.le(r"\mathbb{E}|U - \mathbb{E} U| + \mathbb{E}|W - \mathbb{E} U|", why="triangle inequality", id="07.5b")
copies.eq(r"2\, \mathbb{E}|U - \mathbb{E} U|", id="07.5c")

lecture.section("Averages in the unit interval")
lecture.text("A convex function lies below its chord.")
chord = lecture.claim(r"e^{\lambda x} \le 1 - x + x e^{\lambda}", given=r"0 \le x \le 1", id="07.6")
lecture.erratum(
    "E8",
    "The 2007 notes take expectations in this bound and write an equality. It needs a variable that is 0 or 1.",
    printed=r"\mathbb{E}\left[e^{\lambda X}\right] = 1 - \mu + \mu e^{\lambda}",
    given=[r"X \text{ random}", r"0 \le X \le 1", r"\mathbb{E} X = \mu"],
    correction=chord,
)
lecture.text("To choose the exponent we shall compare a weighted mean with the geometric one.")
weighted_means = lecture.claim(
    r"a + b \ge \left(\frac{a}{1-p}\right)^{1-p} \left(\frac{b}{p}\right)^p", given=["a, b > 0", "0 < p < 1"]
)
lecture.text("The bound will be in terms of the sample mean and the divergence between two coins,")
mean = lecture.define(r"\bar{X}", r"\frac1n \sum_{i=1}^n X_i")
KL = lecture.define(r"\mathrm{KL}(p, q)", r"p \log\frac{p}{q} + (1-p) \log\frac{1-p}{1-q}")

UNIT_SAMPLE = (r"X_1, \dots, X_n \text{ i.i.d.}", r"0 \le X_i \le 1", r"\mathbb{E} X_i = \mu")
with lecture.assuming(*UNIT_SAMPLE, r"0 < \mu < 1"):
    moment = lecture.claim(
        r"\mathbb{E}\left[e^{\lambda X_1}\right] \le 1 - \mu + \mu e^{\lambda}", by=chord.at("x = X_1"), id="07.7a"
    )
    upper = lecture.derivation(r"\mathbb{P}(\bar{X} \ge \mu + t)", given=[r"\lambda > 0", "t > 0", r"\mu + t < 1"])
    upper.le(
        r"e^{-\lambda n (\mu + t)}\, \mathbb{E}\left[e^{\lambda \sum_{i=1}^n X_i}\right]", why="Markov", id="07.7b"
    )
    upper.eq(r"\left(e^{-\lambda (\mu + t)}\, \mathbb{E}\left[e^{\lambda X_1}\right]\right)^n", id="07.7c")
    upper.bound(r"\mathbb{E}\left[e^{\lambda X_1}\right]", by=moment, id="07.7d")
    lecture.text("Only the bracket depends on the exponent.")
    bracket = lecture.derivation(
        r"e^{-\lambda (\mu + t)} (1 - \mu + \mu e^{\lambda})", given=[r"\lambda > 0", "t > 0", r"\mu + t < 1"]
    )
    bracket.minimize(
        r"\lambda",
        at=r"\log\frac{(1-\mu)(\mu+t)}{\mu(1-\mu-t)}",
        to=r"e^{-\lambda_* (\mu + t)} \frac{1-\mu}{1-\mu-t}",
        by=weighted_means.at(r"a = 1 - \mu", r"b = \mu e^{\lambda}", r"p = \mu + t"),
        id="07.8",
    )
    bracket.eq(r"e^{-\mathrm{KL}(\mu + t, \mu)}", id="07.9")
    lecture.text("Put that exponent into the bound.")
    upper.substitute(r"\lambda", r"\lambda_*", why="at the best exponent")
    upper.eq(r"e^{-n\, \mathrm{KL}(\mu + t, \mu)}", why="as in @07.9")
    chernoff = upper.theorem("The Hoeffding--Chernoff bound")

lecture.text("Below a small mean, the divergence is at least the Gaussian exponent with the variance of a coin.")
gaussian = lecture.lemma(
    "",
    r"\mathrm{KL}(1 - \mu + t, 1 - \mu) \ge \frac{t^2}{2\mu(1-\mu)}",
    given=r"0 \le t < \mu \le \frac12",
    id="07.10",
)
with lecture.assuming(*UNIT_SAMPLE, r"0 < \mu \le \frac12", "t > 0"):
    lecture.text("Apply the theorem to one minus each term.")
    GAUSSIAN = r"\exp\left(-\frac{n t^2}{2\mu(1-\mu)}\right)"
    flipped = lecture.derivation(r"\mathbb{P}(\mu - \bar{X} > t)", given=r"t < \mu")
    flipped.le(
        r"\exp(-n\, \mathrm{KL}(1 - \mu + t, 1 - \mu))", by=chernoff.at("X_i = 1 - X_i", r"\mu = 1 - \mu"), id="07.11a"
    )
    flipped.le(GAUSSIAN, by=gaussian, id="07.11b")
    lecture.text("A larger deviation is impossible, so the bound holds for every $t$.")
    near = lecture.implication(r"t < \mu", r"\mathbb{P}(\mu - \bar{X} > t) \le" + GAUSSIAN, by=flipped.result())
    far = lecture.implication(r"t \ge \mu", r"\mathbb{P}(\mu - \bar{X} > t) = 0", id="07.11c")
    lower = lecture.derivation(r"\mathbb{P}(\mu - \bar{X} > t)").le(GAUSSIAN, by=[near, far], id="07.11d")
    lower.with_probability("t", given="u > 0", at=r"\sqrt{\frac{2\mu(1-\mu)u}{n}}")
    small_mean = lower.theorem("Deviations below a small mean", id="07.11e")

lecture.section("Khinchine's inequality")
lecture.text("A bound on the tail at every level can be integrated.")
INTEGRAL = r"2p \int_0^{\infty} t^{p-1} e^{-t^2/2}\, dt"
integrated = lecture.claim(
    r"p \int_0^{\infty} t^{p-1}\, \mathbb{P}(Y \ge t)\, dt \le" + INTEGRAL,
    given=[r"Y \text{ random}", r"Y \ge 0", "p > 0", r"\forall t > 0: \mathbb{P}(Y \ge t) \le 2e^{-t^2/2}"],
)
lecture.text("Return to the sum of signs, scaled to have variance one. Its moments will be bounded by")
lecture.define("B(p)", r"p\, 2^{p/2}\, \Gamma(p/2)")
UNIT_SIGNS = (SIGNS, r"\sum_{i=1}^n a_i^2 = 1")
with lecture.assuming(*UNIT_SIGNS, "p > 0"):
    every_level = lecture.claim(r"\forall t > 0: \mathbb{P}(|S| \ge t) \le 2e^{-t^2/2}", by=two_sided)
    lecture.text("A moment is an integral of the tail.")
    above = lecture.derivation(r"\mathbb{E}\left[|S|^p\right]")
    above.eq(r"p \int_0^{\infty} t^{p-1}\, \mathbb{P}(|S| \ge t)\, dt", id="07.12a")
    above.le(INTEGRAL, by=[every_level, integrated.at("Y = |S|")], id="07.12b")
    above.eq("B(p)", id="07.12c")
    upper_moment = above.theorem("Khinchine's inequality, from above")

lecture.text("From below, the second moment controls all others. This holds for any variable that is not negative.")
with lecture.assuming(r"Y \text{ random}", r"Y \ge 0"):
    tangent = lecture.claim(r"y^q \ge 1 + q(y - 1)", given=[r"y \ge 0", r"q \ge 1"], why="convexity")
    jensen = lecture.claim(
        r"\mathbb{E}[Y^p] \ge 1", given=[r"\mathbb{E}[Y^2] = 1", r"p \ge 2"], by=tangent.at("y = Y^2", "q = p/2")
    )
    hoelder = lecture.claim(
        r"\mathbb{E}[Y^2] \le (\mathbb{E}[Y^p])^{2/3} (\mathbb{E}[Y^{6-2p}])^{1/3}", given="0 < p < 2", why=r"H\"older"
    )
with lecture.assuming(*UNIT_SIGNS, lead="For the sum of signs, assume again"):
    second = lecture.claim(r"\mathbb{E}[S^2] = 1", id="07.13a")
    lecture.claim(r"\mathbb{E}[|S|^p] \ge 1", given=r"p \ge 2", by=[second, jensen.at("Y = |S|")], id="07.13b")
    interpolated = lecture.claim(
        r"1 \le (\mathbb{E}[|S|^p])^{2/3} (\mathbb{E}[|S|^{6-2p}])^{1/3}",
        given="0 < p < 2",
        by=[second, hoelder.at("Y = |S|")],
        id="07.13c",
    )

lecture.text("Write $m$ for the $p$-th moment, and $b$ for the theorem's bound on the norm of order $6-2p$.")
with lecture.assuming("0 < p < 2", "m > 0", r"b \ge 1"):
    solved = lecture.implication(r"1 \le m^{2/3} b^{2 - 2p/3}", r"m \ge b^{p-3}", id="07.14")
    lecture.gap(
        "E7",
        """
        The 2007 proof ends with an upper bound on the moment. That bound happens to be true, but it does not follow
        from this premise, and a lower bound is what is wanted.
        """,
        printed=r"1 \le m^{2/3} b^{2 - 2p/3} \implies m \le b^{6-2p}",
        correction=solved,
    )

lecture.text("In terms of the moment $c$ of order $6-2p$ and any bound $C$ on it, the same step reads as follows.")
in_moments = lecture.claim(r"m \ge \frac{1}{\sqrt{C}}", given=[r"m, c \ge 0", r"c \le C", r"1 \le m^{2/3} c^{1/3}"])
lower_moment = lecture.theorem(
    "Khinchine's inequality, from below",
    r"\mathbb{E}[|S|^p] \ge \frac{1}{\sqrt{B(6 - 2p)}}",
    given=[*UNIT_SIGNS, "0 < p < 2"],
    by=[
        interpolated,
        upper_moment.at("p = 6 - 2p"),
        in_moments.at(r"m = \mathbb{E}[|S|^p]", r"c = \mathbb{E}[|S|^{6-2p}]", "C = B(6 - 2p)"),
    ],
)
