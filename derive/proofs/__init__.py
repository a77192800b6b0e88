"""Proofs for people: the steps of a theorem, written out as a short argument."""

from derive.proofs.proof import Proof
from derive.proofs.prose import Line
from derive.proofs.tree import Step, pack

__all__ = ["Line", "Proof", "Step", "pack"]
