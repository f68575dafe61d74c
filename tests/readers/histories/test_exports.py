import json
from datetime import UTC, datetime

import pytest
from graphiti_core.edges import EntityEdge
from graphiti_core.nodes import EntityNode
from graphiti_core.search.search_config import SearchResults

from sennit import InputError, SennitError
from sennit.core.errors import UnreadableError
from sennit.readers import ReadOptions, read_file
from tests.readers.histories.exports import chatgpt, claude, mem0, read, said, zipped

BOATS = [("user", "Where do I buy a boat?"), ("assistant", "Try Graz."), ("user", "Thanks.")]
ADA, BOB = mem0("ada", "Is allergic to peanuts"), mem0("bob", "Loves peanuts")


def day(year):
    return datetime(year, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize("leaf", ["thanks", None, "gone"])
def test_chatgpt_gives_the_branch_that_was_kept(leaf):
    conversation = chatgpt() | {"current_node": leaf}
    conversation["mapping"]["thanks"]["message"]["create_time"] = None if leaf == "thanks" else 2e9
    sources = read([conversation])
    assert said(sources) == BOATS
    assert {(s.title, s.parent) for s in sources} == {("Boats", "chatgpt:c1")}
    assert [s.time.minute for s in sources] == [2, 4, 4 if leaf == "thanks" else 33]


def test_a_zip_gives_all_of_its_parts():
    files = {"x/conversations-000.json": [chatgpt()], "x/conversations-001.json": [chatgpt("c2")]}
    assert said(read(zipped({**files, "x/user.json": {"id": "u"}}), "a.zip")) == BOATS * 2


def test_a_zip_may_pass_the_limit_but_its_conversations_may_not():
    pictures = zipped({"conversations.json": [chatgpt()], "a.png": list(range(9000))})
    options = ReadOptions(max_bytes=5000)
    assert said(read_file(pictures, "a.zip", options, named=True)) == BOATS
    with pytest.raises(InputError, match="raise max_file_bytes"):
        read_file(zipped({"conversations.json": [chatgpt()] * 9}), "a.zip", options, named=True)


def test_claude_gives_pastes_and_artifacts_and_no_reasoning():
    sources = read([claude(), claude() | {"uuid": "empty", "chat_messages": []}])
    assert said(sources) == [
        ("user", "Is this right?\nKiln log: 900 degrees."),
        ("tool", "Cone 6 is 1222 degrees."),
        ("assistant", "Too cool.\nFire it again."),
    ]
    assert [(s.title, s.time.minute) for s in sources] == [("Glaze", 1), ("Glaze", 3), ("Glaze", 3)]


def test_claudes_older_exports_have_only_text():
    messages = [{"uuid": "1", "sender": "human", "text": "A"}, {"sender": "assistant", "text": "B"}]
    assert said(read([claude() | {"chat_messages": messages}])) == [
        ("user", "A"),
        ("assistant", "B"),
    ]


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ({"results": [ADA, BOB], "relations": []}, "a.json"),
        ([ADA, BOB], "a.json"),
        ([{"results": [ADA]}, {"results": []}, {"results": [BOB]}], "a.json"),
        ({"ada": {"results": [ADA]}, "bob": [BOB]}, "a.json"),
        (f"{json.dumps(ADA)}\n{json.dumps(BOB)}\n".encode(), "a.jsonl"),
        (json.dumps([ADA, BOB], indent=2).encode("utf-16"), "a.json"),
    ],
)
def test_mem0_gives_each_user_a_group(value, name):
    ada, bob = read(value, name)
    assert [(s.group, s.text) for s in (ada, bob)] == [
        ("user:ada", ADA["memory"]),
        ("user:bob", BOB["memory"]),
    ]
    assert (ada.time, ada.metadata["topic"]) == (datetime(2025, 3, 1, 12, tzinfo=UTC), "food")


def test_a_memory_lasts_through_its_last_day():
    (ada,) = read([ADA | {"expiration_date": "2030-01-31"}])
    assert ada.expires == datetime(2030, 1, 31, 23, 59, 59, 999_999, UTC)


def test_a_file_in_a_folder_neither_writes_to_other_groups_nor_mixes_users():
    (ada,) = read([ADA], named=False)
    assert (ada.id, ada.group) == ("export.json#mem0:m-ada", "")
    with pytest.raises(UnreadableError, match="index it by name"):
        read([ADA, BOB], named=False)


