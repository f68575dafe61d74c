"""`SennitStore`, with `InMemoryStore` as the reference."""

import logging
import random
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import TypedDict
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.store.base import GetOp, ListNamespacesOp, MatchCondition, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore
from langmem import create_manage_memory_tool, create_search_memory_tool

from sennit import InputError, Sennit
from sennit.langchain import SennitStore
from tests.inspection import written_in

ADA, BOB = ("memories", "ada"), ("memories", "bob")
FERRET = {"text": "My ferret is called Biscuit and sleeps in a drawer."}
TRAIN = {"text": "I take the night train to Vienna every month."}


@pytest.fixture
def store(memory):
    return SennitStore(memory, profile="fast")


@pytest.fixture
def minutes_pass(monkeypatch):
    passed = []

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(minutes=sum(passed))

    monkeypatch.setattr("sennit.client.items.datetime", Clock)
    return passed.append


def keys(found):
    return [item.key for item in found]


def random_op(rng):
    def path(labels, least):
        return tuple(rng.choices(labels, k=rng.randint(least, 3)))

    def number():
        return rng.choice([0, 1, 2.5, "2", True])

    def bound():
        names = rng.sample(["$eq", "$ne", "$gt", "$gte", "$lt", "$lte"], rng.randint(1, 2))
        return rng.choice([number(), {name: number() for name in names}])

    labels, key = ["a", "A", "ab", '"'], rng.choice(["k", "K", "", "#"])
    page = {"limit": rng.choice([0, 1, 3, 100]), "offset": rng.choice([0, 0, 1, 4])}
    colours = rng.choices(["red", "blue"], k=rng.randint(0, 2))
    value = {"n": number(), "deep": {"m": number()}, "tags": colours}
    wanted = {"n": bound(), "deep": {"m": bound()}, "tags": colours, "absent": None}
    conditions = [MatchCondition(end, path([*labels, "*"], 1)) for end in ("prefix", "suffix")]
    return rng.choices(
        [
            PutOp(path(labels[:3], 1)[:2], key, value, index=rng.choice([None, False, ["tags"]])),
            PutOp(path(labels, 1), key, value, index=False),
            PutOp(path(labels, 1)[:2], key, None),
            GetOp(path(labels, 1)[:2], key),
            SearchOp(path(labels, 0)[:2], dict(rng.sample([*wanted.items()], 1)), **page),
            SearchOp(path(labels, 0)[:1], **page),
            ListNamespacesOp(
                tuple(rng.sample(conditions, rng.randint(0, 2))), rng.choice([None, 1, 2]), **page
            ),
        ],
        [1, 2, 2, 3, 4, 2, 3],
    )[0]


def test_random_batches_give_what_the_reference_gives(store):
    def plain(result):
        if isinstance(result, list):
            return list(map(plain, result))
        return (result.namespace, result.key, result.value) if hasattr(result, "key") else result

    rng, held, answered = random.Random(5), {}, 0
    for _ in range(8):
        # The reference lists every namespace that it was ever asked about, so it is made anew.
        ops, expected = [random_op(rng) for _ in range(80)], []
        for op in ops:
            reference = InMemoryStore()
            reference.batch([PutOp(*place, value) for place, value in held.items()])
            expected.append(plain(reference.batch([op])[0]))
        assert plain(store.batch(ops)) == expected
        answered += sum(map(bool, expected))
        for place, op in {(o.namespace, o.key): o for o in ops if isinstance(o, PutOp)}.items():
            held.pop(place, None) if op.value is None else held.update({place: op.value})
    assert answered > 100
    wanted = {"n": {"$gte": 1}, "deep": {"m": {"$ne": 0}}}
    asked = store.search(("a",), query="red", filter=wanted, limit=100)
    listed = store.search(("a",), filter=wanted, limit=100)
    assert sorted(plain(asked), key=str) == sorted(plain(listed), key=str) != []


def test_values_keys_and_namespaces_come_back_as_they_were_put(store):
    value = {
        "text": "  e\u0301\r\n\0 \ud800 [[link]]",
        "numbers": [1, 1.0, True, None, 2**80, float("inf"), Decimal("1.10")],
        "shapes": [(1, (2,)), {3}, frozenset({4}), b"\xff", {1: "a", (2, 3): "b"}, {}, []],
        "$type": {"$type": "tuple", "parts": []},
        "times": [
            datetime(2025, 1, 2, tzinfo=ZoneInfo("Asia/Tokyo")),
            datetime(2025, 1, 2, tzinfo=UTC),
            date(2025, 1, 2),
            time(3, 4),
            timedelta(days=-1, microseconds=5),
        ],
        "id": UUID(int=7),
        "time": "whenever",
        "role": ["not", "a", "speaker"],
    }
    places = [
        (("名\n", "x" * 300), "k" * 900),
        (("a b",), "\0"),
        (("a.b",), "k"),
        (("a", "b"), "k"),
    ]
    store.batch([PutOp(*place, {**value, "n": n}) for n, place in enumerate(places)])
    store.put(ADA, "empty", {})
    for n, place in enumerate(places):
        (item,) = store.batch([GetOp(*place)])
        assert (item.namespace, item.key, repr(item.value)) == (*place, repr({**value, "n": n}))
    assert store.get(ADA, "empty").value == {}


