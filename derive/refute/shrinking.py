"""From any counterexample to one that a reader can check by hand."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from flint import fmpq

from derive.numeric.panels import simplest_between
from derive.sampling import palette
from derive.sampling.region import Region
from derive.sampling.samples import Sample
from derive.terms.term import Term

_PREFERRED = [
    fmpq(*pair) for pair in ((1, 1), (0, 1), (2, 1), (-1, 1), (1, 2), (3, 1), (-2, 1), (4, 1), (1, 4), (5, 1))
]
_ROUNDS = 3
_DIGITS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 17, 20, 25, 32, 45)


@lru_cache(maxsize=1 << 12)
def complexity(value: fmpq) -> float:
    """Roughly the effort of reading it."""
    if value in _PREFERRED:
        return _PREFERRED.index(value) / 10
    size = value.height_bits() * (1 if value.q == 1 else 1.6)
    decimal = next((digits for digits in _DIGITS if palette.rounded(value, digits) == value), None)
    return 1 + (value < 0) / 2 + min(size, 3.3 * decimal + 4 + size / 200 if decimal else size)


def _simpler(value: fmpq) -> Iterator[fmpq]:
    options = {*_PREFERRED, *palette.READABLE, -value, fmpq(value.floor()), fmpq(value.ceil())}
    options.update(fmpq(small) for small in range(6, 13))
    for digits in _DIGITS:
        near = palette.rounded(value, digits)
        if near is None:
            break
        step = palette.rounded(abs(value), 1) or fmpq(0)
        unit = fmpq(10) ** (len(str(step.p)) - len(str(step.q)) + 1 - digits)
        options.update((near, near + unit, near - unit, simplest_between(value - unit, value + unit)))
        if near == value:
            break
    order = (value.p.bit_length() - value.q.bit_length()) * 3 // 10
    orders = {order * share // 8 for share in range(1, 9)} | {order + 1, order - 1, 2 * order}
    options.update(fmpq(10) ** power * (1 if value > 0 else -1) for power in orders if abs(power) < 1000)
    limit = complexity(value)
    ranked = sorted((complexity(option), abs(option), option) for option in options)
    return (option for cost, size, option in ranked if (cost, size) < (limit, abs(value)))


def shrink(sample: Sample, region: Region, fails: Callable[[Sample], bool]) -> Sample:
    """The simplest nearby sample at which the claim still fails, as far as the region's meter allows."""

    def first(trials: Iterator[dict[Term, fmpq]]) -> Sample | None:
        for changes in trials:
            if region.meter.left <= 0:
                break
            moved = region.moved(sample, changes)
            if moved and fails(moved):
                return moved
        return None

    free = [key for key, value in sample.values.items() if type(value) is fmpq and key not in sample.recipes]
    for _ in range(_ROUNDS):
        before = sample
        sample = first(_joint_changes(sample, free)) or sample
        # A square root was solved for with either sign.
        for unknown in (key for key in sample.recipes if type(sample.values[key]) is fmpq and sample.values[key] < 0):
            sample = first(iter([{unknown: -sample.values[unknown]}])) or sample
        for unknown in sorted(free, key=lambda key: -complexity(sample.values[key])):
            sample = first({unknown: option} for option in _simpler(sample.values[unknown])) or sample
        if sample is before:
            break
    return sample


def _joint_changes(sample: Sample, free: list[Term]) -> Iterator[dict[Term, fmpq]]:
    """All values rounded at once, or all scaled so that one of them is 1."""
    now = {unknown: sample.values[unknown] for unknown in free}
    cost = sum(map(complexity, now.values()))
    scaled = [{key: value / abs(unit) for key, value in now.items()} for unit in now.values() if unit and len(now) > 1]
    for digits in _DIGITS[:8]:
        for values in (now, *scaled[:3]):
            trial = {unknown: palette.rounded(value, digits) or fmpq(0) for unknown, value in values.items()}
            if sum(map(complexity, trial.values())) < cost - 1:
                yield trial
