"""PDF files: paragraphs with their page, under the headings that the bookmarks name."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

import pypdfium2 as pdfium
from pypdfium2 import raw

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block, BlockKind, Source
from sennit.readers.image import recognize, require_ocr
from sennit.readers.shared.decoding import normalize
from sennit.readers.shared.names import Outline, document
from sennit.readers.shared.options import ReadOptions

_MAX_PAGES = 10_000
_OCR_SIDE_PIXELS = 2000
_PARAGRAPH_GAP = 1.3
_SIZE_CHANGE = 0.15
# PDFium may only be used by one thread at a time, even on different documents.
_PDFIUM = threading.Lock()
# Fonts map glyphs to ligatures and to radicals that look like characters, and nobody types those.
_LOOKALIKE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_HYPHENATION = re.compile("[\x02\xad\ufffe]")
_WRAPPED_CHINESE = re.compile("(?<=[\u4e00-\u9fff，、])\n(?=[\u4e00-\u9fff])")


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    bottom: float
    height: float


def read_pdf(data: bytes, source_id: str, options: ReadOptions) -> Source:
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as pdf:
                blocks = list(_blocks(pdf, options))
        except pdfium.PdfiumError as error:
            if error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}:
                raise UnreadableError("encrypted; save a copy with no password") from None
            raise UnreadableError("damaged, or not a PDF") from None
    if not blocks:
        cure = "" if options.ocr else "; to read a scan, install sennit[ocr] and set ocr = true"
        raise UnreadableError(f"image-only: it has no text{cure}")
    return document(source_id, blocks, options.zone)


def _blocks(pdf: pdfium.PdfDocument, options: ReadOptions) -> Iterator[Block]:
    if len(pdf) > _MAX_PAGES:
        raise UnreadableError(f"over {_MAX_PAGES:,} pages; split it")
    levels = {
        (place.get_index(), _heading_key(mark.get_title())): mark.level
        for mark in pdf.get_toc()
        if (place := mark.get_dest()) is not None
    }
    outline, size = Outline(), 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            paragraphs = list(_paragraphs(_lines(page))) or _scan(page, options)
        size += sum(map(len, paragraphs))
        if size > options.max_bytes:
            raise UnreadableError(f"too large: unpacks to over {options.max_bytes:,} characters")
        for text in paragraphs:
            level = levels.get((index, _heading_key(text)))
            if level is not None:
                outline.enter(level, " ".join(text.split()))
            kind: BlockKind = "paragraph" if level is None else "heading"
            yield Block(text, kind, page=index + 1, headings=outline.path)


def _lines(page: pdfium.PdfPage) -> list[_Line]:
    lines, position = [], 0
    with closing(page.get_textpage()) as textpage:
        for text in textpage.get_text_range(errors="replace").split("\r\n"):
            indent = len(text) - len(text.lstrip())
            index = raw.FPDFText_GetCharIndexFromTextIndex(textpage, position + indent)
            position += len(text.encode("utf-16-le")) // 2 + len("\r\n")
            if plain := _plain(text):
                _, bottom, _, top = textpage.get_charbox(max(index, 0), loose=True)
                lines.append(_Line(plain, bottom, top - bottom))
    return lines


def _paragraphs(lines: list[_Line]) -> Iterator[str]:
    """A paragraph ends where lines stand further apart than usual, or change their size."""
    if not lines:
        return
    steps = [above.bottom - line.bottom for above, line in pairwise(lines)]
    usual = median_low([step for step in steps if step > 1] or [0])
    texts = [lines[0].text]
    for (above, line), step in zip(pairwise(lines), steps, strict=True):
        resized = abs(line.height - above.height) > _SIZE_CHANGE * above.height
        if step > _PARAGRAPH_GAP * usual or (resized and step > 1):
            yield _WRAPPED_CHINESE.sub("", "\n".join(texts))
            texts = []
        texts.append(line.text)
    yield _WRAPPED_CHINESE.sub("", "\n".join(texts))


def _scan(page: pdfium.PdfPage, options: ReadOptions) -> list[str]:
    if not options.ocr:
        return []
    require_ocr()
    with closing(page.render(scale=_OCR_SIDE_PIXELS / max(*page.get_size(), 1))) as bitmap:
        text = recognize(bitmap.to_pil())
    return [text] if text else []


def _plain(text: str) -> str:
    text = _LOOKALIKE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return normalize(_HYPHENATION.sub("", text)).strip()


def _heading_key(text: str) -> str:
    """A bookmark often leaves out the section's number."""
    return "".join(_plain(text).split()).lstrip("0123456789.").lower() or text
