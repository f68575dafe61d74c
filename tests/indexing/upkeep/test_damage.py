"""Full disks, read-only homes, and stores that were damaged or deleted."""

import ctypes
import json
import os
import re
import resource
import shutil
import signal

import lancedb
import pytest

from sennit import Sennit, SennitError
from sennit.core.errors import StoreError
from sennit.stores.documents.names import keyword_table
from tests.inspection import Child, files_of, found, sql

KEYWORDS = keyword_table("default")
RECORDS = [
    {"id": "jam", "title": "Quince", "text": "Odile keeps the quince jam in the cellar."},
    {"id": "boat", "text": "The boat is moored at Harbour Point."},
    {"id": "f", "subject": "Odile", "predicate": "likes", "object": "Quince"},
]
NEW = {"id": "new", "text": "A medlar tree was planted."}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    with Sennit(tmp_path_factory.mktemp("sound") / "home", recent_chunks=0) as memory:
        memory.add(RECORDS)
        return memory.home


@pytest.fixture
def home(sound, tmp_path, monkeypatch):
    monkeypatch.setenv("SENNIT_RECENT_CHUNKS", "0")
    return shutil.copytree(sound, tmp_path / "home")


def remove(pattern):
    return lambda home: [shutil.rmtree(path) for path in home.glob(pattern)]


def garble(pattern):
    return lambda home: [p.write_bytes(b"?" * p.stat().st_size) for p in home.glob(pattern)]


def in_lance(change):
    def damage(home):
        change(lancedb.connect(home / "documents").open_table(KEYWORDS))

    return damage


def in_sql(file, statement):
    return lambda home: sql(home / file, statement)


DAMAGE = {
    "garbled rows": (garble("documents/*/data/*"), "LanceDB"),
    "garbled manifests": (garble("documents/*/_versions/*"), "LanceDB"),
    "lost indices": (remove(f"documents/{KEYWORDS}.lance/_indices"), "LanceDB"),
    "garbled graph": (garble("graph/graph.db"), "graph"),
    "empty graph file": (lambda home: (home / "graph/graph.db").write_bytes(b""), "graph"),
}
LOSS = {
    "documents": (remove("documents"), "keyword index lacks 3"),
    "manifests": (remove(f"documents/{KEYWORDS}.lance/_versions"), "keyword index lacks 3"),
    "vectors": (remove("documents/vectors_*"), "vector set .* lacks 3"),
    "graph": (remove("graph"), "graph lacks 3"),
}
DISAGREEMENT = {
    "missing row": (in_lance(lambda t: t.delete("terms LIKE '%cellar%'")), "lacks 1"),
    "doubled row": (in_lance(lambda t: t.add(t.to_arrow().slice(0, 1))), "1 chunks twice"),
    "source": (in_sql("ledger.db", "DELETE FROM sources WHERE id = 'jam'"), "do not match"),
    "chunk": (in_sql("ledger.db", "DELETE FROM chunks WHERE source = 'jam'"), "ledger does not"),
    "unreadable chunk": (in_sql("ledger.db", "UPDATE chunks SET body = '{'"), "cannot be read"),
    "packed chunk": (in_sql("ledger.db", "UPDATE chunks SET body = x'7801'"), "cannot be read"),
    "vocabulary": (in_sql("ledger.db", "UPDATE terms SET chunks = 9"), "vocabulary"),
    "passage": (in_sql("graph/graph.db", "DELETE FROM passages WHERE source = 'jam'"), "lacks 1"),
}


@pytest.mark.parametrize("case", DISAGREEMENT)
def test_doctor_finds_a_disagreement_and_rebuild_mends_it(home, run, case):
    damage, sign = DISAGREEMENT[case]
    damage(home)
    checked = run("doctor", home=home)
    assert checked.exit_code == 1
    assert sign in checked.stdout
    assert "sennit rebuild" in checked.stdout
    assert json.loads(run("rebuild", "--json", home=home).stdout)["embedded"] == 0
    assert run("doctor", home=home).stdout == "The stores agree.\n"


