"""Notation that leaves something to the reader, spelled out so that it can be read.

p(x|y) is a function of two arguments, and the y = 1 of p(y = 1) is one more unknown function of 1.
A sum or an integral with no limits runs over one range that is not known:
the sum of F(x) is read as the sum of F(x_k) for k from 1 to some count.
"""

import re
import zlib
from collections.abc import Mapping

from derive.document.text import argument
from derive.notation import ReadError, Vocabulary, read
from derive.terms import Term
from derive.terms.build import sym
from derive.terms.operators import SCOPE
from derive.terms.substitution import substitute

UNKNOWN_RANGE = re.compile(r"\\mathrm\{(?:count|element|from|width)")
_LETTER = r"(?:\\(?!in\b|[lg]eq?\b|neq?\b|math|sub|text|not|mid)[A-Za-z]+|[A-Za-z])'?"
_WORD = r"\\(?:mathrm|mathcal|text|textrm|operatorname)\s*\{\w+\}"
_FUNCTION = rf"(?:{_WORD}|\\(?!left|right|[bB]ig)[A-Za-z]+|(?<![A-Za-z\\])[A-Za-z])"
_BAR = r"\|\||\\mid\b|\\middle\s*\||\\vert\b|\\\||\\parallel\b|\|"
_ARGUMENTS = r"(?:[^()|=<>]|\([^()|=<>]*\))*?"
_GIVEN = re.compile(
    rf"(?P<name>{_FUNCTION})"
    rf"(?P<label>\s*_\s*(?:\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|\\[A-Za-z]+|\w))?\s*(?:\\left)?\("
    rf"(?P<first>{_ARGUMENTS})(?:{_BAR})(?P<second>{_ARGUMENTS})(?:\\right)?\)"
)
_OPERATORS = re.compile(r"\\?(?:P|Pr|E|Prob|Var|var|Cov|cov|log|ln|exp)$|.*\{(?:P|Pr|E|Var|Cov)\}")
_SAMPLE = re.compile(
    r"(?:(?<=[(;,|])|(?<=\\mid ))\s*([A-Za-z])_\{?1\}?\s*,(?:\s*\1_\{?2\}?\s*,?(?:\s*\1_\{?3\}?\s*,?)?)?\s*"
    r"(?:\\[lc]?dots[c]?|\.{2,5})\s*,?\s*\1_\{?[nNm]\}?\s*(?=;|\||\\mid|(?:\\right)?\))"
)
_COLUMN = re.compile(
    r"(?:\\begin\{pmatrix\}|(?:\\left|\\[bB]igg?l?)?\(\s*\\begin\{(?:matrix\}|array\}\s*\{[clr]\}))"
    r"(?P<total>[^\\&{}]{1,20})\\\\(?P<part>[^\\&{}]{1,20})(?:\\\\\s*)?"
    r"(?:\\end\{pmatrix\}|\\end\{(?:matrix|array)\}\s*(?:\\right|\\[bB]igg?r?)?\))"
)
_CHANCE = re.compile(
    r"\s*(?:\\cdot|\\times|\*)?\s*(?:p|\\theta|\(?0?\.\d+\)?|(?:\\left)?\(\s*\\frac[\d{}]+(?:\\right)?\))\^"
)
_OVER_A_COLUMN = re.compile(r"\}\s*\{\s*$")
_ALL = re.compile(r"(?<=\\sum_\{)\s*(?:all\b|\\forall\b|\\(?:text|mathrm)\s*\{\s*all\s*\})")
_BIG = re.compile(r"\\(?:sum|prod)\s*_")
_RANGE = re.compile(
    rf"\s*\(?(?P<letters>{_LETTER}(?:\s*,\s*{_LETTER})*)\)?\s*(?P<rest>(?:\\in|\\subset|:|\\mid).*)?", re.DOTALL
)
_INTEGRAL = re.compile(
    r"\\int(?![A-Za-z])(?:\s*_\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\w))?(?!\s*[_^]|[A-Za-z{}]*\s*\^)"
)
_LEIBNIZ = re.compile(
    rf"\\[dt]?frac\s*\{{\s*((?:d|\\partial)(?:\^\{{?[12]\}}?)?)\s*({_FUNCTION}|[A-Z]+|y)"
    r"(?P<label>_\{(?:[^{}]|\{[^{}]*\})*\})?"
    rf"\s*\}}\s*(?P<below>\{{\s*(?:d|\\partial)[^{{}}]*(?:\{{[^{{}}]*\}}[^{{}}]*)*\}})"
)
_OBSERVATION = re.compile(r"\\(?:bar|overline)\s*(?:\{[^{}]*\}|\w)|\\[A-Za-z]+|([xyXY])")
_OF_A_SAMPLE = re.compile(r"[xyXY]_|[nN]|\\mu|\\bar\{[xyXY]\}")
_BARE_LIKELIHOOD = re.compile(r"(\\(?:log|ln) ?)(L|\\mathcal\{L\})(?! ?(?:[(_^\w]|\\left))")
_ASSIGNED = re.compile(
    r"(?:(?<=[(|,;])|(?<=\\mid)) ?([A-Za-z]) ?= ?(-?\d+|[a-z]|\\[a-z]+)(?= ?(?:[|,;)]|\\mid|\\right))"
)
_OUTCOME = re.compile(r"[A-Z](?:_\w|_\{\w+\})? ?= ?-?\d")
_OF_A_DENSITY = re.compile(r"(?<![A-Za-z\\])[pP]( ?(?:\\left)?\([^()]*\))")
TAKES_THE_VALUE = re.compile(r"\\mathrm\{([A-Za-z])equals\}")
_MARK = r"\mathrm{somewhere}"


