import os
import random
import signal
from datetime import UTC

import pytest

from sennit import InputError, NotFoundError, Sennit
from sennit.core.types.reports import IndexReport
from sennit.indexing import intake
from sennit.readers.records import read_record
from sennit.stores.ledger.modelled import answers
from sennit.stores.ledger.sources import ADDED
from tests.inspection import child, files_of, found, rows, written_in
from tests.readers.test_mail import message

SECRET = "zanzibarq"
NOTES = {
    f"{SECRET}/plan.md": f"---\ntags: [{SECRET}]\n---\n# Project {SECRET}\n\nAsk [[Odile]] at "
    f"Zanzibarq Holdings about {SECRET}.\n",
    f"{SECRET}/tool.py": f"def {SECRET}_key():\n    return '{SECRET}'\n",
    f"{SECRET}/broken.pdf": "not a PDF",
}
KEPT = {"id": "kept", "title": "Odile", "text": "Odile keeps the quince jam."}


@pytest.fixture
def memory(tmp_path, monkeypatch):
    """With chunks in LanceDB, as well as recent ones."""
    monkeypatch.setenv("SENNIT_RECENT_CHUNKS", "1")
    with Sennit(tmp_path / "home") as opened:
        yield opened


def fill(memory, notes, group, *, quick=False):
    """Puts the secret in every kind of row. Returns the names by which to forget it."""
    memory.index(notes, group=group)
    turns = [{"id": f"{SECRET}-{n}", "parent": "talk", "text": f"{SECRET} {n}"} for n in range(3)]
    fact = {"id": "fact", "subject": "Odile", "predicate": "owns", "object": SECRET}
    memory.add([*turns, fact], group=group, quick=quick)
    plan = f"notes/{SECRET}/plan.md"
    memory.feedback(plan, query=f"what is {SECRET}?", note=f"{SECRET} indeed", group=group)
    memory.review(plan, "good", group=group)
    with memory._home.ledger.write() as db:
        answers.put(db, group, plan, answers.CONTEXT, {"key": f"About {SECRET}."})
    assert found(memory, SECRET, group=group)
    return [f"notes/{SECRET}", "talk", "fact"]


def settle(memory):
    """The first search after feedback stores a few vectors of the model's own."""
    memory.add(KEPT)
    memory.feedback("kept", query="preserves")
    assert found(memory, "quince")[0] == "kept"
    return rows(memory.home)


def on_disk(home):
    return [path.name for path, data in written_in(home).items() if SECRET.encode() in data.lower()]


def test_forgetting_sources_leaves_the_rows_of_a_home_that_never_had_them(memory, folder):
    memory.add([KEPT, {"id": "also", "text": "Medlars."}])
    before = {table: len(held) for table, held in settle(memory).items()}
    report = memory.forget(*fill(memory, folder(NOTES), "default", quick=True))
    after = rows(memory.home)
    assert report.removed == 7
    assert {table: len(held) for table, held in after.items()} == before | {"tombstones": 3}
    assert SECRET not in repr(after).lower()
    assert SECRET not in memory.search(SECRET).context
    assert memory.doctor().ok


def test_forgetting_a_group_leaves_not_even_its_name(memory, folder):
    before = settle(memory)
    fill(memory, folder(NOTES), f"{SECRET} 组", quick=True)
    memory.forget(group=f"{SECRET} 组", all=True)
    assert rows(memory.home) | {"tombstones": []} == before
    assert on_disk(memory.home) == []


def test_more_sources_than_a_statement_takes_parameters(memory):
    many = [{"id": f"r{n}", "parent": f"p{n // 2600}", "text": f"w{n}"} for n in range(5200)]
    memory.add(many, quick=True)
    assert memory.forget("p0", "p1").removed == len(many)
    assert {table for table, held in rows(memory.home).items() if held} == {"spaces"}


def test_the_history_of_deleted_files_is_forgotten_by_their_folder(memory, folder):
    notes = folder({"old/a.md": "Alpha.", "b.md": "Beta."})
    memory.index(notes)
    memory.feedback("notes/old/a.md", query="alpha")
    (notes / "old/a.md").unlink()
    memory.index(notes)
    memory.forget("notes/old")
    assert memory.status().events == 0


def test_a_file_of_records_is_forgotten_by_its_name(memory, folder):
    data = folder({"log.jsonl": '{"id": "r1", "text": "Alpha."}\n'}, "data")
    memory.index(data / "log.jsonl")
    assert memory.forget("data/log.jsonl").removed == 1
    assert not any(rows(memory.home)[table] for table in ("sources", "files", "roots"))


def test_one_unknown_name_forgets_nothing(memory):
    memory.add(KEPT)
    with pytest.raises(NotFoundError, match="nope"):
        memory.forget("kept", "nope")
    for wrong in ([], [""], ["/"], [["kept"]]):
        with pytest.raises(InputError):
            memory.forget(*wrong)
    assert found(memory, "quince")[0] == "kept"


def test_forgetting_takes_the_bytes_while_another_client_has_the_home_open(memory, folder, run):
    memory.add(KEPT)
    names = fill(memory, folder(NOTES), "default")
    with Sennit(memory.home / "eval" / "set") as evaluation:
        evaluation.add({"id": "copy", "text": SECRET}, quick=True)
    assert run("forget", *names, "--set", "k=3", home=memory.home).exit_code == 0
    assert on_disk(memory.home) == []
    assert found(memory, "quince jam") == ["kept"]
    assert memory.doctor().ok


