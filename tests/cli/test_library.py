import json

from click.testing import CliRunner

from derive.cli import main
from derive.library import results


def run(*arguments):
    return CliRunner().invoke(main, ["library", *arguments], catch_exceptions=False)


def test_the_list_says_what_each_result_rests_on():
    rows = {line.split()[0]: line for line in run().stdout.splitlines()}
    assert rows.keys() == results().keys()
    assert rows["markov"].endswith("kernel rule")
    assert rows["bernstein"].endswith("derived from bennett")
    assert rows["mcdiarmid"].endswith("assumed")


def test_a_named_result_is_stated_in_full():
    text = run("markov").stdout
    assert "given  t > 0" in text
    assert "then   P(X >= t) <= E[X]/t" in text


def test_json():
    (result,) = json.loads(run("azuma", "--json").stdout)["results"]
    assert (result["basis"], result["rests_on"]) == ("assumed", ["azuma"])


def test_an_unknown_name_is_an_error_with_advice():
    result = run("Hoefding")
    assert result.exit_code == 2
    assert "did you mean hoeffding?" in result.stderr
