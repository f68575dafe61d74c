"""Several processes on one home."""

import asyncio
import threading
import time

import pytest

from sennit import Sennit, SennitError
from sennit.core.errors import StoreError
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


@pytest.mark.parametrize("attempts", [1, 3])
def test_cached_old_text_never_shows_beside_new(memory, folder, monkeypatch, attempts):
    """The edit lands in mid-search, while LanceDB holds both versions."""
    memory.index(folder({"log.md": log(0)}))
    found(memory, "schooner")
    edits, match = [folder({"log.md": log(1)})], DocumentStore.match

    async def match_after_an_edit(*arguments):
        if edits:
            await memory.aindex(edits.pop(), quick=True)
        return await match(*arguments)

    monkeypatch.setattr(DocumentStore, "match", match_after_an_edit)
    monkeypatch.setattr(DocumentStore, "prune", lambda *_: asyncio.sleep(0))
    monkeypatch.setattr("sennit.client.searching.MAX_ATTEMPTS", attempts)
    context = memory.search("schooner", profile="fast", cache=False, store_timeout=60).context
    assert (context.count("edition0"), context.count("edition1")) == (0, len(PARTS))
