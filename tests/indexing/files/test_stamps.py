"""Syncing with stamps gives what syncing without them gives."""

import json
import os
import random
import shutil
import sqlite3
import threading
import time
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest

from sennit import Sennit
from sennit.indexing.files import contents, stamps
from sennit.indexing.files.forgotten import bring_back
from sennit.indexing.files.sync import sync
from sennit.indexing.upkeep import forgetting
from sennit.stores.ledger import files, sources
from tests.inspection import files_of, sql

TICK = 0.015
"""Longer than a tick of any clock that stamps are trusted on."""
FOLDERS = ("", "a/", "a/deep/", "b/", "café/")
NAMES = ("x.md", "y.md", "é.md", "log.jsonl", "talk.mp3", "talk.srt", "blob.txt", ".hidden.md")
NOTES = {"heron.md": "The heron waits.", "daily/otter.md": "An otter dives."}


@pytest.fixture(autouse=True)
def soon_settled(monkeypatch):
    monkeypatch.setattr(stamps, "SETTLED_NANOSECONDS", int(TICK * 1e9))


@pytest.fixture
def reads(monkeypatch):
    """The names of the notes that were opened."""
    names, read_bytes = [], Path.read_bytes

    def counting(path):
        names.extend([path.name] * (path.suffix == ".md"))
        return read_bytes(path)

    monkeypatch.setattr(Path, "read_bytes", counting)
    return names


def synced(memory, *paths, changes=(), stopped=False, **settings):
    with memory._writer() as run:
        run.settings, run.stop = run.settings.model_copy(update=settings), threading.Event()
        if stopped:
            run.stop.set()
        bring_back(run, "default", paths)
        sync(run, "default", paths, changes)
    return run.report


def stamped(memory, notes):
    time.sleep(TICK)
    return synced(memory, notes)


