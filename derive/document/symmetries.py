"""A sign that a symmetry allows looks just like a sign that was lost."""

from collections.abc import Iterator

from derive.document.evidence import symbols_of
from derive.document.laws import declared_random, has_a_point_event, with_edges_aligned
from derive.document.suspect import ExplainedError, Suspect
from derive.notation import plain
from derive.notation.forms import node
from derive.terms import Term
from derive.terms.build import TWO, num, summands
from derive.terms.randomness import exposed
from derive.terms.substitution import substitute, with_part, with_parts
from derive.terms.term import head_name

_MOST_REFLECTIONS = 12
_MOST_CENTRES = 2


def rule_out_symmetries(suspect: Suspect) -> None:
    """The step must still fail if one probability, mean or value is taken for its mirror image."""
    statement, given = suspect.statement, suspect.question.given
    if statement.op != "eq" or suspect.complete or any(each.op == "distributed" for each in given):
        return
    random = set(map(head_name, declared_random(given)))
    # A square that is multiplied out with a wrong sign owes nothing to a symmetry.
    ours, theirs = map(symbols_of, statement.args)
    is_expanded = suspect.is_mended and bool({*(ours - theirs), *(theirs - ours)} - {("neg", None)})
    for part, image in list(dict.fromkeys(_reflections(statement, random, of_means=not is_expanded)))[
        :_MOST_REFLECTIONS
    ]:
        mirrored = _on_one_side(statement, part, image)
        forms = (mirrored, mirrored if has_a_point_event(mirrored) else with_edges_aligned(mirrored, given))
        trials = map(suspect.question.about, dict.fromkeys(forms))
        if any(trial.seems_true(suspect.judge) for trial in trials):
            raise ExplainedError(f"it holds if {plain(part)} = {plain(image)}, by a symmetry")


def rule_out_exchanges(suspect: Suspect) -> None:
    """Authors pass from X_i to X_1 without a word, as they may for any exchangeable variables."""
    statement = suspect.statement
    random = set(map(head_name, declared_random(suspect.question.given)))
    if statement.op != "eq" or suspect.complete or not _differ_in_entries(statement, random):
        return
    renumbered = statement.with_args(tuple(_numbered_in_order(side, random) for side in statement.args))
    if suspect.question.about(renumbered).seems_true(suspect.judge):
        raise ExplainedError("it holds if its random variables may be exchanged for each other")


def _entries(side: Term, random: set[str]) -> list[Term]:
    return [each for each in side.walk() if each.op == "at" and head_name(each) in random and each.free <= side.free]


def _differ_in_entries(statement: Term, random: set[str]) -> bool:
    left, right = (set(_entries(side, random)) for side in statement.args)
    return len(left) == len(right) and left != right


def _numbered_in_order(side: Term, random: set[str]) -> Term:
    """Cov(X_i, X_j) as Cov(X_1, X_2)."""
    entries = _entries(side, random)
    indices = list(dict.fromkeys(each.args for each in entries))
    return with_parts(
        side, {each: each.with_args((num(indices.index(each.args) + 1),) * len(each.args)) for each in entries}
    )


def _reflections(statement: Term, random: set[str], *, of_means: bool) -> Iterator[tuple[Term, Term]]:
    are_alike = of_means and statement.args[0].op == statement.args[1].op
    for part in statement.walk():
        if part.op == "P" or (part.op == "E" and are_alike and part in statement.args):
            letters = [each for each in part.walk() if each.op in ("sym", "at") and head_name(each) in random]
            for chosen in [letters, *([each] for each in letters)]:
                yield part, substitute(part, {each: node("neg", each) for each in chosen}, tidy=False)
            for centre in _centres(part, random) if len(letters) == 1 else ():
                mirrored = node("add", node("mul", TWO, centre), node("neg", letters[0]))
                yield part, substitute(part, {letters[0]: mirrored}, tidy=False)
        elif part.op == "call" and len(part.args) == 1 and (part.args[0].op == "neg" or _is_a_total(statement)):
            yield part, part.with_args((node("neg", *part.args),))


def _centres(average: Term, random: set[str]) -> list[Term]:
    parts = (part for each in average.walk() if each.op == "add" for part in summands(each))
    sizes = (part.args[0] if part.op == "neg" else part for part in parts)
    return list(dict.fromkeys(each for each in sizes if not exposed(each) & random))[:_MOST_CENTRES]


def _is_a_total(statement: Term) -> bool:
    return all(side.ops & {"integral", "sum"} for side in statement.args)


def _on_one_side(statement: Term, part: Term, image: Term) -> Term:
    left, right = statement.args
    sides = (with_part(left, part, image), right) if part in left.walk() else (left, with_part(right, part, image))
    return statement.with_args(sides)
