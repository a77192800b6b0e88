"""Checking a step with matrices. Only explicit ones are proved; a step with letters for them is at best tested."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice

from derive.document.definitions import is_name, unfold
from derive.document.evidence import is_balanced
from derive.document.excuses import has_differentials
from derive.document.matrix_context import (
    definitions_for,
    is_the_only_value,
    part_on_the_line,
    statement_of,
    with_gradients,
)
from derive.document.matrix_slips import with_a_lost_inverse, with_other_numbers
from derive.document.matrix_trials import LARGEST_ENTRY, Trial
from derive.document.members import Member
from derive.document.results import CHECKED, HOLDING, Result, values_still_meant
from derive.document.shapes import MATRIX, NUMBER, is_capital, shapes_of
from derive.document.steps import Assumption, Role, Step
from derive.judge import Judge, Status
from derive.notation import latex, plain
from derive.terms import Term
from derive.terms.build import ONE, ZERO, num, sym
from derive.terms.term import head_name

_MOST_DEFINITIONS, _MOST_MENDINGS = 4, 120
_FACTORS = [Fraction(each) ** sign for each in (-1, 2, 3, 4) for sign in (1, -1)]
_TESTED = "it was tested with its letters as numbers, and as matrices and vectors of 2 or 3 rows"
_NOT_GENERAL = "it was not found to hold for all matrices and vectors, and may rest on something known of these"
_BY_ENTRIES = "it was checked entry by entry"
_DISAGREE = "not all of its entries were found to agree"
_OTHER_PRODUCT = re.compile(r"(?<![\^{])(?:\*|\\ast|\\star|\\bullet)")
_DECORATION = re.compile(r"\\mathbf\{([^{}]*)\}|_$|\(\)$")
_TABLE = frozenset({"grid", "row", "num", "decimal", "neg", "div", "sym", "at"})
_ON_THE_LINE = "the counterexample is in one dimension, where every matrix and vector is a number"


@dataclass(frozen=True)
class MatrixStep:
    judge: Judge
    step: Step
    with_numbers: Callable[[Step], Result]

    def needs_matrices(self) -> bool:
        """Whether it has no reading with numbers and vectors alone."""
        return any(not shapes_of(trial.statement, matrices=False) for trial in self._as_written)

    def has_a_matrix(self) -> bool:
        """Whether its most usual reading has one."""
        return any(trial.shapes.named(MATRIX) for trial in self._as_written)

    def result(self) -> Result | None:
        """None if it cannot be read, or has no matrices after all."""
        if self.step.role is Role.EQUATION:
            return None
        best = None
        for trial, used in self._trials:
            result = self._tested(trial, used) if trial.has_arrays else self._by_entries(trial, used)
            if result.status in HOLDING and not (result.status is Status.TESTED and result.convention):
                return result
            best = best if best and best.status in HOLDING else result
        if best is None or best.status in CHECKED:
            return best
        return next(filter(None, (self._slip(*each) for each in reversed(self._trials))), best)

    @cached_property
    def _definitions(self) -> list[Assumption]:
        return definitions_for(self.step)

    @cached_property
    def _written(self) -> Term | None:
        statement = statement_of(self.step)
        has_a_gradient = statement and "nabla" in self.step.written
        return with_gradients(statement, self._definitions) if statement and has_a_gradient else statement

    @cached_property
    def _as_written(self) -> list[Trial]:
        return self._trials_of(self._written) if self._written else []

    @cached_property
    def _trials(self) -> list[tuple[Trial, tuple[Assumption, ...]]]:
        unfoldings = _unfoldings(self._written, self._definitions) if self._written else ()
        return [(trial, used) for statement, used in unfoldings for trial in self._trials_of(statement)]

    def _trials_of(self, statement: Term) -> list[Trial]:
        is_explicit = "grid" in statement.ops and not any(map(is_capital, statement.walk()))
        return [trial for trial in Trial.all_of(self.judge, self.step, statement) if trial.has_arrays or is_explicit]

    def _undecided(self, reason: str) -> Result:
        return Result(self.step, Status.UNKNOWN, reason=reason)

    def _tested(self, trial: Trial, used: tuple[Assumption, ...]) -> Result:
        verdict = None if "grid" in trial.statement.ops else trial.in_one_dimension()
        if verdict and verdict.status not in HOLDING:
            return self._undecided(_NOT_GENERAL)
        symmetric = trial.symmetry_needed()
        if symmetric is None or (symmetric and _is_about_symmetry(trial.statement)):
            return self._undecided(_NOT_GENERAL)
        names = ", ".join(plain(sym(_DECORATION.sub(r"\1", name))) for name in symmetric)
        condition = f"{names} {'are' if len(symmetric) > 1 else 'is'} symmetric" if symmetric else None
        question = trial.on_the_line()
        guessed = question.guessed if question.statement.op != "eq" else ()
        result = Result(self.step, Status.TESTED, None, _TESTED, (*question.used, *used), guessed, condition)
        return _with_values(result, [each for each in used if "grid" in each.formula.ops])

    def _slip(self, trial: Trial, used: tuple[Assumption, ...]) -> Result | None:
        """Prose may say anything of a matrix, so the step has to be one small edit away from an identity."""
        if trial.statement.op != "eq" or "grid" in trial.statement.ops or not self._may_rely_on(used):
            return None
        if "special matrices" in self.step.part.topics or trial.in_one_dimension().status is not Status.REFUTED:
            return None
        if has_differentials(self.step):
            return None
        if not self.step.position and _may_define_a_product(trial.statement.args[0]):
            return None
        mended = self._mended(trial, used)
        if mended is None or _may_be_skew(trial, mended) or self._may_divide_zero(trial):
            return None
        question, part = trial.on_the_line(), part_on_the_line(self.step)
        if any(each.formula is question.statement for each in part.remarks[: self.step.remarks_before]):
            return None
        declared = (Assumption(each, None, plain(each)) for each in question.given if each.op == "declare")
        step = replace(self.step, part=part, hypotheses=(*question.used, *declared), definitions=())
        result = self.with_numbers(_about(step, question.statement))
        if result.status is not Status.REFUTED:
            return None
        return Result(self.step, Status.REFUTED, result.verdict, None, used, result.guessed, _ON_THE_LINE)

    def _mended(self, trial: Trial, used: tuple[Assumption, ...]) -> Trial | None:
        """An inverse must mend it without symmetry, or the Q' of an orthogonal Q would pass for a slip."""
        written, patterns = self._written or trial.statement, [each.pattern for each in used if each.pattern]
        numbers = with_other_numbers(written, trial.shapes.named(NUMBER))
        for edits, symmetric in ((numbers, trial.squares), (with_a_lost_inverse(written), [])):
            for edit in islice(edits, _MOST_MENDINGS):
                other = trial.about(unfold(edit, patterns)[0])
                if other and other.in_one_dimension().status in HOLDING and other.passes(symmetric):
                    return other
        return None

    def _may_divide_zero(self, trial: Trial) -> bool:
        """In a chain that is set to 0, a factor may be dropped from a whole member."""
        if ZERO not in (self.step.chain[0].left.term, self.step.chain[-1].right.term):
            return False
        left, right = trial.statement.args
        multiples = (Term("eq", (left, Term("mul", (num(factor), right)))) for factor in _FACTORS)
        return any(replace(trial, statement=each).in_one_dimension().status in HOLDING for each in multiples)

    def _by_entries(self, trial: Trial, used: tuple[Assumption, ...]) -> Result:
        """Every letter is a number, so the entries say all that the step does."""
        relations = trial.relations(trial.shapes.sizes(tall=True))
        if max(each.size for each in relations) > LARGEST_ENTRY:
            return self._undecided("its entries are too long to be written out")
        results = [self.with_numbers(_about(self.step, each)) for each in relations]
        wrong = [at for at, each in enumerate(results) if each.status not in HOLDING]
        if not wrong:
            weakest = max(results, key=lambda each: HOLDING.index(each.status))
            guessed = tuple(dict.fromkeys(term for each in results for term in each.condition_terms))
            cited = tuple(dict.fromkeys((*used, *(assumption for each in results for assumption in each.used))))
            convention = next(filter(None, (each.convention for each in results)), None)
            result = Result(self.step, weakest.status, None, _BY_ENTRIES, cited, guessed, convention)
            if _may_be_binomials(self.step, trial):
                result = result.under("its columns are vectors, and not binomial coefficients")
            return _with_values(result, used)
        first, relation = results[wrong[0]], relations[wrong[0]]
        if first.status is not Status.REFUTED or not self._may_rely_on(used) or _may_mean_more(self.step, trial):
            return self._undecided(_DISAGREE)
        if used and not self._works_out_a_value():
            return self._undecided("it fails for the values given before, which may be only an example")
        # With letters it may be a system to be solved, and if nothing agrees it may be meant up to a factor.
        if len(wrong) == len(relations) > 1 or (relation.free and (len(wrong) > 1 or not is_balanced(relation))):
            return self._undecided(_DISAGREE)
        negated = relation.with_args((Term("neg", relation.args[:1]), relation.args[1]))
        may_be_a_modulus = "abs" in trial.statement.ops or ("det" in trial.statement.ops and relation.free)
        if may_be_a_modulus and self.with_numbers(_about(self.step, negated)).status in HOLDING:
            return self._undecided("it holds up to its sign, which a Jacobian drops")
        where = f"this is entry {wrong[0] + 1} of {len(relations)}, row by row" if len(relations) > 1 else None
        return Result(self.step, Status.REFUTED, first.verdict, None, (*used, *first.used), first.guessed, where)

    def _works_out_a_value(self) -> bool:
        """Unlike AB = BA or det A = 0, which may be a question or a condition."""
        sides = self._written.args if self._written else ()
        is_a_number = len(self.step.chain) > 1 and any(not side.free and side is not ZERO for side in sides)
        return is_a_number or any("grid" in side.ops for side in sides)

    def _may_rely_on(self, used: tuple[Assumption, ...]) -> bool:
        return not self.step.doubt and all(is_the_only_value(each, self.step) for each in used)


