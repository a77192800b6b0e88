"""D(X), DX and V(X), which are the variance in a text that writes E(X) beside them."""

from collections.abc import Iterator, Sequence

from derive.notation.cursor import Cursor
from derive.notation.symbols import words
from derive.notation.tokens import Token

LETTERS = words(r"D V \mathbb{D} \mathbf{D} \mathbf{V}")
_RANDOM = words(r"X Y Z \xi \eta \theta \mu \beta")
_BETWEEN_ARGUMENTS = words(", ; ‖")


def at_variance(reader: Cursor) -> bool:
    """Without the sign of an E, a variance is only another reading, and only where readings are guessed."""
    name, vocabulary = reader.token.value, reader.vocabulary
    if name not in LETTERS or not _argument(reader, reader.index):
        return False
    is_likely = name in vocabulary.variances
    message = f"{name} may be the variance or a name"
    return (is_likely or vocabulary.lenient) and reader.guess_about("variance", name, is_likely, message)


def shown_by(readers: Sequence[Cursor]) -> Iterator[str]:
    """The letters that these formulas only ever apply to random variables, beside a mean or a covariance."""
    places = [(reader, at, token) for reader in readers for at, token in enumerate(reader.tokens)]
    used = LETTERS.intersection(token.value for _, _, token in places)
    if used and any(_is_moment(reader, at) for reader, at, _ in places):
        for name in used:
            uses = [(reader, at) for reader, at, token in places if token.value == name]
            arguments = [[] if _is_averaged(*use) else _argument(*use) for use in uses]
            # A graph has its |V(G)| and its |E(G)| too.
            is_a_size = any(reader.tokens[at - 1].value in ("|", "lvert") for reader, at in uses)
            is_random = any(token.value in _RANDOM for argument in arguments for token in argument)
            if all(arguments) and is_random and not is_a_size:
                yield name


def _looks_random(token: Token) -> bool:
    is_capital = token.kind == "letter" and token.value.isupper() and token.value not in "DEPV"
    return is_capital or token.value in (r"\xi", r"\eta", "hat")


def _argument(reader: Cursor, at: int) -> list[Token]:
    """What the letter at this place is applied to, if that may be one random variable."""
    following = reader.tokens[at + 1]
    if following.value in ("(", "["):
        inside = reader.tokens[at + 2 : reader.group_end(at + 1)]
        is_single = not any(token.value in _BETWEEN_ARGUMENTS for token in reader.level(at + 2))
        return inside if is_single and any(map(_looks_random, inside)) else []
    if following.kind == "accent":
        return reader.tokens[at + 1 : reader.group_end(at + 2) + 1]
    return [following] if _looks_random(following) else []


def _is_moment(reader: Cursor, at: int) -> bool:
    token = reader.tokens[at]
    return token.value in ("E", "Cov") and (token.kind == "operator" or bool(_argument(reader, at)))


def _is_averaged(reader: Cursor, at: int) -> bool:
    """In E[V(X)] and E log D(X) the letter is a function, since a variance is a number. V(X | Y) is not."""
    if any(token.value in ("|", "mid") for token in _argument(reader, at)):
        return False
    brackets = (start + 1 for start in range(at) if reader.tokens[start].value == "E")
    is_inside = any(reader.group_end(_past_subscript(reader, start)) >= at for start in brackets)
    return is_inside or reader.tokens[at - 1].value in ("log", "ln")


def _past_subscript(reader: Cursor, at: int) -> int:
    return reader.group_end(at + 1) + 1 if reader.tokens[at].value == "_" else at