def test_a_namespace_is_a_wall(store, memory):
    near = [BOB, ("memories", "adam"), ("memories", "Ada")]
    store.batch([PutOp(place, "pet", FERRET) for place in near])
    store.batch([PutOp(ADA, "trip", TRAIN), PutOp((*ADA, "old"), "trip", TRAIN)])
    found = store.search(ADA, query="ferret Biscuit")
    assert {item.namespace for item in found} == {ADA, (*ADA, "old")}
    assert store.search(("memories",), query="what is my pet's name?")[0].value == FERRET
    assert store.search(("others",), query="ferret") == []
    assert memory.search("ferret Biscuit").hits == []


def test_only_the_chosen_fields_are_searched(memory):
    store = SennitStore(memory, index={"fields": ["text"]}, profile="fast")
    store.batch(
        [
            PutOp(ADA, "hidden", FERRET, index=False),
            PutOp(ADA, "trip", {**TRAIN, "note": "ferret Biscuit"}),
            PutOp(ADA, "pet", {**TRAIN, "notes": [FERRET]}, index=["notes[*].text"]),
        ]
    )
    found = store.search(ADA, query="ferret Biscuit")
    assert keys(found) == ["pet", "trip", "hidden"]
    assert found[0].score >= found[1].score
    assert found[2].score is None
    assert memory.get("trip", group="store:memories.ada").text == TRAIN["text"]
    before = store.get(ADA, "pet")
    store.put(ADA, "pet", FERRET, index=False)
    after = store.search(ADA, query="ferret Biscuit")[-1]
    assert (after.key, after.score, after.created_at) == ("pet", None, before.created_at)
    assert after.updated_at > before.updated_at


def test_pages_hold_each_item_once_and_filters_come_before_the_cut(store):
    store.batch([PutOp(ADA, str(n), {"text": f"ferret {n}", "n": n}, ["text"]) for n in range(70)])
    store.put(ADA, "trip", {**TRAIN, "n": 99})
    pages = [store.search(ADA, query="ferret", limit=15, offset=n) for n in range(0, 75, 15)]
    whole = store.search(ADA, query="ferret", limit=100)
    assert [key for page in pages for key in keys(page)] == keys(whole)
    assert len(set(keys(whole))) == 71
    assert [item.score for item in whole] == sorted((item.score for item in whole), reverse=True)
    (only,) = store.search(ADA, query="ferret", filter={"n": {"$gt": 80}})
    assert (only.key, only.score is None) == ("trip", False)


def test_a_range_passes_over_what_it_cannot_compare(store):
    days = {"a": "2025-01-01", "b": "2025-06-01", "c": None, "d": [1]}
    store.batch([PutOp(ADA, key, {"day": day}, index=False) for key, day in days.items()])
    assert keys(store.search(ADA, filter={"day": {"$gt": "2025-03-01"}})) == ["b"]


def test_items_expire_unless_they_are_read(memory, minutes_pass):
    store = SennitStore(memory, ttl={"default_ttl": 10}, profile="fast")
    for key in ("got", "searched", "peeked", "again"):
        store.put(ADA, key, {**FERRET, "name": key})
    store.put(BOB, "unread", FERRET)
    store.put(ADA, "kept", TRAIN, ttl=None)
    minutes_pass(6)
    store.get(ADA, "got")
    store.search(ADA, filter={"name": "searched"})
    store.get(ADA, "peeked", refresh_ttl=False)
    minutes_pass(6)
    assert store.get(ADA, "peeked") is None
    assert store.list_namespaces() == [ADA]
    found = store.search((), query="ferret", refresh_ttl=False)
    assert set(keys(found)) == {"got", "searched", "kept"}
    store.put(ADA, "again", TRAIN)
    again = store.get(ADA, "again")
    assert again.created_at == again.updated_at
    assert memory.status().groups == {"store:memories.ada": 4}
    minutes_pass(11)
    assert store.sweep_ttl() == 3
    assert keys(store.search(())) == ["kept"]


