"""Homework against an assignment: the first wrong line of every answer, and what a person should read."""

from derive.grading.answers import Answer, Graded, Outcome
from derive.grading.assignment import Assignment, Problem, check_assignment, read_assignment
from derive.grading.decisions import read_decisions
from derive.grading.grader import grade
from derive.grading.submissions import Submission, collect
from derive.grading.tables import GradingError

__all__ = [
    "Answer",
    "Assignment",
    "Graded",
    "GradingError",
    "Outcome",
    "Problem",
    "Submission",
    "check_assignment",
    "collect",
    "grade",
    "read_assignment",
    "read_decisions",
]
