"""What else a step with a counterexample may mean. Each function raises the reason if it finds one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from derive.document import conventions, rounding
from derive.document.evidence import has_a_ratio_of_increments, is_balanced, may_be_applied, weakened
from derive.document.imaginary import is_a_phase
from derive.document.laws import declared_random, may_be_discrete, other_meanings, proper_events
from derive.document.members import is_atom, letters_in, read_member
from derive.document.normals import STANDARD_NORMALS
from derive.document.orders import is_order
from derive.document.questions import questions_of, read_with
from derive.document.results import HOLDING
from derive.document.shorthand import UNKNOWN_RANGE
from derive.document.steps import ARROWS, Caveat, Step
from derive.document.suspect import ExplainedError, Suspect
from derive.judge import Status, Task
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import TWO, ZERO, all_of, apply, factors_of, le, lt, sub, sym
from derive.terms.randomness import exposed
from derive.terms.substitution import with_part

_ARITHMETIC = {"eq", "implies", "iff", "num", "sym", "at", "add", "neg", "mul", "pow", "sum", "factorial", "binomial"}
_CALCULUS = frozenset({"integral", "derivative", "limit", "exp", "e", "log", "sin", "cos"})
_OVER_ONE = re.compile(r"/ ?1 ?[-+]")
_RESPELLINGS = (
    (re.compile(r"(?<![\d,.])(\d{1,3})(?:,|\{,\})(?=\d{3}(?![\d,.]))"), r"\1.", "its comma is a decimal point"),
    (re.compile(r"\\?%"), "", "its per cent sign is only a unit"),
)
_DIFFERENTIAL = re.compile(r"(?<![A-Za-z\\_^])d ?(?:\\(?:Sigma|Lambda|mathbf|boldsymbol)|[A-Z])")
_UNIT = re.compile(r"\\mathrm\{[a-z]{2,7}\}")
_MOST_READINGS = 8


def rule_out_other_meanings(suspect: Suspect) -> None:
    step, statement, topics = suspect.step, suspect.statement, suspect.step.part.topics
    if step.problem or any(is_atom(node) or is_order(node) for node in statement.walk()):
        raise ExplainedError(step.problem or Caveat.UNREAD)
    if step.doubt and not isinstance(step.doubt, Caveat):
        raise ExplainedError(step.doubt)
    if conventions.varies_unseen(statement):
        suspect.unless_miscopied("one of its letters may depend on another")
    if step.statement and (name := may_be_applied(step.written, step.statement)):
        _rule_out_a_function(suspect, name)
    if suspect.names and all(_UNIT.fullmatch(name) and not UNKNOWN_RANGE.match(name) for name in suspect.names):
        raise ExplainedError("the two sides may be in different units")
    if any(node.op == "P" and not node.free for node in statement.walk()):
        raise ExplainedError("a number that its random variable took in one case was put in for it")
    if suspect.question.flat and any(node.op == "pow" and node.args[1] is sym("T") for node in statement.walk()):
        raise ExplainedError("a transpose was read as a power")
    powers = (node.args[0] for node in (step.statement or statement).walk() if node.op == "pow")
    if any(base.op == "E" and base.args[0].op == "add" and "E" in base.args[0].ops for base in powers):
        raise ExplainedError("the square of E[X - E[X]] may be meant inside the mean")
    if has_differentials(step) and "d" in suspect.names:
        raise ExplainedError("d was read as a factor, and may be a differential")
    if _OVER_ONE.search(step.written):
        raise ExplainedError("the brackets around a denominator may be missing")
    if rounding.may_round_a_constant(statement):
        suspect.unless_miscopied("one of its decimals may be a constant of the other side, rounded")
    if _bounds_a_range_by_its_limit(statement):
        raise ExplainedError("the range of a case may be meant as it is in the limit")
    if has_a_ratio_of_increments(statement):
        raise ExplainedError("a ratio of increments may stand for a derivative")
    random = (each for each in declared_random(suspect.question.given) if each.op == "sym")
    for letter in (each for each in random if each.data in exposed(statement) and not each.data.isupper()):
        raise ExplainedError(f"{plain(letter)} may be random under an average and a constant outside it")
    for node in (node for node in statement.walk() if node.op == "integral" and node.args[0].data in suspect.names):
        if any(map(UNKNOWN_RANGE.match, node.args[2].free)):
            raise ExplainedError("an integral with no limits may be a function of its variable")
    if statement.op == "approx" and "numerical methods" in topics and statement.ops & _CALCULUS:
        raise ExplainedError("a numerical method may be far from the exact value")
    is_split = suspect.question.bound & {"i", "j"} and suspect.question.slips
    may_be_complex = "i" in suspect.names and not is_split and ("complex" in topics or is_a_phase("i", statement))
    if may_be_complex and not _is_a_function_of_a_phase(statement):
        raise ExplainedError("i may be the imaginary unit")
    if "modular" in topics and statement.ops <= _ARITHMETIC:
        suspect.unless_miscopied(Caveat.MODULAR)
    _rule_out_other_laws(suspect)
    if step.doubt is Caveat.UNFINISHED and not suspect.has_lost_a_sign:
        # What is missing may be in the other row.
        raise ExplainedError(step.doubt)
    if step.doubt:
        suspect.unless_miscopied(step.doubt)


def _bounds_a_range_by_its_limit(statement: Term) -> bool:
    """As 0 < x < n does, after a limit in n."""
    letters = {node.args[0].data for node in statement.walk() if node.op == "limit"} & statement.free
    return any(letters & each.free for node in statement.walk() if node.op == "cases" for each in node.args[1::2])


def has_differentials(step: Step) -> bool:
    return all(_DIFFERENTIAL.search(member.text) for member in (step.left, step.right))


def _rule_out_a_function(suspect: Suspect, name: str) -> None:
    step, reason = suspect.step, f"{plain(sym(name))} was read as a factor, and may be a function"
    reading = read_with(step, step.vocabulary.knowing(functions=[name]))
    other = questions_of(step, reading, step.hypotheses)[-1].with_conventions() if reading else None
    other = other.flattened() if other and suspect.question.flat else other
    if other is None or not other.fails(suspect.judge):
        raise ExplainedError(reason)
    suspect.unless_miscopied(reason)


def _rule_out_other_laws(suspect: Suspect) -> None:
    question = suspect.question
    for law in (each for each in question.given if each.op == "distributed"):
        others = [
            replace(
                question, statement=statement, given=tuple(other if each is law else each for each in question.given)
            )
            for other, statement in other_meanings(law, suspect.statement)
        ]
        shows_the_law = len({bool(law.args[0].free & side.free) for side in suspect.statement.args}) > 1
        fail = (Suspect(suspect.judge, each).fails_beyond_rounding() for each in others)
        if shows_the_law and (may_be_discrete(law, suspect.step.part.topics) or not all(fail)):
            raise ExplainedError(f"authors differ on what the parameters of the {law.data} law mean")


def _is_a_function_of_a_phase(statement: Term) -> bool:
    """An equation between rational functions of e^(it) fails on the circle if it fails for real values."""

    def is_rational(term: Term) -> bool:
        if "i" not in term.free:
            return True
        exponent = term.args[-1] if term.op == "exp" or (term.op == "pow" and term.args[0].op == "e") else None
        if exponent:
            return sym("i") in factors_of(exponent.args[0] if exponent.op == "neg" else exponent) and all(
                node.op in ("neg", "mul", "sym", "num") for node in exponent.walk()
            )
        is_power = term.op == "pow" and term.args[1].op == "num"
        return (is_power or term.op in ("eq", "add", "neg", "mul", "div")) and all(map(is_rational, term.args))

    return is_rational(statement)


def rule_out_unwritten_ranges(suspect: Suspect) -> None:
    """A sum with no limits was given a finite range of its own, which may be the one that the other side spells out."""
    step, statement = suspect.step, suspect.statement
    unwritten = any(guess.kind == "range" for member in (step.left, step.right) for guess in member.guesses)
    beside_a_count = unwritten and letters_in(step.written) & {"n", "N", r"\infty"} and not is_balanced(statement)
    left, right = (any(map(UNKNOWN_RANGE.match, side.free)) for side in statement.args)
    reason = "the range of a sum is not written"
    if left != right or (left and "infinity" in statement.ops):
        raise ExplainedError(reason)
    if beside_a_count:
        suspect.unless_miscopied(reason)


def narrow(suspect: Suspect) -> None:
    """Move to the range in which a counterexample convinces, and set aside faults of rounding and of strictness."""
    question, statement = suspect.question, suspect.statement
    if statement.op == "approx":
        question = suspect.question = question.about(Term("eq", statement.args))
    if ranges := conventions.usual_ranges(statement, question.given, question.settled):
        status = question.guessing(*ranges).ask(suspect.judge, Task.REFUTE).status
        if status in HOLDING:
            raise ExplainedError(f"it seems to hold if {', '.join(map(plain, ranges))}, which the text does not say")
        if status is Status.REFUTED:
            suspect.question = question.guessing(*ranges)
    if inside := [*proper_events(statement, question.given), *_distances_in_limits(statement)]:
        suspect.question = suspect.question.guessing(*inside)
        if not suspect.fails_as(statement):
            raise ExplainedError("it fails only in a degenerate case")
    links = (link for each in question.used for step in each.support for link in step.chain)
    if statement.op == "eq" and any(link.relation == "approx" for link in links):
        # The step may use the rounded value at which that chain arrived.
        statement = Term("approx", statement.args)
    pairs = rounding.worked_numbers(statement) if "P" in statement.ops and not suspect.names <= STANDARD_NORMALS else []
    if pairs and not suspect.fails_as(all_of(*(le(apply("abs", sub(*pair.args)), 1) for pair in pairs))):
        raise ExplainedError("a bound on a count may move to the next whole number, or to the half between")
    if (close := rounding.within_carried_error(statement)) and not suspect.fails_as(close):
        raise ExplainedError("the sides differ by no more than rounding could explain")
    weaker = weakened(suspect.statement)
    if weaker is not suspect.statement and suspect.names and not suspect.complete and not suspect.fails_as(weaker):
        raise ExplainedError("it fails only where the two sides are equal")


def _distances_in_limits(statement: Term) -> list[Term]:
    """Whoever takes a limit of exp(-t |x - y|) thinks of two different points."""
    bodies = (node.args[1] for node in statement.walk() if node.op == "limit")
    parts = (part for body in bodies for part in body.walk() if part.free and part.free <= statement.free)
    distances = (part for part in parts if part.op in ("norm", "abs") or (part.op == "pow" and part.args[1] is TWO))
    return [lt(ZERO, part) for part in dict.fromkeys(distances)]


def rule_out_other_forms(suspect: Suspect) -> None:
    for part, other in islice(_other_forms(suspect), _MOST_READINGS):
        trial = replace(suspect.question, statement=with_part(suspect.statement, part, other), guessed=())
        ranges = conventions.usual_ranges(trial.statement, trial.given, trial.settled)
        trial = trial.with_conventions().guessing(*ranges)
        if trial.seems_true(suspect.judge):
            raise ExplainedError(f"it holds if {plain(part)} stands for {plain(other)}")


def _other_forms(suspect: Suspect) -> Iterator[tuple[Term, Term]]:
    """One piece of a function by cases, the square inside E[X - m]^2, and an ellipsis that runs downwards."""
    step = suspect.step
    for part in (each for each in suspect.statement.walk() if each.free):
        if part.op == "cases" and "cases" not in (step.statement or suspect.statement).ops:
            yield from ((part, value) for value in part.args[::2] if value is not ZERO)
        elif part.op == "pow" and part.args[0].op == "E" and "neg" in part.args[0].args[0].ops:
            mean, exponent = part.args
            yield part, mean.with_args((Term("pow", (mean.args[0], exponent)), *mean.args[1:]))
        elif part.op == "product" and "dots" in step.written and part.args[2].free - part.args[3].free:
            yield part, part.with_args((*part.args[:2], part.args[3], part.args[2]))


def _rule_out_other_spellings(suspect: Suspect) -> None:
    step = suspect.step
    for pattern, replacement, meaning in _RESPELLINGS if step.relation not in ARROWS else ():
        if not pattern.search(step.written):
            continue
        texts = (pattern.sub(replacement, member.text) for member in (step.left, step.right))
        left, right = (read_member(text, step.syntax, step.vocabulary).term for text in texts)
        other = step.unfold(Term(step.relation, (left, right)), stated=True) if left and right else None
        if other and not Suspect(suspect.judge, suspect.question.about(other)).fails_beyond_rounding():
            raise ExplainedError(f"it holds if {meaning}")


def rule_out_other_readings(suspect: Suspect) -> None:
    step = suspect.step
    _rule_out_other_spellings(suspect)
    for guess in list(dict.fromkeys((*step.left.guesses, *step.right.guesses)))[:_MOST_READINGS]:
        reading = read_with(step, step.vocabulary.otherwise(guess))
        other = questions_of(step, reading, step.hypotheses)[-1].with_conventions() if reading else None
        if other and other.seems_true(suspect.judge):
            raise ExplainedError(f"it holds under another reading: {guess.message}")
