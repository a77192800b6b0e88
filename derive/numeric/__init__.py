"""Values of terms: exact rationals where possible, else rigorous balls, and estimates where neither is found."""

from derive.numeric.points import approximate, enclose, truth
from derive.numeric.scope import Point

__all__ = ["Point", "approximate", "enclose", "truth"]
