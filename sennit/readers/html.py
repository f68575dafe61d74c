"""Web pages: the text that a visitor reads, without scripts and navigation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lxml import etree
from lxml.etree import _Element as Element

from sennit.core.errors import InputError, UnreadableError
from sennit.core.types.sources import Block, BlockKind, Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.links import describe, linked_page, local_path
from sennit.readers.shared.markup import without_data_urls
from sennit.readers.shared.names import Outline, document
from sennit.readers.shared.options import MAX_LINES, ReadOptions
from sennit.readers.shared.rows import label_rows
from sennit.readers.shared.values import names_field, unique
from sennit.text.times import parse_time

_UNSEEN = frozenset({
    "head", "title", "script", "style", "template", "noscript", "svg", "nav", "iframe", "select",
    "button",
})  # fmt: skip
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
# Each of these is one block, whatever it holds.
_WHOLE: dict[str, BlockKind] = {
    **dict.fromkeys(_HEADINGS, "heading"),
    **dict.fromkeys(("ul", "ol", "dl"), "list"),
    "blockquote": "quote",
    "pre": "code",
}
_BREAKS = frozenset({
    *_WHOLE, "p", "div", "section", "article", "main", "header", "footer", "aside", "figure",
    "figcaption", "li", "dt", "dd", "table", "caption", "tr", "td", "th", "details", "summary",
    "address", "form", "fieldset", "center", "hr", "body",
})  # fmt: skip
_SPACES = re.compile(r"\s+")
_LONE_MARKER = re.compile(r"^-\n", re.MULTILINE)
_HIDING_STYLE = re.compile(r"display: ?none")


def read_html(text: str, source_id: str, options: ReadOptions) -> Source:
    if text.count("<") > 2 * MAX_LINES:
        raise UnreadableError(f"over {2 * MAX_LINES:,} tags; split it")
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(without_data_urls(text).encode(), parser)
    # At its limits the parser stops, and would lose the rest in silence.
    if any(entry.level_name == "FATAL" for entry in parser.error_log):
        raise UnreadableError("nested more than 255 levels deep, or a text in it is over 10 MB")
    if root is None:
        return document(source_id, (), options.zone)
    page = _Page()
    page.read(root)
    meta = {
        (tag.get("name") or tag.get("property") or "").lower(): tag.get("content")
        for tag in root.iter("meta")
    }
    time = None
    with suppress(InputError):
        time = parse_time(meta.get("article:published_time") or meta.get("date"), options.zone)
    lead = next((block.text for block in page.blocks[:1] if block.kind == "heading"), None)
    title = _squeeze(root.findtext("head/title") or "") or lead
    source = document(source_id, page.blocks, options.zone, title, time)
    return replace(source, tags=names_field(meta, "keywords"), people=names_field(meta, "author"))


class _Page:
    """Gathers running text until an element ends the block."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._outline = Outline()
        self._parts: list[str] = []
        self._links: list[str] = []
        self._media: list[Block] = []
        self._whole: str | None = None
        self._line = self._first = self._last = 1
        self._blank = True

    def read(self, element: Element) -> None:
        tag = element.tag
        if not isinstance(tag, str) or _is_unseen(element):
            self._line += sum(f"{inner.text}".count("\n") for inner in element.iter())
            return
        self._line = max(self._line, element.sourceline or 0)  # type: ignore[call-overload]
        if tag == "table" and not self._whole and _is_data(element):
            self._table(element)
        elif tag in _WHOLE and not self._whole:
            self._flush()
            self._whole = tag
            self._children(element)
            self._flush()
            self._whole = None
        elif tag in _BREAKS:
            self._break("- " if tag == "li" else "")
            self._children(element)
            self._break()
        else:
            self._inline(element)
            self._children(element)

    def _children(self, element: Element) -> None:
        self._write(element.text)
        for child in element:
            if child.tag != "figcaption" or _figure_path(element) is None:
                self.read(child)
            self._write(child.tail)

    def _inline(self, element: Element) -> None:
        if element.tag == "br":
            self._parts.append("\n")
        elif element.tag == "a":
            self._links.append(linked_page(element.get("href") or ""))
        elif element.tag in {"img", "video", "audio"}:
            figure = next(element.iterancestors("figure"), None)
            is_first = figure is not None and _first_media(figure) is element
            caption = figure.find("figcaption") if figure is not None and is_first else None
            path = _path(element)
            labels = (element.get("alt") or "", element.get("title") or "")
            words = describe(*map(_squeeze, labels), _text(caption) if path else "")
            if words:
                lines, headings = (self._line, self._line), self._outline.path
                self._media.append(Block(words, "media", lines, headings=headings, media=path))

    def _write(self, text: str | None) -> None:
        if not text:
            return
        if text.strip():
            if self._blank:
                self._first = self._line + text.count("\n", 0, len(text) - len(text.lstrip()))
            self._last, self._blank = self._line + text.rstrip().count("\n"), False
        self._parts.append(text if self._whole == "pre" else _SPACES.sub(" ", text))
        self._line += text.count("\n")

    def _break(self, marker: str = "") -> None:
        if not self._whole:
            self._flush()
        elif self._whole != "pre":
            self._parts.append(f"\n{marker}")

    def _flush(self) -> None:
        text = normalize("".join(self._parts)).strip("\n").rstrip()
        if self._whole != "pre":
            lines = "\n".join(filter(None, map(_squeeze, text.split("\n"))))
            text = _LONE_MARKER.sub("- ", lines)
        if not self._blank:
            if self._whole in _HEADINGS:
                text = _squeeze(text).rstrip("¶# ") or text
                self._outline.enter(_HEADINGS[self._whole], text)
            kind = _WHOLE.get(self._whole or "", "paragraph")
            span, links = (self._first, self._last), unique(self._links)
            self.blocks.append(Block(text, kind, span, headings=self._outline.path, links=links))
        self.blocks += self._media
        self._parts, self._links, self._media, self._blank = [], [], [], True

    def _table(self, table: Element) -> None:
        self._flush()
        for caption in table.iterchildren("caption"):
            self.read(caption)
        rows = list(table.iter("tr"))
        has_header = bool(rows) and rows[0].find("th") is not None
        texts = label_rows([list(_cells(row)) for row in rows], has_header=has_header)
        for row, text in zip(rows, texts, strict=True):
            if text:
                starts = [max(self._line, inner.sourceline or 0) for inner in row.iter()]  # type: ignore[call-overload]
                links = unique(linked_page(link.get("href") or "") for link in row.iter("a"))
                span, headings = (starts[0], max(starts)), self._outline.path
                self.blocks.append(Block(text, "table", span, headings=headings, links=links))


