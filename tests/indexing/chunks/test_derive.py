"""What chunks, facts and edges are made of."""

import pytest


def current(memory, query):
    return {hit.fact.object for hit in memory.search(query, filter={"kinds": "fact"}).hits}


def fact(thing, start=None, end=None, *, exclusive=True, subject="Ada", **more):
    times = {"valid_at": start, "invalid_at": end}
    return {
        "subject": subject,
        "predicate": "is at",
        "object": thing,
        "exclusive": exclusive,
        **times,
        **more,
    }


@pytest.mark.parametrize("together", [True, False])
def test_a_superseded_fact_can_be_stated_again(memory, together):
    moves = [fact("Oslo"), fact("Rome"), fact("Oslo")]
    for batch in [moves] if together else moves:
        memory.add(batch)
    assert current(memory, "where is Ada?") == {"Oslo"}
    assert memory.add(fact("Oslo")).unchanged == 1
    assert len(memory.list()) == 3


def test_an_exclusive_fact_ends_what_still_holds(memory):
    memory.add(
        [
            fact("Acme", "2018-01-01", exclusive=False, id="said once"),
            fact("Acme", "2018-01-01", exclusive=False, id="said twice"),
            fact("Temp", "2019-01-01", "2019-06-01", exclusive=False),
            fact("Cinder", "2022-01-01"),
        ]
    )
    assert current(memory, "where is Ada?") == {"Cinder"}


def test_names_that_differ_by_a_sign_are_different(memory):
    memory.add(
        [fact("A+", "2020-01-01", subject="B+ tree"), fact("A-", "2021-01-01", subject="B-tree")]
    )
    assert current(memory, "tree") == {"A+", "A-"}
    assert [node.name for node in memory.graph("B-tree").nodes] == ["A-"]


def test_an_inline_tag_embeds_only_its_chunk_and_filters_the_whole_note(memory, folder):
    sections = [f"## Part {n}\n\n" + f"Sentence {n} of the garden report. " * 12 for n in range(5)]
    memory.index(folder({"a.md": "\n\n".join(sections)}))
    assert memory.index(folder({"a.md": "\n\n".join(sections) + "#todo"})).embedded == 1
    assert len(memory.search("garden", filter={"tags": "todo"}).hits) == 5


def test_an_edge_has_the_time_of_its_own_sentence(memory):
    def node(minute, text):
        return {
            "id": minute,
            "createdAt": f"2024-05-31T10:{minute}:00Z",
            "blocks": [{"children": [{"text": text}]}],
        }

    nodes = [node(10, "We talk to [[Orbit]]."), node(20, "[[Orbit]] hired [[Dana]].")]
    memory.add({"id": "e", "title": "Call", "timeNodes": nodes})
    assert {n.name for n in memory.graph("Orbit").nodes} == {"Call", "Dana"}
    assert {n.name for n in memory.graph("Orbit", as_of="2024-05-31T10:15").nodes} == {"Call"}


def test_short_texts_that_differ_by_their_place_are_each_shown(memory):
    turns = [
        ("Al", "Did you feed the cat?"),
        ("Bo", "Yes."),
        ("Al", "Did you feed the dog?"),
        ("Bo", "Yes."),
    ]
    memory.add(
        {"id": n, "speaker": who, "text": text, "parent": "p"}
        for n, (who, text) in enumerate(turns)
    )
    memory.add(
        [{"id": t, "title": t, "text": "Take 2 a day."} for t in ("Aspirin", "Ibuprofen")],
        group="pills",
    )
    assert memory.search("feed the dog").context.count("Yes.") == 2
    assert memory.search("dose", group="pills").context.count("Take 2") == 2


def test_forgetting_a_question_leaves_its_reply_whole(memory):
    memory.add(
        {"id": t, "speaker": "Al", "text": t, "parent": "p"} for t in ("Where is it?", "Here")
    )
    memory.forget("Where is it?")
    assert memory.search("here").warnings == []


def test_the_day_a_file_was_saved_is_not_shown_as_its_date(memory, folder):
    year = memory.index(folder({"a.md": "x"})) and memory.list()[0].time.year
    memory.index(folder({"a.md": f"# {year} plans\n\nPlant quinces."}))
    assert f"{year}-" not in memory.search("quinces").context
