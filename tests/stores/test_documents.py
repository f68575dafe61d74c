import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import lancedb
import pytest

from sennit import Sennit
from sennit.core.bridge import run_sync
from sennit.core.types.filters import Scope
from sennit.stores.documents import care
from sennit.stores.documents.names import keyword_table
from sennit.stores.documents.tables import Tables
from sennit.text.terms import terms
from tests.inspection import files_of, found

KEYWORDS = keyword_table("default")


def keywords(memory):
    return lancedb.connect(memory.home / "documents").open_table(KEYWORDS)


@pytest.fixture
def memory(tmp_path):
    """Everything goes to LanceDB at once."""
    with Sennit(tmp_path / "home", recent_chunks=0) as opened:
        yield opened


TURNS = [
    {"id": f"t{n}", "parent": "talk", "speaker": "user", "time": f"2025-03-{n + 1:02}"}
    | {"text": text, "tags": ["odd"] * (n % 2)}
    for n, text in enumerate(
        ["I am allergic to walnuts.", "The ferry leaves at noon.", "We repainted the boat blue."]
        + [f"I planted {n} rows of beans." for n in range(6)]
    )
]


def test_small_writes_reach_lancedb_in_batches(tmp_path):
    with Sennit(tmp_path / "home", recent_chunks=3) as memory:
        filed = []
        for turn in TURNS:
            memory.add(turn)
            assert found(memory, turn["text"])[0] == turn["id"]
            filed.append(
                keywords(memory).count_rows() if any(memory.home.glob("documents/*")) else 0
            )
        assert filed == [0, 0, 0, 4, 4, 4, 4, 8, 8]
        checkup = memory.doctor()
        assert (checkup.problems, checkup.pending) == ([], {})


def test_results_are_the_same_wherever_the_chunks_lie(tmp_path):
    asked = [
        ("what should I bake?", {}),
        ("ferry", {"filter": {"tags": "odd"}}),
        ("beans", {"filter": {"exclude": {"tags": "odd"}}, "as_of": "2025-03-07"}),
        ("what happened on 3 March 2025?", {}),
        ("tree nuts", {"recall": True}),
    ]

    def results(most):
        with Sennit(tmp_path / str(most), recent_chunks=most) as memory:
            for turn in TURNS:
                memory.add(turn)
            memory.update("t1", text="The ferry leaves at dusk.")
            return [memory.search(query, profile="fast", **rest).context for query, rest in asked]

    in_memory = results(100)
    assert all(in_memory)
    assert in_memory == results(3) == results(0)


def test_a_small_home_never_loads_lancedb(tmp_path):
    script = (
        "import sys; from sennit import Sennit\n"
        "memory = Sennit(sys.argv[1])\n"
        "memory.add([{'id': 'a', 'text': 'A ferry.'}, {'id': 'b', 'text': 'A bus.'}])\n"
        "memory.forget('b')\n"
        "print(len(memory.search('ferry', profile='fast').hits), 'lancedb' in sys.modules)"
    )
    command = [sys.executable, "-c", script, tmp_path / "home"]
    assert subprocess.check_output(command, text=True).split() == ["1", "False"]


def test_another_groups_text_changes_no_proposal_and_no_score(memory):
    ours = [{"id": f"c{n}", "text": f"Quay {n}." * (n + 1)} for n in range(20)]
    memory.add([*ours, {"id": "rare", "text": "Ferry 1."}], quick=True)
    home, rarity = memory._home, dict.fromkeys(terms("ferry quay"), 1.0)
    before = run_sync(home.documents.match(home.catalog, rarity, Scope(("default",)), 9))
    memory.add([{"id": f"t{n}", "text": f"Ferry {n}."} for n in range(300)], group="b", quick=True)
    assert run_sync(home.documents.match(home.catalog, rarity, Scope(("default",)), 9)) == before
    assert home.catalog.chunks([before[0].id])[before[0].id].source == "rare"


def test_forgetting_leaves_other_groups_tables_alone(memory):
    memory.add([{"id": n, "text": f"Ferry {g}{n}.", "group": g} for n in "xy" for g in "ab"])
    theirs = memory.home / "documents" / f"{keyword_table('b')}.lance"
    before = files_of(theirs)
    memory.forget("x", group="a")
    assert before == files_of(theirs) != {}
    hits = memory.search("ferry", group=["a", "b"], stores=["documents"]).hits
    assert {hit.group + hit.source for hit in hits} == {"ay", "bx", "by"}


