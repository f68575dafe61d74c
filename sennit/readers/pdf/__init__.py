"""PDF files: paragraphs and table rows with their page, under the headings that bookmarks name."""

from collections.abc import Iterator
from contextlib import closing

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, Source
from sennit.readers.image import recognize, require_ocr
from sennit.readers.pdf.process import Page, Passage, read_pages
from sennit.readers.shared.names import Outline, document
from sennit.readers.shared.options import ReadOptions


def read_pdf(data: bytes, source_id: str, options: ReadOptions) -> Source:
    blocks = list(_blocks(data, options))
    if not blocks:
        cure = "" if options.ocr else "; to read a scan, install sennit[ocr] and set ocr = true"
        raise UnreadableError(f"image-only: it has no text{cure}")
    return document(source_id, blocks, options.zone)


def _blocks(data: bytes, options: ReadOptions) -> Iterator[Block]:
    outline, size = Outline(), 0
    with closing(read_pages(data, scans=options.ocr)) as pages:
        for number, page in enumerate(pages, 1):
            for passage in page.passages or _recognized(page):
                size += len(passage.text)
                if size > options.max_bytes:
                    raise UnreadableError(
                        f"too large: unpacks to over {options.max_bytes:,} characters"
                    )
                if passage.level is not None:
                    outline.enter(passage.level, " ".join(passage.text.split()))
                yield Block(passage.text, passage.kind, page=number, headings=outline.path)


def _recognized(page: Page) -> list[Passage]:
    if page.scan is None:
        return []
    require_ocr()
    text = recognize(page.scan)
    return [Passage(text)] if text else []
