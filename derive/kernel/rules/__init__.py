"""Inference rules. Each reduces a goal to subgoals; it checks, and never searches."""
