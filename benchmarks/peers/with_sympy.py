"""SymPy as a peer: its ways to settle a sign, in turn."""

import signal
from contextlib import contextmanager

import sympy as sp
from sympy.calculus.util import maximum, minimum

from benchmarks.peers.claims import PROVED, REFUTED, UNKNOWN, Inf, Sup


class OutOfTime(BaseException):
    pass


@contextmanager
def attempt(seconds):
    """Give one strategy a slice of the CPU budget; any failure moves on to the next."""

    def expire(*_):
        raise OutOfTime

    signal.signal(signal.SIGPROF, expire)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    except (Exception, OutOfTime):
        pass
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def sympy_strategies(c):
    """Yield (seconds, thunk); a thunk answers True, False or anything else for unknown."""
    box, rest = c.box()
    signed = c.signed()

    def extremum(find):
        def run(f, limits):
            x, lo, hi = limits
            return find(f, x, sp.Interval.open(lo, hi))

        return run

    d = (c.rhs - c.lhs if "<" in c.op else c.lhs - c.rhs).xreplace(signed)
    with attempt(2.2):
        d = d.doit().replace(Inf, extremum(minimum)).replace(Sup, extremum(maximum))
    if d.has(Inf, Sup):
        return
    facts = sp.And(*(g.xreplace(signed) for g in c.givens))
    with attempt(0.3):
        if d.has(sp.Piecewise, sp.Abs) and facts != sp.true:
            d = sp.refine(d, facts)
    # Symbols only carry signs, so other bounds are passed by a change of variable.
    change, exact = {}, not rest
    for x, i in box.items():
        lo, hi = i.inf, i.sup
        closed = lo in i or (not lo.is_finite and hi in i)
        t = sp.Symbol(x.name, integer=x.is_integer, **{"nonnegative" if closed else "positive": True})
        if lo.is_finite and hi.is_finite and hi not in i and not x.is_integer:
            change[signed[x]] = lo + (hi - lo) * t / (1 + t)
        elif lo.is_finite:
            change[signed[x]] = lo + t
            exact = exact and not hi.is_finite
        elif hi.is_finite:
            change[signed[x]] = hi - t
    moved = d.xreplace(change)
    op = c.op.replace("<", ">")

    def holds(expr):
        return {sp.true: True, sp.false: False}.get(sp.Rel(expr, 0, op))

    yield 0.2, lambda: holds(d)
    if op == "==":
        yield 1.0, lambda: holds(sp.simplify(d))
        yield 0.4, lambda: holds(sp.cancel(sp.expand(sp.expand_func(d).rewrite(sp.exp))))
        yield 0.6, lambda: holds(sp.simplify(sp.expand_log(moved, factor=True)))
        # equals() == False means "not zero everywhere": a refutation only on the exact region.
        yield 3.0, lambda: r if (r := moved.equals(0)) or exact else None
        return
    yield 0.3, lambda: holds(sp.factor(d))
    yield 0.3, lambda: holds(sp.factor(sp.together(moved)))
    yield 0.5, lambda: holds(sp.simplify(d))
    if len(c.letters) == 1 and not rest:
        (letter,) = c.letters
        x, region = signed[letter], box[letter]

        def by_solveset():
            bad = sp.solveset(sp.Rel(d, 0, "<=" if op == ">" else "<"), x, region)
            if letter.is_integer:
                bad &= sp.S.Integers
            return None if bad.has(sp.ConditionSet) else bad.is_empty

        def by_minimum():
            least = minimum(d, x, region)
            if least.is_extended_negative:
                return None if letter.is_integer else False
            return holds(least) or None

        yield 0.9, by_minimum
        yield 0.9, by_solveset
    yield 1.0, lambda: sp.ask(sp.Rel(d, 0, op), facts)


def run_sympy(c):
    for seconds, strategy in sympy_strategies(c):
        answer = None
        with attempt(seconds):
            answer = strategy()
        if answer is True or answer is False:
            return PROVED if answer else REFUTED
    return UNKNOWN
