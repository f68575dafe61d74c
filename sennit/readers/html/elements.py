"""Which elements are seen, which start a new line, and the text that they show."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from sennit.core.types.sources import BlockKind
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.inline import settle

_UNSEEN = frozenset({
    "head", "title", "script", "style", "template", "noscript", "svg", "nav", "iframe", "select",
    "button", "rp",
})  # fmt: skip
HEADINGS = {f"h{level}": level for level in range(1, 7)}
# Each of these is one block, whatever it holds.
WHOLE: dict[str, BlockKind] = {
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("ul", "ol", "dl"), "list"),
    "blockquote": "quote",
    "pre": "code",
}
BREAKS = frozenset({
    *WHOLE, "p", "div", "section", "article", "main", "header", "footer", "aside", "figure",
    "figcaption", "li", "dt", "dd", "table", "caption", "tr", "td", "th", "details", "summary",
    "address", "form", "fieldset", "center", "hr", "body",
})  # fmt: skip
MARKER = "data-sennit-marker"
"""The attribute in which an item of a list is given its number."""
STRESSED = "data-sennit-stressed"
"""The attribute that an element in bold type is given."""
_HIDING_STYLE = re.compile(r"display: ?none")


def is_unseen(element: Element) -> bool:
    return (
        element.tag in _UNSEEN
        or element.get("hidden") is not None
        or element.get("role") == "navigation"
        or bool(_HIDING_STYLE.search(element.get("style") or ""))
    )


def text_of(element: Element | None) -> str:
    return "" if element is None else squeeze(settle("".join(_pieces(element))))


def squeeze(text: str) -> str:
    return normalize(" ".join(text.split()))


def _pieces(element: Element) -> Iterator[str]:
    if isinstance(element.tag, str) and not is_unseen(element):
        gap = " " if element.tag in BREAKS or element.tag == "br" else ""
        yield gap + element.get(MARKER, "") + (element.text or element.get("alt") or "")
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""
        yield gap
