"""Vectors become sequences of coordinates, and their norms and inner products become sums."""

from derive.terms.build import (
    ONE,
    ZERO,
    add,
    all_of,
    apply,
    eq,
    in_range,
    integer,
    le,
    lt,
    mul,
    power,
    rebuild,
    split_coefficient,
    sqrt,
    summands,
)
from derive.terms.build import sub as subtract
from derive.terms.indices import for_each
from derive.terms.letters import ASIDE, DECLARATIONS, MeaningError, Sequent, member_of, shown
from derive.terms.operators import PROPERTIES, SCOPE
from derive.terms.substitution import fresh
from derive.terms.term import Term, head_name

_LETTERS = ("sym", "at", "call")
_LINEAR_BINDERS = ("sum", "integral", "limit", "derivative")
_VECTOR_OPERATORS = frozenset({"inner", "norm", "space"})
_MATRIX_LIKE = frozenset("ABDHIJMPQUVW") | {"\\Sigma", "\\Lambda", "\\Phi"}


def _key(letter: Term) -> tuple[str, int]:
    return head_name(letter), len(letter.args)


def _declared(given: Term) -> list[tuple[Term, Term | None]]:
    """The vectors that a given declares, each with its dimension if one is named."""
    while given.op in ("forall", "implies"):
        given = given.args[1]
    if given.op == "in" and given.args[1].op == "space":
        return [(member_of(given.args[0]), given.args[1].args[0])]
    if given.op == "declare" and given.data == "vector":
        return [(member_of(item), None) for item in given.args]
    return []


def _is_bold(term: Term) -> bool:
    return term.op in ("sym", "at") and term.data.startswith(("\\mathbf{", "\\vec{"))


def bold_factors(term: Term) -> list[Term]:
    """Letters in bold or under an arrow that are multiplied together. Numbers would obey laws that they do not."""
    found: list[Term] = []
    for product in (node for node in term.walk() if node.op == "mul"):
        bold = [[part for part in summands(factor) if _is_bold(split_coefficient(part)[1])] for factor in product.args]
        if sum(map(bool, bold)) > 1:
            found += (split_coefficient(part)[1] for parts in bold for part in parts)
    return found


