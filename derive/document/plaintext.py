"""Plain text to blocks. Nothing marks a formula, so a run of words that look like mathematics is one."""

import re
from collections.abc import Iterator

from derive.document.blocks import BARE_LABEL, Block, Mark, Math, Prose, label_of
from derive.document.text import Text

_NAMES = (
    "exp log ln lg sqrt sin cos tan sinh cosh tanh max min sum prod abs floor ceil var cov pr lim inf sup int "
    "alpha beta gamma delta epsilon eps theta lambda mu nu pi rho sigma tau phi psi omega dx dy dt du"
)
_WORD = re.compile(r"""["(]?([A-Za-z][a-z]+(?:['-][A-Za-z]+)*|[A-Z]{3,}|(?:[a-z]\.){2,}[a-z]?)[)"]?[.,:;!?]*""")
_SHORT_WORDS = "am an as at be by do go if in is it me my no of on or so to up us we"
_OPERATORS = "=<>≤≥≠≈+-*/·×^⇒⇔⟹⟺"
_CONTINUES = re.compile(rf" *[{re.escape(_OPERATORS)}]")
_RELATION = re.compile("[=<>≤≥≈]")
_COMMENT = re.compile(r"(?<=[^\s=<>≤≥+*/-]) {2,}[(\[][^\n]*[)\]] *$")


def plain_blocks(text: Text) -> Iterator[Block]:
    """A line of mathematics alone is a display, and a line that opens with a sign goes on with the formula above."""
    blocks: list[Block] = []
    for line in (text.group(match) for match in re.finditer(r"[^\n]*\n|[^\n]+", text.string)):
        if not line.string.strip(" \n-=_*"):
            blocks.append(Mark("paragraph"))
            continue
        line = line.strip("\n")
        if (bare := BARE_LABEL.match(line.string)) and (label := label_of(bare[0], line.start)):
            blocks.append(label)
            line = line[bare.end() :]
        comment = _COMMENT.search(line.string)
        runs = list(_runs(line[: comment.start()] if comment else line))
        row_break = Text.at(r"\\", line.start if line else 0)
        if runs and isinstance(runs[0], Math):
            above = blocks[-1] if blocks else None
            if isinstance(above, Math) and (_CONTINUES.match(line.string) or (above.display and len(runs) == 1)):
                blocks.pop()
                runs[0] = Math(above.text + row_break + runs[0].text, display=True, syntax="plain")
            elif len(runs) == 1:
                runs[0] = Math(runs[0].text, display=True, syntax="plain")
        blocks += runs
    yield from blocks


def _runs(line: Text) -> Iterator[Block]:
    tokens = list(re.finditer(r"\S+", line.string))
    words = [token[0] for token in tokens]
    start = 0
    mathematical = [_is_mathematics(words, index) for index in range(len(words))]
    for index, token in enumerate(tokens):
        ends_clause = token[0][-1] in ".:;" and not token[0].endswith("..")
        if index + 1 < len(tokens) and mathematical[index + 1] == mathematical[index] and not ends_clause:
            continue
        run, start = line[tokens[start].start() : token.end()], index + 1
        space = Text.at(" ", run.start)
        if not mathematical[index]:
            yield Prose(space + run + space)
            continue
        formula = run.strip(".,:; ") if start < len(tokens) or not _RELATION.search(run.string) else run
        yield Math(formula, display=False, syntax="plain")
        if len(formula) < len(run):
            yield Prose(run[len(formula) :] + space)


def _is_mathematics(words: list[str], index: int) -> bool:
    before, after = words[index - 1] if index else " ", words[index + 1] if index + 1 < len(words) else " "
    beside_sign = before[-1] in _OPERATORS or after[0] in _OPERATORS
    if words[index] in ("a", "A", "I"):
        return beside_sign
    word = _WORD.fullmatch(words[index])
    if not word:
        return True
    spelling = word[1].lower()
    if spelling in _SHORT_WORDS.split():
        return before[-1] in _OPERATORS and after[0] in _OPERATORS + " "
    return len(spelling) == 2 or (
        beside_sign and (spelling in _NAMES.split() or (len(spelling) == 3 and before[-1] in _OPERATORS))
    )
