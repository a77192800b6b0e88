"""Immutable terms, as written and as meant."""

from derive.terms.term import Term

__all__ = ["Term"]
