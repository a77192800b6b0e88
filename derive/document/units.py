"""A unit after a number, as in 50\\text{min}, is never a factor."""

import re

_NAMES = (
    "s ms sec secs second seconds min mins minute minutes h hr hrs hour hours day days week weeks month months yr year "
    "years m mm cm km ft mi mile miles mph g mg kg lb lbs L mL ml N J kJ W kW V Hz kHz MHz GHz dB mol rad bit bits "
    "byte bytes nat nats KB MB GB bps kbps Mbps"
)
_NAME = f"(?:{'|'.join(_NAMES.split())})"
_POWER = r"(?:\s*\^\s*(?:\d|\{\s*-?\d\s*\}))?"
_UPRIGHT = rf"\\(?:text|textrm|mathrm|mbox)\s*\{{\s*{_NAME}(?:\^-?\d)?(?:\s*/\s*{_NAME}(?:\^\d)?)?\s*\}}{_POWER}"
_NUMBER = r"(?<![\w^.])(?<![_^]\{)(?:\d+(?:\.\d+)?|\.\d+)(?:\s*\\(?:times|cdot)\s*10\^(?:\d|\{-?\d+\}))?"
_FRACTION = r"\\[dt]?frac\s*(?:\d\d|\{[\d.\s]+\}\s*\{[\d.\s]+\})"
_MEASURE = re.compile(
    rf"(?P<number>{_FRACTION}|{_NUMBER})\s*(?P<unit>{_UPRIGHT}(?:\s*/\s*{_UPRIGHT})?)"
    r"(?=\s*(?:$|[-+*/)\]}]|\\(?:cdot|times|div|right)(?![a-z])))"
)
_STYLE = re.compile(r"\\[a-z]+|[\s{}]")


def units_in(text: str) -> frozenset[str]:
    return frozenset(_STYLE.sub("", match["unit"]) for match in _MEASURE.finditer(text))


def without_units(text: str) -> str:
    return _MEASURE.sub(r"\g<number>", text)
