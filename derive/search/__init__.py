"""Tactics and the search over them. Nothing here is trusted."""

from derive.search.engine import DEFAULT_WORK, Search, find_plan

__all__ = ["DEFAULT_WORK", "Search", "find_plan"]
