"""Time that several questions share."""

from dataclasses import dataclass

_GRACE_SECONDS = 0.5


@dataclass
class Allowance:
    """Only the time that a worker spends on a question counts, not the wait for a worker or a processor."""

    seconds: float
    reserve: float = 0.0

    def draw_on_reserve(self) -> None:
        """Too late once it is spent, since a question may already have gone unasked."""
        if not self.is_spent:
            self.seconds, self.reserve = self.seconds + self.reserve, 0.0

    @property
    def is_spent(self) -> bool:
        return self.seconds <= 0

    def limit(self, timeout: float) -> float:
        """The grace spares a worker that has only just begun from being killed."""
        return min(timeout, self.seconds + _GRACE_SECONDS)
