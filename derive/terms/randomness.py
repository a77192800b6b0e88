"""Which letters are random: those declared so, and those whose place leaves no doubt.

Taking a random letter for a constant would prove too much, and the converse would refute too much. So
where usage does not settle it, the author is asked.
"""

from collections.abc import Iterator

from derive.terms.definitions import defined_by
from derive.terms.letters import ASIDE, DECLARATIONS, MeaningError, Sequent, items_of, member_of, rewrite, shown
from derive.terms.operators import PROPERTIES, RANGED, SCOPE
from derive.terms.term import Term, head_name

AVERAGES = frozenset({"E", "P", "Var", "Cov"})

_USUALLY_RANDOM = frozenset("SUVWXYZ") | {"\\xi", "\\zeta"}
_USUALLY_CONSTANT = frozenset("abcdkmnpqt") | {"\\alpha", "\\beta", "\\delta", "\\lambda", "\\mu", "\\sigma"}
_ACCENTS = ("\\bar", "\\overline", "\\hat", "\\widehat", "\\tilde", "\\widetilde")


def _stem(name: str) -> str:
    """The letter without accents, primes or subscripts."""
    stem = name.partition("_")[0].rstrip("'")
    for accent in _ACCENTS:
        stem = stem.removeprefix(accent + "{")
    return stem.removesuffix("}") if "{" not in stem else stem


def looks_random(name: str) -> bool:
    return _stem(name) in _USUALLY_RANDOM and not name.endswith("()")


def exposed(term: Term) -> set[str]:
    """The letters and sequences of a term that stand outside every average, subscript and range."""
    if term.op in ("sym", "at", ASIDE):
        return set() if term.op == ASIDE else {head_name(term)}
    if term.op in AVERAGES:
        return {name for given in conditions(term) if not is_formula(given) for name in exposed(given)}
    args = term.args[:2] if term.op in RANGED else term.args[term.op == "call" and term.data.endswith("_") :]
    names = {name for arg in args for name in exposed(arg)}
    return names - {term.args[0].data} if term.op in SCOPE else names


def conditions(average: Term) -> tuple[Term, ...]:
    return average.args[2 if average.op == "Cov" else 1 :]


def is_formula(term: Term) -> bool:
    return term.op in (
        "lt",
        "le",
        "eq",
        "ne",
        "and",
        "or",
        "not",
        "event",
        "union",
        "intersection",
        "member",
        "integer",
    )


def declared_random(sequent: Sequent) -> set[str]:
    names = {head_name(node.args[0]) for node in sequent.subterms() if node.op == "event"}
    for node in sequent.subterms():
        if node.op in DECLARATIONS and node.data not in ("vector", "constant"):
            members = (member_of(item) for item in items_of(node))
            names.update(head_name(member) for member in members if member.op in ("sym", "at"))
    return names


def labels_as_letters(sequent: Sequent) -> Sequent:
    """In mu_X the subscript is a label, not an index."""
    random = declared_random(sequent)
    averaged = any(formula.ops & AVERAGES for formula in sequent.formulas)

    def is_label(index: Term) -> bool:
        return index.op == "sym" and (index.data in random or (averaged and index.data in "XYZ"))

    def letter(node: Term) -> Term:
        if node.op != "at" or not any(map(is_label, node.args)):
            return node
        if head_name(node) in random or looks_random(node.data) or any(index.op != "sym" for index in node.args):
            raise MeaningError(f"{node.data} has a random subscript, which is not supported")
        return Term("sym", (), f"{node.data}_{{{' '.join(index.data for index in node.args)}}}")

    return sequent.map(lambda formula: rewrite(formula, letter))


def events_as_formulas(sequent: Sequent) -> Sequent:
    """The B of P(A | B) is an event if it is used or declared as one, or is named like one and declared as nothing."""
    nodes = list(sequent.subterms())
    declared = (member_of(item) for node in nodes if node.data == "events" for item in node.args)
    events = {head_name(letter) for letter in declared if letter.op in ("sym", "at")}
    events |= {head_name(node.args[0]) for node in nodes if node.op == "event"}
    random = declared_random(sequent)

    def as_event(condition: Term) -> Term:
        if condition.op not in ("sym", "at"):
            return condition
        is_event = head_name(condition) in events or (condition.data in "ABCD" and head_name(condition) not in random)
        return Term("event", (condition,)) if is_event else condition

    def conditioned(node: Term) -> Term:
        given = conditions(node) if node.op in AVERAGES else ()
        return node.with_args((*node.args[: -len(given)], *map(as_event, given))) if given else node

    return sequent.map(lambda formula: rewrite(formula, conditioned))


