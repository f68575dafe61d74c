"""A PDF's pages as paragraphs, headings and table rows."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, pairwise
from statistics import median_low

import pypdfium2 as pdfium
from pypdfium2 import raw

from sennit.core.errors import UnreadableError
from sennit.readers.pdf.forms import fill_in
from sennit.readers.pdf.process import Page, Passage
from sennit.readers.pdf.ruled_tables import ruled_tables
from sennit.readers.pdf.spaced_tables import spaced_tables
from sennit.readers.pdf.words import Line, PageText, Table, joined, plain
from sennit.readers.shared.tables.rows import row_texts

_MAX_PAGES = 10_000
_OCR_SIDE_PIXELS = 2000
_PARAGRAPH_GAP = 1.3
_SIZE_CHANGE = 0.15


def pages(data: bytes, *, scans: bool) -> Iterator[Page]:
    try:
        with closing(pdfium.PdfDocument(data)) as pdf:
            yield from _pages(pdf, scans=scans)
    except pdfium.PdfiumError as error:
        if error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}:
            raise UnreadableError("encrypted; save a copy with no password") from None
        raise UnreadableError("damaged, or not a PDF") from None


def _pages(pdf: pdfium.PdfDocument, *, scans: bool) -> Iterator[Page]:
    pdf.init_forms()
    if len(pdf) > _MAX_PAGES:
        raise UnreadableError(f"over {_MAX_PAGES:,} pages; split it")
    levels = {
        (place.get_index(), _heading_key(mark.get_title())): mark.level
        for mark in pdf.get_toc()
        if (place := mark.get_dest()) is not None
    }
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            passages = []
            for passage in _passages(page):
                level = levels.get((index, _heading_key(passage.text))) if levels else None
                passages.append(
                    passage if level is None else Passage(passage.text, "heading", level)
                )
            scan = None
            if scans and not passages:
                with closing(
                    page.render(scale=_OCR_SIDE_PIXELS / max(*page.get_size(), 1))
                ) as bitmap:
                    scan = bitmap.to_pil().copy()
        yield Page(passages, scan)


def _passages(page: pdfium.PdfPage) -> Iterator[Passage]:
    with closing(page.get_textpage()) as textpage:
        text = PageText(textpage, page.get_rotation())
        lines = fill_in(text.lines(), page, text)
        items = list(spaced_tables(ruled_tables(lines, page, text), text))
    steps = [
        above[0].bottom - line[0].bottom
        for above, line in pairwise(items)
        if isinstance(above, list) and isinstance(line, list)
    ]
    usual = median_low([step for step in steps if step > 1] or [0])
    for _, run in groupby(items, key=lambda item: id(item) if isinstance(item, Table) else None):
        together = list(run)
        if isinstance(together[0], Table):
            yield from (Passage(row, "table") for row in row_texts(together[0].rows) if row)
        else:
            prose = [line for line in together if isinstance(line, list)]
            yield from map(Passage, filter(None, map(joined, _paragraphs(prose, usual))))


def _paragraphs(lines: Sequence[Line], usual_step: float) -> Iterator[list[Line]]:
    """A paragraph ends where lines stand further apart than usual, or change their size."""
    paragraph = [lines[0]]
    for above, line in pairwise(lines):
        step = above[0].bottom - line[0].bottom
        resized = abs(line[0].height - above[0].height) > _SIZE_CHANGE * above[0].height
        if step > _PARAGRAPH_GAP * usual_step or (resized and step > 1):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _heading_key(text: str) -> str:
    """A bookmark often leaves out the section's number."""
    return "".join(plain(text).split()).lstrip("0123456789.").lower() or text
