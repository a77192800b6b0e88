"""What the commands of some well-known packages print, in notation that the reader knows."""


def _derivatives(sign: str, *names: str) -> str:
    body = rf"\frac{{{sign}^{{#1}} #2}}{{{sign} #3^{{#1}}}}"
    return "".join(rf"\newcommand{{\{name}}}[3][1]{{{body}}}" for name in names)


def _brackets(**pairs: tuple[str, str]) -> str:
    return "".join(rf"\newcommand{{\{name}}}[2][]{{\left{pair[0]} #2 \right{pair[1]}}}" for name, pair in pairs.items())


PACKAGES = {
    "commath": _derivatives("d", "od", "dod", "tod")
    + _derivatives(r"\partial", "pd", "dpd", "tpd")
    + _brackets(**{"del": ("(", ")")}, sbr=("[", "]"), cbr=(r"\{", r"\}"), envert=("|", "|"), enVert=(r"\|", r"\|")),
    "esdiff": _derivatives("d", "diff") + _derivatives(r"\partial", "diffp"),
    "derivative": _derivatives("d", "odv"),
    "physics": r"\newcommand{\vb}[1]{\mathbf{#1}}\newcommand{\va}[1]{\vec{#1}}\newcommand{\vdot}{\cdot}"
    r"\newcommand{\grad}{\nabla}\newcommand{\qq}[1]{\quad\text{#1}\quad}",
}
