"""How the kernel says no."""


class RuleError(Exception):
    """A rule does not apply to this goal, or the goal is too large for it."""


def require(condition: object, expectation: str) -> None:
    if not condition:
        raise RuleError(f"expected {expectation}")
