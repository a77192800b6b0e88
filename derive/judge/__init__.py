"""One claim to one verdict, in worker processes that a time limit really stops."""

from derive.judge.allowance import Allowance
from derive.judge.claim import Citation, Claim, Task
from derive.judge.judge import DEFAULT_TIMEOUT, Judge
from derive.judge.verdict import Cause, Status, Stride, Verdict

__all__ = ["DEFAULT_TIMEOUT", "Allowance", "Cause", "Citation", "Claim", "Judge", "Status", "Stride", "Task", "Verdict"]
