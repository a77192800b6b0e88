"""Feed damaged copies of our own claims and documents to the two readers.

The steps of a document are then checked against a judge that answers at random, which reaches every branch quickly.

    python benchmarks/fuzz.py --minutes 10 --seed 1

A fault is a crash, an error placed outside the text, a reading that takes over two seconds, or a partial reading.
To see partial readings, a number that occurs nowhere else is planted in the text: whatever is read with no complaint
must still hold it. `--seed S --case N` runs one case again.
"""

import argparse
import json
import os
import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from derive.document import Checker, DocumentError, Settings, find_steps, read_outline
from derive.judge import Claim, Judge, Status, Verdict
from derive.notation import ReadError, Vocabulary, latex, mathml, plain, read, read_chain, read_claim
from derive.terms import Term

ROOT = Path(__file__).parent.parent
PLANTED = "7919"
SLOW_SECONDS = 2
FORMULAS_PER_DOCUMENT = 9
PIECE = re.compile(r"\\[A-Za-z]+|\\.|\d+|\s+|.", re.DOTALL)
# Labels and spacing rightly drop their arguments, these forms turn a number into another, and an
# infinite limit of integration absorbs one.
MAY_LOSE_A_NUMBER = re.compile(
    r"\\(?:label|tag|[hv]?phantom|[hv]space|color|textcolor|(?:eq)?ref)|dots|\.\.\.|…|%"
    rf"|\\int.*[_^]\{{[^{{}}]*(?:{PLANTED}[^{{}}]*\\infty|\\infty[^{{}}]*\{{?{PLANTED})"
)
ODD_FORMULA_PIECES = [
    *r"""
    { } ( ) [ ] | \| ^ _ ' ! , ; : . & \\ \ $ % # ~ = < \le \pm \dots \left \right \left. \frac \sqrt \over \text{
    \sum \int \lim \to \infty \partial d \mid \begin{cases} \end{cases} \binom \hat \mathbb \operatorname \limits
    ² ₁ √ ∑ ≤ − ½ （ ） α é ⁻ ٣ 0 1e999 0.0 9^{9^{9^9}} \bmod \forall \in \sim \nabla \top \langle \rangle \lfloor
    """.split(),  # noqa: SIM905
    *("\0", "\x1b", "\n", "\u200b", "\u00a0", "\u0302", " and ", " if ", " for ", "9" * 500),
]
ODD_DOCUMENT_PIECES = [
    *r"""
    $ $$ \[ \] \( \) \begin{align} \end{align} \begin{proof} \end{proof} \begin{ \end{ \item \section{ \verb| ``` `
    \newcommand \newcommand{\a}[1]{\a{#1#1}} \def\b{\b\b}\b \def\c#1#2{#2#3} \let \input{ \iffalse \fi \intertext{
    \newenvironment{e}{\[}{\]} \DeclareMathOperator \newtheorem \begin{document} \end{document} <!-- --> := \implies
    """.split(),  # noqa: SIM905
    *("\n\n", "\n# ", "\n> ", "\n1. ", " Let ", " where ", " Suppose ", "\n% derive: given ", "\n% derive: log "),
]


class PartialReadingError(Exception):
    pass


class ErraticJudge(Judge):
    def __init__(self, chance: random.Random) -> None:
        super().__init__(jobs=1, cache=False)
        self.chance = chance

    def decide(self, claim: Claim) -> Verdict:
        statuses = (Status.REFUTED, Status.UNKNOWN, Status.TESTED, Status.PROVED)
        repairs = self.chance.sample(claim.variants or [claim.statement], 1)
        return Verdict(self.chance.choices(statuses, (12, 2, 1, 1))[0], repairs=repairs)


def load_formulas() -> list[str]:
    files = sorted([*ROOT.glob("benchmarks/claims/*.jsonl"), *ROOT.glob("tests/search/*.jsonl")])
    claims = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    return sorted({text for claim in claims for text in (claim["claim"], *claim["given"])})


def load_documents() -> list[tuple[str, str]]:
    files = sorted([*ROOT.glob("examples/**/*"), *ROOT.glob("benchmarks/classes/*/**/*")])
    return [
        (file.suffix, file.read_text("utf-8", "replace")) for file in files if file.suffix in (".tex", ".md", ".txt")
    ]


