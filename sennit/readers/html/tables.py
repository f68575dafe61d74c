"""A page's tables, in the form that all readers share."""

from collections import Counter

from lxml.etree import _Element as Element

from sennit.readers.html.elements import HEADINGS, STRESSED, is_unseen, text_of
from sennit.readers.shared.office.xml_parts import number
from sennit.readers.shared.tables.cells import Span, cell, lay_out
from sennit.readers.shared.tables.rows import row_texts

_MAX_COLSPAN = 100


def is_data(table: Element) -> bool:
    """Older pages and emails use tables for layout."""
    if table.get("role") in {"presentation", "none"}:
        return False
    has_header = table.find("tr/th") is not None or table.find("*/tr/th") is not None
    return has_header or next(table.iterdescendants("table", "pre", *HEADINGS), None) is None


def table_rows(table: Element) -> list[tuple[Element, str]]:
    """Each row that says something, with its text."""
    rows = [row for row in table.iter("tr") if _is_shown_in(row, table)]
    # A cell reaches no further down than its own head, body or foot.
    left = Counter(row.getparent() for row in rows)
    lines = []
    for row in rows:
        cells = (each for each in row.iterchildren("td", "th") if not is_unseen(each))
        lines.append([_span(each, row, left[row.getparent()]) for each in cells])
        left[row.getparent()] -= 1
    texts = row_texts(lay_out(lines))
    return [(row, text) for row, text in zip(rows, texts, strict=True) if text]


def _is_shown_in(row: Element, table: Element) -> bool:
    for element in (row, *row.iterancestors()):
        if element.tag == "table" or is_unseen(element):
            return element is table
    return False


def _span(element: Element, row: Element, rows_left: int) -> Span:
    text, group = text_of(element), row.getparent()
    header = element.tag == "th" or (group is not None and group.tag == "thead")
    # Some pages set their totals in `th`, for the bold type.
    header = header and (group is None or group.tag != "tfoot")
    first = next((e for e in element.iter("{*}*") if e.get(STRESSED) is not None), None)
    stressed = first is not None and text_of(first) == text
    down = min(number(element, "rowspan", 1) or rows_left, rows_left)
    across = min(number(element, "colspan", 1) or 1, _MAX_COLSPAN)
    return cell(text, header=header, stressed=stressed), down, across
