"""The spellings that the tokenizer knows, each mapped to one canonical form."""


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GREEK = {
    entry[1:]: entry[0]
    for entry in words(
        "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa λlambda "
        "μmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ℓell ΓGamma "
        "ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
    )
}
"""Command name to character."""
VARIABLES = words(r"x y z t u v w s r \theta \phi \varphi \tau")
"""The letters that usually vary, where others stay fixed."""
GREEK_CHARACTERS = {character: name for name, character in GREEK.items()} | {"µ": "mu", "∆": "Delta"}

ACCENTS = _spellings(
    {"hat": "hat widehat", "bar": "bar overline", "tilde": "tilde widetilde", "vec": "vec overrightarrow"}
    | {"dot": "dot", "ddot": "ddot", "check": "check", "underline": "underline"}
)
COMBINING = {"\u0302": "hat", "\u0304": "bar", "\u0303": "tilde", "\u20d7": "vec", "\u0307": "dot", "\u0308": "ddot"}

FONTS = _spellings(
    {
        "mathbb": "mathbb Bbb mathbbm mathds",
        "mathbf": "mathbf bf boldsymbol bm pmb bold symbf mathbfit",
        "mathcal": "mathcal cal mathscr",
        "mathfrak": "mathfrak",
        "mathrm": "mathrm rm mathsf sf mathtt mathit it mathnormal operatorname mathop",
        "text": "text textrm textnormal textup textit textbf textsf texttt textsc mbox hbox emph",
    }
)
FONT_SWITCHES = words("bf cal rm sf it")

FUNCTION_WORDS = _spellings(
    {name: name for name in words("exp log ln lg log2 log10 sin cos tan cot sec csc sinh cosh tanh coth sech erf")}
    | {"asin": "arcsin asin", "acos": "arccos acos", "atan": "arctan atan", "sign": "sign sgn", "abs": "abs Abs"}
    | {"asinh": "arsinh arcsinh asinh", "acosh": "arcosh arccosh acosh", "atanh": "artanh arctanh atanh"}
    | {"ln": "ln Ln", "log": "log Log", "sin": "sin Sin", "cos": "cos Cos", "tan": "tan Tan"}
    | {"floor": "floor", "ceiling": "ceil ceiling", "factorial": "factorial", "cbrt": "cbrt"}
)
OPERATOR_WORDS = _spellings(
    {"max": "max Max", "min": "min Min", "sup": "sup", "inf": "inf", "lim": "lim", "sqrt": "sqrt", "P": "Pr Prob"}
    | {"Var": "Var var VAR", "Cov": "Cov cov COV", "sum": "sum Sum", "product": "prod product Product"}
)
PLAIN_WORDS = _spellings(
    {"integral": "int integral integrate Integral", "lim": "limit Limit", "diff": "diff Derivative", "root": "root"}
    | {"binomial": "binom binomial choose comb", "norm": "norm", "inner": "inner dot", "infinity": "oo infinity infty"}
    | {"indicator": "indicator Ind", "cases": "cases", "pow": "pow"}
)
PROSE_WORDS = words(
    "and or not if iff implies then for all every each any some exists forall in where when with otherwise else is are "
    "elsewhere let be such that of by random variable variables independent iid copies copy event events vector "
    "vectors constant constants convex concave increasing decreasing nondecreasing nonincreasing strictly monotone "
    "bounded lipschitz integer integers natural real reals number numbers positive negative nonnegative nonpositive "
    "nonzero function functions even odd differentiable mean variance standard identically distributed mutually "
    "disjoint almost surely rademacher bernoulli uniform unif normal gaussian poisson exponential geometric geom signs "
    "sequence defined"
)

