"""Z3 and cvc5 as peers."""

import re

import sympy as sp

from benchmarks.peers.claims import PROVED, REFUTED, UNKNOWN, Inf, Sup, Unsupported
from benchmarks.peers.measuring import measure


class Smt:
    """The negated claim in SMT-LIB. A term the solver cannot express becomes a fresh real;
    then `exact` is False, and "unsat" is still a proof but "sat" is no refutation."""

    def __init__(self, c, transcendental):
        self.transcendental, self.exact, self.signed = transcendental, True, c.signed()
        self.lines = [f"(declare-const v_{x} {'Int' if x.is_integer else 'Real'})" for x in c.letters]
        self.seen = {}
        for g in c.givens:
            self.state(self.relation(g))
        self.state(f"(not {self.relation(c.rel)})")
        self.text = "\n".join(self.lines)
        self.logic = "".join(
            [
                "" if "forall" in self.text else "QF_",
                "N",
                "IRA" if re.search(r"Int\)|_int", self.text) else "RA",
                "T" if re.search(r"\((exp|sin|cos|arc\w+) |real\.pi", self.text) else "",
            ]
        )

    def state(self, formula):
        self.lines.append(f"(assert {formula})")

    def fresh(self, *facts):
        v = f"aux{len(self.lines)}"
        self.lines.append(f"(declare-const {v} Real)")
        for fact in facts:
            self.state(fact.replace("@", v))
        return v

    def relation(self, r):
        op = {"==": "=", "!=": "distinct"}.get(r.rel_op, r.rel_op)
        return f"({op} {self.term(r.lhs)} {self.term(r.rhs)})"

    def term(self, t):
        if t not in self.seen:
            self.seen[t] = self.algebraic(t) or self.special(t) or self.opaque(t)
        return self.seen[t]

    def algebraic(self, t):
        def power(s, n):
            return s if n == 1 else f"(* {' '.join([s] * n)})"

        if t.is_Symbol:
            return f"(to_real v_{t})" if t.is_integer else f"v_{t}"
        if t.is_Rational:
            s = f"(/ {abs(t.p)}.0 {t.q}.0)"
            return s if t.p >= 0 else f"(- {s})"
        if t.is_Add or t.is_Mul:
            return f"({'+' if t.is_Add else '*'} {' '.join(map(self.term, t.args))})"
        if t.is_Pow and t.exp.is_Rational and max(abs(t.exp.p), t.exp.q) < 200:
            if t.exp.p < 0:
                return f"(/ 1.0 {self.term(t.base**-t.exp)})"
            if t.exp.p > 1:
                return power(self.term(t.base ** sp.Rational(1, t.exp.q)), t.exp.p)
            return self.fresh("(>= @ 0.0)", f"(= {power('@', t.exp.q)} {self.term(t.base)})")
        if isinstance(t, sp.Abs):
            a = self.term(t.args[0])
            return f"(ite (>= {a} 0.0) {a} (- {a}))"
        if isinstance(t, (sp.Min, sp.Max)):
            a, b = self.term(t.args[0]), self.term(t.func(*t.args[1:]))
            return f"(ite ({'<=' if isinstance(t, sp.Min) else '>='} {a} {b}) {a} {b})"
        if isinstance(t, sp.floor):
            return f"(to_real (to_int {self.term(t.args[0])}))"
        if isinstance(t, sp.ceiling):
            return f"(- (to_real (to_int (- {self.term(t.args[0])}))))"
        if isinstance(t, (Inf, Sup)):
            f, (x, lo, hi) = t.args
            before, body = len(self.lines), self.term(f)
            if len(self.lines) > before:
                raise Unsupported
            inside = " ".join(
                f"({op} v_{x} {self.term(b)})" if not b.is_infinite else "true" for op, b in ((">", lo), ("<", hi))
            )
            gt = ">" if isinstance(t, Inf) else "<"
            return self.fresh(
                f"(forall ((v_{x} Real)) (=> (and {inside}) ({gt}= {body} @)))",
                f"(forall ((u Real)) (=> ({gt} u @) (exists ((v_{x} Real)) (and {inside} ({gt} u {body})))))",
            )
        return None

    def special(self, t):
        if not self.transcendental:
            return None
        if t in (sp.pi, sp.E):
            return "real.pi" if t == sp.pi else "(exp 1.0)"
        native = {sp.exp: "exp", sp.sin: "sin", sp.cos: "cos", sp.atan: "arctan", sp.asin: "arcsin", sp.acos: "arccos"}
        if t.func in native:
            return f"({native[t.func]} {self.term(t.args[0])})"
        if t.func == sp.log:
            a = self.term(t.args[0])
            return self.fresh(f"(=> (> {a} 0.0) (= (exp @) {a}))")
        if t.func == sp.tan:
            return "(/ (sin {0}) (cos {0}))".format(self.term(t.args[0]))
        if t.func in (sp.sinh, sp.cosh, sp.tanh):
            return self.term(t.rewrite(sp.exp))
        if t.func in (sp.asinh, sp.atanh):
            return self.term(t.rewrite(sp.log))
        if t.is_Pow:
            a, b, base = self.term(t.base), self.term(t.exp), t.base.xreplace(self.signed)
            if base.is_positive:
                return f"(exp (* {b} {self.term(sp.log(t.base))}))"
            log = self.fresh(f"(=> (> {a} 0.0) (= (exp @) {a}))", f"(=> (< {a} 0.0) (= (exp @) (- {a})))")
            size = f"(ite (= {a} 0.0) (ite (= {b} 0.0) 1.0 0.0) (exp (* {b} {log})))"
            if t.exp.is_integer:
                return f"(ite (and (< {a} 0.0) (not (is_int (/ {b} 2.0)))) (- {size}) {size})"
            return size
        return None

    def opaque(self, t):
        self.exact = False
        if t.is_number and t.func != sp.Limit and not t.has(sp.Sum, sp.Integral, sp.Product):
            near, gap = sp.Rational(str(t.evalf(40))), sp.Rational(1, 10**25)
            return self.fresh(f"(< {self.term(near - gap)} @ {self.term(near + gap)})")
        positive = isinstance(t, (sp.exp, sp.Pow, sp.factorial)) and t.xreplace(self.signed).is_positive
        return self.fresh("(> @ 0.0)" if positive else "true")

    def verdict(self, answer):
        return PROVED if answer == "unsat" else REFUTED if answer == "sat" and self.exact else UNKNOWN


