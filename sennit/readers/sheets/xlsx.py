"""Excel since 2007, through openpyxl."""

import re
from collections.abc import Iterator
from typing import Any
from warnings import catch_warnings

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.datetime import CALENDAR_MAC_1904, to_excel

# The public ways to read a sheet either drop merged cells or make an object of every empty one.
from openpyxl.worksheet._reader import WorkSheetParser

from sennit.readers.shared.inline import LOWERED, RAISED, STRUCK, marked
from sennit.readers.shared.office.archives import Archive
from sennit.readers.sheets.number_formats import local_code, shown
from sennit.readers.sheets.sheet import Workbook

_ESCAPED_CONTROL = re.compile("_x00[01][0-9A-F]_")
_SCRIPTS = {"superscript": RAISED, "subscript": LOWERED}


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        """A formula that no spreadsheet has yet worked out stands for its value."""
        found: dict[str, Any] = dict(super().parse_cell(element))
        unset = found["value"] is None and element.get("t") != "str"
        if unset and (formula := element.findtext("{*}f")):
            found["value"] = f"={formula}"
        return found


def load_xlsx(archive: Archive, book: Workbook) -> None:
    # It warns of all that it would lose in saving the file.
    with catch_warnings(action="ignore", category=UserWarning):
        reader = ExcelReader(
            archive.markup_only(), read_only=True, keep_links=False, rich_text=True
        )
        reader.read()
        for entry, part in reader.parser.find_sheets():
            if "chartsheet" not in part.Type and part.target in reader.valid_files:
                _load_sheet(reader, entry.name, part.target, book)


def _load_sheet(reader: Any, name: str, path: str, book: Workbook) -> None:
    sheet, styled, epoch = book.add_sheet(name), reader.wb[name], reader.wb.epoch
    styles: dict[int, tuple[str, bool]] = {}
    with reader.archive.open(path) as file:
        parser = _Parser(file, reader.shared_strings, data_only=True, rich_text=True)
        for found in _filled(parser):
            if found["style_id"] not in styles:
                cell: Any = ReadOnlyCell(styled, **{**found, "style_id": found["style_id"] or 0})
                code = local_code(cell.style_array.numFmtId) or cell.number_format
                styles[found["style_id"]] = code, bool(cell.font.b)
            code, bold = styles[found["style_id"]]
            book.put(
                found["row"] - 1, found["column"] - 1, _text(found["value"], code, epoch), bold=bold
            )
    merged: Any = parser.merged_cells
    for area in merged.mergeCell if merged else ():
        sheet.merged.append(
            (range(area.min_row - 1, area.max_row), range(area.min_col - 1, area.max_col))
        )


def _filled(parser: Any) -> Iterator[dict[str, Any]]:
    return (found for _, row in parser.parse() for found in row if found["value"] is not None)


def _text(value: Any, code: str, epoch: Any) -> str:
    if isinstance(value, CellRichText):
        return "".join(map(_run, value))
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(" ", value)
    if isinstance(value, bool):
        return str(value).upper()
    number = value if isinstance(value, int | float) else to_excel(value, epoch)  # type: ignore[no-untyped-call]
    return shown(number, code, from_1904=epoch == CALENDAR_MAC_1904)


def _run(run: Any) -> str:
    text, font = _ESCAPED_CONTROL.sub(" ", str(run)), getattr(run, "font", None)
    if font and font.vertAlign in _SCRIPTS:
        text = marked(text, _SCRIPTS[font.vertAlign])
    return marked(text, STRUCK) if font and font.strike else text
