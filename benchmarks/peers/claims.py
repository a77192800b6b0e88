"""A claim of the benchmark in SymPy's terms, from which each peer's input is made."""

import re

import sympy as sp

PROVED, REFUTED, UNKNOWN = VERDICTS = ("proved", "refuted", "unknown")
Inf, Sup = sp.Function("Inf"), sp.Function("Sup")
_KNOWN = """exp log sqrt sin cos tan asin acos atan sinh cosh tanh asinh atanh Abs Min Max floor ceiling factorial
    binomial pi oo Derivative Integral Limit Sum Product Rational E gamma"""
NAMES = {name: getattr(sp, name) for name in _KNOWN.split()}
NAMES.update(Inf=Inf, Sup=Sup, e=sp.E)


class Unsupported(Exception):
    """The tool has no way to express this claim."""


class Claim:
    """`lhs op rhs` under `givens`, every letter a plain real or integer symbol."""

    def __init__(self, record, substitute=True):
        form = record["sympy"]
        words = set(re.findall(r"[A-Za-z_]\w*", " ".join([form["claim"], *form["given"]])))
        integers = form.get("integers", [])
        self.table = {
            w: sp.Symbol(w, integer=True) if w in integers else sp.Symbol(w, real=True)
            for w in words - set(NAMES) - {"Eq", "Ne"}
        }
        self.family = record["family"]
        self.givens = [self.relation(g) for g in form["given"]]
        self.rel = self.relation(form["claim"])
        for g in list(self.givens):  # a given "eta = ..." is a definition: plug it in
            if substitute and g.rel_op == "==" and g.lhs.is_Symbol:
                self.givens.remove(g)
                sides = (side.xreplace({g.lhs: g.rhs}) for side in self.rel.args)
                self.rel = self.rel.func(*sides, evaluate=False)
        self.lhs, self.op, self.rhs = self.rel.lhs, self.rel.rel_op, self.rel.rhs
        bound = {f.args[1][0] for f in self.rel.atoms(Inf, Sup)}
        free = self.rel.free_symbols.union(*(g.free_symbols for g in self.givens))
        self.letters = sorted(free - bound, key=str)

    def relation(self, text):
        names = {**NAMES, **self.table}
        if text.startswith(("Eq(", "Ne(")):
            return getattr(sp, text[:2])(*sp.parse_expr(text[2:], names), evaluate=False)
        lhs, op, rhs = re.split(r"(<=|>=|<|>)", text)
        return sp.Rel(sp.parse_expr(lhs, names), sp.parse_expr(rhs, names), op, evaluate=False)

    def box(self):
        """The constant bounds on each letter, and the givens that are not such bounds."""
        box, rest = {x: sp.Interval(-sp.oo, sp.oo) for x in self.letters}, []
        for g in self.givens:
            h = g if g.lhs.is_Symbol else g.reversed
            if h.lhs.is_Symbol and h.rhs.is_number and h.rel_op not in ("==", "!="):
                strict = h.rel_op in ("<", ">")
                box[h.lhs] &= (
                    sp.Interval(h.rhs, sp.oo, strict) if ">" in h.rel_op else sp.Interval(-sp.oo, h.rhs, True, strict)
                )
            else:
                rest.append(g)
        return box, rest

    def signed(self):
        """Each letter as a symbol that carries the sign its bounds imply."""

        def sign(i):
            if i.inf >= 0:
                return {"nonnegative" if 0 in i else "positive": True}
            return {"nonpositive" if 0 in i else "negative": True} if i.sup <= 0 else {}

        return {x: sp.Symbol(x.name, real=True, integer=x.is_integer, **sign(i)) for x, i in self.box()[0].items()}
