"""From a page's elements to blocks."""

import re

from lxml.etree import _Element as Element

from sennit.core.types.sources import Block
from sennit.readers.html.elements import (
    BREAKS,
    HEADINGS,
    MARKER,
    WHOLE,
    is_unseen,
    squeeze,
    text_of,
)
from sennit.readers.html.tables import is_data, table_rows
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.inline import settle
from sennit.readers.shared.links import describe, linked_page, local_path
from sennit.readers.shared.names import Outline
from sennit.readers.shared.values import unique

_SPACES = re.compile(r"\s+")
_LONE_MARKER = re.compile(r"^(-|\w{1,9}\.)\n", re.MULTILINE)


class Page:
    """Gathers running text until an element ends the block."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.anchors: dict[str, int] = {}
        """By an element's id, the index of its first block."""
        self._outline = Outline()
        self._parts: list[str] = []
        self._links: list[str] = []
        self._media: list[Block] = []
        self._whole: str | None = None
        self._line = self._first = self._last = 1
        self._blank = True

    def read(self, element: Element) -> None:
        tag = element.tag
        if not isinstance(tag, str) or is_unseen(element):
            self._line += sum(f"{inner.text}".count("\n") for inner in element.iter())
            return
        self._line = max(self._line, element.sourceline or 0)  # type: ignore[call-overload]
        if anchor := element.get("id") or element.get("name"):
            self.anchors.setdefault(anchor, len(self.blocks) + (tag in BREAKS and not self._blank))
        if tag == "table" and self._whole != "pre" and is_data(element):
            self._table(element)
        elif tag in WHOLE and not self._whole:
            self._flush()
            self._whole = tag
            self._children(element)
            self._flush()
            self._whole = None
        elif tag in BREAKS:
            self._break(element.get(MARKER, "- ") if tag == "li" else "")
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
            words = describe(*map(squeeze, labels), text_of(caption) if path else "")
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
        text = normalize(settle("".join(self._parts))).strip("\n").rstrip()
        if self._whole != "pre":
            lines = "\n".join(filter(None, map(squeeze, text.split("\n"))))
            text = _LONE_MARKER.sub(r"\1 ", lines) if self._whole else lines
        if text.strip() and not self._blank:
            if self._whole in HEADINGS:
                text = squeeze(text).rstrip("¶# ") or text
                self._outline.enter(HEADINGS[self._whole], text)
            kind = WHOLE.get(self._whole or "", "paragraph")
            span, links = (self._first, self._last), unique(self._links)
            self.blocks.append(Block(text, kind, span, headings=self._outline.path, links=links))
        self.blocks += self._media
        self._parts, self._links, self._media, self._blank = [], [], [], True

    def _table(self, table: Element) -> None:
        self._break()
        for caption in table.iterchildren("caption"):
            self.read(caption)
        for row, text in table_rows(table):
            starts = [max(self._line, inner.sourceline or 0) for inner in row.iter()]  # type: ignore[call-overload]
            links = unique(linked_page(link.get("href") or "") for link in row.iter("a"))
            if self._whole:
                self._line = starts[0]
                self._break()
                self._write(text)
                self._links += links
            else:
                span, headings = (starts[0], max(starts)), self._outline.path
                self.blocks.append(Block(text, "table", span, headings=headings, links=links))
        self._break()


def _first_media(figure: Element) -> Element | None:
    return next(figure.iter("img", "video", "audio"), None)


def _figure_path(element: Element) -> str | None:
    media = _first_media(element) if element.tag == "figure" else None
    return None if media is None else _path(media)


def _path(media: Element) -> str | None:
    sources = (tag.get("src") for tag in media.iter("img", "video", "audio", "source"))
    return local_path(next(filter(None, sources), ""))