@pytest.mark.parametrize("case", DAMAGE)
def test_a_damaged_store_is_named_and_neither_loses_an_add_nor_stops_a_rebuild(home, case):
    damage, store = DAMAGE[case]
    damage(home)
    with Sennit(home) as memory:
        assert any(store in p and "sennit rebuild" in p for p in memory.doctor().problems)
        result = memory.search("where does Odile keep the Quince jam?", profile="fast")
        assert any("sennit rebuild" in warning for warning in result.warnings)
        assert result.hits
        if case == "garbled rows":  # An append reads none.
            memory.add(NEW)
        else:
            with pytest.raises(StoreError, match=r"sennit rebuild.*in the ledger"):
                memory.add(NEW)
        memory.rebuild()
        assert memory.doctor().ok
        assert found(memory, "medlar tree")[0] == "new"


@pytest.mark.parametrize("case", LOSS)
def test_a_store_deleted_under_an_open_home_is_remade_by_the_next_write(home, case):
    damage, sign = LOSS[case]
    with Sennit(home) as memory:
        memory.add(RECORDS[0] | {"tags": ["food"]})
        damage(home)
        assert re.search(sign, " ".join(memory.doctor().problems))
        assert memory.add(NEW).embedded == 1
        assert memory.doctor().ok
        assert found(memory, "moored boat")[0] == "boat"


@pytest.mark.parametrize(
    "damage",
    [
        garble("ledger.db"),
        lambda home: (home / "ledger.db").unlink(),
        lambda home: os.truncate(home / "ledger.db", 0),
        lambda home: os.truncate(home / "ledger.db", 20_000),
    ],
    ids=["garbled", "deleted", "emptied", "cut short"],
)
def test_a_damaged_ledger_is_refused_and_the_other_stores_are_left_alone(home, run, damage):
    damage(home)
    before = files_of(home / "documents")
    for command in ("doctor", "rebuild"):
        result = run(command, home=home)
        assert result.exit_code == 1
        assert "backup" in result.output
    assert files_of(home / "documents") == before


def add_until_the_disk_is_full(home, limit):
    """A limit on the size of files fails a write as a full disk does, and needs no privilege."""
    with Sennit(home, recent_chunks=3) as memory:
        memory.add(RECORDS[0] | {"tags": ["food"]})
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        acknowledged = []
        try:
            for number in range(100):
                memory.add({"id": f"r{number}", "text": f"Entry {number} of the harbour log."})
                acknowledged.append(f"r{number}")
        except StoreError as error:
            message = str(error)
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        memory.add(NEW)
        return acknowledged, message


@pytest.mark.parametrize("limit", [1000, 500_000, 900_000])
def test_a_full_disk_is_named_and_the_same_process_goes_on_once_there_is_room(home, limit):
    acknowledged, message = Child(add_until_the_disk_is_full, home, limit).result()
    assert "disk" in message.rpartition("): ")[2]
    with Sennit(home) as memory:
        assert {*acknowledged, "jam", "new"} <= {info.source for info in memory.list()}
        checkup = memory.doctor()
        assert (checkup.problems, checkup.pending) == ([], {})


def use_without_the_right_to_write(home, export):
    if os.geteuid() == 0:
        # With no capabilities, root obeys file modes.
        header, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, nothing) == 0
    with Sennit(home) as memory:
        result = memory.search("where does Odile keep the Quince jam?", profile="fast")
        refusals = []
        for write in (lambda: memory.add(NEW), lambda: memory.feedback("jam", query="jam")):
            with pytest.raises(SennitError) as refusal:
                write()
            refusals.append(str(refusal.value))
        return result, refusals, memory.doctor(), memory.export(export)


def test_a_read_only_home_can_be_searched_checked_and_exported(home, tmp_path):
    before = files_of(home)
    paths = [home, *home.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        work = Child(use_without_the_right_to_write, home, tmp_path / "export.jsonl")
        result, refusals, checkup, exported = work.result()
    finally:
        for path in paths:
            path.chmod(0o755)
    assert result.warnings == []
    assert "jam" in [hit.source for hit in result.hits]
    assert all("read-only" in refusal for refusal in refusals)
    assert checkup.problems == []
    assert exported["sources"] == len(RECORDS)
    assert files_of(home) == before