class Vectors:
    """Which letters of a sequent are vectors, as declared or as evident from their place in a norm or a product."""

    def __init__(self, sequent: Sequent) -> None:
        names = sequent.names()
        self.index = fresh(names, "j")
        declared = [pair for given in sequent.givens for pair in _declared(given)]
        known_keys = {_key(item) for item, _ in declared if item.op in _LETTERS}
        for letter in (letter for formula in sequent.formulas for letter in bold_factors(formula)):
            if _key(letter) not in known_keys:
                if letter.data.partition("{")[2].lstrip("\\")[0].isupper():
                    raise MeaningError(f"{letter.data} may be a matrix, and matrices are not supported")
                declared.append((letter, None))
        named = list(dict.fromkeys(dimension for _, dimension in declared if dimension))
        self.default = named[0] if len(named) == 1 else fresh(names, "d")
        self.dimensions = {_key(item): size or self.default for item, size in declared if item.op in _LETTERS}
        self.scalars: set[str] = set()
        if not declared and not any(formula.ops & _VECTOR_OPERATORS for formula in sequent.formulas):
            return
        for node in sequent.subterms():
            if node.op in ("le", "lt", "integer", "pow"):
                self.scalars.update(name for arg in node.args for name in self._scalar_letters(arg))
        known = -1
        while known < len(self.dimensions):
            known = len(self.dimensions)
            for node in sequent.subterms():
                if node.op in ("inner", "norm") or (node.op in ("eq", "add") and any(map(self.dimension, node.args))):
                    size = next(filter(None, map(self.dimension, node.args)), self.default)
                    for arg in node.args:
                        self._infer(arg, size, evident=node.op != "add")

    def _scalar_letters(self, term: Term) -> set[str]:
        if term.op in _LETTERS:
            return {head_name(term)}
        inside = term.args if term.op in ("add", "mul", "pow", "abs") and not self._mentions_vector(term) else ()
        return {name for arg in inside for name in self._scalar_letters(arg)}

    def _mentions_vector(self, term: Term) -> bool:
        return term.op not in ("inner", "norm") and (
            bool(term.op in _LETTERS and self.dimension(term)) or any(map(self._mentions_vector, term.args))
        )

    def _infer(self, term: Term, size: Term, *, evident: bool) -> None:
        """The term stands where a vector must."""
        if term.op == "add":
            for part in term.args:
                self._infer(part, size, evident=evident)
        elif term.op in _LINEAR_BINDERS or term.op == "E":
            self._infer(term.args[term.op != "E"], size, evident=evident)
        elif term.op == "mul":
            factors = [factor for factor in term.args if self.dimension(factor)]
            factors = factors or [factor for factor in term.args if self._may_be_vector(factor)]
            latin = [factor for factor in factors if factor.op != "sym" or not factor.data.startswith("\\")]
            if len(latin or factors) == 1:
                self._infer((latin or factors)[0], size, evident=evident)
        elif term.op in _LETTERS and (evident or term.op == "call") and self._may_be_vector(term):
            self.dimensions.setdefault(_key(term), size)

    def _may_be_vector(self, term: Term) -> bool:
        if term.op in _LETTERS:
            is_function = term.op == "sym" and term.data == "f"
            return head_name(term) not in self.scalars and term.data not in _MATRIX_LIKE and not is_function
        inside = term.args[1:2] if term.op in _LINEAR_BINDERS else term.args if term.op in ("add", "mul", "E") else ()
        return any(map(self._may_be_vector, inside))

    def dimension(self, term: Term) -> Term | None:
        """None for a scalar."""
        if term.op in _LETTERS:
            if term.op == "call" and term.data.startswith("\\nabla"):
                return next(filter(None, map(self.dimension, term.args)), self.dimensions.get(_key(term)))
            return self.dimensions.get(_key(term))
        if term.op in _LINEAR_BINDERS or term.op == "E":
            return self.dimension(term.args[term.op != "E"])
        sizes = list(filter(None, map(self.dimension, term.args))) if term.op in ("add", "mul") else []
        return sizes[0] if sizes and (term.op == "add" or len(sizes) != 2) else None

    def _common_dimension(self, *terms: Term) -> Term:
        sizes = {self.dimension(term) for term in terms if term is not ZERO} or {self.default}
        size = sizes.pop()
        if size is None or None in sizes:
            unknown = {name for term in terms if not self.dimension(term) for name in term.free}
            advice = f": if one of {', '.join(sorted(map(shown, unknown)))} is a vector, declare it" if unknown else ""
            raise MeaningError(f"a scalar stands where a vector is needed{advice}")
        if sizes:
            raise MeaningError("vectors of different dimensions are combined")
        return size

    def _entry(self, term: Term) -> Term:
        """The coordinate of a vector at `self.index`."""
        if term is ZERO:
            return term
        if term.op == "add":
            self._common_dimension(*term.args)
            return add(*map(self._entry, term.args))
        if term.op == "mul":
            return self._scaled(term)
        if term.op in ("sym", "at"):
            return Term("at", (*map(self.scalar, term.args), self.index), term.data)
        if term.op == "call":
            return Term("call", (self.index, *map(self._whole, term.args)), term.data.removesuffix("_") + "_")
        body = term.op != "E"
        return term.with_args(
            tuple((self._entry if at == body else self._whole)(arg) for at, arg in enumerate(term.args))
        )

    def _scaled(self, product: Term) -> Term:
        vectors = [factor for factor in product.args if self.dimension(factor)]
        if len(vectors) > 1:
            raise MeaningError(r"a product of several vectors is ambiguous: write \langle u, v \rangle")
        for factor in product.args:
            is_letter = factor.op in _LETTERS and factor not in vectors
            if is_letter and factor.data in _MATRIX_LIKE and head_name(factor) not in self.scalars:
                raise MeaningError(f"{factor.data} may be a matrix, and matrices are not supported")
        return mul(*(self._entry(factor) if factor in vectors else self.scalar(factor) for factor in product.args))

    def _over_coordinates(self, op: str, body: Term, *vectors: Term) -> Term:
        return Term(op, (self.index, body, ONE, self._common_dimension(*vectors)))

    def _whole(self, term: Term) -> Term:
        """A scalar or a vector as one argument."""
        if term.op == "family":
            return term.with_args((term.args[0], self._whole(term.args[1]), *term.args[2:]))
        return self._over_coordinates("vector", self._entry(term), term) if self.dimension(term) else self.scalar(term)

    def _inner(self, left: Term, right: Term) -> Term:
        self._common_dimension(left, right)
        body = power(self._entry(left), 2) if left is right else mul(self._entry(left), self._entry(right))
        return self._over_coordinates("sum", body, left, right)

    def _norm(self, vector: Term, kind: str | None) -> Term:
        if kind is None:
            return sqrt(self._inner(vector, vector))
        self._common_dimension(vector)
        if kind not in ("1", "inf"):
            raise MeaningError("only the Euclidean norm, the 1-norm and the maximum norm are supported")
        return self._over_coordinates("sum" if kind == "1" else "maximum", apply("abs", self._entry(vector)), vector)

    def scalar(self, term: Term) -> Term:
        """A scalar or a formula, in coordinates."""
        if _declared(term):
            return all_of()
        if term.op in PROPERTIES:
            return term
        if self.dimension(term):
            raise MeaningError("a vector stands where a scalar is needed")
        vectors = [arg for arg in term.args if self.dimension(arg)]
        match term.op, term.args:
            case "inner", (left, right):
                return self._inner(left, right)
            case "norm", (vector,):
                return self._norm(vector, term.data)
            case "abs", (vector,) if vectors:
                return self._norm(vector, None)
            case "pow", (base, exponent) if base.op == "norm" and base.data is None and exponent.data == 2:
                return self._inner(base.args[0], base.args[0])
            case "mul", factors if vectors:
                return mul(*(self.scalar(factor) for factor in factors if factor not in vectors), self._inner(*vectors))
            case "eq", (left, right) if vectors:
                coordinates = in_range(self.index, ONE, self._common_dimension(left, right))
                return for_each(self.index, coordinates, eq(self._entry(left), self._entry(right)))
            case "ne", (left, right) if vectors:
                return lt(0, self._inner(subtract(left, right), subtract(left, right)))
            case "E", (body, *conditions):
                return term.with_args((self.scalar(body), *map(self._whole, conditions)))
        if term.op in SCOPE and _key(term.args[0]) in self.dimensions:
            raise MeaningError(f"{term.args[0].data} is a vector, and only a scalar can be a bound letter")
        whole = term.op in ("call", "list", ASIDE) or term.op in DECLARATIONS - {"distributed"}
        return rebuild(term, tuple(map(self._whole if whole else self.scalar, term.args)))

    def in_coordinates(self, sequent: Sequent) -> Sequent:
        if not self.dimensions and not any(formula.ops & _VECTOR_OPERATORS for formula in sequent.formulas):
            return sequent
        sequent = sequent.map(self.scalar)
        sizes = [size for size in dict.fromkeys(self.dimensions.values()) if size.free]
        proper = tuple(fact for size in sizes for fact in (integer(size), le(1, size)))
        return Sequent((*proper, *sequent.givens), sequent.claim)
