"""A subscript on E, P, Var or Cov names a law or a variable. It is dropped where that changes nothing."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from derive.notation.cursor import Cursor
from derive.notation.symbols import OPENERS, words
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.operators import SCOPE
from derive.terms.randomness import AVERAGES

PARAMETERS = words(r"\theta \vartheta \lambda \mu \sigma \alpha \beta p")
_RANDOM_NAMES = words("U V W X Y Z")
_SUBSCRIPTED = "a subscript on E or P may average over some variables only; leave it out, or condition with \\mid"


def subscripts_of_averages(readers: Sequence[Cursor]) -> set[tuple[str, ...]]:
    """The different subscripts on E, P, Var and Cov."""
    found = set()
    for reader in readers:
        for at, (token, following) in enumerate(pairwise(reader.tokens)):
            if token.value in AVERAGES and following.value == "_":
                end = reader.group_end(at + 2) + 1
                after = reader.peek(end - reader.index)
                is_applied = after.kind not in ("sign", "prose", "end") or after.value in (*OPENERS, "|", "‖", "blank")
                if token.kind == "operator" or is_applied:
                    found.add(tuple(part.value for part in reader.tokens[at + 2 : end] if part.value not in "{}"))
    return found


def drop_subscript(reader: Cursor, first: Token) -> list[Token]:
    start, reader.index = reader.index, reader.group_end(reader.index + 1)
    if not reader.guess("average", first, True, _SUBSCRIPTED, doubtful=True) or reader.vocabulary.several_laws:
        raise reader.error(_SUBSCRIPTED, first)
    reader.advance()
    return reader.tokens[start : reader.index]


def note_subscript(reader: Cursor, subscript: list[Token], average: Term, first: Token) -> None:
    """E_X[XY] keeps Y fixed, which no E without a subscript does. The θ of E_θ is fixed anyway."""
    named = list(takewhile(lambda token: token.value not in ("sim", "|", "mid"), subscript))
    variables = {token.value for token in named if token.kind == "letter"}
    variables -= PARAMETERS if named == subscript else set()
    letters = {name.removesuffix("_") for name in average.free}
    if variables & letters and (letters - variables) & _RANDOM_NAMES:
        raise reader.error(_SUBSCRIPTED, first)
    reader.parameters.setdefault(average, set()).update(token.value for token in subscript if token.kind == "letter")


def check_parameters(reader: Cursor, term: Term) -> None:
    """Without its subscript, the mean in d/dθ E_θ[X] would seem not to depend on θ."""
    for binder in (part for part in term.walk() if part.op in SCOPE) if reader.parameters else ():
        if any(binder.args[0].data in reader.parameters.get(part, ()) for part in binder.args[1].walk()):
            place = next(token for token in reader.tokens if token.value in AVERAGES)
            raise reader.error("the law in this subscript varies inside the formula, which is not read", place)
