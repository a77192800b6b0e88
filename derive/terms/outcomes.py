"""Makes the outcome explicit: random letters become functions of it, and averages bind it."""

from collections.abc import Callable, Iterator

from derive.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    TWO,
    all_of,
    any_of,
    apply,
    between,
    conjuncts,
    div,
    eq,
    implies,
    in_range,
    integer,
    is_infinite,
    le,
    lt,
    mul,
    negate,
    power,
    rebuild,
    sub,
)
from derive.terms.indices import for_each, over_family
from derive.terms.letters import ASIDE, DECLARATIONS, MeaningError, Sequent, member_of
from derive.terms.operators import COMPARISONS, CONNECTIVES, PROPERTIES, RANGED, SCOPE
from derive.terms.randomness import AVERAGES, conditions, is_formula
from derive.terms.substitution import fresh
from derive.terms.term import Term, head_name

_PARAMETER_RANGES: dict[str, Callable[..., Term]] = {
    "rademacher": lambda: TRUE,
    "bernoulli": lambda p: all_of(le(0, p), le(p, 1)),
    "binomial": lambda n, p: all_of(integer(n), le(0, n), le(0, p), le(p, 1)),
    "uniform": lt,
    "normal": lambda _, variance: lt(0, variance),
    "poisson": lambda mean: lt(0, mean),
    "exponential": lambda rate: lt(0, rate),
    "geometric": lambda p: all_of(lt(0, p), le(p, 1)),
}


def _for_members(item: Term, fact: Callable[[Term], Term]) -> Term:
    return over_family(item, _for_members(item.args[1], fact)) if item.op == "family" else fact(item)


class _Outcomes:
    def __init__(self, sequent: Sequent, random: set[str]) -> None:
        self.sequent, self.random = sequent, random
        self.outcome = fresh(sequent.names(), "\\omega")
        declared = [node for node in sequent.subterms() if node.op == "declare" and node.data == "events"]
        if any(member_of(item).op not in ("sym", "at", "call", "event") for node in declared for item in node.args):
            raise MeaningError("only a name can be declared an event")
        self.events = {head_name(node.args[0]) for node in sequent.subterms() if node.op == "event"}
        self.events |= {head_name(member_of(item)) for node in declared for item in node.args if item.op != "event"}

    def _is_random(self, term: Term) -> bool:
        return self.outcome.data in term.free

    def term(self, node: Term, bound: frozenset[str] = frozenset()) -> Term:
        if node.op in ("sym", "at") and head_name(node) in self.random - bound:
            return Term("call", (*node.args, self.outcome), head_name(node))
        scope = SCOPE.get(node.op, 0)
        inside = bound | {node.args[0].data} if scope else bound
        args = tuple(self.term(arg, inside if at < scope else bound) for at, arg in enumerate(node.args))
        if node.op in AVERAGES:
            return self._average(node.with_args(args))
        if node.op == "event":
            return eq(args[0], 1)
        if node.op in ("union", "intersection"):
            index, formula, low, high = args
            if node.op == "union":
                return Term("exists", (index, all_of(in_range(index, low, high), formula)))
            return Term("forall", (index, implies(in_range(index, low, high), formula)))
        if node.op in RANGED and any(map(self._is_random, args[2:])):
            raise MeaningError("a range with random limits is not supported")
        return rebuild(node, args)

    def _average(self, node: Term) -> Term:
        event = all_of(*filter(is_formula, conditions(node)))
        variables = Term("list", tuple(given for given in conditions(node) if not is_formula(given)))

        def given_variables(body: Term) -> Term:
            if variables.args:
                return Term("conditional", (self.outcome, body, variables, self.outcome))
            return Term("expect", (self.outcome, body))

        def mean(body: Term) -> Term:
            if event is TRUE:
                return given_variables(body)
            weight = apply("indicator", event)
            joint = apply("indicator", all_of(body.args[0], event)) if body.op == "indicator" else mul(body, weight)
            return div(given_variables(joint), given_variables(weight))

        first = node.args[0]
        if node.op == "P":
            return mean(apply("indicator", first))
        if node.op == "E":
            return mean(first)
        if node.op == "Var":
            return mean(power(sub(first, mean(first)), 2))
        return mean(mul(*(sub(variable, mean(variable)) for variable in node.args[:2])))

    def _almost(self, formula: Term) -> Term:
        if formula.op in ("implies", "iff") and _speaks_of_means(formula, self.outcome):
            return formula.with_args(tuple(map(self._almost, formula.args)))
        return Term("almost", (self.outcome, formula)) if self._is_random(formula) else formula

    def claim(self, claim: Term) -> Term:
        if claim.ops & (DECLARATIONS | PROPERTIES):
            return all_of(*map(self.given, conjuncts(claim)))
        return self._almost(self.term(claim))

    def given(self, given: Term) -> Term:
        if given.op in PROPERTIES:
            return given
        if given.op == ASIDE:
            return self.term(given)
        if given.op == "forall":
            return for_each(given.args[0], TRUE, self.given(given.args[1]))
        if given.op == "exists":
            return given.with_args((given.args[0], all_of(*map(self.given, conjuncts(given.args[1])))))
        if given.op == "implies" and not self._is_random(premise := self.term(given.args[0])):
            return all_of(*(implies(premise, part) for part in conjuncts(self.given(given.args[1]))))
        if given.op in DECLARATIONS:
            return self._declaration(given)
        return self._almost(self.term(given))

    def _jointly(self, op: str, *items: Term) -> Term:
        if len(items) == 1 and items[0].op != "family":
            return TRUE
        return Term(op, (self.outcome, Term("list", items)))

    def _declaration(self, given: Term) -> Term:
        items = tuple(self.term(arg.args[0] if arg.op == "event" else arg) for arg in given.args)
        if given.op == "distributed":
            return _for_members(items[0], lambda member: self._law(given.data, member, items[1:]))
        if given.op == "copy":
            return self._copy(given.args[1], *items)
        independent = self._jointly("independent", *items) if given.data in ("independent", "iid") else TRUE
        return all_of(independent, self._jointly("identical", *items)) if given.data == "iid" else independent

    def _law(self, name: str, variable: Term, parameters: tuple[Term, ...]) -> Term:
        if any(map(self._is_random, parameters)):
            raise MeaningError("a distribution with a random parameter is not supported")
        return all_of(_PARAMETER_RANGES[name](*parameters), Term("law", (self.outcome, variable, *parameters), name))

    def _copy(self, written: Term, copy: Term, original: Term) -> Term:
        if copy.op != "family" or original.op != "family":
            return all_of(self._jointly("independent", original, copy), self._jointly("identical", original, copy))
        samples = (given for given in self.sequent.givens if given.op == "declare" and written in given.args)
        kinds = {given.data for given in samples}
        if "iid" in kinds:
            return all_of(self._jointly("independent", original, copy), self._jointly("identical", original, copy))
        whole = Term("list", (original,)), Term("list", (copy,))
        separate = (original, copy) if "independent" in kinds else whole
        return all_of(self._jointly("independent", *separate), self._jointly("identical", *whole))

    def two_valued(self, term: Term) -> Iterator[Term]:
        """An event is the variable that is 1 on it and 0 elsewhere."""

        def wanted(node: Term) -> Term:
            is_event = node.op == "call" and node.data in self.events
            return self._almost(any_of(eq(node, 0), eq(node, 1))) if is_event else TRUE

        return _wherever_used(term, wanted)

    def finite(self, term: Term, named: set[str], in_question: set[Term]) -> Iterator[Term]:
        """The author's own expectations are finite, unless a named distribution decides the matter."""

        def wanted(node: Term) -> Term:
            if node.op not in ("expect", "conditional") or node.args[1].op == "indicator":
                return TRUE
            if node in in_question or all(name in named for name in node.args[1].free if name.endswith("()")):
                return TRUE
            w, body = node.args[:2]
            whole = apply("defined", Term("expect", (w, body)))
            if body.op != "sum" or body.args[1].op != "pow" or body.args[1].args[1] is not TWO:
                return whole
            # A squared norm with a finite mean has coordinates with finite second moments.
            return all_of(whole, over_family(body, apply("defined", Term("expect", (w, body.args[1])))))

        return _wherever_used(term, wanted)


