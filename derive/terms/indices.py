"""A given with a free index holds for every index: over its family, or else over the indices in use."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction

from derive.terms.build import (
    INFINITY,
    ONE,
    add,
    all_of,
    apply,
    conjuncts,
    implies,
    in_range,
    integer,
    is_infinite,
    le,
    mul,
    num,
    summands,
)
from derive.terms.inspection import subscripts
from derive.terms.letters import ASIDE, DECLARATIONS, Sequent, items_of
from derive.terms.operators import PROPERTIES, RANGED, SCOPE
from derive.terms.substitution import fresh, names_in, substitute
from derive.terms.term import Term

Range = tuple[Term, Term]
Slot = tuple[str, int]
"""A sequence and a position among its subscripts."""

INDEX_LETTERS = frozenset({"i", "j", "k", "l", "m", "n", "r", "s", "t", "\\ell"})
_SIZES = frozenset("mn")
_POINT_LETTERS = frozenset("stuvxyz")


def for_each(index: Term, condition: Term, formula: Term) -> Term:
    return all_of(*(Term("forall", (index, implies(condition, part))) for part in conjuncts(formula)))


def over_family(family: Term, formula: Term) -> Term:
    return for_each(family.args[0], in_range(family.args[0], *family.args[2:]), formula)


def _split(index: Term) -> tuple[Term, Fraction]:
    """The index as a term plus a number."""
    parts = summands(index)
    return add(*(part for part in parts if part.op != "num")), sum((p.data for p in parts if p.op == "num"), Fraction())


def _extent(index: Term, ranges: Mapping[Term, Range]) -> Range:
    """The least and the greatest value of an index while the bound letters run over their ranges."""
    if index in ranges:
        return ranges[index]
    if not any(letter.data in index.free for letter in ranges):
        return index, index
    if index.op == "add":
        lows, highs = zip(*(_extent(part, ranges) for part in index.args), strict=True)
        if not any("infinity" in low.ops for low in lows):
            return add(*lows), INFINITY if INFINITY in highs else add(*highs)
    if index.op == "mul" and len(index.args) == 2 and index.args[0].op == "num":
        factor, (low, high) = index.args[0], _extent(index.args[1], ranges)
        if not is_infinite(high):
            return (mul(factor, low), mul(factor, high)) if factor.data > 0 else (mul(factor, high), mul(factor, low))
    return ONE, INFINITY


def _uses(term: Term, ranges: Mapping[Term, Range]) -> Iterator[tuple[Slot, Term, Range]]:
    for position, index in enumerate(subscripts(term)):
        yield (term.data.removesuffix("_"), position), index, _extent(index, ranges)
    scope, inside = SCOPE.get(term.op, 0), ranges
    if term.op in RANGED:
        inside = {**ranges, term.args[0]: (_extent(term.args[2], ranges)[0], _extent(term.args[3], ranges)[1])}
    elif scope:
        inside = {**ranges, term.args[0]: (ONE, INFINITY)}
    for position, arg in enumerate(term.args):
        if arg.ops & {"at", "call"}:
            yield from _uses(arg, inside if position < scope else ranges)


def _limits(formula: Term) -> set[str]:
    """The free letters that end a range."""
    ends = (end for node in formula.walk() if node.op in RANGED for end in node.args[2:])
    return {name for end in ends for name in end.free & formula.free}


def _is_condition(given: Term, letters: set[str]) -> bool:
    """It speaks of these letters themselves, as n >= n_0 does, and not of an entry or a value there."""
    if given.ops & {ASIDE, *DECLARATIONS} or not given.free & letters:
        return False
    unknowns = (node for node in given.walk() if node.op in ("at", "call"))
    return all(arg.op == "num" for node in unknowns for arg in node.args)


def _is_start(guard: Term, letters: set[str]) -> bool:
    """n >= N"""
    return guard.op in ("le", "lt") and guard.args[0].op in ("sym", "at") and guard.args[1].data in letters


class _Indices:
    def __init__(self, sequent: Sequent) -> None:
        self.sequent = sequent
        self.limits = _limits(sequent.claim).union(
            *(_limits(given) if given.op in DECLARATIONS else _limits(given) & _SIZES for given in sequent.givens)
        )
        self.families: dict[Slot, Range] = {}
        for family in (node for given in sequent.givens for node in given.walk() if node.op == "family"):
            for slot, index, _ in _uses(family.args[1], {}):
                if index is family.args[0]:
                    self.families.setdefault(slot, (family.args[2], family.args[3]))
        self.free = {given: self._free_indices(given) for given in sequent.givens}
        self.used: dict[Slot, list[Range]] = defaultdict(list)
        for formula in sequent.formulas:
            general = {letter.data for letter in self.free.get(formula, ())}
            for slot, _, (low, high) in _uses(formula, {}):
                if formula is sequent.claim or not general & (low.free | high.free):
                    self.used[slot].append((low, high))

    def _free_indices(self, given: Term) -> dict[Term, list[tuple[Slot, Fraction]]]:
        """For each free index, the places where it stands and what is added to it there."""
        found: dict[Term, list[tuple[Slot, Fraction]]] = defaultdict(list)
        if given.op in PROPERTIES or given.op == ASIDE:
            return found
        for slot, index, (low, _) in _uses(given, {}):
            for letter in index.walk():
                if letter.op == "sym" and letter.data in INDEX_LETTERS & low.free and self._runs(letter, given):
                    found[letter].append((slot, _split(index)[1]))
        return found

    def _runs(self, letter: Term, given: Term) -> bool:
        """Beside a sum up to n, a_n is the last entry, unless the given is a formula or a recurrence for it."""
        if letter.data not in self.limits:
            return True
        if given.op == "eq" and given.args[0].op == "at":
            return all(letter.data in side.free for side in given.args)
        entries = {node for node in given.walk() if letter.data in node.free and subscripts(node)}
        return len({entry.data for entry in entries}) < len(entries)

    def _linked(self, slots: set[Slot]) -> tuple[set[Slot], Fraction]:
        """The slots that givens tie to these, and how far past an index those givens reach."""
        reach, size = Fraction(), 0
        while size < len(slots):
            size = len(slots)
            for places in (places for letters in self.free.values() for places in letters.values()):
                if slots & {slot for slot, _ in places}:
                    slots = slots | {slot for slot, _ in places}
                    offsets = [offset for _, offset in places]
                    reach = max(reach, max(offsets) - min(offsets))
        return slots, reach

    def ranges(self, places: list[tuple[Slot, Fraction]]) -> list[Range]:
        least, most = min(offset for _, offset in places), max(offset for _, offset in places)
        declared = [self.families[slot] for slot, _ in places if slot in self.families]
        slots, reach = self._linked({slot for slot, _ in places})
        used = [extent for slot in sorted(slots) for extent in self.used[slot]]
        if declared and least == most == 0:
            return declared[:1]
        start = min((low.data for low, _ in used if low.op == "num"), default=Fraction(1))
        highest: dict[Term, Fraction] = {}
        for stem, offset in (_split(high) for _, high in used):
            highest[stem] = max(offset, highest.get(stem, offset))
        first = num(start - min(least, Fraction()))
        if INFINITY in highest:
            ranges = [(first, INFINITY)]
        else:
            ranges = [(first, add(stem, offset + reach - most)) for stem, offset in highest.items()]
        if least == most:
            shifted = ((add(low, -least), high if high is INFINITY else add(high, -least)) for low, high in used)
            ranges += [(low, high) for low, high in shifted if low.op != "num"]
        return list(dict.fromkeys(ranges))

    def _guards(self, letters: set[str], others: set[str]) -> Term:
        """Givens such as i != j or k >= 2, which restrict these letters and no other running one."""
        plain = (given for given in self.sequent.givens if _is_condition(given, letters))
        return all_of(*(given for given in plain if not given.free & (others - letters)))

    def _running(self, letters: set[str]) -> set[str]:
        """The letters that stand for other entries. The n of k <= n is where k ends, even beside a_n."""
        indices = (index for node in self.sequent.subterms() for index in subscripts(node))
        running = set(names_in(*indices) & INDEX_LETTERS - self.limits)
        return running if letters & _SIZES else running - _SIZES

    def generalise(self, given: Term) -> Term:
        letters = self.free[given]
        if not letters:
            return self._at_every_point(given)
        if given.op == "declare":
            return given.with_args(tuple(self._as_family(item, letters) for item in given.args))
        names = {letter.data for letter in letters}
        guards = self._guards(names, self._running(names))
        if names & self.limits:
            guards = all_of(*(guard for guard in conjuncts(guards) if guard.free <= names or _is_start(guard, names)))
        general = implies(guards, given)
        extents = {letter: self.ranges(places) for letter, places in letters.items()}
        # One index's range may end at a letter of the claim that another index is named after.
        for letter in list(extents):
            ends = (end for other, found in extents.items() if other is not letter for pair in found for end in pair)
            if letter.data in names_in(*ends):
                renamed = fresh(self.sequent.names() | general.free, letter.data)
                general = substitute(general, {letter: renamed})
                extents = {renamed if other is letter else other: found for other, found in extents.items()}
        for letter, found in reversed(extents.items()):
            general = all_of(*(self._over(letter, *extent, general) for extent in found))
        return all_of(general, given) if names <= self.sequent.claim.free else general

    def _over(self, letter: Term, low: Term, high: Term, formula: Term) -> Term:
        if low is high:
            return substitute(formula, {letter: low})
        index = letter
        while index.data in low.free | high.free or (index is not letter and index.data in formula.free):
            index = Term("sym", (), index.data + "'")
        return for_each(index, in_range(index, low, high), substitute(formula, {letter: index}))

    def _as_family(self, item: Term, letters: Mapping[Term, list[tuple[Slot, Fraction]]]) -> Term:
        for letter, places in letters.items():
            if letter.data in item.free:
                ranges = self.ranges(places) or [(ONE, INFINITY)]
                highs = list(dict.fromkeys(high for _, high in ranges if high is not ONE)) or [ONE]
                high = INFINITY if INFINITY in highs else highs[0] if len(highs) == 1 else apply("max", *highs)
                item = Term("family", (letter, item, ranges[0][0], high))
        return item

    def _at_every_point(self, given: Term) -> Term:
        """|f(x)| <= M, where nothing else speaks of x, bounds the whole function."""
        if given.op not in ("le", "lt"):
            return given
        arguments = {arg for node in given.walk() if node.op == "call" for arg in node.args if arg.op == "sym"}
        fixed = self.sequent.claim.free.union(*(other.free for other in self.sequent.givens if other.op == "eq"))
        names = {arg.data for arg in arguments} & _POINT_LETTERS & given.free - fixed
        if names:
            given = implies(self._guards(names, names), given)
        for name in sorted(names):
            given = Term("forall", (Term("sym", (), name), given))
        return given

    def conventions(self, givens: tuple[Term, ...]) -> Iterator[Term]:
        """The n of X_1, ..., X_n is a positive integer, and an index in the claim points into its family."""
        for given in givens:
            for family in (item for item in items_of(given) if given.op in DECLARATIONS and item.op == "family"):
                yield family_is_proper(family)
        running = {slot for letters in self.free.values() for places in letters.values() for slot, _ in places}
        for slot, index, (low, high) in _uses(self.sequent.claim, {}):
            letter, offset = _split(index)
            if index.op == "num" and index.data >= 2 and slot in self.families and self.families[slot][1].free:
                yield le(index, self.families[slot][1])
            if letter.op != "sym" or letter.data not in INDEX_LETTERS or low is not index or high is not index:
                continue
            if slot in self.families and not offset and letter.data not in self.limits:
                yield in_range(letter, *self.families[slot])
            elif slot in running and slot not in self.families:
                yield integer(letter)
                if letter.data not in self.limits and not self._guards({letter.data}, set()).ops & {"le", "lt", "eq"}:
                    yield le(min((low.data for low, _ in self.used[slot] if low.op == "num"), default=1), letter)


def family_is_proper(family: Term) -> Term:
    low, high = family.args[2:]
    ends = [integer(end) for end in (low, high) if end.free]
    return all_of(*ends, le(low, high)) if ends and high is not INFINITY else all_of(*ends)


def bind_free_indices(sequent: Sequent) -> Sequent:
    indices = _Indices(sequent)
    givens = tuple(part for given in sequent.givens for part in conjuncts(indices.generalise(given)))
    return Sequent(conjuncts(all_of(*indices.conventions(givens), *givens)), sequent.claim)
