"""What each operator means. The reader, the evaluator and the kernel all answer to this page.

Core operators
--------------
num                       an exact rational, in `data`
sym                       a real letter. `data` is its LaTeX: `x`, `\\lambda`, `\\hat{x}`, `x'`, `x_{\\max}`
pi, infinity              `infinity` and its negative stand only as limits of binders and values of limits
at(i, ...)                an entry of the unknown sequence named in `data`: x_i, x_1, a_{ij}
call(x, ...)              the unknown total function named in `data`. A name that ends in `_` takes its
                          subscript as first argument: f_i(x) is call["f_"](i, x)
add(...), mul(...)        0 * u is defined only where u is
pow(b, p)                 defined for b > 0; for b = 0 and p >= 0, with 0^0 = 1; and for b < 0 when p is
                          rational with an odd denominator
FUNCTIONS                 one argument, on their real domains. factorial(x) is gamma(x + 1), for x > -1
binomial(n, k)            for an integer k: n(n-1)...(n-k+1)/k!, and 0 when k < 0
min(...), max(...)
cases(v1, c1, v2, c2...)  the value of the first condition that holds; undefined if none does
indicator(c)              1 where the formula c holds, else 0

Binders: the bound letter comes first, then the body.
sum, product (k, body, low, high)    over the integers low <= k <= high, with integer limits; empty if
                                     high < low. With high = infinity, the limit of the partial results
maximum, minimum (k, body, low, high)  over a non-empty, finite range of integers
integral(x, body, low, high)         Lebesgue integral, oriented; the body may be undefined at finitely many points
limit(x, body, point)                `data` is "+" or "-" for one side, "n" along the integers, or None. It is defined
                                     if finite; a side on which the body is nowhere defined does not count
derivative(x, body, point)           the derivative of the body in x, at x = point
sup, inf (x, body, condition)        over the reals that meet the condition; `data` "attained" for max and min
expect(w, body)                      the mean over outcomes w. A random variable is a `call` whose last
                                     argument is the outcome
forall, exists (x, formula)          over the reals
almost(w, formula)                   the formula holds for almost every outcome w
conditional(w, body, list(...), v)   the mean of the body given the listed variables, at the outcome v
vector(j, entry, low, high)          all the entries as one object: an argument of a `call`, or an item of a list

Declarations of random variables. An item of a `list` is a term in w, a `vector`, an inner `list` (its
items taken together, as one), or family(k, item, low, high), which stands for one item for each k.
independent(w, list(item, ...))      the items are mutually independent
identical(w, list(item, ...))        the items all have the same distribution
law(w, variable, parameter, ...)     the distribution named in `data`, as for `distributed` below
An event A is the formula call["A"](w) = 1, for a variable that is almost surely 0 or 1. X_i is
call["X_"](i, w). defined(expect(w, u)) says that u is almost surely defined and that E|u| is finite.

Formulas: true, false, lt, le, eq, ne, integer(x), not, and, or, iff, implies, and `defined(u)`.
`and`, `or` and `implies` read from left to right, so a later part need only be defined where it matters.
member(x, T)              x lies in the unknown set T, a `sym`
lesssim(a, b)             a <= K b for one constant K wherever the hypotheses hold. Further arguments are
                          letters that K may depend on
shape(f(x))               the function is `data`: convex, concave, increasing, decreasing (both in the weak sense)
lipschitz(f(x), L)        in both, the argument x is a placeholder

Written forms
-------------
These keep what the author wrote, and `lower` replaces each by core operators with the same value and domain.
decimal                   `data` holds the digits as printed
e, neg(u), div(u, v), sqrt(u), root(u, n), logbase(u, base), positive_part(u), cot, sec, csc, coth, sech
gt, ge                    a chain a <= b < c is `and` of its links
pow, sum, product         with `data` "sympy": taken only where SymPy's meaning is the one above. See `ranges.py`
in(x, set)                a set is numbers (`data` R, Z or N), interval(low, high) with its brackets in `data`
                          such as "[)", finite(...), space(d) for R^d, or a `sym`

These depend on declarations, and `elaborate` replaces them.
E(u), E(u, given...)      a condition is a random variable or a formula
P(c), P(c, given...), Var(u), Cov(u, v)
event(A)                  the `sym` or `at` A as a formula; complement, union and intersection are not, or, and
union, intersection (k, formula, low, high)
inner(u, v), norm(u)      `data` of a norm is "1", "inf", or None for the Euclidean one
family(k, item, low, high)  X_1, ..., X_n among the arguments of a declaration
declare(item, ...)        `data` is random, independent, iid, events, vector or constant
distributed(item, parameter, ...)  `data` is bernoulli, binomial, uniform, normal (mean, variance), poisson,
                          exponential (rate), geometric (from 1) or rademacher
copy(item, original)      an independent copy

Never judged by value: approx(a, b), defines(a, b) for `:=`, and order(u) with `data` O, o, Theta or Omega.
"""

FUNCTIONS = frozenset(
    {"exp", "log", "abs", "sign", "floor", "ceiling", "factorial", "gamma", "erf"}
    | {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"}
)
RANGED = frozenset({"sum", "product", "maximum", "minimum", "union", "intersection", "family", "vector"})

SCOPE: dict[str, int] = {
    **dict.fromkeys(RANGED, 2),
    **dict.fromkeys(("integral", "limit", "derivative", "expect", "forall", "exists", "almost"), 2),
    **dict.fromkeys(("independent", "identical", "law"), 2),
    **dict.fromkeys(("sup", "inf", "conditional"), 3),
}
"""For each binder, how many leading arguments lie in the scope of its letter, the letter included."""

COMPARISONS = frozenset({"lt", "le", "eq", "ne"})
REVERSED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
"""Each inequality as it reads from right to left."""
RELATIONS = COMPARISONS | {"gt", "ge", "lesssim", "approx", "defines"}
CONNECTIVES = frozenset({"true", "false", "not", "and", "or", "implies", "iff"})
PROPERTIES = frozenset({"shape", "lipschitz"})
"""Formulas about a function as a whole, whose argument is a placeholder."""
AS_IN_SYMPY = "sympy"
"""Marks an odd root, which SymPy takes to be complex below 0, or a range, which SymPy may run backwards."""
