import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit.core.errors import UnreadableError
from sennit.readers.shared.tables.cells import cell, lay_out, plain_row
from sennit.readers.shared.tables.rows import row_texts


def rows(table):
    lines = [plain_row(line.split(",")) for line in table.split("|")]
    return [text for text in row_texts(lines) if text]


@pytest.mark.parametrize(
    ("table", "last"),
    [
        ("Vogel,Gewicht|Amsel,95|Meise,18", "Vogel: Meise; Gewicht: 18"),
        ("Name,Hobby|Ada,Chess|Bob,Rowing", "Name: Bob; Hobby: Rowing"),
        ("姓名,城市|李明,北京|王芳,上海", "姓名: 王芳; 城市: 上海"),
        ("Wer,Post|Ada,a@example.org|Bob,b@example.org", "Wer: Bob; Post: b@example.org"),
        ("Land,2019,2020|Norge,5.3,5.4", "Land: Norge; 2019: 5.3; 2020: 5.4"),
        ("Room,2024-05-01,2024-05-02|Hall,Ada,Bob", "Room: Hall; 2024-05-01: Ada; 2024-05-02: Bob"),
        ("Area,Q1,Q2|North,1,2", "Area: North; Q1: 1; Q2: 2"),
        (",mass|0,12|1,14", "1; mass: 14"),
        ("Name,Mass,Age|Ada,61,30|Bob,,41", "Name: Bob; Age: 41"),
        ("Name,Mass|,kg|Ada,61|Bob,70|Cy,58", "Name: Cy; Mass kg: 58"),
    ],
)
def test_a_header_is_told_by_its_words_or_by_what_is_under_it(table, last):
    assert rows(table)[-1] == last


@pytest.mark.parametrize(
    "table",
    [
        "Ines Berg,Lyon|Omar Haddad,Nantes|Pia Lund,Brest",
        "cat,Katze|dog,Hund|bird,Vogel|fish,Fisch",
        "李明,北京|王芳,上海",
        "Ada,Lead|Bob,Cook|Cy,Cook",
        "Ada,30|Bob,absent|Cy,41|Di,28|Eli,33|Flo,52",
        "Ada,absent|Bob,3|Cy,4",
        "Vogel,Zahl|Amsel,Viele|Meise,3|Fink,4",
        "Ada,n/a|Bob,3|Cy,4",
        "Rent,2000,1950|Food,300,200",
        "Name,Ada|City,Oslo|Role,Cook",
        "Maker,Norrvik|Installed,2019|Seats,4",
        "a@example.org,Ada|b@example.org,Bob",
        "A12,north|B7,south",
        "3 May 2024,rent|6 May 2024,food",
    ],
)
def test_when_unsure_every_row_is_kept_and_none_is_labelled(table):
    assert rows(table) == table.replace(",", "; ").split("|")


@pytest.mark.parametrize(
    "preamble",
    [
        "Statement",
        "Account:,12345",
        "Account,12345",
        "Exported by,Ada",
        "Holder,Ada,Savings",
        "Account,12345|Holder,Ada|Currency,EUR|",
        "Statement||May|",
    ],
)
def test_a_preamble_is_kept_and_labels_nothing(preamble):
    found = rows(f"{preamble}|Date,Payee,Amount|2024-05-03,Rent,-900|2024-05-06,Bus,-4")
    assert found[-2] == "Date: 2024-05-03; Payee: Rent; Amount: -900"
    kept = preamble.replace(":,", ": ").replace(",", "; ").split("|")
    assert found[:-2] == list(filter(None, kept))


def test_a_preamble_is_no_header_for_rows_that_have_none():
    assert (
        rows("Account,Savings|2024-05-03,Rent,-900|2024-05-06,Bus,-4")[-1] == "2024-05-06; Bus; -4"
    )


@pytest.mark.parametrize(
    "header",
    [
        "Area,2023,,2024,|,Q1,Q2,Q1,Q2",
        ",2023,,2024,|Area,Q1,Q2,Q1,Q2",
        ",2023,2023,2024,2024|Area,Q1,Q2,Q1,Q2",
    ],
)
def test_two_header_rows(header):
    assert rows(f"{header}|North,1,2,3,4") == [
        "Area: North; 2023 Q1: 1; 2023 Q2: 2; 2024 Q1: 3; 2024 Q2: 4"
    ]


def test_after_a_gap_a_table_goes_on_or_another_begins():
    table = (
        "Date,Amount|2024-05-03,9|2024-05-04,8||2024-05-05,7|2024-05-06,6||Name,Age|Ada,30||By Bob"
    )
    assert rows(table)[3:] == ["Date: 2024-05-06; Amount: 6", "Name: Ada; Age: 30", "By Bob"]


def test_a_shaded_band_is_no_second_header_row():
    lines = ["Vogel Nest", "Amsel Hecke", "Meise Kasten", "Fink Baum"]
    shaded = [
        dict(enumerate(cell(word, stressed=n != 2) for word in line.split()))
        for n, line in enumerate(lines)
    ]
    assert not any("Vogel Amsel" in text for text in row_texts(shaded))
    assert row_texts(shaded)[2] == "Vogel: Meise; Nest: Kasten"


def test_a_cell_that_claims_millions_of_places_is_refused():
    with pytest.raises(UnreadableError, match="merged cells"):
        lay_out([[(cell("x"), 5000, 100)] * 50, *[[]] * 5000])


WORDS = st.sampled_from(["", "", "Name", "Ada", "7", "2023", "2024", "Q1", "Total:", "a b.", "-"])
SPANS = st.tuples(WORDS, st.booleans(), st.booleans(), st.integers(1, 2), st.integers(1, 2))


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.lists(SPANS, max_size=4), max_size=6), st.integers(0, 2))
def test_no_figure_or_name_in_a_table_is_lost(lines, hint):
    spans = [[(cell(t, header=h, stressed=s), *size) for t, h, s, *size in line] for line in lines]
    laid = lay_out(spans)
    text = " ".join(row_texts(laid, hint=hint))
    assert all(each.text.rstrip(":") in text for row in laid for each in row.values())
