import pytest

from sennit import InputError, NotFoundError


def test_browsing_narrows_pages_and_counts(memory):
    days = enumerate(["Tea at the Café", "Green tea", "Coffee", "绿茶很好"], 1)
    records = [
        {"id": f"drinks/{n}", "text": text, "time": f"2025-01-0{n}", "tags": ["hot/very"] * (n < 4)}
        for n, text in days
    ]
    memory.add([*records, {"subject": "Ada", "predicate": "likes", "object": "tea"}], quick=True)

    def found(*words, **options):
        listing = memory.browse(*words, **options)
        return listing.total, [source.source.removeprefix("drinks/") for source in listing.sources]

    assert found(limit=2, offset=1) == (5, ["4", "3"])
    assert found("TEA", kinds="record") == (2, ["2", "1"])
    assert found("tea", oldest_first=True, limit=1, offset=1) == (3, ["2"])
    assert found("cafe tea") == (1, ["1"])
    assert found("绿茶") == (1, ["4"])
    assert found("blocks") == found(group="other") == (0, [])
    assert found(filter={"tags": "hot", "since": "2025-01-02"}) == (2, ["3", "2"])
    labels = memory.browse("tea").labels
    assert labels["kinds"] == [("record", 2), ("fact", 1)]
    assert (labels["tags"], labels["folders"]) == ([("hot", 2), ("hot/very", 2)], [("drinks", 2)])
    with pytest.raises(InputError, match="choose from"):
        memory.browse(kinds="note")


def test_a_statements_id_forgets_only_its_turn(memory):
    said = ["I am allergic to peanuts.", "I always take the night train."]
    messages = [{"role": "user", "content": text} for text in said]
    memory.add({"id": "log", "messages": messages}, quick=True)
    [peanuts] = (statement for statement in memory.about() if statement.text == said[0])
    memory.forget(peanuts.id)
    assert [statement.text for statement in memory.about()] == said[1:]


def test_a_link_leads_to_the_page_that_it_spells_or_the_nearest(memory, folder):
    memory.index(folder({"a/plan.md": "One.", "b/plan.md": "Two.", "b/c/note.md": "Three."}))
    for link, text in {"plan": "Two.", "a/plan": "One.", "../../a/plan": "One."}.items():
        assert memory.follow(link, "notes/b/c/note.md").text == text
    with pytest.raises(NotFoundError):
        memory.follow("plan", group="other")
