"""Writes into a page's text what a browser only draws: scripts, note marks, equations, numbers."""

import re

from lxml.etree import _Element as Element

from sennit.readers.html.elements import MARKER, STRESSED, is_unseen
from sennit.readers.shared.inline import APART, LOWERED, RAISED, STRUCK, note_mark
from sennit.readers.shared.office.equations import mathml
from sennit.readers.shared.office.numerals import numeral
from sennit.readers.shared.office.xml_parts import local_name, number, value

_BY_TAG = {"sup": RAISED, "sub": LOWERED, "del": STRUCK, "s": STRUCK, "strike": STRUCK, "rt": "()"}
_BY_STYLE = {"super": RAISED, "sub": LOWERED, "line-through": STRUCK}
_STYLE = re.compile(r"(?:vertical-align|text-decoration(?:-line)?) ?: ?(super|sub|line-through)\b")
_BOLD = re.compile(r"font-weight ?: ?(?:bold|[6-9]00)")
_CLASS_SELECTOR = re.compile(r"\s*+\w*+\.([\w-]++)\s*+")
_LIST_STYLE = re.compile(r"list-style(?:-type)? ?: ?(lower|upper)-(alpha|latin|roman)")
_NOTE_KINDS = re.compile(r"noteref|footnote-?ref")
_NOTE_NUMBER = re.compile(r"[\[(]?(\w{1,4})[\])]?")


def spell_out(root: Element, linked: dict[str, str]) -> None:
    """`linked` has the classes of the style sheets that lie outside the page."""
    classes = linked | styles_by_class("".join(sheet.text or "" for sheet in root.iter("style")))
    for element in list(root.iter("{*}*")):
        tag = element.tag
        if local_name(element) == "math":
            _equation(element)
        elif tag == "script" and element.get("type", "").startswith("math/tex"):
            element.tag = "span"
            _wrap(element, APART * 2)
        elif tag == "ol":
            _number(element)
        elif tag == "a" and (mark := _note_number(element)):
            _replace(element, note_mark(mark))
        elif marks := _BY_TAG.get(tag) or _styled(element, classes):
            _wrap(element, marks)


def styles_by_class(sheet: str) -> dict[str, str]:
    """Word processors and books raise text through a class, not through `sup`."""
    classes: dict[str, str] = {}
    for rule in sheet.split("}"):
        selectors, _, body = rule.rpartition("{")
        if kept := [found[0] for pattern in (_STYLE, _BOLD) if (found := pattern.search(body))]:
            names = map(_CLASS_SELECTOR.fullmatch, selectors.rpartition("/")[2].split(","))
            classes |= {name[1]: ";".join(kept) for name in names if name}
    return classes


def _styled(element: Element, classes: dict[str, str]) -> str | None:
    inherited = filter(None, map(classes.get, element.get("class", "").split()))
    style = ";".join((element.get("style", ""), *inherited))
    if element.tag in {"b", "strong"} or _BOLD.search(style):
        element.set(STRESSED, "")
    return _BY_STYLE[found[1]] if (found := _STYLE.search(style)) else None


def _wrap(element: Element, marks: str) -> None:
    if len(element):
        element[-1].tail = _storable(element[-1].tail) + marks[1]
        element.text = marks[0] + _storable(element.text)
    else:
        element.text = marks[0] + _storable(element.text) + marks[1]


def _replace(element: Element, text: str) -> None:
    del element[:]
    element.text = _storable(text)


def _storable(text: str | None) -> str:
    """The parser lets control characters into a tree, but lxml takes none back."""
    return re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text or "")


def _equation(math: Element) -> None:
    _replace(math, f"{APART}{mathml(math)}{APART}")
    # Sites hide the MathML, and put beside it a drawing that is hidden from screen readers.
    holder = math.getparent()
    if holder is None or len(holder) > 1:
        return
    for drawing in (holder.getnext(), holder.getprevious()):
        if drawing is not None and drawing.get("aria-hidden") == "true":
            drawing.set("hidden", "")
            holder.set("style", "")


def _note_number(link: Element) -> str | None:
    kinds = " ".join((link.get("role", ""), link.get("class", ""), link.get("epub:type", "")))
    parent = link.getparent()
    raised = link.find("sup") is not None or (parent is not None and parent.tag == "sup")
    if not (
        _NOTE_KINDS.search(kinds + value(link, "type")) or (raised and "#" in link.get("href", ""))
    ):
        return None
    match = _NOTE_NUMBER.fullmatch("".join(map(str, link.itertext())).strip())
    return match[1] if match else None


def _number(ordered: Element) -> None:
    items = [item for item in ordered.iterchildren("li") if not is_unseen(item)]
    step = 1 if ordered.get("reversed") is None else -1
    count = number(ordered, "start", 1 if step > 0 else len(items))
    style = ordered.get("type", "1")
    if named := _LIST_STYLE.search(ordered.get("style", "")):
        style = "i" if named[2] == "roman" else "a"
        style = style.upper() if named[1] == "upper" else style
    for item in items:
        count = number(item, "value", count)
        item.set(MARKER, f"{numeral(count, style, doubling=False)}. ")
        count += step
