"""Reading formulas from LaTeX and plain text, and printing them."""

from derive.notation.errors import ReadError
from derive.notation.printing import latex, latex_pieces, mathml, plain, width
from derive.notation.reading import (
    Chain,
    Reading,
    learn,
    other_readings,
    read,
    read_chain,
    read_claim,
    readings_differ,
    syntax_of,
)
from derive.notation.vocabulary import Guess, Vocabulary

__all__ = [
    "Chain",
    "Guess",
    "ReadError",
    "Reading",
    "Vocabulary",
    "latex",
    "latex_pieces",
    "learn",
    "mathml",
    "other_readings",
    "plain",
    "read",
    "read_chain",
    "read_claim",
    "readings_differ",
    "syntax_of",
    "width",
]
