"""Files to steps, each with the hypotheses and definitions in scope, and the checking of those steps."""

from derive.document.blocks import Heading
from derive.document.checker import Checker, check_steps
from derive.document.finder import find_steps, stream_steps
from derive.document.members import Member
from derive.document.outline import Outline, read_outline
from derive.document.results import Result
from derive.document.settings import Settings
from derive.document.source import SUFFIXES, DocumentError, Place, Source
from derive.document.steps import Assumption, Region, Role, Step

__all__ = [
    "SUFFIXES", "Assumption", "Checker", "DocumentError", "Heading", "Member", "Outline", "Place", "Region", "Result",
    "Role", "Settings", "Source", "Step", "check_steps", "find_steps", "read_outline", "stream_steps",
]  # fmt: skip