def with_arguments(text: str, signatures: Mapping[str, str]) -> str:
    """dL/dp as d/dp L(p), and log L as log L(p), where the text has defined L(p)."""

    def spelled(match: re.Match[str]) -> str:
        known = signatures.get(match[2])
        if known is None or (match["label"] or "") not in known:
            return match[0]
        # The reader takes no derivative of a bare letter. The 1 marks a name whose formula is still to be put in.
        body = known if "(" in known else f"1 {known}"
        return rf"{{\frac{{{match[1]}}}{match['below']} \left({body}\right)}}"

    def applied(match: re.Match[str]) -> str:
        known = signatures.get(match[2], "")
        return match[1] + known if known.startswith(f"{match[2]}(") else match[0]

    return _LEIBNIZ.sub(spelled, _BARE_LIKELIHOOD.sub(applied, text)) if signatures else text


def spelled_out(text: str) -> str:
    text = _SAMPLE.sub(r"\\mathrm{\1sample}", _ALL.sub("", _with_indices(_with_coefficients(text))))
    text = _OF_A_DENSITY.sub(_with_its_values, text)
    # The first pass takes the inner bars of D(p(y|x) || q(y|x)).
    text = _GIVEN.sub(_two_arguments, _GIVEN.sub(_two_arguments, text))
    text = _INTEGRAL.sub(lambda match: rf"\int_{{{_MARK}}}^{{\mathrm{{width{_tag(match[1] or '')}}}}} ", text)
    bound = [letter for match in _BIG.finditer(text) for letter in re.findall(_LETTER, _script(text, match)[0])[:1]]
    for match in reversed(list(_BIG.finditer(text))):
        script, end = _script(text, match)
        found = _RANGE.fullmatch(script)
        if not found or text[end:].lstrip().startswith("^") or re.search(r"\\mathbb|\\\{|\[", script):
            continue
        letters, rest = re.findall(_LETTER, found["letters"]), found["rest"] or ""
        depends_on_another = set(re.findall(_LETTER, rest)) & set(bound) - set(letters)
        if rest and not set(letters[:-1]) & set(re.findall(_LETTER, text[end:])):
            letters = letters[-1:]
        # The reader runs an index from 1 to n, unless it also stands as a number, as in k P(X = k).
        is_index = set(letters) <= set("ijkn") and not re.search(rf"(?<![\w\\{{]){letters[0]}(?!\w)", text[end:])
        if not depends_on_another and not (rest and len(letters) > 1) and (rest or not is_index):
            sums = (rf"{match[0]}{{{letter}=1}}^{{\mathrm{{count{_tag(rest or letter)}}}}}" for letter in letters)
            text = text[: match.start()] + " ".join(sums) + text[end:]
    return text


