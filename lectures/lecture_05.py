from _course import COURSE

from derive.notes import Lecture

lecture = Lecture(5, "Bennett's inequality", **COURSE)

lecture.text("""
    How far can a sum of independent, bounded terms stray above its mean? We bound the tail by an exponential moment,
    bound that moment by the variance, and then choose the one free parameter as well as possible.
    Everything starts from one observation.
""")
markov = lecture.lemma(
    "Markov's inequality",
    r"\mathbb{P}(Y \ge t) \le \frac{\mathbb{E} Y}{t}",
    given=[r"Y \text{ random}", r"Y \ge 0", "t > 0"],
    id="05.1",
)

lecture.section("From the tail to an exponential moment")
SAMPLE = (r"Z_1, \dots, Z_n \text{ i.i.d.}", r"\mathbb{E} Z_i = 0", r"\mathbb{E} Z_i^2 = \sigma^2", r"|Z_i| \le M")
lecture.assume(r"n \in \mathbb{N}", r"\sigma, M > 0", r"t \ge 0", *SAMPLE, lead="From here on, assume")
lecture.text(r"Apply @05.1 to the exponential of $\lambda$ times the sum, where $\lambda$ is ours to choose.")
tail = lecture.derivation(r"\mathbb{P}\left(\sum_{i=1}^n Z_i \ge t\right)", given=r"\lambda \ge 0")
tail.le(r"e^{-\lambda t}\, \mathbb{E}\left[e^{\lambda \sum_{i=1}^n Z_i}\right]", by=markov, id="05.2a")
tail.eq(r"e^{-\lambda t} \left(\mathbb{E}\left[e^{\lambda Z_1}\right]\right)^n", why="independence", id="05.2b")

lecture.section("The exponential moment")
lecture.text("Every higher moment is controlled by the variance, since all but two factors are at most $M$.")
with lecture.assuming(r"k \in \mathbb{N}", r"k \ge 2"):
    power = lecture.claim(r"z^k \le z^2 M^{k-2}", given=r"|z| \le M", id="05.3a")
    lecture.claim(r"\mathbb{E}[Z_1^k] \le \sigma^2 M^{k-2}", by=power.at("z = Z_1"), id="05.3b")

lecture.text("These bounds add up to a series with a closed form.")
series = lecture.claim(
    r"\sum_{k=2}^{\infty} \frac{\lambda^k M^{k-2}}{k!} = \frac{e^{\lambda M} - 1 - \lambda M}{M^2}",
    given=r"\lambda \ge 0",
    id="05.4",
)
lecture.text("So expand the exponential, and bound it term by term.")
termwise = lecture.derivation(r"e^{\lambda z}", given=[r"\lambda \ge 0", r"|z| \le M"])
termwise.eq(r"1 + \lambda z + \sum_{k=2}^{\infty} \frac{\lambda^k z^k}{k!}", id="05.3c")
termwise.le(r"1 + \lambda z + \sum_{k=2}^{\infty} \frac{\lambda^k z^2 M^{k-2}}{k!}", why="as in @05.3a", id="05.3d")
termwise.eq(r"1 + \lambda z + \frac{z^2}{M^2} (e^{\lambda M} - 1 - \lambda M)", by=series, id="05.3e")

lecture.text("The exponential lies above its tangent at zero.")
tangent = lecture.claim(r"1 + x \le e^x", id="05.5")
lecture.text("Now take expectations. The linear term drops out, because the mean is zero.")
moment = lecture.derivation(r"\mathbb{E}\left[e^{\lambda Z_1}\right]", given=r"\lambda \ge 0")
moment.le(r"1 + \frac{\sigma^2}{M^2} (e^{\lambda M} - 1 - \lambda M)", by=termwise.result().at("z = Z_1"), id="05.3f")
moment.bound(moment.line, by=tangent)
moment_bound = moment.lemma("The exponential moment")

lecture.text("We return to @05.2b with this bound, and call the exponent that results")
h = lecture.define(r"h(\lambda)", r"-\lambda t + \frac{n\sigma^2}{M^2} (e^{\lambda M} - 1 - \lambda M)")
tail.bound(r"\mathbb{E}\left[e^{\lambda Z_1}\right]", by=moment_bound, id="05.6a")
tail.eq(r"e^{h(\lambda)}", id="05.6b")

lecture.section("The best exponent")
lecture.text("The function $h$ is convex, so it is least where its derivative vanishes.")
lecture.claim(r"h'(\lambda) = -t + \frac{n\sigma^2}{M} (e^{\lambda M} - 1)", id="05.7a")
lecture.claim(r"h''(\lambda) = n\sigma^2 e^{\lambda M} > 0", id="05.7b")
lecture.equivalence(r"h'(\lambda) = 0", r"e^{\lambda M} = 1 + \frac{tM}{n\sigma^2}", id="05.8a")
lecture.equivalence(
    r"e^{\lambda M} = 1 + \frac{tM}{n\sigma^2}",
    r"\lambda = \frac{1}{M} \log\left(1 + \frac{tM}{n\sigma^2}\right)",
    id="05.8b",
)
lecture.text("We shall write the outcome with the function")
phi = lecture.define(r"\phi(x)", r"(1+x)\log(1+x) - x")
tail.minimize(
    r"\lambda",
    at=r"\frac{1}{M} \log\left(1 + \frac{tM}{n\sigma^2}\right)",
    to=r"\exp\left(-\frac{n\sigma^2}{M^2} \phi\left(\frac{tM}{n\sigma^2}\right)\right)",
    id="05.9",
)
bennett = tail.theorem("Bennett's inequality")
