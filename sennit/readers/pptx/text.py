"""The text in a shape or a cell, with the scripts, equations and numbers that `.text` drops."""

import re

from lxml.etree import _Element as Element

from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.inline import APART, LOWERED, RAISED, STRUCK, marked, settle
from sennit.readers.shared.office.equations import office_math
from sennit.readers.shared.office.numerals import numeral
from sennit.readers.shared.office.xml_parts import children, local_name, number, value

_STYLES = {
    "alphaLc": "a",
    "alphaUc": "A",
    "romanLc": "i",
    "romanUc": "I",
    "circle": "①",
    "ea1": "chinese",
}
_PATTERNS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def text_of(element: Element) -> str:
    lines = []
    counts: dict[int, tuple[tuple[str, int], int]] = {}
    for paragraph in element.iter("{*}p"):
        text = normalize(settle("".join(map(_piece, children(paragraph))))).strip()
        if not text:
            continue
        level = number(paragraph.find("{*}pPr"), "lvl")
        scheme = paragraph.find("{*}pPr/{*}buAutoNum")
        before = counts.get(level)
        counts = {at: count for at, count in counts.items() if at < level}
        if scheme is not None:
            kind = value(scheme, "type"), number(scheme, "startAt", 1)
            counts[level] = kind, before[1] + 1 if before and before[0] == kind else kind[1]
            text = f"{_marker(kind[0], counts[level][1])} {text}"
        lines.append(text)
    return "\n".join(lines)


def _marker(scheme: str, count: int) -> str:
    style = next((style for name, style in _STYLES.items() if scheme.startswith(name)), "1")
    pattern = next((form for name, form in _PATTERNS.items() if scheme.endswith(name)), "{}.")
    return pattern.format(numeral(count, style))


def _piece(element: Element) -> str:
    name = local_name(element)
    if name == "br":
        return "\n"
    if name not in {"r", "fld"}:
        return "".join(f"{APART}{office_math(math)}{APART}" for math in element.iter("{*}oMath"))
    text, properties = element.findtext("{*}t") or "", element.find("{*}rPr")
    if re.search("[1-9]", shift := value(properties, "baseline")):
        text = marked(text, LOWERED if shift.startswith("-") else RAISED)
    return text if value(properties, "strike") in {"", "noStrike"} else marked(text, STRUCK)
