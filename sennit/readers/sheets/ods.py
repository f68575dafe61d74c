"""OpenDocument spreadsheets, which store each value as it is shown."""

from lxml.etree import _Element as Element

from sennit.core.errors import UnreadableError
from sennit.readers.shared.inline import LOWERED, RAISED, marked
from sennit.readers.shared.office.archives import Archive
from sennit.readers.shared.office.xml_parts import children, local_name, number, value
from sennit.readers.sheets.sheet import Workbook

_SPACES = frozenset({"s", "tab", "line-break"})


def load_ods(archive: Archive, book: Workbook) -> None:
    manifest = "META-INF/manifest.xml"
    if manifest in archive.names and b"encryption-data" in archive.read(manifest):
        raise UnreadableError("encrypted; save a copy with no password")
    root = archive.xml("content.xml")
    if root.find("{*}body/{*}spreadsheet") is None:
        raise UnreadableError("an OpenDocument file, but not a spreadsheet")
    styles = {
        value(style, "name"): font
        for style in root.iter("{*}style")
        if (font := style.find("{*}text-properties")) is not None
    }
    for table in root.iterfind("{*}body/{*}spreadsheet/{*}table"):
        book.add_sheet(value(table, "name"))
        first = 0
        for row in table.iter("{*}table-row"):
            rows = range(first, first + number(row, "number-rows-repeated", 1))
            _load_row(row, rows, styles, book)
            first = rows.stop


def _load_row(row: Element, rows: range, styles: dict[str, Element], book: Workbook) -> None:
    first = 0
    for cell in children(row):
        columns = range(first, first + number(cell, "number-columns-repeated", 1))
        first = columns.stop
        if local_name(cell) != "table-cell" or not (text := _shown(cell, styles)):
            continue
        if (repeats := len(rows) * len(columns)) > 1:
            book.check(repeats)
        weight = value(styles.get(value(cell, "style-name")), "font-weight")
        for at in rows if columns else ():
            for column in columns:
                book.put(at, column, text, bold=weight in {"bold", "700"})
        down, across = (number(cell, f"number-{way}-spanned", 1) for way in ("rows", "columns"))
        if down * across > 1:
            area = (
                range(rows.start, rows.start + down),
                range(columns.start, columns.start + across),
            )
            book.sheets[-1].merged.append(area)


def _shown(cell: Element, styles: dict[str, Element]) -> str:
    text = " ".join(_text(paragraph, styles) for paragraph in cell.iterchildren("{*}p")).strip()
    if date := value(cell, "date-value"):
        # Year first, as the other formats' dates are.
        day, _, time = date.partition("T")
        return f"{day} {time[: 8 if text.count(':') > 1 else 5]}".strip() if ":" in text else day
    return text or value(cell, "value") or value(cell, "string-value")


def _text(element: Element, styles: dict[str, Element]) -> str:
    if local_name(element) in _SPACES:
        return " "
    inner = (_text(child, styles) + (child.tail or "") for child in children(element))
    text = (element.text or "") + "".join(inner)
    position = value(styles.get(value(element, "style-name")), "text-position").partition(" ")[0]
    if position in {"", "0%"}:
        return text
    return marked(text, LOWERED if position.startswith(("sub", "-")) else RAISED)