def _is_unseen(element: Element) -> bool:
    return (
        element.tag in _UNSEEN
        or element.get("hidden") is not None
        or element.get("role") == "navigation"
        or bool(_HIDING_STYLE.search(element.get("style") or ""))
    )


def _is_data(table: Element) -> bool:
    """Older pages and emails use tables for layout."""
    return next(table.iterdescendants("table", "pre", *_HEADINGS), None) is None


def _cells(row: Element) -> Iterator[str]:
    for cell in row.iterchildren("td", "th"):
        yield _text(cell)
        span = cell.get("colspan") or ""
        yield from [""] * (int(span) - 1 if span.isdecimal() and len(span) < 3 else 0)


def _first_media(figure: Element) -> Element | None:
    return next(figure.iter("img", "video", "audio"), None)


def _figure_path(element: Element) -> str | None:
    media = _first_media(element) if element.tag == "figure" else None
    return None if media is None else _path(media)


def _path(media: Element) -> str | None:
    sources = (tag.get("src") for tag in media.iter("img", "video", "audio", "source"))
    return local_path(next(filter(None, sources), ""))


def _text(element: Element | None) -> str:
    return "" if element is None else _squeeze("".join(_pieces(element)))


def _pieces(element: Element) -> Iterator[str]:
    if isinstance(element.tag, str) and not _is_unseen(element):
        gap = " " if element.tag in _BREAKS or element.tag == "br" else ""
        yield gap + (element.text or element.get("alt") or "")
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""
        yield gap


def _squeeze(text: str) -> str:
    return normalize(" ".join(text.split()))
