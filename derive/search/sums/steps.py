"""Steps that bring a goal about binders down to one about numbers. Each extends a script, or leaves it as it was."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product

from derive.kernel.binders import LINEAR, is_finite_range, same_range
from derive.kernel.counting import COUNTING_FACTS
from derive.kernel.domain import domain
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rule import subgoals
from derive.kernel.rules.binders import UNKNOWN_VALUES, ground_facts
from derive.kernel.rules.lemmas import at_values
from derive.kernel.rules.ranges import MOST_UNROLLED
from derive.kernel.signs import NONNEGATIVE
from derive.search.script import Script, defined_then
from derive.search.shapes import solve_for
from derive.search.sums.functions import declarations
from derive.search.sums.views import (
    BINDERS,
    COUNTED,
    alike,
    binders_of,
    has_unknowns,
    normal_or_none,
    outermost,
    stated,
)
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    apply,
    eq,
    is_infinite,
    le,
    mul,
    num,
    sub,
    sym,
)
from derive.terms.inspection import connected
from derive.terms.operators import COMPARISONS, SCOPE
from derive.terms.substitution import fresh, instance, names_in, substitute

_MOST_ALIGNMENTS = 16
_MOST_INSTANCES = 12
_SHORT = 3


def expand(script: Script) -> bool:
    """Linearity, for as many kinds of binder as are known to have pieces that exist."""
    goal = script.goal
    present = frozenset().union(*(term.ops for term in (goal.claim, *stated(goal))))
    for kinds in dict.fromkeys((present & BINDERS, present & COUNTED)):
        step = Plan("linearity", tuple(map(sym, sorted(kinds))))
        after = script.search.subgoals(goal, step.rule, *step.args) if kinds else None
        if after and _normal_binders(after[-1]) != _normal_binders(goal) and script.apply(step):
            return True
    return False


def _normal_binders(goal: Goal) -> set[Term | None]:
    """Equal for two goals whose binders differ at most in their letters and in how their bodies are written."""
    return {normal_or_none(goal.region, binder) for binder in binders_of(goal)}


def length_of(region: Region, binder: Term) -> int | None:
    last = normal_or_none(region, sub(binder.args[3], binder.args[2])) if is_finite_range(binder) else None
    return int(last.data) + 1 if last and last.op == "num" else None


def write_out(script: Script, longest: int = MOST_UNROLLED) -> bool:
    for binder in binders_of(script.goal, COUNTED):
        length = length_of(script.goal.region, binder)
        if length is not None and length <= longest and script.apply(Plan("unroll", (binder,))):
            return True
    return False


def _cuts(region: Region, first: Term, second: Term) -> Iterator[Plan]:
    """Splits that leave two binders with a range in common, or that part one range where the other ends."""
    for wide, narrow in ((first, second), (second, first)):
        (low, high), (start, stop) = wide.args[2:], narrow.args[2:]
        if is_infinite(low) or is_infinite(start):
            continue
        for cut in (sub(start, 1), stop):
            if (
                cut is INFINITY
                or alike(region, cut, sub(low, 1))
                or (high is not INFINITY and alike(region, cut, high))
            ):
                continue
            if region.knows(all_of(le(sub(low, 1), cut), *(() if high is INFINITY else (le(cut, high),)))):
                yield Plan("split_range", (wide, cut))


def _shifts(goal: Goal, first: Term, second: Term) -> Iterator[Plan]:
    """Changes of index that give the first binder the body of the second; then, cuts between their ranges."""
    region, k = goal.region, goal.region.fresh("k", goal.claim, first, second)
    inside, target = region.inside(second, k), instance(second, k)
    if alike(inside, instance(first, k), target):
        yield from _cuts(region, first, second)
        return
    if first.args[1].free - first.args[0].free - names_in(*first.args[2:]) != target.free - k.free - names_in(
        *first.args[2:]
    ):
        return
    (low, high), (start, stop) = first.args[2:], second.args[2:]
    finite = is_finite_range(first) and is_finite_range(second)
    moves = [(ONE, num(step)) for step in (1, -1, 2, -2)] + [(ONE, sub(low, start))]
    moves += [(ONE, sub(high, stop)), (MINUS_ONE, add(low, stop)), (MINUS_ONE, add(high, start))] if finite else []
    for direction, offset in dict.fromkeys(moves):
        moved = instance(first, add(offset, k) if direction is ONE else sub(offset, k))
        if "infinity" not in offset.ops and alike(inside, moved, target):
            yield Plan("reindex", (first, direction, offset))


def align(script: Script, *, any_bodies: bool = False) -> bool:
    """Shift and split, until binders with the same terms have the same range, or ranges that do not meet."""
    before = len(script.steps)
    while len(script.steps) < before + _MOST_ALIGNMENTS:
        if write_out(script, _SHORT):
            continue
        goal = script.goal
        binders = sorted(binders_of(goal, COUNTED)[:8], key=lambda binder: -binder.args[1].size)
        pairs = [pair for pair in combinations(binders, 2) if pair[0].op == pair[1].op]
        moves = (move for pair in pairs for move in _shifts(goal, *pair))
        if any_bodies:
            moves = (move for pair in pairs if not same_range(goal.region, *pair) for move in _cuts(goal.region, *pair))
        if not any(map(script.apply, moves)):
            break
    return len(script.steps) > before


def simplify(script: Script) -> bool:
    return any([expand(script), align(script)])


def _letters(fact: Term) -> list[Term]:
    if fact.op == "forall":
        return [fact.args[0], *_letters(fact.args[1])]
    return _letters(fact.args[1]) if fact.op == "implies" else []


def _free_arguments(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[tuple[tuple[object, ...], Term]]:
    """The arguments of unknown functions and sequences that hold no bound letter, each with its slot."""
    if term.op in ("at", "call"):
        slots = (((term.op, term.data, place), arg) for place, arg in enumerate(term.args))
        yield from (pair for pair in slots if not pair[1].free & bound and pair[1].op != "vector")
    for place, arg in enumerate(term.args):
        if not arg.ops.isdisjoint(("at", "call")):
            yield from _free_arguments(arg, bound | term.args[0].free if place < SCOPE.get(term.op, 0) else bound)


def matches(goal: Goal, fact: Term) -> Iterator[tuple[Term, ...]]:
    """Values at which a universal hypothesis speaks of the terms at hand, and its premises hold."""
    region = goal.region
    letters: list[Term] = []
    for letter in _letters(fact):
        letters.append(region.fresh(letter.data, goal.claim, *letters))
    conclusion = at_values(fact, tuple(letters))[1]
    if conclusion.op not in COMPARISONS:
        return
    targets = list(dict.fromkeys(pair for term in (goal.claim, *stated(goal)) for pair in _free_arguments(term)))
    patterns, options = list(dict.fromkeys(_free_arguments(conclusion))), []
    for letter in letters:
        own = [(slot, arg) for slot, arg in patterns if arg.free & names_in(*letters) == letter.free]
        solved = (solve_for(region, arg, value, letter) for slot, arg in own for at, value in targets if at == slot)
        written = [value for _, value in targets]
        tidied = (each if each in written else normal_or_none(region, each) for each in solved if each)
        options.append(dict.fromkeys(filter(None, tidied)))
    for values in islice(product(*options), 2 * _MOST_INSTANCES):
        premises, found = at_values(fact, values)
        is_new = found not in region.facts and found.args[0] is not found.args[1]
        if is_new and region.knows(all_of(*premises)):
            yield values


def is_matched_by_the_kernel(fact: Term) -> bool:
    """Whether the fact is about plain entries such as a_i, which every rule sees at the indices at hand."""
    letters = _letters(fact)
    conclusion = at_values(fact, tuple(letters))[1]
    plain = all(arg in letters or not arg.free & names_in(*letters) for _, arg in _free_arguments(conclusion))
    return plain and conclusion.ops.isdisjoint(SCOPE)


def instantiate(script: Script) -> bool:
    """Add the instances of universal hypotheses that the kernel would not see by itself."""
    goal, found = script.goal, list[Plan]()
    targets = (arg for term in (goal.claim, *stated(goal)) for _, arg in _free_arguments(term))
    partial = {arg for arg in targets if domain(arg) is not TRUE}
    for fact in (fact for fact in goal.hypotheses if fact.op == "forall" and has_unknowns(fact)):
        if partial or not is_matched_by_the_kernel(fact):
            found += (Plan("special_case", (fact, *values)) for values in matches(goal, fact))
    return apply_each(script, found[:_MOST_INSTANCES])


def apply_each(script: Script, found: Iterable[Plan]) -> bool:
    return sum(map(script.apply, found)) > 0


def name_extreme_terms(script: Script) -> None:
    """The term that attains each maximum or minimum, which may hold further binders."""
    named: list[Term] = []
    for _ in range(2):
        new = [binder for binder in binders_of(script.goal, ("maximum", "minimum")) if binder not in named][:5]
        for binder in new:
            script.apply(Plan("extreme_term", (binder,)))
        named += new
        if not any(binder.args[1].ops & COUNTED for binder in new):
            return
        instantiate(script)


def bound_single_terms(script: Script) -> None:
    """Where entries stand outside every binder, a sum of non-negative terms is at least those."""
    goal = script.goal
    loose = names_in(*outermost((goal.claim, *stated(goal)), ("at", "call")))
    for binder in binders_of(goal, ("sum",)):
        if any(name[-1] in "_)" for name in binder.free & loose) and goal.region.sign(binder) <= NONNEGATIVE:
            script.apply(Plan("nonnegative_terms", (binder,), (None, Plan("known"))))


def generalise(script: Script) -> bool:
    """Letters for the binders and entries, and only the hypotheses that bear on the claim."""
    goal, letters, pairs = script.goal, dict[Term, Term](), list[Term]()
    taken = set(goal.region.names | goal.claim.free)
    # A function of a binder stays a function, so that equal arguments still give equal values.
    holders = (use for use in outermost([goal.claim], UNKNOWN_VALUES) if use.op == "call" and use.ops & LINEAR)
    kinds = UNKNOWN_VALUES - {"call"} if any("vector" not in use.ops for use in holders) else UNKNOWN_VALUES
    for term in outermost((goal.claim, *ground_facts(goal)), kinds):
        normal = normal_or_none(goal.region, term)
        if normal is None:
            continue
        if normal not in letters:
            letters[normal] = _letter_for(term, taken)
            taken |= letters[normal].free
        pairs += (term, letters[normal])
    if not pairs or not script.apply(Plan("generalise", tuple(pairs))):
        return False
    facts = list(script.goal.hypotheses)
    kept = connected(facts, script.goal.claim)
    if script.goal.claim.free and len(kept) < len(facts):
        script.apply(Plan("keep", tuple(kept)))
    return True


def _letter_for(term: Term, taken: set[str]) -> Term:
    stems = [term.data.removesuffix("_")] if term.op in ("at", "call") else []
    stems += "uvwzrspq" if stems else "STUVWABCDFGHJLMNQR"
    return next((sym(stem) for stem in stems if stem not in taken), None) or fresh(taken, stems[0])


def to_numbers(script: Script) -> Plan | None:
    """The script, finished so that what is left is a claim about letters alone."""
    instantiate(script)
    simplify(script)
    name_extreme_terms(script)
    bound_single_terms(script)
    ordered = declarations(script.goal, "increasing", "decreasing", "lipschitz")
    if apply_each(script, (Plan("two_points", (declaration,)) for declaration in ordered)):
        instantiate(script)
    return script.plan() if generalise(script) else None


def branch(script: Script) -> Script:
    copy = Script(script.goal, script.search, script.allowance)
    copy.steps = script.steps[:]
    return copy


def have(script: Script, fact: Term, proof: Plan | None = None) -> bool:
    return script.apply(Plan("have", (fact,), (proof,)))


def then(goal: Goal, step: Plan, *children: Plan | None) -> Plan:
    """The step with plans for its subgoals, each meant for the last part of a conjunction."""
    remaining = subgoals(goal, step.rule, step.args)
    return Plan(step.rule, step.args, tuple(map(defined_then, remaining, children)))


def settle(script: Script) -> bool:
    """Prove the conditions that stand before the claim."""
    return script.goal.claim.op != "and" or script.apply(Plan("split"))


def weaken(script: Script, gap: Term, part: Term, bound: Term, source: Plan | None) -> Term | None:
    """Put a bound for a part in which the gap is linear, and return the new gap. The source proves the bound."""
    region, relation = script.goal.region, script.goal.claim.op
    weight = region.algebra.normal(sub(substitute(gap, {part: ONE}), substitute(gap, {part: ZERO})))
    sign = 1 if region.sign(weight) <= NONNEGATIVE else -1
    factors, weaker = (mul(sign, weight), mul(sign, sub(part, bound))), substitute(gap, {part: bound})
    step = Plan(
        "transitive", (le(0, mul(*factors)), apply(relation, 0, weaker)), (Plan("factors", factors, (None, source)),)
    )
    return weaker if script.apply(step) and settle(script) else None


def restated(goal: Goal, claim: Term) -> Plan:
    """Go on with another way to write the same comparison."""
    return then(goal, Plan("transitive", (eq(0, 0), claim)), Plan("algebra"), None)


def counting_fact(name: str, *values: Term) -> tuple[Plan, Term]:
    """The step that adds a row of the table, and the fact that it adds."""
    row = COUNTING_FACTS[name]
    return Plan("counting_fact", (sym(name), *values)), substitute(
        row.fact, dict(zip(row.letters, values, strict=True))
    )
