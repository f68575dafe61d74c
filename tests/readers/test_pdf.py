import zlib

import pytest

from sennit.core.errors import UnreadableError
from sennit.readers.pdf import process
from tests.readers.files import make_pdf, read, texts


def test_paragraphs_cite_their_page():
    first = [
        (720, 18, "1 Signing"),
        (690, 11, "One line"),
        (677, 11, "and more."),
        (640, 11, "Two."),
    ]
    source = read("a.pdf", make_pdf(first, [], [(700, 11, "Three.")], bookmark="Signing"))
    assert [(b.kind, b.text, b.page) for b in source.blocks] == [
        ("heading", "1 Signing", 1),
        ("paragraph", "One line\nand more.", 1),
        ("paragraph", "Two.", 1),
        ("paragraph", "Three.", 3),
    ]
    assert source.blocks[-1].headings == ("1 Signing",)


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (make_pdf([]), "image-only"),
        (make_pdf([(700, 11, "x")], trailer=LOCK), "encrypted"),
        (b"%PDF-1.4 cut off", "damaged"),
    ],
    ids=["scan", "password", "cut"],
)
def test_reasons_to_skip(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read("a.pdf", data)


def put(x, y, text, size=10):
    return f"BT/F {size} Tf {x} {y} Td({text})Tj ET\n"


def cells(*rows):
    places = (
        (80 + 100 * c, 686 - 20 * r, t) for r, row in enumerate(rows) for c, t in enumerate(row)
    )
    return "".join(put(*place) for place in places if place[2])


def rules(*lines):
    """Each is from one corner of the cells to another, as (column, row, column, row)."""
    points = ((72 + 100 * a, 700 - 20 * b, 72 + 100 * c, 700 - 20 * d) for a, b, c, d in lines)
    return "".join("{} {} m {} {} l S\n".format(*line) for line in points)


FEES = cells(("Hall", "Adult", "Child"), ("East", "", "2"), ("West", "7", "3"))
DOWN = [(n, 0, n, 3) for n in range(4)]
ACROSS = [(0, n, 3, n) for n in range(4)]


@pytest.mark.parametrize(
    "lines",
    [
        DOWN + ACROSS,
        DOWN[1:3] + ACROSS[1:3],
        DOWN + ACROSS[:2] + ACROSS[3:],
        [*DOWN[::3], (1, 2, 1, 3), (2, 2, 2, 3), *ACROSS],
        ACROSS,
        [],
    ],
    ids=["grid", "no frame", "no rows", "some columns", "no columns", "none"],
)
def test_an_empty_cell_shifts_nothing(lines):
    page = put(72, 730, "Fees") + FEES + rules(*lines) + put(72, 600, "The end.")
    assert texts(read("a.pdf", make_pdf(page))) == [
        "Fees",
        "Hall: East; Child: 2",
        "Hall: West; Adult: 7; Child: 3",
        "The end.",
    ]


def test_merged_cells_on_a_turned_page():
    page = cells(("Hall", "Fee", ""), ("", "Adult", "Child"), ("East", "5", "2"), ("", "4", "1"))
    down = [(0, 0, 0, 4), (1, 0, 1, 4), (2, 1, 2, 4), (3, 0, 3, 4)]
    page += rules(*down, *((n % 2, n, 3, n) for n in range(5)))
    turned = make_pdf(f"0 1 -1 0 792 0 cm\n{page}", page_keys="/Rotate 90")
    for data in (make_pdf(page), turned):
        assert texts(read("a.pdf", data)) == [
            "Hall: East; Fee Adult: 5; Fee Child: 2",
            "Hall: East; Fee Adult: 4; Fee Child: 1",
        ]


def test_cells_that_wrap_in_a_table_with_no_lines():
    page = cells(("Hall", "Note", "Fee")) + put(80, 666, "East") + put(80, 654, "wing")
    page += put(180, 666, "has no") + put(180, 654, "lift") + put(280, 666, "5")
    page += put(80, 634, "West") + put(280, 634, "7")
    assert texts(read("a.pdf", make_pdf(page))) == [
        "Hall: East wing; Note: has no lift; Fee: 5",
        "Hall: West; Fee: 7",
    ]


def test_a_list_is_no_table():
    page = "".join(
        put(72, 700 - 12 * n, f"{n}.") + put(100, 700 - 12 * n, "Oil it") for n in (1, 2, 3)
    )
    assert texts(read("a.pdf", make_pdf(page))) == ["1. Oil it\n2. Oil it\n3. Oil it"]


def test_scripts():
    page = "BT/F 12 Tf 72 700 Td(10)Tj/F 8 Tf 4 Ts(5)Tj/F 12 Tf 0 Ts( of H)Tj"
    page += "/F 8 Tf -2 Ts(2)Tj/F 12 Tf 0 Ts(O)Tj ET"
    assert read("a.pdf", make_pdf(page)).text == "10^5 of H₂O"


def test_filled_in_fields():
    page = put(72, 700, "Boat:") + put(300, 700, "Berth:") + put(90, 660, "Insured")
    fields = [
        "/FT/Tx/T(a)/V(Tern)/Rect[110 695 290 712]",
        "/FT/Ch/Ff 131072/T(b)/Opt[[(n)(North)][(s)(South)]]/V(s)/Rect[340 695 490 712]",
        "/FT/Btn/T(c)/V/Yes/AS/Yes/AP<</N<</Yes 7 0 R>>>>/Rect[72 657 84 669]",
        "/FT/Tx/T(d)/TU(Skipper)/V<FEFF674E660E>/Rect[72 500 290 520]",
        "/FT/Tx/T(e)/V(unseen)/F 2/Rect[72 400 290 420]",
        "/FT/Tx/T(f)/Rect[72 300 290 320]",
    ]
    lines = read("a.pdf", make_pdf(page, fields=fields)).text.split("\n")
    assert list(filter(None, lines)) == ["Boat: Tern Berth: South", "[x] Insured", "Skipper: 李明"]


def packed(stream):
    """A sound page, and then this one, compressed twice."""
    digits = zlib.compress(zlib.compress(stream, 1)).hex() + ">"
    filters = b"/Filter[/ASCIIHexDecode/FlateDecode/FlateDecode]"
    head = b">>stream\n" + digits[:8].encode()
    return make_pdf([(700, 11, "One")], digits).replace(head, filters + head)


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [("MAX_MEGABYTES", 150, "page 2 takes over 150 MB"), ("MAX_PAGE_SECONDS", 0.05, "out of time")],
)
def test_a_page_that_unpacks_without_end_is_refused_and_the_next_file_is_read(
    monkeypatch, limit, value, reason
):
    with monkeypatch.context() as patch:
        patch.setattr(process, limit, value)
        with pytest.raises(UnreadableError, match=reason):
            read("a.pdf", packed(b"0 0 m 1 1 l S\n" * 3_000_000))
    assert read("a.pdf", packed(put(72, 700, "Two").encode())).text == "One\n\nTwo"


def test_a_file_that_is_given_up_halfway_leaves_no_page_for_the_next():
    pages = process.read_pages(make_pdf([(700, 11, "One")], [(700, 11, "Two")]), scans=False)
    next(pages)
    pages.close()
    assert read("a.pdf", make_pdf([(700, 11, "Three")])).text == "Three"