def _with_its_values(match: re.Match[str]) -> str:
    """p(Z = 1) is a probability. P(y | x = 1) is a density, as its small letters show."""
    is_small = not re.search(r"(?<![A-Za-z\\])[A-Z]|[<>]|\\[lg]e", match[1])
    if match[0][0] == "p" and _OUTCOME.search(match[1]):
        return rf"\Pr{match[1]}"
    return "p" + _ASSIGNED.sub(r" \\mathrm{\1equals}(\2)", match[1]) if is_small or match[0][0] == "p" else match[0]


def _with_indices(text: str) -> str:
    """Σx and Σxy run over a sample, if no other letter could vary and no x stands outside a sum."""
    if not re.search(r"\\sum", text) or re.search(r"_|\^\s*\{?[^\d\s{]", text):
        return text
    indexed = _OBSERVATION.sub(lambda match: f"{match[1]}_i " if match[1] else match[0], text)
    try:
        free = read(indexed, "latex", Vocabulary(lenient=True)).free
    except ReadError:
        return text
    return indexed if all(_OF_A_SAMPLE.fullmatch(name) for name in free) else text


def _with_coefficients(text: str) -> str:
    """A column of two is a binomial coefficient where no vector could stand: in a divisor, or before p^k."""
    columns = _COLUMN.finditer(text)
    if any(_CHANCE.match(text, each.end()) or _OVER_A_COLUMN.search(text[: each.start()][-9:]) for each in columns):
        return _COLUMN.sub(r"\\binom{\g<total>}{\g<part>}", text)
    return text


def _script(text: str, operator: re.Match[str]) -> tuple[str, int]:
    start, end, after = argument(text, operator.end())
    return text[start:end], after


def _tag(range_text: str) -> str:
    """Letters that tell one range from another."""
    spelling = re.sub(r"\\in\b|\\mathcal|[\s{}\\]", "", range_text)
    if (spelling.isalpha() and spelling.isascii()) or not spelling:
        return spelling
    return "".join(chr(ord("a") + int(digit)) for digit in str(zlib.crc32(spelling.encode())))


def _two_arguments(match: re.Match[str]) -> str:
    is_a_law = match["name"] in "Pp" and re.search(_BAR, match["label"] or "")
    if (_OPERATORS.match(match["name"]) and not is_a_law) or not match["first"].strip() or not match["second"].strip():
        return match[0]
    if re.search(_BAR, match["first"] + match["second"]):
        return match[0][:1] + _GIVEN.sub(_two_arguments, match[0][1:])
    name = "".join(
        re.findall(
            "[A-Za-z]", re.sub(rf"\\(?:math|text|operator)[a-z]*|{_BAR}", "", match["name"] + (match["label"] or ""))
        )
    )
    return rf"\mathrm{{{name}given{'x' * match['first'].count(',')}}}({match['first']}, {match['second']})"


def over_unknown_ranges(term: Term) -> Term:
    """Complete the reading of the sums and integrals that `spelled_out` gave limits."""
    term = term.with_args(tuple(map(over_unknown_ranges, term.args)))
    if (
        term.op not in ("sum", "product", "integral")
        or term.args[3].op != "sym"
        or not UNKNOWN_RANGE.match(term.args[3].data)
    ):
        return term
    letter, body, _, end = term.args
    if term.op == "integral":
        tag = end.data.removeprefix(r"\mathrm{width").removesuffix("}") or _tag(letter.data)
        start, width = sym(rf"\mathrm{{from{tag}}}"), sym(rf"\mathrm{{width{tag}}}")
        return term.with_args((letter, body, start, Term("add", (start, Term("abs", (width,))))))
    if not _is_used_as_a_value(letter, body):
        return term
    element = Term("at", (letter,), end.data.replace("count", "element"))
    return term.with_args((letter, substitute(body, {letter: element}, tidy=False), *term.args[2:]))


def _is_used_as_a_value(letter: Term, term: Term) -> bool:
    if term.op == "at" or letter.data not in term.free:
        return False
    return term is letter or any(_is_used_as_a_value(letter, arg) for arg in term.args[term.op in SCOPE :])
