"""Each rule for limits, integrals, series and suprema: a use that goes through, and uses that must not.

The search closes the subgoals, with its filter off. In a case's arguments, U stands for the claim's first binder.
"""

import pytest

from derive.kernel.goal import root_goal
from derive.kernel.rule import all_rules
from derive.notation import read
from derive.search import Search
from derive.search.calculus import binders_in
from derive.search.engine import OutOfWorkError
from derive.terms.build import FALSE, TRUE, apply, negate, sym
from derive.terms.lowering import lower

WORDS = {"closed": TRUE, "open": FALSE}


def case(rule, claim, *args, given=()):
    return pytest.param(rule, claim, args, given, id=f"{rule}: {claim}")


def argument(text, binder):
    if text.startswith("row "):
        return sym(text.removeprefix("row "))
    return binder if text == "U" else WORDS.get(text) or lower(read(text, "latex"))


def goes_through(rule, text, args, given):
    claim = lower(read(text.removeprefix("undefined "), "latex"))
    binder = binders_in(claim)[0]
    claim = negate(apply("defined", binder)) if text.startswith("undefined ") else claim
    goal = root_goal(tuple(lower(read(fact, "latex")) for fact in given), claim)
    search = Search(400, filter=False)
    remaining = search.subgoals(goal, rule, *(argument(each, binder) for each in args))
    try:
        return remaining is not None and all(search.deepen(part, 3) for part in remaining)
    except OutOfWorkError:
        return False


GOOD = [
    case("expand_limit", r"\lim_{x \to 0} x \log x = 0", "U"),
    case("expand_limit", r"\lim_{x \to 0} x^{-2} = \infty", "U"),
    case("no_limit", r"undefined \lim_{x \to 0} |x|/x", "U"),
    case("squeeze", r"\lim_{x \to \infty} \frac{1}{x(2 + \sin x)} = 0", "U", "y", "y > 0", "0", "1/y"),
    case("limit_of_parts", r"\lim_{n \to \infty} \log a_n = 0", "U", given=[r"\lim_{n \to \infty} a_n = 1"]),
    case("full_range", r"\lim_{n \to \infty} \sum_{k=0}^n 2^{-k} = 2", "U"),
    case("riemann_sum", r"\lim_{n \to \infty} \frac1n \sum_{k=1}^n k/n = 1/2", "U", "x", "x"),
    case("finite", r"\sum_{k=1}^\infty k^{-3} < \infty"),
    case("integrable", r"\int_0^1 x^{-1/2} dx < \infty", "U", "open", "closed"),
    case("integrable", r"\int_0^1 x^{-1} dx = \infty", "U", "open", "closed"),
    case("antiderivative", r"\int_0^1 \log x \,dx = -1", "U", "x", r"x \log x - x", "open", "closed"),
    case("change_variable", r"\int_0^1 \log x \,dx = -1", "U", "y", "e^{-y}", "0", r"\infty", "-1"),
    case("combine_integrals", r"\int_0^1 (2x + 1) dx = 2", "U", "x", "2", "x", "1", "1"),
    case("known_integral", r"\int_0^\infty x^2 e^{-x} dx = 2", "U", "row Gamma", "1", "1", "3"),
    case("split_integral", r"\int_{-1}^1 |x| dx = 1", "U", "0"),
    case("reverse_integral", r"\int_1^0 x \,dx = -1/2", "U"),
    case("summable", r"\sum_{k=1}^\infty 1/k = \infty", "U"),
    case("combine_series", r"\sum_{k=1}^\infty 2^{-k} = 1", "U", "j", "1/2", "2^{-j}"),
    case("partial_results", r"\sum_{k=1}^\infty \frac{1}{k(k+1)} = 1", "U", "j", r"-\frac{1}{j+1}"),
    case("partial_results", r"\prod_{k=2}^\infty (1 - k^{-2}) = 1/2", "U", "j", r"\frac{j+2}{2j+2}"),
    case("pair_terms", r"\sum_{k=1}^\infty (-1)^k/k = -\log 2", "U", "j"),
    case("mirror_series", r"\sum_{k=-\infty}^{-1} 2^k = 1", "U"),
    case("known_series", r"\sum_{k=2}^\infty k x^k/k! = x e^x - x", "U", "row exponential", "2", "1", "x"),
    case("attained_at", r"\sup_x (2x - x^2) = 1", "U", "1"),
    case("approached_along", r"\inf_{x > 0} 1/x = 0", "U", "t", "t", "0"),
    case("approached_along", r"\sup_{x > 0} 1/x = \infty", "U", "t", "1/t", r"\infty"),
    case("bounded_set", r"\sup_x \sin x < \infty", "U", "1", "0"),
    case("least_bound", r"\sup_x (2x - x^2) \le 2", "U", "2"),
    case("bound_at", r"\sup_x (2x - x^2) \ge 0", "U", "0"),
]

