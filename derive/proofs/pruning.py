"""Which steps a reader wants to see, and in what form."""

from __future__ import annotations

from derive.kernel.domain import domain
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.normal_form import to_term
from derive.notation import width
from derive.proofs.reasons import BOOKKEEPING
from derive.proofs.tree import Step
from derive.terms import Term
from derive.terms.build import MINUS_ONE, TRUE, ZERO, all_of, conjuncts, neg
from derive.terms.operators import COMPARISONS, REVERSED

_PLAIN = frozenset(
    {"known", "algebra", "arithmetic", "normalise", "simplify", "scale", "transitive", "factors", "generalise"}
    | {"split", "intro", "instantiate", "keep", "rewrite", "eliminate"}
)


def is_plain(step: Step) -> bool:
    """Whether a reader would accept the step without a word."""
    return is_bookkeeping(step) or (step.rule in _PLAIN and all(map(is_plain, step.children)))


def is_bookkeeping(step: Step) -> bool:
    return all(map(_is_technical, conjuncts(step.claim))) or step.rule in BOOKKEEPING


def _is_technical(formula: Term) -> bool:
    if formula.op in ("forall", "implies", "almost"):
        return _is_technical(formula.args[1])
    return formula.op in ("defined", "integer", "true")


def essence(step: Step) -> Step:
    """The step without the proof that its claim is defined, and without tidying."""
    if step.rule in ("keep", "instantiate") and all(map(is_plain, step.children[:-1])):
        return essence(step.children[-1])
    if step.rule == "have" and _goes_without_saying(step.children[0]):
        return essence(step.children[-1])
    if step.rule == "factors" and len(parts := [part for part in step.children if part.claim.free]) == 1:
        return essence(parts[0])
    if step.rule == "rewrite" and is_tautology(essence(step.children[-1]).claim):
        return essence(step.children[0])
    if step.rule != "split":
        return step
    *earlier, last = step.children
    conditions = {condition for part in step.children for condition in conjuncts(domain(part.claim))}
    parts = [part for part in earlier if not (is_bookkeeping(part) or (part.claim in conditions and is_plain(part)))]
    if not parts:
        return essence(last)
    return Step("split", (), step.hypotheses, all_of(*(part.claim for part in (*parts, last))), (*parts, last))


def _goes_without_saying(step: Step) -> bool:
    step = essence(step)
    if step.claim.op in ("forall", "almost") and all(each.rule in _PLAIN | {"support"} for each in step.walk()):
        return True
    return is_bookkeeping(step) or step.rule == "algebra" or (step.claim in step.hypotheses and not step.children)


def new_facts(parent: Step, child: Step) -> list[Term]:
    """What the child may assume beyond its parent, leaving out that terms are defined."""
    old = (*parent.hypotheses, parent.claim)
    silent = {TRUE, *parent.hypotheses}
    silent.update(part for formula in old for part in conjuncts(domain(formula, necessary=True)))
    facts = (fact for fact in child.hypotheses if fact not in silent)
    return [fact for fact in facts if not _is_technical(fact) and not is_tautology(fact)]


def is_tautology(formula: Term) -> bool:
    return formula.op in ("eq", "le") and formula.args[0] is formula.args[1]


def natural(formula: Term) -> Term:
    """x > 0 rather than 0 < x."""
    if formula.op in ("and", "or", "implies", "iff"):
        return formula.with_args(tuple(map(natural, formula.args)))
    if formula.op in ("le", "lt") and formula.args[0] is ZERO and formula.args[1].args[:1] == (MINUS_ONE,):
        return formula.with_args((neg(formula.args[1]), ZERO)) if formula.args[1].op == "mul" else formula
    if formula.op in COMPARISONS and formula.args[0].op == "num" and formula.args[1].op != "num":
        return Term(REVERSED.get(formula.op, formula.op), formula.args[::-1])
    return formula


def simplest(step: Step, term: Term) -> Term:
    """The shortest of a few forms that equal the term under the step's hypotheses."""
    algebra = Goal(step.hypotheses, step.claim).region.algebra
    try:
        forms = [algebra.factor(term).term, algebra.normal(term), to_term(algebra.expand(term)), term]
    except RuleError:
        return term
    return min(forms, key=lambda form: width(form) + form.size / 2)
