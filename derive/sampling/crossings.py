"""Roots of an equation that has no closed-form solution, found where its two sides cross."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from flint import fmpq

from derive.numeric.panels import simplest_between
from derive.numeric.roots import root_between
from derive.numeric.scope import Meter
from derive.numeric.values import NoValue, fraction, sign
from derive.sampling.samples import Sample
from derive.terms import build
from derive.terms.substitution import substitute
from derive.terms.term import Term

_LANDMARKS = [side * fmpq(*size) for side in (1, -1) for size in ((1, 1000), (1, 2), (1, 1), (2, 1), (5, 1), (1000, 1))]
_HALVINGS = 36


def roots(
    equation: Term, unknown: Term, sample: Sample, edges: list[fmpq], random: Random, meter: Meter
) -> Iterator[Term]:
    """Terms without letters. The other unknowns keep their values in the sample."""
    difference, probe = build.sub(*equation.args), Sample(dict(sample.values))

    def side(place: fmpq) -> int | None:
        probe.values[unknown] = place
        value = probe.value(difference, meter)
        try:
            return None if value is None else sign(value)
        except NoValue:
            return 0

    places = {fmpq(0), *_LANDMARKS, *edges, *(fmpq(random.randrange(-400, 400), 40) for _ in range(4))}
    places.update(low + (high - low) * fmpq(step, 8) for low, high in pairwise(edges) for step in range(1, 8))
    signs = [(place, side(place)) for place in sorted(places)]
    brackets = [(low, high, first) for (low, first), (high, second) in pairwise(signs) if first and second == -first]
    found = [build.num(fraction(place)) for place, value in signs if value == 0]
    yield from random.sample(found, len(found))
    for low, high, first in random.sample(brackets, len(brackets))[:4]:
        for _ in range(_HALVINGS):
            middle = simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5)
            found_side = side(middle)
            if not found_side:
                break
            low, high = (middle, high) if found_side == first else (low, middle)
        if found_side == 0:
            yield build.num(fraction(middle))
        elif found_side is not None:
            others = {key: build.term_of(value) for key, value in sample.point().items() if key is not unknown}
            letter = build.sym("x")
            yield root_between(letter, substitute(difference, others | {unknown: letter}), low, high)
