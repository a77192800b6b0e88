"""Named results that a proof may cite."""

from derive.library.citations import CitedLemma, cited_lemma
from derive.library.results import Basis, LibraryLemma, Result, assumptions, lemmas_for, results

__all__ = ["Basis", "CitedLemma", "LibraryLemma", "Result", "assumptions", "cited_lemma", "lemmas_for", "results"]
