"""The names that SymPy and derive give to the same things."""

import re
import unicodedata

import sympy
from sympy.core.alphabets import greeks

from derive.terms.operators import FUNCTIONS

_GREEK = {*greeks, "varepsilon", "vartheta", "varphi", "varrho", "varsigma", "ell"} - {"omicron"}
_GREEK |= {"Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"}
_ALIASES = {"lamda": "lambda", "Lamda": "Lambda", "ε": "varepsilon", "φ": "varphi", "ϵ": "epsilon", "ϕ": "phi"}

FUNCTION_CLASSES = {
    op: getattr(sympy, {"abs": "Abs", "min": "Min", "max": "Max"}.get(op, op))
    for op in (*FUNCTIONS, "cot", "sec", "csc", "coth", "sech", "binomial", "min", "max")
}
RELATION_CLASSES = {"eq": sympy.Eq, "ne": sympy.Ne, "lt": sympy.Lt, "le": sympy.Le, "gt": sympy.Gt, "ge": sympy.Ge}
CONNECTIVE_CLASSES = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not, "implies": sympy.Implies}
CONNECTIVE_CLASSES["iff"] = sympy.Equivalent


def letter_name(name: str) -> str:
    """The name of a term's letter for the name of a SymPy symbol: lambda, x_max, thetahat, RSS."""
    if len(name) == 1 and name not in _ALIASES and unicodedata.name(name, "").startswith("GREEK"):
        words = unicodedata.name(name).split()
        name = words[-1].capitalize() if "CAPITAL" in words else words[-1].lower()
    name = _ALIASES.get(name, name)
    if name in _GREEK:
        return "\\" + name
    if marked := re.fullmatch(r"(.{1,20}?)_?(hat|bar|tilde|star|prime|'|\^\*)", name):
        base = letter_name(marked[1])
        if not base.startswith("\\mathrm") or marked[2] in ("'", "^*"):
            mark = {"star": "^*", "prime": "'", "'": "'", "^*": "^*"}.get(marked[2])
            return base + mark if mark else rf"\{marked[2]}{{{base}}}"
    if labelled := re.fullmatch(r"(\\?[^\W_]+)_([^\W_]+)", name):
        label = labelled[2]
        label = "\\" + label if label in ("max", "min") else label if label.isupper() else letter_name(label)
        return f"{letter_name(labelled[1])}_{{{label}}}"
    return rf"\mathrm{{{name}}}" if re.fullmatch("[A-Za-z][A-Za-z0-9]+", name) else name


def symbol_name(name: str) -> str:
    """The inverse of `letter_name`."""
    return name[1:] if name[:1] == "\\" and name[1:] in _GREEK else name
