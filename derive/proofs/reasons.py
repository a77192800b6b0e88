"""What each kernel rule is called in an argument."""

from derive.library import results
from derive.proofs.prose import Phrase, phrase
from derive.proofs.tree import Step

BOOKKEEPING = frozenset(
    {"finite", "finite_mean", "integrable", "disjoint_groups", "declared_alike", "all_alike", "joint_distribution"}
    | {"no_atom", "rescaled"}
)
"""Rules whose use a lecturer would not mention."""

REASONS = {
    "known": "by the hypotheses",
    "algebra": "by algebra",
    "arithmetic": "by elementary algebra",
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
    # Probability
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
    if step.rule == "known" and step.claim not in step.hypotheses:
        return phrase("by inspection")
    return phrase(REASONS.get(step.rule, f"by the rule of {step.rule.replace('_', ' ')}"))
