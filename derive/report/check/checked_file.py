"""One checked file: what every report is made from."""

from dataclasses import dataclass
from typing import Any

from derive.document import Result, Source
from derive.document.results import CHECKED
from derive.judge import Status


@dataclass(frozen=True)
class CheckedFile:
    source: Source
    results: list[Result]
    warnings: list[str]

    @property
    def claims(self) -> list[Result]:
        """The steps that say something, which leaves out definitions and hypotheses."""
        return [result for result in self.results if result.status is not Status.PREMISE]

    @property
    def checked(self) -> int:
        return sum(result.status in CHECKED for result in self.results)

    @property
    def mistakes(self) -> list[Result]:
        """One false step for each slip."""
        typos = {(id(each.step.chain), each.step.position + 1) for each in self.results if each.slip == "typo"}
        false = (each for each in self.results if each.status is Status.REFUTED)
        return [each for each in false if (id(each.step.chain), each.step.position) not in typos]

    @property
    def coverage(self) -> str:
        claims = len(self.claims)
        if not claims:
            return "nothing to check was found"
        return f"checked {self.checked} of {claims} claim{'s' * (claims != 1)} ({100 * self.checked // claims}%)"

    def to_json(self) -> dict[str, Any]:
        return {
            "path": str(self.source.path),
            "coverage": {"claims": len(self.claims), "checked": self.checked},
            "warnings": self.warnings,
            "steps": [result.to_json() for result in self.results],
        }
