"""Families of subsets of a few points, for the exhaustive checks."""

from itertools import chain, combinations


def subsets(items):
    items = list(items)
    return [frozenset(each) for each in chain.from_iterable(combinations(items, k) for k in range(len(items) + 1))]


POINTS = frozenset({1, 2, 3})
SETS = subsets(POINTS)
FAMILIES = subsets(SETS)


def traces(family, points):
    return {member & points for member in family}


def shattered(family):
    return {points for points in SETS if len(traces(family, points)) == 2 ** len(points)}