def _unfoldings(written: Term, definitions: list[Assumption]) -> Iterator[tuple[Term, tuple[Assumption, ...]]]:
    """With no definitions, with each alone, and with all."""
    shared = written.args[0].free & written.args[1].free
    # A step with t on both sides is meant for every t, even if the text last tried t = 0.
    general = (each for each in definitions if not (_gives_a_number(each) and each.formula.free <= shared))
    by_pattern = {each.pattern: each for each in general if each.pattern}
    bearing = unfold(written, list(by_pattern))[1]
    seen = set()
    for chosen in ([], *([each] for each in bearing[:_MOST_DEFINITIONS]), bearing):
        statement, patterns = unfold(written, chosen)
        if statement not in seen and not any(set(written.args) == {each.left, each.value} for each in patterns):
            seen.add(statement)
            yield statement, tuple(by_pattern[each] for each in patterns)


def _may_define_a_product(left: Term) -> bool:
    """An author may choose an inner product, or its norm, with a factor of their own."""
    base = left.args[0] if left.op == "pow" else left
    return base.op in ("inner", "norm") and all(map(is_name, base.args))


def _may_be_skew(trial: Trial, mended: Trial) -> bool:
    """A sign is no slip where the step turns a matrix round, and holds if that is skew-symmetric."""
    bases = (node.args[0] for node in trial.statement.walk() if node.op == "transpose")
    turned = {head_name(base) for base in bases if is_name(base)} if mended.passes() else trial.squares
    return any(trial.passes([name], skew=True) for name in trial.squares if name in turned)


