"""What authors leave unsaid. A convention is supposed in every search; a hunch is tried on a step that fails."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product

from derive.document.members import is_atom
from derive.document.scope import bounded_letter
from derive.document.shorthand import UNKNOWN_RANGE
from derive.terms import Term
from derive.terms.build import ONE, ZERO, all_of, any_of, apply, eq, integer, lt, num, sym
from derive.terms.lowering import lower
from derive.terms.operators import RANGED, SCOPE
from derive.terms.randomness import AVERAGES, conditions, exposed
from derive.terms.substitution import substitute
from derive.terms.term import head_name

_COUNTS = frozenset("ijkmnN") | {r"\ell"}
_OFTEN_COUNTS = frozenset("dDKMT")
_PROBABILITIES = ("p", "q")
_WEIGHTS = frozenset("pqw") | {r"\pi", r"\alpha", r"\lambda", r"\theta"}
_LARGE = frozenset("nNmT")
_SMALL = frozenset({r"\epsilon", r"\varepsilon", r"\delta", "h"})
_CONSTANTS = frozenset("abcdkmnpqt") | {r"\mu", r"\sigma", r"\lambda", r"\alpha", r"\beta", r"\theta"}
_HIGH_EXPONENT = 10
_TRANSFORMED = frozenset("st")
_ACCENTS = (r"\hat", r"\bar", r"\tilde")


def letters_of(*terms: Term) -> list[Term]:
    """The free letters, and for each sequence a typical entry."""
    found: dict[str, Term] = {}
    for term in terms:
        for node in term.walk():
            if node.op in ("sym", "at") and head_name(node) in term.free and not is_atom(node):
                indices = tuple(map(sym, "ijkl"[: len(node.args)]))
                found.setdefault(head_name(node), node.with_args(indices))
    return [found[name] for name in sorted(found)]


def averaged_alone(terms: Iterable[Term]) -> set[str]:
    """An author may write E[c] = c of a constant, but hardly takes its variance by name."""
    averages = (node for term in terms if term.ops & AVERAGES for node in term.walk() if node.op in AVERAGES)
    bodies = ((node.op, exposed(arg)) for node in averages for arg in node.args)
    return {name for op, body in bodies if len(body) == 1 for name in body if op != "E" or name not in _CONSTANTS}


def randomness(terms: Sequence[Term], given: Sequence[Term], alone: Collection[str]) -> list[Term]:
    """Under E, P and Var, capitals and estimates are random, and so is a letter that is ever averaged alone.

    Calling a random letter constant would prove too much, so that is done only beside one that is random.
    """
    nodes = [node for term in terms for node in term.walk()]
    bodies = [exposed(arg) for node in nodes if node.op in AVERAGES for arg in node.args]
    if not bodies:
        return []
    declared = _random_names(all_of(*terms), given)
    settled = declared | {name for formula in given if formula.op == "declare" for name in exposed(formula)}
    limits = {name for node in nodes if node.op in RANGED for end in node.args[2:] for name in end.free}
    outside = {name for term in terms if term.op != "declare" for name in exposed(term)}
    letters = {head_name(each): each for each in letters_of(*terms) if any(head_name(each) in body for body in bodies)}
    by_looks = {
        name
        for name, letter in letters.items()
        if _looks_random(letter) and (name not in outside or letter.data in "XYZ")
    }
    # The x of E[1{X <= x}] = F(x) is a number here, even if it was averaged elsewhere.
    unaccompanied = {name for body in bodies if not body & (by_looks | declared) for name in body}
    numbers = {name for name in outside if name.islower()} - unaccompanied
    random = declared | ({*alone, *averaged_alone(terms), *by_looks} - limits - (numbers - by_looks))
    random |= {name for body in bodies if not body & random for name in body - _CONSTANTS - limits}
    unsure = {name for body in bodies if not body & random and len(body) > 1 for name in body}
    return [
        Term("declare", (letter,), "random" if name in random else "constant")
        for name, letter in letters.items()
        if name not in settled and name not in unsure
    ]


def _looks_random(letter: Term) -> bool:
    is_noise = letter.data == r"\xi" or (letter.op == "at" and letter.data in (r"\epsilon", r"\varepsilon"))
    return is_noise or letter.data.lstrip("\\")[0].isupper() or letter.data.startswith((*_ACCENTS, r"\math"))


def _random_names(statement: Term, given: Sequence[Term]) -> set[str]:
    declared = (
        formula
        for formula in given
        if formula.op == "distributed" or (formula.op == "declare" and formula.data != "constant")
    )
    names = {
        name for formula in declared for name in exposed(formula.args[0] if formula.op == "distributed" else formula)
    }
    return names | {head_name(node.args[0]) for node in statement.walk() if node.op == "event"}


def _vector_names(*terms: Term) -> set[str]:
    inside = (
        arg for term in terms for node in term.walk() if node.op in ("norm", "inner", "space") for arg in node.args
    )
    names = {
        name for arg in inside for name in arg.free if not name.startswith("\\") or "bold" in name or "math" in name
    }
    return names | {name for term in terms if term.op == "in" and "space" in term.ops for name in term.args[0].free}


def _may_be_negative(letter: Term, given: Sequence[Term]) -> bool:
    for formula in given:
        if formula.op == "eq" and formula.args[1] is ZERO and head_name(letter) in formula.free:
            return True
        subject = bounded_letter(formula)
        if subject is None or head_name(subject) != head_name(letter):
            continue
        core = lower(formula)
        if (formula.op == "in" and formula.args[1].data == "R") or formula.op == "ne" or "abs" in formula.ops:
            return True
        if any(node.op == "num" and node.data < 0 for node in core.walk()) or (
            core.op in ("lt", "le") and core.args[1] is ZERO
        ):
            return True
    return False


def _counted(statement: Term) -> set[str]:
    """Letters that stand where only an integer can."""
    places: list[Term] = []
    for node in statement.walk():
        if node.op in RANGED:
            places += [end for end in node.args[2:] if not end.ops & {"floor", "ceiling"}]
        elif node.op in ("at", "binomial", "factorial"):
            places += node.args
        elif node.op == "pow" and node.args[0].op == "neg":
            places.append(node.args[1])
    return {name for place in places for name in place.free}


def signs_and_integers(statement: Term, given: Sequence[Term], settled: Collection[str]) -> list[Term]:
    """Letters are positive, and counts are whole, unless the text says otherwise."""
    memberships = (node for term in (statement, *given) for node in term.walk() if node.op == "in")
    sets = {node.args[1].data for node in memberships if node.args[1].op == "sym"}
    unsigned = _random_names(statement, given) | _vector_names(statement, *given) | sets
    counted = _counted(statement)
    stated = {lower(formula) for formula in given}
    stated |= {
        lt(ZERO, each.args[1])
        for each in stated
        if each.op in ("lt", "le") and each.args[0].op == "num" and each.args[0].data > 0
    }
    found = []
    for letter in letters_of(statement, *(formula for formula in given if not formula.ops & {"at", "call", "family"})):
        if (
            head_name(letter) in settled
            or head_name(letter) in unsigned
            or (UNKNOWN_RANGE.match(letter.data) and head_name(letter) not in counted)
        ):
            continue
        if not _may_be_negative(letter, given):
            found.append(apply("gt", letter, 0))
        is_real = any(
            formula.op == "in" and formula.args[0] is letter and formula.args[1].data != "Z" for formula in given
        )
        in_exponent = letter.data in _OFTEN_COUNTS and any(
            node.op == "pow" and letter.data in node.args[1].free for node in statement.walk()
        )
        by_its_name = letter.op == "sym" and (letter.data in _COUNTS or in_exponent)
        if not is_real and (by_its_name or head_name(letter) in counted):
            found.append(integer(letter))
    return [formula for formula in found if lower(formula) not in stated]


def about_random_variables(statement: Term, given: Sequence[Term], settled: Collection[str]) -> list[Term]:
    """Independence, where the step does not itself speak of dependence, and for an inequality, positivity."""
    names = _random_names(statement, given) - set(settled)
    variables = [letter for letter in letters_of(statement) if head_name(letter) in names]
    if not variables:
        return []
    found = []
    dependent = "Cov" in statement.ops or any(conditions(node) for node in statement.walk() if node.op in AVERAGES)
    told = any(formula.data in ("independent", "iid") for formula in given if formula.op == "declare")
    if not dependent and not told and (len(variables) > 1 or variables[0].op == "at"):
        found.append(Term("declare", tuple(variables), "independent"))
    if statement.op != "eq" and "event" not in statement.ops:
        described = {name for formula in given if formula.op != "declare" for name in formula.free}
        found += [apply("ge", letter, 0) for letter in variables if head_name(letter) not in described]
    return found


def usual_ranges(statement: Term, given: Sequence[Term], settled: Collection[str]) -> list[Term]:
    """Where a counterexample is believed: p is a probability, k out of n is at most n, and a sum has terms."""
    bounded = {
        head_name(letter)
        for formula in given
        if (letter := bounded_letter(formula)) and ZERO not in formula.args and formula.op != "integer"
    }
    letters = [letter for letter in letters_of(statement) if head_name(letter) not in {*settled, *bounded}]
    found = [apply("lt", letter, 1) for letter in letters if letter.data in _PROBABILITIES]
    for node in statement.walk():
        if node.op == "binomial" and node.free and node.free <= statement.free and node.args[1].free:
            found.append(apply("le", node.args[1], node.args[0]))
        if node.op in ("sum", "product") and len(ends := node.args[2].free | node.args[3].free) > 1:
            found += [apply("le", *node.args[2:])] * (ends <= statement.free and "infinity" not in node.args[3].ops)
    return list(dict.fromkeys(found))


def hunches(statement: Term, topics: Collection[str], settled: Collection[str]) -> Iterator[Term]:
    """Relations that are so common that an author may use one without a word."""
    letters = {head_name(letter): letter for letter in letters_of(statement) if head_name(letter) not in settled}
    if {"p", "q"} <= letters.keys():
        yield eq(apply("add", sym("p"), sym("q")), 1)
    for total in (node for node in statement.walk() if node.op == "sum" and node.free <= statement.free):
        for entry in (node for node in total.args[1].walk() if node.op == "at" and node.args == total.args[:1]):
            own = total.with_args((total.args[0], entry, *total.args[2:]))
            if entry.data in _WEIGHTS:
                yield eq(own, 1)
            for centre in _subtracted_from(entry, total):
                yield eq(own, total.with_args((total.args[0], centre, *total.args[2:])))
    if "indicators" in topics and any(node.op in ("pow", "Var") for node in statement.walk()):
        for letter in letters.values():
            if letter.op == "at" or letter.data.isupper():
                yield any_of(eq(letter, ZERO), eq(letter, ONE))
    tested = (node.args[0].args for node in statement.walk() if node.op == "indicator" and node.args[0].op == "eq")
    names = {head_name(label) for label, value in tested if value in (ZERO, ONE) and label.op in ("sym", "at")}
    if labels := [letter for name, letter in letters.items() if name in names]:
        yield all_of(*(any_of(eq(label, ZERO), eq(label, ONE)) for label in labels))
    marked = [node.args[0] for node in statement.walk() if node.op == "event"]
    bare = [each for node in statement.walk() if node.op == "P" for each in node.args if each.op in ("sym", "at")]
    events = list(dict.fromkeys((*marked, *bare)))
    if len(events) > 1 and not {head_name(each) for each in events} & {*settled}:
        yield Term("declare", tuple(events), "independent")
    yield from _limits_inside_a_piece(statement)
    for letter in (exponents := _exponents_at_infinity(statement)):
        large = [apply("gt", each, _HIGH_EXPONENT) for each in exponents if each is not letter]
        yield apply("gt", letter, _HIGH_EXPONENT)
        yield all_of(apply("lt", letter, apply("div", 1, _HIGH_EXPONENT)), *large)
    if statement.op != "eq":
        exponents = [letters[name] for name in _PROBABILITIES if name in letters]
        has_a_complement = any(apply("add", ONE, apply("neg", each)) in statement.walk() for each in exponents)
        if "probability" not in topics and exponents and not has_a_complement:
            yield all_of(*(apply("ge", each, 2) for each in exponents))
        scalars = [letter for letter in letters.values() if letter.op == "sym"]
        ranges = [apply("ge", each, 100) for each in scalars if each.data in _LARGE]
        ranges += [apply("le", each, apply("div", 1, num(100))) for each in scalars if each.data in _SMALL]
        if ranges and not statement.ops & (AVERAGES | {"at"}):
            yield all_of(*ranges)
        below = [node.args[1] for node in statement.walk() if node.op == "div" and node.args[1].op == "add"]
        if below := [each for each in below if each.free <= statement.free and "neg" in each.ops]:
            yield all_of(*(apply("gt", each, 0) for each in below))


def _limits_inside_a_piece(statement: Term) -> Iterator[Term]:
    """An integral of a density up to a is worked out for a in the support."""
    for letter, body, *ends in (node.args for node in statement.walk() if node.op == "integral"):
        conditions = (node.args[1] for node in body.walk() if node.op == "cases")
        for condition, end in product(conditions, (end for end in ends if end.free and end.free <= statement.free)):
            yield substitute(condition, {letter: end}, tidy=False)


def _exponents_at_infinity(statement: Term) -> list[Term]:
    """A limit or an integral is meant only where it converges."""
    names: set[str] = set()
    for node in (node for node in statement.walk() if node.op in ("limit", "integral") and "infinity" in node.ops):
        for part in (part for part in node.walk() if part.op in ("pow", "exp") and node.args[0].free <= part.free):
            # In an exponent of e, it is the argument of a transform that decides.
            is_a_rate = node.op == "integral" and part.args[0] is not node.args[0]
            names |= part.args[-1].free & statement.free & (_TRANSFORMED if is_a_rate else statement.free)
    return [letter for letter in letters_of(statement) if letter.data in names]


def _subtracted_from(entry: Term, total: Term) -> list[Term]:
    """Letters that may be the mean of the entries. A Greek one is that of the population."""
    differences = (node.args for node in total.walk() if node.op == "add" and len(node.args) == 2)
    taken = (other.args[0] for first, other in differences if first is entry and other.op == "neg")
    return [each for each in taken if each.op == "sym" and len(each.data) == 1]


def varies_unseen(statement: Term) -> bool:
    """Whether a letter may depend on the variable of a derivative, a limit or an integral without showing it."""
    for node in statement.walk():
        if node.op in ("derivative", "limit") and node.args[1].free and node.args[0].data not in node.args[1].free:
            return True
        if (
            node.op == "derivative"
            and node.args[0].data in "txs"
            and node.args[1].free & (set("yuvrz") - {node.args[0].data})
        ):
            return True
        if (
            node.op in SCOPE
            and node.op != "derivative"
            and node.args[0].data not in node.args[1].free
            and node.args[1].op == "sym"
        ):
            return node.op == "integral"
    return False