@pytest.mark.parametrize(
    "value",
    [
        {"id": "web", "memory": "512Mi", "created_at": "2025-01-01"},
        {"mapping": {"a": "b"}, "author": "Ada"},
        [{"id": "1", "text": "Kept.", "memory": "x", "user_id": "ada"}],
    ],
)
def test_lookalikes_are_read_as_before(value):
    (source,) = read(value)
    assert (source.id in {"export.json", "1"}, source.group) == (True, "")


@pytest.mark.parametrize(
    ("value", "name", "message"),
    [
        (json.dumps([chatgpt()]).encode()[:900], "a.json", "not valid JSON"),
        (json.dumps([claude()]).encode()[:300], "a.json", "not valid JSON"),
        (zipped({"conversations.json": [chatgpt()]})[:-30], "a.zip", "download it again"),
        (zipped({"conversations.json": [{"a": 1}]}), "a.zip", "not in the form"),
        (zipped({"notes.json": []}), "a.zip", "unpack it"),
        ({"results": [{"id": "1"}, BOB]}, "a.json", "item 1 lacks fields"),
        ([ADA, {"id": "2"}], "a.json", "item 2 lacks fields"),
        ([ADA | {"created_at": "soon"}], "a.json", "mem0:m-ada: field 'time'"),
        ([claude() | {"chat_messages": [{"text": "A"}]}], "a.json", "'sender' is missing"),
        ([chatgpt() | {"mapping": [1]}], "a.json", "item 1 is not as its app exports it"),
    ],
)
def test_a_bad_export_names_the_cause(value, name, message):
    with pytest.raises(SennitError, match=message):
        read(value, name)


def test_a_pasted_key_costs_only_its_turn():
    conversation = chatgpt()
    key = "-----BEGIN " + f"PRIVATE KEY-----\n{'A' * 64}"
    conversation["mapping"]["asked"]["message"]["content"]["parts"] = [key]
    assert said(read([conversation])) == [
        ("user", "(left out: it holds a private key)"),
        *BOATS[1:],
    ]


def test_a_later_export_doubles_nothing_and_a_broken_one_loses_nothing(memory, tmp_path):
    first, later = tmp_path / "conversations.json", tmp_path / "april.zip"
    first.write_text(json.dumps([chatgpt()]))
    later.write_bytes(zipped({"conversations.json": [chatgpt(), chatgpt("c2")]}))
    assert [memory.index(file, quick=True).added for file in (first, first, later)] == [3, 0, 3]
    later.write_bytes(later.read_bytes()[:100])
    with pytest.raises(SennitError, match="download it again"):
        memory.index(later, quick=True)
    assert memory.status().sources == 6
    assert memory.forget("chatgpt:c1").removed == 3


def test_graphitis_edges_hold_when_they_held(memory, tmp_path):
    common = {"group_id": "team", "created_at": day(2025)}
    ada, *firms = (EntityNode(name=n, labels=["Entity"], **common) for n in ("Ada", "Acme", "Birk"))
    spans = [{"valid_at": day(2019), "invalid_at": day(2022)}, {"valid_at": day(2022)}]
    edges = [
        EntityEdge(
            source_node_uuid=ada.uuid,
            target_node_uuid=firm.uuid,
            name="WORKS_AT",
            fact=f"Ada is an engineer at {firm.name}.",
            fact_embedding=[0.5],
            **common | span,
        )
        for firm, span in zip(firms, spans, strict=True)
    ]
    file = tmp_path / "graph.json"
    file.write_text(SearchResults(edges=edges, nodes=[ada, *firms]).model_dump_json())
    memory.index(file)
    for as_of, firm in (("2020-06-01", "Acme"), (None, "Birk")):
        (hit,) = memory.search("where does Ada work?", group="team", as_of=as_of, rerank=False).hits
        assert (hit.text, hit.fact.object) == (f"Ada is an engineer at {firm}.", firm)

    ends = [{"expired_at": day(2024)}, {"invalid_at": day(2001)}]
    alone = [edges[1].model_dump() | end | {"uuid": str(n)} for n, end in enumerate(ends)]
    assert [s.facts[0].invalid_at for s in read(alone)] == [day(2024), day(2022)]