class Vault:
    """Random doings of a user, in a folder that lies in a repository."""

    def __init__(self, top, seed):
        self.top, self.root, self.chance = top, top / "notes", random.Random(seed)
        (top / ".git/info").mkdir(parents=True)
        for _ in range(25):
            self.write()

    def path(self):
        return self.root / self.chance.choice(FOLDERS) / self.chance.choice(NAMES)

    def file(self):
        return self.chance.choice(sorted(p for p in self.root.rglob("*") if p.is_file()))

    def write(self, path=None):
        path, word = path or self.path(), f"w{self.chance.randrange(100, 120)}"
        text = {
            ".jsonl": "".join(
                json.dumps({"id": f"r{n}", "text": word}) + "\n" for n in range(int(word[-1]) % 4)
            ),
            ".txt": f"\0\1{word}" * 9,
            ".srt": f"1\n00:00:01,000 --> 00:00:02,000\n{word}\n",
        }.get(path.suffix, f"Some {word} here.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def edit_in_secret(self):
        before = (path := self.file()).stat()
        self.write(path)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def delete(self):
        self.file().unlink()

    def move(self):
        old, new = self.file(), self.root / self.chance.choice(FOLDERS)
        new.mkdir(parents=True, exist_ok=True)
        old.replace(new / old.name)

    def swap_folders(self):
        if all((self.root / name).exists() for name in "ab"):
            for old, new in ("ac", "ba", "cb"):
                (self.root / old).rename(self.root / new)

    def delete_folder(self):
        shutil.rmtree(self.root / self.chance.choice(FOLDERS[2:]), ignore_errors=True)

    def twin(self):
        self.write(self.root / unicodedata.normalize("NFD", "é.md"))

    def ignore(self):
        places = (".gitignore", ".git/info/exclude", "notes/.sennitignore")
        rule = self.chance.choice(("", "", "x.md", "deep/", "*.jsonl", "!x.md"))
        (self.top / self.chance.choice(places)).write_text(rule)

    def act(self):
        usual = [self.write, self.edit_in_secret, self.delete, self.move] * 2
        self.chance.choice(
            [*usual, self.swap_folders, self.delete_folder, self.twin, self.ignore]
        )()

    def command(self):
        """What to do to a home."""
        root, file, draw = self.root, self.file(), self.chance.random()
        name = f"notes/{file.relative_to(root)}"
        rare = [
            lambda m: synced(m, file),
            lambda m: synced(m, file.parent),
            lambda m: synced(m, root, file.parent, file),
            lambda m: synced(m, root, changes=[file]),
            lambda m: synced(m, root, stopped=True),
            lambda m: synced(m, root, max_file_bytes=30),
            lambda m: take_over(m, name),
            lambda m: expire(m, name),
            lambda m: mark_skipped(m, name),
        ]
        return self.chance.choice(rare) if draw < 0.4 else lambda m: synced(m, root)


def take_over(memory, name):
    memory.add({"id": name, "text": "Mine now."}, quick=True)


def expire(memory, name):
    with memory._home.ledger.write() as db:
        forgetting.remove(db, "default", sources.under(db, "default", name))


def mark_skipped(memory, name):
    with memory._home.ledger.write() as db:
        files.mark_skipped(db, "default", name, "it failed later")


def stored(memory):
    tables = ("roots", "files", "tombstones", '(SELECT "group", id, origin, hash FROM sources)')
    return [sql(memory.home / "ledger.db", f"SELECT * FROM {t} ORDER BY 1, 2") for t in tables]


@pytest.mark.parametrize("seed", range(2))
def test_stamps_change_no_outcome(tmp_path, monkeypatch, reads, seed):
    monkeypatch.setattr("sennit.indexing.files.ignore_rules._config", lambda *_: "")
    monkeypatch.setattr("sennit.client.writing.index", lambda run, read, depth: read(run))
    vault, opened = Vault(tmp_path / "repository", seed), {True: 0, False: 0}
    with Sennit(tmp_path / "with") as quick, Sennit(tmp_path / "without") as plain:
        for _ in range(50):
            vault.act()
            if vault.chance.random() < 0.7:
                time.sleep(TICK)
            command, outcomes = vault.command(), []
            for memory in (quick, plain):
                monkeypatch.setattr(stamps, "_HAS_CHANGE_TIMES", memory is quick)
                reads.clear()
                outcomes.append((command(memory), stored(memory)))
                opened[memory is quick] += len(reads)
            assert outcomes[0] == outcomes[1]
    assert opened[True] < 0.8 * opened[False]


def test_only_what_has_changed_is_opened(memory, folder, reads):
    stamped(memory, notes := folder(NOTES))
    folder({"heron.md": "The heron leaves."})
    reads.clear()
    report = synced(memory, notes)
    assert (report.updated, report.unchanged, set(reads)) == (1, 1, {"heron.md"})


@pytest.mark.parametrize(
    ("name", "value"), [("SETTLED_NANOSECONDS", 10**12), ("COARSE_NANOSECONDS", 1)]
)
def test_times_that_could_hide_an_edit_are_not_trusted(
    memory, folder, reads, monkeypatch, name, value
):
    monkeypatch.setattr(stamps, name, value)
    stamped(memory, notes := folder(NOTES))
    reads.clear()
    synced(memory, notes)
    assert sorted(reads) == ["heron.md", "otter.md"]


def test_an_edit_during_a_run_shows_in_the_next(memory, folder, monkeypatch):
    notes, keep = folder(NOTES), stamps.Stamps.keep

    def late(*arguments):
        folder({"heron.md": "The heron wades."})
        time.sleep(TICK)
        keep(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(stamps.Stamps, "keep", late)
        stamped(memory, notes)
    assert synced(memory, notes).updated == 1


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude", "notes/.sennitignore"])
def test_a_new_rule_reaches_unchanged_files(memory, folder, rules):
    folder({".git/info/exclude": ""}, "top")
    stamped(memory, notes := folder(NOTES, "top/notes"))
    folder({rules: "otter.md"}, "top")
    assert synced(memory, notes).removed == 1
    folder({rules: ""}, "top")
    assert synced(memory, notes).added == 1


def test_a_stamp_goes_when_its_file_s_row_changes(memory, folder):
    stamped(memory, notes := folder(NOTES))
    mark_skipped(memory, "notes/heron.md")
    assert [it.source for it in synced(memory, notes).skipped] == ["notes/heron.md"]
    assert synced(memory, notes, changes=[notes / "daily/otter.md"], max_file_bytes=5).skipped
    assert synced(memory, notes).updated == 1


def test_a_new_reader_reads_everything(memory, folder, reads, monkeypatch):
    stamped(memory, notes := folder(NOTES))
    monkeypatch.setattr(contents, "REVISION", 0)
    reads.clear()
    synced(memory, notes)
    assert set(reads) == {"heron.md", "otter.md"}


def test_a_database_s_log_is_followed(memory, folder):
    notes = folder({})
    with closing(sqlite3.connect(notes / "birds.sqlite", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE birds (name)")
    stamped(memory, notes)
    with closing(sqlite3.connect(notes / "birds.sqlite", isolation_level=None)) as db:
        for bird in ("heron", "egret"):
            before = stored(memory)[1]
            db.execute("INSERT INTO birds VALUES (?)", [bird])
            stamped(memory, notes)
            rows = set(stored(memory)[1]).difference(before)
            assert "notes/birds.sqlite" in {row[1] for row in rows}


def test_a_folder_that_is_taken_over_keeps_its_files(memory, folder):
    notes = folder({**NOTES, ".gitignore": "daily/"})
    stamped(memory, notes)
    synced(memory, notes / "daily")
    stamped(memory, notes)
    (notes / ".gitignore").unlink()
    report = synced(memory, notes)
    assert (report.moved, report.unchanged, report.removed) == (1, 1, 0)


def test_forgetting_leaves_no_name_and_an_import_no_stamp(memory, folder, tmp_path):
    notes = folder(NOTES)
    memory.index(notes, quick=True)
    memory.export(tmp_path / "old.jsonl")
    stamped(memory, folder({"daily/otter.md": "An otter sleeps."}))
    memory.import_(tmp_path / "old.jsonl")
    assert stamped(memory, notes).updated == 1
    memory.forget("notes/heron.md")
    assert not any(b"heron" in data for data in files_of(memory.home).values())
    assert [it.source for it in stamped(memory, notes).skipped] == ["notes/heron.md"]
