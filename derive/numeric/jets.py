"""Functions of truncated Taylor series. None where the function may not be smooth."""

from collections.abc import Callable

from flint import arb, arb_series, ctx, fmpq

from derive.numeric import balls

MAX_LENGTH = 64


def variable(center: arb | fmpq, length: int) -> arb_series:
    # python-flint cuts every result to this global length.
    ctx.cap = max(ctx.cap, MAX_LENGTH)
    return arb_series([center, 1], prec=length)


def _inverse(jet: arb_series) -> arb_series | None:
    return jet.inv() if jet[0] > 0 or jet[0] < 0 else None


def _tanh(jet: arb_series) -> arb_series | None:
    if jet[0] < 0:
        mirrored = _tanh(-jet)
        return None if mirrored is None else -mirrored
    inverse = _inverse(1 + (-2 * jet).exp())
    return None if inverse is None else 2 * inverse - 1


def _from_slope(op: str, jet: arb_series, slope: arb_series | None) -> arb_series | None:
    return None if slope is None else (slope * jet.derivative()).integral() + balls.apply_function(op, jet[0])


def _locally_constant(op: str, jet: arb_series) -> arb_series | None:
    jumps = jet[0].contains(0) if op == "sign" else jet[0].contains_integer()
    return None if jumps else arb_series([balls.apply_function(op, jet[0])], prec=jet.prec)


_FUNCTIONS: dict[str, Callable[[arb_series], arb_series | None]] = {
    "exp": arb_series.exp,
    "log": arb_series.log,
    "sin": arb_series.sin,
    "cos": arb_series.cos,
    "tan": arb_series.tan,
    "asin": arb_series.asin,
    "acos": arb_series.acos,
    "atan": arb_series.atan,
    "erf": arb_series.erf,
    "gamma": arb_series.gamma,
    "factorial": lambda jet: (jet + 1).gamma(),
    "abs": lambda jet: jet if jet[0] > 0 else -jet if jet[0] < 0 else None,
    "sinh": lambda jet: (jet.exp() - (-jet).exp()) / 2,
    "cosh": lambda jet: (jet.exp() + (-jet).exp()) / 2,
    "tanh": _tanh,
    "asinh": lambda jet: _from_slope("asinh", jet, power(_whole_power(jet, 2) + 1, fmpq(-1, 2))),
    "acosh": lambda jet: _from_slope("acosh", jet, power(jet * jet - 1, fmpq(-1, 2))),
    "atanh": lambda jet: _from_slope("atanh", jet, _inverse(1 - jet * jet)),
}


def apply_function(op: str, jet: arb_series) -> arb_series | None:
    if not balls.apply_function(op, jet[0]).is_finite():
        return None
    return _FUNCTIONS[op](jet) if op in _FUNCTIONS else _locally_constant(op, jet)


def power(base: arb_series | arb | fmpq, exponent: arb_series | arb | fmpq) -> arb_series | None:
    if type(base) is not arb_series:
        return (exponent * balls.to_ball(base).log()).exp() if base > 0 else None
    if type(exponent) is fmpq and exponent.q == 1 and abs(exponent) <= 1000:
        factor = base if exponent >= 0 else _inverse(base)
        return None if factor is None else _whole_power(factor, abs(int(exponent.p)))
    if base[0] > 0:
        return (base.log() * exponent).exp()
    if base[0] < 0 and type(exponent) is fmpq and exponent.q % 2:
        return ((-base).log() * exponent).exp() * (-1 if exponent.p % 2 else 1)
    return None


def _whole_power(jet: arb_series, count: int) -> arb_series:
    if count < 2:
        return jet if count else arb_series([1], prec=jet.prec)
    half = _whole_power(jet, count // 2)
    product = half * half * jet if count % 2 else half * half
    # A product of wide balls forgets that a square is not negative.
    return arb_series([balls.ball_power(jet[0], count), *product.coeffs()[1:]], prec=jet.prec)
