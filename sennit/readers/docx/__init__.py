"""Word documents, read as with every tracked change accepted."""

import re

from lxml import etree
from lxml.etree import _Element as Element

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Source
from sennit.readers.docx.body import Body
from sennit.readers.docx.numbering import Numbering
from sennit.readers.docx.styles import Styles
from sennit.readers.shared.names import document
from sennit.readers.shared.office.archives import OLD_CONTAINER, Archive
from sennit.readers.shared.options import ReadOptions

_BODY = re.compile(r"word/document\d*\.xml")


def read_docx(data: bytes, source_id: str, options: ReadOptions) -> Source:
    if data.startswith(OLD_CONTAINER):
        raise UnreadableError("encrypted, or an older .doc; save it as .docx with no password")
    archive = Archive(data, options.max_bytes)
    main = next(filter(_BODY.fullmatch, archive.names), None)
    if main is None:
        raise UnreadableError("an archive, but not a Word document")
    styles = Styles(_part(archive, "word/styles.xml"))
    body = Body(styles, Numbering(_part(archive, "word/numbering.xml"), styles))
    blocks = list(body.blocks(_part(archive, main)))
    for kind in ("footnote", "endnote"):
        blocks += body.notes(_part(archive, f"word/{kind}s.xml"), kind)
    if not blocks and any(name.startswith("word/media/") for name in archive.names):
        raise UnreadableError("holds only images")
    title = next((block.text for block in blocks[:1] if block.kind == "heading"), None)
    return document(source_id, blocks, options.zone, title)


def _part(archive: Archive, name: str) -> Element:
    if name not in archive.names:
        return etree.Element("missing")
    root = archive.xml(name)
    # A row or a paragraph that was deleted stays in the file, marked, and must take no number.
    for mark in list(root.iter("{*}del", "{*}moveFrom")):
        around = [etree.QName(element).localname for element in mark.iterancestors()][:2]
        if around[0] == "trPr":
            next(mark.iterancestors("{*}tr")).tag = mark.tag
        elif around == ["rPr", "pPr"]:
            next(mark.iterancestors("{*}pPr")).clear()
    # What was deleted, moved or restyled, the copy of a text box for old readers, and tab stops.
    unseen = ("del", "moveFrom", "pPrChange", "rPrChange", "Fallback", "tabs")
    etree.strip_elements(root, *(f"{{*}}{tag}" for tag in unseen), with_tail=False)
    return root
