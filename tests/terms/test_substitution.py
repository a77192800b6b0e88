from derive.notation import read
from derive.terms.build import num, sym
from derive.terms.substitution import fresh, instance, substitute, substitute_function

x, y, k, n = map(sym, "xykn")


def test_replacements_happen_all_at_once():
    assert substitute(read("x^y"), {x: y, y: x}) is read("y^x")


def test_a_bound_letter_is_left_alone_but_its_limits_are_not():
    assert substitute(read("integral(x, x, 0, x)"), {x: y}) is read("integral(x, x, 0, y)")


def test_a_bound_letter_is_renamed_before_it_captures():
    assert substitute(read("sum(k*x, k, 1, n)"), {x: k}) is read("sum(k'*k, k', 1, n)")


def test_a_key_that_holds_a_bound_letter_does_not_match():
    term = read("sum(a_k, k, 1, n)")
    assert substitute(term, {read("a_k"): x}) is term


def test_the_condition_of_a_supremum_is_in_scope():
    assert substitute(read("sup_(x > y) x"), {x: n, y: x}) is read("sup_(x' > x) x'")


def test_numbers_are_folded_only_when_tidy():
    assert substitute(read("2*x"), {x: num(3)}) is num(6)
    assert substitute(read("2*x"), {x: num(3)}, tidy=False) is read("2*3")


def test_an_instance_of_a_binder():
    assert instance(read("sum(a_k, k, 1, n)"), n) is read("a_n")


def test_a_definition_unfolds_inside_out_and_without_capture():
    assert substitute_function(read("f(f(y))"), "call", "f", (x,), read("x^2")) is read("(y^2)^2")
    unfolded = substitute_function(read("sum(f(k), k, 1, n)"), "call", "f", (x,), read("x^k"))
    assert unfolded is read("sum(k'^k, k', 1, n)")


def test_a_fresh_letter_avoids_what_is_taken():
    assert fresh({"x", "x'"}) is sym("x''")
