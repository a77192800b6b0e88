"""Maxima as a peer."""

import subprocess

import sympy as sp
from sympy.printing.str import StrPrinter

from benchmarks.peers.claims import PROVED, REFUTED, UNKNOWN, Inf, Sup, Unsupported


class MaximaPrinter(StrPrinter):
    def call(self, name, *args):
        return f"{name}({','.join(map(self._print, args))})"

    def _print(self, t, **kwargs):
        if isinstance(t, (Inf, Sup)):
            raise Unsupported
        if isinstance(t, sp.Symbol):
            return f"v_{t}"
        if isinstance(t, (sp.Abs, sp.Min, sp.Max)):
            return self.call(type(t).__name__.lower(), *t.args)
        if isinstance(t, sp.Derivative):
            return self.call("diff", t.expr, *(a for pair in t.variable_count for a in pair))
        if isinstance(t, (sp.Integral, sp.Sum, sp.Product)):
            name = "integrate" if isinstance(t, sp.Integral) else type(t).__name__.lower()
            inner = t.func(t.function, *t.limits[:-1]) if len(t.limits) > 1 else t.function
            return self.call(name, inner, *t.limits[-1])
        if isinstance(t, sp.Limit):
            side = {"+": ["plus"], "-": ["minus"]}.get(str(t.args[3]), [])
            return self.call("limit", *t.args[:3], *([] if t.args[2].is_infinite else side))
        constants = {sp.E: "%e", sp.pi: "%pi", sp.oo: "inf", -sp.oo: "minf"}
        return constants.get(t) or super()._print(t, **kwargs)


def maxima_script(c):
    show = MaximaPrinter().doprint

    def relation(lhs, op, rhs):
        named = {"==": "equal", "!=": "notequal"}.get(op)
        return f"{named}({lhs},{rhs})" if named else f"({lhs}){op}({rhs})"

    forms = [
        "d",
        "ratsimp(d)",
        "factor(d)",
        "radcan(d)",
        "trigsimp(d)",
        "ratsimp(trigexpand(d))",
        "ratsimp(logcontract(expand(d)))",
        "factor(minfactorial(makefact(d)))",
    ]
    lines = [':lisp (defun retrieve (&rest r) (merror "asked a question"))', "display2d:false$"]
    lines += [f"declare({show(x)},integer)$" for x in c.letters if x.is_integer]
    lines += [f"assume({relation(show(g.lhs), g.rel_op, show(g.rhs))})$" for g in c.givens]
    lines += [
        f"if errcatch(d:({show(c.lhs)})-({show(c.rhs)}))=[] then quit()$",
        'tell(r):=if r=[true] or r=[false] then (print("ANSWER",r[1]),quit())$',
    ]
    if c.rel.has(sp.Sum):
        forms = ["ratsimp(ev(d,simpsum))", "(load(simplify_sum),d:simplify_sum(d))", *forms]
    lines += [f"tell(errcatch(is({relation(f, c.op, 0)})))$" for f in forms]
    if c.op == "==":  # these pass through complex numbers, so only a literal 0 counts
        lines += [
            f"if errcatch({f})=[0] then tell([true])$" for f in ("ratsimp(exponentialize(d))", "radcan(logarc(d))")
        ]
    return "\n".join([*lines, "quit()$\n"])


def run_maxima(c):
    out = subprocess.run(["maxima", "--very-quiet"], input=maxima_script(c), text=True, capture_output=True).stdout
    return PROVED if "ANSWER true" in out else REFUTED if "ANSWER false" in out else UNKNOWN
