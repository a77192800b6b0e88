"""The pieces that a lecture is shown as, in order. Each output format renders these."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from derive.notes.definitions import Definition
from derive.notes.hypotheses import Hypothesis
from derive.notes.origin import Origin, caller
from derive.notes.steps import Step


@dataclass(frozen=True)
class Prose:
    text: str
    origin: Origin = field(default_factory=caller)


@dataclass(frozen=True)
class Heading:
    title: str


@dataclass(frozen=True)
class Supposition:
    """A sentence that opens with `lead` and lists the hypotheses."""

    lead: str
    hypotheses: tuple[Hypothesis, ...]


@dataclass(frozen=True)
class Defining:
    definition: Definition


@dataclass(frozen=True)
class Display:
    """Steps set as one aligned display, with the hypotheses that hold for it alone."""

    steps: list[Step]
    local: tuple[Hypothesis, ...] = ()


@dataclass(frozen=True)
class Result:
    """A theorem or a lemma."""

    step: Step


@dataclass(frozen=True)
class Assumption:
    step: Step


@dataclass(frozen=True)
class Remark:
    """What is wrong with a source, or missing from it."""

    kind: Literal["erratum", "gap", "heuristic"]
    label: str
    words: str
    printed: Step | None
    corrections: tuple[Step, ...]
    origin: Origin = field(default_factory=caller)


@dataclass(frozen=True)
class ProofOf:
    step: Step


@dataclass(frozen=True)
class SpotChecks:
    step: Step


@dataclass(frozen=True)
class Plot:
    curves: Mapping[str, Sequence[tuple[float, float]]]
    letter: str
    caption: str
    log: bool
    origin: Origin = field(default_factory=caller)


Block = Prose | Heading | Supposition | Defining | Display | Result | Assumption | Remark | ProofOf | SpotChecks | Plot
