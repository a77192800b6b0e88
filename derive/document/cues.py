"""What the words before a formula say of its part in the argument."""

import re
from enum import Enum, auto


class Cue(Enum):
    LET = auto()
    """Let, suppose, define: holds to the end of the proof or problem."""
    FOR = auto()
    """For, with, taking: holds to the end of the paragraph."""
    IF = auto()
    """If, when, at: holds to the end of the sentence."""
    SOLVE = auto()
    """An equation or a constraint that singles out values."""
    GOAL = auto()
    REASON = auto()
    CONCLUSION = auto()
    NONE = auto()

    @property
    def supposes(self) -> bool:
        return self in (Cue.LET, Cue.FOR, Cue.IF)


_PHRASES = {
    Cue.LET: r"let(?! us|'s)|letting|suppos\w+|assum(?:e|es|ing)|defin(?:e|es|ing)|defined (?:as|by|to be)|denot\w+|"
    r"(?:function|density) (?:is )?given by|put|fix|call|we are given|we're given|seien?|soit",
    Cue.SOLVE: r"solv(?:e|es|ing)(?! for| this| the| it)|(?:solutions?|roots?) (?:of|to)|equation(?! reference| "
    r"\(?\d)|such that|st|"
    r"subject to|satisf\w+|constraints?|conditions?|requir\w+|equat(?:e|ing)|to zero|events?|hypothes[ie]s|"
    r"recurrence|recursion|until|unless|so that|must",
    Cue.GOAL: r"show(?:ing)?|prov(?:e|ing)|proof that|want|wish|need(?! the| to (?:find|compute|calculate|"
    r"determine|evaluate))|claim|verify|whether|suffices|enough to|check (?:that|if)|guess|"
    r"goal|aim|conjecture|would|establish|zeigen?",
    Cue.REASON: r"since|because|as(?! long| soon| follows)|us(?:e|es|ed|ing)|recall\w*|know|fact|due to|from",
    Cue.CONCLUSION: r"then|so|hence|thus|therefore|have|has|gets?|got|gives?|giving|yields?|yielding|obtain\w*|"
    r"follows?|"
    r"find(?:s)? that|we find|see|note|notice|observe|clearly|conclude|becomes?|means|impl(?:y|ies|ying)|shows|"
    r"ie|that is|now|also|finally|holds|leads?|reads|says|comput\w+|determine|evaluat\w+|calculat\w+|simplif\w+|"
    r"expand\w*|rewrit\w+|identity|"
    r"dann|gilt|folgt|alors|donc",
    Cue.NONE: r"is|are|be|was|equals?|by",
}
_STRONG = re.compile("|".join(rf"\b(?P<{cue.name}>{phrases})\b" for cue, phrases in _PHRASES.items()))
_FILLER = (
    r"(?: (?:all|any|every|each|some|an?|the|that|only|we|in|now|both|instead|again|case|values?|real|positive|"
    r"non-?negative|integers?|natural|numbers?|fixed|constants?|arbitrary|parameters?|functions?|random|variables?|"
    r"probability|mean|variance|rate|point|special|sufficiently|large|small|given|choice|simply|substitution))*"
)
_ADJACENT = re.compile(
    r"(?:\b(?P<LET>where|(?:^|(?<=we )|(?<=and )|(?<=, )|(?<=now )|(?<=can )|(?<=us ))set|take|choose|pick|"
    r"consider|given|write|introduce|(?<=imize )the function|(?<=imise )the function)"
    r"|\b(?P<FOR>for|with|on|over|setting|taking|choosing|picking|putting|writing|substitut\w+|plug\w*|inserting|für)"
    r"|\b(?P<IF>if|iff|when|whenever|at|case|provided|as long as|as soon as|once|while|wenn|falls))"
    rf"{_FILLER}(?: ?:| \(?)?$"
)
_ARRIVES = re.compile(
    r"\b(?:(?:arriv|look)\w* at|(?:up|left|us|start\w*|begin\w*|agrees?|together|along|compar\w+|combin\w+)(?: "
    r"\w+)? with)"
    r"(?: the)?:?$"
)
_CASE_OF_EQUALITY = re.compile(r"\b(?:with|and) equality(?: \w+){0,3},? (?:iff?|when|at|for)\b[\w ]{0,20}$")
_PREPOSITION = re.compile(r"\b(?:for|with|on|over|at|case|while|once)\b(?!.*\b(?:that|when|if|where)\b)")
_LIST = re.compile(r"[,;]? ?(?:and|or|as well as)?(?: also| that)? ?,?")
_DENIED = re.compile(
    r"\b(?:not(?! hard| difficult| only)|never|cannot|false|wrong\w*|incorrect\w*|fails?|mistaken?|erroneous\w*|"
    r"contradict\w*|absurd|impossible|fallacy|paradox|tempt\w+|naive\w*|disprove|counter-?example|nonsense|invalid)\b"
    r"|n't\b"
)
_DENIAL_OF_A_CLAIM = re.compile(
    r"contradict|absurd|impossible|false|wrong|incorrect|fallacy|nonsense|not (?:true|hold|possible|correct|valid)"
)
_NO_DENIAL = re.compile(
    r"(?:for|towards?|way of|sake of|seeking) (?:a )?contradiction|false (?:positive|negative|alarm|discover)"
    r"|\b(?:probability|chance|number) (?:that|of)\b[^,;]{0,100}?\b(?:not|never|fails?|wrong|incorrect|\w+n't)\b"
)
"""In "the probability that it is not red", an event is denied, and no claim."""
_OPEN_ENDED = re.compile(r"[\s,:;)]*(?:then|we have|we get)?[\s,:]*")
_IMPLIES = re.compile(r",? ?\(?(?:(?:which|this) )?(?:implies|forces|entails)(?: that)?,?:?")
_EQUIVALENT = re.compile(
    r",? ?\(?(?:(?:holds|happens|is true) )?(?:if and only if|iff|(?:exactly|precisely) (?:when|if))"
    r"|,? ?(?:which|this)?(?:, [\w ]+,)? ?is (?:equivalent to|the same as):?|,? ?or,? equivalently[,:]?"
)
_GIVES = re.compile(
    r",? ?(?:(?:which|this) (?:gives|means|yields)|that is|ie|then|means|gives|(?:and )?(?:so|hence|"
    r"thus))(?: that)?[,:]?"
)


