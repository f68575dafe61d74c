"""Spreadsheets: a block for each row of each sheet, with its values as they are shown."""

from collections.abc import Iterable, Iterator

from sennit.core.errors import UnreadableError
from sennit.core.types.labels import row_label
from sennit.core.types.sources import Block, Source
from sennit.readers.shared.decoding import decode, normalize
from sennit.readers.shared.names import LONGEST_HEADING, document
from sennit.readers.shared.office.archives import OLD_CONTAINER, Archive
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.tables.cells import Row, merge
from sennit.readers.shared.tables.rows import row_texts
from sennit.readers.sheets.sheet import Sheet, Workbook


def read_sheets(data: bytes, source_id: str, options: ReadOptions) -> Source:
    """The content decides, since many programs give the name `.xls` to whatever Excel opens."""
    book = Workbook()
    if data.startswith(OLD_CONTAINER):
        from sennit.readers.sheets.xls import load_xls

        load_xls(data, book)
    elif not data.startswith(b"PK"):
        return _read_text(data, source_id, options)
    elif "content.xml" in (archive := Archive(data, options.max_bytes)).names:
        from sennit.readers.sheets.ods import load_ods

        load_ods(archive, book)
    elif "xl/workbook.bin" in archive.names:
        raise UnreadableError("a binary workbook (.xlsb); save it as .xlsx")
    else:
        from sennit.readers.sheets.xlsx import load_xlsx

        load_xlsx(archive, book)
    return document(source_id, _blocks(book.sheets, 2 * options.max_bytes), options.zone)


def _blocks(sheets: Iterable[Sheet], limit: int) -> Iterator[Block]:
    for sheet in sheets:
        merge(sheet.rows, sheet.merged)
        numbers: list[int] = []
        rows: list[Row] = []
        for number, row in sorted(sheet.rows.items()):
            if numbers and number > numbers[-1] + 1:
                numbers.append(number - 1)
                rows.append({})
            numbers.append(number)
            rows.append(row)
        name = normalize(" ".join(sheet.name.split()))[:LONGEST_HEADING]
        for number, text in zip(numbers, row_texts(rows, hint=1, limit=limit), strict=True):
            limit -= len(text)
            if text:
                label = row_label(name, number + 1)
                yield Block(normalize(text), "table", headings=(name,), label=label)


def _read_text(data: bytes, source_id: str, options: ReadOptions) -> Source:
    from sennit.readers.csv import read_csv
    from sennit.readers.html import read_html

    text = decode(data)
    if "urn:schemas-microsoft-com:office:spreadsheet" in text and "<Workbook" in text:
        raise UnreadableError("in the XML format of Excel 2003; save it as .xlsx")
    reader = read_html if text.lstrip().startswith("<") else read_csv
    return reader(text, source_id, options)