def _with_values(result: Result, used: Iterable[Assumption]) -> Result:
    """A value may have been only an example."""
    places = sorted({each.place for each in used if each.place})
    return result.under(values_still_meant(places)) if places else result


def _may_mean_more(step: Step, trial: Trial) -> bool:
    """Tables are also written for row reductions, binomial coefficients, convolutions and arithmetic modulo 2."""
    statement = trial.statement
    grids = [node for node in statement.walk() if node.op == "grid"]
    return (
        all(side.op == "grid" and side.ops <= _TABLE for side in statement.args)
        or _may_be_binomials(step, trial)
        or (
            not statement.free
            and all(entry in (ZERO, ONE) for grid in grids for row in grid.args for entry in row.args)
        )
        or bool({"modular", "other products"} & step.part.topics)
        or bool(_OTHER_PRODUCT.search(step.written))
    )


def _may_be_binomials(step: Step, trial: Trial) -> bool:
    grids = (node for node in trial.statement.walk() if node.op == "grid")
    are_pairs = all(len(grid.args) == 2 and len(grid.args[0].args) == 1 for grid in grids)
    return are_pairs and "bmatrix" not in step.written and "matrices" not in step.part.topics


def _gives_a_number(definition: Assumption) -> bool:
    return not definition.formula.args[1].free and "grid" not in definition.formula.ops


def _is_about_symmetry(statement: Term) -> bool:
    """That A' = A holds if A is symmetric is no news."""
    return all(is_name(side.args[0] if side.op == "transpose" else side) for side in statement.args)


def _about(step: Step, relation: Term) -> Step:
    left, right = (Member(latex(side), side) for side in relation.args)
    return replace(step, left=left, right=right)