def cue_of(words: str) -> Cue | None:
    """The last cue in the words before a formula. None if there is none, so that an earlier one may still hold."""
    if _ARRIVES.search(words[-60:]):
        return Cue.CONCLUSION
    if adjacent := _ADJACENT.search(words[-120:]):
        return Cue[str(adjacent.lastgroup)]
    cue = None
    for match in _STRONG.finditer(words):
        found = Cue[str(match.lastgroup)]
        # In "suppose that we have" and "show that it is", the verb belongs to the earlier cue.
        weak = found is Cue.NONE or match[0] in ("have", "has", "also", "now", "holds", "as", "from")
        if not (weak and cue in (Cue.LET, Cue.GOAL, Cue.SOLVE, Cue.REASON) and "," not in words[: match.start()][-14:]):
            cue = found
    return cue


def ends_in_a_preposition(words: str) -> bool:
    """ "For the variance:" heads a calculation, and supposes nothing."""
    adjacent = _ADJACENT.search(words[-120:])
    return adjacent is not None and bool(_PREPOSITION.match(adjacent[0]))


def leaves_open(words: str) -> bool:
    """Whether a sentence stops right after its hypotheses, as the heading of a case does."""
    return bool(_OPEN_ENDED.fullmatch(words))


def only_lists(words: str) -> bool:
    return bool(_LIST.fullmatch(words))


def asserts_its_goal(words: str) -> bool:
    """ "Show that" promises a truth, while "we need" and "check whether" do not."""
    return bool(re.search(r"\b(?:show|prove|claim|verify)\b", words)) and not re.search(
        r"\b(?:suffic|enough|need|whether|would)", words
    )


def names_the_case_of_equality(words: str) -> bool:
    return bool(_CASE_OF_EQUALITY.search(words[-80:]))


def approximates(words: str) -> bool:
    return bool(
        re.search(r"\b(?:neglect|ignor|discard|approximat|lineari[sz]|stirling|roughly|higher[- ]order)", words)
    )


def has_a_condition(words: str) -> bool:
    return bool(re.search(r"\b(?:if|when|whenever|unless|otherwise|either|in (?:the|this) case)\b", words))


def denies(words: str) -> bool:
    return bool(_DENIED.search(_NO_DENIAL.sub("", words)))


def denies_what_went_before(words: str) -> bool:
    return bool(_DENIAL_OF_A_CLAIM.search(_NO_DENIAL.sub("", words)))


def reaches_a_contradiction(words: str) -> bool:
    return bool(re.search(r"contradict|absurd", _NO_DENIAL.sub("", words)))


def link_of(words: str) -> str | None:
    """The arrow that the words between two formulas stand for. `gives` is one that may lean on other facts."""
    words = words.replace(" ,", ",")
    links = (("implies", _IMPLIES), ("iff", _EQUIVALENT), ("gives", _GIVES))
    return next((meaning for meaning, pattern in links if pattern.fullmatch(words)), None)
