import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import lancedb

from sennit import Sennit
from sennit.core.bridge import run_sync
from sennit.core.types.filters import Scope
from sennit.stores import table_care
from sennit.stores.documents import DocumentStore
from sennit.text.terms import terms
from tests.inspection import found


def keywords(memory):
    return lancedb.connect(memory.home / "documents").open_table("keywords")


def test_small_writes_are_gathered_without_rewriting_an_index(memory):
    memory.add([{"id": f"old{n}", "text": f"Old entry {n}."} for n in range(20)], quick=True)
    indices = set(memory.home.glob("documents/keywords.lance/_indices/*"))
    for number in range(2 * table_care.MAX_LOOSE_FRAGMENTS):
        memory.add({"id": f"new{number}", "text": f"Entry word{number}."}, quick=True)
    fragments = keywords(memory).stats()["fragment_stats"]["num_fragments"]
    assert fragments <= table_care.MAX_LOOSE_FRAGMENTS + 1
    assert set(memory.home.glob("documents/keywords.lance/_indices/*")) == indices
    assert found(memory, "word3")[0] == "new3"
    assert memory.doctor().ok


def test_many_small_groups_share_one_write(memory):
    memory.add([{"id": "a", "text": f"word{n}", "group": f"g{n}"} for n in range(50)], quick=True)
    assert keywords(memory).stats()["fragment_stats"]["num_fragments"] == 1
    assert [hit.group for hit in memory.search("word7 word8", group="g7").hits] == ["g7"]


def test_a_group_that_arrives_later_crowds_out_no_other(memory):
    memory.add({"id": "ours", "text": "A note that gets round to ferries in the end."})
    assert found(memory, "ferries") == ["ours"]
    memory.add([{"id": f"t{n}", "text": f"Ferries {n}."} for n in range(80)], group="theirs")
    result = memory.search("ferries", stores=["documents"])
    [why] = result.trace["hits"].values()
    assert (why["source"], set(why["lists"])) == ("ours", {"keywords", "vectors"})


def test_a_vector_index_is_trained_and_survives_a_purge(memory, monkeypatch):
    monkeypatch.setattr(table_care, "VECTOR_INDEX_FROM", 20)
    monkeypatch.setattr(table_care, "ROWS_PER_PARTITION", 10)
    memory.add(
        [{"id": f"n{n}", "text": f"Ship {n}."} for n in range(30)]
        + [{"id": "cat", "text": "A kitten sleeps."}]
    )
    (path,) = memory.home.glob("documents/vectors_*")

    def trained():
        indices = lancedb.connect(path.parent).open_table(path.stem).list_indices()
        return [index.name for index in indices if index.columns == ["vector"]]

    assert trained() == ["vector_31"]
    memory.forget("n0", purge=True)
    assert trained() == ["vector_30"]
    assert found(memory, "feline napping", stores=["documents"])[0] == "cat"


def test_a_rebuild_removes_only_its_own_tables(tmp_path):
    shared = tmp_path / "shared"
    lancedb.connect(shared).create_table("theirs", [{"n": 1}])
    (shared / "notes.txt").write_text("not ours")
    with Sennit(tmp_path / "home", documents_url=str(shared)) as memory:
        memory.add({"id": "a", "text": "Alpha."})
        memory.rebuild()
        memory.forget("a", purge=True)
    assert {path.name for path in shared.iterdir()} >= {"notes.txt", "theirs.lance"}


def test_lance_keeps_its_advice_off_the_terminal(tmp_path):
    """It would warn of empty clusters wherever many chunks are alike."""
    script = (
        "import sys; from sennit import Sennit; from sennit.stores import table_care as care\n"
        "care.VECTOR_INDEX_FROM, care.ROWS_PER_PARTITION = 20, 10\n"
        "Sennit(sys.argv[1]).add([{'id': str(n), 'text': 'Alike.'} for n in range(60)])"
    )
    environment = {name: value for name, value in os.environ.items() if name != "LANCEDB_LOG"}
    command = [sys.executable, "-c", script, tmp_path / "home"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert "WARN" not in done.stderr


def test_a_search_whose_version_is_erased_under_it_starts_again(memory):
    memory.add([{"id": name, "text": f"Ferry {name}."} for name in ("one", "two")], quick=True)
    reader = DocumentStore(str(memory.home / "documents"))

    async def pin():
        table = await reader._table("keywords")
        await table.checkout(await table.version())

    run_sync(pin())
    memory.forget("one")
    assert len(run_sync(reader.match(terms("ferry"), Scope(("default",)), 9))) == 1


def test_a_version_is_kept_for_a_while_after_it_was_replaced_however_old_it_is():
    class Table:
        async def list_versions(self):
            ages = (timedelta(days=3), timedelta(days=2), timedelta(seconds=5))
            return [{"timestamp": (datetime.now(UTC) - age).astimezone()} for age in ages]

    assert timedelta(days=2) < run_sync(table_care._unread_age(Table())) < timedelta(days=3)
