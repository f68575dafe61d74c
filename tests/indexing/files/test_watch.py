import asyncio
import json
import os
import shutil
import threading
from contextlib import aclosing

import pytest
from filelock import FileLock

from sennit import NotFoundError, Sennit
from tests.waiting import PATIENCE_SECONDS


@pytest.fixture
def stop():
    """Ends a watch that would otherwise wait for ever."""
    event = threading.Event()
    timer = threading.Timer(PATIENCE_SECONDS, event.set)
    timer.start()
    yield event
    timer.cancel()


def held(memory):
    return {info.source: memory.get(info.source).text for info in memory.list()}


def comes_to_hold(reports, memory, expected):
    assert any(held(memory) == expected for _ in reports), held(memory)


def warned(reports, words):
    assert any(words in warning for report in reports for warning in report.warnings)


def save_by_rename(path, text):
    path.with_suffix(".tmp").write_text(text)
    path.with_suffix(".tmp").replace(path)


def test_a_folder_is_followed_through_thick_and_thin(folder, tmp_path, stop):
    notes = folder({})
    with Sennit(notes / "data") as memory:
        reports = memory.watch(notes, stop=stop)
        assert next(reports).added == 0
        folder({"a.md": "ash", "deep/b.md": "birch"})
        comes_to_hold(reports, memory, {"notes/a.md": "ash", "notes/deep/b.md": "birch"})
        assert memory.status().pending == {}
        with FileLock(memory.home / "writer.lock", timeout=0):
            save_by_rename(notes / "a.md", "alder")
        report = next(reports)
        assert (report.updated, report.embedded, report.unchanged) == (1, 1, 0)
        (notes / "deep").rename(notes / "wood")
        report = next(reports)
        assert (report.moved, report.embedded) == (1, 0)
        folder({".sennitignore": "wood/"})
        comes_to_hold(reports, memory, {"notes/a.md": "alder"})
        (notes / ".sennitignore").unlink()
        comes_to_hold(reports, memory, {"notes/a.md": "alder", "notes/wood/b.md": "birch"})
        folder({f"many/{n}/empty.txt": "" for n in range(120)})
        assert any(len(memory.list()) == 122 for _ in reports)
        (notes / "broken").symlink_to("nowhere")
        folder({os.fsdecode(b"caf\xe9.md"): "noir"})
        assert any(len(memory.list()) == 123 for _ in reports)
        stop.set()
        assert list(reports) == []


def test_a_change_during_the_first_pass_is_not_missed(memory, folder, stop):
    notes = folder({"a.md": "ash"})

    def progress(step, done, total):
        if step == "Chunking" and not (notes / "b.md").exists():
            folder({"b.md": "birch"})

    reports = memory.watch(notes, stop=stop, progress=progress)
    comes_to_hold(reports, memory, {"notes/a.md": "ash", "notes/b.md": "birch"})


def test_a_folder_may_vanish_and_return(memory, folder, tmp_path, stop):
    notes = folder({"a.md": "ash"})
    reports = memory.watch(notes, stop=stop)
    next(reports)
    notes.rename(tmp_path / "unplugged")
    warned(reports, "is missing")
    assert held(memory) == {"notes/a.md": "ash"}
    shutil.copytree(tmp_path / "unplugged", tmp_path / "copy").rename(notes)
    next(reports)
    folder({"a.md": "alder"})
    comes_to_hold(reports, memory, {"notes/a.md": "alder"})


def test_a_named_file_is_followed_through_a_failing_run(memory, folder, tmp_path, stop):
    (log := tmp_path / "log.jsonl").write_text(json.dumps({"id": "a", "text": "ash"}))
    reports = memory.watch(log, folder({}), stop=stop)
    next(reports)
    save_by_rename(log, '{"id": "a", "te')
    warned(reports, "line 1")
    assert held(memory) == {"a": "ash"}
    save_by_rename(log, json.dumps({"id": "b", "text": "birch"}))
    comes_to_hold(reports, memory, {"b": "birch"})
    log.unlink()
    comes_to_hold(reports, memory, {})
    folder({"c.md": "cedar"})
    comes_to_hold(reports, memory, {"notes/c.md": "cedar"})


def test_others_write_between_the_turns_of_a_long_run(memory, folder, stop, monkeypatch):
    monkeypatch.setattr("sennit.indexing.time_slices.SLICE_SECONDS", 0)
    notes = folder({f"{n}.md": f"Tree number {n}" for n in range(50)})
    waiting = []

    def remember():
        memory.add({"id": "m", "text": "in between"}, quick=True)

    def progress(step, done, total):
        if step == "Embedding":
            waiting.append("m" in held(memory))
            if len(waiting) == 1:
                threading.Thread(target=remember).start()

    report = next(memory.watch(notes, stop=stop, progress=progress))
    assert waiting[-1]
    assert (report.added, report.embedded, memory.status().pending) == (50, 51, {})


def test_a_missing_path_is_an_error_at_once(memory, tmp_path):
    with pytest.raises(NotFoundError, match="does not exist"):
        memory.watch(tmp_path / "nowhere")


async def test_awatch_ends_with_its_task(memory, folder, stop):
    async with aclosing(memory.awatch(folder({"a.md": "ash"}), stop=stop)) as reports:
        assert (await anext(reports)).added == 1
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(reports), 0.2)
    await asyncio.get_running_loop().shutdown_default_executor()
    assert not stop.is_set()
