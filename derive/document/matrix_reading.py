"""Reading a member again, with its factors in order and its transposes kept.

The notation of matrices is spelled as powers and calls that the reader knows. These then become the operators
transpose, identity, trace, det, diag, frobenius and grid(row(...), ...), which never reach the judge.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from derive.document.readings import remembered
from derive.document.shorthand import with_arguments
from derive.notation import ReadError, Vocabulary, learn, read
from derive.notation.forms import is_formula
from derive.terms import Term
from derive.terms.build import MINUS_ONE, num, sym

ONES = sym(r"\mathbf{\iota}")
_MARK = r"\mathrm{transposed}"
_OPERATORS = {rf"\mathrm{{{op}}}": op for op in ("trace", "det", "diag", "frobenius", "grid", "row")}
_FONT = r"\\(?:math[a-z]+|text[a-z]*|operatorname|rm|sf)\s*"
_T = rf"(?:\\top|\\intercal|T|{_FONT}(?:\{{\s*T\s*\}}|T))"
_BOLD = r"\\(?:mathbf|boldsymbol|bm|textbf)"
_LETTER = rf"(?:{_BOLD}\s*)?(?:\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|\\[A-Za-z]+|[A-Za-z])"
_NORM = r"(?:\\left|\\right)?(?:\\\||\|\||\\[lr]?Vert)"
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\mathit\s*\{(\\?[A-Za-z]+)\}", r" \1 "),
        (rf"({_BOLD})\s*\{{\s*\{{(\\?[A-Za-z]+)\}}\s*\}}", r"\1{\2}"),
        (r"\\textbf(?=\{[A-Za-z]\})", r"\\mathbf"),
        (rf"{_BOLD}\s*\{{?1\}}|\{{\\bf ?1\}}", lambda _: ONES.data),
        (rf"{_BOLD}\s*\{{\s*(\\nabla|0)\s*\}}|\{{\\bf ?(0)\}}", r" \1\2 "),
        (rf"(?<![A-Za-z])(?:(?:{_BOLD}|\\mathbb)\s*\{{\s*I\s*\}}|I(?=_))(?:_(?:[a-zN]|\{{\D*?\}}))?", " I"),
        (rf"\^\s*(?:{_T}|\{{\s*(?:\\!)?{_T}\s*\}})", lambda _: f"^{{{_MARK}}}"),
        (rf"\^\s*\{{\s*-\s*{_T}\s*\}}", lambda _: f"^{{-{_MARK}}}"),
        (rf"\^\s*\{{\s*(\*|\([a-z]\))\s*{_T}\s*\}}", lambda match: f"^{{{match[1]}}}^{{{_MARK}}}"),
        (rf"(?:{_FONT}\{{\s*(?:[Tt]r|[Tt]race)\s*\}}|\\?(?<![A-Za-z])(?:[Tt]r|[Tt]race)\b)", r"\\mathrm{trace}"),
        (rf"{_FONT}\{{\s*(det|diag)\s*\}}|\\?(?<![A-Za-z])(det|diag)\b", r"\\mathrm{\1\2}"),
        (rf"(\\mathrm\{{(?:trace|det)\}})\s*(?!\\left|\\[bB]ig|\\begin)({_LETTER})(?![\^_])", r"\1(\2)"),
        (r"(\\mathrm\{(?:trace|det)\})\s*(\\begin\{(\w+)\}.*?\\end\{\3\})", r"\1(\2)"),
        (rf"{_NORM}((?:(?!{_NORM}).)+){_NORM}(\^2|\^\{{2\}})?_(?:F|\{{F\}})", r"\\mathrm{frobenius}(\1)\2"),
        (rf"\\nabla\s*_\s*({_LETTER})", r"\\frac{\\partial}{\\partial \1}"),
        (rf"(?:{_FONT}\{{[Cc]ov\}}|\\?(?<![A-Za-z])[Cc]ov)(?=\s*(?:\\left)?[(\[][^,]*$)", r"\\mathrm{Var}"),
        (
            rf"(?<![\w}}])(?:\\left)?[(\[]([^()\[\]]+,[^()\[\]]+?)(?:\\right)?[)\]](?=\^\{{\{_MARK})",
            r"\\mathrm{grid}(\\mathrm{row}(\1))",
        ),
    )
]
_GRID = re.compile(r"\\begin\{(?:([pbv]?)(?:small)?matrix\}|array\}\s*\{[lcr ]*\})(.*?)\\end\{\w+\}")
_BARE_GRADIENT = re.compile(rf"\\nabla\s*_\s*({_LETTER})\s*([A-Za-z]|\\ell|\\mathcal\{{[A-Z]\}})\s*$")
_BOLD_RUN = re.compile(
    rf"{_BOLD}\s*\{{(?![Tt]r|[Vv]ar|[Cc]ov|det|diag|Pr|\\(?:math|text))((?:[^{{}}]|\{{[^{{}}]*\}})*)\}}"
)
_PIECE = re.compile(r"[_^]\s*(?:\{[^{}]*\}|\w)|\\[A-Za-z]+|([A-Za-z])")
_PRIME = re.compile(r"'|\^\s*(?:\\prime|\{\s*\\prime\s*\})")
_BARE_T = re.compile(r"(?<![A-Za-z\\])T|\\sum_\S*\s*\^\{\\mathrm\{transposed")
_POWER_OF_E = re.compile(r"e\s*\^(?!\{\\mathrm\{transposed)")
_FACTOR = re.compile(r"(?<![a-z])(?<!\\math[a-z]{2}\{)([A-DF-Z]|\\P[hs]i)(?!\s*(?:\\left)?[(\[])")


def read_matrices(
    texts: Sequence[str], vocabulary: Vocabulary, signatures: Mapping[str, str], *, primes: bool
) -> tuple[Term, ...] | None:
    """None unless all are read in full. With `primes`, a prime is a transpose."""
    spellings = tuple(_spelled(text, signatures, primes=primes) for text in texts)
    whole = " ".join(spellings)
    if _MARK in whole and _BARE_T.search(whole) and not re.search(r"\\top|\\intercal", " ".join(texts)):
        return None
    return _read_spelled(spellings, vocabulary)


@remembered
def _read_spelled(spellings: tuple[str, ...], vocabulary: Vocabulary) -> tuple[Term, ...] | None:
    whole = " ".join(spellings)
    letters = {*_FACTOR.findall(whole), *(() if _POWER_OF_E.search(whole) else "e")}
    # ABC is a product here, though RSS and Loss(w) are still names.
    words = {word for word in vocabulary.words if "SS" in word or f"{word}(" in whole}
    functions = {name for name in vocabulary.functions if name.islower()}
    vocabulary = learn(
        spellings, "latex", replace(vocabulary, words=words, functions=functions).knowing(letters=letters)
    )
    try:
        terms = tuple(_with_operators(read(spelling, "latex", vocabulary)) for spelling in spellings)
    except ReadError:
        return None
    return None if any(is_formula(term) or _MARK in term.free or "order" in term.ops for term in terms) else terms


def _spelled(text: str, signatures: Mapping[str, str], *, primes: bool) -> str:
    text = with_arguments(_BARE_GRADIENT.sub(r"\\frac{\\partial \2}{\\partial \1}", text), signatures)
    text = _PRIME.sub(r"^\\top ", text) if primes else text
    text = _BOLD_RUN.sub(_each_in_bold, text)
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return _GRID.sub(_as_calls, text)


def _each_in_bold(run: re.Match[str]) -> str:
    if sum(bool(piece[1]) for piece in _PIECE.finditer(run[1])) < 2:
        return run[0]
    return _PIECE.sub(lambda piece: rf"\mathbf{{{piece[1]}}}" if piece[1] else piece[0], run[1])


def _as_calls(grid: re.Match[str]) -> str:
    rows = (rf"\mathrm{{row}}({', '.join(cells)})" for cells in _cells(grid[2]))
    call = rf"\mathrm{{grid}}({', '.join(rows)})"
    return rf" \mathrm{{det}}({call})" if grid[1] == "v" else f" {call}"


def _cells(body: str) -> Iterator[list[str]]:
    """The braces keep 1,000 from being two entries."""
    for row in re.split(r"\\\\(?:\[[\d.]+ ?[a-z]{2}\])?", body):
        if row.strip():
            yield [f"{{{cell.strip(' ,')}}}" for cell in row.split("&")]


def _with_operators(term: Term) -> Term:
    args = tuple(map(_with_operators, term.args))
    if term is sym("I"):
        return Term("identity")
    if term.op == "at" and term.data == "I" and args[0].op == "num" and args[0].data in (2, 3, 4):
        indices = range(int(args[0].data))
        return Term("grid", tuple(Term("row", tuple(num(int(i == j)) for j in indices)) for i in indices))
    if term.op == "call" and term.data in _OPERATORS:
        return Term(_OPERATORS[term.data], args)
    if term.op == "pow" and args[1] is sym(_MARK):
        return Term("transpose", args[:1])
    if term.op == "pow" and args[1] is Term("neg", (sym(_MARK),)):
        return Term("transpose", (Term("pow", (args[0], MINUS_ONE)),))
    return term.with_args(args)