def test_rows_of_a_table_that_a_kill_left_unmade_are_erased(tmp_path, monkeypatch):
    async def killed(self, name, rows, **_):
        (data := tmp_path / "documents" / f"{name}.lance" / "data").mkdir(parents=True)
        (data / "0.lance").write_text(str(rows.to_pylist()))
        raise ZeroDivisionError

    with Sennit(tmp_path, recent_chunks=1) as memory:
        monkeypatch.setattr(Tables, "_upsert", killed)
        with pytest.raises(ZeroDivisionError):
            memory.add([{"id": "pin", "text": "zq4821"}, {"id": "b", "text": "A bus."}])
        monkeypatch.undo()
        memory.forget("pin")
        assert not any(b"zq4821" in data for data in files_of(tmp_path / "documents").values())


def test_a_group_that_arrives_later_crowds_out_no_other(memory):
    memory.add({"id": "ours", "text": "A note that gets round to ferries in the end."})
    assert found(memory, "ferries") == ["ours"]
    memory.add([{"id": f"t{n}", "text": f"Ferries {n}."} for n in range(80)], group="theirs")
    result = memory.search("ferries", stores=["documents"])
    [why] = result.trace["hits"].values()
    assert (why["source"], set(why["lists"])) == ("ours", {"keywords", "vectors"})


def test_a_vector_index_is_trained_and_survives_a_purge(memory, monkeypatch):
    monkeypatch.setattr(care, "VECTOR_INDEX_FROM", 20)
    monkeypatch.setattr(care, "ROWS_PER_PARTITION", 10)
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
    with Sennit(tmp_path / "home", documents_url=str(shared), recent_chunks=0) as memory:
        memory.add({"id": "a", "text": "Alpha."})
        memory.rebuild()
        memory.forget("a", purge=True)
    assert {path.name for path in shared.iterdir()} >= {"notes.txt", "theirs.lance"}


def test_lance_keeps_its_advice_off_the_terminal(tmp_path):
    """It would warn of empty clusters wherever many chunks are alike."""
    script = (
        "import sys; from sennit import Sennit; from sennit.stores.documents import care\n"
        "care.VECTOR_INDEX_FROM, care.ROWS_PER_PARTITION = 20, 10\n"
        "memory = Sennit(sys.argv[1], recent_chunks=0)\n"
        "memory.add([{'id': str(n), 'text': 'Alike.'} for n in range(60)])"
    )
    environment = {name: value for name, value in os.environ.items() if name != "LANCEDB_LOG"}
    command = [sys.executable, "-c", script, tmp_path / "home"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert "WARN" not in done.stderr


def test_a_search_whose_version_is_erased_under_it_starts_again(memory):
    memory.add([{"id": name, "text": f"Ferry {name}."} for name in ("one", "two")], quick=True)
    reader = Tables(str(memory.home / "documents"), {})
    at = (KEYWORDS, run_sync(reader.versions(["default"]))[KEYWORDS])
    assert len(run_sync(reader.match(at, terms("ferry"), Scope(("default",)), 9))) == 2
    memory.forget("one")
    for tables in (reader, Tables(str(memory.home / "documents"), {})):
        hits = run_sync(tables.match(at, terms("ferry"), Scope(("default",)), 9))
        assert len(hits) == 1


def test_a_version_is_kept_for_a_while_after_it_was_replaced_however_old_it_is():
    class Table:
        async def list_versions(self):
            ages = (timedelta(days=3), timedelta(days=2), timedelta(seconds=5))
            return [{"timestamp": (datetime.now(UTC) - age).astimezone()} for age in ages]

    assert timedelta(days=2) < run_sync(care._unread_age(Table())) < timedelta(days=3)


def test_forgetting_what_lancedb_never_had_leaves_its_files_alone(tmp_path):
    with Sennit(tmp_path / "home", recent_chunks=3) as memory:
        memory.add(TURNS)
        memory.forget("t0")
        before = files_of(memory.home / "documents")
        memory.add({"id": "pin", "text": "The PIN is 4821."})
        memory.forget("pin")
        assert files_of(memory.home / "documents") == before
        # This makes it recent again, and leaves a deleted row with its terms behind.
        memory.update("t1", tags=["ferries"])
        memory.forget("t1")
        assert (
            files_of(memory.home / "documents")
            .keys()
            .isdisjoint(path for path in before if path.parent.name == "data")
        )


def test_a_chunk_that_is_kept_in_memory_is_read_again_once_its_body_changes(tmp_path):
    with Sennit(tmp_path) as memory, Sennit(tmp_path, timezone="Etc/UTC") as other:
        memory.add({"id": "a", "text": "The ferry leaves at noon.", "metadata": {"v": 1}})
        assert memory.search("ferry").hits[0].metadata == {"v": 1}
        other.update("a", metadata={"v": 2})
        assert memory.search("ferry").hits[0].metadata == {"v": 2}
        other.forget("a")
        assert memory.search("ferry").hits == []
