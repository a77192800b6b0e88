"""Applying a result that the caller grants."""

from derive.kernel.domain import domain, is_judgement
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import all_of, conjuncts
from derive.terms.substitution import fresh, instance, names_in, substitute, substitute_function


def instantiated(formula: Term, values: dict[Term, Term]) -> Term:
    """Replace letters, and sequences and functions such as f(x), all at once."""
    taken = {name.removesuffix("()").removesuffix("_") for name in names_in(formula, *values, *values.values())}
    stand_ins: dict[Term, Term] = {}
    for pattern in values:
        name = fresh(taken, "unknown").data
        taken.add(name)
        stand_ins[pattern] = Term(pattern.op, pattern.args, name)
    for pattern, stand_in in stand_ins.items():
        formula = _replaced(formula, pattern, stand_in)
    for pattern, stand_in in stand_ins.items():
        formula = _replaced(formula, stand_in, values[pattern])
    return formula


def _replaced(formula: Term, pattern: Term, value: Term) -> Term:
    if pattern.op == "sym":
        return substitute(formula, {pattern: value})
    return substitute_function(formula, pattern.op, pattern.data, pattern.args, value)


def _only_renamed(formula: Term) -> set[str]:
    """Sets, functions with a shape, and functions of whole vectors: names that no formula can stand for."""
    names = set()
    for part in formula.walk():
        if part.op in ("shape", "lipschitz", "member"):
            names.add(part.args[part.op == "member"].data)
        elif part.op == "call" and any(arg.op == "vector" for arg in part.args):
            names.add(part.data)
    return names


def _conclusion(hypothesis: Term) -> Term:
    is_guarded = hypothesis.op == "forall" or (hypothesis.op == "implies" and not _judges(hypothesis.args[0]))
    return _conclusion(hypothesis.args[1]) if is_guarded else hypothesis


def _judges(formula: Term) -> bool:
    return any(map(is_judgement, formula.walk()))


@rule
def lemma(goal: Goal, name: Term, *pairs: Term) -> tuple[Goal, ...]:
    """A granted result, with values for its unknowns. Its hypotheses become subgoals, and it becomes a fact.

    The arguments alternate between an unknown, such as x or f(x), and its value.
    """
    found = next((each for each in goal.lemmas if each.name == name.data), None)
    require(found is not None and len(pairs) % 2 == 0, "a granted result, and a value for each unknown named")
    formulas = (*found.hypotheses, found.claim) if found else ()
    require(not any("lesssim" in term.ops for term in (*formulas, *pairs)), "a result about each point")
    values, fixed = dict(zip(pairs[::2], pairs[1::2], strict=True)), set().union(*map(_only_renamed, formulas))
    everywhere, partial = [], False
    for pattern, value in values.items():
        is_pattern = all(arg.op == "sym" for arg in pattern.args) and len(set(pattern.args)) == len(pattern.args)
        require(pattern.op in ("sym", "at", "call") and is_pattern, "an unknown applied to distinct letters")
        require(pattern.data not in fixed or (value.op, value.args) == (pattern.op, pattern.args), "another name")
        for condition in conjuncts(domain(value)):
            if condition.free & names_in(*pattern.args):
                partial = True
            else:
                everywhere.append(condition)
    *hypotheses, claim = (instantiated(formula, values) for formula in formulas)
    # A partial function stands for any total one that extends it. The two agree on a formula that is defined.
    if partial:
        plain = all(is_judgement(_conclusion(each)) or not _judges(each) for each in formulas[:-1])
        require(plain and not _judges(formulas[-1]), "total functions in a result about definedness")
    defined = goal.needs_defined(claim).claim if partial else all_of()
    return goal.becomes(all_of(*everywhere)), *map(goal.needs, hypotheses), goal.becomes(defined), goal.assuming(claim)


@rule
def special_case(goal: Goal, fact: Term, *values: Term) -> tuple[Goal, ...]:
    """A universal hypothesis at these values, without its premises."""
    require(fact in goal.region.facts, "a hypothesis")
    premises, conclusion = at_values(fact, values)
    return goal.needs_defined(*values), goal.needs(all_of(*premises)), goal.assuming(conclusion)


def at_values(fact: Term, values: tuple[Term, ...]) -> tuple[tuple[Term, ...], Term]:
    if fact.op == "forall" and values:
        return at_values(instance(fact, values[0]), values[1:])
    if fact.op != "implies":
        return (), fact
    premises, conclusion = at_values(fact.args[1], values)
    return (fact.args[0], *premises), conclusion
