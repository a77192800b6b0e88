"""Counterexamples, numerical evidence, and likely repairs."""

from derive.refute.counterexample import Counterexample, certify
from derive.refute.exhibits import Table
from derive.refute.finding import Effort, find_counterexample
from derive.refute.repairs import Repair, repairs, sift
from derive.refute.spot_checks import Row, SpotCheck, Suspicion, spot_check, suspicion

__all__ = [
    "Counterexample",
    "Effort",
    "Repair",
    "Row",
    "SpotCheck",
    "Suspicion",
    "Table",
    "certify",
    "find_counterexample",
    "repairs",
    "sift",
    "spot_check",
    "suspicion",
]
