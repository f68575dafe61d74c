"""Hits and whole sources as trees, with their matches marked."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any

from sennit.core.types.reports import Document
from sennit.core.types.results import Hit
from sennit.core.types.sources import Lines
from sennit.interfaces.http.display.highlights import spans
from sennit.interfaces.http.display.markdown import Node, element, parse
from sennit.readers import loaders
from sennit.readers.formats import TEXT_FORMATS

PART_CHARS = 50_000
"""A longer source is shown a part at a time."""

_EXTENSION = re.compile(r"\.([A-Za-z]\w{0,7})(?:#[^/]*)?$")
_GIVE_MARKDOWN = {loaders.markdown, loaders.canvas, loaders.notebook}
_MARKDOWN = {
    *(name for name, load in TEXT_FORMATS.items() if load in _GIVE_MARKDOWN),
    *("json", "jsonl", "ndjson"),  # Records and chats.
}


def of_hit(hit: Hit, query: str = "") -> dict[str, list[Node]]:
    texts = {"before": hit.before, "text": hit.text, "after": hit.after}
    return {name: _tree(text, hit, query, None) for name, text in texts.items()}


def of_document(document: Document, query: str, passage: str, part: int | None) -> dict[str, Any]:
    """That part; by default, the one in which the passage begins."""
    text, cuts = document.text, [0, *_cuts(document.text)]
    start, end = _locate(text, passage)
    if part is None:
        part = max(number for number, cut in enumerate(cuts[:-1]) if cut <= start)
    part = min(part, len(cuts) - 2)
    first, last = cuts[part : part + 2]
    found = None
    if start < last and first < end:
        found = (1 + text.count("\n", first, start), 1 + text.count("\n", first, end))
    tree = _tree(text[first:last], document, query, found)
    return {"rendered": tree, "part": part, "parts": len(cuts) - 1}


def _cuts(text: str) -> Iterator[int]:
    at = 0
    while len(text) - at > PART_CHARS:
        ends = (
            text.rfind(gap, at + PART_CHARS // 2, at + PART_CHARS) for gap in ("\n\n", "\n", " ")
        )
        yield (at := next((end + 1 for end in ends if end >= 0), at + PART_CHARS))
    yield len(text)


def _locate(text: str, passage: str) -> tuple[int, int]:
    """A chunk may put blank lines between pieces that its source has joined otherwise."""
    if not (pieces := passage.strip().split("\n\n"))[0]:
        return 0, 0
    if (start := text.find(passage.strip())) >= 0:
        return start, start + len(passage.strip())
    if (start := text.find(pieces[0])) < 0:
        return 0, 0
    end = start
    for piece in pieces:
        end = at + len(piece) if (at := text.find(piece, end)) >= 0 else end
    return start, end


def _tree(text: str, owner: Hit | Document, query: str, found: Lines | None) -> list[Node]:
    if not text:
        return []
    if owner.kind == "code":
        blocks = _verbatim("pre", text, found)
    elif owner.kind != "fact" and _is_markdown(owner):
        blocks = parse(text, found=found, properties=_properties(owner))
    else:
        blocks = _verbatim("plain", text, found)
    return [_marked(block, query) for block in blocks] if query else blocks


def _is_markdown(owner: Hit | Document) -> bool:
    """In a PDF or a log, an asterisk is an asterisk."""
    extension = _EXTENSION.search(owner.source)
    return extension is None or extension[1].lower() in _MARKDOWN


def _properties(owner: Hit | Document) -> Collection[str]:
    return () if owner.speaker else owner.metadata.keys()


def _verbatim(tag: str, text: str, found: Lines | None) -> list[Node]:
    if found is None:
        paragraphs = text.split("\n\n") if tag == "plain" else [text]
        return [element(tag, paragraph) for paragraph in paragraphs if paragraph.strip()]
    lines = re.split("(?<=\n)", text)
    before, own, after = (
        "".join(lines[a:b]) for a, b in pairwise((0, found[0] - 1, found[1], None))
    )
    return [element(tag, before, element("span", own, found=True), after)]


def _marked(node: Node, query: str) -> Node:
    children: list[Node | str] = []
    for child in node["children"]:
        if not isinstance(child, str):
            children.append(_marked(child, query))
            continue
        edges = [0, *(edge for span in spans(query, child) for edge in span), len(child)]
        pieces = enumerate(child[start:end] for start, end in pairwise(edges))
        children += (element("mark", piece) if n % 2 else piece for n, piece in pieces if piece)
    return node | {"children": children}
