import time
from datetime import UTC, datetime, timedelta

import pytest

from sennit import InputError, NotFoundError, Sennit
from sennit.langchain import SennitStore
from tests.inspection import found, written_in

SAID = [
    ("user", "My locker code is quokka77."),
    ("assistant", "Noted: quokka77."),
    ("user", "Where is the station?"),
    ("assistant", "By the river."),
    ("user", "Does quokka77 open the shed too?"),
]
TURNS = [
    {"id": f"t{9 - n}", "parent": "talk", "speaker": who, "text": text, "time": f"2025-03-0{n + 1}"}
    for n, (who, text) in enumerate(SAID)
]
LOG = {"id": "log", "messages": [{"role": who, "content": text} for who, text in SAID]}


def ids(infos):
    return [info.source for info in infos]


def test_list_is_in_time_order_and_takes_a_searchs_filters(memory):
    memory.add([*reversed(TURNS), {"id": "note", "text": "word " * 40, "tags": "x"}], quick=True)
    assert ids(memory.list()) == ["t9", "t8", "t7", "t6", "t5", "note"]
    match = {"people": "user", "since": "2025-03-02"}
    assert ids(memory.list(filter=match)) == ["t7", "t5"]
    (last,) = memory.list(filter=match, offset=1, limit=5)
    assert (last.speaker, last.time.day, last.opening) == ("user", 5, SAID[4][1])
    assert (
        memory.list(filter={"exclude": {"parents": "talk"}})[0].opening == ("word " * 16)[:-1] + "…"
    )
    assert memory.get("t8").speaker == "assistant"
    for wrong in ({"filter": {"colour": "red"}}, {"limit": -1}):
        with pytest.raises(InputError):
            memory.list(**wrong)


def test_every_tag_and_person_counts_in_a_filter(memory):
    tags = [*(f"t{n}" for n in range(300)), "private"]
    memory.add({"id": "r", "text": "Quince.", "tags": tags}, quick=True)
    assert found(memory, "quince", filter={"tags": "private"}) == ["r"]
    assert found(memory, "quince", filter={"exclude": {"tags": "private"}}) == []
    with pytest.raises(InputError, match="too many for its length"):
        memory.add({"id": "r", "text": "x " * 10**6, "tags": [f"t{n}" for n in range(600)]})


def test_update_changes_only_what_is_named(memory, folder):
    memory.add([TURNS[0] | {"tags": "a", "metadata": {"x": 1, "y": 2}}, LOG])
    before = memory.get("t9").to_dict()
    assert memory.update("t9", text="It is wombat.").updated == 1
    assert memory.get("t9").to_dict() == before | dict.fromkeys(
        ("text", "opening"), "It is wombat."
    )
    memory.update("t9", tags=["b"], metadata={"x": None, "z": 3})
    after = memory.get("t9")
    assert (after.tags, after.metadata, after.parent) == (("b",), {"y": 2, "z": 3}, "talk")
    assert found(memory, "wombat", filter={"tags": "b"}) == ["t9"]
    assert memory.update("t9", tags="b").unchanged == 1

    hit = memory.search("By the river", grain="block", filter={"sources": "log"}).hits[0]
    memory.update(hit.id, text="By the bridge.")
    assert memory.get("log").text.split("\n\n")[2:4] == [
        "user: Where is the station?",
        "assistant: By the bridge.",
    ]
    memory.index(folder({"a.md": "Alpha."}), quick=True)
    for name, changes in [
        ("t9", {}), ("t9", {"text": " "}), ("t9", {"colour": 1}), ("t9", {"time": "soonish"}),
        ("log", {"text": "All of it."}), ("notes/a.md", {"tags": "x"}),
    ]:  # fmt: skip
        with pytest.raises(InputError):
            memory.update(name, **changes)
    with pytest.raises(NotFoundError):
        memory.update("nope", text="x")
    assert memory.doctor().ok


