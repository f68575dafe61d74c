import pytest

from sennit.core.errors import UnreadableError
from tests.readers.files import read, texts

ROWS = ["Tool: match; Cost: 1,5", "Tool: gym; Cost: 2"]


@pytest.mark.parametrize(
    "table",
    [
        'Tool,Cost\nmatch,"1,5"\ngym,2',
        "Tool;Cost\r\nmatch;1,5\r\n;\r\n\r\ngym;2\r\n",
        "Tool\tCost\nmatch\t1,5\ngym\t2",
        "sep=|\nTool|Cost\nmatch|1,5\ngym|2",
        '"Tool", "Cost",\n"match", "1,5",\n"gym", "2",',
    ],
)
def test_dialects(table):
    assert texts(read("t.csv", table)) == ROWS


@pytest.mark.parametrize("title", ["Costs, in euros", "Costs, in euros;"])
def test_a_title_row_is_not_the_header(title):
    source = read("t.csv", f"{title}\n\nTool;Cost\nmatch;1,5\ngym;2")
    assert texts(source) == ["Costs, in euros", *ROWS]
    assert [block.lines for block in source.blocks] == [(1, 1), (4, 4), (5, 5)]


def test_a_cell_of_several_lines():
    first, second = read("t.csv", 'id,note\nx,"one\ntwo"\ny,z').blocks
    assert (first.text, first.lines, second.lines) == ("id: x; note: one two", (2, 3), (4, 4))


def test_with_no_header_no_row_is_lost():
    assert texts(read("t.csv", "2024-05-31,rent\n2024-06-01,food")) == [
        "2024-05-31; rent",
        "2024-06-01; food",
    ]


@pytest.mark.parametrize(
    "rest", ["", "\n", "\nCleo,paid\n", '\nCleo,paid\nDara,"late, again"\nEli,paid']
)
def test_a_quote_that_is_never_closed_is_named(rest):
    with pytest.raises(UnreadableError, match="line 3: a quotation mark"):
        read("t.csv", f'Name,Note\nAda,fine\nBob,"open{rest}')


def test_a_stray_quote_within_a_line_is_text():
    assert texts(read("t.csv", 'Part,Size\nnail,5" long'))[-1] == 'Part: nail; Size: 5" long'


def test_a_row_that_a_stray_separator_has_shifted_gets_no_labels():
    table = "Payee,Amount\nRent,900\nLin, Ada,40\nGrocer,12\nBus,3"
    assert texts(read("t.csv", table))[:2] == ["Payee: Rent; Amount: 900", "Lin; Ada; 40"]
