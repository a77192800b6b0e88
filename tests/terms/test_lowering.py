from fractions import Fraction

import pytest

from derive.notation import read
from derive.terms.build import TRUE, add, all_of, any_of, apply, eq, exp, integer, le, log, lt, mul, num, power, sym
from derive.terms.lowering import lower

x, y = sym("x"), sym("y")


@pytest.mark.parametrize(
    ("text", "core"),
    [
        ("0.1 + 0.2", num(Fraction(3, 10))),
        ("x - y", add(x, mul(-1, y))),
        ("e^x", exp(x)),
        ("root(x, 3)", power(x, Fraction(1, 3))),
        ("log(x, y)", mul(log(x), power(log(y), -1))),
        ("(x)_+", apply("max", x, 0)),
        ("x >= y", le(y, x)),
        ("not x < y", le(y, x)),
        ("x in N", all_of(integer(x), le(1, x))),
        ("x in (0, y]", all_of(lt(0, x), le(x, y))),
        ("x in (0, oo)", lt(0, x)),
        (r"x \in \{0, y\}", any_of(eq(x, 0), eq(x, y))),
        ("x in R", TRUE),
    ],
)
def test_written_forms_become_core_terms(text, core):
    assert lower(read(text)) is core
    assert lower(core) is core


@pytest.mark.parametrize("text", ["x/x", "0*log(x)", "x^0*(1/x)", "sqrt(x)^2", "1/(1/x)", "1/x - 1/x", "1/0"])
def test_what_may_be_undefined_is_not_cancelled(text):
    assert lower(read(text)).ops & {"pow", "log"}