def test_a_users_turn_takes_its_reply_and_the_report_lists_its_echoes(memory):
    memory.add(TURNS)
    rehearsed = memory.forget("t9", dry_run=True)
    assert len(memory.list()) == len(TURNS)
    report = memory.forget("t9")
    assert ids(report.forgotten) == ids(rehearsed.forgotten) == ["t9", "t8"]
    assert [(echo.id, "quokka77" in echo.words) for echo in report.echoes] == [("t5", True)]
    assert memory.forget("t6").removed == 1
    assert ids(memory.list()) == ["t7", "t5"]


def test_one_turn_of_a_chat_log_is_forgotten_by_its_hits_id(memory):
    memory.add(LOG)
    result = memory.search("My locker code", grain="block")
    hit = result.hits[0]
    assert hit.id in result.trace["hits"]
    assert (memory.get(hit.id).text, memory.get(hit.id).speaker) == (hit.text, "user")
    memory.feedback(hit.id, query="my locker")
    report = memory.forget(hit.id)
    assert [turn.speaker for turn in report.forgotten] == ["user", "assistant"]
    assert memory.get("log").text == "\n\n".join(f"{who}: {text}" for who, text in SAID[2:])
    assert not any(b"locker" in data for data in written_in(memory.home).values())
    (echo,) = report.echoes
    assert [turn.opening for turn in memory.forget(echo.id).forgotten] == [SAID[4][1]]


def test_a_passage_of_a_document_is_refused(memory, folder):
    memory.index(folder({"a.md": "Alpha."}), quick=True)
    with pytest.raises(InputError, match="whole source"):
        memory.forget(memory.search("alpha").hits[0].id)


def test_forgetting_by_filter(memory):
    dated = [m | {"time": f"2025-03-0{n + 1}"} for n, m in enumerate(LOG["messages"])]
    memory.add([*TURNS, LOG | {"messages": dated}], quick=True)
    memory.add(TURNS, group="other", quick=True)
    for empty in ({}, {"tags": []}, {"metadata": {"k": []}, "exclude": {}}):
        with pytest.raises(InputError, match="empty"):
            memory.forget(filter=empty)
    assert memory.forget(filter={"tags": "none"}).removed == 0
    report = memory.forget(filter={"until": "2025-03-01"})
    assert (report.removed, report.updated) == (2, 1)
    assert ids(memory.list(filter={"parents": "talk"})) == ["t7", "t6", "t5"]
    assert memory.get("log").text.startswith("user: Where")
    assert len(memory.list(group="other")) == len(TURNS)


def test_what_has_expired_is_never_returned_and_is_erased_at_the_next_write(
    memory, monkeypatch, tmp_path
):
    ends = datetime.now(UTC) + timedelta(hours=1)
    code = {"id": "code", "title": "Shed", "text": "[[Odile]] uses zanzibarq.", "expires": ends}
    kept = {"id": "kept", "title": "Odile", "text": "Odile keeps the shed."}
    memory.add([code, kept])
    memory.add({"id": "code", "text": "Another shed."}, group="other")
    memory.review("code", "again", at="2025-01-01")
    assert (memory.get("code").expires, memory.get("code").metadata) == (ends, {})

    def served():
        history = {"as_of": "2999-01-01", "group": ["default", "other"], "neighbors": 1}
        searches = [memory.search("Odile shed", **options).hits for options in ({}, history)]
        return [*searches, memory.graph("Odile"), memory.list(), memory.due()]

    assert all("zanzibarq" in repr(read) for read in served())
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 3601)
    assert "zanzibarq" not in repr(served())
    assert "Another shed" in repr(served())
    assert memory.events() == []
    assert memory.export(tmp_path / "export.jsonl", group="default")["sources"] == 1
    with pytest.raises(NotFoundError):
        memory.get("code")
    assert memory.add({"id": "new", "text": "Medlars."}, quick=True).expired == 1
    assert not any(b"zanzibarq" in data for data in written_in(memory.home).values())
    assert memory.doctor().ok


