"""The search for a counterexample: small models first, cheap methods first, within a fixed amount of work."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import islice

from derive.numeric import truth
from derive.numeric.points import working_precision
from derive.numeric.scope import Meter
from derive.numeric.values import Tie
from derive.refute.cases import proper_ranges
from derive.refute.counterexample import Counterexample, certifying_meter, meets_obligation, refutes
from derive.refute.hunting import Hunt
from derive.refute.shrinking import shrink
from derive.sampling.models import OBJECTS, Model, layouts, model_of
from derive.sampling.region import Region
from derive.sampling.samples import PRECISION, Sample
from derive.terms.term import Term

_QUICK_WORK = 14_000
_THOROUGH_WORK = 900_000
_SHRINKING_WORK = 150_000
_DOUBTING_WORK = 30_000
_BUILDING_COST = 10
"""The work of building a model, for each node of it."""


class Effort(StrEnum):
    QUICK = "quick"
    """A few milliseconds: readable points, boundaries and scales."""
    THOROUGH = "thorough"
    """Under a second: more models, and minimisation."""


def find_counterexample(
    hypotheses: Sequence[Term], claim: Term, effort: Effort = Effort.THOROUGH
) -> Counterexample | None:
    """The result is always certified. None does not mean that the claim is true."""
    if "lesssim" in claim.ops:
        return None
    quick = effort == Effort.QUICK
    checking = Meter((2 if quick else 12) * _DOUBTING_WORK)
    with working_precision(PRECISION):
        for model, sample in (_quickly if quick else _thoroughly)(tuple(hypotheses), claim):
            if _is_refuted(model, sample, checking):
                return Counterexample.at(model, _simplest(model, sample).point())
    return None


def models_of(hypotheses: tuple[Term, ...], claim: Term, count: int, meter: Meter) -> Iterator[Model]:
    """Distinct models, the smallest first, until the work runs out."""
    seen: set[tuple[tuple[Term, ...], Term]] = set()
    narrowed = (*hypotheses, *proper_ranges(hypotheses, claim))
    for layout in islice(layouts(narrowed, (claim,)), 3 * count):
        if meter.left <= 0 or len(seen) >= count:
            return
        model = model_of(narrowed, (claim,), layout)
        # A layout that fails was usually too large, which took about as long to learn as a large model takes.
        unbuilt = claim.size * max((size for _, size in layout.sizes), default=1) ** 2
        meter.left -= _BUILDING_COST * (
            unbuilt if model is None else claim.size if model.claim is claim else _size(model)
        )
        if model and (model.hypotheses, model.claim) not in seen:
            seen.add((model.hypotheses, model.claim))
            yield model


def _size(model: Model) -> int:
    return model.claim.size + sum(fact.size for fact in model.hypotheses)


def _quickly(hypotheses: tuple[Term, ...], claim: Term) -> Iterator[tuple[Model, Sample]]:
    meter = Meter(_QUICK_WORK * (2 if claim.ops & OBJECTS else 1), _QUICK_WORK // 2)
    for model in models_of(hypotheses, claim, 3, meter):
        attempts = 42 if model.claim is claim else 16
        yield from ((model, sample) for sample in Hunt(model, meter).by_sampling(attempts, doubts=2))


def _thoroughly(hypotheses: tuple[Term, ...], claim: Term) -> Iterator[tuple[Model, Sample]]:
    meter = Meter(_THOROUGH_WORK * (2 if claim.ops & OBJECTS else 1), _THOROUGH_WORK // 10)
    hunts = []
    with meter.share(0.6):
        for model in models_of(hypotheses, claim, 24, meter):
            hunts.append(hunt := Hunt(model, meter))
            alone = model.claim is claim
            with meter.share(1 / 2 if alone else 1 / 8):
                yield from ((model, sample) for sample in hunt.by_sampling(*((250, 9) if alone else (70, 3))))
            with meter.share(1 / 2 if alone else 1 / 30):
                yield from ((model, sample) for sample in hunt.by_solving(40 if alone else 10))
    for at, hunt in enumerate(hunts[:8]):
        with meter.share(1 / 4):
            yield from ((hunt.model, sample) for sample in hunt.by_counting())
        with meter.share(1 / min(len(hunts) - at, 3)):
            yield from ((hunt.model, sample) for sample in hunt.by_descent(8 if len(hunts) == 1 else 4))
    for hunt in hunts[:2]:
        meter.left = _DOUBTING_WORK
        yield from ((hunt.model, sample) for sample in hunt.by_solver())


def _is_refuted(model: Model, sample: Sample, checking: Meter) -> bool:
    """A sample that is plainly false gets all the work of a certificate. Doubtful ones share what is left."""
    if checking.left <= 0:
        return False
    meter = certifying_meter() if _plainly_fails(model, sample, Meter(checking.left)) else Meter(checking.left // 3)
    before = meter.left
    verdict = refutes(model, sample.point(), meter)
    checking.left -= before - meter.left + 10 * _size(model)
    return verdict


def _plainly_fails(model: Model, sample: Sample, meter: Meter) -> bool:
    try:
        return sample.truth(model.claim, meter) is False
    except Tie:
        return False


def _simplest(model: Model, sample: Sample) -> Sample:
    meter = Meter(_SHRINKING_WORK, _SHRINKING_WORK // 3)
    delicate = not _plainly_fails(model, sample, replace(meter))

    def fails(trial: Sample) -> bool:
        if delicate:
            meter.left -= 20 * model.claim.size
        false = (
            truth(model.claim, trial.point(), meter=meter) is False if delicate else _plainly_fails(model, trial, meter)
        )
        return false and all(meets_obligation(fact, trial.point(), meter) for fact in model.obligations)

    simpler = shrink(sample, Region(model.hypotheses, model.terms, meter), fails)
    return simpler if simpler is sample or refutes(model, simpler.point(), certifying_meter()) else sample
