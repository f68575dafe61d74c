"""XML. A feed is read as its entries, and any other file as the text that it is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lxml import etree
from lxml.etree import _Element as Element

from sennit.code.parsing import is_code, read_code
from sennit.core.errors import InputError
from sennit.core.types.sources import Block, Source
from sennit.readers.html import html_blocks, parse_html
from sennit.readers.html.elements import squeeze
from sennit.readers.shared.decoding import decode, normalize
from sennit.readers.shared.names import LONGEST_HEADING, document
from sennit.readers.shared.notes.markup import without_data_urls
from sennit.readers.shared.office.xml_parts import children, local_name, parse, value
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.values import unique
from sennit.readers.text import read_text
from sennit.text.times import parse_time

_LONGEST_MEAN_LINE = 500


def read_xml(data: bytes, source_id: str, options: ReadOptions) -> Source:
    if is_code(source_id.rpartition("/")[2]):
        return read_code(decode(data), source_id, options.max_chars)
    try:
        # Feeds that a script wrote often start with a blank line, which XML forbids.
        root = parse(data.lstrip())
    except etree.XMLSyntaxError:
        # Templates and fragments are still worth searching.
        return _as_text(decode(data), source_id, options)
    entries = list(root.iter("{*}item", "{*}entry"))
    if local_name(root) in {"rss", "feed", "RDF"} and any(
        _field(e, "title", "description") is not None for e in entries
    ):
        blocks = (b for n, entry in enumerate(entries, 1) for b in _entry(entry, n, options))
        channel = root.find("{*}channel")
        title = _words(_field(root if channel is None else channel, "title"))
        return document(source_id, blocks, options.zone, title)
    # Programs that write one line often write every accent as a number, which the parser has read.
    text = etree.tostring(root, encoding="unicode")
    return _as_text(normalize(text) if _is_dense(text) else decode(data), source_id, options)


def _is_dense(text: str) -> bool:
    return len(text) > _LONGEST_MEAN_LINE * (text.count("\n") + 1)


def _as_text(text: str, source_id: str, options: ReadOptions) -> Source:
    if not _is_dense(text):
        return read_text(text, source_id, options)
    # With a line for each element, a chunk ends between two, and not within a tag.
    source = read_text(without_data_urls(text).replace("><", ">\n<"), source_id, options)
    return replace(source, blocks=tuple(replace(b, kind="list", lines=None) for b in source.blocks))


def _entry(entry: Element, number: int, options: ReadOptions) -> Iterator[Block]:
    title, time = _words(_field(entry, "title")), None
    with suppress(InputError):
        time = parse_time(
            _words(_field(entry, "pubDate", "published", "date", "updated")) or None, options.zone
        )
    headings = unique([title[:LONGEST_HEADING]])
    tags = unique(
        _words(each) or squeeze(value(each, "term")) for each in entry.iterchildren("{*}category")
    )
    blocks = [Block(title, "heading", tags=tags)] if title else []
    # The summary is often the content's own first lines.
    summary, content = (
        _body(_field(entry, *names))
        for names in (("description", "summary"), ("encoded", "content"))
    )
    whole = " ".join(block.text for block in content)
    blocks += [block for block in summary if block.text.rstrip(".…[] ") not in whole] + content
    for block in blocks:
        placed = replace(block, headings=headings + block.headings, label=f"entry {number}")
        yield replace(placed, time=time, lines=None, links=(), media=None)


def _field(parent: Element, *names: str) -> Element | None:
    """The first that is not empty: extensions add empty elements of the same names."""
    found = (each for name in names for each in parent.iterchildren(f"{{*}}{name}"))
    return next((each for each in found if _words(each)), None)


def _body(element: Element | None) -> list[Block]:
    if element is None:
        return []
    is_atom = etree.QName(element).namespace == "http://www.w3.org/2005/Atom"
    if is_atom and element.get("type", "text") in {"text", "text/plain"}:
        return (
            [Block(normalize(element.text or "").strip())] if (element.text or "").strip() else []
        )
    inner = (etree.tostring(child, encoding="unicode") for child in children(element))
    return html_blocks(parse_html((element.text or "") + "".join(inner)))


def _words(element: Element | None) -> str:
    return "" if element is None else squeeze("".join(map(str, element.itertext())))
