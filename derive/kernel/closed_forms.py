"""The trusted values of series and integrals. One test checks every row against numbers."""

from dataclasses import dataclass
from functools import cached_property

from derive.kernel.errors import require
from derive.notation import read
from derive.terms import Term
from derive.terms.build import TRUE, sym
from derive.terms.lowering import lower
from derive.terms.substitution import names_in

K, X = sym("k"), sym("x")


def _term(text: str) -> Term:
    return lower(read(text, "plain")) if text else TRUE


@dataclass(frozen=True)
class Row:
    """Where the conditions hold, the binder and the value are defined, and are equal.

    A series runs over k = 0, 1, 2, ..., and an integral over x from 0 to `end`.
    """

    source: str
    body_text: str
    value_text: str
    conditions_text: str = ""
    end_text: str = "oo"
    exponent_text: str = ""
    """For a power series in x whose conditions keep x inside its interval of convergence: the power of x."""

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The body, the value, the conditions, the end and the exponent."""
        texts = self.body_text, self.value_text, self.conditions_text, self.end_text, self.exponent_text
        return tuple(map(_term, texts))

    def parameters(self, bound: Term) -> list[Term]:
        return [sym(name) for name in sorted(names_in(*self.terms) - bound.free)]


def row_named(table: dict[str, Row], name: Term) -> Row:
    require(name.op == "sym" and name.data in table, "a row of the table")
    return table[name.data]


SERIES = {
    "geometric": Row("DLMF 4.6", "x^k", "1/(1 - x)", "-1 < x < 1", exponent_text="k"),
    "exponential": Row("DLMF 4.2", "x^k/k!", "exp(x)", exponent_text="k"),
    "cosh": Row("DLMF 4.33", "x^(2*k)/(2*k)!", "cosh(x)", exponent_text="2*k"),
    "sinh": Row("DLMF 4.33", "x^(2*k + 1)/(2*k + 1)!", "sinh(x)", exponent_text="2*k + 1"),
    "cosine": Row("DLMF 4.19", "(-1)^k*x^(2*k)/(2*k)!", "cos(x)", exponent_text="2*k"),
    "sine": Row("DLMF 4.19", "(-1)^k*x^(2*k + 1)/(2*k + 1)!", "sin(x)", exponent_text="2*k + 1"),
    "logarithm": Row("DLMF 4.6", "x^(k + 1)/(k + 1)", "-log(1 - x)", "-1 <= x < 1"),
    "arctangent": Row("DLMF 4.24", "(-1)^k*x^(2*k + 1)/(2*k + 1)", "atan(x)", "-1 <= x <= 1"),
    "atanh": Row("DLMF 4.38", "x^(2*k + 1)/(2*k + 1)", "atanh(x)", "-1 < x < 1"),
    "binomial": Row("DLMF 4.6", "binomial(r, k)*x^k", "(1 + x)^r", "-1 < x < 1", exponent_text="k"),
    "negative binomial": Row("DLMF 4.6", "binomial(r + k, k)*x^k", "(1 - x)^(-r - 1)", "-1 < x < 1", "oo", "k"),
    "central binomial": Row("DLMF 4.6", "binomial(2*k, k)*x^k", "(1 - 4*x)^(-1/2)", "-1 < 4*x < 1", "oo", "k"),
    "geometric cosine": Row("DLMF 4.6", "x^k*cos(k*t)", "(1 - x*cos(t))/(1 - 2*x*cos(t) + x^2)", "-1 < x < 1"),
    "geometric sine": Row("DLMF 4.6", "x^k*sin(k*t)", "x*sin(t)/(1 - 2*x*cos(t) + x^2)", "-1 < x < 1"),
    "zeta(2)": Row("DLMF 25.6", "1/(k + 1)^2", "pi^2/6"),
    "zeta(4)": Row("DLMF 25.6", "1/(k + 1)^4", "pi^4/90"),
    "zeta(6)": Row("DLMF 25.6", "1/(k + 1)^6", "pi^6/945"),
    "odd squares": Row("DLMF 25.2", "1/(2*k + 1)^2", "pi^2/8"),
    "odd fourth powers": Row("DLMF 25.2", "1/(2*k + 1)^4", "pi^4/96"),
    "alternating squares": Row("DLMF 25.2", "(-1)^k/(k + 1)^2", "pi^2/12"),
    "alternating fourth powers": Row("DLMF 25.2", "(-1)^k/(k + 1)^4", "7*pi^4/720"),
    "alternating odd cubes": Row("DLMF 24.8", "(-1)^k/(2*k + 1)^3", "pi^3/32"),
    "dilogarithm at 1/2": Row("DLMF 25.12", "2^(-k - 1)/(k + 1)^2", "pi^2/12 - log(2)^2/2"),
    "cotangent": Row("DLMF 4.36", "1/(k^2 + a^2)", "(pi*a*cosh(pi*a)/sinh(pi*a) + 1)/(2*a^2)", "a != 0"),
    "digamma(1/2)": Row("DLMF 5.7, 5.4", "1/(k + 1/2) - 1/(k + 1)", "2*log(2)"),
    "digamma(1/3)": Row("DLMF 5.7, 5.4", "1/(k + 1/3) - 1/(k + 1)", "3*log(3)/2 + pi/(2*sqrt(3))"),
    "digamma(2/3)": Row("DLMF 5.7, 5.4", "1/(k + 2/3) - 1/(k + 1)", "3*log(3)/2 - pi/(2*sqrt(3))"),
    "digamma(1/4)": Row("DLMF 5.7, 5.4", "1/(k + 1/4) - 1/(k + 1)", "3*log(2) + pi/2"),
    "digamma(3/4)": Row("DLMF 5.7, 5.4", "1/(k + 3/4) - 1/(k + 1)", "3*log(2) - pi/2"),
    "digamma(1/6)": Row("DLMF 5.7, 5.4", "1/(k + 1/6) - 1/(k + 1)", "log(432)/2 + pi*sqrt(3)/2"),
    "digamma(5/6)": Row("DLMF 5.7, 5.4", "1/(k + 5/6) - 1/(k + 1)", "log(432)/2 - pi*sqrt(3)/2"),
}

INTEGRALS = {
    "Gamma": Row("DLMF 5.9", "x^(s - 1)*exp(-a*x^q)", "Gamma(s/q)/(abs(q)*a^(s/q))", "0 < a and 0 < s*q"),
    "Beta": Row(
        "DLMF 5.12",
        "x^(s - 1)*(1 - x^q)^r",
        "Gamma(s/q)*Gamma(r + 1)/(q*Gamma(s/q + r + 1))",
        "0 < q and 0 < s and -1 < r",
        end_text="1",
    ),
    "reflection": Row("DLMF 5.12, 5.5", "x^(s - 1)/(1 + a*x^q)", "pi/(q*a^(s/q)*sin(pi*s/q))", "0 < a and 0 < s < q"),
    "Beta on a ray": Row(
        "DLMF 5.12",
        "x^(s - 1)*(1 + a*x^q)^r",
        "Gamma(s/q)*Gamma(-r - s/q)/(q*a^(s/q)*Gamma(-r))",
        "0 < a and 0 < q and 0 < s < -q*r",
    ),
    "Wallis": Row(
        "DLMF 5.12",
        "sin(x)^m*cos(x)^n",
        "Gamma((m + 1)/2)*Gamma((n + 1)/2)/(2*Gamma((m + n)/2 + 1))",
        "-1 < m and -1 < n",
        end_text="pi/2",
    ),
    "Gaussian wave": Row("DLMF 7.7", "exp(-a*x^2)*cos(b*x)", "sqrt(pi/a)*exp(-b^2/(4*a))/2", "0 < a"),
    "Cauchy wave": Row("DLMF 1.14", "cos(b*x)/(1 + a*x^2)", "pi*exp(-abs(b)/sqrt(a))/(2*sqrt(a))", "0 < a"),
    "damped sinc": Row("DLMF 1.14", "exp(-a*x)*sin(b*x)/x", "atan(b/a)", "0 < a"),
    "squared sinc": Row("DLMF 1.14", "sin(b*x)^2/x^2", "pi*abs(b)/2"),
    "Frullani": Row("DLMF 1.14", "(exp(-c*x) - exp(-d*x))/x", "log(d/c)", "0 < c and 0 < d"),
    "Bose(2)": Row("DLMF 25.5", "x/(exp(x) - 1)", "pi^2/6"),
    "Bose(4)": Row("DLMF 25.5", "x^3/(exp(x) - 1)", "pi^4/15"),
    "Fermi(2)": Row("DLMF 25.5", "x/(exp(x) + 1)", "pi^2/12"),
    "dilogarithm at 1": Row("DLMF 25.12", "log(1 - x)/x", "-pi^2/6", end_text="1"),
    "dilogarithm at -1": Row("DLMF 25.12", "log(1 + x)/x", "pi^2/12", end_text="1"),
    "log sine": Row("DLMF 5.12, differentiated", "log(sin(x))", "-pi*log(2)/2", end_text="pi/2"),
}