SIGNS = _spellings(
    {
        "+": "+",
        "-": r"- − – ‐ ‑ \textminus",
        "*": r"* \cdot \times \ast \cdotp \centerdot \sdot \texttimes \star \bullet × · ⋅ ∗ ∙ •",
        "/": r"/ \div \slash ÷ ∕ ⁄",
        "^": "^ **",
        "eq": "= ==",
        "lt": r"< \lt \ngeq ≱",
        "gt": r"> \gt \nleq ≰",
        "le": r"<= \le \leq \leqslant \leqq \ngtr ≤ ⩽ ≦",
        "ge": r">= \ge \geq \geqslant \geqq \nless ≥ ⩾ ≧",
        "ne": r"!= <> =/= \ne \neq ≠",
        "approx": r"~= \approx \thickapprox \approxeq \simeq ≈ ≃",
        "lesssim": r"<~ \lesssim ≲",
        "gtrsim": r">~ \gtrsim ≳",
        "asymp": r"\asymp ≍",
        "defines": r":= \coloneqq \coloneq \triangleq \doteq ≔ ≜",
        "defined": r"=: \eqqcolon",
        "implies": r"=> ==> \implies \Rightarrow \Longrightarrow ⇒ ⟹",
        "follows": r"\impliedby \Leftarrow \Longleftarrow ⇐ ⟸",
        "iff": r"<=> <==> \iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        "to": r"-> \to \rightarrow \longrightarrow → ⟶",
        "down": r"\downarrow \searrow ↓",
        "up": r"\uparrow \nearrow ↑",
        "in": r"\in ∈",
        "notin": r"\notin ∉",
        "subset": r"\subseteq \subset ⊆ ⊂",
        "sim": r"\sim \thicksim ∼",
        "perp": r"\perp ⊥ ⫫",
        "forall": r"\forall ∀",
        "exists": r"\exists ∃",
        "not": r"\neg \lnot ¬",
        "and": r"\land && \&",
        "or": r"\lor",
        "wedge": r"\wedge ∧",
        "vee": r"\vee ∨",
        "cap": r"\cap ∩",
        "cup": r"\cup ∪",
        "setminus": r"\setminus \backslash ∖",
        "dots": r".. ... \dots \ldots \cdots \dotsb \dotsc \dotsm \dotsi \dotso \mathellipsis \hdots … ⋯",
        "pm": r"\pm \plusmn ±",
        "mp": r"\mp ∓",
        "%": r"% \%",
        "'": r"' \prime ′ ’",
        "top": r"\top \intercal ⊤ ᵀ",
        "circ": r"\circ ∘",
        "complement": r"\complement",
        "|": r"| \vert \textbar",
        "mid": r"\mid ∣",
        "‖": r"\| \Vert ‖ ∥",
        "lvert": r"\lvert",
        "rvert": r"\rvert",
        "lVert": r"\lVert",
        "rVert": r"\rVert",
        "[": r"[ \lbrack",
        "]": r"] \rbrack",
        "\\{": r"\{ \lbrace",
        "\\}": r"\} \rbrace",
        "⟨": r"\langle ⟨ 〈",
        "⟩": r"\rangle ⟩ 〉",
        "⌊": r"\lfloor ⌊",
        "⌋": r"\rfloor ⌋",
        "⌈": r"\lceil ⌈",
        "⌉": r"\rceil ⌉",
        ":": r": \colon",
        "over": r"\over",
        "choose": r"\choose",
        "atop": r"\atop",
        "(": r"( \lparen \lgroup",
        ")": r") \rparen \rgroup",
        "row": r"\\ \cr",
    }
    | {sign: sign for sign in "{}_,;.!&"}
)
OPERATOR_SIGNS = _spellings(
    {"frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac \flatfrac", "binom": r"\binom \dbinom \tbinom", "sqrt": "√"}
    | {"sum": "∑", "product": "∏", "integral": r"\int ∫", "union": r"\bigcup ⋃", "intersection": r"\bigcap ⋂"}
    | {"infinity": r"\infty \infin ∞", "partial": r"\partial ∂", "nabla": r"\nabla ∇", "cbrt": "∛", "norm": r"\norm"}
    # The short commands are macros so common that pasted formulas use them without their definitions.
    | {"E": r"𝔼 \E \EE", "P": r"ℙ \P \PP", "indicator": "𝟙 𝟏 𝕀", "R": r"ℝ \R \RR", "Z": r"ℤ \Z \ZZ", "N": r"ℕ \N \NN"}
)
STYLED_OPERATORS = {
    **{(font, name): name for font in ("mathbb", "mathbf", "mathrm", "text") for name in "EP"},
    **{("mathbb", name): name for name in "RZN"},
    **dict.fromkeys((("mathbb", "1"), ("mathbf", "1"), ("mathbb", "I")), "indicator"),
    ("mathbb", "V"): "Var",
}

SPACES = words(r"\, \; \: \> \quad \qquad \enspace \thinspace \medspace \thickspace \space")
IGNORED = words(
    r"\! \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \allowbreak \mathstrut \strut "
    r"\negthinspace \ds \boxed \ensuremath \smash \qedhere \mathord \mathopen \mathclose \/ \- \negmedspace "
    r"\negthickspace \scriptscriptstyle \tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge "
    r"\Huge \mathlarger \mathsmaller \medmath \nobreak \boldmath \unboldmath"
)
COMMON_MACROS = {r"\eps": r"\epsilon"} | {rf"\var{name}": rf"\{name}" for name in GREEK if name[0].isupper()}
COMMON_MACROS |= {rf"\{size}{name}": rf"\{name}" for size in "dt" for name in ("int", "sum", "prod", "lim")}
COMMON_MACROS |= {rf"\up{name}": rf"\{name}" for name in GREEK if name[0].islower()}
COMMON_MACROS |= {rf"\Up{name.lower()}": rf"\{name}" for name in GREEK if name[0].isupper() and name != "Upsilon"}
COMMON_MACROS |= {r"\tg": r"\tan", r"\ctg": r"\cot", r"\arctg": r"\arctan"}
DIFFERENTIAL_MACROS = dict.fromkeys(words("d dd ud dif diff rmd"), "d") | {
    name: name for name in words("dx dy dz dt du")
}
"""What these stand for after an integral sign. Elsewhere `\\d` may be a delta."""
ALWAYS_D = words("dd ud dif rmd")
DERIVATIVE_MACROS = {"dv": ("letter", "d"), "pdv": ("operator", "partial")}
BRACKET_MACROS = {"pqty": "()", "bqty": "[]", "Bqty": "()", "qty": "()", "vqty": "||", "absolutevalue": "||"}
"""From the physics package. Its curly brackets only group."""
UNREAD = words("limsup liminf det dim arg deg gcd bmod pmod mod equiv propto ll gg otimes oplus emptyset oint iint")
IGNORED_WITH_ARGUMENT = words(r"\label \tag \hspace \mspace \phantom \vphantom \hphantom \color \textcolor")
SIZES = {rf"\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\u00ad\u2061\u2062"

SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏᵐˣʸᵗᵖᵃᵇᶜʲ", "0123456789+-()nikmxytpabcj", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₙᵢⱼₖₘₜₓ", "0123456789+-=()nijkmtx", strict=True))

OPENERS = {
    "rows": "\\end",
    "(": ")",
    "[": "]",
    "{": "}",
    "\\{": "\\}",
    "⟨": "⟩",
    "⌊": "⌋",
    "⌈": "⌉",
    "lvert": "rvert",
    "lVert": "rVert",
}
CLOSERS = frozenset(OPENERS.values())
RELATION_SIGNS = words("eq lt gt le ge ne approx lesssim gtrsim asymp defines defined")
