"""Z as a standard normal variable, whose probabilities are values of Φ."""

from collections.abc import Iterator, Sequence

from derive.document.definitions import Pattern
from derive.document.steps import Assumption, Part, Step
from derive.notation import plain, read
from derive.notation.forms import node
from derive.terms import Term
from derive.terms.build import ONE, TWO, ZERO, sym
from derive.terms.randomness import exposed
from derive.terms.substitution import substitute

STANDARD_NORMALS = frozenset({"Z", r"\mathcal{Z}"})
PHI_OF_X = r"\frac{1 + \operatorname{erf}(x / \sqrt{2})}{2}"
_PHI = read(PHI_OF_X, "latex")
_BELOW, _ABOVE = ("lt", "le"), ("gt", "ge")


def law_meant(
    terms: Sequence[Term], known: Sequence[Assumption], chain: Sequence[Step], part: Part, *, in_the_file: bool
) -> Assumption | None:
    """Where the problem speaks of the normal law, or the file does and the chain standardises.

    None if Z is described in words.
    """
    standardises = any(link.right.term and {"P", "div"} <= link.right.term.ops for link in chain)
    law = _usual_law(terms, known) if "normal" in part.topics or (standardises and in_the_file) else None
    in_words = (each.names for each in part.remarks if not each.step and not each.formula)
    return None if law and any(names & law.formula.free for names in in_words) else law


def _usual_law(terms: Sequence[Term], known: Sequence[Assumption]) -> Assumption | None:
    """The law of a Z that is alone in its events, and is at most defined as something standardised."""
    events = [arg for term in terms for part in term.walk() if part.op == "P" for arg in part.args]
    names = {name for event in events for name in exposed(event) if not name.islower() or name in STANDARD_NORMALS}
    if len(names) != 1 or not names <= STANDARD_NORMALS or any("eq" in event.ops for event in events):
        return None
    if not all(map(_is_from_a_table, terms)):
        return None
    letter = sym(*names)
    said = (each for each in known if letter.data in each.formula.free and each.formula.op != "declare")
    if not all(_standardises(each, letter) for each in said):
        return None
    law = Term("distributed", (letter, ZERO, ONE), "normal")
    return Assumption(law, None, f"the usual meaning {plain(law)}")


def _is_from_a_table(term: Term) -> bool:
    """Sums of probabilities and numbers. An e^-z or a z^2 belongs to another law."""
    if term.op in ("add", "neg", "mul", "div"):
        return all(map(_is_from_a_table, term.args))
    return term.op in ("P", "num", "decimal") or (term.op, term.data) == ("call", r"\Phi")


def _standardises(known: Assumption, letter: Term) -> bool:
    value = known.pattern.value if known.pattern and known.pattern.left is letter else None
    return value is not None and value.op == "div" and value.args[0].op == "add" and "neg" in value.args[0].ops


def table_values(terms: Sequence[Term], hypotheses: Sequence[Assumption]) -> Iterator[Assumption]:
    """Each probability that only bounds a standard normal variable by constants."""
    laws = (each.formula for each in hypotheses if (each.formula.op, each.formula.data) == ("distributed", "normal"))
    letters = [law.args[0] for law in laws if law.args[1:] == (ZERO, ONE) and law.args[0].op == "sym"]
    chances = dict.fromkeys(part for term in terms for part in term.walk() if part.op == "P" and len(part.args) == 1)
    told = {name for each in hypotheses if each.formula.op in ("declare", "distributed") for name in each.formula.free}
    for chance in chances:
        for letter in (each for each in letters if each.data in chance.free):
            others = chance.free - letter.free
            are_constants = not others & told and all(name.islower() and name[-1].isalpha() for name in others)
            if are_constants and (value := _chance(chance.args[0], letter)):
                text = f"the normal table for {plain(chance)}"
                yield Assumption(Term("eq", (chance, value)), None, text, Pattern(chance, value))


def _chance(event: Term, letter: Term) -> Term | None:
    if event.op == "and" and len(event.args) == 2:
        first, second = (_bound(part, letter) for part in event.args)
        if first is None or second is None or first[0] == second[0]:
            return None
        low, high = (second[1], first[1]) if first[0] else (first[1], second[1])
        return node("max", ZERO, node("add", _phi(high), node("neg", _phi(low))))
    if found := _bound(event, letter):
        below = _phi(found[1])
    elif found := _bound(event, node("abs", letter)):
        below = node("max", ZERO, node("add", node("mul", TWO, _phi(found[1])), node("neg", ONE)))
    else:
        return None
    return below if found[0] else node("add", ONE, node("neg", below))


def _bound(event: Term, subject: Term) -> tuple[bool, Term] | None:
    """Whether the event keeps the subject below a bound, and that bound."""
    if event.op not in (*_BELOW, *_ABOVE) or subject not in event.args:
        return None
    is_left = event.args[0] is subject
    bound = event.args[is_left]
    return None if bound.free & subject.free else (is_left == (event.op in _BELOW), bound)


def _phi(point: Term) -> Term:
    return substitute(_PHI, {sym("x"): point}, tidy=False)