def damaged(text: str, donor: str, odd_pieces: list[str], chance: random.Random) -> str:
    pieces, donated = PIECE.findall(text), PIECE.findall(donor)
    for _ in range(chance.choice((0, 1, 1, 1, 2, 3, 6))):
        at, start = chance.randint(0, len(pieces)), chance.randint(0, len(donated))
        end = at + chance.choice((0, 1, 1, 3, 8))
        pieces[at:end] = chance.choice(
            ([], [chance.choice(odd_pieces)], donated[start : start + 8], pieces[at:end] * chance.choice((2, 2, 40)))
        )
    pieces.insert(chance.randint(0, len(pieces)), chance.choice((f" + {PLANTED} ", f" {PLANTED} ", f"^{{{PLANTED}}}")))
    return "".join(pieces)


def require_whole(text: str, *terms: Term) -> None:
    shown = " ".join(latex(term) for term in terms)
    if PLANTED in text and PLANTED not in re.sub(r"\D", "", shown) and not MAY_LOSE_A_NUMBER.search(text):
        raise PartialReadingError(f"{text!r} was read as {shown!r}")


def try_formula(text: str, chance: random.Random) -> str:
    vocabulary = Vocabulary(lenient=chance.random() < 0.5)
    reader = chance.choice((read, read_chain, read_claim))
    try:
        result = reader(text, vocabulary=vocabulary)
    except ReadError as error:
        if not 0 <= error.position <= len(text):
            raise
        return "formulas refused"
    terms = [result] if reader is read else result.members if reader is read_chain else [result.statement]
    for term in terms:
        plain(term), mathml(term)
    require_whole(text, *terms)
    return "formulas read"


def try_document(path: Path, chance: random.Random) -> str:
    try:
        steps = find_steps(read_outline(path, Settings(confined_to=chance.choice((None, path.parent)))))
    except DocumentError:
        return "documents refused"
    for member in (member for step in steps for member in (step.left, step.right)):
        if member.term is not None and not member.problem:
            require_whole(member.text, member.term)
    checker = Checker(ErraticJudge(chance))
    for step in steps:
        checker.result(step).to_json()
    return "documents read"


class Fuzzer:
    def __init__(self, seed: int, folder: Path) -> None:
        self.seed, self.folder = seed, folder
        self.formulas, self.documents = load_formulas(), load_documents()
        self.text = ""

    def run(self, case: int) -> str:
        chance = random.Random(f"{self.seed}/{case}")
        if case % (FORMULAS_PER_DOCUMENT + 1):
            text, donor = chance.choices(self.formulas, k=2)
            self.text = damaged(self.retyped(text, chance), donor, ODD_FORMULA_PIECES, chance)
            return try_formula(self.text, chance)
        (suffix, self.text), (_, donor) = chance.choices(self.documents, k=2)
        for odd_pieces in (ODD_DOCUMENT_PIECES, ODD_FORMULA_PIECES) * 2:
            self.text = damaged(self.text, donor, odd_pieces, chance)
        path = self.folder / f"case{suffix}"
        path.write_text(self.text, "utf-8")
        return try_document(path, chance)

    @staticmethod
    def retyped(text: str, chance: random.Random) -> str:
        """One formula in three is tried as plain text."""
        try:
            return plain(read(text)) if chance.randrange(3) == 0 else text
        except ReadError:
            return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--case", type=int)
    options = parser.parse_args()
    os.environ["DERIVE_DEBUG"] = "1"
    counts: Counter[str] = Counter()
    deadline = time.monotonic() + 60 * options.minutes
    with tempfile.TemporaryDirectory() as folder:
        fuzzer = Fuzzer(options.seed, Path(folder))
        for case in range(sys.maxsize) if options.case is None else [options.case]:
            if time.monotonic() > deadline:
                break
            start, fault = time.process_time(), None
            try:
                counts[fuzzer.run(case)] += 1
            except Exception:
                fault = traceback.format_exc(limit=-3)
            if fault or time.process_time() - start > SLOW_SECONDS:
                counts["faults"] += 1
                print(f"case {case}: {fuzzer.text!r}\n{fault or 'too slow'}", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items()) if outcome != "faults"))
    print(f"{counts['faults']} faults, in {time.process_time():.0f} s of processor time")
    return 1 if counts["faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
