"""What `expand` adds: hops through the graph, and the shape of conversations."""

import random

import pytest

from sennit import Sennit
from tests.conftest import EXAMPLES

CHAIN = {
    "Project Lantern": "Project Lantern stores its archives with Quillon.",
    "Quillon": "A subsidiary of Varnhold since spring.",
    "Varnhold": "Led by Oswin Tarrow.",
    "Oswin Tarrow": "Lives near Mirefen.",
    "Mirefen": "A marsh town, known for eels.",
}
QUESTION = "Where does the head of the owner of the firm that Project Lantern uses reside?"


@pytest.fixture(scope="module")
def chained(tmp_path_factory):
    shuffle = random.Random(0)
    words = "garden soup violin harbour ladder winter pencil orchard meadow copper".split()  # noqa: SIM905
    filler = {f"Topic {n}": " ".join(shuffle.sample(words, 5)) for n in range(150)}
    with Sennit(tmp_path_factory.mktemp("chain")) as memory:
        memory.add(
            {"id": title, "title": title, "text": text} for title, text in (CHAIN | filler).items()
        )
        yield memory


@pytest.mark.parametrize("profile", ["fast", "balanced", "precise"])
def test_a_chain_of_four_hops_is_followed_and_survives_reranking(chained, profile):
    result = chained.search(QUESTION, k=6, hops=4, profile=profile)
    assert set(CHAIN) <= {hit.source for hit in result.hits}
    last = next(hit for hit in result.hits if hit.source == "Mirefen")
    assert "graph" in last.stores
    assert list(dict.fromkeys(result.trace["hits"][last.id]["path"]))[-2:] == [
        "Oswin Tarrow",
        "Mirefen",
    ]


def test_without_the_graph_the_chain_is_lost(chained):
    assert not set(CHAIN) <= {
        hit.source for hit in chained.search(QUESTION, k=6, stores=["documents"]).hits
    }


def test_a_hop_stays_within_the_filter(chained):
    result = chained.search(QUESTION, filter={"exclude": {"sources": "Quillon"}})
    assert "Quillon" not in {hit.source for hit in result.hits}


def test_the_examples_three_hop_chain(memory):
    memory.index(EXAMPLES / "workspace" / "notes")
    result = memory.search("who handles invoices for our hourly forecast?", k=8)
    assert "Odile" in {hit.title for hit in result.hits}


def test_a_reply_is_found_by_its_question_and_a_speaker_by_name(memory):
    turns = [
        ("Ada", "Hello Bo! Bo, it is good to see you."),
        ("Bo", "Hello! Where did you go on holiday?"),
        ("Ada", "Lisbon, for nine days, with my sister."),
        ("Bo", "Lovely. I stayed home and painted the fence."),
        ("Ada", "I bought a bicycle last week."),
        ("Bo", "I bought a bicycle last week."),
    ]
    memory.add(
        {"id": f"t{n}", "speaker": who, "text": text, "parent": "chat"}
        for n, (who, text) in enumerate(turns)
    )
    assert memory.search("Where did Ada go on holiday?", profile="fast").hits[0].source == "t2"
    assert memory.search("What did Bo buy?").hits[0].source == "t5"
    assert memory.search("What did Ada buy?").hits[0].source == "t4"


def test_precise_reads_a_turn_after_the_one_before_and_moves_no_note(memory):
    chats = {
        "a": ["Tell me the name of your new dog.", "Biscuit, after the colour of her ears."],
        "b": ["The weather has turned.", "My new coat has a name tag.", "A dog barked all night."],
        "c": ["Tell me the name of your street.", "Mill Lane, after the old mill."],
    }
    memory.add(
        {"id": f"{chat}{n}", "speaker": ("Ada", "Bo")[n % 2], "text": text, "parent": chat}
        for chat, texts in chats.items()
        for n, text in enumerate(texts)
    )
    memory.add({"id": "note", "text": "A dog needs a walk every day."})

    def order(weight):
        options = {"profile": "precise", "rounds": 1, "weights": {"exchanges": weight}}
        return [hit.source for hit in memory.search("What is the new dog called?", **options).hits]

    without, with_ = order(0), order(5)
    assert with_.index("a1") < without.index("a1")
    assert with_.index("note") == without.index("note")
