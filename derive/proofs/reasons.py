"""What each kernel rule is called in an argument."""

from fractions import Fraction

from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.region import Region, atoms
from derive.library import results
from derive.proofs.prose import Phrase, listed, phrase
from derive.proofs.tree import Step
from derive.terms import Term
from derive.terms.build import sub
from derive.terms.operators import SCOPE

_BOUNDED_FUNCTIONS = ("exp", "log", "sin", "cos", "atan", "floor", "ceiling")

BOOKKEEPING = frozenset(
    {"finite", "finite_mean", "integrable", "disjoint_groups", "declared_alike", "all_alike", "joint_distribution"}
    | {"no_atom", "rescaled", "dominated", "locally_integrable"}
)
"""Rules whose use a lecturer would not mention."""

REASONS = {
    "known": "by inspection",
    "algebra": "by algebra",
    "arithmetic": "by algebra",
    "boxes": "by interval arithmetic",
    "obtain": "by the hypotheses",
    "sine_of_gap": "since a small angle has the sign of its sine",
    # Limits and integrals
    "expand_limit": "by expanding to leading order",
    "no_limit": "by comparing the limits from each side",
    "squeeze": "by the squeeze theorem",
    "limit_of_parts": "by continuity",
    "antiderivative": "by the fundamental theorem of calculus",
    "change_variable": "by a change of variable",
    "split_integral": "by splitting the range of integration",
    "full_range": "by the definition of an improper sum or integral",
    "riemann_sum": "as a limit of Riemann sums",
    "combine_integrals": "by linearity of the integral",
    "combine_series": "by linearity of the sum",
    "known_integral": "by a standard integral",
    "known_series": "by a standard series",
    "partial_results": "by telescoping",
    "pair_terms": "by adding the terms in pairs",
    "mirror_series": "by reversing the order of summation",
    "summable": "by the comparison test",
    "attained_at": "since the bound is attained",
    "approached_along": "since the bound is approached",
    "least_bound": "by bounding each value",
    "bound_at": "by taking one point of the set",
    "bounded_set": "since the values are bounded",
    "reverse_integral": "by reversing the limits of integration",
    # Sums, products and means
    "termwise": "term by term",
    "linearity": "by linearity",
    "jensen": "by Jensen's inequality",
    "cauchy_schwarz": "by the Cauchy-Schwarz inequality",
    "holder": "by Hölder's inequality",
    "minkowski": "by Minkowski's inequality",
    "unroll": "by writing out the terms",
    "split_range": "by splitting the range",
    "reindex": "by a change of index",
    "exchange": "by changing the order of summation",
    "lone_term": "since every other term vanishes",
    "adjacent_integrals": "by joining the ranges of integration",
    "telescope": "by telescoping",
    "integral_comparison": "by comparison with an integral",
    "nonnegative_terms": "since the terms are non-negative",
    "extreme_term": "by comparing each term with the extreme one",
    "factorwise": "factor by factor",
    "product_as_sum": "by taking logarithms",
    "counting_fact": "by a standard fact on factorials and binomial coefficients",
    "special_case": "by the hypothesis",
    "two_points": "by the hypothesis on the function",
    "supporting_line": "by convexity",
    "name_constants": "by a choice of the constant",
    "unbounded_ratio": "since the ratio of the sides is unbounded",
    # Probability
    "vanishing_mean": "since a non-negative variable with mean zero vanishes",
    "all_occur": "since a product of indicators is an indicator",
    "transfer": "by equality in distribution",
    "markov": "by Markov's inequality",
    "chebyshev": "by Chebyshev's inequality",
    "chernoff": "by the exponential Markov inequality",
    "union_bound": "by the union bound",
    "inclusion": "by inclusion of events",
    "partition": "by additivity of probability",
    "tail_integral": "by the tail formula for a mean",
    "tail_sum": "by the tail formula for a mean",
    "exchange_mean": "by Fubini's theorem",
    "independent_product": "by independence",
    "centred_factor": "by independence",
    "uncorrelated": "by independence",
    "frozen": "by independence",
    "same_distribution": "by equality in distribution",
    "exchangeable": "by symmetry",
    "random_sign": "by symmetry",
    "tower": "by the tower property",
    "nested_tower": "by the tower property",
    "conditional_linearity": "by linearity of conditional expectation",
    "support": "by the range of the distribution",
}

NAMED_MOVES = frozenset({*REASONS, "lemma", "tabulated", "distribution"}) - {"known", "algebra", "arithmetic", "obtain"}
"""Rules that go beyond algebra and logic."""


def reason_for(step: Step) -> Phrase:
    if step.rule == "lemma":
        name = step.args[0].data
        return phrase("by {}", results()[name].title if name in results() else name.rstrip())
    if step.rule in ("tabulated", "distribution") and isinstance(law := step.args[0].data, str):
        proper = law in ("bernoulli", "poisson", "rademacher")
        return phrase("for the {} distribution", law.title() if proper else law)
    if step.claim in step.hypotheses and not step.children:
        return phrase("by hypothesis")
    if step.rule in ("known", "arithmetic") and step.claim.op in ("lt", "le"):
        return _inequality(step)
    if step.rule == "counting_fact" and "stirling" in str(step.args[0].data):
        return phrase("by Stirling's formula")
    if step.rule == "termwise" and not step.claim.ops & {"sum", "product"}:
        return phrase("by comparing the integrands" if "integral" in step.claim.ops else "by taking means")
    return phrase(REASONS.get(step.rule, f"by the rule of {step.rule.replace('_', ' ')}"))


def _inequality(step: Step) -> Phrase:
    """The solver gives no reasons, so look for one that a reader can check."""
    left, right = step.claim.args
    region, gap = Goal(step.hypotheses, step.claim).region, sub(right, left)
    try:
        product = region.algebra.factor(gap)
    except RuleError:
        return phrase(REASONS[step.rule])
    hard = [base for base, exponent in product.powers.items() if exponent.numerator % 2 and _degree(region, base) > 1]
    sums = [base for base in product.powers if base.op == "add"]
    factors = sums and sum(abs(Fraction(exponent)) for exponent in product.powers.values()) > 1
    if factors and not hard and product.term is not gap and not gap.ops & {*_BOUNDED_FUNCTIONS, *SCOPE}:
        return phrase("since the difference is {}", product.term)
    mentioned = frozenset().union(*(fact.ops for fact in step.hypotheses))
    mixed = {atom.op for base in sums for atom in atoms(base) if atom.free}
    if functions := [op for op in _BOUNDED_FUNCTIONS if op in mixed - mentioned]:
        return phrase("by algebra and the standard bounds on {}", listed(functions))
    if any(_degree(region, base) > 3 for base in hard) and not gap.ops & SCOPE.keys():
        return phrase("by the decision procedure for polynomial inequalities")
    return phrase(REASONS[step.rule])


def _degree(region: Region, base: Term) -> Fraction | int:
    degrees = (sum(abs(Fraction(exponent)) for _, exponent in monomial) for monomial in region.algebra.expand(base))
    return max(degrees, default=0)
