"""Derivative-free minimisation. The caller stops it by raising from the objective."""

from collections.abc import Callable, Sequence

Objective = Callable[[Sequence[float]], float]

_GOLDEN = 0.3819660112501051
_DIPS = 4
_SCAN = sorted(
    {step / 12 for step in range(-60, 61)} | {side * 5 * 1.13**step for side in (1, -1) for step in range(1, 41)}
)


def scan(objective: Objective) -> None:
    """In one coordinate: look along the whole line, then down the deepest dips."""
    heights = [objective([place]) for place in _SCAN]
    dips = [at for at in range(1, len(_SCAN) - 1) if heights[at - 1] > heights[at] <= heights[at + 1]]
    for at in sorted(dips, key=heights.__getitem__)[:_DIPS]:
        low, best, high, height = _SCAN[at - 1], _SCAN[at], _SCAN[at + 1], heights[at]
        for _ in range(72):
            place = best + _GOLDEN * ((high if high - best > best - low else low) - best)
            found = objective([place])
            if found < height:
                (low, high), best, height = (best, high) if place > best else (low, best), place, found
            else:
                low, high = (low, place) if place > best else (place, high)


def simplex(objective: Objective, origin: Sequence[float], evaluations: int, width: float = 0.7) -> float:
    """Nelder and Mead's method. Returns the least value seen."""
    size = len(origin)
    corners = [[x + width * (axis == moved) for axis, x in enumerate(origin)] for moved in range(-1, size)]
    vertices = [(objective(corner), corner) for corner in corners]

    def along(start: Sequence[float], end: Sequence[float], share: float) -> tuple[float, list[float]]:
        nonlocal evaluations
        evaluations -= 1
        place = [a + share * (b - a) for a, b in zip(start, end, strict=True)]
        return objective(place), place

    while evaluations > 0:
        vertices.sort()
        (least, best), (most, worst) = vertices[0], vertices[-1]
        if least == most or max(abs(a - b) for a, b in zip(best, worst, strict=True)) < 1e-15:
            break
        center = [sum(column) / size for column in zip(*(corner for _, corner in vertices[:-1]), strict=True)]
        reflected = along(worst, center, 2)
        if reflected[0] < least:
            vertices[-1] = min(reflected, along(worst, center, 3.5))
        elif reflected[0] < vertices[-2][0]:
            vertices[-1] = reflected
        elif (contracted := along(worst, center, 1.5 if reflected[0] < most else 0.5))[0] < min(most, reflected[0]):
            vertices[-1] = contracted
        else:
            vertices[1:] = [along(best, corner, 0.5) for _, corner in vertices[1:]]
    return min(vertices)[0]
