"""Hypotheses in words: "let $X$ and $Y$ be independent", "a positive integer $n$", "with mean $\\mu$"."""

import re
from collections.abc import Iterator

from derive.document.readings import read_if_possible
from derive.notation import Vocabulary
from derive.terms import Term
from derive.terms.build import conjuncts

_SYNONYMS = {
    "iid": r"iid|srs|random sample|independent,? (?:and )?identically distributed",
    "independent": r"(?<!pairwise )(?<!linearly )(?<!conditionally )independent(?! of)",
    "random": r"random variables?|rvs?|indicator(?: variables?)?|estimator",
    "events": r"events?",
    "disjoint": r"disjoint events|mutually exclusive",
    "positive": r"positive(?! (?:semi|def))",
    "nonnegative": r"non-? ?negative",
    "negative": r"(?<!non-)(?<!non )negative(?! (?:semi|def|binomial))",
    "nonzero": r"non-? ?zero",
    "integer": r"integers?",
    "natural": r"natural numbers?",
    "real": r"real(?! symmetric)|reals",
    "convex": r"(?<!-)convex(?! (?:sub)?set| and open| comb| hull)",
    "concave": r"(?<!-)concave",
    "increasing": r"(?<!non-)increasing|non-?decreasing",
    "decreasing": r"(?<!non-)decreasing|non-?increasing",
    "standard normal": r"standard (?:normal|gaussian)",
    "rademacher": r"rademacher",
    "centred": r"cent(?:e?red)|mean[ -]zero|zero[ -]mean",
}
_ADJECTIVE = re.compile("|".join(rf"\b({spellings})\b" for spellings in _SYNONYMS.values()))
_PREDICATE = re.compile(
    r"(?:(?:to )?be|is|are|denotes?|(?=positive|non|real|indep|iid|convex|concave|an? ))"
    r"((?:(?!\b(?:if|then|so|that|which|whose|when|since|because|for|on|in|we|but|from|of the|where|not|or|"
    r"iff)\b)[\w -]|, (?=and|non|indep|pos))*)"
)
_ATTRIBUTE = re.compile(
    r"(?:\b(?:iid|independent|random|positive|non-? ?negative|negative|non-?zero|integers?|natural|reals?|convex|"
    r"concave|"
    r"(?:non-?)?(?:in|de)creasing|variables?|numbers?|functions?|constants?|events?|standard|normal|sample|srs|"
    r"estimator),? ?)+$"
)
_MOMENT = re.compile(r"\b(?:(mean|expectation|expected value)|(variance)|(standard deviation))s?(?: is| of)?$")
_LAW = re.compile(
    r"\b(bernoulli|poisson|exponential)\b[\w ]*?(?:(?:with|of) (?:success )?(?:parameter|rate|probability)| ?\()$"
)
_RESTRICTING = re.compile(
    r"\b(?:large|small|enough|suitabl\w+|appropriate\w*|some|exists?|optim\w+|best|minimi[sz]\w+|maximi[sz]\w+|roots?|"
    r"solutions?|chosen|choose|determine|constants?|satisf\w+|critical|stationary|fixed point|smallest|largest|"
    r"unique)\b"
)
_LIES_IN = re.compile(
    r"(?:(?:is|are|be|lies?|takes? values|is a number) )?(?:in|from|within)(?: the(?: \w+)? interval)?"
)
_RELATING = re.compile(
    r"\b(?:sums?|add|total|equals?|same|complement\w*|ratio|proportional|inverse|reciprocal|conjugate|product|"
    r"twice|half|"
    r"roots?|satisf\w+|mean|average|difference|remaining|unit|orthogonal|eigen\w+|legs?|hypotenuse|circle)\b"
)
_COUNT = re.compile(r"\d*[nmkrdNMK](?: ?[-+] ?\w)?")
_COUNTED = re.compile(r"(?:indep|iid|ident|non|positive|real|random|bernoulli|indicator)[\w ,-]*?[a-z]s\b")
"""The n of "n independent variables" only counts them."""
_INTRODUCING = re.compile(r"(?:be|denote|represent)\b")
_QUANTIFYING = re.compile(r"\bfor (?:all|any|every|each)(?: \w+){0,3}$")
_ABOUT_FUNCTIONS = ("convex", "concave", "increasing", "decreasing")
_TOPICS = {
    "matrices": r"\b(?:matri(?:x|ces)|linear (?:operator|map)s?|commut\w+|groups?|quaternions?)\b",
    "special matrices": r"\b(?:skew|anti-? ?(?:symm|commut)|ortho[gn]|perpendicular|nilpotent|involut|reflect|"
    r"householder|permutation|own inverse|unit (?:vector|norm|length))",
    "other products": r"\b(?:(?:element|entry|component)[- ]?wise|hadamard|row[- ](?:reduc|operation)|echelon)",
    "indicators": r"\b(?:indicators?|bernoulli|binary)\b",
    "probability": r"\b(?:probab\w+|random|chance|coins?|bernoulli|binomial|expect\w+|variance)\b",
    "complex": r"\b(?:complex|imaginary|fourier|characteristic function)\b",
    "function classes": r"\b(?:convex\w*|concav\w+|smooth\w*|lipschitz)\b",
    "convex": r"\bconvex\w*",
    "concave": r"\bconcav\w+",
    "special functions": r"\b(?:affine|linear (?:function|map|loss)|homogeneous|non-?convex|periodic|"
    r"(?:in|de)creasing|monoton|utility)",
    "discrete": r"\b(?:discrete\w*|integers?|digits?|dice|die)\b",
    "normal": r"\b(?:normal\w*|gaussian|central limit|clt|z[- ](?:score|table)s?|standardi[sz]\w+)\b",
    "numerical methods": r"\b(?:simpson|trapez\w+|riemann sum|midpoint rule|euler's method|runge|monte carlo|"
    r"(?:finite|forward|backward|central) difference|quadrature|taylor polynomial)",
    "symmetry": r"\bsymmetr",
    "induction": r"\b(?:induct\w+|base case)\b",
    "modular": r"\b(?:modulo|mod|congruen\w+|finite field|boolean|xor|in binary|hexadecimal)\b",
}


