from datetime import timedelta

import pytest

from sennit import Sennit, SennitError
from sennit.core.types.cards import CardEdge
from tests.readers.files import read
from tests.study.conftest import canvas

NOW = "2025-06-12T12:00"
DECK = """#flashcards/geo

Some prose with `a::b` in it.

## Capitals
Capital of Peru::Lima
<!--SR:!2025-06-10,4,270-->
- Chile:::Santiago <!--SR:!2000-01-01,1,250!2025-09-01,90,290-->

Which rivers
meet at Khartoum?
?
- The Blue Nile
- The White Nile

The highest peak is ==Everest==.

```cpp
std::vector<int> v;
```
"""


def test_weak_spots_say_why_and_are_not_padded(memory, vault):
    memory.index(vault)
    memory.review("Bayes", "again", at="2025-06-10", note="swapped the\nconditionals")
    memory.review("Median", "easy", at="2025-06-11")
    memory.review("Bread", "again", at="2025-05-01")
    memory.record({"kind": "scored", "source": "Prior", "score": 0.4, "time": "2025-06-09T09:00"})

    result = memory.search("what am I weak on in statistics?", now=NOW, profile="fast")
    assert [hit.title for hit in result.hits] == ["Bayes", "Prior"]
    for said in (
        "last rated again on 2025-06-10",
        "due 2025-06-10",
        'note: "swapped the conditionals"',
        "last scored 40%",
    ):
        assert said in result.context
    nothing = memory.search("what am I weak on in induction?", now=NOW, profile="fast")
    assert (nothing.hits, nothing.found) == ([], False)
    forgotten = memory.search("I forget what the mean is", now=NOW, profile="fast")
    assert forgotten.hits[0].title == "Mean"
    for query in ("What did I review this week", "这周复习了什么"):
        log = memory.search(query, now=NOW, profile="fast")
        assert [hit.title for hit in log.hits] == ["Median", "Bayes", "Prior"], query
        assert log.found
        assert "last rated easy" in log.context


def test_a_canvas_card_is_found_filtered_and_reviewed_alone(memory, vault):
    memory.index(vault / "logic.canvas", quick=True)
    for grain in ("chunk", "block"):
        hit = memory.search("contrapositive equivalent", grain=grain, profile="fast").hits[0]
        assert hit.text == "# Contrapositive\n\nIf not Q then not P.\n\nIt is equivalent."
        assert (hit.block, hit.card.color, hit.card.group) == ("a", "red", "Logic")
        assert hit.card.edges == (CardEdge("b", "Converse", "differs from", outgoing=True),)
    green = memory.search("Q then P", filter={"metadata": {"color": "green"}}, profile="fast")
    assert [found.card.id for found in green.hits] == ["b"]
    assert memory.events() == []

    name = f"{hit.source}#a"
    assert memory.review(hit.id, "again", at="2025-06-01").name == name
    assert memory.review(name, "again", at="2025-06-02").reviews == 2
    assert memory.review(f"{hit.source}#b", "easy").reviews == 1
    [due] = memory.due()
    assert (due.concept, [p.card.id for p in due.passages]) == ("Contrapositive", ["a"])
    assert len(memory.events(source=hit.source)) == 3
    (vault / "logic.canvas").write_text(canvas().replace('"a"', '"z"'))
    memory.index(vault / "logic.canvas", quick=True)
    assert memory.due() == []


def test_recolouring_records_one_review(tmp_path, folder):
    with Sennit(tmp_path / "home", study={"colors": {"red": "again", "4": "good"}}) as memory:

        def ratings(**colors):
            memory.index(folder({"logic.canvas": canvas(**colors)}), quick=True)
            return [event.rating for event in memory.events(source="notes/logic.canvas#a")]

        assert ratings(a="1") == ratings(a="1", c="6") == ["again"]
        assert ratings(a="4") == ["again", "good"]
        (tmp_path / "notes/logic.canvas").rename(tmp_path / "notes/moved.canvas")
        memory.index(tmp_path / "notes", quick=True)
        assert [event.source for event in memory.events()] == ["notes/moved.canvas"] * 2


def test_the_plugins_cards_are_read():
    source = read("geo.md", DECK)
    assert [card.name for card in source.cards] == [
        "Capital of Peru",
        "Chile",
        "Which rivers meet at Khartoum?",
        "The highest peak is ….",
    ]
    peru = next(block for block in source.blocks if block.card)
    assert (peru.text, peru.lines, peru.headings) == (
        "Capital of Peru::Lima",
        (6, 6),
        ("Capitals",),
    )
    assert "Some prose" in source.text
    assert "std::vector" in source.text
    assert read("plain.md", "author:: Ann\n\nA ==highlight==.").cards == ()


