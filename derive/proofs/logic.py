"""Wordings for connectives, cases and algebraic moves."""

from derive.proofs.argument import Writer, clause, words_for
from derive.proofs.prose import listed, phrase
from derive.proofs.pruning import essence, is_plain, natural, new_facts, simplest
from derive.proofs.tree import Step
from derive.terms.build import ZERO, apply, eq, mul, negate, sub

_LARGEST_WEIGHT_SHOWN = 16
_APPLYING = {"log": "Taking logarithms", "exp": "Exponentiating"}


@words_for("split")
def _each_part(writer: Writer, step: Step) -> None:
    writer.say("We take the parts in turn.")
    for child in step.children:
        writer.state(child)


@words_for("intro")
def _assume(writer: Writer, step: Step) -> None:
    child = step.children[-1]
    if step.claim.op == "iff":
        writer.say("We show both directions.")
        for direction in step.children:
            writer.state(direction)
    elif step.claim.op == "forall":
        writer.argue(child)
    elif facts := new_facts(step, child):
        writer.reduce(phrase("Suppose that {}. We must show that", listed(list(map(natural, facts)))), child)
    else:
        writer.reduce(phrase("We must show that"), child)


@words_for("cases")
def _by_cases(writer: Writer, step: Step) -> None:
    defined, *branches = step.children
    writer.say("There are two cases.")
    writer.support([defined], step)
    for condition, branch in zip((step.args[0], negate(step.args[0])), branches, strict=True):
        with writer.item():
            if reason := clause(branch):
                writer.say("If {}, the claim holds {}.", natural(condition), reason)
            else:
                writer.say("Suppose that {}.", natural(condition))
                writer.argue(branch)


@words_for("have")
def _have(writer: Writer, step: Step) -> None:
    fact, rest = step.children
    if reason := clause(fact):
        writer.say("We have {}, {}.", natural(step.args[0]), reason)
    else:
        writer.say("We claim that {}.", natural(step.args[0]))
        with writer.item():
            writer.argue(fact)
    writer.argue(rest)


@words_for("name")
def _name(writer: Writer, step: Step) -> None:
    writer.say("Put {}.", eq(*step.args))
    writer.argue(step.children[-1])


@words_for("witness")
def _witness(writer: Writer, step: Step) -> None:
    writer.reduce(phrase("Take {}. We must show that", eq(step.claim.args[0], step.args[0])), step.children[-1])


@words_for("rewrite", "eliminate")
def _rewrite(writer: Writer, step: Step) -> None:
    equation, rest = step.children
    if not is_plain(equation):
        writer.say("First, {}.", eq(*step.args))
        with writer.item():
            writer.argue(equation)
        writer.reduce(phrase("So it remains to show that"), rest)
    elif rest.claim is step.claim:
        writer.argue(rest)
    else:
        writer.reduce(phrase("Since {}, we must show that", eq(*step.args)), rest)


@words_for("keep", "instantiate")
def _silently(writer: Writer, step: Step) -> None:
    *sides, rest = step.children
    writer.support(sides, step)
    writer.argue(rest)


@words_for("simplify", "normalise")
def _simplify(writer: Writer, step: Step) -> None:
    child = essence(step.children[0])
    # Two rearrangements in a row read as one.
    while child.rule in ("simplify", "normalise") and child.children:
        child = essence(child.children[0])
    if child.claim is step.claim:
        writer.argue(child)
    else:
        writer.reduce(phrase("This is equivalent to"), child)


@words_for("scale")
def _scale(writer: Writer, step: Step) -> None:
    positive, rest = step.children
    if not is_plain(positive):
        writer.state(positive)
    weight = simplest(step, step.args[0])
    if weight.op == "num" or weight.size > _LARGEST_WEIGHT_SHOWN:
        writer.reduce(phrase("This is equivalent to"), rest)
    else:
        writer.reduce(phrase("Multiplying by {}, which is positive, we must show that", weight), rest)


@words_for("factors")
def _factors(writer: Writer, step: Step) -> None:
    left, right = step.claim.args
    gap = right if left is ZERO else sub(right, left)
    writer.say("We have {}, so we look at each factor.", eq(gap, mul(*step.args)))
    for child in step.children:
        writer.state(child)


@words_for("transitive")
def _add(writer: Writer, step: Step) -> None:
    writer.say("The claim is the sum of two simpler ones.")
    for child in step.children:
        writer.state(child)


@words_for("increasing")
def _increasing(writer: Writer, step: Step) -> None:
    conditions, rest = step.children
    image = step.args[0]
    if image.op == "pow":
        move = phrase("Raising both sides to the power {}", image.args[1])
    else:
        move = phrase(_APPLYING.get(image.op, f"Since {image.op} increases"))
    writer.support([conditions], step)
    writer.reduce(phrase("{}, it suffices to show that", move), rest)


@words_for("name_constants")
def _constants(writer: Writer, step: Step) -> None:
    constants = phrase("With the constant{} {}", "s" * (len(step.args) > 1), listed(step.args))
    writer.reduce(phrase("{}, we must show that", constants), step.children[-1])


@words_for("generic_outcome")
def _at_an_outcome(writer: Writer, step: Step) -> None:
    writer.say("Fix an outcome.")
    writer.argue(step.children[-1])


@words_for("generalise")
def _generalise(writer: Writer, step: Step) -> None:
    *sides, rest = step.children
    writer.support(sides, step)
    names = [eq(letter, value) for value, letter in zip(step.args[::2], step.args[1::2], strict=True)]
    writer.reduce(phrase("With {}, we must show that", listed(names)), rest)


@words_for("induction")
def _induction(writer: Writer, step: Step) -> None:
    letter, statement, start, _ = step.args
    *sides, base, inductive, rest = step.children
    writer.say("We show by induction on {} that {}.", apply("ge", letter, start), natural(statement))
    writer.support(sides, step)
    for opening, child in (("To start, we need", base), ("For the step, we assume this and need", inductive)):
        with writer.item():
            writer.reduce(phrase(opening), child)
    if not is_plain(rest):
        writer.argue(rest)