def described(subjects: str, before: str, after: str, syntax: str, vocabulary: Vocabulary) -> Iterator[Term]:
    """What the words on either side say of a list of names."""
    attribute, predicate = _ATTRIBUTE.search(before[-80:]), _PREDICATE.match(after)
    words = f"{attribute[0] if attribute else ''} {predicate[1] if predicate else ''}"
    if re.search(r"\b(?:vectors?|matri|sets?\b|graphs?|definite|sub)", words):
        return
    if _COUNT.fullmatch(subjects) and not attribute and _COUNTED.match(after):
        return
    is_function = "function" in words
    for match in _ADJECTIVE.finditer(words):
        adjective = list(_SYNONYMS)[(match.lastindex or 1) - 1]
        if is_function and adjective not in _ABOUT_FUNCTIONS:
            continue
        yield from _given(subjects, adjective, syntax, vocabulary)


def property_of(subjects: str, before: str, value: str, syntax: str, vocabulary: Vocabulary) -> Iterator[Term]:
    """What a formula says of some random variables when it follows words such as "with mean"."""
    if moment := _MOMENT.search(before):
        word = "mean" if moment[1] else "variance"
        yield from _given(subjects, word, syntax, vocabulary, f"({value})^2" if moment[3] else value)
    elif ((law := _LAW.search(before)) and law[1] != "exponential") or (law and "rate" in before):
        yield from _given(subjects, law[1].title(), syntax, vocabulary, f"({value})")


def located(subjects: str, before: str, collection: str, syntax: str, vocabulary: Vocabulary) -> tuple[Term, ...]:
    """What "$x$ lies in $[0, 1]$" says."""
    if not _LIES_IN.fullmatch(before) or not collection.startswith(("[", "(", "\\left", "\\mathbb")):
        return ()
    return _read(f"{subjects} ∈ {collection}", syntax, vocabulary)


def _given(subjects: str, words: str, syntax: str, vocabulary: Vocabulary, value: str = "") -> tuple[Term, ...]:
    text = rf"{subjects} \text{{ {words} }} {value}" if syntax == "latex" else f"{subjects} {words} {value}"
    return _read(text, syntax, vocabulary)


def _read(text: str, syntax: str, vocabulary: Vocabulary) -> tuple[Term, ...]:
    term = read_if_possible(text, syntax, vocabulary)
    return conjuncts(term) if term else ()


def restricts(words: str) -> bool:
    return bool(_RESTRICTING.search(words))


def relates(words: str) -> bool:
    return bool(_RELATING.search(words))


def introduces(before: str, after: str) -> bool:
    """Whether a name starts a new life here, as in "let $X$ be" and "for all real $x$"."""
    return bool(_INTRODUCING.match(after) or _QUANTIFYING.search(before[-60:]))


def topics_of(words: str) -> set[str]:
    return {topic for topic, pattern in _TOPICS.items() if re.search(pattern, words)}