def test_the_plugins_schedules_hold(memory, folder):
    whole = "---\nsr-due: 2025-06-11\nsr-interval: 30\nsr-ease: 250\n---\nA whole note."
    for more in ("", "\nAn edit."):
        memory.index(folder({"geo.md": DECK + more, "Whole.md": whole + more}), quick=True)
    due = {c.concept: (f"{c.due:%m-%d}", c.stability, c.reviews) for c in memory.due(at=NOW)}
    assert due == {"Capital of Peru": ("06-10", 4, 1), "Whole": ("06-11", 30, 1)}
    assert {card.last_rating for card in memory.due(at=NOW)} == {None}
    assert {done.event.rating for done in memory.activity()} == {None}
    [listed] = memory.events(source="notes/Whole.md")
    memory.retract(listed.id)
    memory.record(
        {name: getattr(listed, name) for name in ("id", "kind", "time", "source", "rating")}
    )
    assert memory.card(listed.source).stability == 30
    later = {card.concept: card for card in memory.due(at="2025-09-02")}
    assert later.keys() == {*due, "Santiago"}  # Its other side was never reviewed.
    assert memory.review(later["Santiago"].name, "good", at="2025-09-02").stability > 90

    [hit] = [h for h in memory.search("Santiago", profile="fast").hits if "Santiago" in h.text]
    assert [f"{hit.source}#{side.id}" for side in hit.card.siblings] == [later["Santiago"].name]
    front = memory.review(hit.id, "again", at="2025-09-03")
    assert (front.concept, front.reviews) == ("Chile", 1)
    assert "Chile: last rated again" in memory.search("what am I weak on?", profile="fast").context


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("dog:::犬 ^a1b2c3", ["dog", "犬"]),
        ("dog\n??\n犬\ninu", ["dog", "犬 inu"]),
        ("dog\n?\n犬", ["dog"]),
        ("==Lima== is in ==Peru==^[land].", ["… is in Peru.", "Lima is in … (land)."]),
        ("==a==[^2] ==b==[^1] ==c==[^2]", ["a … c", "… b …"]),
        ("==a==[^as] ==b==[^ha]", ["… _", "a …"]),
        ("`a ==b== c` is ==`d`==", ["`a ==b== c` is …"]),
        ("**x** and {{y}}", ["… and y", "x and …"]),
        ("word " * 99 + "==end==", [("word " * 99 + "…")[-200:]]),
    ],
)
def test_each_side_and_gap_is_a_card_with_its_own_schedule(text, questions):
    source = read("a.md", f"{text}\n<!--SR:!2025-06-10,4,270!2025-07-01,9,250-->")
    [card] = source.cards
    names = {side.id: side.name for side in card.with_siblings()}
    assert [(names[mark.card], mark.interval) for mark in source.marks] == list(
        zip(questions, (4, 9), strict=False)
    )
    assert list(names.values()) == questions


def test_a_topic_is_matched_by_meaning_in_either_language(memory, vault, folder):
    folder({"红烧肉.md": "五花肉焯水，加冰糖和酱油小火慢炖。"})
    memory.index(vault)
    for name in ("Bayes", "Bread", "红烧肉"):
        memory.review(name, "again")
    memory.record({"kind": "scored", "concept": "standard deviation", "score": 0.1})
    for topic in ("cooking", "做饭"):
        assert {card.title for card in memory.board(topic=topic).cards} == {"Bread", "红烧肉"}
    assert {c.title for c in memory.board(topic="统计学").cards} == {"Bayes", "standard deviation"}
    for query in ("What am I weak on in cooking?", "我在烹饪方面有哪些薄弱点"):
        assert {h.title for h in memory.search(query, profile="fast").hits} == {"Bread", "红烧肉"}


def test_retention_and_parameters_are_settings(tmp_path):
    import fsrs

    def interval(name, **study):
        with Sennit(tmp_path / name, study=study) as memory:
            memory.record({"kind": "reviewed", "concept": "x", "rating": 4, "time": "2020-01-01"})
            [card] = memory.due()
            return card.due - card.last_review

    own = [*fsrs.scheduler.DEFAULT_PARAMETERS]
    own[3] = 50
    assert interval("a", desired_retention=0.97) < interval("b")
    assert interval("c", fsrs_parameters=own) == timedelta(days=50)
    for wrong, reason in (({"fsrs_parameters": [1]}, "21"), ({"colors": {"rot": "again"}}, "red")):
        with pytest.raises(SennitError, match=reason):
            Sennit(tmp_path / "d", study=wrong)


def test_a_note_or_a_card_is_reviewed_by_its_path_or_its_citation(memory, vault, monkeypatch):
    memory.index(vault, quick=True)
    monkeypatch.chdir(vault)
    for given, name in {
        "Prior.md": "notes/Prior.md",
        str(vault / "Mean.md"): "notes/Mean.md",
        "logic.canvas#a": "notes/logic.canvas#a",
        "./logic.canvas card b": "notes/logic.canvas#b",
        "notes/logic.canvas card c": "notes/logic.canvas#c",
    }.items():
        assert memory.learn(given).name == memory.review(given, "hard").name == name
    memory.feedback("./Bread.md", query="dough")
    assert memory.events(kinds="helpful")[0].source == "notes/Bread.md"
    with pytest.raises(SennitError, match=r"'logic\.canvas#z'"):
        memory.review("logic.canvas#z", "hard")
