"""Web pages: the text that a visitor reads, without scripts and navigation."""

from contextlib import suppress
from dataclasses import replace

from lxml import etree
from lxml.etree import _Element as Element

from sennit.core.errors import InputError, UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.html.elements import squeeze
from sennit.readers.html.notation import spell_out
from sennit.readers.html.page import Page
from sennit.readers.shared.names import document
from sennit.readers.shared.notes.markup import without_data_urls
from sennit.readers.shared.options import MAX_LINES, ReadOptions
from sennit.readers.shared.values import names_field
from sennit.text.times import parse_time


def read_html(text: str, source_id: str, options: ReadOptions) -> Source:
    root = parse_html(text)
    if root is None:
        return document(source_id, (), options.zone)
    blocks = html_blocks(root)
    meta = {
        (tag.get("name") or tag.get("property") or "").lower(): tag.get("content")
        for tag in root.iter("meta")
    }
    time = None
    with suppress(InputError):
        time = parse_time(meta.get("article:published_time") or meta.get("date"), options.zone)
    lead = next((block.text for block in blocks[:1] if block.kind == "heading"), None)
    title = squeeze(root.findtext("head/title") or "") or lead
    source = document(source_id, blocks, options.zone, title, time)
    return replace(source, tags=names_field(meta, "keywords"), people=names_field(meta, "author"))


def parse_html(text: str) -> Element | None:
    """`decode` has followed the page's charset. The parser would take a page that declares none for
    Latin-1, and stop at the first character that Windows adds to GB2312 or Shift-JIS."""
    if text.count("<") > 2 * MAX_LINES:
        raise UnreadableError(f"over {2 * MAX_LINES:,} tags; split it")
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(without_data_urls(text).encode(), parser)
    # At its limits the parser stops, and would lose the rest in silence.
    if any(entry.level_name == "FATAL" for entry in parser.error_log):
        raise UnreadableError("nested more than 255 levels deep, or a text in it is over 10 MB")
    return root


def html_blocks(root: Element | None) -> list[Block]:
    page = Page()
    if root is not None:
        spell_out(root, {})
        page.read(root)
    return page.blocks
