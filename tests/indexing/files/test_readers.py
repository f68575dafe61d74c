import pptx

from sennit.indexing.files import contents
from sennit.readers import csv
from tests.readers.files import saved
from tests.readers.sheets.test_workbooks import xlsx
from tests.readers.test_epub import book
from tests.readers.test_pptx import slide


def test_a_search_cites_the_slide_the_rows_and_the_chapter(memory, folder):
    root, deck = folder({}), pptx.Presentation()
    for title in ("Agenda", "Lighthouse repairs"):
        slide(deck, title)
    (root / "talk.pptx").write_bytes(saved(deck))
    (root / "halls.xlsx").write_bytes(xlsx())
    (root / "craft.epub").write_bytes(book({"a.html": "Soak rods.", "b.html": "Weave baskets."}))
    assert not memory.index(root).skipped
    for query, place in {
        "lighthouse repairs": "notes/talk.pptx slide 2",
        "bookings of the east hall": "notes/halls.xlsx 五月 rows 1-5",
        "weave baskets": "notes/craft.epub chapter 2",
    }.items():
        result = memory.search(query)
        assert result.hits[0].place == place
        assert f"[1] {place}" in result.context


def test_a_file_that_an_older_reader_misread_is_read_again(memory, folder, monkeypatch):
    root = folder({"a.csv": "Item,Cost\nTea,3", "b.md": "As before."})
    with monkeypatch.context() as older:
        older.setattr(contents, "REVISION", 1)
        older.setattr(csv, "row_texts", lambda rows, **_: ["misread"] * len(rows))
        memory.index(root)
    report = memory.index(root)
    assert (report.updated, report.unchanged) == (1, 1)
    assert memory.get("notes/a.csv").text == "Item: Tea; Cost: 3"
