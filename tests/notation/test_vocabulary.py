import pytest

from derive.notation import ReadError, Vocabulary, learn, other_readings, read, read_claim, readings_differ
from derive.terms.build import num


@pytest.mark.parametrize("name", ["f", "g", "h", r"\phi", "T", "u"])
def test_an_undeclared_name_with_one_argument_is_a_function_and_a_guess(name):
    reading = read_claim(f"{name}(x) = {name}(-x)")
    assert reading.statement.free == {f"{name}()", "x"}
    assert [(guess.kind, guess.subject) for guess in reading.guesses] == [("call", name)]


@pytest.mark.parametrize(
    ("claim", "given", "names"),
    [
        ("a(b+c) = ab + ac", [], {"a", "b", "c"}),
        ("p(1-p) > 0", [], {"p"}),
        ("h(a+b) > 0", ["h > 0"], {"h", "a", "b"}),
        ("u(a+b) > 0", ["u convex"], {"u()", "a", "b"}),
        ("E(a+b) > 0", ["E > 0"], {"E", "a", "b"}),
        ("e^2 > 0", ["0 < e < 1"], {"e"}),
        ("e^x > 0", ["x > 0"], {"x"}),
        (r"\sum_i a_i = 1", [r"\sum_{j=1}^m b_j = 1"], {"a_", "m"}),
    ],
)
def test_a_claim_shares_its_names_with_its_givens(claim, given, names):
    assert read_claim(claim, given).statement.free == names


@pytest.mark.parametrize(
    ("claim", "given", "cause"),
    [
        ("x + 1", [], "not a statement"),
        ("x > 0", ["y"], "not a statement"),
        ("f(x) >= 0", ["f >= 0"], "both as a function and as a number"),
        (r"\operatorname{relu}(x) \ge 0", [], "unknown function relu"),
    ],
)
def test_a_claim_that_would_be_misjudged_is_refused(claim, given, cause):
    with pytest.raises(ReadError, match=cause):
        read_claim(claim, given)


def test_each_guess_has_its_other_reading():
    claim = "c(a+b) = t^2/2n"
    others = other_readings(claim, [], None, read_claim(claim))
    as_function = read("c(a+b) = t^2/(2*n)", vocabulary=Vocabulary(functions={"c"}))
    assert {other.statement for other in others} == {as_function, read("c*(a+b) = (t^2/2)*n")}


def test_a_lenient_reader_guesses_where_a_strict_one_refuses():
    lenient, guesses = Vocabulary(lenient=True), []
    assert read("a/bc", vocabulary=lenient, guesses=guesses) is read("a/(b*c)")
    assert read("a/bc", vocabulary=lenient.otherwise(guesses[0])) is read("(a/b)*c")


def test_words_and_the_base_of_logarithms():
    vocabulary = Vocabulary(words={"RSS"}, log_base=num(2))
    assert read(r"\log RSS + \ln x", vocabulary=vocabulary) is read(r"\log_2 \mathrm{RSS} + \log x")


def test_names_are_learned_even_from_text_that_cannot_be_read():
    vocabulary = learn(["T(n) = 1", "c + (", r"\foo"])
    assert (vocabulary.functions, vocabulary.letters) == ({"T"}, {"n", "c"})


@pytest.mark.parametrize(("text", "differ"), [("x^23", True), ("2pi", True), ("x^2 + 1", False), ("x^{23}", False)])
def test_plain_and_latex_readings(text, differ):
    assert readings_differ(text) is differ
