import os
import signal

import pytest

from sennit import InputError, NotFoundError, Sennit
from sennit.stores.ledger import answers
from tests.inspection import child, files_of, found, rows

SECRET = "zanzibarq"
NOTES = {
    f"{SECRET}/plan.md": f"---\ntags: [{SECRET}]\n---\n# Project {SECRET}\n\nAsk [[Odile]] at "
    f"Zanzibarq Holdings about {SECRET}.\n",
    f"{SECRET}/tool.py": f"def {SECRET}_key():\n    return '{SECRET}'\n",
    f"{SECRET}/broken.pdf": "not a PDF",
}
KEPT = {"id": "kept", "title": "Odile", "text": "Odile keeps the quince jam."}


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
    assert found(memory, "quince") == ["kept"]
    return rows(memory.home)


def on_disk(home):
    return [path.name for path, data in files_of(home).items() if SECRET.encode() in data.lower()]


def test_forgetting_sources_leaves_the_rows_of_a_home_that_never_had_them(memory, folder):
    before = {table: len(held) for table, held in settle(memory).items()}
    report = memory.forget(*fill(memory, folder(NOTES), "default", quick=True))
    after = rows(memory.home)
    assert report.removed == 6
    assert {table: len(held) for table, held in after.items()} == before
    assert SECRET not in repr(after).lower()
    assert SECRET not in memory.search(SECRET).context
    assert memory.doctor().ok


def test_forgetting_a_group_leaves_not_even_its_name(memory, folder):
    before = settle(memory)
    fill(memory, folder(NOTES), f"{SECRET} 组", quick=True)
    memory.forget(group=f"{SECRET} 组", all=True)
    assert rows(memory.home) == before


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
    assert found(memory, "quince") == ["kept"]


def test_purge_takes_the_bytes_while_another_client_has_the_home_open(memory, folder, run):
    memory.add(KEPT)
    names = fill(memory, folder(NOTES), "default")
    with Sennit(memory.home / "eval" / "set") as evaluation:
        evaluation.add({"id": "copy", "text": SECRET}, quick=True)
    memory.forget(*names)
    assert on_disk(memory.home)
    old = set(files_of(memory.home / "documents"))
    assert run("forget", "--purge", "--set", "k=3", home=memory.home).exit_code == 0
    assert on_disk(memory.home) == []
    # LanceDB compresses, so a search for bytes is not proof: none of its old files may be left.
    assert {p.name for p in old & set(files_of(memory.home / "documents"))} <= {
        "latest_version_hint.json"
    }
    assert found(memory, "quince jam") == ["kept"]
    assert memory.doctor().ok


def die_while_purging(home, names):
    def progress(step, done, total):
        if step == "Purging":
            os.kill(os.getpid(), signal.SIGKILL)

    Sennit(home).forget(*names, purge=True, progress=progress)


def test_any_later_write_finishes_a_purge_that_was_killed(memory, folder):
    names = fill(memory, folder(NOTES), "default")
    with child(die_while_purging, memory.home, names) as purger:
        purger.process.join()
    assert on_disk(memory.home)
    assert memory.doctor().pending == {"purge": 1}
    memory.add(KEPT)
    assert on_disk(memory.home) == []
    assert found(memory, "quince jam") == ["kept"]


def test_the_command_wants_the_group_by_name_before_it_forgets_all(memory, run):
    memory.add(KEPT)
    assert run("forget", "--all", home=memory.home).exit_code == 2
    assert run("forget", "kept", "--all", "--group", "default", home=memory.home).exit_code == 2
    assert run("forget", "nope", home=memory.home).exit_code == 1
    assert "1 removed" in run("forget", "--all", "--group", "default", home=memory.home).stdout
