"""Counting outcomes rather than listing them, when a term treats identical sources alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from math import factorial, prod

from derive.sampling.spaces import Space, calls_at, variable_of
from derive.terms.inspection import sorted_under
from derive.terms.substitution import substitute
from derive.terms.term import Term

_COMMUTATIVE = frozenset({"add", "mul", "min", "max"})


def _sorted(term: Term) -> Term:
    return sorted_under(term, _COMMUTATIVE)


def is_exchangeable(term: Term, outcome: Term, sources: Sequence[Term], space: Space) -> bool:
    """Whether the finite sources are alike, and permuting them leaves the term as it is."""
    calls: dict[Term, dict[object, Term]] = {source: {} for source in sources}
    for call in calls_at(term, outcome):
        variable = space.variables[variable_of(call)]
        own = calls.get(variable.sources[0]) if len(variable.sources) == 1 else None
        # Variables with one named distribution have the same values, though not the same table.
        role = space.law(variable_of(call)) or variable.table
        if own is None or role in own:
            return False
        own[role] = call
    if len({(space.sources[source], frozenset(calls[source])) for source in sources}) > 1:
        return False
    # One swap and one rotation generate every permutation.
    for images in ((sources[1], sources[0], *sources[2:]), (*sources[1:], sources[0])):
        pairs = zip(sources, images, strict=True)
        moved = {call: calls[image][role] for source, image in pairs for role, call in calls[source].items()}
        if _sorted(substitute(term, moved, tidy=False)) is not _sorted(term):
            return False
    return True


def counted_cells(sources: Sequence[Term], outcomes: int) -> Iterator[tuple[int, dict[Term, int]]]:
    """One joint outcome of each kind, with the number of its permutations."""
    for cell in combinations_with_replacement(range(outcomes), len(sources)):
        ways = factorial(len(cell)) // prod(map(factorial, Counter(cell).values()))
        yield ways, dict(zip(sources, cell, strict=True))
