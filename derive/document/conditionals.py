"""p(x | y), p(x, y) and p(y) as the densities of one joint law, which gives Bayes's rule and the chain rule."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from derive.document.shorthand import TAKES_THE_VALUE
from derive.document.steps import Rewriting
from derive.document.variants import plain_slips, rewritten
from derive.notation import latex
from derive.refute.edits import Edit
from derive.terms import Term
from derive.terms.build import ZERO, lt, sym
from derive.terms.operators import SCOPE
from derive.terms.substitution import with_part, with_parts

_DENSITY = re.compile(r"(?P<plain>[pPf]|\\pi)|\\mathrm\{(?:[pPf]|pi)given(?P<more>x*)\}")
_JOINT = r"\mathrm{law}"
_MEANING = "its densities belong to one joint law"


def as_joint_densities(statement: Term) -> Iterator[Rewriting]:
    densities = _densities(statement)
    if statement.op != "eq" or not any(conditions for _, conditions in densities.values()):
        return
    # p(x) and f(x) are two laws.
    if len(set(densities.values())) < len(densities) or (joint := _with_joints(statement)) is None:
        return
    slips = rewritten(chain(_exchanges(statement), plain_slips(statement)), _with_joints)
    positive = (lt(ZERO, each) for each in joint.walk() if _is_a_joint(each) and each.free <= joint.free)
    yield Rewriting(joint, tuple(positive), _MEANING, slips=slips)


def _densities(statement: Term) -> dict[Term, tuple[tuple[Term, ...], tuple[Term, ...]]]:
    """Each with its variables and its conditions."""
    found = {}
    for node in statement.walk():
        if node.op == "call" and (match := _DENSITY.fullmatch(node.data)):
            count = len(node.args) if match["plain"] else len(match["more"]) + 1
            found[node] = node.args[:count], node.args[count:]
    return found


def _with_joints(statement: Term) -> Term | None:
    values = {}
    for density, (variables, conditions) in _densities(statement).items():
        whole, given = (_joint(each, statement) for each in ((*variables, *conditions), conditions))
        if whole is None:
            return None
        values[density] = Term("div", (whole, given)) if given else whole
    return with_parts(statement, values)


def _joint(arguments: Sequence[Term], statement: Term) -> Term | None:
    """None unless each argument names another variable."""
    names = {_variable(each): each for each in arguments}
    if not names or "" in names or len(names) < len(arguments):
        return None
    ordered = sorted(names)
    if not statement.ops & SCOPE.keys():
        # One number is easier to judge than a function of many arguments.
        return sym(f"{_JOINT}_{{{','.join(_spelling(names[each]) for each in ordered)}}}")
    return Term("call", tuple(names[each] for each in ordered), f"{_JOINT}_{{{','.join(ordered)}}}")


def _variable(argument: Term) -> str:
    if argument.op == "call" and (match := TAKES_THE_VALUE.fullmatch(argument.data)):
        return match[1]
    if argument.op == "at" and all(each.op in ("sym", "num") for each in argument.args):
        return f"{argument.data}_{{{','.join(str(each.data) for each in argument.args)}}}"
    return argument.data if argument.op == "sym" else ""


def _spelling(argument: Term) -> str:
    return f"{_variable(argument)}={latex(argument.args[0])}" if argument.op == "call" else _variable(argument)


def _is_a_joint(term: Term) -> bool:
    return term.op in ("sym", "call") and term.data.startswith(_JOINT)


def _exchanges(statement: Term) -> Iterator[Edit]:
    """A variable and its condition changed round, or the density of one variable for that of another."""
    densities = _densities(statement)
    named = dict.fromkeys(arg for each in densities for arg in each.args)
    for density, (variables, conditions) in densities.items():
        turned = [density.args[::-1]] if len(variables) == len(conditions) == 1 else []
        for arguments in [(each,) for each in named] if len(density.args) == 1 else turned:
            left, right = statement.args
            other = density.with_args(arguments)
            yield Edit(statement.with_args((left, with_part(right, density, other))), "a variable of a density")
