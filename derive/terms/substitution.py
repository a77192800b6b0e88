"""Replacing subterms without capturing a bound letter."""

from collections.abc import Callable, Collection, Mapping

from derive.terms.build import rebuild, sym
from derive.terms.operators import SCOPE
from derive.terms.term import Term


def fresh(taken: Collection[str], stem: str = "x") -> Term:
    """A letter like `stem` whose name is not taken."""
    name = stem.partition("#")[0]
    while name in taken:
        name += "'"
    return sym(name)


def names_in(*terms: Term) -> frozenset[str]:
    return frozenset().union(*(term.free for term in terms))


def substitute(term: Term, replacements: Mapping[Term, Term], *, tidy: bool = True) -> Term:
    """Replace, all at once, each occurrence of a key in which no letter is bound.

    With `tidy` off, the result keeps the shape that its author wrote.
    """
    join: Callable[[Term, tuple[Term, ...]], Term] = rebuild if tidy else Term.with_args
    done: dict[Term, Term] = dict(replacements)

    def visit(node: Term) -> Term:
        if node in done:
            return done[node]
        live = {old: new for old, new in replacements.items() if old.free <= node.free}
        scope = SCOPE.get(node.op, 0)
        if not live or not node.args:
            result = node
        elif scope:
            letter, inside = node.args[0], node.args[1:scope]
            reachable = names_in(*inside) - letter.free
            live = {old: new for old, new in live.items() if old.free <= reachable}
            if letter.data in names_in(*live.values()):
                renamed = fresh(names_in(*inside, *live, *live.values()), letter.data)
                live[letter], letter = renamed, renamed
            inside = tuple(substitute(arg, live, tidy=tidy) for arg in inside)
            result = node.with_args((letter, *inside, *map(visit, node.args[scope:])))
        else:
            args = tuple(map(visit, node.args))
            result = node if args == node.args else join(node, args)
        done[node] = result
        return result

    return visit(term)


def with_parts(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Unlike `substitute`, this reaches a part that has a bound letter, which then binds the new part too."""
    return replacements.get(term) or term.with_args(tuple(with_parts(arg, replacements) for arg in term.args))


def with_part(term: Term, part: Term, new: Term) -> Term:
    return with_parts(term, {part: new})


def instance(binder: Term, value: Term, part: int = 1) -> Term:
    """The body of a binder, or its condition if `part` is 2, with `value` for the bound letter."""
    return substitute(binder.args[part], {binder.args[0]: value})


def substitute_function(
    term: Term, op: str, name: str, parameters: tuple[Term, ...], body: Term, *, tidy: bool = True
) -> Term:
    """Replace each use of an unknown function (`op` is call) or sequence (`at`) by its definition."""
    outer = body.free - names_in(*parameters)

    def visit(node: Term) -> Term:
        if op not in node.ops:
            return node
        args, scope = node.args, SCOPE.get(node.op, 0)
        if scope and args[0].data in outer:
            renamed = {args[0]: fresh(outer | names_in(*args), args[0].data)}
            args = (*(substitute(arg, renamed, tidy=tidy) for arg in args[:scope]), *args[scope:])
        args = tuple(map(visit, args))
        if node.op == op and node.data == name and len(args) == len(parameters):
            return substitute(body, dict(zip(parameters, args, strict=True)), tidy=tidy)
        return rebuild(node, args) if tidy else node.with_args(args)

    return visit(term)
