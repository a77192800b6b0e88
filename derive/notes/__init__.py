"""Derivations and lectures, written in Python and checked step by step."""

from derive.notes.checking import Findings, check
from derive.notes.definitions import Definition
from derive.notes.derivation import Derivation
from derive.notes.lecture import Lecture
from derive.notes.origin import LectureError
from derive.notes.steps import Step

__all__ = ["Definition", "Derivation", "Findings", "Lecture", "LectureError", "Step", "check"]
