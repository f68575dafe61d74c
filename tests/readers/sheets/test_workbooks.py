from datetime import date

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from sennit.core.errors import UnreadableError
from tests.readers.files import make_zip, read, saved, texts, unzip

# Row, column, value and format code. The first two rows of data share their hall.
CELLS = [
    (0, 0, "Bookings", "General"),
    *((2, n, name, "General") for n, name in enumerate(("Hall", "Day", "Full", "Paid"))),
    (3, 0, "East", "General"),
    (3, 1, date(2024, 5, 31), "dd/mm/yy"),
    (3, 2, 0.25, "0%"),
    (3, 3, True, "General"),
    (4, 2, 0.5, "0%"),
]
EXPECTED = [
    ("五月 row 1", "Bookings"),
    ("五月 row 4", "Hall: East; Day: 2024-05-31; Full: 25%; Paid: TRUE"),
    ("五月 row 5", "Hall: East; Full: 50%"),
    ("Notes row 2", "10^5"),
]


def xlsx():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "五月"
    for row, column, value, code in CELLS:
        sheet.cell(row + 1, column + 1, value).number_format = code
    sheet.merge_cells("A4:A5")
    power = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "5"))
    book.create_sheet("Notes")["C2"] = power
    return saved(book)


def strict_xlsx():
    usual, strict = b"schemas.openxmlformats.org/%s/2006/", b"purl.oclc.org/ooxml/%s/"
    files = unzip(xlsx())
    for kind in (b"spreadsheetml", b"officeDocument"):
        files = {name: data.replace(usual % kind, strict % kind) for name, data in files.items()}
    return make_zip(files)


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("五月", cell_overwrite_ok=True)
    sheet.merge(3, 4, 0, 0)
    for row, column, value, code in CELLS:
        sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    power = ["10", ("5", xlwt.easyfont("escapement superscript"))]
    book.add_sheet("Notes").write_rich_text(1, 2, power)
    return saved(book)


def open_document(tables):
    style = '<style name="up"><text-properties text-position="super 58%"/></style>'
    body = f"<body><spreadsheet>{tables}</spreadsheet></body>"
    return make_zip({"content.xml": f'<document xmlns="urn:x">{style}{body}</document>'})


def row(*cells, times=1):
    inner = (c if "table-cell" in c else f"<table-cell><p>{c}</p></table-cell>" for c in cells)
    return f'<table-row number-rows-repeated="{times}">{"".join(inner)}</table-row>'


def ods():
    rest = '<table-cell number-columns-repeated="16000"/>'
    hall = '<table-cell number-rows-spanned="2"><p>East</p>'
    hall += "<annotation><p>x</p></annotation></table-cell>"
    day = '<table-cell date-value="2024-05-31"><p>31/05/24</p></table-cell>'
    may = row("Bookings", rest) + row(rest) + row("Hall", "Day", "Full", "Paid")
    may += row(hall, day, "25%", "TRUE") + row("<covered-table-cell/>", "", "50%")
    notes = row(rest) + row('10<span style-name="up">5</span>') + row(rest, times=1_000_000)
    return open_document(f'<table name="五月">{may}</table><table name="Notes">{notes}</table>')


@pytest.mark.parametrize(
    ("name", "make"),
    [("a.xlsx", xlsx), ("a.xlsx", strict_xlsx), ("a.xls", xls), ("a.ods", ods), ("a.xls", xlsx)],
)
def test_every_format_gives_the_same_rows(name, make):
    assert [(block.label, block.text) for block in read(name, make()).blocks] == EXPECTED


def test_a_formula_with_no_value_and_a_date_in_an_east_asian_format():
    book = openpyxl.Workbook()
    book.active.append([45443, "=A1+1"])
    book.active["A1"].number_format = "mm-dd-yy"
    files = unzip(saved(book))
    files["xl/styles.xml"] = files["xl/styles.xml"].replace(b'numFmtId="14"', b'numFmtId="31"')
    assert texts(read("a.xlsx", make_zip(files))) == ["2024-05-31; =A1+1"]


@pytest.mark.parametrize(
    "text", ["Item\tCost\nTea\t3", "<table><tr><th>Item<th>Cost<tr><td>Tea<td>3"]
)
def test_text_that_is_only_called_a_workbook(text):
    assert texts(read("export.xls", text)) == ["Item: Tea; Cost: 3"]


def test_far_cells_and_a_vast_merge_cost_nothing():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "near", "far"
    assert [b.label for b in read("a.xlsx", saved(book)).blocks] == [
        "Sheet row 1",
        "Sheet row 1048576",
    ]
    files, name = unzip(saved(book)), "xl/worksheets/sheet1.xml"
    vast = b'</sheetData><mergeCells><mergeCell ref="A1:XFC1048575"/></mergeCells>'
    files[name] = files[name].replace(b"</sheetData>", vast)
    with pytest.raises(UnreadableError, match="merged cells"):
        read("a.xlsx", make_zip(files))


def test_limits():
    repeated = row('<table-cell number-columns-repeated="1000"><p>x</p></table-cell>', times=10**6)
    with pytest.raises(UnreadableError, match="cells"):
        read("a.ods", open_document(f"<table>{repeated}</table>"))
    with pytest.raises(UnreadableError, match="unpacks"):
        read(
            "a.xlsx", make_zip({**unzip(xlsx()), "xl/styles.xml": " " * 200_000}), max_bytes=100_000
        )
