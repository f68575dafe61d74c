"""XML: a feed's entries as its reader sees them, and other XML as the text that it is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lxml import etree
from lxml.etree import _Element as Element

from sennit.core.errors import InputError, UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.html import read_html
from sennit.readers.shared.names import LONGEST_HEADING, document
from sennit.readers.shared.options import MAX_LINES, ReadOptions
from sennit.readers.text import read_text
from sennit.text.times import parse_time

_FEED = re.compile(r"<(?:rss|feed|rdf:RDF)[\s>]")
_PROLOGUE_CHARS = 2000
_LONG_MEAN_LINE = 500
_BODIES = ("encoded", "content", "description", "summary")
"""The whole text before its teaser."""
_DATES = ("pubDate", "published", "date", "updated")


def read_xml(text: str, source_id: str, options: ReadOptions) -> Source:
    if text.count("<") > 2 * MAX_LINES:
        raise UnreadableError(f"over {2 * MAX_LINES:,} tags; split it")
    if _FEED.search(text, 0, _PROLOGUE_CHARS) and (feed := _feed(text, source_id, options)):
        return feed
    if len(text) < _LONG_MEAN_LINE * (text.count("\n") + 1):
        return read_text(text, source_id, options)
    # With a line for each element, a chunk ends between two, and not within a tag.
    source = read_text(text.replace("><", ">\n<"), source_id, options)
    return replace(source, blocks=tuple(replace(b, kind="list", lines=None) for b in source.blocks))


def _feed(text: str, source_id: str, options: ReadOptions) -> Source | None:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.strip().encode(), parser)
    except etree.XMLSyntaxError:
        return None  # Mending it would drop text in silence.
    entries = enumerate(root.iter("{*}item", "{*}entry"), 1)
    blocks = [block for n, entry in entries for block in _entry(entry, f"entry {n}", options)]
    title = _first(root, "channel/{*}title", "title")
    return document(source_id, blocks, options.zone, " ".join(title.split())) if blocks else None


def _entry(entry: Element, label: str, options: ReadOptions) -> Iterator[Block]:
    title, time = " ".join(_first(entry, "title").split()), None
    with suppress(InputError):
        time = parse_time(_first(entry, *_DATES), options.zone)
    headings = (title[:LONGEST_HEADING],) if title else ()
    body = read_html(html, label, options).blocks if (html := _first(entry, *_BODIES)) else ()
    for block in (Block(title, "heading"), *body):
        if block.text:
            inner = (*headings, *block.headings)
            yield replace(block, headings=inner, label=label, time=time, lines=None, media=None)


def _first(parent: Element, *names: str) -> str:
    for name in names:
        for element in parent.iterfind(f"{{*}}{name}"):
            markup = (etree.tostring(child, encoding="unicode") for child in element)
            inner = "".join(markup) if element.get("type") == "xhtml" else ""
            if found := ((element.text or "") + inner).strip():
                return found
    return ""
