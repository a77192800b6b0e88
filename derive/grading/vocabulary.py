"""The words that lead from one formula to the next and suppose nothing. Any other word might set a condition."""

import re

_CONNECTIVES = """
    the an of to by in on at with from into as and or so then thus hence therefore since because now also again next
    finally first second last we us our it its this that these those which where there is are was be been have has can
    may will do does for all any every each both two ie clearly obviously indeed simply just always well only same
    not no but up out together here
"""
_ACTIONS = """
    get got give obtain yield find see know known note notice observe recall follow hold show shown prove want need
    use apply applied let put set define write rewrite take choose pick expand factor factorise factorize simplify
    simplified rearrange multiply multiplied divide add subtract square cancel collect combine substitute plug
    insert compute calculate differentiate integrate exponentiate complete bound drop split solve start become imply
    implies mean assume suppose given induct optimise optimize minimise minimize maximise maximize conclude consider
"""
_NOUNS = """
    problem question exercise solution answer proof claim step line side term sum product root power log logarithm
    exponential exponent derivative integral limit function formula expression identity inequality inequalities
    equation definition assumption hypothesis induction inductive base basis result lemma theorem rule series
    expansion fraction numerator denominator bracket expectation variance moment probability independence
    independent linearity convexity convex concave increasing decreasing monotone union triangle tail mgf generating
    markov chebyshev chernoff hoeffding jensen cauchy schwarz bernoulli taylor am gm binomial variable random
"""
_PLAIN = frozenset(f"{_CONNECTIVES} {_ACTIONS} {_NOUNS}".split())
_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2,}")
_ENDING = re.compile(r"(?:ing|ed|es|s)$")


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def is_plain(word: str) -> bool:
    stem = _ENDING.sub("", word)
    forms = (word, stem, f"{stem}e", stem[:-1]) if stem != word else (word,)
    return not _PLAIN.isdisjoint(forms)
