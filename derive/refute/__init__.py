"""Counterexamples, numerical evidence, and likely repairs."""

from derive.refute.counterexample import Counterexample, certify
from derive.refute.exhibits import Table
from derive.refute.finding import Effort, find_counterexample
from derive.refute.repairs import Repair, repairs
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
    "spot_check",
    "suspicion",
]
