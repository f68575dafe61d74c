"""Several processes on one home."""

import asyncio
import threading
import time

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from sennit import Sennit, SennitError
from sennit.core.errors import StoreError
from sennit.stores import snapshots
from sennit.stores.documents import DocumentStore
from tests.inspection import Child, child, found, processes, sql

PARTS = ("anchor", "bilge", "capstan")


def add_some(home, name, together):
    together.wait()
    with Sennit(home) as memory:
        for number in range(3):
            memory.add({"id": f"{name}{number}", "text": f"Entry {number} by {name}."})
            memory.feedback(f"{name}{number}", query="entry")


def test_first_runs_may_race(tmp_path):
    together = processes().Barrier(3)
    for writer in [Child(add_some, tmp_path / "a" / "home", n, together) for n in "xyz"]:
        writer.result()
    with Sennit(tmp_path / "a" / "home") as memory:
        status = memory.status()
        assert (status.sources, status.events, status.pending) == (9, 9, {})
        assert memory.doctor().ok


def hold_the_lock(home, holding):
    def stall(step, done, total):
        holding.set()
        time.sleep(600)

    Sennit(home).add({"id": "first", "text": "The holder wrote this."}, progress=stall)


def test_a_writer_says_that_it_waits_and_gets_the_lock_when_its_holder_dies(memory):
    holding, steps = processes().Event(), []
    with child(hold_the_lock, memory.home, holding) as holder:
        assert holding.wait(60)

        def progress(step, done, total):
            steps.append(step)
            holder.process.kill()

        memory.add({"id": "second", "text": "The next wrote this."}, progress=progress)
    assert steps[0] == "Waiting for another writer"
    assert set(found(memory, "wrote")) == {"first", "second"}


async def test_a_write_that_is_cancelled_while_it_waits_stores_nothing(memory):
    waiting = threading.Event()
    with memory._home.ledger.writer_lock():
        write = memory.aadd({"id": "a", "text": "x"}, progress=lambda *_: waiting.set())
        task = asyncio.create_task(write)
        assert await asyncio.to_thread(waiting.wait, 60)
        task.cancel()
        await asyncio.wait([task])
        await asyncio.get_running_loop().shutdown_default_executor()
    assert memory.list() == []


def log(version):
    return "".join(
        f"# {part}\n\nThe {part} of the schooner, edition{version}.\n\n" for part in PARTS
    )


def edit_often(home, folder, versions):
    with Sennit(home) as memory:
        for version in versions:
            (folder / "log.md").write_text(log(version))
            memory.index(folder)


def test_a_reader_sees_whole_versions_in_order_and_the_last_at_once(memory, folder):
    notes = folder({"log.md": log(0)})
    memory.index(notes)

    def read():
        text = " ".join(hit.text for hit in memory.search("schooner", profile="fast").hits)
        (version,) = [v for v in range(9) if f"edition{v}" in text]
        assert all(f"{part} of the schooner, edition{version}" in text for part in PARTS)
        return version

    seen = [read()]
    with child(edit_often, memory.home, notes, range(1, 9)) as writer:
        while not writer.done:
            seen.append(read())
        writer.result()
    assert seen == sorted(seen)
    assert read() == 8


def rebuild_and_purge(home):
    with Sennit(home) as memory:
        memory.rebuild()
        memory.forget("notes/Teapot.md", purge=True)


def test_a_reader_outlives_a_rebuild_and_is_never_silently_wrong(examples):
    query = "why did we pick Fastlane?"
    best = found(examples, query)[0]
    answered = refused = 0
    with child(rebuild_and_purge, examples.home) as writer:
        while not writer.done:
            try:
                result = examples.search(query, profile="fast")
            except StoreError:
                refused += 1
                continue
            answered += (right := best in [hit.source for hit in result.hits])
            assert right or result.warnings
        writer.result()
    assert answered > refused
    result = examples.search(query, profile="fast")
    assert (result.hits[0].source, result.warnings) == (best, [])
    assert "notes/Teapot.md" not in found(examples, "Teapot")


def test_an_open_home_notices_that_a_newer_version_migrated_it(memory):
    sql(memory.home / "ledger.db", "UPDATE counters SET value = 99 WHERE name = 'format'")
    for use in (lambda: memory.search("x"), lambda: memory.add({"id": "a", "text": "x"})):
        with pytest.raises(SennitError, match="format 99"):
            use()


@pytest.mark.parametrize("recent_chunks", [0, 100])
def test_a_search_reads_one_moment_whatever_lands_in_it(
    tmp_path, folder, monkeypatch, recent_chunks
):
    with Sennit(tmp_path / "home", recent_chunks=recent_chunks) as memory:
        memory.index(folder({"log.md": log(0)}))
        edits, recent = [folder({"log.md": log(1)})], DocumentStore._recent
        edited = asyncio.Lock()

        async def after_an_edit(*arguments):
            async with edited:
                if edits:
                    await memory.aindex(edits.pop())
            return await recent(*arguments)

        monkeypatch.setattr(DocumentStore, "_recent", after_an_edit)
        for expected in ((len(PARTS), 0), (0, len(PARTS))):
            result = memory.search("schooner", stores=["documents"], store_timeout=60)
            assert (result.context.count("edition0"), result.context.count("edition1")) == expected
            assert result.warnings == []


def test_a_paused_search_holds_up_no_forget_and_does_not_return_its_text(memory, monkeypatch):
    monkeypatch.setattr(snapshots, "IDLE_SECONDS", 0.2)
    memory.add([{"id": "pin", "text": "The PIN is 4821."}, {"id": "b", "text": "A PIN is short."}])
    graph = memory.retrieval_graph.copy({"checkpointer": InMemorySaver()})
    thread = {"configurable": {"thread_id": "1"}}
    graph.invoke({"query": "the PIN"}, thread, interrupt_before=["pack"])
    memory.forget("pin")
    assert [hit["source"] for hit in graph.invoke(None, thread)["hits"]] == ["b"]
