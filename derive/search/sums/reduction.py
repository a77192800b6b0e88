"""Steps that bring a goal about binders down to one about numbers. Each extends a script, or leaves it as it was."""

from derive.kernel.binders import LINEAR
from derive.kernel.plan import Plan
from derive.kernel.rules.binders import UNKNOWN_VALUES, ground_facts
from derive.kernel.signs import NONNEGATIVE
from derive.search.script import Script
from derive.search.sums.alignment import simplify
from derive.search.sums.functions import declarations
from derive.search.sums.universals import instantiate
from derive.search.sums.views import COUNTED, binders_of, normal_or_none, outermost, stated
from derive.terms import Term
from derive.terms.build import sym
from derive.terms.inspection import connected
from derive.terms.substitution import fresh, names_in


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
    if script.apply_each(Plan("two_points", (declaration,)) for declaration in ordered):
        instantiate(script)
    return script.plan() if generalise(script) else None
