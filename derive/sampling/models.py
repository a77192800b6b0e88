"""A claim about sequences, functions, sets and random variables, as a scalar claim about one small model.

A point that satisfies a model's hypotheses and obligations gives objects that satisfy the original hypotheses,
and the model's claim has the truth value of the original there. Refutations rest on this.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import product

from derive.numeric import truth
from derive.sampling.averaging import AVERAGES, Averager
from derive.sampling.families import FUNCTION_FAMILIES, function_member, sequence_member
from derive.sampling.spaces import DECLARATIONS, MOST_OUTCOMES, Coupling, Space, variable_of
from derive.sampling.unrolling import NoModel, Unroller, condition_of, integer_range, size_letters
from derive.terms import build
from derive.terms.build import FALSE, TRUE, conjuncts, num
from derive.terms.inspection import functions_among, subscripts
from derive.terms.operators import PROPERTIES
from derive.terms.substitution import instance, substitute, substitute_function
from derive.terms.term import Term

OBJECTS = frozenset({"at", "call", "member"}) | AVERAGES
_SIZES = (1, 2, 3, 4, 5, 0, 6, 8, 10, 12, 16, 20, 30, 50)
_PROBES = tuple(num(Fraction(text)) for text in ("0", "1", "-1", "3", "-1000", "1000", "1e-20", "-1e-20"))
_INDEX_PROBES = (0, 1, 2, 3, 10, 100)


@dataclass(frozen=True)
class Layout:
    """The choices that fix the shape of a model, leaving only numbers open."""

    sizes: tuple[tuple[str, int], ...] = ()
    """Values of letters such as n and d."""
    outcomes: int = 2
    """How many outcomes each source of randomness has, and how many members each unknown set."""
    variant: int = 0
    """Picks the families of functions, and whether variables share their sources."""


@dataclass(frozen=True, eq=False)
class Model:
    layout: Layout
    hypotheses: tuple[Term, ...]
    obligations: tuple[Term, ...]
    """Hypotheses about every value of a letter. Only a few of their instances are among `hypotheses`."""
    terms: tuple[Term, ...]
    definitions: tuple[tuple[Term, Term], ...] = ()
    """What stands for each unknown function, infinite sequence and set."""
    space: Space | None = None

    @property
    def claim(self) -> Term:
        return self.terms[0]


def layouts(hypotheses: Sequence[Term], terms: Sequence[Term]) -> Iterator[Layout]:
    """The smallest first."""
    formulas = (*hypotheses, *terms)
    ops = frozenset().union(*(formula.ops for formula in formulas))
    if not ops & OBJECTS:
        yield Layout()
        return
    random = random_names(formulas)
    called = functions_among(name for formula in formulas for name in formula.free)
    has_formulas = bool(called - random) or ("at" in ops and bool(ops & {"infinity"}))
    variants: Sequence[int] = range(len(FUNCTION_FAMILIES) if has_formulas else len(Coupling) if random else 1)
    if not has_formulas and not any(name.endswith("_") for name in random):
        variants = [at for at in variants if list(Coupling)[at] is not Coupling.CLONED]
    laws = (part.args[1] for fact in hypotheses if "law" in fact.ops for part in fact.walk() if part.op == "law")
    outcomes = range(2, 1 + (MOST_OUTCOMES if random - {variable.data for variable in laws} or "member" in ops else 2))
    choices = product(_size_choices(hypotheses, size_letters(formulas)), outcomes, variants)
    for (_, sizes), count, variant in sorted(choices, key=lambda c: 0.8 * c[0][0] + 1.5 * c[1] + 0.7 * c[2]):
        yield Layout(sizes, count, variant)


def _size_choices(hypotheses: Sequence[Term], letters: list[Term]) -> list[tuple[int, tuple[tuple[str, int], ...]]]:
    """Values of the letters that their own hypotheses allow, each with a cost."""
    found: list[tuple[int, dict[Term, Term]]] = [(0, {})]
    for letter in letters:
        known = {other.data for other in (*found[0][1], letter)} if found else set()
        checks = [fact for fact in hypotheses if letter.data in fact.free and fact.free <= known]
        extended = []
        for cost, chosen in found:
            points = (chosen | {letter: num(size)} for size in _SIZES if size or checks)
            allowed = (point for point in points if all(_allows(check, _sizes_in(check, point)) for check in checks))
            extended += [(cost + rank, point) for rank, point in enumerate(allowed)]
        found = sorted(extended, key=lambda pair: pair[0])[:24]
    return [(cost, tuple((letter.data, int(size.data)) for letter, size in point.items())) for cost, point in found]


def _sizes_in(check: Term, point: dict[Term, Term]) -> tuple[tuple[Term, Term], ...]:
    return tuple(pair for pair in point.items() if pair[0].data in check.free)


@lru_cache(maxsize=1 << 12)
def _allows(check: Term, sizes: tuple[tuple[Term, Term], ...]) -> bool:
    return bool(truth(check, dict(sizes), 64))


@lru_cache(maxsize=1 << 12)
def _random_names_in(formula: Term) -> frozenset[str]:
    binders = (part for part in formula.walk() if part.op in AVERAGES or part.op in DECLARATIONS)
    outcomes = {binder.args[0] for binder in binders}
    return frozenset(part.data for part in formula.walk() if part.op == "call" and part.args[-1] in outcomes)


def random_names(formulas: Sequence[Term]) -> frozenset[str]:
    return frozenset().union(*(_random_names_in(formula) for formula in formulas if "call" in formula.ops))


@lru_cache(maxsize=256)
def model_of(hypotheses: tuple[Term, ...], terms: tuple[Term, ...], layout: Layout) -> Model | None:
    """None if there is no model of this layout. `terms` are carried along, the claim first."""
    formulas = (*hypotheses, *terms)
    if not any(formula.ops & OBJECTS for formula in formulas):
        return None if layout.sizes else _scalar_model(layout, hypotheses, terms)
    try:
        return _build(hypotheses, terms, layout)
    except NoModel:
        return None


def _scalar_model(layout: Layout, facts: Sequence[Term], terms: Sequence[Term]) -> Model:
    parts = conjuncts(build.all_of(*facts))
    obligations = tuple(part for part in parts if part.op == "forall")
    hypotheses = conjuncts(build.all_of(*(probe for part in parts for probe in _probed(part))))
    return Model(layout, hypotheses, obligations, tuple(terms))


def _probed(formula: Term, depth: int = 0) -> Iterator[Term]:
    if formula.op != "forall":
        yield formula
        return
    letter, condition = formula.args[0], condition_of(formula)
    places = _PROBES[: len(_PROBES) - 4 * depth]
    whole = integer_range(letter, condition)
    if whole:
        places = tuple(build.add(whole[0] or 0, step) for step in _INDEX_PROBES)
    elif condition is not TRUE:
        ends = (
            side for part in conjuncts(condition) if letter in part.args for side in part.args if side is not letter
        )
        places += (num(1) if depth else build.HALF, *(end for end in ends if letter.data not in end.free))
    for place in places if depth < 2 else ():
        yield from _probed(_shared_unroller(()).unroll(instance(formula, place)), depth + 1)


@lru_cache(maxsize=16)
def _shared_unroller(members: tuple[tuple[Term, tuple[Term, ...]], ...]) -> Unroller:
    return Unroller(dict(members))


@lru_cache(maxsize=1 << 12)
def _unrolled(
    formula: Term, sizes: tuple[tuple[str, int], ...], members: tuple[tuple[Term, tuple[Term, ...]], ...]
) -> Term:
    return _shared_unroller(members).unroll(substitute(formula, {build.sym(name): num(size) for name, size in sizes}))


def _build(hypotheses: tuple[Term, ...], terms: tuple[Term, ...], layout: Layout) -> Model:
    members = _members((*hypotheses, *terms), layout)
    facts = conjuncts(build.all_of(*(_unrolled(formula, layout.sizes, members) for formula in hypotheses)))
    carried = [_unrolled(term, layout.sizes, members) for term in terms]
    if FALSE in facts:
        raise NoModel
    random = random_names((*hypotheses, *terms))
    declarations = tuple(fact for fact in facts if fact.op in DECLARATIONS)
    properties = [fact for fact in facts if fact.op in PROPERTIES]
    formulas = [fact for fact in facts if fact.op not in DECLARATIONS and fact.op not in PROPERTIES] + carried
    # A set that also occurs as a number, as in |T|, would be given an unrelated value there.
    sets = {name.data for name, _ in members}
    if any(formula.ops & (DECLARATIONS | PROPERTIES) or formula.free & sets for formula in formulas):
        raise NoModel
    definitions = [(name, Term("finite", elements)) for name, elements in members]
    formulas, conditions = _with_formulas([*declarations, *formulas], properties, random, layout, definitions)
    declarations, formulas = tuple(formulas[: len(declarations)]), formulas[len(declarations) :]
    space = None
    if random:
        space, formulas = _on_space(formulas, declarations, layout, conditions)
    cut = len(formulas) - len(terms)
    model = _scalar_model(layout, (*conditions, *formulas[:cut]), formulas[cut:])
    return replace(model, definitions=tuple(definitions), space=space)


def _members(formulas: Sequence[Term], layout: Layout) -> tuple[tuple[Term, tuple[Term, ...]], ...]:
    """Sets whose members may serve as subscripts consist of small integers, and others of unknown reals."""
    parts = [part for formula in formulas if "member" in formula.ops for part in formula.walk()]
    facts = [part for part in parts if part.op == "member"]
    indices = {name for part in parts for index in subscripts(part) for name in index.free}
    members = []
    for at, name in enumerate(dict.fromkeys(fact.args[1] for fact in facts)):
        places = range(1 + at, 1 + at + layout.outcomes)
        if any(fact.args[0].free & indices for fact in facts):
            members.append((name, tuple(map(num, places))))
        else:
            members.append((name, tuple(Term("at", (num(place),), f"member#{name!r}") for place in places)))
    return tuple(members)


def _with_formulas(
    formulas: list[Term],
    properties: list[Term],
    random: frozenset[str],
    layout: Layout,
    definitions: list[tuple[Term, Term]],
) -> tuple[list[Term], list[Term]]:
    """Replace unknown functions, and sequences that could not be written out, by members of families."""
    uses: dict[tuple[str, str], list[Term]] = {}
    for part in (part for formula in (*properties, *formulas) for part in formula.walk()):
        endless = part.op == "at" and any(index.op != "num" for index in part.args)
        if endless or (part.op == "call" and part.data not in random):
            uses.setdefault((part.op, part.data), []).append(part)
    conditions = []
    for at, ((op, name), parts) in enumerate(uses.items()):
        own = [fact for fact in properties if fact.args[0].op == op and fact.args[0].data == name]
        used = [part for part in parts if all(part is not fact.args[0] for fact in own)] or parts
        arities = {len(part.args) for part in used}
        if len(arities) > 1 or any(part.ops & {"vector", "list"} for part in used):
            raise NoModel
        parameters = tuple(build.sym(f"#{place}") for place in range(arities.pop()))
        # Two functions from one family are too often alike.
        family = layout.variant + at * (layout.outcomes - 2)
        if op == "at":
            body, condition = sequence_member(name, parameters, family)
            definitions.append((Term(op, parameters, name), body))
        else:
            body, condition = _function(name, parameters, used, own, family, definitions)
        conditions.append(condition)
        formulas = [_shared_unroller(()).unroll(substitute_function(f, op, name, parameters, body)) for f in formulas]
    if any(fact.args[0].op != "call" or fact.args[0].data in random for fact in properties):
        raise NoModel
    return formulas, conditions


def _function(
    name: str,
    parameters: tuple[Term, ...],
    used: list[Term],
    properties: list[Term],
    family: int,
    definitions: list[tuple[Term, Term]],
) -> tuple[Term, Term]:
    indices = list(dict.fromkeys(index for part in used for index in subscripts(part)))
    if not indices or len(parameters) < 2 or any(index.op != "num" for index in indices):
        arguments = parameters[1:] if indices and properties and len(parameters) > 1 else parameters
        body, condition = function_member(name, arguments, family, properties)
        definitions.append((Term("call", parameters, name), body))
        return body, condition
    members = [function_member(f"{name}{index!r}", parameters[1:], family, properties) for index in indices]
    cases = []
    for index, (body, _) in zip(indices, members, strict=True):
        definitions.append((Term("call", (index, *parameters[1:]), name), body))
        cases += [body, build.eq(parameters[0], index)]
    return Term("cases", tuple(cases)), build.all_of(*(condition for _, condition in members))


@lru_cache(maxsize=64)
def _averager(
    variables: tuple[Term, ...], declarations: tuple[Term, ...], outcomes: int, variant: int, events: frozenset[Term]
) -> Averager:
    couplings = list(Coupling)
    return Averager(Space(variables, declarations, outcomes, couplings[variant % len(couplings)], events))


def _events(calls: list[Term], formulas: list[Term]) -> frozenset[Term]:
    def two_valued(call: Term) -> Term:
        return Term("almost", (call.args[-1], build.any_of(build.eq(call, 0), build.eq(call, 1))))

    return frozenset(variable_of(call) for call in calls if two_valued(call) in formulas)


def _on_space(
    formulas: list[Term], declarations: tuple[Term, ...], layout: Layout, conditions: list[Term]
) -> tuple[Space, list[Term]]:
    calls = [part for term in (*declarations, *formulas) for part in term.walk() if part.op == "call"]
    if any(index.op != "num" for call in calls for index in call.args[:-1]) or any(
        c.args[-1].op != "sym" for c in calls
    ):
        raise NoModel
    variables = tuple(sorted({variable_of(call) for call in calls}, key=lambda variable: (variable.data, variable.key)))
    averager = _averager(variables, declarations, layout.outcomes, layout.variant, _events(calls, formulas))
    formulas = [averager.resolve(formula) for formula in formulas]
    conditions.extend(averager.space.hypotheses())
    free = dict.fromkeys(
        part.args[-1] for term in formulas if "call" in term.ops for part in term.walk() if part.op == "call"
    )
    for at, outcome in enumerate(free):
        if any(outcome.data not in term.free and "call" in term.ops and outcome in term.walk() for term in formulas):
            raise NoModel
        placed = [averager.at_outcome(formula, outcome, at + layout.variant) for formula in formulas]
        formulas = [formula for formula, _ in placed]
        conditions.extend(condition for _, condition in placed)
    return averager.space, formulas
