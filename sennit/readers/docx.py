"""Word documents, read as with every tracked change accepted."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, BlockKind, Source
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.links import describe
from sennit.readers.shared.names import Outline, document
from sennit.readers.shared.options import MAX_LINES, ReadOptions
from sennit.readers.shared.rows import label_rows

# Word wraps an encrypted document in the container of its older format.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_MAX_TAGS = 6 * MAX_LINES
_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_HEADING = re.compile(r"heading ?(\d)")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_docx(data: bytes, source_id: str, options: ReadOptions) -> Source:
    if data.startswith(_OLD_CONTAINER):
        raise UnreadableError("encrypted, or an older .doc; save it as .docx with no password")
    with ZipFile(BytesIO(data)) as archive:
        names = archive.namelist()
        body = next(filter(_BODY.fullmatch, names), None)
        if body is None:
            raise UnreadableError("an archive, but not a Word document")
        styles = {}
        if "word/styles.xml" in names:
            styles = _style_names(_part(archive, "word/styles.xml", options.max_bytes))
        blocks = [
            block
            for name in (body, *(name for name in _NOTES if name in names))
            for block in _blocks(_part(archive, name, options.max_bytes), styles, Outline())
        ]
        if not blocks and any(name.startswith("word/media/") for name in names):
            raise UnreadableError("holds only images")
    title = next((block.text for block in blocks[:1] if block.kind == "heading"), None)
    return document(source_id, blocks, options.zone, title)


def _part(archive: ZipFile, name: str, limit: int) -> Element:
    # The size that an archive declares can be false, so the read itself is bounded.
    with archive.open(name) as file:
        xml = file.read(limit + 1)
    if len(xml) > limit or xml.count(b"<") > _MAX_TAGS:
        raise UnreadableError(f"too large: unpacks to over {limit:,} bytes or {_MAX_TAGS:,} tags")
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
    # Text that was deleted or moved away, the copy of a text box for old readers, and tab stops.
    unseen = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}tabs")
    etree.strip_elements(root, *unseen, with_tail=False)
    return root


def _style_names(styles: Element) -> dict[str, str]:
    """Ids are translated (`berschrift1`, or just `1`), and names are not."""
    return {
        _attribute(style, "styleId"): _attribute(style.find("{*}name"), "val").lower()
        for style in styles.iter("{*}style")
    }


def _blocks(parent: Element, styles: dict[str, str], outline: Outline) -> Iterator[Block]:
    for element in parent.iterchildren("{*}*"):
        name = etree.QName(element).localname
        if name == "p":
            yield from _paragraph(element, styles, outline)
        elif name == "tbl":
            rows = [list(_cells(row)) for row in element.iterchildren("{*}tr", "{*}sdt")]
            texts = filter(None, label_rows(rows, has_header=True))
            yield from (Block(text, "table", headings=outline.path) for text in texts)
        else:
            yield from _blocks(element, styles, outline)


def _paragraph(paragraph: Element, styles: dict[str, str], outline: Outline) -> Iterator[Block]:
    style_id = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
    style, text = styles.get(style_id, style_id.lower()), _text(paragraph)
    kind: BlockKind = "paragraph"
    if text and not style.startswith("toc "):
        if (heading := _HEADING.fullmatch(style)) or style == "title":
            kind = "heading"
            outline.enter(int(heading[1]) if heading else 0, text)
        elif style.startswith("list") or paragraph.find("{*}pPr/{*}numPr") is not None:
            kind, text = "list", f"- {text}"
        elif "quote" in style:
            kind = "quote"
        yield Block(text, kind, headings=outline.path)
    for picture in paragraph.iter("{*}docPr"):
        if words := describe(picture.get("title") or "", picture.get("descr") or ""):
            yield Block(normalize(words), "media", headings=outline.path)


def _cells(row: Element) -> Iterator[str]:
    for cell in row.iter("{*}tc"):
        if next(cell.iterancestors("{*}tbl")) is row.getparent():
            yield _text(cell)
            span = _attribute(cell.find("{*}tcPr/{*}gridSpan"), "val")
            yield from [""] * (int(span) - 1 if span.isdecimal() and len(span) < 3 else 0)


def _text(element: Element) -> str:
    parts = []
    for inner in element.iter("{*}t", "{*}p", *(f"{{*}}{name}" for name in _CHARACTERS)):
        name = etree.QName(inner).localname
        parts.append(inner.text or "" if name == "t" else _CHARACTERS.get(name, "\n"))
    return normalize("".join(parts)).strip()


def _attribute(element: Element | None, name: str) -> str:
    """By local name, since strict and transitional documents differ in namespace."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).endswith(f"}}{name}")), "")
