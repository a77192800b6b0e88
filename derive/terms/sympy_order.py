"""The order in which a lecturer would write the terms and factors that SymPy has sorted."""

from typing import Any

import sympy

from derive.terms.sympy_functions import Unevaluated


def _is_as_written(expression: Any) -> bool:
    """An expression built with evaluate=False still has its arguments in the author's order."""
    return bool(expression.func(*expression.args).args != expression.args)


def ordered_terms(total: Any) -> list[Any]:
    """1 + x, n + 1, x^2 - 2x + 1, e^x - 1 - x, t - a."""
    if _is_as_written(total):
        return list(total.args)
    terms = sorted(total.as_ordered_terms(), key=lambda term: not term.has(sympy.Function, sympy.Sum, sympy.Integral))
    letters = total.free_symbols
    is_polynomial = len(letters) == 1 and all(_is_monomial(term) for term in terms)
    if is_polynomial and len(terms) > 2 and terms[0].as_coeff_Mul()[0].is_integer and not _is_negative(terms[0]):
        return terms
    if is_polynomial and len(terms) > 2 and not _is_negative(terms[-1]):
        return terms[::-1]
    counts = all(letter.is_integer for letter in letters) and all(map(_is_monomial, terms))

    def place(term: Any) -> tuple[bool, bool]:
        leads = term.is_Number and (term == 1 or _is_negative(term) or len(terms) == 2) and not counts
        return _is_negative(term), not leads

    return sorted(terms, key=place)


def _is_negative(term: Any) -> bool:
    return bool(term.as_coeff_Mul()[0].is_negative)


def _is_monomial(term: Any) -> bool:
    powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(term) if not factor.is_Number)
    return all(base.is_Symbol and exponent.is_Integer and exponent > 0 for base, exponent in powers)


def ordered_factors(product: Any) -> list[Any]:
    """Numbers, letters, brackets, functions, and last the operators that reach to the right."""
    if not product.is_Mul:
        return [product]
    if _is_as_written(product):
        return list(product.args)
    return sorted(product.args, key=_rank)


def _rank(factor: Any) -> tuple[Any, ...]:
    base = factor.base if factor.is_Pow else factor
    if isinstance(base, sympy.Sum | sympy.Product | sympy.Integral | sympy.Limit | sympy.Derivative):
        group = 7
    elif isinstance(base, Unevaluated):
        group = 6
    elif factor.is_Number:
        group = 0
    elif factor.is_number and not factor.has(sympy.log):
        group = 1
    elif base.is_Symbol or isinstance(base, sympy.Indexed):
        group = 4 if factor.is_Pow and not factor.exp.is_Integer else 2
    else:
        group = 3 if base.is_Add and (not factor.is_Pow or factor.exp.is_Integer) else 5
    # Counts lead (n sigma^2), then Greek letters (lambda t), then small letters before capitals (t M).
    name = getattr(base, "name", "") if group == 2 else ""
    style = (not base.is_integer, isinstance(base, sympy.Indexed), len(name) == 1, name.isupper()) if name else ()
    return group, style, sympy.default_sort_key(base)
