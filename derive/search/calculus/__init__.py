"""Finding the values of limits, integrals, series and suprema, for the kernel to check."""

from derive.search.calculus import extrema, integrals, limits, series
from derive.search.calculus.evaluation import Evaluator, Route, binders_in

__all__ = ["Evaluator", "Route", "binders_in", "extrema", "integrals", "limits", "series"]