def _speaks_of_means(formula: Term, outcome: Term) -> bool:
    """In "X >= 0 implies E[X] >= 0" each side is about all outcomes at once, not about one and the same outcome."""
    if formula.op in CONNECTIVES:
        return any(_speaks_of_means(part, outcome) for part in formula.args)
    return "conditional" in formula.ops or ("expect" in formula.ops and outcome.data not in formula.free)


def _in_question(core: Sequent) -> set[Term]:
    """The means that are compared with infinity, other than by a given that says they are finite."""
    formulas = (core.claim, *(given for given in core.givens if not _says_finite(given)))
    comparisons = (node for formula in formulas for node in formula.walk() if node.op in COMPARISONS)
    sides = (side for node in comparisons if any(map(is_infinite, node.args)) for side in node.args)
    return {part for side in sides for part in side.walk(into_binders=False) if part.op == "expect"}


def _says_finite(given: Term) -> bool:
    if given.op in ("forall", "implies"):
        return _says_finite(given.args[1])
    return given.op == "lt" and (given.args[1] is INFINITY or given.args[0] is MINUS_INFINITY)


def _wherever_used(term: Term, fact: Callable[[Term], Term]) -> Iterator[Term]:
    """A fact about each subterm, for the values that the letters bound above it take."""
    scope, guard = SCOPE.get(term.op, 0), TRUE
    for at, arg in enumerate(term.args):
        for found in _wherever_used(arg, fact) if "call" in arg.ops else ():
            found = implies(guard, found)
            bound = at < scope and term.args[0].data in found.free
            yield Term("forall", (term.args[0], implies(_bound_range(term), found))) if bound else found
        if term.op in ("implies", "and", "or") and not arg.ops & {"call"}:
            guard = all_of(guard, negate(arg) if term.op == "or" else arg)
    yield from conjuncts(fact(term))


def _bound_range(binder: Term) -> Term:
    letter = binder.args[0]
    if binder.op in RANGED:
        return in_range(letter, *binder.args[2:])
    if binder.op == "integral":
        return between(letter, *binder.args[2:], strict=True)
    if binder.op == "limit" and binder.data == "n":
        return all_of(integer(letter), le(1, letter))
    return binder.args[2] if binder.op in ("sup", "inf") else TRUE


def with_outcomes(sequent: Sequent, random: set[str]) -> Sequent:
    outcomes = _Outcomes(sequent, random)
    core = Sequent(conjuncts(all_of(*map(outcomes.given, sequent.givens))), outcomes.claim(sequent.claim))
    laws = (node.args[1] for given in core.givens for node in given.walk() if node.op == "law")
    named = {head_name(variable) for variable in laws if variable.op == "call"}
    in_question = _in_question(core)
    granted = (
        fact
        for formula in core.formulas
        for fact in (
            *outcomes.two_valued(formula),
            *outcomes.finite(
                formula, named, set() if formula is not core.claim and _says_finite(formula) else in_question
            ),
        )
    )
    return Sequent(conjuncts(all_of(*core.givens, *granted)), core.claim)
