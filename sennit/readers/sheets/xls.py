"""Excel up to 2003, through xlrd."""

from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd

from sennit.core.errors import UnreadableError
from sennit.readers.shared.inline import LOWERED, RAISED, marked
from sennit.readers.sheets.number_formats import local_code, shown
from sennit.readers.sheets.sheet import Workbook

_SCRIPTS = {1: RAISED, 2: LOWERED}
_BOLD_WEIGHT = 600
_EMPTY_PER_CELL = 10


def load_xls(data: bytes, book: Workbook) -> None:
    try:
        file = xlrd.open_workbook(
            file_contents=data,
            logfile=StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableError("encrypted; save a copy with no password") from None
        raise
    with file:
        for index in range(file.nsheets):
            _load_sheet(file, file.sheet_by_index(index), book)
            file.unload_sheet(index)


def _load_sheet(file: Any, source: Any, book: Workbook) -> None:
    sheet = book.add_sheet(source.name)
    sheet.merged.extend((range(a, b), range(c, d)) for a, b, c, d in source.merged_cells)
    # xlrd makes room for the empty cells before a filled one.
    book.spend(sum(map(source.row_len, range(source.nrows))) // _EMPTY_PER_CELL)
    for row in range(source.nrows):
        for column, kind in enumerate(source.row_types(row)):
            if kind not in {xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK}:
                cell = source.cell(row, column)
                style = file.xf_list[cell.xf_index]
                text = _text(file, cell, style, source.rich_text_runlist_map.get((row, column), ()))
                book.put(
                    row, column, text, bold=_font(file, style.font_index).weight >= _BOLD_WEIGHT
                )


def _text(file: Any, cell: Any, style: Any, runs: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_TEXT:
        pieces = []
        for (start, font), (end, _) in pairwise(
            [(0, style.font_index), *runs, (len(cell.value), 0)]
        ):
            text, marks = cell.value[start:end], _SCRIPTS.get(_font(file, font).escapement)
            pieces.append(marked(text, marks) if marks else text)
        return "".join(pieces)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value)).upper()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, ""))
    known = file.format_map.get(style.format_key)
    code = (known and known.format_str) or local_code(style.format_key) or ""
    return shown(cell.value, code, from_1904=bool(file.datemode))


def _font(file: Any, index: int) -> Any:
    return file.font_list[index if index < len(file.font_list) else 0]
