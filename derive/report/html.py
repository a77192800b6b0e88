"""What the HTML reports share: templates that escape all text, and formulas as MathML."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from derive.document import Member
from derive.notation import mathml
from derive.report.diagnostic import printable

_SIGNS = {"eq": "=", "le": "≤", "lt": "<", "ge": "≥", "gt": ">", "approx": "≈", "lesssim": "≲", "defines": "≔"}
_SIGNS |= {"implies": "⟹", "iff": "⟺"}


def html_environment(package: str, folder: str) -> Environment:
    environment = Environment(
        loader=PackageLoader(package, folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"typeset": _typeset, "printable": printable}
    environment.globals["signs"] = _SIGNS
    return environment


def _typeset(member: Member) -> Markup:
    if member.term is None or member.problem:
        return Markup("<code>{}</code>").format(printable(member.text))
    return Markup(mathml(member.term))
