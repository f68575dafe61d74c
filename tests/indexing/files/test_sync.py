"""Identity and sync, through `Sennit`. Most runs are quick ones, which need no model."""

import json
import os
import random
import shutil
import unicodedata
from pathlib import Path

import pytest

from sennit import NotFoundError, Sennit, SennitError
from sennit.core.bridge import run_sync
from sennit.core.types.filters import Scope
from sennit.stores.ledger import events

NOTES = {
    "heron.md": "The heron waits in the shallows. See [[otter]].",
    "otter.md": "An otter cracks mussels on a stone.",
    "daily/monday.md": "Planted quince by the wall.",
}


def names(memory):
    return sorted(info.source for info in memory.list())


def counts(report):
    fields = ("added", "updated", "moved", "removed", "unchanged")
    return {name: count for name in fields if (count := getattr(report, name))}


def texts(memory, query):
    return " ".join(hit.text for hit in memory.search(query, profile="fast").hits)


def remembered(memory):
    with memory._home.ledger.read() as db:
        return {event.source for event in events.load(db, "default")}


def lines(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = ({"id": name, "text": text, "parent": "log"} for name, text in records)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def test_unchanged_files_load_no_model_and_write_nothing(tmp_path, folder, monkeypatch):
    notes = folder(NOTES)
    with Sennit(tmp_path / "home") as memory:
        assert memory.index(notes).embedded == 3
    (notes / "otter.md").touch()
    monkeypatch.setattr("onnxruntime.InferenceSession", None)
    monkeypatch.setattr("sennit.models.local.models.LocalEmbedder.embed", None)
    with Sennit(tmp_path / "home") as memory:
        before = memory._home.refresh()
        assert counts(memory.index(notes)) == {"unchanged": 3}
        assert memory._home.refresh() == before


def test_edits_and_deletions_reach_every_store(memory, folder):
    notes = folder(NOTES)
    memory.index(notes)
    otter = notes / "otter.md"
    before = otter.stat()
    otter.write_text(NOTES["otter.md"].replace("mussels", "oysters"))
    os.utime(otter, ns=(before.st_atime_ns, before.st_mtime_ns))
    (notes / "heron.md").unlink()
    report = memory.index(notes)
    assert (counts(report), report.embedded) == ({"updated": 1, "removed": 1, "unchanged": 1}, 1)
    found = texts(memory, "otter mussels heron shallows")
    assert "oysters" in found
    assert "mussels" not in found
    assert "shallows" not in found
    home = memory._home
    assert not run_sync(home.documents.match(home.catalog, {"heron": 1.0}, Scope(("default",)), 9))
    with pytest.raises(NotFoundError):
        memory.graph("heron")


@pytest.mark.parametrize(("name", "between"), [("long.md", "\n\n"), ("long.txt", "\n")])
def test_one_edit_in_a_long_document_embeds_little(tmp_path, folder, name, between):
    chance = random.Random(1)
    paragraphs = [" ".join(f"w{chance.randrange(10**6)}" for _ in range(5)) for _ in range(120)]
    with Sennit(tmp_path / "home", chunking={"max_chars": 200}) as memory:
        assert memory.index(folder({name: between.join(paragraphs)})).embedded > 25
        paragraphs[3] += " and a good many words that were not there before, at all"
        assert 1 <= memory.index(folder({name: between.join(paragraphs)})).embedded <= 4


def test_moves_embed_nothing_and_keep_history(memory, folder, tmp_path):
    notes = folder({**NOTES, "tool.py": "def crack(shell):\n    return shell.open()\n"})
    memory.index(notes)
    memory.feedback("notes/daily/monday.md", query="quince")

    def moved(path, count, source):
        report = memory.index(path)
        assert (report.moved, report.embedded, report.added, report.removed) == (count, 0, 0, 0)
        assert remembered(memory) == {source}
        assert len(names(memory)) == 4
        assert Path(memory.get(source).path).exists()

    (notes / "daily/monday.md").rename(notes / "daily/quince.md")
    (notes / "tool.py").rename(notes / "daily/shells.py")
    moved(notes, 2, "notes/daily/quince.md")
    (notes / "daily").rename(notes / "garden")
    moved(notes, 2, "notes/garden/quince.md")
    (tmp_path / "far").mkdir()
    notes = notes.rename(tmp_path / "far/notes")
    moved(notes, 4, "notes/garden/quince.md")
    notes = notes.rename(tmp_path / "journal")
    moved(notes, 4, "journal/garden/quince.md")
    (notes / "garden").rename(tmp_path / "garden")
    moved(tmp_path / "garden", 2, "garden/quince.md")
    assert memory.search("quince", profile="fast").hits[0].source == "garden/quince.md"


def test_a_renamed_folder_keeps_the_history_of_a_file_edited_meanwhile(memory, folder, tmp_path):
    memory.index(notes := folder(NOTES), quick=True)
    memory.feedback("notes/otter.md", query="otter")
    (notes / "otter.md").write_text("Otters hold hands.")
    memory.index(notes.rename(tmp_path / "journal"), quick=True)
    assert remembered(memory) == {"journal/otter.md"}


def test_two_folders_of_one_name_stay_apart(memory, folder):
    first, second = folder({"a.md": "one"}, "x/notes"), folder({"a.md": "two"}, "y/notes")
    memory.index(first, second, quick=True)
    assert counts(memory.index(second, first, quick=True)) == {"unchanged": 2}
    assert [memory.get(name).text for name in ("notes/a.md", "notes-2/a.md")] == ["one", "two"]


def test_an_unplugged_folder_is_an_error_and_nothing_takes_its_place(memory, folder):
    drive, backup = folder(NOTES, "drive/notes"), folder(NOTES, "backup")
    memory.index(drive, backup, quick=True)
    shutil.rmtree(drive)
    with pytest.raises(NotFoundError, match="mount its drive"):
        memory.index(drive)
    namesake = folder({name: f"Other words in {name}" for name in NOTES})
    assert counts(memory.index(backup, namesake, quick=True)) == {"unchanged": 3, "added": 3}
    assert len(names(memory)) == 9


def test_parts_of_an_indexed_folder_keep_their_names(memory, folder):
    memory.index(notes := folder(NOTES), quick=True)
    assert counts(memory.index(notes / "daily", notes / "otter.md", quick=True)) == {"unchanged": 2}
    (notes / "daily/monday.md").unlink()
    (notes / "heron.md").unlink()
    assert counts(memory.index(notes / "daily", quick=True)) == {"removed": 1}
    (notes / ".sennitignore").write_text("otter.md")
    assert counts(memory.index(notes, quick=True)) == {"removed": 2}


@pytest.mark.parametrize("part", ["daily", "daily/monday.md", "otter.md"])
def test_a_folder_takes_over_its_parts(memory, folder, part):
    notes = folder(NOTES)
    memory.index(notes / part, quick=True)
    memory.feedback(old := names(memory)[0], query="anything")
    memory.index(notes, quick=True)
    assert names(memory) == sorted(f"notes/{name}" for name in NOTES)
    assert remembered(memory) == {f"notes/{old.removeprefix('notes/')}"}
    assert counts(memory.index(notes / part, notes, quick=True)) == {"unchanged": 3}


def test_named_paths_are_indexed_whatever_lies_above_and_stay_current(memory, folder):
    hidden = {".drafts/a.md": "a", "build/b.md": "b", "c.log": "c", "d.md": "d"}
    notes = folder({**hidden, ".gitignore": "build/\n*.log\n"})
    memory.index(notes, quick=True)
    memory.index(notes / ".drafts", notes / "build", notes / "c.log", quick=True)
    assert names(memory) == [".drafts/a.md", "build/b.md", "notes/c.log", "notes/d.md"]
    folder(dict.fromkeys(hidden, "edited"))
    assert counts(memory.index(notes, quick=True)) == {"updated": 4}


@pytest.mark.parametrize("repository", [False, True])
@pytest.mark.parametrize("inner", ["sub", "build", ".drafts", "build/.old"])
def test_naming_a_subfolder_lets_no_ignored_file_in(memory, folder, inner, repository):
    rules = f"build/\n*.log\n{inner}/y.md\n"
    notes = folder({".gitignore": rules, "a.md": "a", f"{inner}/y.md": "y", f"{inner}/z.log": "z"})
    if repository:
        (notes / ".git").mkdir()
    for paths in ([notes, notes / inner], [notes / inner], [notes]):
        memory.index(*paths, quick=True)
        assert names(memory) == ["notes/a.md"]
    folder({f"{inner}/x.md": "x"})
    kept = "notes/sub/x.md" if inner == "sub" else f"{Path(inner).name}/x.md"
    for path in (notes / inner, notes):
        memory.index(path, quick=True)
        assert set(names(memory)) == {"notes/a.md", kept}


@pytest.mark.parametrize("inner", ["sub", ".drafts"])
def test_a_folder_brings_its_rules_to_a_part_that_was_indexed_before(memory, folder, inner):
    notes = folder({".sennitignore": "y.md", "a.md": "a", f"{inner}/y.md": "y"})
    memory.index(notes / inner, quick=True)
    assert names(memory) == [f"{inner}/y.md"]
    memory.index(notes, quick=True)
    assert names(memory) == ["notes/a.md"]
    memory.index(notes / inner / "y.md", quick=True)
    memory.index(notes, quick=True)
    assert len(names(memory)) == 2


def test_a_folder_that_is_ignored_later_can_still_be_named(memory, folder):
    memory.index(notes := folder(NOTES), quick=True)
    folder({".gitignore": "daily/"})
    assert counts(memory.index(notes / "daily", quick=True)) == {"moved": 1}
    memory.index(notes, quick=True)
    assert names(memory) == ["daily/monday.md", "notes/heron.md", "notes/otter.md"]


def test_a_home_inside_the_folder_is_not_indexed(folder):
    notes = folder(NOTES)
    (notes / "data").mkdir()
    with Sennit(notes / "data") as memory:
        memory.index(notes, quick=True)
        report = memory.index(notes, quick=True)
    assert (counts(report), report.skipped) == ({"unchanged": 3}, [])


def test_records_follow_their_file(memory, tmp_path):
    file = lines(tmp_path / "log.jsonl", ("a", "ash"), ("b", "birch"), ("c", "cedar"))
    memory.index(file)
    report = memory.index(lines(file, ("c", "cedar"), ("a", "ash")))
    assert (counts(report), report.embedded) == ({"removed": 1, "unchanged": 2}, 0)
    result = memory.search("cedar", k=1, neighbors=1, profile="fast")
    assert (result.hits[0].before, result.hits[0].after) == ("", "ash")
    file.write_text('{"id": "a", "text": "alder"}\n\n{"id": "c", "text": \n')
    with pytest.raises(SennitError, match=r"log\.jsonl, line 3"):
        memory.index(file)
    assert [memory.get(name).text for name in "ac"] == ["ash", "cedar"]
    renamed = lines(file, ("c", "cedar"), ("a", "ash")).rename(tmp_path / "trees.jsonl")
    assert counts(memory.index(renamed)) == {"moved": 2}


def test_a_bad_line_in_a_folder_s_file_loses_nothing(memory, tmp_path):
    file = lines(tmp_path / "notes/log.jsonl", ("a", "ash"))
    memory.index(file.parent, quick=True)
    file.write_text(file.read_text() + '{"id": "b", "te')
    assert "line 2" in memory.index(file.parent, quick=True).skipped[0].reason
    assert names(memory) == ["notes/log.jsonl#a"]


def test_an_id_belongs_to_whoever_wrote_it_last(memory, tmp_path):
    first = lines(tmp_path / "first.jsonl", ("x", "first"), ("a", "ash"))
    second = lines(tmp_path / "second.jsonl", ("x", "second"))

    def after(*files):
        memory.index(*files, quick=True)
        return memory.get("x").text

    assert [after(first, second), after(first, second), after(first)] == ["second"] * 2 + ["first"]
    assert after(second) == "second"
    assert after(first, lines(second, ("b", "birch"))) == "first"
    memory.add({"id": "x", "text": "added"}, quick=True)
    assert after(first) == "first"
    memory.add({"id": "x", "text": "added"}, quick=True)
    assert after(lines(first, ("a", "ash"))) == "added"


def test_record_files_of_one_name_stay_apart(tmp_path):
    with Sennit(tmp_path / "home", max_file_bytes=10) as memory:
        memory.index(lines(tmp_path / "x/data/log.jsonl", ("a", "ash")), quick=True)
        memory.index(lines(tmp_path / "y/data/log.jsonl", ("b", "birch")), quick=True)
        shutil.rmtree(tmp_path / "x")
        memory.index(lines(tmp_path / "z/data/log.jsonl", ("c", "cedar")), quick=True)
        assert names(memory) == ["a", "b", "c"]


def test_files_that_turn_unreadable_are_listed_until_they_mend(memory, folder, monkeypatch):
    memory.index(notes := folder(NOTES), quick=True)
    (notes / "otter.md").write_bytes(bytes(range(256)) * 9)
    read_bytes = Path.read_bytes

    def locked(path):
        if path.name == "heron.md":
            raise PermissionError(13, "Permission denied")
        return read_bytes(path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", locked)
        memory.index(notes, quick=True)
        assert memory.index(notes, quick=True).skipped == memory.status().skipped
    reasons = {skipped.source: skipped.reason for skipped in memory.status().skipped}
    assert "Permission denied" in reasons["notes/heron.md"]
    assert "binary" in reasons["notes/otter.md"]
    assert names(memory) == ["notes/daily/monday.md", "notes/heron.md", "notes/otter.md"]
    assert (memory.get("notes/otter.md").text) == ""
    assert counts(memory.index(folder(NOTES), quick=True)) == {"updated": 1, "unchanged": 2}
    assert memory.status().skipped == []


def test_odd_names(memory, folder, tmp_path):
    decomposed, raw = unicodedata.normalize("NFD", "café"), os.fsdecode(b"caf\xe9")
    files = {"🌧 100%_.MD": "rain", f"{decomposed}/{decomposed}.log": "au lait", f"{raw}.md": "noir"}
    notes = folder({**files, ".gitignore": "*.log"}, raw)
    (tmp_path / "link").symlink_to(notes)
    os.mkfifo(tmp_path / "pipe")
    memory.index(notes, *(notes / name for name in files), quick=True)
    expected = ["caf\\xe9.md", "café/café.log", "🌧 100%_.MD"]
    assert names(memory) == [f"caf\\xe9/{name}" for name in expected]
    report = memory.index(tmp_path / "link", tmp_path / "pipe", quick=True)
    assert counts(report) == {"unchanged": 3}
    assert report.skipped[0].reason == "not a regular file"
