"""What `verdict.proof` holds."""

from __future__ import annotations

from functools import cached_property

from derive.proofs import prose
from derive.proofs.prose import Line
from derive.proofs.tree import Step, unpack


class Proof:
    """A proof that the kernel accepted. It is put into words only when someone asks."""

    def __init__(self, packed: str) -> None:
        self._packed = packed

    @cached_property
    def tree(self) -> Step:
        """Every step, routine ones too."""
        return unpack(self._packed)

    @property
    def rules(self) -> tuple[str, ...]:
        """The kernel's rules, in order of first use."""
        return tuple(dict.fromkeys(step.rule for step in self.tree.walk()))

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """The argument, a sentence a line."""
        from derive.proofs.argument import write

        return write(self.tree)

    def text(self) -> str:
        return prose.as_text(self.lines)

    def latex(self) -> str:
        """The body of a `proof` environment. It needs amsmath and amssymb."""
        return prose.as_latex(self.lines)

    def _repr_markdown_(self) -> str:
        return prose.as_markdown(self.lines)

    def __repr__(self) -> str:
        return self.text()