BAD = [
    case("expand_limit", r"\lim_{x \to 0} |x|/x = 1", "U"),
    case("expand_limit", r"\lim_{x \to 0} 1/x = \infty", "U"),
    case("expand_limit", r"\lim_{x \to \infty} \log(a)/x = 0", "U"),
    case("expand_limit", r"\lim_{x \to 1/a} 0 = 0", "U"),
    case("expand_limit", r"\lim_{x \to 0} (\sqrt{x} + \sqrt{-x}) = 0", "U"),
    case("expand_limit", r"\lim_{x \to \infty} \sin(\pi x) = 0", "U"),
    case("expand_limit", r"\lim_{x \to 0^+} \int_0^x 1/t \,dt = 0", "U"),
    case("expand_limit", r"\lim_{x \to \infty} \int_0^x e^{-t} dt = 0", "U"),
    case("no_limit", r"undefined \lim_{x \to 0} |x|", "U"),
    case("squeeze", r"\lim_{x \to \infty} \sin x = -1", "U", "y", "y > 0", "-1", "1"),
    case("squeeze", r"\lim_{x \to \infty} |x|/x = -1", "U", "y", "y < 0", "-1", "-1"),
    case("squeeze", r"\lim_{x \to \infty} x/x = 0", "U", "y", "y > 0", "0", "0", given=["y < 0"]),
    case("limit_of_parts", r"\lim_{n \to \infty} \sqrt{a_n} = 0", "U", given=[r"\lim_{n \to \infty} a_n = 0"]),
    case("limit_of_parts", r"\lim_{x \to 0} (\sqrt{x} + \sqrt{-x}) = 0", "U"),
    case("limit_of_parts", r"\lim_{x \to 0^-} \lfloor x \rfloor = 0", "U"),
    case("full_range", r"\lim_{n \to \infty} \sum_{k=1}^n 0 \cdot n = 0", "U"),
    case("full_range", r"\lim_{M \to \infty} \int_{-M}^M x \,dx = 0", "U"),
    case("riemann_sum", r"\lim_{n \to \infty} \frac1n \sum_{k=1}^n k/n = 1", "U", "x", "1"),
    case("riemann_sum", r"\lim_{n \to \infty} \frac1n \sum_{k=1}^{2n} 1 = 1", "U", "x", "1"),
    case("riemann_sum", r"\lim_{n \to \infty} \frac1n \sum_{k=1}^n \sqrt{n/k} = 2", "U", "x", "x^{-1/2}"),
    case("finite", r"\sum_{k=1}^\infty k^{-1} < \infty"),
    case("finite", r"\sum_{k=1}^\infty k^{-2} = \infty"),
    case("integrable", r"\int_0^1 x^{-1} dx < \infty", "U", "closed", "closed"),
    case("integrable", r"\int_{-1}^1 x^{-2} dx < \infty", "U", "open", "open"),
    case("integrable", r"\int_{-\infty}^\infty x \,dx = \infty", "U", "open", "open"),
    case("integrable", r"\int_0^\infty 1 \,dx < \infty", "U", "closed", "closed"),
    case("integrable", r"\int_0^a x^{-1} dx = \infty", "U", "open", "open", given=[r"a \ge 0"]),
    case("integrable", r"\int_1^\infty \sin(x)/x \,dx < \infty", "U", "closed", "open"),
    case("antiderivative", r"\int_{-1}^1 x^{-2} dx = -2", "U", "x", "-1/x", "closed", "closed"),
    case("antiderivative", r"\int_0^1 x \,dx = 1", "U", "x", "x^2", "closed", "closed"),
    case("antiderivative", r"\int_{-1}^1 \frac{1}{1+x^2} dx = -\pi/2", "U", "x", r"-\arctan(1/x)", "closed", "closed"),
    case("antiderivative", r"\int_1^{-1} |x| dx = 0", "U", "x", "0", "closed", "closed"),
    case("antiderivative", r"\int_0^1 x \,dx = 0", "U", "x", "0", "closed", "closed", given=["x = 5"]),
    case("change_variable", r"\int_0^1 1 \,dx = 2", "U", "y", "2y", "0", "1", "1"),
    case("change_variable", r"\int_0^1 1 \,dx = 2", "U", "y", "y", "0", "1", "2"),
    case("change_variable", r"\int_0^1 1 \,dx = -1", "U", "y", "1 - y", "0", "1", "1"),
    case("change_variable", r"\int_{-1}^1 1 \,dx = 2", "U", "y", "1/y", "-1", "1", "1"),
    case("combine_integrals", r"\int_0^1 x \,dx = 1", "U", "x", "1", "1"),
    case("combine_integrals", r"\int_0^1 x \,dx = x", "U", "x", "x", "1"),
    case("combine_integrals", r"\int_1^0 x \,dx = 0", "U", "x"),
    case("known_integral", r"\int_0^\infty e^{x} dx = 1", "U", "row Gamma", "-1", "1", "1"),
    case("known_integral", r"\int_1^\infty e^{-x} dx = 1", "U", "row Gamma", "1", "1", "1"),
    case("known_integral", r"\int_0^\infty e^{-x} dx = 2", "U", "row Gamma", "1", "1", "3"),
    case("split_integral", r"\int_{-1}^1 1/x \,dx = 0", "U", "0"),
    case("reverse_integral", r"\int_1^0 x \,dx = 1/2", "U"),
    case("summable", r"\sum_{k=0}^\infty k^{-2} < \infty", "U"),
    case("summable", r"\sum_{k=1}^\infty (-1)^k = \infty", "U"),
    case("summable", r"\sum_{k=a}^\infty 2^{-k} < \infty", "U"),
    case("combine_series", r"\sum_{k=1}^\infty 2^{-k} = 2", "U", "j", "1", "2^{-j}"),
    case("combine_series", r"\sum_{k=1}^\infty 0 = 0", "U", "j", "1", "1", "-1", "1"),
    case("partial_results", r"\sum_{k=0}^\infty 2^k = -1", "U", "j", "2^j"),
    case("partial_results", r"\sum_{k=1}^\infty k^{-2} = 1", "U", "j", r"-\frac{1}{j+1}"),
    case("partial_results", r"\prod_{k=2}^\infty (1 - k^{-2}) = 1", "U", "j", r"\frac{j+2}{j+1}"),
    case("pair_terms", r"\sum_{k=0}^\infty (-1)^k = 0", "U", "j"),
    case("mirror_series", r"\sum_{k=0}^\infty 2^{-k} = 3", "U"),
    case("mirror_series", r"\sum_{k=-\infty}^\infty k = 0", "U"),
    case("known_series", r"\sum_{k=0}^\infty 2^k = -1", "U", "row geometric", "0", "0", "2"),
    case("known_series", r"\sum_{k=-1}^\infty 2^{-k} = 2", "U", "row geometric", "-1", "0", "1/2"),
    case("known_series", r"\sum_{k=1}^\infty 2^{-k} = 2", "U", "row geometric", "0", "0", "1/2"),
    case("known_series", r"\sum_{k=0}^\infty (-1)^{k+1} = -1/2", "U", "row logarithm", "0", "1", "-1"),
    case("attained_at", r"\sup_x (2x - x^2) = 0", "U", "0"),
    case("attained_at", r"\sup_{x > 2} (2x - x^2) = 1", "U", "1"),
    case("attained_at", r"\inf_x \sqrt{x} = 0", "U", "0"),
    case("approached_along", r"\min_{x > 0} 1/x = 0", "U", "t", "t", "0"),
    case("approached_along", r"\inf_{0 < x < 1} 1/x = 0", "U", "t", "t", "0"),
    case("approached_along", r"\inf_{x > 0} 1/x = -1", "U", "t", "t", "-1"),
    case("approached_along", r"\inf_{x > 0} 1/x = \infty", "U", "t", "1/t", r"\infty"),
    case("approached_along", r"\inf_{x \in \mathbb{Z}} (2x - 1)^2 = 0", "U", "t", "1/2 + 1/t", "0"),
    case("bounded_set", r"\sup_x x < \infty", "U", "1", "0"),
    case("bounded_set", r"\sup_{x^2 < 0} x < \infty", "U", "1", "0"),
    case("bounded_set", r"\max_{x < 0} x < \infty", "U", "1", "-1"),
    case("least_bound", r"\sup_x (2x - x^2) \le 0", "U", "0"),
    case("bound_at", r"\sup_{x > 2} (2x - x^2) \ge 1", "U", "1"),
]


@pytest.mark.parametrize(("rule", "claim", "args", "given"), GOOD)
def test_goes_through(rule, claim, args, given):
    assert goes_through(rule, claim, args, given)


@pytest.mark.parametrize(("rule", "claim", "args", "given"), BAD)
def test_refuses_or_leaves_a_false_subgoal(rule, claim, args, given):
    assert not goes_through(rule, claim, args, given)


@pytest.mark.parametrize("cases", [GOOD, BAD], ids=["good", "bad"])
def test_every_rule_has_a_case(cases):
    modules = ("limits", "integrals", "series", "extrema")
    ours = {name for name, rule in all_rules().items() if rule.__module__.rpartition(".")[2] in modules}
    assert ours == {each.values[0] for each in cases}