def run_z3(c):
    import z3

    smt, solver = Smt(c, transcendental=False), z3.Solver()
    solver.from_string(smt.text)
    return smt.verdict(str(solver.check()))


def run_cvc5(c):
    """A portfolio inside the 3 s. With default options cvc5 1.5 times out even on easy
    transcendental counterexamples. The expert option nl-rlv=always finds some but also returns
    false models, so its "sat" counts only if the model violates the claim at 50 digits."""
    import cvc5

    def solve(job):
        smt, options = job
        solver = cvc5.Solver(cvc5.TermManager())
        for option in options.items():
            solver.setOption(*option)
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {smt.logic})\n{smt.text}", "")
        while not (command := parser.nextCommand()).isNull():
            command.invoke(solver, parser.getSymbolManager())
        verdict = smt.verdict(str(solver.checkSat()))
        if verdict == REFUTED and "nl-rlv" in options:
            model = {str(v): solver.getValue(v) for v in parser.getSymbolManager().getDeclaredTerms()}
            if not all(model[f"v_{x}"].isRealValue() for x in c.letters):
                return UNKNOWN
            at = {x: sp.Rational(model[f"v_{x}"].getRealValue()) for x in c.letters}
            *givens, claim = (r.func((r.lhs - r.rhs).subs(at).evalf(50, chop=1e-45), 0) for r in (*c.givens, c.rel))
            return REFUTED if all(givens) and not claim else UNKNOWN
        return verdict

    full, plain = Smt(c, transcendental=True), Smt(c, transcendental=False)
    once = {"incremental": "false"}
    search = {"nl-rlv": "always", "produce-models": "true", "simplification": "none"}
    plan = (
        [(full, once, 2.0), (full, {**once, "nl-cov": "false"}, 1.0)]
        if full.text == plain.text
        else [(plain, once, 0.2), (full, search, 1.0), (full, once, 1.8)]
    )
    for smt, options, seconds in plan:
        verdict, _ = measure(solve, (smt, options), "cvc5", seconds)
        if verdict != UNKNOWN:
            return verdict
    return UNKNOWN
