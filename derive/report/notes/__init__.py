"""Checked lectures as LaTeX, PDF, JSON and diagnostics."""

from derive.report.notes.documents import Written, write_notes
from derive.report.notes.pdf import TypesettingError, compile_pdf

__all__ = ["TypesettingError", "Written", "compile_pdf", "write_notes"]