def test_a_groups_retention_period_holds_for_its_items(tmp_path, minutes_pass):
    with Sennit(tmp_path, groups={"store:memories.ada": {"retention_days": 1}}) as memory:
        store = SennitStore(memory)
        store.batch([PutOp(ADA, "pet", FERRET, False), PutOp(BOB, "trip", TRAIN, False)])
        minutes_pass(25 * 60)
        assert (store.get(ADA, "pet"), keys(store.search(()))) == (None, ["trip"])


def test_items_are_exported_rebuilt_and_forgotten_with_the_rest(store, memory, tmp_path):
    store.batch([PutOp(ADA, "pet", FERRET, ttl=60), PutOp(ADA, "trip", {"to": ("Vienna",)}, False)])
    store.put(BOB, "trip", TRAIN)
    memory.export(tmp_path / "all.jsonl")
    with Sennit(tmp_path / "other") as other:
        other.import_(tmp_path / "all.jsonl")
        other.rebuild()
        assert SennitStore(other).search(()) == store.search(())
        assert SennitStore(other, profile="fast").search(ADA, query="ferret")[0].score > 0
    memory.forget("trip", group="store:memories.ada")
    memory.forget(all=True, group="store:memories.bob")
    assert keys(store.search(())) == ["pet"]
    memory.forget("pet", group="store:memories.ada")
    files = [path for path in memory.home.rglob("*") if path.suffix in {".db", ".lance"}]
    assert not any(b"Biscuit" in path.read_bytes() for path in files if path.is_file())
    assert memory.status().sources == 0


@pytest.mark.parametrize(
    ("op", "message"),
    [
        (PutOp(ADA, "k", {"it": object()}), "would not come back"),
        (PutOp(ADA, "k", ["text"]), "is a dict"),
        (PutOp(ADA, "k", {}, index="text"), "in a list"),
        (PutOp(ADA, "k", {}, ttl=float("nan")), "number of minutes"),
        (PutOp(("x" * 3000,), "k", {}), "namespace passes"),
        (SearchOp(ADA, {"n": {"$in": [1]}}), r"unknown operator '\$in'"),
        (SearchOp(ADA, limit=-1), "0 or more"),
    ],
)
def test_a_bad_operation_stops_its_whole_batch(store, op, message):
    with pytest.raises(InputError, match=message):
        store.batch([PutOp(ADA, "pet", FERRET), op])
    assert store.search(()) == []


def test_a_query_as_long_as_a_conversation_is_cut_to_its_end(store, caplog):
    store.batch([PutOp(ADA, "trip", TRAIN), PutOp(ADA, "pet", FERRET)])
    with caplog.at_level(logging.WARNING, "sennit"):
        assert store.search(ADA, query="So." + " " * 30_000 + "My ferret?")[0].key == "pet"
    assert "last 20000 characters" in caplog.text


async def test_langmems_tools_in_a_checkpointed_graph(memory):
    namespace = ("memories", "{user}")
    manage, search = create_manage_memory_tool(namespace), create_search_memory_tool(namespace)

    class State(TypedDict):
        found: str

    @dataclass
    class Context:
        group: str  # Steers the retrieval graph as a subgraph, and must not steer the store.

    def write(state):
        manage.invoke({"content": TRAIN["text"]})
        name = manage.invoke({"content": "My ferret is called Crumb."}).split()[-1]
        manage.invoke({"content": FERRET["text"], "action": "update", "id": name})
        name = manage.invoke({"content": "My pet goldfish is called Wanda."}).split()[-1]
        manage.invoke({"action": "delete", "id": name})

    async def read(state):
        return {"found": await search.ainvoke({"query": "what is my pet called?", "limit": 1})}

    builder = StateGraph(State, context_schema=Context).add_sequence([write, read])
    store = SennitStore(memory)
    graph = builder.add_edge(START, "write").compile(InMemorySaver(), store=store)
    config = {"configurable": {"thread_id": "1", "user": "ada"}}
    state = await graph.ainvoke({"found": ""}, config, context=Context("bob"))
    assert "Biscuit" in state["found"]
    assert '"score":null' not in state["found"].replace(" ", "")
    assert [item.value["content"] for item in await store.asearch(ADA)] == [
        TRAIN["text"],
        FERRET["text"],
    ]


def test_what_is_deleted_or_has_expired_leaves_the_disk(memory, minutes_pass):
    def on_disk(word):
        return any(word in data for data in written_in(memory.home).values())

    store = SennitStore(memory)
    store.batch([PutOp(ADA, "pet", FERRET), PutOp(BOB, "trip", TRAIN, ttl=100)])
    store.delete(ADA, "pet")
    assert (on_disk(b"Biscuit"), on_disk(b"Vienna")) == (False, True)
    minutes_pass(102)
    store.put(ADA, "pet", {"text": "A cat."})
    assert not on_disk(b"Vienna")
    assert keys(store.search((), query="cat")) == ["pet"]