def test_no_file_that_held_a_forgotten_row_is_left_in_a_larger_home(memory):
    """SQLite leaves copies of rows that moved between pages, and LanceDB compresses, so that a
    search for bytes alone is no proof."""
    chance = random.Random(0)
    marks = ["".join(chance.choices("bcdfghjkmnpqrtvwxz", k=12)) for _ in range(1200)]
    records = [{"id": f"r{n}", "text": f"Code {mark} here."} for n, mark in enumerate(marks)]
    memory.add(records, quick=True)
    old = set(files_of(memory.home / "documents"))
    memory.forget(*(record["id"] for record in records[::20]))
    everything = b"".join(written_in(memory.home).values())
    assert marks[1].encode() in everything
    assert [mark for mark in marks[::20] if mark.encode() in everything] == []
    left = old & set(files_of(memory.home / "documents"))
    assert {path.name for path in left} <= {"latest_version_hint.json"}
    assert found(memory, marks[1]) == ["r1"]


def test_purge_erases_what_an_edit_left_behind(memory):
    memory.add({"id": "kept", "text": SECRET})
    memory.add(KEPT)
    assert on_disk(memory.home)
    memory.forget(purge=True)
    assert on_disk(memory.home) == []


def die_in(last_step, home, names):
    def progress(step, done, total):
        if step == last_step:
            os.kill(os.getpid(), signal.SIGKILL)

    Sennit(home).forget(*names, progress=progress)


@pytest.mark.parametrize("step", ["Chunking", "Erasing"])
def test_a_killed_forget_serves_nothing_and_is_finished_later(memory, folder, run, step):
    memory.add(KEPT)
    names = fill(memory, folder(NOTES), "default")
    with child(die_in, step, memory.home, names) as forgetter:
        forgetter.process.join()
    assert on_disk(memory.home)
    served = [memory.search("Odile " + SECRET).hits, memory.graph("Odile"), memory.list()]
    assert SECRET not in repr(served).lower()
    assert memory.doctor().ok
    assert "unfinished" in run("doctor", home=memory.home).stdout
    if step == "Chunking":
        assert run("forget", *names, home=memory.home).exit_code == 0
    else:
        memory.add({"id": "other", "text": "Medlars."}, quick=True)
    assert on_disk(memory.home) == []
    assert "agree" in run("doctor", home=memory.home).stdout
    assert found(memory, "quince jam")[0] == "kept"


def test_a_folder_or_a_file_of_added_sources_is_forgotten_by_its_name(memory):
    names = ("uploads/a.md", "uploads/deep/b.md", "chats.json#1", "chats.json#2", "uploads2/c.md")
    memory.add([{"id": name, "text": "Alpha."} for name in names], quick=True)
    assert memory.forget("uploads", "chats.json").removed == 4
    assert [info.source for info in memory.list()] == ["uploads2/c.md"]


def test_the_command_wants_the_group_by_name_before_it_forgets_all(memory, run):
    memory.add(KEPT)
    assert run("forget", "--all", home=memory.home).exit_code == 2
    assert run("forget", "kept", "--all", "--group", "default", home=memory.home).exit_code == 2
    assert run("forget", "nope", home=memory.home).exit_code == 1
    assert "1 removed" in run("forget", "--all", "--group", "default", home=memory.home).stdout


def test_only_the_saved_sets_that_judge_a_forgotten_source_go_with_it(memory):
    memory.add([KEPT, {"id": "pin", "text": SECRET}], quick=True)
    for name in ("kept", "pin"):
        (qrels := memory.home / "eval" / f"set-{name}" / "qrels").mkdir(parents=True)
        (qrels / "test.tsv").write_text(f"query-id\tcorpus-id\tscore\nq1\t{name}\t1\n")
    assert "set-pin" in memory.forget("pin").warnings[0]
    assert [path.name for path in (memory.home / "eval").iterdir()] == ["set-kept"]


def test_a_forgotten_mail_takes_the_quotes_of_it_in_replies(memory, folder):
    root, asked = folder({}), f"The gate code is {SECRET}.\nCome at nine."
    quoted = f"Thanks, see you.\n\n> The gate code\n> is {SECRET}. Come at nine.\n\n> Bring rope."
    (root / "a.eml").write_bytes(bytes(message(asked)))
    (root / "b.eml").write_bytes(bytes(message(quoted, 2, 1)))
    memory.index(root)
    memory.forget("notes/a.eml")
    assert on_disk(memory.home) == []
    (root / "b.eml").write_bytes(bytes(message(f"Hello. {quoted}", 2, 1)))
    memory.index(root)
    assert memory.get("notes/b.eml").text == "Bo Ek: Hello. Thanks, see you.\n\n> Bring rope."
    assert memory.doctor().ok


def test_a_turn_that_arrives_without_the_lock_does_not_put_off_erasing(memory):
    memory.add([{"id": "pin", "text": "The PIN is zq4821."}, {"id": "b", "text": "A bus."}])
    late = []

    def progress(step, done, total):
        if step == "Linking" and not late:
            with memory._home.ledger.write() as db:
                late.append(intake.grouped(read_record({"id": "c", "text": "A car."}, UTC), "g"))
                intake.store(db, [(late[0], ADDED)], IndexReport())

    memory.forget("pin", progress=progress)
    assert late
    assert not any(b"zq4821" in data for data in written_in(memory.home).values())
