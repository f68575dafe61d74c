import json
import sqlite3
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
import zstandard

from sennit.core.errors import UnreadableError
from sennit.readers.anki.templates import render, with_clozes
from tests.readers.files import read, read_all

EXPORTED = (Path(__file__).parent / "deck.apkg").read_bytes()
"""Four made-up notes as Anki 26.9 exports them, less the stand-in collection for old programs."""
DAY = 86_400_000
CARD, OTHER = 1714000000000, 1714000000001
HISTORY = [(CARD + DAY, CARD, 1, 0, 4000, 0), (CARD + 2 * DAY, CARD, 3, 2500, 2500, 1)]


def old_collection(cards=((CARD, 2), (OTHER, 0)), history=HISTORY, back="{{FrontSide}}<hr>{{A}}"):
    """Schema 11, with the columns that are read. A card is its id and its queue."""
    templates = [{"qfmt": "{{Q}}", "afmt": back}]
    models = {"1": {"name": "Basic", "flds": [{"name": "Q"}, {"name": "A"}], "tmpls": templates}}
    db = sqlite3.connect(":memory:")
    db.executescript(
        "create table col(models, decks); create table notes(id, mid, flds, tags);"
        "create table cards(id, nid, ord, did, odid, queue);"
        "create table revlog(id, cid, ease, factor, time, type);"
    )
    decks = {"1": {"name": "Cramming"}, "2": {"name": "Maths::Signals"}}
    db.execute("insert into col values (?, ?)", (json.dumps(models), json.dumps(decks)))
    for card, queue in cards:
        question = "What does a <i>Fourier</i> transform give?" if card == CARD else "Tin?"
        db.execute("insert into notes values (?, 1, ?, ' a::b ')", (card, f"{question}\x1fspectra"))
        db.execute("insert into cards values (?, ?, 0, 1, 2, ?)", (card, card, queue))
    db.executemany("insert into revlog values (?, ?, ?, ?, ?, ?)", history)
    db.commit()
    return db.serialize()


def package(**members):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for extension, content in members.items():
            archive.writestr(f"collection.{extension}", content)
    return data.getvalue()


def test_a_package_that_anki_exported():
    cards = read_all("a.apkg", EXPORTED)
    assert [card.title for card in cards] == [
        "How many cells were in the pond sample?",
        "傅里叶变换",
        "Fourier transform",
        "The [organelle] makes ATP.",
        "The mitochondrion makes [...].",
        "Symbol for tin?",
    ]
    assert cards[3].text.endswith("ATP.\nThe mitochondrion makes ATP.\nSeen in week two")
    assert cards[5].text == "Symbol for tin?\nSn"
    assert cards[0].tags == ("Science/Cells", "lab/week1")
    assert [review.rating for review in cards[0].reviews] == ["again", "good"]
    assert "drip" not in cards[0].text


OLD = {
    "a.anki2": old_collection(),
    "wal.anki2": old_collection()[:18] + b"\2\2" + old_collection()[20:],
    "a.apkg": package(anki2=old_collection()),
    "a.colpkg": package(anki2=old_collection(cards=[(1, 0)]), anki21=old_collection()),
}


@pytest.mark.parametrize("name", OLD)
def test_old_collections(name):
    card, _ = read_all(name, OLD[name])
    assert card.id == f"notes/{name}#{CARD}"
    assert card.text == "What does a Fourier transform give?\nspectra"
    assert (card.tags, card.blocks[0].headings) == (("Maths/Signals", "a/b"), ("Maths", "Signals"))
    assert [(r.rating, r.seconds) for r in card.reviews] == [("again", 4), ("good", 2.5)]


def test_cramming_rescheduling_and_what_came_before_a_reset_do_not_count():
    later = [(0, 0, 4), (4, 2500, 0), (1, 0, 3), (0, 2500, 4), (2, 2500, 3)]
    rows = [(CARD + (3 + n) * DAY, CARD, e, f, 0, kind) for n, (e, f, kind) in enumerate(later)]
    card = read("a.anki2", old_collection([(CARD, 2)], [*HISTORY, *rows]))
    assert [review.rating for review in card.reviews] == ["easy", "hard"]


@pytest.mark.parametrize(
    ("hidden", "shown"),
    [
        (1, "[...] of [...] {x}}"),
        (2, "a [hint] of c {x}}"),
        (3, "a b of [...] {x}}"),
        (None, "a b of c {x}}"),
    ],
)
def test_clozes(hidden, shown):
    assert with_clozes("{{c1::a {{c2::b::hint}}}} of {{c1,3::c}} {x}}", hidden) == shown


def test_sections_and_filters():
    template = (
        "{{#A}}{{text:A}}{{^B}}!{{/B}}{{/A}}{{#B}}{{#A}}no{{/A}}{{/B}}{{tts en_US:A}}{{hint:A}}"
    )
    assert render(template, {"A": "a", "B": " "}, 1, front=True) == "a!"
    assert render(template, {"A": "a", "B": " "}, 1, front=False) == "a!a"


REFUSED = {
    "unpacks to over 1,000,000": package(anki21b=zstandard.compress(bytes(2_000_000))),
    "text unpacks": old_collection(back="<p>{{A}}" * 7000),
    "no Anki collection": package(other=b""),
    "damaged": EXPORTED[:-200],
}


@pytest.mark.parametrize("reason", REFUSED)
def test_limits(reason):
    with pytest.raises(UnreadableError, match=reason):
        read_all("a.apkg", REFUSED[reason], max_bytes=100_000)


def test_due_shows_questions_and_counts_a_review_once(memory, tmp_path, run):
    deck, log = tmp_path / "decks" / "a.anki2", tmp_path / "log.csv"
    deck.parent.mkdir()
    other = [(OTHER + DAY, OTHER, 3, 0, 0, 0)]
    deck.write_bytes(old_collection(history=[*HISTORY, *other]))
    log.write_text(f"card_id,review_rating,review_time\n{CARD},1,{CARD + DAY}\n")
    assert memory.import_reviews(log) == 1
    memory.index(deck.parent)
    assert {card.concept: (card.source, card.reviews) for card in memory.due()} == {
        "What does a Fourier transform give?": (f"decks/a.anki2#{CARD}", 2),
        "Tin?": (f"decks/a.anki2#{OTHER}", 1),
    }
    shown = run("due", home=memory.home).stdout
    assert "Fourier transform give?" in shown
    assert "spectra" not in shown
    for cards in ([(CARD, 2), (OTHER, -1)], [(CARD, 2), (OTHER, 2)], [(CARD, 2)]):
        deck.write_bytes(old_collection(cards, [*HISTORY, *other]))
        memory.index(deck.parent)
        assert len(memory.due()) == sum(queue > 0 for _, queue in cards)
    memory.forget("decks/a.anki2")
    assert memory.due() == []