def _averaged(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[set[str]]:
    """For each argument of an average, the letters that could make it random."""
    inside = bound | {term.args[0].data} if term.op in SCOPE else bound
    for arg in term.args:
        if term.op in AVERAGES:
            yield exposed(arg) - bound
        if arg.ops & AVERAGES:
            yield from _averaged(arg, inside)


class Randomness:
    """`names` holds the random letters and sequences found, and `check` refuses a doubtful reading."""

    def __init__(self, sequent: Sequent, declared: set[str]) -> None:
        self.sequent, self.declared = sequent, declared
        self.bodies = [body for formula in sequent.formulas for body in _averaged(formula)]
        self.constants = self._declared_constant() - declared
        with_averages = (formula for formula in sequent.formulas if formula.ops & AVERAGES)
        self.outside = {name for formula in with_averages for name in exposed(formula)}
        self.conditioning = {
            name
            for node in sequent.subterms()
            if node.op in AVERAGES
            for given in conditions(node)
            if not is_formula(given) and member_of(given).op in ("sym", "at")
            for name in exposed(given)
        }
        self.names = declared | self.conditioning
        self.names |= {name for body in self.bodies for name in self._undecided(body) if looks_random(name)}
        for body in sorted(self.bodies, key=len):
            alone = self._undecided(body)
            if not body & self.names and len(alone) == 1 and _stem(min(alone)) not in _USUALLY_CONSTANT:
                self.names |= alone
        self._spread()

    def _declared_constant(self) -> set[str]:
        nodes = list(self.sequent.subterms())
        items = (item for node in nodes if node.op == "declare" and node.data == "constant" for item in node.args)
        limits = {name for node in nodes if node.op in RANGED for end in node.args[2:] for name in end.free}
        return limits.union(*map(exposed, items))

    def _undecided(self, names: set[str]) -> set[str]:
        return names - self.constants - self.outside

    def _spread(self) -> None:
        """What a given defines by a random variable is random, and so is a Y that it compares with one."""
        size = 0
        while size < len(self.names):
            size = len(self.names)
            for given in self.sequent.givens:
                if given.op in PROPERTIES or not exposed(given) & self.names:
                    continue
                self.names |= set(filter(looks_random, self._undecided(exposed(given))))
                if (left := defined_by(given)) and exposed(given.args[1]) & self.names:
                    self.names |= {head_name(left)} - self.constants

    def check(self) -> None:
        for name in sorted(self.conditioning - self.declared):
            if not looks_random(name):
                raise MeaningError(f"declare {shown(name)} random, or condition on the variables that it stands for")
        for name in sorted(self.names - self.declared):
            family = _stem(name) + "_"
            if not name.endswith("_") and family in self.names:
                raise MeaningError(f"say how {name} is related to the {shown(family)}: define or declare it")
        for body in self.bodies:
            for name in sorted(body - self.names - self.constants):
                if self._is_doubtful(name, body):
                    letter = shown(name)
                    raise MeaningError(f'say whether {letter} is random: give "{letter} random" or "{letter} constant"')

    def _is_doubtful(self, name: str, body: set[str]) -> bool:
        alone = not body & self.names
        if name in self.outside:
            return not self.names or (looks_random(name) and (alone or not self.declared))
        if alone or _stem(name) != name.partition("_")[0].rstrip("'"):
            return True
        if _stem(name).isupper():
            return not any(name in given.free for given in self.sequent.givens if not given.ops & AVERAGES)
        by_case = all(looks_random(other) or _stem(other).isupper() for other in self.names)
        return not self.declared and not (_stem(name) in _USUALLY_CONSTANT or (by_case and not name.endswith("_")))