def test_a_groups_retention_period(tmp_path, folder):
    old = datetime.now(UTC) - timedelta(days=31)
    records = [{"id": "old", "text": "Jam.", "time": old}, {"id": "new", "text": "Jam."}]
    fact = {"id": "fact", "subject": "Ada", "predicate": "likes", "object": "jam", "valid_at": old}
    notes = folder(
        {"2020-01-01.md": "Jam.", "log.jsonl": f'{{"id": 1, "text": "Jam.", "time": "{old}"}}'}
    )
    with Sennit(tmp_path / "home") as memory:
        memory.add([*records, fact], quick=True)
        memory.add(records, group="other", quick=True)
    with Sennit(tmp_path / "home", groups={"default": {"retention_days": 30}}) as memory:
        assert sorted(found(memory, "jam")) == ["fact", "new"]
        report = memory.index(notes, quick=True)
        assert (report.expired, report.added, len(report.skipped)) == (1, 1, 1)
        assert ids(memory.list()) == ["notes/2020-01-01.md", "fact", "new"]
        assert len(memory.list(group="other")) == 2


def test_votes_and_reviews_are_listed_and_taken_back(memory):
    memory.add(TURNS[:3])
    memory.review("t9", "again", at="2025-01-01")
    memory.feedback("t7", query="how do I get to the trains", note="zanzibarq")
    assert [(e.kind, e.source) for e in memory.events()] == [("reviewed", "t9"), ("helpful", "t7")]
    (vote,) = memory.events(kinds=["helpful", "unhelpful"])
    (review,) = memory.events(source="t9")
    with pytest.raises(NotFoundError):
        memory.retract(vote.id, "nope")
    with pytest.raises(NotFoundError):
        memory.retract(vote.id, group="other")
    assert "zanzibarq" in memory.search("zanzibarq").context
    with memory._home.ledger.writer_lock():
        assert memory.retract(vote.id, review.id) == 2
    assert not any(
        b"zanzibarq" in d or b"the trains" in d for d in written_in(memory.home).values()
    )
    assert memory.status().pending == {}
    assert (memory.events(), memory.due()) == ([], [])
    assert "zanzibarq" not in memory.search("zanzibarq").context


def test_the_commands(memory, run):
    def out(*arguments):
        result = run(*arguments, home=memory.home)
        assert result.exit_code == 0, result.output
        return result.stdout

    memory.add(TURNS)
    assert out("list", "--person", "assistant", "--limit", 1).split() == [
        "t8", "record", "2025-03-02", "00:00", "assistant", "Noted:", "quokka77."
    ]  # fmt: skip
    out(
        "update", "t7", "--text", "Which way?", "--tag", "a", "--metadata", "n=1", "--clear", "time"
    )
    assert out("get", "t7") == "user: Which way?\n"
    assert (memory.get("t7").time, memory.get("t7").metadata) == (None, {"n": 1})
    rehearsed = out("forget", "--until", "2025-03-01", "--dry-run")
    assert "Would forget 2" in rehearsed
    assert "t5" in rehearsed.partition("rare words")[2]
    assert "2 removed" in out("forget", "--tag", "a")
    memory.feedback("t9", query="locker")
    assert "1 event" in out("retract", out("events", "t9").split()[0])
    assert run("forget", home=memory.home).exit_code == 2


def test_retention_holds_for_the_items_of_langgraphs_store(tmp_path, monkeypatch):
    with Sennit(tmp_path / "home", groups={"store:ada": {"retention_days": 1}}) as memory:
        store = SennitStore(memory)
        store.put(("ada",), "jam", {"text": "Quince."}, index=False)
        with pytest.raises(InputError, match="put"):
            memory.update("jam", tags="x", group="store:ada")
        assert store.get(("ada",), "jam")
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + 2 * 86_400)
        assert store.get(("ada",), "jam") is None
