"""How the notes refer to a step."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from derive.notes.checking import Findings
from derive.notes.hypotheses import Hypothesis
from derive.notes.sheet import ID
from derive.notes.steps import Step

_MENTION = re.compile(rf"(?<![\w\\])@({ID.pattern})")
_MOST_REFERENCES = 4


def title(step: Step) -> str:
    """`Theorem 5.A`, or `(5.2)`; empty for a step with no number."""
    return f"{step.kind} {step.number}" if step.kind else step.number and f"({step.number})"


class References:
    """`link` writes the text of a reference as a link to a step, in the output's own markup."""

    def __init__(self, steps: Iterable[Step], link: Callable[[Step, str], str]) -> None:
        self._link = link
        self._targets: dict[str, tuple[Step, str]] = {}
        for step in steps:
            if step.id and re.search(r"\d[a-z]$", step.id):
                self._targets.setdefault(step.id[:-1], (step, f"({step.id[:-1].removeprefix('0')})"))
            if step.number:
                self._targets[step.id or step.number] = step, title(step)

    def to(self, step: Step) -> str:
        return self._link(step, title(step)) if step.number else ""

    def listed(self, steps: Iterable[Step]) -> str:
        return listed([text for step in dict.fromkeys(steps) if (text := self.to(step))])

    def sources(self, step: Step) -> str:
        return self.listed(sorted(_numbered_sources(step), key=_place))

    def assumptions(self, step: Step, findings: Findings) -> str:
        """All that the step rests on, whether or not it has a number."""
        steps = [self.to(each) or "an unnumbered step" for each in sorted(findings.assumptions[step], key=_place)]
        names = [f"the library's {name.replace('_', ' ')}" for name in findings.borrowed[step]]
        return listed(list(dict.fromkeys((*steps, *names))))

    def resolve(self, prose: str) -> str:
        """A step of a lecture that is not at hand keeps its number and gets no link."""

        def reference(mention: re.Match[str]) -> str:
            target = self._targets.get(mention[1])
            return self._link(*target) if target else f"({mention[1].removeprefix('0')})"

        return _MENTION.sub(reference, prose)

    def unknown_in(self, prose: str) -> list[str]:
        return [name for name in _MENTION.findall(prose) if name not in self._targets]

    def reason(self, step: Step, previous: Step | None = None) -> str:
        """The author's reason, and the steps cited, unless the reader has just seen them."""
        sources = [use.step for use in step.uses if use.step is not previous and use.step.number]
        cited = self.listed(sources) if len(sources) <= _MOST_REFERENCES else ""
        return ", ".join(filter(None, (self.resolve(step.why), cited and f"by {cited}")))


def _numbered_sources(step: Step) -> list[Step]:
    """What the step cites; for a source with no number, what that cites in turn."""
    return [each for use in step.uses for each in ([use.step] if use.step.number else _numbered_sources(use.step))]


def _place(step: Step) -> tuple[int, int]:
    return step.sheet.number or 0, step.sheet.steps.index(step)


def listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def listed_hypotheses(hypotheses: Sequence[Hypothesis]) -> str:
    return listed([f"${each.latex}$" for each in hypotheses])
