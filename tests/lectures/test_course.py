"""The course in lectures/, checked once and then examined."""

import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from derive.judge import Status, Task
from derive.notes import check
from derive.notes.loading import lecture_files, load
from derive.notes.relations import REVERSED
from derive.report.notes import compile_pdf, write_notes
from derive.report.notes.outcome import diagnostics
from derive.terms import Term
from derive.terms.build import num

MUTANTS_OF_EACH_KIND = 24


@pytest.fixture(scope="module")
def lectures():
    return load(lecture_files([Path(__file__).parents[2] / "lectures"]))


@pytest.fixture(scope="module")
def findings(lectures, judge):
    return check((step for lecture in lectures for step in lecture.sheet.steps), judge)


@pytest.fixture(scope="module")
def written(lectures, findings, tmp_path_factory):
    return write_notes(lectures, findings, tmp_path_factory.mktemp("notes"))


def test_every_step_is_proved_or_assumed_and_every_erratum_is_refuted(lectures, findings):
    assert [f"{each.location}: {each.message}" for each in diagnostics(lectures, findings)] == []


def test_bennett_and_bernstein_assume_nothing(lectures, findings):
    steps = [step for lecture in lectures if lecture.number in (5, 6) for step in lecture.steps]
    assert len({step.id.rstrip("abcdefg") for step in steps if step.id}) == 22
    assert {(findings[step].status, findings[step].rests_on) for step in steps} == {(Status.PROVED, ())}


def mutants(term, change):
    """Every term that differs from this one by one change."""
    if (changed := change(term)) is not None:
        yield changed
    for place, arg in enumerate(term.args):
        for mutant in mutants(arg, change):
            yield term.with_args((*term.args[:place], mutant, *term.args[place + 1 :]))


def another_constant(term):
    return num(term.data + 1) if term.op == "num" else None


def another_sign(term):
    if term.op == "add":
        return term.with_args((*term.args[:-1], Term("neg", term.args[-1:])))
    return term.args[0] if term.op == "neg" else None


def another_direction(term):
    return Term(REVERSED[term.op], term.args) if term.op in ("le", "lt", "ge", "gt") else None


@pytest.mark.parametrize("change", [another_constant, another_sign, another_direction])
def test_no_false_mutant_of_a_proved_step_is_proved(findings, judge, change):
    proved = [claim for step, claim in findings.claims.items() if findings[step].status is Status.PROVED]
    changed = [replace(each, statement=new, repair=False) for each in proved for new in mutants(each.statement, change)]
    chosen = random.Random(0).sample(changed, MUTANTS_OF_EACH_KIND)
    refutations = judge.decide_all(replace(claim, tasks=Task.REFUTE) for claim in chosen)
    false = [claim for claim, verdict in zip(chosen, refutations, strict=True) if verdict.counterexample]
    # The prover works alone here, with the step's own citations, so that no refutation can hide a false proof.
    proofs = judge.decide_all(replace(claim, tasks=Task.PROVE) for claim in false)
    assert len(false) >= MUTANTS_OF_EACH_KIND // 3
    assert [verdict.read_as for verdict in proofs if verdict.status in (Status.PROVED, Status.CONDITIONAL)] == []


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs TeX")
def test_the_book_compiles_within_its_margins(written):
    assert compile_pdf(written.book).read_bytes().startswith(b"%PDF")
    log = (written.book.parent / ".tex-work" / "book.log").read_text("utf-8", "replace")
    assert re.findall(r"Overfull \\hbox.*|.*has been referenced but does not exist", log) == []
