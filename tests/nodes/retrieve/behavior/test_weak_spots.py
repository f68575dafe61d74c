import pytest

NOW = "2025-06-10T12:00"


def reviewed(rating, day, **subject):
    return {"kind": "reviewed", "rating": rating, "time": f"2025-{day}", **subject}


@pytest.fixture
def student(examples):
    examples.record(
        [
            reviewed("again", "06-08", source="notes/signing.md"),
            reviewed("hard", "06-09", concept="Bayes rule"),
            reviewed("easy", "06-09", source="notes/Nimbus.md"),
            reviewed("again", "01-05", source="notes/Teapot.md"),
            {"kind": "scored", "score": 0.6, "time": "2025-06-07", "concept": "Puddle"},
        ]
    )
    return examples


def test_weak_spots_of_a_period_come_weakest_first(student):
    for query in ("What am I weak on from the last 7 days?", "最近7天的薄弱点"):
        for fusion in ("weighted", "rrf", "cascade"):
            result = student.search(query, now=NOW, fusion=fusion, profile="fast")
            found = [hit.source for hit in result.hits]
            assert found == ["notes/signing.md", "Bayes rule", "notes/Puddle.md"], (query, fusion)
            assert result.found
    assert student.search("what should I review today?", now=NOW).hits[0].source.endswith("pot.md")
    recent = student.search("what should I review from the last 7 days?", now=NOW, profile="fast")
    assert "notes/Teapot.md" not in [hit.source for hit in recent.hits]


def test_a_topic_narrows_them(student):
    hits = student.search("my weak spots in Bayes", now=NOW, stores=["behavior"]).hits
    assert [hit.source for hit in hits] == ["Bayes rule"]
    assert "last rated hard" in hits[0].text


def test_an_ordinary_query_gets_only_those_that_it_names(student):
    def found(query):
        return [hit.source for hit in student.search(query, now=NOW, stores=["behavior"]).hits]

    assert found("explain Bayes rule") == ["Bayes rule"]
    assert found("who looks after Teapot") == ["notes/Teapot.md"]
    assert found("what is Nimbus") == found("weak references in Python") == []


def test_the_recipe_steers_and_groups_by_concept(student):
    def search(**options):
        return student.search("release build", now=NOW, profile="fast", k=20, **options).hits

    steered, plain = search(recipe="weak-spots"), search(recipe="weak-spots", weak_spots=False)
    best = [
        max(h.score for h in hits if h.source == "notes/signing.md") for hits in (steered, plain)
    ]
    assert best[0] > best[1]
    concepts = [hit.concept for hit in steered]
    assert None not in concepts
    assert concepts == sorted(concepts, key=concepts.index)


def test_a_home_with_only_cards_answers(memory):
    memory.record(reviewed("again", "06-09", concept="ablative"))
    result = memory.search("What am I weak on from the last 7 days?", now=NOW)
    assert ([hit.source for hit in result.hits], result.warnings) == (["ablative"], [])


def test_what_is_due_goes_by_the_schedule(student):
    def found(query):
        return {hit.source for hit in student.search(query, now=NOW, profile="fast").hits}

    due = {card.name for card in student.due(at=NOW)}
    assert due == {"notes/signing.md", "notes/Teapot.md", "Bayes rule"}
    for query in ("what's due", "which cards are due today", "what is due this week"):
        assert found(query) == due, query
    assert found("what is due next week") == {*due, "notes/Nimbus.md"}
    assert found("show my reviews from yesterday") == {"Bayes rule", "notes/Nimbus.md"}
